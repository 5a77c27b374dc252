"""The scheduler: it owns the cores, and runs a set of launches until they end or nothing can go on.

One stream runs its launches in order, and streams overlap as far as free cores allow. In normal mode a launch's blocks
start as cores come free; in batch mode all start together or none does. A started block keeps its core until it
returns, also while it waits. Which launch gets a free core is the strategy's choice.
"""

import hashlib
from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from typing import Any

from ..chips import Chip
from ..core.state.allocation import Buffer
from ..core.state.cross_core import PEER_FLAGS
from ..core.steps import AccessKind, BlockId, Delivery, Pause, Step, StepRequest, Watch
from ..errors import DeadlockError, DevicesimError, LaunchError, UnsupportedError
from ..findings import Finding, Kind, Site
from ..limits import OutOfTime
from .admission import Seats, all_cores, empty_timeline, groups_to_start
from .engine import Runner
from .explain import describe_launches, explain_deadlock, with_traceback
from .launch import ScheduleMode
from .ordering import BlockAccess
from .printing import labelled
from .rendezvous import COUNTER_LIMIT, Rendezvous
from .state import LaunchObserver, LaunchState, Resident, RunContext
from .strategies.base import RUN, Strategy
from .timeline import Timeline, TimelineRecorder


@dataclass(frozen=True)
class Outcome:
    states: tuple[LaunchState, ...]
    printed: tuple[tuple[int, str], ...]  # with its launch
    failure: DevicesimError | None  # why the launches did not all end
    timeline: Timeline
    originals: Mapping[int, Buffer]  # as they were before the run: all that it takes to repeat that


