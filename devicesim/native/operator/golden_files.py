"""Finding the function in an operator's Python file: by its name, by a spec class, or by a table of the kit's."""

import functools
import importlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...dtypes import Array
from ...errors import plain_name, unknown
from ...operators.crashes import HostCodeError
from ...operators.user_code import module_of, user_code

_LIBRARIES = ("numpy", "torch")  # whose functions a spec may name as text


class Purpose(Enum):
    """The table in which a file names such a function, and the member of a spec class that is one."""

    GOLDEN = ("__golden__", "golden")
    INPUTS = ("__input__", "customize_inputs")


class FoundFunction(NamedTuple):
    function: Callable[..., Any] | None
    spec: Any = None  # the class that it is a member of


@dataclass(frozen=True)
class InFile:
    """It keeps its file's text, so that it can be sent to a worker."""

    path: Path
    text: bytes
    name: str  # empty for the one that the file lists
    purpose: Purpose
    operator: str


@functools.lru_cache(maxsize=16)
def names_in(path: Path, text: bytes) -> dict[str, Any]:
    return vars(module_of(path, text))


def function_in(function: InFile) -> Callable[..., Any]:
    if found := loaded(function).function:
        return found
    names, file = names_in(function.path, function.text), function.path.name
    if function.name:
        raise unknown(f"function of {file}", function.name, [each for each in names if callable(names[each])])
    raise HostCodeError(
        f"{file} has no {function.purpose.value[0]} table with one kernel function, and no spec class with one; "
        f"name the function, as in {file}:FUNCTION"
    )


def loaded(function: InFile) -> FoundFunction:
    """A spec class comes before the older table, as in the kit."""
    names, (table, member) = names_in(function.path, function.text), function.purpose.value

    def resolved(entry: Any) -> Any:
        if isinstance(entry, str) and entry.partition(".")[0] in _LIBRARIES:
            return functools.reduce(getattr, entry.split(".")[1:], importlib.import_module(entry.partition(".")[0]))
        return names.get(entry) if isinstance(entry, str) else entry

    def listed(entries: Mapping[str, Any]) -> Any:
        """That of the operator, or the only one that is not an API's."""
        own = [each for name, each in entries.items() if plain_name(name) == plain_name(function.operator)]
        others = [each for name, each in entries.items() if not re.match(r"aclnn|\w+\.", name)]
        return resolved(own[0] if own else others[0] if len(others) == 1 else None)

    with user_code(f"loading {function.path.name}"):
        if function.name:
            found, spec = names.get(function.name), None
        else:
            by_class_name = {name.removesuffix("TestSpec"): name for name in names if name.endswith("TestSpec")}
            spec = listed(names.get("__spec__") or by_class_name)
            found = resolved(getattr(spec, member, None)) or listed(names.get(table, {}).get("kernel", {}))
            if (getattr(found, "__module__", None) or "").startswith("torch"):
                found = functools.partial(_in_torch, found)
    return FoundFunction(found if callable(found) else None, spec)


def _in_torch(function: Callable[..., Any], *arrays: Array | None) -> Any:
    convert = importlib.import_module("torch").from_numpy
    return function(
        *(convert(each.astype(np.float32) if each.dtype.kind == "V" else each) for each in arrays if each is not None)
    )
