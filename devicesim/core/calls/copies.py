"""Copies, and the settings that affect them."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...dtypes import DataType
from ...isa.enums import Combine
from ...isa.memories import L1, MEMORIES, UB
from ...isa.parameters import DataCopyParams, Nd2NzParams, Nz2NdParamsFull
from ...isa.pipes import MTE2, MTE3, V
from .. import copies
from ..copies import Padding, Transfer, copy_in, copy_out, one_burst, transfer_of
from ..core import Core
from ..cube import copies as cube_copies
from ..events import Scalar
from ..operands import BLOCK, Operand
from ..scalars import to_element
from ..short_copies import check_tail
from ..steps import Atomic, Origin
from ..strided_copies import issue_in_loops

# The highest value of each field.
_ND_TO_NZ_LIMITS = Nd2NzParams(4095, 16384, 65535, 65535, 65535, 16384, 16384, 65535)
_ND_TO_L1_LIMITS = Nd2NzParams(4095, 16384, (1 << 21) - 1, (1 << 40) - 1, (1 << 40) - 1, 16384, 16384, (1 << 32) - 1)
_UB = UB.number  # a core's other memories have lower numbers
_NZ_TO_ND_LIMITS = Nz2NdParamsFull(4095, 8192, 8192, 512, 4096, 65535, 65535)
_ATOMIC_NAMES = {Combine.SUM: "add", Combine.MAX: "max", Combine.MIN: "min"}


class _Piece(NamedTuple):
    """One instruction of a copy that takes several. The offsets are in bytes."""

    target: int
    source: int
    transfer: Transfer


class SlicedAxis(NamedTuple):
    """One axis of a sliced copy. All count elements but `blocks`."""

    first: int
    last: int
    gap: int
    blocks: int  # in a burst, for the innermost axis
    extent: int


def _is_cubes(operand: Operand) -> bool:
    return operand.region.buffer < _UB and MEMORIES[operand.region.buffer].on_cube_core


def _issue(core: Core, dst: Operand, src: Operand, transfer: Transfer | None, padding: Padding | None = None) -> None:
    if transfer is None:
        return
    issue = issue_in_loops if core.modes.loops else type(core).issue
    if _is_cubes(dst) or _is_cubes(src):
        cube_copies.issue_transfer(core, dst, src, transfer, padding)
    elif src.region.buffer >= 0:
        issue(core, MTE2, copy_in, dst, src, transfer, padding)
    elif dst.region.buffer >= 0:
        issue(core, MTE3, copy_out, dst, src, transfer, core.modes.atomic)
    else:
        core.issue(V, copies.copy_local, dst, src, transfer)


def _issue_pieces(core: Core, dst: Operand, src: Operand, pieces: Iterable[_Piece]) -> None:
    for target, source, transfer in pieces:
        tail = -transfer.source.length % BLOCK // src.dtype.size
        to, of = (
            Operand(dst.region, dst.address + target, dst.dtype),
            Operand(src.region, src.address + source, src.dtype),
        )
        _issue(core, to, of, transfer, Padding(0, tail, 0) if tail else None)


def copy_count(core: Core, dst: Operand, src: Operand, count: int) -> None:
    """The count is rounded down to whole blocks."""
    length, to, of = count * src.dtype.size, dst.region.buffer, src.region.buffer
    if (transfer := one_burst(length)) and not core.modes.loops:  # the commonest copies of all
        if to == _UB and of >= 0:
            core.issue(MTE2, copy_in, dst, src, transfer, None)
            return
        if of == _UB and to >= 0:
            core.issue(MTE3, copy_out, dst, src, transfer, core.modes.atomic)
            return
    if _is_cubes(dst):
        cube_copies.issue_count(core, dst, src, count)
        return
    _issue(core, dst, src, copies.plain_transfer(core, 1, length // BLOCK, 0, 0))
    if length % BLOCK and length > 0:
        pipe = MTE2 if not src.region.is_local else V if dst.region.is_local else MTE3
        core.issue(pipe, check_tail, dst, count)


def copy_bursts(core: Core, dst: Operand, src: Operand, params: DataCopyParams) -> None:
    if _is_cubes(dst):
        cube_copies.issue_bursts(core, dst, src, params)
    else:
        _issue(core, dst, src, copies.plain_transfer(core, *params))


def copy_nd_to_nz(core: Core, dst: Operand, src: Operand, params: Nd2NzParams) -> None:
    if dst.region.buffer == L1.number:
        if all(map(core.in_range, params._fields, params, _ND_TO_L1_LIMITS)) and all(params[:3]):
            core.cube.issue(core.cube.pipe_for("DataCopy", dst, src), cube_copies.copy_to_nz, dst, src, params)
    elif all(map(core.in_range, params._fields, params, _ND_TO_NZ_LIMITS)):
        _issue_pieces(core, dst, src, _nd_to_nz(params, src.dtype.size))


def _nd_to_nz(params: Nd2NzParams, size: int) -> Iterator[_Piece]:
    """Each matrix is cut into strips one block wide; a short last strip is filled with zeros."""
    matrices, rows, columns, matrix_stride, row_stride, strip_gap, row_gap, target_stride = params
    for matrix in range(matrices if rows else 0):
        for strip, first in enumerate(range(0, columns * size, BLOCK)):
            transfer = transfer_of(rows, min(BLOCK, columns * size - first), row_stride * size, row_gap * BLOCK)
            target = matrix * target_stride * size + strip * strip_gap * BLOCK
            yield _Piece(target, matrix * matrix_stride * size + first, transfer)


def copy_nz_to_nd(core: Core, dst: Operand, src: Operand, params: Nz2NdParamsFull) -> None:
    if all(map(core.in_range, params._fields, params, _NZ_TO_ND_LIMITS)):
        if params.d_value % 16:
            core.invalid(f"d_value is {params.d_value}; a copy from NZ to ND needs a multiple of 16")
        _issue_pieces(core, dst, src, _nz_to_nd(params, src.dtype.size))


def _nz_to_nd(params: Nz2NdParamsFull, size: int) -> Iterator[_Piece]:
    """The source's strips are 16 elements wide, and its matrix stride counts 16 x 16 tiles."""
    matrices, rows, columns, matrix_stride, strip_stride, row_stride, target_stride = params
    for matrix, strip in itertools.product(range(matrices if rows else 0), range(columns // 16)):
        source = (matrix * matrix_stride * 16 + strip * strip_stride) * 16 * size
        transfer = transfer_of(rows, 16 * size, 16 * size, row_stride * size)
        yield _Piece((matrix * target_stride + strip * 16) * size, source, transfer)


def copy_slices(
    core: Core, dst: Operand, src: Operand, targets: Sequence[SlicedAxis], sources: Sequence[SlicedAxis]
) -> None:
    """The axes are listed from the innermost."""
    length = sources[0].blocks * BLOCK
    to, of = _burst_starts(core, dst.dtype.size, targets), _burst_starts(core, src.dtype.size, sources)
    if len(to) != len(of) or targets[0].blocks != sources[0].blocks:
        core.halt_invalid(f"the slices differ: the source has {len(of)} bursts and the destination {len(to)}")
    transfer = transfer_of(1, length, length, length)
    _issue_pieces(core, dst, src, (_Piece(target, source, transfer) for target, source in zip(to, of, strict=True)))


def _burst_starts(core: Core, size: int, axes: Sequence[SlicedAxis]) -> list[int]:
    starts, pitch = [0], size
    for index, axis in enumerate(axes):
        first, last, gap, blocks, extent = axis
        run = 1 if index else blocks * BLOCK // size
        if run <= 0 or gap < 0 or not 0 <= first <= last:
            core.halt_invalid(f"axis {index} of a slice is empty or has a negative field: {axis}")
        if not index and (last - first + 1 + gap) % (run + gap):
            core.invalid(f"elements {first} to {last} are not a whole number of bursts of {run} with gaps of {gap}")
        places = range(first, last + 1, run + gap)
        if len(places) * len(starts) * BLOCK > core.ub.size:
            core.halt_invalid(f"a slice has at least {len(places) * len(starts)} bursts, more than UB holds")
        starts = [at * pitch + inner for at in places for inner in starts]
        pitch *= extent
    return starts


def copy_padded_in(
    core: Core,
    dst: Operand,
    src: Operand,
    bursts: int,
    length: int,
    src_gap: int,
    dst_gap: int,
    left: int,
    right: int,
    filler: Scalar | None,
) -> None:
    tail_too = filler is not None and core.architecture.pads_tail_with_value
    padding = Padding(left, right, pad_element(core, src.dtype, filler), tail_too)
    transfer = copies.padded_transfer(core, src.dtype.size, bursts, length, src_gap, dst_gap, padding)
    _issue(core, dst, src, transfer, padding)


def pad_element(core: Core, dtype: DataType, filler: Scalar | None) -> float | None:
    """A `filler` stays in the pad register, which is what a copy without one uses."""
    if filler is not None:
        value = _defined(filler)
        core.modes.pad_value = None if value is None else to_element(value, dtype)[0]
    value = core.modes.pad_value
    if isinstance(value, np.generic) and value.dtype != dtype.numpy:  # the register holds bits
        value = np.frombuffer(value.tobytes().ljust(8, b"\0"), dtype.numpy)[0]
    if filler is not None and dtype.size == 8 and value:
        core.invalid(f"{dtype} can be padded only with 0")
    return value


def copy_padded_out(
    core: Core, dst: Operand, src: Operand, bursts: int, length: int, src_gap: int, dst_gap: int
) -> None:
    _issue(core, dst, src, copies.padded_transfer(core, src.dtype.size, bursts, length, dst_gap, src_gap, None))


def _defined(filler: Scalar) -> float | None:
    """Padding with junk is the same as padding with no value."""
    return None if isinstance(filler.mark, Origin) else filler.value


def set_pad_value(core: Core, value: Scalar) -> None:
    core.modes.pad_value = _defined(value)


def set_atomic(core: Core, combine: Combine, dtype: DataType) -> None:
    core.modes.atomic, core.modes.atomic_since = Atomic(_ATOMIC_NAMES[combine], dtype), core.site


def set_atomic_type(core: Core, dtype: DataType) -> None:
    if core.modes.atomic:
        core.modes.atomic = core.modes.atomic._replace(dtype=dtype)


def set_atomic_none(core: Core) -> None:
    core.modes.atomic = None
