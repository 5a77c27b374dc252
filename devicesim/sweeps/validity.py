"""Keeping a case that may be invalid from giving an error.

A def file does not say which shapes and values are valid. Where a case rests on a guess of ours, and the operator's
own reference does not vouch for it, nor a plainer case that runs well, what would be errors is one warning that names
the guess.
"""

import contextlib
import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..cases.case import Case
from ..cases.meanings import meaning_of, plain_name
from ..chips import Chip
from ..dependencies import listing
from ..dtypes import Array, DataType
from ..errors import InputError, UnsupportedError
from ..findings import Finding, Kind, Severity, plural
from ..host.result import Result
from ..operators.definition import Expected, Operator, Tensor
from ..operators.invocation import drawn_inputs, expected_on, make_inputs
from ..trees.operator_folder import text_of

_NEVER_LAUNCHED = "all outputs are empty, and then the runtime calls neither the tiling nor the kernel"
_CAUGHT_BY_API = "an input is empty, which the operator's API may deal with itself"
_ASSERTED = "the kernel may refuse the values that were drawn; give --make-inputs"
_OF_RESULTS = (Kind.MISMATCH, Kind.UNWRITTEN_OUTPUT, Kind.UNINITIALIZED_READ, Kind.RACE, Kind.RUNAWAY)
# No shape that a kernel otherwise gets through can be to blame for these.
_OF_ORDER = (Kind.PIPE_HAZARD, Kind.QUEUE_MISUSE, Kind.LEAKED_STATE, Kind.STALE_CACHE, Kind.SYNC_WITHOUT_BATCH)
_DOUBT = "only a warning, as the case may be invalid: "
_TABLE_ROW = re.compile(r"<tr>\s*<td>(\w+)</td>(.*?)</tr>", re.DOTALL)
_MOST_ELEMENTS = re.compile(
    r"(?:元素个数|长度)(?:必须)?(?:小于等于|不超过|不能超过|不大于)\s*(\d+)(?![\d^*KkM])"
)  # "length at most"
_BOUND = re.compile(r"(start|begin|end|stop)s?\d*")  # of a slice
# Whole numbers under these names are data, and any will do.
_DATA_NAMES = ("x", "y", "self", "other", "input", "bias", "scale", "weight", "value", "seed", "offset", "key", "grad")


class Doubts(NamedTuple):
    guesses: Sequence[str]  # about the shapes and attributes of a case
    borne_out: Callable[[], bool]  # runs other cases that rest on them


def never_launched(operator: Operator, case: Case) -> str:
    """That the runtime would pass over the case, if it would."""
    assert operator.source
    if any(each.size for each in case.outputs.values()):
        return ""
    texts = (text_of(file) for file in operator.source.files if file.name.endswith("_def.cpp"))
    return "" if any("LaunchWithZeroEleOutputTensors(true" in text for text in texts) else _NEVER_LAUNCHED


def empty_guess(operator: Operator, case: Case) -> str:
    """Why a case with an empty tensor may never reach the operator, if there is a reason."""
    assert operator.source
    if not any(each.size for each in case.outputs.values()):
        return never_launched(operator, case)
    folder = Path(operator.source.reference)
    apis = listing(folder, "op_*/**/aclnn_*.cpp") if folder.is_dir() else []
    return _CAUGHT_BY_API if any("IsEmpty()" in text_of(file) for file in apis) else ""


def seems_valid(result: Result) -> bool:
    """Whether the kernel kept within its tensors and filled its outputs, which it seldom does for a wrong shape."""
    return result.refusal is None and all(each.kind in _OF_ORDER for each in result.errors)


def is_doubted(result: Mapping[str, Any]) -> bool:
    """Of a result in JSON: whether errors were made a warning."""
    return any(detail.startswith(_DOUBT) for each in result.get("findings", ()) for detail in each["details"])


def unsettled(guesses: Sequence[str]) -> list[str]:
    """Those that stand even if the reference computes the case."""
    return [each for each in guesses if each in (_NEVER_LAUNCHED, _CAUGHT_BY_API)]


