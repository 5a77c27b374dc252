"""The device that a host program launches kernels on."""

import contextlib
import itertools
import os
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from types import TracebackType
from typing import Any, Final, Self

from ..checks import BLOCK_CHECKS, LAUNCH_CHECKS, PERFORMANCE_CHECKS
from ..chips import DEFAULT_CHIP, Chip, load_chip
from ..core.operands import Region
from ..core.progress import DEFAULT_WORK_LIMIT
from ..core.steps import Kernel, KernelType
from ..errors import DevicesimError, EngineError, InputError, LaunchError, UnsupportedError
from ..explanations.explanation import Explanation
from ..explanations.past import History
from ..findings import FindingLog, Kind, one_for_each_cause
from ..scheduler.admission import empty_timeline
from ..scheduler.engine import engine_provider
from ..scheduler.launch import Launch, Provenance, Role, ScheduleMode
from ..scheduler.memory import GlobalMemory
from ..scheduler.scheduler import Outcome
from ..scheduler.state import LaunchObserver, LaunchState, RunContext
from ..scheduler.strategies import make_strategy
from ..scheduler.strategies.base import Strategy
from ..scheduler.strategies.recorded import Recording
from .executor import Executor
from .host_memory import HostMemory, host_array
from .indices import flat_index
from .result import LaunchRecord, Result
from .rivals import rivals_of
from .silencing import silenced
from .skeletons import model_of
from .streams import Event, Positions, Stream, latest

MAX_BLOCK_DIM: Final = 65535
MAX_STREAMS: Final = 512

_entered: list["Device"] = []
device_listeners: list[Callable[["Device"], None]] = []  # each is told of every new device
# Each is told whenever a device has queued or run launches, with the findings and launches that are new.
progress_listeners: list[Callable[["Device", Result], None]] = []


@dataclass(frozen=True)
class LaunchRequest:
    """What a front end knows of a launch."""

    name: str
    program: Callable[[Sequence[Region]], None]
    tensors: tuple[Region, ...]
    roles: tuple[Role, ...]
    block_dim: int
    kernel_type: KernelType
    mode: ScheduleMode
    provenance: Provenance
    auto_sync: bool = True
    insert_sync: bool = False
    declared_ub: int | None = None  # bytes, if the tiling has called SetLocalMemorySize


@dataclass
class Ticket:
    """What a front end keeps of a launch."""

    number: int
    done: Event
    state: LaunchState | None = None  # once it has run


