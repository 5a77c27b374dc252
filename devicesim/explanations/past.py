"""What a device keeps of its runs, so that it can explain them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.state.allocation import Buffer
from ..scheduler.launch import Launch
from ..scheduler.memory import GlobalMemory

# The shapes and types of arrays that kernels were given, by name and number of bytes.
Layouts = Mapping[tuple[str, int], tuple[tuple[int, ...], np.dtype[Any]]]


class PastRun(NamedTuple):
    """Some launches that ran together, and all that it takes to repeat them."""

    launches: Sequence[Launch]
    choices: Sequence[int]
    homes: Mapping[int, Buffer]  # the host's own memory
    before: Mapping[int, Buffer]  # as it was; one that nothing reads may be as it is now
    reread: frozenset[int]  # the buffers that are written, and perhaps read

    def find(self, address: int) -> tuple[int, int] | None:
        """The buffer at an address of the host's, and the offset in it."""
        for number, each in self.homes.items():
            if 0 <= (offset := address - address_of(each)) < len(each.data):
                return number, offset
        return None


class History:
    """The last run costs nothing to keep, as the scheduler has copied what it overwrote. Earlier ones need copies."""

    def __init__(self, keeps_all: bool) -> None:
        self._keeps_all = keeps_all
        self.runs: list[PastRun] = []
        self._last: PastRun | None = None  # it may only be one that a strategy tries

    def begin(self, launches: Sequence[Launch], memory: GlobalMemory) -> None:
        homes = {each.buffer: memory.buffers[each.buffer] for launch in launches for each in launch.kernel.tensors}
        before = {number: each.copy() for number, each in homes.items()} if self._keeps_all else homes
        self._last = PastRun(launches, (), homes, before, frozenset())
        if not self._keeps_all:
            self.runs.clear()

    def end(self, originals: Mapping[int, Buffer], choices: Sequence[int]) -> None:
        assert self._last
        homes, before, written = self._last.homes, self._last.before, set(originals)
        if self._keeps_all:
            written |= {number for number, each in homes.items() if not np.array_equal(each.data, before[number].data)}
        self._last = self._last._replace(choices=choices, before={**before, **originals}, reread=frozenset(written))

    def keep(self) -> None:
        """The last run is the one that counts."""
        if self._last:
            self.runs.append(self._last)
        self._last = None


def address_of(buffer: Buffer) -> int:
    return buffer.data.ctypes.data
