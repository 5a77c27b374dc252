"""What each operator computes on the device: its terms, how they combine, and its last step."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from devicesim import asc
from devicesim.asc import DataType, Int, LocalTensor, bfloat16, float16, float32, int8, int16, int32, uint8

from ..kernel_tools import FLOATS_A_REPEAT, VectorOp, scratch, spread, with_each_column, with_each_row
from .folding import Folder, convert
from .tiles import Tile

BOOL = DataType("bool")
Tensors = Sequence[LocalTensor]
Accumulators = Mapping[DataType, DataType]  # for the input types that are not their own
_FLOAT_MAX = 3.4028234663852886e38


class Reducer:
    """A sum. The schedule calls `reduce` for each tile, `merge` for each further partial result, and then `finish`."""

    op: VectorOp = staticmethod(asc.add)
    inputs: ClassVar[int] = 1
    parts: ClassVar[int] = 1  # how many vectors make a partial result; each ends as one output
    accumulators: ClassVar[Accumulators] = {float16: float32, bfloat16: float32}

    def __init__(self, tiling: Any, key: Mapping[str, int]) -> None:
        self.tiling, self.key = tiling, key

    @classmethod
    def accumulator(cls, dtype: DataType) -> DataType:
        return cls.accumulators.get(dtype, dtype)

    def allocate(self, pipe: asc.TPipe, dtype: DataType, largest: Tile, capacity: Int, results: Int) -> None:
        """Room for tiles of `capacity` elements, and for vectors of `results`."""
        self.work = scratch(pipe, dtype, capacity)
        self.folder = Folder(pipe, dtype, largest)

    def empty_value(self, dtype: DataType) -> Any:
        return 0

    def outputs(self) -> int:
        return self.parts

    def terms(self, inputs: Tensors, count: Int) -> None:
        """Fill `work`."""
        convert(self.work, inputs[0], count)

    def reduce(self, partial: Tensors, inputs: Tensors, tile: Tile) -> None:
        self.terms(inputs, tile.length)
        self.folder.fold(self.op, partial[0], self.work, tile)

    def merge(self, total: Tensors, other: Tensors, counts: tuple[Int, Int], length: Int) -> None:
        """`counts` says how many elements each stands for. `other` may be overwritten."""
        self.op(total[0], total[0], other[0], length)

    def finish(self, total: Tensors, length: Int) -> None:
        pass


class Mean(Reducer):
    def empty_value(self, dtype: DataType) -> Any:
        return math.nan

    def finish(self, total: Tensors, length: Int) -> None:
        asc.muls(total[0], total[0], self.tiling.meanVar, length)


class Product(Reducer):
    op = staticmethod(asc.mul)
    accumulators: ClassVar[Accumulators] = {**Reducer.accumulators, **dict.fromkeys((int8, uint8, BOOL), int16)}

    def empty_value(self, dtype: DataType) -> Any:
        return 1


class Maximum(Reducer):
    op = staticmethod(asc.max)
    accumulators: ClassVar[Accumulators] = {bfloat16: float32}

    def empty_value(self, dtype: DataType) -> Any:
        return dtype.lowest if dtype.integral else -math.inf


class Minimum(Maximum):
    op = staticmethod(asc.min)

    def empty_value(self, dtype: DataType) -> Any:
        return dtype.highest if dtype.integral else math.inf


class AllTrue(Product):
    op = staticmethod(asc.min)
    accumulators: ClassVar[Accumulators] = {BOOL: float16}


class AnyTrue(Reducer):
    op = staticmethod(asc.max)
    accumulators: ClassVar[Accumulators] = {BOOL: float16}

    def allocate(self, pipe: asc.TPipe, dtype: DataType, largest: Tile, capacity: Int, results: Int) -> None:
        super().allocate(pipe, dtype, largest, capacity, results)
        self.bits = scratch(pipe, uint8, asc.ceildiv(capacity, 8))

    def terms(self, inputs: Tensors, count: Int) -> None:
        super().terms(inputs, count)
        _ones_unless(asc.CMPMODE.EQ, self.work, self.work, self.bits, count)


def _ones_unless(mode: asc.CMPMODE, dst: LocalTensor, src: LocalTensor, bits: LocalTensor, count: Int) -> None:
    """Keep the elements that compare so with 0, and put 1 for the others."""
    asc.compare_scalar(bits, src, 0, mode, count)
    asc.select(dst, bits, src, 1, asc.SelMode.VSEL_TENSOR_SCALAR_MODE, count)


class DotProduct(Reducer):
    inputs = 2
    accumulators: ClassVar[Accumulators] = {**Reducer.accumulators, int8: int32, uint8: int32}

    def allocate(self, pipe: asc.TPipe, dtype: DataType, largest: Tile, capacity: Int, results: Int) -> None:
        super().allocate(pipe, dtype, largest, capacity, results)
        self.second = scratch(pipe, dtype, capacity)

    def terms(self, inputs: Tensors, count: Int) -> None:
        convert(self.work, inputs[0], count)
        convert(self.second, inputs[1], count)
        asc.mul(self.work, self.work, self.second, count)


class Divergence(DotProduct):
    """The key chooses the formula, and whether the sum is scaled."""

    def allocate(self, pipe: asc.TPipe, dtype: DataType, largest: Tile, capacity: Int, results: Int) -> None:
        super().allocate(pipe, dtype, largest, capacity, results)
        self.bits = scratch(pipe, uint8, asc.ceildiv(capacity, 8))

    def empty_value(self, dtype: DataType) -> Any:
        return self.tiling.emptyValue

    def terms(self, inputs: Tensors, count: Int) -> None:
        (x, target), work, second = inputs, self.work, self.second
        convert(work, target, count)
        if not self.key["logTarget"]:
            _ones_unless(asc.CMPMODE.NE, work, work, self.bits, count)
            asc.ln(work, work, count)
        convert(second, x, count)
        asc.sub(work, work, second, count)
        convert(second, target, count)
        if self.key["logTarget"]:
            asc.exp(second, second, count)
        asc.mul(work, work, second, count)

    def finish(self, total: Tensors, length: Int) -> None:
        if self.key["reduction"] % 2:  # mean or batchmean
            asc.muls(total[0], total[0], self.tiling.meanVar, length)


class _TwoPasses(Reducer):
    """The second pass over a tile takes each element's distance from a result of the first."""

    def allocate(self, pipe: asc.TPipe, dtype: DataType, largest: Tile, capacity: Int, results: Int) -> None:
        # `spread` writes whole repeats.
        super().allocate(pipe, dtype, largest, capacity + FLOATS_A_REPEAT, results)
        if not largest.last_is_kept:
            self._row = scratch(pipe, dtype, capacity)

    def distances(self, inputs: Tensors, centres: LocalTensor, tile: Tile) -> None:
        """Fill `work`."""
        if not tile.last_is_kept:
            spread(self.work, centres, tile.lines)
            centres = self._row
            asc.duplicate(centres, 0, tile.row_length)
            with_each_column(asc.add, centres, self.work, tile.lines, tile.pitch)
        self.terms(inputs, tile.length)
        with_each_row(asc.sub, self.work, centres, tile.rows, tile.row_length)


