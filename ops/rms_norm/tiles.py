"""Tiles of an M x N tensor, and the moves that the kernels make with them. In UB a tile is float32."""

from typing import NamedTuple

from devicesim import asc
from devicesim.asc import HardEvent, Int, LocalTensor, RoundMode

from ..kernel_tools import (
    BLOCK,
    FLOATS_A_BLOCK,
    FLOATS_A_REPEAT,
    MAX_BURSTS,
    VectorOp,
    fold_and_reduce_rows,
    handshake,
    pieces,
    staging,
    widen,
)

# No instruction goes straight to int8. Rounding to whole numbers first keeps the later casts exact.
_ROUTES = {asc.float32: (), asc.int8: (asc.int16, asc.float16, asc.int8)}


class Tile(NamedTuple):
    """Whole rows, or a piece of one row. Either way its elements are adjacent in global memory."""

    row: Int
    rows: Int
    column: Int
    width: Int
    pitch: Int  # elements from one row to the next in UB

    @property
    def size(self) -> Int:
        return self.rows * self.pitch


def load_tile(floats: LocalTensor, source: asc.GlobalTensor, tile: Tile) -> None:
    """`source` begins at the tile's first element. Rows are padded with zeros."""
    dtype = source.dtype
    staged = staging(floats, dtype, tile.size)
    padding = asc.DataCopyPadExtParams(dtype, True, 0, min(tile.pitch - tile.width, BLOCK // dtype.size), 0)
    handshake(HardEvent.V_MTE2)
    for first, count in pieces(tile.rows, MAX_BURSTS):
        params = asc.DataCopyExtParams(count, tile.width * dtype.size, 0, 0)
        asc.data_copy_pad(staged[first * tile.pitch :], source[first * tile.width :], params, padding)
    handshake(HardEvent.MTE2_V)
    widen(floats, dtype, tile.size)


def store_tile(target: asc.GlobalTensor, floats: LocalTensor, tile: Tile, scratch: LocalTensor) -> None:
    """Round to the target's type in `scratch`, and copy out."""
    size, staged = target.dtype.size, floats
    for dtype in _ROUTES.get(target.dtype, (target.dtype,)):
        asc.cast(scratch.reinterpret_cast(dtype), staged, RoundMode.CAST_RINT, tile.size)
        staged = scratch.reinterpret_cast(dtype)
    gap = (tile.pitch - tile.width) * size // BLOCK
    handshake(HardEvent.V_MTE3)
    for first, count in pieces(tile.rows, MAX_BURSTS):
        params = asc.DataCopyExtParams(count, tile.width * size, gap, 0)
        asc.data_copy_pad(target[first * tile.width :], staged[first * tile.pitch :], params)
    handshake(HardEvent.MTE3_V)


def sum_rows(results: LocalTensor, floats: LocalTensor, tile: Tile) -> None:
    """One result for each row. `floats` is overwritten."""
    if _goes_by_rows(tile):
        _each_row(asc.reduce_sum, results, floats, tile)
    else:
        fold_and_reduce_rows(asc.add, asc.whole_reduce_sum, results, floats, tile.rows, tile.width, tile.pitch)


def max_rows(results: LocalTensor, floats: LocalTensor, tile: Tile) -> None:
    if _goes_by_rows(tile):
        _each_row(asc.reduce_max, results, floats, tile)
    else:
        order = asc.ReduceOrder.ORDER_ONLY_VALUE
        fold_and_reduce_rows(asc.max, asc.whole_reduce_max, results, floats, tile.rows, tile.width, tile.pitch, order)


def _goes_by_rows(tile: Tile) -> bool:
    """A reduction costs about as much as four folds, and a repeat stride has 8 bits."""
    return bool(4 * tile.rows * FLOATS_A_REPEAT <= tile.width or tile.pitch // FLOATS_A_BLOCK > 255)


def _each_row(reduce: VectorOp, results: LocalTensor, floats: LocalTensor, tile: Tile) -> None:
    for index in asc.range(tile.rows):
        row = floats[index * tile.pitch :]
        reduce(results[index:], row, row, tile.width)
