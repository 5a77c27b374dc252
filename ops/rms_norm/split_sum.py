"""The sum over a row that does not fit UB: chunks of P columns, added up in a tree of three levels."""

from collections.abc import Callable

from devicesim import asc
from devicesim.asc import Int, LocalTensor

from ..kernel_tools import FLOATS_A_REPEAT, float_buffer

_LEVELS, _SLOTS = 3, 256

# Puts the sum of the next so many columns into a slot.
Chunk = Callable[[LocalTensor, Int], None]


class SplitSum:
    """The columns beyond L x P are folded into earlier entries, so that the tree gets exactly L, a power of two."""

    def __init__(self, pipe: asc.TPipe, columns: Int, power_split: Int, power_loop: Int) -> None:
        self.piece = power_split
        self.tail = columns % power_split
        self._tail_loop = columns // power_split - power_loop
        self._master_loop = power_loop - self._tail_loop - (1 if self.tail > 0 else 0)
        self._levels = float_buffer(pipe, _LEVELS * _SLOTS)
        self._temp = float_buffer(pipe, FLOATS_A_REPEAT)
        self._scratch = float_buffer(pipe, 1)

    def add_up(self, total: LocalTensor, chunk: Chunk) -> None:
        asc.duplicate(self._levels, 0, _LEVELS * _SLOTS)
        self._counts = [0] * _LEVELS
        for _ in asc.range(self._tail_loop):
            self._take_pair(chunk, self.piece, self.piece)
            self.push_pair()
        self.fold_tail(chunk)
        for _ in asc.range(self._master_loop):
            chunk(self._next_slot(0), self.piece)
            self.advance()
        # With a power of two of entries, only one level holds anything that has not been carried.
        self._sum_level(total, next((level for level in range(_LEVELS) if self._counts[level]), _LEVELS - 1))

    def fold_tail(self, chunk: Chunk) -> None:
        """Stage 2: one entry for P + tail columns, and none without a tail."""
        if self.tail > 0:
            self.take_tail(chunk)
            self.push_pair()

    def take_tail(self, chunk: Chunk) -> None:
        half = self.piece // 2
        if self.tail > half:
            self._take_pair(chunk, self.piece, self.tail)
        elif self.tail > 0:
            self._take_pair(chunk, half + self.tail, half)

    def push_pair(self) -> None:
        asc.reduce_sum(self._next_slot(0), self._temp, self._scratch, 2)
        self.advance()

    def advance(self, level: int = 0) -> None:
        """Count an entry. A full level is carried into the next, and is not cleared."""
        self._counts[level] += 1
        if self._counts[level] == _SLOTS and level + 1 < _LEVELS:
            self._sum_level(self._next_slot(level + 1), level)
            self._counts[level] = 0
            self.advance(level + 1)

    def _take_pair(self, chunk: Chunk, first: Int, second: Int) -> None:
        chunk(self._temp, first)
        chunk(self._temp[1:], second)

    def _next_slot(self, level: int) -> LocalTensor:
        return self._levels[level * _SLOTS + self._counts[level] :]

    def _sum_level(self, total: LocalTensor, level: int) -> None:
        asc.reduce_sum(total, self._levels[level * _SLOTS :], self._scratch, _SLOTS)
