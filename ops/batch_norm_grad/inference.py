"""Keys 900000 and 910000: dx alone, from the running variance. A core takes a run of tiles."""

from typing import Any

from devicesim import asc
from devicesim.asc import Int

from ..kernel_tools import float_buffer, load_floats, padded
from . import structs
from .gradient import Tensors, channel_vector
from .layouts import Box, ChannelFirst, ChannelLast, Grid, Layout


def infer_channel_last(*arguments: Any) -> None:
    *pointers, tiling = arguments
    fields, tensors = tiling.read(structs.INFER_CHANNEL_LAST), Tensors(pointers)
    shape = Box((fields.bOuter - 1) * fields.tileBlockBLen + fields.tileBlockBTail, fields.totalALen)
    _scale(tensors, ChannelLast(tensors.dy.dtype, shape), Box(fields.tileBlockBLen, fields.tileBlockALen), fields)


def infer(*arguments: Any) -> None:
    *pointers, tiling = arguments
    fields, tensors = tiling.read(structs.INFER), Tensors(pointers)
    layout = ChannelFirst(tensors.dy.dtype, Box(fields.totalB0Len, fields.totalALen, fields.totalB1Len))
    _scale(tensors, layout, Box(fields.tileBlockB0Len, fields.tileBlockALen, fields.tileBlockB1Len), fields)


def _scale(tensors: Tensors, layout: Layout, largest: Box, fields: Any) -> None:
    pipe, grid = asc.TPipe(), Grid(layout.shape, largest)
    tile = float_buffer(pipe, layout.size(largest))
    weight, rstd = (channel_vector(pipe, padded(largest.channels, layout.dtype)) for _ in range(2))
    layout.reserve(pipe, largest.channels)
    first = fields.tilesPerCore * asc.get_block_idx()
    in_hand: Int = -1
    for index in asc.range(first, min(first + fields.tilesPerCore, fields.totalTiles)):
        box = grid[index]
        if box.channel != in_hand:
            in_hand = box.channel
            load_floats(rstd, tensors.running_var[box.channel :], box.channels)
            asc.adds(rstd, rstd, fields.epsilon, box.channels)
            asc.sqrt(rstd, rstd, box.channels)
            asc.duplicate(weight, 1, box.channels)
            asc.div(rstd, weight, rstd, box.channels)
            load_floats(weight, tensors.weight[box.channel :], box.channels)
        layout.load(box, (tile, tensors.dy))
        layout.apply(asc.mul, tile, weight, box)
        layout.apply(asc.mul, tile, rstd, box)
        layout.store(tensors.dx, tile, box)
