"""Scalar loads and stores of compiled code.

The first one after any other record comes here. The runtime then gets a lease of UB, or of a page of global memory,
and makes the following ones by itself. Nothing else can happen on the core meanwhile, so they are checked afterwards,
as runs of bytes.
"""

import ctypes
from typing import NamedTuple

import numpy as np

from ...core import scalars
from ...core.core import Core
from ...core.events import LoadedScalar, Scalar
from ...core.operands import Operand, Region
from ...core.progress import Branch
from ...core.state.junk import ALL_BITS
from ...core.steps import AccessKind
from ...dtypes import Array, DataType
from ...host.debugging import debugger
from ...intervals import Span
from ...isa.pipes import S
from . import addresses
from .exchange import MOST_LEASES, Exchange, Lease, Run
from .pointers import Pointers
from .records import Decoder, OperandKind

_PAGE = 1024  # bytes, in whole cache lines


class _Page(NamedTuple):
    region: Region
    start: int
    pointer: int  # to its first byte
    data: Array
    junk: Array
    lease: Lease


def _address(array: Array) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(array.data))


class ScalarAccess:
    def __init__(
        self, core: Core, exchange: Exchange, decoder: Decoder, pointers: Pointers, constant: Region | None
    ) -> None:
        """No core writes to `constant`."""
        self._core = core
        self._exchange = exchange
        self._decoder = decoder
        self._pointers = pointers
        self._constant = constant
        self._pages: list[_Page] = []
        self._ub: Lease | None = None
        self._last_call = -1
        self._last_load: LoadedScalar | None = None
        self._debugged = debugger() is not None

    def load_scalar(self, src: Operand) -> Scalar:
        scalar = scalars.get_value(self._core, src)
        self._last_load = (
            scalar.mark if type(scalar.mark) is LoadedScalar and src.region is not self._constant else None
        )
        self._exchange.may_poll = self._last_load is not None
        self._lease(src)
        return scalar

    def store_scalar(self, dst: Operand, value: Scalar) -> int:
        scalars.set_value(self._core, dst, value)
        self._lease(dst)
        return 0

    def poll_scalar(self, state: int) -> None:
        """The last load was a poll. `state` is a digest of the kernel's variables."""
        assert self._last_load
        self._core.progress.poll(self._last_load, Branch(self._core.site, (state,)))

    def _lease(self, operand: Operand) -> None:
        core, exchange, region = self._core, self._exchange, operand.region
        follows_another, self._last_call = self._last_call == core.calls - 1, core.calls
        if not exchange.lease_count:
            self._pages, self._ub = [], None
        if core.flags.stalled:  # what is held back would have to run between two accesses
            return
        if core.every_scalar or self._debugged:
            return
        if region.buffer == core.ub.whole.buffer and core.has(region):
            ub, start = core.ub, addresses.WINDOW
            self._ub = Lease(
                start, start + ub.size, _address(ub.bytes), _address(ub.is_junk), bool(core.progress.loads)
            )
        elif not region.is_local:
            # Two arguments may be one tensor, so no two pages may share a byte.
            start = operand.address - (operand.address - region.start) % _PAGE
            others = [
                each for each in self._pages if each.region.buffer != region.buffer or abs(each.start - start) >= _PAGE
            ]
            self._pages = others[2 - MOST_LEASES :]
            if follows_another and region.start <= operand.address < region.stop:
                self._pages.append(self._page(region, start))
        leases = [each.lease for each in reversed(self._pages)]
        leases[:0] = [self._ub] if self._ub else []
        exchange.leases[: len(leases)], exchange.lease_count = leases, len(leases)

    def _page(self, region: Region, start: int) -> _Page:
        data, junk = self._core.cache.peek(region, start, min(start + _PAGE, region.stop))
        pointer = self._pointers.pointer_into(region, start)
        lease = Lease(pointer, pointer + len(data), _address(data), _address(junk), region is not self._constant)
        return _Page(region, start, pointer, data, junk, lease)

    def check(self, run: Run, spans: list[Span]) -> None:
        """The spans are pointers."""
        core, kind = self._core, AccessKind.WRITE if run.stores else AccessKind.READ
        core.clocks.start(S, run.count)
        in_ub = [(start - addresses.WINDOW, stop - addresses.WINDOW) for start, stop in spans if addresses.in_ub(start)]
        if in_ub:
            if run.kind == OperandKind.LOCAL:
                region = self._decoder.slot(run.base).region
            elif (region := self._pointers.slot_at(in_ub[0][0]).region).stop < in_ub[-1][1]:
                region = core.ub.whole  # a pointer is not held to one buffer
            scalars.announce_run(core, kind, region, in_ub)
        dtype = DataType(f"uint{8 * run.size}")
        for start, stop in spans[len(in_ub) :]:
            region, address = self._pointers.in_global(start, run.base if run.kind == OperandKind.GLOBAL else start)
            if not core.gm.inside(kind, Operand(region, address, dtype), stop - start):
                continue
            if not run.stores:
                core.cache.announce_reads(region, address, address + stop - start)
                continue
            for page in self._pages:
                low, high = max(start - page.pointer, 0), min(stop - page.pointer, len(page.data))
                if low < high:
                    core.cache.announce_writes(region, page.start + low, page.data[low:high])

    def spoil(self, pointer: int, bits: int, tag: int) -> None:
        """Those bits of a byte that was stored under a lease depend on junk."""
        tag = tag & ~ALL_BITS | bits
        if addresses.in_ub(pointer):
            self._core.ub.spoil(np.array([pointer - addresses.WINDOW]), np.array([tag], np.uint32))
        for page in self._pages:
            if 0 <= (at := pointer - page.pointer) < len(page.data):
                page.junk[at] = True
                self._core.cache.spoil(page.region, page.start + at, tag)
