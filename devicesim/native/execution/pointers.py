"""What the pointers of one block point into."""

import ctypes
from collections.abc import Mapping, Sequence

from ...core.calls.buffers import fixed_slot
from ...core.core import Core
from ...core.operands import Region, Tensor
from ...core.state.queues import Slot
from ...findings import Kind
from ...isa.enums import TPosition
from ...isa.memories import UB
from . import addresses


class Pointers:
    def __init__(
        self,
        core: Core,
        tensors: Sequence[Region],
        tables: Mapping[int, Region],
        variables: Mapping[str, "ctypes.Array[ctypes.c_char]"],
    ) -> None:
        """`tables` stand for the constants of the kernel's at those addresses. `variables` are its `__gm__` ones."""
        self._core = core
        self._tensors = tensors
        self._tables = tables
        self._variables = variables
        self._firsts: dict[Region, int] = {}
        self.exposed: dict[Region, Slot] = {}  # the buffers whose addresses the kernel has taken, the latest last

    def in_global(self, pointer: int, origin: int) -> tuple[Region, int]:
        """The tensor that `origin` points into, and the address there of `pointer`."""
        found = addresses.locate(pointer, origin, self._tensors)
        if found is None:
            for start, table in self._tables.items():
                if 0 <= origin - start < table.stop - table.start:
                    return table, table.start + pointer - start
            for name, variable in self._variables.items():
                if 0 <= origin - ctypes.addressof(variable) < len(variable):
                    self._core.unsupported(f"the global variable {name} as a tensor, unless it is const,")
            what = "is in none of the kernel's tensors" if origin else "is null: it is absent, or was never set"
            self._core.halt(Kind.OUT_OF_BOUNDS, f"an address in global memory {what}")
        return found

    def locate(self, pointer: int) -> tuple[Region, int]:
        if addresses.in_ub(pointer):
            return self.slot_at(pointer).region, pointer - addresses.WINDOW
        return self.in_global(pointer, pointer)

    def pointer_to(self, tensor: Tensor) -> int:
        assert tensor.slot
        if tensor.region.buffer == UB.number:  # only an intrinsic can use another pointer, and it names the memory
            self.expose(tensor.slot)
        return addresses.WINDOW + tensor.address

    def expose(self, slot: Slot) -> None:
        self.exposed.pop(slot.region, None)
        self.exposed[slot.region] = slot

    def buffer_near(self, address: int) -> Region:
        """The exposed buffer that holds an address in UB, or else the nearest."""
        distances = {each: max(each.start - address, address + 1 - each.stop, 0) for each in reversed(self.exposed)}
        return min(distances, key=distances.__getitem__, default=self._core.ub.whole)

    def slot_at(self, pointer: int) -> Slot:
        address = pointer % (1 << 32)
        for region in reversed(self.exposed):
            if region.start <= address < region.stop:
                return self.exposed[region]
        return fixed_slot(self._core, self._core.ub.whole, TPosition.VECCALC)

    def pointer_into(self, region: Region, address: int) -> int:
        """The reverse of `in_global`."""
        if region not in self._firsts:
            tables = (start for start, table in self._tables.items() if table is region)
            self._firsts[region] = next(tables, None) or addresses.pointer_to(self._tensors.index(region))
        return self._firsts[region] + address - region.start
