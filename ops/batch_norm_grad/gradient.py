"""What the training kernels share: the two sums of a tile, their pairwise total over many tiles, and dx."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from devicesim import asc
from devicesim.asc import Int, LocalTensor

from ..kernel_tools import float_buffer, global_tensor, load_floats, padded, pieces, store_floats
from .layouts import Box, Grid, Layout


def channel_vector(pipe: asc.TPipe, length: Int) -> LocalTensor:
    """Zeroed, because its padding would spread junk over whole tiles, and junk is slow to emulate."""
    vector = float_buffer(pipe, length)
    asc.duplicate(vector, 0, length)
    return vector


class Tensors:
    """The operator's tensors, each of the type that the case gives it."""

    def __init__(self, pointers: Sequence[asc.GlobalAddress]) -> None:
        *typed, workspace = pointers
        (
            self.dy,
            self.x,
            self.weight,
            _,
            self.running_var,
            self.save_mean,
            self.save_rstd,
            self.dx,
            self.dweight,
            self.dbias,
        ) = (global_tensor(each, each.dtype) for each in typed)
        self.workspace = global_tensor(workspace, asc.float32)


class Sums:
    """dbias and dweight of up to `width` channels, side by side so that one instruction adds both."""

    def __init__(self, both: LocalTensor, width: Int) -> None:
        self.dbias, self.dweight, self._width = both, both[width:], width

    def add(self, other: "Sums") -> None:
        asc.add(self.dbias, self.dbias, other.dbias, 2 * self._width)

    def assign(self, other: "Sums") -> None:
        asc.adds(self.dbias, other.dbias, 0, 2 * self._width)


class Fold(NamedTuple):
    """A pairwise sum adds tile `point` + i to tile i, for i below `folded`. `point` is a power of two."""

    point: Int
    folded: Int
    result_row: Int

    @classmethod
    def of(cls, tiles: Int) -> "Fold":
        row = max(int(tiles - 1).bit_length() - 1, 0)
        return cls(1 << row, tiles - (1 << row), row)


class Channels:
    """The vectors of the channels in hand."""

    def __init__(self, pipe: asc.TPipe, tensors: Tensors, layout: Layout, most: Int) -> None:
        self.pipe, self.tensors, self.layout = pipe, tensors, layout
        self.width = padded(most, layout.dtype)
        self.mean, self.rstd, self.scale, self._scratch = (channel_vector(pipe, self.width) for _ in range(4))
        self.sums = self.new_sums()
        layout.reserve(pipe, most)

    def new_sums(self) -> Sums:
        return Sums(channel_vector(self.pipe, 2 * self.width), self.width)

    def take(self, first: Int, count: Int) -> None:
        self.first, self.count = first, count
        load_floats(self.mean, self.tensors.save_mean[first:], count)
        load_floats(self.rstd, self.tensors.save_rstd[first:], count)
        load_floats(self.scale, self.tensors.weight[first:], count)
        asc.mul(self.scale, self.scale, self.rstd, count)

    def groups(self, part: Box, most: Int) -> Iterator[Box]:
        """Take the channels of `part`, `most` at a time."""
        for offset, count in pieces(part.channels, most):
            self.take(part.channel + offset, count)
            yield part._replace(channel=self.first, channels=count)

    def write_sums(self, first: Int, count: Int) -> None:
        store_floats(self.tensors.dbias[first:], self.sums.dbias, count, self._scratch)
        store_floats(self.tensors.dweight[first:], self.sums.dweight, count, self._scratch)


class Tile:
    """A box of dy and of the normalized x, of at most the size of `largest`."""

    def __init__(self, channels: Channels, largest: Box) -> None:
        self._channels, self._layout = channels, channels.layout
        self._dy, self._x = (float_buffer(channels.pipe, self._layout.size(largest)) for _ in range(2))

    def load(self, box: Box) -> None:
        tensors, self._box = self._channels.tensors, box
        self._layout.load(box, (self._dy, tensors.dy), (self._x, tensors.x))
        self._layout.apply(asc.sub, self._x, self._channels.mean, box)
        self._layout.apply(asc.mul, self._x, self._channels.rstd, box)

    def sum_into(self, sums: Sums, scratch: LocalTensor | None = None) -> None:
        """Without `scratch` the tile is used up, and must be loaded again for dx."""
        terms, size = self._x if scratch is None else scratch, self._layout.size(self._box)
        asc.mul(terms, self._x, self._dy, size)
        self._layout.reduce(sums.dweight, terms, self._box)
        asc.adds(terms, self._dy, 0, size)
        self._layout.reduce(sums.dbias, terms, self._box)

    def write_dx(self) -> None:
        channels, layout, box, dx = self._channels, self._layout, self._box, self._x
        layout.apply(asc.mul, dx, channels.sums.dweight, box)
        layout.apply(asc.add, dx, channels.sums.dbias, box)
        asc.muls(dx, dx, 1 / int(layout.shape.rows * layout.shape.columns), layout.size(box))
        asc.sub(dx, self._dy, dx, layout.size(box))
        layout.apply(asc.mul, dx, channels.scale, box)
        layout.store(channels.tensors.dx, dx, box)

    def write_all_dx(self, grid: Grid) -> None:
        for index in asc.range(grid.count):
            self.load(grid[index])
            self.write_dx()


class PairwiseSum:
    """Sums any number of tiles as a binary tree, with one cache row for each of its levels."""

    def __init__(self, channels: Channels, tile: Tile, levels: Int) -> None:
        self._tile, self._total, self._width = tile, channels.sums, channels.width
        self._folded = channels.new_sums()
        self._cache = float_buffer(channels.pipe, 2 * self._width * levels)

    def run(self, grid: Grid, fold: Fold) -> None:
        """Leave the total in the channels' sums."""
        for index in asc.range(fold.point):
            self._sum(grid[index], self._total)
            if index < fold.folded:
                self._sum(grid[index + fold.point], self._folded)
                self._total.add(self._folded)
            level = 0
            while index >> level & 1:
                self._total.add(self._row(level))
                level += 1
            self._row(level).assign(self._total)
        self._total.assign(self._row(fold.result_row))

    def _sum(self, box: Box, sums: Sums) -> None:
        self._tile.load(box)
        self._tile.sum_into(sums)

    def _row(self, level: Int) -> Sums:
        return Sums(self._cache[2 * self._width * level :], self._width)
