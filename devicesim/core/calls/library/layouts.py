"""Routines that only move elements."""

import math
from collections.abc import Sequence

import numpy as np

from ....dtypes import Array
from ....isa import scratch as sizes
from ....isa.enums import TransposeType
from ....isa.pipes import S, V
from ...core import Core
from ...events import Scalar
from ...operands import BLOCK, Operand, Tensor, align_up
from ...vector.routines import Call, matrix
from ...vector.scratch import Need
from ...vector.tracked import chosen
from .running import check_pitch, need_of, run

_C0 = 16  # channels in a block, and images in a fractal
_AXES = {  # of the result, among those of the source
    TransposeType.TRANSPOSE_ND2ND_ONLY: (1, 0),
    TransposeType.TRANSPOSE_ND2ND_021: (0, 2, 1),
    TransposeType.TRANSPOSE_ND2ND_102: (1, 0, 2),
    TransposeType.TRANSPOSE_ND2ND_210: (2, 1, 0),
}


def broadcast(
    core: Core, dst: Operand, src: Operand, scratch: Tensor | None, wide: Sequence[int], narrow: Sequence[int]
) -> None:
    if not wide or any(dim not in (1, other) for dim, other in zip(narrow, wide, strict=True)):
        core.halt_invalid(f"the shape {list(narrow)} cannot be broadcast to {list(wide)}")
    count, given, size = math.prod(wide), math.prod(narrow), src.dtype.size
    of_rows, older = narrow[-1] == 1, core.architecture.library_uses_scratch
    if older and given not in (1, count):
        if len(wide) != 2:
            core.invalid(f"{core.chip.name} broadcasts only along an axis of a matrix, and is given {list(wide)}")
        elif not of_rows and wide[1] * max(size, 2) % BLOCK:
            message = f"Broadcast along axis 0 needs rows of whole {BLOCK} bytes, and is given {wide[1]} x {src.dtype}"
            core.invalid(message, "pad the rows")

    def compute(call: Call) -> None:
        x = call.read(src, given, exact=True).reshape(*narrow)
        call.write(dst, count, x.moved(lambda array: np.broadcast_to(array, wide)))

    # It reads a single element with the scalar unit.
    if older and given == 1 < count:
        core.events.order(V, S)
        core.events.order(S, V)
    need = need_of(sizes.broadcast(count, given, wide[0], wide[-1], size, of_rows))
    run(core, "Broadcast", compute, (dst, src), wide, scratch, need)


