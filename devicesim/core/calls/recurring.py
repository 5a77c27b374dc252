"""Shortcuts for a front end that cannot tell which of its calls repeat. A call gets one the second time it is made."""

from collections.abc import Hashable
from functools import partial
from typing import Any

from ...isa.elementwise import Elementwise
from ..core import Core
from ..operands import Tensor, viewed_as
from . import copies, elementwise
from .masks import Form
from .shortcuts import Moving, shortcut

_MOST_KEPT = 1024


def copy_count(core: Core, dst: Tensor, src: Tensor, count: int) -> None:
    local, other = (dst, src) if src.slot is None else (src, dst)
    key = local.slot, local.address, local.stop, dst.dtype, src.dtype, id(other.region), count, local is dst
    if kept := core.shortcuts.get(key):
        call, addresses = kept
        addresses[0] = other.address
        call()
        return
    if local.slot and not other.region.is_local and _recurs(core, key):
        moving = Moving(other.region, other.dtype, [0], 0, 0)
        arguments = (core, _kept(dst), moving, count) if local is dst else (core, moving, _kept(src), count)
        usual = partial(moving.completing(copies.copy_count), *arguments)
        core.shortcuts[key] = shortcut(copies.copy_count, arguments, usual), moving.pointers
    copies.copy_count(core, dst, src, count)


def binary(core: Core, row: Elementwise, dst: Tensor, first: Tensor, second: Tensor, form: Form) -> None:
    if type(form) is int:
        key = (row, form, dst.slot, dst.address, dst.stop, dst.dtype, first.slot, first.address, first.stop,
               first.dtype, second.slot, second.address, second.stop, second.dtype)  # fmt: skip
        if call := core.shortcuts.get(key):
            call()
            return
        if dst.slot and first.slot and second.slot and _recurs(core, key):
            arguments = core, row, _kept(dst), _kept(first), _kept(second), form
            core.shortcuts[key] = shortcut(elementwise.binary, arguments, partial(elementwise.binary, *arguments))
    elementwise.binary(core, row, dst, first, second, form)


def _recurs(core: Core, key: Hashable) -> bool:
    if key in core.shortcuts:
        return True
    if len(core.shortcuts) == _MOST_KEPT:
        core.shortcuts.clear()
    core.shortcuts[key] = None
    return False


def _kept(tensor: Tensor) -> Any:
    """A kernel may change its own."""
    return viewed_as(tensor, tensor.dtype)
