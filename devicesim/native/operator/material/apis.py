"""The aclnn APIs in an operator's directory, and the call of the operator that a call of one stands for."""

import functools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from ....cases.foreign import ForeignCase, ForeignOutput, ForeignTensor
from ....dependencies import exists, listing
from ....errors import InputError, UnsupportedError, plain_name
from ....operators.attributes import Attribute, typed_value
from ....trees.operator_folder import code_of
from ..definition import Definition
from .cpp_values import Product, is_plain

_DECLARATION = re.compile(r"\b(aclnn\w+)GetWorkspaceSize\s*\(([^()]*)\)\s*;")
_STEP = re.compile(r"\bl0op::(\w+)\s*\(")
# Other operators that an API may run on its tensors before its own.
_REARRANGING = ("Transpose", "TransData", "TransDataSpecial")
_PREPARING = ("Reshape", "UnsqueezeNd", "SqueezeNd", "ZerosLike", "Fill", "Sort", "PadV3", "ReFormat")
_OUTPUT_NAME = re.compile(r"^(out|output|result|y)\d*$|(Out|Output)(Optional)?$|^out[A-Z]")
# What PyTorch, and so the APIs, call the things that def files name otherwise. Each is without a final s.
_SYNONYMS = {
    word: group[0]
    for group in map(
        str.split,
        [
            "x self input x1 var feature",
            "x2 other",
            "dy grad gradout gradoutput grady gradient ygrad",
            "axi axe dim dimension",
            "epsilon ep",
            "indice index",
            "target label",
            "gamma weight",
            "beta bia",
            "ksize kernelsize",
            "pad padding",
        ],
    )
    for word in group
}
_REDUCTIONS = ("none", "mean", "sum")


class _Parameter(NamedTuple):
    name: str
    is_tensor: bool  # or a list of them
    is_output: bool


class _Api(NamedTuple):
    parameters: Sequence[_Parameter]
    steps: Sequence[str] = ()  # the other operators that its source calls


def _stem(name: str) -> str:
    return re.sub("(optional|ref)$", "", plain_name(name)).removesuffix("s")


def _synonym(name: str) -> str:
    return _SYNONYMS.get(_stem(name), _stem(name))


def _parameters(listed: str) -> list[_Parameter]:
    """Without the last two, which every API has."""
    found = []
    for text in listed.split(",")[:-2]:
        name, is_tensor = ["", *re.findall(r"\w+", text)][-1], "aclTensor" in text
        found.append(_Parameter(name, is_tensor, is_tensor and "const" not in text and not name.endswith("Ref")))
    # Outputs come last. Some headers have const on all tensors, and some on none.
    tensors = [at for at, each in enumerate(found) if each.is_tensor]
    if len({found[at].is_output for at in tensors}) == 1:
        outputs = [
            at for at in tensors[1:] if _OUTPUT_NAME.search(found[at].name) and not found[at].name.startswith("grad")
        ]
        first = min(outputs, default=len(found))
        return [each._replace(is_output=each.is_tensor and at >= first) for at, each in enumerate(found)]
    return [each._replace(is_output=each.is_output and at > 0) for at, each in enumerate(found)]


