"""The calls that rearrange elements."""

from collections.abc import Sequence

from ...dtypes import DataType
from ...isa.enums import TransposeType
from ...isa.parameters import GatherMaskParams, TransDataTo5HDParams, TransposeParamsExt
from ...isa.pipes import V
from ..core import Core
from ..operands import BLOCK, REPEAT, Operand
from ..vector import shuffles
from ..vector.repeats import MAX_REPEATS, Strides
from .masks import Form, extent_of, leave_mask, reset_mask

_MAX_IMAGE_AXIS = 4095


def _reset_mask(core: Core) -> None:
    if core.architecture.masks_through_register:
        reset_mask(core)


def brcb(core: Core, dst: Operand, src: Operand, times: int, block_stride: int, repeat_stride: int) -> None:
    _reset_mask(core)
    core.issue(V, shuffles.brcb, dst, src, times, Strides(block_stride, repeat_stride))


def gather_blocks(
    core: Core, dst: Operand, src: Operand, offsets: Operand, times: int, block_stride: int, repeat_stride: int
) -> None:
    _reset_mask(core)
    if core.architecture.masks_through_register:
        block_stride = block_stride or 1
    core.issue(V, shuffles.gather_blocks, dst, src, offsets, times, Strides(block_stride, repeat_stride))


def gather(core: Core, dst: Operand, src: Operand, offsets: Operand, base: int, form: Form) -> None:
    core.issue(V, shuffles.gather, dst, src, offsets, base, extent_of(core, form), False)
    if isinstance(form, int) and core.architecture.masks_through_register:  # it is made of calls with repeats
        times, tail = divmod(form, REPEAT // dst.dtype.size)
        if times > MAX_REPEATS:
            core.invalid(f"gather of {form} elements needs {times} repeats, and keeps 8 bits of that", "split it")
        if tail:
            leave_mask(core, "gather")


def scatter(core: Core, dst: Operand, src: Operand, offsets: Operand, base: int, form: Form) -> None:
    core.issue(V, shuffles.gather, dst, src, offsets, base, extent_of(core, form), True)


def gather_mask(
    core: Core,
    dst: Operand,
    src: Operand,
    bits: Operand | None,
    pattern: int,
    counted: bool,
    count: int,
    params: GatherMaskParams,
) -> None:
    """Without `bits` it takes the built-in `pattern`."""
    extent_of(core, count)  # like a count form, it leaves the mask in normal mode
    leave_mask(core, "gather_mask")
    if bits is not None and bits.dtype.size != src.dtype.size:
        core.invalid(f"gather_mask on {src.dtype} needs a pattern of uint{src.dtype.bitwidth}, not {bits.dtype}")
    strides = Strides(params.src0_block_stride, params.src0_repeat_stride)
    form = (count if counted else None, params.repeat_times, strides, params.src1_repeat_stride)
    core.issue(V, shuffles.gather_mask, dst, src, pattern if bits is None else bits, *form)


def gathered(core: Core) -> int:
    core.flags.await_vector_register()
    return core.modes.gathered


def transpose(core: Core, dst: Operand, src: Operand, scratch: Operand | None, params: TransposeParamsExt) -> None:
    batches, channels, pixels = params.n_size, params.c_size, params.h_size * params.w_size
    shapes = {
        TransposeType.TRANSPOSE_ND2ND_B16: (1, shuffles.ROWS, shuffles.ROWS),
        TransposeType.TRANSPOSE_NCHW2NHWC: (batches, channels, pixels),
        TransposeType.TRANSPOSE_NHWC2NCHW: (batches, pixels, channels),
    }
    kind = TransposeType(params.transpose_type)
    if kind not in shapes:
        core.unsupported(f"transpose with {kind.name}")
    square = kind is TransposeType.TRANSPOSE_ND2ND_B16
    if square and src.dtype.size != 2:
        core.invalid(f"the 16 x 16 transpose is for 16-bit types, and is given {src.dtype}")
    if square and scratch is not None and (params.h_size, params.w_size) != shapes[kind][1:]:
        core.invalid(f"the 16 x 16 transpose does nothing when h_size is {params.h_size} and w_size {params.w_size}")
        return
    used = 0
    if not square and batches * channels * pixels:
        core.in_range("c_size", channels, _MAX_IMAGE_AXIS)
        core.in_range("h_size x w_size", pixels, _MAX_IMAGE_AXIS)
        if pixels * src.dtype.size % BLOCK:
            core.invalid(f"h_size x w_size is {pixels} elements of {src.dtype}; transpose needs whole 32-byte blocks")
        tiles = channels + 2 if kind is TransposeType.TRANSPOSE_NCHW2NHWC else 2 * channels + 1
        used = 0 if channels == 1 else tiles * BLOCK * (BLOCK if src.dtype.size == 1 else shuffles.ROWS)
    core.issue(V, shuffles.transpose, dst, src, shapes[kind], square, scratch, used)


def transpose_blocks(core: Core, dst: Sequence[Operand], src: Sequence[Operand], params: TransDataTo5HDParams) -> None:
    transpose_listed(core, core.modes.addressed, dst, src, params)


def transpose_addresses(
    core: Core, dtype: DataType, dst: Sequence[int], src: Sequence[int], params: TransDataTo5HDParams
) -> None:
    targets, sources = (
        [Operand(core.ub.whole, each % shuffles.ADDRESSES, dtype) for each in side] for side in (dst, src)
    )
    transpose_listed(core, dtype, targets, sources, params)


def transpose_listed(
    core: Core,
    dtype: DataType,
    dst: Operand | Sequence[Operand],
    src: Operand | Sequence[Operand],
    params: TransDataTo5HDParams,
) -> None:
    """A single operand holds 16 addresses of `dtype` data."""
    strides = (params.dst_rep_stride, params.src_rep_stride)
    halves = (bool(params.dst_high_half), bool(params.src_high_half))
    core.issue(V, shuffles.transpose_blocks, dst, src, params.repeat_times, strides, halves, dtype)
