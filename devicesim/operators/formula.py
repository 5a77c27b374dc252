"""What float32 can make of a reference's formula, found by working it again with other arithmetic and inputs.

Nothing here sees the kernel. A run that the reference refuses shows nothing, and so excuses nothing.
"""

import functools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..cases.case import Case
from ..cases.comparison import TIE_WIDTH, Overflow, rounded, same
from ..dtypes import Array, DataType
from ..errors import InputError
from .arithmetic import Arithmetic, Float32Precision, Float32Range, Mishap, NoisySums

LIKE_ERRORS = 4  # two orders of summation give errors within about this factor
# A kernel with a 16-bit output may round to that type on the way, which leaves such relative errors.
_ROUNDINGS = {"float16": 2.0**-9, "bfloat16": 2.0**-8}
_FAR = 2.0**-5  # inputs that are moved by so much no longer cancel
_SHARE_OF_FAR = 2.0**-6  # for a variance of constants, which grows as the square, about 80 roundings of its terms
_HUGE = 2.0**112  # it takes terms of about this size to make a float32 sum overflow
_TRIES = 8


@dataclass(frozen=True)
class Formula:
    """The reference of one output. All arrays that it returns are flat."""

    # Gets the type to give floating-point inputs, or None for the one that the reference is promised.
    evaluate: Callable[[Case, Mapping[str, Array], type | None], Array | None]
    case: Case
    inputs: Mapping[str, Array]
    expected: Array
    dtype: np.dtype[Any]  # the output's

    def overflow(self) -> Overflow:
        exact, own = self._exact, self._own
        overflow = Overflow.nowhere(self.expected.size)
        if exact is None or own is None:
            return overflow
        outcomes = [self._worked(Float32Range(mishap)) for mishap in Mishap]
        certain = self._breaks(outcomes[0]) | self._breaks(own)
        # This run has the reference's own order, and reaches into torch. But rounding alone can make a NaN too.
        possible = self._breaks(self.in_float32) & ~self._breaks(self._worked(Float32Precision()))
        possible |= self._one_sign_overflows(1) | self._one_sign_overflows(-1)
        drift = overflow.drift
        for outcome in outcomes:
            possible |= self._breaks(outcome)
            if outcome is not None:
                # A product can leave the range of float64 too, in one order and not in another.
                unbounded = np.isfinite(outcome) & ~np.isfinite(exact)
                drift = np.where(unbounded, np.inf, np.maximum(drift, _distance(outcome, exact)))
        # A caller may have brought expected values of its own.
        ours = same(own, self.expected.ravel())
        return Overflow(certain & ours, possible & ours, np.where(ours, drift, 0))

    def ties(self) -> Iterator[Array]:
        """The output after errors of a few float32 roundings, which tip an element that lies at a tie."""
        if self._own is None:
            return
        own = rounded(self._own, self.dtype)
        settled = ~same(own, rounded(self.expected.ravel(), self.dtype))
        if DataType.of(self.dtype).integral:
            settled |= self._only_cut(own)
        for outcome in self._nearby():
            if outcome is not None:
                yield np.where(settled, self.expected.ravel(), outcome)

    def noise(self, of_inputs: bool = True) -> Iterator[Array]:
        """Estimates of each element's rounding error, which is large beside it where terms cancel.

        Without `of_inputs` they are only those of the formula's own steps and sums, and so 0 for a copy.
        """
        if (exact := self._exact) is None:
            return
        yield LIKE_ERRORS * np.maximum(_distance(self._own, exact), _distance(self.in_float32, exact))
        rng, rounding = np.random.default_rng(0), _ROUNDINGS.get(self.dtype.name, TIE_WIDTH)
        for _ in range(_TRIES):
            yield _distance(self._worked(NoisySums(rng, rounding)), exact)
            if not of_inputs:
                continue
            shake = {name: rng.uniform(-1, 1, data.shape) for name, data in self._floats.items()}
            near, far = (_distance(self._shaken(shake, by), exact) for by in (rounding, _FAR))
            # What does not grow with the shake is a jump, such as a comparison that turns, and no rounding error.
            yield np.minimum(near, 2 * far * rounding / _FAR) + _SHARE_OF_FAR * far

    def is_random(self) -> bool:
        """Whether many elements differ between two runs on the same inputs, as for a generator with no seed."""
        first, second = self._own, self._run(self.case, self.inputs, None)
        if first is None or second is None or not first.size:
            return False
        return bool(np.isclose(first, second, rtol=1e-3, atol=0, equal_nan=True).mean() < 0.75)

    @functools.cached_property
    def in_float32(self) -> Array | None:
        return self._run(self.case, self.inputs, np.float32)

    @functools.cached_property
    def _own(self) -> Array | None:
        return self._run(self.case, self.inputs, None)

    @functools.cached_property
    def _exact(self) -> Array | None:
        """It differs from `_own` for a golden function, which works in the types of its inputs."""
        exact = self._worked(Arithmetic())
        return self._own if exact is None else exact

    def _breaks(self, outcome: Array | None) -> Array:
        """Where it is an infinity or a NaN that the exact result is not."""
        if outcome is None or self._exact is None:
            return np.zeros(self.expected.size, bool)
        outcome = rounded(outcome, self.dtype)
        return np.asarray(~np.isfinite(outcome) & ~same(outcome, rounded(self._exact, self.dtype)))

    def _one_sign_overflows(self, sign: int) -> Array:
        """Where huge inputs overflow without those that cancel them. This finds an unlucky order of a sum in torch."""
        opposed = {name: np.isfinite(data) & (sign * data < -_HUGE) for name, data in self._floats.items()}
        kept = {name: np.where(where, 0, self._floats[name]) for name, where in opposed.items() if where.any()}
        if kept:
            narrow = self._run(self.case, {**self.inputs, **kept}, np.float32)
            wide = self._wide(self.case, {name: Arithmetic().applied_to(data) for name, data in kept.items()})
            if narrow is not None and wide is not None:
                return np.asarray(np.isinf(narrow) & np.isfinite(wide))
        return np.zeros(self.expected.size, bool)

    def _only_cut(self, own: Array) -> Array:
        """Where a whole number is only cast or cut. No arithmetic can tip that, though it lies at a step of `floor`."""
        untouched = np.zeros(own.size, bool)
        for data in self._floats.values():
            if data.size == own.size and not (np.abs(data.ravel() - own) >= 1).any():
                untouched |= data.ravel() == own
        return untouched

    def _nearby(self) -> Iterator[Array | None]:
        yield self._worked(Float32Precision())
        rng, floats = np.random.default_rng(0), self._floats
        numbers = {name: value for name, value in self.case.attributes.items() if isinstance(value, float)}
        for attempt in range(_TRIES if floats or numbers else 0):
            wave = (rng.uniform(2**16, 2**18), rng.uniform(0, 2 * np.pi)) if attempt else (0, np.pi / 2)
            for by in (TIE_WIDTH, -TIE_WIDTH):
                if floats:
                    yield self._wide(self.case, {name: _warped(data, by, *wave) for name, data in floats.items()})
                # On their own, since an exponent that is no longer whole may spoil the run.
                if numbers and attempt < _TRIES // 2:
                    moved = {name: float(_warped(value, by, *wave)) for name, value in numbers.items()}
                    yield self._wide(replace(self.case, attributes={**self.case.attributes, **moved}), {})

    def _shaken(self, shake: Mapping[str, Array], by: float) -> Array | None:
        moved = {name: data * (1 + by * shake[name]) for name, data in self._floats.items()}
        return self._wide(self.case, moved) if moved else None

    @functools.cached_property
    def _floats(self) -> dict[str, Array]:
        return {
            name: data.astype(np.float64) for name, data in self.inputs.items() if not DataType.of(data.dtype).integral
        }

    def _worked(self, arithmetic: Arithmetic) -> Array | None:
        return self._wide(self.case, {name: arithmetic.applied_to(data.copy()) for name, data in self.inputs.items()})

    def _wide(self, case: Case, changed: Mapping[str, Array]) -> Array | None:
        """Some golden functions take no float64."""
        inputs = {**self.inputs, **{name: np.asanyarray(data) for name, data in changed.items()}}
        outcome = self._run(case, inputs, np.float64)
        return self._run(case, inputs, np.float32) if outcome is None else outcome

    def _run(self, case: Case, inputs: Mapping[str, Array], floats: type | None) -> Array | None:
        try:
            outcome = self.evaluate(case, inputs, floats)
        except InputError:
            return None
        return outcome.ravel() if outcome is not None and outcome.size == self.expected.size else None


def _warped(values: Array | float, by: float, frequency: float, phase: float) -> Array:
    """Equal values stay equal and all keep their order, so an index or a comparison of inputs does not move."""
    return np.asarray(values * (1 + by * np.nan_to_num(np.sin(frequency * np.log(np.abs(values)) + phase))))


def _distance(outcome: Array | None, exact: Array) -> Array:
    """0 where either is not a finite number."""
    if outcome is None:
        return np.zeros(exact.size)
    return np.asarray(np.nan_to_num(np.abs(outcome.astype(np.float64) - exact), posinf=0))
