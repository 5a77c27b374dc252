"""Keys 3xx and 4xx: a core owns some rows, and the cores meet in the workspace.

That holds, in rows of one width: mean_all, the sum of squares, one partial row per working core; then the count slots.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from devicesim import asc
from devicesim.asc import HardEvent, Int, LocalTensor

from ..kernel_tools import (
    FLOAT,
    FLOATS_A_REPEAT,
    float_buffer,
    handshake,
    load,
    load_floats,
    padded,
    pieces,
    store_adding,
    store_floats,
)
from . import structs
from .statistics import Statistics
from .terms import Terms, TiledTerms, Window, add_up


class FirstAxisKernel(ABC):
    def __init__(self, stats: Statistics, row_width: Int, chunk: Int) -> None:
        self.stats = stats
        self._row_width = row_width
        self._chunk = chunk
        self._mean_all, self._squares, self._partials = (stats.workspace[row_width * row :] for row in range(3))

    def run(self) -> None:
        stats = self.stats
        stats.count_all(self._partials[self._row_width * stats.tiling.blockNum :])

        self.sum_own_rows(of_variance=False)
        asc.sync_all()
        for column, width, total, scratch in self._own_groups():
            self._sum_partial_rows(self._mean_all, total, column, width)
            stats.write_mean(total, scratch, column, width)
        asc.sync_all()

        self.sum_own_rows(of_variance=True)
        asc.sync_all()
        for column, width, total, _ in self._own_groups():
            self._sum_partial_rows(self._squares, total, column, width)
        asc.sync_all()

        for column, width, total, scratch in self._own_groups():
            load_floats(total, self._squares[column:], width)
            stats.write_variance(total, scratch, column, width)

    @abstractmethod
    def make_terms(self) -> Terms:
        """Lay out the buffers for a pass over the core's rows."""

    @abstractmethod
    def accumulate(self, partial: asc.GlobalTensor, terms: Iterator[LocalTensor], width: Int) -> None:
        """Add the terms to the core's partial row."""

    def sum_own_rows(self, of_variance: bool) -> None:
        stats = self.stats
        if not stats.has_work:
            return
        stats.begin_phase()
        terms, row = self.make_terms(), float_buffer(stats.pipe, self._chunk)
        partial = self._partials[self._row_width * stats.block :]
        for column, width in pieces(stats.tiling.cLength, self._chunk):
            asc.duplicate(row, 0, width)
            store_floats(partial[column:], row, width, row)
            window = Window(stats.first, stats.length, column, width)
            if of_variance:
                load_floats(row, self._mean_all[column:], width)
            self.accumulate(
                partial[column:], terms.of_variance(window, row) if of_variance else terms.of_mean(window), width
            )

    def _own_groups(self) -> Iterator[tuple[Int, Int, LocalTensor, LocalTensor]]:
        """The groups of 64 columns that are this core's, each with two buffers to work in."""
        stats, columns = self.stats, self.stats.tiling.cLength
        stats.begin_phase()
        total, scratch = (float_buffer(stats.pipe, FLOATS_A_REPEAT) for _ in range(2))
        self._rows = float_buffer(stats.pipe, stats.tiling.blockNum * FLOATS_A_REPEAT)
        for column in asc.range(stats.block * FLOATS_A_REPEAT, columns, asc.get_block_num() * FLOATS_A_REPEAT):
            yield column, min(columns - column, FLOATS_A_REPEAT), total, scratch

    def _sum_partial_rows(self, result: asc.GlobalTensor, total: LocalTensor, column: Int, width: Int) -> None:
        cores = self.stats.tiling.blockNum
        handshake(HardEvent.V_MTE2)
        load(self._rows, self._partials[column:], width, cores, self._row_width)
        handshake(HardEvent.MTE2_V)
        add_up(total, (self._rows[core * padded(width, asc.float32) :] for core in asc.range(cores)), width)
        store_floats(result[column:], total, width, total)


def _add_atomically(partial: asc.GlobalTensor, floats: LocalTensor, width: Int) -> None:
    handshake(HardEvent.V_MTE3)
    store_adding(partial, floats, width)
    handshake(HardEvent.MTE3_V)


class SummingInUb(FirstAxisKernel):
    """A whole row fits UB, so the terms are summed there and added to the workspace once."""

    def make_terms(self) -> Terms:
        self._sum = float_buffer(self.stats.pipe, self._chunk)
        return TiledTerms(self.stats)

    def accumulate(self, partial: asc.GlobalTensor, terms: Iterator[LocalTensor], width: Int) -> None:
        add_up(self._sum, terms, width)
        _add_atomically(partial, self._sum, width)


class SummingInWorkspace(FirstAxisKernel):
    """Each row's terms go straight to the workspace."""

    def make_terms(self) -> Terms:
        return Terms(self.stats, self._chunk * FLOAT)

    def accumulate(self, partial: asc.GlobalTensor, terms: Iterator[LocalTensor], width: Int) -> None:
        for term in terms:
            _add_atomically(partial, term, width)


def first_axis_common(dtype: asc.DataType, *arguments: Any) -> None:
    *pointers, tiling = arguments
    fields = tiling.read(structs.FIRST_AXIS_COMMON)
    SummingInUb(Statistics(dtype, pointers, fields), fields.cAlignM, fields.cAlignM).run()


def first_axis_workspace(
    dtype: asc.DataType, *arguments: Any, kernel: type[FirstAxisKernel] = SummingInWorkspace
) -> None:
    *pointers, tiling = arguments
    fields = tiling.read(structs.FIRST_AXIS_WORKSPACE)
    kernel(Statistics(dtype, pointers, fields), fields.cAlignV, fields.ubFormer).run()
