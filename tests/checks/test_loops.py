"""A call that a Python loop repeats takes a shortcut, which must miss nothing that its handler would find or do."""

import numpy as np
import pytest

from devicesim import asc
from devicesim.core.calls import recurring, shortcuts
from tests.kit import gm, launch

TILE, TILES, LATE = 64, 24, 20
X = np.random.default_rng(0).integers(-99, 99, TILES * TILE).astype(np.float16)
FAULTS = (
    *("a read past the end", "a write past the end", "an overflow of UB", "junk in a source"),
    *("a load with no flag", "a source that is freed", "a tensor that is still in its queue", "a longer count"),
)
HARMLESS = ("an atomic mode", "a stalled load", "a stalled vector pipe", "another source", "a shorter count")


@asc.jit
def late_change(x, y, change):
    pipe, plain, more = asc.TPipe(), asc.TBuf(asc.TPosition.VECCALC), asc.TBuf(asc.TPosition.VECCALC)
    inward, outward = asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(inward, 1, 2 * TILE)
    pipe.init_buffer(outward, 1, 2 * TILE)
    pipe.init_buffer(plain, 2 * TILE)
    ones = plain.get(asc.float16)
    asc.duplicate(ones, 1.0, TILE)
    asc.pipe_barrier(asc.PipeID.PIPE_V)
    for tile in range(TILES):
        now = (*FAULTS, *HARMLESS, "")[change if tile == LATE else -1]
        stall = {"a stalled load": asc.HardEvent.MTE3_MTE2, "a stalled vector pipe": asc.HardEvent.MTE3_V}.get(now)
        source = gm(y if now == "another source" else x)[X.size - 16 if now == "a read past the end" else tile * TILE :]
        target = gm(y)[X.size - 16 if now == "a write past the end" else tile * TILE :]
        if now == "an atomic mode":
            asc.set_atomic_add(asc.float16)
        elif now == "an overflow of UB":
            pipe.init_buffer(more, 200 << 10)
        elif now == "junk in a source":
            asc.reduce_max(ones[16:], ones, ones, count=TILE)
        elif stall is not None:
            asc.wait_flag(stall, 5)
        a = inward.alloc_tensor(asc.float16)
        asc.data_copy(a, source, TILE)
        inward.enque(a)
        a, b = inward.deque(asc.float16), outward.alloc_tensor(asc.float16)
        if now == "a source that is freed":
            inward.free_tensor(a)
        elif now == "a load with no flag":
            asc.data_copy(ones, gm(x), TILE)
        asc.add(b, a, ones, TILE + {"a longer count": 16, "a shorter count": -16}.get(now, 0))
        outward.enque(b)
        if now != "a source that is freed":
            inward.free_tensor(a)
        if stall is not None:
            asc.set_flag(stall, 5)
        if now != "a tensor that is still in its queue":
            outward.deque(asc.float16)
        asc.data_copy(target, b, TILE)
        if now == "a tensor that is still in its queue":
            outward.deque(asc.float16)
        outward.free_tensor(b)
    asc.set_atomic_none()


def outcome(change):
    result = launch(late_change, 1, X, y := np.ones_like(X), change, insert_sync=False)
    assert result.refusal is None
    return result.findings, y.tobytes(), result.timeline.end


def test_with_no_change_the_loop_is_right_and_takes_shortcuts(monkeypatch):
    taken = []

    def counted(handler, arguments, usual):
        taken.append(shortcuts.shortcut(handler, arguments, usual) is not usual)
        return shortcuts.shortcut(handler, arguments, usual)

    monkeypatch.setattr(recurring, "shortcut", counted)
    assert (outcome(-1)[:2], taken) == (((), (X + 1).tobytes()), [True] * 3)


@pytest.mark.parametrize("change", [*FAULTS, *HARMLESS])
def test_a_late_change_is_seen(change, monkeypatch):
    quick = outcome(number := (*FAULTS, *HARMLESS).index(change))
    assert bool(quick[0]) == (change in FAULTS)
    monkeypatch.setattr(recurring, "_recurs", lambda *_: False)
    assert quick == outcome(number)
