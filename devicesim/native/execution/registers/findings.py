"""What the interpreter of vector functions has to tell, as findings. The line in question is `core.site`."""

from collections.abc import Callable

import numpy as np

from ....core.core import Core
from ....core.operands import REPEAT, Region
from ....core.state.doubts import Doubt
from ....core.steps import Origin
from ....findings import Kind, Site, Where
from ....intervals import Span
from ....isa.element_types import CPP_TYPES
from .exchange import Accessor, Cause, Note, NoteKind

# Junk that comes from no bytes of a buffer has a region that is only a name, and then its flaw and the fix.
_SOURCES = {
    Cause.OUTSIDE_BUFFER: (
        "lanes of a load from {buffer}",
        "which lie outside that buffer",
        "keep those lanes out of the result with a mask, or make the buffer larger",
    ),
    Cause.STALE_BLOCK: (
        "the first lanes of an unaligned load from {buffer}",
        "which come from a block that the unaligned register does not hold",
        "call LoadUnAlignPre with that address first",
    ),
    Cause.UNSET_REGISTER: ("a register", "which nothing has written", "give it a value first, as with Duplicate"),
}


def origin_of(cause: Cause, site: Where, buffer: Region, span: Span) -> Origin:
    if cause is Cause.UNWRITTEN:
        return Origin(site, buffer, *span)
    name, flaw, fix = _SOURCES[cause]
    return Origin(site, Region(name.format(buffer=buffer.name), 0, 0), 0, 0, flaw, fix)


def origin_of_tag(core: Core, tag: int) -> Origin:
    return core.junk.origin(np.array([tag], np.uint32))


def report(core: Core, note: Note, buffer: Region, line_of: Callable[[int], Where | None]) -> Doubt | None:
    (start, stop), detail = note.spans[0], note.detail
    match note.kind:
        case NoteKind.MISALIGNED:
            message = (
                f"a register is loaded or stored at byte {start - buffer.start} of {buffer.name}; "
                f"this call needs a multiple of {detail}"
            )
            core.report(Kind.MISALIGNED, message, fix="align the address, or use LoadUnAlign and StoreUnAlign")
        case NoteKind.LEAVES_UB:
            message = (
                f"{'write' if detail & Accessor.STORES else 'read'} of {buffer.describe(start, stop)}, which has "
                f"{buffer.stop - buffer.start} bytes; that is outside UB, so the core stops with an exception"
            )
            core.halt(Kind.OUT_OF_BOUNDS, message)
        case NoteKind.JUNK_INDEX:
            core.use(origin_of_tag(core, detail), 0, "an address")
        case NoteKind.UNFLUSHED:
            message = f"an unaligned store leaves {buffer.describe(start, stop)} in its unaligned register for good"
            fix = "call StoreUnAlignPost at the address where it stops, before the next store elsewhere"
            return core.doubt(Kind.INVALID_INSTRUCTION, message, fix=fix)
        case NoteKind.UNORDERED:
            return _unordered(core, note, buffer, line_of(note.earlier_site) or core.site)
        case NoteKind.TOO_LONG:
            core.halt_invalid(f"an unaligned store is given {detail} bytes, and a register has {REPEAT}")
        case NoteKind.LACKING_TYPE:
            core.unsupported(f"this call on registers of {['that type', *CPP_TYPES.values()][detail]}")
        case NoteKind.IN_A_VARIABLE:
            core.unsupported("a register's access to a variable of the kernel's, and not to a buffer,")
        case NoteKind.IN_GLOBAL_MEMORY:
            core.halt_invalid("a register is loaded or stored through a pointer into global memory; it must be into UB")
    return None


def _unordered(core: Core, note: Note, buffer: Region, earlier_site: Where) -> Doubt:
    earlier, later = note.earlier, note.later
    before, after = ("write" if each & Accessor.STORES else "read" for each in (earlier, later))
    return core.doubt(
        Kind.PIPE_HAZARD,
        f"{after} after {before}: a vector function {after}s {buffer.describe(*note.spans[0])} "
        f"while its earlier {'store' if earlier & Accessor.STORES else 'load'} may still {before} them",
        core.here(f"V {after}s"),
        Site(*earlier_site, f"V {before}s"),
        fix=f"put LocalMemBar<MemType::{earlier.name}, MemType::{later.name}>() between them",
    )
