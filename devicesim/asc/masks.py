"""The mask register, and how the three forms of a vector call become an extent."""

from collections.abc import Iterable, Sequence

from ..chips import ARCH_910B
from ..core.core import Core
from ..core.operands import REPEAT
from ..core.state.modes import FULL_MASK
from ..core.vector.repeats import Extent, Repeats, Strides
from ..dtypes import DataType
from ._enter import enter
from .enums import MaskMode
from .params import BinaryRepeatParams, UnaryRepeatParams
from .values import Int, plain

# A number of leading lanes, or words of 64 bits with one bit per lane.
Mask = Int | Sequence[Int]
MASK_PLACEHOLDER = 0


def _bits(words: Iterable[Int]) -> int:
    return sum((plain(word, "a mask") % (1 << 64)) << (64 * index) for index, word in enumerate(words))


def _set_mask(core: Core, mask: Mask) -> None:
    if isinstance(mask, Sequence):
        core.modes.mask = _bits(mask)
        return
    count = plain(mask, "a length")
    if count < 0:
        core.halt_invalid(f"the mask is {count} lanes")
    core.modes.mask = count if core.modes.counter_since else (1 << min(count, REPEAT)) - 1


def counted(core: Core, count: Mask | None) -> int:
    """The count form, which leaves the mask in normal mode."""
    if count is None or type(count) in (list, tuple):
        raise TypeError("give a count, or else a mask with a repeat count and strides")
    modes = core.modes
    modes.mask, modes.counter_since = FULL_MASK, None
    return plain(count, "a length")  # type: ignore[arg-type]


def repeated(
    core: Core, mask: Mask | None, times: Int, strides: Iterable[tuple[Int, Int]], is_set_mask: bool = True
) -> Repeats:
    if is_set_mask:
        if mask is None:
            raise TypeError("a repeat count needs a mask")
        _set_mask(core, mask)
    plain_strides = tuple(Strides(plain(block, "a length"), plain(repeat, "a length")) for block, repeat in strides)
    if core.modes.counter_since:
        return Repeats(0, 0, plain_strides, core.modes.mask)
    return Repeats(plain(times, "a length"), core.modes.mask, plain_strides)


def extent_of(
    core: Core,
    first: Mask | None,
    mask: Mask | None,
    times: Int | None,
    params: object,
    is_set_mask: bool,
    kind: type[UnaryRepeatParams | BinaryRepeatParams],
) -> Extent:
    """`first` is the argument after the operands: a count, or a mask if a repeat count and `params` follow it."""
    if params is None:
        # In the count form, the argument after the count is is_set_mask.
        if times is not None and not isinstance(times, bool):
            raise TypeError("a repeat count needs repeat_params")
        if core.modes.counter_since and (times is False or not is_set_mask) and core.chip.architecture == ARCH_910B:
            return core.modes.mask
        return counted(core, first)
    if times is None or not isinstance(params, kind):
        raise TypeError(f"the repeat form of this call takes a mask, a repeat count and {kind.__name__}")
    return repeated(core, first if mask is None else mask, times, params.per_operand(), is_set_mask)


def set_mask_count() -> None:
    core = enter()
    core.modes.counter_since, core.modes.mask = core.site, 0


def set_mask_norm() -> None:
    enter().modes.counter_since = None


def reset_mask() -> None:
    enter().modes.mask = FULL_MASK


def set_vector_mask(
    *words: Int,
    dtype: DataType | None = None,
    mode: MaskMode = MaskMode.NORMAL,
    length: Int | None = None,
    mask_high: Int | None = None,
    mask_low: Int | None = None,
) -> None:
    """A number of elements, or the high and the low word of the bits."""
    core = enter()
    given = [each for each in (*words, length, mask_high, mask_low) if each is not None]
    if len(given) not in (1, 2):
        raise TypeError("set_vector_mask takes a length, or mask_high and mask_low")
    if len(given) == 1 and mode is MaskMode.NORMAL:
        _set_mask(core, given[0])
    else:
        core.modes.mask = _bits(reversed(given))


def set_saturation_flag(enable: bool) -> None:
    """Whether float16 results clamp to the largest finite value. pyasc has no such call; Ascend C does."""
    enter().modes.saturate = bool(enable)
