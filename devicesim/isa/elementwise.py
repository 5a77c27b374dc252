"""The element-wise instructions, one row each. `core/vector/operations.py` says what each computes."""

from dataclasses import dataclass
from enum import Enum
from typing import Final

from ..dtypes import (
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
)
from .architectures import ARCH_910B, ARCH_950
from .element_types import (
    BYTES,
    FLOATS,
    INTEGERS,
    LONG,
    MOVABLE,
    WORDS,
    Signatures,
    Types,
    by_chip,
    only_on_950,
    same,
)


class Arguments(Enum):
    """What follows the destination. It decides which calls are generated."""

    UNARY = "a tensor"
    BINARY = "two tensors"
    MIXED = "two tensors, whose type may differ from the destination's"
    CONVERTED = "two tensors, whose result is converted"
    WITH_SCALAR = "a tensor and a scalar"
    MIXED_WITH_SCALAR = "a tensor and a scalar, whose type may differ from the destination's"
    OWN = "others, so its calls are written out"


@dataclass(frozen=True, eq=False)
class Elementwise:
    name: str  # pyasc's
    cpp: str
    arguments: Arguments
    types: Types
    cycles: tuple[int, int] = (1, 1)  # a repeat, for 16-bit and for wider types
    reads_target: bool = False
    accumulates: bool = False  # the destination may lie on the second source if either has repeat stride 0
    bitwise: bool = False
    decisive_bit: int | None = None  # in one source, it gives the result whatever the other has
    shifts: bool = False
    repeats_any_width: bool = False  # most operations take 8-bit and 64-bit types only in the count form
    max_repeat_stride: int = 255


UNARY, BINARY, MIXED, CONVERTED, WITH_SCALAR, MIXED_WITH_SCALAR, OWN = Arguments
_UNSIGNED = same(uint16, uint32)
_WIDE = same(bfloat16) | LONG
_WIDENING = FLOATS | {(float32, float16)}
_RELU_SUMS = by_chip(FLOATS | same(int16), LONG)
_RELU_CASTS = by_chip(frozenset([(float16, float32), (int8, float16), (int8, int16)]))
_LOGICAL = by_chip(same(int16, uint16), INTEGERS)
_SLOW, _TWO_STEPS = (4, 2), (2, 2)


def _arithmetic(more_on_950: Signatures = frozenset()) -> Types:
    return by_chip(FLOATS | same(int16, int32), _WIDE | more_on_950)


