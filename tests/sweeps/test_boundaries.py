"""Sweeps with no shapes given: what they find, and what they make of it."""

import json
import math
import shlex
import shutil
from pathlib import Path

import pytest

from devicesim import load_operator
from devicesim.chips import load_chip
from devicesim.errors import StoppedError
from devicesim.operators.registry import installed_operators
from devicesim.operators.runs import attempt
from devicesim.sweeps.boundaries import BoundarySearch
from devicesim.sweeps.jobs import Job
from devicesim.sweeps.ordering import CheapestFirst
from devicesim.sweeps.settings import DEFAULT_TIME_LIMIT
from devicesim.sweeps.workers import Done, Task
from tests.kit import A950, ROOT, cli

pytestmark = pytest.mark.slow

SCALE = ROOT / "examples/scale.py"


def boundary_cases(operator, max_elements, budget):
    return BoundarySearch(operator, load_chip(A950), max_elements, budget, DEFAULT_TIME_LIMIT, ()).cases(1)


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


def test_both_sides_of_each_switch_between_keys_are_planned():
    planned = {each.name: each for each in boundary_cases(load_operator("rms_norm"), 1 << 22, 20)}
    sides = ("1x12536:float32", "1x12537:float32", "1x16384:float16", "1x16385:float16")
    cases = [planned[f"RmsNorm x={side}"].case for side in sides]
    Path("sides.json").write_text(json.dumps({"operator": "RmsNorm", "cases": cases}))
    ran = cli("sweep", "sides.json", "--engine", "local", "--soc", A950, "--json")
    assert (ran.status, [each["launches"][0]["tiling_key"] for each in ran.json["cases"]]) == (0, [5000, 2001] * 2)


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
        ("batch_norm_grad_v3", {"unregistered-tiling-key"}),
    ],
)
def test_a_sweep_finds_the_fault_before_each_fix(operator, kinds):
    budget = {"add_rms_norm_cast": 12, "batch_norm_grad_v3": 10}.get(operator, 2)
    ran = sweep(operator, "--variant", "before-fix", "--max-elements", 1 << 17, budget=budget)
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


@pytest.mark.parametrize(
    ("fault", "lengths"),
    [
        ("1 // (self.length % tile)", [15872]),
        ("1 // (self.length // 8)", [1, 2]),
        ("1 // 0", [1, 2]),
        ("1 // (context.vector_cores - 72)", [145]),
    ],
)
def test_a_crash_of_the_tiling_is_a_case_that_fails(fault, lengths):
    line = '        factor = context.attributes["factor"]\n'
    Path("op.py").write_text(SCALE.read_text().replace(line, f"{line}        {fault}\n"))
    ran = sweep("op.py", budget=3)
    (crash,) = ran.json["summary"]["crashes"]
    assert (ran.status, math.prod(crash["shrunk_to"]["x"]) in lengths) == (2, True)
    assert "raised ZeroDivisionError" in crash["message"]
    assert crash["message"] in cli(*shlex.split(crash["again"])[1:], "--json").json["cases"][0]["message"]
    out = cli("sweep", "--resume", ran.json["summary"]["results_file"], "--engine", "local").out
    assert f"this is {crash['example']}\n  again: {crash['again']}\n" in out
    assert "1 crashed" in out


def test_a_crash_of_shape_inference_is_one_too():
    inferred = 'Tensor("y", (), infer=lambda case: InputSpec(case.inputs["x"].shape[: case.inputs["x"].shape[1] + 8]))'
    text = SCALE.read_text().replace('Tensor("y", ("*S",))', inferred).replace("Attribute, ", "Attribute, InputSpec, ")
    Path("op.py").write_text(text)
    (crash,) = sweep("op.py", budget=3).json["summary"]["crashes"]
    assert (crash["message"][:29], len(crash["shrunk_to"]["x"])) == ("inferring y raised IndexError", 1)


def test_the_shortest_budget_finds_a_case_of_every_operator():
    assert all(boundary_cases(each, 1 << 18, 0.01) for each in installed_operators())


def test_a_fault_in_a_blocks_third_tile_is_found():
    source = SCALE.read_text().replace("context.ub_bytes // 4 // 32 * 8", "1024")
    Path("op.py").write_text(source.replace("x_gm[start:]", "x_gm[start % 2048 :]"))
    (cause,) = sweep("op.py", budget=2).json["summary"]["causes"]
    assert cause["finding"]["kind"] == "mismatch"


