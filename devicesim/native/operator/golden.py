"""Users' Python functions for a C++ operator: its expected values, and valid inputs.

Both are called as Huawei's test kit calls them: the inputs in order, a list for a dynamic one, then the attributes by
name, and what the kit tells of the case and the chip.
"""

import contextlib
import inspect
import operator
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ... import dependencies
from ...cases.case import Case, TensorSpec
from ...cases.ranges import Uniform
from ...chips import Chip
from ...dtypes import Array, DataType
from ...errors import InputError
from ...operators.user_code import FILE_LIMIT, running_beside, user_code
from ...trees.operator_folder import socs_of
from .definition import Definition, Parameter
from .golden_files import InFile, Purpose, function_in, loaded, names_in

FunctionGiven = str | os.PathLike[str] | Callable[..., Any]  # FILE:FUNCTION, or the function itself


class _Single(np.ndarray[Any, Any]):
    """The kit gives a scalar the shape [1], and the NumPy that it runs on still takes that for a number."""

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __index__(self) -> int:
        return operator.index(self.item())


@dataclass(frozen=True)
class UserFunction:
    function: InFile | Callable[..., Any]
    title: str  # for messages
    option: str | Callable[..., Any] | None  # what names it from any folder; None if it was found unasked

    @classmethod
    def given(cls, given: FunctionGiven, purpose: Purpose, operator: str) -> "UserFunction":
        if callable(given):
            return cls(given, getattr(given, "__name__", "the function"), given)
        reference = str(given)
        file, _, name = (reference, "", "") if reference.endswith(".py") else reference.rpartition(":")
        if not file:
            raise InputError(f"{reference!r:.80} is not FILE:FUNCTION")
        path = Path(file).resolve()
        function = InFile(path, dependencies.read(Path(file), FILE_LIMIT), name, purpose, operator)
        names_in.cache_clear()  # the modules that it imports may have changed
        function_in(function)
        return cls(function, path.name, f"{path}:{name}" if name else str(path))

    @classmethod
    def found(cls, folder: Path, purpose: Purpose, operator: str) -> "UserFunction | None":
        """The operator's own. Its file is not run until it is needed, as importing torch takes seconds."""
        table, member = purpose.value
        mention = re.compile(rf"^{table}\s*=|^ +(def +{member}\b|{member} *=)".encode(), re.MULTILINE)
        files = dependencies.listing(folder, "tests/assets/*.py")
        for path in sorted(files, key=lambda each: each.name not in ("golden.py", "input.py")):
            text = dependencies.read(path, FILE_LIMIT)
            if mention.search(text) and re.search(rf"{table}|__spec__|TestSpec".encode(), text):
                names_in.cache_clear()
                return cls(InFile(path, text, "", purpose, operator), str(path.relative_to(folder)), None)
        return None

    def spec(self, member: str) -> Any:
        """What its spec class says beside it, such as the `tolerance`; or None."""
        return getattr(loaded(self.function).spec, member, None) if isinstance(self.function, InFile) else None

    def exists(self) -> bool:
        """A file that was found may turn out to have one only for an API, and none for the kernel."""
        return not isinstance(self.function, InFile) or loaded(self.function).function is not None

    def __call__(
        self, definition: Definition, case: Case, inputs: Mapping[str, Array], chip: Chip, seed: int = 0
    ) -> list[Any]:
        """What it returns; or if that is None, its arguments, which it may have changed."""
        given = self.function
        function = function_in(given) if isinstance(given, InFile) else given
        beside = running_beside(given.path) if isinstance(given, InFile) else contextlib.nullcontext()
        makes_inputs = isinstance(given, InFile) and given.purpose is Purpose.INPUTS
        in_order = makes_inputs or self.option or isinstance(function, type)
        order = definition.inputs if in_order else _as_named(definition.inputs, function)
        arguments = [_argument(each, inputs) for each in order]
        named = {**_told(definition, case, chip), **case.attributes}
        with user_code(self.title), beside, np.errstate(all="ignore"), _seeded(seed):
            if isinstance(function, type):
                by_input = {each.name: value for each, value in zip(definition.inputs, arguments, strict=True)}
                function = _called(function, [], by_input | named)
            try:
                returned = _called(function, arguments, named)
            except (TypeError, IndexError):
                if all(each.size != 1 for each in inputs.values()):
                    raise
                as_in_kit = {name: np.atleast_1d(x).view(_Single) if x.size == 1 else x for name, x in inputs.items()}
                arguments = [_argument(each, as_in_kit) for each in order]
                returned = _called(function, arguments, named)
            if returned is None and makes_inputs:
                returned = arguments
            return [_as_numpy(each) for each in (returned if isinstance(returned, tuple | list) else [returned])]


