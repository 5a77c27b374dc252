"""From the words of a record to the arguments of its handler, and from its result to an answer.

kernel/record.h has the same layouts.
"""

import functools
import struct
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ...core.calls.masks import Bits, Form, Preset, Repeated
from ...core.calls.shortcuts import Moving
from ...core.core import Core
from ...core.events import Scalar
from ...core.operands import Tensor
from ...core.state.queues import Slot
from ...core.vector.repeats import Strides
from ...dtypes import DataType
from ...errors import InputError, UnsupportedError
from ...isa.element_types import CPP_TYPES
from ...isa.records import Field, Instruction, Table, Wire
from .loaded import LoadedLibrary
from .pointers import Pointers

WORD = 8
OPERAND = struct.Struct("3q2i")  # base, value, stop, kind and type
_FORM = struct.Struct("qQQ8q")
_SIZES = {Wire.OPERAND: OPERAND.size, Wire.FORM: _FORM.size}
_new = object.__new__


class OperandKind(IntEnum):
    NONE, LOCAL, GLOBAL, POINTER, SCALAR, TEXT, SET_ASIDE = range(7)


class FormKind(IntEnum):
    COUNT, PRESET_COUNT, LANES, BITS, PRESET_MASK = range(5)


class Placed(NamedTuple):
    field: Field
    start: int  # in bytes, after the word that holds the opcode and the site
    stop: int


def _item_size(field: Field) -> int:
    return WORD * len(field.of._fields) if field.wire is Wire.STRUCT else _SIZES.get(field.wire, WORD)


def places(row: Instruction) -> Iterator[Placed]:
    start = 0
    for field in row.fields.values():
        size = WORD + field.most * _item_size(field) if field.most else _item_size(field)
        yield Placed(field, start, start := start + size)


@functools.cache
def layout(row: Instruction) -> struct.Struct:
    """It gives a number for a field of one word, and bytes for a longer one."""
    return struct.Struct(f"{WORD}x" + "".join(map(_format_of, places(row))))


def _format_of(placed: Placed) -> str:
    field, start, stop = placed
    if field.most or field.wire in (*_SIZES, Wire.STRUCT):
        return f"{stop - start}s"
    return "Q" if field.wire is Wire.BITS else "q"


@functools.cache
def dtype_of(number: int) -> DataType:
    name = [*CPP_TYPES][number - 1] if 0 < number <= len(CPP_TYPES) else ""
    try:
        return DataType(name)
    except InputError:
        raise UnsupportedError(
            f"{CPP_TYPES.get(name, 'an element type that devicesim lacks')} is not supported"
        ) from None


@functools.lru_cache(maxsize=1024)
def _form(data: bytes) -> Form:
    kind, low, high, times, operands, *strides = _FORM.unpack(data)
    if kind in (FormKind.COUNT, FormKind.PRESET_COUNT):
        count: int = low - (low >> 63 << 64)
        return count if kind == FormKind.COUNT else Preset(count)
    mask = None if kind == FormKind.PRESET_MASK else Bits(high << 64 | low) if kind == FormKind.BITS else low
    return Repeated(mask, times, tuple(map(Strides, strides[: 2 * operands : 2], strides[1::2])))


def differ_only_in_mask(one: bytes, other: bytes) -> bool:
    """For two forms, whose masks have a bit for each lane."""
    (kind, _, _, *rest), (other_kind, _, _, *other_rest) = _FORM.unpack(one), _FORM.unpack(other)
    return bool(kind == other_kind == FormKind.BITS and rest == other_rest)


@functools.cache
def _stateless(field: Field) -> Callable[[Any], Any]:
    if field.wire is Wire.CHOICE:
        return [*field.of.rows.values()].__getitem__ if isinstance(field.of, Table) else functools.cache(field.of)
    if field.wire is Wire.STRUCT:
        words = struct.Struct(f"{len(field.of._fields)}q")
        return lambda data: field.of._make(words.unpack(data))
    others: dict[Wire, Callable[[Any], Any]] = {Wire.FLAG: bool, Wire.TYPE: dtype_of, Wire.FORM: _form}
    return others.get(field.wire, int)


class Decoder:
    """One for each block, since records name the block's own objects by handles."""

    def __init__(self, core: Core, loaded: LoadedLibrary, pointers: Pointers, set_aside: Sequence[int]) -> None:
        self._core = core
        self._set_aside = set_aside  # the pointers of a batch's copies, which are not in its records
        self._loaded = loaded
        self._pointers = pointers
        self._objects: list[Any] = [None]
        self._handles: dict[object, int] = {}

    def handle_of(self, thing: object) -> int:
        if thing not in self._handles:
            self._handles[thing] = len(self._objects)
            self._objects.append(thing)
        return self._handles[thing]

    def of(self, field: Field) -> Callable[[Any], Any]:
        own: dict[Wire, Callable[[Any], Any]] = {
            Wire.OPERAND: self.operand,
            Wire.OBJECT: self._object,
            Wire.TEXT: self._loaded.text,
        }
        decode = own.get(field.wire) or _stateless(field)
        if not field.most:
            return decode
        items = struct.Struct(f"{OPERAND.size}s" if field.wire is Wire.OPERAND else "q")

        def each(data: bytes) -> list[Any]:
            used = data[WORD : WORD + int.from_bytes(data[:WORD], "little") * items.size]
            return [decode(item) for (item,) in items.iter_unpack(used)]

        return each

    def slots(self) -> Iterator[tuple[int, Slot]]:
        """With their handles."""
        return ((handle, each) for handle, each in enumerate(self._objects) if type(each) is Slot)

    def slot(self, handle: int) -> Slot:
        slot = self._objects[handle] if 0 < handle < len(self._objects) else None
        if type(slot) is not Slot:
            self._core.halt_invalid("a LocalTensor is used that was given no memory")
        return slot

    def operand(self, data: bytes) -> Any:
        base, value, stop, kind, number = OPERAND.unpack(data)
        if kind == OperandKind.SCALAR:
            return Scalar(np.frombuffer(data, dtype_of(number).numpy, 1, WORD)[0])
        if kind in (OperandKind.NONE, OperandKind.TEXT):
            return self._loaded.text(value) if kind else None
        if kind == OperandKind.SET_ASIDE:
            region, shift = self._pointers.in_global(0, base)
            return Moving(region, dtype_of(number), self._set_aside, value, shift)
        tensor = _new(Tensor)
        tensor.dtype = dtype_of(number)
        if kind == OperandKind.LOCAL:
            tensor.slot = slot = self.slot(base)
            tensor.region, tensor.address, tensor.stop = slot.region, value, stop
        else:
            pointers = self._pointers
            tensor.region, tensor.address = (
                pointers.in_global(value, base) if kind == OperandKind.GLOBAL else pointers.locate(value)
            )
            tensor.slot, tensor.stop = None, tensor.region.stop
        return tensor

    def _object(self, handle: int) -> Any:
        if not 0 < handle < len(self._objects):
            self._core.halt_invalid("a queue, a pool or a TPipe is used that is not, or no longer, constructed")
        return self._objects[handle]
