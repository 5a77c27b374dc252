"""The calls that set the mask, and the three forms of a vector call."""

from collections.abc import Iterable, Sequence

from ..core.calls import masks
from ..core.calls.masks import Bits, Form, Preset, Repeated
from ..core.vector.repeats import Strides
from ..dtypes import DataType
from ..isa.enums import MaskMode
from ._enter import enter
from .params import BinaryRepeatParams, UnaryRepeatParams
from .values import Int, Value, plain

# A number of leading lanes, or words of 64 bits with one bit per lane.
Mask = Int | Sequence[Int]

MASK_PLACEHOLDER = 0


def _word(word: Int) -> int:
    return plain(word, "a mask") % (1 << 64)


def counted(count: Mask | None) -> int:
    if type(count) is int:
        return count
    if count is None or type(count) in (list, tuple):
        raise TypeError("give a count, or else a mask with a repeat count and strides")
    return plain(count, "a length")  # type: ignore[arg-type]


def repeated(mask: Mask | None, times: Int, strides: Iterable[tuple[Int, Int]], is_set_mask: bool = True) -> Repeated:
    lanes: int | None
    if not is_set_mask:
        lanes = None
    elif mask is None:
        raise TypeError("a repeat count needs a mask")
    elif isinstance(mask, Sequence):
        lanes = Bits(sum(_word(word) << (64 * index) for index, word in enumerate(mask)))
    else:
        lanes = plain(mask, "a length")
    plain_strides = tuple(Strides(plain(block, "a length"), plain(repeat, "a length")) for block, repeat in strides)
    return Repeated(lanes, plain(times, "a length"), plain_strides)


def form_of(
    first: Mask | None,
    mask: Mask | None,
    times: Int | None,
    params: object,
    is_set_mask: bool,
    kind: type[UnaryRepeatParams | BinaryRepeatParams],
) -> Form:
    """`first` is the argument after the operands: a count, or a mask if a repeat count and `params` follow it."""
    if params is None:
        if times is None and is_set_mask:
            if type(first) is int:
                return first
            if type(first) is Value and first.mark is None and type(first.value) is int:
                return first.value
        # In the count form, the argument after the count is is_set_mask.
        if times is not None and not isinstance(times, bool):
            raise TypeError("a repeat count needs repeat_params")
        return counted(first) if is_set_mask and times is not False else Preset(counted(first))
    if times is None or not isinstance(params, kind):
        raise TypeError(f"the repeat form of this call takes a mask, a repeat count and {kind.__name__}")
    return repeated(first if mask is None else mask, times, params.per_operand(), is_set_mask)


def set_mask_count() -> None:
    masks.set_mask_count(enter())


def set_mask_norm() -> None:
    masks.set_mask_norm(enter())


def reset_mask() -> None:
    masks.reset_mask(enter())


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
        masks.set_mask_lanes(core, plain(given[0], "a length"))
    else:
        masks.set_mask_bits(core, _word(given[0]) if given[1:] else 0, _word(given[-1]))


def set_saturation_flag(enable: bool) -> None:
    """Whether float16 results clamp to the largest finite value. pyasc has no such call; Ascend C does."""
    masks.set_saturation(enter(), bool(enable))
