import functools
import itertools
import math
import operator
from fractions import Fraction

from tests.kit import A2, A950

from ..harness import DST, SRC0, SRC1, apply
from ..model import FLOATS, converted, larger, on_defined, rounded, saturated, size_of, smaller

F = "float16 float32"
ARITHMETIC, WIDE, SHIFTS = f"{F} int16 int32", "bfloat16 int64 uint64", "int16 uint16 int32 uint32"


def divide(a, b):
    if isinstance(a, int):
        return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) if b else 0
    if b == 0:
        return math.nan if a == 0 or a != a else math.copysign(math.inf, a) * math.copysign(1, b)
    return a / b


def root(x):
    return math.nan if x < 0 else math.sqrt(x)


def relu(x):
    return larger(x, type(x)(0))


# Operands (t a tensor, s the scalar, d the old destination), the model, A2's types, and some that the 950 adds.
# `fit` rounds to the destination's type.
CALLS = {
    "add": ("tt", operator.add, ARITHMETIC, f"{WIDE} int8"),
    "sub": ("tt", operator.sub, ARITHMETIC, f"{WIDE} uint8"),
    "mul": ("tt", operator.mul, ARITHMETIC, f"{WIDE} uint16"),
    "div": ("tt", divide, F, "int16 uint32 int64"),
    "max": ("tt", larger, ARITHMETIC, WIDE),
    "min": ("tt", smaller, ARITHMETIC, WIDE),
    "bitwise_and": ("tt", operator.and_, "int16 uint16", "uint8 int32 uint64"),
    "bitwise_or": ("tt", operator.or_, "int16 uint16", "int8 uint32"),
    "bitwise_not": ("t", operator.invert, "int16 uint16", "int32"),
    "abs": ("t", abs, F, "int8 int32"),
    "relu": ("t", relu, f"{F} int32", "int64"),
    "exp": ("t", lambda x: math.inf if x > 700 else math.exp(x), F, ""),
    "ln": ("t", lambda x: math.nan if x < 0 else math.log(x) if x else -math.inf, F, ""),
    "sqrt": ("t", root, F, ""),
    "rsqrt": ("t", lambda x: divide(1.0, root(x)), F, ""),
    "reciprocal": ("t", lambda x: divide(1.0, x), F, ""),
    "adds": ("ts", operator.add, ARITHMETIC, WIDE),
    "muls": ("ts", operator.mul, ARITHMETIC, WIDE),
    "maxs": ("ts", larger, ARITHMETIC, WIDE),
    "mins": ("ts", smaller, ARITHMETIC, WIDE),
    "leaky_relu": ("ts", lambda x, slope: x * slope if math.copysign(1, x) < 0 else x, F, ""),
    "shift_left": ("ts", operator.lshift, SHIFTS, "int64"),
    "shift_right": ("ts", operator.rshift, SHIFTS, "uint8"),
    "add_relu": ("ttf", lambda a, b, fit: relu(fit(a + b)), f"{F} int16", ""),
    "sub_relu": ("ttf", lambda a, b, fit: relu(fit(a - b)), f"{F} int16", ""),
    "axpy": ("tsdf", lambda x, a, old, fit: fit(x * a) + old, f"{F} float32<float16", WIDE),
    "mul_add_dst": ("ttdf", lambda a, b, old, fit: fit(a * b) + old, f"{F} float32<float16", "int64"),
    "fused_mul_add": ("ttdf", lambda a, b, old, fit: fit(a * old) + b, F, WIDE),
    "fused_mul_add_relu": ("ttdf", lambda a, b, old, fit: relu(fit(a * old) + b), F, ""),
    "add_relu_cast": ("tt", lambda a, b: relu(a + b), "float16<float32 int8<float16 int8<int16", ""),
    "sub_relu_cast": ("tt", lambda a, b: relu(a - b), "float16<float32 int8<float16 int8<int16", ""),
    "mul_cast": ("tt", operator.mul, "int8<float16 uint8<float16", ""),
}


DECISIVE = {"bitwise_and": 0, "bitwise_or": 255}


def apply_by_bytes(memory, form, function, dtype, places, decisive):
    """A written byte of one source may give the result whatever the other holds."""
    for repeat, lanes in enumerate(form.repeats()):
        for lane, byte in itertools.product(lanes, range(size_of(dtype))):
            target, *sources = (at + form.offset(index, dtype, repeat, lane) + byte for index, at in enumerate(places))
            given = [memory.get("uint8", each) for each in sources]
            memory.put("uint8", target, decisive if decisive in given else on_defined(function, *given))


class Unrounded(float):
    """A product, which is exact in a float. Its sum may not be."""

    def __add__(self, other):
        total = float(self) + other
        return Fraction(self) + Fraction(other) if math.isfinite(total) and total else total


def compute(memory, form, name, types, scalar=0, places=(DST, SRC0, SRC1), saturate=False, soc=A2):
    (shape, function, *_), (target, source) = CALLS[name], types
    tensors = shape.count("t")

    def element(*numbers):
        constant = [rounded(source, scalar)] * ("s" in shape)
        fit = [functools.partial(rounded, target)] * ("f" in shape)
        if soc == A950 and "mul_add" in name and target in FLOATS:  # the product is not rounded
            fit = [Unrounded]
        result = on_defined(function, *numbers[:tensors], *constant, *numbers[tensors:], *fit)
        result = on_defined(converted, target, result, "RINT") if name.endswith("cast") else rounded(target, result)
        return saturated(target, result) if saturate else result

    sources = [(places[index], source, index) for index in range(1, tensors + 1)]
    old = [(places[0], target, 0)] * ("d" in shape)
    either_zero = name[:3] in ("max", "min") or "relu" in name
    if name in DECISIVE:
        apply_by_bytes(memory, form, function, target, places, DECISIVE[name])
    else:
        apply(memory, form, element, (places[0], target, 0), sources + old, either_zero)
    if soc == A2 and name in ("rsqrt", "reciprocal"):
        for repeat, lanes in enumerate(form.repeats()):
            memory.estimates |= {places[0] + form.offset(0, target, repeat, lane): target for lane in lanes}


def signatures():
    """Each call, with a chip and the types of its destination and its sources."""
    for name, (*_, on_a2, on_950) in CALLS.items():
        for soc, listed in ((A2, on_a2), (A950, on_950)):
            for each in listed.split():
                yield name, soc, (each.split("<")[0], each.split("<")[-1])
