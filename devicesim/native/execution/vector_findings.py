"""What the interpreter of vector functions has to tell, as findings. The line in question is `core.site`."""

from collections.abc import Callable, Sequence

import numpy as np

from ...core.core import Core
from ...core.operands import REPEAT, Region
from ...core.steps import Origin
from ...findings import Kind, Site, Where
from ...intervals import Span
from ...isa.element_types import CPP_TYPES
from .vector_exchange import Accessor, Cause, Note, NoteKind

_STORES = Accessor.VEC_STORE | Accessor.SCALAR_STORE
# Junk that comes from no bytes of a buffer has a region that is only a name.
_SOURCES = {
    Cause.OUTSIDE_BUFFER: "the lanes of a load that lie outside {buffer}",
    Cause.STALE_BLOCK: "the block that LoadUnAlignPre would keep for a load from {buffer}",
    Cause.UNSET_REGISTER: "a register",
}


def origin_of(cause: Cause, site: Where, buffer: Region, span: Span) -> Origin:
    if cause is Cause.UNWRITTEN:
        return Origin(site, buffer, *span)
    return Origin(site, Region(_SOURCES[cause].format(buffer=buffer.name), 0, 0), 0, 0)


def origin_of_tag(core: Core, tag: int) -> Origin:
    return core.junk.origin(np.array([tag], np.uint32))


def report(
    core: Core,
    note: Note,
    buffer: Region,
    line_of: Callable[[int], Where | None],
    written: Sequence[tuple[Region, list[Span]]],
) -> None:
    """`written` is all that the function has stored."""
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
                f"{'write' if detail & _STORES else 'read'} of {buffer.describe(start, stop)}, which has "
                f"{buffer.stop - buffer.start} bytes; that is outside UB, so the core stops with an exception"
            )
            core.halt(Kind.OUT_OF_BOUNDS, message)
        case NoteKind.JUNK_INDEX:
            core.use(origin_of_tag(core, detail), 0, "an address")
        case NoteKind.UNFLUSHED:
            message = f"an unaligned store leaves {buffer.describe(start, stop)} in its unaligned register for good"
            fix = "call StoreUnAlignPost at the address where it stops, before the next store elsewhere"
            core.doubt(Kind.INVALID_INSTRUCTION, message, fix=fix).holds(buffer, (start, stop))
        case NoteKind.UNORDERED:
            _unordered(core, note, buffer, line_of(detail & 0xFFFFFFFF) or core.site, written)
        case NoteKind.TOO_LONG:
            core.halt_invalid(f"an unaligned store is given {detail} bytes, and a register has {REPEAT}")
        case NoteKind.LACKING_TYPE:
            core.unsupported(f"this call on registers of {['that type', *CPP_TYPES.values()][detail]}")
        case NoteKind.IN_A_VARIABLE:
            core.unsupported("a register's access to a variable of the kernel's, and not to a buffer,")
        case NoteKind.IN_GLOBAL_MEMORY:
            core.halt_invalid("a register is loaded or stored through a pointer into global memory; it must be into UB")


def _unordered(
    core: Core, note: Note, buffer: Region, earlier_site: Where, written: Sequence[tuple[Region, list[Span]]]
) -> None:
    earlier, later = Accessor(note.detail >> 32 & 15), Accessor(note.detail >> 36)
    before, after = ("write" if each & _STORES else "read" for each in (earlier, later))
    doubt = core.doubt(
        Kind.PIPE_HAZARD,
        f"{after} after {before}: a vector function {after}s {buffer.describe(*note.spans[0])} "
        f"while its earlier {'store' if earlier & _STORES else 'load'} may still {before} them",
        core.here(f"V {after}s"),
        Site(*earlier_site, f"V {before}s"),
        fix=f"put LocalMemBar<MemType::{earlier.name}, MemType::{later.name}>() between them",
    )
    # The lanes in question reach a store, but it is not known which.
    for region, spans in written:
        doubt.holds(region, *spans)
