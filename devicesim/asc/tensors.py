"""Pointers and tensors. A tensor is an address and a type; `t[k:]` and `t[k]` are both views from element k."""

import math
import sys
from collections.abc import Iterable, Sequence
from typing import Any, Self

from ..core import scalars
from ..core.calls import buffers
from ..core.operands import Operand, Region, Tensor
from ..core.state.queues import Slot
from ..dtypes import DataType, int32, uint8, uint32, uint64
from ..isa.enums import CacheMode, CacheRwMode, DataFormat, TPosition
from ._enter import enter
from .values import Int, Number, Value, number, plain, scalar

_NOT_A_VALUE = "t[k] is a view of a tensor, not an element; use t.get_value(k)"
_new = object.__new__
UNBOUND = Region("a tensor that was given no memory", 0, 0)


class TensorShape(tuple[int, ...]):
    def __new__(cls, *dims: Any) -> Self:
        if len(dims) == 1 and (dims[0] is None or isinstance(dims[0], Iterable)):
            dims = tuple(dims[0] or ())
        return super().__new__(cls, (plain(dim, "a length") for dim in dims))


class ShapeInfo:
    def __init__(
        self,
        shape: Sequence[Int] = (),
        original_shape: Sequence[Int] | None = None,
        data_format: DataFormat = DataFormat.ND,
    ) -> None:
        self.dims = list(shape)
        self._original = self.dims if original_shape is None else list(original_shape)
        self.data_format = data_format

    def shape(self, dim: Int) -> Value:
        return number(self.dims[dim], int32)

    def original_shape(self, dim: Int) -> Value:
        return number(self._original[dim], int32)


def get_shape_size(shape_info: ShapeInfo) -> Value:
    return number(math.prod(map(int, shape_info.dims)) if shape_info.dims else 0, int32)


class GlobalAddress(Operand):
    """A kernel's tensor argument. `+` moves it by elements, with the offset narrowed to 32 bits."""

    __slots__ = ()

    def __add__(self, offset: Int) -> "GlobalAddress":
        enter()
        elements = plain(number(offset, int32), "an address")
        return GlobalAddress(self.region, self.address + elements * self.dtype.size, self.dtype)

    def reinterpret_cast(self, dtype: DataType) -> "GlobalAddress":
        """The same address as another type. pyasc has no such call; an operator needs it for its workspace."""
        return GlobalAddress(self.region, self.address, dtype)


