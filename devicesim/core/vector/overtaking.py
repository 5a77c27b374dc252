"""An instruction that works in turns, and writes over bytes that a later turn has yet to read."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...dtypes import Array
from ...findings import Kind
from ..state.junk import Tags

if TYPE_CHECKING:
    from ..core import Core


class Turns(NamedTuple):
    """The address of each unit that is read or written, and the turn in which it is. Both sides have the same units."""

    addresses: Array
    turns: Array


def check_overtaking(core: "Core", name: str, reads: Turns, writes: Turns, count: int) -> Tags:
    """A tag for each of `count` turns. One that reads what an earlier one writes may get the old bytes or the new."""
    low = int(min(reads.addresses.min(), writes.addresses.min()))
    first_write = np.full(int(max(reads.addresses.max(), writes.addresses.max())) + 1 - low, count)
    np.minimum.at(first_write, writes.addresses - low, writes.turns)
    overtaken = reads.turns[first_write[reads.addresses - low] < reads.turns]
    if not overtaken.size:
        return None
    message = f"{name} writes over a part of its source before it has read that"
    tag = core.doubt(Kind.INVALID_INSTRUCTION, message, fix="give the result a buffer of its own").tag
    return np.isin(np.arange(count), overtaken) * np.uint32(tag) if tag else None
