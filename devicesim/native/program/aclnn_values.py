"""The arguments of an aclnn call, read from the program. acl/aclnn.h has the same layouts."""

import math
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Final, NamedTuple

import numpy as np

from ...cases.case import InputSpec, checked_shape
from ...dtypes import Array, DataType
from ..build.sdk import C_TYPES, FORMAT_NUMBERS, TYPE_NUMBERS, ge_name
from ..operator.definition import MOST_IN_LIST, Parameter
from .acl import Acl, AclError
from .generated_apis import Api, ApiParameter

NULL_POINTER: Final = 161001
INVALID_ARGUMENT: Final = 161002

_MOST_AXES = 25
_MOST_ITEMS = 1 << 24
_ARGUMENT = struct.Struct("2Q")
_ARRAY = struct.Struct("3Q")
_SCALAR = struct.Struct("Qq16s")
_TENSOR = struct.Struct(f"Q3q3Q{2 * _MOST_AXES}q")
_SHAPE_AT = 40  # where a tensor says whether it has strides, and then its rank and dims
_DTYPES = {TYPE_NUMBERS[ge_name(dtype)]: dtype for dtype in map(DataType, C_TYPES)}
_FORMATS = {number: name.removeprefix("FORMAT_") for name, number in FORMAT_NUMBERS.items()}
_ELEMENTS = {"aclIntArray": np.int64, "aclFloatArray": np.float32, "aclBoolArray": np.bool_}


class DeviceTensor(NamedTuple):
    handle: int
    pointer: int  # to its first element


@dataclass
class Values:
    """By the def file's names. An input that is not on the device has its values in its spec."""

    inputs: dict[str, InputSpec] = field(default_factory=dict)
    outputs: dict[str, InputSpec] = field(default_factory=dict)
    attributes: dict[str, Any] = field(default_factory=dict)
    on_device: dict[str, DeviceTensor] = field(default_factory=dict)


def read_values(acl: Acl, api: Api, address: int) -> Values:
    reader, values, definition = _Reader(acl), Values(), api.directory.definition
    words = _ARGUMENT.iter_unpack(acl.process.read(address, len(api.parameters) * _ARGUMENT.size))
    for parameter, (word, length) in zip(api.parameters, words, strict=True):
        if parameter.tensor is None:
            values.attributes[parameter.name] = reader.attribute(parameter, word, length)
        elif word:
            for name, spec, place in reader.tensors(parameter, parameter.tensor, word):
                (values.outputs if parameter.is_output else values.inputs)[name] = spec
                values.on_device |= {name: place} if place else {}
        elif not parameter.tensor.optional:
            raise AclError(NULL_POINTER, f"{parameter.name} is null")
    for each in (each for each in definition.inputs if each.scalar and each.name in values.inputs):
        like = values.inputs.get(each.converted_to)
        dtype = like.dtype if like else _DTYPES.get(TYPE_NUMBERS.get(each.converted_to, -1))
        if dtype and (data := values.inputs[each.name].data) is not None:
            values.inputs[each.name] = _on_host(data.astype(dtype.numpy))
    in_place = {name for each in definition.outputs for name in each.names}
    values.outputs |= {name: spec for name, spec in values.inputs.items() if name in in_place}
    for attribute, kind in zip(definition.attributes, definition.attribute_types, strict=True):
        if values.attributes.get(attribute.name) is None:
            empty: object = "" if kind == "String" else [] if kind.startswith("List") else 0
            values.attributes[attribute.name] = empty if attribute.default is None else attribute.default
    return values


def write_shape(acl: Acl, tensor: DeviceTensor, dims: Sequence[int]) -> None:
    acl.process.put(tensor.handle + _SHAPE_AT, f"2Q{len(dims)}Q", 0, len(dims), *dims)


def _on_host(data: Array) -> InputSpec:
    return InputSpec(data.shape, DataType.of(data.dtype), data=data)


class _Reader:
    def __init__(self, acl: Acl) -> None:
        self._acl = acl

    def attribute(self, parameter: ApiParameter, word: int, length: int) -> Any:
        """None for a null pointer."""
        if not parameter.type.endswith("*"):
            return struct.unpack("d" if parameter.type == "double" else "q", word.to_bytes(8, "little"))[0]
        if not word:
            return None
        if parameter.type == "const char*":
            return self._acl.process.read(word, length).decode(errors="replace")
        return self._items(parameter.name, word, _ELEMENTS[_pointee(parameter)]).tolist()

    def tensors(
        self, parameter: ApiParameter, declared: Parameter, handle: int
    ) -> Iterator[tuple[str, InputSpec, DeviceTensor | None]]:
        name, kind = parameter.name, _pointee(parameter)
        handles = self._items(name, handle, np.uint64).tolist() if kind.endswith("List") else [handle]
        if 0 in handles:
            raise AclError(NULL_POINTER, f"an item of {name} is null")
        if kind in _ELEMENTS:
            yield name, _on_host(self._items(name, handle, _ELEMENTS[kind])), None
        elif kind.startswith("aclScalar"):
            yield name, _on_host(np.array([self._scalar(name, each) for each in handles])), None
        elif len(handles) > len(declared.names):
            self._acl.lack(f"a list of more than {MOST_IN_LIST} tensors")
        else:
            yield from ((each, *self._tensor(each, at)) for each, at in zip(declared.names, handles, strict=False))

    def _fields(self, name: str, handle: int, layout: struct.Struct) -> list[Any]:
        is_destroyed, *fields = layout.unpack(self._acl.process.read(handle, layout.size))
        if is_destroyed:
            self._acl.misuse(f"{name} has been destroyed, or was never created")
        return fields

    def _items(self, name: str, handle: int, element: type[np.generic]) -> Array:
        count, items = self._fields(name, handle, _ARRAY)
        if count > _MOST_ITEMS:
            self._acl.lack(f"an array of {count} items")
        return np.frombuffer(self._acl.process.read(items, count * np.dtype(element).itemsize), element)

    def _dtype(self, name: str, number: int) -> DataType:
        if number not in _DTYPES:
            known = next((each for each, value in TYPE_NUMBERS.items() if value == number), number)
            self._acl.lack(f"the type of {name}, {known},")
        return _DTYPES[number]

    def _scalar(self, name: str, handle: int) -> Any:
        number, data = self._fields(name, handle, _SCALAR)
        return np.frombuffer(data, self._dtype(name, number).numpy, 1)[0]

    def _tensor(self, name: str, handle: int) -> tuple[InputSpec, DeviceTensor]:
        number, layout, offset, pointer, has_strides, rank, *rest = self._fields(name, handle, _TENSOR)
        dtype, dims, strides = self._dtype(name, number), rest[:rank], rest[_MOST_AXES:]
        if any(dim < 0 for dim in dims):
            raise AclError(INVALID_ARGUMENT, f"{name} has the shape {dims}")
        apart = (dim > 1 and strides[at] != math.prod(dims[at + 1 :]) for at, dim in enumerate(dims))
        if has_strides and 0 not in dims and any(apart):
            self._acl.lack(f"a tensor that is not contiguous, as {name} is not,")
        spec = InputSpec(checked_shape(dims), dtype, _FORMATS.get(layout, "ND"))
        return spec, DeviceTensor(handle, pointer + offset * dtype.size)


def _pointee(parameter: ApiParameter) -> str:
    return parameter.type.removeprefix("const ").removesuffix("*")
