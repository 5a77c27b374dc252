"""The private write-back cache through which the scalar unit reaches global memory.

Nothing keeps it coherent. A line stays until it is cleaned or the kernel ends: a correct kernel cannot count on an
eviction, so none is modelled.
"""

from typing import TYPE_CHECKING, Final

import numpy as np

from ...dtypes import Array
from ...findings import Where
from ...intervals import Span, merge_spans
from ..operands import Bursts, Operand, Region
from ..steps import AccessKind, Step
from .clocks import ACQUIRED, S
from .global_memory import DEFINED
from .local_memory import Tags

if TYPE_CHECKING:
    from ..core import Core

LINE: Final = 64


def line_of(region: Region, address: int) -> int:
    """The start of the address's line. A kernel's arguments each start on a line."""
    return address - (address - region.start) % LINE


class _Line:
    __slots__ = ("acquired", "data", "dirty", "region", "step", "tags", "unwritten")

    def __init__(self, region: Region, data: Array, unwritten: Array | None, acquired: int, step: Step) -> None:
        self.region = region
        self.data = data
        self.unwritten = unwritten
        self.tags: Tags = None  # of junk that the block itself has stored
        self.acquired = acquired  # when it was filled
        self.step = step
        self.dirty: dict[Where, set[tuple[int, int]]] = {}


class ScalarCache:
    def __init__(self, core: "Core") -> None:
        self._core = core
        self._lines: dict[tuple[int, int], _Line] = {}

    def read(self, operand: Operand) -> tuple[Array, Tags]:
        """The bytes of one element."""
        core, region, start, size = self._core, operand.region, operand.address, operand.dtype.size
        found = self._access(AccessKind.READ, operand)
        if found is None:
            return np.zeros(size, np.uint8), None
        line, part = found
        if line.acquired != core.clocks.known[S][ACQUIRED]:
            core.gm.log.add(S, AccessKind.CACHED_READ, region, start, start + size, acquired=line.acquired)
        if line.unwritten is not None and line.unwritten[part].any():
            return line.data[part], np.array([core.ub.tag(region, start, start + size)])
        return line.data[part], line.tags[part] if line.tags is not None and line.tags[part].any() else None

    def write(self, operand: Operand, data: Array, tag: int) -> None:
        found = self._access(AccessKind.WRITE, operand)
        if found is None:
            return
        line, part = found
        line.data[part] = data
        if line.unwritten is not None:
            line.unwritten[part] = False
        if tag and line.tags is None:
            line.tags = np.zeros(len(line.data), np.uint32)
        if line.tags is not None:
            line.tags[part] = tag
        line.dirty.setdefault(self._core.site, set()).add((part.start, part.stop))

    def polled(self, buffer: int, spans: list[Span]) -> None:
        """The block has acquired from the writers of these bytes, so the lines that it saw them in are no older."""
        core = self._core
        for start, stop in spans:
            for at in range(start - LINE + 1, stop):
                line = self._lines.get((buffer, at))
                if line and line.step is core.step:
                    line.acquired = core.clocks.known[S][ACQUIRED]

    def clean(self, operand: Operand) -> None:
        """Write the operand's line back if it is dirty, and forget it."""
        self._core.clocks.start(S, 1)
        self._drop(operand.region.buffer, line_of(operand.region, operand.address))

    def clean_all(self) -> None:
        self._core.clocks.start(S, 1)
        for buffer, start in list(self._lines):
            self._drop(buffer, start)

    def _access(self, kind: AccessKind, operand: Operand) -> tuple[_Line, slice] | None:
        core, region, address, size = self._core, operand.region, operand.address, operand.dtype.size
        core.clocks.start(S, 1)
        if not core.gm.inside(kind, operand, size):
            return None
        start = line_of(region, address)
        if address + size > start + LINE:
            core.unsupported("a scalar access that straddles two cache lines")
        core.gm.cache_in_use()
        core.gm.announce(S, kind, region, address, Bursts(1, size))
        line = self._lines.get((region.buffer, start))
        if line is None:
            stop = min(start + LINE, region.stop)
            buffer = core.gm.current(region.buffer, start, stop)
            unwritten = None if buffer.state is None else buffer.state[start:stop] != DEFINED
            line = _Line(region, buffer.data[start:stop].copy(), unwritten, core.clocks.known[S][ACQUIRED], core.step)
            self._lines[region.buffer, start] = line
        return line, slice(address - start, address - start + size)

    def _drop(self, buffer: int, start: int) -> None:
        core = self._core
        line = self._lines.pop((buffer, start), None)
        if line is None:
            return
        here, log = core.site, core.gm.log
        # The findings that matter name the set_value, not the clean or the end of the kernel.
        for core.site, parts in line.dirty.items():
            for low, high in merge_spans(parts):
                tags = None if line.tags is None else line.tags[low:high]
                core.gm.store(line.region, start + low, Bursts(1, high - low), line.data[low:high], tags)
                log.add(S, AccessKind.WRITE_BACK, line.region, start + low, start + high, acquired=line.acquired)
            log.add(S, AccessKind.LINE_WRITE_BACK, line.region, start, start + len(line.data), acquired=line.acquired)
        core.site = here
        for observer in core.observers:
            observer.line_dropped(buffer, start, bool(line.dirty))
