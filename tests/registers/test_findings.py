"""Each fault of a vector function, in a bad and a good form."""

import contextlib
from pathlib import Path

import numpy as np
import pytest

import devicesim
from tests.kit import kinds

SOURCE = Path(__file__).with_name("faults.cpp")
X = np.arange(1, 129, dtype=np.float32)
# By the kernel's number: the comment on a line of the finding, its kind, and some of its words.
FAULTS = {
    0: ("spill", "pipe-hazard", "LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>"),
    1: ("same", "pipe-hazard", "read after write"),
    2: ("update", "pipe-hazard", "LocalMemBar<MemType::VEC_LOAD, MemType::VEC_STORE>"),
    3: ("twice", "pipe-hazard", "writes bytes 0 to 127"),
    4: ("tail", "uninitialized-read", "bytes 384 to 511"),
    5: ("beyond", "uninitialized-read", "outside that buffer"),
    6: ("overrun", "out-of-bounds", "write of bytes 0 to 767"),
    7: ("misaligned", "misaligned", "byte 16"),
    8: ("far", "out-of-bounds", "outside UB"),
    9: ("unflushed", "invalid-instruction", "bytes 224 to 243"),
    10: ("jump", "uninitialized-read", "LoadUnAlignPre"),
    11: ("unset", "uninitialized-read", "a register"),
    12: ("index", "uninitialized-read", "an address"),
    13: ("unwritten", "uninitialized-read", "bytes 0 to 127 of y"),
    14: ("address", "uninitialized-read", "an address"),
    15: ("scalar", "pipe-hazard", "MemType::SCALAR_LOAD"),
    25: ("loaded", "pipe-hazard", "LocalMemBar<MemType::SCALAR_LOAD, MemType::VEC_STORE>"),
    16: ("copy", "pipe-hazard", "MTE2_V"),
    17: ("unordered", "pipe-hazard", "bytes 384 to 511"),
    18: ("early", "pipe-hazard", "V_MTE3"),
    19: ("masked", "uninitialized-read", "bytes 128 to 255 of y"),
    21: ("global", "invalid-instruction", "global memory"),
    22: ("helper", "pipe-hazard", "read after write"),
    24: ("again", "pipe-hazard", "write after write"),
    23: ("gather", "uninitialized-read", "outside that buffer"),
}
WAITS_FOR_A_LATER_FLAG = 20
IN_UNUSED_BYTES = 2  # as the form of a fault


@pytest.fixture(scope="module")
def launch():
    kernel = devicesim.load_kernel(SOURCE, "faults")

    def run(fault, bad):
        y, device = np.zeros(64, np.float32), devicesim.Device("Ascend950PR_9589", engine="local")
        with contextlib.suppress(devicesim.LaunchError), device:
            kernel[1](X.copy(), y, fault, bad)
        return device.result(), y

    return run


@pytest.mark.parametrize("fault", FAULTS, ids=[each[0] for each in FAULTS.values()])
def test_only_the_bad_form_has_its_one_finding(launch, fault):
    comment, kind, words = FAULTS[fault]
    assert launch(fault, False)[0].status is devicesim.Status.CLEAN
    (finding,) = launch(fault, True)[0].findings
    lines = SOURCE.read_text().splitlines()
    assert (finding.kind, finding.severity) == (kind, "error")
    assert words in f"{finding.message} {finding.fix}"
    assert any(lines[site.line - 1].endswith(f"// {comment}") for site in finding.sites)


def test_functions_wait_in_turn_behind_a_flag_that_is_set_later(launch):
    result, y = launch(WAITS_FOR_A_LATER_FLAG, False)
    assert (result.status, y.tolist()) == (devicesim.Status.CLEAN, (8 * X[:64]).tolist())


@pytest.mark.parametrize("fault", [0, 3, 6, 9, 17, 24], ids=lambda fault: FAULTS[fault][0])
def test_a_fault_whose_bytes_reach_no_output_is_a_warning(launch, fault):
    (finding,) = launch(fault, IN_UNUSED_BYTES)[0].findings
    assert (finding.kind, finding.severity) == (FAULTS[fault][1], "warning")


@pytest.fixture(scope="module")
def sums():
    kernel = devicesim.load_kernel(SOURCE, "sums")

    def run(rounds, **options):
        device = devicesim.Device("Ascend950PR_9589", engine="local", **options)
        with contextlib.suppress(devicesim.LaunchError), device:
            kernel[1](rounds)
        return device.result()

    return run


def test_the_estimate_grows_with_a_function_and_idle_cores_sees_it(sums):
    short, long = sums(1000, perf=True), sums(40_000, perf=True)
    assert long.launches[0].estimated_cycles - short.launches[0].estimated_cycles == 39_000 // 2
    assert (kinds(short), kinds(long)) == ([], ["idle-cores"])


def test_an_endless_function_is_a_runaway(sums):
    assert kinds(sums(-1, work_limit=1000)) == ["runaway"]


@pytest.mark.parametrize(("hybrid", "what"), [(False, "complex64"), (True, "CAST_HYBRID")])
def test_what_only_registers_compute_is_unsupported_on_tensors(hybrid, what):
    device = devicesim.Device("Ascend950PR_9589", engine="local")
    with pytest.raises(devicesim.UnsupportedError, match=rf"{what}.*faults.cpp"), device:
        devicesim.load_kernel(SOURCE, "on_tensors")[1](hybrid)
    assert not device.result().findings


@pytest.mark.parametrize(
    ("address", "found"),
    [(0, []), (255 << 10, [("buffer-overflow", "warning")]), (256 << 10, [("out-of-bounds", "error")])],
    ids=["in UB", "in its reserved part", "outside"],
)
def test_a_scope_moves_only_its_own_copy_of_a_pointer_or_a_count(address, found):
    x, device = X.copy(), devicesim.Device("Ascend950PR_9589", engine="local")
    with contextlib.suppress(devicesim.LaunchError), device:
        devicesim.load_kernel(SOURCE, "rounds")[1](x, address)
    assert [(each.kind.value, each.severity.value) for each in device.result().findings] == found
    assert x.tolist() == (X if address == 256 << 10 else np.where(X <= 40, 8 * X, X)).tolist()
