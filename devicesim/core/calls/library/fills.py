"""Routines that make their values: progressions, random numbers, and a constant in global memory."""

from collections.abc import Sequence

import numpy as np

from ....dtypes import Array, float32, uint8
from ....findings import Kind
from ....isa.pipes import MTE3, S, V
from ...core import Core
from ...events import Scalar
from ...operands import BLOCK, REPEAT, Bursts, Operand, align_up, offsets_of
from ...scalars import to_element
from ...state.junk import worst
from ...steps import AccessKind, Atomic
from ...vector.elementwise import check_extent, scalar_tags
from ...vector.repeats import MAX_REPEATS, grid_of, lanes_of
from ...vector.routines import Call, Elements
from ...vector.tracked import Tracked
from .. import masks
from .running import run, spare_ub

_MULTIPLIERS, _KEY_STEPS = (0xD2511F53, 0xCD9E8D57), (0x9E3779B9, 0xBB67AE85)  # of Philox 4x32
_WORD = (1 << 32) - 1


def _seed_by_scalar_unit(core: Core, dst: Operand, count: int) -> None:
    """On the 910B the scalar unit stores the first block, and the vector unit goes on from that."""
    if core.has(dst.region):
        core.clocks.start(S, count)
        core.ub.touch(S, AccessKind.WRITE, dst, count, dst.dtype.size)
        core.events.order(S, V)


def _sequence(core: Core, name: str, dst: Operand, first: Scalar, step: Scalar, where: Elements, steps: Array) -> None:
    def compute(call: Call) -> None:
        call.write(dst, where, call.constant(first) + call.constant(step) * steps, dst.dtype.size if short else BLOCK)

    block = BLOCK // dst.dtype.size
    short = len(steps) <= block
    if core.architecture.library_uses_scratch and len(steps):
        _seed_by_scalar_unit(core, dst, min(len(steps), block))
    run(core, name, compute, (dst, dst), steps.shape)


def _counted(core: Core, count: int) -> Array:
    """A count beyond UB is cut to what still shows that."""
    return np.arange(min(count, core.ub.size + 1))


def progression(core: Core, dst: Operand, first: Scalar, step: Scalar, count: int) -> None:
    block = BLOCK // dst.dtype.size
    if core.architecture.library_uses_scratch:
        if count > block:
            count = align_up(count, block)
        elif core.has(dst.region):
            core.events.order(V, S)
    _sequence(core, "Arange", dst, first, step, count, _counted(core, count))


def vector_index(core: Core, dst: Operand, first: Scalar, form: masks.Form) -> None:
    if isinstance(form, int):
        _sequence(core, "CreateVecIndex", dst, first, Scalar(1), form, _counted(core, form))
        return
    extent, size = masks.extent_of(core, form), dst.dtype.size
    check_extent(core, extent)
    grid = grid_of(extent, size)
    if len(grid.lane):
        where = offsets_of(lanes_of(extent, 0, size, size))
        _sequence(core, "CreateVecIndex", dst, first, Scalar(1), where, grid.repeat * (REPEAT // size) + grid.lane)


def philox(
    core: Core,
    dst: Operand,
    key: Sequence[int],
    counter: Sequence[int],
    rounds: int,
    rows: int,
    columns: int,
    stride: int,
) -> None:
    """Each counter gives four elements. Rows are `stride` elements apart in the stream, and dense in the result."""

    def compute(call: Call) -> None:
        carry: Array = (np.arange(rows)[:, None] * (stride // 4) + np.arange(-(-columns // 4))).astype(np.uint64)
        words = []
        for word in counter:
            words.append((total := carry + np.uint64(word)) & _WORD)
            carry = total >> 32
        for number in range(rounds):
            keys = [(start + number * step) & _WORD for start, step in zip(key, _KEY_STEPS, strict=True)]
            low, high = words[0] * _MULTIPLIERS[0], words[2] * _MULTIPLIERS[1]
            words = [high >> 32 ^ words[1] ^ keys[0], high & _WORD, low >> 32 ^ words[3] ^ keys[1], low & _WORD]
        bits = np.stack(words, -1).reshape(rows, -1)[:, :columns]
        call.write(dst, rows * columns, Tracked(bits % (1 << 23) / (1 << 23) if dst.dtype is float32 else bits))

    run(core, "PhiloxRandom", compute, (dst, dst), (rows, columns))


def fill_global(core: Core, dst: Operand, count: int, value: Scalar, wide: bool) -> None:
    """The vector unit fills spare UB, and MTE3 waits for that and copies it out. Nothing waits for the copies."""
    if not core.has(core.ub.whole):
        return
    pattern, stage, spare = to_element(value.value, dst.dtype).view(np.uint8), None, spare_ub(core)
    if spare and spare.size < dst.dtype.size:
        message = "filling global memory needs some UB, and the buffers leave none"
        core.report(Kind.BUFFER_OVERFLOW, message, fix="fill it before the buffers are made")
    elif spare:
        length = min(spare.size, MAX_REPEATS * (REPEAT if wide else BLOCK))
        stage = Operand(spare.region, spare.start, uint8), min(length, count * dst.dtype.size)
        core.issue(V, _stage, stage[0], np.resize(pattern, length))
    masks.extent_of(core, count)
    core.events.order(V, MTE3)
    if count:
        core.issue(MTE3, _copy_out, dst, count, value, stage, core.modes.atomic)


def _stage(core: Core, spare: Operand, data: Array) -> None:
    """Bytes that an earlier fill has left as they are wanted cannot race with its copies."""
    core.clocks.start(V, -(-len(data) // REPEAT))
    now = slice(spare.address, spare.address + len(data))
    changed = np.flatnonzero((core.ub.bytes[now] != data) | (core.ub.is_junk[now] != 0))
    if len(changed):
        kept = int(changed[0]) // BLOCK * BLOCK
        core.ub.write(V, Operand(spare.region, spare.address + kept, uint8), len(data) - kept, data[kept:], None)


def _copy_out(
    core: Core, dst: Operand, count: int, value: Scalar, stage: tuple[Operand, int] | None, atomic: Atomic | None
) -> None:
    core.clocks.start(MTE3, -(-count * dst.dtype.size // core.chip.gm_bytes_per_cycle))
    # Only one element past the end is needed to report an overrun, however large the count.
    count = min(count, max(0, dst.region.stop - dst.address) // dst.dtype.size + 1)
    data = np.repeat(to_element(value.value, dst.dtype), count).view(np.uint8).reshape(1, -1)
    tags = worst(scalar_tags(core, value), core.ub.read(MTE3, *stage)[1] if stage else None)
    core.gm.write(MTE3, dst, Bursts(1, data.size), data, None if tags is None else np.resize(tags, data.shape), atomic)
