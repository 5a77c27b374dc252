"""`devicesim exec` on a whole C++ program: its launches, the host's faults, and the ways in which it can end."""

import linecache
import os
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

from devicesim.core.state import global_memory
from tests.kit import cli, cli_process

PROGRAM = Path(__file__).with_name("program.asc")


def run(*arguments, options=()):
    return cli("exec", "--json", *options, PROGRAM, *arguments)


def tags(finding):
    """The comments that end its lines."""
    return [linecache.getline(site["file"], site["line"]).rpartition("// ")[2].strip() for site in finding["sites"]]


FAULTS = {
    "copy back early": (
        "race",
        "aclrtMemcpy reads bytes 0 to 255 of y, and shift on stream 1 writes",
        "COPY STORE LAUNCH",
    ),
    "overwrite early": (
        "race",
        "aclrtMemcpy writes bytes 0 to 255 of x, and shift on stream 1 reads",
        "COPY LOAD LAUNCH",
    ),
    "free early": ("race", "aclrtFree frees x, and shift on stream 1 reads it", "FREE LOAD LAUNCH"),
    "wait for another stream": ("race", "aclrtMemcpy reads", "COPY STORE LAUNCH"),
    "copy on another stream": ("race", "aclrtMemcpyAsync on stream 2 reads", "ASYNC STORE LAUNCH"),
    "launch before a copy on another stream": ("race", "aclrtMemcpyAsync on stream 2 writes", "LOAD LAUNCH ASYNC"),
    "free the host's side early": ("race", "aclrtFreeHost frees other", "UNPIN ASYNC"),
    "copy in too much": ("out-of-bounds", "writes bytes 4 to 259 of x, which has 256 bytes", "COPY X"),
    "copy out too much": ("out-of-bounds", "writes bytes 4 to 259 of pinned", "COPY PINNED"),
    "copy from freed": ("out-of-bounds", "reads y, which has been freed", "COPY FREE"),
    "free twice": ("out-of-bounds", "frees x a second time", "FREE FREE"),
    "launch on freed": ("out-of-bounds", "shift reads x, which was freed before the launch", "LOAD FREE"),
    "kernel goes past": ("out-of-bounds", "bytes 256 to 511", "STORE Y"),
    "copy back unwritten": ("uninitialized-read", "bytes 0 to 255 of y, which hold nothing", "COPY Y"),
    "copy back junk": ("uninitialized-read", "bytes 0 to 255 of y, which depend on", "COPY STORE ADD"),
    "give a kernel the host's memory": ("out-of-bounds", "in none of the kernel's tensors", "STORE LAUNCH"),
    "launch before a copy and on another stream": ("race", "shift on stream 2 reads", "LOAD SECOND STORE LAUNCH"),
    "allocate twice on a line": ("out-of-bounds", "bytes 4 to 259 of two,", "COPY BOTH"),
    "leave a captured stream unjoined": ("invalid-instruction", "before its first stream has waited", "END"),
    "copy back before a graph ends": ("race", "aclrtMemcpy reads", "COPY STORE LAUNCH"),
    "read device memory": ("out-of-bounds", "access to y, which is device memory", "TOUCH Y"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_of_the_hosts_has_both_lines_and_its_fix_is_clean(name):
    good, bad = run(name), run(name, "bad")
    assert (good.status, good.json["status"], good.json["program_exit_code"]) == (0, "clean", 0), good.err
    kind, words, lines = FAULTS[name]
    (finding,) = bad.json["findings"]
    assert (bad.status, finding["kind"], finding["severity"], tags(finding)) == (1, kind, "error", lines.split())
    assert words in finding["message"]


@pytest.mark.parametrize("name", ["hazard", "hazard for a later launch", "hazard that is never copied back"])
def test_a_hazard_that_reaches_device_memory_is_an_error(name):
    (finding,) = run(name).json["findings"]
    assert (finding["kind"], finding["severity"]) == ("pipe-hazard", "error")


def test_so_is_one_whose_bytes_arrive_as_ordinary_junk(monkeypatch):
    monkeypatch.setattr(global_memory, "is_doubtful", lambda tags: np.zeros(tags.shape, bool))
    (finding,) = run("hazard").json["findings"]
    assert (finding["kind"], finding["severity"]) == ("pipe-hazard", "error")


def test_copies_and_launches_keep_their_order_in_a_stream(capfd):
    assert run("pipeline").json["status"] == "clean"
    assert "2 4 0.5\n" in capfd.readouterr().err


def test_a_kernel_prints_in_its_place_and_a_second_run_needs_no_compiler(tmp_path, monkeypatch):
    assert run("print").status == 0
    for name in ("cc1plus", "as", "collect2", "addr2line", "nm", "readelf"):
        (tmp_path / name).write_text("#!/bin/sh\nexit 1\n"), (tmp_path / name).chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    before = sorted(Path().iterdir()), sorted(PROGRAM.parent.glob("[!_]*"))
    ran = cli_process("exec", PROGRAM, "print")
    assert (ran.status, ran.out) == (0, "before\nblock 0 of 1\nafter\n"), ran.err
    assert before == (sorted(Path().iterdir()), sorted(PROGRAM.parent.glob("[!_]*")))


def test_barriers_on_two_streams_deadlock_and_replay():
    assert [each["kind"] for each in run("barriers").json["findings"]] == ["sync-without-batch"]
    ran = run("barriers", "bad")
    (finding,) = ran.json["findings"]
    assert (ran.status, finding["kind"]) == (1, "deadlock")
    assert "__schedmode__(1)" in finding["fix"]
    again = cli("exec", "--json", *shlex.split(finding["again"])[2:])
    assert again.json["findings"] == [finding]
    assert run("barriers", options=["--streams", "2"]).json["findings"][0]["kind"] == "deadlock"


@pytest.mark.slow
def test_ray_finds_the_same():
    for name in ("copy back junk", "free early"):
        ran = cli_process("exec", "--json", "--engine", "ray", PROGRAM, name, "bad")
        assert ran.json["findings"] == run(name, "bad").json["findings"]
        assert ran.json["engine"]["actors"] == 1


def test_a_call_that_fails_returns_its_error_and_addresses_are_used_again(capfd):
    assert run("errors").status == 0
    assert "aclrtMalloc: the size is 0 on Ascend910B1" in capfd.readouterr().err
    (finding,) = run("destroyed stream").json["findings"]
    assert (finding["kind"], tags(finding)) == ("invalid-instruction", ["LAUNCH"])


def test_thousands_of_allocations(capfd):
    assert run("many allocations").json["status"] == "clean"
    assert "4\n" in capfd.readouterr().err
    assert "more than 2047 allocations at once" in run("many allocations", "bad").json["message"]


def test_an_allocation_that_this_machine_cannot_check_is_refused(monkeypatch):
    monkeypatch.setattr("devicesim.operators.budget.bytes_available", lambda: 300 << 20)
    ran = run("large allocation")
    assert (ran.status, "0.3 GiB is free" in ran.json["message"]) == (3, True)


@pytest.mark.parametrize(("name", "code"), [("crash", 139), ("exit", 5)])
def test_what_is_queued_still_runs_when_the_program_ends_early(name, code):
    good, bad = run(name), run(name, "bad")
    assert (good.status, good.json["program_exit_code"], len(good.json["launches"])) == (1, code, 1)
    assert [each["kind"] for each in bad.json["findings"]] == ["out-of-bounds"]
    line = PROGRAM.read_text().partition("// CRASH")[0].count("\n") + 1
    assert (f"(Segmentation fault) at program.asc:{line}" in good.err) == (name == "crash")


def test_other_endings():
    assert [run(name).json["program_exit_code"] for name in ("abort", "bad source")] == [134, 139]
    nothing, forked = run("nothing"), run("fork")
    assert (nothing.status, forked.status) == (3, 3)
    assert "launched no kernel" in nothing.json["message"]
    assert "child process" in forked.json["message"]


def test_an_endless_loop_in_main():
    ran = run("loop", options=["--work-limit", "2000"])
    (finding,) = ran.json["findings"]
    assert (ran.status, finding["kind"], tags(finding)) == (1, "runaway", ["LOOP"])
    again = cli("exec", "--json", "--work-limit", "9000", *shlex.split(finding["again"])[2:])
    assert (again.json["findings"], "the recorded --work-limit 2000 holds" in again.err) == ([finding], True)


def test_the_c_librarys_assert_and_abort_in_a_kernel():
    (failed,), (aborted,) = run("checked").json["findings"], run("checked", "bad").json["findings"]
    assert failed["message"].endswith("the assertion job.count < COUNT fails: a job is short")
    assert (tags(failed), tags(aborted)) == (["ASSERT"], ["ABORT"])


def test_standard_input_is_the_programs():
    assert cli_process("exec", PROGRAM, "input", input="41\n").out == "42\n"


def test_a_header_of_the_users_may_bring_in_the_standard_library_before_the_kernel_language():
    Path("show.h").write_text("#include <vector>\nvoid Show(const std::vector<float>& values);\n")
    Path("main.asc").write_text(
        '#include "acl/acl.h"\n#include "show.h"\n#include "kernel_operator.h"\n#include <complex>\n'
        '__global__ __aicore__ void entry() { AscendC::printf("%d", int(std::complex<float>(3, 4).imag())); }\n'
        "int main() { aclInit(nullptr); entry<<<1, nullptr, nullptr>>>(); }\n"
    )
    ran = cli("exec", "main.asc")
    assert (ran.status, ran.out) == (0, "4"), ran.err


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        ("extern __global__ __aicpu__ int f();\nint main() {}", 3, "__aicpu__ is not supported"),
        ("int f() { return 0; }", 2, "has no main()"),
        ("int f();\nint main() { return f(); }", 2, "uses f(), which none of its sources defines"),
        (
            'template <int> __global__ __aicore__ void f() {}\nextern "C" void f();\nint main() { f(); }',
            2,
            "declares f otherwise than main.cpp:1 defines it",
        ),
        ("int main() {\nreturn count; }", 2, "main.cpp:2:8: error: 'count' was not declared"),
        ('#include "acl/acl.h"\nint main() { aclrtMallocPhysical(); }', 3, "aclrtMallocPhysical is not supported"),
        ('#include "acl/acl.h"\nint main() { aclrtSetDevice(1); }', 3, "but device 0, is not supported (main.cpp:2)"),
    ],
)
def test_a_program_that_cannot_run(text, status, words):
    Path("main.cpp").write_text(text)
    ran = cli("exec", "main.cpp")
    assert (ran.status, words in ran.err) == (status, True), ran.err


def test_bad_operands():
    Path("empty").mkdir()
    shutil.copy(PROGRAM, "main.py")
    for words, cause in [
        (["absent.asc"], "there is no program absent.asc"),
        (["empty"], "has no CMakeLists.txt"),
        (["-DX", "main.py"], "are for C++ programs"),
        (["-I", "absent", PROGRAM], "there is no such folder"),
    ]:
        ran = cli("exec", *words)
        assert (ran.status, cause in ran.err) == (2, True), ran.err
