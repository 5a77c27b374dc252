"""From another tool's case to a native one: positions become names, and an API becomes the operator behind it."""

import contextlib
import functools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from importlib.metadata import entry_points
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..cases.case import Case
from ..cases.foreign import ForeignCase, ForeignOutput, ForeignTensor, KernelCall, foreign_dtype
from ..cases.native_file import Document, range_as_json
from ..cases.ranges import Uniform
from ..chips import Chip, built_in_chips
from ..dtypes import DataType
from ..errors import InputError, UnsupportedError, plain_name, refuse_near_miss, unknown
from .definition import Operator, Tensor

T = TypeVar("T")
Api = Callable[[ForeignCase], KernelCall]
# An operator that takes ND takes the plain formats as that. The packed ones have their own order in memory.
_PLAIN_FORMATS = ("NC", "NCL", "NLC", "NCW", "NWC", "NCHW", "NHWC", "HWCN", "CHWN", "NCDHW", "NDHWC", "DHWCN", "DHWNC")
_PACKED_FORMATS = ("FRACTAL_", "NC1HWC0", "NDC1HWC0", "C1HWNC")
# How the names of Huawei's chips begin, without "Ascend"; most have no model here.
_SERIES = ("310", "610", "910", "950", "kirin", "mc6")
_RENAMED_SERIES = {"91095": "950"}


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
    """Raises `InputError` for a name that is no chip's."""

    def series(soc: str) -> str:
        bare = plain_name(soc).removeprefix("-").removeprefix("ascend")
        return _RENAMED_SERIES.get(bare, bare)

    def names_it(soc: str) -> bool:
        return series(chip.name).startswith(series(soc))

    for soc in case.socs:
        if not (series(soc).startswith(_SERIES) or series(soc) == "all" or names_it(soc)):
            known = ["Ascend950", "Ascend910B", "Ascend910_93", *built_in_chips()]
            raise InputError(f"column soc_series: {unknown('chip', soc.removeprefix('-'), known)}")
    wanted = [soc for soc in case.socs if not soc.startswith("-") and soc.lower() != "all"]
    return not any(names_it(soc[1:]) for soc in case.socs if soc.startswith("-")) and (
        not wanted or any(map(names_it, wanted))
    )


def translate(case: ForeignCase, operator_named: Callable[[str], Operator]) -> Translated:
    """Raises `UnsupportedError` for what devicesim lacks, and `InputError` for a case that its operator cannot have."""
    operator = operator_named(case.operator) if case.operator else _own_operator(case.api, operator_named)
    if case.unreadable:
        raise InputError(case.unreadable)
    if case.lacking or (case.lists and not (operator and operator.front_end)):
        raise UnsupportedError(f"devicesim does not read {case.lacking or 'tensor lists for a built-in operator'}")
    notes: list[str] = []
    if operator and operator.front_end and not case.operator and (made := operator.front_end.call_of(case)):
        notes, case = [each for each in made.notes if each not in case.notes], made
    if operator and not case.operator:
        case = replace(case)
        call = _generated_call(case, operator)
    elif operator is None:
        case = replace(case)  # with nothing asked of it yet
        try:
            call = installed_apis()[plain_name(case.api)](case)
        except InputError:
            raise
        except (TypeError, ValueError, IndexError, OverflowError) as error:
            raise InputError(f"the arguments do not fit {case.api}: {error}") from None
        operator = operator_named(call.operator)
    else:
        names = _parameters(operator.inputs)
        if any(case.tensors[len(names) :]):
            raise InputError(
                f"column input_shapes: it has {len(case.tensors)} inputs, and {operator.name} {len(names)}"
            )
        call = KernelCall(operator.name, _by_name(operator, operator.inputs, case.input_groups), case.attributes)

    declared = {} if operator.front_end else {tensor.name: tensor for tensor in operator.inputs}
    inputs = {name: _input(tensor, declared.get(name)) for name, tensor in call.inputs.items() if tensor}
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
            shape = _shape_of(tensor.name, values)
            unstated = {"shape": shape, "dtype": "int64"}
            inputs[tensor.name] = {**unstated, **inputs.get(tensor.name, {}), "value": values}
            if tensor.on_host and math.prod(inputs[tensor.name]["shape"]) != np.size(values):
                inputs[tensor.name]["shape"] = shape
        elif given and given.values is not None:
            inputs[tensor.name]["value"] = list(given.values)
        elif tensor.on_host and given and isinstance(given.range, Uniform) and given.range.low == given.range.high:
            inputs[tensor.name]["value"] = given.range.low
        elif tensor.on_host and given and math.prod(given.shape) and not (operator.front_end and given.range):
            example = f"{{'{tensor.name}': [0, 1]}}"
            raise InputError(f"column attributes: the tiling reads the values of {tensor.name}; add them, as {example}")
    accepted = [*known, *(tensor.name for tensor in operator.inputs if tensor.on_host)]
    for name in sorted(attributes.keys() - known):
        refuse_near_miss(f"attribute of {operator.name}", name, tuple(sorted(set(accepted) - call.attributes.keys())))
    notes += [
        f"ignored: {unknown(f'attribute of {operator.name}', name, sorted(accepted))}"
        for name in attributes.keys() - known
    ]
    notes += _arguments_amiss(case) if not case.operator else _inputs_made_up(operator, inputs)
    in_place = _in_place(case, operator, inputs)
    if not operator.front_end:
        notes += [
            f"the row gives {each} the memory of {name}, and it is run out of place" for each, name in in_place.items()
        ]
    document = {
        **({"in_place": in_place} if in_place and operator.front_end else {}),
        "inputs": [{"name": name, **fields} for name, fields in inputs.items()],
        "attributes": {name: value for name, value in attributes.items() if name in known},
        "precision": {name: value for name, value in asdict(case.precision).items() if value},
        **({"api": case.api} if case.api else {}),
    }
    if operator.front_end and (outputs := _outputs(case, operator)):
        document["outputs"] = outputs
    elif not case.api:
        stated = [next(iter(group), ForeignOutput()) for group in case.outputs]
        document["stated"] = {"shapes": [each.shape for each in stated], "dtypes": [each.dtype for each in stated]}
    return Translated(operator, document, tuple(sorted(notes)))


