"""Scalar accesses that go past the data cache."""

from collections.abc import Callable

import numpy as np

from ...dtypes import Array, float32, int32, int64, uint32, uint64
from ...isa.enums import Update
from ..core import Core
from ..events import Scalar
from ..operands import Operand
from ..scalars import to_element
from ..steps import Origin

_WORDS = (uint32, uint64)
_NUMBERS = (*_WORDS, int32, int64, float32)
# What copies call the same update, and what it computes.
_COMBINING: dict[Update, tuple[str, Callable[[Array, Array], Array]]] = {
    Update.ADD: ("add", np.add),
    Update.MAX: ("max", np.maximum),
    Update.MIN: ("min", np.minimum),
}


def bypass_cache(core: Core) -> None:
    """It holds for the next scalar access. That stays an ordinary one, so a loop of them is known for a poll."""
    core.uncached.active = True


def update_atomically(core: Core, update: Update, dst: Operand, value: Scalar, expected: Scalar | None) -> Scalar:
    """Gives the element as it was. With `expected`, it is replaced only if it has that value."""
    dtype = dst.dtype
    if dtype not in (_NUMBERS if update in _COMBINING else _WORDS):
        core.invalid(f"the scalar unit has no atomic {update.name.lower()} on {dtype}")
    if expected and isinstance(expected.mark, Origin):
        core.use(expected.mark, expected.value, "the value that an atomic update compares with")
    given = to_element(value.value, dtype)
    name, combine = _COMBINING.get(update, (None, None))

    def change(old: Array) -> Array:
        if combine:
            return combine(old, given)
        return given if expected is None or old[0] == expected.value else old

    tags = np.full(dtype.size, core.junk.tag_of(value.mark), np.uint32) if isinstance(value.mark, Origin) else None
    old, old_tags = core.uncached.update(dst, change, given, tags, name)
    return Scalar(old[0], None if old_tags is None else core.junk.origin(old_tags))
