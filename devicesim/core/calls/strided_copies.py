"""The 950's further ways to copy: over several axes (NDDMA), in loops, and with rows laid end to end."""

import math
from collections.abc import Sequence

from ...findings import Kind
from ...isa.enums import DataCopyMVType
from ...isa.parameters import LoopModeParams
from ...isa.pipes import MTE2, MTE3
from .. import copies, strided_copies
from ..core import Core
from ..events import Scalar
from ..operands import BLOCK, Operand
from ..state.modes import Loops
from ..steps import Origin
from ..strided_copies import Axis, Filler, issue_in_loops
from .copies import pad_element

_PIPES = {DataCopyMVType.OUT_TO_UB: MTE2, DataCopyMVType.UB_TO_OUT: MTE3}
# The highest values that the fields hold.
_AXIS_LIMITS = Axis((1 << 20) - 1, (1 << 40) - 1, (1 << 20) - 1, 255, 255)
_AXIS_FIELDS = ("loopSize", "loopSrcStride", "loopDstStride", "loopLpSize", "loopRpSize")
_LOOP_SIZE = _LOOP_STRIDE_IN_UB = (1 << 21) - 1
_LOOP_STRIDE_IN_GM = (1 << 40) - 1
_MOST_TURNS = 1 << 20


def copy_axes(
    core: Core,
    dst: Operand,
    src: Operand,
    sizes: Sequence[int],
    src_strides: Sequence[int],
    dst_strides: Sequence[int],
    before: Sequence[int],
    after: Sequence[int],
    filler: Scalar | None,
) -> None:
    """The axes are listed from the innermost. `filler` holds an element's bits; without it the nearest is repeated."""
    listed = [*map(Axis, sizes, src_strides, dst_strides, before, after)]
    # An axis that moves on neither side changes nothing, and then its strides do not matter.
    moving = [axis for axis in listed if axis.padded != 1 and (axis.source_stride or axis.target_stride)]
    if not all(sizes) or not all(all(map(core.in_range, _AXIS_FIELDS, axis, _AXIS_LIMITS)) for axis in moving):
        return
    axes = tuple(sorted(moving, key=lambda axis: -axis.target_stride)) or (Axis(1, 0, 0, 0, 0),)
    if (length := math.prod(axis.padded for axis in axes) * dst.dtype.size) > core.ub.size:
        core.halt(Kind.OUT_OF_BOUNDS, f"a copy over axes writes {length} bytes, which is more than UB holds")
    padded = any(axis.before or axis.after for axis in axes)
    if padded and dst.dtype.size == 8 and (filler is None or filler.value):
        core.invalid(f"{dst.dtype} can be padded only with 0")
    fill = None
    if padded and filler is not None:
        fill = Filler(int(filler.value), core.junk.tag_of(filler.mark) if isinstance(filler.mark, Origin) else 0)
    core.issue(MTE2, strided_copies.copy_axes, dst, src, axes, fill)


def forget_axes_cache(core: Core) -> None:
    core.issue(MTE2, strided_copies.forget_cache)


def copy_compact_in(
    core: Core, dst: Operand, src: Operand, bursts: int, length: int, gap: int, filler: Scalar | None
) -> None:
    value = pad_element(core, src.dtype, filler)
    if transfer := copies.padded_transfer(core, src.dtype.size, bursts, length, gap, 0, copies.Padding(0, 0, value)):
        issue_in_loops(core, MTE2, strided_copies.compact_in, dst, src, transfer.source, value)


def copy_compact_out(core: Core, dst: Operand, src: Operand, bursts: int, length: int, gap: int) -> None:
    if transfer := copies.padded_transfer(core, src.dtype.size, bursts, length, gap, 0, None):
        compact = strided_copies.compact_transfer(transfer.target)
        issue_in_loops(core, MTE3, copies.copy_out, dst, src, compact, core.modes.atomic)


def set_loop_mode(core: Core, direction: DataCopyMVType, params: LoopModeParams) -> None:
    sizes, sources, targets = params[:2], params[2::2], params[3::2]
    in_ub, in_gm = (targets, sources) if direction is DataCopyMVType.OUT_TO_UB else (sources, targets)
    for size, ub_stride, gm_stride in zip(sizes, in_ub, in_gm, strict=True):
        if core.in_range("the size of a loop", size, _LOOP_SIZE) and size > 1:
            core.in_range("a loop's stride in GM", gm_stride, _LOOP_STRIDE_IN_GM)
            if core.in_range("a loop's stride in UB", ub_stride, _LOOP_STRIDE_IN_UB) and ub_stride % BLOCK:
                core.report(Kind.MISALIGNED, f"a loop's stride in UB is {ub_stride}; it needs a multiple of {BLOCK}")
    if math.prod(sizes) > _MOST_TURNS:
        core.unsupported(f"a loop mode of {math.prod(sizes)} turns")
    if sizes == (1, 1):
        reset_loop_mode(core, direction)
    else:
        core.modes.loops[_PIPES[direction]] = Loops(params, core.site)


def reset_loop_mode(core: Core, direction: DataCopyMVType) -> None:
    core.modes.loops.pop(_PIPES[direction], None)
