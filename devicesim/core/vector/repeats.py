"""Which elements a vector instruction covers, and when its operands may overlap."""

import functools
from enum import Enum
from typing import NamedTuple

import numpy as np

from ...dtypes import Array
from ..operands import BLOCK, REPEAT, Lanes, lanes_at, offsets_of

MAX_REPEATS = 255


class Strides(NamedTuple):
    """In 32-byte blocks: from one block of a repeat to the next, and from one repeat to the next."""

    block: int = 1
    repeat: int = 8


class Repeats(NamedTuple):
    times: int
    mask: int  # one bit per lane, the same in every repeat
    strides: tuple[Strides, ...]  # per operand, the destination first
    total: int | None = None  # counter mode: this many elements in all, whatever `times` and `mask` say
    length: int | None = None  # Copy in counter mode: each repeat has this many elements, whatever `mask` says
    lanes: int = 0  # how many the call asked for, if it gave a number


# The first so many elements, or repeats.
Extent = int | Repeats


class Grid(NamedTuple):
    """The repeat and the lane of each active element."""

    repeat: Array
    lane: Array
    times: int
    width: int


def grid_of(extent: Extent, widest: int) -> Grid:
    """`widest` is the size of the widest operand's elements, which fill a repeat."""
    width = REPEAT // widest
    total = extent if isinstance(extent, int) else extent.total
    if total is not None:
        return _counted_grid(total, width)
    assert isinstance(extent, Repeats)
    if extent.length is not None:
        repeat, lane = np.divmod(np.arange(extent.times * extent.length), max(extent.length, 1))
        return Grid(repeat, lane, extent.times, width)
    return _masked_grid(extent.times, extent.mask, width)


@functools.lru_cache(maxsize=64)
def _counted_grid(total: int, width: int) -> Grid:
    repeat, lane = np.divmod(np.arange(total), width)
    return Grid(repeat, lane, -(-total // width), width)


@functools.lru_cache(maxsize=64)
def _masked_grid(times: int, mask: int, width: int) -> Grid:
    lanes = np.array([lane for lane in range(width) if mask >> lane & 1], np.int64)
    return Grid(np.repeat(np.arange(times), len(lanes)), np.tile(lanes, times), times, width)


@functools.lru_cache(maxsize=256)
def lanes_of(extent: Extent, operand: int, size: int, widest: int) -> Lanes:
    if isinstance(extent, int):
        return extent
    grid, strides, per_block = grid_of(extent, widest), extent.strides[operand], BLOCK // size
    blocks = grid.repeat * strides.repeat + grid.lane // per_block * strides.block
    return lanes_at(blocks * per_block + grid.lane % per_block, size)


class Overlap(Enum):
    HARMLESS = "harmless"
    PARTIAL = "within a repeat, the source and the destination overlap without coinciding"
    CHAINED = "a repeat reads what an earlier repeat of the same instruction wrote"


@functools.lru_cache(maxsize=256)
def overlap(extent: Extent, operand: int, distance: int, target_size: int, source_size: int, widest: int) -> Overlap:
    """How a source that starts `distance` bytes after the destination relates to it."""
    grid, unit = grid_of(extent, widest), min(target_size, source_size)

    def units(index: int, size: int, start: int) -> Array:
        offsets = offsets_of(lanes_of(extent, index, size, widest))
        return np.ravel((start + offsets[:, None] * size) // unit + np.arange(size // unit))

    written, read = units(0, target_size, 0), units(operand, source_size, distance)
    writer, reader = np.arange(len(written)) // (target_size // unit), np.arange(len(read)) // (source_size // unit)

    def first_writers(wrote: Array, reads: Array) -> tuple[Array, Array]:
        """For each unit that is both written and read: the first lane that writes it, and the lane that reads it."""
        distinct, first = np.unique(wrote, return_index=True)
        place = np.searchsorted(distinct, reads).clip(max=len(distinct) - 1)
        shared = distinct[place] == reads
        return writer[first[place[shared]]], reader[shared]

    # Operands of different widths cannot coincide. Narrowing in place is safe, and so is widening from the upper part.
    if target_size == source_size or (target_size > source_size and distance == 0):
        one, other = first_writers(written * grid.times + grid.repeat[writer], read * grid.times + grid.repeat[reader])
        if (one != other).any():
            return Overlap.PARTIAL
    one, other = first_writers(written, read)
    return Overlap.CHAINED if (grid.repeat[one] < grid.repeat[other]).any() else Overlap.HARMLESS
