"""The calls that rearrange elements."""

from collections.abc import Sequence

from ...dtypes import DataType
from ...isa.enums import TransposeType
from ...isa.parameters import GatherMaskParams, TransDataTo5HDParams, TransposeParamsExt
from ...isa.pipes import V
from ..core import Core
from ..operands import Operand
from ..vector import shuffles
from ..vector.repeats import Strides
from .masks import Form, extent_of


def brcb(core: Core, dst: Operand, src: Operand, times: int, block_stride: int, repeat_stride: int) -> None:
    core.issue(V, shuffles.brcb, dst, src, times, Strides(block_stride, repeat_stride))


def gather_blocks(
    core: Core, dst: Operand, src: Operand, offsets: Operand, times: int, block_stride: int, repeat_stride: int
) -> None:
    core.issue(V, shuffles.gather_blocks, dst, src, offsets, times, Strides(block_stride, repeat_stride))


def gather(core: Core, dst: Operand, src: Operand, offsets: Operand, base: int, form: Form) -> None:
    core.issue(V, shuffles.gather, dst, src, offsets, base, extent_of(core, form), False)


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
    core.issue(V, shuffles.transpose, dst, src, shapes[kind], square)


def transpose_blocks(core: Core, dst: Sequence[Operand], src: Sequence[Operand], params: TransDataTo5HDParams) -> None:
    _turn(core, dst, src, params, core.modes.addressed)


def transpose_addresses(
    core: Core, dtype: DataType, dst: Sequence[int], src: Sequence[int], params: TransDataTo5HDParams
) -> None:
    targets, sources = (
        [Operand(core.ub.whole, each % shuffles.ADDRESSES, dtype) for each in side] for side in (dst, src)
    )
    _turn(core, targets, sources, params, dtype)


def transpose_listed(
    core: Core,
    dtype: DataType,
    dst: Operand | Sequence[Operand],
    src: Operand | Sequence[Operand],
    params: TransDataTo5HDParams,
) -> None:
    """A single operand holds 16 addresses of `dtype` data."""
    _turn(core, dst, src, params, dtype)


def _turn(
    core: Core,
    dst: Operand | Sequence[Operand],
    src: Operand | Sequence[Operand],
    params: TransDataTo5HDParams,
    addressed: DataType,
) -> None:
    strides = (params.dst_rep_stride, params.src_rep_stride)
    halves = (bool(params.dst_high_half), bool(params.src_high_half))
    core.issue(V, shuffles.transpose_blocks, dst, src, params.repeat_times, strides, halves, addressed)
