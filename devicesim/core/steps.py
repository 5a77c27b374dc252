"""What passes between the scheduler and a block: its launch, a request to step, and what the step did."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import TYPE_CHECKING, Final, NamedTuple

from ..chips import Chip
from ..dtypes import Array, DataType
from ..errors import UnsupportedError
from ..findings import Finding, Where
from ..intervals import Span
from .operands import Bursts, Region
from .scattered import Runs, Scattered
from .state.clocks import Busy, Clock
from .trials import Evidence, Trial

if TYPE_CHECKING:
    from .events import BlockObserver, Use


class KernelType(IntEnum):
    AIV_ONLY = 0
    AIC_ONLY = 1
    MIX_AIV_HARD_SYNC = 2
    MIX_AIC_HARD_SYNC = 3
    MIX_AIV_1_0 = 4
    MIX_AIC_1_0 = 5
    MIX_AIC_1_1 = 6
    MIX_AIC_1_2 = 7

    @property
    def cores(self) -> "Cores":
        """What each unit of the block dim starts. Those blocks start together, and are called a group."""
        return _GROUPS[self]


class Cores(NamedTuple):
    cube: int
    vector: int


_GROUPS = {
    **dict.fromkeys((KernelType.AIV_ONLY, KernelType.MIX_AIV_HARD_SYNC, KernelType.MIX_AIV_1_0), Cores(0, 1)),
    **dict.fromkeys((KernelType.AIC_ONLY, KernelType.MIX_AIC_HARD_SYNC, KernelType.MIX_AIC_1_0), Cores(1, 0)),
    KernelType.MIX_AIC_1_1: Cores(1, 1),
    KernelType.MIX_AIC_1_2: Cores(1, 2),
}


class BlockId(NamedTuple):
    launch: int
    cube: bool
    number: int  # what get_block_idx returns

    def __str__(self) -> str:
        return f"{'cube ' if self.cube else ''}block {self.number}"


@dataclass(frozen=True)
class Kernel:
    """All that a core needs to run a block of one launch."""

    name: str
    program: Callable[[Sequence[Region]], None]  # called with `tensors`
    tensors: tuple[Region, ...]
    block_dim: int
    kernel_type: KernelType
    chip: Chip
    seed: int
    observers: tuple[type["BlockObserver"], ...]
    work_limit: int
    auto_sync: bool = True
    insert_sync: bool = False
    trial: Trial | None = field(default=None, kw_only=True)  # None in the run that counts
    declared_ub: int | None = None  # bytes, if the tiling has called SetLocalMemorySize


class StepRequest(NamedTuple):
    block: BlockId
    ai_core: int
    cycle: int = 0  # when what the block waited for arrived, by estimate
    heard: Sequence[int] = ()  # the block's own instructions that were done by then, for each pipe
    alone: bool = False  # nothing else can run, so a polling block need not give way, and a pipe waits by itself
    flag: int = 0  # the cross-core flag that has woken it
    deliveries: Sequence["Delivery"] = ()  # those that the flag which has woken it follows


class AccessKind(IntEnum):
    READ = 0
    WRITE = 1
    ATOMIC = 2
    CACHED_READ = 3  # a scalar read, dated at the time when its cache line was filled
    WRITE_BACK = 4  # scalar writes as they leave the cache, dated from the fill of their line
    LINE_WRITE_BACK = 5  # the whole line that leaves with them


READS: Final = (AccessKind.READ, AccessKind.CACHED_READ)
PUBLISHING: Final = (AccessKind.WRITE, AccessKind.ATOMIC, AccessKind.WRITE_BACK)  # what another core's poll can see


class Access(NamedTuple):
    """Accesses to global memory that share a line of source and a place in the order of things."""

    region: Region
    kind: AccessKind
    pipe: int
    site: Where
    acquired: int  # how many of the block's acquires come before them
    number: int  # that of the last instruction among them
    published: Clock  # what a block learns by polling their bytes
    spans: list[Span] | Runs


class Origin(NamedTuple):
    """Where junk was first read."""

    site: Where
    region: Region
    start: int
    stop: int
    flaw: str = "which nothing has written"
    fix: str = ""  # if the flaw calls for one of its own

    def __str__(self) -> str:
        return f"{self.region.describe(self.start, self.stop)}, {self.flaw}"


class Atomic(NamedTuple):
    operation: str  # add, max or min
    dtype: DataType


@dataclass(slots=True)
class Write:
    buffer: int
    start: int
    shape: Bursts | Scattered | None  # None if it has no holes, and then `data` may grow
    data: bytearray
    site: Where
    atomic: Atomic | None = None
    junk: bytes | None = None  # the state of each byte of `data`, if any is junk
    origin: Origin | None = None

    @property
    def bursts(self) -> Bursts | Scattered:
        return self.shape or Bursts(1, len(self.data))


class Delivery(NamedTuple):
    """A write to a memory of another block of the same AI core, by instruction `number` of the sender's `pipe`."""

    sender: BlockId
    receiver: BlockId
    region: Region
    start: int
    bursts: Bursts
    data: Array
    junk: Sequence[tuple[Origin, Array]]  # the bits of `data` that come from each
    pipe: int
    number: int
    after: Clock  # what was done before it
    site: Where

    @property
    def key(self) -> Hashable:
        return self.sender, self.pipe, self.number, self.receiver, self.start


