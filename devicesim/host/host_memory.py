"""Host arrays as tensors in global memory. They are used in place, so views of one array share a buffer."""

import sys
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from ..core.operands import Region
from ..core.state.allocation import UNWRITTEN, Buffer
from ..core.state.junk import junk_bytes
from ..dtypes import Array, DataType
from ..errors import InputError, UnsupportedError
from ..scheduler.memory import GlobalMemory


def host_array(name: str, value: Any) -> Array:
    """The memory of a NumPy array or a CPU torch tensor."""
    if isinstance(value, np.ndarray):
        return value
    torch = sys.modules.get("torch")
    if torch is None or not isinstance(value, torch.Tensor):
        raise TypeError(f"{name} is a {type(value).__name__}; a kernel takes arrays, tensors, numbers and structs")
    # Through the storage's bytes, so that views share a buffer and types that NumPy lacks get through.
    storage = torch.empty(0, dtype=torch.uint8).set_(value.untyped_storage()).numpy()
    dtype = DataType(str(value.dtype).removeprefix("torch."))
    strides = [stride * dtype.size for stride in value.stride()]
    return np.ndarray(tuple(value.shape), dtype.numpy, storage, value.storage_offset() * dtype.size, strides)


def _as_bytes(array: Array) -> Array:
    return array.reshape(-1, order="A").view(np.uint8)


class _Copy(NamedTuple):
    """Of an array that is strided, read-only or in another byte order."""

    name: str
    original: Array
    copy: Array
    before: Array


class HostMemory:
    def __init__(self, memory: GlobalMemory, seed: int) -> None:
        self._memory = memory
        self._seed = seed
        self._by_address: dict[tuple[int, int], int] = {}
        self._copies: dict[Hashable, _Copy] = {}
        self._staged: list[tuple[Array, bool]] = []
        self._in_use: dict[bool, list[Array]] = {True: [], False: []}  # by whether they are used in place
        self._fresh = 0
        self.layouts: dict[tuple[str, int], tuple[tuple[int, ...], np.dtype[Any]]] = {}  # by name and bytes

    def share(self, name: str, array: Array) -> Region:
        """The array's elements, in C order, as a tensor. What kernels write shows in the array once they have run."""
        in_place = array.flags.c_contiguous and array.flags.writeable and array.dtype.isnative
        self.layouts[name, array.nbytes] = array.shape, array.dtype
        view = (array.ctypes.data, array.shape, array.strides, array.dtype)
        if view not in self._copies:
            self._require_apart(name, array, in_place)
            self._staged.append((array, in_place))
            if not in_place:
                copy = np.array(array, array.dtype.newbyteorder("="), order="C")
                self._copies[view] = _Copy(name, array, copy, copy.copy())
        array = self._copies[view].copy if view in self._copies else array
        whole = array
        while isinstance(whole.base, np.ndarray) and whole.base.flags.forc and whole.base.flags.writeable:
            whole = whole.base
        key = (whole.ctypes.data, whole.nbytes)
        if key not in self._by_address:
            self._by_address[key] = self._memory.add(Buffer(_as_bytes(whole)))
        start = array.ctypes.data - key[0] if array.size else 0
        return Region(name, start, start + array.nbytes, self._by_address[key])

    def allocate(self, name: str, size: int) -> tuple[Region, Array]:
        """A tensor that nothing has written, and its bytes."""
        self._fresh += 1
        data = junk_bytes(size, self._seed, self._fresh)
        number = self._by_address[data.ctypes.data, size] = self._memory.add(
            Buffer(data, np.full(size, UNWRITTEN, np.uint8))
        )
        return Region(name, 0, size, number), data

    def hold(self, name: str, buffer: Buffer) -> Region:
        """Memory whose owner keeps it, and the states of its bytes, from launch to launch."""
        key = (buffer.data.ctypes.data, len(buffer.data))
        if key not in self._by_address:
            self._by_address[key] = self._memory.add(buffer)
        return Region(name, 0, len(buffer.data), self._by_address[key])

    def launched(self) -> None:
        """The arrays shared since the last call are those of one launch."""
        for array, in_place in self._staged:
            self._in_use[in_place].append(array)
        self._staged.clear()

    def release(self) -> None:
        """No launch is pending any more, so the arrays are the host's again."""
        # An input is left alone, since it may overlap an output.
        changed = [
            each for each in self._copies.values() if not np.array_equal(_as_bytes(each.copy), _as_bytes(each.before))
        ]
        self._copies, self._by_address, self._in_use = {}, {}, {True: [], False: []}
        self._memory.buffers.clear()
        for each in changed:
            if not each.original.flags.writeable:
                raise InputError(f"a kernel wrote to {each.name}, which is a read-only array")
            each.original[...] = each.copy

    def _require_apart(self, name: str, array: Array, in_place: bool) -> None:
        """A copy would not see what a pending launch writes to another view of the same memory, nor the reverse."""
        others = self._in_use[False] + ([] if in_place else self._in_use[True])
        if any((array.flags.writeable or each.flags.writeable) and np.shares_memory(array, each) for each in others):
            raise UnsupportedError(
                f"{name} overlaps a tensor of a pending launch, and one of them is not contiguous; synchronize first"
            )
