"""Examples of the calls on tensors that only the 950 has."""

import itertools
import math
import operator
import random
from functools import partial

from tests.kit import A950

from ..effects.elementwise import divide
from ..harness import DST, EXTRA, SRC0, SRC1, apply, image
from ..model import JUNK, converted, larger, on_defined, rounded, size_of, smaller, to_whole
from .example import Example, at, braces, c_type, call, form_of, in_form, number, seed_of

WITH_SCALAR = {
    "Adds": (operator.add, "int32"),
    "Muls": (operator.mul, "float16"),
    "Maxs": (larger, "float32"),
    "Mins": (smaller, "int16"),
    "Subs": (operator.sub, "float32"),
    "Divs": (divide, "float16"),
    "Ands": (operator.and_, "uint16"),
    "Ors": (operator.or_, "int16"),
}
FIRST = "BinaryConfig{0}"
ELEMENT = SRC1 + 24  # a scalar in a tensor needs no alignment


def counted(title, function, result, source, *code, inputs=1, ub=None):
    """An element-wise example in the count form; `code` is the call's name and its operands."""
    ub, form = ub or image(seed_of(title), source, tame=True), form_of(title, "count", result, 3)
    sources = [(SRC0, source, 1), (SRC1, source, 2)][:inputs]
    effect = partial(
        apply, ub, form, lambda *each: rounded(result, on_defined(function, *each)), (DST, result, 0), sources
    )
    return Example(title, call(*code, form.amount), ub, effect, A950)


def any_scalar():
    for (name, (function, dtype)), first, in_tensor in itertools.product(WITH_SCALAR.items(), *[(False, True)] * 2):
        title = f"{name} scalar {'first' if first else 'last'}{' in a tensor' * in_tensor}"
        form = form_of(title, "bits" if first == in_tensor else "count", dtype, 2)
        ub = image(seed_of(title), dtype, tame=True)
        ub.write(ELEMENT, bytes(8))
        ub.put(dtype, ELEMENT, 13)
        operands = [at(SRC0, dtype), at(ELEMENT, dtype) if in_tensor else number(dtype, 13)]
        named = f"{name}<{c_type(dtype)}, true, {FIRST}>" if first and in_tensor else name
        code = in_form(form, named, [dtype], at(DST, dtype), *operands[:: -1 if first else 1])

        def element(x, function=function, dtype=dtype, first=first):
            return rounded(dtype, on_defined(function, *[x, rounded(dtype, 13)][:: -1 if first else 1]))

        yield Example(title, code, ub, partial(apply, ub, form, element, (DST, dtype, 0), [(SRC0, dtype, 1)]), A950)


def element_by_element():
    for name, function, result, source, inputs in (
        ("Neg", operator.neg, "int8", "int8", 1),
        ("Neg", operator.neg, "float32", "float32", 1),
        ("Copy", lambda x: x, "int64", "int64", 1),
        (
            "Sqrt<float, SqrtConfig{SqrtAlgo::PRECISION_0ULP_FTZ_FALSE}>",
            lambda x: x**0.5 if x >= 0 else math.nan,
            "float32",
            "float32",
            1,
        ),
        ("Exp<half, DEFAULT_EXP_CONFIG>", math.exp, "float16", "float16", 1),
        ("Prelu", lambda x, slope: x * slope if x < 0 else x, "float16", "float16", 2),
        ("AbsSub", lambda a, b: abs(a - b), "float32", "float32", 2),
        ("ExpSub", lambda a, b: math.exp(rounded("float32", a - b)), "float32", "float16", 2),
    ):
        operands = [at(DST, result), at(SRC0, source), at(SRC1, source)][: inputs + 1]
        yield counted(f"{name} {source}", function, result, source, name, *operands, inputs=inputs)
    for mode in ("RINT", "FLOOR", "CEIL", "ROUND", "TRUNC"):
        name, operands = f"Truncate<float, RoundMode::CAST_{mode}>", (at(DST, "float32"), at(SRC0, "float32"))
        yield counted(
            name, lambda x, mode=mode: math.copysign(to_whole(x, mode), x), "float32", "float32", name, *operands
        )
    for name, function in (("ShiftLeft", operator.lshift), ("ShiftRight", operator.rshift)):
        ub = image(0, "int32")
        for index in range(200):
            ub.put("int32", SRC1 + 4 * index, index % 35)
        operands = (at(each, "int32") for each in (DST, SRC0, SRC1))
        yield counted(f"{name} by a tensor", function, "int32", "int32", name, *operands, inputs=2, ub=ub)
    yield counted(
        "MulsCast", lambda x: converted("float16", rounded("float32", x * 1.5), "ROUND"), "float16", "float32",
        "MulsCast", at(DST, "float16"), 1.5, at(SRC0, "float32"),
    )  # fmt: skip
    operands = at(DST, "float32"), "1e-39f", at(SRC0, "float32")
    yield counted("Divs flushes", lambda x: divide(0.0, x), "float32", "float32", "Divs", *operands)
    ub = image(0, "int16")
    value, operands = ub.get("int16", ELEMENT), (at(DST, "int16"), at(ELEMENT, "int16"))
    yield counted("Duplicate an element", lambda _: value, "int16", "int16", "Duplicate", *operands, ub=ub)


