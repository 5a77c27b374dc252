"""A kernel's view of the tiles: where each lies in global memory, and how it is laid out in UB."""

import math
from typing import Any, NamedTuple

from devicesim import asc
from devicesim.asc import Int, LocalTensor

from ..kernel_tools import BLOCK, MAX_BURSTS, padded, pieces


class Side(NamedTuple):
    length: Int
    stride: Int


class Span(NamedTuple):
    """One tile's share of the axes of one kind."""

    offset: Int  # in the input
    sides: list[Side]


class Axes:
    """The A axes or the R axes. The first `looped` lie outside a tile, and the last of those is cut by `step`."""

    def __init__(self, tiling: Any, positions: range, looped: int, step: Int) -> None:
        sides = [Side(tiling.shape[each], tiling.stride[each]) for each in positions]
        self._looped, self._inner, self._step = sides[:looped], sides[looped:], step
        self._steps = asc.ceildiv(sides[looped - 1].length, step) if looped else 1

    def span(self, tile: Int) -> Span:
        if not self._looped:
            return Span(0, self._inner)
        *outer, cut = self._looped
        start, rest = self._step * (tile % self._steps), tile // self._steps
        offset = start * cut.stride
        for side in reversed(outer):
            offset += side.stride * (rest % side.length)
            rest //= side.length
        return Span(offset, [Side(min(self._step, cut.length - start), cut.stride), *self._inner])

    def before(self, tile: Int) -> Int:
        """How many elements of these axes the earlier tiles cover."""
        inner = _size(self._inner)
        if not self._looped:
            return inner * tile
        return (self._looped[-1].length * (tile // self._steps) + self._step * (tile % self._steps)) * inner


class Tile:
    """In UB it is [rows, lines, pitch]: R axes, then A axes, then the input's last axis, padded to whole blocks.

    With the R axes in front, halving the rows takes one instruction whatever the pattern.
    """

    def __init__(self, kept: Span, reduced: Span, last_is_kept: bool, dtype: asc.DataType) -> None:
        rows, lines = list(reduced.sides), list(kept.sides)
        self.width = (lines if last_is_kept else rows).pop().length
        self.rows, self.lines, self.pitch = _size(rows), _size(lines), padded(self.width, dtype)
        self.last_is_kept = last_is_kept
        self.row_length = self.pitch * self.lines
        self.length = self.row_length * self.rows
        self.count = _size(reduced.sides)  # of the elements that make one result
        self.results = self.row_length if last_is_kept else self.lines  # with their padding
        self._offset, self._sides = kept.offset + reduced.offset, [*rows, *lines]

    def load(self, dst: LocalTensor, src: asc.GlobalTensor) -> None:
        """The longest side gives a copy its bursts, and the others are loops."""
        size, pitch, sides = src.dtype.size, self.pitch, []
        for side in reversed(self._sides):
            if side.length > 1:
                sides.append((side, pitch))
                pitch *= side.length
        sides.sort(key=lambda each: each[0].length)
        burst, burst_pitch = sides.pop() if sides else (Side(1, self.width), pitch)
        starts: list[tuple[Int, Int]] = [(0, self._offset)]
        for side, pitch in sides:
            steps = [(pitch * index, side.stride * index) for index in asc.range(side.length)]
            starts = [(to + more, of + further) for to, of in starts for more, further in steps]
        gaps = (burst.stride - self.width) * size, (burst_pitch - self.pitch) * size // BLOCK
        padding = asc.DataCopyPadExtParams(src.dtype)
        for first, count in pieces(burst.length, MAX_BURSTS):
            params = asc.DataCopyExtParams(count, self.width * size, *gaps)
            target, source = dst[burst_pitch * first :], src[burst.stride * first :]
            for to, of in starts:
                asc.data_copy_pad(target[to:], source[of:], params, padding)


class Results(NamedTuple):
    """Consecutive outputs, as they lie in UB."""

    first: Int
    lines: Int
    width: Int
    pitch: Int

    @classmethod
    def of(cls, tile: Tile, first: Int) -> "Results":
        if tile.last_is_kept:
            return cls(first, tile.lines, tile.width, tile.pitch)
        return cls(first, 1, tile.lines, tile.lines)

    @property
    def length(self) -> Int:
        return self.lines * self.pitch

    def store(self, dst: asc.GlobalTensor, src: LocalTensor) -> None:
        size = dst.dtype.size
        gap = (self.pitch - self.width) * size // BLOCK
        for line, count in pieces(self.lines, MAX_BURSTS):
            params = asc.DataCopyExtParams(count, self.width * size, gap, 0)
            asc.data_copy_pad(dst[self.first + self.width * line :], src[self.pitch * line :], params)


def _size(sides: list[Side]) -> Int:
    return math.prod(side.length for side in sides)
