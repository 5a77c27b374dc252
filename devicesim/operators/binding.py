"""From what the user gave to a whole case, through the operator's symbolic shapes and types."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from ..cases.case import Case, InputSpec, TensorSpec, checked_shape, input_spec
from ..dtypes import Array, DataType
from ..errors import InputError, unknown
from .definition import Attribute, Operator, Tensor

_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


class _Bindings:
    """The value of each name so far, and the input that gave it."""

    def __init__(self, operator: Operator) -> None:
        self._operator = operator
        self._axes: dict[str, tuple[tuple[int, ...], str]] = {}
        self._dtypes: dict[str, tuple[DataType, str]] = {}

    def learn(self, tensor: Tensor, given: InputSpec) -> None:
        if given.format is not None and given.format not in tensor.formats:
            raise unknown("format", given.format, tensor.formats)
        if given.dtype is not None:
            self._learn_dtype(tensor, given.dtype)
        for axis, dims in zip(tensor.shape, _split(tensor, given.shape), strict=True):
            known, source = ((axis,), "") if isinstance(axis, int) else self._axes.setdefault(axis, (dims, tensor.name))
            if known != dims:
                origin = f"{axis} = {', '.join(map(str, known))} from {source}" if source else "its definition"
                raise InputError(f"shape {list(given.shape)} does not match {_pattern(tensor)}, with {origin}")

    def spec(self, tensor: Tensor, given: InputSpec | None = None) -> TensorSpec:
        if missing := [axis for axis in tensor.shape if isinstance(axis, str) and axis not in self._axes]:
            raise InputError(
                f"give the shape of {tensor.name}, {_pattern(tensor)}, as in --input {tensor.name}="
                f"{'x'.join('8' for _ in tensor.shape)}; no other input tells {missing[0]}"
            )
        shape = [dim for axis in tensor.shape for dim in ((axis,) if isinstance(axis, int) else self._axes[axis][0])]
        dtype = tensor.dtype
        if isinstance(dtype, str):
            dtype = self._dtypes[dtype][0] if dtype in self._dtypes else self._operator.dtypes[dtype][0]
        return TensorSpec(
            checked_shape(shape), dtype, (given and given.format) or tensor.formats[0], given.data if given else None
        )

    def _learn_dtype(self, tensor: Tensor, dtype: DataType) -> None:
        choices = self._operator.dtypes[tensor.dtype] if isinstance(tensor.dtype, str) else [tensor.dtype]
        if dtype not in choices:
            raise InputError(
                f"{self._operator.name} does not take {dtype} here; choose from {', '.join(map(str, choices))}"
            )
        if isinstance(tensor.dtype, str):
            known, source = self._dtypes.setdefault(tensor.dtype, (dtype, tensor.name))
            if known is not dtype:
                raise InputError(f"it is {dtype}, and must have the type of {source} ({known})")


def _pattern(tensor: Tensor) -> str:
    return f"[{', '.join(map(str, tensor.shape))}]"


def _split(tensor: Tensor, shape: tuple[int, ...]) -> list[tuple[int, ...]]:
    """The axes that each item of the tensor's pattern stands for."""
    star = next((index for index, axis in enumerate(tensor.shape) if str(axis).startswith("*")), None)
    spare = len(shape) - len(tensor.shape) + 1
    if spare < 0 or (star is None and spare != 1):
        raise InputError(f"shape {list(shape)} has the wrong number of axes for {_pattern(tensor)}")
    if star is None:
        return [(dim,) for dim in shape]
    return [*((dim,) for dim in shape[:star]), shape[star : star + spare], *((dim,) for dim in shape[star + spare :])]


def _attribute(attribute: Attribute, given: Any) -> Any:
    """Text is parsed, and anything else must already have the attribute's type."""
    kind, value = attribute.type, given
    try:
        if kind is bool:
            return _BOOLEANS[str(given).strip().lower()]
        if isinstance(given, str) and kind is not str:
            value = json.loads(f"[{given.strip().strip('[]()').rstrip(',')}]") if kind is list else kind(given)
        if kind is list:
            if all(type(item) in (int, float) for item in value):
                return list(value)
        elif not isinstance(value, bool) and (isinstance(value, kind) or kind(value) == value):
            return kind(value)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        pass
    raise InputError(f"attribute {attribute.name} is {given!r:.60}; expected {_TYPE_NAMES[kind]}")


_TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text", list: "a list of numbers"}


def bind_case(
    operator: Operator,
    inputs: Mapping[str, InputSpec | Array | str | Sequence[int]],
    attributes: Mapping[str, Any],
    name: str,
) -> Case:
    tensors = {tensor.name: tensor for tensor in operator.inputs}
    declared = {attribute.name: attribute for attribute in operator.attributes}
    for what, names, known in (("input", inputs, tensors), ("attribute", attributes, declared)):
        for each in names:
            if each not in known:
                raise unknown(f"{what} of {operator.name}", each, known)
    bindings, given = _Bindings(operator), {}
    for tensor in (tensor for tensor in operator.inputs if tensor.name in inputs):
        try:
            given[tensor.name] = input_spec(inputs[tensor.name])
            bindings.learn(tensor, given[tensor.name])
        except InputError as error:
            raise InputError(f"input {tensor.name}: {error}") from None
    values = {}
    for attribute in operator.attributes:
        value = attributes.get(attribute.name)
        if value is None and attribute.default is None:
            raise InputError(f"{operator.name} needs the attribute {attribute.name}")
        values[attribute.name] = attribute.default if value is None else _attribute(attribute, value)
    specs = {tensor.name: bindings.spec(tensor, given.get(tensor.name)) for tensor in operator.inputs}
    words = [word for each in given for word in ("--input", f"{each}={_as_text(inputs[each], specs[each])}")]
    words += [word for each in attributes for word in ("--attr", f"{each}={values[each]}")]
    return Case(specs, {tensor.name: bindings.spec(tensor) for tensor in operator.outputs}, values, name, tuple(words))


def _as_text(given: object, spec: TensorSpec) -> str:
    return given if isinstance(given, str) else str(spec)
