"""One of a core's own memories, such as UB: flat bytes, and for each one whether it is junk.

A byte is junk until it is written. Tag 0 on a junk byte means that nothing has read it yet.
"""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ...dtypes import Array
from ...findings import Kind
from ...isa.memories import UB, Memory
from ..operands import BLOCK, Bursts, Lanes, Operand, Region, Shape, align_up, bytes_of
from ..steps import AccessKind
from .dependences import LocalUses
from .doubts import Doubt
from .junk import LITTER, Tags, junk_bytes
from .tensor_use import check_tensor

if TYPE_CHECKING:
    from ..core import Core

READ, WRITE = AccessKind.READ, AccessKind.WRITE
_Views = Callable[..., Array]
_kept = functools.lru_cache(maxsize=256)


class LocalMemory:
    def __init__(self, core: "Core", memory: Memory) -> None:
        self._core = core
        self.uses = LocalUses(core)
        self.notify = core.notifier(self.uses.access, "local_access")
        self._owner = core.block if memory is UB else (*core.block, memory.number)
        self._junk = bytearray()  # 1 for a junk byte: `find` clears a range faster than NumPy can
        self.bytes: Array = np.empty(0, np.uint8)
        self._tags: Array = np.empty(0, np.uint32)
        self._misaligned: set[Region] = set()
        self.size = 0  # more than the chip has, after an overflow
        size = memory.sizes[core.chip.architecture] if memory.sizes else core.chip.ub_bytes
        self.whole = Region(memory.name, 0, size, memory.number)
        self.grow(size)

    def grow(self, size: int) -> None:
        size = align_up(size, BLOCK)
        if size <= self.size:
            return
        data, tags = junk_bytes(size, self._core.kernel.seed, *self._owner), np.zeros(size, np.uint32)
        data[: self.size], tags[: self.size] = self.bytes, self._tags
        self.bytes, self._tags = data, tags
        self._junk = self._junk.ljust(size, b"\1")
        self.is_junk: Array = np.frombuffer(self._junk, np.uint8)
        self.size = size
        # Making a view costs as much as adding a thousand floats, and a kernel's loops use the same few.
        self._elements: _Views = _kept(lambda start, stop, dtype: data[start:stop].view(dtype.numpy))
        self._rows: _Views = _kept(lambda start, *bursts: Bursts(*bursts).view(data, start))

    def read(self, pipe: int, operand: Operand, lanes: Lanes, alignment: int = BLOCK) -> tuple[Array, Tags]:
        if type(lanes) is int:
            self._announce(pipe, READ, operand, lanes * operand.dtype.size, None, alignment)
        else:
            self.touch(pipe, READ, operand, lanes, alignment)
        return self.load(operand, lanes)

    def write(
        self, pipe: int, operand: Operand, lanes: Lanes, values: Array, tags: Tags, alignment: int = BLOCK
    ) -> None:
        if type(lanes) is int:
            self._announce(pipe, WRITE, operand, lanes * operand.dtype.size, None, alignment)
        else:
            self.touch(pipe, WRITE, operand, lanes, alignment)
        self.store(operand, lanes, values, tags)

    @property
    def tags(self) -> Array:
        """For compiled code that follows junk by itself. Only those of junk bytes mean anything."""
        return self._tags

    def defined(self, start: int, length: int) -> bool:
        return self._junk.find(1, start, start + length) < 0

    def in_place(self, pipe: int, kind: AccessKind, operand: Operand, length: int) -> Array:
        """Announce an access to `length` bytes, and give them as elements. A reader must know them to be defined."""
        start, region = operand.address, operand.region
        stop = start + length
        if start % BLOCK or start < region.start or stop > region.stop or stop > self.size:
            self._check_place(kind, operand, stop, BLOCK)
        if stop > operand.stop or ((slot := operand.slot) and slot.holder is None):
            check_tensor(self._core, kind, operand, stop)
        self.notify(pipe, kind, region, start, stop, None)
        if kind is WRITE and self._junk.find(1, start, stop) >= 0:
            self.is_junk[start:stop] = 0
        return self._elements(start, stop, operand.dtype)

    def check_write(self, operand: Operand, extent: int) -> None:
        """For one that goes to the same place in another block's memory."""
        self._check_place(WRITE, operand, operand.address + extent, BLOCK)

    def has_place_for(self, operand: Operand, length: int) -> bool:
        """Whether so many bytes at the operand are aligned, and lie in its tensor, its buffer and this memory."""
        start, region = operand.address, operand.region
        return not start % BLOCK and region.start <= start <= min(operand.stop, region.stop, self.size) - length

    def overwrite(self, pipe: int, region: Region, start: int, stop: int) -> None:
        """Announce that bytes which have a place get defined values. The caller stores them."""
        self.notify(pipe, WRITE, region, start, stop, None)
        if self._junk.find(1, start, stop) >= 0:
            self.is_junk[start:stop] = 0

    def litter(self, pipe: int, operand: Operand, length: int, source: Region) -> None:
        """Leave junk in `length` bytes, as if it had been read from `source`."""
        self._announce(pipe, WRITE, operand, length, None, BLOCK)
        where = slice(operand.address, operand.address + length)
        self.bytes[where].fill(LITTER)
        self._junk[where] = b"\1" * length
        self._tags[where].fill(self._core.junk.tag(source, 0, length))

    def touch(self, pipe: int, kind: AccessKind, operand: Operand, lanes: Lanes, alignment: int = BLOCK) -> None:
        """Check and announce an access, without making it."""
        if isinstance(lanes, int):
            self._announce(pipe, kind, operand, lanes * operand.dtype.size, None, alignment)
        else:
            if lanes.first < 0:
                self._check_bounds(kind, operand.region, operand.address + lanes.first, operand.address + lanes.extent)
            self._announce(pipe, kind, operand, lanes.extent, lanes, alignment)

    def load(self, operand: Operand, lanes: Lanes) -> tuple[Array, Tags]:
        """The elements, which may be a view of the memory, and one tag for each."""
        start, size = operand.address, operand.dtype.size
        if isinstance(lanes, int):
            stop = start + lanes * size
            values = self._elements(start, stop, operand.dtype)
            if self._junk.find(1, start, stop) < 0:
                return values, None
            addresses: Array = np.arange(start, stop)
        else:
            stop = start + lanes.extent
            values = self._elements(start, stop, operand.dtype)[lanes.offsets]
            if self._junk.find(1, start, stop) < 0 or not self._flags(start, stop, size)[lanes.offsets].any():
                return values, None
            addresses = bytes_of(start, lanes.offsets, size)
        tags = self._tags_at(operand.region, addresses)
        return values, tags if size == 1 else _per_element(tags, size)

    def store(self, operand: Operand, lanes: Lanes, values: Array, tags: Tags) -> None:
        start, size = operand.address, operand.dtype.size
        if isinstance(lanes, int):
            stop = start + lanes * size
            self._elements(start, stop, operand.dtype)[:] = values
            if tags is not None:
                self._set_tags(slice(start, stop), np.repeat(tags, size))
            elif self._junk.find(1, start, stop) >= 0:
                self.is_junk[start:stop] = 0
        else:
            stop = start + lanes.extent
            self._elements(start, stop, operand.dtype)[lanes.offsets] = values
            if tags is not None:
                self._set_tags(bytes_of(start, lanes.offsets, size), np.repeat(tags, size))
            elif self._junk.find(1, start, stop) >= 0:
                self._flags(start, stop, size)[lanes.offsets] = 0

    def read_bursts(self, pipe: int, operand: Operand, bursts: Bursts) -> tuple[Array, Tags]:
        """One row of bytes per burst, and tags of the same shape."""
        start, extent = operand.address, bursts.extent
        self._announce(pipe, READ, operand, extent, None if bursts.dense else bursts, BLOCK)
        data = self._rows(start, bursts.number, bursts.length, bursts.pitch)
        if self._junk.find(1, start, start + extent) < 0 or not bursts.view(self.is_junk, start).any():
            return data, None
        addresses = bursts.addresses(start).ravel()
        return data, self._tags_at(operand.region, addresses).reshape(data.shape)

    def write_bursts(self, pipe: int, operand: Operand, bursts: Bursts, data: Array, tags: Tags) -> None:
        start, extent = operand.address, bursts.extent
        stop, region = start + extent, operand.region
        if start % BLOCK or start < region.start or stop > region.stop or stop > self.size:
            self._check_place(WRITE, operand, stop, BLOCK)
        if stop > operand.stop or ((slot := operand.slot) and slot.holder is None):
            check_tensor(self._core, WRITE, operand, stop)
        self.notify(pipe, WRITE, region, start, stop, None if bursts.dense else bursts)
        self._rows(start, bursts.number, bursts.length, bursts.pitch)[...] = data
        if tags is not None:
            bursts.view(self.is_junk, start)[:] = tags != 0
            bursts.view(self._tags, start)[:] = tags
        elif self._junk.find(1, start, start + extent) >= 0:
            bursts.view(self.is_junk, start)[:] = 0

    def spoil(self, addresses: Array, tags: Array) -> None:
        """Bytes that have been written turn out to be junk."""
        self._set_tags(addresses, tags)

    def _announce(self, pipe: int, kind: AccessKind, operand: Operand, extent: int, shape: Shape, align: int) -> None:
        start, region = operand.address, operand.region
        stop = start + extent
        if start % align or start < region.start or stop > region.stop or stop > self.size:
            self._check_place(kind, operand, stop, align)
        if stop > operand.stop or ((slot := operand.slot) and slot.holder is None):
            check_tensor(self._core, kind, operand, stop)
        self.notify(pipe, kind, region, start, stop, shape)

    def _check_place(self, kind: AccessKind, operand: Operand, stop: int, align: int) -> None:
        start, region = operand.address, operand.region
        self._check_bounds(kind, region, start, stop)
        if start % align and region not in self._misaligned:
            self._misaligned.add(region)  # one odd offset is passed to many instructions
            self._core.report(
                Kind.MISALIGNED,
                f"an operand starts at byte {start - region.start} of {region.name}; "
                f"this instruction needs a multiple of {align}",
                fix=f"offset a {operand.dtype} tensor by multiples of {max(1, align // operand.dtype.size)} elements",
            )

    def _check_bounds(self, kind: AccessKind, region: Region, start: int, stop: int) -> None:
        message = f"{kind.name.lower()} of {region.describe(start, stop)}, which has {region.stop - region.start} bytes"
        if start < 0 or stop > self.size:
            message += f"; that is outside {self.whole.name}, so the core stops with an exception"
            self._core.halt(Kind.OUT_OF_BOUNDS, message)
        if start < region.start or stop > region.stop:
            doubt = self._core.doubt(Kind.OUT_OF_BOUNDS, message)
            self._core.doubts.evidence.buffers_left.setdefault(doubt.key, region.name)
            self._overrun(doubt)

    def _overrun(self, doubt: Doubt) -> None:
        """The access that is about to be announced leaves its buffer. Only a trial follows those bytes."""

    def _flags(self, start: int, stop: int, size: int) -> Array:
        return self.is_junk[start:stop].view(f"u{size}")

    def _tags_at(self, region: Region, addresses: Array) -> Array:
        junk = self.is_junk[addresses] != 0
        tags: Array = np.where(junk, self._tags[addresses], 0)
        unread = junk & (tags == 0)
        if unread.any():
            first_read = addresses[unread]
            tags[unread] = self._core.junk.tag(region, int(first_read.min()), int(first_read.max()) + 1)
        return tags

    def _set_tags(self, where: slice | Array, tags: Array) -> None:
        self.is_junk[where] = tags != 0
        self._tags[where] = tags


def _per_element(tags: Array, size: int) -> Array:
    return functools.reduce(np.maximum, (tags[byte::size] for byte in range(size)))
