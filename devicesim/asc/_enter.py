"""The start of every call from a kernel: find its core, and note the line."""

import dis
import functools
import sys
import weakref
from types import CodeType, FrameType

from ..core.core import Core, running
from ..core.progress import CHECK_EVERY
from ..findings import Where

# Python works out a line number by scanning the function's table, so each call site's is kept.
_sites: dict[int, dict[int, Where]] = {}


def enter(depth: int = 2) -> Core:
    """`depth` counts the frames up to the kernel's; 2 suits a function that the kernel calls directly."""
    core = running.get(None)
    if core is None:
        raise RuntimeError(f"{sys._getframe(depth - 1).f_code.co_qualname} works only inside a launched kernel")
    frame = sys._getframe(depth)
    try:
        core.site = _sites[id(frame.f_code)][frame.f_lasti]
    except KeyError:
        core.site = _new_site(frame)
    core.calls += 1
    if not core.calls % CHECK_EVERY:
        core.progress.check(in_while_loop(frame))
    return core


def _new_site(frame: FrameType) -> Where:
    code = frame.f_code
    if id(code) not in _sites:
        _sites[id(code)] = {}
        weakref.finalize(code, _sites.pop, id(code))
    return _sites[id(code)].setdefault(frame.f_lasti, (code.co_filename, frame.f_lineno))


def in_while_loop(frame: FrameType | None) -> bool:
    """Whether this frame or one that called it stands in a `while` loop. A block's stack ends with its greenlet."""
    while frame:
        if frame.f_lineno in _while_lines(frame.f_code):
            return True
        frame = frame.f_back
    return False


@functools.lru_cache(maxsize=1024)
def _while_lines(code: CodeType) -> frozenset[int]:
    """Read from the bytecode, since an actor may not have the source: a loop is a jump back, and `for` has FOR_ITER."""
    instructions = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
    # Since Python 3.12 exception handlers lie after the last return, and jump back to rejoin the code.
    handlers = next((each.offset for each in instructions if each.opname == "PUSH_EXC_INFO"), len(code.co_code))
    lines = set()
    for jump in instructions:
        if "JUMP_BACKWARD" in jump.opname and (jump.offset < handlers or sys.version_info < (3, 12)):
            body = [each for each in instructions if jump.argval <= each.offset <= jump.offset]
            if body[0].opname != "FOR_ITER":
                lines |= {each.positions.lineno for each in body if each.positions and each.positions.lineno}
    return frozenset(lines)
