"""From what the user gave to a whole case of a C++ operator."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from ...cases.case import Case, InputSpec, TensorSpec
from ...chips import Chip
from ...dtypes import DataType
from ...errors import InputError, UnsupportedError
from .definition import Definition, Parameter, Signature

T = TypeVar("T")


def grouped(parameters: Sequence[Parameter], specs: Mapping[str, T]) -> list[list[T]]:
    return [[specs[name] for name in each.names if name in specs] for each in parameters]


def _fits(groups: Sequence[Sequence[InputSpec | TensorSpec]], signature: Signature) -> bool:
    return all(
        typed.dtype is not None
        and spec.dtype in (None, typed.dtype)
        and (spec.format in (None, "ND", typed.format) or typed.format == "ND")
        for group, typed in zip(groups, signature, strict=True)
        for spec in group
    )


def matching(
    definition: Definition,
    signatures: Sequence[Signature],
    inputs: Mapping[str, InputSpec | TensorSpec],
    outputs: Mapping[str, InputSpec | TensorSpec],
) -> list[Signature]:
    split = len(definition.inputs)
    if not any(all(typed.dtype for typed in each[split:]) for each in signatures):
        raise UnsupportedError(f"the outputs of {definition.name} have a type that is not supported, such as int4")
    groups = [*grouped(definition.inputs, inputs), *grouped(definition.outputs, outputs)]
    found = [each for each in signatures if _fits(groups, each) and all(typed.dtype for typed in each[split:])]
    if not found:
        given = ", ".join(f"{name}={spec.dtype}" for name, spec in {**outputs, **inputs}.items() if spec.dtype)
        rows = dict.fromkeys(", ".join(str(typed.dtype or "other") for typed in each[:split]) for each in signatures)
        names = ", ".join(each.name for each in definition.inputs)
        raise InputError(f"{definition.name} does not take {given}; ({names}) may be ({'), ('.join(rows):.600})")
    return found


def completed(
    parameters: Sequence[Parameter], signature: Signature, given: Mapping[str, InputSpec]
) -> dict[str, TensorSpec]:
    return {
        name: TensorSpec(
            spec.shape, typed.dtype or DataType("uint8"), spec.format or typed.format, spec.data, spec.range
        )
        for parameter, typed in zip(parameters, signature, strict=True)
        for name in parameter.names
        if (spec := given.get(name))
    }


def on_chip(definition: Definition, case: Case, chip: Chip) -> Case:
    """Checks that the chip takes the case, and gives a tensor with no format of its own the one that the chip wants."""
    signatures = matching(definition, definition.signatures(chip), case.inputs, case.outputs)
    sides = [(definition.inputs, case.inputs), (definition.outputs, case.outputs)]
    formats = [specs[each.name].format if each.name in specs else "ND" for side, specs in sides for each in side]
    typed = iter(max(signatures, key=lambda row: sum(a.format == b for a, b in zip(row, formats, strict=True))))
    inputs, outputs = (
        {
            name: replace(specs[name], format=wanted.format) if specs[name].format == "ND" else specs[name]
            for parameter, wanted in zip(side, typed, strict=False)
            for name in parameter.names
            if name in specs
        }
        for side, specs in sides
    )
    return replace(case, inputs=inputs, outputs=outputs)


def as_given(spec: TensorSpec) -> InputSpec:
    return InputSpec(spec.shape, spec.dtype, spec.format, spec.data, spec.range)


def renamed(case: Case, inputs: Mapping[str, str], outputs: Mapping[str, str]) -> Case:
    return replace(
        case,
        inputs={inputs[name]: spec for name, spec in case.inputs.items()},
        outputs={outputs[name]: spec for name, spec in case.outputs.items()},
    )
