"""Keys 1xx and 2xx: a core owns some columns and passes over all rows twice. Only the total count is shared."""

from typing import Any

from devicesim import asc
from devicesim.asc import Int

from ..kernel_tools import FLOAT, float_buffer, pieces
from . import structs
from .statistics import Statistics
from .terms import Terms, TiledTerms, Window, add_up


def common(dtype: asc.DataType, *arguments: Any) -> None:
    *pointers, tiling = arguments
    stats = Statistics(dtype, pointers, tiling.read(structs.COMMON))
    stats.count_all(stats.workspace)
    if stats.has_work:
        stats.begin_phase()
        _own_columns(stats, TiledTerms(stats), stats.tiling.cBufferByteSize // FLOAT)


def workspace(dtype: asc.DataType, *arguments: Any) -> None:
    *pointers, tiling = arguments
    stats = Statistics(dtype, pointers, tiling.read(structs.WORKSPACE))
    stats.count_all(stats.workspace)
    if stats.has_work:
        stats.begin_phase()
        chunk = stats.tiling.ubFormerOfTail if stats.is_last else stats.tiling.ubFormerOfFormer
        _own_columns(stats, Terms(stats, chunk * FLOAT), chunk)


def _own_columns(stats: Statistics, terms: Terms, chunk: Int) -> None:
    mean_all, squares, scratch = (float_buffer(stats.pipe, chunk) for _ in range(3))
    for offset, width in pieces(stats.length, chunk):
        window = Window(0, stats.tiling.nLength, stats.first + offset, width)
        add_up(mean_all, terms.of_mean(window), width)
        stats.write_mean(mean_all, scratch, window.column, width)
        add_up(squares, terms.of_variance(window, mean_all), width)
        stats.write_variance(squares, scratch, window.column, width)
