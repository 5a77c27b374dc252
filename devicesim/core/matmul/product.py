"""One product of a Matmul object, from its factors to sums, and from sums to the type of the result."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...dtypes import DataType, float32, int8, int32
from ...isa.cube import CONVERSIONS, FACTORS, ROWS, Conversion
from ..cube.cells import Cells
from ..cube.conversion import converted
from ..cube.loads import CHOICES_PER_BYTE
from ..cube.numbers import as_floats, multiply, to_hf32
from ..cube.products import Hf32, unpacked_sparse
from ..operands import BLOCK, align_up
from ..state.junk import spoil, worst
from .matrices import Placed, Rectangle

if TYPE_CHECKING:
    from ..core import Core

CHOICES_STRIP = BLOCK // CHOICES_PER_BYTE
_NO_SUMS = Cells(np.zeros((0, 0), np.float32))


class Scales(NamedTuple):
    word: int
    words: Placed | None  # one for each column


class Factors(NamedTuple):
    """As they were set when the product was asked for."""

    a: Placed
    b: Placed
    choices: Placed | None  # of a sparse B
    bias: Placed | None
    scales: Scales | None
    hf32: Hf32 | None


@dataclass
class Product:
    """The reading pipe fills it in, and FIX then takes it."""

    part: Rectangle
    sums: Cells = _NO_SUMS
    words: Cells | None = None

    def compute(self, core: "Core", pipe: int, factors: Factors, depth: range, earlier: "Product | None") -> None:
        """`depth` is the stretch of K."""
        row, column, rows, columns = self.part
        a, b = factors.a, factors.b
        kind = FACTORS[core.chip.architecture][a.storage.dtype.name, b.storage.dtype.name]
        loading = (rows + columns) * len(depth) * a.storage.dtype.size // core.chip.gm_bytes_per_cycle
        core.clocks.start(pipe, max(loading, -(-rows // ROWS) * -(-columns // ROWS) * -(-len(depth) // kind.depth)))
        left = as_floats(a.read(core, pipe, Rectangle(row, depth.start, rows, len(depth))), a.storage.dtype)
        right = self._right(core, pipe, factors, depth)
        if factors.hf32 and a.storage.dtype is float32:
            left, right = to_hf32(left, *factors.hf32), to_hf32(right, *factors.hf32)
        values, tags = multiply(left, right, kind.sums == int32.name)
        columns_only = Rectangle(0, column, 1, columns)
        first = earlier.sums if earlier and earlier.sums.values.shape == values.shape else None
        if first is None and factors.bias and not depth.start:
            bias = factors.bias.read(core, pipe, columns_only)
            first = Cells(bias.values.view(factors.bias.storage.dtype.numpy).astype(values.dtype), bias.tags)
        if first:
            with np.errstate(all="ignore"):
                values += first.values
            tags = worst(tags, first.tags)
        self.sums = Cells(values, None if tags is None else np.broadcast_to(tags, values.shape))
        if factors.scales:
            word, words = factors.scales
            self.words = words.read(core, pipe, columns_only) if words else Cells(np.array([[word]], np.uint64))

    def _right(self, core: "Core", pipe: int, factors: Factors, depth: range) -> Cells:
        b, (_, column, _, columns) = factors.b, self.part
        if not factors.choices:
            return as_floats(b.read(core, pipe, Rectangle(depth.start, column, len(depth), columns)), b.storage.dtype)
        first, kept = depth.start // 2, align_up(len(depth), 4) // 2
        dense = as_floats(b.read(core, pipe, Rectangle(first, column, kept, columns)), int8)
        packed = Rectangle(column, first // CHOICES_PER_BYTE, columns, -(-kept // CHOICES_PER_BYTE))
        return unpacked_sparse(dense, factors.choices.read(core, pipe, packed), len(depth))

    def result(self, core: "Core", dtype: DataType, relu: bool) -> Cells:
        values, tags = self.sums
        words = self.words or Cells(np.zeros(1, np.uint64))
        row = _conversion(core, DataType.of(values.dtype), dtype, self.words is not None)
        values = converted(values, dtype, row, words.values, relu, core.cube.figures.shifts_sums)
        tags = spoil(worst(tags, words.tags))
        return Cells(values, None if tags is None else np.broadcast_to(tags, values.shape))


def _conversion(core: "Core", sums: DataType, dtype: DataType, scaled: bool) -> Conversion | None:
    """The mode follows from the types. Scales that none of them can apply are ignored."""
    rows = [
        row
        for row in CONVERSIONS.values()
        if row.source == sums.name and dtype.name in row.targets and core.chip.architecture in row.architectures
    ]
    fitting = [row for row in rows if row.scaled == scaled] or [row for row in rows if not row.scaled]
    if not fitting and sums is not dtype:
        advice = ", without SetQuantScalar or SetQuantVector" if rows else ""
        core.halt_invalid(f"the Matmul object cannot turn sums of {sums} into {dtype}{advice}")
    return next(iter(fitting), None)
