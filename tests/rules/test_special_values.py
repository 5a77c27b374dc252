"""Where a chip's arithmetic departs from IEEE, or from the other chip's."""

import numpy as np
import pytest

from devicesim import asc
from tests.checks.helpers import assert_clean, filled, loaded, store, ub
from tests.kit import A2, A950, gm, launch

from .scenarios import Scenario, running

ZEROS, HALF_ZEROS = np.float32([0.0] * 64 + [-0.0] * 64), np.float16([0.0] * 128 + [-0.0] * 128)
UNEQUAL = "Compare(As<uint8_t>(c), a, a, CMPMODE::NE, 64); OUT(c)"
FUSED = "Duplicate(c, -1.00048828125f, 64); Idle(); MulAddDst(c, a, a, 64); OUT(c)"
TINY_QUOTIENT = "Duplicate(b, 1e10f, 64); Idle(); Div(c, a, b, 64); OUT(c)"
KEEPING = "static constexpr ExpConfig how = {ExpAlgo::PRECISION_1ULP_FTZ_FALSE}; Exp<float, how>(c, a, 64); "
SATURATING = "AscendCUtils::SetOverflow(0); %s AscendCUtils::SetOverflow(1); OUT(c)"

test_scenario = running([
    Scenario("nan_is_not_unequal", UNEQUAL, y=np.uint8([0]), x=np.float32([np.nan, 1])),
    Scenario("nan_is_unequal_on_the_950", UNEQUAL, y=np.uint8([0x55]), x=np.float32([np.nan, 1]), soc=A950),
    Scenario("max_of_zeros", "Max(c, a, a[64], 128); OUT(c)", y=[0.0] * 128, x=ZEROS),
    Scenario("min_of_zeros", "Min(As<half>(c), As<half>(a), As<half>(a[64]), 256); OUT(c)", y=np.float16([-0.0] * 256),
             x=HALF_ZEROS),
    Scenario("max_keeps_a_lone_minus_zero", "Maxs(c, a, -1.0f, 128); OUT(c)", y=[0.0, -0.0], at=63, x=ZEROS),
    Scenario("relu_of_zeros", "Relu(As<half>(c), As<half>(a), 256); OUT(c)", y=np.float16([0.0] * 256), x=HALF_ZEROS),
    Scenario("leaky_relu_of_zeros", "LeakyRelu(c, a, -2.0f, 128); OUT(c)", y=[0.0] * 128, x=ZEROS),
    Scenario("a_cast_of_minus_zero", "Cast(c, a, RoundMode::CAST_RINT, 128); OUT(c)", y=[0.0] * 128, x=ZEROS),
    Scenario("bfloat16_saturates", SATURATING % "Cast(As<bfloat16_t>(c), a, RoundMode::CAST_RINT, 64);",
             y=np.uint16([0x7F7F, 0xFF7F, 0]), x=np.float32([np.inf, -np.inf, np.nan])),
    Scenario("a_saturating_maximum_takes_nan_as_0", SATURATING % "ReduceMax(As<half>(c), As<half>(a), As<half>(t), 8);",
             y=np.float16([1]), x=np.float16([1, np.nan])),
    Scenario("subnormals_are_kept", TINY_QUOTIENT, y=[np.float32(1e-30) / np.float32(1e10)], x=np.float32([1e-30])),
    Scenario("the_950_flushes_a_quotient", TINY_QUOTIENT, y=[0], x=np.float32([1e-30]), soc=A950),
    Scenario("the_950_flushes_a_source", "Ln(c, a, 64); OUT(c)", y=[-np.inf], x=np.float32([1e-40]), soc=A950),
    Scenario("the_950_keeps_them_for_one_call", KEEPING + "Exp(c[8], a, 8); OUT(c)", y=[np.exp(-95.0), 0], at=7,
             x=np.float32([-95]), soc=A950),
    Scenario("the_product_is_rounded", FUSED, y=[0], x=np.float32([1 + 2**-12])),
    Scenario("the_950_fuses_it", FUSED, y=[2**-24], x=np.float32([1 + 2**-12]), soc=A950),
])  # fmt: skip

X = np.random.default_rng(0).uniform(0.5, 8, 256)


@asc.jit
def inverse(x, y, root: asc.ConstExpr, refine: asc.ConstExpr):
    values, guess = loaded(gm(x), 256), ub(256, x.dtype)
    (asc.rsqrt if root else asc.reciprocal)(guess, values, 256)
    if refine:  # one step of Newton's method
        asc.mul(values, values, guess, 256)
        if root:
            asc.mul(values, values, guess, 256)
        asc.sub(values, filled(3 if root else 2, 256), values, 256)
        asc.mul(guess, guess, values, 256)
        asc.muls(guess, guess, 0.5 if root else 1, 256)
    store(gm(y), guess, 256)


def errors_of(root, dtype=np.float32, refine=False, **options):
    x, y = X.astype(dtype), np.zeros(256, dtype)
    assert_clean(launch(inverse, 1, x, y, root, refine, **options))
    return y * x.astype(np.float64) ** (0.5 if root else 1) - 1


@pytest.mark.parametrize("root", [True, False], ids=["rsqrt", "reciprocal"])
def test_an_estimate_misses_the_manuals_bounds_until_it_is_refined(root):
    errors = errors_of(root, soc=A2)
    assert 1e-4 < np.abs(errors).min() <= np.abs(errors).max() < 2e-3
    assert errors.min() < 0 < errors.max()
    assert 1e-3 < np.abs(errors_of(root, np.float16)).max() < 3e-3
    assert np.abs(errors_of(root, refine=True)).max() < 1e-5
    assert np.abs(errors_of(root, soc=A950)).max() < 1e-6


def test_the_seed_fixes_an_estimate():
    assert errors_of(True, seed=1).tolist() == errors_of(True, seed=1).tolist() != errors_of(True, seed=2).tolist()
