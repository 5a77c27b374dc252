import math
from fractions import Fraction

from tests.kit import A2, A950

from ..harness import DST, SRC0, SRC1, apply
from ..model import converted, on_defined, rounded, saturated, to_whole

FIVE = "RINT ROUND FLOOR CEIL TRUNC"
ON_A2 = {
    "NONE": "int8>float16 uint8>float16 float16>float32 bfloat16>float32 int16>float32 int32>int16 int32>int64 "
    "int64>int32",
    FIVE: "float32>bfloat16 float32>int16 float32>int32 float32>int64 float32>float32 float16>int16 float16>int32 "
    "bfloat16>int32 int64>float32",
    f"{FIVE} NONE": "float16>int8 float16>uint8 int16>float16 int32>float32",
    f"{FIVE} NONE ODD": "float32>float16",
}
ON_950 = {
    "NONE": "float8_e4m3fn>float32 float8_e5m2>float32 int8>int32 uint8>uint16 int16>uint8 int32>uint16 uint32>int16",
    "RINT": "float32>float8_e4m3fn float32>float8_e5m2",
    FIVE: "float16>bfloat16 bfloat16>float16 int64>float64 float64>bfloat16 float64>float32",
    "TRUNC": "float64>int32 float64>int64",
}


def listed(table):
    return [
        (*pair.split(">"), mode) for modes, pairs in table.items() for pair in pairs.split() for mode in modes.split()
    ]


CASTS = [(A2, *each) for each in listed(ON_A2)] + [(A950, *each) for each in listed(ON_950)]


def cast(number, source, target, mode):
    if source == target:
        return math.copysign(to_whole(number, mode), number or 1) if math.isfinite(number) else number
    return converted(target, number, mode)


def convert(memory, form, source, target, mode, saturate=False):
    def element(number):
        result = on_defined(cast, number, source, target, mode)
        return saturated(target, result) if saturate else result

    apply(memory, form, element, (DST, target, 0), [(SRC0, source, 1)])


def dequantize(memory, form, scale):
    exact = Fraction(rounded("float16", scale))
    apply(memory, form, lambda x: on_defined(exact.__mul__, x), (DST, "float16", 0), [(SRC0, "int32", 1)], True)


def add_deq_relu(memory, form, scale, target=DST):
    exact = Fraction(rounded("float16", scale))

    def fused(a, b):
        return max(0, rounded("int32", a + b) * exact)

    sources = [(SRC0, "int32", 1), (SRC1, "int32", 2)]
    apply(memory, form, lambda a, b: on_defined(fused, a, b), (target, "float16", 0), sources, True)
    for repeat, lanes in enumerate(form.repeats()):  # it works in its sources, and packs what it leaves there
        for lane in lanes:
            memory.spoil(SRC0 + 4 * (64 * repeat + lane), 4)
            memory.spoil(SRC1 + 2 * (64 * repeat + lane), 2)
