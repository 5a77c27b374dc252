"""cast_deq, and the scales that it and other conversions take."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..core.calls import elementwise, quantisation
from ..core.events import Scalar
from ..core.operands import viewed_as
from ..core.quantiser import quantiser_word
from ..core.scalars import set_value
from ..dtypes import uint64
from ._enter import enter
from .masks import Mask, form_of
from .params import UnaryRepeatParams
from .tensors import LocalTensor, local
from .values import Int, Number, scalar

_LANES = 16


@dataclass
class VdeqInfo:
    """One of each for the 16 lanes of a block."""

    scale: Sequence[Number]
    offset: Sequence[Int]
    sign_mode: Sequence[bool]

    def __post_init__(self) -> None:
        if {len(self.scale), len(self.offset), len(self.sign_mode)} != {_LANES}:
            raise ValueError(f"VdeqInfo takes {_LANES} scales, offsets and sign modes")


def set_deq_scale(
    scale: Number | LocalTensor | None = None,
    offset: Int | VdeqInfo | None = None,
    sign_mode: bool | None = None,
    *,
    vdeq: LocalTensor | None = None,
    vdeq_info: VdeqInfo | None = None,
) -> None:
    """A scale alone is the float16 factor of conversions from int32. The other two forms are for those from int16."""
    core, first, second = enter(), scale if vdeq is None else vdeq, vdeq_info or offset
    if isinstance(first, LocalTensor) and isinstance(second, VdeqInfo):
        for lane, (factor, shift, signed) in enumerate(zip(second.scale, second.offset, second.sign_mode, strict=True)):
            word = quantiser_word(float(factor), int(shift), bool(signed))
            set_value(core, viewed_as(local(first), uint64, lane * uint64.size), Scalar(word))
        quantisation.set_quantiser_table(core, first)
    elif first is None or isinstance(first, LocalTensor) or isinstance(second, VdeqInfo):
        raise TypeError("set_deq_scale takes a scale, or that with an offset and a sign mode, or a tensor and VdeqInfo")
    elif second is None:
        elementwise.set_deq_scale(core, scalar(first))
    else:
        quantisation.set_quantiser(core, quantiser_word(float(first), int(second), bool(sign_mode)))


def cast_deq(
    dst: LocalTensor,
    src: LocalTensor,
    count: Mask | None = None,
    repeat_times: Int | None = None,
    repeat_params: UnaryRepeatParams | bool | None = None,
    is_set_mask: bool = True,
    is_vec_deq: bool = True,
    half_block: bool = True,
    *,
    mask: Mask | None = None,
) -> None:
    core = enter()
    if isinstance(repeat_times, bool):  # after a count come the two switches
        is_vec_deq, repeat_times = repeat_times, None
    if isinstance(repeat_params, bool):
        half_block, repeat_params = repeat_params, None
    form = form_of(count, mask, repeat_times, repeat_params, is_set_mask, UnaryRepeatParams)
    quantisation.quantise(core, local(dst), local(src), is_vec_deq, half_block, form)
