"""A kernel as it waits in a stream."""

import functools
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum

from ..core.operands import Region
from ..core.steps import BlockId, Cores, Kernel
from ..findings import Site


class ScheduleMode(StrEnum):
    NORMAL = "normal"  # blocks start one by one as cores come free
    BATCH = "batch"  # nothing starts until all blocks can


class Role(Enum):
    """What a tensor is to its launch."""

    INPUT = "input"
    OUTPUT = "output"  # every byte must end up written, and free of junk
    LIKELY_OUTPUT = "likely output"  # the same, but a case that writes another output may have no use for this one
    WORKSPACE = "workspace"  # nobody can look at it once the launch has ended
    # The host or a later launch may look at it: junk counts only if they do, and a doubt that reaches it is an error.
    KEPT = "kept"
    UNDECLARED = "undeclared"  # what is written to it must be free of junk


OUTPUT_ROLES = (Role.OUTPUT, Role.LIKELY_OUTPUT)


@dataclass(frozen=True)
class Provenance:
    """Where a launch came from, for reports. None of it affects execution."""

    batch_fix: str  # how its author would turn batch mode on
    batch_site: Site | None = None
    tiling_key: int | None = None
    workspace_bytes: int = 0
    command: tuple[str, ...] = ()  # the command line that makes it, without --streams
    tiling_data: Mapping[str, object] | None = None

    def command_on(self, streams: int) -> str:
        # The option goes before the operands, since `exec` hands all that follows them to the script.
        words = [*self.command[:2], "--streams", str(streams), *self.command[2:]]
        return shlex.join(words) if self.command else ""

    @property
    def fix(self) -> str:
        return f"{self.batch_fix} ({self.batch_site})" if self.batch_site else self.batch_fix


@dataclass(frozen=True, eq=False)
class Launch:
    number: int
    stream: int
    position: int  # in its stream, from 1
    after: Mapping[int, int]  # for each stream, how many of its launches end before this one starts
    kernel: Kernel
    mode: ScheduleMode
    roles: tuple[Role, ...]  # of kernel.tensors
    provenance: Provenance

    def follows(self, other: "Launch") -> bool:
        return self.after.get(other.stream, 0) >= other.position

    @property
    def group(self) -> Cores:
        return self.kernel.kernel_type.cores

    def blocks_of(self, group: int) -> list[BlockId]:
        cube, vector = self.group
        return [BlockId(self.number, True, group)] * cube + [
            BlockId(self.number, False, group * vector + sub) for sub in range(vector)
        ]

    def group_of(self, block: BlockId) -> int:
        return block.number if block.cube else block.number // self.group.vector

    @functools.cached_property
    def outputs(self) -> frozenset[Region]:
        """With those that may be written in place, or in part."""
        roles = (*OUTPUT_ROLES, Role.UNDECLARED)
        return frozenset(each for each, role in zip(self.kernel.tensors, self.roles, strict=True) if role in roles)

    @property
    def title(self) -> str:
        key = self.provenance.tiling_key
        return self.kernel.name if key is None else f"{self.kernel.name}, key {key}"
