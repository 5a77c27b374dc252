"""Comparing with the reference: sums that cancel, hints, a reference at fault, and saved tensors."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import devicesim
from devicesim.cases.case import input_spec
from devicesim.operators.invocation import launch
from tests.kit import A950, ROOT, cli

LOCAL = ["--engine", "local", "--soc", A950]


def centred(length):
    x = np.random.default_rng(0).standard_normal((8, length))
    return (x - x.mean(axis=1, keepdims=True)).astype(np.float32)


def mismatches(operator, x, on_device, rule="element"):
    """The kernel is given `on_device`, and the reference `x`."""
    case = operator.case({"x": x}, {"axes": [1]})
    case = replace(case, precision=replace(case.precision, rule=rule))
    stream = devicesim.Device(A950, engine="local").default_stream
    call = launch(operator, case, stream, {"x": on_device, "axes": np.array([1], case.inputs["axes"].dtype.numpy)})
    return replace(call, inputs={**call.inputs, "x": x}).check()


@pytest.mark.parametrize("length", [300, 30_000, 300_000])
def test_a_sum_that_cancels_passes_and_one_dropped_or_doubled_term_does_not(length):
    operator, x = devicesim.load_operator("reduce_sum"), centred(length)
    assert mismatches(operator, x, x.copy()) == []
    place = np.abs(np.abs(x[3]) - 0.1).argmin()  # an eighth of the mean magnitude
    for factor in (0, 2):
        wrong = x.copy()
        wrong[3, place] *= factor
        (finding,) = mismatches(operator, x, wrong)
        assert finding.message == "y: 1 of 8 elements differ from the reference"
        assert finding.details[0].endswith("x |expected| + 1.19e-07 x sum|terms|")
        assert len(finding.details) == 2  # no hint excuses it


def test_under_a_rule_of_the_test_kit_cancellation_is_named():
    x = centred(30_000)
    (finding,) = mismatches(devicesim.load_operator("reduce_sum"), x, x.copy(), "mixed")
    assert finding.details[-1].endswith("the likely cause is rounding in terms that cancel")


def given(name, values, dtype="float32", shape=None, **more):
    return {"name": name, "shape": shape or [len(values)], "dtype": dtype, "value": values, **more}


@pytest.mark.parametrize(
    ("rule", "status", "words"),
    [("close", 0, "outputs match"), ("exact", 1, "hint: the reference lies halfway between two bfloat16 values")],
)
def test_a_bfloat16_tie_may_round_either_way_unless_the_rule_is_exact(rule, status, words):
    case = {
        "inputs": [
            given("dy", [0.00872803], "bfloat16", [1, 1, 1, 1]),
            given("weight", [-84], "bfloat16"),
            given("running_var", [0.765625], "bfloat16"),
        ],
        "attributes": {"is_training": False, "epsilon": 0},
        "precision": {"rule": rule},
    }
    Path("case.json").write_text(json.dumps({"operator": "BatchNormGradV3", "cases": [case]}))
    ran = cli("run", "--cases", "case.json", *LOCAL)
    assert (ran.status, words in ran.out) == (status, True), ran.out


@pytest.mark.parametrize(
    ("name", "inputs", "attributes"),
    [
        ("KLDivV2", {"x": [np.inf, -1], "target": [-200, -1]}, {"log_target": True, "reduction": "none"}),
        ("ReduceStdV2", {"x": [[1e30, -1e30], [1, 2]]}, {"dim": [1]}),
        ("ReduceMean", {"x": [[3e38, 3e38], [1, 2]]}, {"axes": [1]}),
        ("ReduceProd", {"x": [[1e-30, 1e-30, 1e-30, np.inf], [1, 2, 3, 4]]}, {"axes": [1]}),
    ],
)
def test_a_correct_kernel_is_not_judged_where_float32_runs_out(name, inputs, attributes):
    operator = devicesim.load_operator(name)
    case = operator.case({key: np.array(values, np.float32) for key, values in inputs.items()}, attributes)
    call = launch(operator, case, devicesim.Device(A950, engine="local").default_stream)
    assert call.check() == []
    verdict = call.verdicts[operator.outputs[0].name]
    assert (verdict.judged, verdict.unjudged) == (1, 1)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("x[:1]", "gives y the shape [1, 3]; expected the shape [2, 3]"),
        ("None", "gives y no numbers"),
        ("(x, x)", "returns 2 arrays; expected y"),
        ("__import__('numpy').reshape(x, 5)", "(op.py:"),
    ],
)
def test_a_faulty_reference_is_blamed(formula, message):
    Path("op.py").write_text((ROOT / "examples/scale.py").read_text().replace(": factor * x,", f": {formula},"))
    ran = cli("run", "op.py", "--input", "x=2x3", *LOCAL)
    assert (ran.status, "the reference of Scale" in ran.err, message in ran.err) == (2, True, True), ran.err


def test_saved_bfloat16_is_read_back_by_devicesim_and_by_numpy():
    import ml_dtypes

    assert (
        cli("run", "reduce_max", "--input", "x=3x5:bf16", "--attr", "axes=1", *LOCAL, "--save-outputs", "a").status == 0
    )
    assert (
        cli("run", "reduce_max", "--input", "x=@a/x.npy", "--attr", "axes=1", *LOCAL, "--save-outputs", "b").status == 0
    )
    x, y = (np.load(name).view(ml_dtypes.bfloat16) for name in ("a/x.npy", "b/y.npy"))
    assert y.tolist() == x.max(axis=1).tolist()


def test_saved_float8_can_be_loaded():
    words = ["--input", "x1=2x64", "--attr", "dst_type=35", *LOCAL, "--save-outputs", "a"]
    assert cli("run", "add_rms_norm_dynamic_quant", *words).status == 0
    assert np.abs(input_spec("@a/y1.npy:float8_e5m2").data.astype(float)).max(axis=1).tolist() == [57344] * 2
