"""The record of one block's instructions, with the bytes that each has read and written."""

import functools
import re
import sys
from collections import Counter, deque
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from types import FrameType
from typing import Any, Final, NamedTuple

import numpy as np

from ..core import calls
from ..core.calls import recurring, shortcuts
from ..core.core import Core
from ..core.events import Scalar
from ..core.operands import TILING_DATA, Region, Shape
from ..core.state.scalar_cache import LINE, line_of
from ..core.steps import AccessKind
from ..core.vector.operations import Operation
from ..core.vector.reductions import Reduction
from ..dtypes import Array, DataType, uint8
from ..findings import Where
from ..isa.library import Routine
from .accesses import Access, Call, Executed, numbers_in

MOST_BYTES: Final = 512 << 20  # of a record; beyond that its oldest instructions are dropped
_BYTES_OF_AN_ACCESS = 400
_MOST_SINGLE_SCALARS = 2048  # later scalar accesses of compiled code come in runs, which is far quicker
_MOST_JOINED = 256
_MOST_COPIES, _SAMPLED_BYTES = 256, 30
_HANDLERS = f"{Path(calls.__file__).parent}/"
_READS = [each for each in AccessKind if each not in (AccessKind.WRITE, AccessKind.ATOMIC)]
_BYPASSES = (recurring.__file__, shortcuts.__file__)
_TELLING = {Scalar, Operation, Reduction}  # of an instruction's arguments
# The calls that have a handler for each of their forms.
_CALLS = {
    **dict.fromkeys(("copy_padded_in", "copy_padded_out", "copy_compact_in", "copy_compact_out"), "data_copy_pad"),
    **dict.fromkeys(("copy_count", "copy_bursts", "copy_slices", "copy_axes", "copy_sums_out"), "data_copy"),
    **dict.fromkeys(("copy_nd_to_nz", "copy_dn_to_nz", "copy_nz_to_nd"), "data_copy"),
    **dict.fromkeys(("load_fractals", "load_rectangle", "load_window", "load_sparse"), "load_data"),
    **dict.fromkeys(("load_squares", "load_squares_by_fractal"), "load_data_with_transpose"),
    **dict.fromkeys(("matmul_iterate", "matmul_tile", "matmul_all", "matmul_batches"), "matmul"),
    "run": "threads",  # of a SIMT call, which has no handler
}


class Enough(NamedTuple):
    """Where a block is stopped: in this round, once it has written so many bytes to each of some buffers."""

    round: int
    written: Mapping[int, int]


