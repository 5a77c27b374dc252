"""How far each launch has come, and what checkers of whole launches see of that."""

import heapq
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..core.operands import Region
from ..core.steps import BlockId, Step, StepRequest, Stop
from ..core.trials import Evidence, Trial
from ..dtypes import Array
from ..findings import Finding, FindingLog
from .admission import all_cores, groups_that_fit
from .launch import Launch
from .memory import GlobalMemory
from .ordering import BlockAccess, Ordering
from .rendezvous import Rendezvous
from .skeleton import Skeleton, skeleton_of


@dataclass
class Resident:
    """A block that has a core."""

    request: StepRequest
    cycle: int = 0  # when its last step ended, or it was woken
    stop: Stop | None = None  # what it waits for; None while it can step


class Explained(NamedTuple):
    """Bytes of a tensor whose values a finding already accounts for."""

    region: Region
    chosen: Array | None  # None for all
    by: Hashable  # the finding's key; None for the doubts that are on trial


@dataclass(eq=False)
class LaunchState:
    launch: Launch
    flags: Rendezvous
    started: int = 0  # groups
    resident: dict[BlockId, Resident] = field(default_factory=dict)
    cycles: dict[BlockId, int] = field(default_factory=dict)  # of the blocks that have ended
    work: Counter[BlockId] = field(default_factory=Counter)  # their cycles less those spent waiting for others
    last_needed: dict[BlockId, int] = field(default_factory=dict)  # the highest group that a block waited for
    writes: list[BlockAccess] = field(default_factory=list)  # to its outputs
    explained: list[Explained] = field(default_factory=list)
    instructions: int = 0  # of the blocks that have ended

    def writer_of(self, buffer: int, address: int) -> BlockAccess | None:
        """The last write to a byte of an output."""
        in_buffer = (each for each in reversed(self.writes) if each.access.region.buffer == buffer)
        return next((each for each in in_buffer if any(a <= address < b for a, b in each.access.spans)), None)

    @property
    def ended(self) -> bool:
        return self.started == self.launch.kernel.block_dim and not self.resident

    @property
    def skeleton(self) -> Skeleton:
        return skeleton_of(self.launch, self.last_needed)

    @property
    def estimated_cycles(self) -> int:
        """How long the launch would take with the chip to itself."""
        launch, by_group = self.launch, [0] * self.started
        for block, cycles in self.cycles.items():
            by_group[launch.group_of(block)] = max(by_group[launch.group_of(block)], cycles)
        busy_until = [0] * max(1, groups_that_fit(launch.group, all_cores(launch.kernel.chip)))
        for cycles in by_group:
            heapq.heapreplace(busy_until, busy_until[0] + cycles)
        return max(busy_until)


@dataclass(frozen=True)
class RunContext:
    launches: Mapping[int, Launch]
    memory: GlobalMemory
    ordering: Ordering
    log: FindingLog
    trial: Trial | None = None
    evidence: Evidence = field(default_factory=Evidence)
    repeated: bool = False  # it repeats another run, and will not be repeated itself

    def report(self, finding: Finding, block: BlockId) -> None:
        """Log a finding about one block, and say which."""
        self.log.add(self.located(finding, block), block)

    def located(self, finding: Finding, block: BlockId) -> Finding:
        return replace(finding, message=f"{self.launches[block.launch].kernel.name}, {block}: {finding.message}")


class LaunchObserver:
    """A checker that sees all blocks. One is made for each run of the scheduler."""

    def __init__(self, run: RunContext) -> None:
        self.run = run

    def launch_started(self, launch: Launch) -> None:
        """Its first blocks have cores."""

    def committing(self, step: Step) -> None:
        """The step's writes are about to reach global memory."""

    def committed(self, step: Step) -> None:
        """The step's writes have reached global memory. Steps come in an order that respects happens-before."""

    def launch_ended(self, state: LaunchState) -> None:
        """Its last block has returned."""
