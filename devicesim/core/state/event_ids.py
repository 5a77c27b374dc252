"""The event ids that a TPipe hands out, to queues and to the kernel alike. A literal id goes past it."""

from heapq import heappop, heappush
from typing import TYPE_CHECKING

from ...findings import Kind
from ...isa.pipes import EVENT_IDS, PIPE_NAMES
from .flags import Flag

if TYPE_CHECKING:
    from ..core import Core


class EventIds(dict[int, Flag]):
    """Those of one event, each with its flag. The lowest free one is given out first."""

    def __init__(self, core: "Core", source: int, target: int) -> None:
        self._core = core
        self.source = source
        self.target = target
        self.free = list(range(EVENT_IDS))  # a heap
        self._reserved: set[int] = set()  # by the kernel itself

    def __missing__(self, event_id: int) -> Flag:
        flag = self[event_id] = self._core.flags.flag(self.source, self.target, event_id)
        flag.event_id, flag.pool = event_id, self.free
        return flag

    def __str__(self) -> str:
        return f"{PIPE_NAMES[self.source]}_{PIPE_NAMES[self.target]}"

    def fetch(self) -> int:
        """It stays free, so a second call returns the same one."""
        if not self.free:
            self._core.halt(Kind.QUEUE_MISUSE, self._all_taken, fix="call release_event_id, or free_all_event")
        return self.free[0]

    def reserve(self) -> int:
        self._reserved.add(self.fetch())
        return heappop(self.free)

    def release(self, event_id: int) -> None:
        if event_id in self._reserved:
            self._reserved.remove(event_id)
            heappush(self.free, event_id)
        elif self._core.in_range("the event id", event_id, EVENT_IDS - 1) and event_id not in self.free:
            message = f"release_event_id of id {event_id} of {self}, which a queue holds"
            self._core.report(Kind.QUEUE_MISUSE, message, fix="release only what alloc_event_id has returned")

    def overdraw(self) -> Flag:
        """For a queue that finds none free: a flag that no device has, so that the run can go on."""
        pool = self._core.events
        if not pool.overdrawn:  # the same queues then run out at their other calls, and on the way back
            pool.overdrawn = True
            why = "a queue holds one for each buffer that is enqued, or is freed and not allocated again"
            fix = "call free_all_event on a queue that is done with, merge queues, or use a TBuf with flags"
            self._core.report(Kind.QUEUE_MISUSE, f"{self._all_taken}: {why}", fix=fix)
        return Flag(self.source, self.target, "of a queue")

    @property
    def _all_taken(self) -> str:
        return f"all {EVENT_IDS} event ids of {self} are taken"


class EventPool(dict[tuple[int, int], EventIds]):
    """By the pipe that sets and the pipe that waits."""

    def __init__(self, core: "Core") -> None:
        self._core = core
        self.overdrawn = False

    def __missing__(self, pipes: tuple[int, int]) -> EventIds:
        return self.setdefault(pipes, EventIds(self._core, *pipes))

    def order(self, source: int, target: int) -> None:
        """Set and wait on a fetched id, as the toolkit's calls do inside."""
        ids = self[source, target]
        self._core.flags.set_and_wait(ids[ids.fetch()])
