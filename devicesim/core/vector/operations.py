"""What each element-wise instruction of `isa/elementwise.py` computes."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final

import numpy as np

from ...dtypes import Array, DataType
from ...isa.elementwise import ELEMENTWISE, Elementwise


@dataclass(frozen=True, eq=False, kw_only=True)
class Operation(Elementwise):
    compute: Callable[..., Any]  # of the sources, then the scalars, then the old destination if `reads_target`

    @functools.cached_property
    def ufunc(self) -> np.ufunc | None:
        """`compute`, if it can write its result in place."""
        return self.compute if isinstance(self.compute, np.ufunc) else None

    @functools.cached_property
    def simple_types(self) -> dict[int, set[DataType]]:
        """By architecture: the types for which it only maps sources to a destination of the same type."""
        simple = not (self.reads_target or self.shifts or self.bitwise)
        return {chip: {one for one, other in each if simple and one is other} for chip, each in self.types.items()}


def _rounded_once(function: Callable[..., Any]) -> Callable[..., Any]:
    """In float64, so that the result does not depend on the host's SIMD library."""
    return lambda values: function(values.astype(np.float64))


def _bits(values: Array) -> Array:
    return values.view(f"u{values.itemsize}")


def _larger(left: Array, right: Array) -> Any:
    """0 is larger than -0, whatever the host makes of it."""
    result = np.maximum(left, right)
    if result.dtype.kind in "iu" or (_bits(result) != 1 << 8 * result.itemsize - 1).all():
        return result
    return np.where(left == right, _bits(left) & _bits(right), _bits(result)).view(result.dtype)


def _smaller(left: Array, right: Array) -> Any:
    result = np.minimum(left, right)
    if result.dtype.kind in "iu" or _bits(result).all():
        return result
    return np.where(left == right, _bits(left) | _bits(right), _bits(result)).view(result.dtype)


def relu(values: Array) -> Any:
    return _larger(values, np.zeros(1, values.dtype))


def _multiply_add(left: Array, right: Array, addend: Array) -> Any:
    """The product is rounded to the destination's type first, as in the manual's example for FusedMulAdd."""
    return left.astype(addend.dtype, copy=False) * right.astype(addend.dtype, copy=False) + addend


def divide(left: Array, right: Array) -> Any:
    return left / right if left.dtype.kind not in "iu" else (left - np.fmod(left, right)) // right


_COMPUTE: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("add", "adds", "add_deq_relu"), np.add),
    "sub": np.subtract,
    **dict.fromkeys(("mul", "muls", "mul_cast"), np.multiply),
    **dict.fromkeys(("max", "maxs"), _larger),
    **dict.fromkeys(("min", "mins"), _smaller),
    "div": divide,
    **dict.fromkeys(("add_relu", "add_relu_cast"), lambda a, b: relu(a + b)),
    **dict.fromkeys(("sub_relu", "sub_relu_cast"), lambda a, b: relu(a - b)),
    "bitwise_and": np.bitwise_and,
    "bitwise_or": np.bitwise_or,
    "bitwise_not": np.invert,
    "shift_left": np.left_shift,
    "shift_right": np.right_shift,
    "abs": np.abs,
    "relu": relu,
    "leaky_relu": lambda x, slope: np.where(np.signbit(x), x * slope, x),
    "exp": _rounded_once(np.exp),
    "ln": _rounded_once(np.log),
    "sqrt": np.sqrt,
    "rsqrt": _rounded_once(lambda x: 1 / np.sqrt(x)),
    "reciprocal": lambda x: divide(np.ones_like(x), x if x.dtype.kind in "iu" else x.astype(np.float64)),
    **dict.fromkeys(("axpy", "mul_add_dst"), _multiply_add),
    "fused_mul_add": lambda a, b, old: _multiply_add(a, old, b),
    "fused_mul_add_relu": lambda a, b, old: relu(_multiply_add(a, old, b)),
    **dict.fromkeys(("duplicate", "copy"), lambda values: values),
    "shift_right_rounded": lambda x, bits: (x >> bits) + (x >> (bits - 1) & 1) * (bits > 0),
    "subs": np.subtract,
    "divs": divide,
    "ands": np.bitwise_and,
    "ors": np.bitwise_or,
    "neg": np.negative,
    "prelu": lambda x, slope: np.where(x < 0, x * slope, x),
    "abs_sub": lambda a, b: np.abs(a - b),
    "exp_sub": lambda a, b: np.exp((a.astype(np.float32) - b).astype(np.float64)),
    "shift_left_each": np.left_shift,
    "shift_right_each": np.right_shift,
}

OPERATIONS: Final = {row: Operation(**vars(row), compute=_COMPUTE[name]) for name, row in ELEMENTWISE.items()}
