"""C++ kernels launched from Python: each fault in a bad and a good form, and what the compiler refuses."""

import contextlib
import ctypes
from pathlib import Path

import numpy as np
import pytest

import devicesim

SOURCE = Path(__file__).with_name("faults.cpp")
EXTENSION = SOURCE.with_name("extension.cpp")
# In the order of the kernel's numbers: the comment on the line, and the kind.
FAULTS = {
    "overflow": "buffer-overflow",
    "bounds": "out-of-bounds",
    "hazard": "pipe-hazard",
    "misaligned": "misaligned",
    "junk": "uninitialized-read",
    "queue": "queue-misuse",
    "deadlock": "deadlock",
    "null": "out-of-bounds",
    "division": "invalid-instruction",
    "endless": "runaway",
    "stack": "buffer-overflow",
    "raw": "out-of-bounds",
    "race": "race",
    "busy": "runaway",
    "atomic": "leaked-state",
    "flag": "leaked-state",
    "stale": "stale-cache",
    "array": "out-of-bounds",
    "assertion": "invalid-instruction",
    "variable": "uninitialized-read",
    "branch": "uninitialized-read",
    "address": "uninitialized-read",
    "pointed": "uninitialized-read",
    "pool": "buffer-overflow",
    "fill": "pipe-hazard",
    "table": "out-of-bounds",
    "stride": "runaway",
}


class Affine(ctypes.Structure):
    _fields_ = (("scale", ctypes.c_float), ("shift", ctypes.c_int32))


@pytest.fixture(scope="module")
def faults():
    return devicesim.load_kernel(SOURCE, "faults", auto_sync=False)


def findings_of(kernel, *arguments):
    device = devicesim.Device(engine="local", work_limit=5000)
    with contextlib.suppress(devicesim.LaunchError), device:
        kernel[2](*arguments)
    return device.result().findings


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_found_at_its_line_and_its_good_form_is_clean(faults, fault):
    x, y, number = np.arange(32, dtype=np.float32), np.zeros(32, np.float32), list(FAULTS).index(fault)
    line = next(at for at, text in enumerate(SOURCE.read_text().splitlines(), 1) if text.endswith(f"// {fault}"))
    found = findings_of(faults, x, y, number, True, Affine(2, 3))
    assert f"faults.cpp:{line}" in [str(site) for each in found if each.kind == FAULTS[fault] for site in each.sites]
    y = np.zeros(32, np.float32)
    assert findings_of(faults, x, y, number, False, Affine(2, 3)) == ()
    assert y.tolist() == (2 * x + 3).tolist()


@pytest.mark.parametrize(("bad", "kinds"), [(True, ["idle-cores"]), (False, [])])
def test_much_work_on_two_cores_is_a_warning_under_perf(faults, bad, kinds):
    with devicesim.Device(engine="local", perf=True) as device:
        faults[2](np.zeros(32, np.float32), np.zeros(32, np.float32), len(FAULTS), bad, Affine(2, 3))
    assert [each.kind for each in device.result().findings] == kinds


@pytest.mark.parametrize(
    ("fault", "affine", "text"),
    [
        (1.5, Affine(2, 3), "argument 3 of faults is a float, and its parameter is int32_t fault"),
        (1, b"abc", "a struct of 3 bytes is given for a parameter of type Affine"),
    ],
)
def test_an_argument_must_suit_its_parameter(faults, fault, affine, text):
    with pytest.raises(devicesim.InputError, match=text):
        findings_of(faults, np.zeros(32), np.zeros(32), fault, False, affine)


def test_raw_pointers_work_and_each_block_has_its_own_variables():
    y = np.zeros(32, np.int32)
    assert findings_of(devicesim.load_kernel(SOURCE, "pointers"), np.array([10, 20], np.int32), y) == ()
    assert y[::16].tolist() == [11, 22]


def test_junk_that_reaches_nothing_is_no_finding():
    y = np.zeros(32, np.int32)
    assert findings_of(devicesim.load_kernel(SOURCE, "padding"), np.arange(8, dtype=np.float32), y) == ()
    assert y[:2].tolist() == [0b1100, 0b1101]


def test_a_program_with_containers_and_streams_loads_without_its_host_half():
    Path("program.asc").write_text("""
        #include "acl/acl.h"
        #include <vector>
        void Show(const std::vector<float>& values);
        #include "kernel_operator.h"
        #include <iostream>
        #include <map>
        __global__ __aicore__ void greet() { AscendC::printf("hello"); }
        int main() { aclInit(nullptr), greet<<<1, nullptr, nullptr>>>(), std::cout << "done"; }
    """)
    assert findings_of(devicesim.load_kernel("program.asc")) == ()


