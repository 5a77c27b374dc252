"""ATK JSON files: a list of calls of one aclnn API. ATK's source is not public, so meanings are inferred from files."""

import math
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import InputError, refuse_near_miss, unknown
from .comparison import Precision
from .foreign import ForeignCase, ForeignTensor, foreign_shape
from .ranges import DataRange, Normal, Uniform

_UNSET = (None, "default", "null", "None", "")
_EXACT_STANDARDS = ("equal", "md5")
_TYPES = ("tensor", "tensors", "tensor_tuple", "scalar", "scalars", "attr", "attrs", "attr_tuple")
_CASE_KEYS = ("id", "aclnn_name", "inputs", "standard")
_ARGUMENT_KEYS = ("name", "type", "required", "dtype", "shape", "format", "formate", "range_values")
_FLAGS = {"true": True, "false": False}


def read_atk(cases: list[Any], path: Path) -> Iterator[ForeignCase]:
    for number, entry in enumerate(cases, 1):
        label = entry.get("id", number) if isinstance(entry, dict) else number
        named = ForeignCase(f"{path.stem.removeprefix('atk_')}-{label}", f"case {number}")
        try:
            named = replace(named, api=_api(entry, path))
            yield _case(named, entry)
        except InputError as error:
            yield named.refused(error)


def _api(entry: Any, path: Path) -> str:
    """The case's own, or the one that its file or folder is named after."""
    if not isinstance(entry, dict) or not isinstance(entry.get("inputs"), list):
        raise InputError('field inputs: a case must be an object with a list of "inputs"')
    _refuse_misspelt(entry, _CASE_KEYS)
    places = (path.stem.removeprefix("atk_"), path.parent.name)
    api = entry.get("aclnn_name") or next((each for each in places if each.startswith("aclnn")), None)
    if not isinstance(api, str):
        raise InputError("field aclnn_name: it is missing")
    return f"aclnn{api.removeprefix('aclnn')}"


def _refuse_misspelt(entry: dict[str, Any], known: tuple[str, ...]) -> None:
    for key in entry.keys() - known:
        refuse_near_miss("key", key, known)


def _type(item: Any) -> str:
    if not isinstance(item, dict):
        raise InputError("it is not an object")
    _refuse_misspelt(item, _ARGUMENT_KEYS)
    if (kind := str(item.get("type")).strip().lower()) not in _TYPES:
        raise unknown("type", item.get("type"), _TYPES)
    return kind


def _case(named: ForeignCase, entry: dict[str, Any]) -> ForeignCase:
    # Where an argument has a range, each case takes its own value, the same in every run.
    rng = random.Random(str(entry.get("id")))
    tensors: list[ForeignTensor | None] = []
    attributes: dict[str, Any] = {}
    lists: dict[int, list[ForeignTensor | None]] = {}
    for number, argument in enumerate(entry["inputs"], 1):
        items = argument if isinstance(argument, list) else [argument]
        try:
            if not any(kind.startswith("tensor") for kind in list(map(_type, items))):
                values = [_scalar(item, rng) for item in items]
                name = items[0].get("name") if items else None
                attributes[str(name or len(attributes))] = values if items is argument else values[0]
            elif items is argument:
                first, *lists[len(tensors)] = map(_tensor, items)
                tensors.append(first)
            else:
                tensors.append(_tensor(argument))
        except InputError as error:
            raise type(error)(f"field inputs, item {number}: {error}") from None
    standard = entry["standard"].get("acc") if isinstance(entry.get("standard"), dict) else None
    # The thresholds of ATK's other standards are not published.
    precision = Precision("exact" if standard in _EXACT_STANDARDS else "mixed")
    return replace(named, tensors=tensors, attributes=attributes, precision=precision, lists=lists)


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"range_values holds {value!r:.40}, which is not a number") from None


def _bounds(value: Any) -> list[Any]:
    """One value or two, from a constant, a list, or text like (0, 1)."""
    if isinstance(value, str) and value.strip().startswith(("(", "[")):
        return [part.strip() for part in value.strip(" ()[]").split(",") if part.strip()]
    return value if isinstance(value, list) else [value]


def _interval(value: Any) -> tuple[float, float]:
    numbers = [_number(each) for each in _bounds(value)]
    if not numbers or not all(map(math.isfinite, numbers)):
        raise InputError(f"range_values has the interval {value!r:.40}; expected finite bounds")
    return numbers[0], numbers[-1]


def _range(value: Any) -> DataRange | None:
    if isinstance(value, dict):
        if value.get("name", "nd") != "nd" or not value.keys() >= {"mean", "std"}:
            raise InputError(f"range_values is {value!r:.60}; expected the name nd, a mean and a std")
        return Normal(_interval(value["mean"]), _interval(value["std"]))
    numbers = [_number(each) for each in _bounds(value) if each not in _UNSET]
    return Uniform(numbers[0], numbers[min(1, len(numbers) - 1)], tuple(numbers[2:])) if numbers else None


def _tensor(argument: dict[str, Any]) -> ForeignTensor | None:
    values = argument.get("range_values")
    if argument.get("required") is False and (argument.get("shape") is None or _bounds(values) == ["null"]):
        return None
    if not isinstance(argument.get("dtype"), str):
        raise InputError("a tensor needs a dtype")
    if argument.get("shape") is None:
        raise InputError("a required tensor needs a shape; a scalar's is []")
    layout = argument.get("format") or argument.get("formate")
    return ForeignTensor(foreign_shape(argument["shape"]), argument["dtype"], layout and str(layout), _range(values))


def _scalar(argument: dict[str, Any], rng: random.Random) -> Any:
    kind, given = str(argument.get("dtype")), argument.get("range_values")
    drawn = isinstance(given, dict)
    if isinstance(given, dict):
        given = list(_interval(given.get("mean", 0)))
    choices = [each for each in _bounds(given) if each not in _UNSET]
    if not choices or kind == "non_param":
        return None
    if kind in ("string", "torch_dtype"):
        return rng.choice(choices)
    if "bool" in kind:
        flag = str(rng.choice(choices)).lower()
        return _FLAGS[flag] if flag in _FLAGS else bool(_number(flag))
    numbers = [_number(each) for each in choices]
    if not all(map(math.isfinite, numbers)):
        return numbers[0]
    if "int" in kind:
        # Real files have fractions for scalars, which are cast as a tensor's values are.
        if _type(argument).startswith("attr") and not drawn and not all(each.is_integer() for each in numbers):
            raise InputError(f"range_values is {given!r:.40}, and the dtype {kind} needs whole numbers")
        whole = [each if type(each) is int else int(number) for each, number in zip(choices, numbers, strict=True)]
        return rng.randint(min(whole), max(whole))
    return rng.uniform(min(numbers), max(numbers))
