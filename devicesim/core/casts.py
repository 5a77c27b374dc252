"""Conversions between element types, with the hardware's rounding modes."""

import functools
from collections.abc import Callable
from enum import IntEnum
from typing import Any

import numpy as np

from ..dtypes import Array, DataType, bfloat16, float16, float32, int8, int16, int32, int64, uint8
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

# Source, targets and modes. The 950 has more, and no list of them is at hand, so any cast is accepted there.
_A2_CASTS: tuple[tuple[DataType, tuple[DataType, ...], tuple[RoundMode, ...]], ...] = (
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
    (int32, (float32, float16), (*_FIVE, NONE)),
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
    nearest = values.astype(target.numpy)
    if mode in (NONE, RINT):
        return nearest
    wide: Any = np.longdouble if values.itemsize == 8 else np.float64
    exact, rounded = values.astype(wide), nearest.astype(np.float64).astype(wide)
    # The neighbour on the other side of the exact value.
    other = np.nextafter(nearest, np.where(exact > rounded, np.inf, -np.inf).astype(target.numpy))
    beyond = other.astype(np.float64).astype(wide)
    takes_other = {
        FLOOR: rounded > exact,
        CEIL: rounded < exact,
        TRUNC: np.abs(rounded) > np.abs(exact),
        ROUND: (np.abs(beyond - exact) == np.abs(rounded - exact)) & (np.abs(beyond) > np.abs(rounded)),
        ODD: nearest.view(f"u{target.size}") % 2 == 0,
    }[mode]
    return np.where(takes_other & (rounded != exact) & ~np.isnan(exact), other, nearest)


@functools.cache
def cast_operation(target: DataType, source: DataType, mode: RoundMode, scale: float = 1.0) -> Operation:
    """`scale` is the dequantisation factor, which the cast from int32 to float16 applies."""
    signature: frozenset[Signature] = frozenset([(target, source)])
    on_a2 = any(source is given and target in targets and mode in modes for given, targets, modes in _A2_CASTS)

    def compute(values: Array) -> Array:
        return convert(values if scale == 1 else values.astype(np.float64) * scale, target, mode)

    return Operation(f"cast with {mode.name}", compute, signature if on_a2 else frozenset(), signature)


_FUSED: dict[str, tuple[Callable[[Array, Array], Any], frozenset[Signature]]] = {
    "add_relu_cast": (
        lambda a, b: np.maximum(a + b, 0),
        frozenset([(float16, float32), (int8, float16), (int8, int16)]),
    ),
    "sub_relu_cast": (
        lambda a, b: np.maximum(a - b, 0),
        frozenset([(float16, float32), (int8, float16), (int8, int16)]),
    ),
    "mul_cast": (np.multiply, frozenset([(int8, float16), (uint8, float16)])),
}


@functools.cache
def fused_cast_operation(name: str, target: DataType) -> Operation:
    compute, signatures = _FUSED[name]

    def fused(left: Array, right: Array) -> Array:
        return convert(compute(left.astype(np.float64), right.astype(np.float64)), target, RINT)

    return Operation(name, fused, signatures, signatures)
