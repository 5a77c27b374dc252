"""Choosing elements by a mask. Only the mask has the pitch; the other operands are dense."""

import numpy as np

from ....isa import scratch as sizes
from ...core import Core
from ...events import Scalar
from ...operands import BLOCK, Operand, Tensor
from ...state.junk import masked
from ...vector.routines import Call, matrix
from ...vector.tracked import Tracked, chosen
from .running import check_pitch, need_of, run


def select_by_bytes(
    core: Core,
    dst: Operand,
    src0: Operand | Scalar,
    src1: Operand | Scalar,
    mask: Operand,
    scratch: Tensor | None,
    rows: int,
    columns: int,
    pitch: int,
    reuse: bool,
) -> None:
    """The first source where the mask is 0, and elsewhere the second."""
    count = rows * columns

    def compute(call: Call) -> None:
        marks = call.read(mask, matrix(rows, columns, pitch).ravel())
        if reuse and pitch > columns:  # it packs the mask where that lies
            call.destroy(mask, count)
        call.write(dst, count, chosen(marks, call.read(src1, count), call.read(src0, count)))

    check_pitch(core, mask, columns, pitch)
    need = need_of(sizes.select_by_bytes(count, mask.dtype.size, not reuse and pitch > columns), 1024)
    run(core, "Select", compute, (dst, dst), (rows, columns), scratch, need)


def drop_out(
    core: Core,
    dst: Operand,
    src: Operand,
    mask: Operand,
    scratch: Tensor | None,
    kept: Scalar,
    rows: int,
    columns: int,
    pitch: int,
    by_bits: bool,
) -> None:
    """A mask of bytes multiplies the source, and one of bits selects from it. `kept` is the chance to be kept."""
    count, used = rows * columns, -(-columns // 8) if by_bits else columns

    def compute(call: Call) -> None:
        x, gain = call.read(src, count), (1 / call.constant(kept)).rounded(src.dtype)
        if by_bits:
            row, column = np.divmod(np.arange(count), columns)
            marks, bits = call.read(mask, row * pitch + column // 8), 1 << column % 8
            x = chosen(
                Tracked(marks.values & bits, None if marks.tags is None else masked(marks.tags, bits, None)), x, 0
            )
        else:
            x = x * call.read(mask, matrix(rows, columns, pitch).ravel())
        if pitch > used and rows > 1:  # it packs the mask where that lies
            call.destroy(mask, rows * used)
        call.write(dst, count, x * gain)

    if pitch != used:
        check_pitch(core, mask, used, pitch)
    run(core, "DropOut", compute, (dst, src), (rows, columns), scratch, need_of(sizes.drop_out(count), 2 * BLOCK))
