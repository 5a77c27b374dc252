"""Examples of the calls that compute lane by lane."""

import operator
from fractions import Fraction

import numpy as np

from .examples import TYPES, Example, registers, some, zeroed

FLOATS, INTEGERS = ("half", "float"), ("int8_t", "uint16_t", "int32_t", "int64_t", "uint64_t")


def by_lane(call, kind, compute, arguments="a, b", tag="", **more):
    """The destination starts as `c`. `compute` takes a, b and c."""

    def model(x):
        return zeroed(np.asarray(compute(*registers(x)[:3])).astype(x.dtype), some(x))

    return Example(f"{call} {kind}{tag}", kind, f"{call}(c, {arguments}, some); Keep(out, c)", model, **more)


def wide(compute):
    return lambda *operands: compute(*(each.astype(np.float64) for each in operands))


def fused(a, b, c):
    """Rounded once: the nearest of the type's own values to the exact result."""
    results = []
    for one, two, three in zip(a, b, c, strict=True):
        exact = Fraction(float(one)) * Fraction(float(two)) + Fraction(float(three))
        near = a.dtype.type(float(exact))
        around = [near, *(np.nextafter(near, a.dtype.type(end)) for end in (-np.inf, np.inf))]
        results.append(min(around, key=lambda each: abs(Fraction(float(each)) - exact)))
    return np.array(results)