@dataclass(frozen=True)
class Apis:
    folder: Path
    definition: Definition

    @functools.cached_property
    def written(self) -> dict[str, _Api]:
        """Those that are written by hand, by plain name."""
        found = {}
        for header in (*listing(self.folder, "op_api/*.h"), *listing(self.folder, "op_host/**/aclnn*.h")):
            source = header.with_suffix(".cpp")
            called = _STEP.findall(code_of(source)) if exists(source) else []
            steps = [each for each in called if each != self.definition.name]
            for name, listed in _DECLARATION.findall(code_of(header)):
                found[plain_name(name)] = _Api(_parameters(listed), steps)
        return found

    def _api(self, name: str) -> _Api:
        definition = self.definition
        if api := self.written.get(plain_name(name)):
            if moves := [each for each in api.steps if each in _REARRANGING]:
                raise UnsupportedError(f"{name} may pass its tensors through {moves[0]}, which is not modelled")
            return api
        if plain_name(name) != plain_name(f"aclnn{definition.name}"):
            raise UnsupportedError(f"{name:.80} is not an API of {definition.name}")
        inputs = [_Parameter(each.name, not (each.on_host or each.scalar), False) for each in definition.inputs]
        names = {each.name for each in inputs}
        outputs = [_Parameter(each.name, True, True) for each in definition.outputs if each.name not in names]
        return _Api([*inputs, *(_Parameter(each.name, False, False) for each in definition.attributes), *outputs])

    def from_row(self, case: ForeignCase) -> ForeignCase:
        """A row of a case file has its tensors in order, and its other arguments by name or in order."""
        parameters = self._api(case.api).parameters
        tensors = [[each, *case.lists[at]] if at in case.lists else each for at, each in enumerate(case.tensors)]
        names = [each.name for each in parameters if each.is_tensor and not each.is_output]
        if any(tensors[sum(each.is_tensor for each in parameters) :]):
            raise UnsupportedError(f"{case.api} is given more tensors than it takes")
        given: dict[str, Any] = dict(zip(names, tensors, strict=False))
        others = [each.name for each in parameters if not each.is_tensor]
        values = dict(case.attributes)
        pairs = _paired(others, list(values), in_order=lambda name, key: len(values) == len(others) or key.isdigit())
        values = {name: values.pop(key) for name, key in pairs.items()} | values
        return self._call(case, given | values, [])

    def positional(self, case: ForeignCase, arguments: Sequence[Any]) -> ForeignCase:
        parameters = self._api(case.api).parameters
        if len(arguments) != len(parameters):
            raise InputError(f"{case.api} takes {len(parameters)} arguments")
        pairs = list(zip(parameters, arguments, strict=True))
        inputs = {each.name: value for each, value in pairs if not each.is_output}
        return self._call(case, inputs, [_group(value) for each, value in pairs if each.is_output])

    def _call(self, case: ForeignCase, given: dict[str, Any], outputs: list[list[ForeignTensor]]) -> ForeignCase:
        """Arguments go to the inputs and attributes of like names, and those that are left over in their order."""
        definition = self.definition
        declared = {each.name: each for each in definition.attributes}
        inputs = {each.name: each for each in definition.inputs}
        given = {name: value for name, value in given.items() if value is not None}
        tensors = [name for name, value in given.items() if _group(value)]
        steps = self._api(case.api).steps
        if "BroadcastTo" in steps and len({_group(given[name])[0].shape for name in tensors}) > 1:
            raise UnsupportedError(f"{case.api} may broadcast these tensors, which is not modelled")
        places = _paired(list(inputs), tensors, in_order=lambda name, _: not inputs[name].on_host)
        if surplus := [name for name in tensors if name not in places.values()]:
            raise UnsupportedError(f"{definition.name} has no input for the tensor {surplus[0]} of {case.api}")

        def required(name: str, argument: str) -> bool:
            if name in inputs:
                return not inputs[name].optional and not isinstance(given[argument], str | bool)
            return declared[name].default is None and as_attribute(declared[name], given[argument]) is not None

        others = [name for name in given if name not in tensors]
        chosen = _paired([*(name for name in inputs if name not in places), *declared], others, required)
        if lacking := [name for name, each in inputs.items() if not each.optional and name not in places | chosen]:
            raise UnsupportedError(f"{case.api} makes the input {lacking[0]} of {definition.name} itself")
        values = {
            name: as_attribute(declared[name], given[argument]) if name in declared else given[argument]
            for name, argument in chosen.items()
        }
        used = {argument for name, argument in chosen.items() if values[name] is not None}
        notes = [
            f"{definition.name} has nothing for the argument {name:.40} of {case.api}, and is run without it"
            for name in others
            if name not in used
        ]
        if tensors and (twice := _repeated_axes(values, len(_group(given[tensors[0]])[0].shape))):
            raise UnsupportedError(f"{twice} names an axis twice, which {case.api} is taken to reject")
        groups = [_group(given[places[name]]) if name in places else [] for name in inputs]
        for at, name in enumerate(inputs):
            if name in values:
                groups[at] = [_as_tensor(case.api, name, values.pop(name))]
        stated = [[ForeignOutput(each.shape, each.dtype) for each in group] for group in outputs] or case.outputs
        return replace(
            case.with_inputs(groups),
            operator=definition.name,
            attributes=values,
            outputs=stated if len(stated) == len(definition.outputs) else (),
            tentative=True,
            notes=(*case.notes, *notes),
            guesses=(*case.guesses, *(f"{case.api} may first run {each}" for each in _PREPARING if each in steps)),
        )


def _repeated_axes(values: dict[str, Any], rank: int) -> str:
    """The name of such a list. With another list beside it, as a roll has, each of its items may have a meaning."""
    lists = {name: each for name, each in values.items() if isinstance(each, list | tuple)}
    for name, axes in lists.items() if len(lists) == 1 and rank else ():
        valid = name in ("dim", "dims", "axes", "axis") and all(
            type(each) is int and -rank <= each < rank for each in axes
        )
        if valid and len({each % rank for each in axes}) < len(axes):
            return name
    return ""


def _as_tensor(api: str, name: str, value: Any) -> ForeignTensor:
    """With no type, as the API converts it to the one that goes with the other inputs."""
    values = tuple(value) if isinstance(value, list | tuple) else (value,)
    if not all(isinstance(each, int | float) for each in values):
        raise UnsupportedError(f"{api} makes the input {name} from {value!r:.40}")
    return ForeignTensor((len(values),), "", values=values)


def _group(value: Any) -> list[ForeignTensor]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, ForeignTensor)]


def _paired(names: list[str], arguments: list[str], in_order: Callable[[str, str], bool]) -> dict[str, str]:
    """For each name its argument: of the same name, of a like one, or the next that `in_order` allows."""
    pairs: dict[str, str] = {}
    tests = (lambda a, b: _stem(a) == _stem(b), lambda a, b: _synonym(a) == _synonym(b), in_order)
    for fits in tests:
        for name in (each for each in names if each not in pairs):
            if found := [each for each in arguments if each not in pairs.values() and fits(name, each)]:
                pairs[name] = found[0]
    return pairs


def as_attribute(attribute: Attribute, value: Any) -> Any:
    """None if it cannot be one."""
    if attribute.name == "reduction" and attribute.type is str and value in (0, 1, 2):
        return _REDUCTIONS[int(value)]
    if isinstance(value, list | tuple):
        value = [int(each) if isinstance(each, Product) else each for each in value]
    if isinstance(value, list) and len(value) == 1 and (attribute.type is not list or isinstance(value[0], list)):
        (value,) = value
    try:
        return typed_value(attribute, value) if is_plain(value) else None
    except InputError:
        return None
