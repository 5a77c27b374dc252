"""How TPipe lays buffers out in UB, and the queues that hand them from pipe to pipe."""

import itertools
from collections import Counter, deque
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

from ...findings import Kind, Site, plural
from ..operands import BLOCK, Region, align_up
from .flags import EVENT_IDS, Flag

if TYPE_CHECKING:
    from ..core import Core

MAX_BUFFERS = 64
_MAX_OVERFLOW = 64 << 20  # an overflowing layout is emulated up to this size, so that the run can carry on


class Allocator:
    def __init__(self, core: "Core") -> None:
        self._core = core
        self.top = 0
        self.queues: list[Queue] = []
        self._buffers: list[tuple[Site, int]] = []
        self._queue_buffers: Counter[tuple[int, int]] = Counter()

    def allocate(self, name: str, length: int) -> Region:
        core = self._core
        if length < 0:
            core.halt(Kind.INVALID_INSTRUCTION, f"a buffer of {length} bytes is asked for")
        start = self.top
        self.top += align_up(length, BLOCK)
        self._buffers.append((core.here(), self.top - start))
        if len(self._buffers) == MAX_BUFFERS + 1:
            core.report(Kind.BUFFER_OVERFLOW, f"a kernel can have {MAX_BUFFERS} buffers at a time; this is one more")
        if self.top > core.chip.ub_bytes:
            self._overflow(first=start <= core.chip.ub_bytes)
        return Region(f"{name} from {core.here()}", start, self.top)

    def make_queue(self, queue: "Queue", name: str, buffers: int, length: int) -> None:
        core = self._core
        if not 1 <= buffers <= MAX_BUFFERS:
            core.halt(Kind.QUEUE_MISUSE, f"a queue is given {buffers} buffers; it takes 1 to {MAX_BUFFERS}")
        pipes = (queue.producer, queue.consumer)
        if queue.producer != queue.consumer:
            self._queue_buffers[pipes] += buffers
            if self._queue_buffers[pipes] > EVENT_IDS:
                message = f"the {name} queues have {self._queue_buffers[pipes]} buffers, and only {EVENT_IDS} event ids"
                core.report(Kind.QUEUE_MISUSE, message, fix="merge queues, or use a TBuf with flags")
        queue.fill([Slot(self.allocate(f"the {name} buffer", length), *pipes) for _ in range(buffers)])
        core.pipes.in_queues += [flag for slot in queue.slots for flag in (slot.ready, slot.free)]
        self.queues.append(queue)

    def reset(self) -> None:
        """Give all buffers back. Only freed queue buffers are waited for; the pipes are not drained."""
        for queue in self.queues:
            queue.await_freed()
            queue.fill([])
        self.top = 0
        self.queues.clear()
        self._buffers.clear()
        self._queue_buffers.clear()
        self._core.pipes.in_queues.clear()

    def _overflow(self, first: bool) -> None:
        core = self._core
        message = f"the buffers need {self.top} bytes of UB, and {core.chip.name} has {core.chip.ub_bytes}"
        details = tuple(f"{site}: {count} x {size} bytes" for (site, size), count in Counter(self._buffers).items())
        fix = "make the tiles smaller, and count every buffer in the tiling"
        if self.top > _MAX_OVERFLOW:
            core.halt(Kind.BUFFER_OVERFLOW, message, details=details, fix=fix)
        if first:
            core.report(Kind.BUFFER_OVERFLOW, message, details=details, fix=fix)
        core.ub.grow(self.top)


class Slot:
    """One buffer of a queue."""

    __slots__ = ("free", "freed", "lent_by", "owned", "ready", "region", "user_tag")

    def __init__(self, region: Region, producer: int, consumer: int) -> None:
        self.region = region
        self.ready = Flag(producer, consumer, "of a queue")
        self.free = Flag(consumer, producer, "of a queue")
        self.owned: tuple[str, int] | None = None  # where it was allocated, until it is freed
        self.lent_by: Queue | None = None  # while the kernel has it: allocated, and not in the queue
        self.freed = False  # the next owner has a flag to wait for
        self.user_tag = 0


class Queue:
    """Its flags follow from its position, whatever pipes really use the buffers."""

    def __init__(self, core: "Core", producer: int, consumer: int, depth: int) -> None:
        self._core = core
        self._pipes = core.pipes
        self.producer = producer
        self.consumer = consumer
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
                self._pipes.wait(slot.free)

    def allocate(self) -> Slot:
        for _ in self.slots:
            slot = next(self._in_turn)
            if slot.owned is None:
                slot.owned, slot.lent_by = self._core.site, self
                if slot.freed:
                    slot.freed = False
                    self._pipes.wait(slot.free)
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

    def enqueue(self, slot: Slot | None) -> None:
        if slot is None or slot.lent_by is not self:
            self._misuse("enque", slot)
            return
        if self.waiting and len(self.waiting) >= self._room:
            message = f"enque on a full queue: its depth is {self.depth}"
            self._core.report(Kind.QUEUE_MISUSE, message, fix="deque first, or raise the depth")
        slot.lent_by = None
        self.waiting.append(slot)
        self._pipes.set(slot.ready)

    def dequeue(self, note_line: Callable[[], None]) -> Slot:
        if self._pipes.stalled:
            note_line()
        if not self.waiting:
            note_line()
            self._core.halt(Kind.QUEUE_MISUSE, "deque on an empty queue", fix="enque the tensor first")
        slot = self.waiting.popleft()
        slot.lent_by = self
        self._pipes.wait(slot.ready)
        return slot

    def release(self, slot: Slot | None, note_line: Callable[[], None]) -> None:
        if slot is None or slot.lent_by is not self:
            note_line()
            self._misuse("free_tensor", slot)
            return
        slot.owned = slot.lent_by = None
        slot.freed = True
        self._pipes.set(slot.free)

    def _misuse(self, call: str, slot: Slot | None) -> None:
        if slot is None or slot not in self.slots:
            problem = "that this queue did not allocate"
        else:
            problem = "that is already freed" if slot.owned is None else "that is still in the queue"
        self._core.report(Kind.QUEUE_MISUSE, f"{call} of a tensor {problem}")
