"""Copies into and out of L1: plain ones, those that make Nz on the way, and those to the bias table."""

from typing import TYPE_CHECKING

import numpy as np

from ...dtypes import float32
from ...isa.cube_parameters import Dn2NzParams
from ...isa.memories import BIAS_TABLE, FIXPIPE_BUFFER, UB
from ...isa.parameters import DataCopyParams, Nd2NzParams
from ...isa.pipes import MTE2, MTE3
from .. import copies
from ..copies import Padding, Transfer
from ..operands import BLOCK, Operand, align_up
from .cells import Cells, bursts_of, check_aligned, read, write
from .layouts import to_nz

if TYPE_CHECKING:
    from ..core import Core

_TABLE_ALIGNMENTS = {BIAS_TABLE.number: 64, FIXPIPE_BUFFER.number: 128}
_TABLE_BYTES_PER_CYCLE = 32
_SIBLING_BYTES_PER_CYCLE = 128


def _length_unit(core: "Core", dst: Operand) -> int:
    """The bytes that a copy's length counts."""
    figures = core.cube.figures
    units = {BIAS_TABLE.number: figures.bias_unit, FIXPIPE_BUFFER.number: figures.scales_unit}
    return units.get(dst.region.buffer, BLOCK)


def issue_transfer(core: "Core", dst: Operand, src: Operand, transfer: Transfer, padding: Padding | None) -> None:
    pipe = core.cube.pipe_for("DataCopy", dst, src)
    if src.region.buffer == UB.number:
        if not core.block.cube:
            core.issue(pipe, copy_to_sibling, pipe, dst, src, transfer, 0)
    elif pipe == MTE2:
        core.cube.issue(MTE2, copies.copy_in, dst, src, transfer, padding)
    elif pipe == MTE3:
        core.cube.issue(MTE3, copies.copy_out, dst, src, transfer, core.modes.atomic)
    else:
        core.halt_invalid("this form of copy does not reach the bias table or the fixpipe buffer")


def copy_to_sibling(core: "Core", pipe: int, dst: Operand, src: Operand, transfer: Transfer, sub_block: int) -> None:
    """Between UB and L1, by the core that has the source."""
    core.clocks.start(pipe, transfer.source.moved // _SIBLING_BYTES_PER_CYCLE)
    write(core, pipe, dst, 0, transfer.target, read(core, pipe, src, 0, transfer.source), sub_block=sub_block)


def issue_count(core: "Core", dst: Operand, src: Operand, count: int) -> None:
    """The count is rounded down to whole units."""
    unit = _TABLE_ALIGNMENTS[FIXPIPE_BUFFER.number] if dst.region.buffer == FIXPIPE_BUFFER.number else None
    issue_bursts(core, dst, src, DataCopyParams(1, count * src.dtype.size // (unit or _length_unit(core, dst))))


def issue_bursts(core: "Core", dst: Operand, src: Operand, params: DataCopyParams) -> None:
    if dst.region.buffer in _TABLE_ALIGNMENTS:
        if params.block_count and params.block_len:
            pipe = core.cube.pipe_for("DataCopy", dst, src)
            core.cube.issue(pipe, _fill_table, pipe, dst, src, params)
    elif transfer := copies.plain_transfer(core, *params):
        issue_transfer(core, dst, src, transfer, None)


def _fill_table(core: "Core", pipe: int, dst: Operand, src: Operand, params: DataCopyParams) -> None:
    """A bias of 16 bits is widened on the way."""
    bursts, units, source_gap, target_gap = params
    unit = _length_unit(core, dst)
    core.clocks.start(pipe, bursts * units * unit // _TABLE_BYTES_PER_CYCLE)
    check_aligned(core, dst, _TABLE_ALIGNMENTS[dst.region.buffer])
    cells = read(core, pipe, src, 0, bursts_of(bursts, units * unit, units * unit + source_gap * BLOCK))
    if dst.dtype is float32 and src.dtype.size == 2:
        halves = cells.as_elements(16)
        cells = Cells(halves.values.view(src.dtype.numpy).astype(np.float32), halves.tags).as_bytes(32)
    elif dst.dtype is not src.dtype:
        core.halt_invalid(f"a copy to the bias table cannot turn {src.dtype} into {dst.dtype}")
    length = cells.values.shape[1]
    write(core, pipe, dst, 0, bursts_of(bursts, length, length + target_gap * unit), cells)


def copy_to_nz(core: "Core", dst: Operand, src: Operand, params: Nd2NzParams | Dn2NzParams) -> None:
    """A row's last block is filled with zeros. The rows that would complete a fractal are not written."""
    matrices, rows, columns, source_stride, pitch, strip_gap, row_gap, target_stride = params
    size, by_column = src.dtype.size, type(params) is Dn2NzParams
    in_gm = bursts_of(*((columns, rows * size) if by_column else (rows, columns * size)), pitch * size)
    core.clocks.start(MTE2, matrices * in_gm.moved // core.chip.gm_bytes_per_cycle)
    strips = -(-columns * size // BLOCK)
    for matrix in range(matrices):
        cells = read(core, MTE2, src, matrix * source_stride * size, in_gm)
        if by_column:
            cells = cells.as_elements(8 * size).arranged(np.transpose).as_bytes(8 * size)
        cells, start = cells.padded(rows, align_up(columns * size, BLOCK)), matrix * target_stride * size
        if row_gap == 1 or rows == 1:
            in_l1 = bursts_of(strips, rows * BLOCK, strip_gap * BLOCK)
            write(core, MTE2, dst, start, in_l1, cells.arranged(lambda each: to_nz(each, BLOCK)))
        elif strip_gap == 1:
            write(core, MTE2, dst, start, bursts_of(rows, strips * BLOCK, row_gap * BLOCK), cells)
        else:
            values, tags = cells.arranged(lambda each: to_nz(each, BLOCK))
            for strip in range(strips):
                part = Cells(values[strip], None if tags is None else tags[strip])
                write(core, MTE2, dst, start + strip * strip_gap * BLOCK, bursts_of(rows, BLOCK, row_gap * BLOCK), part)
