"""The start of every call from a kernel: find its core, and note the line."""

import weakref
from sys import _getframe
from types import FrameType

from ..core.core import Core, running
from ..core.loops import in_while_loop
from ..core.progress import CHECK_EVERY
from ..findings import Where

# Python works out a line number by scanning the function's table, so each call site's is kept.
_sites: dict[int, dict[int, Where]] = {}
_running = running.get


def enter(depth: int = 2) -> Core:
    """`depth` counts the frames up to the kernel's; 2 suits a function that the kernel calls directly."""
    frame = _getframe(depth)
    try:
        core = _running()
        core.site = _sites[id(frame.f_code)][frame.f_lasti]
    except KeyError:
        core.site = _new_site(frame)
    except LookupError:
        name = _getframe(depth - 1).f_code.co_qualname
        raise RuntimeError(f"{name} works only inside a launched kernel") from None
    core.calls = calls = core.calls + 1
    if not calls % CHECK_EVERY:
        core.progress.check(in_while_loop(frame))
    return core


def _new_site(frame: FrameType) -> Where:
    code = frame.f_code
    if id(code) not in _sites:
        _sites[id(code)] = {}
        weakref.finalize(code, _sites.pop, id(code))
    return _sites[id(code)].setdefault(frame.f_lasti, (code.co_filename, frame.f_lineno))
