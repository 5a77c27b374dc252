"""Mmad. Its own m, n and k say where the elements of each operand lie, and it ignores what pads their fractals."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...dtypes import float32
from ...isa.cube import FACTORS, FRACTAL, ROWS, SCALED_FACTORS
from ...isa.cube_parameters import Product
from ...isa.pipes import M
from ..operands import BLOCK, Operand, align_up
from ..state.junk import spoil, worst
from .cells import Cells, bits_of, bursts_of, check_aligned, read
from .layouts import from_nz, from_zz, strip_width
from .loads import CHOICES_PER_BYTE, choices_of
from .numbers import as_floats, multiply, to_hf32
from .scales import scaled
from .sums import ROW, SIZE, Sums
from .unit_flags import TURNS, WAITS

if TYPE_CHECKING:
    from ..core import Core

_ORDERED_FROM = 10  # fractals of sums: the next product waits for one of this size by itself
_HF32_DEPTH = 8


class Operands(NamedTuple):
    sums: Operand
    left: Operand
    right: Operand
    bias: Operand | None  # if the sums start from it


class Hf32(NamedTuple):
    mantissa_bits: int
    ties_to_zero: bool


def mmad(core: "Core", operands: Operands, params: Product, hf32: Hf32 | None, sparse: bool) -> None:
    m, n, k, unit_flag = params[:4]
    sums, dtype = Sums(operands.sums, m, n, align_up(m, ROWS)), operands.sums.dtype
    if unit_flag >= WAITS:
        core.cube.unit_flags.learn(M, sums.fractal_spans)
    fractals = -(-m // ROWS) * -(-n // ROWS)
    types = SCALED_FACTORS if params.scaled else FACTORS[core.chip.architecture]
    depth = types[operands.left.dtype.name, operands.right.dtype.name].depth
    core.clocks.start(M, fractals * -(-k // (_HF32_DEPTH if hf32 else depth)))
    for operand, multiple in zip(operands, (ROWS * ROW, FRACTAL, FRACTAL, ROW), strict=True):
        if operand and operand.address % multiple:
            check_aligned(core, operand, multiple)
    left = _left(core, operands.left, params)
    right = _sparse_right(core, operands.right, n, k) if sparse else _right(core, operands.right, n, k)
    if hf32:
        left, right = to_hf32(left, *hf32), to_hf32(right, *hf32)
    if params.scaled:
        left = scaled(core, left, operands.left)
        right = scaled(core, right.arranged(np.transpose), operands.right).arranged(np.transpose)
    values, tags = multiply(left, right, dtype.integral)
    with np.errstate(all="ignore"):
        if params.from_zero:
            sums.write(core, M, Cells(values, spoil(tags)))
        elif operands.bias:
            bias = _bias(core, operands.bias, m, n)
            sums.write(core, M, Cells(values + bias.values.view(values.dtype), spoil(worst(tags, bias.tags))))
        else:
            sums.add(core, M, values, tags)
    if fractals >= _ORDERED_FROM:
        core.clocks.learn(M, core.clocks.mark(M))
    if unit_flag == TURNS:
        core.cube.unit_flags.turn(M, sums.fractal_spans)


def _left(core: "Core", left: Operand, params: Product) -> Cells:
    m, k, bits = params.m, params.k, bits_of(left.dtype)
    width, bands = strip_width(bits), -(-m // ROWS)
    strips = -(-k // width)
    if m == 1 and params.gemv:
        cells = read(core, M, left, 0, bursts_of(1, strips * BLOCK)).as_elements(bits)
    elif core.cube.figures.left_in_nz:
        cells = read(core, M, left, 0, bursts_of(strips, m * BLOCK, bands * FRACTAL))
        cells = cells.as_elements(bits).arranged(lambda each: from_nz(each, width))
    else:
        stored = align_up(strips, 2) if params.k_aligned and left.dtype is float32 else strips
        cells = read(core, M, left, 0, bursts_of(bands, strips * FRACTAL, stored * FRACTAL))
        cells = cells.as_elements(bits).arranged(lambda each: from_zz(each, width))
    return as_floats(cells.arranged(lambda each: each[:m, :k]), left.dtype)


def _right(core: "Core", right: Operand, n: int, k: int) -> Cells:
    bits = bits_of(right.dtype)
    width = strip_width(bits)
    cells = read(core, M, right, 0, bursts_of(-(-k // width), n * BLOCK, align_up(n, ROWS) * BLOCK)).as_elements(bits)
    return as_floats(cells.arranged(lambda each: from_nz(each, width)[:, :k]), right.dtype).arranged(np.transpose)


def _sparse_right(core: "Core", right: Operand, n: int, k: int) -> Cells:
    kept, row = align_up(k, 4) // 2, BLOCK // CHOICES_PER_BYTE
    dense = _right(core, right, n, kept)
    strips = bursts_of(-(-kept // BLOCK), align_up(n, ROWS) * row, align_up(n, ROWS) * row)
    packed = read(core, M, choices_of(core, right), 0, strips).arranged(lambda each: from_nz(each, row)[:n])
    return unpacked_sparse(dense, packed, k)


def unpacked_sparse(dense: Cells, packed: Cells, k: int) -> Cells:
    """B holds two of each four rows. The first's choice counts from row 0 of the four, and the second's from row 1."""
    kept, n = dense.values.shape
    choices = (packed.values[:, :, None] >> np.arange(0, 8, 2) & 3).reshape(n, -1)[:, :kept].T
    tags = worst(dense.tags, packed.arranged(lambda each: each.repeat(CHOICES_PER_BYTE, axis=1)[:, :kept].T).tags)
    stored = np.arange(kept)[:, None]
    places = stored // 2 * 4 + np.minimum(choices + stored % 2, 3), np.arange(n)
    values = np.zeros((2 * kept, n), np.float32)
    np.add.at(values, places, dense.values)
    return Cells(values, None if tags is None else tags.repeat(2, axis=0)).arranged(lambda each: each[:k])


def _bias(core: "Core", bias: Operand, m: int, n: int) -> Cells:
    row = read(core, M, bias, 0, bursts_of(1, n * SIZE)).as_elements(8 * SIZE)
    return row.arranged(lambda each: np.broadcast_to(each, (m, n)))