def test_a_kernel_that_is_stopped_keeps_the_errors_that_it_has_met():
    endless = SCALE.read_text().replace("range(0, length, data.tile)", "[0] * 10**6")
    Path("op.py").write_text(endless.replace("y_gm[start:]", "y_gm[start + 1 :]"))
    operator = load_operator("op.py")
    result = attempt(operator, operator.case({"x": "1"}), {"engine": "local"}, seconds=1.5)
    assert (type(result.refusal), [each.kind for each in result.errors]) == (StoppedError, ["out-of-bounds"])


def test_every_small_count_of_whole_tiles_is_planned():
    planned = boundary_cases(load_operator(SCALE), 1 << 22, 8)
    assert {math.prod(each.case["inputs"][0]["shape"]) for each in planned} >= {15872 * n for n in range(1, 9)}


def test_cases_that_prove_cheap_run_first():
    """Here rows cost time and columns do not, which no tiling tells."""
    shapes = [[1, 1], *(shape for n in (8, 64, 1500, 3000, 6000) for shape in ([n, 1], [1, n]))]
    jobs = [Job("", "", "op", {"inputs": [{"shape": shape}]}, "", rank=2 * (shape != [1, 1])) for shape in shapes]
    order, ran = CheapestFirst([Task(number, job) for number, job in enumerate(jobs)]), []
    for task in order:
        ran.append(shapes[task.number])
        order.learn(Done(task.number, None, {"launches": [{}]}, 0.01 * ran[-1][0]))
    assert (ran[0], ran[-4:], len(ran)) == ([1, 1], [[64, 1], [1500, 1], [3000, 1], [6000, 1]], len(shapes))


def order_of(jobs, result_of):
    """`result_of` gives a job's findings and its seconds, and is told whether its kernel has been built."""
    order, ran = CheapestFirst([Task(number, job) for number, job in enumerate(jobs)]), []
    for task in order:
        findings, seconds = result_of(task.job, any(each.build == task.job.build for each in ran))
        order.learn(Done(task.number, None, {"launches": [{}], "findings": findings}, seconds))
        ran.append(task.job)
    return " ".join(each.name for each in ran)


def compiled(name, rank, elements=8, **more):
    return Job(name, "", "op", {"inputs": [{"shape": [elements]}]}, "", rank=rank, elements=elements, **more)


def test_a_built_kernels_cases_come_before_the_next_build_while_they_are_worth_more_a_second():
    jobs = [compiled(f"{build}{rank}", rank, build=build) for rank in (0, 1, 3, 6) for build in "ab"]
    assert order_of(jobs, lambda job, built: ([], 0.2 if built else 4)) == "a0 a1 a3 b0 b1 b3 a6 b6"


def test_a_kernel_that_proves_slow_has_its_large_cases_wait():
    jobs = [
        compiled(name, rank, size, build="a") for name, rank, size in [("a", 0, 8), ("b", 1, 9000), ("c", 2, 90000)]
    ]
    jobs.append(compiled("d", 4, build="a"))
    assert order_of(jobs, lambda job, built: ([], 0.1)) == "a b c d"
    assert order_of(jobs, lambda job, built: ([], job.elements / 2000)) == "a b d c"


def test_cases_wait_once_their_guess_has_gone_wrong():
    jobs = [compiled(name, 1, build="a", guesses=("square",)) for name in "ab"] + [compiled("c", 2, build="a")]
    doubted = [{"details": ["only a warning, as the case may be invalid: square"]}]
    assert order_of(jobs, lambda job, built: ([], 0.1)) == "a b c"
    assert order_of(jobs, lambda job, built: (doubted, 0.1)) == "a c b"


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_a_crash_of_a_tiling_in_cpp_is_a_case_that_fails():
    source = Path(shutil.copytree(ROOT / "examples/cpp/row_center", "op"), "op_host/row_center_tiling.cpp")
    source.write_text(source.read_text().replace("GetFloat(0)", "GetFloat(1)"))
    ran = sweep("./op", budget=0.5)
    (crash,) = ran.json["summary"]["crashes"]
    assert (ran.status, "crashes on a bad address (row_center_tiling.cpp:" in crash["message"]) == (2, True)
    assert crash["message"] in cli(*shlex.split(crash["again"])[1:], "--json").json["cases"][0]["message"]