def _parameters(tensors: Sequence[Tensor]) -> list[str]:
    """Without the later tensors of a list, which are named x.1, x.2 and so on."""
    return [each.name for each in tensors if "." not in each.name]


def _by_name(operator: Operator, tensors: Sequence[Tensor], groups: Sequence[Sequence[T]]) -> dict[str, T]:
    found: dict[str, T] = {}
    for name, group in zip(_parameters(tensors), groups, strict=False):
        names = [each.name for each in tensors if each.name.partition(".")[0] == name]
        if len(group) > len(names):
            raise UnsupportedError(
                f"{name} of {operator.name} is a list of {len(group)} tensors; the limit is {len(names)}"
            )
        found |= dict(zip(names, group, strict=False))
    return found


def _outputs(case: ForeignCase, operator: Operator) -> list[Document]:
    stated = _by_name(operator, operator.outputs, case.outputs)
    if stated:  # it leaves out only those that it says are absent
        stated |= dict.fromkeys(_parameters(operator.outputs)[len(case.outputs) :], ForeignOutput())
    outputs = []
    for name, (shape, dtype, layout) in stated.items():
        fields = {
            "shape": None if shape is None else list(shape),
            "dtype": dtype and _dtype(dtype, "output_dtypes").name,
            "format": layout and _format(layout, None),
            "tentative": case.tentative or None,
        }
        outputs.append({"name": name} | {key: value for key, value in fields.items() if value is not None})
    return outputs


def _shape_of(name: str, values: Any) -> list[int]:
    try:
        return list(np.shape(values))
    except ValueError:
        raise InputError(f"column attributes: the values of {name} are lists of different lengths") from None


def _in_place(case: ForeignCase, operator: Operator, given: Mapping[str, Document]) -> dict[str, str]:
    """What the row adds to the def file, in which an output that is named as an input has its memory anyway."""
    inputs, outputs = _parameters(operator.inputs), _parameters(operator.outputs)
    pairs = [(name, index) for name, index in zip(outputs, case.in_place, strict=False) if index is not None]
    if beyond := [index for _, index in pairs if index >= len(inputs)]:
        raise InputError(f"column output_inplace_indexes: {operator.name} has no input number {beyond[0]}")
    declared = {each.name for each in operator.outputs}
    return {
        output: each
        for name, index in pairs
        for each in given
        if name not in inputs and each.partition(".")[0] == inputs[index]
        if (output := name + each.removeprefix(inputs[index])) in declared
    }


def _own_operator(api: str, operator_named: Callable[[str], Operator]) -> Operator | None:
    """None for an API that is installed. Any other must be that of a C++ operator of the sweep."""
    if plain_name(api) in installed_apis():
        return None
    for name in (api, api.removeprefix("aclnn")):
        with contextlib.suppress(UnsupportedError):
            if (operator := operator_named(name)).front_end:
                return operator
    raise UnsupportedError(f"devicesim has no operator for the API {api:.80}")


