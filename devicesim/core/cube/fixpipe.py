"""Fixpipe: sums leave L0C, converted, as rows, as columns or still in strips."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...isa.cube import CONVERSIONS, ROWS
from ...isa.cube_parameters import CopyOut, Matrices
from ...isa.enums import CO2Layout
from ...isa.memories import UB
from ...isa.pipes import FIX
from ..copies import checked_atomic
from ..operands import BLOCK, Operand, align_up
from ..state.junk import spoil, worst
from ..steps import Atomic
from .cells import Cells, bursts_of, check_aligned, read, write
from .conversion import converted
from .layouts import to_nz
from .sums import ROW, Sums
from .unit_flags import TURNS, WAITS

if TYPE_CHECKING:
    from ..core import Core

_WORD = 8
_BYTES_PER_CYCLE = 128  # into L1


class Registers(NamedTuple):
    """As they were when the instruction was issued."""

    matrices: Matrices
    word: int
    words: Operand | None
    atomic: Atomic | None


def copy_out(core: "Core", dst: Operand, src: Operand, params: CopyOut, registers: Registers) -> None:
    figures, size, in_strips = core.cube.figures, dst.dtype.size, params.layout is CO2Layout.NZ
    number, source_stride, target_stride, row_stride = Matrices() if in_strips else registers.matrices
    columns = align_up(params.n, ROWS // 2 if params.channel_split else ROWS) if in_strips else params.n
    starts = (src.address + matrix * source_stride * figures.matrices_unit for matrix in range(number))
    rows = (params.m - 1) * row_stride + 1
    all_sums = [Sums(Operand(src.region, start, src.dtype), rows, columns, params.src_stride) for start in starts]
    spans = [span for sums in all_sums for span in sums.fractal_spans] if params.unit_flag >= WAITS else []
    if spans:
        core.cube.unit_flags.learn(FIX, spans)
    rate = _BYTES_PER_CYCLE if dst.region.is_local else core.chip.gm_bytes_per_cycle
    core.clocks.start(FIX, number * params.m * columns * size // rate)
    check_aligned(core, src, ROW)
    atomic = None if dst.region.is_local else checked_atomic(core, registers.atomic, dst, columns * size)
    row, words = CONVERSIONS.get(params.mode), Cells(np.array([registers.word], np.uint64))
    if row and row.by_column and registers.words:
        words = read(core, FIX, registers.words, 0, bursts_of(1, columns * _WORD)).as_elements(8 * _WORD)
    for matrix, sums in enumerate(all_sums):
        values, tags = sums.read(core, FIX).arranged(lambda each: each[::row_stride])
        values = converted(values.view(src.dtype.numpy), dst.dtype, row, words.values, params.relu, figures.shifts_sums)
        tags = spoil(worst(tags, words.tags))
        cells = Cells(values, None if tags is None else np.broadcast_to(tags, values.shape))
        for sub_block, part in _shares(cells, params) if dst.region.buffer == UB.number else [(0, cells)]:
            _store(core, dst, matrix * target_stride * size, part, params, atomic, sub_block)
    if params.unit_flag == TURNS and spans:
        core.cube.unit_flags.turn(FIX, spans)


def _shares(cells: Cells, params: CopyOut) -> list[tuple[int, Cells]]:
    """What each vector core gets."""
    if not params.halves:
        return [(params.sub_block, cells)]
    axis, (values, tags) = params.halves - 1, cells
    halves = np.split(values, 2, axis), [None, None] if tags is None else np.split(tags, 2, axis)
    return [*enumerate(map(Cells, *halves))]


def _store(
    core: "Core", dst: Operand, offset: int, cells: Cells, params: CopyOut, atomic: Atomic | None, sub_block: int
) -> None:
    size = dst.dtype.size
    if params.layout is not CO2Layout.NZ:
        cells = (cells if params.layout is CO2Layout.ROW_MAJOR else cells.arranged(np.transpose)).as_bytes(8 * size)
        rows, length = cells.values.shape
        if rows > 1 and params.dst_stride * size < length and not atomic:
            core.invalid(
                f"Fixpipe's rows of {length // size} elements overwrite each other: dstStride is {params.dst_stride}"
            )
        write(core, FIX, dst, offset, bursts_of(rows, length, params.dst_stride * size), cells, atomic, sub_block)
        return
    # Bytes join their strips in pairs, and an odd last one stays narrow.
    width = BLOCK // size if params.channel_split or size == 1 else ROWS
    pitch = params.dst_stride * (size if core.cube.figures.left_in_nz else BLOCK)
    strips, rest = divmod(cells.values.shape[1], width)
    if strips:
        whole = cells.arranged(lambda each: to_nz(each[:, : strips * width], width)).as_bytes(8 * size)
        write(core, FIX, dst, offset, bursts_of(*whole.values.shape, pitch), whole, atomic, sub_block)
    if rest:
        last = cells.arranged(lambda each: each[:, -rest:]).as_bytes(8 * size)
        write(core, FIX, dst, offset + strips * pitch, bursts_of(1, last.values.size), last, atomic, sub_block)
