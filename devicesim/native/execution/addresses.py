"""The pointers that a C++ kernel sees. They lie in a window of untouched pages, at the same place in every process."""

import ctypes
import functools
import mmap
from collections.abc import Sequence

from ...core.operands import Region
from ...errors import UnsupportedError

# UB comes first, so that the low 32 bits of a pointer into it are its address there. Each tensor then has a stretch.
# Linux puts programs above the window, and libraries above or below it, whatever the limit of the stack.
WINDOW = 0x3000_0000_0000
STRETCH = 1 << 34
MOST_TENSORS = 2047
SIZE = (MOST_TENSORS + 1) * STRETCH
_MARGIN = 1 << 32  # before a tensor, so that a negative offset still belongs to it
_NO_RESERVE = 0x4000


@functools.cache
def reserve() -> None:
    call = ctypes.CDLL(None).mmap
    call.restype = ctypes.c_size_t
    call.argtypes = (ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_long)
    flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _NO_RESERVE
    if call(WINDOW, SIZE, mmap.PROT_READ | mmap.PROT_WRITE, flags, -1, 0) != WINDOW:
        raise UnsupportedError("C++ kernels need 32 TiB of address space, which this system refuses; see `ulimit -v`")


def pointer_to(tensor: int) -> int:
    if tensor >= MOST_TENSORS:
        raise UnsupportedError(f"a C++ kernel with more than {MOST_TENSORS} tensors is not supported")
    return WINDOW + (tensor + 1) * STRETCH + _MARGIN


def in_ub(pointer: int) -> bool:
    return 0 <= pointer - WINDOW < STRETCH


def locate(pointer: int, origin: int, tensors: Sequence[Region]) -> tuple[Region, int] | None:
    """The tensor that `origin` points into, and the address there of `pointer`."""
    index = (origin - WINDOW) // STRETCH - 1
    if not 0 <= index < len(tensors):
        return None
    return tensors[index], tensors[index].start + pointer - pointer_to(index)
