"""Host arrays as tensors in global memory. They are used in place, so views of one array share a buffer."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.global_memory import UNWRITTEN, Buffer
from ..core.local_memory import junk_bytes
from ..core.operands import Region
from ..device.memory import GlobalMemory
from ..dtypes import Array


def _address(array: Array) -> int:
    address: int = array.__array_interface__["data"][0]
    return address


def _as_bytes(array: Array) -> Array:
    return array.reshape(-1, order="A").view(np.uint8)


class HostMemory:
    def __init__(self, memory: GlobalMemory, seed: int) -> None:
        self._memory = memory
        self._seed = seed
        self._by_address: dict[tuple[int, int], int] = {}
        self._copy_backs: list[Callable[[], Any]] = []
        self._fresh = 0

    def share(self, name: str, array: Array) -> Region:
        """The array's elements, in C order, as a tensor. What kernels write shows in the array once they have run."""
        if not array.flags.c_contiguous or not array.flags.writeable or not array.dtype.isnative:
            original, array = array, np.array(array, array.dtype.newbyteorder("="), order="C")
            if original.flags.writeable:
                before = array.copy()
                self._copy_backs.append(lambda: _copy_back(original, array, before))
        whole = array
        while isinstance(whole.base, np.ndarray) and whole.base.flags.forc and whole.base.flags.writeable:
            whole = whole.base
        key = (_address(whole), whole.nbytes)
        if key not in self._by_address:
            self._by_address[key] = self._memory.add(Buffer(_as_bytes(whole)))
        start = _address(array) - key[0] if array.size else 0
        return Region(name, start, start + array.nbytes, self._by_address[key])

    def allocate(self, name: str, size: int) -> tuple[Region, Array]:
        """A tensor that nothing has written, and its bytes."""
        self._fresh += 1
        data = junk_bytes(size, self._seed, self._fresh)
        number = self._by_address[_address(data), size] = self._memory.add(
            Buffer(data, np.full(size, UNWRITTEN, np.uint8))
        )
        return Region(name, 0, size, number), data

    def release(self) -> None:
        """No launch is pending any more, so the arrays are the host's again."""
        for copy_back in self._copy_backs:
            copy_back()
        self._copy_backs.clear()
        self._by_address.clear()
        self._memory.buffers.clear()


def _copy_back(original: Array, copy: Array, before: Array) -> None:
    # An input is left alone, since it may overlap an output.
    if not np.array_equal(_as_bytes(copy), _as_bytes(before)):
        original[...] = copy
