"""The cube's basic calls: values against NumPy in float64, and each fault in a bad and a good form."""

from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import devicesim
from tests.kit import A2, A950, finish, kinds

BIAS, RELU, UNIT_FLAGS, SCALES, ADDS = (1 << bit for bit in range(5))
TYPES = [
    (np.float16, np.float32),
    (ml_dtypes.bfloat16, np.float32),
    (np.float32, np.float32),
    (np.int8, np.int32),
    (np.float16, np.float16),
    (np.int8, np.float16),
]
# In the kernel's order: the kind, and the features with which it shows.
FAULTS = {
    "no flag from MTE2 to MTE1": ("pipe-hazard", 0),
    "no flag from MTE1 to M": ("pipe-hazard", 0),
    "no flag from M to FIX": ("pipe-hazard", 0),
    "no flag from MTE1 to MTE2": ("pipe-hazard", 0),
    "no flag from M to MTE1": ("pipe-hazard", 0),
    "no flag from FIX to M": ("pipe-hazard", 0),
    "sums that are never initialised": ("uninitialized-read", 0),
    "a wrong stride between fractals": ("uninitialized-read", 0),
    "past L1": ("out-of-bounds", 0),
    "past L0A": ("out-of-bounds", 0),
    "past L0B": ("out-of-bounds", 0),
    "past L0C": ("out-of-bounds", 0),
    "past the bias table": ("out-of-bounds", BIAS),
    "past the fixpipe buffer": ("out-of-bounds", 0),
    "past the output": ("out-of-bounds", 0),
    "a unit flag that is never turned": ("deadlock", UNIT_FLAGS),
    "rows that overwrite each other": ("invalid-instruction", 0),
}
chips = pytest.mark.parametrize("soc", [A2, A950])


@pytest.fixture(scope="module")
def multiply():
    kernel = devicesim.load_kernel(Path(__file__).with_name("kernels.cpp"))

    def launched(soc, types, shape, features=0, fault=0):
        """The result, the output, and what it should be. The inputs are small integers, so every sum is exact."""
        (factors, result), (m, n, k), rng = TYPES[types], shape, np.random.default_rng(types)
        a, b, extra = rng.integers(-4, 5, (m, k)), rng.integers(-4, 5, (n, k)), rng.integers(-9, 9, 256)
        expected = a.astype(np.float64) @ b.T + extra[:n] * bool(features & BIAS)
        expected = np.maximum(expected, 0) if features & RELU else expected
        extra = extra.astype(np.int32 if factors is np.int8 else np.float32)
        if features & SCALES:
            expected, extra = expected * extra[:n] / 4, (extra / 4).astype(np.float32).view(np.uint32).astype(np.uint64)
        device, c = devicesim.Device(soc, engine="local"), np.ones((2, m, n), result)
        kernel[1, device.stream()](a.astype(factors), b.astype(factors), extra, c, types, m, n, k, features, fault)
        return finish(device), c.tolist(), [(expected + bool(features & ADDS)).astype(result).tolist()] * 2

    return launched


@chips
@pytest.mark.parametrize("shape", [(16, 16, 32), (48, 32, 160), (30, 40, 70), (2, 3, 5)])
@pytest.mark.parametrize("types", range(5))
def test_a_product_in_each_type_and_with_tails(multiply, soc, types, shape):
    result, c, expected = multiply(soc, types, shape)
    assert (kinds(result), c) == ([], expected)


@chips
@pytest.mark.parametrize(
    ("types", "features"), [(0, BIAS), (3, BIAS | RELU), (0, UNIT_FLAGS), (2, ADDS), (4, RELU), (5, SCALES)]
)
def test_bias_relu_unit_flags_scales_and_atomics(multiply, soc, types, features):
    result, c, expected = multiply(soc, types, (33, 48, 130), features)
    assert (kinds(result), c) == ([], expected)


@chips
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_an_error(multiply, soc, name):
    kind, features = FAULTS[name]
    result, _, _ = multiply(soc, 0, (32, 48, 128), features, 1 + [*FAULTS].index(name))
    assert {each.kind for each in result.errors} == {kind}
