"""Vector functions. Each is one instruction on pipe V, whose steps a native interpreter runs on UB's own bytes."""

import ctypes
from collections.abc import Callable
from typing import NamedTuple

from ...core import scalars
from ...core.calls.registers import read_control
from ...core.core import Core
from ...core.events import Scalar
from ...core.operands import Region
from ...core.steps import AccessKind, Origin
from ...findings import Kind, Where
from ...isa.pipes import V
from . import vector_findings
from .loaded import Loaded
from .pointers import Pointers
from .vector_exchange import STEP_BYTES, Cause, Note, NoteKind, TagFor, interpreter_of, notes_in

_MOST_BUFFERS = 128  # of those whose addresses the kernel has taken last
_STEPS_PER_CALL = 256  # for the work limit
_STEPS_PER_WORK = 40  # in one function, for each unit of that limit
_WORD = (1 << 64) - 1
_ACCESSES = {NoteKind.READS: AccessKind.READ, NoteKind.WRITES: AccessKind.WRITE}


class _Setting(NamedTuple):
    """What the scalar unit has set up when it issues a function."""

    buffers: "ctypes.Array[ctypes.c_int64]"  # the number, the start and the stop of each
    control: int
    mask: int


class VectorFunctions:
    def __init__(
        self, core: Core, loaded: Loaded, block: int, pointers: Pointers, junk_scalar: Callable[[], Origin]
    ) -> None:
        """`block` is the runtime's handle."""
        self._core = core
        self._loaded = loaded
        self._block = block
        self._pointers = pointers
        self._junk_scalar = junk_scalar
        self._machine = 0  # until the first function runs
        self._regions = [core.ub.whole]  # by number
        self._numbers: dict[Region, int] = {}
        self._tables: dict[tuple[int, ...], ctypes.Array[ctypes.c_int64]] = {}
        self._steps = 0  # of the running function

    def close(self) -> None:
        if self._machine:
            self._interpreter.devicesim_close_machine(self._machine)

    def vector_function(self, program: int, count: int, ends: bool) -> None:
        core = self._core
        steps = self._loaded.runtime.devicesim_program(self._block, program)
        core.calls += count // _STEPS_PER_CALL
        self._steps += count
        if self._steps > core.kernel.work_limit * _STEPS_PER_WORK:
            core.halt(Kind.RUNAWAY, "a vector function goes on and on", fix="if its loop does end, raise --work-limit")
        if ends:
            self._steps = 0
        if V in core.flags.stalled:
            steps = ctypes.string_at(steps, count * STEP_BYTES)  # the runtime's own last only for this batch
        core.issue(V, self._run, steps, count, ends, _Setting(self._buffers(), read_control(core), core.modes.mask))

    def load_in_vector_function(self, program: int, count: int, ends: bool) -> Scalar:
        self._needs_pipe("a scalar load in a vector function")
        self.vector_function(program, count, ends)
        if not self._machine:
            return Scalar(0)
        return self._scalar(self._context.loaded, self._context.loaded_tag, self._context.loaded_junk_bits)

    def squeezed_bytes(self) -> Scalar:
        self._needs_pipe("GetSpr")
        return self._scalar(self._context.squeezed, self._context.squeezed_tag, -1) if self._machine else Scalar(0)

    def _needs_pipe(self, what: str) -> None:
        if V in self._core.flags.stalled:
            self._core.unsupported(f"{what}, while pipe V waits for a flag that is yet to be set,")

    def _scalar(self, value: int, tag: int, junk_bits: int) -> Scalar:
        return Scalar(value, vector_findings.origin_of_tag(self._core, tag), junk_bits) if tag else Scalar(value)

    def _buffers(self) -> "ctypes.Array[ctypes.c_int64]":
        exposed = self._pointers.exposed
        if (key := tuple(map(id, exposed))) not in self._tables:
            if len(self._tables) == 1024:
                self._tables.clear()
            regions = [each for each in reversed(exposed) if each.buffer == self._core.ub.whole.buffer][:_MOST_BUFFERS]
            for region in regions:
                if self._numbers.setdefault(region, len(self._regions)) == len(self._regions):
                    self._regions.append(region)
            words = [word for each in regions for word in (self._numbers[each], each.start, each.stop)]
            self._tables[key] = (ctypes.c_int64 * len(words))(*words)
        return self._tables[key]

    def _open(self) -> None:
        self._interpreter = interpreter_of(self._loaded.interpreter)
        self._machine = self._interpreter.devicesim_open_machine()
        self._context = self._interpreter.devicesim_context(self._machine).contents
        self._context.tag_for = self._callback = TagFor(self._tag_for)

    def _run(self, core: Core, steps: int | bytes, count: int, ends: bool, setting: _Setting) -> None:
        if not self._machine:
            self._open()
        context, ub = self._context, core.ub
        if context.size != ub.size:
            context.size, context.bytes, context.junk, context.tags = ub.size, *(each.ctypes.data for each in ub.arrays)
        context.buffers, context.buffer_count = ctypes.addressof(setting.buffers), len(setting.buffers) // 3
        context.control, context.mask_low, context.mask_high = setting.control, setting.mask, setting.mask >> 64 & _WORD
        self._interpreter.devicesim_interpret(self._machine, steps, count, ends)
        if ends:
            core.clocks.start(V, context.cycles)
        if context.report_bytes:
            site = core.site
            self._announce(notes_in(ctypes.string_at(context.report, context.report_bytes)))
            core.site = site

    def _announce(self, notes: list[Note]) -> None:
        core, regions, line_of, faults = self._core, self._regions, self._loaded.line_of, []
        for note in notes:
            if note.kind in _ACCESSES:
                core.site = line_of(note.site) or core.site
                scalars.announce_run(core, _ACCESSES[note.kind], regions[note.buffer], note.spans, V)
            else:
                faults.append(note)
        for note in faults:
            core.site = line_of(note.site) or core.site
            written = [(regions[each.buffer], each.spans) for each in notes if each.kind is NoteKind.WRITES]
            vector_findings.report(core, note, regions[note.buffer], line_of, written)

    def _tag_for(self, cause: int, site: int, buffer: int, start: int, stop: int) -> int:
        where: Where = self._loaded.line_of(site) or self._core.site
        if cause == Cause.JUNK_SCALAR:
            return self._core.junk.tag_of(self._junk_scalar())
        origin = vector_findings.origin_of(Cause(cause), where, self._regions[buffer], (start, stop))
        return self._core.junk.tag_of(origin)
