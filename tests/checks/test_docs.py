"""The examples in the tutorial and on the page of findings do what the pages say."""

import re
import runpy
import shlex
import textwrap
from pathlib import Path

import pytest

from devicesim import Device, LaunchError
from tests.kit import A2, ROOT, cli, cli_process, kinds

from .helpers import assert_clean

FINDINGS = (ROOT / "docs" / "findings.md").read_text()


def listings(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)


def side(diff, sign):
    """The text before (-) or after (+)."""
    return "".join(line[1:] + "\n" for line in diff.splitlines() if line[:1] in ("", " ", sign))


COMMENTED, FRAME = (text for language, text in listings(FINDINGS) if language == "python")
EXAMPLES = {section.split()[0]: listings(section)[0][1] for section in FINDINGS.split("\n### ")[1:]}


def program(example):
    body, launches, launch = example.partition("kernel[")
    frame = FRAME.partition("kernel[")[0] + launches + launch if launches else FRAME
    return frame.replace("    ...\n", textwrap.indent(body, "    "))


def run(example):
    path = Path(f"example_{len(list(Path().iterdir()))}.py").absolute()
    path.write_text(program(example).replace("import asc", "from devicesim import asc"))
    device = Device(A2, engine="local", work_limit=10_000)
    try:
        with device:
            runpy.run_path(str(path))
    except LaunchError as error:
        assert error.finding.stopped
    return device.result()


@pytest.mark.parametrize(
    ("page", "name"),
    [("tutorial-python.md", "double.py"), pytest.param("tutorial.md", "twice.asc", marks=pytest.mark.slow)],
)
def test_the_tutorial(page, name):
    script, commands = Path(name), 0
    script.write_text((ROOT / "examples/cpp/twice.asc").read_text())  # the page in Python has a listing of its own
    for language, text in listings((ROOT / "docs" / page).read_text()):
        if language == "python":
            script.write_text(text)
        elif language == "diff":
            assert script.read_text().count(side(text, "-")) == 1
            script.write_text(script.read_text().replace(side(text, "-"), side(text, "+")))
        else:
            typed, *shown = text.splitlines()
            ran = cli_process(*shlex.split(typed)[2:])
            assert [line for line in (ran.out + ran.err).splitlines() if line in shown] == shown
            assert ran.status == ("error:" in text)
            commands += 1
    assert commands == 5


def test_each_kind_in_the_table_has_an_example():
    table = FINDINGS.partition("| Group |")[2].partition("| [Tiling and values]")[0]  # those are no kernel's own
    assert re.findall(r"`(.+?)`", table) == list(EXAMPLES)
    assert len(EXAMPLES) == 15


@pytest.mark.parametrize("kind", [kind for kind in EXAMPLES if kind != "unwritten-output"])
def test_an_example_has_its_finding_and_its_fix_is_clean(kind):
    assert kinds(run(side(EXAMPLES[kind], "-"))) == [kind]
    assert_clean(run(side(EXAMPLES[kind], "+")))


def test_unwritten_output():
    def findings(sign, name):
        Path(name).write_text(side(EXAMPLES["unwritten-output"], sign))
        ran = cli("run", name, "--input", "x=20", "--engine", "local", "--json")
        assert ran.status == (sign == "-"), ran.err
        return {each["kind"]: each["message"] for each in ran.json["findings"]}

    assert "bytes 64 to 79 of y" in findings("-", "bad.py")["unwritten-output"]
    assert findings("+", "good.py") == {}


def test_a_comment_silences_its_kind_only():
    result = run(COMMENTED)
    assert_clean(result)
    assert [each.kind for each in result.ignored] == ["out-of-bounds"]
    assert_clean(run(COMMENTED.replace("[out-of-bounds]", "")))
    assert kinds(run(COMMENTED.replace("out-of-bounds", "race"))) == ["out-of-bounds"]


def test_ignore_silences_a_kind():
    Path("bad.py").write_text(program(side(EXAMPLES["misaligned"], "-")))
    ran = cli_process("exec", "--ignore", "misaligned", "bad.py")
    assert ran.status == 0
    assert "1 finding ignored" in ran.err
