"""The calls of a C++ kernel that `devicesim.asc` lacks: raw pointers, the launch's key, pipes and assertions."""

import ctypes
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ... import asc
from ...asc.tensors import LocalTensor
from ...asc.values import Value
from ...core import scalars
from ...core.core import Core
from ...core.operands import LOCAL, Operand, Region, bytes_at
from ...core.state.clocks import MTE2, MTE3, V
from ...core.state.flags import Flag
from ...core.state.local_memory import ALL_BITS
from ...core.steps import Origin
from ...dtypes import DataType, int64
from ...findings import Finding, Kind, Severity
from ...tiling import TilingStruct
from ...tiling.checks import check_read
from . import addresses
from .pools import Pool
from .routines import Routines

SETS_ITS_OWN_SITES = True  # for `asc._enter`

# Which arguments of a library routine are elements to compute with, and no address or length.
DATA_ARGUMENTS = {"fill_global": (2,), "progression": (1, 2), "library_math": (3, 4), "select_by_bytes": (1, 2)}

_LITERAL = r'"(?:\\.|[^"\\])*"'
_GM, _IN, _OUT = asc.TPosition.GM, asc.TPosition.VECIN, asc.TPosition.VECOUT
_ROUTES: dict[tuple[int, int], tuple[int, int]] = {
    (_GM, _IN): (MTE2, V),
    (_OUT, _GM): (V, MTE3),
    (_IN, _OUT): (MTE2, MTE3),
}


def _event(source: int, target: int) -> Any:
    return asc.HardEvent["_".join(asc.PipeID(each).name.removeprefix("PIPE_") for each in (source, target))]


class Tiled(NamedTuple):
    """What the host has chosen, if there is one."""

    key: int | None = None
    written: TilingStruct | None = None
    registered: tuple[TilingStruct, ...] = ()


