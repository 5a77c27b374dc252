"""Whether an output matches its reference. The rules and their figures are those of Huawei's operator test kit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..dtypes import Array, DataType
from ..errors import unknown

RULES = ("element", "mixed", "close", "relative", "exact")
_MIXED_SHARE = 0.01
_CAP_ULPS = 32
_FLOAT32_ULP = 2**-23


@dataclass(frozen=True)
class Tolerance:
    """An element passes if it is within `absolute` + `relative` x |expected|. NaN must meet NaN."""

    relative: float
    absolute: float

    def __str__(self) -> str:
        if not (self.relative or self.absolute):
            return "exact"
        return f"within {self.absolute:.3g} + {self.relative:.3g} x |expected|"


class _Standard(NamedTuple):
    element: Tolerance
    cap: float  # the largest error that `mixed` lets through
    mean_relative: float
    close: float  # the default of both rtol and ptol
    fraction_bits: int


EXACT = Tolerance(0, 0)
_STANDARDS = {
    "float64": _Standard(Tolerance(2**-10, 2**-16), 0.01, 2**-13, 1e-4, 52),
    "float32": _Standard(Tolerance(2**-10, 2**-16), 0.01, 2**-13, 1e-4, 23),
    "float16": _Standard(Tolerance(2**-9, 2**-9), 0.1, 2**-10, 1e-3, 10),
    "bfloat16": _Standard(Tolerance(2**-6, 2**-6), 1, 2**-7, 1e-3, 7),
    "float8_e4m3fn": _Standard(Tolerance(2**-2, 2**-4), 4, 2**-3, 1e-4, 3),
    "float8_e5m2": _Standard(Tolerance(2**-1, 2**-3), 8, 2**-2, 1e-4, 2),
}


@dataclass(frozen=True)
class Precision:
    """A case's rule. Only `close` reads the figures, which are per output; the last stands for those that follow."""

    rule: str = "element"
    rtol: Sequence[float] = ()
    ptol: Sequence[float] = ()  # the share of the elements that may miss
    atol: Sequence[float] = ()

    def __post_init__(self) -> None:
        if self.rule not in RULES:
            raise unknown("precision rule", self.rule, RULES)


@dataclass(frozen=True)
class Verdict:
    passed: bool
    rule: str  # in words
    misses: int = 0  # a rule may pass an output in spite of some
    worst: int = 0  # a flat index
    judged: int = 0  # elements that were held against the reference
    unjudged: int = 0  # the others, for which the reference's own formula leaves the kernel's range


def compare(
    actual: Array,
    expected: Array,
    precision: Precision,
    output: int,
    own: Tolerance | None,
    magnitudes: Callable[[], Array] | None = None,
) -> Verdict:
    """`own` is the operator's tolerance for this output, such as one quantisation step. It replaces the rule's.

    For an output that is a sum, `magnitudes` gives the sums of the magnitudes of its terms.
    """
    name, rule = actual.dtype.name, precision.rule
    standard = _STANDARDS.get(name)
    if rule == "exact" or (own is None and standard is None):
        return _judge(_Errors(actual, expected), EXACT, f"every {name} element exact")
    errors = _Errors(actual, expected)
    if own or standard is None or rule == "element":
        tolerance = own or (standard.element if standard else EXACT)
        words = f"every {name} element {tolerance}"
        if magnitudes is None or own:
            return _judge(errors, tolerance, words)
        words += f" + {_FLOAT32_ULP:.3g} x sum|terms|"
        if (verdict := _judge(errors, tolerance, words)).passed:
            return verdict
        # A backward error: the sum is right for terms that are each off by one float32 ulp.
        allowance = np.nan_to_num(_FLOAT32_ULP * magnitudes().ravel()[errors.places], posinf=0)
        errors.size = np.maximum(errors.size - allowance, 0)
        return _judge(errors, tolerance, words)
    if rule == "mixed":
        cap = np.maximum(
            standard.cap, _CAP_ULPS * np.ldexp(1.0, np.frexp(errors.wanted)[1] - 1 - standard.fraction_bits)
        )
        words = f"mixed: 99% of the {name} elements {standard.element}, and no error above {standard.cap:g} or 32 ulps"
        return _judge(errors, standard.element, words, _MIXED_SHARE, capped=bool((errors.size > cap).any()))
    if rule == "close":
        defaults = ((precision.rtol, standard.close), (precision.ptol, standard.close), (precision.atol, 1e-8))
        rtol, ptol, atol = (given[min(output, len(given) - 1)] if given else default for given, default in defaults)
        tolerance = Tolerance(rtol, atol)
        return _judge(errors, tolerance, f"close: all but {ptol:g} of the {name} elements {tolerance}", ptol)
    limit = standard.mean_relative
    words = f"relative: the mean relative error below {limit:.3g}, and the largest below 10 times that"
    mean_too_large = np.nansum(errors.size / (np.abs(errors.wanted) + 1e-7)) >= limit * max(actual.size, 1)
    return _judge(errors, Tolerance(10 * limit, 1e-6 * limit), words, capped=bool(mean_too_large))


class _Errors:
    """The elements that are not the reference, rounded to the output's type."""

    def __init__(self, actual: Array, expected: Array) -> None:
        actual, expected = actual.ravel(), expected.ravel()
        with np.errstate(all="ignore"):
            # Rounding lets an overflow to infinity pass. Integers are compared as they are, to keep large ones exact.
            rounded = expected if DataType.of(actual.dtype).integral else expected.astype(actual.dtype)
            self.total = actual.size
            self.places = np.flatnonzero((actual != rounded) & ~((actual != actual) & (expected != expected)))
            self.wanted = expected[self.places].astype(np.float64)
            size = np.abs(actual[self.places].astype(np.float64) - self.wanted)
        self.size = np.where(np.isnan(size), np.inf, size)


def _judge(errors: _Errors, tolerance: Tolerance, words: str, share: float = 0, capped: bool = False) -> Verdict:
    if not len(errors.places):
        return Verdict(True, words, judged=errors.total)
    with np.errstate(all="ignore"):
        excess = errors.size / (tolerance.absolute + tolerance.relative * np.abs(errors.wanted))
    excess = np.where(np.isnan(excess), np.inf, excess)
    misses = int(np.count_nonzero(excess > 1))
    passed = misses <= share * errors.total and not capped
    worst = int(errors.places[excess.argmax()])
    return Verdict(passed, words, misses if passed else max(misses, 1), worst, errors.total)
