"""From what a user or a file gives of a C++ operator's case to the whole of it, and above all to its outputs."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ...cases.case import Case, InputSpec, OutputSpec, TensorSpec, checked_shape
from ...chips import USUAL_CHIPS, Chip, load_chip
from ...errors import InputError, UnsupportedError, unknown
from ...operators.binding import given_case, input_words
from ...operators.definition import Operator
from ...operators.invocation import drawn_inputs, make_inputs
from ..build.sdk import ge_name
from . import cases
from .definition import Definition, Parameter

if TYPE_CHECKING:
    from .directory import Directory

_Shapes = dict[str, tuple[int, ...]]
_MOST_DRAWN = 1 << 24  # elements, for a golden to tell shapes by


def needs_values(name: str) -> InputError:
    return InputError(f"the host code reads the values of {name}; give them, as in --attr {name}=0,1")


def why(answer: Mapping[str, Any]) -> str:
    return "; ".join(answer["failure"][:3]) or "it returns GRAPH_FAILED and logs no reason"


def whole_case(
    directory: "Directory",
    operator: Operator,
    inputs: Mapping[str, Any],
    attributes: Mapping[str, Any],
    name: str,
    outputs: Mapping[str, OutputSpec],
) -> Case:
    definition, split = directory.definition, len(directory.definition.inputs)
    # Many tilings read an input that the def file does not mark, so any may be given as an attribute.
    listed = attributes.keys() - {each.name for each in operator.attributes}
    tensors = [replace(each, on_host=True) if each.name in listed else each for each in operator.inputs]
    given, values, words = given_case(replace(operator, inputs=tensors), inputs, attributes)
    if strange := sorted(outputs.keys() - {each.name for each in operator.outputs}):
        raise unknown(f"output of {definition.name}", strange[0], [each.name for each in definition.outputs])
    stated = {**outputs, **{each: OutputSpec(x.shape, x.dtype, x.format) for each, x in directory.outputs.items()}}
    shapes = {each: spec.shape for each, spec in stated.items() if spec.shape is not None and not spec.tentative}
    if namesake := directory.reference.namesake:
        with contextlib.suppress(InputError):
            known = namesake.case(given, values)
            given = {each: cases.as_given(spec) for each, spec in known.inputs.items()}
            shapes = {each: spec.shape for each, spec in known.outputs.items()} | shapes
    for each in definition.inputs:
        if each.name not in given and not each.optional:
            raise InputError(f"give the shape of {each.name}, as in --input {each.name}=8x8")
    typed = {each: InputSpec((), spec.dtype, spec.format) for each, spec in stated.items()}
    signatures = cases.matching(definition, definition.signatures(), given, typed)
    specs = cases.completed(definition.inputs, signatures[0][:split], given)
    signatures = cases.matching(definition, signatures, specs, typed)
    names = [each for output in definition.outputs for each in _names(definition, output, specs, stated, bool(outputs))]
    shapes = {each: specs[each].shape for each in names if each in specs} | shapes

    def with_outputs(known: _Shapes) -> Case:
        shaped = {each: replace(typed.get(each, InputSpec(())), shape=known.get(each, ())) for each in names}
        return Case(specs, cases.completed(definition.outputs, signatures[0][split:], shaped), values, name)

    specs |= _host_values(directory, operator, with_outputs(shapes))
    if any(each not in shapes for each in names):
        tentative = {each: spec.shape for each, spec in stated.items() if spec.shape is not None}
        inferred, types = _inferred(directory, with_outputs({}), needed=not {*tentative, *shapes} >= {*names})
        signatures.sort(key=lambda row: [ge_name(each.dtype) for each in row[split:] if each.dtype] != types)
        shapes = tentative | inferred | shapes
    if any(each not in shapes for each in names):
        shapes = _shown_shapes(directory, operator, with_outputs(shapes)) | shapes
    if lacking := [each for each in names if each not in shapes]:
        advice = f"give it, as in --output {lacking[0]}=8x8"
        raise InputError(f"{definition.name} does not infer the shape of {lacking[0]}; {advice}")
    case = with_outputs(shapes)
    own = [
        word
        for each in outputs
        if each not in directory.outputs
        for word in ("--output", f"{each}={case.outputs[each]}")
    ]
    return replace(case, words=(*input_words(inputs, specs), *words, *own))


def _chip(definition: Definition) -> Chip:
    return load_chip(USUAL_CHIPS[max(definition.architectures)])


def _names(
    definition: Definition,
    output: Parameter,
    inputs: Mapping[str, TensorSpec],
    stated: Mapping[str, OutputSpec],
    whole: bool,
) -> list[str]:
    """A list of outputs is as long as it is stated, or else as the first list of inputs."""
    named = [name for name in output.names if name in stated]
    if named or (whole and output.optional):
        return named
    lists = cases.grouped([each for each in definition.inputs if each.dynamic], inputs)
    return output.names[: len(lists[0]) if lists else 1]


def _host_values(directory: "Directory", operator: Operator, case: Case) -> dict[str, TensorSpec]:
    """The kit draws what a tiling reads as it does any input, if a row has only its range."""
    specs = case.inputs
    read = [each.name for each in directory.definition.inputs if each.on_host and each.name in specs]
    lacking = [name for name in read if specs[name].data is None and specs[name].size]
    for name in lacking:
        if specs[name].range is None or max(spec.size for spec in specs.values()) > _MOST_DRAWN:
            raise needs_values(name)
    drawn = make_inputs(operator, case, 0, _chip(directory.definition)) if lacking else {}
    return {name: replace(specs[name], data=drawn[name]) for name in lacking}


def _inferred(directory: "Directory", case: Case, needed: bool) -> tuple[_Shapes, list[str]]:
    try:
        answer = directory.ask("infer", case, _chip(directory.definition))
    except (InputError, UnsupportedError):  # it cannot be built, or it wants values
        if needed:
            raise
        return {}, []
    if "failure" in answer:
        raise InputError(f"the shape inference of {directory.definition.name} rejects this case: {why(answer)}")
    shapes = zip(case.outputs, answer.get("shapes") or (), strict=False)
    return {name: checked_shape(dims) for name, dims in shapes if min(dims, default=0) >= 0}, answer.get("types", [])


def _shown_shapes(directory: "Directory", operator: Operator, case: Case) -> _Shapes:
    """For an operator that infers none: that of an input which has it in all its own cases, or the golden's."""
    shapes = {
        name: case.inputs[leader].shape
        for name in case.outputs
        for output, dot, place in [name.partition(".")]
        if (leader := directory.shaped_like.get(output, "") + dot + place) in case.inputs
    }
    if len(shapes) < len(case.outputs) and max((spec.size for spec in case.inputs.values()), default=0) <= _MOST_DRAWN:
        return shapes | directory.reference.shapes(case, drawn_inputs(operator, case, 0), _chip(directory.definition))
    return shapes
