"""The timeline, as a trace and as the terminal's chart."""

import itertools
import json
from collections import defaultdict
from pathlib import Path

from tests.kit import A950, ROOT, cli

RUN = ("run", "sync_batch_norm_gather_stats_fused", "--input", "mean=4x256", "--soc", A950, "--engine", "local")
HANG = (*RUN, "--variant", "before-fix", "--streams", 2)


def trace(*words):
    """Slices by the names of their core and track, and the markers."""
    cli(*words, "--trace", "trace.json")
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    names = {(each["pid"], each["tid"]): each["args"]["name"] for each in events if each["name"].endswith("_name")}
    tracks = defaultdict(list)
    for each in events:
        if each["ph"] == "X":
            tracks[names[each["pid"], 0], names[each["pid"], each["tid"]]].append(each)
    return tracks, [each["name"] for each in events if each["ph"] == "i"]


def test_each_core_has_a_track_for_its_blocks_and_its_pipes():
    tracks, markers = trace(*RUN)
    assert {core for core, _ in tracks} == {f"vector core {number}" for number in range(8)}
    assert {track for core, track in tracks if core == "vector core 0"} >= {"blocks", "V", "MTE2", "MTE3"}
    assert any(each["name"].startswith("waiting in sync_all") for each in tracks["vector core 7", "blocks"])
    assert markers == []


def test_slices_on_a_track_do_not_overlap_and_batch_launches_take_turns():
    tracks, _ = trace(*RUN, "--streams", 2)
    for slices in tracks.values():
        for one, following in itertools.pairwise(slices):
            assert one["ts"] + one["dur"] <= following["ts"] + 1e-9
    blocks = tracks["vector core 0", "blocks"]
    assert len(list(itertools.groupby(each["args"]["stream"] for each in blocks))) == 2
    assert len({each["name"] for each in blocks if each["cat"] == "running"}) == 2


def test_a_deadlock_leaves_every_core_stuck_and_a_marker():
    tracks, markers = trace(*HANG)
    last = [tracks[f"vector core {number}", "blocks"][-1] for number in range(8)]
    assert {each["cat"] for each in last} == {"stuck"}
    assert sorted(each["args"]["stream"] for each in last) == [0] * 4 + [1] * 4
    assert [marker.split(":")[0] for marker in markers] == ["deadlock"]


def test_the_terminal_draws_a_deadlock():
    rows = [line for line in cli(*HANG).out.splitlines() if "for ever" in line]
    assert [row.split("> ")[1] for row in rows] == ["held by stream 0, for ever", "held by stream 1, for ever"]
    assert "0...." in rows[0]
    assert "1...." in rows[1]


def test_the_json_report_has_no_timeline():
    assert "timeline" not in cli(*RUN, "--json").json


def test_slices_do_not_overlap_once_a_viewer_rounds_them_to_nanoseconds():
    tracks, _ = trace("repro", "syncall-deadlock", "--engine", "local")
    pairs = [pair for slices in tracks.values() for pair in itertools.pairwise(slices)]
    gaps = [round(later["ts"] * 1000) - round(one["ts"] * 1000) - round(one["dur"] * 1000) for one, later in pairs]
    assert min(gaps) == 0


def test_a_finding_that_is_ignored_leaves_no_marker():
    words = ("run", ROOT / "examples/scale.py", "--input", "x=100x71", "--variant", "no-tail", "--engine", "local")
    assert {marker.split(":")[0] for marker in trace(*words)[1]} == {"out-of-bounds"}
    assert trace(*words, "--ignore", "out-of-bounds")[1] == []


def test_a_trace_and_a_report_cannot_share_a_file():
    ran = cli(*RUN, "--trace", "out.json", "--report", "./out.json")
    assert (ran.status, ran.err) == (2, "error: --trace and --report both name out.json\n")
