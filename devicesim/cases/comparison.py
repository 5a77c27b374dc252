"""Whether an output matches its reference. The rules and their figures are those of Huawei's operator test kit."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..dtypes import Array, DataType
from ..errors import unknown

RULES = ("element", "mixed", "close", "relative", "exact")
TIE_WIDTH = 2**-21  # a few float32 roundings
_MIXED_SHARE = 0.01
_CAP_ULPS = 32
_FLOAT32_ULP = 2**-23
_FLOAT32_SMALLEST_NORMAL = 2**-126
_MOST_OF_PEAK = 2**-3  # with float8's relative part, any more would let zeros through


@dataclass(frozen=True)
class Tolerance:
    """An element passes if it is within `absolute` + `relative` x |expected|. NaN must meet NaN."""

    relative: float
    absolute: float
    scaled: bool = False  # whether `absolute` shrinks for an output that is all small, as that of each type does

    @staticmethod
    def of(dtype: DataType) -> "Tolerance":
        """That of the default rule."""
        return _STANDARDS[dtype.name].element if dtype.name in _STANDARDS else EXACT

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
    smallest_normal: float


EXACT = Tolerance(0, 0)
_STANDARDS = {
    "float64": _Standard(Tolerance(2**-10, 2**-16, scaled=True), 0.01, 2**-13, 1e-4, 52, 2**-1022),
    "float32": _Standard(Tolerance(2**-10, 2**-16, scaled=True), 0.01, 2**-13, 1e-4, 23, 2**-126),
    "float16": _Standard(Tolerance(2**-9, 2**-9, scaled=True), 0.1, 2**-10, 1e-3, 10, 2**-14),
    "bfloat16": _Standard(Tolerance(2**-6, 2**-6, scaled=True), 1, 2**-7, 1e-3, 7, 2**-126),
    "float8_e4m3fn": _Standard(Tolerance(2**-2, 2**-4, scaled=True), 4, 2**-3, 1e-4, 3, 2**-6),
    "float8_e5m2": _Standard(Tolerance(2**-1, 2**-3, scaled=True), 8, 2**-2, 1e-4, 2, 2**-14),
}


@dataclass(frozen=True)
class Precision:
    """A case's rule. Only `close` reads the figures, which are per output; the last stands for those that follow.

    None is the default of the output's type.
    """

    rule: str = "element"
    rtol: Sequence[float | None] = ()
    ptol: Sequence[float | None] = ()  # the share of the elements that may miss
    atol: Sequence[float | None] = ()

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
    wrong: Array | None = field(default=None, repr=False, compare=False)  # flat indices, if it has not passed


@dataclass(frozen=True)
class Overflow:
    """What the range of float32 does to each element of an output."""

    certain: Array  # the formula gives an infinity or a NaN in place of the result
    possible: Array  # it does so in some order of its sums and products
    drift: Array  # how far from the result it can end up and still be finite, as x / infinity is

    @staticmethod
    def nowhere(size: int) -> "Overflow":
        return Overflow(np.zeros(size, bool), np.zeros(size, bool), np.zeros(size))


class Doubts(Protocol):
    """What a correct kernel's arithmetic can do to an output, by flat index. It is asked only after a miss."""

    def overflow(self) -> Overflow: ...

    def ties(self) -> Iterator[Array]: ...

    def noise(self, of_inputs: bool = True) -> Iterator[Array]: ...


def rounded(values: Array, dtype: np.dtype[Any]) -> Array:
    """To the nearest value of an output's type. Whole numbers keep their own, so that none wraps or loses digits."""
    if not DataType.of(dtype).integral:
        return values.astype(dtype)
    return values if values.dtype.kind in "biu" or dtype.kind == "b" else np.rint(values)


def same(first: Array, second: Array) -> Array:
    return np.asarray((first == second) | ((first != first) & (second != second)))


