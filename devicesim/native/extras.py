"""The calls of a C++ kernel that `devicesim.asc` lacks: raw pointers, the launch's key, and the toolkit's library."""

import ctypes
import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import asc
from ..asc.tensors import GlobalTensor, LocalTensor
from ..asc.values import Value
from ..core import scalars
from ..core.clocks import MTE2, MTE3, S, V
from ..core.core import Core
from ..core.local_memory import WRITE, spoil, worst
from ..core.operands import REPEAT, Bursts, Operand, Region
from ..core.pipes import Flag
from ..dtypes import Array, DataType, int64
from ..findings import Kind
from . import addresses

SETS_ITS_OWN_SITES = True  # for `asc._enter`

_GM, _IN, _OUT = asc.TPosition.GM, asc.TPosition.VECIN, asc.TPosition.VECOUT
_ROUTES: dict[tuple[int, int], tuple[int, int]] = {
    (_GM, _IN): (MTE2, V),
    (_OUT, _GM): (V, MTE3),
    (_IN, _OUT): (MTE2, MTE3),
}
_MATH: dict[str, Callable[..., Any]] = {
    "Power": np.power,
    **{name: getattr(np, name.lower()) for name in ("Tanh", "Sin", "Cos", "Tan", "Sinh", "Cosh", "Log2", "Log10")},
    **{name: getattr(np, name.lower()) for name in ("Floor", "Ceil", "Trunc", "Sign")},
    "Asin": np.arcsin,
    "Acos": np.arccos,
    "Atan": np.arctan,
    "Asinh": np.arcsinh,
    "Acosh": np.arccosh,
    "Atanh": np.arctanh,
    "Round": np.rint,
    "Erf": np.vectorize(math.erf, otypes=[float]),
    "Erfc": np.vectorize(math.erfc, otypes=[float]),
    "Sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "Silu": lambda x: x / (1 + np.exp(-x)),
}


