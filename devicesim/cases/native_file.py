"""Case files in the native format: JSON with an `operator` and a list of `cases`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..dtypes import DataType
from ..errors import InputError
from ..files import read_text
from .case import InputSpec, checked_shape

FORMAT_VERSION = 1
FILE_LIMIT = 64 << 20


@dataclass(frozen=True)
class Row:
    """One case as written. A malformed one has only its name and its `problem`."""

    name: str
    inputs: Mapping[str, InputSpec | str] = field(default_factory=dict)
    attributes: Mapping[str, Any] = field(default_factory=dict)
    platform: Mapping[str, Any] = field(default_factory=dict)  # figures that override the chip's
    problem: InputError | None = None


@dataclass(frozen=True)
class CaseFile:
    operator: str
    rows: tuple[Row, ...]
    ignored_keys: tuple[str, ...]


def read_case_file(path: Path) -> CaseFile:
    text = read_text(path, FILE_LIMIT)
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be a case file") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None
    ignored: dict[str, None] = {}
    top = _known(document, f"{path}", "", ("format_version", "operator", "cases"), ignored)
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
            rows.append(_row(name, entry, ignored))
        except InputError as error:
            rows.append(Row(name, problem=InputError(f"{path}, case {number}: {error}")))
    return CaseFile(top["operator"], tuple(rows), tuple(ignored))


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
    ignored.update(dict.fromkeys(prefix + key for key in entry if key not in keys))
    return {key: entry[key] for key in keys if entry.get(key) is not None}


def _row(name: str, entry: Any, ignored: dict[str, None]) -> Row:
    case = _known(entry, "a case", "cases.", ("name", "inputs", "attributes", "platform"), ignored)
    platform = _known(case.get("platform", {}), "platform", "platform.", ("vector_cores", "ub_bytes"), ignored)
    if "ub_bytes" in platform:
        platform["ub_reserved_bytes"] = 0  # the figure is what tiling is told
    if not isinstance(case.get("inputs"), list) or not isinstance(case.get("attributes", {}), dict):
        raise InputError('it needs "inputs", a list; and "attributes", if given, must be an object')
    inputs: dict[str, InputSpec] = {}
    for each in case["inputs"]:
        tensor = _known(each, "an input", "inputs.", ("name", "shape", "dtype", "format", "value"), ignored)
        if not isinstance(tensor.get("name"), str) or tensor["name"] in inputs:
            raise InputError('each input needs a "name" of its own')
        try:
            inputs[tensor["name"]] = _input(tensor)
        except InputError as error:
            raise InputError(f"input {tensor['name']}: {error}") from None
    return Row(name, inputs, case.get("attributes", {}), platform)


def _input(tensor: dict[str, Any]) -> InputSpec:
    shape = checked_shape(tensor.get("shape"))
    dtype = DataType(str(tensor["dtype"])) if "dtype" in tensor else None
    layout = str(tensor["format"]).strip().upper() if "format" in tensor else None
    if "value" not in tensor:
        return InputSpec(shape, dtype, layout)
    if dtype is None:
        raise InputError('a "value" needs a "dtype"')
    try:
        values = np.array(tensor["value"], dtype.numpy)
        data = np.broadcast_to(values, shape) if values.ndim == 0 else values.reshape(shape)
    except (ValueError, TypeError, OverflowError):
        raise InputError(f"its value is neither one {dtype} number nor a list that fills shape {list(shape)}") from None
    return InputSpec(shape, dtype, layout, data)
