"""One block's interpreter: what it is given, and the checks on what it has done."""

import ctypes
from collections.abc import Callable, Iterable, Reversible, Sequence
from typing import NamedTuple

from ....core import scalars
from ....core.core import Core
from ....core.events import Scalar
from ....core.operands import Region
from ....core.state.doubts import Doubt
from ....core.steps import AccessKind, Origin
from ....isa.pipes import V
from ..loaded import LoadedLibrary
from . import findings
from .exchange import REGISTER_BYTES, Cause, Note, NoteKind, TagFor, Words, interpreter_of, notes_in

_MOST_BUFFERS = 128  # of those whose addresses the kernel has taken last
_MOST_TABLES = 1024
ACCESSES = {NoteKind.READS: AccessKind.READ, NoteKind.WRITES: AccessKind.WRITE}


def words_of(rows: Iterable[Iterable[int]]) -> Words:
    words = [word for row in rows for word in row]
    return (ctypes.c_int64 * len(words))(*words)


class Part(NamedTuple):
    """Some steps of a function, and what the scalar unit had set up when it issued them."""

    steps: int | bytes  # or their address
    length: int
    ends: bool
    buffers: Words
    control: int
    mask: int


class Buffers:
    """Those that the interpreter knows, by number."""

    def __init__(self, ub: Region) -> None:
        self.regions = [ub]
        self._numbers: dict[Region, int] = {}
        self._tables: dict[tuple[int, ...], tuple[Words, list[Region]]] = {}

    def table(self, exposed: Reversible[Region]) -> Words:
        """The number, the start and the stop of each, the latest first."""
        if (key := tuple(map(id, exposed))) not in self._tables:  # a region takes long to hash
            if len(self._tables) == _MOST_TABLES:
                self._tables.clear()
            latest = [*reversed(exposed)]
            regions = [each for each in latest if each.buffer == self.regions[0].buffer][:_MOST_BUFFERS]
            for region in regions:
                if self._numbers.setdefault(region, len(self.regions)) == len(self.regions):
                    self.regions.append(region)
            # The regions are kept, so that no others get their ids.
            self._tables[key] = words_of((self._numbers[each], each.start, each.stop) for each in regions), latest
        return self._tables[key][0]


class Machine:
    def __init__(
        self, core: Core, loaded: LoadedLibrary, regions: Sequence[Region], junk_scalar: Callable[[], Origin]
    ) -> None:
        self._core = core
        self._line_of = loaded.line_of
        self._regions = regions
        self._junk_scalar = junk_scalar
        self._interpreter = interpreter_of(loaded.interpreter)
        self._handle = self._interpreter.devicesim_open_machine()
        self._context = self._interpreter.devicesim_context(self._handle).contents
        self._context.tag_for = self._callback = TagFor(self._tag_for)

    def close(self) -> None:
        self._interpreter.devicesim_close_machine(self._handle)

    def run(self, core: Core, part: Part) -> None:
        notes, site = self._interpret(part), core.site
        if part.ends:
            core.clocks.start(V, self._context.cycles)
        for note in notes:
            core.site = self._line_of(note.site) or site
            self._check(note)
        core.site = site

    def register(self, handle: int) -> "ctypes.Array[ctypes.c_char]":
        """Its bytes, and then whether each is junk."""
        content = ctypes.create_string_buffer(2 * REGISTER_BYTES)
        self._interpreter.devicesim_read_register(self._handle, handle, content)
        return content

    def loaded(self) -> Scalar:
        """What the last scalar load has read."""
        return self._scalar(self._context.loaded, self._context.loaded_tag, self._context.loaded_junk_bits)

    def squeezed(self) -> Scalar:
        return self._scalar(self._context.squeezed, self._context.squeezed_tag, -1)

    def _scalar(self, value: int, tag: int, junk_bits: int) -> Scalar:
        return Scalar(value, findings.origin_of_tag(self._core, tag), junk_bits) if tag else Scalar(value)

    def _interpret(self, part: Part) -> list[Note]:
        context, ub = self._context, self._core.ub
        if context.size != ub.size:
            context.bytes, context.junk, context.tags = (each.ctypes.data for each in (ub.bytes, ub.is_junk, ub.tags))
            context.size = ub.size
        context.buffers, context.buffer_count = ctypes.addressof(part.buffers), len(part.buffers) // 3
        context.control, context.mask_low, context.mask_high = part.control, part.mask, part.mask >> 64
        self._interpreter.devicesim_interpret(self._handle, part.steps, part.length, part.ends)
        return notes_in(ctypes.string_at(context.report, context.report_bytes)) if context.report_bytes else []

    def _check(self, note: Note) -> Doubt | None:
        if note.kind in ACCESSES:
            scalars.announce_run(self._core, ACCESSES[note.kind], self._regions[note.buffer], note.spans, V)
            return None
        return findings.report(self._core, note, self._regions[note.buffer], self._line_of)

    def _tag_for(self, cause: int, site: int, buffer: int, start: int, stop: int) -> int:
        if cause == Cause.JUNK_SCALAR:
            return self._core.junk.tag_of(self._junk_scalar())
        where = self._line_of(site) or self._core.site
        return self._core.junk.tag_of(findings.origin_of(Cause(cause), where, self._regions[buffer], (start, stop)))
