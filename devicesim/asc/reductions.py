"""The reduction calls: per pair, per block, per repeat, and over everything."""

from collections.abc import Callable

from ..core.calls import reductions
from ..core.calls.masks import Form
from ..isa.enums import Combine, ReduceOrder
from ._enter import enter
from .masks import Mask, counted, repeated
from .tensors import LocalTensor, local
from .values import Int, plain


def _per_block(combine: Combine) -> Callable[..., None]:
    def block_reduce(
        dst: LocalTensor,
        src: LocalTensor,
        repeat: Int,
        mask: Mask,
        dst_rep_stride: Int,
        src_blk_stride: Int,
        src_rep_stride: Int,
        is_set_mask: bool = True,
    ) -> None:
        core = enter()
        form = repeated(mask, repeat, [(src_blk_stride, src_rep_stride)], is_set_mask)
        stride = plain(dst_rep_stride, "a length")
        reductions.reduce_blocks(core, combine, local(dst), local(src), form, stride)

    return block_reduce


def pair_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    repeat_time: Int,
    mask: Mask,
    dst_rep_stride: Int,
    src_blk_stride: Int,
    src_rep_stride: Int,
    is_set_mask: bool = True,
) -> None:
    core = enter()
    form = repeated(mask, repeat_time, [(src_blk_stride, src_rep_stride)], is_set_mask)
    reductions.reduce_pairs(core, local(dst), local(src), form, plain(dst_rep_stride, "a length"))


def _reduce_repeats(
    combine: Combine,
    dst: LocalTensor,
    src: LocalTensor,
    mask: Mask,
    times: Int,
    strides: tuple[Int, Int, Int],
    order: ReduceOrder,
    is_set_mask: bool,
) -> None:
    core = enter(3)
    form = repeated(mask, times, [strides[1:]], is_set_mask)
    stride = plain(strides[0], "a length")
    reductions.reduce_repeats(core, combine, local(dst), local(src), form, stride, ReduceOrder(order))


def whole_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    mask: Mask,
    repeat_time: Int,
    dst_rep_stride: Int,
    src_blk_stride: Int,
    src_rep_stride: Int,
    is_set_mask: bool = True,
) -> None:
    strides = (dst_rep_stride, src_blk_stride, src_rep_stride)
    _reduce_repeats(Combine.SUM, dst, src, mask, repeat_time, strides, ReduceOrder.ORDER_ONLY_VALUE, is_set_mask)


def repeat_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    repeat_time: Int,
    mask: Int,
    dst_blk_stride: Int,
    src_blk_stride: Int,
    dst_rep_stride: Int,
    src_rep_stride: Int,
    is_set_mask: bool = True,
) -> None:
    strides = (dst_rep_stride, src_blk_stride, src_rep_stride)
    _reduce_repeats(Combine.SUM, dst, src, mask, repeat_time, strides, ReduceOrder.ORDER_ONLY_VALUE, is_set_mask)


def _extreme_per_repeat(combine: Combine) -> Callable[..., None]:
    def whole_reduce(
        dst: LocalTensor,
        src: LocalTensor,
        mask: Mask,
        repeat_time: Int,
        dst_rep_stride: Int,
        src_blk_stride: Int,
        src_rep_stride: Int,
        order: ReduceOrder = ReduceOrder.ORDER_VALUE_INDEX,
        is_set_mask: bool = True,
    ) -> None:
        strides = (dst_rep_stride, src_blk_stride, src_rep_stride)
        _reduce_repeats(combine, dst, src, mask, repeat_time, strides, order, is_set_mask)

    return whole_reduce


def _over_all(combine: Combine) -> Callable[..., None]:
    def reduce(
        dst: LocalTensor,
        src: LocalTensor,
        shared_tmp_buffer: LocalTensor,
        count: Mask | None = None,
        repeat_time: Int | None = None,
        src_rep_stride: Int | None = None,
        cal_index: bool = False,
        *,
        mask: Mask | None = None,
    ) -> None:
        core = enter()
        operands = (local(dst), local(src), local(shared_tmp_buffer))
        if (cal_index or (repeat_time is not None and src_rep_stride is None)) and combine is Combine.SUM:
            raise TypeError("reduce_sum takes a count, or else a mask, a repeat count and a stride")
        form: Form
        if repeat_time is None or src_rep_stride is None:
            # In the count form, the argument after the count is cal_index.
            form, with_index = counted(count), bool(cal_index or repeat_time)
        else:
            form = repeated(count if mask is None else mask, repeat_time, [(1, src_rep_stride)])
            with_index = bool(cal_index)
        reductions.reduce_all(core, combine, *operands, form, with_index)

    return reduce


block_reduce_sum, block_reduce_max, block_reduce_min = map(_per_block, Combine)
whole_reduce_max, whole_reduce_min = map(_extreme_per_repeat, (Combine.MAX, Combine.MIN))
reduce_sum, reduce_max, reduce_min = map(_over_all, Combine)
