"""Case files in the native format: JSON with an `operator` and a list of `cases`."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..dtypes import DataType
from ..errors import InputError, refuse_near_miss
from ..files import read_text
from .case import Case, InputSpec, OutputSpec, checked_shape
from .comparison import Precision
from .ranges import DataRange, Normal, Uniform

FORMAT_VERSION = 1
FILE_LIMIT = 64 << 20

Document = dict[str, Any]  # as JSON has it


@dataclass(frozen=True)
class Row:
    """One case as written. A malformed one has only its name and its `problem`."""

    name: str
    inputs: Mapping[str, InputSpec | str] = field(default_factory=dict)
    attributes: Mapping[str, Any] = field(default_factory=dict)
    platform: Mapping[str, Any] = field(default_factory=dict)  # figures that override the chip's
    precision: Precision = field(default_factory=Precision)
    problem: InputError | None = None
    in_place: Mapping[str, str] = field(default_factory=dict)
    outputs: Mapping[str, OutputSpec] = field(default_factory=dict)  # if it has any, other optional ones are absent


@dataclass(frozen=True)
class CaseFile:
    operator: str
    rows: tuple[Row, ...]
    notes: tuple[str, ...]


def read_case_file(path: Path) -> CaseFile:
    return case_file_of(parse_json(read_text(path, FILE_LIMIT), path), path)


def parse_json(text: str, path: Path) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be a case file") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None


def case_file_of(document: Any, path: Path) -> CaseFile:
    ignored: dict[str, None] = {}
    try:
        top = _known(document, "it", "", ("format_version", "operator", "cases"), ignored)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if top.get("format_version", FORMAT_VERSION) != FORMAT_VERSION:
        raise InputError(
            f"{path} has format_version {top['format_version']!r:.40}; this devicesim reads {FORMAT_VERSION}"
        )
    if not isinstance(top.get("operator"), str) or not isinstance(top.get("cases"), list):
        raise InputError(f'{path} needs "operator", a name, and "cases", a list')
    if not top["cases"]:
        raise InputError(f"{path} has no cases")
    rows = []
    for number, entry in enumerate(top["cases"], 1):
        given = entry.get("name") if isinstance(entry, dict) else None
        name = f"case {number}" if given in (None, "") else str(given)
        try:
            rows.append(read_row(name, entry, ignored))
        except InputError as error:
            rows.append(Row(name, problem=InputError(f"{path}, case {number}: {error}")))
    notes = (f"ignoring the keys {', '.join(ignored):.400}",) if ignored else ()
    return CaseFile(top["operator"], tuple(rows), notes)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values = dict(pairs)
    for key, value in pairs:
        if values[key] is not value and values[key] != value:
            raise ValueError(f"the key {key!r:.60} is given twice, with different values")
    return values


def _known(entry: Any, what: str, prefix: str, keys: tuple[str, ...], ignored: dict[str, None]) -> dict[str, Any]:
    """The entry's values for `keys`, without nulls. Its other keys are added to `ignored`."""
    if not isinstance(entry, dict):
        raise InputError(f"{what} must be a JSON object, and is {json.dumps(entry):.40}")
    for key in entry.keys() - keys:
        refuse_near_miss("key", key, keys)
    ignored.update(dict.fromkeys(prefix + key for key in entry if key not in keys))
    return {key: entry[key] for key in keys if entry.get(key) is not None}


def read_row(name: str, entry: Any, ignored: dict[str, None]) -> Row:
    keys = ("name", "inputs", "outputs", "attributes", "platform", "precision", "in_place")
    case = _known(entry, "a case", "cases.", keys, ignored)
    platform = _known(case.get("platform", {}), "platform", "platform.", ("vector_cores", "ub_bytes"), ignored)
    if "ub_bytes" in platform:
        platform["ub_reserved_bytes"] = 0  # the figure is what tiling is told
    if not isinstance(case.get("inputs"), list) or not isinstance(case.get("attributes", {}), dict):
        raise InputError('it needs "inputs", a list; and "attributes", if given, must be an object')
    inputs: dict[str, InputSpec] = {}
    for each in case["inputs"]:
        tensor = _known(each, "an input", "inputs.", ("name", "shape", "dtype", "format", "value", "range"), ignored)
        if not isinstance(tensor.get("name"), str) or tensor["name"] in inputs:
            raise InputError('each input needs a "name" of its own')
        try:
            inputs[tensor["name"]] = _input(tensor)
        except InputError as error:
            raise InputError(f"input {tensor['name']}: {error}") from None
    precision, in_place = _precision(case.get("precision", {})), _in_place(case.get("in_place", {}))
    outputs = _outputs(case.get("outputs", []), ignored)
    return Row(name, inputs, case.get("attributes", {}), platform, precision, in_place=in_place, outputs=outputs)


