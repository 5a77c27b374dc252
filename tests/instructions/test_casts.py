import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devicesim import asc
from tests.kit import A2, A950

from .effects.casts import CASTS, ON_950, add_deq_relu, convert, dequantize, listed
from .harness import DST, INVALID, SPAN, SRC0, SRC1, Bench, Form, apply, at, findings_of, forms, image, seeds
from .model import FLOATS, converted, decode, limits, rounded, size_of


def check(memory, form, soc, source, target, mode, saturate=False):
    def body(_):
        asc.set_saturation_flag(saturate)
        form.call(asc.cast, at(DST, target), at(SRC0, source), asc.RoundMode[f"CAST_{mode}"])
        asc.set_saturation_flag(False)

    bench = Bench(memory, soc)
    convert(memory, form, source, target, mode, saturate)
    bench.check(body)


def near_ties(source, target, rng):
    """A number midway between two of the target's, and the source's numbers on either side of it."""
    if target in FLOATS and target != source:
        bits = rng.getrandbits(8 * size_of(target) - 1) - 1
        if source not in FLOATS:
            low = rounded(target, rng.randint(1, limits(source)[1] >> rng.randrange(7)))
            middle = int(low) + 2 ** max(0, int(low).bit_length() - FLOATS[target][1] - 2)
            return [sign * (middle + step) for sign in (1, -1) for step in (-1, 0, 1)]
        middle = (decode(target, max(bits, 0)) + decode(target, bits + 1)) / 2
    elif source in FLOATS:
        middle = rng.randrange(2 ** rng.randint(1, 17)) + 0.5
    else:
        return [each + step for each in limits(target) for step in (-1, 0, 1)]
    return [sign * middle * (1 + step * 2.0 ** -FLOATS[source][1]) for sign in (1, -1) for step in (-1, 0, 1)]


@pytest.mark.parametrize(("soc", "source", "target", "mode"), CASTS)
def test_every_pair_and_mode_on_ties_limits_and_random_bits(soc, source, target, mode):
    memory, rng = image(0, target, source), random.Random(mode)
    for index, number in enumerate(itertools.chain(*(near_ties(source, target, rng) for _ in range(20)))):
        memory.put(source, SRC0 + index * size_of(source), number)
    widest = max(size_of(source), size_of(target))
    check(memory, Form("count", SPAN // widest, 0, [(1, 8)] * 2, 256 // widest), soc, source, target, mode)


@settings(max_examples=100)
@given(seeds, st.sampled_from(CASTS), st.booleans(), st.data())
def test_masks_and_strides_follow_the_wider_type(seed, which, saturate, data):
    _, source, target, _ = which
    check(image(seed, target, source), data.draw(forms(max(source, target, key=size_of), 2)), *which, saturate)


@pytest.mark.parametrize(
    ("mode", "expected"),
    {"RINT": [2, -2], "ROUND": [3, -3], "FLOOR": [2, -3], "CEIL": [3, -2], "TRUNC": [2, -2]}.items(),
)
def test_the_model_agrees_with_the_manual(mode, expected):
    assert [converted("int32", each, mode) for each in (2.5, -2.5)] == expected


@settings(max_examples=12)
@given(seeds, forms("int32", 3), st.sampled_from([0.1, 1.0, -3e-5]), st.sampled_from(list(asc.RoundMode)))
def test_int32_to_float16_scales_and_ignores_the_mode(seed, form, scale, mode):
    memory = image(seed, "float16", "int32")
    bench, unary = Bench(memory), Form(**{**vars(form), "strides": form.strides[:2]})
    dequantize(memory, unary, scale)
    add_deq_relu(memory, form, scale, 3 * SPAN)

    def body(_):
        asc.set_deq_scale(scale)
        unary.call(asc.cast, at(DST, "float16"), at(SRC0, "int32"), mode)
        form.call(asc.add_deq_relu, at(3 * SPAN, "float16"), at(SRC0, "int32"), at(SRC1, "int32"))

    bench.check(body)


@pytest.mark.parametrize(
    ("soc", "source", "target", "mode"),
    [
        *((A2, *each) for each in listed(ON_950)[::4]),
        (A2, "float32", "int32", "NONE"),
        (A2, "float16", "float32", "RINT"),
        (A2, "int32", "float16", "NONE"),  # with no scale
        (A950, "float32", "int8", "RINT"),
        (A950, "bfloat16", "float8_e5m2", "RINT"),
        (A950, "float32", "float8_e4m3fn", "FLOOR"),
    ],
)
def test_casts_that_a_chip_lacks(soc, source, target, mode):
    rounding = asc.RoundMode[f"CAST_{mode}"]
    assert findings_of(lambda _: asc.cast(at(DST, target), at(SRC0, source), rounding, 8), soc) == [INVALID]


def test_narrowing_in_place_is_legal_and_widening_is_not():
    memory = image(0, "float32")
    bench, form = Bench(memory), Form("count", 200, 0, [(1, 8)] * 2, 64)
    apply(memory, form, lambda x: x, (DST, "float16", 0), [(DST, "float32", 1)])
    bench.check(lambda _: asc.cast(at(DST, "float16"), at(DST, "float32"), asc.RoundMode.CAST_NONE, 200))
    assert findings_of(lambda _: asc.cast(at(0, "float32"), at(0, "float16"), asc.RoundMode.CAST_NONE, 64)) == [INVALID]