class Scheduler:
    def __init__(
        self,
        chip: Chip,
        run: RunContext,
        runner: Runner,
        strategy: Strategy,
        checks: Sequence[Callable[[RunContext], LaunchObserver]],
    ) -> None:
        self._chip = chip
        self._run = run
        self._runner = runner
        self._strategy = strategy
        self._observers = [check(run) for check in checks]
        self._seats = Seats(chip)
        self._states = {number: LaunchState(launch, Rendezvous(launch)) for number, launch in run.launches.items()}
        self._streams: dict[int, deque[LaunchState]] = {}
        for state in self._states.values():
            self._streams.setdefault(state.launch.stream, deque()).append(state)
        self._heads = self._find_heads()
        self._runnable: list[StepRequest] = []
        self._turns: list[StepRequest] = []  # each runs in a round of its own
        self._rounds = 0
        self._recorder = TimelineRecorder(empty_timeline(chip))
        self._printed: list[tuple[BlockId, str]] = []
        self._originals: dict[int, Buffer] = {}
        self._read: set[int] = set()  # buffers
        self._under_way: dict[BlockId, list[Delivery]] = defaultdict(list)  # by receiver
        self._stuck: DeadlockError | None = None  # what the run is in, unless a flag still arrives

    def run(self) -> Outcome:
        failure = None
        try:
            while self._heads:
                self._advance()
        except OutOfTime as stopped:
            for finding, block in stopped.unreported:
                self._run.report(finding, block)
            stopped.unreported = []
            raise
        except (LaunchError, UnsupportedError) as error:
            failure = error
            if isinstance(error, LaunchError) and error.finding.kind in (Kind.DEADLOCK, Kind.RUNAWAY):
                self._recorder.given_up()
        printed = tuple(labelled(self._printed, self._run.launches))
        return Outcome(tuple(self._states.values()), printed, failure, self._recorder.timeline, self._originals)

    def _advance(self) -> None:
        options = [state.launch.number for state in self._heads if self._groups_to_start(state)]
        if self._runnable or self._turns:
            options.append(RUN)
        if options:
            choice = self._strategy.choose(options)
            if choice == RUN:
                self._run_round()
            else:
                self._admit(self._states[choice])
            return
        # A polling loop may yet end by itself, and a core in which one pipe waits may yet signal on another.
        for state in self._heads:
            for resident in state.resident.values():
                if resident.stop and (resident.stop.reason is Pause.POLLING or resident.stop.one_pipe):
                    if resident.stop.one_pipe:
                        self._stuck = self._stuck or self._deadlock()
                    self._wake(resident, alone=True)
                    return
        raise self._stuck or self._deadlock()

    def _deadlock(self) -> DeadlockError:
        return DeadlockError(explain_deadlock(self._heads, self._chip, self._seats.free))

    def _find_heads(self) -> list[LaunchState]:
        """The launches that streams and events allow to run, oldest first."""
        firsts = [queue[0] for queue in self._streams.values() if queue]
        heads = [state for state in firsts if not any(state.launch.follows(other.launch) for other in firsts)]
        return sorted(heads, key=lambda state: state.launch.number)

    def _groups_to_start(self, state: LaunchState) -> int:
        launch, batch = state.launch, state.launch.mode is ScheduleMode.BATCH
        return groups_to_start(
            launch.group, launch.kernel.block_dim, batch, state.started, self._seats.free, all_cores(self._chip)
        )

    def _admit(self, state: LaunchState) -> None:
        if not state.started:
            for observer in self._observers:
                observer.launch_started(state.launch)
        seated = []
        for _ in range(self._groups_to_start(state)):
            ai_core = None
            for block in state.launch.blocks_of(state.started):
                ai_core = self._seats.take(block, ai_core if state.launch.group.cube else None)
                state.resident[block] = Resident(StepRequest(block, ai_core))
                self._runnable.append(state.resident[block].request)
                seated.append((block, self._seats.seat_of(block)))
            state.started += 1
        self._recorder.started(state.launch, seated)

    def _run_round(self) -> None:
        if self._turns:
            requests = [heappop(self._turns)]
        else:
            requests, self._runnable = sorted(self._runnable), []
        steps = self._runner.run_round(requests)
        self._rounds += 1
        for step in steps:
            # These saw memory as it was before the round, so they come before any of its commits.
            for watch in step.polls:
                self._run.ordering.poll(step.block, watch)
            for finding in step.findings:
                self._run.report(finding, step.block)
            if step.evidence:
                self._run.evidence.add(step.evidence)
            self._recorder.stepped(step)
            self._printed += [(step.block, text) for text in step.printed]
        if not self._run.repeated:
            self._keep_originals(steps)
        for step in sorted(steps, key=self._commit_rank):
            self._commit(step)
        if steps[-1].stop.reason is Pause.HALTED:
            raise self._stuck or self._failure(steps[-1])
        for state in self._heads:
            self._wake_waiters(state, steps)
        if ended := [state for state in self._heads if state.ended]:
            for state in ended:
                self._streams[state.launch.stream].popleft()
                self._recorder.launch_ended(state.launch)
                for observer in self._observers:
                    observer.launch_ended(state)
            self._heads = self._find_heads()

    def _keep_originals(self, steps: list[Step]) -> None:
        """Copy a buffer before its first write, unless nothing has read it and nothing will, as with most outputs."""
        states, ending = self._states.values(), sum(step.stop.reason is Pause.ENDED for step in steps)
        last = all(each.started == each.launch.kernel.block_dim for each in states)
        last = last and ending == sum(len(each.resident) for each in states)
        last = last and not self._run.evidence.choices  # their trials must show a write that is left out
        for step in steps:
            self._read.update(each.region.buffer for each in step.accesses if each.kind is AccessKind.READ)
            self._read.update(each.buffer for each in step.polls)
        for write in (write for step in steps for write in step.writes):
            if write.buffer not in self._originals and (not last or write.atomic or write.buffer in self._read):
                self._originals[write.buffer] = self._run.memory.buffers[write.buffer].copy()

    def _commit_rank(self, step: Step) -> bytes:
        """The hardware promises no order among cores, so the seed picks one."""
        seed = self._run.launches[step.block.launch].kernel.seed
        return hashlib.sha256(repr((seed, self._rounds, *step.block)).encode()).digest()

    def _commit(self, step: Step) -> None:
        block, state, ordering = step.block, self._states[step.block.launch], self._run.ordering
        for observer in self._observers:
            observer.committing(step)
        for write in step.writes:
            self._run.memory.commit(write)
        for delivery in step.deliveries:
            self._under_way[delivery.receiver].append(delivery)
        ordering.committed(step)
        written = (each for each in step.accesses if each.kind in (AccessKind.WRITE, AccessKind.ATOMIC))
        state.writes += [BlockAccess(block, each) for each in written if each.region in state.launch.outputs]
        for observer in self._observers:
            observer.committed(step)
        for signal in step.signals:
            if state.flags.signal(block, signal, ordering.release(block, signal.published)) > COUNTER_LIMIT:
                message = (
                    f"cross-core flag {signal.flag % PEER_FLAGS} is set more than {COUNTER_LIMIT} times before a wait"
                )
                self._run.report(Finding(Kind.INVALID_INSTRUCTION, message, (Site(*signal.site),)), block)
        resident = state.resident[block]
        state.work[block] += max(0, step.cycle - resident.cycle)
        resident.stop, resident.cycle = step.stop, step.cycle
        if step.stop.reason is Pause.FULL:
            self._wake(resident)
        elif step.stop.reason is Pause.TURN:
            self._wake(resident)
            heappush(self._turns, self._runnable.pop())
        elif step.stop.reason is Pause.ENDED:
            del state.resident[block]
            self._seats.give_back(block)
            state.cycles[block] = step.cycle
            state.instructions += step.instructions
            heard_of = [each for each in ordering.known_to(block) if each.launch == block.launch]
            state.last_needed[block] = max(map(state.launch.group_of, heard_of), default=0)

    def _wake_waiters(self, state: LaunchState, steps: list[Step]) -> None:
        for resident in state.resident.values():
            stop = resident.stop
            if stop and stop.reason is Pause.FLAG:
                self._wake_by_flag(state, resident, (*stop.other_flags, stop.flag))
            elif stop and stop.watch and (writers := _writers(steps, stop.watch)):
                self._wake(resident, max(step.cycle for step in writers))

    def _wake_by_flag(self, state: LaunchState, resident: Resident, flags: Sequence[int]) -> None:
        block = resident.request.block
        for flag in flags:
            if token := state.flags.take(block, flag):
                self._run.ordering.acquire(block, token.knowledge)
                self._stuck, heard = None, token.knowledge.get(block, ())
                self._wake(resident, token.cycle, flag=flag, heard=heard, deliveries=self._due(block))
                return

    def _due(self, block: BlockId) -> list[Delivery]:
        """Take those that the block now knows to be done."""
        known, due = self._run.ordering.known_to(block), list[Delivery]()
        for each in self._under_way.pop(block, ()):
            done = each.sender in known and known[each.sender][each.pipe] >= each.number
            (due if done else self._under_way[block]).append(each)
        return due

    def _wake(self, resident: Resident, cycle: int = 0, **news: Any) -> None:
        """`news` has more fields of its request."""
        self._recorder.woken(resident.request.block, cycle)
        resident.stop, resident.cycle = None, max(cycle, resident.cycle)
        self._runnable.append(resident.request._replace(cycle=cycle, **news))

    def _failure(self, step: Step) -> DevicesimError:
        failure = step.stop.failure
        if isinstance(failure, UnsupportedError):
            return failure
        assert failure is not None
        finding = self._run.located(failure, step.block)
        if step.stop.traceback:
            finding = with_traceback(finding, step.stop.traceback)
        if finding.kind is Kind.RUNAWAY:
            finding = replace(finding, details=tuple(describe_launches(self._heads)))
        return DeadlockError(finding) if finding.kind is Kind.DEADLOCK else LaunchError(finding)


def _writers(steps: list[Step], watch: Watch) -> list[Step]:
    return [
        step
        for step in steps
        for write in step.writes
        if write.buffer == watch.buffer and write.start < watch.stop and watch.start < write.start + write.bursts.extent
    ]
