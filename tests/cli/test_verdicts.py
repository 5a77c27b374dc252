"""A verdict claims only what was checked, however host code, or the command itself, ends."""

import contextlib
import json
import shutil
import signal
import subprocess
import tracemalloc
from pathlib import Path

import pytest

import devicesim
from devicesim import asc
from tests.engines.test_processes import wait_until
from tests.kit import ROOT, cli, cli_process, command

SCALE = (ROOT / "examples/scale.py").read_text()
LOCAL = ("--engine", "local")
FAULTY = ("--input", "x=7001", "--variant", "no-tail", *LOCAL)
TILING, REFERENCE = "        self.length = context", "lambda x, factor: factor * x"
HEADER = "op_name,input_shapes,input_dtypes"


def operator(old="", new="", top="import os, signal, time"):
    assert old in SCALE
    Path("op.py").write_text(f"{top}\n{SCALE.replace(old, new, 1)}")


def cases(*lengths, name="Scale", **more):
    rows = [{"name": f"n{each}", "inputs": [{"name": "x", "shape": [each]}], **more} for each in lengths]
    Path("cases.json").write_text(json.dumps({"operator": name, "cases": rows}))


def test_a_named_operator_that_no_case_runs_is_no_pass():
    operator()
    cases(8, name="RmsNorm")
    ran = cli("sweep", "cases.json", "op.py", *LOCAL, "--report", "r.xml", "--report", "r.json")
    assert (ran.status, ran.out.splitlines()[-1]) == (3, "no verdict: no case ran for Scale (op.py)")
    assert '<error message="no case ran for Scale' in Path("r.xml").read_text()
    operators = json.loads(Path("r.json").read_text())["summary"]["operators"]
    assert [(each["name"], each["judged"], each["compared"]) for each in operators] == [
        ("Scale", 0, 0),
        ("RmsNorm", 1, 1),
    ]


def test_a_sweep_that_skips_every_case_is_no_pass():
    cases(8, name="RmsNorm")
    assert cli("sweep", "cases.json", *LOCAL, "--max-elements", 4, "--report", "r.sarif").status == 3
    assert not json.loads(Path("r.sarif").read_text())["runs"][0]["invocations"][0]["executionSuccessful"]


def test_a_fault_that_is_now_ignored_is_not_fixed():
    operator(REFERENCE, "lambda x, factor: x")
    cases(8)
    assert cli("sweep", "op.py", "cases.json", *LOCAL, "--results", "old.sqlite").status == 1
    ran = cli("sweep", "op.py", "cases.json", *LOCAL, "--baseline", "old.sqlite", "--ignore", "mismatch", "--json")
    changes = ran.json["summary"]["baseline"]
    assert (changes["fixed"], changes["no_longer_judged"][0]["message"]) == ([], "mismatch is now ignored")


@pytest.mark.parametrize("words", [("sweep",), ("run", "--cases")])
@pytest.mark.parametrize(
    ("key", "meant"), [("attrs", "attributes"), ("Precision", "precision"), ("platfrom", "platform"), ("nmae", "name")]
)
def test_a_misspelt_key_is_bad_input(words, key, meant):
    cases(8, name="RmsNorm", **{key: {}})
    ran = cli(*words, "cases.json", *LOCAL)
    assert (ran.status, f" cases.json, case 1: unknown key '{key}'; did you mean {meant}?" in ran.out) == (2, True)


@pytest.mark.parametrize(
    ("column", "cell", "meant"),
    [
        ("attribute", "{}", "attributes"),
        ("input_data_range", "()", "input_data_ranges"),
        ("attributes", "{'eps': 0.5}", "epsilon"),
    ],
)
def test_a_misspelt_column_or_attribute_is_bad_input(column, cell, meant):
    Path("a.csv").write_text(f'{HEADER},{column}\nrms_norm,"((8,),(8,))",float32,{cell}\n')
    ran = cli("sweep", "a.csv", *LOCAL)
    assert (ran.status, f"did you mean {meant}?" in ran.out) == (2, True)


def test_a_sweep_names_the_keys_columns_and_files_that_it_passes_over():
    cases(8, name="RmsNorm", owner="me")
    Path("a.csv").write_text(f'{HEADER},ticket,output_formats\nrms_norm,"((8,),(8,))",float32,7,ND\n')
    Path("more.xlsx").touch()
    ran = cli("sweep", ".", *LOCAL)
    assert (ran.status, "passing over more.xlsx" in ran.err) == (0, True)
    assert "ignoring the keys cases.owner\n" in ran.out
    assert "ignoring the columns ticket\n" in ran.out


def test_half_an_operators_folder_is_not_passed_over_for_the_built_in_one():
    Path("rms_norm/op_kernel").mkdir(parents=True)
    ran = cli("run", "rms_norm", "--input", "x=4x16", *LOCAL)
    assert (ran.status, "not an operator's directory" in ran.err) == (2, True)


@pytest.mark.parametrize("ending", ["exit()", "os._exit(0)"])
def test_host_code_that_exits_is_a_crash_and_its_launches_are_reported(ending):
    operator(REFERENCE, f"lambda x, factor: {ending}")
    ran = cli_process("run", "op.py", *FAULTY, "--json")
    assert (ran.status, ran.json["findings"][0]["kind"], ran.json["compared"]) == (1, "out-of-bounds", False)
    assert ran.json["message"].startswith("the reference of Scale exits (op.py:")
    operator(TILING, f"        {ending}\n{TILING}")
    ran = cli_process("sweep", "op.py", *LOCAL, "--budget", 1)
    assert (ran.status, "the tiling of Scale exits" in ran.out) == (2, True)


