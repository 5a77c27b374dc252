"""HTML reports, opened in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.kit import A950, ROOT, cli, cli_process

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


def texts(query):
    return in_browser(f"return $({query!r}).map(each => each.textContent.trim().replace(/\\s+/g, ' '))")


def test_a_chart_says_how_many_cores_are_held_or_idle():
    run = ("run", "sync_batch_norm_gather_stats_fused", "--input", "mean=4x256", "--variant", "before-fix")
    cli(*run, "--streams", 2, "--soc", "Ascend950PR_9589", "--engine", "local", "--report", "page.html")
    assert texts("h1, .caption") == ["devicesim: SyncBatchNormGatherStatsFused", "64 of 64 cores held for ever"]
    cli("run", "rms_norm", "--input", "x=3x64", *LOCAL, "--report", "page.html")
    assert texts(".caption") == ["5 of 8 cores idle throughout"]
    Path("main.py").write_text("import asc\n@asc.jit\ndef faulty(): raise ValueError\nfaulty[48]()")
    cli_process("exec", "--report", "page.html", "main.py")
    assert texts(".caption") == ["the run was stopped here"]


@pytest.mark.parametrize(
    ("body", "seen"),
    [
        ("nothing[2]()\nraise SystemExit(7)", ["the program failed", "nothing"]),
        ("", ["unsupported"]),
        ("for _ in range(300): nothing[2]()", ["clean", "nothing, 300 times"]),
    ],
)
def test_a_program_is_green_only_if_it_launched_and_ended_well(body, seen):
    Path("main.py").write_text(f"import asc\n@asc.jit\ndef nothing(): pass\n{body}")
    ran = cli_process("exec", "--report", "page.html", "--report", "junit.xml", "main.py")
    assert texts("h2, .launches td:nth-child(2)") == seen
    junit = Path("junit.xml").read_text()
    assert (junit.count("<failure"), junit.count("<error")) == (ran.status == 1, ran.status == 3)


def test_a_tiling_page_has_the_templates_and_the_fields():
    words = ("tiling", "sync_batch_norm_gather_stats_fused", "--input", "mean=300x70", "--json")
    (tiled,) = cli(*words, "--report", "page.html").json["cases"]
    cells = texts("td")
    assert cells[:3] == ["1000", "Common", tiled["templates"][0]["declined"]]
    assert cells[9::2] == list(tiled["tiling_data"])


def test_a_sweep_page_shows_crashes_and_what_was_not_judged():
    source = (ROOT / "examples/scale.py").read_text()
    Path("op.py").write_text(source.replace("// context.vector_cores)", "// (self.length - 5))"))
    cases = [{"name": name, "inputs": [{"name": "x", "shape": [size]}]} for name, size in (("five", 5), (MARKUP, 0))]
    Path("cases.json").write_text(json.dumps({"operator": "Scale", "cases": cases}))
    summary = cli("sweep", "op.py", "cases.json", *LOCAL, "--json", "--report", "page.html").json["summary"]
    warning, unrun, crash, command, count, reason = texts("p.error, .finding h3, .finding code, #not-judged td")
    assert (warning[:12], unrun[:21]) == ("no case ran,", "no case ran for Scale")
    assert ("ZeroDivisionError" in crash, command) == (True, summary["crashes"][0]["again"])
    assert (count, "x has 0 elements" in reason) == ("1 invalid", True)


def test_an_audit_page_begins_with_its_operators():
    for name in ("a_good", "b_bad"):
        shutil.copytree(ROOT / "examples/cpp/row_center", f"tree/{name}")
    tiling = Path("tree/b_bad/op_host/row_center_tiling.cpp")
    tiling.write_text(tiling.read_text().replace("SetScheduleMode(1)", "SetScheduleMode(0)"))
    assert cli("audit", "tree", "--report", "page.html").status == 1
    seen = texts("h1, #contents td, .finding p > code")
    assert seen[0] == "devicesim: audit of 2 operators"
    assert seen[1:5] == ["b_bad", "sync-without-batch", "1 operator with no finding", "clean"]
    assert "b_bad/op_kernel/row_center.cpp:23" in seen
