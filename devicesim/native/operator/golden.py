"""Users' Python functions for a C++ operator: its expected values, and valid inputs.

Both follow upstream's convention: the inputs in order, a list for a dynamic one, then the attributes by name.
"""

import contextlib
import functools
import inspect
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ... import dependencies
from ...cases.case import Case
from ...dtypes import Array
from ...errors import InputError, unknown
from ...operators.user_code import FILE_LIMIT, module_of, running_beside, user_code
from .definition import Definition, Parameter

FunctionGiven = str | os.PathLike[str] | Callable[..., Any]  # FILE:FUNCTION, or the function itself


@dataclass(frozen=True)
class _InFile:
    """It keeps its file's text, so that it can be sent to a worker."""

    path: Path
    text: bytes
    name: str
    table: str  # `__golden__` or `__input__`, in which upstream's files name their functions


@dataclass(frozen=True)
class UserFunction:
    function: _InFile | Callable[..., Any]
    title: str  # for messages
    option: str | Callable[..., Any]  # what names it from any folder

    @classmethod
    def given(cls, given: FunctionGiven, table: str) -> "UserFunction":
        if callable(given):
            return cls(given, getattr(given, "__name__", "the function"), given)
        reference = str(given)
        file, _, name = (reference, "", "") if reference.endswith(".py") else reference.rpartition(":")
        if not file:
            raise InputError(f"{reference!r:.80} is not FILE:FUNCTION")
        function = _InFile(path := Path(file).resolve(), dependencies.read(Path(file), FILE_LIMIT), name, table)
        _load.cache_clear()  # the modules that it imports may have changed
        _load(function)
        return cls(function, path.name, f"{path}:{name}" if name else str(path))

    def __call__(self, definition: Definition, case: Case, inputs: Mapping[str, Array], seed: int = 0) -> list[Any]:
        given, named = self.function, dict(case.attributes)
        function = _load(given) if isinstance(given, _InFile) else given
        beside = running_beside(given.path) if isinstance(given, _InFile) else contextlib.nullcontext()
        for side, specs in (("input", case.inputs.values()), ("output", case.outputs.values())):
            named[f"{side}_dtypes"] = [spec.dtype.name for spec in specs]
            named[f"{side}_ori_shapes"] = [spec.shape for spec in specs]
            named[f"{side}_formats"] = named[f"{side}_ori_formats"] = [spec.format for spec in specs]
        with user_code(self.title), beside:
            accepted = inspect.signature(function).parameters
            if all(each.kind is not each.VAR_KEYWORD for each in accepted.values()):
                named = {name: value for name, value in named.items() if name in accepted}
            with np.errstate(all="ignore"), _seeded(seed):
                returned = function(*(_argument(each, inputs) for each in definition.inputs), **named)
        return list(returned) if isinstance(returned, tuple | list) else [returned]


def by_name(parameters: Sequence[Parameter], returned: list[Any], function: UserFunction) -> dict[str, Array]:
    """What a function returned for these inputs or outputs. It may give None for one, to say nothing of it."""
    if len(parameters) == 1 and parameters[0].dynamic and not isinstance(returned[0], list | tuple):
        returned = [returned]
    if len(returned) != len(parameters):
        names = ", ".join(each.name for each in parameters)
        raise InputError(f"{function.title} returns {len(returned)} values; expected one for each of {names}")
    return {
        name: np.asarray(array)
        for each, value in zip(parameters, returned, strict=True)
        for name, array in zip(each.names, value if each.dynamic and value is not None else [value], strict=False)
        if array is not None
    }


def _argument(parameter: Parameter, inputs: Mapping[str, Array]) -> Any:
    arrays = [inputs[name].copy() for name in parameter.names if name in inputs]
    return arrays if parameter.dynamic else next(iter(arrays), None)


@contextlib.contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Upstream's functions draw from NumPy's global generator."""
    state = np.random.get_state()
    np.random.seed(seed % (1 << 32))
    try:
        yield
    finally:
        np.random.set_state(state)


@functools.lru_cache(maxsize=16)
def _load(function: _InFile) -> Callable[..., Any]:
    names = vars(module_of(function.path, function.text))
    listed = list(names.get(function.table, {}).get("kernel", {}).values())
    if not function.name and len(listed) != 1:
        raise InputError(
            f"{function.path.name} has no {function.table} table with one kernel function; "
            f"name the function, as in {function.path.name}:FUNCTION"
        )
    name = function.name or listed[0]
    if not callable(found := names.get(name)):
        raise unknown(f"function of {function.path.name}", name, [each for each in names if callable(names[each])])
    return found  # type: ignore[no-any-return]
