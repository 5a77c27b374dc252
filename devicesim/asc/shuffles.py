"""The calls that rearrange elements."""

from collections.abc import Sequence
from typing import Any

from ..core.core import Core
from ..core.operands import Operand
from ..core.state.clocks import V
from ..core.vector import shuffles
from ..core.vector.repeats import Extent, Strides
from ..dtypes import uint64
from ._enter import enter
from .enums import GatherMaskMode, TransposeType
from .masks import Mask, counted, repeated
from .params import BrcbRepeatParams, GatherMaskParams, TransDataTo5HDParams, TransposeParamsExt
from .tensors import LocalTensor, local
from .values import Int, Value, number, plain


def _length(value: Int) -> int:
    return plain(value, "a length")


def _strides(params: BrcbRepeatParams) -> Strides:
    return Strides(_length(params.dst_blk_stride), _length(params.dst_rep_stride))


def brcb(dst: LocalTensor, src0: LocalTensor, repeat_times: Int, repeat_params: BrcbRepeatParams) -> None:
    enter().issue(V, shuffles.brcb, local(dst), local(src0), _length(repeat_times), _strides(repeat_params))


def gatherb(
    dst: LocalTensor, src0: LocalTensor, offset: LocalTensor, repeat_times: Int, repeat_params: BrcbRepeatParams
) -> None:
    core, operands = enter(), (local(dst), local(src0), local(offset))
    core.issue(V, shuffles.gather_blocks, *operands, _length(repeat_times), _strides(repeat_params))


def _extent(core: Core, count: Mask | None, mask: Mask | None, times: Int | None, stride: Int) -> Extent:
    return (
        counted(core, count) if times is None else repeated(core, count if mask is None else mask, times, [(1, stride)])
    )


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
    extent = _extent(core, count, mask, repeat_times, dst_rep_stride)
    core.issue(V, shuffles.gather, *operands, plain(src_base, "an address"), extent, False)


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
    extent = _extent(core, count, mask, repeat_times, src_rep_stride)
    core.issue(V, shuffles.gather, *operands, plain(dst_base, "an address"), extent, True)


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
    pattern = src1_pattern if isinstance(src1_pattern, LocalTensor) else _length(src1_pattern)
    strides = Strides(_length(params.src0_block_stride), _length(params.src0_repeat_stride))
    per_repeat = counted(core, mask)
    form = (
        per_repeat if reduce_mode else None,
        _length(params.repeat_times),
        strides,
        _length(params.src1_repeat_stride),
    )
    core.issue(V, shuffles.gather_mask, local(dst), local(src0), pattern, *form)
    return _gathered(core)


def get_gather_mask_remain_count() -> Value:
    return _gathered(enter())


def _gathered(core: Core) -> Value:
    core.pipes.await_vector_register()
    return number(core.modes.gathered, uint64)


def transpose(
    dst: LocalTensor,
    src: LocalTensor,
    shared_tmp_buffer: LocalTensor | None = None,
    params: TransposeParamsExt | None = None,
) -> None:
    core = enter()
    square = params is None or params.transpose_type is TransposeType.TRANSPOSE_ND2ND_B16
    if params is None or square:
        if src.dtype.size != 2:
            core.invalid(f"the 16 x 16 transpose is for 16-bit types, and is given {src.dtype}")
        shape = (1, shuffles.ROWS, shuffles.ROWS)
    else:
        batches, channels, pixels = (
            _length(params.n_size),
            _length(params.c_size),
            _length(params.h_size * params.w_size),
        )
        if params.transpose_type is TransposeType.TRANSPOSE_NCHW2NHWC:
            shape = (batches, channels, pixels)
        elif params.transpose_type is TransposeType.TRANSPOSE_NHWC2NCHW:
            shape = (batches, pixels, channels)
        else:
            core.unsupported(f"transpose with {params.transpose_type.name}")
    core.issue(V, shuffles.transpose, local(dst), local(src), shape, square)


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

    strides = (_length(params.dst_rep_stride), _length(params.src_rep_stride))
    halves = (bool(params.dst_high_half), bool(params.src_high_half))
    sides = (blocks(dst or dst_or_list or dst_list), blocks(src or src_or_list or src_list))
    core.issue(V, shuffles.transpose_blocks, *sides, _length(params.repeat_times), strides, halves, addressed)
