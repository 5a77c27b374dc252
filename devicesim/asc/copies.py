"""data_copy, data_copy_pad, and the settings that affect them."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..core import copies
from ..core.copies import Padding, Transfer, transfer_of
from ..core.core import Core
from ..core.operands import BLOCK, Operand
from ..core.state.clocks import MTE2, MTE3, V
from ..core.steps import Atomic, Origin
from ..dtypes import DataType, float32
from ._enter import enter
from .enums import TPosition
from .params import (
    DataCopyExtParams,
    DataCopyPadExtParams,
    DataCopyPadParams,
    DataCopyParams,
    Nd2NzParams,
    Nz2NdParamsFull,
    SliceInfo,
)
from .tensors import UNBOUND, GlobalTensor, LocalTensor, in_gm, local
from .values import Int, Number, Value, plain, scalar

Tensor = GlobalTensor | LocalTensor
# One instruction of a copy that takes several: its offsets in the target and the source, in bytes, and its transfer.
_Piece = tuple[int, int, Transfer]
# The highest value of each field, in the order of the fields.
_LAYOUT_LIMITS = {
    Nd2NzParams: (4095, 16384, 65535, 65535, 65535, 16384, 16384, 65535),
    Nz2NdParamsFull: (4095, 8192, 8192, 512, 4096, 65535, 65535),
}
_LAYOUTS = (DataCopyParams, list, tuple, Nd2NzParams, Nz2NdParamsFull)
_MAX_AXES = 8


def _issue(core: Core, dst: Operand, src: Operand, transfer: Transfer | None, padding: Padding | None = None) -> None:
    if src.dtype is not dst.dtype or dst.region is UNBOUND or src.region is UNBOUND:
        for side in (dst, src):
            if isinstance(side, GlobalTensor):
                in_gm(side)  # one that has no memory has no type either
        raise TypeError(f"a copy needs one type on both sides, and is given {src.dtype} to {dst.dtype}")
    if transfer is None:
        return
    if type(src) is GlobalTensor:
        core.issue(MTE2, copies.copy_in, local(dst), src, transfer, padding)
    elif type(dst) is GlobalTensor:
        core.issue(MTE3, copies.copy_out, dst, local(src), transfer, core.modes.atomic)
    else:
        core.issue(V, copies.copy_local, local(dst), local(src), transfer)


def _fields(params: Any, *names: str) -> list[int]:
    return [plain(getattr(params, name), "a length") for name in names]


def _burst_fields(params: DataCopyParams) -> list[int]:
    return _fields(params, "block_count", "block_len", "src_stride", "dst_stride")


def data_copy(
    dst: Tensor,
    src: Tensor,
    count: Any = None,
    slice_list2: Any = None,
    dim_value: Int = 1,
    *,
    repeat_params: DataCopyParams | None = None,
    intri_params: Any = None,
    enhanced_params: Any = None,
    slice_list1: Sequence[SliceInfo] | None = None,
) -> None:
    """By an element count (rounded down to 32 bytes), DataCopyParams, two lists of SliceInfo, or ND/NZ parameters."""
    core = enter()
    how: Any = count if count is not None else repeat_params or intri_params or slice_list1
    if type(how) is Value or not isinstance(how, _LAYOUTS):
        blocks = plain(how, "a length") * src.dtype.size // BLOCK
        _issue(core, dst, src, copies.one_burst(blocks) or copies.plain_transfer(core, 1, blocks, 0, 0))
    elif isinstance(how, DataCopyParams):
        _issue(core, dst, src, copies.plain_transfer(core, *_burst_fields(how)))
    else:
        size = src.dtype.size
        if isinstance(how, Nd2NzParams):
            pieces = _nd_to_nz(core, how, size)
        elif isinstance(how, Nz2NdParamsFull):
            pieces = _nz_to_nd(core, how, size)
        else:
            pieces = _slices(core, dst, src, how, slice_list2, plain(dim_value, "a length"))
        for target, source, transfer in pieces:
            tail = -transfer.source.length % BLOCK // size
            padding = Padding(0, tail, 0) if tail else None
            _issue(core, dst[target // size], src[source // size], transfer, padding)


def _layout_fields(core: Core, params: Nd2NzParams | Nz2NdParamsFull) -> list[int]:
    """All zero, which moves nothing, if one is out of range."""
    names = list(vars(params))
    values = _fields(params, *names)
    valid = all(map(core.in_range, names, values, _LAYOUT_LIMITS[type(params)]))
    return values if valid else [0] * len(values)


def _nd_to_nz(core: Core, params: Nd2NzParams, size: int) -> Iterator[_Piece]:
    """Each matrix is cut into strips one block wide; a short last strip is filled with zeros."""
    matrices, rows, columns, matrix_stride, row_stride, strip_gap, row_gap, target_stride = _layout_fields(core, params)
    for matrix in range(matrices if rows else 0):
        for strip, first in enumerate(range(0, columns * size, BLOCK)):
            transfer = transfer_of(rows, min(BLOCK, columns * size - first), row_stride * size, row_gap * BLOCK)
            yield (
                matrix * target_stride * size + strip * strip_gap * BLOCK,
                matrix * matrix_stride * size + first,
                transfer,
            )


def _nz_to_nd(core: Core, params: Nz2NdParamsFull, size: int) -> Iterator[_Piece]:
    """The source's strips are 16 elements wide, and its matrix stride counts 16 x 16 tiles."""
    matrices, rows, columns, matrix_stride, strip_stride, row_stride, target_stride = _layout_fields(core, params)
    if columns % 16:
        core.invalid(f"d_value is {columns}; a copy from NZ to ND needs a multiple of 16")
    for matrix, strip in itertools.product(range(matrices if rows else 0), range(columns // 16)):
        source = (matrix * matrix_stride * 16 + strip * strip_stride) * 16 * size
        yield (
            (matrix * target_stride + strip * 16) * size,
            source,
            transfer_of(rows, 16 * size, 16 * size, row_stride * size),
        )


def _slices(
    core: Core, dst: Tensor, src: Tensor, targets: Sequence[SliceInfo], sources: Sequence[SliceInfo], axes: int
) -> Iterator[_Piece]:
    if not 1 <= axes <= min(len(targets), len(sources), _MAX_AXES):
        given = f"the lists have {len(targets)} and {len(sources)} axes"
        core.halt_invalid(f"dim_value is {axes}, but {given}, and a copy takes 1 to {_MAX_AXES}")
    length = plain(sources[0].burst_len, "a length") * BLOCK
    to, of = _burst_starts(core, dst, targets[:axes]), _burst_starts(core, src, sources[:axes])
    if len(to) != len(of) or plain(targets[0].burst_len, "a length") * BLOCK != length:
        core.halt_invalid(f"the slices differ: the source has {len(of)} bursts and the destination {len(to)}")
    return ((target, source, transfer_of(1, length, length, length)) for target, source in zip(to, of, strict=True))


def _burst_starts(core: Core, tensor: Tensor, axes: Sequence[SliceInfo]) -> list[int]:
    size, shape = tensor.dtype.size, tensor.get_shape_info().dims
    starts, pitch = [0], size
    for index, axis in enumerate(axes):
        first, last, gap, burst, extent = _fields(
            axis, "start_index", "end_index", "stride", "burst_len", "shape_value"
        )
        run = 1 if index else burst * BLOCK // size
        if run <= 0 or gap < 0 or not 0 <= first <= last:
            core.halt_invalid(f"axis {index} of a slice is empty or has a negative field: {axis}")
        if not index and (last - first + 1 + gap) % (run + gap):
            core.invalid(f"elements {first} to {last} are not a whole number of bursts of {run} with gaps of {gap}")
        places = range(first, last + 1, run + gap)
        if len(places) * len(starts) * BLOCK > core.ub.size:
            core.halt_invalid(f"a slice has at least {len(places) * len(starts)} bursts, more than UB holds")
        starts = [at * pitch + inner for at in places for inner in starts]
        pitch *= extent or (int(shape[index]) if shape else 0)
    return starts


def data_copy_pad(
    dst: Tensor,
    src: Tensor,
    data_copy_params: DataCopyParams,
    pad_params: DataCopyPadParams | DataCopyPadExtParams | None = None,
    nd2nz_params: Any = None,
) -> None:
    """A copy of any number of bytes. Into UB, each burst is padded to whole blocks."""
    core = enter()
    if isinstance(dst, LocalTensor) and isinstance(src, LocalTensor):
        core.unsupported("data_copy_pad into the cube's memory")
    bursts, length, source_gap, target_gap = _burst_fields(data_copy_params)
    if not isinstance(data_copy_params, DataCopyExtParams):
        for name, value in (("block_len", length), ("src_stride", source_gap), ("dst_stride", target_gap)):
            core.in_range(f"{name} of DataCopyParams, unlike that of DataCopyExtParams, has 16 bits and", value, 65535)
    size, padding = src.dtype.size, None
    if isinstance(dst, LocalTensor):
        if pad_params is None:
            raise TypeError("data_copy_pad from global memory needs pad_params")
        left, right = _fields(pad_params, "left_padding", "right_padding")
        padding = Padding(left, right, _filler(core, pad_params, src.dtype))
    gm_gap, ub_gap = (source_gap, target_gap) if padding else (target_gap, source_gap)
    _issue(core, dst, src, copies.padded_transfer(core, size, bursts, length, gm_gap, ub_gap, padding), padding)


def _defined(filler: Number) -> float | None:
    """Padding with junk is the same as padding with no value."""
    value, mark = scalar(filler)
    return None if isinstance(mark, Origin) else value


def _filler(core: Core, params: DataCopyPadParams | DataCopyPadExtParams, dtype: DataType) -> float | None:
    if not params.is_pad:
        return core.modes.pad_value
    if (value := _defined(params.padding_value)) is None:
        return None
    if isinstance(params, DataCopyPadParams) and not dtype.integral:
        value = float(np.array([int(value) % (1 << dtype.bitwidth)], f"u{dtype.size}").view(dtype.numpy)[0])
    if dtype.size == 8 and value:
        core.invalid(f"{dtype} can be padded only with 0")
    return value


def set_pad_value(padding_value: Number, pos: TPosition = TPosition.MAX) -> None:
    enter().modes.pad_value = _defined(padding_value)


def _set_atomic(operation: str, dtype: DataType) -> None:
    core = enter(3)
    core.modes.atomic, core.modes.atomic_since = Atomic(operation, dtype), core.site


def set_atomic_add(dtype: DataType = float32) -> None:
    _set_atomic("add", dtype)


def set_atomic_max(dtype: DataType = float32) -> None:
    _set_atomic("max", dtype)


def set_atomic_min(dtype: DataType = float32) -> None:
    _set_atomic("min", dtype)


def set_atomic_type(dtype: DataType = float32) -> None:
    modes = enter().modes
    if modes.atomic:
        modes.atomic = modes.atomic._replace(dtype=dtype)


def set_atomic_none() -> None:
    enter().modes.atomic = None
