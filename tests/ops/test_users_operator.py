from pathlib import Path

import numpy as np
import pytest

from tests.kit import cli

SCALE = Path(__file__).with_name("scale_operator.py")


def run(*words):
    return cli("run", SCALE, "--input", "x=10x30", "--engine", "local", *words)


def test_an_operator_in_a_file_runs_with_its_own_data():
    x = np.arange(12, dtype=">f4").reshape(3, 4).T
    np.save("x.npy", x)
    ran = cli("run", SCALE, "--input", "x=@x.npy", "--attr", "factor=3", "--engine", "local", "--save-outputs", "out")
    assert ran.status == 0
    assert np.array_equal(np.load("out/y.npy"), 3 * x)
    assert np.array_equal(np.load("out/x.npy"), x)


@pytest.mark.parametrize("shape", ["0", "3x0", "scalar", "1"])
def test_degenerate_shapes(shape):
    assert cli("run", SCALE, "--input", f"x={shape}", "--engine", "local", "--json").json["status"] == "clean"


def test_a_mismatch_names_the_output_the_rule_the_worst_element_and_its_writer():
    ran = run("--variant", "wrong", "--save-outputs", "out", "--json")
    (finding,) = ran.json["findings"]
    assert (ran.status, finding["kind"]) == (1, "mismatch")
    assert finding["message"].startswith(f"y: {np.count_nonzero(np.load('out/x.npy') > 1.9)} of 300 elements")
    assert "float32 element within 1.53e-05 + 0.000977" in finding["details"][0]
    assert "written by block" in finding["details"][1]
    assert "data_copy_pad(y_gm" in SCALE.read_text().splitlines()[finding["sites"][0]["line"] - 1]


def test_an_element_that_nothing_writes():
    messages = {each["kind"]: each["message"] for each in run("--variant", "short", "--json").json["findings"]}
    assert "never writes bytes 1196 to 1199 of y" in messages["unwritten-output"]


def test_a_key_without_a_kernel():
    ran = run("--variant", "other-key", "--json")
    assert (ran.status, [each["kind"] for each in ran.json["findings"]]) == (1, ["unknown-tiling-key"])


def test_an_exception_in_a_kernel_shows_the_kernels_own_traceback():
    ran = run("--variant", "raising")
    assert ran.status == 1
    assert "the kernel raised KeyError: 'no such key'" in ran.out
    assert 'in raising\n      return {}["no such key"]' in ran.out
    assert "host.py" not in ran.out


def test_what_is_not_modelled_is_no_verdict():
    ran = run("--variant", "old-sort", "--json")
    assert (ran.status, ran.json["status"], ran.json["findings"]) == (3, "unsupported", [])
    assert ran.json["message"].startswith("asc.rp_sort16 is not supported (scale_operator.py:")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("OPERATOR = Operator(", "OPERATOR = dict(", "must define one Operator"),
        ("import os\n", "import nonesuch\n", "loading op.py raised ModuleNotFoundError"),
        ('inputs["x"].size', 'inputs["z"].size', "the tiling of Scale raised KeyError: 'z' (op.py:"),
        ("x * factor,", "x.nothing,", "the reference of Scale raised AttributeError"),
    ],
)
def test_a_fault_in_the_host_code_is_one_line(old, new, message):
    Path("op.py").write_text(SCALE.read_text().replace(old, new))
    ran = cli("run", "op.py", "--input", "x=8", "--engine", "local")
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert message in ran.err