class Device:
    """One emulated chip.

    Launches are asynchronous: they run when a stream, an event or the device is synchronized, and that call raises
    `DeadlockError` or `LaunchError` if they cannot end. Every other finding is collected for `result`.
    With `streams` above 1, each launch competes with copies of itself, on other streams and private tensors.
    As a context manager it is the device of kernels launched without a stream, and synchronizes on leaving.
    With `history` it keeps a copy of every launch's tensors, so that `explain` can go back beyond the last launches.
    """

    def __init__(
        self,
        soc: str | os.PathLike[str] | Chip = DEFAULT_CHIP,
        *,
        engine: str = "ray",
        address: str | None = None,
        strategy: str | Strategy = "adversarial",
        seed: int = 0,
        streams: int = 1,
        work_limit: int = DEFAULT_WORK_LIMIT,
        perf: bool = False,
        history: bool = False,
    ) -> None:
        if not 0 <= seed < 1 << 63:
            raise InputError(f"the seed is {seed}; expected 0 to 2**63 - 1")
        self._rivals = check_streams(streams) - 1
        self.chip = load_chip(soc)
        self.seed = seed
        self._work_limit = work_limit
        self._strategy = Recording(make_strategy(strategy, seed) if isinstance(strategy, str) else strategy)
        self._engine_name = engine
        self._engine = engine_provider(engine).open(address)
        self._memory = GlobalMemory()
        self.host_memory = HostMemory(self._memory, seed)
        self.log = FindingLog()
        self.notes: list[str] = []  # for the result
        self._streams: list[Stream] = []
        self._pending: list[Launch] = []
        self._explored = False  # the pending launches have already been tried together
        self._host_knows: Positions = {}
        self._numbers = itertools.count()
        self._records: dict[int, LaunchRecord] = {}
        self._timeline = empty_timeline(self.chip)
        self._tickets: dict[int, Ticket] = {}
        self._refusal: DevicesimError | None = None
        self._compared: set[int] = set()  # launches
        self._history = History(keeps_all=history)
        checks = LAUNCH_CHECKS + PERFORMANCE_CHECKS * perf
        self._executor = Executor(self.chip, seed, self._engine, self._memory, self._strategy, checks, self._history)
        self.default_stream = Stream(self, 0)
        self.command: tuple[str, ...] = ()  # the command line that is running, for findings to quote
        for listener in device_listeners:
            listener(self)

    def __enter__(self) -> Self:
        _entered.append(self)
        return self

    def __exit__(self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None) -> None:
        _entered.remove(self)
        if kind is None:
            self.synchronize()

    def stream(self) -> Stream:
        """A new stream. It has no ordering with any other, the default stream included."""
        self._streams.append(Stream(self, len(self._streams) + 1))
        return self._streams[-1]

    def synchronize(self) -> None:
        self.wait_for(latest(*({launch.stream: launch.position} for launch in self._pending)))

    def result(self, ignore: Collection[Kind] = ()) -> Result:
        """The findings and launches so far. Pending launches are run first, and their failure is in the result."""
        with contextlib.suppress(LaunchError, UnsupportedError, EngineError):
            self.synchronize()
        findings = one_for_each_cause(self.log.findings())
        if any(finding.kind is Kind.DEADLOCK for finding in findings):
            hung = {site for finding in findings if finding.kind is Kind.DEADLOCK for site in finding.sites}
            # The warning only predicts what has now happened.
            findings = tuple(f for f in findings if f.kind is not Kind.SYNC_WITHOUT_BATCH or hung.isdisjoint(f.sites))
        launches = tuple(record for _, record in sorted(self._records.items()))
        result = Result(
            findings, launches, self.chip.name, self._engine_name, self._engine.actors, refusal=self._refusal
        )
        compared = bool(launches) and self._records.keys() <= self._compared
        notes = tuple(dict.fromkeys(self.notes))
        return silenced(replace(result, timeline=self._timeline, compared=compared, notes=notes), ignore)

    def explain(self, array: Any, index: int | Sequence[int] = (), *, name: str = "") -> Explanation:
        """How an element of a kernel's array came to be. The launches are run again, so their inputs must be intact."""
        from ..explanations.follow import explain  # other runs have no use for it

        self.synchronize()
        array = host_array(name or "the array", array)
        flat = flat_index(name or "the array", array.shape, index)
        return explain(self._history.runs, self._engine, array, flat, self.host_memory.layouts, name)

    def take_result(self) -> Result:
        """The result, which then starts afresh."""
        result = self.result()
        self.log, self.notes, self._records, self._refusal = FindingLog(), [], {}, None
        self._timeline = empty_timeline(self.chip)
        return result

    @property
    def choices(self) -> Sequence[int]:
        """The schedule so far, as a replay file keeps it."""
        return self._strategy.choices

    @property
    def pending(self) -> int:
        return len(self._pending)

    def is_pending(self, launch: int) -> bool:
        return launch in self._tickets

    def observe(self, observer: Callable[[RunContext], LaunchObserver]) -> None:
        """One is made for each run of the scheduler from now on, as the checkers are."""
        self._executor.checks = (*self._executor.checks, observer)

    def cancel(self) -> None:
        """Drop the launches that have not run."""
        self._pending, self._tickets = [], {}

    @contextlib.contextmanager
    def preparing(self) -> Iterator[None]:
        """Around all that a front end does to launch. If that fails, the result is not clean, whoever catches it."""
        try:
            yield
        except LaunchError as error:
            self.log.add(error.finding)
            raise
        except Exception as error:
            refusal = error if isinstance(error, DevicesimError) else InputError(f"a launch was refused: {error}")
            self._refusal = self._refusal or refusal
            raise

    def note_compared(self, ticket: Ticket) -> None:
        """Every output of that launch has been held against expected values."""
        self._compared.add(ticket.number)

    def submit(self, stream: Stream, request: LaunchRequest) -> Ticket:
        if not 1 <= request.block_dim <= MAX_BLOCK_DIM:
            raise InputError(f"{request.name} has block dim {request.block_dim}; expected 1 to {MAX_BLOCK_DIM}")
        kernel = Kernel(
            request.name,
            request.program,
            request.tensors,
            request.block_dim,
            request.kernel_type,
            self.chip,
            self.seed,
            BLOCK_CHECKS,
            self._work_limit,
            request.auto_sync,
            request.insert_sync,
            request.declared_ub,
        )
        after = latest(stream.work, self._host_knows)
        position = after.get(stream.number, 0) + 1
        launch = Launch(
            next(self._numbers), stream.number, position, after, kernel, request.mode, request.roles, request.provenance
        )
        stream.work = {**after, stream.number: position}
        self._pending.append(launch)
        self.host_memory.launched()
        self._explored = False
        for listener in progress_listeners:
            listener(self, Result(chip=self.chip.name))
        return self._tickets.setdefault(launch.number, Ticket(launch.number, stream.record()))

    def wait_for(self, work: Positions) -> None:
        """Run the launches up to these positions. Others stay pending, since later launches may overlap them."""
        needed = [launch for launch in self._pending if launch.position <= work.get(launch.stream, 0)]
        self._host_knows = latest(self._host_knows, work)
        if not needed:
            return
        ran, found, recorded = self._pending, len(self.log), len(self._records)
        try:
            outcome = self._explore(needed)
            ran = ran if outcome.failure else [state.launch for state in outcome.states]
            self._publish(outcome)
            self._history.keep()
        except DevicesimError as error:
            if isinstance(error, LaunchError):
                self.log.add(error.finding)
            else:
                self._refusal = error
            raise error.with_traceback(None) from None
        finally:
            self._memory.keep()
            for launch in ran:
                self._tickets.pop(launch.number, None)
            self._pending = [launch for launch in self._pending if launch.number in self._tickets]
            for listener in progress_listeners:
                launches = tuple(itertools.islice(self._records.values(), recorded, None))
                news = one_for_each_cause(self.log.findings(found))
                listener(self, Result(news, launches, self.chip.name, self._engine_name))
            if not self._pending:
                self.host_memory.release()

    def _explore(self, needed: list[Launch]) -> Outcome:
        """Try all pending launches together, then leave memory as the run that counts leaves it."""
        pending = self._pending
        if self._explored or (len({launch.stream for launch in pending}) == 1 and not self._rivals):
            return self._executor.run(needed, self.log)
        everything_needed = len(needed) == len(pending)
        pending = [*pending, *rivals_of(pending, self._rivals, len(self._streams) + 1, self._numbers, self._memory)]
        self._memory.checkpoint()
        together = self._executor.run(pending, self.log)
        if together.failure:
            return together
        self._explored = True
        again = self._strategy.tries_again(model_of(together.states, self.chip))
        if not again and everything_needed:
            return together
        self._memory.roll_back()
        return self._executor.run(pending if again else needed, self.log)

    def _publish(self, outcome: Outcome) -> None:
        self._timeline.append(outcome.timeline)
        self._records |= {state.launch.number: _record(state) for state in outcome.states}
        for state in outcome.states:
            if ticket := self._tickets.get(state.launch.number):
                ticket.state = state
        sys.stdout.write("".join(text for launch, text in outcome.printed if launch in self._tickets))
        if outcome.failure:
            raise outcome.failure


def check_streams(streams: int) -> int:
    if not 1 <= streams <= MAX_STREAMS:
        raise InputError(f"streams is {streams}; expected 1 to {MAX_STREAMS}")
    return streams


def entered_device() -> Device | None:
    """The device of the innermost `with` block."""
    return _entered[-1] if _entered else None


def _record(state: LaunchState) -> LaunchRecord:
    launch, origin = state.launch, state.launch.provenance
    return LaunchRecord(
        launch.kernel.name,
        launch.stream,
        origin.tiling_key or 0,
        launch.kernel.block_dim,
        launch.mode,
        origin.workspace_bytes,
        state.estimated_cycles if state.ended else 0,
        state.ended,
        max(state.work.values(), default=0),
    )
