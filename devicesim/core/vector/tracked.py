"""Arrays that carry their junk through NumPy's arithmetic, so that a formula is written once for values and tags."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from ...dtypes import Array, DataType
from ..state.junk import Tags, worst


class Tracked(NDArrayOperatorsMixin):
    __slots__ = ("tags", "values")

    def __init__(self, values: Any, tags: Tags = None) -> None:
        self.values: Array = np.asarray(values)
        self.tags = tags if tags is None else np.broadcast_to(tags, self.values.shape)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any) -> "Tracked":
        return mapped(getattr(ufunc, method), *inputs)

    def __getitem__(self, index: Any) -> "Tracked":
        return self.moved(lambda array: array[index])

    def moved(self, move: Callable[[Array], Array]) -> "Tracked":
        """For a function that only rearranges elements."""
        return Tracked(move(self.values), None if self.tags is None else move(self.tags))

    def reshape(self, *shape: int) -> "Tracked":
        return self.moved(lambda array: array.reshape(shape))

    def padded(self, widths: Any, value: Any) -> "Tracked":
        tags = None if self.tags is None else np.pad(self.tags, widths)
        return Tracked(np.pad(self.values, widths, constant_values=value), tags)

    def fold(self, reduction: Callable[..., Any], axis: int | tuple[int, ...] = -1) -> "Tracked":
        """The axis is kept, with one element."""
        tags = None if self.tags is None else self.tags.max(axis, keepdims=True)
        return Tracked(reduction(self.values, axis, keepdims=True), tags)

    def sum(self, axis: int | tuple[int, ...] = -1) -> "Tracked":
        return self.fold(np.sum, axis)

    def rounded(self, dtype: DataType) -> "Tracked":
        return Tracked(self.values.astype(dtype.numpy).astype(np.float64), self.tags)

    def spoilt(self, where: Any, tag: int) -> "Tracked":
        return Tracked(self.values, worst(self.tags, np.where(where, np.uint32(tag), np.uint32(0))))


def _tracked(operand: Any) -> Tracked:
    return operand if isinstance(operand, Tracked) else Tracked(operand)


def mapped(function: Callable[..., Any], *operands: Any) -> Tracked:
    """Of an element-wise function."""
    given = list(map(_tracked, operands))
    return Tracked(function(*(each.values for each in given)), functools.reduce(worst, (each.tags for each in given)))


def chosen(condition: Any, one: Any, other: Any) -> Tracked:
    """The junk of the side that is not chosen is dropped."""
    test, first, second = map(_tracked, (condition, one, other))
    values = np.where(test.values, first.values, second.values)
    if first.tags is None and second.tags is None:
        return Tracked(values, test.tags)
    sides = (np.uint32(0) if each.tags is None else each.tags for each in (first, second))
    return Tracked(values, worst(test.tags, np.where(test.values, *sides)))
