"""`devicesim exec`, each time in a process of its own."""

import json
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from tests.kit import cli_process

KERNELS = """
import numpy as np

import asc
import asc.lib.runtime as rt
import asc.runtime.config as config
from asc.language.core.dtype import KnownTypes
from asc.language.core.struct import Field, Struct


class Shape(Struct):
    count = Field(dtype=KnownTypes.int32, default=0)


@asc.jit
def double(x, y, shape):
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm.set_global_buffer(y)
    local = asc.LocalTensorAuto(x.dtype, 256)
    asc.data_copy(local, x_gm, shape.count)  # READ
    asc.add(local, local, local, shape.count)
    asc.data_copy(y_gm, local, 8)


@asc.jit(kernel_type=config.KernelType.MIX_AIV_1_0)
def barrier():
    asc.sync_all()
"""
GOOD = "x, y = np.ones(8, np.float32), np.zeros(8, np.float32)\ndouble[1, rt.current_stream()](x, y, Shape(count=8))\n"
OVERRUN = GOOD.replace("count=8", "count=256")  # past the allocator's padding too


def run(body, *options, arguments=(), kernels=KERNELS):
    Path("main.py").write_text(kernels + body)
    return cli_process("exec", *options, "main.py", *arguments)


def test_a_program_runs_as_python_would_run_it():
    body = GOOD + "import sys\nassert __name__ == '__main__' and (y == 2).all()\nprint(sys.argv[1:])"
    ran = run(body, arguments=["--json", "-m", "x"])
    assert (ran.status, ran.out) == (0, "['--json', '-m', 'x']\n")
    assert ran.err.endswith("clean: 1 launch on Ascend910B1, local engine; cycle figures are uncalibrated estimates\n")


def test_asc_is_provided_to_that_process_only_and_wins_over_an_installed_one():
    Path("asc.py").write_text("REAL = True")
    assert run(GOOD).status == 0
    script = "import devicesim.asc, devicesim.pytest_plugin, asc; assert asc.REAL"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_findings_go_to_standard_error_and_the_program_carries_on():
    ran = run(OVERRUN + "print('done')")
    assert (ran.status, ran.out) == (1, "done\n")
    assert "error: out-of-bounds: double, block 0: read of bytes 0 to 1023 of x" in ran.err


def test_json_is_alone_on_standard_output():
    ran = run(OVERRUN + "import os\nprint('noise')\nos.system('echo more noise')", "--json")
    assert [(each["kind"], Path(each["sites"][0]["file"]).name) for each in ran.json["findings"]] == [
        ("out-of-bounds", "main.py")
    ]
    assert "more noise" in ran.err


@pytest.mark.parametrize("ending", ["raise ValueError('mine')", "raise SystemExit(7)", "assert False"])
def test_the_report_is_written_when_the_program_fails(ending):
    ran = run(GOOD + f"import os\nos.chdir('/')\n{ending}", "--report", "r.json")
    report = json.loads(Path("r.json").read_text())
    assert (ran.status, len(report["launches"]), report["findings"]) == (1, 1, [])
    assert "the program failed" in ran.err
    assert "runpy" not in ran.err


def test_the_program_chooses_the_chip_unless_the_command_does():
    body = "config.set_platform('Model', config.Platform.Ascend910B4)\nprint(rt.current_platform())\n" + GOOD
    assert run(body).out == "Ascend910B4\n"
    assert run(body, "--soc", "Ascend950PR_950z").out == "Ascend950PR_950z\n"


def test_a_replay_that_launches_nothing_says_so():
    recorded = run("barrier[48]()", "--streams", 2, "--json").json["replay"]
    notes = run("", "--replay", recorded, "--json").json["notes"]
    assert notes[0].startswith("changed since this was recorded")
    assert notes[1] == "the program launched no kernel, so nothing was checked"


def test_a_deadlock_raises_at_the_launch_and_replays():
    (warning,) = run("barrier[48]()\nprint('after')", "--json").json["findings"]
    assert warning["again"] == "devicesim exec --streams 2 main.py"
    ran = cli_process(*shlex.split(warning["again"])[1:])
    assert (ran.status, ran.out) == (1, "")
    shown = re.sub(r"(?m)^ +[~^]+\n", "", ran.err)  # Python 3.13 underlines the call
    assert "in <module>\n    barrier[48]()\ndevicesim.errors.DeadlockError: deadlock: 2 launches hold" in shown
    again = ran.err.partition("again: ")[2].splitlines()[0]
    assert cli_process(*shlex.split(again)[1:]).err == ran.err


def test_work_left_on_streams_is_run_when_the_program_ends():
    ran = run("for _ in range(2):\n    barrier[48, rt.create_stream()]()", "--json")
    assert [each["kind"] for each in ran.json["findings"]] == ["deadlock"]


def test_rival_copies_leave_the_programs_tensors_and_output_alone():
    body = (
        "@asc.jit\ndef say():\n    asc.printf('once\\n')\nsay[1]()\n" + GOOD.replace("(x, y,", "(x, x,") + "print(x[0])"
    )
    ran = run(body, "--streams", "3")
    assert (ran.status, ran.out) == (0, "once\n2.0\n")


