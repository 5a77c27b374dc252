"""The commands, their JSON and their exit statuses."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.kit import A950, cli

OP = "sync_batch_norm_gather_stats_fused"
CASE = ["--input", "mean=4x16"]
LOCAL = ["--engine", "local", "--soc", A950]


def test_run_reports_to_standard_output_and_to_files():
    ran = cli("run", OP, *CASE, *LOCAL, "--json", "--report", "a.json", "--report", "deep/b.json")
    assert (ran.status, ran.err) == (0, "")
    assert ran.json == json.loads(Path("a.json").read_text()) == json.loads(Path("deep/b.json").read_text())
    assert (
        ran.json.items()
        >= {"status": "clean", "findings": [], "engine": {"name": "local", "actors": 0}, "replay": None}.items()
    )
    (launch,) = ran.json["launches"]
    assert (
        launch.items()
        >= {"tiling_key": 101, "block_dim": 8, "schedule_mode": "batch", "workspace_bytes": 2**24 + 32}.items()
    )
    assert launch["estimated_cycles"] > 0


def test_the_repro_explains_the_deadlock_and_shows_the_fix():
    ran = cli("repro", "syncall-deadlock", *LOCAL, "--report", "r.json")
    report = json.loads(Path("r.json").read_text())
    assert (ran.status, report["after"]["status"]) == (0, "clean")
    assert [each["kind"] for each in report["before"]["findings"]] == ["deadlock"]
    for text in (
        "error: deadlock: 2 launches hold all 8 vector cores and each waits for blocks that cannot start\n",
        "  stream 1  SyncBatchNormGatherStatsFused, key 101, 8 blocks, normal mode\n",
        "blocks 0-3 wait in sync_all (statistics.py:",
        "blocks 4-7 have no core\n",
        "on a device: a vector core time-out (507034)",
        "fix: call SetScheduleMode(1) where the block dim is set (before_fix.py:",
        f"again: devicesim replay {report['before']['replay']} --engine local\n",
        "outputs match the reference",
    ):
        assert text in ran.out


def test_a_repro_whose_fault_does_not_show_fails():
    assert cli("repro", "syncall-deadlock", *LOCAL, "--streams", "1").status == 1


def test_the_listings():
    assert "syncall-deadlock" in cli("repro").out
    assert "before-fix" in cli("ops").out
    (operator,) = cli("ops", OP, "--json").json["operators"]
    assert len(operator["tiling_keys"]) == 12
    assert operator["attributes"][0] == {"name": "momentum", "type": "float", "default": 0.01}


def test_tiling_says_why_each_template_declined():
    words = ["tiling", OP, "--input", "mean=300x70:fp16"]
    assert "1000  Common           N (300) is above both C (70) and 255" in cli(*words).out
    assert "302 (FirstAxisCommon, float16)" in cli(*words).out
    (case,) = cli(*words, "--json").json["cases"]
    assert case["tiling_struct"] == "SyncBatchNormGatherStatsFusedTilingDataFirstAxisCommon"
    assert (case["status"], case["tiling_data"]["nLength"], case["tiling_data_hex"][:16]) == (
        "success",
        300,
        "2c01" + "0" * 12,
    )


def test_tiling_allocates_nothing():
    assert cli("tiling", OP, "--input", "mean=10000000x1000000").status == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["SyncBatchNormGatherStatFused", *CASE], "did you mean SyncBatchNormGatherStatsFused"),
        ([OP, *CASE, "--soc", "Ascend950PR_950y"], "unknown chip 'Ascend950PR_950y'; did you mean Ascend950PR_950z"),
        ([OP, *CASE, "--soc", "Ascend910B1"], "only for Ascend 950"),
        ([OP, *CASE, "--attr", "momentun=1"], "did you mean momentum"),
        ([OP, *CASE, "--attr", "momentum=fast"], "attribute momentum is 'fast'; expected a number"),
        ([OP, *CASE, "--attr", "momentum=2"], "must lie from 0 to 1"),
        ([OP, *CASE, "--attr", "momentum"], "expected NAME=VALUE"),
        ([OP, *CASE, "--variant", "before_fix"], "did you mean before-fix"),
        ([OP, *CASE, "--strategy", "randon"], "did you mean random"),
        ([OP, *CASE, "--engine", "locl"], "did you mean local"),
        ([OP, *CASE, "--ignore", "races"], "did you mean race"),
        ([OP, *CASE, "--streams", "0"], "--streams"),
        ([OP, *CASE, "--streams", "100000"], "expected 1 to 512"),
        ([OP, *CASE, "--sed", "1"], "--seed"),
        ([OP, *CASE, "--input", "mean=4x8"], "given twice"),
        (
            [OP, *CASE, "--input", "running_var=8"],
            "input running_var: shape [8] does not match [C], with C = 16 from mean",
        ),
        (
            [OP, "--input", "mean=4x16:float16", "--input", "invstd=4x16:float32"],
            "must have the type of mean (float16)",
        ),
        ([OP, "--input", "mean=4x16:flaot16"], "unknown dtype 'flaot16'; did you mean float16"),
        ([OP, "--input", "mean=4x16:int8"], "choose from float32, float16, bfloat16"),
        ([OP, "--input", "mean=4x16:float32:NCHW"], "unknown format"),
        ([OP, "--input", "mean=4x-1"], "expected whole numbers joined by x"),
        ([OP, "--input", "mean=4x4x4"], "wrong number of axes"),
        ([OP, "--input", "mean=@absent.npy"], "cannot read absent.npy"),
        ([OP, "--input", "maen=4x16"], "did you mean mean"),
        ([OP, "--input", "mean=1000000x1000000"], "GiB of memory"),
        ([OP], "give the shape of mean"),
        ([], "name an operator"),
    ],
)
def test_bad_input_is_one_line_and_still_a_report(words, message):
    ran = cli("run", *words, "--json", "--report", "r.json")
    assert (ran.status, ran.err.count("\n"), ran.json["status"]) == (2, 1, "invalid")
    assert message in ran.err
    assert json.loads(Path("r.json").read_text()) == ran.json


def test_a_report_of_an_unknown_format_is_refused_before_the_run():
    ran = cli("run", OP, *CASE, "--report", "r.txt")
    assert (ran.status, Path("r.txt").exists()) == (2, False)


def test_an_npy_file_of_pickles_is_not_unpickled():
    import numpy as np

    np.save("x.npy", np.array([{}], object))
    assert "plain numbers" in cli("run", OP, "--input", "mean=@x.npy").err


def test_saved_bfloat16_inputs_can_be_given_back():
    assert cli("run", OP, "--input", "mean=4x16:bf16", *LOCAL, "--save-outputs", "out").status == 0
    assert cli("run", OP, "--input", "mean=@out/mean.npy", *LOCAL, "--json").json["launches"][0]["tiling_key"] == 103


def test_help_and_the_local_engine_import_nothing_heavy():
    script = (
        "import sys; from tests.kit import cli; "
        f"cli('run', '{OP}', '--input', 'mean=2x2', '--engine', 'local'); "
        "print({'ray', 'ml_dtypes'} & set(sys.modules))"
    )
    for code in (script, "import sys, devicesim.cli.main; print({'numpy', 'ray', 'rich'} & set(sys.modules))"):
        assert (
            subprocess.check_output([sys.executable, "-c", code], text=True, cwd=Path(__file__).parents[2]) == "set()\n"
        )
