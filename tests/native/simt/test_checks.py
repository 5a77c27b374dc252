"""Each rule of threads, broken and kept."""

import functools
import re
from pathlib import Path

import numpy as np
import pytest

import devicesim
from tests.kit import A950, finish, kinds, source_lines

SOURCE = Path(__file__).with_name("checks.cpp")
NUMBERS = {
    name.lower().replace("_", " "): number
    for names in re.findall(r"enum (?:Case|Around) {(.*?)}", SOURCE.read_text(), re.DOTALL)
    for number, name in enumerate(re.findall(r"\w+", names))
}
JUNK, INVALID = "uninitialized-read", "invalid-instruction"

IN_THREADS = {
    "neighbour": ("race", "thread 63 reads bytes 0 to 3 of shared, and thread 0 writes them"),
    "same element": ("race", "thread 1 writes bytes 0 to 3 of out, and thread 0 writes them"),
    "read beside atomic": ("race", "thread 63 reads bytes 0 to 3 of out, and thread 0 atomically updates them"),
    "narrow in wide": ("race", "thread 1 writes bytes 7 to 7 of out"),
    "other warp": ("race", "thread 33 reads bytes 124 to 127 of shared, and thread 31 writes them"),
    "without fence": ("race", "thread 0 reads bytes 0 to 3 of shared, and thread 63 writes them"),
    "partial barrier": (INVALID, "only 40 of 64 threads reach the barrier"),
    "past tensor": ("out-of-bounds", "thread 63 writes element 64 of out, which has 64 x 4 bytes"),
    "before tensor": ("out-of-bounds", "thread 0 reads element -1 of out"),
    "past buffer": ("out-of-bounds", "thread 63 writes element 64 of the TBuf"),
    "past variable": ("out-of-bounds", "thread 0 writes element -1 of"),
    "misaligned": ("misaligned", "from byte 2 of out"),
    "wide atomic": (INVALID, "no atomic on 64 bits in UB"),
    "junk output": (JUNK, "bytes 128 to 255 of out depend on bytes 128 to 131 of the TBuf"),
    "junk through others": (JUNK, "bytes 0 to 3 of out depend on"),
    "junk address": (JUNK, "an address depends on bytes 128 to 131 of the TBuf"),
    "junk branch": (JUNK, "a branch depends on bytes 128 to 131 of the TBuf"),
    "junk under atomic": (JUNK, "depend on bytes 252 to 255 of the TBuf"),
    "unset variable": (JUNK, "depend on a variable of the kernel's"),
    "unset argument": (JUNK, "depend on a variable of the kernel's"),
    "idle lane": (JUNK, "a thread that takes no part in the shuffle"),
    "endless": ("runaway", "a loop goes on and on"),
    "never set": ("runaway", "a thread polls bytes 0 to 0 of out and never sees"),
    "by zero": (INVALID, "divided by zero"),
    "foreign call": (INVALID, "a SIMT function issues copies"),
    "struct result": ("out-of-bounds", "thread 31 writes element"),
    "struct argument": (JUNK, "depend on bytes 254 to 255 of the TBuf"),
    "equal values": ("race", "the value is the same in either order"),
}
# The blocks, the kinds found, and what the good form leaves in elements 0, 1, 32 and 64.
AROUND_THREADS = {
    "copy in": (1, ["pipe-hazard"], [0, 0, 1, 0]),
    "copy out": (1, ["pipe-hazard"], [0, 0, 1, 0]),
    "stalled": (1, ["pipe-hazard", JUNK], [0, 0, 1, 1]),
    "other block": (2, ["race"], [0, 0, 1, 1]),
    "zeroed by other": (2, ["race"], [101, 1, 0, 0]),
    "stale from other": (2, ["stale-cache"], [0, 0, 1, 1]),
    "stale line": (2, ["stale-cache"], [0, 0, 1, 1]),
    "stale from copy": (1, ["stale-cache"], [1, 1, 2, 0]),
    "last block": (2, ["race"], [2, 21, 10, 0]),
    "awaited": (2, ["race"], [1, 21, 21, 0]),
    "scalars table": (1, [JUNK], [5, 5, 0, 0]),
    "past bound": (1, [INVALID, "race"], [0, 0, 0, 0]),
    "in the cache": (1, ["buffer-overflow"], [0, 0, 0, 0]),
}


@functools.cache
def kernel():
    return devicesim.load_kernel(SOURCE, auto_sync=False)


def run(out, blocks, name, bad, **options):
    device = devicesim.Device(A950, **{"engine": "local", "work_limit": 2000, **options})
    kernel()[blocks, device.stream()](out, name in (*AROUND_THREADS, "long loop"), NUMBERS[name], bad)
    return finish(device)


@pytest.mark.parametrize("name", IN_THREADS)
def test_a_rule_within_one_call(name):
    kind, words = IN_THREADS[name]
    start = np.full(64, name == "never set", np.int32)
    assert kinds(run(start * 0, 1, name, False)) == []
    (finding,) = run(start, 1, name, True).findings
    assert finding.kind == kind
    assert words in finding.message
    assert finding.severity == ("warning" if name == "equal values" else "error")
    comments = {line.partition("// ")[2] for line in source_lines(finding)}
    assert name in comments
    assert (f"{name}: other" in comments) == (f"// {name}: other" in SOURCE.read_text())


@pytest.mark.parametrize("name", AROUND_THREADS)
def test_a_rule_between_a_call_and_the_rest(name):
    blocks, found, expected = AROUND_THREADS[name]
    out = np.zeros(128, np.int32)
    assert kinds(run(out, blocks, name, False)) == []
    assert out[[0, 1, 32, 64]].tolist() == expected
    assert kinds(run(out * 0, blocks, name, True)) == found


@pytest.mark.parametrize(("used", "severity"), [(False, "warning"), (True, "error")])
def test_a_read_that_cannot_fault_is_an_error_only_if_it_is_used(used, severity):
    (finding,) = run(np.zeros(64, np.int32), 1, "padding used", used).findings
    assert (finding.kind, finding.severity) == ("out-of-bounds", severity)


def test_the_work_of_threads_counts_as_cycles_of_the_vector_pipe():
    one, all_cores = (run(np.zeros(128, np.int32), blocks, "long loop", False, perf=True) for blocks in (1, 8))
    assert (kinds(one), kinds(all_cores)) == (["idle-cores"], [])
    assert one.launches[0].estimated_cycles / all_cores.launches[0].estimated_cycles == pytest.approx(8, rel=0.05)


def test_a_wait_on_the_clock_ends():
    Path("wait.cpp").write_text("""
        #include "kernel_operator.h"
        #include "simt_api/asc_simt.h"
        constexpr uint64_t SECOND = 1000000000;
        __simt_vf__ inline void Spin() { for (uint64_t start = clock(); clock() - start < SECOND;) {} }
        extern "C" __global__ __aicore__ void wait_twice() {
            for (int64_t start = AscendC::GetSystemCycle(); AscendC::GetSystemCycle() - start < SECOND;) {}
            asc_vf_call<Spin>(dim3(1));
        }
    """)
    device = devicesim.Device(A950, engine="local")
    devicesim.load_kernel("wait.cpp")[1, device.stream()]()
    assert kinds(finish(device)) == []