@np.errstate(all="ignore")
def compare(
    actual: Array,
    expected: Array,
    precision: Precision,
    output: int,
    own: Tolerance | None,
    magnitudes: Callable[[], Array] | None = None,
    doubts: Doubts | None = None,
) -> Verdict:
    """`own` is the operator's tolerance for this output. It replaces the rule's.

    For an output that is a sum, `magnitudes` gives the sums of the magnitudes of its terms.
    """
    name = actual.dtype.name
    rule, errors = _rule(name, precision, output, own), _Errors(actual, expected)
    sizes = np.abs(expected, dtype=np.float64)
    peak = float(sizes.max(initial=0, where=np.isfinite(sizes)))
    finest = _for_small_values(rule, name, peak)
    if magnitudes and precision.rule == "element" and not own and name in _STANDARDS:
        rule, finest = (
            replace(each, words=f"{each.words} + {_FLOAT32_ULP:.3g} x sum|terms|") for each in (rule, finest)
        )
        if finest.suspects(errors).any():
            # A backward error: the sum is right for terms that are each off by one float32 ulp.
            errors.allowance += np.nan_to_num(_FLOAT32_ULP * magnitudes().ravel()[errors.places], posinf=0)
    if doubts and (suspects := finest.suspects(errors)).any():
        errors.set_aside(suspects, doubts.overflow(), finest.tolerance.relative)
    if precision.rule != "exact":
        errors.forgive_ties(finest.suspects(errors), doubts.ties() if doubts else iter(()))
    errors.forgive_noise(rule.only_over_cap(errors), doubts.noise(of_inputs=False) if doubts else iter(()))
    verdict = rule.judge(errors)
    if not verdict.passed or finest == rule:
        return verdict
    room = rule.tolerance.absolute - finest.tolerance.absolute
    errors.allow_flushing(_STANDARDS[name].smallest_normal, peak, room)
    errors.allow_noise(finest.tolerance, room, doubts.noise() if doubts else iter(()))
    finer = finest.judge(errors)
    return replace(finer, rule=rule.words) if finer.passed else finer


class _Errors:
    """The elements that are not the reference, rounded to the output's type."""

    def __init__(self, actual: Array, expected: Array) -> None:
        actual, expected = actual.ravel(), expected.ravel()
        # Rounding lets an overflow to infinity pass.
        nearest = rounded(expected, actual.dtype)
        self.total, self.unjudged = actual.size, 0
        self.places: Array = np.flatnonzero((actual != nearest) & ~((actual != actual) & (expected != expected)))
        self.got, self.nearest = actual[self.places], nearest[self.places]
        self.wanted: Array = expected[self.places].astype(np.float64)
        size = np.abs(self.got.astype(np.float64) - self.wanted)
        self.size = np.where(np.isnan(size), np.inf, size)
        self.allowance: Array = np.zeros(len(size))  # on top of a tolerance

    def excess(self, tolerance: Tolerance) -> Array:
        """In tolerances, so an element misses above 1."""
        excess = self.size / (tolerance.absolute + self.allowance + tolerance.relative * np.abs(self.wanted))
        return np.where(np.isnan(excess), np.inf, excess)

    def set_aside(self, suspects: Array, overflow: Overflow, relative: float) -> None:
        """Where only some orders overflow, a value that none of them gives is still wrong."""
        drift = overflow.drift[self.places]
        lost = overflow.certain[self.places] | (overflow.possible[self.places] & ~np.isfinite(self.got))
        lost |= (drift > 0) & (self.size <= drift * (1 + max(relative, TIE_WIDTH)))
        self.unjudged = int(np.count_nonzero(lost & suspects))
        self._drop(lost & suspects)

    def forgive_ties(self, suspects: Array, outcomes: Iterator[Array]) -> None:
        """An element one step off is right if errors of float32's size make the reference round to it as well."""
        dtype = self.got.dtype
        if dtype.kind in "iu":
            neighbours = suspects & (np.abs(self.got.astype(np.float64) - self.nearest) == 1)
            unrounded = self.wanted != self.nearest
        elif dtype.kind != "b" and dtype.itemsize < 4:
            got, nearest = (each.view(f"u{dtype.itemsize}").astype(int) for each in (self.got, self.nearest))
            neighbours, unrounded = suspects & (np.abs(got - nearest) == 1), np.isfinite(self.wanted)
        else:
            return
        tied = np.zeros(len(self.places), bool)
        for factor in (1 - TIE_WIDTH, 1 + TIE_WIDTH):
            tied |= unrounded & (rounded(self.wanted * factor, dtype) == self.got)
        while (neighbours & ~tied).any() and (outcome := next(outcomes, None)) is not None:
            tied |= rounded(outcome[self.places], dtype) == self.got
        self._drop(neighbours & tied)

    def forgive_noise(self, suspects: Array, estimates: Iterator[Array]) -> None:
        """Large terms that cancel leave an error that is above any fixed cap, in the reference as in the kernel."""
        explained = np.zeros(len(self.places), bool)
        while (suspects & ~explained).any() and (noise := next(estimates, None)) is not None:
            explained |= self.size <= noise[self.places]
        self._drop(suspects & explained)

    def allow_flushing(self, smallest_normal: float, peak: float, most: float) -> None:
        """Subnormals may become 0, unless they are all that the output has."""
        if peak >= smallest_normal:
            self.allowance += min(smallest_normal, most) * ((self.got == 0) & (self.size < smallest_normal))

    def allow_noise(self, tolerance: Tolerance, most: float, estimates: Iterator[Array]) -> None:
        """An output that is small because its terms cancel keeps their rounding error."""
        base = self.allowance
        while (self.excess(tolerance) > 1).any() and (noise := next(estimates, None)) is not None:
            self.allowance = np.maximum(self.allowance, base + np.minimum(noise[self.places], most))

    def _drop(self, dropped: Array) -> None:
        columns = (self.places, self.got, self.nearest, self.wanted, self.size, self.allowance)
        self.places, self.got, self.nearest, self.wanted, self.size, self.allowance = (
            each[~dropped] for each in columns
        )


