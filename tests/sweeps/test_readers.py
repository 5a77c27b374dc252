"""TTK and ATK files, as `devicesim sweep` reads them."""

import csv
import io
import json
import sqlite3
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from devicesim import asc
from devicesim.cases.comparison import Precision, compare
from devicesim.cases.ranges import Normal, Uniform
from devicesim.cases.ttk import read_ttk
from tests.kit import A950, cli

ROW = {
    "testcase_name": "\u5e73\u65b9\u548c",
    "op_name": "reduce_sum",
    "input_shapes": "((4, 8), (1,))",
    "input_dtypes": "('float16', 'int32')",
    "input_formats": "('ND', 'ND')",
    "attributes": "{'axes': [1], 'keep_dims': True}",
    "input_data_ranges": "((-1, 3), (1, 1))",
    "precision_tolerances": "((0.002, 0.001),)",
    "absolute_precision": "0.0001",
    "is_enabled": "True",
    "remark": "plain",
    "soc_series": "",
}
X = {"name": "x", "shape": [4, 8], "dtype": "float16", "format": "ND", "range": [-1, 3]}


def table(*rows, delimiter=","):
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]), delimiter=delimiter, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def sweep(content, *words, name="cases.csv"):
    """The command's outcome, and the cases that it made of the file."""
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    Path("r.sqlite").unlink(missing_ok=True)
    ran = cli("sweep", name, "--engine", "local", "--soc", A950, "--results", "r.sqlite", "--json", *words)
    with sqlite3.connect("r.sqlite") as db:
        jobs = [json.loads(job) for (job,) in db.execute("SELECT job FROM cases ORDER BY id")]
    db.close()
    return ran, [(job["name"], job["case"]) for job in jobs]


def test_a_row_is_run_with_its_ranges_and_judged_by_its_rule():
    ran, [(name, case)] = sweep(table(ROW))
    assert (name, case["inputs"][0], case["inputs"][1]["value"]) == (ROW["testcase_name"], X, [1])
    (result,) = ran.json["cases"]
    assert (ran.status, result["status"], result["source"]) == (0, "clean", "cases.csv, row 2")
    assert result["rule"] == "close: all but 0.001 of the float16 elements within 0.0001 + 0.002 x |expected|"
    assert sweep(table(ROW | {"precision_tolerances": ""}))[0].json["cases"][0]["rule"].startswith("mixed: 99%")
    assert sweep(table(ROW), "--rule", "element")[0].json["cases"][0]["rule"].startswith("every float16 element")


CLEAN = table(ROW)
HEADER, _, BODY = CLEAN.partition("\n")
SAVED_AS = {
    "BOM": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "UTF-16 with tabs": table(ROW, delimiter="\t").encode("utf-16"),
    "GBK": CLEAN.encode("gbk"),
    "semicolons and a decimal comma": "sep=;\n" + table(ROW | {"absolute_precision": "0,0001"}, delimiter=";"),
    "another letter case": f"{HEADER.title().replace('_', ' ')}\n{BODY}",
    "a title and blank rows": f"Nightly cases, week 3\n\n{HEADER}\n\n,,,\n{BODY}\n\n",
    "no final newline": CLEAN.rstrip(),
    "a comma in the remark": CLEAN.replace("plain", "one, two"),
    "the header again": f"{CLEAN}{HEADER}\n",
    "older names": CLEAN.replace("input_shapes", "stc_inputs")
    .replace("input_dtypes", "stc_input_dtypes")
    .replace("attributes", "other_runtime_params"),
    "lists, padding and bare words": table(
        ROW | {"input_shapes": " [[4, 8], [1]] ", "input_formats": "ND", "input_dtypes": "(fp16, int32)"}
    ),
    "typographic quotes": CLEAN.replace("'", "\u2019"),
    "a flag as a number": table(ROW | {"is_enabled": "1"}),
    "a tolerance without its outer tuple": table(ROW | {"precision_tolerances": "(0.002, 0.001)"}),
    "the alias axis": CLEAN.replace("axes", "axis"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it_gives_the_same_cases(form):
    assert sweep(SAVED_AS[form])[1] == sweep(CLEAN)[1]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"input_data_ranges": "((-inf, float('inf'), nan),)"}, {"range": ["-inf", "inf", "nan"]}),
        ({"input_data_ranges": "((None, 5),)"}, {"range": [-2, 5]}),
        ({"input_data_ranges": "(3, -1)"}, {"range": [3, -1]}),
        ({"input_data_ranges": ""}, {"range": [-2, 2]}),
        ({"input_shapes": "(4, 8)", "input_dtypes": "'float16'"}, {}),
        ({"const_input_indexes": "(1,)"}, {}),
        ({"const_input_indexes": "(1,)", "input_shapes": "((4, 8),)"}, {}),
        ({"input_formats": "(HWCN, ND)"}, {}),
        ({"soc_series": "Ascend910_95"}, {}),
        ({"input_shapes": "((4, 0), None)"}, {"shape": [4, 0]}),
        ({"input_shapes": "((), (0,))", "attributes": "{'axes': ()}"}, {"shape": []}),
    ],
)
def test_the_oddities_of_real_files(changes, expected):
    ran, [(_, case)] = sweep(table(ROW | changes))
    assert (case["inputs"][0], ran.json["cases"][0]["status"]) == (X | expected, "clean")


