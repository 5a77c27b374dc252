"""How compiled code runs: polls, runs of scalar accesses, its own stack and variables, and each kind of core."""

import functools
from pathlib import Path

import numpy as np
import pytest

import devicesim
from tests.kit import finish, kinds

SOURCE = Path(__file__).with_name("execution.cpp")
LINES = {line.partition("  // ")[2]: at for at, line in enumerate(SOURCE.read_text().splitlines(), 1)}

# Each is in the order of its kernel's cases.
POLLS = ("through a helper", "for loop that counts", "first read apart", "by a copy", "two flags", "goto and a pointer")
RUNS = {
    "hazard in mid-run": "pipe-hazard",
    "hazard among scattered reads": "pipe-hazard",
    "past a buffer": "out-of-bounds",
    "past a tensor": "out-of-bounds",
    "junk stored in a run": "uninitialized-read",
    "junk stored to global memory": "uninitialized-read",
    "race at the end of a run": "race",
    "stale line in a run": "stale-cache",
    "junk as an index in a run": "uninitialized-read",
}
VARIABLES = {
    "array overrun by 32 KiB": "out-of-bounds",
    "wild store": "out-of-bounds",
    "huge frame": "buffer-overflow",
    "unset length": "uninitialized-read",
    "unset condition": "uninitialized-read",
    "unset sum": "uninitialized-read",
}


@functools.cache
def kernel(entry):
    return devicesim.load_kernel(SOURCE, entry, auto_sync=False)


def run(entry, blocks, *arguments):
    device = devicesim.Device("Ascend910B1", engine="local", work_limit=5000)
    (kernel(entry) if isinstance(entry, str) else entry)[blocks, device.stream()](*arguments)
    return finish(device)


def lines_of(result, kind):
    return [site.line for each in result.findings if each.kind == kind for site in each.sites]


def poll(which, late):
    y = np.zeros(8, np.int32)
    return run("polls", 3, np.zeros(128, np.int32), np.zeros(8, np.int32), y, which, late), y


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize("form", POLLS)
def test_a_poll_is_known_by_what_it_does_even_if_its_first_look_succeeds(form, late):
    result, y = poll(POLLS.index(form), late)
    assert (kinds(result), y.tolist()) == ([], [7] * 8)


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize("which", [len(POLLS), len(POLLS) + 1])
def test_a_read_that_waits_for_nothing_orders_nothing(which, late):
    assert "race" in kinds(poll(which, late)[0])


def test_a_poll_that_never_reads_afresh_is_told_so():
    (finding,) = poll(len(POLLS) + 2, False)[0].findings
    assert (finding.kind, finding.sites[0].line) == ("runaway", LINES["never afresh"])
    assert "data_cache_clean_and_invalid" in finding.fix


@pytest.mark.parametrize("case", RUNS)
def test_every_check_holds_within_a_run_of_scalar_accesses(case):
    def launch(bad):
        return run("runs", 2, np.arange(256, dtype=np.int32), np.zeros(256, np.int32), [*RUNS].index(case), bad)

    assert LINES[case] in lines_of(launch(True), RUNS[case])
    assert kinds(launch(False)) == []


@pytest.mark.parametrize("in_place", [False, True])
def test_long_runs_through_tensors_and_pointers_give_their_values(in_place):
    x = np.random.default_rng(0).integers(-9, 9, 20_002, np.int32)
    y, sums = x if in_place else np.zeros_like(x), np.cumsum(x[:-2]).tolist()
    assert kinds(run("prefix_sums", 1, x, y, len(sums))) == []
    assert y.tolist() == sums + sums[-2:]


def test_junk_passes_through_a_scalar_bit_by_bit():
    x, y = np.arange(8, dtype=np.float32), np.zeros(8, np.float32)
    assert (kinds(run("mask_through_scalar", 1, x, y, 0)), y.tolist()) == ([], [-1, -1, -1, 3, 4, 5, 6, 7])
    (finding,) = run("mask_through_scalar", 1, x, y, 1).findings
    assert "bytes 28 to 31 of y depend on" in finding.message


@pytest.mark.parametrize("case", VARIABLES)
def test_what_a_kernel_does_to_its_variables_is_a_finding(case):
    y = np.zeros(32, np.int32)
    assert LINES[case] in lines_of(run("variables", 2, y, [*VARIABLES].index(case), True), VARIABLES[case])
    assert kinds(run("variables", 2, y, [*VARIABLES].index(case), False)) == []
    assert y[::16].tolist() == [40, 41]  # each block has run the constructor of a global


@pytest.mark.parametrize(("macros", "written"), [({"MIXED": 1}, [11, 22, 22]), ({}, [0, 22, 0])])
def test_each_kind_of_core_has_its_own_build(macros, written):
    y = np.zeros(48, np.int32)
    assert kinds(run(devicesim.load_kernel(SOURCE, "kinds_of_core", macros=macros), 1, y)) == []
    assert y[::16].tolist() == written


@pytest.mark.parametrize("stated", ["KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);", ""])
def test_code_that_only_a_cube_core_sees_is_not_passed_over(stated):
    Path("k.cpp").write_text(
        f"__global__ void k() {{ {stated}\n#ifdef __DAV_C220_CUBE__\nAscendC::LoadImageToLocal(0);\n#endif\n}}"
    )
    with pytest.raises(devicesim.UnsupportedError, match=r"LoadImageToLocal.*k\.cpp:3"):
        run(devicesim.load_kernel("k.cpp"), 1)


def test_each_printf_prints_once(capfd):
    assert kinds(run("prints", 1, 1 << 40)) == []
    assert capfd.readouterr().out == "plain 1\ntyped 255 10000000000 2.5\n"
