"""Sweeps with no shapes given: what they find, and what they make of it."""

import json
import shlex
from pathlib import Path

import pytest

from tests.kit import A950, ROOT, cli

SCALE = ROOT / "examples/scale.py"


def sweep(*words, budget=8):
    """The budget decides which cases there are. On a slow machine it runs out, and the sweep is resumed."""
    ran = cli("sweep", *words, "--budget", budget, "--engine", "local", "--soc", A950, "--json")
    if "skipped" in ran.json["summary"]["statuses"]:
        ran = cli(
            "sweep", "--resume", ran.json["summary"]["results_file"], "--budget", 600, "--engine", "local", "--json"
        )
    return ran


def test_a_users_operator_needs_no_hints():
    ran = sweep(SCALE)
    assert (ran.status, ran.json["summary"]["keys"]) == (0, [{"operator": "Scale", "reached": [0], "not_reached": []}])
    reasons = " | ".join(case["source"] for case in ran.json["cases"])
    # The example's tile is 15872 elements on this chip, and its 8 blocks share the input evenly.
    for reason in (
        "the smallest shape",
        "idle cores",
        "72 vector cores",
        "1 x 15872 and a tail of 0",
        "1 x 126976 and a tail of 1",
    ):
        assert reason in reasons


def test_both_sides_of_each_switch_between_keys_are_run():
    names = {
        case["name"].split()[1]: case["launches"][0]
        for case in sweep("rms_norm", budget=20).json["cases"]
        if case["launches"]
    }
    assert [names[f"x={shape}:float16"]["tiling_key"] for shape in ("1x16384", "1x16385")] == [5000, 2001]


def test_a_failure_is_shrunk_and_its_command_shows_it_again():
    summary = sweep(SCALE, "--variant", "no-tail").json["summary"]
    (cause,) = summary["causes"]
    assert (cause["finding"]["kind"], cause["cases"]) == ("out-of-bounds", summary["failed"])
    assert summary["failed"] > 1
    again = cli(*shlex.split(cause["again"])[1:], "--engine", "local", "--json")
    assert "out-of-bounds" in [each["kind"] for each in again.json["cases"][0]["findings"]]


def test_shrinking_cuts_a_large_case_down():
    inputs = [{"name": name, "shape": [12, 40960]} for name in ("x1", "x2")] + [{"name": "gamma", "shape": [40960]}]
    Path("big.json").write_text(json.dumps({"operator": "AddRmsNormCast", "cases": [{"inputs": inputs}]}))
    (cause,) = cli("sweep", "big.json", "--variant", "before-fix", "--engine", "local", "--json").json["summary"][
        "causes"
    ]
    assert cause["shrunk_to"] == {"x1": [1, 24576], "x2": [1, 24576], "gamma": [24576]}


@pytest.mark.parametrize(
    ("operator", "kinds"),
    [
        ("add_rms_norm_cast", {"mismatch", "uninitialized-read"}),
        ("sync_batch_norm_gather_stats_fused", {"deadlock"}),
        pytest.param("batch_norm_grad_v3", {"unregistered-tiling-key"}, marks=pytest.mark.slow),
    ],
)
def test_a_sweep_finds_the_fault_before_each_fix(operator, kinds):
    budget = {"add_rms_norm_cast": 12, "batch_norm_grad_v3": 60}.get(operator, 2)
    ran = sweep(operator, "--variant", "before-fix", budget=budget)
    assert (ran.status, {cause["finding"]["kind"] for cause in ran.json["summary"]["causes"]}) == (1, kinds)


def test_keys_that_need_larger_tensors_are_listed_as_not_reached():
    (keys,) = sweep("sync_batch_norm_gather_stats_fused", "--max-elements", 2000, budget=4).json["summary"]["keys"]
    assert (keys["reached"], keys["not_reached"]) == ([101, 102, 103, 301, 302, 303], [201, 202, 203, 401, 402, 403])


def test_a_suite_names_operators_chips_seeds_and_a_budget():
    Path("mine.toml").write_text(f'operators = ["dot"]\nsocs = ["{A950}", "950DT_950x"]\nseeds = [3, 4]\nbudget = 2\n')
    cases = cli("sweep", "mine.toml", "--engine", "local", "--json").json["cases"]
    assert {(case["soc"], case["seed"]) for case in cases} == {
        (soc, seed) for soc in (A950, "Ascend950DT_950x") for seed in (3, 4)
    }
    Path("mine.toml").write_text("seed = [1]")
    assert "did you mean seeds" in cli("sweep", "mine.toml").err
