"""An integer that is divided by zero in a kernel's own C++ is judged by what becomes of the result."""

import platform
from pathlib import Path

import numpy as np
import pytest

import devicesim
from tests.kit import finish, kinds, launch


@pytest.mark.skipif(platform.machine() != "x86_64", reason="other processors do not trap")
@pytest.mark.parametrize("use", range(4), ids=["dropped", "stored", "an address", "a bound"])
def test_it_is_an_error_unless_the_result_is_dropped(use):
    kernel, y = devicesim.load_kernel(Path(__file__).with_name("divisions.cpp")), np.zeros(2, np.int32)
    (finding,) = launch(kernel, 1, y, use, 0).findings
    assert (finding.severity, finding.sites[0].line) == ("error" if use else "warning", 8)
    assert "divided by zero" in finding.message
    assert use or y.tolist() == [5, 0]


@pytest.mark.parametrize("use", [4, 5], ids=["while", "for"])
def test_a_loop_with_no_condition_and_no_body_is_a_runaway(use):
    device = devicesim.Device(engine="local", work_limit=1000)
    devicesim.load_kernel(Path(__file__).with_name("divisions.cpp"))[1, device.stream()](np.zeros(2, np.int32), use, 1)
    assert kinds(finish(device)) == ["runaway"]
