"""From another tool's case to a native one: positions become names, and an API becomes the operator behind it."""

import functools
import math
from collections.abc import Callable, Mapping
from dataclasses import asdict
from importlib.metadata import entry_points
from typing import Any, NamedTuple

from ..cases.foreign import ForeignCase, ForeignTensor, KernelCall, plain_name
from ..cases.native_file import range_as_json
from ..cases.ranges import Uniform
from ..chips import Chip
from ..dtypes import DataType
from ..errors import InputError, UnsupportedError
from ..operators.definition import Operator
from ..report.as_json import Document

Api = Callable[[ForeignCase], KernelCall]
# Types that the kits know and devicesim does not, by how their names begin.
_OTHER_DTYPES = ("complex", "int4", "uint1", "int1", "float4", "float8", "hifloat32", "qint", "quint", "string", "cmp")


class Translated(NamedTuple):
    operator: Operator
    case: Document
    notes: tuple[str, ...]


@functools.cache
def installed_apis() -> Mapping[str, Api]:
    """Each entry point of the group `devicesim.apis` is a mapping from API names to functions."""
    return {
        plain_name(name): api for point in entry_points(group="devicesim.apis") for name, api in point.load().items()
    }


def is_for_chip(case: ForeignCase, chip: Chip) -> bool:
    def names_it(soc: str) -> bool:
        return plain_name(chip.name).removeprefix("ascend").startswith(plain_name(soc).removeprefix("ascend"))

    wanted = [soc for soc in case.socs if not soc.startswith("-") and soc.lower() != "all"]
    return not any(names_it(soc[1:]) for soc in case.socs if soc.startswith("-")) and (
        not wanted or any(map(names_it, wanted))
    )


def translate(case: ForeignCase, operator_named: Callable[[str], Operator]) -> Translated:
    """Raises `UnsupportedError` for what devicesim lacks, and `InputError` for a case that its operator cannot have."""
    if case.api and plain_name(case.api) not in installed_apis():
        raise UnsupportedError(f"devicesim has no operator for the API {case.api:.80}")
    operator = None if case.api else operator_named(case.operator)
    if case.lacking:
        raise UnsupportedError(f"devicesim does not read {case.lacking}")
    if operator is None:
        try:
            call = installed_apis()[plain_name(case.api)](case)
        except (TypeError, IndexError, OverflowError) as error:
            raise InputError(f"the arguments do not fit {case.api}: {error}") from None
        operator = operator_named(call.operator)
    elif any(case.tensors[len(operator.inputs) :]):
        raise InputError(
            f"column input_shapes: it has {len(case.tensors)} inputs, and {operator.name} {len(operator.inputs)}"
        )
    else:
        names = (tensor.name for tensor in operator.inputs)
        call = KernelCall(operator.name, dict(zip(names, case.tensors, strict=False)), case.attributes)

    inputs = {name: _input(tensor) for name, tensor in call.inputs.items() if tensor}
    known = {each.name for each in operator.attributes}
    attributes = {name: _plain(value) for name, value in call.attributes.items() if value is not None}
    for tensor in operator.inputs:
        # An attribute that names an input fixes that input's values.
        keys = [
            key for key in (tensor.name, "axis" * (tensor.name == "axes")) if key in attributes and key not in known
        ]
        given = call.inputs.get(tensor.name)
        if keys:
            values = attributes.pop(keys[0])
            shape = [len(values)] if isinstance(values, list) else []
            inputs[tensor.name] = {"shape": shape, "dtype": "int64", **inputs.get(tensor.name, {}), "value": values}
            if tensor.on_host and math.prod(inputs[tensor.name]["shape"]) != math.prod(shape):
                inputs[tensor.name]["shape"] = shape
        elif tensor.on_host and given and isinstance(given.range, Uniform) and given.range.low == given.range.high:
            inputs[tensor.name]["value"] = given.range.low
    strangers = [name for name in attributes if name not in known]
    document = {
        "inputs": [{"name": name, **fields} for name, fields in inputs.items()],
        "attributes": {name: value for name, value in attributes.items() if name in known},
        "precision": {name: value for name, value in asdict(case.precision).items() if value},
        **({"api": case.api} if case.api else {}),
    }
    notes = (f"{operator.name} has no attribute {', '.join(strangers):.200}; ignored",) if strangers else ()
    return Translated(operator, document, notes)


def _plain(value: Any) -> Any:
    return [_plain(each) for each in value] if isinstance(value, tuple | list) else value


def _input(tensor: ForeignTensor) -> Document:
    try:
        dtype = DataType(tensor.dtype.removeprefix("torch.").removesuffix("_t"))
    except InputError as error:
        if tensor.dtype.lower().startswith(_OTHER_DTYPES):
            raise UnsupportedError(f"devicesim has no dtype {tensor.dtype:.40}") from None
        raise InputError(f"column input_dtypes: {error}") from None
    fields: Document = {"shape": list(tensor.shape), "dtype": dtype.name}
    return (
        fields
        | ({"format": tensor.format} if tensor.format else {})
        | ({"range": range_as_json(tensor.range)} if tensor.range else {})
    )
