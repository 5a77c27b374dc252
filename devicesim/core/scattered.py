"""Accesses to single elements anywhere in a tensor. There can be millions, so they stay in arrays."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np

from ..dtypes import Array
from ..intervals import Span


class Scattered:
    """Elements of `size` bytes at any offsets from the lowest. An offset may repeat."""

    dense = False

    def __init__(self, offsets: Array, size: int) -> None:
        self.offsets = offsets
        self.size = size
        self.extent = (int(offsets.max()) + 1) * size

    def __reduce__(self) -> tuple[type["Scattered"], tuple[Array, int]]:
        return Scattered, (self.offsets, self.size)

    @functools.cached_property
    def runs(self) -> Array:
        return Runs.of([(0, self)]).rows

    def spans(self, start: int) -> "Runs":
        return Runs(self.runs + start)

    def elements(self, memory: Array, start: int) -> Array:
        """The extent as unsigned elements of `memory`, which has one byte per item."""
        return memory[start : start + self.extent].view(f"u{self.size}")

    def view(self, memory: Array, start: int) -> Array:
        """One row of bytes per element. Unlike that of bursts, it is a copy."""
        return self.elements(memory, start)[self.offsets].view(np.uint8).reshape(-1, self.size)

    def put(self, memory: Array, start: int, rows: Array | int) -> None:
        """Where an offset repeats, the last row stays."""
        packed = np.empty((len(self.offsets), self.size), np.uint8)
        packed[:] = rows
        self.elements(memory, start)[self.offsets] = packed.view(f"u{self.size}").ravel()


class Runs:
    """Sorted spans that neither touch nor overlap, as rows of start and stop."""

    def __init__(self, rows: Array) -> None:
        self.rows = rows

    def __iter__(self) -> Iterator[Span]:
        return zip(*self.rows.T.tolist(), strict=True)

    @staticmethod
    def of(accesses: Sequence[tuple[int, Scattered]]) -> "Runs":
        """All bytes of these accesses, each given with its address."""
        starts = np.sort(np.concatenate([start + shape.offsets * shape.size for start, shape in accesses]))
        if len({shape.size for _, shape in accesses}) == 1:
            stops = starts + accesses[0][1].size
        else:
            stops = np.sort(np.concatenate([start + (shape.offsets + 1) * shape.size for start, shape in accesses]))
        gaps = np.flatnonzero(starts[1:] > stops[:-1])
        return Runs(np.stack([starts[np.append(0, gaps + 1)], stops[np.append(gaps, -1)]], axis=1))


def rows_of(spans: list[Span] | Runs) -> Array:
    return spans.rows if isinstance(spans, Runs) else np.array(spans)
