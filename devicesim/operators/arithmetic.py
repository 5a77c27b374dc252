"""Arrays that make a NumPy formula work each of its steps in another arithmetic.

They pass through indexing, `astype` and NumPy's functions. A formula that leaves NumPy, say for torch, goes on with
plain values.
"""

import enum
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..dtypes import Array

FLOAT32_BITS = 24
_LARGEST, _SMALLEST_NORMAL = float(np.finfo(np.float32).max), 2.0**-126
# By Hoeffding's bound, a random part of the terms strays further than this many of their norms once in 10^7 times.
_STRAY = 3
_SUMS_OF_PRODUCTS = (np.dot, np.vdot, np.inner, np.tensordot, np.einsum)

Fold = Callable[..., Any]  # of the operands, to the sum or product of their terms


class Arithmetic:
    """Every step in float64. Each method gets that result, and returns what the formula goes on with."""

    def step(self, result: Array) -> Array:
        return result

    def addition(self, result: Array, operands: Sequence[Array]) -> Array:
        return self.step(result)

    def sum(self, result: Array, add_up: Fold, operands: Sequence[Array]) -> Array:
        return self.step(result)

    def product(self, result: Array, add_up: Fold, factors: Array) -> Array:
        return self.step(result)

    def applied_to(self, data: Array) -> Array:
        array = data.view(_Operand)
        array.arithmetic = self
        return array


class Float32Precision(Arithmetic):
    """The digits of float32, and the range of float64."""

    def step(self, result: Array) -> Array:
        fraction, exponent = np.frexp(result)
        return np.asarray(np.ldexp(np.rint(np.ldexp(fraction, FLOAT32_BITS)), exponent - FLOAT32_BITS))


@dataclass(frozen=True)
class NoisySums(Arithmetic):
    """Each addition is off by a rounding of its terms, also where this data happens to add up exactly."""

    rng: np.random.Generator
    rounding: float  # of one addition; a long sum is taken to be kept in float32

    def addition(self, result: Array, operands: Sequence[Array]) -> Array:
        return self._moved(result, self.rounding * np.maximum(*map(np.abs, operands)))

    def sum(self, result: Array, add_up: Fold, operands: Sequence[Array]) -> Array:
        return self._moved(result, 2.0 ** (1 - FLOAT32_BITS) * add_up(*map(np.abs, operands)))

    def _moved(self, result: Array, most: Array) -> Array:
        return np.asarray(result + _finite(most) * self.rng.uniform(-1, 1, result.shape))


class Mishap(enum.Enum):
    """What an unlucky order of its terms makes of a sum or a product."""

    NONE = enum.auto()
    INFINITY = enum.auto()  # a partial result overflows
    ZERO = enum.auto()  # a partial product underflows
    NAN = enum.auto()  # either then meets its opposite


@dataclass(frozen=True)
class Float32Range(Arithmetic):
    """The range of float32, and the digits of float64. `mishap` befalls every sum and product that it can."""

    mishap: Mishap

    def step(self, result: Array) -> Array:
        size = np.abs(result)
        return np.where(size > _LARGEST, result * np.inf, np.where(size < _SMALLEST_NORMAL, result * 0, result))

    def sum(self, result: Array, add_up: Fold, operands: Sequence[Array]) -> Array:
        if self.mishap in (Mishap.INFINITY, Mishap.NAN):
            lowest, highest = _partial_sums(add_up, [_finite(each) for each in operands])
            lost = np.nan if self.mishap is Mishap.NAN else np.inf
            result = np.where((np.maximum(-lowest, highest) > _LARGEST) & ~np.isnan(result), lost, result)
        return self.step(result)

    def product(self, result: Array, add_up: Fold, factors: Array) -> Array:
        lowest, highest = _partial_sums(add_up, [_finite(np.log(np.abs(factors)))])
        zero, infinite, nan = (add_up(1.0 * each) > 0 for each in (factors == 0, np.isinf(factors), np.isnan(factors)))
        overflows, underflows = infinite | (highest > np.log(_LARGEST)), zero | (lowest < np.log(_SMALLEST_NORMAL))
        mishaps: dict[Mishap, tuple[Any, Any]] = {
            Mishap.NONE: (np.False_, 0),
            Mishap.INFINITY: (overflows & ~zero, np.copysign(np.inf, result)),
            Mishap.ZERO: (underflows & ~infinite, 0),
            Mishap.NAN: (overflows & underflows, np.nan),
        }
        befalls, lost = mishaps[self.mishap]
        return self.step(np.where(befalls & ~nan, lost, result))