def vetted(
    operator: Operator,
    case: Case,
    chip: Chip,
    seed: int,
    doubts: Doubts,
    result: Result,
    run: Callable[[Case], Result],
) -> Result:
    """The result, with one warning for the errors that an invalid case could have caused. `run` has made it."""
    if not result.errors:
        return result
    objections, of_values, inputs, vouched = list[str](), dict[str, str](), dict[str, Array](), False
    try:
        inputs = make_inputs(operator, case, seed, chip)
        of_values = dict(_guessed_values(operator, case, drawn_inputs(operator, case, seed), inputs))
        vouched = bool(expected := expected_on(chip, operator, case, inputs))
        if not vouched and isinstance(expected, Expected) and expected.objects:
            objections.append(expected.why_not)
        # An output whose shape the kernel computes needs room that only the reference knows.
        short = (name for name, array in expected.items() if array.size > case.outputs[name].size)
        objections += [f"{name} has no room for the {expected[name].size} elements of the reference" for name in short]
    except InputError as error:
        objections.append(str(error))
    except UnsupportedError:
        pass  # the reference cannot run here, and so says nothing
    objections += _beyond_what_is_stated(operator, case)
    if not vouched:
        objections += _bounds_in_nothing(case)
    of_shapes = objections + unsettled(doubts.guesses)
    if doubts.guesses and not (of_shapes or vouched or seems_valid(result) or doubts.borne_out()):
        of_shapes = list(doubts.guesses)
    reasons = of_shapes + list(of_values.values())
    hopeless = of_shapes or not all(each.size for each in case.inputs.values())  # no index suits an empty table
    blameless = set() if hopeless else _with_any_values(case, result, {name: inputs[name] for name in of_values}, run)
    # Unless the reference takes the values, an assertion is the kernel's way to refuse them.
    doubted = [
        each
        for each in result.errors
        if (reasons and (each.key, each.message) not in blameless) or (_is_assertion(each) and not vouched)
    ]
    kept = [each for each in result.findings if each not in doubted]
    return replace(result, findings=(*kept, _as_warning(doubted, [*reasons, _ASSERTED][0]))) if doubted else result


def _is_assertion(finding: Finding) -> bool:
    return finding.kind is Kind.INVALID_INSTRUCTION and bool(re.search(r": the assertion .* fails", finding.message))


def _beyond_what_is_stated(operator: Operator, case: Case) -> Iterator[str]:
    """Tilings seldom test an optional input for being empty, or a list for the length that the README allows."""
    assert operator.source
    folder = Path(operator.source.reference)
    readme = "".join(map(text_of, listing(folder, "README.md"))) if folder.is_dir() else ""
    rows = dict(_TABLE_ROW.findall(readme))
    all_others_filled = sum(not each.size for each in case.inputs.values()) == 1
    for tensor in (each for each in operator.inputs if each.name in case.inputs):
        spec = case.inputs[tensor.name]
        if tensor.optional and not spec.size and all_others_filled:
            yield f"{tensor.name} is optional, and is empty rather than absent"
        limit = _MOST_ELEMENTS.search(rows.get(tensor.name, ""))
        if limit and len(spec.shape) == 1 and spec.size > int(limit[1]):
            yield f"the README allows {tensor.name} at most {limit[1]} elements"


def _bounds_in_nothing(case: Case) -> Iterator[str]:
    """An input that is made empty keeps the bounds of the case that it comes from."""
    if case.inputs and not any(each.size for each in case.inputs.values()):
        for name, value in case.attributes.items():
            if _BOUND.fullmatch(name) and np.any(value):
                yield f"{name} is {value}, and the input is empty"


def _as_warning(errors: Sequence[Finding], reason: str) -> Finding:
    """An invalid case goes wrong in many places, and only the first says anything."""
    first, *rest = errors
    more = f"it stands for {plural(len(rest), 'more finding')}: {', '.join(dict.fromkeys(each.kind for each in rest))}"
    details = (*first.details, _DOUBT + reason, *[more] * bool(rest))
    return replace(first, severity=Severity.WARNING, details=details)


def _with_any_values(
    case: Case, result: Result, doubted: Mapping[str, Array], run: Callable[[Case], Result]
) -> set[Hashable]:
    """A finding that stays the same to the byte when the doubted values are all 0, or all 1, is not caused by them."""
    # What two invalid cases both leave wrong or unwritten proves nothing.
    wanted = {(each.key, each.message) for each in result.errors if each.kind not in _OF_RESULTS}
    found = set[Hashable]()
    for value in (0, 1) if doubted else ():
        if wanted <= found or any((data == value).all() for data in doubted.values()):
            continue
        others = {name: replace(case.inputs[name], data=np.full_like(data, value)) for name, data in doubted.items()}
        with contextlib.suppress(InputError, UnsupportedError):
            errors = run(replace(case, inputs={**case.inputs, **others})).errors
            found |= wanted & {(each.key, each.message) for each in errors}
    return found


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


def holds_data(operator: Operator, name: str) -> bool:
    """Whether an input may have a floating-point type, so that whole numbers in it are no positions or sizes."""
    return any(not dtype.integral for each in operator.inputs if each.name == name for dtype in _dtypes(operator, each))


def _dtypes(operator: Operator, tensor: Tensor) -> Sequence[DataType]:
    return operator.dtypes[tensor.dtype] if isinstance(tensor.dtype, str) else [tensor.dtype]


def _steers(operator: Operator, tensor: Tensor) -> bool:
    """Whether it may hold positions or counts: it can only have wide whole numbers, and is not named as data is."""
    words = {word.rstrip("0123456789") for word in plain_name(tensor.name).split("_")}
    return all(each.integral and each.size >= 4 for each in _dtypes(operator, tensor)) and words.isdisjoint(_DATA_NAMES)
