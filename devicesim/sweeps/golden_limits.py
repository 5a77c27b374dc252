"""Mismatches that a derived case owes to the operator's golden, which was written for the operator's own cases."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from ..cases.case import Case
from ..cases.comparison import compare
from ..chips import Chip
from ..dtypes import Array
from ..errors import InputError, UnsupportedError
from ..findings import Finding, Kind, Severity
from ..host.result import Result
from ..operators.definition import Operator
from ..operators.invocation import expected_outputs, make_inputs

_ROUNDS = "the output is right by the golden in float32, so it is the golden that rounds too often"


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
            why = golden.rounds(name, result.outputs[name]) or golden.ignores(name, run)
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

    def rounds(self, name: str, actual: Array) -> str:
        """A long sum of halves drifts in NumPy, and not in a kernel that sums in float32."""
        case = self._case
        if case.outputs[name].dtype.name not in ("float16", "bfloat16"):
            return ""
        wide = self._gives(name, case, np.float32)
        if wide is None or wide.shape != actual.shape:
            return ""
        tolerance = next(each for each in self._operator.outputs if each.name == name).tolerance(case)
        return _ROUNDS * compare(actual, wide, case.precision, [*case.outputs].index(name), tolerance).passed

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
