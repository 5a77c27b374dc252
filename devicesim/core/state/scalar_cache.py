"""The private write-back cache through which the scalar unit reaches global memory.

Nothing keeps it coherent. A line stays until it is cleaned or the kernel ends: a correct kernel cannot count on an
eviction, so none is modelled.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

import numpy as np

from ...dtypes import Array
from ...findings import Where
from ...intervals import Span, merge_spans
from ...isa.pipes import S
from ..operands import Bursts, Operand, Region
from ..steps import AccessKind, Step
from .allocation import DEFINED, tags_of
from .clocks import ACQUIRED
from .junk import Tags

if TYPE_CHECKING:
    from ..core import Core

LINE: Final = 64


def line_of(region: Region, address: int) -> int:
    """The start of the address's line. A kernel's arguments each start on a line."""
    return address - (address - region.start) % LINE


def _by_line(region: Region, start: int, stop: int) -> Iterator[Span]:
    return ((max(at, start), min(at + LINE, stop)) for at in range(line_of(region, start), stop, LINE))


class _Line:
    __slots__ = ("acquired", "data", "dirty", "region", "states", "step", "tags", "written")

    def __init__(self, region: Region, data: Array, states: Array | None, acquired: int, step: Step) -> None:
        self.region = region
        self.data = data
        self.states = states  # of its bytes in global memory, where the block has not written them
        self.tags: Tags = None  # of junk that the block itself has stored
        self.acquired = acquired  # when it was filled
        self.step = step
        self.dirty: dict[Where, set[Span]] = {}
        self.written: dict[Where, int] = {}  # as `acquired`, when each of those sites first wrote


class ScalarCache:
    def __init__(self, core: "Core") -> None:
        self._core = core
        self._lines: dict[tuple[int, int], _Line] = {}

    def read(self, operand: Operand) -> tuple[Array, Tags]:
        """The bytes of one element, and their tags."""
        region, start, stop = operand.region, operand.address, operand.address + operand.dtype.size
        data: Array = np.zeros(stop - start, np.uint8)
        tags = None
        if self._begin(AccessKind.READ, operand):
            line, part = self._read(region, start, stop)
            data, tags = line.data[part], line.tags[part] if line.tags is not None and line.tags[part].any() else None
            if line.states is not None and (states := line.states[part]).any():
                unwritten = tags_of(states, self._core.junk.tag(region, start, stop))
                tags = np.where(states, unwritten, 0 if tags is None else tags)
        if self._core.kernel.trial:
            tags = self._core.doubts.loaded(region, np.arange(start, stop)[:, None], tags)
        return data, tags

    def write(self, operand: Operand, data: Array, tags: Tags) -> None:
        if self._begin(AccessKind.WRITE, operand):
            self._write(operand.region, operand.address, data, tags)
        elif (region := operand.region).start <= operand.address < region.stop:  # it lies across the tensor's end
            inside = min(region.stop, line_of(region, operand.address) + LINE) - operand.address
            self._write(region, operand.address, data[:inside], None if tags is None else tags[:inside])

    def peek(self, region: Region, start: int, stop: int) -> tuple[Array, Array]:
        """What reads of these whole lines would give, and which bytes of that are junk. It fills no line."""
        buffer = self._core.gm.current(region.buffer, start, stop)
        data = buffer.data[start:stop].copy()
        junk = np.zeros(stop - start, np.bool_) if buffer.state is None else buffer.state[start:stop] != DEFINED
        for at in range(start, stop, LINE):
            if line := self._lines.get((region.buffer, at)):
                length = min(len(line.data), stop - at)
                part = slice(at - start, at - start + length)
                data[part] = line.data[:length]
                junk[part] = False if line.states is None else line.states[:length] != DEFINED
                if line.tags is not None:
                    junk[part] |= line.tags[:length] != 0
        return data, junk

    def dirty_lines(self) -> list[tuple[Region, int, int]]:
        """The start and the stop of each."""
        return [(line.region, at, at + len(line.data)) for (_, at), line in self._lines.items() if line.dirty]

    def announce_reads(self, region: Region, start: int, stop: int) -> None:
        """Compiled code has read these bytes from what `peek` gave."""
        for span in _by_line(region, start, stop):
            self._read(region, *span)

    def announce_writes(self, region: Region, start: int, data: Array) -> None:
        for low, high in _by_line(region, start, start + len(data)):
            self._write(region, low, data[low - start : high - start], None)

    def spoil(self, region: Region, address: int, tag: int) -> None:
        """A byte that the block has just written turns out to be junk."""
        start = line_of(region, address)
        if line := self._lines.get((region.buffer, start)):
            if line.tags is None:
                line.tags = np.zeros(len(line.data), np.uint32)
            line.tags[address - start] = tag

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

    def _begin(self, kind: AccessKind, operand: Operand) -> bool:
        """False if the element lies outside its tensor."""
        core, address, size = self._core, operand.address, operand.dtype.size
        core.clocks.start(S, 1)
        if not core.gm.inside(kind, operand, size):
            return False
        if address + size > line_of(operand.region, address) + LINE:
            core.unsupported("a scalar access that straddles two cache lines")
        return True

    def _read(self, region: Region, start: int, stop: int) -> tuple[_Line, slice]:
        line, part = self._access(AccessKind.READ, region, start, stop)
        if line.acquired != self._core.clocks.known[S][ACQUIRED]:
            self._core.gm.log.add(S, AccessKind.CACHED_READ, region, start, stop, acquired=line.acquired)
        return line, part

    def _write(self, region: Region, start: int, data: Array, tags: Tags) -> None:
        line, part = self._access(AccessKind.WRITE, region, start, start + len(data))
        line.data[part] = data
        if line.states is not None:
            line.states[part] = DEFINED
        if tags is not None and line.tags is None:
            line.tags = np.zeros(len(line.data), np.uint32)
        if line.tags is not None:
            line.tags[part] = 0 if tags is None else tags
        line.dirty.setdefault(self._core.site, set()).add((part.start, part.stop))
        line.written.setdefault(self._core.site, self._core.clocks.known[S][ACQUIRED])

    def _access(self, kind: AccessKind, region: Region, low: int, high: int) -> tuple[_Line, slice]:
        core, start = self._core, line_of(region, low)
        core.gm.cache_in_use()
        core.gm.announce(S, kind, region, low, Bursts(1, high - low))
        line = self._lines.get((region.buffer, start))
        if line is None:
            stop = min(start + LINE, region.stop)
            buffer = core.gm.current(region.buffer, start, stop)
            states = None if buffer.state is None else buffer.state[start:stop].copy()
            line = _Line(region, buffer.data[start:stop].copy(), states, core.clocks.known[S][ACQUIRED], core.step)
            self._lines[region.buffer, start] = line
        return line, slice(low - start, high - start)

    def _drop(self, buffer: int, start: int) -> None:
        core = self._core
        line = self._lines.pop((buffer, start), None)
        if line is None:
            return
        here, log = core.site, core.gm.log
        # The findings that matter name the set_value, not the clean or the end of the kernel.
        for core.site, parts in line.dirty.items():
            written = line.written[core.site]
            for low, high in merge_spans(parts):
                tags = None if line.tags is None else line.tags[low:high]
                core.gm.store(line.region, start + low, Bursts(1, high - low), line.data[low:high], tags)
                log.add(S, AccessKind.WRITE_BACK, line.region, start + low, start + high, acquired=written)
            log.add(S, AccessKind.LINE_WRITE_BACK, line.region, start, start + len(line.data), acquired=line.acquired)
        core.site = here
        for observer in core.observers:
            observer.line_dropped(buffer, start, bool(line.dirty))
