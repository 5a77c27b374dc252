"""Conversions between element types, with the hardware's rounding modes."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ...dtypes import Array, DataType, bfloat16, float32, int32, int64
from ...isa.casts import CASTS, CEIL, FLOOR, NONE, ODD, RINT, ROUND, TRUNC, Casts
from ...isa.element_types import Signatures
from ...isa.elementwise import OWN
from ...isa.enums import RoundMode
from .operations import Operation


def _half_away(values: Array) -> Any:
    whole = np.trunc(values)
    return np.where(np.abs(values - whole) >= 0.5, whole + np.sign(values), whole)


_TO_WHOLE: dict[RoundMode, Callable[[Array], Any]] = {
    FLOOR: np.floor,
    CEIL: np.ceil,
    ROUND: _half_away,
    TRUNC: np.trunc,
}


def convert(values: Array, target: DataType, mode: RoundMode) -> Array:
    source = DataType.of(values.dtype)
    if source.integral and target.integral:
        low, high = max(source.lowest, target.lowest), min(source.highest, target.highest)
        return values.astype(target.numpy) if source.name == "bool" else values.clip(low, high).astype(target.numpy)
    if not target.integral and target is not source:
        return _to_float(values, target, mode)
    whole: Array = _TO_WHOLE.get(mode, np.rint)(values.astype(np.float64))
    if not target.integral:
        return values if mode is NONE else np.where(values == 0, 0, whole).astype(target.numpy)  # -0 becomes 0
    # Casts to integers saturate, and NaN becomes 0.
    too_high = whole >= float(target.highest)
    result = np.where(np.isnan(whole) | too_high, 0, whole.clip(min=target.lowest)).astype(target.numpy)
    result[too_high] = target.highest
    return result


def plain_cast(values: Array, target: DataType) -> Array:
    """As in a kernel's own code. A float saturates; for a type of under 32 bits, as an int32 first (inferred)."""
    if target.integral and target.name != "bool" and not DataType.of(values.dtype).integral:
        values = convert(values, target if target.size >= int32.size else int32, TRUNC)
    return values.astype(target.numpy, copy=False)


def _to_float(values: Array, target: DataType, mode: RoundMode) -> Array:
    if target is bfloat16 and values.dtype == np.float64:
        # ml_dtypes may go by way of float32. An odd last bit there keeps what a second rounding needs.
        values = _to_float(values, float32, ODD)
    nearest = values.astype(target.numpy)
    if mode in (NONE, RINT):
        return nearest
    # In two parts, since float64 cannot hold every int64.
    low: Any = values & 0xFFFFFFFF if values.dtype == np.int64 else np.zeros_like(values)
    high = (values - low).astype(np.float64)

    def excess(candidates: Array) -> Any:
        return candidates.astype(np.float64) - high - low.astype(np.float64)

    error, negative = excess(nearest), high < 0
    above, below = error > 0, error < 0
    # The neighbour on the other side of the exact value.
    other = np.nextafter(nearest, np.where(below, np.inf, -np.inf).astype(target.numpy))
    takes_other = {
        FLOOR: above,
        CEIL: below,
        TRUNC: np.where(negative, below, above),
        ROUND: np.where(negative, above, below) & (excess(other) == -error),
        ODD: (above | below) & (nearest.view(f"u{target.size}") % 2 == 0),
    }[mode]
    return np.where(takes_other, other, nearest)


@functools.lru_cache(maxsize=256)
def cast_operation(target: DataType, source: DataType, mode: RoundMode, scale: float | None = None) -> Operation:
    """`scale` is the dequantisation factor, which the cast from int32 to float16 applies."""

    def signatures(casts: Casts) -> Signatures:
        listed = any(source is given and target in targets and mode in modes for given, targets, modes in casts)
        return frozenset([(target, source)] * listed)

    def compute(values: Array) -> Array:
        return convert(values, target, mode) if scale is None else convert(values * np.float64(scale), target, RINT)

    types = {architecture: signatures(casts) for architecture, casts in CASTS.items()}
    return Operation(f"cast with {mode.name}", "Cast", OWN, types, compute=compute)


@functools.lru_cache(maxsize=256)
def fused_cast_operation(operation: Operation, target: DataType, scale: float | None = None) -> Operation:
    """With a `scale` the result is dequantised, and then negative values become 0."""

    def fused(left: Array, right: Array) -> Array:
        if scale is None:
            return convert(operation.compute(left.astype(np.float64), right.astype(np.float64)), target, RINT)
        return convert(np.maximum(operation.compute(left, right) * np.float64(scale), 0), target, RINT)

    return replace(operation, compute=fused)


@functools.lru_cache(maxsize=256)
def wrapping_cast(operation: Operation, target: DataType, mode: RoundMode) -> Operation:
    """The same cast to an integer type, but it keeps the low bits of what does not fit."""
    return replace(operation, compute=lambda values: convert(values, int64, mode).astype(target.numpy))
