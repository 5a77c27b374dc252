"""A launch's sync skeleton: all that matters about it to the other launches on the chip.

Groups start in rising order (inferred), and running a block never holds another one up. So once every started block has
run as far as it can, the cores that a launch still holds depend only on how many groups it has started.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate

from ..core.steps import BlockId, Cores
from .launch import Launch, ScheduleMode


@dataclass(frozen=True)
class Skeleton:
    group: Cores
    batch: bool
    held: tuple[Cores, ...]  # by the number of groups started, from none to all

    @property
    def block_dim(self) -> int:
        return len(self.held) - 1


def skeleton_of(launch: Launch, last_needed: Mapping[BlockId, int]) -> Skeleton:
    """From a run in which each block was seen to wait, directly or not, for groups up to `last_needed`."""
    changes = {cube: [0] * (launch.kernel.block_dim + 1) for cube in (True, False)}
    for block, needed in last_needed.items():
        if needed > (own := launch.group_of(block)):
            changes[block.cube][own + 1] += 1
            changes[block.cube][needed + 1] -= 1
    held = tuple(map(Cores, accumulate(changes[True]), accumulate(changes[False])))
    return Skeleton(launch.group, launch.mode is ScheduleMode.BATCH, held)