_ROWS = (
    Elementwise("add", "Add", BINARY, _arithmetic(BYTES | _UNSIGNED), accumulates=True),
    Elementwise("sub", "Sub", BINARY, _arithmetic(BYTES | _UNSIGNED), accumulates=True),
    Elementwise("mul", "Mul", BINARY, _arithmetic(_UNSIGNED), accumulates=True),
    Elementwise("max", "Max", BINARY, _arithmetic(BYTES | _UNSIGNED), accumulates=True),
    Elementwise("min", "Min", BINARY, _arithmetic(BYTES | _UNSIGNED), accumulates=True),
    Elementwise("adds", "Adds", WITH_SCALAR, _arithmetic(BYTES)),
    Elementwise("muls", "Muls", WITH_SCALAR, _arithmetic()),
    Elementwise("maxs", "Maxs", WITH_SCALAR, _arithmetic(BYTES)),
    Elementwise("mins", "Mins", WITH_SCALAR, _arithmetic(BYTES)),
    Elementwise("div", "Div", BINARY, by_chip(FLOATS, WORDS | LONG), _SLOW),
    Elementwise("add_relu", "AddRelu", BINARY, _RELU_SUMS, accumulates=True),
    Elementwise("sub_relu", "SubRelu", BINARY, _RELU_SUMS, accumulates=True),
    Elementwise("bitwise_and", "And", BINARY, _LOGICAL, bitwise=True, decisive_bit=0),
    Elementwise("bitwise_or", "Or", BINARY, _LOGICAL, bitwise=True, decisive_bit=1),
    Elementwise("bitwise_not", "Not", UNARY, by_chip(same(int16, uint16), INTEGERS | FLOATS), bitwise=True),
    Elementwise("shift_left", "ShiftLeft", WITH_SCALAR, by_chip(WORDS, INTEGERS), shifts=True),
    Elementwise("shift_right", "ShiftRight", WITH_SCALAR, by_chip(WORDS, INTEGERS), shifts=True),
    Elementwise("abs", "Abs", UNARY, by_chip(FLOATS, same(int8, int16, int32, int64))),
    Elementwise("relu", "Relu", UNARY, by_chip(FLOATS | same(int32), same(int64))),
    Elementwise("leaky_relu", "LeakyRelu", WITH_SCALAR, by_chip(FLOATS)),
    Elementwise("exp", "Exp", UNARY, by_chip(FLOATS), _SLOW),
    Elementwise("ln", "Ln", UNARY, by_chip(FLOATS), _SLOW),
    Elementwise("sqrt", "Sqrt", UNARY, by_chip(FLOATS), _SLOW),
    Elementwise("rsqrt", "Rsqrt", UNARY, by_chip(FLOATS)),
    Elementwise("reciprocal", "Reciprocal", UNARY, by_chip(FLOATS, LONG)),
    Elementwise("axpy", "Axpy", MIXED_WITH_SCALAR, by_chip(_WIDENING, _WIDE), _TWO_STEPS, reads_target=True),
    Elementwise("mul_add_dst", "MulAddDst", MIXED, by_chip(_WIDENING, LONG), _TWO_STEPS, reads_target=True),
    Elementwise("fused_mul_add", "FusedMulAdd", BINARY, by_chip(FLOATS, _WIDE), _TWO_STEPS, reads_target=True),
    Elementwise("fused_mul_add_relu", "FusedMulAddRelu", BINARY, by_chip(FLOATS, LONG), _TWO_STEPS, reads_target=True),
    Elementwise("duplicate", "Duplicate", OWN, by_chip(MOVABLE, INTEGERS | same(float8_e4m3fn, float8_e5m2))),
    Elementwise("copy", "Copy", OWN, by_chip(MOVABLE, INTEGERS), repeats_any_width=True, max_repeat_stride=4095),
    Elementwise("add_relu_cast", "AddReluCast", CONVERTED, _RELU_CASTS),
    Elementwise("sub_relu_cast", "SubReluCast", CONVERTED, _RELU_CASTS),
    Elementwise("mul_cast", "MulCast", CONVERTED, by_chip(frozenset([(int8, float16), (uint8, float16)]))),
    Elementwise("add_deq_relu", "AddDeqRelu", CONVERTED, by_chip(frozenset([(float16, int32)]))),
    Elementwise(
        "shift_right_rounded", "ShiftRight", OWN, {ARCH_910B: same(int16, int32), ARCH_950: frozenset()}, shifts=True
    ),
    Elementwise("subs", "Subs", OWN, only_on_950(FLOATS | same(int16, int32) | _WIDE)),
    Elementwise("divs", "Divs", OWN, only_on_950(FLOATS | LONG), _SLOW),
    Elementwise("ands", "Ands", OWN, only_on_950(same(int16, uint16) | LONG)),
    Elementwise("ors", "Ors", OWN, only_on_950(same(int16, uint16) | LONG)),
    Elementwise("neg", "Neg", OWN, only_on_950(FLOATS | same(int8, int16, int32, int64))),
    Elementwise("prelu", "Prelu", OWN, only_on_950(FLOATS)),
    Elementwise("abs_sub", "AbsSub", OWN, only_on_950(FLOATS)),
    Elementwise("exp_sub", "ExpSub", OWN, only_on_950(_WIDENING), _SLOW),
    Elementwise("shift_left_each", "ShiftLeft", OWN, only_on_950(INTEGERS)),
    Elementwise("shift_right_each", "ShiftRight", OWN, only_on_950(INTEGERS)),
)
ELEMENTWISE: Final = {row.name: row for row in _ROWS}
