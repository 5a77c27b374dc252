"""What a core announces as it runs. Checkers of one block subclass `BlockObserver`."""

from typing import TYPE_CHECKING, Any, NamedTuple

from ..dtypes import DataType
from ..findings import Where
from ..intervals import Span
from .operands import Region, Shape
from .steps import AccessKind, Origin, Watch

if TYPE_CHECKING:
    from .core import Core


class Wrapped(NamedTuple):
    """An integer that did not fit its type, or that comes from one."""

    site: Where
    exact: int
    dtype: DataType
    now: int | None = None  # after further arithmetic: what exact integers would have given for this value


class LoadedScalar(NamedTuple):
    """A scalar that was read from global memory, by instruction `number` of `pipe`."""

    watch: Watch
    pipe: int
    number: int


# What a run-time scalar remembers of its past.
Mark = Origin | Wrapped | LoadedScalar


BRANCH, MASK = "a branch", "a mask"  # as the purposes of a scalar


class Scalar(NamedTuple):
    value: Any
    mark: Mark | None = None
    junk_bits: int = -1  # if the mark is an `Origin`


class Use(NamedTuple):
    """One operand of instruction `number` of `pipe`: all bytes from `start` to `stop`, or the runs of `shape`."""

    pipe: int
    number: int
    kind: AccessKind
    site: Where
    start: int
    stop: int
    shape: Shape


class BlockObserver:
    """One is made for each block. The instruction in question is at `core.site`, and is the last one of its pipe."""

    def __init__(self, core: "Core") -> None:
        self.core = core

    def local_access(self, pipe: int, kind: AccessKind, region: Region, start: int, stop: int, shape: Shape) -> None:
        """Bytes of the region's memory between `start` and `stop` are touched: all of them, or the runs of `shape`."""

    def global_access(self, pipe: int, kind: AccessKind, region: Region, start: int, stop: int, shape: Shape) -> None:
        """The same for global memory. Accesses on the scalar pipe go through the data cache."""

    def cache_access(self, pipe: int, kind: AccessKind, region: Region, start: int, stop: int, shape: Shape) -> None:
        """As `global_access`, but only from the block's first use of the data cache."""

    def unordered(self, earlier: Use, later: Use, region: Region, shared: Span, again: bool) -> None:
        """Nothing makes the current instruction wait for one that it depends on; `again` if a write between did not."""

    def line_dropped(self, buffer: int, line: int, written_back: bool) -> None:
        """The cache line that starts at byte `line` leaves the scalar data cache."""

    def scalar_used(self, mark: Mark, value: float, purpose: str) -> None:
        """A scalar with a past is used as `purpose`: an address, a length or a branch."""

    def block_ended(self) -> None:
        """The kernel has returned."""
