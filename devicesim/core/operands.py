"""What an instruction is given: addresses, and the shapes of memory that it covers from them."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Final

import numpy as np

from ..dtypes import Array, DataType, uint8
from ..intervals import Span
from ..isa.memories import UB
from .scattered import Scattered

if TYPE_CHECKING:
    from .state.queues import Slot

BLOCK: Final = 32  # bytes: the unit of UB alignment and of strides
REPEAT: Final = 256  # bytes that one repeat of a vector instruction covers
TILING_DATA: Final = "the tiling data"  # the name of its region
_SMALLEST_TRANSFER = 128  # bytes: a burst to or from global memory takes as long as a multiple of this


def align_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple


@dataclass(frozen=True, slots=True, order=True)
class Region:
    """The bytes that an operand may touch: a buffer in a core's own memory, or a tensor in global memory."""

    name: str
    start: int
    stop: int
    buffer: int = UB.number  # the number of a core's memory, or from 0 up that of an allocation in global memory

    @property
    def is_local(self) -> bool:
        return self.buffer < 0

    def describe(self, start: int, stop: int) -> str:
        if start == stop == self.stop == 0:  # it is no memory, and has only a name
            return self.name
        return f"bytes {start - self.start} to {stop - self.start - 1} of {self.name}"


class Operand:
    __slots__ = ("address", "dtype", "region")
    # A bare address has neither of these, and a `Tensor` has its own.
    slot: "Slot | None" = None  # the buffer that it lies in
    stop: int = 1 << 62  # where it says that it ends. To pass that is a warning; to leave the region, an error

    def __init__(self, region: Region, address: int, dtype: DataType) -> None:
        self.region = region
        self.address = address
        self.dtype = dtype


class Tensor(Operand):
    """An operand as a kernel holds it."""

    __slots__ = ("slot", "stop")


def viewed_as(operand: Operand, dtype: DataType, offset: int = 0) -> Operand:
    """The same tensor as another type, from `offset` bytes on."""
    view = Tensor(operand.region, operand.address + offset, dtype)
    view.slot, view.stop = operand.slot, operand.stop
    return view


def bytes_at(operand: Operand, offset: int = 0) -> Operand:
    return viewed_as(operand, uint8, offset)


class Bursts:
    """`number` runs of `length` bytes, each `pitch` bytes after the start of the one before."""

    __slots__ = ("dense", "extent", "length", "moved", "number", "pitch")

    def __init__(self, number: int, length: int, pitch: int = 0) -> None:
        self.number = number
        self.length = length
        self.pitch = pitch
        self.extent = (number - 1) * pitch + length
        self.dense = number == 1 or pitch == length
        self.moved = number * align_up(length, _SMALLEST_TRANSFER)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Bursts) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self.extent)

    def __reduce__(self) -> tuple[type["Bursts"], tuple[int, int, int]]:
        return Bursts, (self.number, self.length, self.pitch)

    @property
    def runs(self) -> Array:
        starts = np.arange(self.number) * self.pitch
        return np.stack([starts, starts + self.length], axis=1)

    def spans(self, start: int) -> list[Span]:
        if self.dense:
            return [(start, start + self.extent)]
        return [(at, at + self.length) for at in (start + burst * self.pitch for burst in range(self.number))]

    def addresses(self, start: int) -> Array:
        """That of each byte, with a row for each burst."""
        return np.asarray(start + self.runs[:, :1] + np.arange(self.length))

    def view(self, memory: Array, start: int) -> Array:
        """The bursts as rows of `memory`, which has one item per byte."""
        if self.number == 1:
            return memory[None, start : start + self.length]
        item = memory.itemsize
        return np.ndarray((self.number, self.length), memory.dtype, memory, start * item, (self.pitch * item, item))

    def put(self, memory: Array, start: int, rows: Array | int) -> None:
        self.view(memory, start)[:] = rows


class Pattern:
    """Elements at any offsets from an address, in the order in which an instruction takes them."""

    def __init__(self, offsets: Array, size: int) -> None:
        self.offsets = offsets
        self.size = size
        self.first = int(offsets.min()) * size
        self.extent = (int(offsets.max()) + 1) * size

    @functools.cached_property
    def runs(self) -> Array:
        """The bytes covered, as sorted rows of start and stop."""
        offsets = np.unique(self.offsets)
        breaks = np.flatnonzero(np.diff(offsets) > 1)
        starts = np.concatenate([offsets[:1], offsets[breaks + 1]])
        stops = np.concatenate([offsets[breaks], offsets[-1:]]) + 1
        return np.stack([starts * self.size, stops * self.size], axis=1)


# The elements of one operand: the first so many, or a pattern.
Lanes = int | Pattern
# The bytes of an access with holes in it. None stands for one without.
Shape = Bursts | Pattern | Scattered | None


def lanes_at(offsets: Array, size: int) -> Lanes:
    return len(offsets) if np.array_equal(offsets, np.arange(len(offsets))) else Pattern(offsets, size)


def offsets_of(lanes: Lanes) -> Array:
    return np.arange(lanes) if isinstance(lanes, int) else lanes.offsets


def bytes_of(start: int, offsets: Array, size: int) -> Array:
    """The address of each byte of these elements."""
    return np.ravel(start + offsets[:, None] * size + np.arange(size))


def in_bytes(lanes: Lanes, size: int) -> Lanes:
    return lanes * size if isinstance(lanes, int) else Pattern(bytes_of(0, lanes.offsets, size), 1)


def count_of(lanes: Lanes) -> int:
    return lanes if isinstance(lanes, int) else len(lanes.offsets)


def first_overlap(runs: Array, others: Array) -> Span | None:
    """The first bytes that two sorted sets of runs share."""
    after = np.searchsorted(others[:, 1], runs[:, 0], side="right")
    candidates = np.flatnonzero(after < len(others))
    hits = candidates[others[after[candidates], 0] < runs[candidates, 1]]
    if not len(hits):
        return None
    run, other = runs[hits[0]], others[after[hits[0]]]
    return int(max(run[0], other[0])), int(min(run[1], other[1]))


def runs_of(start: int, stop: int, shape: Shape) -> Array:
    """The bytes of an access, as sorted rows of start and stop."""
    return np.array([[start, stop]]) if shape is None else shape.runs + start


def addresses_of(runs: Array) -> Array:
    """Every number of some rows of start and stop."""
    lengths = runs[:, 1] - runs[:, 0]
    addresses: Array = np.repeat(runs[:, 0] - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())
    return addresses


def spans_of(addresses: Array) -> list[Span]:
    parts = np.split(addresses, np.flatnonzero(np.diff(addresses) != 1) + 1)
    return [(int(part[0]), int(part[-1]) + 1) for part in parts if len(part)]


def within(addresses: Array, runs: Array) -> Array:
    """Which of them lie in sorted runs."""
    nearest = np.minimum(np.searchsorted(runs[:, 1], addresses, side="right"), len(runs) - 1)
    inside: Array = (runs[nearest, 0] <= addresses) & (addresses < runs[nearest, 1])
    return inside
