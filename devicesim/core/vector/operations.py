"""The element-wise operations, one row each."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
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
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
)

# The type of the destination, and that of the sources.
Signature = tuple[DataType, DataType]


@dataclass(frozen=True, eq=False)
class Operation:
    name: str
    compute: Callable[..., Any]  # of the sources, then the scalars, then the old destination if `reads_target`
    on_910b: frozenset[Signature]
    on_950: frozenset[Signature]
    cycles: tuple[int, int] = (1, 1)  # a repeat, for 16-bit and for wider types
    reads_target: bool = False
    accumulates: bool = False  # the destination may lie on the second source if either has repeat stride 0
    bitwise: bool = False
    decisive_bit: int | None = None  # in one source, it gives the result whatever the other has
    shifts: bool = False
    repeats_any_width: bool = False  # most operations take 8-bit and 64-bit types only in the count form
    max_repeat_stride: int = 255

    @functools.cached_property
    def ufunc(self) -> np.ufunc | None:
        """`compute`, if it can write its result in place."""
        return self.compute if isinstance(self.compute, np.ufunc) else None

    @functools.cached_property
    def simple_types(self) -> list[set[DataType]]:
        """On the 950 and on the 910B: the types for which it only maps sources to a destination of the same type."""
        simple = not (self.reads_target or self.shifts or self.bitwise)
        return [{one for one, other in each if simple and one is other} for each in (self.on_950, self.on_910b)]


def same(*dtypes: DataType) -> frozenset[Signature]:
    return frozenset((dtype, dtype) for dtype in dtypes)


def _rounded_once(function: Callable[..., Any]) -> Callable[..., Any]:
    """In float64, so that the result does not depend on the host's SIMD library."""
    return lambda *arrays: function(*(array.astype(np.float64) for array in arrays))


def _relu(values: Array) -> Any:
    return np.maximum(values, np.zeros(1, values.dtype))


def _multiply_add(left: Array, right: Array, addend: Array) -> Any:
    """The product is rounded to the destination's type first, as in the manual's example for FusedMulAdd."""
    return left.astype(addend.dtype, copy=False) * right.astype(addend.dtype, copy=False) + addend


def divide(left: Array, right: Array) -> Any:
    return left / right if left.dtype.kind not in "iu" else (left - np.fmod(left, right)) // right


FLOATS = same(float16, float32)
_BYTES, _UNSIGNED, _LONG = same(int8, uint8), same(uint16, uint32), same(int64, uint64)
_ARITHMETIC = FLOATS | same(int16, int32)
_INTEGERS = same(int16, int32) | _BYTES | _UNSIGNED | _LONG
_WIDE_950 = same(bfloat16) | _LONG
_MOVABLE = same(int16, uint16, int32, uint32, float16, float32, bfloat16)
_MIXED = FLOATS | {(float32, float16)}
_RELU_SUMS = FLOATS | same(int16)
_SHIFTS = same(int16, uint16, int32, uint32)
_SLOW = (4, 2)


def _arithmetic(
    name: str, compute: Callable[..., Any], on_950: frozenset[Signature] = _BYTES | _UNSIGNED, accumulates: bool = False
) -> Operation:
    return Operation(name, compute, _ARITHMETIC, _ARITHMETIC | _WIDE_950 | on_950, accumulates=accumulates)


def _ternary(
    name: str, compute: Callable[..., Any], on_910b: frozenset[Signature], more: frozenset[Signature]
) -> Operation:
    return Operation(name, compute, on_910b, on_910b | more, (2, 2), reads_target=True)


_TABLE = (
    _arithmetic("add", np.add, accumulates=True),
    _arithmetic("sub", np.subtract, accumulates=True),
    _arithmetic("mul", np.multiply, _UNSIGNED, accumulates=True),
    _arithmetic("max", np.maximum, accumulates=True),
    _arithmetic("min", np.minimum, accumulates=True),
    _arithmetic("adds", np.add, _BYTES),
    _arithmetic("muls", np.multiply, frozenset()),
    _arithmetic("maxs", np.maximum, _BYTES),
    _arithmetic("mins", np.minimum, _BYTES),
    Operation("div", divide, FLOATS, FLOATS | (_INTEGERS - _BYTES), _SLOW),
    Operation("add_relu", lambda a, b: _relu(a + b), _RELU_SUMS, _RELU_SUMS | _LONG, accumulates=True),
    Operation("sub_relu", lambda a, b: _relu(a - b), _RELU_SUMS, _RELU_SUMS | _LONG, accumulates=True),
    Operation("bitwise_and", np.bitwise_and, same(int16, uint16), _INTEGERS, bitwise=True, decisive_bit=0),
    Operation("bitwise_or", np.bitwise_or, same(int16, uint16), _INTEGERS, bitwise=True, decisive_bit=1),
    Operation("bitwise_not", np.invert, same(int16, uint16), _INTEGERS, bitwise=True),
    Operation("shift_left", np.left_shift, _SHIFTS, _INTEGERS, shifts=True),
    Operation("shift_right", np.right_shift, _SHIFTS, _INTEGERS, shifts=True),
    Operation("abs", np.abs, FLOATS, FLOATS | same(int8, int16, int32, int64)),
    Operation("relu", _relu, FLOATS | same(int32), FLOATS | same(int32, int64)),
    Operation("leaky_relu", lambda x, slope: np.where(x < 0, x * slope, x), FLOATS, FLOATS),
    Operation("exp", _rounded_once(np.exp), FLOATS, FLOATS, _SLOW),
    Operation("ln", _rounded_once(np.log), FLOATS, FLOATS, _SLOW),
    Operation("sqrt", np.sqrt, FLOATS, FLOATS, _SLOW),
    Operation("rsqrt", _rounded_once(lambda x: 1 / np.sqrt(x)), FLOATS, FLOATS),
    Operation("reciprocal", _rounded_once(lambda x: 1 / x), FLOATS, FLOATS),
    _ternary("axpy", _multiply_add, _MIXED, _WIDE_950),
    _ternary("mul_add_dst", _multiply_add, _MIXED, _LONG),
    _ternary("fused_mul_add", lambda a, b, old: _multiply_add(a, old, b), FLOATS, _WIDE_950),
    _ternary("fused_mul_add_relu", lambda a, b, old: _relu(_multiply_add(a, old, b)), FLOATS, _LONG),
    Operation("duplicate", lambda scalar: scalar, _MOVABLE, _MOVABLE | _INTEGERS | same(float8_e4m3fn, float8_e5m2)),
    Operation(
        "copy", lambda values: values, _MOVABLE, _MOVABLE | _INTEGERS, repeats_any_width=True, max_repeat_stride=4095
    ),
)
OPERATIONS = {operation.name: operation for operation in _TABLE}