def positive(kind):
    return lambda rng: rng.uniform(0.01, 50, 768 // TYPES[kind].itemsize).astype(TYPES[kind])


def quotient(a, b, _):
    return np.array([int(Fraction(int(one), int(two))) for one, two in zip(a, b, strict=True)], a.dtype)


def carried(x, subtracts):
    """The halves of 64-bit sums, whose low words are in a and b, and whose high words are both c."""
    a, b, c, _ = registers(x).astype(np.uint64)
    total = (operator.sub if subtracts else operator.add)(c << 32 | a, c << 32 | b)
    return np.array([total, total >> 32]).astype(np.uint32)


def pair(call, compute, kind="int64_t", arguments="y, z"):
    def model(x):
        return np.where(some(x, 4), compute(x[:64], x[64:]), x[:64] * 0)

    body = "Two<T> w, y, z; LoadAlign(y, in); LoadAlign(z, in + 64);"
    body += f"{call}(w, {arguments}, some); StoreAlign(out, w, all)"
    return Example(f"{call} on a pair of {kind}", kind, body, model)


def compared(mode, kind, compare):
    def model(x):
        a, b, *_ = registers(x)
        bits = np.zeros((2, 256), bool)
        bits[:, :: x.itemsize] = compare(a, b) & some(x), compare(a, 2) & some(x)
        return np.packbits(bits, bitorder="little")

    body = (
        f"Compare<T, CMPMODE::{mode}>(p, a, b, some); CompareScalar<T, CMPMODE::{mode}>(q, a, 2, some);"
        "StoreAlign(out, p); StoreAlign(out + N / 8, q)"
    )
    return Example(f"Compare {mode} {kind}", kind, body, model, lambda rng: rng.integers(0, 4, 96).astype(TYPES[kind]))


def subnormals(rng):
    return np.concatenate([np.full(64, 2.0**-120), np.full(128, 2.0**10)]).astype(np.float32)


SIMPLE = {"Add": np.add, "Sub": np.subtract, "Mul": np.multiply, "Max": np.maximum, "Min": np.minimum}
BITWISE = {"And": np.bitwise_and, "Or": np.bitwise_or, "Xor": np.bitwise_xor}
FUNCTIONS = {"Exp": np.exp, "Sqrt": np.sqrt, "Ln": np.log, "Log2": np.log2, "Log10": np.log10}
COMPARISONS = {"LT": operator.lt, "GT": operator.gt, "EQ": operator.eq, "LE": operator.le, "GE": operator.ge}
KEEPS_SUBNORMALS = "static constexpr DivSpecificMode MODE = {ZEROING, false, DivAlgo::PRECISION_0ULP_FTZ_FALSE};"

EXAMPLES = [
    *(
        by_lane(call, kind, lambda a, b, _, compute=compute: compute(a, b))
        for call, compute in SIMPLE.items()
        for kind in (*FLOATS, "bfloat16_t", "int8_t", "int32_t", "uint64_t")
    ),
    *(
        by_lane(f"{call}s", kind, lambda a, *_, compute=SIMPLE[call]: compute(a, a.dtype.type(3)), "a, 3")
        for call in ("Add", "Mul", "Max", "Min")
        for kind in ("half", "int64_t")
    ),
    *(by_lane(call, "uint16_t", lambda a, b, _, compute=compute: compute(a, b)) for call, compute in BITWISE.items()),
    *(
        by_lane(call, kind, wide(lambda a, *_, compute=compute: compute(a)), "a", given=positive(kind))
        for call, compute in FUNCTIONS.items()
        for kind in FLOATS
    ),
    *(by_lane("Div", kind, lambda a, b, _: a / b) for kind in FLOATS),
    *(by_lane("Div", kind, quotient) for kind in ("int32_t", "uint64_t")),
    by_lane("Div", "float", lambda a, *_: a * 0, tag=" flushes", given=subnormals),
    Example(
        "Div keeps subnormals",
        "float",
        KEEPS_SUBNORMALS + "Div<T, &MODE>(d, a, b, all); Keep(out, d)",
        lambda x: x[:64] / x[64:128],
        subnormals,
    ),
    *(by_lane("MulAddDst", kind, fused) for kind in (*FLOATS, "bfloat16_t")),
    by_lane("Mula", "int32_t", lambda a, b, c: a * b + c),
    *(by_lane("MulDstAdd", kind, lambda a, b, c: fused(c, a, b)) for kind in FLOATS),
    by_lane("Axpy", "float", lambda a, _, c: fused(a, np.full_like(a, 0.1), c), "a, 0.1f"),
    *(by_lane("Abs", kind, lambda a, *_: np.abs(a), "a") for kind in ("half", "int8_t")),
    *(by_lane("Neg", kind, lambda a, *_: -a, "a") for kind in ("float", "int64_t")),
    *(by_lane("Relu", kind, lambda a, *_: np.where(a > 0, a, 0), "a") for kind in ("float", "int32_t")),
    by_lane("Not", "int32_t", lambda a, *_: ~a, "a"),
    by_lane("AbsSub", "half", lambda a, b, _: np.abs(a - b)),
    by_lane("Prelu", "float", lambda a, b, _: np.where(a > 0, a, a * b)),
    by_lane("LeakyRelu", "half", lambda a, *_: np.where(a > 0, a, a / 4), "a, 0.25"),
    by_lane("ExpSub", "float", lambda a, b, _: np.exp((a - b).astype(np.float64))),
    by_lane("Truncate<T, CAST_FLOOR>", "float", lambda a, *_: np.floor(a), "a"),
    by_lane("Truncate", "half", lambda a, *_: np.rint(a), "a"),
    by_lane("Duplicate", "bfloat16_t", lambda a, *_: np.full_like(a, 1.5), "1.5f"),
    by_lane("Duplicate", "int64_t", lambda a, *_: np.full_like(a, a[0]), "a"),
    *(by_lane("ShiftLefts", kind, lambda a, *_: a << 3, "a, 3") for kind in INTEGERS),
    *(by_lane("ShiftRights", kind, lambda a, *_: a >> 3, "a, 3") for kind in INTEGERS),
    by_lane("ShiftRights", "int8_t", lambda a, *_: a >> 7, "a, 300", " too far"),
    by_lane("ShiftLeft", "int16_t", lambda a, b, _: a << b, given=lambda rng: rng.integers(0, 20, 256, np.int16)),
    by_lane("Add", "int8_t", lambda a, b, _: (a + b.astype(int)).clip(-128, 127), tag=" saturates", control=((53, 1),)),
    by_lane(
        "Mul",
        "half",
        wide(lambda a, b, _: (a * b).clip(-65504, 65504)),
        tag=" saturates",
        given=lambda rng: rng.normal(0, 400, 256).astype(np.float16),
        control=((48, 0),),
    ),
    Example(
        "merging and Select",
        "float",
        "d = c; Add<T, MERGING>(d, a, b, some); e = c; Move(e, a, some); Select(c, a, b, some); Keep(out, d, e, c)",
        lambda x: np.where(some(x), [x[:64] + x[64:128], x[:64], x[:64]], registers(x)[[2, 2, 1]]),
    ),
    Example(
        "Mull",
        "int32_t",
        "Mull(a, b, a, b, all); Keep(out, a, b)",
        lambda x: (x[:64].astype(np.int64) * x[64:128]).view(np.int32).reshape(-1, 2).T,
    ),
    *(
        Example(
            f"{call} with a carry",
            "uint32_t",
            f"{call}(p, d, a, b, all); {call}C(q, e, c, c, p, all); Keep(out, d, e)",
            lambda x, call=call: carried(x, call == "Sub"),
        )
        for call in ("Add", "Sub")
    ),
    pair("Add", np.add),
    pair("Mul", np.multiply),
    pair("Max", np.maximum, "uint64_t"),
    pair("ShiftRights", lambda y, _: y >> 37, arguments="y, 37"),
    Example(
        "complex",
        "complex64",
        "Mul(d, a, b, all); Keep(out, d)",
        lambda x: (x[:32].astype(np.complex128) * x[32:64]).astype(x.dtype),
        lambda rng: rng.normal(0, 1, 192).astype(np.float32),
    ),
    *(compared(mode, "int64_t", compare) for mode, compare in COMPARISONS.items()),
    compared("NE", "int64_t", operator.ne),
    Example(
        "Compare float",
        "float",
        "Compare<T, CMPMODE::LT>(p, a, b, all); Select(d, a, b, p); Keep(out, d)",
        lambda x: np.minimum(x[:64], x[64:128]),
    ),
    Example(
        "intrinsics",
        "float",
        "uint32_t n = 70; p = plt_b32(n, POST_UPDATE); q = plt_b32(n, POST_UPDATE); vadd(d, a, b, p, MODE_ZEROING);"
        "vdup(d, 2, q, MODE_MERGING); mem_bar(VST_VLD); Keep(out, d)",
        lambda x: np.where(np.arange(64) < 6, 2, x[:64] + x[64:128]),
    ),
]
