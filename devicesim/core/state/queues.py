"""The queues that hand buffers from pipe to pipe."""

import itertools
from collections import deque
from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from typing import TYPE_CHECKING, NoReturn

from ...findings import Kind, Site, Where, plural
from ...isa.enums import TPosition
from ...isa.memories import Route
from ..operands import Region
from .flags import Flag

if TYPE_CHECKING:
    from ..core import Core

_IN_UB = (TPosition.VECIN, TPosition.VECOUT, TPosition.VECCALC)


def _line_is_known() -> None:
    """A front end for which the current line is costly to find passes a function that sets it."""


class Slot:
    """One buffer, as a rule of a queue."""

    __slots__ = ("flag", "holder", "own_flags", "owned", "position", "region", "user_tag")

    def __init__(self, region: Region, position: TPosition) -> None:
        self.region = region
        self.position = position
        self.owned: Where | None = None  # where it was allocated, until it is freed
        self.holder: object = self  # None while the kernel may not use it; else the queue that has lent it, if any
        self.flag: Flag | None = None  # what the next deque or allocation waits for
        self.own_flags: tuple[Flag, ...] = ()  # ready and free, if they are not drawn from the pool each time
        self.user_tag = 0


class Queue:
    """Its flags follow from its position, whatever pipes really use the buffers.

    These are the commonest calls of all. So each writes out how an id is drawn or returned, and the set or the wait
    while no pipe is stalled and the flag is as it should be.
    """

    def __init__(self, core: "Core", route: Route, depth: int) -> None:
        self._core = core
        self._flags, self._stalled, self._clocks = core.flags, core.flags.stalled, core.clocks
        self.route = route
        _, self._producer, self._consumer = route
        self.depth = depth
        self.slots: list[Slot] = []
        self.waiting: deque[Slot] = deque()
        self._misused = False  # what only follows from a misuse is not reported
        self._wrong_frees: dict[Site, str] = {}  # with their messages; they are errors if the queue allocates again
        self.fill([])

    def fill(self, slots: list[Slot]) -> None:
        """Take these buffers in place of any earlier ones."""
        self.await_freed()
        self.report_unfreed()
        for slot in self.slots:
            slot.holder = slot.owned = None
        core, (_, producer, consumer) = self._core, self.route
        self.slots = slots
        self.waiting.clear()
        self._in_turn: Iterator[Slot] = itertools.cycle(slots)
        self._wrong_frees.clear()
        self._room = self.depth or len(slots)
        self._ready_ids, self._free_ids = core.events[producer, consumer], core.events[consumer, producer]
        for slot in slots:
            slot.holder = None
            if producer == consumer or core.architecture.queue_mutexes:
                slot.own_flags = Flag(producer, consumer, "of a queue"), Flag(consumer, producer, "of a queue")
            elif not self.depth:
                both = (self._ready_ids, self._free_ids)
                slot.own_flags = tuple(ids[heappop(ids.free)] if ids.free else ids.overdraw() for ids in both)

    def await_freed(self) -> None:
        for slot in self.slots:
            if slot.flag and slot.owned is None:
                self._flags.wait(slot.flag)
                if not slot.own_flags:
                    heappush(slot.flag.pool, slot.flag.event_id)
                slot.flag = None

    def report_unfreed(self) -> None:
        for slot in self.slots:
            if slot.owned and slot.holder is self and not self._misused and self.route.producer != self.route.consumer:
                self._core.warn(
                    Kind.QUEUE_MISUSE,
                    "a tensor is never freed",
                    "its queue did not run out of buffers",
                    Site(*slot.owned, "allocated"),
                    fix="call free_tensor, or use a TBuf for memory that is kept to the end",
                )

    def allocate(self) -> Slot:
        slot = next(self._in_turn, None)
        if slot is None or slot.owned is not None:
            slot = self._next_free()
        slot.owned = self._core.site
        slot.holder = self
        if (flag := slot.flag) is not None:
            if self._stalled or flag.mark is None or flag.behind:
                self._flags.wait(flag)
            else:
                self._clocks.learn(flag.target, flag.mark)
                flag.mark = None
                flag.passed += 1
            if not slot.own_flags:
                heappush(flag.pool, flag.event_id)
        return slot

    def _next_free(self) -> Slot:
        others = itertools.islice(self._in_turn, max(len(self.slots) - 1, 0))
        return next((slot for slot in others if slot.owned is None), None) or self._exhausted()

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
        """A `route` chooses other pipes for the flag. The `dequeue` must choose the same."""
        if slot is None or slot.holder is not self:
            self._misuse("enque", slot)
            return
        if self.waiting and len(self.waiting) >= self._room:
            self._misused = True
            message = f"enque on a full queue: its depth is {self.depth}"
            self._core.report(Kind.QUEUE_MISUSE, message, fix="deque first, or raise the depth")
        ids = self._ready_ids if route is None else self._core.events[route.producer, route.consumer]
        if slot.own_flags:
            flag = Flag(ids.source, ids.target, "of a queue") if route else slot.own_flags[0]
        else:
            flag = ids[heappop(ids.free)] if ids.free else ids.overdraw()
        slot.holder = None
        slot.flag = flag
        self.waiting.append(slot)
        if self._stalled or flag.mark is not None:
            self._flags.set(flag)
        else:
            flag.mark = self._clocks.mark(flag.source)
            flag.site = self._core.site

    def dequeue(self, note_line: Callable[[], None] = _line_is_known, route: Route | None = None) -> Slot:
        if not self.waiting:
            note_line()
            self._core.halt(Kind.QUEUE_MISUSE, "deque on an empty queue", fix="enque the tensor first")
        slot = self.waiting.popleft()
        slot.holder = self
        flag: Flag = slot.flag  # type: ignore[assignment]
        if route or flag.target != self._consumer or flag.source != self._producer:
            note_line()
            self._take_route(slot, flag, route or self.route)
        if self._stalled or flag.mark is None or flag.behind:
            note_line()
            self._flags.wait(flag)
        else:
            self._clocks.learn(flag.target, flag.mark)
            flag.mark = None
            flag.passed += 1
        if not slot.own_flags:
            heappush(flag.pool, flag.event_id)
        return slot

    def bring_to_front(self, slot: Slot | None) -> None:
        """A queue of depth 0 keeps no order: its deque names the tensor to wait for."""
        if slot is None or slot not in self.waiting:
            self._core.halt(Kind.QUEUE_MISUSE, "deque of a tensor that is not in the queue", fix="enque it first")
        self.waiting.remove(slot)
        self.waiting.appendleft(slot)

    def _take_route(self, slot: Slot, flag: Flag, route: Route) -> None:
        if (flag.source, flag.target) == (route.producer, route.consumer):
            return
        if self._core.architecture.queue_mutexes:  # any pipe can wait for a mutex
            slot.own_flags = Flag(self.route.producer, self.route.consumer, flag.label), slot.own_flags[1]
            flag.target = route.consumer
            return
        self._core.report(
            Kind.QUEUE_MISUSE,
            f"deque waits for ever for {self._core.events[route.producer, route.consumer]}: the enque has set {flag}",
            self._core.here("waits"),
            Site(*flag.site, "enqued"),
            fix="give enque and deque the same positions",
        )

    def release(self, slot: Slot | None) -> None:
        if slot is None or slot.holder is not self:
            self._misuse("free_tensor", slot)
            return
        if slot.own_flags:
            flag = slot.own_flags[1]
        else:
            ids = self._free_ids
            flag = ids[heappop(ids.free)] if ids.free else ids.overdraw()
        slot.owned = slot.holder = None
        slot.flag = flag
        if self._stalled or flag.mark is not None:
            self._flags.set(flag)
        else:
            flag.mark = self._clocks.mark(flag.source)
            flag.site = self._core.site

    def _misuse(self, call: str, slot: Slot | None) -> None:
        for queue in (self, slot and slot.holder):
            if isinstance(queue, Queue):
                queue._misused = True
        if slot is None or slot not in self.slots:
            problem = "that this queue did not allocate"
        else:
            problem = "that is already freed" if slot.owned is None else "that is still in the queue"
        core, message = self._core, f"{call} of a tensor {problem}"
        owner = next((queue for queue in core.queues if slot in queue.slots), None)
        # With mutexes it only marks the buffer as free. With flags it also leaves one set for the next kernel.
        if call == "free_tensor" and owner and core.architecture.queue_mutexes and owner.route.position in _IN_UB:
            fix = "free each tensor once, after its deque, in the queue that allocated it"
            core.warn_at_end(Kind.QUEUE_MISUSE, message, "its queue allocates nothing afterwards", fix)
            for queue in (self, owner):
                queue._report_at_next_allocation(message)
        else:
            core.report(Kind.QUEUE_MISUSE, message)

    def _report_at_next_allocation(self, message: str) -> None:
        """By way of the buffers' turns, so that `allocate` has nothing to test."""

        def reporting(turns: Iterator[Slot]) -> Iterator[Slot]:
            self._in_turn = turns
            for site, each in self._wrong_frees.items():
                self._core.report(Kind.QUEUE_MISUSE, each, site)
            self._wrong_frees.clear()
            yield from turns

        if not self._wrong_frees:
            self._in_turn = reporting(self._in_turn)
        self._wrong_frees[self._core.here()] = message
