"""Telling a block that works from one that polls, and both from one that will never end.

A front end says which reads of global memory are polls. A polling block gives way when it finds the same bytes again,
and it acquires what their writer had done. A block that does `work_limit` units of work without reaching any new byte
of global memory is a runaway. In Python, work outside `while` loops is bounded by its ranges, and counts for less.
"""

from collections import deque
from collections.abc import Hashable
from typing import TYPE_CHECKING, Final, NamedTuple, NoReturn

from ..findings import Kind
from ..intervals import Span, merge_spans
from ..isa.pipes import MTE2, S, V
from .events import LoadedScalar
from .operands import Operand
from .steps import Pause, Step, Stop, Watch

if TYPE_CHECKING:
    from .core import Core

DEFAULT_WORK_LIMIT: Final = 500_000
CHECK_EVERY: Final = 4096  # front ends call `check` when `core.calls` is a multiple of this
_BUSY_WAIT = 1 << 13  # reads of the clock; each thread of a SIMT call may make a few
BOUNDED_DISCOUNT: Final = 32

_STEP_COST = 100
_POLL_COST = 80
_INSTRUCTION_COST = 3  # of a vector instruction or a copy, beyond that of any call
REPEATS_BEFORE_WAITING: Final = 3  # one flag may well be tested twice, and found set both times
# For so many steps a loop polls on, if it counts and so may end by itself, or if it polls more than one tensor.
_STEPS_AWAKE = 1024
_new = tuple.__new__  # a third of the cost of calling the class
_POLLING = "a polling loop"


class Branch(NamedTuple):
    place: Hashable  # of its condition
    numbers: tuple[object, ...]  # what the kernel's variables hold, which tells a loop that counts


class _Poll(NamedTuple):
    load: LoadedScalar
    reach: Watch  # with the other flags that its line read
    tested: dict[Hashable, LoadedScalar]  # by branch; each get_value makes a mark of its own
    numbers: tuple[object, ...]
    repeats: int


