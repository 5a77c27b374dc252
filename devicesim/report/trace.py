"""A trace in Chrome's JSON format, for Perfetto: a process per core, with a track for its blocks and one per pipe."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from ..isa.pipes import PIPE_NAMES
from ..scheduler.timeline import Activity, Timeline
from .as_json import CYCLES_NOTE
from .chart import shown_markers, shown_seats
from .formats import named_results

_TRACKS = ("blocks", *PIPE_NAMES)


def render(document: Mapping[str, Any]) -> Iterator[str]:
    events: list[dict[str, Any]] = []
    timed = [(name, result) for name, result in named_results(document) if result.get("timeline")]
    first = 1
    for name, result in timed:
        events += _events(result, first, f"{name}: " * (len(timed) > 1))
        first += len(result["timeline"].seats) + 1
    yield json.dumps({"traceEvents": events, "displayTimeUnit": "ns", "otherData": {"note": CYCLES_NOTE}})


def _events(result: Mapping[str, Any], first: int, prefix: str) -> Iterator[dict[str, Any]]:
    timeline: Timeline = result["timeline"]
    processes = {seat: first + index for index, seat in enumerate(shown_seats(timeline), 1)}

    def named(what: str, pid: int, tid: int, name: str) -> dict[str, Any]:
        return {"ph": "M", "name": f"{what}_name", "pid": pid, "tid": tid, "args": {"name": name}}

    def nanoseconds(cycle: int) -> int:
        # Perfetto rounds a start and a length separately, and drops a slice that then overlaps the one before it.
        return round(cycle * 1000 / timeline.mhz)

    for title, pid in {"findings": first, **{str(seat): pid for seat, pid in processes.items()}}.items():
        yield named("process", pid, 0, prefix + title)
        # By name, core 10 would come before core 2.
        yield {"ph": "M", "name": "process_sort_index", "pid": pid, "tid": 0, "args": {"sort_index": pid}}
    yield named("thread", first, 1, "findings")
    for seat, track in dict.fromkeys((span.seat, span.pipe or "blocks") for span in timeline.spans):
        yield named("thread", processes[seat], _TRACKS.index(track) + 1, track)
    for span in timeline.spans:
        launch = timeline.launches[span.block.launch]
        # Viewers colour a slice by its name, and ignore digits in it.
        own = f"{launch.title} [{_letters(span.block.launch)}]"
        yield {
            "ph": "X",
            "name": own if span.activity is Activity.RUNNING else f"{span.activity} in {span.label or 'its core'}",
            "cat": span.activity,
            "pid": processes[span.seat],
            "tid": _TRACKS.index(span.pipe or "blocks") + 1,
            "ts": nanoseconds(span.start) / 1000,
            "dur": (nanoseconds(span.stop) - nanoseconds(span.start)) / 1000,
            "args": {"block": str(span.block), "stream": launch.stream, "cycles": span.stop - span.start},
        }
    marker = {"ph": "i", "cat": "finding", "tid": 1}
    for seat, cycle, text in shown_markers(timeline, result["findings"]):
        yield marker | {"name": text, "s": "t", "pid": processes.get(seat, first), "ts": nanoseconds(cycle) / 1000}
    for finding in result["findings"]:
        text = f"{finding['kind']}: {finding['message']}"
        yield marker | {"name": text, "s": "p", "pid": first, "ts": nanoseconds(timeline.end) / 1000}


def _letters(number: int) -> str:
    return (_letters(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)
