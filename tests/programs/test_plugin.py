"""The pytest plugin, and `devicesim exec -m pytest`."""

import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from tests.kit import cli_process

from .test_exec import GOOD, KERNELS, OVERRUN

pytestmark = pytest.mark.slow

TESTS = {
    "good": ("", GOOD),
    "overrun": ("", OVERRUN),
    "expected": ('expect="out-of-bounds"', OVERRUN),
    "expected_but_absent": ('expect="race"', GOOD),
    "own_failure": ('expect="out-of-bounds"', OVERRUN + "assert False\n"),
    "warning": ("", "barrier[48]()\n"),
    "expected_deadlock": ('expect="deadlock", streams=2', "barrier[48]()\n"),
    "chip": ('soc="Ascend950PR_950z"', "assert rt.current_platform() == 'Ascend950PR_950z'\n"),
    "left_on_a_stream": ("", OVERRUN.replace("current_stream", "create_stream")),
    "unsupported": ("", "asc.mrg_sort4()\n"),
    "bad_marker": ('expect="races"', GOOD),
}
FAILING = {"overrun", "expected_but_absent", "own_failure", "left_on_a_stream", "unsupported", "bad_marker"}


@pytest.fixture(autouse=True)
def _suite(_in_empty_folder):
    tests = [
        f"@pytest.mark.devicesim({marker})\ndef test_{name}():\n{textwrap.indent(body, '    ')}"
        for name, (marker, body) in TESTS.items()
    ]
    Path("test_kernels.py").write_text("\n".join(["import pytest", KERNELS, *tests]))
    Path("conftest.py").write_text("import asc")


def run_pytest(*options):
    done = subprocess.run([sys.executable, "-m", "pytest", *options], capture_output=True, text=True, check=False)
    return set(re.findall(r"^(?:FAILED|ERROR) \S+::test_(\w+)", done.stdout, re.MULTILINE)), done.stdout + done.stderr


def test_a_test_with_an_error_finding_fails_with_that_report():
    failed, output = run_pytest("--devicesim")
    assert failed == FAILING
    assert "error: out-of-bounds: double, block 0: read of bytes 0 to 1023 of x" in output
    assert "KernelWarning: warning: sync-without-batch" in output
    assert "expected a finding of kind race" in output
    assert "did you mean race?" in output
    assert "StashKey" not in output


def test_the_options():
    failed, output = run_pytest(
        "--devicesim", "--devicesim-streams=2", "--devicesim-seed=9", "--devicesim-ignore=out-of-bounds"
    )
    assert failed == FAILING - {"overrun", "left_on_a_stream"} | {"warning"}
    assert re.search(r"devicesim: \d+ launches, 4 ignored findings", output)
    assert "warning" in run_pytest("--devicesim", "--devicesim-strict", "-k", "warning")[0]
    assert "unknown chip" in run_pytest("--devicesim", "--devicesim-soc=nonesuch")[1]


def test_without_the_option_there_is_no_asc():
    assert "No module named 'asc'" in run_pytest()[1]


@pytest.mark.parametrize("plugin", [[], ["--devicesim"]])
def test_exec_runs_pytest_and_reports_for_the_whole_run(plugin):
    ran = cli_process("exec", "--json", "-m", "pytest", "-k", "good or overrun", *plugin)
    assert (ran.status, len(ran.json["launches"]), ran.json["program_exit_code"]) == (1, 2, len(plugin))
    assert [each["kind"] for each in ran.json["findings"]] == ["out-of-bounds"]
