"""An operator's attributes, and reading a value for one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError

_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}
_TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text", list: "a list of numbers"}


@dataclass(frozen=True)
class Attribute:
    name: str
    type: type  # int, float, bool, str or list
    default: Any = None  # None if a case must give it
    choices: Sequence[Any] = ()  # values that a sweep should try, beside the default

    def values_to_try(self) -> list[Any]:
        others = (False, True) if self.type is bool else self.choices
        # With nothing to go by, 1 is the likeliest to be accepted.
        return list(dict.fromkeys(each for each in (self.default, *others) if each is not None)) or [self.type(1)]


def typed_value(attribute: Attribute, given: Any) -> Any:
    """Text is parsed, and anything else must already have the attribute's type."""
    kind, value = attribute.type, given
    try:
        if kind is bool:
            return _BOOLEANS[str(given).strip().lower()]
        if isinstance(given, str) and kind is not str:
            value = json.loads(f"[{given.lower().strip().strip('[]()').rstrip(',')}]") if kind is list else kind(given)
        if kind is list:
            items = value.tolist() if isinstance(value, np.ndarray) else value
            items = [items] if isinstance(items, int) else items
            if all(type(item) in (int, float, bool) for item in items):
                return list(items)
        elif not isinstance(value, bool) and (isinstance(value, kind) or kind(value) == value):
            return kind(value)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        pass
    raise InputError(f"attribute {attribute.name} is {given!r:.60}; expected {_TYPE_NAMES[kind]}")
