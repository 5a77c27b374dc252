"""The terms of the two sums over N, a tile of rows at a time."""

from collections.abc import Iterator
from typing import NamedTuple

from devicesim import asc
from devicesim.asc import Int, LocalTensor

from ..kernel_tools import (
    FLOAT,
    float_buffer,
    in_queue,
    load,
    padded,
    pieces,
    spread,
    staging,
    widen,
    with_constant,
    with_each_column,
    with_each_row,
)
from .statistics import Statistics


class Window(NamedTuple):
    """A rectangle of `mean` and `invstd`."""

    row: Int
    rows: Int
    column: Int
    width: Int


class Terms:
    """Loads one row at a time, and reads its count as a scalar."""

    def __init__(self, stats: Statistics, tile_bytes: Int) -> None:
        self._stats = stats
        self._tile_rows: Int = 1
        self._means, self._invstds = in_queue(stats.pipe, tile_bytes), in_queue(stats.pipe, tile_bytes)

    def of_mean(self, window: Window) -> Iterator[LocalTensor]:
        """Each row's mean x count / total."""
        stats, pitch = self._stats, padded(window.width, self._stats.dtype)
        for tile in self._tiles(window):
            terms = self._load(self._means, stats.mean, tile)
            self._weigh(terms, tile, pitch)
            with_constant(asc.div, terms, terms, stats.total, tile.rows * pitch)
            yield from (terms[row * pitch :] for row in asc.range(tile.rows))
            self._means.free_tensor(terms)

    def of_variance(self, window: Window, mean_all: LocalTensor) -> Iterator[LocalTensor]:
        """Each row's ((mean - mean_all)^2 + (1 / invstd)^2 - eps) x count."""
        stats, pitch = self._stats, padded(window.width, self._stats.dtype)
        for tile in self._tiles(window):
            count = tile.rows * pitch
            terms, variances = self._load(self._means, stats.mean, tile), self._load(self._invstds, stats.invstd, tile)
            with_each_row(asc.sub, terms, mean_all, tile.rows, pitch)
            asc.mul(terms, terms, terms, count)
            with_constant(asc.div, variances, stats.one, variances, count, side=0)
            asc.mul(variances, variances, variances, count)
            asc.adds(variances, variances, -stats.tiling.eps, count)
            asc.add(terms, terms, variances, count)
            self._invstds.free_tensor(variances)
            self._weigh(terms, tile, pitch)
            yield from (terms[row * pitch :] for row in asc.range(tile.rows))
            self._means.free_tensor(terms)

    def _tiles(self, window: Window) -> Iterator[Window]:
        return (
            window._replace(row=window.row + first, rows=rows) for first, rows in pieces(window.rows, self._tile_rows)
        )

    def _load(self, queue: asc.TQue, source: asc.GlobalTensor, tile: Window) -> LocalTensor:
        columns, count = self._stats.tiling.cLength, tile.rows * padded(tile.width, source.dtype)
        floats = queue.alloc_tensor(asc.float32)
        load(
            staging(floats, source.dtype, count),
            source[columns * tile.row + tile.column :],
            tile.width,
            tile.rows,
            columns,
        )
        queue.enque(floats)
        floats = queue.deque(asc.float32)
        widen(floats, source.dtype, count)
        return floats

    def _weigh(self, terms: LocalTensor, tile: Window, pitch: Int) -> None:
        asc.muls(terms, terms, self._stats.counts.get_value(tile.row), pitch)


class TiledTerms(Terms):
    """Loads `ubFormer` rows at a time, with their counts."""

    def __init__(self, stats: Statistics) -> None:
        tiling = stats.tiling
        super().__init__(stats, tiling.wholeBufferByteSize)
        self._tile_rows = tiling.ubFormer
        self._counts = in_queue(stats.pipe, tiling.nBufferByteSize)
        self._count_blocks = float_buffer(stats.pipe, tiling.nBrcbBufferByteSize // FLOAT)

    def _weigh(self, terms: LocalTensor, tile: Window, pitch: Int) -> None:
        counts = self._counts.alloc_tensor(asc.float32)
        load(counts, self._stats.counts[tile.row :], tile.rows)
        self._counts.enque(counts)
        counts = self._counts.deque(asc.float32)
        spread(self._count_blocks, counts, tile.rows)
        self._counts.free_tensor(counts)
        with_each_column(asc.mul, terms, self._count_blocks, tile.rows, pitch)


def add_up(total: LocalTensor, terms: Iterator[LocalTensor], width: Int) -> None:
    asc.duplicate(total, 0, width)
    for term in terms:
        asc.add(total, total, term, width)
