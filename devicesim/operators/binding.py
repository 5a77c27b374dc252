"""From what the user gave to a whole case, through the operator's symbolic shapes and types."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..cases.case import Case, InputSpec, TensorSpec, checked_shape, input_spec
from ..dtypes import Array, DataType
from ..errors import InputError, unknown
from .attributes import Attribute, typed_value
from .user_code import user_code

if TYPE_CHECKING:
    from .definition import Operator, Tensor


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
        given = given or InputSpec(())
        return TensorSpec(
            checked_shape(shape), self.dtype(tensor), given.format or tensor.formats[0], given.data, given.range
        )

    def dtype(self, tensor: Tensor) -> DataType:
        if not isinstance(tensor.dtype, str):
            return tensor.dtype
        return self._dtypes[tensor.dtype][0] if tensor.dtype in self._dtypes else self._operator.dtypes[tensor.dtype][0]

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


def given_case(
    operator: Operator, inputs: Mapping[str, InputSpec | Array | str | Sequence[int]], attributes: Mapping[str, Any]
) -> tuple[dict[str, InputSpec], dict[str, Any], list[str]]:
    """The inputs that were given, all attributes, and the command-line words for those attributes that were given."""
    tensors = {tensor.name: tensor for tensor in operator.inputs}
    declared = {attribute.name: attribute for attribute in operator.attributes}
    on_host = {tensor.name for tensor in operator.inputs if tensor.on_host}
    for what, names, known in (("input", inputs, {*tensors}), ("attribute", attributes, {*declared, *on_host})):
        for each in names:
            if each not in known:
                raise unknown(f"{what} of {operator.name}", each, sorted(known))
    values = {attribute.name: _value_of(attribute, attributes.get(attribute.name)) for attribute in operator.attributes}
    given = {}
    for each, spec in inputs.items():
        with _about(each):
            given[each] = input_spec(spec)
    for each in on_host & attributes.keys():
        values[each] = typed_value(Attribute(each, list), attributes[each])
        given[each] = _with_values(each, given.get(each), values[each])
    words = [word for each in attributes for word in ("--attr", f"{each}={values[each]}")]
    return given, {each: value for each, value in values.items() if each in declared}, words


def input_words(inputs: Mapping[str, Any], specs: Mapping[str, TensorSpec]) -> list[str]:
    texts = {each: spec if isinstance(spec, str) else str(specs[each]) for each, spec in inputs.items()}
    return [word for each, text in texts.items() for word in ("--input", f"{each}={text}")]


def bind_case(
    operator: Operator,
    inputs: Mapping[str, InputSpec | Array | str | Sequence[int]],
    attributes: Mapping[str, Any],
    name: str,
) -> Case:
    given, values, words = given_case(operator, inputs, attributes)
    on_host = {tensor.name for tensor in operator.inputs if tensor.on_host}
    bindings, specs = _Bindings(operator), dict[str, TensorSpec]()
    present = [tensor for tensor in operator.inputs if tensor.name in given or not tensor.optional]
    plain = [tensor for tensor in present if tensor.infer is None]
    for tensor in (tensor for tensor in plain if tensor.name in given):
        with _about(tensor.name):
            bindings.learn(tensor, given[tensor.name])
    specs |= {tensor.name: bindings.spec(tensor, given.get(tensor.name)) for tensor in plain}
    for tensor in (tensor for tensor in present if tensor.infer):
        merged = _inferred(tensor, Case(specs, {}, values), given.get(tensor.name))
        with _about(tensor.name):
            bindings.learn(tensor, merged)
        specs[tensor.name] = bindings.spec(tensor, merged)
    for each in on_host & specs.keys():
        if specs[each].data is None and specs[each].size:
            raise InputError(f"the tiling reads the values of {each}; give them, as in --attr {each}=0,1")
        if each not in attributes and (data := specs[each].data) is not None and not isinstance(inputs.get(each), str):
            words += ["--attr", f"{each}={data.ravel().tolist()}"]
    specs = {tensor.name: specs[tensor.name] for tensor in present}
    outputs = {}
    for tensor in operator.outputs:
        if tensor.infer:
            shaped = _inferred(tensor, Case(specs, {}, values), None)
            dtype = shaped.dtype or bindings.dtype(tensor)
            outputs[tensor.name] = TensorSpec(checked_shape(shaped.shape), dtype, shaped.format or tensor.formats[0])
        else:
            outputs[tensor.name] = bindings.spec(tensor)
    return Case(specs, outputs, values, name, (*input_words(inputs, specs), *words))


@contextlib.contextmanager
def _about(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"input {name}: {error}") from None


def _value_of(attribute: Attribute, given: Any) -> Any:
    if given is None and attribute.default is None:
        raise InputError(f"the attribute {attribute.name} has no default; give it")
    return attribute.default if given is None else typed_value(attribute, given)


def _with_values(name: str, given: InputSpec | None, values: list[float]) -> InputSpec:
    given = given or InputSpec((len(values),))
    if math.prod(given.shape) != len(values):
        raise InputError(f"input {name} has shape {list(given.shape)}, and is given {len(values)} values")
    return replace(given, data=np.array(values, None if values else np.int64).reshape(given.shape))


def _inferred(tensor: Tensor, so_far: Case, given: InputSpec | None) -> InputSpec:
    assert tensor.infer is not None
    with user_code(f"inferring {tensor.name}", passing=InputError):
        inferred = tensor.infer(so_far)
    if given is None:
        return inferred
    return replace(given, dtype=given.dtype or inferred.dtype, format=given.format or inferred.format)
