"""The memory that a program has from ACL. A pointer to device memory is the same number on the host and in a kernel."""

import bisect
import itertools
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...core.state.allocation import UNWRITTEN, Buffer
from ...core.state.junk import junk_bytes
from ...core.steps import Origin
from ...errors import UnsupportedError
from ...findings import Where
from ..execution import addresses
from .process import Frames, Process

MOST_BYTES = addresses.STRETCH // 2
_LARGE = 64 << 20
_FREED_KEPT = 200  # a pointer into one of the latest is still known for stale; each costs every launch a little


class JunkWrite(NamedTuple):
    """A kernel's write that carried junk, or an atomic one, which makes junk of unwritten memory."""

    start: int
    stop: int
    site: Where
    origin: Origin | None


@dataclass(eq=False)
class Allocation:
    number: int
    address: int
    size: int
    made: Frames
    buffer: Buffer | None  # None for the host's own
    is_mapped: bool  # the host reads and writes it directly
    freed: Frames | None = None
    junk_writes: list[JunkWrite] = field(default_factory=list)


class Allocations:
    def __init__(self, process: Process, seed: int) -> None:
        self._process = process
        self._seed = seed
        self._numbers = itertools.count(1)
        self.on_device: list[Allocation] = []  # by their stretch of addresses, the freed among them
        self._free_places: deque[int] = deque()  # the longest free first, so that a stale pointer stays stale
        self._on_host: list[Allocation] = []  # by address

    def __iter__(self) -> Iterator[Allocation]:
        return itertools.chain(self.on_device, self._on_host)

    def add_on_device(self, size: int, made: Frames, is_mapped: bool = False) -> Allocation:
        """Memory that the host can reach is zeroed, and any other is unwritten."""
        if size > MOST_BYTES:
            raise MemoryError
        if size > _LARGE:
            self._require_memory(size)
        is_new = len(self._free_places) <= _FREED_KEPT and len(self.on_device) < addresses.MOST_TENSORS
        if not is_new and not self._free_places:
            raise UnsupportedError(f"more than {addresses.MOST_TENSORS} allocations at once are not supported")
        place = len(self.on_device) if is_new else self._free_places[0]
        number, address = next(self._numbers), addresses.pointer_to(place)
        if is_mapped:
            buffer = Buffer(self._process.share(address, size))
        else:
            buffer = Buffer(junk_bytes(size, self._seed, number), np.full(size, UNWRITTEN, np.uint8))
        if not is_new:
            self._free_places.popleft()
        self.on_device[place : place + 1] = [Allocation(number, address, size, made, buffer, is_mapped)]
        return self.on_device[place]

    def _require_memory(self, size: int) -> None:
        """A device may well have that much, so the program is not told that it lacks it."""
        from ...operators.budget import COPIES_ON_THE_DEVICE, bytes_available  # slow to import

        live = sum(each.size for each in self.on_device if not each.freed)
        # Those that are live have two of their copies already.
        needed, available = COPIES_ON_THE_DEVICE * size + (COPIES_ON_THE_DEVICE - 2) * live, bytes_available()
        if needed > available:
            raise UnsupportedError(
                f"checking {(size + live) / 2**30:,.1f} GiB of device memory needs {needed / 2**30:,.1f} GiB more "
                f"of this machine's, and {available / 2**30:,.1f} GiB is free; use a smaller shape"
            )

    def add_on_host(self, size: int, made: Frames) -> Allocation:
        added = Allocation(next(self._numbers), self._process.map(size), size, made, None, True)
        bisect.insort(self._on_host, added, key=lambda each: each.address)
        return added

    def free(self, allocation: Allocation, caller: Frames) -> None:
        allocation.freed = caller
        if allocation.is_mapped:
            self._process.unmap(allocation.address, allocation.size)
        if allocation.buffer:
            # Untouched pages cost nothing. Launches that are already queued keep the old ones.
            allocation.buffer = Buffer(np.zeros(allocation.size, np.uint8))
            self._free_places.append(self.on_device.index(allocation))

    def at(self, pointer: int) -> Allocation | None:
        """On the device, also that which the pointer has run past."""
        if is_on_device(pointer):
            place = (pointer - addresses.WINDOW) // addresses.STRETCH - 1
            return self.on_device[place] if 0 <= place < len(self.on_device) else None
        after = bisect.bisect_right(self._on_host, pointer, key=lambda each: each.address)
        found = self._on_host[after - 1] if after else None
        return found if found and pointer <= found.address + found.size else None


def is_on_device(pointer: int) -> bool:
    return 0 <= pointer - addresses.WINDOW < addresses.SIZE
