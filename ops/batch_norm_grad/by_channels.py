"""Keys 10000000 to 40000000: a core owns whole channels, so the cores share nothing."""

from typing import Any

from devicesim import asc
from devicesim.asc import Int

from ..kernel_tools import FLOAT, float_buffer, padded
from . import structs
from .gradient import Channels, Fold, PairwiseSum, Tensors, Tile
from .layouts import Box, ChannelFirst, ChannelLast, Grid, Layout

# In bytes of UB, beside the tiles: what each channel takes, and a bound on the rounding and one channel's cache.
_CHANNEL_BYTES = 56
_RESERVE = 2560


def rar_full_load(*arguments: Any) -> None:
    *pointers, tiling = arguments
    fields, tensors = tiling.read(structs.RAR_FULL_LOAD), Tensors(pointers)
    layout, part = _channel_first(tensors, fields.baseTilingData)
    # The tiling counts a channel's runs as packed, in two buffers. Here each run is padded, so fewer may fit.
    room = 2 * fields.formerUbDim * (fields.baseTilingData.rAlign * (layout.dtype.size + FLOAT) + 16)
    fitting = (room - _RESERVE) // (3 * FLOAT * layout.size(part._replace(channels=1)) + _CHANNEL_BYTES)
    if fitting > 0:
        _load_once(tensors, layout, part, min(fitting, fields.formerUbDim, part.channels))
    else:
        _channel_by_channel(tensors, layout, part, (room - _RESERVE) // (2 * FLOAT))


def rar_recompute(*arguments: Any) -> None:
    *pointers, tiling = arguments
    fields, tensors = tiling.read(structs.RAR_RECOMPUTE), Tensors(pointers)
    # The tiling allows for double buffers, and the kernel uses that room for tiles twice as long.
    _channel_by_channel(tensors, *_channel_first(tensors, fields.baseTilingData), 2 * fields.ubRDimFactorAlign)


def ra_full_load(*arguments: Any) -> None:
    *pointers, tiling = arguments
    fields, tensors = tiling.read(structs.RA_FULL_LOAD), Tensors(pointers)
    is_main = asc.get_block_idx() < fields.mainBlockCount
    _load_once(tensors, *_channel_last(tensors, fields), fields.mainALoopFactor if is_main else fields.tailALoopFactor)


def ra_recompute(*arguments: Any) -> None:
    *pointers, tiling = arguments
    fields, tensors = tiling.read(structs.RA_RECOMPUTE), Tensors(pointers)
    layout, part = _channel_last(tensors, fields)
    fold = Fold(fields.binaryFoldPoint, fields.binaryBlockCount - fields.binaryFoldPoint, fields.cacheBufferCount - 1)
    _load_twice(tensors, layout, part, Box(fields.rLoopFactor, min(fields.aLoopFactor, part.channels)), fold)


def _channel_first(tensors: Tensors, base: Any) -> tuple[Layout, Box]:
    """The layout, and this block's part of the tensor."""
    block, shape = asc.get_block_idx(), Box(base.r1Dim, base.aDim, base.r0Dim)
    first = base.formerBlockDim * block + min(block, base.tailBlockNum)
    count = base.tailBlockDim if block < base.tailBlockNum else base.formerBlockDim
    return ChannelFirst(tensors.dy.dtype, shape), shape._replace(channel=first, channels=count)


def _channel_last(tensors: Tensors, fields: Any) -> tuple[Layout, Box]:
    block, shape = asc.get_block_idx(), Box(fields.baseTilingData.r1Dim, fields.baseTilingData.aDim)
    count = fields.mainBlockFactor if block < fields.mainBlockCount else fields.tailBlockFactor
    return ChannelLast(tensors.dy.dtype, shape), shape._replace(channel=fields.mainBlockFactor * block, channels=count)


def _load_once(tensors: Tensors, layout: Layout, part: Box, most: Int) -> None:
    channels, largest = Channels(asc.TPipe(), tensors, layout, most), part._replace(channels=most)
    tile, scratch = Tile(channels, largest), float_buffer(channels.pipe, layout.size(largest))
    for group in channels.groups(part, most):
        tile.load(group)
        tile.sum_into(channels.sums, scratch)
        channels.write_sums(group.channel, group.channels)
        tile.write_dx()


def _channel_by_channel(tensors: Tensors, layout: Layout, part: Box, elements: Int) -> None:
    """A tile is as many whole runs as `elements` holds, or else a piece of one."""
    columns = min(padded(part.columns, layout.dtype), elements // 16 * 16)
    largest = Box(min(part.rows, elements // columns), 1, columns)
    _load_twice(tensors, layout, part, largest, Fold.of(Grid(part._replace(channels=1), largest).count))


def _load_twice(tensors: Tensors, layout: Layout, part: Box, largest: Box, fold: Fold) -> None:
    channels = Channels(asc.TPipe(), tensors, layout, largest.channels)
    tile = Tile(channels, largest)
    total = PairwiseSum(channels, tile, fold.result_row + 1)
    for group in channels.groups(part, largest.channels):
        grid = Grid(group, largest)
        total.run(grid, fold)
        channels.write_sums(group.channel, group.channels)
        tile.write_all_dx(grid)
