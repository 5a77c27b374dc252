"""Which elements a vector instruction covers, and when its operands may overlap."""

import functools
from enum import Enum
from typing import NamedTuple

import numpy as np

from ..dtypes import Array
from .operands import BLOCK, REPEAT, Lanes, lanes_at, offsets_of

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

    written, first = np.unique(units(0, target_size, 0), return_index=True)
    read = units(operand, source_size, distance)
    place = np.searchsorted(written, read).clip(max=len(written) - 1)
    shared = written[place] == read
    writer, reader = first[place[shared]] // (target_size // unit), np.flatnonzero(shared) // (source_size // unit)
    if (grid.repeat[writer] < grid.repeat[reader]).any():
        return Overlap.CHAINED
    crossed = ((grid.repeat[writer] == grid.repeat[reader]) & (writer != reader)).any()
    # Operands of different widths cannot coincide. Narrowing in place is safe, and so is widening from the upper part.
    unsafe = target_size == source_size or (target_size > source_size and distance == 0)
    return Overlap.PARTIAL if crossed and unsafe else Overlap.HARMLESS
