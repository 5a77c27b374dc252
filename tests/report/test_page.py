"""HTML reports, opened in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.kit import A950, cli

BROWSER = shutil.which("chromium-headless-shell") or shutil.which("chromium")
OFFLINE = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)
LOCAL = ("--soc", A950, "--engine", "local")
MARKUP = "</script><img src=x onerror=document.title='ran'>"

pytestmark = pytest.mark.skipif(BROWSER is None, reason="needs Chromium")


def in_browser(script):
    """What `script`, the body of a function, returns on page.html."""
    probe = f"""<script>const $ = query => [...document.querySelectorAll(query)];
        addEventListener("load", () => document.body.textContent = JSON.stringify((() => {{ {script} }})()))</script>"""
    Path("probed.html").write_text(Path("page.html").read_text() + probe)
    command = [BROWSER, "--headless", "--disable-gpu", "--window-size=1400,1000", f"--user-data-dir={Path.cwd()}/data"]
    command += [*OFFLINE, *["--no-sandbox"] * (os.geteuid() == 0), "--dump-dom", Path("probed.html").resolve().as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    return json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))


def test_a_repro_shows_the_deadlock_beside_the_fix():
    assert cli("repro", "syncall-deadlock", *LOCAL, "--report", "page.html").status == 0
    before, after = in_browser("""return $("section").map(side => ({
        box: side.getBoundingClientRect(), text: side.textContent, stuck: side.querySelectorAll(".for-ever").length,
        marked: [...side.querySelectorAll("mark")].map(line => line.textContent.trim())}))""")
    assert before["box"]["top"] == after["box"]["top"]
    assert before["box"]["right"] <= after["box"]["left"]
    assert (before["stuck"], after["stuck"]) == (8, 0)
    assert "asc.sync_all()" in before["marked"]
    assert "Tiling data" in after["text"]
    assert not re.search(r"https?:|\b(src|href)=", Path("page.html").read_text())


def test_idle_cores_are_empty_rows():
    cli("repro", "pool-grad-blocks", *LOCAL, "--report", "page.html")
    rows = in_browser("""return $("svg").map(chart =>
        new Set([...chart.querySelectorAll("rect")].map(bar => bar.getAttribute("y"))).size)""")
    assert rows == [1, 8]


def test_a_sweep_of_ten_thousand_cases_filters_and_sorts_and_names_stay_text():
    def case(name, shape):
        return {"name": name, "inputs": [{"name": "x1", "shape": shape, "dtype": "float16"}]}

    cases = [case(MARKUP, [1, 24576]), *(case(f"big-{number}", [1024, 1024]) for number in range(9999))]
    Path("cases.json").write_text(json.dumps({"operator": "AddRmsNormCast", "cases": cases}))
    options = ("--variant", "before-fix", "--max-elements", 100_000, "--report", "page.html")
    assert cli("sweep", "cases.json", *options, *LOCAL).status == 1
    seen = in_browser("""
        const names = () => $("#cases tbody tr").map(row => row.cells[0].textContent), seen = {first: names()};
        $("#cases th")[0].click(); $("#cases th")[0].click(); seen.descending = names();
        filter.value = "BIG-999"; filter.dispatchEvent(new Event("input")); seen.filtered = names();
        filter.value = ""; wanted.value = "failed"; wanted.dispatchEvent(new Event("change")); seen.failed = names();
        return {...seen, images: $("img").length, commands: $("details code").map(each => each.textContent)}""")
    assert len(seen["first"]) == 200
    assert seen["descending"][:2] == ["big-9998", "big-9997"]
    assert seen["filtered"] == [*(f"big-{number}" for number in range(9998, 9989, -1)), "big-999"]
    assert (seen["failed"], seen["images"]) == ([MARKUP], 0)
    assert any(each.startswith("devicesim run ") for each in seen["commands"])
