"""The handler of each row of `isa/instructions`. It has the row's name, and takes the core and then the row's fields.

This is what the scalar unit does with a call: it applies the sticky modes, and issues the rest to a pipe.
"""

import functools
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

from . import (
    ascend950,
    buffers,
    copies,
    cube,
    elementwise,
    masks,
    mutexes,
    printing,
    quantisation,
    reductions,
    registers,
    selection,
    shuffles,
    strided_copies,
    sync,
    system,
    uncached,
    uncommon,
)

FAMILIES = (
    buffers,
    copies,
    cube,
    elementwise,
    masks,
    printing,
    reductions,
    selection,
    shuffles,
    sync,
    system,
    ascend950,
    mutexes,
    registers,
    strided_copies,
    uncached,
    quantisation,
    uncommon,
)


def large_families() -> tuple[ModuleType, ...]:
    """Most kernels use none of these, and need not wait for them."""
    from . import library, matmul

    return (*library.FAMILIES, matmul)


@functools.cache
def handlers_in(families: Iterable[ModuleType]) -> dict[str, Callable[..., Any]]:
    members = ((family, name, each) for family in families for name, each in vars(family).items())
    return {name: each for family, name, each in members if getattr(each, "__module__", None) == family.__name__}
