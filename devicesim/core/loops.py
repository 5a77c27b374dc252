"""In a Python kernel: telling a `while` loop, which may poll or never end, from a `for` loop with its range."""

import dis
import functools
import itertools
import sys
from collections.abc import Hashable
from types import CodeType, FrameType

from ..findings import Where
from .progress import Branch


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


def branch_at(site: Where) -> Branch:
    """The branch that a caller is about to take on this line. Python compiles a `while` loop's condition twice."""
    frame: FrameType | None = sys._getframe(1)
    while frame and (frame.f_code.co_filename, frame.f_lineno) != site:
        frame = frame.f_back
    if frame is None:
        return Branch(site, ())
    variables = (getattr(each, "value", each) for each in frame.f_locals.values())
    place = (site, _conditions(frame.f_code).get(frame.f_lasti))
    return Branch(place, tuple(each for each in variables if isinstance(each, int)))


@functools.lru_cache(maxsize=1024)
def _conditions(code: CodeType) -> dict[int, Hashable]:
    """For each instruction, the columns of the expression before it."""
    instructions = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
    return {each.offset: before.positions for before, each in itertools.pairwise(instructions)}
