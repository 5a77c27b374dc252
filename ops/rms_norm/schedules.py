"""The kernels: the orders in which a block takes its rows."""

import math
from typing import Any

from devicesim import asc
from devicesim.asc import HardEvent, Int, LocalTensor

from ..kernel_tools import FLOAT, FLOATS_A_BLOCK, FLOATS_A_REPEAT, float_buffer, handshake, load, pieces, store_floats
from .norms import AddRmsNormCast, AddRmsNormDynamicQuant, Norm
from .split_sum import Chunk, SplitSum
from .tiles import Tile, store_tile
from .tiling import RSTD_SLOT

_GATHERING_BLOCKS = 8
_SLOT_FLOATS = RSTD_SLOT // FLOAT


def whole_rows(kind: type[Norm], *arguments: Any) -> None:
    _by_tiles(kind(*arguments))


def _by_tiles(norm: Norm) -> None:
    for first, rows in pieces(norm.rows, norm.tiling.baseM):
        tile = norm.tile(norm.first_row + first, rows, 0, norm.tiling.numN)
        norm.read(tile)
        norm.sum_squares(norm.per_row, tile)
        norm.finish_rstd(tile.row, rows)
        norm.write(tile)


def split_rows(kind: type[Norm], *arguments: Any, summing: type[SplitSum] = SplitSum) -> None:
    norm = kind(*arguments)
    tiling = norm.tiling
    tree = summing(norm.pipe, tiling.numN, tiling.powerSplit, tiling.powerLoop)
    for row in asc.range(norm.first_row, norm.first_row + norm.rows):
        tree.add_up(norm.per_row, _chunks_of(norm, row))
        norm.finish_rstd(row, 1)
        norm.write_split(row)


def _chunks_of(norm: Norm, row: Int) -> Chunk:
    column: Int = 0

    def chunk(slot: LocalTensor, width: Int) -> None:
        nonlocal column
        tile = norm.tile(row, 1, column, width)
        norm.read(tile)
        norm.keep(tile)
        norm.sum_squares(slot, tile)
        column += width

    return chunk


class _RstdInSlots(AddRmsNormCast):
    def write_rstd(self, row: Int, rows: Int) -> None:
        store_floats(self.workspace[row * _SLOT_FLOATS :], self.per_row, 1, self.per_row)


def cast_single_row(*arguments: Any) -> None:
    """Many blocks would queue up to write one float each of rstd, so block 0 writes it for them."""
    blocks = asc.get_block_num()
    if blocks < _GATHERING_BLOCKS:
        whole_rows(AddRmsNormCast, *arguments)
        return
    norm = _RstdInSlots(*arguments)
    _by_tiles(norm)
    asc.sync_all()
    if asc.get_block_idx() == 0:
        norm.pipe.reset()
        slots = float_buffer(norm.pipe, FLOATS_A_REPEAT * FLOATS_A_BLOCK)
        for first, count in pieces(blocks, FLOATS_A_REPEAT):
            handshake(HardEvent.V_MTE2)
            load(slots, norm.workspace[first * _SLOT_FLOATS :], 1, count, _SLOT_FLOATS)
            handshake(HardEvent.MTE2_V)
            store_tile(norm.rstd[first:], slots, Tile(first, count, 0, 1, FLOATS_A_BLOCK), slots)


def quant_no_columns(*arguments: Any) -> None:
    """The largest of no values is minus infinity."""
    norm = AddRmsNormDynamicQuant(*arguments)
    asc.duplicate(norm.per_row, -math.inf, norm.tiling.baseM)
    for first, rows in pieces(norm.rows, norm.tiling.baseM):
        for target in norm.targets:
            store_floats(target.scale[norm.first_row + first :], norm.per_row, rows, norm.per_row)


def nothing(*arguments: Any) -> None:
    """The outputs are empty."""
