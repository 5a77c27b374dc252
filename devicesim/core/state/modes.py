"""A core's sticky settings: each holds until it is set again, even into the next kernel."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ...dtypes import Array, DataType, uint16
from ...findings import Where
from ...isa.parameters import LoopModeParams
from ..operands import Operand
from ..steps import Atomic

FULL_MASK = (1 << 256) - 1
FIRST_CONTROL = 1 << 60 | 1 << 3  # the control register, as a kernel finds it
WRAPPING_CASTS = 1 << 60 | 1 << 59  # with both of these bits set, casts to integers wrap and do not saturate


class UnknownMask(int):
    """What the kernel has not chosen. The run goes on as if it were full."""

    left_by: str

    @classmethod
    def by(cls, what: str) -> "UnknownMask":
        mask = cls(FULL_MASK)
        mask.left_by = what
        return mask


class MaskByHand(int):
    """One from set_vector_mask, which the kernel should take back."""

    site: Where

    @classmethod
    def at(cls, site: Where, value: int) -> "MaskByHand":
        mask = cls(value)
        mask.site = site
        return mask


_INHERITED = UnknownMask.by("the previous kernel on this core")


class Loops(NamedTuple):
    params: LoopModeParams
    since: Where


class AxesRead(NamedTuple):
    """What a copy over axes has read."""

    buffer: int
    addresses: Callable[[], Array]  # of each byte of `data`
    data: Array
    acquired: int
    site: Where


@dataclass(slots=True)
class Modes:
    mask: int = _INHERITED  # one bit per lane; in counter mode, a number of elements
    initialised: bool = False  # a TPipe or init_soc_state has given the modes their defaults
    counter_since: Where | None = None  # where counter mode was turned on
    atomic: Atomic | None = None
    atomic_since: Where = ("", 0)
    saturate: bool = False
    keeps_subnormals: bool = False  # for one call, whose configuration asks for it
    control: int = FIRST_CONTROL  # the other bits of the control register
    loops: dict[int, Loops] = field(default_factory=dict)  # around the copies of a pipe
    axes_cache: deque[AxesRead] = field(default_factory=deque)  # the latest first
    pad_value: float | None = None
    dequant_scale: float | None = None
    quantiser: int | Operand | None = None  # a word with a scale and an offset, or a tensor of such words
    compare_mask: tuple[Array, Array | None] | None = None  # the register's bytes, and their junk
    addressed: DataType = uint16  # of the last tensor whose address was taken; a bare address is for this type
    sections_prepared: bool = False  # the workspace of ordered sections has been initialised
    gathered: int = 0  # how many elements the last gather_mask kept
    merged: list[int] = field(default_factory=list)  # how many records the last merge took from each list
    accumulator: tuple[Array, Array | None] | None = None  # the last sum over a whole tensor, and its junk
    # Works out the last maximum or minimum, its index and its junk, since few kernels ask.
    extreme: Callable[[], tuple[Array, int | None, Array | None]] | None = None
