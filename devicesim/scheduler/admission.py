"""When blocks may start, and on which cores. The scheduler and the deadlock search share these rules."""

from bisect import insort

from ..chips import Chip
from ..core.steps import BlockId, Cores
from .timeline import Seat, Timeline


def all_cores(chip: Chip) -> Cores:
    return Cores(chip.ai_cores, chip.vector_cores)


def empty_timeline(chip: Chip) -> Timeline:
    counts = zip((True, False), all_cores(chip), strict=True)
    return Timeline(chip.mhz, [Seat(cube, number) for cube, count in counts for number in range(count)])


def groups_that_fit(group: Cores, cores: Cores) -> int:
    return min(have // need for have, need in zip(cores, group, strict=True) if need)


def groups_to_start(group: Cores, block_dim: int, batch: bool, started: int, free: Cores, chip: Cores) -> int:
    """How many groups of a launch start if it is given cores now; 0 if it must wait.

    A batch launch that is larger than the chip waits for the whole chip, and then goes on as a normal one (inferred).
    """
    if started == block_dim:
        return 0
    wanted = max(1, min(block_dim, groups_that_fit(group, chip))) if batch and not started else 1
    return wanted if groups_that_fit(group, free) >= wanted else 0


class Seats:
    """The idle cores. Vector cores 2n and 2n + 1 and cube core n make up AI core n."""

    def __init__(self, chip: Chip) -> None:
        self._free = {True: list(range(chip.ai_cores)), False: list(range(chip.vector_cores))}
        self._taken: dict[BlockId, int] = {}

    @property
    def free(self) -> Cores:
        return Cores(len(self._free[True]), len(self._free[False]))

    def take(self, block: BlockId, beside: int | None) -> int:
        """Seat the block, in AI core `beside` if that has room, and return its AI core."""
        free = self._free[block.cube]
        seat = free[0] if beside is None else next((each for each in free if each // 2 == beside), free[0])
        free.remove(seat)
        self._taken[block] = seat
        return seat if block.cube else seat // 2

    def seat_of(self, block: BlockId) -> Seat:
        return Seat(block.cube, self._taken[block])

    def give_back(self, block: BlockId) -> None:
        insort(self._free[block.cube], self._taken.pop(block))
