"""One allocation of global memory: its bytes, the state of each, and how a write changes them."""

from typing import Any, Final, Protocol

import numpy as np

from ...dtypes import Array
from ..scattered import Scattered
from ..steps import Write
from .junk import DOUBTFUL_TAG

# The states of a byte. JUNK has been written, with something computed from unwritten memory, and only a
# trial has DOUBTED bytes.
DEFINED: Final = 0
UNWRITTEN: Final = 1
JUNK: Final = 2
DOUBTED: Final = 3


_COMBINE: dict[str, np.ufunc] = {"add": np.add, "max": np.maximum, "min": np.minimum}


class Buffer:
    """One allocation. `state` has one entry per byte, or is None while all of them are defined."""

    __slots__ = ("data", "state")

    def __init__(self, data: Array, state: Array | None = None) -> None:
        self.data = data
        self.state = state

    def copy(self) -> "Buffer":
        return Buffer(self.data.copy(), None if self.state is None else self.state.copy())

    def apply(self, write: Write) -> None:
        bursts = write.bursts
        if isinstance(bursts, Scattered):
            self._scatter(write, bursts)
            return
        target = bursts.view(self.data, write.start)
        data = np.frombuffer(write.data, np.uint8).reshape(target.shape)
        if write.atomic:
            dtype = write.atomic.dtype.numpy
            with np.errstate(all="ignore"):
                data = _COMBINE[write.atomic.operation](target.view(dtype), data.view(dtype)).view(np.uint8)
        target[:] = data
        if self.state is None:
            if write.junk is None:
                return
            self.state = np.zeros(len(self.data), np.uint8)
        state = bursts.view(self.state, write.start)
        junk: Any = DEFINED if write.junk is None else np.frombuffer(write.junk, np.uint8).reshape(state.shape)
        state[:] = np.maximum(np.where(state == UNWRITTEN, JUNK, state), junk) if write.atomic else junk

    def _scatter(self, write: Write, shape: Scattered) -> None:
        data = np.frombuffer(write.data, np.uint8)
        if write.atomic:
            dtype = write.atomic.dtype.numpy
            elements = shape.elements(self.data, write.start).view(dtype)
            with np.errstate(all="ignore"):
                _COMBINE[write.atomic.operation].at(elements, shape.offsets, data.view(dtype))
        else:
            shape.put(self.data, write.start, data.reshape(-1, shape.size))
        if self.state is None:
            if write.junk is None:
                return
            self.state = np.zeros(len(self.data), np.uint8)
        count = len(shape.offsets)
        junk = np.zeros(count, np.uint8)
        if write.junk is not None:
            junk = np.frombuffer(write.junk, np.uint8).reshape(count, -1).max(axis=1)
        if write.atomic:
            old = shape.view(self.state, write.start).max(axis=1)
            junk = np.maximum(junk, np.where(old == UNWRITTEN, JUNK, old))
        elements = shape.elements(self.state, write.start)
        elements[shape.offsets] = DEFINED
        for state in (JUNK, DOUBTED):
            elements[shape.offsets[junk == state]] = np.full(shape.size, state, np.uint8).view(elements.dtype)


def tags_of(states: Array, tag: int) -> Array:
    """Those of bytes, or of elements, that are read in these states."""
    return np.where(states == DOUBTED, np.uint32(DOUBTFUL_TAG), (states != DEFINED) * np.uint32(tag))


class Storage(Protocol):
    """Where an engine keeps global memory."""

    def fetch(self, buffer: int, start: int, stop: int) -> Buffer:
        """The buffer, with at least these bytes as they were when the round began."""
        ...
