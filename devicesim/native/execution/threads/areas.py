"""The tensors and buffers that one call's threads have reached, under the numbers by which they know them."""

from ....core.core import Core
from ....core.operands import BLOCK, Region
from ....core.vector import thread_rules
from ....dtypes import Array
from .. import addresses
from ..pointers import Pointers
from .mail import CHUNK, Area, Source


class Areas:
    def __init__(self, core: Core, pointers: Pointers) -> None:
        self._core = core
        self._pointers = pointers
        self.regions: list[Region] = []
        self._buffers = [core.ub.whole.buffer]
        self._lent: list[Array] = []  # so that they outlive the call

    def locate(self, pointer: int) -> tuple[Region, int]:
        """In UB it is the buffer that the pointer lies in, or has left."""
        if not addresses.in_ub(pointer):
            return self._pointers.in_global(pointer, pointer)
        address = pointer - addresses.WINDOW
        return self._pointers.buffer_near(address), address

    def area_of(self, pointer: int) -> Area:
        region, address = self.locate(pointer)
        start = pointer - address + region.start
        stop = start + region.stop - region.start
        reach, size = pointer - pointer % addresses.STRETCH, addresses.STRETCH
        if region.is_local:
            stop = min(stop, addresses.WINDOW + self._core.ub.size)
            reach, size = (start, stop - start) if start <= pointer < stop else (pointer, BLOCK - pointer % BLOCK)
        if region.buffer not in self._buffers:
            self._buffers.append(region.buffer)
        self.regions.append(region)
        padded = (start - region.start + each for each in thread_rules.padded(self._core, region))
        return Area(reach, reach + size, start, stop, *padded, self._buffers.index(region.buffer), region.start)

    def source_of(self, memory: int, address: int) -> Source:
        if not memory:
            ub = self._core.ub
            return Source(*map(self._lend, (ub.bytes, ub.is_junk, ub.tags)), ub.size)
        number = self._buffers[memory]
        end = max(each.stop for each in self._core.kernel.tensors if each.buffer == number)
        buffer = self._core.gm.current(number, address, min(address + CHUNK, end))
        return Source(self._lend(buffer.data), 0 if buffer.state is None else self._lend(buffer.state), 0, end)

    def _lend(self, array: Array) -> int:
        self._lent.append(array)
        return int(array.ctypes.data)
