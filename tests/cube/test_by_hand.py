"""Kernels that address the cube's memories themselves."""

from pathlib import Path

import numpy as np
import pytest

import devicesim
from tests.kit import A2, finish, kinds

A, B = (np.random.default_rng(0).integers(-3, 4, shape).astype(np.float16) for shape in ((32, 48), (48, 16)))


@pytest.mark.parametrize(
    ("raw", "faults"), [(True, {"pipe-hazard"}), (False, {"out-of-bounds", "invalid-instruction"})]
)
def test_a_product_is_right_and_its_faults_are_found(raw, faults):
    kernel = devicesim.load_kernel(Path(__file__).with_name("by_hand.cpp"))

    def run(sound):
        device, c = devicesim.Device(A2, engine="local"), np.zeros((32, 16), np.float32)
        kernel[1, device.stream()](A, B, c, raw, sound)
        return kinds(finish(device)), c

    found, c = run(True)
    assert (found, c.tolist()) == ([], (A @ B).tolist())
    assert set(run(False)[0]) == faults
