"""Keeping a case that may be invalid from giving an error.

A def file does not say which shapes and values are valid. Where a case rests on a guess of ours, and the operator's
own reference does not vouch for it, what would be an error is a warning that names the guess.
"""

import contextlib
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..cases.case import Case
from ..cases.meanings import meaning_of, snake_case
from ..chips import Chip
from ..dependencies import listing
from ..dtypes import Array
from ..errors import InputError, UnsupportedError
from ..findings import Kind, Severity
from ..host.result import Result
from ..operators.definition import Expected, Operator, Tensor
from ..operators.invocation import drawn_inputs, expected_on, make_inputs
from ..trees.operator_folder import text_of

_NEVER_LAUNCHED = "all outputs are empty, and then the runtime calls neither the tiling nor the kernel"
_CAUGHT_BY_API = "an input is empty, which the operator's API may deal with itself"
_OF_RESULTS = (Kind.MISMATCH, Kind.UNWRITTEN_OUTPUT, Kind.UNINITIALIZED_READ, Kind.RACE, Kind.RUNAWAY)
# Whole numbers under these names are data, and any will do.
_DATA_NAMES = ("x", "y", "self", "other", "input", "bias", "scale", "weight", "value", "seed", "offset", "key", "grad")


def empty_guess(operator: Operator, case: Case) -> str:
    """Why a case with an empty tensor may never reach the operator, if there is a reason."""
    assert operator.source
    folder = Path(operator.source.reference)
    if not any(each.size for each in case.outputs.values()):
        texts = (text_of(file) for file in operator.source.files if file.name.endswith("_def.cpp"))
        return "" if any("LaunchWithZeroEleOutputTensors(true" in text for text in texts) else _NEVER_LAUNCHED
    apis = listing(folder, "op_*/**/aclnn_*.cpp") if folder.is_dir() else []
    return _CAUGHT_BY_API if any("IsEmpty()" in text_of(file) for file in apis) else ""


def unsettled(guesses: Sequence[str]) -> list[str]:
    """Those that stand even if the reference computes the case."""
    return [each for each in guesses if each in (_NEVER_LAUNCHED, _CAUGHT_BY_API)]


def vetted(
    operator: Operator,
    case: Case,
    chip: Chip,
    seed: int,
    guesses: Sequence[str],
    result: Result,
    run: Callable[[Case], Result],
) -> Result:
    """The result, with each error that an invalid case could have caused made a warning. `run` has made it."""
    if not result.errors:
        return result
    of_shapes, of_values, inputs = list(guesses), dict[str, str](), dict[str, Array]()
    try:
        inputs = make_inputs(operator, case, seed, chip)
        of_values = dict(_guessed_values(operator, case, drawn_inputs(operator, case, seed), inputs))
        if expected := expected_on(chip, operator, case, inputs):
            of_shapes = unsettled(guesses)
        elif isinstance(expected, Expected) and expected.objects:
            of_shapes.insert(0, expected.why_not)
    except InputError as error:
        of_shapes.insert(0, str(error))
    except UnsupportedError:
        pass  # the reference cannot run here, and so says nothing
    blameless = _with_any_values(case, {name: inputs[name] for name in of_values}, run) if not of_shapes else set()
    findings = []
    for finding in result.findings:
        reasons = of_shapes + ([] if (finding.key, finding.message) in blameless else [*of_values.values()])
        if reasons and finding.severity is Severity.ERROR:
            detail = f"only a warning, as the case may be invalid: {reasons[0]}"
            finding = replace(finding, severity=Severity.WARNING, details=(*finding.details, detail))
        findings.append(finding)
    return replace(result, findings=tuple(findings))


def _with_any_values(case: Case, doubted: Mapping[str, Array], run: Callable[[Case], Result]) -> set[Hashable]:
    """A finding that stays the same to the byte when the doubted values are quite others is not caused by them."""
    if not doubted:
        return set()
    others = {
        name: replace(case.inputs[name], data=np.full_like(data, not data.any())) for name, data in doubted.items()
    }
    with contextlib.suppress(InputError, UnsupportedError):
        errors = run(replace(case, inputs={**case.inputs, **others})).errors
        # What two invalid cases both leave wrong or unwritten proves nothing.
        return {(each.key, each.message) for each in errors if each.kind not in _OF_RESULTS}
    return set()


def _guessed_values(
    operator: Operator, case: Case, drawn: Mapping[str, Array], made: Mapping[str, Array]
) -> Iterator[tuple[str, str]]:
    """The inputs whose values may be invalid, and why. The input hook has `made` its inputs of those `drawn`."""
    hooked = any(
        not np.array_equal(drawn[name], made[name]) for name, each in case.inputs.items() if each.dtype.integral
    )
    for tensor in operator.inputs:
        spec = case.inputs.get(tensor.name)
        if spec is None or spec.data is not None or not spec.size:
            continue
        meaning = meaning_of(operator.name, tensor.name, case)
        if meaning and meaning.repeats_in(made[tensor.name]):
            yield tensor.name, f"{tensor.name} names a place twice"
        elif hooked:
            continue
        elif not (meaning.certain and meaning.admits(made[tensor.name])) if meaning else _steers(operator, tensor):
            yield tensor.name, f"nothing says which values of {tensor.name} are valid; give --make-inputs"


def _steers(operator: Operator, tensor: Tensor) -> bool:
    """Whether it may hold positions or counts: it can only have wide whole numbers, and is not named as data is."""
    dtypes = operator.dtypes[tensor.dtype] if isinstance(tensor.dtype, str) else [tensor.dtype]
    words = {word.rstrip("0123456789") for word in snake_case(tensor.name).split("_")}
    return all(each.integral and each.size >= 4 for each in dtypes) and words.isdisjoint(_DATA_NAMES)
