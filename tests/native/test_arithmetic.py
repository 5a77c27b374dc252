"""Signed wraps and assertions in C++ kernels."""

import contextlib
import ctypes
from pathlib import Path

import numpy as np
import pytest

import devicesim

SOURCE = Path(__file__).with_name("arithmetic.cpp")
LINES = {line.partition("  // ")[2]: at for at, line in enumerate(SOURCE.read_text().splitlines(), 1)}
BIG, WRAPPED = 1 << 16, -(1 << 31) + (1 << 16) - 1  # the second is INT32_MAX + BIG
# These two are in the order of the kernel's cases.
USED_AS = {
    "global offset": "4294967296 does not fit int32, so 0 is used as an address",
    "local offset": "an address",
    "count": "4294967296 does not fit int32, so 8 is used as a length",
    "bytes": "a length",
    "raw pointer": "an address",
    "buffer size": "a length",
    "loop bound": "a bound",
    "guard": "a bound",
    "widened and divided": "an address",
    "clamped": "an address",
    "remainder": "an address",
    "sum": "2147549183 does not fit int32",
    "difference": "-2147549183 does not fit int32",
    "negation": "2147483648 does not fit int32",
    "64 bits": "18446744073709551616 does not fit int64",
    "array": "an address",
    "library length": "a length",
    "among harmless wraps": "an address",
    "beside junk": "an address",
    "early end": "a bound",
}
FIRST_ELEMENT = {
    "unused": 0,
    "stored": WRAPPED,
    "operand": WRAPPED,
    "library operand": WRAPPED,
    "stored through a pointer": WRAPPED,
    "undone": 3,
    "masked": 5,
    "clamped alike": 7,
    "unsigned": 9,
    "junk that wraps": WRAPPED,
}


def findings_of(entry, *arguments):
    device = devicesim.Device(engine="local")
    with contextlib.suppress(devicesim.LaunchError), device:
        entry[1](*arguments)
    return device.result().findings


@pytest.fixture(scope="module")
def wraps():
    # As importing torch does. This library has arithmetic of the same names as ours, which aborts on a wrap.
    ctypes.CDLL("libgcc_s.so.1", ctypes.RTLD_GLOBAL)
    kernel = devicesim.load_kernel(SOURCE, "wraps")

    def run(case, big):
        y = np.zeros(16, np.int32)
        return findings_of(kernel, np.arange(16, dtype=np.int32), y, [*USED_AS, *FIRST_ELEMENT].index(case), big), y

    return run


@pytest.mark.parametrize("case", USED_AS)
def test_a_wrap_that_reaches_an_address_or_a_length_is_an_error_even_in_bounds(wraps, case):
    (finding,), _ = wraps(case, BIG)
    assert (finding.kind, finding.severity, finding.sites[0].line) == ("integer-overflow", "error", LINES[case])
    assert USED_AS[case] in finding.message
    assert wraps(case, 0)[0] == ()


@pytest.mark.parametrize("case", FIRST_ELEMENT)
def test_any_other_wrap_is_no_finding_and_keeps_its_value(wraps, case):
    findings, y = wraps(case, BIG)
    assert findings == ()
    assert y.tolist() == [FIRST_ELEMENT[case], *range(1, 16)]


@pytest.mark.parametrize(
    ("n", "expected"),
    [
        (0, {}),
        (1, {"bare": "the assertion n != 1 fails"}),
        (2, {"joined": "the assertion n != 2 fails: n must not be two"}),
        (3, {"logged": "the assertion n != 3 fails: no threes"}),
        (4, {"beside one that does not compile": "the assertion value != 4 fails"}),
    ],
)
def test_a_false_assertion_is_an_error_and_the_kernel_goes_on_as_on_a_device(n, expected):
    y = np.zeros(1, np.int32)
    findings = findings_of(devicesim.load_kernel(SOURCE, "assertions"), y, n)
    assert [(each.kind, each.severity, each.sites[0].line, each.message) for each in findings] == [
        ("invalid-instruction", "error", LINES[name], f"assertions, block 0: {message}")
        for name, message in expected.items()
    ]
    assert y[0] == 1


def test_a_mistake_beside_an_assertion_is_still_refused(tmp_path):
    (tmp_path / "k.cpp").write_text("__global__ void k(GM_ADDR x) {\nASSERT(debugOnly); int y = misspelt;\n}\n")
    with pytest.raises(devicesim.InputError, match="'misspelt' was not declared"):
        findings_of(devicesim.load_kernel(tmp_path / "k.cpp"), np.zeros(8))
