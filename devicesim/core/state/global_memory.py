"""Global memory as one step sees it: as it was when the round began, plus the step's own writes."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final

import numpy as np

from ...dtypes import Array
from ...findings import Kind
from ..operands import BLOCK, Bursts, Operand, Region, align_up
from ..scattered import Scattered
from ..steps import AccessKind, Atomic, Step, Write
from .access_log import AccessLog
from .allocation import DEFINED, DOUBTED, JUNK, Buffer, Storage, tags_of
from .dependences import GlobalUses
from .junk import Tags, is_doubtful
from .local_memory import READ, WRITE

if TYPE_CHECKING:
    from ..core import Core

_ALLOCATION = 512  # bytes: allocations start on multiples of this

# A step ends early once it holds this much, which bounds both memory and the size of a message.
STEP_WRITE_BYTES: Final = 16 << 20


class _Unapplied:
    """A step's writes to one buffer that no read has needed yet."""

    __slots__ = ("start", "stop", "writes")

    def __init__(self, start: int, stop: int) -> None:
        self.start = start
        self.stop = stop
        self.writes: list[Write] = []


class GlobalView:
    """Writes go to a log. One is applied to the storage, and later undone, only if the step reads it back."""

    def __init__(self, core: "Core", storage: Storage) -> None:
        self._core = core
        self._storage = storage
        self._on_trial = core.kernel.trial is not None
        self.uses = GlobalUses(core)
        track = self.uses.access
        self._notify = core.notifier(track, "global_access")
        self._notify_with_cache = core.notifier(track, "global_access", "cache_access")
        self._unapplied: dict[int, _Unapplied] = {}
        self._undo: list[tuple[Buffer, Write, Array, Array | None]] = []
        self._written = 0
        self.log = AccessLog(core)

    def read(self, pipe: int, operand: Operand, bursts: Bursts) -> tuple[Array, Tags]:
        """One row of bytes per burst, and their tags. What lies outside the tensor reads as zero."""
        region, start = operand.region, operand.address
        if region.start <= start and start + bursts.extent <= region.stop:
            self.announce(pipe, READ, region, start, bursts)
            return self.load(region, start, bursts)
        data = np.zeros((bursts.number, bursts.length), np.uint8)
        tags = np.zeros(data.shape, np.uint32)
        for row, columns, at, part in self._parts_inside(READ, operand, bursts):
            self.announce(pipe, READ, region, at, part)
            data[row, columns], part_tags = self.load(region, at, part)
            tags[row, columns] = 0 if part_tags is None else part_tags
        marked = self._core.doubts.loaded(region, bursts.addresses(start)[..., None], tags) if self._on_trial else tags
        return data, marked if marked is not None and marked.any() else None

    def write(
        self, pipe: int, operand: Operand, bursts: Bursts, data: Array, tags: Tags, atomic: Atomic | None = None
    ) -> None:
        """The reverse of `read`. What lies outside the tensor is dropped."""
        region, start = operand.region, operand.address
        kind = AccessKind.ATOMIC if atomic else WRITE
        if region.start <= start and start + bursts.extent <= region.stop:
            self.announce(pipe, kind, region, start, bursts)
            self.store(region, start, bursts, data, tags, atomic)
        else:
            for row, columns, at, part in self._parts_inside(kind, operand, bursts):
                self.announce(pipe, kind, region, at, part)
                self.store(region, at, part, data[row, columns], None if tags is None else tags[row, columns], atomic)
        self.give_way_if_full()

    def scatter(
        self,
        pipe: int,
        kind: AccessKind,
        region: Region,
        start: int,
        shape: Scattered,
        data: Array,
        tags: Tags,
        combined: Atomic | None,
    ) -> None:
        """Write elements that lie in their tensor. Only `kind` says whether `combined` is atomic."""
        self.announce(pipe, kind, region, start, shape)
        self.store(region, start, shape, data, tags, combined)
        self.give_way_if_full()

    def give_way_if_full(self) -> None:
        if self._written > STEP_WRITE_BYTES:
            self._core.give_way()

    def inside(self, kind: AccessKind, operand: Operand, length: int, whole_blocks: bool = False) -> bool:
        """Whether `length` bytes at the operand lie in its tensor. If not, that is reported."""
        region, start, stop = operand.region, operand.address, operand.address + length
        if region.start <= start and stop <= region.stop:
            return True
        size, before = region.stop - region.start, start < region.start
        beyond = -(-min(length, region.start - start if before else stop - region.stop) // operand.dtype.size)
        message = (
            f"{'read' if kind == READ else 'write'} of {region.describe(start, stop)}, which has {size} bytes: "
            f"{beyond} x {operand.dtype} {'before its start' if before else 'past its end'}"
        )
        if kind == READ and not before and stop - region.start <= _padded(size, whole_blocks):
            doubt = self._core.doubt(Kind.OUT_OF_BOUNDS, message, subject=region.name)
            doubt.reads(region, (region.stop, stop))
            if not whole_blocks and stop - region.start > align_up(size, BLOCK):
                self._core.doubts.evidence.harmful.add(doubt.key)
        else:
            why = "a read beyond the allocator's padding can fault" if kind == READ else "the tensor may be a view"
            self._core.report(Kind.OUT_OF_BOUNDS, message, details=(f"an error, since {why}",), subject=region.name)
        return False

    def cache_in_use(self) -> None:
        """From here on, accesses also concern the observers of the scalar data cache."""
        self._notify = self._notify_with_cache

    def listen(self, listener: Callable[..., None]) -> None:
        """From here on, tell it of accesses too."""

        def and_then(notify: Callable[..., None]) -> Callable[..., None]:
            def both(*details: Any) -> None:
                notify(*details)
                listener(*details)

            return both

        self._notify, self._notify_with_cache = and_then(self._notify), and_then(self._notify_with_cache)

    def announce(self, pipe: int, kind: AccessKind, region: Region, start: int, bursts: Bursts | Scattered) -> None:
        shape = None if bursts.dense else bursts
        stop = start + bursts.extent
        self.log.add(pipe, kind, region, start, stop, shape)
        self._notify(pipe, kind, region, start, stop, shape)

    def load(self, region: Region, start: int, bursts: Bursts) -> tuple[Array, Tags]:
        stop = start + bursts.extent
        buffer = (self.current if region.buffer in self._unapplied else self._storage.fetch)(region.buffer, start, stop)
        data = buffer.data[None, start:stop] if bursts.number == 1 else bursts.view(buffer.data, start)
        if buffer.state is None or not (state := bursts.view(buffer.state, start)).any():
            return data, None
        rows, columns = np.nonzero(state)
        first, last = (start + rows[[0, -1]] * bursts.pitch + columns[[0, -1]]).tolist()
        return data, tags_of(state, self._core.junk.tag(region, first, last + 1))

    def current(self, buffer: int, start: int, stop: int) -> Buffer:
        """The buffer, with these bytes as this step sees them."""
        pending = self._unapplied.get(buffer)
        if pending and pending.start < stop and start < pending.stop:
            for write in self._unapplied.pop(buffer).writes:
                self._apply(write)
        return self._storage.fetch(buffer, start, stop)

    def store(
        self,
        region: Region,
        start: int,
        bursts: Bursts | Scattered,
        data: Array,
        tags: Tags,
        atomic: Atomic | None = None,
    ) -> None:
        stop, shape = start + bursts.extent, None if bursts.dense else bursts
        self._written += data.size
        pending = self._unapplied.get(region.buffer)
        if pending is None:
            pending = self._unapplied[region.buffer] = _Unapplied(start, stop)
        else:
            if start < pending.start:
                pending.start = start
            if stop > pending.stop:
                pending.stop = stop
            last = pending.writes[-1]
            plain = shape is None and last.shape is None and tags is None and last.junk is None
            if plain and start == last.start + len(last.data) and atomic == last.atomic:
                last.data += data.data if data.flags.c_contiguous else data.tobytes()
                return
        core = self._core
        write = Write(region.buffer, start, shape, bytearray(data.tobytes()), core.site, atomic)
        if tags is not None and tags.any():
            states = (tags != 0) * np.uint8(JUNK)
            if self._on_trial:
                states[is_doubtful(tags)], tags = DOUBTED, np.where(is_doubtful(tags), 0, tags)
            write.junk, write.origin = states.tobytes(), core.junk.origin(tags) if tags.any() else None
        pending.writes.append(write)
        core.step.writes.append(write)

    def close(self, step: Step) -> None:
        """End the step, and leave the storage as it was found."""
        step.accesses = self.log.take(step.signals)
        for buffer, write, data, state in reversed(self._undo):
            write.bursts.put(buffer.data, write.start, data)
            if buffer.state is not None:
                write.bursts.put(buffer.state, write.start, DEFINED if state is None else state)
        self._undo.clear()
        self._unapplied.clear()
        self._written = 0

    def _apply(self, write: Write) -> None:
        buffer = self._storage.fetch(write.buffer, write.start, write.start + write.bursts.extent)
        state = None if buffer.state is None else write.bursts.view(buffer.state, write.start).copy()
        self._undo.append((buffer, write, write.bursts.view(buffer.data, write.start).copy(), state))
        buffer.apply(write)

    def _parts_inside(
        self, kind: AccessKind, operand: Operand, bursts: Bursts
    ) -> list[tuple[slice, slice, int, Bursts]]:
        """Report an access that leaves its tensor, and give the rows and columns that do not."""
        self.inside(kind, operand, bursts.extent, bursts.length % BLOCK == 0)
        region, size, parts = operand.region, operand.dtype.size if kind is AccessKind.ATOMIC else 1, []
        for row in range(bursts.number):
            start = operand.address + row * bursts.pitch
            low = max(start, region.start)
            length = (min(start + bursts.length, region.stop) - low) // size * size
            if length > 0:
                parts.append((slice(row, row + 1), slice(low - start, low - start + length), low, Bursts(1, length)))
        return parts


def _padded(size: int, whole_blocks: bool) -> int:
    """How far a tensor can be read without a fault. Allocators leave the room for copies that are rounded up."""
    return max(align_up(size, _ALLOCATION), size + (BLOCK - 1) * whole_blocks)
