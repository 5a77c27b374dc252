"""Holding stated cases against an operator's definition: for the types that they get, and the shapes that they show."""

import contextlib
import math
import re
from dataclasses import replace

from ....cases.foreign import ForeignCase, ForeignTensor, foreign_dtype
from ....errors import InputError, UnsupportedError
from ..definition import Definition, Signature
from .cpp_values import MOST_ITEMS

_ZERO_IS_VALID = re.compile(
    r"axis|axes|_dim$|^dim|_ids$|seed|offset|key|counter"
)  # for values that a test does not give


def _is(name: str | None, wanted: object) -> bool:
    with contextlib.suppress(InputError, UnsupportedError):
        return bool(name) and foreign_dtype(name or "") is wanted
    return False


def _is_lacking(name: str | None) -> bool:
    try:
        foreign_dtype(name or "")
    except (InputError, UnsupportedError) as error:
        return isinstance(error, UnsupportedError)
    return False


def fitted(case: ForeignCase, definition: Definition, signatures: list[Signature]) -> ForeignCase | None:
    """With the nearest signature's types, as an API casts, and a test gives any to what it does not look at.

    None if it lacks an input, or if no signature has the type of its first.
    """
    groups = case.input_groups
    given = [*groups, *[[]] * (len(definition.inputs) - len(groups))]
    if any(not (group or each.optional) for each, group in zip(definition.inputs, given, strict=True)):
        return None
    names = [group[0].dtype if group else None for side in (given, case.outputs) for group in side]

    if any(map(_is_lacking, names)):  # an attribute may name it too, so no other can stand in for it
        return None

    def agreement(signature: Signature) -> list[bool]:
        return [_is(name, typed.dtype) for name, typed in zip(names, signature, strict=False) if name]

    whole = [each for each in signatures if all(typed.dtype for typed in each)]
    nearest = max(whole, key=lambda each: (agreement(each)[:1], sum(agreement(each))), default=None)
    if nearest is None or agreement(nearest)[:1] == [False]:
        return None

    def retyped(tensor: ForeignTensor, at: int) -> ForeignTensor:
        parameter, size = definition.inputs[at], math.prod(tensor.shape)
        if parameter.on_host and not (tensor.values or tensor.range) and _ZERO_IS_VALID.search(parameter.name):
            tensor = replace(tensor, values=(0,) * size if size <= MOST_ITEMS else None)
        return replace(tensor, dtype=str(nearest[at].dtype))

    # N is by convention the length of the list.
    lengths = [len(group) for each, group in zip(definition.inputs, given, strict=True) if each.dynamic]
    if lengths and any(each.name == "N" for each in definition.attributes):
        case = replace(case, attributes={**case.attributes, "N": lengths[0]})
    outputs = [
        [each._replace(dtype=str(typed.dtype)) for each in group]
        for group, typed in zip(case.outputs, nearest[len(given) :], strict=False)
    ]
    return replace(
        case.with_inputs([[retyped(each, at) for each in group] for at, group in enumerate(given)]), outputs=outputs
    )


def shaped_like(definition: Definition, cases: list[ForeignCase]) -> dict[str, str]:
    """The outputs that have the shape of one input in all the cases that state them, and the first such input."""
    found = {}
    for at, output in enumerate(definition.outputs):
        stating = [(case.input_groups, case.outputs[at]) for case in cases if case.outputs[at:] and case.outputs[at]]
        shapes = [(groups, group[0].shape) for groups, group in stating if group[0].shape is not None]
        for index, parameter in reversed(list(enumerate(definition.inputs))):
            if shapes and all(
                [x.shape for group in groups[index : index + 1] for x in group[:1]] == [shape]
                for groups, shape in shapes
            ):
                found[output.name] = parameter.name
    return found
