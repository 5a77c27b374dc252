"""The toolkit's library and the sorting instructions, against NumPy."""

from pathlib import Path

import numpy as np
import pytest

import devicesim

X = np.random.default_rng(0).integers(-20, 20, 64).astype(np.float32) / 8  # with equal values, and exact as float16
ROWS = X.reshape(4, 16)
ORDER = sorted(range(64), key=lambda at: -X[at])
POWERS = np.exp(ROWS - ROWS.max(1, keepdims=True))


def taken_until_one_half_is_empty():
    taken = [0, 0]
    for at in ORDER:
        if 32 not in taken:
            taken[at // 32] += 1
    return taken


# In the order of the kernel's numbers.
EXPECTED = {
    "Sort": ORDER,
    "Sort32 and MrgSort": ORDER,
    "a suspended MrgSort": taken_until_one_half_is_empty(),
    "sorting halves": ORDER,
    "ReduceSum of rows": ROWS[:, :13].sum(1),
    "ReduceMax of columns": ROWS[:, :13].max(0),
    "Mean": ROWS[:, :13].mean(1),
    "SoftMax": POWERS / POWERS[:, :13].sum(1, keepdims=True),
    "SoftMax's sums and maxima": np.repeat([*POWERS.sum(1), *ROWS.max(1)], 8),
    "CumSum": ROWS.cumsum(0),
    "SelectWithBytesMask": np.where(np.arange(64).reshape(2, 32)[:, :16] % 3, 9, ROWS[:2]),
    "Gelu": X / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (X + 0.044715 * X**3))),
    "Swish": X / (1 + np.exp(-2 * X)),
    "ClampMax": X.clip(None, 0.5),
    "Frac": np.modf(X)[0],
    "TBufPool": abs(X + 9),
    "operators": np.maximum(X * X, X),
    "SoftmaxGrad": ROWS * (abs(ROWS) - (abs(ROWS) * ROWS).sum(1, keepdims=True)),
    "SoftmaxGrad's sums": np.repeat((ROWS[:, :13] ** 2).sum(1), 8),
    "a scalar through bfloat16": 1 + 1 / 128,
    "Exp by its series": np.exp(X),
}


@pytest.fixture(scope="module")
def routines():
    kernel = devicesim.load_kernel(Path(__file__).with_name("sorting_and_others.cpp"))

    def run(number):
        y = np.zeros(64, np.float32)
        with devicesim.Device(engine="local", soc="Ascend910B1") as device:
            kernel[1](X, y, number)
        return y, [finding.kind for finding in device.result().findings]

    return run


@pytest.mark.parametrize("name", EXPECTED)
def test_a_routine_gives_its_values(routines, name):
    y, kinds = routines(list(EXPECTED).index(name))
    expected = np.ravel(EXPECTED[name])
    assert kinds == []
    np.testing.assert_allclose(y, np.pad(expected, (0, 64 - len(expected))), rtol=1e-5, atol=1e-6)


def test_junk_scores_spoil_a_sort(routines):
    assert routines(len(EXPECTED))[1] == ["uninitialized-read"]