def test_a_torch_extension_loads_without_its_host_half():
    kernel, x, y = devicesim.load_kernel(EXTENSION, "scale<float>"), np.arange(32, dtype="f4"), np.zeros(32, "f4")
    assert findings_of(kernel, x, y) == ()
    assert y.tolist() == (3 * x).tolist()
    assert [str(each.sites[0]) for each in findings_of(kernel, x, y[:16].copy())] == ["extension.cpp:35"]


@pytest.mark.parametrize(("entry", "text"), [(None, "is a template; give its arguments"), ("scales", "mean scale?")])
def test_an_entry_must_be_named_rightly(entry, text):
    with pytest.raises(devicesim.InputError, match=text):
        findings_of(devicesim.load_kernel(EXTENSION, entry), np.zeros(8), np.zeros(8))


def test_a_loop_that_only_searches_is_no_poll():
    y = np.zeros(32, np.int32)
    assert findings_of(devicesim.load_kernel(SOURCE, "search"), np.array([3] * 9 + [4], np.int32), y) == ()
    assert y[::16].tolist() == [9, 9]


def test_the_library_routines_give_their_values():
    x, y = np.arange(8, dtype=np.float32), np.zeros(32, np.float32)
    assert findings_of(devicesim.load_kernel(SOURCE, "library"), x, y) == ()
    assert y.tolist() == [(np.tile(2**x, 4) * np.arange(32)).sum(), *[0] * 15, *[5] * 16]


def test_a_polling_loop_waits_for_the_other_block():
    y = np.zeros(1, np.int32)
    assert findings_of(devicesim.load_kernel(SOURCE, "polling"), np.zeros(16, np.int32), y) == ()
    assert y[0] == 1


@pytest.mark.parametrize(
    ("statement", "error", "text"),
    [
        ("AscendC::RpSort16(x);", devicesim.UnsupportedError, r"AscendC::RpSort16 is not supported.*k.cpp:3"),
        ("ProposalConcat(x);", devicesim.UnsupportedError, r"ProposalConcat is not supported.*k.cpp:3"),
        ("vcmax(x);", devicesim.UnsupportedError, r"vcmax is not supported.*k.cpp:3"),
        ("Hccl<int> y;", devicesim.UnsupportedError, r"Hccl is not supported.*k.cpp:3"),
        ("struct S { S(Mc2InitTiling y); };", devicesim.UnsupportedError, r"Mc2InitTiling is not supported.*k.cpp:3"),
        ("TPipe forgotItsNamespace;", devicesim.InputError, "'TPipe' was not declared"),
        ("DataCopyy(x);", devicesim.InputError, "'DataCopyy' was not declared"),
        ('\n#include "adv_api/hccl/hccl.h"\nmisspelt();', devicesim.InputError, "'misspelt' was not declared"),
        ('\n#include "kernel_mine.h"', devicesim.InputError, "kernel_mine.h: No such file"),
        ("int y = misspelt;", devicesim.InputError, r"k.cpp:3:\d+: error: 'misspelt' was not declared"),
    ],
)
def test_a_missing_api_is_told_from_a_mistake(tmp_path, statement, error, text):
    (tmp_path / "k.cpp").write_text(f'#include "kernel_operator.h"\n__global__ void k(GM_ADDR x) {{\n{statement}\n}}\n')
    with pytest.raises(error, match=text):
        findings_of(devicesim.load_kernel(tmp_path / "k.cpp"), np.zeros(8))


def test_a_missing_compiler_says_what_to_install(monkeypatch):
    monkeypatch.setenv("DEVICESIM_CXX", "no-such-compiler")
    with pytest.raises(devicesim.EngineError, match=r"install g\+\+"):
        findings_of(devicesim.load_kernel(SOURCE, "pointers"), np.zeros(8), np.zeros(8))


@pytest.mark.parametrize(("count", "found"), [(64, []), (72, ["out-of-bounds"])])
def test_the_950_bounds_a_tensor_by_the_elements_of_set_buffer_len(tmp_path, count, found):
    (tmp_path / "k.cpp").write_text("""#include "kernel_operator.h"
    __global__ void k(int count) {
        AscendC::TPipe pipe;
        AscendC::TBuf<> pool;
        pipe.InitBuffer(pool, 1024);
        auto part = pool.Get<float>();
        part.SetBufferLen(64);
        assert(part.GetSize() == 16);
        AscendC::Duplicate(part.ReinterpretCast<int32_t>(), 1, count);
    }""")
    with devicesim.Device("Ascend950DT_950x", engine="local") as device:
        devicesim.load_kernel(tmp_path / "k.cpp")[1](count)
    assert [each.kind for each in device.result().findings] == found