class _Tensor(Tensor):
    __slots__ = ("_shape_info", "position")
    position: TPosition
    _shape_info: ShapeInfo

    def __getitem__(self, index: Int | slice) -> Self:
        if type(index) is slice:
            if index.stop is not None or index.step is not None:
                raise TypeError("a tensor view has only a start, as in t[k:]")
            index = 0 if index.start is None else index.start
        view = _new(type(self))
        view.region = self.region
        view.dtype = dtype = self.dtype
        if type(index) is Value and index.mark is None and type(index.value) is int:  # the commonest sort
            view.address = self.address + index.value * dtype.size
        else:
            view.address = self.address + plain(index, "an address", 3) * dtype.size
        view.stop = self.stop
        view.position = self.position
        view.slot = self.slot
        return view

    def __iter__(self) -> Any:
        raise TypeError("a tensor cannot be iterated; use get_value")

    def __bool__(self) -> bool:
        if sys._getframe(1).f_globals.get("__name__", "").startswith("devicesim."):
            return True  # our own code asks whether an optional operand was given
        raise TypeError(_NOT_A_VALUE)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int | float | Value):
            raise TypeError(_NOT_A_VALUE)
        return self is other

    __hash__ = object.__hash__

    def __call__(self, index: Int) -> Value:
        return self._get(index)

    def get_size(self) -> Value:
        return number(max(0, self.stop - self.address) // self.dtype.size, uint32)

    def get_shape_info(self) -> ShapeInfo:
        return getattr(self, "_shape_info", None) or ShapeInfo()

    def set_shape_info(self, shape_info: ShapeInfo) -> None:
        self._shape_info = shape_info

    def _element(self, index: Int) -> Operand:
        if self.region is UNBOUND:
            raise TypeError(f"this {type(self).__name__} was given no memory")
        return Operand(self.region, self.address + plain(index, "an address") * self.dtype.size, self.dtype)

    def _get(self, index: Int) -> Value:
        core = enter(3)
        value, mark, _ = scalars.get_value(core, self._element(index))
        return Value(value, self.dtype, mark)

    def _set(self, index: Int, value: Number) -> None:
        scalars.set_value(enter(3), self._element(index), scalar(value))


class GlobalTensor(_Tensor):
    __slots__ = ()

    def __init__(self) -> None:
        super().__init__(UNBOUND, 0, uint8)
        self.stop, self.position, self.slot = 0, TPosition.GM, None

    def set_global_buffer(self, buffer: GlobalAddress, buffer_size: Int | None = None) -> None:
        enter()
        if not isinstance(buffer, GlobalAddress):
            raise TypeError(f"set_global_buffer takes a tensor argument of the kernel, not {type(buffer).__name__}")
        self.region, self.address, self.dtype = buffer.region, buffer.address, buffer.dtype
        self.stop = buffer.address + (0 if buffer_size is None else int(buffer_size) * self.dtype.size)

    def get_phy_addr(self, offset: Int = 0) -> GlobalAddress:
        return GlobalAddress(self.region, self.address + plain(offset, "an address", 3) * self.dtype.size, self.dtype)

    def get_value(self, offset: Int) -> Value:
        return self._get(offset)

    def set_value(self, offset: Int, value: Number) -> None:
        self._set(offset, value)

    def set_l2_cache_hint(
        self, mode: CacheMode = CacheMode.CACHE_MODE_NORMAL, rw_mode: CacheRwMode = CacheRwMode.RW
    ) -> None:
        """L2 is coherent, so a hint changes no result."""


class LocalTensor(_Tensor):
    """Made directly, it is `tile_size` elements at byte `addr` of UB. Queues and buffers hand out the others."""

    __slots__ = ("_tag",)
    _tag: Int

    def __init__(
        self, dtype: DataType = uint8, pos: TPosition | Int = TPosition.VECIN, addr: Int = 0, tile_size: Int = 0
    ) -> None:
        core = enter()
        if not isinstance(pos, TPosition):
            pos, addr = TPosition.VECIN, pos
        start, length = plain(addr, "an address"), plain(tile_size, "a length") * dtype.size
        super().__init__(buffers.slot_of_bytes(core, pos, start, length).region, start, dtype)
        self.position, self.slot = pos, None
        self.stop = start + length

    @staticmethod
    def over(region: Region, dtype: DataType, position: TPosition, slot: Slot | None = None) -> "LocalTensor":
        tensor = _new(LocalTensor)
        tensor.region, tensor.address, tensor.stop = region, region.start, region.stop
        tensor.dtype, tensor.position, tensor.slot = dtype, position, slot
        return tensor

    def move_to(self, other: "LocalTensor") -> None:
        """Lie where `other` does, and keep the type."""
        self.region, self.address, self.stop = other.region, other.address, other.stop
        self.position, self.slot = other.position, other.slot

    @property
    def shape(self) -> TensorShape:
        return TensorShape(self.get_shape_info().dims or [self.get_size()])

    def get_value(self, index: Int) -> Value:
        return self._get(index)

    def set_value(self, index: Int, value: Number) -> None:
        self._set(index, value)

    def reinterpret_cast(self, dtype: DataType) -> "LocalTensor":
        view = self[0]
        view.dtype = dtype
        return view

    def get_length(self) -> Value:
        return number(self.stop - self.address, uint32)

    def set_size(self, size: Int = 0) -> None:
        self.stop = self.address + int(size) * self.dtype.size

    def set_buffer_len(self, data_len: Int) -> None:
        self.stop = self.address + int(data_len)

    def get_phy_addr(self, offset: Int = 0) -> Value:
        enter().modes.addressed = self.dtype
        return number(self.address + plain(offset, "an address", 3) * self.dtype.size, uint64)

    def set_addr_with_offset(self, src: "LocalTensor", offset: Int) -> None:
        self.move_to(src)
        self.address = src.address + plain(offset, "an address", 3) * src.dtype.size

    def get_position(self) -> Value:
        return number(self.position, int32)

    def get_user_tag(self) -> Value:
        return number(getattr(self, "_tag", 0) if self.slot is None else self.slot.user_tag, int32)

    def set_user_tag(self, tag: Int = 0) -> None:
        self._tag = tag
        if self.slot:
            self.slot.user_tag = int(tag)


def lent_tensor(slot: Slot, wanted: DataType | LocalTensor | None) -> LocalTensor:
    """A queue's buffer, as a new tensor of the type given or as the tensor given."""
    if type(wanted) is DataType:
        tensor = _new(LocalTensor)
        tensor.dtype = wanted
    else:
        tensor = local(wanted)
    tensor.region = region = slot.region
    tensor.address = region.start
    tensor.stop = region.stop
    tensor.position = slot.position
    tensor.slot = slot
    return tensor


def local(tensor: Any) -> LocalTensor:
    """An operand that must lie in UB."""
    if not isinstance(tensor, LocalTensor):
        raise TypeError(f"this operand must be a LocalTensor, and is a {type(tensor).__name__}")
    return tensor


def in_gm(tensor: Any) -> GlobalTensor:
    if not isinstance(tensor, GlobalTensor):
        raise TypeError(f"this operand must be a GlobalTensor, and is a {type(tensor).__name__}")
    if tensor.region is UNBOUND:
        raise TypeError("this GlobalTensor was given no memory; call set_global_buffer first")
    return tensor


def with_memory(tensor: GlobalTensor | LocalTensor) -> GlobalTensor | LocalTensor:
    """An operand that may lie in any memory, but must have been given some."""
    return tensor if isinstance(tensor, LocalTensor) else in_gm(tensor)
