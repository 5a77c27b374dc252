"""The queues that hand buffers from pipe to pipe."""

import itertools
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

from ...findings import Kind, Site, plural
from ...isa.enums import TPosition
from ...isa.memories import Route
from ...isa.pipes import V
from ..operands import Region
from .flags import Flag

if TYPE_CHECKING:
    from ..core import Core


def _line_is_known() -> None:
    """A front end for which the current line is costly to find passes a function that sets it."""


class Slot:
    """One buffer, as a rule of a queue."""

    __slots__ = ("free", "freed", "lent_by", "owned", "position", "ready", "region", "user_tag")

    def __init__(self, region: Region, position: TPosition, producer: int = V, consumer: int = V) -> None:
        self.region = region
        self.position = position
        self.ready = Flag(producer, consumer, "of a queue")
        self.free = Flag(consumer, producer, "of a queue")
        self.owned: tuple[str, int] | None = None  # where it was allocated, until it is freed
        self.lent_by: Queue | None = None  # while the kernel has it: allocated, and not in the queue
        self.freed = False  # the next owner has a flag to wait for
        self.user_tag = 0


class Queue:
    """Its flags follow from its position, whatever pipes really use the buffers."""

    def __init__(self, core: "Core", route: Route, depth: int) -> None:
        self._core = core
        self._flags = core.flags
        self.route = route
        self.depth = depth
        self.slots: list[Slot] = []
        self.waiting: deque[Slot] = deque()
        self.fill([])

    def fill(self, slots: list[Slot]) -> None:
        for slot in self.slots:
            slot.lent_by = None
        self.slots = slots
        self.waiting.clear()
        self._in_turn = itertools.cycle(slots)
        self._room = self.depth or len(slots)

    def await_freed(self) -> None:
        for slot in self.slots:
            if slot.freed:
                slot.freed = False
                self._flags.wait(slot.free)

    def allocate(self) -> Slot:
        for _ in self.slots:
            slot = next(self._in_turn)
            if slot.owned is None:
                slot.owned, slot.lent_by = self._core.site, self
                if slot.freed:
                    slot.freed = False
                    self._flags.wait(slot.free)
                return slot
        return self._exhausted()

    def _exhausted(self) -> NoReturn:
        slots = self.slots
        if not slots:
            self._core.halt(Kind.QUEUE_MISUSE, "alloc_tensor on a queue with no buffers", fix="call init_buffer first")
        self._core.halt(
            Kind.QUEUE_MISUSE,
            f"alloc_tensor waits for ever: the queue has {plural(len(slots), 'buffer')} and none is free",
            self._core.here("waits"),
            *dict.fromkeys(Site(*slot.owned, "allocated, not freed") for slot in slots if slot.owned),
            fix="call free_tensor when a tensor is done with, or give the queue more buffers",
        )

    def enqueue(self, slot: Slot | None, route: Route | None = None) -> None:
        """A `route` chooses the pipes of the flag that the next `dequeue` waits for."""
        if slot is None or slot.lent_by is not self:
            self._misuse("enque", slot)
            return
        if self.waiting and len(self.waiting) >= self._room:
            message = f"enque on a full queue: its depth is {self.depth}"
            self._core.report(Kind.QUEUE_MISUSE, message, fix="deque first, or raise the depth")
        if route and (route.producer, route.consumer) != (slot.ready.source, slot.ready.target):
            slot.ready = Flag(route.producer, route.consumer, "of a queue")
        slot.lent_by = None
        self.waiting.append(slot)
        self._flags.set(slot.ready)

    def dequeue(self, note_line: Callable[[], None] = _line_is_known) -> Slot:
        if self._flags.stalled:
            note_line()
        if not self.waiting:
            note_line()
            self._core.halt(Kind.QUEUE_MISUSE, "deque on an empty queue", fix="enque the tensor first")
        slot = self.waiting.popleft()
        slot.lent_by = self
        self._flags.wait(slot.ready)
        return slot

    def release(self, slot: Slot | None, note_line: Callable[[], None] = _line_is_known) -> None:
        if slot is None or slot.lent_by is not self:
            note_line()
            self._misuse("free_tensor", slot)
            return
        slot.owned = slot.lent_by = None
        slot.freed = True
        self._flags.set(slot.free)

    def _misuse(self, call: str, slot: Slot | None) -> None:
        if slot is None or slot not in self.slots:
            problem = "that this queue did not allocate"
        else:
            problem = "that is already freed" if slot.owned is None else "that is still in the queue"
        self._core.report(Kind.QUEUE_MISUSE, f"{call} of a tensor {problem}")
