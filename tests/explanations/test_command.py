"""`run --explain`, and what a mismatch says unasked."""

import json
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest

import devicesim
from devicesim.explanations import follow
from tests.kit import ROOT, cli
from tests.test_docs import blocks

SCALE = ROOT / "tests/ops/scale_operator.py"
RUN = ("run", SCALE, "--input", "x=6x40", "--attr", "factor=3", "--engine", "local")


def source_of(step):
    return Path(step["file"]).read_text().splitlines()[step["line"] - 1].strip()


def test_an_element_that_is_asked_about():
    ran = cli(*RUN, "--explain", "y[3, 5]", "--json", "--save-outputs", "out")
    x, y = np.load("out/x.npy")[3, 5], np.load("out/y.npy")[3, 5]
    steps = ran.json["explanation"]
    assert ran.status == 0
    assert [(each["instruction"], each["value"]) for each in steps] == [
        ("data_copy_pad", y),
        ("muls", y),
        ("data_copy_pad", x),
    ]
    assert source_of(steps[1]).startswith("asc.muls(")
    assert {each["block"] for each in steps} == {125 // -(-240 // ran.json["launches"][0]["block_dim"])}
    assert [each["notes"] for each in steps] == [[], ["with the scalar 3"], ["reads x[3, 5]"]]
    assert ran.json["explained"] == {"element": "y[3, 5]", "value": y, "expected": 3 * float(x), "notes": []}


@pytest.mark.parametrize("element", ["y[-1,-1]", "y[239]", " y [5, 39] "])
def test_other_ways_to_name_an_element(element):
    assert "y[5, 39] is " in cli(*RUN, "--explain", element).out


@pytest.mark.parametrize(
    ("element", "message"),
    [
        ("y[6,0]", "shape is [6, 40]"),
        ("y[1,2,3]", "shape is [6, 40]"),
        ("y", "shape is [6, 40]"),
        ("z[0,0]", "output"),
        ("y[1:2]", "as in 'y[3,5]'"),
        ("y[1,,2]", "as in 'y[3,5]'"),
        ("", "as in 'y[3,5]'"),
    ],
)
def test_a_bad_element_is_bad_input(element, message):
    ran = cli(*RUN, "--explain", element)
    assert (ran.status, message in ran.err) == (2, True)


def test_a_clean_run_is_not_repeated(monkeypatch):
    monkeypatch.setattr(follow, "Replay", None)
    ran = cli(*RUN, "--json")
    assert (ran.status, "explanation" in ran.json) == (0, False)


def test_a_mismatch_explains_its_worst_element_in_every_format():
    ran = cli(*RUN, "--variant", "wrong", "--report", "r.json", "--report", "r.html", "--save-outputs", "out")
    report, page = json.loads(Path("r.json").read_text()), Path("r.html").read_text()
    element = report["explained"]["element"]
    assert f"worst: {element} is" in ran.out
    assert f"{element} is" in ran.out.partition("(written)")[2]
    assert "asc.muls(local, local, data.factor, count)" in ran.out
    assert f"How <code>{element}</code> came to be" in page
    wrong = ~np.isclose(np.load("out/y.npy"), np.load("out/y.expected.npy"))
    assert wrong.any()
    assert report["findings"][0]["map"]["cells"] == ["".join("09"[int(each)] for each in row) for row in wrong]
    assert "Where the wrong elements lie" in page


def test_an_element_that_nothing_writes_gets_the_nearest_write():
    ran = cli(*RUN, "--variant", "short", "--json")
    (step,) = ran.json["explanation"]
    assert source_of(step).startswith("asc.data_copy_pad(y_gm")
    assert step["notes"] == ["it comes nearest to the element, but stops at y[5, 38]"]
    assert ran.json["explained"]["notes"] == ["no kernel has written it"]


def test_a_run_that_does_not_end_keeps_its_verdict():
    ran = cli(*RUN, "--variant", "raising", "--explain", "y[0,0]", "--json")
    assert (ran.status, ran.json["explanation"]) == (1, [])
    assert "did not end" in ran.json["explained"]["notes"][0]


def test_from_python_it_can_be_turned_off():
    operator = devicesim.load_operator(SCALE, variant="wrong")
    case = operator.case({"x": "6x40"})
    assert devicesim.run(operator, case, engine="local").explanation.steps
    assert devicesim.run(operator, case, engine="local", explain=False).explanation is None


def test_a_sum_over_many_cores_fits_a_screen():
    words = ("--input", "x=200001", "--attr", "axes=0", "--engine", "local", "--json")
    ran = cli("run", "reduce_sum", *words, "--explain", "y")
    steps = ran.json["explanation"]
    assert ran.json["launches"][0]["block_dim"] > 12
    assert 5 < len(steps) <= 25
    assert any(note.startswith("reads ") and note.endswith("to x[200000]") for each in steps for note in each["notes"])
    assert "whose work is not followed" in ran.json["explained"]["notes"][0]


def test_the_example_on_the_page_on_debugging():
    commands, shown = (blocks("docs/debugging.md", language)[0] for language in ("sh", "text"))
    *preparation, run = commands.splitlines()
    Path("examples").symlink_to(ROOT / "examples")
    subprocess.run(["sh", "-ec", "\n".join(preparation)], check=True)
    lines = cli(*shlex.split(run)[1:]).out.splitlines()
    assert [each for each in shown.splitlines() if each not in lines and each != "  ..."] == []
    exec(blocks("docs/debugging.md", "python")[0], {})
