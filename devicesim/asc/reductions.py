"""The reduction calls: per pair, per block, per repeat, and over everything."""

from collections.abc import Callable

from ..core.state.clocks import V
from ..core.vector import reductions
from ..core.vector.reductions import ReduceOrder, Reduction
from ._enter import enter
from .masks import Mask, counted, repeated
from .tensors import LocalTensor, local
from .values import Int, plain


def _per_block(combine: str) -> Callable[..., None]:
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
        how = Reduction(f"block_reduce_{combine}", combine, core.modes.saturate)
        extent = repeated(core, mask, repeat, [(src_blk_stride, src_rep_stride)], is_set_mask)
        stride = plain(dst_rep_stride, "a length")
        core.issue(V, reductions.reduce_groups, how, local(dst), local(src), extent, stride, False)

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
    how = Reduction("pair_reduce_sum", "sum", core.modes.saturate)
    extent = repeated(core, mask, repeat_time, [(src_blk_stride, src_rep_stride)], is_set_mask)
    core.issue(
        V, reductions.reduce_groups, how, local(dst), local(src), extent, plain(dst_rep_stride, "a length"), True
    )


def _reduce_repeats(
    combine: str,
    dst: LocalTensor,
    src: LocalTensor,
    mask: Mask,
    times: Int,
    strides: tuple[Int, Int, Int],
    order: ReduceOrder,
    is_set_mask: bool,
) -> None:
    core = enter(3)
    how = Reduction(f"whole_reduce_{combine}", combine, core.modes.saturate)
    extent = repeated(core, mask, times, [strides[1:]], is_set_mask)
    stride = plain(strides[0], "a length")
    core.issue(V, reductions.reduce_repeats, how, local(dst), local(src), extent, stride, ReduceOrder(order))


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
    _reduce_repeats("sum", dst, src, mask, repeat_time, strides, ReduceOrder.ORDER_ONLY_VALUE, is_set_mask)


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
    _reduce_repeats("sum", dst, src, mask, repeat_time, strides, ReduceOrder.ORDER_ONLY_VALUE, is_set_mask)


def _extreme_per_repeat(combine: str) -> Callable[..., None]:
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


def _over_all(combine: str) -> Callable[..., None]:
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
        how = Reduction(f"reduce_{combine}", combine, core.modes.saturate)
        operands = (local(dst), local(src), local(shared_tmp_buffer))
        if combine == "sum" and (cal_index or (repeat_time is not None and src_rep_stride is None)):
            raise TypeError("reduce_sum takes a count, or else a mask, a repeat count and a stride")
        if repeat_time is None or src_rep_stride is None:
            # In the count form, the argument after the count is cal_index.
            core.issue(V, reductions.reduce_all, how, *operands, counted(core, count), bool(cal_index or repeat_time))
        else:
            extent = repeated(core, count if mask is None else mask, repeat_time, [(1, src_rep_stride)])
            core.issue(V, reductions.reduce_all, how, *operands, extent, bool(cal_index))

    return reduce


block_reduce_sum, block_reduce_max, block_reduce_min = map(_per_block, ("sum", "max", "min"))
whole_reduce_max, whole_reduce_min = map(_extreme_per_repeat, ("max", "min"))
reduce_sum, reduce_max, reduce_min = map(_over_all, ("sum", "max", "min"))
