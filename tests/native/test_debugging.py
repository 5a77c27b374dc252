"""`--debug`, with the real gdb in batch mode, and what kernels and tilings print."""

import os
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

from devicesim import asc
from tests.kit import A950, cli, cli_process, gm, launch
from tests.native import twice

pytestmark = pytest.mark.slow

PROGRAM = Path(__file__).with_name("debugged.asc")
LINES = {line.partition("  // ")[2]: at for at, line in enumerate(PROGRAM.read_text().splitlines(), 1)}
NONE, PAST_TENSOR, RACE, CRASH, MISALIGNED_REGISTER, THREADS = range(6)

needs_gdb = pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")


def under_gdb(words, *commands):
    """The run, and what gdb has printed for each value."""
    gdb = shlex.join(["gdb", "-batch", "-nx", *(word for each in commands for word in ("-ex", each))])
    ran = cli_process(*words, env=os.environ | {"DEVICESIM_GDB": gdb})
    assert not re.search("Python Exception|Fatal signal", ran.out + ran.err), ran.out + ran.err
    return ran, re.findall(r"(?m)^\$\d+ = (.*)", ran.out)


def debug(fault, *commands, options=("--debug",)):
    return under_gdb(["exec", "--soc", A950, *options, PROGRAM, fault], *commands)


@needs_gdb
def test_gdb_stops_before_the_faulty_call_and_shows_locals_and_tensors():
    shown = ("round", "$block", "tile", "out", "x[25]")
    ran, values = debug(PAST_TENSOR, *(f"print {each}" for each in shown), "elements twice 7 2", "next")
    assert f"debugged.asc:{LINES['load']}" in ran.out, ran.out + ran.err
    assert "error: out-of-bounds" in ran.err
    assert values[:2] == ["1", '"scale, block 1"']
    assert values[2] == "LocalTensor of 64 at UB+0 = {24, 25, 26, 27, 28, 29, 30, 31, junk <repeats 56 times>}"
    assert "{junk <repeats 24 times>, 48, 50, 52, 54, 56, 58, 60, 62, junk <repeats 16 times>}" in values[3]
    assert values[4] == "25"
    assert "[7] = 62\n[8] = junk\n" in ran.out
    assert re.findall(r"(?m)^(\d+)\t", ran.out)[-1] == str(LINES["load"] + 1)
    assert ran.status == 1  # though gdb has ended it there


@needs_gdb
def test_a_breakpoint_is_met_once_for_each_pass_and_stepping_stays_in_the_block():
    options = ("--break", f"debugged.asc:{LINES['register']}")
    looks = ("print value", "print unset", "print all", "delete", f"break {LINES['load']} if block == 1 && round == 1")
    steps = ("continue", "next", "next", "next", "print first", "print small[1]", "print round")
    ran, values = debug(
        NONE, *looks, *steps, f'dprintf {LINES["store"]},"pass %d\\n", round', "continue", options=options
    )
    assert values[0] == "register of 64 = {0, 2, 4, 6, 8, 10, 12, 14, junk <repeats 56 times>}", ran.out + ran.err
    assert values[1:] == ["register never set", "mask of the first 64 lanes of 4 bytes", "32", "32", "1"]
    assert re.findall(r"pass (\d)", ran.out) == ["1", "2"]
    assert (ran.status, "no error finding has a line" in ran.err) == (0, True)


@needs_gdb
@pytest.mark.parametrize(
    ("fault", "line", "in_round", "why"),
    [
        (RACE, "store", "2", "the last of its"),
        (CRASH, "crash", "1", "the call that made this finding"),
        (MISALIGNED_REGISTER, "register", "1", "the call that made this finding"),
    ],
)
def test_gdb_stops_at_faults_that_are_found_late_or_end_the_block(fault, line, in_round, why):
    ran, values = debug(fault, "frame function scale", "print round", "continue")
    assert f"at debugged.asc:{LINES[line]}, before {why}" in ran.err, ran.out + ran.err
    assert (values, ran.status) == ([in_round], 1)


@needs_gdb
def test_a_breakpoint_is_met_once_by_each_thread():
    options = [word for line in ("thread", "end") for word in ("--break", f"debugged.asc:{LINES[line]}")]
    ran, values = debug(
        THREADS, *["print thread", "continue"] * 3, "print numbers", "delete", "continue", options=options
    )
    assert values == ["0", "1", "2", "LocalTensor of 16 at UB+1024 = {0.5, 1.5, 2.5, junk <repeats 13 times>}"], ran.out
    assert ran.status == 0


