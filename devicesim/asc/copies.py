"""data_copy, data_copy_pad, and the settings that affect them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.calls import copies, recurring
from ..core.calls.copies import SlicedAxis
from ..core.core import Core
from ..core.events import Scalar
from ..dtypes import DataType, float32
from ..isa import parameters
from ..isa.enums import Combine, TPosition
from ..isa.memories import BIAS_TABLE
from ._enter import enter
from .cube import copy_sums_out
from .cube_params import DataCopyCO12DstParams
from .params import (
    DataCopyExtParams,
    DataCopyPadExtParams,
    DataCopyPadParams,
    DataCopyParams,
    Nd2NzParams,
    Nz2NdParamsFull,
    SliceInfo,
    lengths,
)
from .tensors import UNBOUND, GlobalTensor, LocalTensor, in_gm, local
from .values import Int, Number, Value, plain, scalar

Tensor = GlobalTensor | LocalTensor

_LAYOUTS = (DataCopyParams, list, tuple, Nd2NzParams, Nz2NdParamsFull, DataCopyCO12DstParams)
_SIDES = {(LocalTensor, GlobalTensor), (GlobalTensor, LocalTensor), (LocalTensor, LocalTensor)}
_MAX_AXES = 8


def _check_sides(dst: Tensor, src: Tensor) -> None:
    if src.dtype is not dst.dtype or dst.region is UNBOUND or src.region is UNBOUND:
        for side in (dst, src):
            if isinstance(side, GlobalTensor):
                in_gm(side)  # one that has no memory has no type either
        raise TypeError(f"a copy needs one type on both sides, and is given {src.dtype} to {dst.dtype}")
    if type(dst) is not LocalTensor and (type(dst) is not GlobalTensor or type(src) is not LocalTensor):
        local(dst)
    if type(src) is not LocalTensor and type(src) is not GlobalTensor:
        local(src)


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
    if (
        (type(dst), type(src)) not in _SIDES
        or src.dtype is not dst.dtype
        or UNBOUND is dst.region
        or UNBOUND is src.region
    ):
        if isinstance(how, DataCopyCO12DstParams):
            copy_sums_out(core, dst, src, how)
            return
        if not (isinstance(dst, LocalTensor) and dst.region.buffer == BIAS_TABLE.number):  # which widens
            _check_sides(dst, src)
    if type(how) is int:
        recurring.copy_count(core, dst, src, how)
    elif type(how) is Value or not isinstance(how, _LAYOUTS):
        recurring.copy_count(core, dst, src, plain(how, "a length"))
    elif isinstance(how, DataCopyParams):
        copies.copy_bursts(core, dst, src, lengths(how, parameters.DataCopyParams))
    elif isinstance(how, Nd2NzParams):
        copies.copy_nd_to_nz(core, dst, src, lengths(how, parameters.Nd2NzParams))
    elif isinstance(how, Nz2NdParamsFull):
        copies.copy_nz_to_nd(core, dst, src, lengths(how, parameters.Nz2NdParamsFull))
    elif isinstance(how, DataCopyCO12DstParams):
        copy_sums_out(core, dst, src, how)
    else:
        axes = plain(dim_value, "a length")
        if not 1 <= axes <= min(len(how), len(slice_list2), _MAX_AXES):
            given = f"the lists have {len(how)} and {len(slice_list2)} axes"
            core.halt_invalid(f"dim_value is {axes}, but {given}, and a copy takes 1 to {_MAX_AXES}")
        copies.copy_slices(core, dst, src, _axes(dst, how[:axes]), _axes(src, slice_list2[:axes]))


def _axes(tensor: Tensor, slices: Sequence[SliceInfo]) -> list[SlicedAxis]:
    """An axis that states no extent has that of the tensor's shape."""
    shape = tensor.get_shape_info().dims
    axes = [SlicedAxis(*(plain(field, "a length") for field in vars(each).values())) for each in slices]
    return [axis if axis.extent or not shape else axis._replace(extent=int(shape[at])) for at, axis in enumerate(axes)]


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
    _check_sides(dst, src)
    bursts = lengths(data_copy_params, parameters.DataCopyParams)
    if not isinstance(data_copy_params, DataCopyExtParams):
        _check_narrow_fields(core, bursts)
    if not isinstance(dst, LocalTensor):
        copies.copy_padded_out(core, dst, src, *bursts)
    elif pad_params is None:
        raise TypeError("data_copy_pad from global memory needs pad_params")
    else:
        left, right = plain(pad_params.left_padding, "a length"), plain(pad_params.right_padding, "a length")
        copies.copy_padded_in(core, dst, src, *bursts, left, right, _filler(pad_params, src.dtype))


def _check_narrow_fields(core: Core, bursts: parameters.DataCopyParams) -> None:
    """In C++ the struct's own types see to this."""
    for name, value in zip(bursts._fields[1:], bursts[1:], strict=True):
        core.in_range(f"{name} of DataCopyParams, unlike that of DataCopyExtParams, has 16 bits and", value, 65535)


def _filler(params: DataCopyPadParams | DataCopyPadExtParams, dtype: DataType) -> Scalar | None:
    if not params.is_pad:
        return None
    filler = scalar(params.padding_value)
    if isinstance(params, DataCopyPadParams) and not dtype.integral:
        bits = np.array([int(filler.value) % (1 << dtype.bitwidth)], f"u{dtype.size}")
        return filler._replace(value=bits.view(dtype.numpy)[0])
    return filler


def set_pad_value(padding_value: Number, pos: TPosition = TPosition.MAX) -> None:
    copies.set_pad_value(enter(), scalar(padding_value))


def set_atomic_add(dtype: DataType = float32) -> None:
    copies.set_atomic(enter(), Combine.SUM, dtype)


def set_atomic_max(dtype: DataType = float32) -> None:
    copies.set_atomic(enter(), Combine.MAX, dtype)


def set_atomic_min(dtype: DataType = float32) -> None:
    copies.set_atomic(enter(), Combine.MIN, dtype)


def set_atomic_type(dtype: DataType = float32) -> None:
    copies.set_atomic_type(enter(), dtype)


def set_atomic_none() -> None:
    copies.set_atomic_none(enter())
