"""ATK JSON files: a list of calls of one aclnn API. ATK's source is not public, so meanings are inferred from files."""

import math
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import InputError
from .case import checked_shape
from .comparison import Precision
from .foreign import ForeignCase, ForeignTensor
from .ranges import DataRange, Normal, Uniform

_UNSET = (None, "default", "null", "None", "")
_EXACT_STANDARDS = ("equal", "md5")


def read_atk(cases: list[Any], path: Path) -> Iterator[ForeignCase]:
    for number, entry in enumerate(cases, 1):
        label = entry.get("id", number) if isinstance(entry, dict) else number
        named = ForeignCase(f"{path.stem.removeprefix('atk_')}-{label}", f"case {number}")
        try:
            yield _case(named, entry, path)
        except InputError as error:
            yield replace(named, problem=str(error))


def _case(named: ForeignCase, entry: Any, path: Path) -> ForeignCase:
    if not isinstance(entry, dict) or not isinstance(entry.get("inputs"), list):
        raise InputError('field inputs: a case must be an object with a list of "inputs"')
    api = entry.get("aclnn_name") or (path.stem.removeprefix("atk_") if path.stem.startswith("atk_aclnn") else None)
    if not isinstance(api, str):
        raise InputError("field aclnn_name: it is missing")
    # Where an argument has a range, each case takes its own value, the same in every run.
    rng = random.Random(str(entry.get("id")))
    tensors: list[ForeignTensor | None] = []
    attributes: dict[str, Any] = {}
    lacking = ""
    for number, argument in enumerate(entry["inputs"], 1):
        items = argument if isinstance(argument, list) else [argument]
        try:
            if not all(isinstance(item, dict) for item in items):
                raise InputError("it is not an object")
            if not items or "tensor" not in str(items[0].get("type")):
                values = [_scalar(item, rng) for item in items]
                name = items[0].get("name") if items else None
                attributes[str(name or len(attributes))] = values if items is argument else values[0]
            elif items is argument:
                lacking = "tensor lists"
            else:
                tensors.append(_tensor(argument))
        except InputError as error:
            raise InputError(f"field inputs, item {number}: {error}") from None
    standard = entry["standard"].get("acc") if isinstance(entry.get("standard"), dict) else None
    # The thresholds of ATK's other standards are not published.
    precision = Precision("exact" if standard in _EXACT_STANDARDS else "mixed")
    api = f"aclnn{api.removeprefix('aclnn')}"
    return replace(named, api=api, tensors=tensors, attributes=attributes, precision=precision, lacking=lacking)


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
        return Normal(_interval(value.get("mean", 0)), _interval(value.get("std", 1)))
    numbers = [_number(each) for each in _bounds(value) if each not in _UNSET]
    return Uniform(numbers[0], numbers[min(1, len(numbers) - 1)], tuple(numbers[2:])) if numbers else None


def _tensor(argument: dict[str, Any]) -> ForeignTensor | None:
    values = argument.get("range_values")
    if argument.get("required") is False and (argument.get("shape") is None or _bounds(values) == ["null"]):
        return None
    if not isinstance(argument.get("dtype"), str):
        raise InputError("a tensor needs a dtype")
    layout = argument.get("format") or argument.get("formate")
    return ForeignTensor(
        checked_shape(argument.get("shape") or ()), argument["dtype"], layout and str(layout), _range(values)
    )


def _scalar(argument: dict[str, Any], rng: random.Random) -> Any:
    kind, given = str(argument.get("dtype")), argument.get("range_values")
    if isinstance(given, dict):
        given = list(_interval(given.get("mean", 0)))
    choices = [each for each in _bounds(given) if each not in _UNSET]
    if not choices or kind == "non_param":
        return None
    if kind in ("string", "torch_dtype"):
        return rng.choice(choices)
    if "bool" in kind:
        return str(rng.choice(choices)).lower() not in ("false", "0", "0.0")
    numbers = [_number(each) for each in choices]
    if not all(map(math.isfinite, numbers)):
        return numbers[0]
    if "int" in kind:
        whole = [each if type(each) is int else int(number) for each, number in zip(choices, numbers, strict=True)]
        return rng.randint(min(whole), max(whole))
    return rng.uniform(min(numbers), max(numbers))
