"""Rows that could be run as something other than what their author meant, and what the terminal says of them."""

import json
from pathlib import Path

import pytest

from devicesim.operators.translation import installed_apis
from tests.kit import A950, ROOT, cli

from .test_readers import ROW, argument, sweep, table

X, GAMMA = argument("x", "tensor", "fp16", [-1, 1], [2, 8]), argument("gamma", "tensor", "fp16", [1, 2], [8])
EPS, KEEP = argument("eps", "attr", "double", 0.01), argument("keepdim", "attr", "bool", False)
DIM = argument("dim", "attrs", "int", 1)


def atk(api, *inputs):
    ran, [(_, case)] = sweep(json.dumps([{"id": 0, "aclnn_name": api, "inputs": inputs}]), name="a.json")
    return ran.json["cases"][0], case


def shown(*rows, words=()):
    Path("rows.csv").write_text(table(*rows), "utf-8")
    return cli("sweep", "rows.csv", "--engine", "local", "--soc", A950, *words)


def test_a_type_in_another_letter_case_is_the_same():
    assert atk("RmsNorm", X | {"type": "Tensor"}, GAMMA, EPS)[1] == atk("RmsNorm", X, GAMMA, EPS)[1]


@pytest.mark.parametrize(
    ("api", "inputs", "message"),
    [
        ("RmsNorm", [X | {"type": "tensr"}, GAMMA, EPS], "item 1: unknown type 'tensr'; did you mean tensor"),
        ("RmsNorm", [X | {"shape": None}, GAMMA, EPS], "item 1: a required tensor needs a shape"),
        ("RmsNorm", [X, EPS], "needs at least 2 tensors"),
        ("RmsNorm", [X, GAMMA], "needs the argument epsilon"),
        ("RmsNorm", [GAMMA, X, EPS], "the tiling of RmsNorm rejects this case"),
        ("Amax", [X, [DIM | {"range_values": 1.5}], KEEP], "item 2: range_values is 1.5"),
        ("Amax", [X, [DIM], KEEP | {"range_values": "flase"}], "item 3: range_values holds 'flase'"),
        ("Amax", [X | {"range_values": {"mean": [0, 1], "std": [-2, -1]}}, [DIM], KEEP], "cannot be negative"),
        ("Amax", [X | {"range_values": {"mean": [0, 1], "sdt": [1, 2]}}, [DIM], KEEP], "a mean and a std"),
    ],
)
def test_a_malformed_atk_case_is_invalid(api, inputs, message):
    result, _ = atk(api, *inputs)
    assert result["status"] == "invalid"
    assert message in result["message"]


def test_a_misspelt_argument_is_invalid():
    result, _ = atk("Amax", X, [DIM | {"name": "dimm"}], KEEP)
    assert (result["status"], "did you mean dim" in result["message"]) == ("invalid", True)


def test_an_unknown_argument_is_noted_and_so_is_the_default_in_its_place():
    assert atk("Amax", X, [DIM | {"name": "across"}], KEEP)[0]["notes"][:2] == [
        "ignored: the argument 'across' of aclnnAmax",
        "the argument dim of aclnnAmax is not given, so it has its default",
    ]


@pytest.mark.parametrize(("dims", "noop", "axes"), [([DIM], True, [1]), ([], True, []), ([], False, [0, 1])])
def test_mean_v2(dims, noop, axes):
    result, case = atk("MeanV2", X, dims, KEEP, argument("noopWithEmptyAxes", "attr", "bool", noop))
    assert (result["status"], result["operator"], case["inputs"][1]["value"]) == ("clean", "ReduceMean", axes)


@pytest.mark.parametrize(
    ("shape", "launched", "layout"), [([4, 3], [4, 3, 1, 1], "NCHW"), ([2, 3, 2, 1, 4, 5], [2, 3, 2, 1, 20], "NCDHW")]
)
def test_batch_norm_backward(shape, launched, layout):
    tensors = [X | {"shape": shape}] * 2 + [GAMMA | {"shape": [3]}] * 5
    result, case = atk("BatchNormBackward", *tensors, argument("training", "attr", "attr_bool", True), EPS)
    assert (result["status"], case["inputs"][0]["shape"], case["inputs"][0]["format"]) == ("clean", launched, layout)
    assert [each["dtype"] for each in case["inputs"][4:]] == ["float16", "float32", "float32"]


def test_the_manual_lists_every_api():
    page = (ROOT / "docs/case-files.md").read_text("utf-8").lower()
    assert [name for name in installed_apis() if f"`{name}`" not in page] == []


def test_what_a_row_says_and_the_run_does_not_follow_is_on_the_terminal():
    row = {"op_name": "rms_norm", "input_shapes": "((2, 8), (8,))", "input_dtypes": "fp16", "attributes": ""}
    right = row | {"output_shapes": "((2, 8), (2, 1))", "output_dtypes": "(fp16, fp32)"}
    assert "note" not in shown(right, right | {"output_shapes": "ELEWISE"}).out
    out = shown(right | {"attributes": "{'tile': 0.5}", "output_shapes": "((99,),)", "output_dtypes": "int8"}).out
    assert "note: 1 case: rows.csv, row 2: ignored: unknown attribute of RmsNorm 'tile'" in out
    assert "gives y of RmsNorm the shape [99], and it is run with [2, 8]" in out
    assert "the dtype int8, and it is run with float16" in out
    assert "the input gamma of RmsNorm is not given" in shown(right | {"input_shapes": "((2, 8), None)"}).out


def test_a_sweep_that_judges_nothing_says_so_last():
    ran = shown(ROW, words=["--max-elements", 1])
    assert (ran.status, ran.out.splitlines()[-1][:23]) == (3, "no verdict: no case ran")
    assert "no verdict" not in shown(ROW).out


def test_rows_with_one_cause_are_one_line():
    lacking = [ROW | {"op_name": f"op_{number}"} for number in (7, *range(300))]
    lines = shown(*lacking, *(ROW | {"input_shapes": f"((4, -{n}), (1,))"} for n in range(1, 41))).out.splitlines()
    assert lines[0].startswith("invalid: 40 cases, such as: rows.csv, row 303, column input_shapes")
    assert lines[1].startswith("unsupported: 301 cases: devicesim has no operator for op_7 (2), op_0 (1), ")
    assert lines[1].endswith("and 292 more")


def test_one_failure_is_counted_as_one():
    exact = {"precision_tolerances": "((0, 0),)", "absolute_precision": "0", "input_dtypes": "(fp32, int32)"}
    out = shown(ROW | exact).out
    assert "1 case: 1 failed" in out
    assert "--engine local" in next(line for line in out.splitlines() if "again:" in line)
