"""Happens-before among the host's calls and the tasks of its streams, and what each of them touches."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from ...core.operands import Region
from ...core.scattered import rows_of
from ...core.steps import AccessKind, Step
from ...dtypes import Array
from ...findings import Where
from ...host.streams import Positions
from ...scheduler.launch import Launch
from ...scheduler.state import LaunchObserver, LaunchState, RunContext
from .allocations import Allocation, JunkWrite
from .process import Frames

HOST: Final = -1  # the host's own calls count as a stream


class Use(NamedTuple):
    verb: str  # reads, writes or frees
    spans: Array  # a start and a stop in each row, ascending
    line: Where | None = None  # in a kernel
    is_atomic: bool = False


@dataclass(eq=False)
class Task:
    """A launch, a copy or a call that frees."""

    title: str
    caller: Frames
    stream: int
    clock: Positions  # for each stream, how many of its tasks end no later than this one
    uses: dict[Allocation, list[Use]] = field(default_factory=lambda: defaultdict(list))
    # Of a launch:
    tensors: dict[Region, Allocation] | None = None
    stale: frozenset[Allocation] = frozenset()  # those that were freed before it was made
    host_pointers: Sequence[str] = ()  # the names of such arguments
    has_run: bool = False
    cycles: int = 0

    def is_within(self, clock: Positions) -> bool:
        return clock.get(self.stream, 0) >= self.clock[self.stream]


class UseRecorder(LaunchObserver):
    """Tells the tasks of launches what their blocks have touched."""

    def __init__(self, tasks: Mapping[int, Task], run: RunContext) -> None:
        super().__init__(run)
        self._tasks = {} if run.trial else tasks  # a trial is on memory of its own

    def launch_started(self, launch: Launch) -> None:
        if task := self._tasks.get(launch.number):
            task.uses.clear()  # of a run that was rolled back

    def committed(self, step: Step) -> None:
        task = self._tasks.get(step.block.launch)
        if task is None or task.tensors is None:
            return
        for access in step.accesses:
            if (allocation := task.tensors.get(access.region)) and access.kind is not AccessKind.LINE_WRITE_BACK:
                verb = "reads" if access.kind in (AccessKind.READ, AccessKind.CACHED_READ) else "writes"
                task.uses[allocation].append(
                    Use(verb, rows_of(access.spans), access.site, access.kind is AccessKind.ATOMIC)
                )
        if suspects := [each for each in step.writes if each.origin or each.atomic]:
            by_buffer = {region.buffer: allocation for region, allocation in task.tensors.items()}
            for write in (each for each in suspects if each.buffer in by_buffer):
                stop = write.start + write.bursts.extent
                by_buffer[write.buffer].junk_writes.append(JunkWrite(write.start, stop, write.site, write.origin))

    def launch_ended(self, state: LaunchState) -> None:
        if task := self._tasks.get(state.launch.number):
            task.has_run, task.cycles = True, state.estimated_cycles