def test_what_is_not_modelled_is_named_even_if_the_program_catches_it():
    ran = run("try:\n    asc.LoadData3DParamsV1()\nexcept Exception:\n    pass", "--json")
    assert (ran.status, ran.json["status"]) == (3, "unsupported")
    assert ran.json["message"].startswith("asc.LoadData3DParamsV1 is not supported (main.py:")


@pytest.mark.parametrize(
    ("options", "comment", "status"),
    [
        (["--ignore", "out-of-bounds"], "", 0),
        ([], "# devicesim: ignore[race, out-of-bounds]", 0),
        ([], "# devicesim: ignore", 0),
        (["--ignore", "race"], "# devicesim: ignore[race]", 1),
    ],
)
def test_ignored_findings_are_counted(options, comment, status):
    ran = run(OVERRUN, *options, kernels=KERNELS.replace("# READ", comment))
    assert (ran.status, "1 finding ignored" in ran.err) == (status, status == 0)


def test_a_missing_script_or_module_is_bad_input():
    assert [cli_process("exec", *words).status for words in (["absent.py"], ["-m", "absent"])] == [2, 2]


def test_a_program_on_the_ray_engine_brings_its_own_modules():
    Path("kernels.py").write_text(KERNELS)
    body = "import os\nfrom kernels import *\nos.remove('kernels.py')\n" + OVERRUN + "assert (y == 2).all()"
    ran = run(body, "--engine", "ray", "--json", kernels="")
    assert ([each["kind"] for each in ran.json["findings"]], ran.json["program_exit_code"]) == (["out-of-bounds"], 0)


def test_torch_tensors_on_the_npu_device():
    pytest.importorskip("torch")
    body = """
import torch, torch_npu
config.set_platform("NPU", "Ascend950PR_950z")
for dtype in (torch.float32, torch.int32):
    x = torch.arange(16, device="npu:0").to(dtype).npu()
    y = torch.zeros(8, 2, dtype=dtype).to(torch.device("npu"))
    double[1](x[8:], y[:, 1], Shape(count=8))
    torch.npu.synchronize()
    assert torch.equal(y[:, 1], 2 * x[8:]) and not y[:, 0].any()
"""
    ran = run(body)
    assert (ran.status, "clean: 2 launches" in ran.err) == (0, True)


def test_launches_on_the_programs_own_device_are_reported():
    body = "import devicesim\nwith devicesim.Device(engine='local'):\n" + textwrap.indent(OVERRUN, "    ")
    assert [each["kind"] for each in run(body, "--json").json["findings"]] == ["out-of-bounds"]


def test_launches_in_a_forked_child_are_no_pass():
    ran = run("import os\nif os.fork() == 0:\n" + textwrap.indent(OVERRUN, "    ") + "    os._exit(0)\nos.wait()")
    assert (ran.status, "child process" in ran.err) == (3, True)


@pytest.mark.parametrize(
    ("ending", "code"),
    [
        ("launch(); os._exit(0)", 0),
        ("threading.Timer(0.3, launch).start()", 0),
        ("atexit.register(launch)", 0),
        ("launch(rt.create_stream()); os._exit(5)", 5),
        ("launch(); ctypes.CDLL(None)._exit(0)", 0),
        ("launch(); os.abort()", 134),
        ("launch(); sys.stderr.close()", 0),
    ],
)
def test_launches_are_reported_however_the_program_ends(ending, code):
    launch = "def launch(stream=None):\n    double[1, stream](x, y, Shape(count=256))\n"
    ran = run(f"import atexit, ctypes, os, sys, threading\n{GOOD}{launch}{ending}", "--json")
    assert (ran.status, len(ran.json["launches"]), ran.json["program_exit_code"]) == (1, 2, code)
    assert "error: out-of-bounds" in ran.err


def test_launches_that_a_crash_leaves_unrun_are_no_pass():
    ran = run(GOOD + "import ctypes\nbarrier[1, rt.create_stream()]()\nctypes.CDLL(None)._exit(0)")
    assert (ran.status, "with 1 launch not yet run" in ran.err) == (3, True)


def test_a_program_that_launches_nothing_is_no_pass():
    assert run("", "--report", "r.xml").status == 3
    assert 'errors="1"' in Path("r.xml").read_text()


def test_an_exit_handler_may_launch_on_ray_and_another_address_is_refused():
    body = """
import atexit, devicesim, ray

@atexit.register
def last():
    double[1](x, y, Shape(count=256))
    sys.modules["devicesim_cluster.connection"]._pool = None  # as if the program had called ray.init itself
    try:
        with devicesim.Device(address="127.0.0.1:1"):
            barrier[1]()
    except devicesim.InputError as error:
        print(error)
"""
    ran = run("import sys\n" + body.replace(", ray", "") + GOOD, "--engine", "ray")
    assert (ran.status, "error: out-of-bounds" in ran.err, "cannot also join 127.0.0.1:1" in ran.out) == (1, True, True)


def test_a_warning_on_one_chip_does_not_hide_an_error_at_the_same_line_on_another():
    body = """
for soc, size in (("Ascend910B1", 8), ("Ascend910B4", 5)):
    config.set_platform(config.Backend.Model, config.Platform(soc))
    double[1, rt.current_stream()](np.ones(size, np.float32), np.zeros(8, np.float32), Shape(count=16))
"""
    ran = run(body, "--json")
    assert (ran.status, [each["severity"] for each in ran.json["findings"]]) == (1, ["warning", "error"]), ran.err
