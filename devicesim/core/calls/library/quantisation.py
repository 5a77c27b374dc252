"""Between floats and scaled integers. Each step is rounded to the type that the implementation computes it in."""

import numpy as np

from ....dtypes import float16, float32, uint64
from ....isa import scratch as sizes
from ...core import Core
from ...events import Scalar
from ...operands import BLOCK, Operand, Tensor, align_up
from ...vector.routines import Call, meets
from ...vector.tracked import mapped
from .running import check_pitch, need_of, run

Factor = Operand | Scalar


def quantize(
    core: Core,
    dst: Operand,
    src: Operand,
    scale: Factor,
    offset: Factor,
    scratch: Tensor | None,
    count: int,
    channels: int,
) -> None:
    """A tensor of scales or offsets has `channels`, and is used again for each row."""

    def compute(call: Call) -> None:
        where = np.arange(count) % channels
        factor, shift = (call.read(each, where).rounded(float16) for each in (scale, offset))
        y = ((call.read(src, count).rounded(float16) * factor).rounded(float16) + shift).rounded(float16)
        call.write(dst, count, mapped(lambda x: np.clip(np.rint(np.nan_to_num(x)), -128, 127), y))

    if channels <= 0:
        core.halt_invalid(f"AscendQuant is given {channels} scales")
    run(core, "AscendQuant", compute, (dst, src), (count,), scratch, need_of(sizes.quantize(count), 2 * BLOCK))


def dequantize(
    core: Core, dst: Operand, src: Operand, scale: Factor, scratch: Tensor | None, count: int, columns: int, scaled: int
) -> None:
    """Only the first `scaled` of a row are scaled. The result's rows are padded to whole blocks."""

    def compute(call: Call) -> None:
        row, column = np.divmod(np.arange(count), columns)
        if isinstance(scale, Scalar):
            factors = call.constant(scale).moved(lambda array: array.repeat(scaled))
        elif scale.dtype is uint64:  # the low word is a float
            factors = call.read(Operand(scale.region, scale.address, float32), 2 * np.arange(scaled))
        else:
            factors = call.read(scale, scaled)
        y = call.read(src, count).rounded(float32) * factors.padded((0, columns - scaled), 1)[column]
        call.write(dst, row * align_up(columns, BLOCK // dst.dtype.size) + column, y.rounded(float32))

    if not 0 < scaled <= columns:
        core.halt_invalid(f"AscendDequant is to scale {scaled} elements in rows of {columns}")
    check_pitch(core, src, columns, columns)
    need = need_of(sizes.dequantize(count // columns, columns), float32.size * (columns + scaled))
    run(core, "AscendDequant", compute, (dst, src), (count,), scratch, need)


def antiquantize(
    core: Core,
    dst: Operand,
    src: Operand,
    scale: Factor,
    offset: Factor | None,
    scratch: Tensor | None,
    count: int,
    depth: int,
    groups: int,
    transposed: bool,
) -> None:
    """The source is `depth` x N, or else transposed. Each of `groups` along `depth` has a scale for each of the N."""
    if not 0 < groups <= depth <= count or depth % groups:
        core.halt_invalid(f"AscendAntiQuant is given {count} elements, with a K of {depth} in {groups} groups")
    width, to_half = count // depth, dst.dtype is float16

    def compute(call: Call) -> None:
        row, column = np.divmod(np.arange(width * depth), depth if transposed else width)
        where = row * groups + column * groups // depth if transposed else row * groups // depth * width + column
        x = call.read(src, len(where)).rounded(float16)
        if offset is not None:
            x = (x + call.read(offset, where)).rounded(float16 if to_half else float32)
        y = (x * call.read(scale, where)).rounded(float32)
        if meets(dst, src, len(where)) and dst.address + len(where) > src.address:
            y = y.spoilt(True, call.spoilt_by_overlap("and overwrites elements before it has read them"))
        call.write(dst, len(where), y)

    scales = 1 if isinstance(scale, Scalar) else groups * width
    need = need_of(sizes.antiquantize(count, depth, scales, transposed, to_half), 8 * BLOCK)
    run(core, "AscendAntiQuant", compute, (dst, src), (count,), scratch, need)
