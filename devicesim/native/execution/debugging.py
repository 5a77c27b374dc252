"""A block under a debugger: noting its visits, and telling gdb_script.py where its memories lie."""

import contextlib
import ctypes
import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ...core.core import Core, Halt
from ...core.operands import Region
from ...dtypes import Array
from ...findings import Finding
from ...host.debugging import Debugger, Trail, Visit
from . import addresses
from .exchange import list_of, words
from .loaded import LoadedLibrary
from .records import Decoder
from .registers.handlers import VectorFunctions


class _Shared(ctypes.Structure):
    """As in runtime/debugging.h."""

    _fields_ = (
        ("view", ctypes.c_char_p),
        *words("stored stops_in breaks"),
        ("sites_visited", list_of(ctypes.c_int32)),
    )


class DebuggedBlock:
    def __init__(
        self,
        debugger: Debugger,
        core: Core,
        loaded: LoadedLibrary,
        handle: int,
        decoder: Decoder,
        vector: VectorFunctions,
    ) -> None:
        self._debugger = debugger
        self._core = core
        self._loaded = loaded
        self._decoder = decoder
        self._registers = vector.keep_registers()
        self._shared = _Shared.from_address(loaded.runtime.devicesim_debug(handle))
        self._shared.breaks = debugger.counts
        if debugger.stop and debugger.stop.block == core.block:
            self._shared.stops_in = debugger.stop.visit.number
        self._may_stop = debugger.counts or bool(self._shared.stops_in)
        self._trail: Trail = debugger.trails.setdefault(core.block, {}) if debugger.counts else {}
        self._visits = 0
        self._findings, self._noted = core.step.findings, 0
        self._view: dict[str, Any] = {}
        self._cached: list[tuple[Region, int, Array, Array]] = []  # kept, since the view has their addresses

    def before(self, run_batch: Callable[[], int]) -> Callable[[], int]:
        def run() -> int:
            self._take_notes()
            if self._may_stop and (view := self._current_view()) != self._view:
                self._view, self._shared.view = view, json.dumps(view).encode()
            return run_batch()

        return run

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        try:
            yield
        except Halt as halt:
            self._take_notes()
            if isinstance(halt.failure, Finding) and self._debugger.counts:
                self._debugger.made(halt.failure, self._core.block)
            raise
        finally:
            self._take_notes()

    def _take_notes(self) -> None:
        visited, core = self._shared.sites_visited, self._core
        for line in map(self._loaded.line_of, visited.all()):
            self._visits += 1
            if line:
                self._trail[line] = Visit(self._visits, self._trail.get(line, Visit(0, 0)).repeats + 1)
        visited.count = 0
        new = self._findings[self._noted :]
        if self._findings is not core.step.findings:  # a step has ended meanwhile
            new += core.step.findings
        self._findings, self._noted = core.step.findings, len(core.step.findings)
        for finding in new if self._debugger.counts else ():
            self._debugger.made(finding, core.block)

    def _current_view(self) -> dict[str, Any]:
        core = self._core
        memories = {
            number: (each.whole.name, addresses.WINDOW, each.size, each.bytes.ctypes.data, each.is_junk.ctypes.data)
            for number, each in core.memories.items()
        }
        self._cached = [
            (region, start, *core.cache.peek(region, start, stop)) for region, start, stop in core.cache.dirty_lines()
        ]
        pointers = {region: addresses.pointer_to(at) for at, region in enumerate(core.kernel.tensors)}
        return {
            "block": f"{core.kernel.name}, {core.block}",
            "ub": memories[core.ub.whole.buffer],
            "slots": {handle: memories.get(slot.region.buffer) for handle, slot in self._decoder.slots()},
            "tensors": [self._tensor(region, pointer) for region, pointer in pointers.items()],
            "cached": [
                (region.name, pointers[region] + start - region.start, len(data), data.ctypes.data, junk.ctypes.data)
                for region, start, data, junk in self._cached
            ],
            "registers": {handle: ctypes.addressof(each) for handle, each in self._registers.items()},
        }

    def _tensor(self, region: Region, pointer: int) -> Sequence[object]:
        buffer = self._core.gm.current(region.buffer, region.start, region.stop)
        junk = 0 if buffer.state is None else buffer.state.ctypes.data + region.start
        return region.name, pointer, region.stop - region.start, buffer.data.ctypes.data + region.start, junk
