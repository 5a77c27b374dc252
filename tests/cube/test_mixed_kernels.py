"""The hand-over between a cube core and its vector cores."""

import functools
from pathlib import Path

import numpy as np
import pytest

import devicesim
from tests.kit import A2, finish, kinds

X = np.random.default_rng(0).integers(-3, 4, (16, 16))
ratios = pytest.mark.parametrize("one_to_one", [0, 1], ids=["1:2", "1:1"])


@functools.cache
def kernel_with(one_to_one, batch):
    return devicesim.load_kernel(
        Path(__file__).with_name("relay.cpp"), macros={"ONE_TO_ONE": one_to_one, "BATCH": batch}
    )


def relayed(one_to_one, blocks, waits, meets, device, batch=0):
    y, slots = np.zeros((blocks, 16, 16), np.float32), np.zeros((blocks, 2, 16, 16), np.float32)
    kernel_with(one_to_one, batch)[blocks, device.stream()](X.astype(np.float16), slots, y, waits, meets)
    return finish(device), np.array_equal(y, [sum(range(1, 7)) * X @ X.T] * blocks)


@ratios
def test_a_cube_core_that_waits_for_its_vector_cores(one_to_one):
    result, right = relayed(one_to_one, 3, True, False, devicesim.Device(A2, engine="local"))
    assert (kinds(result), right) == ([], True)


@ratios
def test_a_cube_core_that_runs_ahead(one_to_one):
    result, _ = relayed(one_to_one, 3, False, False, devicesim.Device(A2, engine="local"))
    assert {each.kind for each in result.errors} == {"race"}


@ratios
@pytest.mark.parametrize("engine", ["local", pytest.param("ray", marks=pytest.mark.slow)])
def test_a_mixed_barrier_deadlocks_under_contention_unless_in_batch_mode(one_to_one, engine):
    def run(batch):
        device = devicesim.Device(A2, engine=engine, streams=2)
        return relayed(one_to_one, 24, True, True, device, batch)

    result, right = run(1)
    assert (kinds(result), right) == ([], True)
    assert kinds(run(0)[0]) == ["deadlock"]
