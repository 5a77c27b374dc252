"""Half-open byte ranges, and state kept per range so that its cost does not grow with history."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

Span = tuple[int, int]
T = TypeVar("T")


def merge_spans(spans: Iterable[Span]) -> list[Span]:
    """The same bytes as sorted spans that neither touch nor overlap."""
    merged: list[Span] = []
    for start, stop in sorted(spans):
        if merged and start <= merged[-1][1]:
            if stop > merged[-1][1]:
                merged[-1] = (merged[-1][0], stop)
        else:
            merged.append((start, stop))
    return merged


class IntervalMap(Generic[T]):
    """A value for every address from 0 up, stored once per segment. `copy` makes the value of a new half."""

    __slots__ = ("_copy", "starts", "values")

    def __init__(self, initial: T, copy: Callable[[T], T]) -> None:
        self.starts = [0]
        self.values = [initial]
        self._copy = copy

    def overlapping(self, start: int, stop: int) -> list[T]:
        """The values of the segments that [start, stop) touches. It splits none."""
        return self.values[bisect_right(self.starts, start) - 1 : bisect_left(self.starts, stop)]

    def cover(self, start: int, stop: int) -> tuple[int, int]:
        """Split segments so that `values[first:last]` are exactly [start, stop), and return first and last."""
        starts = self.starts
        first = bisect_right(starts, start) - 1
        if starts[first] != start:
            first = self._split(first, start)
        last = bisect_right(starts, stop, first) - 1
        if starts[last] != stop:
            last = self._split(last, stop)
        return first, last

    def replace(self, first: int, last: int, value: T) -> None:
        """Make the segments that `cover` returned into one."""
        if last > first + 1:
            del self.starts[first + 1 : last], self.values[first + 1 : last]
        self.values[first] = value

    def _split(self, index: int, at: int) -> int:
        self.starts.insert(index + 1, at)
        self.values.insert(index + 1, self._copy(self.values[index]))
        return index + 1
