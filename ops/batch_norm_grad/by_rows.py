"""Keys 1000 and 5x000000: a core owns some of R1. It publishes its sums, they are combined, and it writes its dx."""

from typing import Any, NamedTuple

from devicesim import asc
from devicesim.asc import Int, LocalTensor

from ..kernel_tools import float_buffer, load_floats, pieces, store_floats
from . import structs
from .gradient import Channels, Fold, PairwiseSum, Sums, Tensors, Tile
from .layouts import Box, ChannelFirst, ChannelLast, Grid, Layout


class Exchange:
    """The workspace: a row of dbias for each block, then a row of dweight for each. The totals replace the first."""

    def __init__(self, workspace: asc.GlobalTensor, blocks: Int, pitch: Int) -> None:
        self._layout = ChannelLast(asc.float32, Box(blocks, pitch))
        self._dbias, self._dweight = workspace, workspace[blocks * pitch :]

    def publish(self, channels: Channels) -> None:
        start = self._layout.shape.channels * asc.get_block_idx() + channels.first
        for rows, own in self._beside(channels.sums):
            store_floats(rows[start:], own, channels.count, own)

    def new_buffer(self, channels: Channels) -> LocalTensor:
        """For `combine` to work in."""
        return float_buffer(channels.pipe, self._layout.shape.rows * channels.width)

    def combine(self, channels: Channels, buffer: LocalTensor, first: Int, count: Int) -> None:
        box = Box(self._layout.shape.rows, count, channel=first)
        for rows, total in self._beside(channels.sums):
            self._layout.load(box, (buffer, rows))
            self._layout.reduce(total, buffer, box)
            store_floats(rows[first:], total, count, total)
        channels.write_sums(first, count)

    def fetch(self, channels: Channels) -> None:
        for rows, total in self._beside(channels.sums):
            load_floats(total, rows[channels.first :], channels.count)

    def _beside(self, sums: Sums) -> tuple[tuple[asc.GlobalTensor, LocalTensor], ...]:
        return (self._dbias, sums.dbias), (self._dweight, sums.dweight)


class Stages(NamedTuple):
    """The tile of each stage, and how its work is shared."""

    summed: Box
    fold: Fold
    cache_rows: Int
    combined_channels: Int
    combining_blocks: Int
    dx: Box


def _three_stages(tensors: Tensors, layout: Layout, exchange: Exchange, part: Box, stages: Stages) -> None:
    pipe, block = asc.TPipe(), asc.get_block_idx()
    channels = Channels(pipe, tensors, layout, stages.summed.channels)
    total = PairwiseSum(channels, Tile(channels, stages.summed), stages.cache_rows)
    for group in channels.groups(part, stages.summed.channels):
        total.run(Grid(group, stages.summed), stages.fold)
        exchange.publish(channels)
    asc.sync_all()

    pipe.reset()
    channels = Channels(pipe, tensors, layout, stages.combined_channels)
    buffer = exchange.new_buffer(channels)
    for index, (first, count) in enumerate(pieces(part.channels, stages.combined_channels)):
        if index % stages.combining_blocks == block:
            exchange.combine(channels, buffer, first, count)
    asc.sync_all()

    pipe.reset()
    channels = Channels(pipe, tensors, layout, stages.dx.channels)
    tile = Tile(channels, stages.dx)
    for group in channels.groups(part, stages.dx.channels):
        exchange.fetch(channels)
        tile.write_all_dx(Grid(group, stages.dx))


def rar_split_core_r1(*arguments: Any) -> None:
    *pointers, tiling = arguments
    split_core(Tensors(pointers), tiling.read(structs.RAR_SPLIT_CORE_R1))


