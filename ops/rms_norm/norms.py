"""What each operator reads and writes. The schedules call these steps a tile at a time."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

from devicesim import asc
from devicesim.asc import Int, LocalTensor

from ..kernel_tools import (
    FLOATS_A_BLOCK,
    VectorOp,
    float_buffer,
    global_tensor,
    padded,
    pieces,
    spread,
    store_floats,
    with_constant,
    with_each_column,
    with_each_row,
)
from .structs import TILING
from .tiles import Tile, load_tile, max_rows, store_tile, sum_rows

# The value that the largest magnitude of a row is mapped to.
QUANT_LIMITS = {"int8": 127, "hifloat8": 32768, "float8_e5m2": 57344, "float8_e4m3fn": 448}


class Norm(ABC):
    """One block's work. `values` holds the tile of v, the tensor that is normalised."""

    gamma: asc.GlobalTensor
    rstd: asc.GlobalTensor
    narrowest: asc.DataType  # a tile's rows fill whole blocks of this type

    def __init__(self, *arguments: Any) -> None:
        *pointers, workspace, data = arguments
        tiling = self.tiling = data.read(TILING)
        self.workspace = global_tensor(workspace, asc.float32)
        self.first_row = tiling.mPerCore * asc.get_block_idx()
        self.rows = min(tiling.mPerCore, tiling.numM - self.first_row)
        self.pipe = asc.TPipe()
        self.values, self.scratch = (float_buffer(self.pipe, tiling.baseM * tiling.baseN) for _ in range(2))
        self.per_row = float_buffer(self.pipe, tiling.baseM)
        self._spread = float_buffer(self.pipe, padded(tiling.baseM, asc.float32) * FLOATS_A_BLOCK)
        self._one = float_buffer(self.pipe, FLOATS_A_BLOCK)
        asc.duplicate(self._one, 1, FLOATS_A_BLOCK)
        self.bind(*(pointer and global_tensor(pointer, pointer.dtype) for pointer in pointers))

    @abstractmethod
    def bind(self, *tensors: Any) -> None:
        """Take the inputs and outputs, in order."""

    @abstractmethod
    def read(self, tile: Tile) -> None:
        """Bring the tile of v into `values`."""

    @abstractmethod
    def write(self, tile: Tile) -> None:
        """From `values` and the rows' rstd to the outputs."""

    @abstractmethod
    def keep(self, tile: Tile) -> None:
        """Make sure that `recall` can bring this piece of a row back."""

    @abstractmethod
    def recall(self, tile: Tile) -> None: ...

    def write_split(self, row: Int) -> None:
        for tile in self.pieces_of(row):
            self.recall(tile)
            self.write(tile)

    def tile(self, row: Int, rows: Int, column: Int, width: Int) -> Tile:
        return Tile(row, rows, column, width, padded(width, self.narrowest))

    def pieces_of(self, row: Int) -> Iterator[Tile]:
        return (self.tile(row, 1, *piece) for piece in pieces(self.tiling.numN, self.tiling.baseN))

    def at(self, tensor: asc.GlobalTensor, tile: Tile) -> asc.GlobalTensor:
        return tensor[self.tiling.numN * tile.row + tile.column :]

    def sum_squares(self, sums: LocalTensor, tile: Tile) -> None:
        asc.mul(self.scratch, self.values, self.values, tile.size)
        sum_rows(sums, self.scratch, tile)

    def finish_rstd(self, row: Int, rows: Int) -> None:
        """Turn the sums of squares in `per_row` into rstd."""
        rstd = self.per_row
        asc.muls(rstd, rstd, self.tiling.avgFactor, rows)
        asc.adds(rstd, rstd, self.tiling.epsilon, rows)
        asc.sqrt(rstd, rstd, rows)
        with_constant(asc.div, rstd, self._one, rstd, rows, side=0)
        self.write_rstd(row, rows)

    def write_rstd(self, row: Int, rows: Int) -> None:
        store_floats(self.rstd[row:], self.per_row, rows, self.per_row)

    def normalise(self, tile: Tile) -> None:
        self.by_row(asc.mul, self.values, self.per_row, tile)
        self.by_column(asc.mul, self.values, self.gamma, tile)

    def by_row(self, op: VectorOp, floats: LocalTensor, operands: LocalTensor, tile: Tile) -> None:
        spread(self._spread, operands, tile.rows)
        with_each_column(op, floats, self._spread, tile.rows, tile.pitch)

    def by_column(self, op: VectorOp, floats: LocalTensor, operands: asc.GlobalTensor | None, tile: Tile) -> None:
        if operands is not None:
            load_tile(self.scratch, operands[tile.column :], tile._replace(rows=1))
            with_each_row(op, floats, self.scratch, tile.rows, tile.pitch)


