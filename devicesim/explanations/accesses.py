"""What a block has done, as an explanation keeps it.

An **address** is that of a byte in its memory. A **place** counts the bytes of one access, in the order in which the
instruction takes them. Both come as sorted spans.
"""

import functools
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..core.operands import Bursts, Region, Shape, addresses_of, bytes_of, within
from ..dtypes import Array, DataType, uint8
from ..errors import UnsupportedError
from ..findings import Where
from ..intervals import Span, merge_spans
from .explanation import Flaw

Spans = tuple[Span, ...]


def spans_in(numbers: Array) -> Spans:
    """Of sorted numbers, which may repeat."""
    if not len(numbers):
        return ()
    breaks = np.flatnonzero(np.diff(numbers) > 1)
    starts, lasts = numbers[np.append(0, breaks + 1)], numbers[np.append(breaks, -1)]
    return tuple(zip(starts.tolist(), (lasts + 1).tolist(), strict=True))


def numbers_in(spans: Spans) -> Array:
    return np.arange(*spans[0]) if len(spans) == 1 else addresses_of(np.array(spans, np.int64).reshape(-1, 2))


def shifted(spans: Spans, distance: int) -> Spans:
    return tuple([(start + distance, stop + distance) for start, stop in spans])


def united(spans: Iterable[Span]) -> Spans:
    return tuple(merge_spans(spans))


def in_units(spans: Iterable[Span], size: int) -> Spans:
    """The elements of `size` bytes that these bytes lie in."""
    return united((start // size, -(-stop // size)) for start, stop in spans)


def in_bytes(spans: Spans, size: int) -> Spans:
    return tuple([(start * size, stop * size) for start, stop in spans])


def clipped(spans: Spans, low: int, high: int) -> Spans:
    return tuple([(max(start, low), min(stop, high)) for start, stop in spans if start < high and low < stop])


def without(spans: Spans, parts: Spans) -> Spans:
    """Each of `parts` lies within one of `spans`."""
    if spans == parts:
        return ()
    bounds = sorted([bound for each in (*spans, *parts) for bound in each])
    return tuple([(start, stop) for start, stop in zip(bounds[::2], bounds[1::2], strict=True) if start < stop])


def _offsets(shape: Shape) -> Array:
    assert shape is not None
    return shape.addresses(0).ravel() if isinstance(shape, Bursts) else bytes_of(0, shape.offsets, shape.size)


# A loop asks the same of the same few shapes.
@functools.lru_cache(maxsize=256)
def _places_of(shape: Shape, offsets: Spans) -> Spans:
    return spans_in(np.flatnonzero(within(_offsets(shape), np.array(offsets))))


@functools.lru_cache(maxsize=256)
def _offsets_at(shape: Shape, places: Spans) -> Spans:
    return spans_in(np.sort(_offsets(shape)[numbers_in(places)]))


class Sample(NamedTuple):
    """One of some elements: a flawed one if there is any."""

    value: int | float | None
    flaw: Flaw | None = None


def sample_of(data: Array, junk: Array | None, dtype: DataType) -> Sample:
    """Of the bytes of whole elements."""
    try:
        values = data.view(dtype.numpy)
    except UnsupportedError:
        values, dtype = data, uint8
    if junk is not None and junk.any():
        return Sample(_number(values[int(junk.argmax()) // dtype.size], dtype), Flaw.JUNK)
    if dtype.integral or (finite := np.isfinite(values)).all():
        return Sample(_number(values[0], dtype))
    if np.isnan(values).any():
        return Sample(float("nan"), Flaw.NAN)
    return Sample(float(values[finite.argmin()]), Flaw.INFINITY)


def _number(element: Any, dtype: DataType) -> int | float:
    return int(element) if dtype.integral else float(element)


@dataclass(slots=True, eq=False)
class Access:
    region: Region
    start: int
    stop: int
    shape: Shape
    site: Where
    dtype: DataType
    data: Array | None = None  # by place
    junk: Array | None = None  # by place
    item: int = 1  # the bytes that share one tag
    atomic: bool = False

    @property
    def whole(self) -> Spans:
        """All of its addresses."""
        if self.shape is None:
            return ((self.start, self.stop),)
        return tuple(map(tuple, (self.shape.runs + self.start).tolist()))

    def places_of(self, addresses: Spans) -> Spans:
        offsets = shifted(clipped(addresses, self.start, self.stop), -self.start)
        return _places_of(self.shape, offsets) if self.shape and offsets else offsets

    def addresses_at(self, places: Spans) -> Spans:
        return shifted(_offsets_at(self.shape, places) if self.shape else places, self.start)

    def type_for(self, reader: DataType) -> DataType:
        """What only moves bytes has the type that they are later read as."""
        return reader if self.dtype is uint8 else self.dtype

    def sample(self, places: Spans, dtype: DataType) -> Sample:
        if self.data is None:
            return Sample(None)
        dtype = uint8 if len(self.data) % dtype.size else dtype
        elements = in_bytes(in_units(places, dtype.size), dtype.size)
        chosen: slice | Array = slice(*elements[0]) if len(elements) == 1 else numbers_in(elements)
        return sample_of(self.data[chosen], None if self.junk is None else self.junk[chosen], dtype)


class InnerStep(NamedTuple):
    """All runs of one step within an instruction."""

    site: Where
    name: str
    runs: int
    last: Sample
    flawed: Sample | None  # the earliest
    terms: int  # that a result combines
    scalar: int | float | None
    masked_off: bool


class InnerRead(NamedTuple):
    site: Where
    spans: Spans
    dtype: DataType


class Inner(Protocol):
    """The steps of an instruction that has some, as a vector function has."""

    def follow(self, wanted: Sequence[tuple[Spans, DataType]]) -> tuple[list[InnerStep], list[InnerRead]]:
        """The steps that make these bytes of UB, the last first, and the bytes of UB that those start from."""
        ...


class Call(NamedTuple):
    action: Callable[..., None]
    arguments: tuple[Any, ...]


@dataclass(slots=True, eq=False)
class Executed:
    """One instruction, or one access of the scalar unit."""

    name: str
    site: Where
    round: int
    number: int = 0
    calls: tuple[Call, ...] = ()  # that make it again; none if nothing can
    reads: list[Access] = field(default_factory=list)
    writes: list[Access] = field(default_factory=list)
    inner: Inner | None = None
    scalars: Hashable = ()  # what it has from the scalar unit: numbers, or else bytes
    fed_after: int = 0  # the scalars were computed between these two instructions, by number
    fed_before: int = 0
    of_scalar_unit: bool = False
