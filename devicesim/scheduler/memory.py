"""The device's global memory."""

from collections.abc import Iterable, Mapping

from ..core.state.allocation import Buffer
from ..core.steps import Write


class GlobalMemory:
    def __init__(self) -> None:
        self.buffers: dict[int, Buffer] = {}
        self._added = 0
        self._saved: dict[int, Buffer] | None = None

    def copy(self, numbers: Iterable[int], originals: Mapping[int, Buffer]) -> "GlobalMemory":
        """A private one with these buffers, of which some are as they were earlier."""
        memory = GlobalMemory()
        memory.buffers = {number: (originals.get(number) or self.buffers[number]).copy() for number in numbers}
        return memory

    def add(self, buffer: Buffer) -> int:
        self._added += 1
        self.buffers[self._added] = buffer
        return self._added

    def fetch(self, buffer: int, start: int, stop: int) -> Buffer:
        return self.buffers[buffer]

    def commit(self, write: Write) -> None:
        buffer = self.buffers[write.buffer]
        if self._saved is not None and write.buffer not in self._saved:
            self._saved[write.buffer] = buffer.copy()
        buffer.apply(write)

    def checkpoint(self) -> None:
        """From here on, keep a copy of each buffer as it was before its first write."""
        self._saved = {}

    def roll_back(self) -> None:
        for number, saved in (self._saved or {}).items():
            self.buffers[number].data[:] = saved.data
            self.buffers[number].state = saved.state
        self.keep()

    def keep(self) -> None:
        self._saved = None
