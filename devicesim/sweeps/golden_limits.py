"""Mismatches that a sweep owes to an operator's golden, which may never have met such a case or such values."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from ..cases.case import Case
from ..cases.comparison import Verdict, compare
from ..chips import Chip
from ..dtypes import Array
from ..errors import InputError, UnsupportedError
from ..findings import Finding, Kind, Severity
from ..host.result import Result
from ..operators.definition import Operator
from ..operators.formula import Formula
from ..operators.invocation import expected_outputs, make_inputs

_ROUNDS = "the output is right by the golden in float32, so it is the golden that rounds too often"
_UNSTABLE = "rounding the inputs moves the golden as far in those few elements"
_PLACEHOLDER = "an optional input is absent, and the golden's constant for this optional output may be a placeholder"
_FEW = 0.01  # of the elements


def excused(
    operator: Operator, case: Case, chip: Chip, seed: int, result: Result, run: Callable[[Case], Result]
) -> Result:
    """The result, with a warning for each mismatch that the golden may be to blame for. `run` has made it."""
    if not any(each.kind is Kind.MISMATCH for each in result.errors):
        return result
    with contextlib.suppress(InputError, UnsupportedError):
        golden = _Golden(operator, case, chip, make_inputs(operator, case, seed, chip))

        def weighed(finding: Finding) -> Finding:
            if finding.kind is not Kind.MISMATCH or (name := finding.subject) not in result.outputs:
                return finding
            actual = result.outputs[name]
            why = "" if finding.sites else golden.has_placeholder(name, actual)  # its site is that of its writer
            why = why or golden.rounds(name, actual) or golden.is_unstable(name, actual) or golden.ignores(name, run)
            details = (*finding.details, f"only a warning, as {why}")
            return replace(finding, severity=Severity.WARNING, details=details) if why else finding

        return replace(result, findings=tuple(map(weighed, result.findings)))
    return result


class _Golden:
    def __init__(self, operator: Operator, case: Case, chip: Chip, inputs: Mapping[str, Array]) -> None:
        self._operator = operator
        self._case = case
        self._chip = chip
        self._inputs = inputs

    def _gives(self, name: str, case: Case, floats: type | None = None) -> Array | None:
        return expected_outputs(self._operator, case, self._inputs, floats, self._chip).get(name)

    def has_placeholder(self, name: str, unwritten: Array) -> str:
        """A golden must return something for an output that the case has no use for."""
        operator = self._operator
        optional = any(each.optional for each in operator.outputs if each.name == name)
        if not optional or all(each.name in self._case.inputs for each in operator.inputs):
            return ""
        expected = self._gives(name, self._case)
        if expected is None or len(np.unique(expected)) != 1:
            return ""
        return _PLACEHOLDER * (expected.flat[0] not in unwritten)

    def rounds(self, name: str, actual: Array) -> str:
        """A long sum of halves drifts in NumPy, and not in a kernel that sums in float32."""
        case = self._case
        if case.outputs[name].dtype.name not in ("float16", "bfloat16"):
            return ""
        wide = self._gives(name, case, np.float32)
        return _ROUNDS * (wide is not None and wide.shape == actual.shape and self._judge(name, actual, wide).passed)

    def is_unstable(self, name: str, actual: Array) -> str:
        """Among many drawn values, a few fall where terms cancel before a division or a root."""
        expected = self._gives(name, self._case)
        if expected is None or expected.shape != actual.shape or actual.dtype != np.float32:
            return ""
        wrong = self._judge(name, actual, expected).wrong
        if wrong is None or len(wrong) > _FEW * actual.size:
            return ""

        def evaluate(case: Case, inputs: Mapping[str, Array], floats: type | None) -> Array | None:
            return expected_outputs(self._operator, case, inputs, floats, self._chip).get(name)

        with np.errstate(all="ignore"):
            left = np.abs(actual.ravel()[wrong] - expected.ravel()[wrong])
            for noise in Formula(evaluate, self._case, self._inputs, expected, actual.dtype).noise():
                left = np.where(left <= noise[wrong], 0, left)
                if not left.any():
                    return _UNSTABLE
        return ""

    def _judge(self, name: str, actual: Array, expected: Array) -> Verdict:
        case = self._case
        tolerance = next(each for each in self._operator.outputs if each.name == name).tolerance(case)
        return compare(actual, expected, case.precision, [*case.outputs].index(name), tolerance)

    def ignores(self, name: str, run: Callable[[Case], Result]) -> str:
        """Many compute only an attribute's default."""
        case, expected = self._case, self._gives(name, self._case)
        for attribute in self._operator.attributes:
            if attribute.default is None or case.attributes.get(attribute.name, attribute.default) == attribute.default:
                continue
            plain = replace(case, attributes={**case.attributes, attribute.name: attribute.default})
            with contextlib.suppress(InputError, UnsupportedError):
                other = self._gives(name, plain)
                if expected is not None and other is not None and np.array_equal(expected, other, equal_nan=True):
                    ran = run(plain)
                    if name in ran.outputs and not any(each.kind is Kind.MISMATCH for each in ran.findings):
                        return (
                            f"the golden takes no notice of {attribute.name}, and with its default the output is right"
                        )
        return ""