class Extras(Routines):
    def __init__(
        self, core: Core, tensors: Sequence[Region], tables: Mapping[int, Region], tiled: Tiled, workspace: int
    ) -> None:
        super().__init__(core)
        self._tensors = tensors
        self._tables = tables  # by the address of the constant that each stands for
        self._tiled = tiled
        self._tiling_reads: list[Finding | None] = []
        self._workspace = workspace
        self._keys_tested: dict[int, None] = {}
        self._pipe: asc.TPipe | None = None
        self._routed: dict[tuple[object, int, int], Flag] = {}
        self._summed: LocalTensor | None = None
        self._exposed: list[Region] = []  # the buffers whose addresses the kernel has taken

    def locate(self, pointer: int, origin: int) -> tuple[Region, int]:
        found = addresses.locate(pointer, origin, self._tensors)
        if found is None:
            for start, table in self._tables.items():
                if 0 <= origin - start < table.stop - table.start:
                    return table, table.start + pointer - start
            what = "is in none of the kernel's tensors" if origin else "is null: it is absent, or was never set"
            self._core.halt(Kind.OUT_OF_BOUNDS, f"an address in global memory {what}")
        return found

    def finish(self) -> None:
        core, tested, key = self._core, self._keys_tested, self._tiled.key
        self._report_misread()
        if tested and key not in tested and not any(core.clocks.issued[V:]):
            message = f"the tiling chose key {key}, and the kernel has no branch for that key"
            core.halt(Kind.UNKNOWN_TILING_KEY, message, details=(f"it tests for {', '.join(map(str, tested)):.300}",))

    def tiling_key_is(self, key: int) -> bool:
        self._keys_tested[key] = None
        return key == self._tiled.key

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
        self._report_misread()
        self._core.allocator.top = top
        self.pipe(False).init_buffer(*arguments)
        return self._core.allocator.top

    def pool(self, start: int, length: int) -> Pool:
        return Pool(self._core, self.pipe(False), start, length)

    def invalid(self, message: str) -> None:
        self._core.halt_invalid(message)

    def assertion_failed(self, condition: str, rest: str, stops: bool) -> None:
        """The message is in the macro's other arguments, or joined to the condition by `&&`."""
        if joined := re.fullmatch(rf"(.*?) ?&& ?((?:{_LITERAL} ?)+)", condition):
            condition, rest = joined.groups()[:2]
        text = "".join(literal[1:-1] for literal in re.findall(_LITERAL, rest)).removesuffix("\\n")
        message = f"the assertion {condition} fails" + (f": {text}" if text else "")
        if stops:
            self._core.halt_invalid(message)
        self._core.invalid(message, "a build for a device drops the assertion, so have the tiling refuse such a case")

    def array_overrun(self, index: int, array: str) -> None:
        self._core.halt(Kind.OUT_OF_BOUNDS, f"index {index} of an array of type {array}")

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

    def read_tiling(self, target: int, size: int, pointer: int, name: str) -> None:
        """The device checks no length, so what the host did not write reads as zero."""
        region, start = self.locate(pointer, pointer)
        data = self._core.gm.current(region.buffer, region.start, region.stop).data[start : region.stop]
        ctypes.memmove(target, data.tobytes()[:size].ljust(size, b"\0"), size)
        read = next((each for each in self._tiled.registered if each.name == name), None)
        if read is None or start != region.start:
            return
        site = self._core.here("tiling data read")
        if self._tiled.written:
            self._tiling_reads.append(check_read(self._tiled.written, read, site))
        elif read.fields and not data.any():
            message, fix = f"the kernel reads {read}, which the tiling never saved", "call SaveToBuffer in the tiling"
            self._tiling_reads.append(Finding(Kind.UNINITIALIZED_READ, message, (site,), Severity.WARNING, fix=fix))

    def _report_misread(self) -> None:
        """Some kernels read the data as several structs before they choose one, so one right read excuses the rest."""
        if self._tiling_reads and all(self._tiling_reads):
            self._core.step.findings.extend(filter(None, self._tiling_reads))
            self._tiling_reads.clear()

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
        marks = [mark for _, _, mark in loads]
        return Value(0, int64, next((mark for mark in marks if isinstance(mark, Origin)), marks[0]))

    def junk_bits(self, source: Operand | int, size: int) -> bytes:
        """Which bits were junk in what has just been read, from a tensor or through a pointer."""
        core, start = self._core, source if isinstance(source, Operand) else self._elements(source, size)[0][1]
        each_byte = [bytes_at(start, at) for at in range(size)]
        tags = [
            (core.ub.load(each, 1) if each.region.buffer == LOCAL else core.cache.read(each))[1] for each in each_byte
        ]
        return bytes(0 if each is None else int(each[0]) & ALL_BITS for each in tags)

    def raw_store(self, pointer: int, size: int, mark: Origin | None = None) -> None:
        asc.get_block_idx()
        data = ctypes.string_at(pointer, size)  # at once: other blocks share the window, and may run during a store
        for at, each in self._elements(pointer, size):
            value = int.from_bytes(data[at - pointer :][: each.dtype.size], "little")
            scalars.set_value(self._core, each, value, mark)

    def set_pipe_flag(self, source: int, target: int, event_id: int) -> None:
        asc.set_flag(_event(source, target), event_id)

    def wait_pipe_flag(self, source: int, target: int, event_id: int) -> None:
        asc.wait_flag(_event(source, target), event_id)

    def reduce_sum(self, dst: LocalTensor, *rest: Any) -> None:
        self._summed = dst
        asc.reduce_sum(dst, *rest)

    def accumulator(self) -> Value:
        """The bits of the last ReduceSum."""
        core, summed = self._core, self._summed
        if summed is None:
            core.unsupported("GetAccVal other than after ReduceSum")
        self._core.pipes.await_vector_register()
        values, tags = core.ub.load(summed, 1)
        return Value(int.from_bytes(values.tobytes(), "little"), int64, None if tags is None else core.ub.origin(tags))

    def transpose_addresses(self, dtype: DataType, dst: list[int], src: list[int], params: Any) -> None:
        self._core.modes.addressed = dtype
        targets, sources = ([each % (1 << 32) for each in side] for side in (dst, src))
        asc.trans_data_to_5hd(targets, sources, params)
