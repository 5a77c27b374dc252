"""The calls that rearrange elements."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..core.calls import shuffles, uncommon
from ..core.calls.masks import Form
from ..core.operands import BLOCK, Operand
from ..dtypes import uint64
from ..isa import parameters
from ..isa.enums import GatherMaskMode
from ._enter import enter
from .masks import Mask, counted, repeated
from .params import BrcbRepeatParams, GatherMaskParams, TransDataTo5HDParams, TransposeParamsExt, lengths
from .tensors import LocalTensor, local
from .values import Int, Value, number, plain


def _length(value: Int) -> int:
    return plain(value, "a length")


def brcb(dst: LocalTensor, src0: LocalTensor, repeat_times: Int, repeat_params: BrcbRepeatParams) -> None:
    core = enter()
    shuffles.brcb(
        core, local(dst), local(src0), _length(repeat_times), *lengths(repeat_params, parameters.BrcbRepeatParams)
    )


def gatherb(
    dst: LocalTensor, src0: LocalTensor, offset: LocalTensor, repeat_times: Int, repeat_params: BrcbRepeatParams
) -> None:
    core, operands = enter(), (local(dst), local(src0), local(offset))
    shuffles.gather_blocks(core, *operands, _length(repeat_times), *lengths(repeat_params, parameters.BrcbRepeatParams))


def _form(count: Mask | None, mask: Mask | None, times: Int | None, stride: Int) -> Form:
    return counted(count) if times is None else repeated(count if mask is None else mask, times, [(1, stride)])


def gather(
    dst: LocalTensor,
    src: LocalTensor,
    src_offset: LocalTensor,
    src_base: Int,
    count: Mask | None = None,
    repeat_times: Int | None = None,
    dst_rep_stride: Int = 8,
    *,
    mask: Mask | None = None,
) -> None:
    core, operands = enter(), (local(dst), local(src), local(src_offset))
    form = _form(count, mask, repeat_times, dst_rep_stride)
    shuffles.gather(core, *operands, plain(src_base, "an address"), form)


def scatter(
    dst: LocalTensor,
    src: LocalTensor,
    dst_offset: LocalTensor,
    dst_base: Int,
    count: Mask | None = None,
    repeat_times: Int | None = None,
    src_rep_stride: Int = 8,
    *,
    mask: Mask | None = None,
) -> None:
    core, operands = enter(), (local(dst), local(src), local(dst_offset))
    form = _form(count, mask, repeat_times, src_rep_stride)
    shuffles.scatter(core, *operands, plain(dst_base, "an address"), form)


def gather_mask(
    dst: LocalTensor,
    src0: LocalTensor,
    src1_pattern: LocalTensor | Int,
    reduce_mode: bool,
    mask: Int,
    params: GatherMaskParams,
    gather_mask_mode: GatherMaskMode = GatherMaskMode.DEFAULT,
) -> Value:
    """Returns how many elements it kept."""
    core = enter()
    bits, pattern = (src1_pattern, 0) if isinstance(src1_pattern, LocalTensor) else (None, _length(src1_pattern))
    form = bool(reduce_mode), counted(mask), lengths(params, parameters.GatherMaskParams)
    shuffles.gather_mask(core, local(dst), local(src0), bits, pattern, *form)
    return number(shuffles.gathered(core), uint64)


def get_gather_mask_remain_count() -> Value:
    return number(shuffles.gathered(enter()), uint64)


def transpose(
    dst: LocalTensor,
    src: LocalTensor,
    shared_tmp_buffer: LocalTensor | None = None,
    params: TransposeParamsExt | None = None,
) -> None:
    core = enter()
    sizes = lengths(params or TransposeParamsExt(), parameters.TransposeParamsExt)
    shuffles.transpose(core, local(dst), local(src), shared_tmp_buffer, sizes)


def trans_data_to_5hd(
    dst_list: Any = None,
    src_list: Any = None,
    params: TransDataTo5HDParams | None = None,
    *,
    dst: Any = None,
    src: Any = None,
    dst_or_list: Any = None,
    src_or_list: Any = None,
) -> None:
    """Each side is 16 tensors, 16 addresses, or a uint64 tensor that holds 16 addresses."""
    core, params = enter(), params or TransDataTo5HDParams()
    addressed = core.modes.addressed

    def blocks(side: LocalTensor | Sequence[LocalTensor | Int]) -> Operand | list[Operand]:
        if isinstance(side, LocalTensor):
            return side
        return [
            each if isinstance(each, LocalTensor) else Operand(core.ub.whole, plain(each, "an address"), addressed)
            for each in side
        ]

    sides = (blocks(dst or dst_or_list or dst_list), blocks(src or src_or_list or src_list))
    halves: dict[str, Any] = {"dst_high_half": bool(params.dst_high_half), "src_high_half": bool(params.src_high_half)}
    shuffles.transpose_listed(
        core, addressed, *sides, lengths(replace(params, **halves), parameters.TransDataTo5HDParams)
    )


def bilinear_interpolation(
    dst: LocalTensor,
    src0: LocalTensor,
    src0_offset: LocalTensor,
    src1: LocalTensor,
    mask: Mask,
    h_repeat: Int,
    repeat_mode: bool,
    dst_blk_stride: Int,
    v_r_offset: Int,
    v_repeat: Int,
    shared_tmp_buffer: LocalTensor,
) -> None:
    core = enter()
    form = repeated(mask, v_repeat, [(dst_blk_stride, plain(v_r_offset, "a length") * dst.dtype.size // BLOCK)])
    tensors = local(dst), local(src0), local(src0_offset), local(src1), local(shared_tmp_buffer)
    uncommon.interpolate(core, *tensors, plain(h_repeat, "a length"), bool(repeat_mode), form)
