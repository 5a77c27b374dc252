"""Which of a core's instructions are known to be complete before which others start.

Instructions are numbered per pipe, from 1. Each pipe keeps a vector clock: for every pipe, the number of its last
instruction that is certain to be done when this pipe's next one starts. A flag carries one pipe's clock to another.
A fifth lane counts what the block has acquired from other cores, so that knowledge travels along the same flags.
"""

from typing import Final

# Plain numbers, not an enum: they index lists on the path of every instruction.
S: Final = 0
V: Final = 1
MTE2: Final = 2
MTE3: Final = 3
M: Final = 4
MTE1: Final = 5
FIX: Final = 6
PIPE_NAMES: Final = ("S", "V", "MTE2", "MTE3", "M", "MTE1", "FIX")

ACQUIRED: Final = 4  # lanes of a clock, after those of the four pipes that touch memory
CYCLE: Final = 5

# Lanes S, V, MTE2, MTE3 and ACQUIRED, then the estimated cycle by which all that is done.
Clock = tuple[int, int, int, int, int, int]

Busy = tuple[int, int, int]  # a pipe, and the cycles from and to
_MOST_BUSY = 96


class PipeClocks:
    __slots__ = ("_busy", "_busy_from", "_busy_room", "acquired", "cycle", "issued", "known")

    def __init__(self) -> None:
        self.known = [[0] * CYCLE for _ in PIPE_NAMES]  # for each pipe, a clock without the cycle
        self.issued = [0] * len(PIPE_NAMES)
        self.cycle = [0] * len(PIPE_NAMES)
        self.acquired = 0
        self._busy: list[Busy] = []
        self._busy_from = [0] * len(PIPE_NAMES)
        self._busy_room = _MOST_BUSY

    def start(self, pipe: int, cycles: int) -> None:
        """Number the pipe's next instruction."""
        self.issued[pipe] += 1
        self.cycle[pipe] += cycles

    def mark(self, pipe: int) -> Clock:
        """What is done once all that was issued on `pipe` is."""
        s, v, mte2, mte3, acquired = self.known[pipe]
        if pipe == V:
            return s, self.issued[V], mte2, mte3, acquired, self.cycle[V]
        if pipe == MTE2:
            return s, v, self.issued[MTE2], mte3, acquired, self.cycle[MTE2]
        if pipe == MTE3:
            return s, v, mte2, self.issued[MTE3], acquired, self.cycle[MTE3]
        if pipe == S:
            return self.issued[S], v, mte2, mte3, acquired, self.cycle[S]
        # The cube's pipes only pass flags on, so they catch up with the scalar unit when one needs it.
        s, v, mte2, mte3, acquired = map(max, self.known[pipe], self.known[S])
        return s, v, mte2, mte3, acquired, max(self.cycle[pipe], self.cycle[S])

    def published(self, pipe: int) -> Clock:
        """What another core learns from a signal on `pipe`. Earlier scalar accesses are done by then (inferred)."""
        return (self.issued[S], *self.mark(pipe)[1:])

    def behind(self, pipe: int) -> Clock:
        """What another core learns by seeing the last write of `pipe`. A copy can land before an earlier one."""
        _, v, mte2, mte3, acquired = self.known[pipe]
        return self.issued[S], v, mte2, mte3, acquired, self.cycle[pipe]

    def learn(self, pipe: int, mark: Clock) -> None:
        """Hold `pipe` until `mark` is reached. The scalar unit issues for all pipes, so holding it holds them all."""
        s, v, mte2, mte3, acquired, cycle = mark
        known = self.known[pipe]
        if s > known[S]:
            known[S] = s
        if v > known[V]:
            known[V] = v
        if mte2 > known[MTE2]:
            known[MTE2] = mte2
        if mte3 > known[MTE3]:
            known[MTE3] = mte3
        if acquired and acquired > known[ACQUIRED]:
            known[ACQUIRED] = acquired
        if cycle > self.cycle[pipe]:
            if self._busy_room:
                self._end_busy(pipe, cycle)
            self.cycle[pipe] = cycle
        if not pipe:
            for held in (V, MTE2, MTE3):
                self.learn(held, mark)

    def take_busy(self) -> list[Busy]:
        """When each pipe has been busy since the last call. After many stretches, a pipe's later ones count as one."""
        for pipe, cycle in enumerate(self.cycle):
            self._end_busy(pipe, cycle)
        busy, self._busy, self._busy_room = self._busy, [], _MOST_BUSY
        return busy

    def _end_busy(self, pipe: int, resumes: int) -> None:
        if self.cycle[pipe] > self._busy_from[pipe]:
            self._busy.append((pipe, self._busy_from[pipe], self.cycle[pipe]))
            self._busy_room -= 1
        self._busy_from[pipe] = resumes

    def drain(self) -> None:
        issued = self.issued
        self.learn(S, (issued[S], issued[V], issued[MTE2], issued[MTE3], self.acquired, max(self.cycle)))

    def acquire(self, pipe: int, cycle: int = 0) -> None:
        """`pipe` has waited for another core."""
        self.acquired += 1
        self.learn(pipe, (0, 0, 0, 0, self.acquired, cycle))