class LogSumExp(_TwoPasses):
    """A partial result is itself a logarithm, and the maximum is taken out before each exp."""

    def allocate(self, pipe: asc.TPipe, dtype: DataType, largest: Tile, capacity: Int, results: Int) -> None:
        super().allocate(pipe, dtype, largest, capacity, results)
        self._peaks = scratch(pipe, dtype, results)

    def empty_value(self, dtype: DataType) -> Any:
        return -math.inf

    def reduce(self, partial: Tensors, inputs: Tensors, tile: Tile) -> None:
        self.terms(inputs, tile.length)
        self.folder.fold(asc.max, self._peaks, self.work, tile)
        self._make_peaks_finite(tile.results)
        self.distances(inputs, self._peaks, tile)
        asc.exp(self.work, self.work, tile.length)
        self.folder.fold(asc.add, partial[0], self.work, tile)
        self._restore(partial[0], tile.results)

    def merge(self, total: Tensors, other: Tensors, counts: tuple[Int, Int], length: Int) -> None:
        asc.max(self._peaks, total[0], other[0], length)
        self._make_peaks_finite(length)
        for each in (total[0], other[0]):
            asc.sub(each, each, self._peaks, length)
            asc.exp(each, each, length)
        asc.add(total[0], total[0], other[0], length)
        self._restore(total[0], length)

    def _make_peaks_finite(self, length: Int) -> None:
        """Infinity less itself would be NaN."""
        asc.mins(self._peaks, self._peaks, _FLOAT_MAX, length)
        asc.maxs(self._peaks, self._peaks, -_FLOAT_MAX, length)

    def _restore(self, sums: LocalTensor, length: Int) -> None:
        asc.ln(sums, sums, length)
        asc.add(sums, sums, self._peaks, length)


class Variance(_TwoPasses):
    """A partial result is the squared distances from its own mean, and the sum."""

    parts = 2

    def empty_value(self, dtype: DataType) -> Any:
        return math.nan

    def outputs(self) -> int:
        return 2 if self.tiling.isMeanOut else 1

    def reduce(self, partial: Tensors, inputs: Tensors, tile: Tile) -> None:
        squares, sums = partial
        super().reduce([sums], inputs, tile)
        asc.duplicate(squares, float(tile.count), tile.results)
        asc.div(squares, sums, squares, tile.results)
        self.distances(inputs, squares, tile)
        asc.mul(self.work, self.work, self.work, tile.length)
        self.folder.fold(asc.add, squares, self.work, tile)

    def merge(self, total: Tensors, other: Tensors, counts: tuple[Int, Int], length: Int) -> None:
        """Chan's formula. The means' difference is taken from the sums, so that it is exactly 0 for constant data."""
        (squares, sums), (more_squares, more_sums), gap = total, other, self.work
        count, more = map(float, counts)
        asc.muls(gap, sums, more, length)
        asc.add(sums, sums, more_sums, length)
        asc.axpy(gap, more_sums, -count, length)
        asc.muls(gap, gap, 1 / (count * more), length)
        asc.mul(gap, gap, gap, length)
        asc.axpy(more_squares, gap, count * more / (count + more), length)
        asc.add(squares, squares, more_squares, length)

    def finish(self, total: Tensors, length: Int) -> None:
        for part, factor in zip(total, (self.tiling.varFactor, self.tiling.meanVar), strict=True):
            asc.muls(part, part, factor, length)


class Deviation(Variance):
    def finish(self, total: Tensors, length: Int) -> None:
        super().finish(total, length)
        asc.sqrt(total[0], total[0], length)
