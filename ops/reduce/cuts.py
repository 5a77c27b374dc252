"""Where the merged axes are cut into tiles. A axes lie at even positions, and R axes at odd ones."""

import bisect
import itertools
import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Final

from ..arithmetic import ceil_div, round_up
from ..kernel_tools import BLOCK

CACHE_LINE: Final = 256
MOST_KEPT_BYTES: Final = 512  # of the A elements in a tile, unless all of R fits
WELL_USED: Final = 0.95
PATTERN_A_STRIDE: Final = 4


def round_down(number: int, multiple: int) -> int:
    return number // multiple * multiple


def merged_axes(shape: Sequence[int], reduced: Collection[int]) -> list[int]:
    """Axes of length 1 go, neighbours of one kind merge, and long patterns are padded to 8 or 9 axes."""
    marked = [(False, 1), *((axis in reduced, length) for axis, length in enumerate(shape) if length != 1)]
    dims = [math.prod(length for _, length in run) for _, run in itertools.groupby(marked, lambda each: each[0])]
    return dims if len(dims) <= 4 else [1] * ((9 - len(dims)) // 2 * 2) + dims


@dataclass(frozen=True)
class Cut:
    """A tile has `step` of this axis, all of the later ones of its kind, and one index of the earlier ones."""

    axis: int
    step: int


ALL_OF_R: Final = Cut(-1, 1)


class Cutter:
    """The search for cuts that fill a tile and keep the cores busy. Sizes are in elements."""

    def __init__(self, dims: Sequence[int], input_size: int, accumulator_size: int, cores: int) -> None:
        self.dims, self.cores = dims, cores
        self.last = len(dims) - 1
        self.accumulator_size = accumulator_size
        self.block, self.line = BLOCK // input_size, CACHE_LINE // input_size
        self.padded = [*dims[:-1], round_up(dims[-1], self.block)]
        # The smallest tile is about one cache line from the end of the tensor.
        axis = next((axis for axis in reversed(range(len(dims))) if math.prod(dims[axis:]) > self.line), None)
        self.line_cut = Cut(0, dims[0]) if axis is None else Cut(axis, ceil_div(self.line, math.prod(dims[axis + 1 :])))
        self.first_kept = self.line_cut.axis - self.line_cut.axis % 2
        self.first_reduced = self.line_cut.axis - 1 + self.line_cut.axis % 2
        self.least_kept, self.least_reduced = self.least(self.first_kept), self.least(self.first_reduced)

    def least(self, axis: int) -> Cut:
        return self.line_cut if axis == self.line_cut.axis else Cut(axis, 1)

    def elements(self, cut: Cut) -> int:
        return cut.step * math.prod(self.padded[cut.axis + 2 :: 2])

    def tiles(self, cut: Cut) -> int:
        if cut.axis < 0:
            return 1
        return ceil_div(self.dims[cut.axis], cut.step) * math.prod(self.dims[cut.axis % 2 : cut.axis : 2])

    def use(self, kept: Cut, reduced: Cut) -> float:
        """The share of the cores that would have work."""
        kept_tiles = self.tiles(kept)
        tiles = kept_tiles * self.tiles(reduced)
        busy = tiles // ceil_div(tiles, self.cores)
        return (round_down(busy, kept_tiles) if busy > kept_tiles else busy) / self.cores

    def balance(self, kept: Cut) -> float:
        return self.tiles(kept) / round_up(self.tiles(kept), self.cores)

    def cut(self, capacity: int, results: int) -> tuple[Cut, Cut]:
        """The cuts of A and of R, for tiles of `capacity` elements that give at most `results`."""
        kept = self.cut_kept(capacity)
        reduced = self.cut_reduced(kept, capacity)
        return self.grow_kept(kept, capacity, results) if reduced == ALL_OF_R else kept, reduced

    def most_kept(self, capacity: int) -> int:
        return MOST_KEPT_BYTES // self.accumulator_size if self.last else capacity

    def cut_kept(self, capacity: int) -> Cut:
        line_axis = self.line_cut.axis
        after_line = math.prod(self.padded[line_axis + 1 + line_axis % 2 :: 2])
        limit = min(self.most_kept(capacity), capacity // after_line)
        for axis in range(self.first_kept, -1, -2):
            best, record = self.least(axis), 0.0
            steps = range(best.step, self.dims[axis] + 1, 1 if self.last else PATTERN_A_STRIDE)
            fitting = self._within(limit, axis, steps)
            if self.last % 2 == 0:
                best = self._widest(axis, fitting, lambda each: self.use(each, self.least_reduced) > WELL_USED) or best
            else:
                for step in fitting:
                    if (use := self.use(Cut(axis, step), self.least_reduced)) > max(WELL_USED, record):
                        best, record = Cut(axis, step), use
            if fitting != steps or best.step != self.dims[axis]:
                break
        return best

    def cut_reduced(self, kept: Cut, capacity: int) -> Cut:
        for axis in range(self.first_reduced, 0, -2):
            room = capacity // (self.elements(kept) * self.elements(Cut(axis, 1)))
            if self.padded[axis] > room:
                most = round_down(room, self.block) if axis == self.last else room
                steps = range(self.least(axis).step + 1, most + 1)
                return self._widest(axis, steps, lambda each: self.use(kept, each) > WELL_USED) or Cut(axis, most)
        return ALL_OF_R

    def grow_kept(self, kept: Cut, capacity: int, results: int) -> Cut:
        limit = min(capacity // self.elements(ALL_OF_R), results)
        for axis in range(kept.axis, -1, -2):
            best, first = (kept, kept.step + 1) if axis == kept.axis else (Cut(axis, 1), 1)
            steps = range(first, self.dims[axis] + 1)
            fitting = self._within(limit, axis, steps)
            if short := self._within(self.line, axis, fitting):
                best = self._aligned(axis, short[-1])
            best = self._widest(axis, fitting[len(short) :], lambda each: self.balance(each) >= WELL_USED) or best
            if fitting != steps:
                break
        return best

    def _within(self, limit: int, axis: int, steps: range) -> range:
        """The steps whose tiles have at most `limit` elements."""
        return steps[: bisect.bisect_right(steps, limit, key=lambda step: self.elements(self._aligned(axis, step)))]

    def _widest(self, axis: int, steps: range, good: Callable[[Cut], bool]) -> Cut | None:
        """The cut of the last good step. `good` goes by the number of tiles, so one step is tried for each number."""
        length, unit = self.dims[axis], self.block if axis == self.last else 1
        while steps:
            if good(candidate := self._aligned(axis, steps[-1])):
                return candidate
            narrowest = round_up(ceil_div(length, ceil_div(length, candidate.step)), unit)
            steps = steps[: bisect.bisect_left(steps, min(narrowest, steps[-1]))]
        return None

    def _aligned(self, axis: int, step: int) -> Cut:
        return Cut(axis, round_down(step, self.block) if axis == self.last and step != self.dims[axis] else step)


class LineCutter(Cutter):
    """The search of ReduceVar and ReduceStdV2, whose steps are whole cache lines."""

    def cut_kept(self, capacity: int) -> Cut:
        limit = min(self.most_kept(capacity), capacity // self.elements(self.least_reduced))
        stride = 1 if self.last else PATTERN_A_STRIDE
        for axis in range(self.first_kept, -1, -2):
            steps = self._steps(axis)[stride - 1 :: stride]
            best, record = None, WELL_USED if self.last else 0.5
            for step in steps:
                if self.elements(Cut(axis, min(step, self.dims[axis]))) > limit:
                    break
                if (use := self.use(Cut(axis, step), self.least_reduced)) > record:
                    best, record = step, use if self.last else record
            if axis == 0 or best != steps[-1]:
                break
        return Cut(axis, best) if best else self.least(axis)

    def cut_reduced(self, kept: Cut, capacity: int) -> Cut:
        for axis in range(self.first_reduced, 0, -2):
            unit, steps = self.least(axis).step, self._steps(axis)
            room = capacity // (self._whole_lines(kept) * self._whole_lines(Cut(axis, unit)))
            if len(steps) > room:
                candidates = (Cut(axis, step) for step in reversed(steps[1:room]))
                return next((each for each in candidates if self.use(kept, each) > WELL_USED), Cut(axis, room * unit))
        return ALL_OF_R

    def grow_kept(self, kept: Cut, capacity: int, results: int) -> Cut:
        if not self.last:
            return kept
        limit = min(capacity // self._whole_lines(ALL_OF_R), results)
        for axis in range(kept.axis, -1, -2):
            best = kept if axis == kept.axis else Cut(axis, 1)
            for step in self._steps(axis)[best.step // self.least(axis).step :]:
                if self.balance(Cut(axis, step)) <= WELL_USED or self._whole_lines(Cut(axis, step)) > limit:
                    return best
                best = Cut(axis, step)
        return best

    def _steps(self, axis: int) -> range:
        unit = self.least(axis).step
        return range(unit, round_up(self.dims[axis], unit) + 1, unit)

    def _whole_lines(self, cut: Cut) -> int:
        """`elements`, with the axis that a cache line cuts rounded up to whole lines."""
        lengths, line = list(self.padded), self.line_cut
        lengths[line.axis] = round_up(self.dims[line.axis], line.step)
        return cut.step * math.prod(lengths[cut.axis + 2 :: 2])