def _generated_call(case: ForeignCase, operator: Operator) -> KernelCall:
    """As the API that the toolkit generates: the def file's inputs in order, and then its attributes."""
    declared = [tensor.name for tensor in operator.inputs]
    by_value = {plain_name(name) for name in case.attributes}
    values = {name: case.attribute(-1, name) for name in declared if plain_name(name) in by_value}
    names = [name for name in declared if "." not in name and name not in values]
    inputs = dict(zip(names, case.tensors, strict=False))
    for index, rest in case.lists.items():
        inputs |= {f"{name}.{at}": each for name in names[index : index + 1] for at, each in enumerate(rest, 1)}
    if any(case.tensors[len(names) :]) or not inputs.keys() <= set(declared):
        raise UnsupportedError(f"{case.api} is given more tensors than {operator.name} takes here")
    attributes = {each.name: case.attribute(at, each.name, default=None) for at, each in enumerate(operator.attributes)}
    # A hand-written API may mean something else by them, and a guess would run another case than the file's.
    if unknown_names := [name for name in case.attributes if plain_name(name) not in case.asked]:
        raise UnsupportedError(f"{operator.name} has no input or attribute for {unknown_names[0]:.40} of {case.api}")
    return KernelCall(operator.name, inputs, attributes | values)


def _arguments_amiss(case: ForeignCase) -> Iterator[str]:
    for name in case.attributes:
        if plain_name(name) not in case.asked:
            lacking = tuple(each for each, given in case.asked.items() if not given)
            refuse_near_miss(f"argument of {case.api}", name, lacking)
            yield f"ignored: the argument {name!r:.40} of {case.api}"
    for name, given in case.asked.items():
        if not given:
            yield f"the argument {name} of {case.api} is not given, so it has its default"


def _inputs_made_up(operator: Operator, inputs: Mapping[str, Document]) -> Iterator[str]:
    for tensor in operator.inputs:
        if not (tensor.name in inputs or tensor.optional or tensor.on_host):
            yield f"the input {tensor.name} of {operator.name} is not given, so it follows from the others"


def outputs_amiss(document: Document, operator: Operator, case: Case) -> Iterator[str]:
    """Notes on the outputs that a translated row states otherwise than its operator infers them."""
    stated = document.get("stated", {})
    shapes, dtypes = stated.get("shapes", ()), stated.get("dtypes", ())
    for index, tensor in enumerate(operator.outputs):
        if (spec := case.outputs.get(tensor.name)) is None or not tensor.written(case):
            continue
        about = f"the row gives {tensor.name} of {operator.name}"
        # Files write a scalar as (1,) as often as ().
        if index < len(shapes) and shapes[index] is not None and (tuple(shapes[index]) or (1,)) != (spec.shape or (1,)):
            yield f"{about} the shape {list(shapes[index])}, and it is run with {list(spec.shape)}"
        if index < len(dtypes) and dtypes[index] and not _is_dtype(dtypes[index], spec.dtype):
            yield f"{about} the dtype {dtypes[index]:.40}, and it is run with {spec.dtype}"


def _dtype(name: str, column: str) -> DataType:
    try:
        return foreign_dtype(name)
    except InputError as error:
        raise InputError(f"column {column}: {error}") from None


def _is_dtype(name: str, dtype: DataType) -> bool:
    try:
        return foreign_dtype(name) is dtype
    except (InputError, UnsupportedError):
        return False


def _format(given: str, declared: Tensor | None) -> str:
    layout = given.strip().upper()
    if declared is None or layout in declared.formats:
        return layout
    if layout in _PLAIN_FORMATS and "ND" in declared.formats:
        return "ND"
    if layout in _PLAIN_FORMATS or layout.startswith(_PACKED_FORMATS):
        raise UnsupportedError(f"devicesim does not model {declared.name} in the format {layout:.40}")
    return layout


def _plain(value: Any) -> Any:
    return [_plain(each) for each in value] if isinstance(value, tuple | list) else value


def _input(tensor: ForeignTensor, declared: Tensor | None) -> Document:
    fields: Document = {"shape": list(tensor.shape), "dtype": _dtype(tensor.dtype, "input_dtypes").name}
    return (
        fields
        | ({"format": _format(tensor.format, declared)} if tensor.format else {})
        | ({"range": range_as_json(tensor.range)} if tensor.range else {})
    )