@pytest.mark.parametrize(
    ("changes", "status", "message"),
    [
        ({"op_name": "conv2d"}, "unsupported", "no operator conv2d"),
        ({"input_dtypes": "('complex128', 'int32')"}, "unsupported", "no dtype complex128"),
        ({"input_shapes": "(((4, 8), (4, 8)), (1,))"}, "unsupported", "tensor lists"),
        ({"is_enabled": "FALSE"}, "skipped", "disabled"),
        ({"soc_series": "-ascend950"}, "skipped", "leaves out"),
        ({"soc_series": "('Ascend910B',)"}, "skipped", "leaves out"),
        ({"input_shapes": "((100000, 100000), (1,))"}, "skipped", "--max-elements is 4194304"),
        (
            {"input_shapes": "((4, 8"},
            "invalid",
            "cases.csv, row 2, column input_shapes: '((4, 8' is not a Python value",
        ),
        ({"input_shapes": "((4, -1), (1,))"}, "invalid", "column input_shapes"),
        ({"input_shapes": f"({(1,) * 9},)"}, "invalid", "the limit is 8"),
        ({"input_shapes": "(" * 20 + "1," + ")," * 19 + ")"}, "invalid", "nested more than 8 deep"),
        ({"input_dtypes": "('flaot16', 'int32')"}, "invalid", "did you mean float16"),
        (
            {"attributes": "{'axes': open('touched', 'w')}"},
            "invalid",
            "column attributes: \"open('touched', 'w')\" is code",
        ),
        ({"attributes": "{'axes': [" + "1," * 20000 + "]}"}, "invalid", "the limit is 32768"),
        ({"attributes": "{'axes': [5]}"}, "invalid", "row 2: "),
        ({"is_enabled": "maybe"}, "invalid", "column is_enabled"),
        ({"soc_series": "banana"}, "invalid", "column soc_series: unknown chip 'banana'"),
        ({"soc_series": "-Ascend905"}, "invalid", "did you mean Ascend950"),
        ({"soc_series": "310P, 910B"}, "skipped", "leaves out"),
        (
            {"attributes": "", "input_data_ranges": ""},
            "invalid",
            "column attributes: the tiling reads the values of axes; add them, as {'axes'",
        ),
        ({"input_formats": "(FRACTAL_NZ, ND)"}, "unsupported", "x in the format FRACTAL_NZ"),
        ({"input_formats": "(XYZ, ND)"}, "invalid", "unknown format 'XYZ'"),
        ({"precision_tolerances": "((1, 1, 1),)"}, "invalid", "column precision_tolerances"),
        ({"precision_tolerances": "((1, 1, 1),)", "op_name": "conv2d"}, "unsupported", "no operator conv2d"),
        ({"input_shapes": f"({(1,) * 9},)", "op_name": "conv2d"}, "unsupported", "no operator conv2d"),
        ({"input_shapes": "()", "input_dtypes": "()", "op_name": "eye"}, "unsupported", "no operator eye"),
        ({"input_shapes": "((4, 8", "op_name": "conv2d"}, "invalid", "is not a Python value"),
    ],
    ids=lambda each: str(each)[:30],
)
def test_a_row_that_cannot_be_run_gets_its_reason_and_the_rest_still_run(changes, status, message):
    first, second = sweep(table(ROW | changes, ROW))[0].json["cases"]
    assert (first["status"], second["status"], Path("touched").exists()) == (status, "clean", False)
    assert message in first["message"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER, "has no cases"),
        ("a,b\n1,2\n", "has no header"),
        (CLEAN.replace("remark", "Attributes"), "has the column attributes twice"),
        (CLEAN.replace('"((4, 8), (1,))"', "((4, 8), (1,))"), "quote those"),
        (bytes(range(256)) * 8, "cases.csv"),
    ],
    ids=range(5),
)
def test_a_file_that_is_unclear_says_why(content, message):
    ran, _ = sweep(content)
    assert (ran.status, [each["status"] for each in ran.json["cases"]]) == (2, ["invalid"])
    assert message in ran.json["cases"][0]["message"]


