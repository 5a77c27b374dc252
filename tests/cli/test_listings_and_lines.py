"""What the commands list and quote: operators, source lines, and commands to run again."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from tests.kit import A950, ROOT, cli, cli_process

LOCAL = ("--soc", A950, "--engine", "local")


@pytest.mark.parametrize("words", ["ops", "socs", "repro", "tiling batch_norm_grad_v3 --diff 1000 1000"])
def test_a_listing_writes_no_empty_report(words):
    ran = cli(*words.split(), "--report", "r.html", "--report", "r.json")
    assert (ran.status, "its only report is .json" in ran.err) == (2, True)
    assert [each.name for each in Path().iterdir()] == ["r.json"]


def test_a_replay_command_keeps_the_engine():
    words = ("--input", "mean=4x16", "--variant", "before-fix", "--streams", 2, "--replay-dir", "my replays")
    first = cli("run", "sync_batch_norm_gather_stats_fused", *words, *LOCAL, "--json").json
    again = shlex.split(first["findings"][0]["again"])
    assert again == ["devicesim", "replay", first["replay"], "--engine", "local"]
    assert cli(*again[1:], "--json").json == first


def test_a_form_feed_does_not_shift_the_lines_that_a_sweep_silences():
    source = (ROOT / "examples/scale.py").read_text().replace("\nTILING =", "\n\f\nTILING =")
    for ending in ("Params(asc.float32))\n", "y_local, copy)\n"):
        source = source.replace(ending, f"{ending[:-1]}  # devicesim: ignore\n")
    Path("op.py").write_text(source)
    cases = [{"name": "odd", "inputs": [{"name": "x", "shape": [9]}]}]
    Path("cases.json").write_text(json.dumps({"operator": "Scale", "cases": cases}))
    (result,) = cli_process("sweep", "op.py", "cases.json", "--variant", "no-tail", *LOCAL, "--json").json["cases"]
    assert (result["status"], len(result["ignored"])) == ("clean", 2)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_a_directory_in_gbk_is_listed_quoted_and_silenced():
    folder = Path(shutil.copytree(ROOT / "examples/cpp/row_center", "op"))
    assert "  outputs      y\n" in cli("ops", "./op").out

    kernel, definition = folder / "op_kernel/row_center.cpp", folder / "op_host/row_center_def.cpp"
    source = kernel.read_text().replace("Store(yGm, row, y);", "Store(yGm, row + 1, y);")
    source = source.replace("y, {1, columns * 4, 0, 0, 0});", "y, {1, columns * 4, 0, 0, 0});  // 搬出结果")
    definition.write_text(
        definition.read_text().replace('Output("y")', 'Input("sizes").DataType({ge::DT_INT64}); Output("y")')
    )
    source = source.replace("row_center(GM_ADDR x,", "row_center(GM_ADDR x, GM_ADDR sizes,")
    Path("golden.py").write_text("def silent(*inputs, **attributes): pass")
    words = ("run", "./op", "--input", "x=4x64", "--input", "sizes=4", "--golden", "golden.py:silent", *LOCAL)

    kernel.write_text(source, encoding="gbk", newline="\r\n")
    out = cli_process(*words).out
    assert "// 搬出结果\n" in out
    assert "note: values were not compared; the --golden function returns None there" in out
    assert "sizes were drawn at random" in out

    kernel.write_text(source.replace("搬出结果", "搬出结果 devicesim: ignore"), encoding="gbk", newline="\r\n")
    assert [each["kind"] for each in cli_process(*words, "--json").json["ignored"]] == ["out-of-bounds"]
