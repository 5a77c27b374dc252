"""The core-by-time chart: as shapes for a page, and as a few lines of text."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ..findings import ranges
from ..scheduler.timeline import Activity, Marker, Seat, Stretch, Timeline

WIDTH = 1000
COLOURS = ("#2f6fd6", "#e08a1e", "#2a9d7c", "#9b59c9", "#5f7d95", "#7d8b2a", "#3aa7c9", "#a0693a")
_TEXT_COLUMNS = 40
_MOST_TEXT_ROWS = 8
_STREAM_MARKS = "0123456789abcdefghijklmnopqrstuvwxyz"


class Bar(NamedTuple):
    row: int
    x: float
    width: float
    activity: Activity
    launch: int
    title: str


def shown_seats(timeline: Timeline) -> list[Seat]:
    """Every core of each kind that was used, so that an idle one is an empty row."""
    kinds = {span.seat.cube for span in timeline.spans}
    return [seat for seat in timeline.seats if seat.cube in kinds]


def shown_markers(timeline: Timeline, findings: Iterable[Mapping[str, Any]]) -> list[Marker]:
    """Not those of a kind that was wholly silenced."""
    kinds = {each["kind"] for each in findings}
    return [each for each in timeline.markers if each.text.partition(":")[0] in kinds]


def legend(timeline: Timeline) -> dict[int, tuple[str, str]]:
    """Each launch's label and colour. With more launches than colours, a kernel's launches on a stream share one."""
    labels = {number: f"stream {each.stream}: {each.title}" for number, each in timeline.launches.items()}
    if len(set(labels.values())) < len(labels) <= len(COLOURS):
        labels = {number: f"launch {place}, {label}" for place, (number, label) in enumerate(labels.items(), 1)}
    colours = dict(zip(dict.fromkeys(labels.values()), itertools.cycle(COLOURS)))
    return {number: (label, colours[label]) for number, label in labels.items()}


def caption(timeline: Timeline, ended: bool) -> str:
    """What the chart shows of cores that are held or never used. `ended` says that every launch did."""
    seats = len(shown_seats(timeline))
    stuck = [span for span in timeline.spans if span.activity is Activity.STUCK]
    if stuck and all(span.label for span in stuck):
        return f"{len({span.seat for span in stuck})} of {seats} cores held for ever"
    if not ended:  # one block's fault stops the others, whose cores are neither idle nor waiting
        return "the run was stopped here"
    idle = seats - len({span.seat for span in timeline.spans})
    return f"{idle} of {seats} cores idle throughout" if idle and not timeline.cut else ""


def _blocks_spans(timeline: Timeline) -> list[Stretch]:
    return [span for span in timeline.spans if not span.pipe]


def bars(timeline: Timeline, end: int) -> list[Bar]:
    """On a scale on which cycle `end` is at `WIDTH`. Bars too thin to tell apart are drawn as one."""
    rows, scale = {seat: row for row, seat in enumerate(shown_seats(timeline))}, WIDTH / max(end, 1)
    found: list[Bar] = []
    for span in sorted(_blocks_spans(timeline), key=lambda span: (span.seat, span.start)):
        launch = timeline.launches[span.block.launch]
        doing = f"{span.activity} in {span.label}" if span.label else span.activity
        title = f"{launch.title}, stream {launch.stream}, {span.block}: {doing}"
        title += "" if span.activity is Activity.STUCK else f", {span.stop - span.start:,} cycles"
        bar = Bar(
            rows[span.seat],
            span.start * scale,
            (span.stop - span.start) * scale,
            span.activity,
            span.block.launch,
            title,
        )
        last = found[-1] if found else None
        if last and last.row == bar.row and bar.x + bar.width - last.x < 2 and span.activity is not Activity.STUCK:
            found[-1] = last._replace(width=bar.x + bar.width - last.x)
        else:
            found.append(bar)
    return found


def text_chart(timeline: Timeline) -> list[str]:
    """One row for the cores that end up with each stream: its number while a block runs, and dots while it waits."""
    by_seat: dict[Seat, list[Stretch]] = defaultdict(list)
    for span in _blocks_spans(timeline):
        by_seat[span.seat].append(span)

    def holder(seat: Seat) -> tuple[bool, int]:
        stuck = [each for each in by_seat[seat] if each.activity is Activity.STUCK]
        return seat.cube, timeline.launches[stuck[-1].block.launch].stream if stuck else -1

    rows = []
    for (cube, stream), group in itertools.groupby(sorted(shown_seats(timeline), key=holder), holder):
        seats = list(group)
        cells = [" "] * _TEXT_COLUMNS
        for span in by_seat[seats[0]]:
            first, last = (min(cycle * _TEXT_COLUMNS // max(timeline.end, 1), _TEXT_COLUMNS) for cycle in span[3:5])
            mark = _STREAM_MARKS[timeline.launches[span.block.launch].stream % len(_STREAM_MARKS)]
            cells[first:last] = (mark if span.activity is Activity.RUNNING else ".") * (last - first)
        numbers = ranges(seat.number for seat in seats)
        kind = "cube" if cube else "vector"
        name = f"{len(seats)} {kind} cores" if len(numbers) > 12 else f"{kind} core{'s' * (len(seats) > 1)} {numbers}"
        rows.append((name, "".join(cells), "idle" if stream < 0 else f"held by stream {stream}, for ever"))
    width = max((len(name) for name, _, _ in rows), default=0)
    lines = [f"{name:>{width}} |{cells}> {ending}" for name, cells, ending in rows[:_MOST_TEXT_ROWS]]
    return lines + [f"and {len(rows) - _MOST_TEXT_ROWS} more"] * (len(rows) > _MOST_TEXT_ROWS)