@pytest.mark.parametrize("ending", ["os.kill(os.getpid(), 9)", "__import__('ctypes').CDLL(None)._exit(1)"])
def test_a_command_whose_process_dies_has_no_verdict_and_leaves_no_old_report(ending):
    operator()
    assert cli("run", "op.py", "--input", "x=8", *LOCAL, "--report", "r.xml").status == 0
    operator(REFERENCE, f"lambda x, factor: {ending}")
    ran = cli_process("run", "op.py", "--input", "x=8", *LOCAL, "--report", "r.xml")
    assert (ran.status, "before it had a verdict" in ran.err) == (3, True)
    assert 'errors="1"' in Path("r.xml").read_text()


@pytest.mark.parametrize(
    "words", [("--time-limit", 0.5), ("cases.json", "--time-limit", 0.5), ("cases.json", "--budget", 0.5)]
)
def test_an_endless_tiling_meets_the_limits(words):
    operator(TILING, f"        while True: time.sleep(0.01)\n{TILING}")
    cases(8)
    ran = cli("sweep", "op.py", *LOCAL, *words)
    assert (ran.status, "budget ran out" in ran.out if "--budget" in words else "time limit" in ran.out) == (3, True)


@pytest.mark.parametrize("words", [("run", "op.py", "--cases"), ("sweep", "op.py")])
def test_ctrl_c_writes_the_reports_with_what_was_found(words):
    operator(TILING, f"        if context.inputs['x'].size == 9: open('begun', 'w'); time.sleep(600)\n{TILING}")
    cases(7001, 9, 8)
    with subprocess.Popen(command(*words, "cases.json", *FAULTY[2:], "--report", "r.json")) as process:
        wait_until(Path("begun").exists)
        process.send_signal(signal.SIGINT)
    statuses = [each["status"] for each in json.loads(Path("r.json").read_text())["cases"]]
    assert (process.returncode, statuses) == (130, ["findings", "skipped", "skipped"])


def test_a_warning_under_strict_fails_in_junit_too():
    words = ("run", "SyncBatchNormGatherStatsFused", "--variant", "before-fix", "--input", "mean=4x256", *LOCAL)
    for strict in ([], ["--strict"]):
        assert cli(*words, *strict, "--report", "r.xml").status == len(strict)
        assert f'failures="{len(strict)}"' in Path("r.xml").read_text()


def test_a_finding_with_no_line_has_a_location_in_sarif():
    operator("kernels={0: kernel}", "kernels={1: kernel}")
    cli("run", "op.py", "--input", "x=8", *LOCAL, "--report", "r.sarif")
    (result,) = json.loads(Path("r.sarif").read_text())["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": "op.py"}


@asc.jit
def idle():
    pass


@pytest.mark.parametrize("refused", ["blocks", "arguments", "tiling"])
def test_a_device_is_not_clean_after_a_launch_was_refused(refused):
    scale = devicesim.load_operator(ROOT / "examples/scale.py")
    with devicesim.Device(engine="local") as device:
        idle[1]()
        with contextlib.suppress(devicesim.InputError, TypeError):
            if refused == "tiling":
                devicesim.launch(scale, scale.case({"x": "0"}), device.default_stream)
            idle[0]() if refused == "blocks" else idle[1](7)
    assert device.result().status == "invalid"


def test_a_devices_result_is_compared_once_every_launch_is_checked():
    scale, device = devicesim.load_operator(ROOT / "examples/scale.py"), devicesim.Device(engine="local")
    calls = [devicesim.launch(scale, scale.case({"x": "8"}), device.default_stream) for _ in range(2)]
    assert [(each.check(), device.result().compared) for each in calls] == [([], False), ([], True)]


def test_many_cases_take_no_more_memory_than_a_few():
    operator()
    peaks = []
    for count in (3, 30):
        cases(*[1 << 18] * count, platform={"vector_cores": 2})
        tracemalloc.start()
        assert cli("run", "op.py", "--cases", "cases.json", *LOCAL).status == 0
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


def deadlock_in(folder):
    Path(folder).mkdir()
    with contextlib.chdir(folder):
        operator("    first = asc.get", "    asc.sync_all()\n    first = asc.get", top="open('loaded', 'w')")
        return cli("run", "op.py", "--input", "x=64", "--streams", 2, *LOCAL, "--json").json["replay"]


def test_a_replay_runs_no_code_that_has_changed():
    name = deadlock_in("first")
    Path("first/op.py").write_text(Path("first/op.py").read_text() + "# a remark\n")
    ran = cli("replay", f"first/{name}", *LOCAL)
    assert (ran.status, "first/op.py has changed" in ran.err, Path("loaded").exists()) == (2, True, False)


def test_a_copied_project_replays_its_own_operator():
    name = deadlock_in("first")
    shutil.copytree("first", "copy")
    Path("first/op.py").write_text("raise SystemExit")
    (finding,) = cli("replay", f"copy/{name}", *LOCAL, "--json").json["findings"]
    assert {Path(site["file"]).parent.name for site in finding["sites"]} == {"copy"}
