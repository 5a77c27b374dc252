"""Loads of whole fractals, as they are or transposed, and fills."""

from typing import TYPE_CHECKING

import numpy as np

from ...dtypes import Array
from ...isa.cube import FRACTAL, ROWS
from ...isa.cube_parameters import LoadData2DParams, LoadData2DParamsV2, LoadData2dTransposeParamsV2
from ...isa.memories import L0B, L1, SPARSE_CHOICES
from ...isa.pipes import MTE1, MTE2
from ..operands import BLOCK, Operand
from .cells import Cells, bits_of, bursts_of, check_aligned, joined, read, write
from .layouts import from_nz, strip_width, to_nz, turned_squares

if TYPE_CHECKING:
    from ..core import Core

_LEFT_LOAD_BYTES = 256  # a cycle
CHOICES_PER_BYTE = 4  # a sparse product has 2 bits for each element of B


def start_load(core: "Core", pipe: int, dst: Operand, length: int) -> None:
    memory = dst.region.buffer
    rate = core.cube.figures.right_load_bytes if memory == L0B.number else _LEFT_LOAD_BYTES
    core.clocks.start(pipe, length // (core.chip.gm_bytes_per_cycle if pipe == MTE2 else rate))
    if dst.address % FRACTAL and memory != L1.number:
        check_aligned(core, dst, FRACTAL)


def _read_runs(core: "Core", pipe: int, src: Operand, first: int, runs: int, fractals: int, stride: int) -> Cells:
    """All count fractals, and the stride may be negative."""
    if stride >= 0:
        return read(core, pipe, src, first * FRACTAL, bursts_of(runs, fractals * FRACTAL, stride * FRACTAL))
    return _read_runs(core, pipe, src, first + (runs - 1) * stride, runs, fractals, -stride).arranged(np.flipud)


def load_fractals(core: "Core", pipe: int, dst: Operand, src: Operand, params: LoadData2DParams) -> None:
    first, repeats, stride, _, gap, transposed, downward = params
    start_load(core, pipe, dst, repeats * FRACTAL)
    if pipe == MTE1 and not (transposed or downward):  # most of a kernel's instructions, so they go straight
        start = Operand(src.region, src.address + first * FRACTAL, src.dtype)
        moved = core.memories[L1.number].read_bursts(pipe, start, bursts_of(repeats, FRACTAL, stride * FRACTAL))
        core.memories[dst.region.buffer].write_bursts(
            pipe, Operand(dst.region, dst.address, dst.dtype), bursts_of(repeats, FRACTAL, (1 + gap) * FRACTAL), *moved
        )
        return
    cells = _read_runs(core, pipe, src, first, repeats, 1, -stride if downward else stride)
    if transposed:
        cells = cells.as_elements(16).arranged(lambda each: turned_squares(each, ROWS)).as_bytes(16)
    write(core, pipe, dst, 0, bursts_of(repeats, FRACTAL, (1 + gap) * FRACTAL), cells)


def load_rectangle(core: "Core", pipe: int, dst: Operand, src: Operand, params: LoadData2DParamsV2) -> None:
    """The destination gets the Nz of the rectangle, or that of its transpose."""
    top, left, height, strips, source_stride, target_stride, transposed, _ = params
    start_load(core, pipe, dst, height * strips * FRACTAL)
    cells = _read_runs(core, pipe, src, left * abs(source_stride) + top, strips, height, source_stride)
    if transposed:
        bits = bits_of(src.dtype)
        width = strip_width(bits)
        cells = cells.as_elements(bits).arranged(lambda each: to_nz(from_nz(each, width).T, width)).as_bytes(bits)
    write(core, pipe, dst, 0, bursts_of(*cells.values.shape, target_stride * FRACTAL), cells)


def fractals_in_square(bits: int) -> int:
    width = strip_width(bits)
    return max(width, ROWS) // min(width, ROWS)


def load_squares(core: "Core", dst: Operand, src: Operand, params: LoadData2dTransposeParamsV2) -> None:
    first, repeats, stride, gap, target_gap, source_gap, downward = params
    bits, stride = bits_of(src.dtype), -stride if downward else stride
    fractals = fractals_in_square(bits)
    start_load(core, MTE1, dst, repeats * fractals * FRACTAL)
    if source_gap:
        starts = range(first, first + fractals * (1 + source_gap), 1 + source_gap)
        cells = joined([_read_runs(core, MTE1, src, start, repeats, 1, stride) for start in starts], axis=1)
    else:
        cells = _read_runs(core, MTE1, src, first, repeats, fractals, stride)
    cells = cells.as_elements(bits).arranged(lambda each: turned_squares(each, strip_width(bits))).as_bytes(bits)
    together = 1 if target_gap else fractals
    bursts = bursts_of(repeats, together * FRACTAL, (1 + gap) * FRACTAL)
    for at in range(0, fractals, together):
        columns = slice(at * FRACTAL, (at + together) * FRACTAL)
        part = Cells(cells.values[:, columns], None if cells.tags is None else cells.tags[:, columns])
        write(core, MTE1, dst, at * (1 + target_gap) * FRACTAL, bursts, part)


def choices_of(core: "Core", right: Operand) -> Operand:
    """Where the choices of a sparse B lie, which follows from its place in L0B."""
    return Operand(core.memories[SPARSE_CHOICES.number].whole, right.address // CHOICES_PER_BYTE, right.dtype)


def load_sparse(core: "Core", dst: Operand, src: Operand, choices: Operand, first: int, fractals: int) -> None:
    load_fractals(core, MTE1, dst, src, LoadData2DParams(first, fractals, 1))
    length = FRACTAL // CHOICES_PER_BYTE
    bursts = bursts_of(1, fractals * length)
    write(core, MTE1, choices_of(core, dst), 0, bursts, read(core, MTE1, choices, first * length, bursts))


def fill(core: "Core", pipe: int, dst: Operand, repeats: int, blocks: int, gap: int, element: Array) -> None:
    """A block is a row of a fractal in L1, and a whole fractal elsewhere."""
    unit = BLOCK if dst.region.buffer == L1.number else FRACTAL
    core.clocks.start(pipe, repeats * blocks * unit // _LEFT_LOAD_BYTES)
    check_aligned(core, dst, unit)
    bursts = bursts_of(repeats, blocks * unit, (blocks + gap) * unit)
    values = np.tile(element, blocks * unit // element.nbytes).view(np.uint8)
    write(core, pipe, dst, 0, bursts, Cells(np.broadcast_to(values, (repeats, blocks * unit))))
