"""The rules of SIMT threads, and the words for breaking them. Python's threads and C++'s both come here."""

from typing import TYPE_CHECKING, Final, NamedTuple

from ...findings import Kind, Severity, Site, Where
from ...intervals import Span
from ..operands import BLOCK, Region, align_up
from ..steps import AccessKind

if TYPE_CHECKING:
    from ..core import Core

MAX_THREADS: Final = 2048
FOREIGN_CALL: Final = "a SIMT function issues copies, vector instructions or barriers"
FOREIGN_FIX: Final = "move them out of the function"
_LEAST_CACHE = 32 << 10
_VERBS = {AccessKind.READ: "reads", AccessKind.WRITE: "writes", AccessKind.ATOMIC: "atomically updates"}


class Visitor(NamedTuple):
    thread: int
    kind: AccessKind
    site: Where


def check_call(core: "Core", count: int) -> None:
    if not core.architecture.has_simt:
        core.halt_invalid(f"{core.chip.name} has no SIMT unit; only the Ascend 950 does")
    if not 1 <= count <= MAX_THREADS:
        core.halt_invalid(f"vf_call is given {count} threads; it takes 1 to {MAX_THREADS}")


def room_in_ub(core: "Core", static: int = 0) -> int:
    """The bytes that buffers may fill, beside `static` bytes of variables. The rest is the threads' data cache."""
    most, declared = core.ub.whole.stop - _LEAST_CACHE - static, core.kernel.declared_ub
    return max(0, most if declared is None else min(declared, most))


def check_ub(core: "Core", static: int = 0) -> None:
    """The variables lie at the end of UB."""
    size, declared, room = core.ub.whole.stop, core.kernel.declared_ub, room_in_ub(core, static)
    if (taken := static + (declared or 0)) > max(0, size - _LEAST_CACHE):
        message = f"the kernel declares {taken} of UB's {size} bytes, and the threads' cache needs {_LEAST_CACHE}"
        core.report(Kind.BUFFER_OVERFLOW, message, fix=f"declare {size - _LEAST_CACHE} bytes at most")
    elif not (unwritten := core.ub.is_junk[room : size - static]).all():
        used = size - static - int(unwritten[::-1].argmin())
        fix = "use less UB" if declared is None else "declare all that is used, with SetLocalMemorySize or the launch"
        message = f"the kernel has written UB up to byte {used}; from byte {room} on it is the threads' data cache"
        core.report(Kind.BUFFER_OVERFLOW, message, fix=fix)


def padded(core: "Core", region: Region) -> Span:
    """The addresses around a buffer or a tensor that a thread can read without a fault."""
    if region.is_local:
        return 0, core.ub.whole.stop
    return region.start, region.start + align_up(region.stop - region.start, BLOCK)


def report_outside(
    core: "Core", visitor: Visitor, region: Region, element: int, size: int, what: object, in_padding: bool
) -> int:
    """`what` is the element's type, or all that is known of it. Gives the tag of what is read."""
    length, who = (region.stop - region.start) // size, f"thread {visitor.thread} {_VERBS[visitor.kind]}"
    message = f"{who} element {element} of {region.name}, which has {length} x {what}"
    if in_padding:
        return core.doubt(Kind.OUT_OF_BOUNDS, message, subject=region.name).tag
    core.report(Kind.OUT_OF_BOUNDS, message, subject=region.name)
    return 0


def report_misaligned(core: "Core", region: Region, address: int, what: object) -> None:
    core.halt(
        Kind.MISALIGNED, f"threads access {what} from byte {address - region.start} of {region.name}, inside an element"
    )


def report_race(
    core: "Core", one: Visitor, other: Visitor, region: Region, start: int, size: int, harmless: bool
) -> None:
    """It is harmless if the write leaves the value as it was."""
    message = (
        f"thread {one.thread} {_VERBS[one.kind]} {region.describe(start, start + size)}, and thread {other.thread} "
        f"{_VERBS[other.kind]} them, with no sync between"
    )
    core.report(
        Kind.RACE,
        message + "; in this run the value is the same in either order" * harmless,
        Site(*one.site, "one thread"),
        Site(*other.site, "another thread, equal value" if harmless else "another thread"),
        fix="give each thread elements of its own, use an atomic, or put a barrier between the two",
        severity=Severity.WARNING if harmless else Severity.ERROR,
        subject=region.name,
    )


def report_partial_barrier(core: "Core", come: int, count: int) -> None:
    core.invalid(f"only {come} of {count} threads reach the barrier", "move it out of the branch or loop")
