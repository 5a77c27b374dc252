"""The mask register, and how the form of a vector call becomes the elements that it covers."""

import functools
from typing import NamedTuple

from ...findings import Kind, Site, Where
from ..core import Core
from ..operands import REPEAT
from ..state.modes import FULL_MASK, MaskByHand, UnknownMask
from ..vector.repeats import Extent, Repeats, Strides

_COUNTER_LIMIT = 1 << 32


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
    modes, through_register = core.modes, core.architecture.masks_through_register
    if type(form) is Repeated:
        lanes = 0
        if form.mask is None:
            mask = _register(core)
        elif type(form.mask) is Bits:
            mask = modes.mask = int(form.mask)
        else:
            lanes, mask = form.mask, _mask_of(core, form.mask)
            if through_register:
                modes.mask = mask
        if modes.counter_since:
            return Repeats(0, 0, form.strides, _counter(core, mask))
        return Repeats(form.times, mask, form.strides, lanes=lanes)
    if type(form) is Preset:
        if modes.counter_since and through_register:
            return _counter(core, _register(core))
        form = form.elements
    if through_register:
        modes.mask, modes.counter_since = FULL_MASK, None
    return form  # type: ignore[return-value]


def _register(core: Core) -> int:
    mask = core.modes.mask
    if isinstance(mask, UnknownMask) and not core.block.cube:
        core.report(
            Kind.LEAKED_STATE,
            f"the instruction does not set the mask, and takes what {mask.left_by} has left in it",
            fix="call set_vector_mask or reset_mask first",
        )
        return 0 if core.modes.counter_since else FULL_MASK
    return int(mask)


def _counter(core: Core, mask: int) -> int:
    if mask < _COUNTER_LIMIT:
        return mask
    if not core.block.cube:
        message = "the mask is in counter mode, and holds bits for lanes, which are taken as a huge count"
        core.invalid(message, "call set_vector_mask with MaskMode.COUNTER, or set_mask_norm")
    return 0


def _mask_of(core: Core, count: int) -> int:
    if count < 0:
        core.halt_invalid(f"the mask is {count} lanes")
    # The register gets bits for a number of lanes even in counter mode.
    counted = core.modes.counter_since and not core.architecture.masks_through_register
    return count if counted else (1 << min(count, REPEAT)) - 1


def leave_mask(core: Core, call: str) -> None:
    """For a call that sets masks of its own, and puts none back."""
    if core.architecture.masks_through_register:
        core.modes.mask = _left_by(call, core.site)


@functools.lru_cache(maxsize=256)
def _left_by(call: str, site: Where) -> UnknownMask:
    return UnknownMask.by(f"{call} ({Site(*site)})")


def set_mask_count(core: Core) -> None:
    core.modes.counter_since = core.site


def set_mask_norm(core: Core) -> None:
    core.modes.counter_since = None


def reset_mask(core: Core) -> None:
    core.modes.mask = FULL_MASK


def set_mask_lanes(core: Core, count: int) -> None:
    core.modes.mask = MaskByHand.at(core.site, _mask_of(core, count))


def set_mask_bits(core: Core, high: int, low: int) -> None:
    core.modes.mask = MaskByHand.at(core.site, high << 64 | low)


def set_saturation(core: Core, enable: bool) -> None:
    core.modes.saturate = enable