def _outputs(given: Any, ignored: dict[str, None]) -> dict[str, OutputSpec]:
    if not isinstance(given, list):
        raise InputError('"outputs", if given, must be a list')
    outputs: dict[str, OutputSpec] = {}
    for each in given:
        tensor = _known(each, "an output", "outputs.", ("name", "shape", "dtype", "format", "tentative"), ignored)
        if not isinstance(tensor.get("name"), str) or tensor["name"] in outputs:
            raise InputError('each output needs a "name" of its own')
        try:
            spec = _input({"shape": [], **tensor})
        except InputError as error:
            raise InputError(f"output {tensor['name']}: {error}") from None
        shape = spec.shape if "shape" in tensor else None
        outputs[tensor["name"]] = OutputSpec(shape, spec.dtype, spec.format, bool(tensor.get("tentative")))
    return outputs


def _input(tensor: dict[str, Any]) -> InputSpec:
    shape = checked_shape(tensor.get("shape"))
    dtype = DataType(str(tensor["dtype"])) if "dtype" in tensor else None
    layout = str(tensor["format"]).strip().upper() if "format" in tensor else None
    if "value" not in tensor:
        return InputSpec(shape, dtype, layout, range=_range(tensor["range"]) if "range" in tensor else None)
    if dtype is None:
        raise InputError('a "value" needs a "dtype"')
    try:
        with np.errstate(over="ignore"):  # bfloat16 and float8 would not raise
            values = np.array(tensor["value"], dtype.numpy)
        if (np.isfinite(np.array(tensor["value"], float)) != np.isfinite(values.astype(float))).any():
            raise OverflowError
        data = np.broadcast_to(values, shape) if values.ndim == 0 else values.reshape(shape)
    except (ValueError, TypeError, OverflowError):
        raise InputError(f"its value is neither one {dtype} number nor a list that fills shape {list(shape)}") from None
    return InputSpec(shape, dtype, layout, data)


def _range(given: Any) -> DataRange:
    try:
        if isinstance(given, list):
            low, high, *extras = map(float, given)
            return Uniform(low, high, tuple(extras))
        (least_mean, most_mean), (least, most) = (map(float, given[key]) for key in ("mean", "std"))
        if math.isfinite(least_mean + most_mean + least + most):
            return Normal((least_mean, most_mean), (least, most))
    except (ValueError, TypeError, KeyError, OverflowError):
        pass
    raise InputError('its range is neither [low, high, extra...] nor {"mean": [low, high], "std": [low, high]}')


def _in_place(given: Any) -> dict[str, str]:
    if not isinstance(given, dict) or not all(isinstance(each, str) for each in given.values()):
        raise InputError('"in_place" must be an object that names an input for an output, as in {"y": "x"}')
    return given


def _precision(given: Any) -> Precision:
    try:
        figures = {
            key: [None if each is None else float(each) for each in given.get(key, ())]
            for key in ("rtol", "ptol", "atol")
        }
        if given.keys() <= {"rule", *figures} and all(
            (each or 0) >= 0 for values in figures.values() for each in values
        ):
            return Precision(str(given.get("rule", "element")), **figures)
    except (AttributeError, TypeError, OverflowError):
        pass
    except ValueError as error:
        raise InputError(f"precision: {error}") from None
    raise InputError('"precision" must be an object with a "rule", and perhaps lists of "rtol", "ptol" and "atol"')


def range_as_json(given: DataRange) -> Any:
    if isinstance(given, Normal):
        return {"mean": list(given.mean), "std": list(given.deviation)}
    # JSON has no infinity or NaN.
    return [each if math.isfinite(each) else str(each) for each in (given.low, given.high, *given.extras)]


def case_as_json(case: Case, with_values: bool = True, with_outputs: bool = False) -> dict[str, Any]:
    """What `read_row` reads back."""
    inputs = [
        {"name": name, "shape": list(spec.shape), "dtype": spec.dtype.name, "format": spec.format}
        | ({"value": spec.data.tolist()} if with_values and spec.data is not None else {})
        | ({"range": range_as_json(spec.range)} if spec.range else {})
        for name, spec in case.inputs.items()
    ]
    precision = {name: value for name, value in asdict(case.precision).items() if value}
    in_place = {"in_place": dict(case.in_place)} if case.in_place else {}
    outputs = [
        {"name": name, "shape": list(spec.shape), "dtype": spec.dtype.name, "format": spec.format}
        for name, spec in case.outputs.items()
    ]
    tensors = {"inputs": inputs, "outputs": outputs} if with_outputs else {"inputs": inputs}
    return {**tensors, "attributes": dict(case.attributes), "precision": precision, **in_place}