class RmsNorm(Norm):
    def bind(self, *tensors: Any) -> None:
        self.x, self.gamma, self.y, self.rstd = tensors
        self.narrowest = self.x.dtype

    def read(self, tile: Tile) -> None:
        load_tile(self.values, self.at(self.x, tile), tile)

    def write(self, tile: Tile) -> None:
        self.normalise(tile)
        store_tile(self.at(self.y, tile), self.values, tile, self.scratch)

    def keep(self, tile: Tile) -> None:
        """The input can be read again."""

    def recall(self, tile: Tile) -> None:
        self.read(tile)


class _AddingNorm(Norm):
    """v is x1 + x2. The output x is v rounded, so a split row keeps v itself in the workspace."""

    x1: asc.GlobalTensor
    x2: asc.GlobalTensor
    x: asc.GlobalTensor

    def read(self, tile: Tile) -> None:
        load_tile(self.values, self.at(self.x1, tile), tile)
        load_tile(self.scratch, self.at(self.x2, tile), tile)
        asc.add(self.values, self.values, self.scratch, tile.size)
        store_tile(self.at(self.x, tile), self.values, tile, self.scratch)

    def keep(self, tile: Tile) -> None:
        store_tile(self.kept(0, tile), self.values, tile, self.scratch)

    def recall(self, tile: Tile) -> None:
        load_tile(self.values, self.kept(0, tile), tile)

    def kept(self, part: int, tile: Tile) -> asc.GlobalTensor:
        """Each part of the workspace has one row for each block."""
        return self.workspace[self.tiling.numN * (asc.get_block_num() * part + asc.get_block_idx()) + tile.column :]


class AddRmsNormCast(_AddingNorm):
    def bind(self, *tensors: Any) -> None:
        self.x1, self.x2, self.gamma, self.y1, self.y2, self.rstd, self.x = tensors
        self.narrowest = self.x.dtype

    def write(self, tile: Tile) -> None:
        self.normalise(tile)
        for output in (self.y1, self.y2):
            store_tile(self.at(output, tile), self.values, tile, self.scratch)


class _Target(NamedTuple):
    smooth: asc.GlobalTensor | None
    y: asc.GlobalTensor
    scale: asc.GlobalTensor
    largest: LocalTensor  # magnitude of each row; then its scale


class AddRmsNormDynamicQuant(_AddingNorm):
    def bind(self, *tensors: Any) -> None:
        self.x1, self.x2, self.gamma, smooth1, smooth2, self.beta, y1, y2, self.x, scale1, scale2 = tensors
        self.narrowest = y1.dtype
        given = [(smooth1, y1, scale1)] + [(smooth2, y2, scale2)] * (smooth2 is not None)
        self.targets = [_Target(*each, float_buffer(self.pipe, self.tiling.baseM)) for each in given]
        self._smoothed = float_buffer(self.pipe, self.tiling.baseM * self.tiling.baseN)
        self._of_piece = float_buffer(self.pipe, 1)

    def write_rstd(self, row: Int, rows: Int) -> None:
        """It is not an output."""

    def normalise(self, tile: Tile) -> None:
        super().normalise(tile)
        self.by_column(asc.add, self.values, self.beta, tile)

    def write(self, tile: Tile) -> None:
        self.normalise(tile)
        for target in self.targets:
            self._smooth(target, target.largest, tile)
            self._write_scale(target, tile.row, tile.rows)
            self._quantise(target, tile)

    def write_split(self, row: Int) -> None:
        for target in self.targets:
            asc.duplicate(target.largest, 0, 1)
        for tile in self.pieces_of(row):
            self.recall(tile)
            self.normalise(tile)
            for part, target in enumerate(self.targets, 1):
                self._smooth(target, self._of_piece, tile)
                asc.max(target.largest, target.largest, self._of_piece, 1)
                store_tile(self.kept(part, tile), self._smoothed, tile, self.scratch)
        for part, target in enumerate(self.targets, 1):
            self._write_scale(target, row, 1)
            for tile in self.pieces_of(row):
                load_tile(self._smoothed, self.kept(part, tile), tile)
                self._quantise(target, tile)

    def _smooth(self, target: _Target, largest: LocalTensor, tile: Tile) -> None:
        asc.data_copy(self._smoothed, self.values, tile.size)
        self.by_column(asc.mul, self._smoothed, target.smooth, tile)
        asc.abs(self.scratch, self._smoothed, tile.size)
        max_rows(largest, self.scratch, tile)

    def _write_scale(self, target: _Target, row: Int, rows: Int) -> None:
        asc.muls(target.largest, target.largest, 1 / QUANT_LIMITS[target.y.dtype.name], rows)
        store_floats(target.scale[row:], target.largest, rows, target.largest)

    def _quantise(self, target: _Target, tile: Tile) -> None:
        self.by_row(asc.div, self._smoothed, target.largest, tile)
        store_tile(self.at(target.y, tile), self._smoothed, tile, self.scratch)
