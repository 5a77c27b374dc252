"""What tells a C++ operator's valid inputs and expected values: its functions in Python, or its built-in namesake."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...cases.case import Case, InputSpec
from ...cases.comparison import Tolerance
from ...chips import Chip
from ...dtypes import Array, float32
from ...errors import InputError, UnsupportedError
from ...operators.definition import Expected, Operator
from ...operators.invocation import expected_on
from . import cases
from .definition import Definition
from .golden import UserFunction, by_name

_MISSING = re.compile(r"ModuleNotFoundError: No module named '(\w+)")
# What NumPy and torch raise for shapes that do not go together, or an index that is out of range.
_OBJECTION = re.compile(r"raised (Value|Index|Runtime|Assertion|Axis|InvalidArgument)Error| the shape .*; expected")
_ONE_STEP = Tolerance(0, 1)


@dataclass(frozen=True)
class Namesake:
    """The built-in operator of the same name and parameters."""

    operator: Operator
    definition: Definition

    def case(self, given: Mapping[str, InputSpec], attributes: Mapping[str, Any]) -> Case:
        """It knows which inputs follow from others, and the outputs."""
        return cases.renamed(self._own_case(given, attributes), *self._names())

    def expected(self, case: Case, inputs: Mapping[str, Array], chip: Chip) -> dict[str, Array]:
        try:
            own = self._own_case({name: cases.as_given(spec) for name, spec in case.inputs.items()}, case.attributes)
        except InputError:
            return {}
        input_names, output_names = self._names()
        if any(input_names[name] not in inputs for name in own.inputs):
            return {}
        arrays = expected_on(chip, self.operator, own, {name: inputs[input_names[name]] for name in own.inputs})
        found = {output_names[name]: array for name, array in arrays.items() if output_names[name] in case.outputs}
        specs = case.outputs
        return {
            name: array.reshape(specs[name].shape) for name, array in found.items() if array.size == specs[name].size
        }

    def _names(self) -> tuple[dict[str, str], dict[str, str]]:
        """From the built-in operator's names to the def file's."""
        namesake, definition = self.operator, self.definition
        return (
            {theirs.name: ours.name for theirs, ours in zip(namesake.inputs, definition.inputs, strict=True)},
            {theirs.name: ours.name for theirs, ours in zip(namesake.outputs, definition.outputs, strict=True)},
        )

    def _own_case(self, given: Mapping[str, InputSpec], attributes: Mapping[str, Any]) -> Case:
        inputs = {theirs: given[ours] for theirs, ours in self._names()[0].items() if ours in given}
        known = {each.name for each in self.operator.attributes}
        return self.operator.case(inputs, {name: value for name, value in attributes.items() if name in known})


@dataclass(frozen=True)
class Reference:
    """A fault of a function that the user named is bad input. One that was found unasked only leaves values unknown."""

    definition: Definition
    golden: UserFunction | None
    maker: UserFunction | None
    namesake: Namesake | None

    def inputs(self, case: Case, seed: int, drawn: dict[str, Array], chip: Chip) -> dict[str, Array]:
        if (maker := self.maker) is None:
            return drawn
        try:
            returned = maker(self.definition, case, drawn, chip, seed) if maker.exists() else []
            for name, made in by_name(self.definition.inputs, case.inputs, returned, maker).items():
                if (spec := case.inputs[name]).data is None:
                    if made.size != spec.size:
                        wanted = f"expected {list(spec.shape)}"
                        raise InputError(f"{maker.title} makes {name} with shape {list(made.shape)}; {wanted}")
                    drawn[name] = made.astype(spec.dtype.numpy).reshape(spec.shape)
        except InputError as error:
            if maker.option:
                raise
            # Inputs that are not valid would give false findings.
            raise UnsupportedError(f"there are no valid inputs: {_failure(maker, error)}") from None
        return drawn

    def expected(self, case: Case, inputs: Mapping[str, Array], chip: Chip) -> Expected:
        why = ""
        if golden := self.golden:
            try:
                if golden.exists():
                    return self._from_golden(golden, case, inputs, chip)
            except InputError as error:
                if golden.option:
                    raise
                why = _failure(golden, error)
        known = self.namesake.expected(case, inputs, chip) if self.namesake else {}
        return Expected(known, why, objects=not known and bool(_OBJECTION.search(why)))

    def shapes(self, case: Case, inputs: Mapping[str, Array], chip: Chip) -> dict[str, tuple[int, ...]]:
        """Those of the golden's outputs, as far as it gives any."""
        try:
            arrays = (
                self._returned(self.golden, case, self.inputs(case, 0, dict(inputs), chip), chip) if self.golden else {}
            )
        except (InputError, UnsupportedError):
            return {}
        # What the kernel may fill is more than what it does fill for these inputs.
        computed = {each.name for each in self.definition.outputs if each.shape_computed}
        return {name: array.shape for name, array in arrays.items() if name not in computed}

    def _returned(self, golden: UserFunction, case: Case, inputs: Mapping[str, Array], chip: Chip) -> dict[str, Array]:
        return by_name(self.definition.outputs, case.outputs, golden(self.definition, case, inputs, chip), golden)

    def _from_golden(self, golden: UserFunction, case: Case, inputs: Mapping[str, Array], chip: Chip) -> Expected:
        if not golden.option and (golden.spec("compare") or golden.spec("pre_compare")):
            raise InputError(f"{golden.title} compares them in a way of its own, which is not supported")
        stated = golden.spec("tolerance")
        standards = {
            name: entry.get("standard")
            for name, spec in case.outputs.items()
            if isinstance(stated, dict) and isinstance(entry := stated.get(spec.dtype.name), dict)
        }
        arrays = self._returned(
            golden, *(_widened(case, inputs) if "cross_check" in standards.values() else (case, inputs)), chip
        )
        computed = {each.name for each in self.definition.outputs if each.shape_computed}
        for name in arrays.keys() - computed:
            if arrays[name].size != case.outputs[name].size or arrays[name].dtype.kind in "OSUc":
                raise InputError(
                    f"{golden.title} gives {name} the shape {list(arrays[name].shape)}; "
                    f"expected {list(case.outputs[name].shape)}"
                )
            arrays[name] = arrays[name].reshape(case.outputs[name].shape)
        return Expected(
            {name: array if array.dtype.kind in "biu" else array.astype(np.float64) for name, array in arrays.items()},
            f"{'the --golden function' if golden.option else golden.title} returns None there",
            {
                name: _ONE_STEP
                for name, standard in standards.items()
                if standard == "quant" and case.outputs[name].dtype.integral
            },
        )


def _widened(case: Case, inputs: Mapping[str, Array]) -> tuple[Case, dict[str, Array]]:
    """The kit gives a golden that asks for `cross_check` its halves as float32, and so it rounds nothing itself."""
    halves = ("float16", "bfloat16")
    sides = [
        {name: replace(spec, dtype=float32) if spec.dtype.name in halves else spec for name, spec in side.items()}
        for side in (case.inputs, case.outputs)
    ]
    wide = {name: data.astype(np.float32) if data.dtype.name in halves else data for name, data in inputs.items()}
    return replace(case, inputs=sides[0], outputs=sides[1]), wide


def _failure(function: UserFunction, error: InputError) -> str:
    """For a missing package the words are the same for every operator, so that a sweep says them once."""
    if missing := _MISSING.search(str(error)):
        return f"the Python package {missing[1]}, which tests/assets needs, is not installed"
    return str(error) if function.title in str(error) else f"{function.title}: {error}"
