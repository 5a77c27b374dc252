"""The kernels of field_faults.cpp: each bad form is found, and each good form is clean and right."""

from pathlib import Path

import numpy as np
import pytest

import devicesim
from tests.kit import A2

X, ROW = np.arange(1, 65, dtype=np.float32), 4097
START = (ROW << 20) % 5 * 8
# In the order of the kernel's numbers: the right output, and the kind of the bad form.
FAULTS = {
    "a coarse rsqrt": (1 / np.sqrt(X), None),
    "a count that is cut short": (X[:13], "misaligned"),
    "an index product that wraps": (X[START : START + 8], "integer-overflow"),
    "a mask that is never set": (-X, "leaked-state"),
}


@pytest.fixture(scope="module")
def kernel():
    return devicesim.load_kernel(Path(__file__).with_name("field_faults.cpp"))


@pytest.mark.parametrize("bad", [True, False], ids=["bad", "good"])
@pytest.mark.parametrize("name", FAULTS)
def test_a_field_fault(kernel, name, bad):
    (expected, kind), y = FAULTS[name], np.zeros(len(FAULTS[name][0]), np.float32)
    with devicesim.Device(A2, engine="local") as device:
        kernel[1](X, y, len(FAULTS), 0, False)
        kernel[1](X, y, [*FAULTS].index(name), ROW, bad)
    found = [(each.severity, each.kind) for each in device.result().findings]
    assert found == [("error", kind)] * bool(bad and kind)
    if not (bad and kind):
        assert np.allclose(y, expected, rtol=1e-4, atol=0) != bad