class Recorder:
    """An instruction that writes no memory leaves its result in the core, so it is joined to the one that follows."""

    def __init__(self, core: Core, enough: Enough) -> None:
        self.core = core
        self._enough = enough
        self._written: Counter[int] = Counter()
        self.round = 0
        self.executed: deque[Executed] = deque()
        self.loads: list[Executed] = []  # those of the scalar unit
        self.dropped = False
        self.open: Executed | None = None
        self._announced: list[tuple[AccessKind, Region, int, int, Shape, Where, DataType]] = []
        self.dtype: DataType = uint8  # of the access that is about to be announced
        self._count = self._bytes = self._single_scalars = 0
        self._unread: Executed | None = None  # a scalar store, which is announced before it is made
        self._joined: list[Executed] = []
        self._joined_is_used = False
        self._fed: dict[Hashable, Executed] = {}  # the last run of each line that takes scalars
        self._types: dict[Region, DataType] = {}  # of the last write to each
        self._copies: dict[bytes, Array] = {}  # the latest, by some of their bytes
        self._names: dict[Hashable, str] = {}

    def recorded(self, action: Callable[..., None], hands_on: bool = False) -> Callable[..., None]:
        """`hands_on` is for an action that may pass values to later ones without touching memory."""
        return functools.partial(self._run, action, self._name(action), hands_on)

    def copy_of(self, values: Array) -> Array:
        """Their bytes. What is read has mostly just been written, and then one copy serves both."""
        data = values.tobytes()
        latest = self._copies.get(key := data[:: len(data) // _SAMPLED_BYTES + 1])
        if latest is None or latest.base != data:
            if len(self._copies) == _MOST_COPIES:
                self._copies.clear()
            latest = self._copies[key] = np.frombuffer(data, np.uint8)
        return latest

    def access(self, _: int, kind: AccessKind, region: Region, start: int, stop: int, shape: Shape) -> None:
        site = self.core.site
        if self.open:
            self._announced.append((kind, region, start, stop, shape, site, self.dtype))
            return
        access = Access(region, start, stop, shape, site, self.dtype, atomic=kind is AccessKind.ATOMIC)
        self.settle()
        if access.dtype.is_unsigned():  # compiled code loads and stores bits
            access.dtype = self._types.get(region, uint8) if kind is AccessKind.READ else uint8
        self._single_scalars += 1
        self.core.every_scalar = self._single_scalars < _MOST_SINGLE_SCALARS
        if kind is not AccessKind.READ:
            self._unread = Executed("set_value", site, self.round, writes=[access], of_scalar_unit=True)
        elif region.name != TILING_DATA:
            self.loads.append(Executed("get_value", site, self.round, reads=[access], of_scalar_unit=True))
            if self.core.every_scalar or stop - start <= access.dtype.size:  # a run may have been overwritten since
                self._fill(access)
            self._keep(self.loads[-1])

    def announced(self, *kinds: AccessKind) -> list[Access]:
        """By the open instruction."""
        return [Access(*each[1:]) for each in self._announced if each[0] in kinds]

    def stored(self, buffer: int, length: int) -> None:
        """Bytes have gone to global memory."""
        if self.round == self._enough.round:
            self._written[buffer] += length
        if self.open:
            self.open.round = self.round
        else:
            self._stop_if_enough()

    def settle(self) -> None:
        if store := self._unread:
            self._unread, access = None, store.writes[0]
            self._fill(access)
            store.scalars = b"" if access.data is None else access.data.tobytes()
            self._keep(store)

    def finish(self) -> None:
        self.settle()
        if self.open:
            self._close(False)

    def _run(self, action: Callable[..., None], name: str, hands_on: bool, *arguments: Any) -> None:
        if self.open:
            action(*arguments)
            return
        self.settle()
        scalars = []
        for each in arguments:
            if type(each) not in _TELLING:
                continue
            if type(each) is Scalar:
                scalars.append(each.value.item() if isinstance(each.value, np.generic) else each.value)
            else:
                name = each.name
        call = tuple.__new__(Call, (action, arguments))
        self.open = Executed(name, self.core.site, self.round, 0, (call,), [], [], None, tuple(scalars))
        action(*arguments)
        self._close(hands_on)
        self._stop_if_enough()

    def _close(self, hands_on: bool) -> None:
        executed, self.open = self.open, None
        assert executed
        if not executed.reads and (reads := self.announced(*_READS)):  # compiled code has made them, or threads
            executed.reads, executed.calls = reads, ()
        if executed.inner:
            executed.writes = self.announced(AccessKind.WRITE)
        self._announced.clear()
        if executed.writes:
            if self._joined and executed.calls and (not self._joined_is_used or (hands_on and not executed.reads)):
                executed.calls = (*(call for each in self._joined for call in each.calls), *executed.calls)
                executed.reads[:0] = [access for each in self._joined for access in each.reads]
            self._joined_is_used = True
            self._keep(executed)
        elif executed.calls and (executed.reads or hands_on):
            if executed.reads and self._joined_is_used:
                self._joined = []
            self._joined, self._joined_is_used = [*self._joined[1 - _MOST_JOINED :], executed], False

    def _keep(self, executed: Executed) -> None:
        self._count = executed.number = self._count + 1
        if executed.scalars:
            last = self._fed.get(key := (executed.site, executed.name))
            if last and last.scalars == executed.scalars:
                executed.fed_after, executed.fed_before = last.fed_after, last.fed_before
            else:
                executed.fed_after, executed.fed_before = last.number if last else 0, executed.number
            self._fed[key] = executed
        for write in executed.writes:
            if write.dtype is not uint8:
                self._types[write.region] = write.dtype
        self.executed.append(executed)
        self._bytes += _size_of(executed)
        while self._bytes > MOST_BYTES:
            oldest, self.dropped = self.executed.popleft(), True
            self._bytes -= _size_of(oldest)
            oldest.reads = []

    def _fill(self, access: Access) -> None:
        """With what its bytes hold now."""
        region, core = access.region, self.core
        if region.is_local:
            memory, first = core.memories[region.buffer], 0
            data, junk = memory.bytes, memory.is_junk
        else:
            first = line_of(region, access.start)
            data, junk = core.cache.peek(region, first, min(line_of(region, access.stop - 1) + LINE, region.stop))
        chosen = numbers_in(access.whole) - first
        if len(chosen) and chosen[-1] < len(data):
            access.data, access.junk = data[chosen], junk[chosen]

    def _stop_if_enough(self) -> None:
        if self._written and all(self._written[buffer] >= length for buffer, length in self._enough.written.items()):
            self.core.give_way()  # it is never resumed

    def _name(self, action: Callable[..., None]) -> str:
        key: tuple[Where, Hashable] = self.core.site, getattr(action, "__code__", None)
        if key not in self._names:
            name = _handler_name(sys._getframe()) or getattr(action, "__name__", "").strip("_")
            self._names[key] = _CALLS.get(name, name)
        return self._names[key]


def _handler_name(frame: FrameType | None) -> str:
    """That of the call which is being handled, or of its row in a table."""
    name = ""
    while frame:
        if (file := frame.f_code.co_filename).startswith(_HANDLERS) and file not in _BYPASSES:
            for each in frame.f_locals.values():
                if isinstance(each, Routine):
                    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", each.cpp).lower()
            name = frame.f_code.co_name
        frame = frame.f_back
    return name


def _size_of(executed: Executed) -> int:
    size = getattr(executed.inner, "size", 0)
    for each in executed.reads + executed.writes:
        size += _BYTES_OF_AN_ACCESS if each.data is None else _BYTES_OF_AN_ACCESS + len(each.data)
        if each.junk is not None:
            size += len(each.junk)
    return size
