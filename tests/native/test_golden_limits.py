"""Derived cases that go beyond what an operator's golden computes."""

import shutil

import numpy as np
import pytest

import devicesim
from devicesim.chips import DEFAULT_CHIP, load_chip
from devicesim.sweeps.golden_limits import excused

from .test_directories import DEFINITION, EXAMPLE, KERNEL

pytestmark = pytest.mark.slow

# Every element of y is the sum of x, times `scale`.
SOURCE = """
extern "C" __global__ __aicore__ void row_center(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(data, tiling);
    float sum = 0;
    for (int i = 0; i < 4096; i++) sum += float(((__gm__ half*)x)[i]);
    for (int i = 0; i < 4096; i++) ((__gm__ half*)y)[i] = half(sum * data.scale);
}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("cpp") / "row_center")
    (folder / KERNEL).write_text(SOURCE)
    (folder / DEFINITION).write_text((EXAMPLE / DEFINITION).read_text().replace("DT_FLOAT}", "DT_FLOAT16}"))
    return folder


@pytest.mark.parametrize(
    ("golden", "scale", "excuse"),
    [
        pytest.param(lambda x, scale: x * np.cumsum(x)[-1], 1, "rounds too often", id="it sums in float16"),
        pytest.param(lambda x, scale: x * x.size, 2, "no notice of scale", id="it ignores an attribute"),
        pytest.param(lambda x, scale: x * x.size * scale**2, 2, "", id="the kernel is wrong for one value"),
        pytest.param(lambda x, scale: x * 7, 2, "", id="the kernel is always wrong"),
    ],
)
def test_a_mismatch_is_a_warning_if_the_golden_may_be_to_blame(folder, golden, scale, excuse):
    operator = devicesim.load_operator(folder, golden=golden)
    case = operator.case({"x": np.ones((1, 4096), np.float16)}, {"scale": scale})

    def run(case):
        return devicesim.run(operator, case, engine="local", explain=False)

    (finding,) = excused(operator, case, load_chip(DEFAULT_CHIP), 0, run(case), run).findings
    assert (finding.kind, finding.severity) == ("mismatch", "warning" if excuse else "error")
    assert excuse in finding.details[-1]


@pytest.mark.parametrize(("steepness", "severity"), [(1e8, "warning"), (0, "error")])
def test_a_few_elements_at_which_the_golden_is_unstable(steepness, severity):
    x = np.arange(1, 1025, dtype=np.float32).reshape(2, 512)

    def golden(x):
        y = x - x.mean(axis=0)
        y[0, 0] += 1 + steepness * (x[0, 0] - 1)
        return y

    operator = devicesim.load_operator(EXAMPLE, golden=golden)
    case = operator.case({"x": x})
    result = devicesim.run(operator, case, engine="local", explain=False)
    (finding,) = excused(operator, case, load_chip(DEFAULT_CHIP), 0, result, None).findings
    assert finding.severity == severity