def _as_named(inputs: Sequence[Parameter], function: Callable[..., Any]) -> Sequence[Parameter]:
    """A golden may keep an order that its def file has given up. Inputs that it does not name fill the other places."""
    try:
        accepted = inspect.signature(function).parameters
    except ValueError:  # one that is compiled
        return inputs
    places = [name for name, each in accepted.items() if each.kind <= each.POSITIONAL_OR_KEYWORD][: len(inputs)]
    by_name, others = {each.name: each for each in inputs}, (each for each in inputs if each.name not in places)
    return [*(by_name.get(name) or next(others) for name in places), *others]


def _called(function: Callable[..., Any], arguments: list[Any], named: dict[str, Any]) -> Any:
    """With the keywords that it takes, and without the absent inputs at the end for which it has no place."""
    try:
        accepted = inspect.signature(function).parameters
    except ValueError:  # one that is compiled
        return function(*arguments)
    kinds = [each.kind for each in accepted.values()]
    if inspect.Parameter.VAR_POSITIONAL not in kinds:
        places = [name for name, each in accepted.items() if each.kind <= each.POSITIONAL_OR_KEYWORD]
        while (
            arguments
            and arguments[-1] is None
            and (len(arguments) > len(places) or places[len(arguments) - 1] in named)
        ):
            arguments = arguments[:-1]
    if inspect.Parameter.VAR_KEYWORD not in kinds:
        named = {name: value for name, value in named.items() if name in accepted}
    return function(*arguments, **named)


def _told(definition: Definition, case: Case, chip: Chip) -> dict[str, Any]:
    def each_of(
        parameters: Sequence[Parameter], specs: Mapping[str, TensorSpec], what: Callable[[TensorSpec], Any]
    ) -> Any:
        groups = [(each.dynamic, [what(specs[name]) for name in each.names if name in specs]) for each in parameters]
        return tuple(tuple(group) if dynamic else next(iter(group), None) for dynamic, group in groups)

    def bounds(spec: TensorSpec) -> tuple[float | None, float | None]:
        return (spec.range.low, spec.range.high) if isinstance(spec.range, Uniform) else (-2, 2)

    told = {
        "full_soc_version": chip.name,
        "short_soc_version": socs_of(chip)[0].title(),
        "testcase_name": case.name,
        "input_ranges": each_of(definition.inputs, case.inputs, bounds),
    }
    for side, declared, specs in (
        ("input", definition.inputs, case.inputs),
        ("output", definition.outputs, case.outputs),
    ):
        told[f"{side}_dtypes"] = each_of(declared, specs, lambda spec: spec.dtype.name)
        told[f"{side}_ori_shapes"] = told[f"{side}_shapes"] = each_of(declared, specs, lambda spec: spec.shape)
        told[f"{side}_formats"] = told[f"{side}_ori_formats"] = each_of(declared, specs, lambda spec: spec.format)
    return told


def _as_numpy(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_as_numpy(each) for each in value]
    if not hasattr(value, "detach"):
        return value
    tensor = value.detach()  # of torch, whose narrowest floats NumPy does not take
    narrow = tensor.is_floating_point() and tensor.element_size() < 4
    return (
        tensor.float().numpy().astype(DataType(str(tensor.dtype).removeprefix("torch.")).numpy)
        if narrow
        else tensor.numpy()
    )


def by_name(
    parameters: Sequence[Parameter], specs: Mapping[str, TensorSpec], returned: list[Any], function: UserFunction
) -> dict[str, Array]:
    """What a function returned for these inputs or outputs. It may give None for one, to say nothing of it."""
    groups = [[name for name in each.names if name in specs] for each in parameters]
    if any(each.dynamic for each in parameters):
        # The kit flattens what is returned, so a list may come in either form.
        returned = [item for each in returned for item in (each if isinstance(each, list) else [each])]
    present, places = [name for group in groups for name in group], [name for group in groups for name in group or [""]]
    names = present if len(returned) == len(present) else places
    # The kit passes over what is too much, and so operators' own functions return it.
    if len(returned) != len(names) and function.option:
        listed = ", ".join(each.name for each in parameters)
        raise InputError(f"{function.title} returns {len(returned)} values; expected one for each of {listed}")
    return {name: np.asarray(array) for name, array in zip(names, returned, strict=False) if name and array is not None}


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
