"""The device's global memory."""

from ..core.state.global_memory import Buffer
from ..core.steps import Write
from ..dtypes import Array


class GlobalMemory:
    def __init__(self) -> None:
        self.buffers: dict[int, Buffer] = {}
        self._added = 0
        self._saved: dict[int, tuple[Array, Array | None]] | None = None

    def add(self, buffer: Buffer) -> int:
        self._added += 1
        self.buffers[self._added] = buffer
        return self._added

    def fetch(self, buffer: int, start: int, stop: int) -> Buffer:
        return self.buffers[buffer]

    def commit(self, write: Write) -> None:
        buffer = self.buffers[write.buffer]
        if self._saved is not None and write.buffer not in self._saved:
            self._saved[write.buffer] = (buffer.data.copy(), None if buffer.state is None else buffer.state.copy())
        buffer.apply(write)

    def checkpoint(self) -> None:
        """From here on, keep a copy of each buffer as it was before its first write."""
        self._saved = {}

    def roll_back(self) -> None:
        for number, (data, state) in (self._saved or {}).items():
            self.buffers[number].data[:] = data
            self.buffers[number].state = state
        self.keep()

    def keep(self) -> None:
        self._saved = None