def choices():
    """A comparison with the scalar first, and a selection by its bits with the scalar first."""
    for mode in ("LT", "GE", "NE"):
        ub = image(seed_of(mode), "float32", tame=True)
        bits, source = at(EXTRA, "uint8"), at(SRC0, "float32")
        code = call("Compares", bits, "1.5f", source, f"CMPMODE::{mode}", 128)
        code += call("Select", at(DST, "float32"), bits, "-7.0f", source, "SELMODE::VSEL_TENSOR_SCALAR_MODE", 128)

        def effect(ub=ub, mode=mode):
            test = getattr(operator, mode.lower())
            for index in range(128):
                value = ub.get("float32", SRC0 + 4 * index)
                ub.put_bit(EXTRA, index, bit := on_defined(test, 1.5, value))
                ub.put("float32", DST + 4 * index, JUNK if bit is JUNK else -7.0 if bit else value)

        yield Example(f"scalar first {mode}", code, ub, effect, A950)


def two_results():
    def halves(products):
        return [[on_defined(lambda x: x >> shift, each) for each in products] for shift in (0, 32)]  # noqa: B023

    def cut(items):
        return items[: len(items) // 2], items[len(items) // 2 :]

    for name, dtype, inputs, results in (
        ("Mull", "int32", 2, lambda a, b: halves([*map(partial(on_defined, operator.mul), a, b)])),
        ("Mull", "uint32", 2, lambda a, b: halves([*map(partial(on_defined, operator.mul), a, b)])),
        ("Interleave", "int16", 2, lambda a, b: cut([*itertools.chain(*zip(a, b, strict=True))])),
        ("DeInterleave", "int64", 2, lambda a, b: ((a + b)[::2], (a + b)[1::2])),
        ("DeInterleave", "uint8", 1, lambda a: (a[::2], a[1::2])),
    ):
        ub, size, places = image(seed_of(dtype) | 1, dtype), size_of(dtype), (SRC0, SRC1)[:inputs]

        def effect(ub=ub, dtype=dtype, size=size, places=places, results=results):
            read = [[ub.get(dtype, place + index * size) for index in range(150)] for place in places]
            for place, values in zip((DST, EXTRA), results(*read), strict=True):
                for index, value in enumerate(values):
                    ub.put(dtype, place + index * size, value)

        code = call(name, *(at(each, dtype) for each in (DST, EXTRA, *places)), 150)
        yield Example(f"{name} {dtype}", code, ub, effect, A950)


def _over_axes(ub, outside, dtype, axes, nearest):
    size = size_of(dtype)
    for place in itertools.product(*(range(-before, count + after) for _, _, count, before, after in axes)):
        inner = [min(max(index, 0), axis[2] - 1) for index, axis in zip(place, axes, strict=True)]
        source = size * sum(index * axis[0] for index, axis in zip(inner, axes, strict=True))
        target = size * (1 + sum((index + axis[3]) * axis[1] for index, axis in zip(place, axes, strict=True)))
        if nearest or inner == [*place]:
            ub.write(target, *outside.read(source, size))
        else:
            ub.put(dtype, target, -3)


def over_axes():
    """Drawn ones: transposed, broadcast, overlapping and with gaps, from 1 to 5 axes."""
    for seed in range(24):
        rng, padded, nearest = random.Random(seed), seed % 3 > 0, seed % 3 == 2
        dtype, axes, pitch = rng.choice(["int8", "float16", "int32", *["int64"] * (not padded)]), [], 1
        for _ in range(1 + seed % 5):
            count, pads = rng.randint(1, 3), [rng.randint(0, 1) * padded for _ in "lr"]
            axes.append((rng.choice([0, 1, 2, 7, 11, 40]), pitch, count, *pads))
            pitch = pitch * (count + sum(pads)) + rng.randint(0, 1)
        rng.shuffle(axes)
        ub, outside, kind = image(seed, dtype), image(2 * seed + 100, dtype), c_type(dtype)
        params = braces(braces(*(braces(*field) for field in zip(*axes, strict=True))), -3)
        code = f"static constexpr NdDmaConfig config{braces(nearest)}; NdDmaDci();" + call(
            f"DataCopy<{kind}, {len(axes)}, config>", at(size_of(dtype), dtype), f"InGm<{kind}>(outside)", params
        )
        yield Example(f"NDDMA {seed}", code, ub, partial(_over_axes, ub, outside, dtype, axes, nearest), A950, outside)


def _in_loops(ub, outside, way, compact, turns):
    for outer, inner, row in itertools.product(range(turns), range(turns), range(3)):
        in_ub = outer * 1024 + inner * 224 + row * (44 if compact else 64)
        in_gm = outer * 700 + inner * 200 + row * 56
        if way == "out":
            outside.write(in_gm, *ub.read(in_ub, 44))
            continue
        ub.write(in_ub, *outside.read(in_gm, 44))
        for tail in range(in_ub + 44, -(-(in_ub + 44) // 32) * 32, 4) if row == 2 or not compact else ():
            ub.put("int32", tail, -3)


def loops_and_compact_rows():
    for way, compact, turns in itertools.product(("in", "out"), (False, True), (1, 2)):
        title = f"DataCopyPad {way}{' compact' * compact} in {turns} x {turns} turns"
        ub, outside = image(seed_of(title), "int32"), image(2, "int32")
        name = f"DataCopyPad<int32_t, PaddingMode::{'Compact' if compact else 'Normal'}>"
        local, far = at(0, "int32"), "InGm<int32_t>(outside)"
        if way == "in":
            direction, strides = "DataCopyMVType::OUT_TO_UB", (200, 224, 700, 1024)
            code = call(name, local, far, "DataCopyExtParams{3, 44, 12, 0, 0}", braces(True, 0, 0, -3))
        else:
            direction, strides = "DataCopyMVType::UB_TO_OUT", (224, 200, 1024, 700)
            code = call(name, far, local, "DataCopyExtParams{3, 44, 0, 12, 0}")
        code = call("SetLoopModePara", braces(turns, turns, *strides), direction) + code
        code += call("ResetLoopModePara", direction)
        yield Example(title, code, ub, partial(_in_loops, ub, outside, way, compact, turns), A950, outside)


def limits():
    expected = {
        "float16": (65504.0, -65504.0, 2.0**-14, math.inf, -math.inf, math.nan, 2.0**-24),
        "bfloat16": (255 * 2.0**120, -255 * 2.0**120, 2.0**-126, math.inf, -math.inf, math.nan, 2.0**-133),
        "float32": (2.0**128 - 2.0**104, 2.0**104 - 2.0**128, 2.0**-126, math.inf, -math.inf, math.nan, 2.0**-149),
        "int16": (32767, -32768, -32768),
    }
    names = ("Max", "Lowest", "Min", "Infinity", "NegativeInfinity", "QuietNaN", "DeNormMin")
    for dtype, values in expected.items():
        ub, rows = image(0, dtype), [*zip(range(0, 256, 32), names, values, strict=False)]
        code = "".join(call(f"NumericLimits<{c_type(dtype)}>::{name}", at(place, dtype), 1) for place, name, _ in rows)

        def effect(ub=ub, dtype=dtype, rows=rows):
            for place, _, value in rows:
                ub.put(dtype, place, value)

        yield Example(f"NumericLimits {dtype}", code, ub, effect, A950)


FAMILIES = (any_scalar, element_by_element, choices, two_results, over_axes, loops_and_compact_rows, limits)
