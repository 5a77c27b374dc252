"""How a TPipe or a TBufPool lays buffers out in a core's memories."""

import functools
from collections import Counter
from collections.abc import Hashable
from typing import TYPE_CHECKING, Final

from ...findings import Finding, Kind, Severity, Site
from ...isa.enums import TPosition
from ...isa.memories import UB, Memory
from ..operands import Region, align_up
from .queues import Queue, Slot

if TYPE_CHECKING:
    from ..core import Core

MAX_BUFFERS: Final = 64
_MAX_OVERFLOW = 64 << 20  # an overflowing layout is emulated up to this size, so that the run can carry on


class Allocator:
    """With `pool` it has only those bytes, and otherwise every memory from its start."""

    def __init__(self, core: "Core", pool: Region | None = None, most_buffers: int = MAX_BUFFERS) -> None:
        self._core = core
        self.pool = pool
        self._most_buffers = most_buffers
        self.queues: list[Queue] = []
        self._tops: dict[int, int] = {}  # by memory
        self._buffers: list[tuple[Memory, Site, int]] = []
        self._plain: list[Slot] = []  # those of TBufs

    def top(self, memory: Memory = UB) -> int:
        return self._tops.get(memory.number, self.pool.start if self.pool else 0)

    def copy(self) -> "Allocator":
        """One that goes on from the same addresses."""
        other = Allocator(self._core, self.pool)
        other._tops = self._tops.copy()
        return other

    def allocate(self, name: str, length: int, position: TPosition = TPosition.VECCALC, earlier: int = 0) -> Region:
        """`earlier` counts the buffers just before it that are of the same queue."""
        core = self._core
        if length < 0:
            core.halt(Kind.INVALID_INSTRUCTION, f"a buffer of {length} bytes is asked for")
        memory = core.memory_at(position)
        start = self.top(memory)
        stop = self._tops[memory.number] = start + align_up(length, memory.alignment)
        self._buffers.append((memory, core.here(), stop - start))
        if len(self._buffers) == MAX_BUFFERS + 1:
            core.report(Kind.BUFFER_OVERFLOW, f"a kernel can have {MAX_BUFFERS} buffers at a time; this is one more")
        if stop > (size := core.memories[memory.number].whole.stop):
            self._overflow(memory, size, start - earlier * (stop - start) if start <= size else None)
        elif memory is UB and (declared := core.kernel.declared_ub) and start <= declared < stop:
            # Only SIMT code uses the rest, as its data cache.
            message = f"the buffers need {stop} bytes of UB, and the tiling declares {declared} with SetLocalMemorySize"
            core.report(Kind.BUFFER_OVERFLOW, message, fix="declare all that is used", severity=Severity.WARNING)
        if self.pool and stop > self.pool.stop:
            needed, room = stop - self.pool.start, self.pool.stop - self.pool.start
            message = f"the buffers need {needed} bytes of a TBufPool that has {room}"
            core.report(Kind.BUFFER_OVERFLOW, message, fix="make the pool larger, or Reset it first")
        return Region(f"{name} from {core.here()}", start, stop, memory.number)

    def make_queue(self, queue: Queue, buffers: int, length: int) -> None:
        core, position = self._core, queue.route.position
        if not 1 <= buffers <= MAX_BUFFERS:
            core.halt(Kind.QUEUE_MISUSE, f"a queue is given {buffers} buffers; it takes 1 to {MAX_BUFFERS}")
        regions = [self.allocate(f"the {position.name} buffer", length, position, at) for at in range(buffers)]
        queue.fill([Slot(region, position) for region in regions])
        self.queues.append(queue)
        core.queues[queue] = None
        self._check_buffers(length)
        if (most := core.architecture.queue_mutexes) and (total := sum(len(each.slots) for each in core.queues)) > most:
            message = f"the queues have {total} buffers; each needs a mutex, and {core.chip.name} has {most}"
            core.report(Kind.QUEUE_MISUSE, message, fix="merge queues, or use a TBuf with flags")

    def make_buffer(self, position: TPosition, length: int) -> Slot:
        self._plain.append(Slot(self.allocate("the TBuf", length, position), position))
        self._check_buffers(length)
        return self._plain[-1]

    def place_in_queue(self, queue: Queue, index: int, address: int, length: int) -> None:
        queue.fill([*queue.slots[:index], self._placed(queue.route.position, address, length)])
        if queue not in self.queues:
            self.queues.append(queue)
        self._core.queues[queue] = None

    def place_buffer(self, position: TPosition, address: int, length: int) -> Slot:
        self._plain.append(self._placed(position, address, length))
        return self._plain[-1]

    def _placed(self, position: TPosition, address: int, length: int) -> Slot:
        """A buffer whose address the kernel has chosen."""
        core, stop = self._core, address + length
        memory = core.memory_at(position)
        room = self.pool or core.memories[memory.number].whole
        if address < room.start or stop > room.stop:
            message = f"a buffer is placed at {room.describe(address, stop)}, which has {room.stop - room.start} bytes"
            core.report(Kind.BUFFER_OVERFLOW, message)
        return Slot(Region(f"the {position.name} buffer from {core.here()}", address, stop, memory.number), position)

    def _check_buffers(self, length: int) -> None:
        """After init_buffer."""
        core = self._core
        if not length:
            core.warn_invalid("init_buffer is given 0 bytes", "a device makes an empty buffer", "leave the call out")
        total = len(self._plain) + sum(len(queue.slots) for queue in self.queues)
        if self.pool and total > self._most_buffers:
            message = f"a TBufPool with a table for {self._most_buffers} buffers is given {total}"
            core.report(Kind.BUFFER_OVERFLOW, message, fix="raise its bufIDSize")
        pipes = core.live_pipes or ()
        if self in pipes and any(each is not self and each._tops for each in pipes):
            message = "two TPipes have buffers at once, and each lays them out from the start of UB"
            core.warn_invalid(message, "the checks follow buffers that overlap", "pass the first TPipe on")

    def reset(self, keep_plain: bool = False) -> None:
        """Give all buffers back. Only freed queue buffers are waited for; the pipes are not drained."""
        for queue in self.queues:
            queue.fill([])
            self._core.queues.pop(queue, None)
        for slot in () if keep_plain else self._plain:
            slot.holder = None
        self._tops.clear()
        self.queues.clear()
        self._buffers.clear()
        self._plain.clear()

    def _overflow(self, memory: Memory, size: int, since: int | None) -> None:
        """`since` is where the queue or the TBuf begins, if it is the first that does not fit."""
        core, top = self._core, self.top(memory)
        message = f"the buffers need {top} bytes of {memory.name}, and {core.chip.name} has {size}"
        alike = Counter((site, length) for where, site, length in self._buffers if where is memory)
        details = tuple(f"{site}: {count} x {length} bytes" for (site, length), count in alike.items())
        fix = "make the tiles smaller, and count every buffer in the tiling"
        if top > _MAX_OVERFLOW:
            core.halt(Kind.BUFFER_OVERFLOW, message, details=details, fix=fix)
        if since is not None:
            core.report(Kind.BUFFER_OVERFLOW, message, details=details, fix=fix)
            if memory is UB:
                key = Finding(Kind.BUFFER_OVERFLOW, message, (core.here(),)).key
                core.at_end.append(functools.partial(self._testify, key, since))
        core.memories[memory.number].grow(top)

    def _testify(self, key: Hashable, since: int) -> None:
        """A device does not check the layout, so only an access can fault. A block that is idle shows nothing."""
        uses, evidence = self._core.ub.uses, self._core.doubts.evidence
        if uses.any_from(since):
            evidence.harmful.add(key)
        elif uses.any_from(0):
            evidence.harmless[key] = "the buffers that do not fit are never touched in this run"
