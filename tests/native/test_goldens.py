"""Overflow and cancellation in a golden function, which works in the types of its inputs."""

from pathlib import Path

import numpy as np
import pytest

import devicesim
from devicesim.operators.invocation import launch
from tests.kit import ROOT

pytestmark = pytest.mark.slow

COLUMNS = np.random.default_rng(0).uniform(-2, 2, (3, 8)).astype(np.float32)


def verdict(formula, x):
    Path("golden.py").write_text(f"import numpy as np\ndef golden(x, scale):\n    {formula}\n")
    operator = devicesim.load_operator(ROOT / "examples/cpp/row_center", golden="golden.py:golden")
    call = launch(operator, operator.case({"x": x}, {"scale": 2}), devicesim.Device(engine="local").default_stream)
    call.check()
    return call.verdicts["y"]


@pytest.mark.parametrize(
    "formula",
    [
        "return scale * (x - x.astype('float64').mean(axis=0))",
        "return scale * (x - (x.astype('float32')[::-1]).sum(axis=0) / 3)",
        "assert x.dtype == 'float32'; return scale * (x - x.mean(axis=0, dtype='float64'))",
    ],
)
def test_a_column_whose_sum_overflows_is_not_judged(formula):
    x = COLUMNS.copy()
    x[:, 1] = [1.8e38, 1.7e38, -0.5e38]  # only the kernel's order overflows
    found = verdict(formula, x)
    assert (found.passed, found.judged, found.unjudged) == (True, 21, 3)
    assert not verdict(formula.replace("scale *", "-scale *"), x).passed


def test_small_outputs_are_held_to_their_size_unless_they_cancel():
    assert not verdict("return 3 * (x - x.mean(axis=0))", COLUMNS * np.float32(1e-7)).passed
    assert verdict("return 2 * (x - x.mean(axis=0))", COLUMNS * np.float32(1e-7)).passed
    assert verdict("return 2 * (x - x.astype('float64').mean(axis=0))", np.tile(COLUMNS[0], (7, 1))).passed


def test_a_golden_that_gives_other_values_each_time_is_no_reference():
    rng = np.random.default_rng(0)
    operator = devicesim.load_operator(ROOT / "examples/cpp/row_center", golden=lambda x: rng.normal(size=x.shape))
    result = devicesim.run(operator, operator.case({"x": COLUMNS}, {"scale": 2}), engine="local")
    assert (result.findings, result.compared) == ((), False)
    assert any("gives others each time" in each for each in result.notes)
