"""The 950's paths between UB and the cube's memories."""

import functools
from pathlib import Path

import numpy as np
import pytest

import devicesim
from tests.kit import A950, finish, kinds

X = np.random.default_rng(0).integers(-3, 4, (32, 32))
IN_NZ = np.ascontiguousarray(X.reshape(32, 2, 16).transpose(1, 0, 2), np.float16)
TOTAL = (1 + 2 + 3) * X @ X.T
FAULTS = {
    "the flag is set before the copy to L1": {"race", "uninitialized-read"},
    "the cube core runs ahead": {"race"},
    "the last wait is left out": {"race"},
    "another pipe waits": {"pipe-hazard"},
    "both vector cores write L1": {"race"},
    "half of the factor is never loaded": {"uninitialized-read"},
    "the tensor in UB is too small": {"out-of-bounds"},
}

kernel = functools.cache(functools.partial(devicesim.load_kernel, Path(__file__).with_name("direct.cpp")))


def run(halves, fault=0, engine="local", second=-IN_NZ):
    device, y = devicesim.Device(A950, engine=engine), np.zeros((2, 2, 32 * 32), np.float32)
    kernel("direct")[2, device.stream()](np.stack([IN_NZ, second]), y, halves, fault)
    return finish(device), y


@pytest.mark.parametrize(("halves", "engine"), [(0, "local"), (1, "local"), (2, "local"), (2, "ray")])
def test_each_vector_core_gets_its_share(halves, engine):
    result, y = run(halves, engine=engine)
    shares = np.split(TOTAL, 2, halves - 1) if halves else [0 * TOTAL, TOTAL]
    assert kinds(result) == []
    assert np.array_equal(y[..., : shares[0].size], [np.reshape(shares, (2, -1))] * 2)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_on_the_way(fault):
    result, _ = run(1, [*FAULTS].index(fault) + 1)
    assert {each.kind for each in result.errors} == FAULTS[fault]


def test_both_vector_cores_writing_the_same_bytes_is_a_warning():
    result, _ = run(1, [*FAULTS].index("both vector cores write L1") + 1, second=IN_NZ)
    assert (kinds(result), result.errors) == (["race"], ())


def test_a_copy_from_l1_reaches_the_vector_core_that_it_names():
    device, x, y = devicesim.Device(A950, engine="local"), X.astype(np.float16), np.zeros((32, 32), np.float16)
    kernel("back_from_l1")[1, device.stream()](x, y)
    assert kinds(finish(device)) == []
    assert np.array_equal(y, np.roll(X, 16, axis=0))


@pytest.mark.parametrize(("asker", "found"), [("PIPE_MTE3", []), ("PIPE_V", ["deadlock"])])
def test_a_cross_core_wait_holds_up_only_its_own_pipe(asker, found):
    device, x, y = devicesim.Device(A950, engine="local"), X.astype(np.float16), np.zeros((2, 3, 32), np.float16)
    kernel(f"asks_late<{asker}>")[1, device.stream()](x, y)
    assert kinds(finish(device)) == found
    assert np.array_equal(y, [X[:3] + 1] * 2) == (not found)