def test_a_file_over_the_limit_is_not_read():
    with Path("big.csv").open("wb") as file:
        file.truncate(1 << 36)
    assert "over the limit of 64 MiB" in cli("sweep", "big.csv", "--engine", "local").out


def test_a_name_stays_text_in_every_report():
    name = '=HYPERLINK("x") <b>&\x01[red]'
    sweep(table(ROW | {"testcase_name": name}), "--report", "r.csv", "--report", "r.xml")
    (row,) = csv.DictReader(Path("r.csv").read_text("utf-8-sig").splitlines())
    assert (row["name"], row["status"], row["block_dim"].isdigit()) == (f"'{name}", "clean", True)
    assert ElementTree.parse("r.xml").find(".//testcase").get("name") == name.replace("\x01", "\\x01")


def test_junit_tells_failures_errors_and_skips_apart():
    rows = [
        ROW,
        ROW | {"input_shapes": "?"},
        ROW | {"is_enabled": "0"},
        ROW
        | {
            "input_shapes": "((64, 4096), (1,))",
            "precision_tolerances": "((0, 0),)",
            "absolute_precision": "0",
            "input_dtypes": "(fp32, int32)",
        },
    ]
    assert sweep(table(*rows), "--report", "r.xml")[0].status == 1
    suite = ElementTree.parse("r.xml").find("testsuite")
    endings = [[child.tag for child in case if child.tag != "properties"] for case in suite]
    assert endings == [[], ["error"], ["skipped"], ["failure"]]


def argument(name, kind, dtype, values, shape=None):
    return {"name": name, "type": kind, "dtype": dtype, "shape": shape, "range_values": values, "required": True}


def test_atk_cases_go_to_the_operator_behind_their_api():
    x = argument("", "tensor", "bf16", {"name": "nd", "mean": [-100, 100], "std": [1, 25]}, [3, 5])
    amax = {
        "id": 7,
        "aclnn_name": "Amax",
        "standard": {"acc": "equal"},
        "inputs": [x, [argument("dim", "attrs", "int", -1)], argument("keepdim", "attr", "bool", ["inf"])],
    }
    cases = [
        amax,
        amax | {"aclnn_name": "Sort"},
        amax | {"inputs": [x | {"dtype": "fp64"}]},
        amax | {"inputs": [x | {"shape": "big"}]},
    ]
    ran, jobs = sweep(json.dumps(cases), name="atk_aclnnAmax.json")
    assert [each["status"] for each in ran.json["cases"]] == ["clean", "unsupported", "unsupported", "invalid"]
    first = ran.json["cases"][0]
    assert (first["name"], first["operator"], first["rule"]) == (
        "aclnnAmax-7",
        "ReduceMax",
        "every bfloat16 element exact",
    )
    assert (jobs[0][1]["attributes"], jobs[0][1]["inputs"][1]["value"]) == ({"keep_dims": True}, [1])
    assert "case 4, field inputs, item 1" in ran.json["cases"][3]["message"]