def pad_rows(
    core: Core,
    dst: Operand,
    src: Operand,
    value: Scalar,
    scratch: Tensor | None,
    rows: int,
    columns: int,
    pitch: int,
    left: int,
    right: int,
) -> None:
    """Rows of whole blocks keep their length, and are padded after `columns`. Others grow to whole blocks."""
    aligned = pitch * src.dtype.size % BLOCK == 0
    left, columns = (0, columns) if aligned else (left, pitch)
    width = align_up(pitch, BLOCK // src.dtype.size)
    if left + columns + right > width or (not aligned and left + columns + right < width):
        core.halt_invalid(f"Pad is to make rows of {left} + {columns} + {right}, and they must end at {width}")

    def compute(call: Call) -> None:
        x = call.read(src, matrix(rows, pitch, pitch)).padded(((0, 0), (left, width - left - pitch)), 0)
        place = np.arange(width) - left
        padding = (place < 0) | ((place >= columns) & (place < columns + right))
        call.write(dst, rows * width, chosen(padding, call.constant(value), x))

    need = Need(0, 0) if aligned else need_of(sizes.pad(rows * pitch))
    run(core, "Pad", compute, (dst, src), (rows, width), scratch, need)


def unpad_rows(core: Core, dst: Operand, src: Operand, rows: int, columns: int, pitch: int) -> None:
    def compute(call: Call) -> None:
        call.write(dst, rows * columns, call.read(src, matrix(rows, columns, pitch), exact=True))

    check_pitch(core, src, columns, pitch)
    run(core, "UnPad", compute, (dst, src), (rows, columns))


def _plain(*shape: int) -> Array:
    """The offsets of an array whose rows are padded to 16."""
    *outer, columns = shape
    return matrix(math.prod(outer), columns, align_up(columns, _C0)).reshape(shape)


def _in_fractals(*shape: int) -> Array:
    """The offsets of matrices that are each stored in strips of 16 columns."""
    *outer, rows, columns = shape
    strips = np.arange(math.prod(outer) * rows * align_up(columns, _C0)).reshape(*outer, -1, rows, _C0)
    return strips.swapaxes(-3, -2).reshape(*outer, rows, -1)[..., :columns]


def _heads(kind: TransposeType, batch: int, heads: int, length: int, width: int) -> tuple[Array, Array]:
    """The offsets in the source and in the result, each by batch, head, position and feature."""
    laid_out = _in_fractals if "NZ2NZ" in kind.name else _plain

    def joined(offsets: Array) -> Array:
        return offsets.reshape(batch, length, heads, width).swapaxes(1, 2)

    if kind.name.endswith("WITH_N"):
        return joined(_in_fractals(batch, length, heads * width)), laid_out(batch, heads, length, width)
    last = (heads, width) if kind.name.endswith("0213") else (heads * width,)
    return _in_fractals(batch, heads, length, width), joined(laid_out(batch, length, *last))


def transpose_axes(
    core: Core, dst: Operand, src: Operand, scratch: Tensor | None, kind: TransposeType, shape: Sequence[int]
) -> None:
    if not shape:
        core.unsupported(f"the library's Transpose with {kind.name}")
    if kind > TransposeType.TRANSPOSE_ND2ND_ONLY and core.architecture.library_uses_scratch:
        core.invalid(f"{core.chip.name} has no Transpose with {kind.name}")

    def compute(call: Call) -> None:
        if kind in _AXES:
            source, target = np.arange(math.prod(shape)).reshape(shape).transpose(_AXES[kind]), None
        else:
            source, target = _heads(kind, *shape)
        call.write(dst, source.size if target is None else target, call.read(src, source, exact=True))

    run(core, "Transpose", compute, (dst, src), shape, scratch, need_of(sizes.transpose(kind, 1, src.dtype.size)))


def change_format(
    core: Core, dst: Operand, src: Operand, scratch: Tensor | None, shape: Sequence[int], fractal: bool, to_blocks: bool
) -> None:
    """Between NCDHW, whose planes are padded to whole blocks, and NDC1HWC0 or FRACTAL_Z_3D, which are padded with 0."""
    n, c, d, h, w = shape
    area, images, blocks = h * w, align_up(n, _C0) if fractal else n, -(-c // _C0)
    total = images * blocks * _C0 * d * area

    def compute(call: Call) -> None:
        plain = np.arange(n * c * d * align_up(area, _C0)).reshape(n, c, d, -1)[..., :area]
        if fractal:
            blocked = np.arange(total).reshape(d, blocks, area, images, _C0).transpose(3, 1, 4, 0, 2)
        else:
            blocked = np.arange(total).reshape(images, d, blocks, area, _C0).transpose(0, 2, 4, 1, 3)
        blocked = blocked.reshape(images, -1, d, area)
        if to_blocks:
            x = call.read(src, plain, exact=True)
            call.write(dst, blocked, x.padded(((0, images - n), (0, blocks * _C0 - c), (0, 0), (0, 0)), 0))
        else:
            call.write(dst, plain, call.read(src, blocked[:n, :c], exact=True))

    formula = sizes.to_channel_blocks if to_blocks else sizes.from_channel_blocks
    run(core, "TransData", compute, (dst, src), (total,), scratch, need_of(formula(n, c, d, area, fractal)))