class Progress:
    def __init__(self, core: "Core") -> None:
        self._core = core
        # The latest copies in: the address and extent in UB, the same in global memory, and the instruction's number.
        self.loads: deque[tuple[int, int, Operand, int, int]] = deque(maxlen=4)
        self._polled: dict[Watch, _Poll] = {}
        self._spinning: Watch | None = None
        self._cached_poll = False
        self._alone = False
        self._reached: dict[int, list[Span]] = {}
        self._unmerged: list[tuple[int, Span]] = []
        self._reached_bytes = 0
        self._steps_awake = 0
        self._issued = 0
        self._work = 0
        self._unchecked = 0
        self._clock_reads = 0  # since the estimate last moved
        self._clock_at = 0
        self._ticks_skipped = 0

    def ticks_skipped(self, cycle: int) -> int:
        """For a block that only reads the clock, over and over, time passes ever faster: it waits for that."""
        self._clock_reads, self._clock_at = (self._clock_reads + 1 if cycle == self._clock_at else 0), cycle
        self._ticks_skipped += min(max(0, self._clock_reads - _BUSY_WAIT), _BUSY_WAIT) ** 2
        return self._ticks_skipped

    def source_of(self, address: int) -> LoadedScalar | None:
        """The copy that a scalar in UB came from; failing that the last one, which it may be computed from."""
        if not self.loads:
            return None
        for load in self.loads:
            if 0 <= address - load[0] < load[1]:
                break
        else:
            load = self.loads[0]
        _, _, source, extent, number = load
        start, stop, region = source.address, source.address + extent, source.region
        if start < region.start or stop > region.stop:
            start, stop = max(start, region.start), min(stop, region.stop)
        return _new(LoadedScalar, (_new(Watch, (region.buffer, start, stop)), MTE2, number)) if start < stop else None

    def poll(self, load: LoadedScalar, branch: Branch) -> None:
        """A loop that may wait for another core depends on `load`."""
        core, watch = self._core, load.watch
        earlier = self._polled.get(watch)
        if earlier and earlier.load == load:
            if earlier.tested.get(branch.place) is load:
                # The loop has come round without reading again, so it is not waiting: this is its bound.
                core.gm.log.restore(load.pipe, load.number)
            earlier.tested[branch.place] = load
            return
        spans = core.gm.log.withdraw(load.pipe, load.number) or [(watch.start, watch.stop)]
        reach = Watch(watch.buffer, spans[0][0], spans[-1][1])
        repeats = earlier.repeats + 1 if earlier else 0
        self._polled[watch] = _Poll(load, reach, {branch.place: load}, branch.numbers, repeats)
        if earlier is None:
            for span in spans:
                core.step.polls.append(Watch(watch.buffer, *span))
                core.clocks.acquire(S)
            if load.pipe == S:
                core.cache.polled(watch.buffer, spans)
        elif repeats >= REPEATS_BEFORE_WAITING:
            self._spinning, self._cached_poll = reach, load.pipe == S
            self._wait(reach.buffer, counting=branch.numbers != earlier.numbers)

    def _wait(self, buffer: int, counting: bool) -> None:
        core = self._core
        self._unchecked += _POLL_COST
        if self._work >= core.kernel.work_limit:
            self._run_away()
        if self._alone and not (core.step.writes or core.step.signals):
            return
        reaches = [each.reach for each in self._polled.values() if each.reach.buffer == buffer]
        if self._steps_awake < _STEPS_AWAKE and (counting or len(reaches) < len(self._polled)):
            self._steps_awake += 1
            core.give_way(_POLLING)
        else:
            watch = Watch(buffer, min(each.start for each in reaches), max(each.stop for each in reaches))
            self._alone = core.suspend(Stop(Pause.POLLING, core.site, _POLLING, watch=watch)).alone

    def check(self, in_while: bool) -> None:
        """Account for the last `CHECK_EVERY` calls."""
        issued = sum(self._core.clocks.issued[V:])
        work = CHECK_EVERY + self._unchecked + (issued - self._issued) * _INSTRUCTION_COST
        self._unchecked, self._issued = 0, issued
        self._work += work if in_while else work // BOUNDED_DISCOUNT
        limit = self._core.kernel.work_limit
        if self._work < limit // 4:
            return
        if self._has_reached_more():
            self._work, self._spinning = 0, None
        elif self._work >= limit * (2 if self._spinning else 1):  # `poll` stops a polling loop, at its branch
            self._run_away()

    def close(self, step: Step) -> None:
        self._unchecked += _STEP_COST
        self._polled.clear()
        self._alone = False
        if step.stop.reason is not Pause.ENDED:
            self._unmerged += [(each.region.buffer, span) for each in step.accesses for span in each.spans]

    def stuck(self, seconds: float) -> NoReturn:
        """The block has computed for this long without one instruction."""
        message = f"a loop ran for {seconds:g} s without issuing an instruction"
        self._core.halt(Kind.RUNAWAY, message, fix=_LIMIT_HINT)

    def _has_reached_more(self) -> bool:
        for buffer, span in [*self._unmerged, *self._core.gm.log.covered()]:
            self._reached.setdefault(buffer, []).append(span)
        self._unmerged.clear()
        self._reached = {buffer: merge_spans(spans) for buffer, spans in self._reached.items()}
        before = self._reached_bytes
        self._reached_bytes = sum(stop - start for spans in self._reached.values() for start, stop in spans)
        return self._reached_bytes > before

    def _run_away(self) -> NoReturn:
        core = self._core
        if self._spinning is None:
            core.halt(Kind.RUNAWAY, "a loop goes on and on without reaching any new global memory", fix=_LIMIT_HINT)
        buffer, start, stop = self._spinning
        region = next(each for each in core.kernel.tensors if each.buffer == buffer and start < each.stop)
        fix = "check that another block writes it"
        if self._cached_poll:
            fix = f"call data_cache_clean_and_invalid before each read and after the write, and {fix}"
        core.halt(
            Kind.RUNAWAY, f"a loop polls {region.describe(start, stop)} and never sees what it waits for", fix=fix
        )


_LIMIT_HINT = "check the loop's condition; if it does end, raise --work-limit"