@dataclass(frozen=True)
class _Rule:
    tolerance: Tolerance
    words: str
    share: float = 0  # of the elements, which may miss
    capped_by: _Standard | None = None
    mean_limit: float | None = None

    def suspects(self, errors: _Errors) -> Array:
        return np.asarray((errors.excess(self.tolerance) > 1) | self._intolerable(errors))

    def only_over_cap(self, errors: _Errors) -> Array:
        return np.asarray((errors.excess(self.tolerance) <= 1) & self._intolerable(errors))

    def _intolerable(self, errors: _Errors) -> Array:
        """The misses that no share covers: a NaN or an infinity on one side only, and an error above the cap."""
        if self.capped_by is None:
            return np.asarray(np.isinf(errors.size))
        ulps = np.ldexp(1.0, np.frexp(errors.wanted)[1] - 1 - self.capped_by.fraction_bits)
        return np.asarray(errors.size > np.maximum(self.capped_by.cap, _CAP_ULPS * ulps))

    def judge(self, errors: _Errors) -> Verdict:
        judged = errors.total - errors.unjudged
        if not len(errors.places):
            return Verdict(True, self.words, judged=judged, unjudged=errors.unjudged)
        excess = errors.excess(self.tolerance)
        misses = int(np.count_nonzero(excess > 1))
        passed = misses <= self.share * judged and not self._intolerable(errors).any()
        if self.mean_limit is not None:
            passed &= bool(np.nansum(errors.size / (np.abs(errors.wanted) + 1e-7)) < self.mean_limit * judged)
        blamed = self._intolerable(errors) if not misses else excess > 1
        worst = int(errors.places[np.where(blamed | ~blamed.any(), excess, -1).argmax()])
        wrong = None if passed else errors.places[excess > 1] if misses else np.array([worst])
        return Verdict(passed, self.words, misses if passed else max(misses, 1), worst, judged, errors.unjudged, wrong)


def _rule(name: str, precision: Precision, output: int, own: Tolerance | None) -> _Rule:
    standard = _STANDARDS.get(name)
    if precision.rule == "exact" or own or standard is None or precision.rule == "element":
        tolerance = EXACT if precision.rule == "exact" else own or Tolerance.of(DataType(name))
        return _Rule(tolerance, f"every {name} element {tolerance}")
    if precision.rule == "mixed":
        words = f"mixed: 99% of the {name} elements {standard.element}, and no error above {standard.cap:g} or 32 ulps"
        return _Rule(standard.element, words, _MIXED_SHARE, capped_by=standard)
    if precision.rule == "close":
        defaults = ((precision.rtol, standard.close), (precision.ptol, standard.close), (precision.atol, 1e-8))
        stated = ((given[min(output, len(given) - 1)] if given else None, default) for given, default in defaults)
        rtol, ptol, atol = (default if figure is None else figure for figure, default in stated)
        tolerance = Tolerance(rtol, atol)
        return _Rule(tolerance, f"close: all but {ptol:g} of the {name} elements {tolerance}", ptol)
    limit = standard.mean_relative
    words = f"relative: the mean relative error below {limit:.3g}, and the largest below 10 times that"
    return _Rule(Tolerance(10 * limit, 1e-6 * limit), words, mean_limit=limit)


def _for_small_values(rule: _Rule, name: str, peak: float) -> _Rule:
    """The absolute tolerance suits values near 1. It is never more than the relative one of the largest element."""
    if not rule.tolerance.scaled or name not in _STANDARDS:
        return rule
    finest_step = _STANDARDS[name].smallest_normal * 2.0 ** -_STANDARDS[name].fraction_bits
    absolute = max(min(rule.tolerance.relative, _MOST_OF_PEAK) * peak, finest_step, _FLOAT32_SMALLEST_NORMAL)
    if absolute >= rule.tolerance.absolute:
        return rule
    finer = replace(rule.tolerance, absolute=absolute)
    words = rule.words.replace(str(rule.tolerance), str(finer))
    return replace(rule, tolerance=finer, words=f"as no expected value is above {peak:.3g}, {words}")
