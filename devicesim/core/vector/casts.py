"""Conversions between element types, with the hardware's rounding modes."""

import functools
from collections.abc import Callable
from enum import IntEnum
from typing import Any

import numpy as np

from ...dtypes import (
    Array,
    DataType,
    bfloat16,
    float8_e4m3fn,
    float8_e5m2,
    float16,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
)
from .operations import Operation, Signature


class RoundMode(IntEnum):
    CAST_NONE = 0
    CAST_RINT = 1
    CAST_FLOOR = 2
    CAST_CEIL = 3
    CAST_ROUND = 4
    CAST_TRUNC = 5
    CAST_ODD = 6


NONE, RINT, FLOOR, CEIL, ROUND, TRUNC, ODD = RoundMode
_FIVE = (RINT, FLOOR, CEIL, ROUND, TRUNC)

# Source, targets and modes.
Casts = tuple[tuple[DataType, tuple[DataType, ...], tuple[RoundMode, ...]], ...]
CASTS_OF_910B: Casts = (
    (int8, (float16,), (NONE,)),
    (uint8, (float16,), (NONE,)),
    (float16, (float32,), (NONE,)),
    (bfloat16, (float32,), (NONE,)),
    (int16, (float32,), (NONE,)),
    (int32, (int16, int64), (NONE,)),
    (int64, (int32,), (NONE,)),
    (float32, (bfloat16, int16, int32, int64, float32), _FIVE),
    (float16, (int16, int32), _FIVE),
    (bfloat16, (int32,), _FIVE),
    (int64, (float32,), _FIVE),
    (float32, (float16,), (*_FIVE, NONE, ODD)),
    (float16, (int8, uint8), (*_FIVE, NONE)),
    (int16, (float16,), (*_FIVE, NONE)),
    (int32, (float32,), (*_FIVE, NONE)),
    (int32, (float16,), tuple(RoundMode)),  # it scales, and ignores the mode
)
# The 950's manual omits CAST_NONE from four of the pairs above. It is accepted, since it only means CAST_RINT there.
MORE_950_CASTS: Casts = (
    (int8, (int16, int32), (NONE,)),
    (uint8, (uint16, uint32), (NONE,)),
    (int16, (uint8, int32, uint32), (NONE,)),
    (uint16, (uint8, uint32), (NONE,)),
    (int32, (uint8, uint16), (NONE,)),
    (uint32, (uint8, int16, uint16), (NONE,)),
    (float8_e4m3fn, (float32,), (NONE,)),
    (float8_e5m2, (float32,), (NONE,)),
    (float32, (float8_e4m3fn, float8_e5m2), (RINT,)),
    (float16, (bfloat16,), _FIVE),
    (bfloat16, (float16,), _FIVE),
    (int64, (float64,), _FIVE),
    (float64, (bfloat16, float32), _FIVE),
    (float64, (int32, int64), (TRUNC,)),
)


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
        return values if mode is NONE else whole.astype(target.numpy)
    # Casts to integers saturate, and NaN becomes 0.
    too_high = whole >= float(target.highest)
    result = np.where(np.isnan(whole) | too_high, 0, whole.clip(min=target.lowest)).astype(target.numpy)
    result[too_high] = target.highest
    return result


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

    def signatures(casts: Casts) -> frozenset[Signature]:
        listed = any(source is given and target in targets and mode in modes for given, targets, modes in casts)
        return frozenset([(target, source)] * listed)

    def compute(values: Array) -> Array:
        return convert(values, target, mode) if scale is None else convert(values * np.float64(scale), target, RINT)

    return Operation(
        f"cast with {mode.name}", compute, signatures(CASTS_OF_910B), signatures(CASTS_OF_910B + MORE_950_CASTS)
    )


_RELU_CASTS = frozenset([(float16, float32), (int8, float16), (int8, int16)])
FUSED: dict[str, tuple[Callable[[Array, Array], Any], frozenset[Signature]]] = {
    "add_relu_cast": (lambda a, b: np.maximum(a + b, 0), _RELU_CASTS),
    "sub_relu_cast": (lambda a, b: np.maximum(a - b, 0), _RELU_CASTS),
    "mul_cast": (np.multiply, frozenset([(int8, float16), (uint8, float16)])),
    "add_deq_relu": (np.add, frozenset([(float16, int32)])),
}


@functools.lru_cache(maxsize=256)
def fused_cast_operation(name: str, target: DataType, scale: float | None = None) -> Operation:
    """With a `scale` the result is dequantised, and then negative values become 0."""
    compute, signatures = FUSED[name]

    def fused(left: Array, right: Array) -> Array:
        if scale is None:
            return convert(compute(left.astype(np.float64), right.astype(np.float64)), target, RINT)
        return convert(np.maximum(compute(left, right) * np.float64(scale), 0), target, RINT)

    return Operation(name, fused, signatures, signatures)