def split_core(tensors: Tensors, fields: Any) -> None:
    block, shape = asc.get_block_idx(), Box(fields.r1Dim, fields.aDim, fields.r0Dim)
    if block == fields.usedCoreNums - 1:
        rows = fields.r1Tail
        fold = Fold(
            fields.lastCoreBinAddBasicBlockLoop, fields.lastCoreBinAddMainFoldCount, fields.lastCoreBinAddResultCacheID
        )
    else:
        rows = fields.r1Inner
        fold = Fold(fields.binAddBasicBlockLoop, fields.binAddMainFoldCount, fields.binAddResultCacheID)
    stages = Stages(
        summed=Box(fields.r1InnerInnerStg0, fields.aInnerStg0, fields.r0InnerStg0),
        fold=fold if fold.point > 0 else Fold.of(1),
        cache_rows=fields.binAddCacheBufferCount,
        combined_channels=fields.aInnerStg1,
        combining_blocks=1,
        dx=Box(fields.r1InnerInnerStg2, fields.aInnerStg2, fields.r0InnerStg2),
    )
    exchange = Exchange(tensors.workspace, fields.usedCoreNums, fields.aDimAligned)
    part = shape._replace(row=fields.r1Inner * block, rows=rows)
    _three_stages(tensors, ChannelFirst(tensors.dy.dtype, shape), exchange, part, stages)


def ra_split_r(*arguments: Any) -> None:
    *pointers, tiling = arguments
    fields, tensors, block = tiling.read(structs.RA_SPLIT_R), Tensors(pointers), asc.get_block_idx()
    is_last = block == fields.usedCoreNum - 1
    part = Box(fields.tailBlockFactor if is_last else fields.blockFactor, fields.aDim, row=fields.blockFactor * block)
    # The sums use the tile of dx too, as it is taller than rLoopFactor and a narrow tensor then takes far fewer.
    tile = Box(fields.dxLastCoreFactor if is_last else fields.dxLoopFactor, fields.aFactor)
    fold = Fold.of(fields.dxLastCoreTimes if is_last else fields.dxLoopTimes)
    stages = Stages(tile, fold, fields.cacheBuffCnt, fields.aFactor, fields.usedCoreNum, tile)
    layout = ChannelLast(tensors.dy.dtype, Box(fields.rDim, fields.aDim))
    _three_stages(tensors, layout, Exchange(tensors.workspace, fields.usedCoreNum, fields.aDim), part, stages)


def ra_split_r_fused(*arguments: Any) -> None:
    """Every block has a main and a folded tile of rows, which stay in UB across both barriers."""
    *pointers, tiling = arguments
    fields, tensors, block = tiling.read(structs.RA_SPLIT_R), Tensors(pointers), asc.get_block_idx()
    pipe, layout = asc.TPipe(), ChannelLast(tensors.dy.dtype, Box(fields.rDim, fields.aDim))
    exchange = Exchange(tensors.workspace, fields.usedCoreNum, fields.aDim)
    largest = Box(fields.rLoopFactor, fields.aFactor)
    grid = Grid(Box(fields.blockFactor, fields.aDim, row=fields.blockFactor * block), largest)
    scratch, kept = float_buffer(pipe, layout.size(largest)), []
    for index in asc.range(fields.aLoopTimes):
        channels, boxes = Channels(pipe, tensors, layout, fields.aFactor), (grid[2 * index], grid[2 * index + 1])
        channels.take(boxes[0].channel, boxes[0].channels)
        tiles, folded = [Tile(channels, box) for box in boxes], channels.new_sums()
        for tile, box, sums in zip(tiles, boxes, (channels.sums, folded), strict=True):
            tile.load(box)
            tile.sum_into(sums, scratch)
        channels.sums.add(folded)
        exchange.publish(channels)
        kept.append((channels, tiles))
    asc.sync_all()

    if block == 0:
        buffer = exchange.new_buffer(channels)
        for channels, _ in kept:
            exchange.combine(channels, buffer, channels.first, channels.count)
    asc.sync_all()

    for channels, tiles in kept:
        exchange.fetch(channels)
        for tile in tiles:
            tile.write_dx()
