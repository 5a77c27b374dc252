"""The examples in the README and the reference pages. The tutorial and the page on findings have tests of their own."""

import re
import shlex
from pathlib import Path

import pytest

import devicesim
from tests.kit import ROOT, cli

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("code", blocks("docs/python.md", "python"), ids=range(len(blocks("docs/python.md", "python"))))
def test_the_api_examples(code):
    assert "assert" in code
    exec(compile(code, "python.md", "exec"), {"__name__": "example"})


def test_the_example_operator(monkeypatch):
    monkeypatch.chdir(ROOT)
    ran = [cli(*shlex.split(line, comments=True)[1:]) for line in blocks("docs/operators.md", "sh")[0].splitlines()]
    assert [each.status for each in ran] == [0, 0, 1]
    assert "error: out-of-bounds" in ran[2].out


def test_the_example_files():
    Path("cases.json").write_text(blocks("docs/commands.md", "json")[0])
    Path("chip.toml").write_text(blocks("docs/commands.md", "toml")[0])
    assert cli("tiling", "--cases", "cases.json", "--json").json["cases"][0]["block_dim"] == 48
    assert devicesim.load_chip("chip.toml").vector_cores == 32


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose)
    assert [file for file, _ in links if not (page.parent / file).exists()] == []
    assert [at for file, at in links if at and at not in anchors(page.parent / (file or page.name))] == []


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}