def _finite(values: Array) -> Array:
    return np.where(np.isfinite(values), values, 0)


def _partial_sums(add_up: Fold, operands: Sequence[Array]) -> tuple[Array, Array]:
    """How low and how high one can get. A kernel does not sort its terms, so many small ones never all line up."""
    total, magnitudes = add_up(*operands), add_up(*map(np.abs, operands))
    stray = _STRAY * np.sqrt(add_up(*map(np.square, operands)))
    return (
        np.maximum((total - magnitudes) / 2, np.minimum(total, 0) - stray),
        np.minimum((total + magnitudes) / 2, np.maximum(total, 0) + stray),
    )


class _Operand(np.ndarray[Any, Any]):
    arithmetic: Arithmetic

    def __array_finalize__(self, source: Any) -> None:
        self.arithmetic = getattr(source, "arithmetic", Arithmetic())

    def astype(self, dtype: Any, *arguments: Any, **keywords: Any) -> Any:
        """Golden functions cast to float32 to say what they work in, and here the arithmetic says that."""
        if self.dtype == np.float64 and np.dtype(dtype) == np.float32:
            return self._kept(np.array(self.arithmetic.step(np.asarray(self))))
        return super().astype(dtype, *arguments, **keywords)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        keywords = {name: _plain(value) for name, value in keywords.items()}
        if method == "at" or ufunc.nout > 1:
            return self._kept(getattr(ufunc, method)(*map(_plain, inputs), **keywords))
        (target,) = keywords.pop("out", (None,))
        if keywords.get("dtype") is not None and _is_float(np.dtype(keywords["dtype"])):
            keywords["dtype"] = np.float64
        chosen = keywords.pop("where", True) if method == "__call__" else True
        operands = [_widened(each) for each in inputs]
        result = np.asarray(getattr(ufunc, method)(*operands, **keywords))
        if result.dtype == np.float64:
            result = self._worked(result, ufunc, method, operands, keywords)
        if target is not None:
            np.copyto(target, result, "unsafe", chosen)
        return self._kept(result if target is None else target)

    def _worked(self, result: Array, ufunc: np.ufunc, method: str, operands: list[Any], keywords: Any) -> Array:
        if ufunc is np.matmul:
            return self.arithmetic.sum(result, lambda *each: np.matmul(*each, **keywords), operands)
        if method in ("reduce", "accumulate", "reduceat") and ufunc in (np.add, np.multiply):
            axes = {name: value for name, value in keywords.items() if name != "initial"}

            def add_up(terms: Array) -> Any:
                return getattr(np.add, method)(terms, *operands[1:], **axes)

            if ufunc is np.add:
                return self.arithmetic.sum(result, add_up, operands[:1])
            return self.arithmetic.product(result, add_up, operands[0])
        if method == "__call__" and ufunc in (np.add, np.subtract):
            return self.arithmetic.addition(result, operands)
        return self.arithmetic.step(result)

    def __array_function__(self, function: Any, types: Any, arguments: Any, keywords: Any) -> Any:
        if function not in _SUMS_OF_PRODUCTS or "out" in keywords:
            return self._kept(super().__array_function__(function, types, arguments, keywords))

        def add_up(*operands: Array) -> Any:
            others = iter(operands)
            return function(*(next(others) if isinstance(each, np.ndarray) else each for each in arguments), **keywords)

        operands = [_widened(each) for each in arguments if isinstance(each, np.ndarray)]
        result = np.asarray(add_up(*operands))
        return self._kept(self.arithmetic.sum(result, add_up, operands) if result.dtype == np.float64 else result)

    def _kept(self, value: Any) -> Any:
        return self.arithmetic.applied_to(value) if type(value) is np.ndarray else value


def _is_float(dtype: np.dtype[Any]) -> bool:
    return "float" in dtype.name


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return np.asarray(value) if isinstance(value, _Operand) else value


def _widened(value: Any) -> Any:
    is_float = isinstance(value, np.ndarray | np.generic) and _is_float(value.dtype)
    return np.asarray(value, np.float64) if is_float else _plain(value)