@pytest.mark.parametrize(
    ("options", "gdb", "status", "why"),
    [
        (["--engine", "ray"], "gdb", 2, "needs --engine local"),
        (["--json"], "gdb", 2, "use --report"),
        ([], "no-such-gdb", 3, "--debug needs no-such-gdb"),
    ],
)
def test_debug_says_what_it_lacks(options, gdb, status, why, monkeypatch):
    monkeypatch.setenv("DEVICESIM_GDB", gdb)
    ran = cli("exec", "--debug", *options, PROGRAM)
    assert (ran.status, why in ran.err) == (status, True), ran.err


def test_a_vector_function_dumps_registers_and_what_it_has_stored():
    ran = cli("exec", "--soc", A950, PROGRAM, NONE)
    lines = [line.removeprefix("[block 1] ") for line in ran.out.splitlines() if line.startswith("[block 1] ")]
    assert ran.status == 0, ran.err
    assert lines[0] == "DumpTensor: desc=5, block 1, data_type=float32, position=register"
    assert lines[1:4:2] == ["[48.0, 50.0, 52.0, 54.0, 56.0, 58.0, 60.0, 62.0, junk, junk]", "[48.0, 50.0]"]
    assert lines[12:] == ["done with 1"]


@pytest.mark.parametrize("engine", ["local", "ray"])
def test_what_a_python_kernel_prints_is_labelled_by_block(engine, capsys):
    @asc.jit
    def kernel(x):
        print("block", asc.get_block_idx(), end=" ")
        asc.sync_all()
        asc.printf("reads %d\\n", gm(x).get_value(asc.get_block_idx()))

    launch(kernel, 2, np.array([7, 8], np.int32), soc=A950, engine=engine)
    assert sorted(capsys.readouterr().out.splitlines()) == ["[block 0] block 0 reads 7", "[block 1] block 1 reads 8"]


TALKS = """#include <iostream>
#include "log/log.h"
static void Talk(int64_t size) {
    printf("size %ld\\n", size), std::cout << "streamed" << std::endl;
    OP_LOGD("Twice", "fine print"); OP_LOGW("Twice", "%s is odd", std::to_string(size).c_str());
    if (size == 9) abort();
}
"""


@pytest.fixture
def talking_operator():
    twice.write_tree()
    (tiling,) = Path().rglob("*tiling.cpp")
    call = "Talk(context->GetInputShape(0)->GetStorageShape().GetDim(0)), context->SetBlockDim"
    tiling.write_text(TALKS + twice.TILING.replace("context->SetBlockDim", call))
    return tiling.parents[1]


def test_a_tilings_printing_and_logs_reach_the_user_once(talking_operator, monkeypatch):
    def told(size):
        ran = cli("run", talking_operator, "--input", f"x={size}", *twice.OPTIONS)
        return [line.removeprefix("[tiling] ") for line in ran.out.splitlines() if line.startswith("[tiling] ")]

    monkeypatch.delenv("ASCEND_GLOBAL_LOG_LEVEL", raising=False)
    assert (told(8), told(9)) == (["size 8", "streamed"], ["size 9", "streamed"])  # the second crashes
    monkeypatch.setenv("ASCEND_GLOBAL_LOG_LEVEL", "2")
    assert [line.partition(" (")[0] for line in told(8)] == ["size 8", "streamed", "warning: 8 is odd"]


@needs_gdb
def test_an_operator_is_debugged_with_logs_that_do_not_compile(talking_operator):
    (tiling,) = talking_operator.rglob("*tiling.cpp")
    tiling.write_text(tiling.read_text().replace('"fine print"', "Lacking()"))
    ran, values = under_gdb(["run", talking_operator, "--input", "x=5", "--output", "y=8", "--debug"], "print at")
    assert (values, ran.status) == (["5"], 1), ran.out + ran.err
    assert f"[tiling] the logs of {tiling.name} do not compile" in ran.out


@needs_gdb
def test_gdb_does_not_stop_at_a_finding_that_a_comment_silences():
    Path("silenced.asc").write_text(PROGRAM.read_text().replace("// load", "// devicesim: ignore"))
    ran, _ = under_gdb(["exec", "--soc", A950, "--debug", "silenced.asc", PAST_TENSOR], "continue")
    assert ("out-of-bounds" in ran.err, "ignored" in ran.err) == (False, True), ran.err
