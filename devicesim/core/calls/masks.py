"""The mask register, and how the form of a vector call becomes the elements that it covers."""

from typing import NamedTuple

from ..core import Core
from ..operands import REPEAT
from ..state.modes import FULL_MASK
from ..vector.repeats import Extent, Repeats, Strides


class Bits(int):
    """A mask with one bit for each lane. A plain number is a count of leading lanes."""

    __slots__ = ()


class Preset(NamedTuple):
    """A count, in a call that leaves setting the mask to its caller."""

    elements: int


class Repeated(NamedTuple):
    mask: int | None  # None leaves the register as it is
    times: int
    strides: tuple[Strides, ...]  # per operand, the destination first


Form = int | Preset | Repeated


def extent_of(core: Core, form: Form) -> Extent:
    modes = core.modes
    if type(form) is Repeated:
        if type(form.mask) is Bits:
            modes.mask = int(form.mask)
        elif form.mask is not None:
            set_mask_lanes(core, form.mask)
        if modes.counter_since:
            return Repeats(0, 0, form.strides, modes.mask)
        return Repeats(form.times, modes.mask, form.strides)
    if type(form) is Preset:
        if modes.counter_since and core.architecture.count_can_come_from_mask:
            return modes.mask
        form = form.elements
    modes.mask, modes.counter_since = FULL_MASK, None
    return form  # type: ignore[return-value]


def set_mask_count(core: Core) -> None:
    core.modes.counter_since, core.modes.mask = core.site, 0


def set_mask_norm(core: Core) -> None:
    core.modes.counter_since = None


def reset_mask(core: Core) -> None:
    core.modes.mask = FULL_MASK


def set_mask_lanes(core: Core, count: int) -> None:
    if count < 0:
        core.halt_invalid(f"the mask is {count} lanes")
    core.modes.mask = count if core.modes.counter_since else (1 << min(count, REPEAT)) - 1


def set_mask_bits(core: Core, high: int, low: int) -> None:
    core.modes.mask = high << 64 | low


def set_saturation(core: Core, enable: bool) -> None:
    core.modes.saturate = enable