class Arrival(NamedTuple):
    """A delivery has reached its block, where it counts as instruction `number` of `pipe`."""

    key: Hashable
    pipe: int
    number: int
    earlier: list["Use"]  # the latest of its bytes
    changes: bool  # any of them


class Scope(IntEnum):
    """Who takes part in a cross-core flag. The first four are the hardware's mode numbers."""

    ALL = 0
    VECTOR_PAIR = 1
    AI_CORE = 2
    PEER = 4
    NEXT_BLOCK = 5


class Signal(NamedTuple):
    scope: Scope
    flag: int
    published: Clock
    site: Where


class Watch(NamedTuple):
    buffer: int
    start: int
    stop: int


class Pause(Enum):
    """Why a step ended."""

    ENDED = "ended"
    HALTED = "halted"  # the block cannot go on, and `failure` says why
    FULL = "full"  # it can go on at once: it has written as much as one step carries, or lets the others catch up
    TURN = "turn"  # it can go on in a round of its own, where an atomic update sees all those before it
    FLAG = "flag"  # it waits for the cross-core `flag`
    MEMORY = "memory"  # it waits for a write to `watch`
    POLLING = "polling"  # it has read `watch` again and found it unchanged


@dataclass(frozen=True)
class Stop:
    reason: Pause
    site: Where = ("", 0)
    call: str = ""  # what the block waits in, in the user's words
    flag: int = 0
    watch: Watch | None = None
    other_flags: Sequence[int] = ()  # that single pipes wait for; any of them wakes it too
    one_pipe: bool = False  # only one pipe waits for `flag`, so the rest of the core could go on
    failure: Finding | UnsupportedError | None = None
    traceback: tuple[tuple[str, int, str], ...] = ()  # file, line and function, if the kernel raised


@dataclass(slots=True)
class Step:
    block: BlockId
    stop: Stop = Stop(Pause.ENDED)
    writes: list[Write] = field(default_factory=list)
    accesses: list[Access] = field(default_factory=list)
    polls: list[Watch] = field(default_factory=list)  # each is one acquire
    signals: list[Signal] = field(default_factory=list)
    deliveries: list[Delivery] = field(default_factory=list)
    arrivals: list[Arrival] = field(default_factory=list)
    last_uses: Mapping[int, list["Use"]] | None = None  # by memory, at the end of a block that may get deliveries
    findings: list[Finding] = field(default_factory=list)
    busy: list[Busy] = field(default_factory=list)
    printed: list[str] = field(default_factory=list)
    evidence: Evidence | None = None
    instructions: int = 0  # that the block has issued so far
    cycle: int = 0
