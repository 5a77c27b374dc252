"""Products of MX factors."""

import functools
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import devicesim
from tests.kit import A950, finish, kinds

FLOAT8 = "fp8_e4m3fn_t, fp8_e4m3fn_t, AscendC::mx_fp8_e4m3_t, AscendC::mx_fp8_e4m3_t"
FLOAT4 = "fp4x2_e2m1_t, fp4x2_e1m2_t"
rng = np.random.default_rng(0)

kernel = functools.cache(functools.partial(devicesim.load_kernel, Path(__file__).with_name("scaled.cpp")))


def factor(name):
    """Its values, its bytes in Nz, and those of its scales in Zz."""
    codes, exponents = rng.integers(0, 16, (32, 128), np.uint8), rng.integers(125, 130, (32, 4), np.uint8)
    if name == "fp8_e4m3fn_t":
        values = codes - 8.0
        data = values.astype(ml_dtypes.float8_e4m3fn).view(np.uint8)
    else:
        data = codes[:, ::2] | codes[:, 1::2] << 4
        e1m2 = (codes & 7) / 4 * np.where(codes & 8, -1, 1)
        values = codes.view(ml_dtypes.float4_e2m1fn).astype(float) if name == "fp4x2_e2m1_t" else e1m2
    fractals = data.reshape(32, -1, 32).swapaxes(0, 1), exponents.reshape(2, 16, 2, 2).swapaxes(1, 2)
    return values * 2 ** (exponents.repeat(32, axis=1) - 127.0), *map(np.ascontiguousarray, fractals)


def run(types, scale_bands=2):
    (a, *left), (b, *right) = map(factor, types.split(", ")[:2])
    device, y = devicesim.Device(A950, engine="local"), np.zeros((32, 32), np.float32)
    kernel(f"product<{types}>")[1, device.stream()](*left, *right, y, scale_bands)
    return kinds(finish(device)), np.array_equal(y, a @ b.T)


@pytest.mark.parametrize("types", [FLOAT8, FLOAT4], ids=["float8", "float4"])
def test_each_32_factors_share_a_scale(types):
    assert run(types) == ([], True)


def test_scales_that_are_never_loaded():
    assert run(FLOAT4, scale_bands=1) == (["uninitialized-read"], False)