def _start_vector(core: Core, dst: Operand, count: int) -> None:
    core.clocks.start(V, -(-count * dst.dtype.size // REPEAT))


def _broadcast(core: Core, dst: Operand, src: Operand, wide: list[int], narrow: list[int]) -> None:
    _start_vector(core, dst, math.prod(wide))
    values, tags = core.ub.read(V, src, math.prod(narrow))

    def spread(array: Array) -> Array:
        return np.broadcast_to(array.reshape(narrow), wide).flatten()

    core.ub.write(V, dst, math.prod(wide), spread(values), None if tags is None else spread(tags))


def _progression(core: Core, dst: Operand, first: float, step: float, count: int) -> None:
    _start_vector(core, dst, count)
    core.ub.touch(V, WRITE, dst, count)
    core.ub.store(dst, count, (first + step * np.arange(count)).astype(dst.dtype.numpy), None)


def _library_math(core: Core, name: str, dst: Operand, sources: Sequence[Operand | float], count: int) -> None:
    _start_vector(core, dst, count)
    read = [core.ub.read(V, each, count) if isinstance(each, Operand) else (np.array(each), None) for each in sources]
    result = _MATH[name](*(values.astype(np.float64) for values, _ in read)).astype(dst.dtype.numpy)
    core.ub.write(V, dst, count, result, spoil(functools.reduce(worst, (tags for _, tags in read))))


def _fill(core: Core, dst: Operand, count: int, value: float) -> None:
    core.clocks.start(MTE3, -(-count * dst.dtype.size // core.chip.gm_bytes_per_cycle))
    # Only one element past the end is needed to report an overrun, however large the count.
    count = min(count, max(0, dst.region.stop - dst.address) // dst.dtype.size + 1)
    data = np.repeat(scalars.to_element(value, dst.dtype), count).view(np.uint8).reshape(1, -1)
    core.gm.write(MTE3, dst, Bursts(1, data.size), data, None, core.modes.atomic)


def _event(source: int, target: int) -> Any:
    return asc.HardEvent["_".join(asc.PipeID(each).name.removeprefix("PIPE_") for each in (source, target))]


class Extras:
    """One for each block. Its methods are called by name, from the headers."""

    def __init__(self, core: Core, tensors: Sequence[Region], key: int | None, workspace: int) -> None:
        self._core = core
        self._tensors = tensors
        self._key = key
        self._workspace = workspace
        self._keys_tested: dict[int, None] = {}
        self._pipe: asc.TPipe | None = None
        self._routed: dict[tuple[object, int, int], Flag] = {}
        self._summed: LocalTensor | None = None
        self._exposed: list[Region] = []  # the buffers whose addresses the kernel has taken

    def locate(self, pointer: int, origin: int) -> tuple[Region, int]:
        found = addresses.locate(pointer, origin, self._tensors)
        if found is None:
            what = "is in none of the kernel's tensors" if origin else "is null: it is absent, or was never set"
            self._core.halt(Kind.OUT_OF_BOUNDS, f"an address in global memory {what}")
        return found

    def finish(self) -> None:
        core, tested = self._core, self._keys_tested
        if tested and self._key not in tested and not any(core.clocks.issued[V:]):
            message = f"the tiling chose key {self._key}, and the kernel has no branch for that key"
            core.halt(Kind.UNKNOWN_TILING_KEY, message, details=(f"it tests for {', '.join(map(str, tested)):.300}",))

    def tiling_key_is(self, key: int) -> bool:
        self._keys_tested[key] = None
        return key == self._key

    def user_workspace(self) -> int:
        return self._workspace

    def pipe(self, only: bool) -> asc.TPipe:
        """`only` if the kernel has no other TPipe left, so that their buffers are gone."""
        if self._pipe is None:
            self._pipe = asc.TPipe()
        elif only:
            self._pipe.destroy()
        return self._pipe

    def init_buffer(self, top: int, *arguments: Any) -> int:
        self._core.allocator.top = top
        self.pipe(False).init_buffer(*arguments)
        return self._core.allocator.top

    def enque_between(self, queue: asc.TQueBind, tensor: LocalTensor, source: int, target: int) -> None:
        """The positions choose the pipes of the flag that the next DeQue waits for."""
        slot, pipes = tensor.slot, _ROUTES.get((source, target))
        if pipes is None:
            self._core.unsupported(f"EnQue from {asc.TPosition(source).name} to {asc.TPosition(target).name}")
        if slot is not None:
            if (slot, *pipes) not in self._routed:
                self._routed[slot, *pipes] = Flag(*pipes, "of a queue")
                self._core.pipes.in_queues.append(self._routed[slot, *pipes])
            slot.ready = self._routed[slot, *pipes]
        queue.enque(tensor)

    def read_tiling(self, target: int, pointer: int, size: int) -> None:
        """The device checks no length, so what the host did not write reads as zero."""
        region, start = self.locate(pointer, pointer)
        data = self._core.gm.current(region.buffer, region.start, region.stop).data[start : region.stop]
        ctypes.memmove(target, data.tobytes()[:size].ljust(size, b"\0"), size)

    def local_pointer(self, tensor: LocalTensor) -> int:
        if tensor.region in self._exposed:
            self._exposed.remove(tensor.region)
        self._exposed.append(tensor.region)
        return addresses.WINDOW + tensor.address

    def local_at(self, pointer: int) -> LocalTensor:
        address = pointer % (1 << 32)
        region = next((each for each in self._exposed[::-1] if each.start <= address < each.stop), self._core.ub.whole)
        tensor = LocalTensor.over(region, int64, asc.TPosition.VECCALC)
        tensor.address = address
        return tensor

    def _elements(self, pointer: int, size: int) -> list[tuple[int, Operand]]:
        width = math.gcd(pointer, size, 8)
        dtype = DataType(f"uint{8 * width}")
        if addresses.in_ub(pointer):
            region, start = self.local_at(pointer).region, pointer - addresses.WINDOW
        else:
            region, start = self.locate(pointer, pointer)
        return [(pointer + at, Operand(region, start + at, dtype)) for at in range(0, size, width)]

    def raw_load(self, pointer: int, size: int) -> Value:
        asc.get_block_idx()  # counts as a call, so that a loop of raw accesses can be a runaway
        loads = [(each.dtype, *scalars.get_value(self._core, each)) for _, each in self._elements(pointer, size)]
        ctypes.memmove(pointer, b"".join(int(value).to_bytes(dtype.size, "little") for dtype, value, _ in loads), size)
        return Value(0, int64, loads[0][2])

    def raw_store(self, pointer: int, size: int) -> None:
        asc.get_block_idx()
        data = ctypes.string_at(pointer, size)  # at once: other blocks share the window, and may run during a store
        for at, each in self._elements(pointer, size):
            value = int.from_bytes(data[at - pointer :][: each.dtype.size], "little")
            scalars.set_value(self._core, each, value, None)

    def set_pipe_flag(self, source: int, target: int, event_id: int) -> None:
        asc.set_flag(_event(source, target), event_id)

    def wait_pipe_flag(self, source: int, target: int, event_id: int) -> None:
        asc.wait_flag(_event(source, target), event_id)

    def reduce_sum(self, dst: LocalTensor, *rest: Any) -> None:
        self._summed = dst
        asc.reduce_sum(dst, *rest)

    def accumulator(self) -> int:
        """The bits of the last ReduceSum. They are in a register, for which the scalar unit waits (inferred)."""
        core, summed = self._core, self._summed
        if summed is None:
            core.unsupported("GetAccVal other than after ReduceSum")
        if V in core.pipes.stalled:
            core.pipes.drain()
        core.clocks.learn(S, core.clocks.mark(V))
        return int.from_bytes(core.ub.load(summed, 1)[0].tobytes(), "little")

    def transpose_addresses(self, dtype: DataType, dst: list[int], src: list[int], params: Any) -> None:
        self._core.modes.addressed = dtype
        targets, sources = ([each % (1 << 32) for each in side] for side in (dst, src))
        asc.trans_data_to_5hd(targets, sources, params)

    def fill_global(self, dst: GlobalTensor, count: int, value: float) -> None:
        if count:
            self._core.issue(MTE3, _fill, dst, count, value)

    def init_global_memory(self, dst: GlobalTensor, count: int, value: float) -> None:
        """Unlike InitOutput, it waits for its own copies."""
        self.fill_global(dst, count, value)
        self._core.pipes.drain()

    def broadcast(self, dst: LocalTensor, src: LocalTensor, wide: list[int], narrow: list[int]) -> None:
        if any(dim not in (1, other) for dim, other in zip(narrow, wide, strict=True)):
            self._core.halt_invalid(f"the shape {narrow} cannot be broadcast to {wide}")
        if math.prod(wide) > self._core.ub.size:
            self._core.halt(Kind.OUT_OF_BOUNDS, f"a broadcast to {wide} is larger than UB")
        self._core.issue(V, _broadcast, dst, src, wide, narrow)

    def progression(self, dst: LocalTensor, first: float, step: float, count: int) -> None:
        self._core.issue(V, _progression, dst, first, step, max(0, count))

    def library_math(self, name: str, dst: LocalTensor, src: LocalTensor, count: int) -> None:
        self._core.issue(V, _library_math, name, dst, [src], count)

    def power(self, dst: LocalTensor, base: LocalTensor | float, exponent: LocalTensor | float, count: int) -> None:
        self._core.issue(V, _library_math, "Power", dst, [base, exponent], count)