def test_an_aclnn_row_lists_its_outputs_among_its_tensors():
    row = {
        "api_name": "aclnnMean",
        "tensor_view_shapes": "((4, 6), (4,))",
        "tensor_dtypes": "('float32',)",
        "output_tensor_indexes": "(-1,)",
        "attributes": "{'dim': [1], 'keepDim': False}",
    }
    (result,) = sweep(table(row))[0].json["cases"]
    assert (result["operator"], result["status"]) == ("ReduceMean", "clean")


def test_folders_and_globs_take_every_file_once():
    for name in ("a/one.csv", "a/b/two.CSV", "a/.hidden/three.csv"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(table(ROW | {"is_enabled": "0"}))
    sources = [each["source"] for each in cli("sweep", "a", "**/one.csv", "--json").json["cases"]]
    assert sources == ["a/b/two.CSV, row 2", "a/one.csv, row 2"]
    assert cli("sweep", "nothing/*.csv").status == 2


def test_data_keeps_to_its_range_and_holds_its_bounds():
    rng = np.random.default_rng(0)
    values = Uniform(3, -1, (np.nan,)).draw(rng, (40, 100), asc.float32)
    assert (np.nanmin(values), np.nanmax(values)) == (-1, 3)
    assert np.count_nonzero(np.isin(values, [-1, 3]) | np.isnan(values)) == 1000
    whole = np.abs(Uniform(-np.inf, np.inf).draw(rng, (4000,), asc.float16))
    assert (np.count_nonzero(np.isinf(whole)) >= 1000, 1000 < np.count_nonzero(whole < 1) < 2000) == (True, True)
    assert set(Uniform(-np.inf, np.inf).draw(rng, (9999,), asc.int8)) == set(range(-128, 128))
    assert Uniform(np.nan, np.nan).draw(rng, (), asc.int32) == 0
    assert abs(Normal((50, 50), (2, 2)).draw(rng, (9999,), asc.float32).std() - 2) < 0.1


@pytest.mark.parametrize(
    ("precision", "wrong", "by", "passed"),
    [
        (Precision("element"), 1, 0.005, False),
        (Precision("element"), 1000, 0.0005, True),
        (Precision("mixed"), 10, 0.005, True),
        (Precision("mixed"), 11, 0.005, False),
        (Precision("mixed"), 1, 0.02, False),
        (Precision("mixed"), 1, np.nan, False),
        (Precision("close", [0.001], [0.005], [0]), 5, 9, True),
        (Precision("close", [0.001], [0.005], [0]), 6, 0.002, False),
        (Precision("relative"), 1, 0.001, True),
        (Precision("relative"), 1, 0.002, False),
        (Precision("relative"), 1000, 0.0002, False),
        (Precision("exact"), 1, 1e-6, False),
    ],
)
def test_the_precision_rules(precision, wrong, by, passed):
    actual = np.ones(1000, np.float32)
    actual[:wrong] += by
    assert compare(actual, np.ones(1000), precision, 0, None).passed is passed


def test_every_row_of_upstreams_files_is_accounted_for(upstream_data):
    cases = cli(
        "sweep", upstream_data / "cases", "--max-elements", 8, "--engine", "local", "--soc", A950, "--json"
    ).json["cases"]
    assert (len(cases), len({case["source"].rpartition(", ")[0] for case in cases})) == (2806, 30)
    assert [case["message"] for case in cases if case["status"] == "invalid"] == []


def test_a_short_list_goes_on_with_defaults_and_a_lone_entry_stands_for_all():
    def read(ranges, tolerances):
        row = ROW | {"input_shapes": "((8,), (8,), (8,))", "input_dtypes": "('float32',)", "input_formats": ""}
        text = table(row | {"input_data_ranges": ranges, "precision_tolerances": tolerances})
        case = next(read_ttk(text, Path("rows.csv")))
        values = np.ones(4, np.float32)
        passes = [compare(values, values * 1.01, case.precision, output, None).passed for output in range(3)]
        return [each.range.high for each in case.tensors], passes

    assert read("((0, 1), (100, 200))", "(None, (0.1, 0))") == ([1, 200, 2], [False, True, False])
    assert read("((0, 1),)", "((0.1, 0),)") == ([1, 1, 1], [True, True, True])
