"""Which of a core's instructions are known to be complete before which others start.

Instructions are numbered per pipe, from 1. Each pipe keeps a vector clock: for every pipe, the number of its last
instruction that is certain to be done when this pipe's next one starts. A flag carries one pipe's clock to another.
One more lane counts what the block has acquired from other cores, so that knowledge travels along the same flags.
Another counts the scalar accesses that came before the last flag or barrier which the pipe has waited for.
"""

from collections.abc import Sequence
from typing import Final

from ...isa.pipes import PIPES, S

# The lanes of a clock that follow those of the pipes.
ACQUIRED: Final = len(PIPES)
ISSUED_AFTER: Final = ACQUIRED + 1
CYCLE: Final = ISSUED_AFTER + 1  # the estimated cycle by which all the rest is done

Clock = Sequence[int]
NOTHING_DONE: Final[Clock] = (0,) * (CYCLE + 1)

Busy = tuple[int, int, int]  # a pipe, and the cycles from and to
_MOST_BUSY = 96


class PipeClocks:
    def __init__(self, cube: bool) -> None:
        self.known = [[*NOTHING_DONE] for _ in PIPES]  # for each pipe, a clock whose cycle is not kept up
        self.issued = [0] * len(PIPES)
        self.cycle = [0] * len(PIPES)
        self.acquired = 0
        own = [number for number, pipe in enumerate(PIPES) if (pipe.on_cube_core if cube else pipe.on_vector_core)]
        self._own = {pipe: self.known[pipe] for pipe in own}
        self._foreign = [pipe not in own for pipe in range(len(PIPES))]
        # The lanes that are not 0 in every clock. The others join when a clock first needs them.
        self._lanes = tuple(pipe for pipe in own if pipe != S)
        self._special = [pipe not in self._lanes for pipe in range(len(PIPES))]
        self._busy: list[Busy] = []
        self._busy_from = [0] * len(PIPES)
        self._busy_room = _MOST_BUSY

    def adopt(self, *pipes: int) -> None:
        """From now on the block has these pipes of the other kind of core too."""
        self._own = {pipe: self.known[pipe] for pipe in sorted({*self._own, *pipes})}
        for pipe in pipes:
            self._use_lane(pipe)
        for pipe in pipes:
            if self._foreign[pipe]:
                self.learn(pipe, self.mark(pipe))
                self._foreign[pipe], self._special[pipe] = False, ISSUED_AFTER in self._lanes

    def _use_lane(self, lane: int) -> None:
        if lane not in self._lanes:
            self._lanes = (*self._lanes, lane)

    def follow_scalar_stores(self) -> None:
        """From now on, keep the lane ISSUED_AFTER."""
        if ISSUED_AFTER not in self._lanes:
            self._use_lane(S)
            self._use_lane(ISSUED_AFTER)
            self._special = [True] * len(PIPES)

    def start(self, pipe: int, cycles: int) -> None:
        """Number the pipe's next instruction."""
        self.issued[pipe] += 1
        self.cycle[pipe] += cycles

    def mark(self, pipe: int) -> list[int]:
        """What is done once all that was issued on `pipe` is."""
        mark = self.known[pipe].copy()
        mark[pipe] = self.issued[pipe]
        mark[CYCLE] = self.cycle[pipe]
        return self._special_mark(pipe, mark) if self._special[pipe] else mark

    def _special_mark(self, pipe: int, mark: list[int]) -> list[int]:
        mark[ISSUED_AFTER] = self.issued[S]
        if self._foreign[pipe]:  # it only passes flags on, so it catches up with the scalar unit when one needs it
            return [*map(max, mark[:CYCLE], self.known[S]), max(self.cycle[pipe], self.cycle[S])]
        self._use_lane(S)
        self._special[pipe] = ISSUED_AFTER in self._lanes
        return mark

    def published(self, pipe: int) -> Clock:
        """What another core learns from a signal on `pipe`. Earlier scalar accesses are done by then (inferred)."""
        mark = self.mark(pipe)
        mark[S] = self.mark(S)[S]
        return mark

    def behind(self, pipe: int) -> Clock:
        """What another core learns by seeing the last write of `pipe`. A copy can land before an earlier one."""
        mark = self.known[pipe].copy()
        mark[S], mark[CYCLE] = self.issued[S], self.cycle[pipe]
        return mark

    def learn(self, pipe: int, mark: Clock) -> None:
        """Hold `pipe` until `mark` is reached."""
        if pipe == S:
            self._hold_all(mark)
            return
        known = self.known[pipe]
        for lane in self._lanes:
            if mark[lane] > known[lane]:
                known[lane] = mark[lane]
        if mark[CYCLE] > self.cycle[pipe]:
            if self._busy_room:
                self._end_busy(pipe, mark[CYCLE])
            self.cycle[pipe] = mark[CYCLE]

    def _hold_all(self, mark: Clock) -> None:
        """The scalar unit issues for all pipes, so holding it holds them all, and each knows what it knows."""
        scalar, cycles, cycle = self.known[S], self.cycle, mark[CYCLE]
        for lane in self._lanes:
            if (done := mark[lane]) > scalar[lane]:
                for known in self._own.values():
                    if done > known[lane]:
                        known[lane] = done
        for held in self._own:
            if cycle > cycles[held]:
                if self._busy_room:
                    self._end_busy(held, cycle)
                cycles[held] = cycle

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
        self._use_lane(S)
        self._hold_all((*self.issued, self.acquired, 0, max(self.cycle)))

    def acquire(self, pipe: int, cycle: int = 0) -> None:
        """`pipe` has waited for another core."""
        self.acquired += 1
        self._use_lane(ACQUIRED)
        self.learn(pipe, (*NOTHING_DONE[:ACQUIRED], self.acquired, 0, cycle))
