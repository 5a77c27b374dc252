"""The operators' formulas. Floats come as float64, and integers wrap in their own type."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from devicesim.dtypes import Array

Formula = Callable[[Array, tuple[int, ...]], Any]


def _distinct(x: Array, axes: Sequence[int]) -> tuple[int, ...]:
    return tuple({axis % x.ndim for axis in axes}) if x.ndim else ()


def over_axes(formula: Formula) -> Callable[..., Any]:
    def reference(x: Array, axes: Array, keep_dims: bool, noop_with_empty_axes: bool = True) -> Any:
        return formula(x, _distinct(x, axes.ravel().tolist() or range(0 if noop_with_empty_axes else x.ndim)))

    return reference


def total(x: Array, axes: tuple[int, ...]) -> Any:
    return x.sum(axes, x.dtype)


def _count(x: Array, axes: tuple[int, ...]) -> Any:
    return np.prod([x.shape[axis] for axis in axes], dtype=np.float64)


def mean(x: Array, axes: tuple[int, ...]) -> Any:
    return x.sum(axes) / _count(x, axes)


def product(x: Array, axes: tuple[int, ...]) -> Any:
    return x.prod(axes, x.dtype)


def maximum(x: Array, axes: tuple[int, ...]) -> Any:
    return x.max(axes, initial=-np.inf if x.dtype.kind == "f" else np.iinfo(x.dtype).min)


def minimum(x: Array, axes: tuple[int, ...]) -> Any:
    return x.min(axes, initial=np.inf if x.dtype.kind == "f" else np.iinfo(x.dtype).max)


def log_sum_exp(x: Array, axes: tuple[int, ...]) -> Any:
    peaks = np.nan_to_num(x.max(axes, initial=-np.inf, keepdims=True), posinf=0, neginf=0)
    return np.log(np.exp(x - peaks).sum(axes, keepdims=True)) + peaks


def bias_add_grad(x: Array, data_format: str) -> Any:
    return total(np.moveaxis(x, 1 if data_format == "NCHW" else -1, 0), tuple(range(1, x.ndim)))


def dot(input_x: Array, input_y: Array) -> Any:
    return total(input_x * input_y, (0,))


def divergence(x: Array, target: Array, reduction: str, log_target: bool) -> Any:
    terms = np.exp(target) * (target - x) if log_target else target * (np.log(np.where(target == 0, 1, target)) - x)
    divisors = {"sum": 1, "mean": x.size, "batchmean": len(x) if x.ndim else 1}
    return terms if reduction == "none" else terms.sum() / divisors[reduction]


def variance(x: Array, dim: Sequence[int], correction: int, **_: Any) -> tuple[Any, Any]:
    axes = _distinct(x, dim or range(x.ndim))
    count = _count(x, axes)
    means = x.sum(axes, keepdims=True) / count
    return ((x - means) ** 2).sum(axes) / (max(count - correction, 0.0) if count else np.nan), means


def deviation(x: Array, **attributes: Any) -> tuple[Any, Any]:
    variances, means = variance(x, **attributes)
    return np.sqrt(variances), means
