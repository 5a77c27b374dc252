"""`devicesim sweep ROOT`, on a small tree in git."""

import json
import re
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from devicesim.native.build import library
from devicesim.trees.changes import change_since, touched
from devicesim.trees.sources import kernel_folders
from tests.kit import cli
from tests.native.twice import write

pytestmark = pytest.mark.slow

DEFINITION = """
#include "register/op_def_registry.h"
namespace ops {
struct NAME : OpDef {
    explicit NAME(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        AICore()CONFIGS;
    }
};
OP_ADD(NAME);
}
"""
TILING = """
#include "register/op_impl_registry.h"
static ge::graphStatus Tile(gert::TilingContext* context) {
    context->SetBlockDim(1);
    return context->GetInputShape(0)->GetStorageShape().GetShapeSize() < 4 ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}
IMPL_OP_OPTILING(NAME).Tiling(Tile);
"""
KERNEL = """
#include "kernel_operator.h"
#include "HEADER"
extern "C" __global__ __aicore__ void ENTRY(GM_ADDR x, GM_ADDR same, GM_ADDR workspace, GM_ADDR tiling) {
    ((__gm__ float*)x)[AT] = 1;
    AscendC::GlobalTensor<float> whole;
    whole.SetGlobalBuffer((__gm__ float*)x);
    AscendC::DataCacheCleanAndInvalid<float, AscendC::CacheLine::ENTIRE_DATA_CACHE>(whole);
}
"""


def operator(folder, chips=("ascend910b",), header="first.h", tiling=TILING, kernel=KERNEL):
    """It writes the element of x that its header names."""
    name = Path(folder).name
    configs = "".join(f'.AddConfig("{chip}")' for chip in chips)
    return {
        f"{folder}/op_host/{name}_def.cpp": DEFINITION.replace("NAME", name.title()).replace("CONFIGS", configs),
        f"{folder}/op_host/{name}_tiling.cpp": tiling.replace("NAME", name.title()),
        f"{folder}/op_kernel/{name}.cpp": kernel.replace("ENTRY", name).replace("HEADER", header),
        f"{folder}/op_host/config/ascend910b/{name}_binary.json": '{"op_type": "no case file"}',
    }


def git(*words):
    subprocess.run(["git", "-C", "ops", "-c", "user.name=t", "-c", "user.email=t@t", *words], check=True)


def commit(files):
    write(files, "ops")
    git("init", "-q")
    git("add", "-A")
    git("commit", "-q", "-m", "a change")


HEADERS = {"common/inc/first.h": "#define AT 0\n", "common/inc/far.h": "#define AT 5000\n"}


def sweep(*words):
    return cli("sweep", *words, "--engine", "local")


def by_directory(ran):
    return {each["directory"]: each for each in ran.json["summary"]["operators"]}


def test_each_operator_of_a_tree_gets_a_verdict_of_its_own():
    commit(
        HEADERS
        | operator("math/good", ("ascend910b", "ascend910_93", "ascend950"))
        | operator("math/stray", header="far.h")
        | operator("nn/typo", tiling=TILING + "nonsense")
        | operator("nn/broken", kernel=KERNEL + "nonsense")
        | operator("nn/edge", ("ascend310p",))
    )
    reports = [word for suffix in ("xml", "html", "sarif") for word in ("--report", f"r.{suffix}")]
    ran = sweep("ops", "--results", "r.sqlite", "--json", *reports)
    found = by_directory(ran)
    assert {name: (each["name"], each["status"]) for name, each in found.items()} == {
        "math/good": ("Good", "clean"),
        "math/stray": ("Stray", "findings"),
        "nn/broken": ("Broken", "invalid"),
        "nn/edge": ("Edge", "skipped"),
        "nn/typo": ("Typo", "invalid"),
    }
    assert (ran.status, found["math/good"]["socs"]) == (1, ["Ascend910B1", "Ascend950DT_950x"])
    assert found["math/good"]["judged"] == found["math/good"]["cases"] > 2
    assert [found[f"nn/{name}"]["cases"] for name in ("broken", "edge", "typo")] == [1, 1, 1]
    assert ("does not compile" in found["nn/typo"]["message"], "ascend310p" in found["nn/edge"]["message"]) == (1, 1)

    suites = {each.get("name"): each for each in ElementTree.parse("r.xml").getroot()}
    assert int(suites["math/stray"].get("failures")) == found["math/stray"]["failed"] > 0
    assert (suites["math/good"].get("failures"), suites["nn/typo"].get("errors")) == ("0", "1")
    (result,) = json.loads(Path("r.sarif").read_text())["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "ops/math/stray/op_kernel/stray.cpp"
    assert Path("r.html").read_text().index("math/good") < Path("r.html").read_text().index("Failures by cause")

    resumed = sweep("--resume", "r.sqlite", *reports)
    assert [line.split()[:2] for line in resumed.out.splitlines()[:2]] == [
        ["operator", "verdict"],
        ["math/stray", "failed"],
    ]
    again = ran.json["summary"]["causes"][0]["again"].split()[1:]
    assert cli(*again).status == 1
    write({"common/inc/far.h": "#define AT 0\n"}, "ops")
    assert "far.h has changed" in sweep("--resume", "r.sqlite").err
    other = sweep("ops", "--only", "math/stray", "--soc", "Ascend950DT_950x", "--json")
    assert (other.status, [each["status"] for each in by_directory(other).values()]) == (3, ["skipped"])


def test_since_tells_a_new_fault_from_an_old_one():
    commit(HEADERS | operator("math/good") | operator("math/stray", header="far.h"))
    untouched = sweep("ops", "--since", "HEAD", "--report", "r.xml")
    assert (untouched.status, "touches no operator" in untouched.out) == (0, True)
    write(operator("math/stray", header="far.h", kernel="\n\n" + KERNEL), "ops")
    old = sweep("ops", "--since", "HEAD")
    assert (old.status, "also at HEAD: math/stray: out-of-bounds" in old.out, "good" in old.out) == (0, True, False)
    write({"common/inc/first.h": "#define AT 5000\n"}, "ops")
    ran = sweep("ops", "--since", "HEAD", "--json", "--report", "r.sarif")
    assert {each["directory"]: each["new"] for each in ran.json["summary"]["causes"]} == {
        "math/good": True,
        "math/stray": False,
    }
    assert (ran.status, by_directory(ran)["math/good"]["touched_by"]) == (1, "common/inc/first.h")
    results = json.loads(Path("r.sarif").read_text())["runs"][0]["results"]
    assert [each["baselineState"] for each in results] == ["new", "unchanged"]


def test_the_audit_reaches_an_operator_that_cannot_be_run():
    syncing = KERNEL.replace("    AscendC::Global", "    AscendC::SyncAll();\n    AscendC::Global")
    tiling = TILING.replace("SetBlockDim(1)", "SetBlockDim(8)") + "void Unused() { nonsense(); }"
    commit(HEADERS | operator("math/meet", kernel=syncing, tiling=tiling))
    ran = sweep("ops", "--json")
    (cause,) = ran.json["summary"]["causes"]
    assert (ran.status, cause["finding"]["kind"], ran.json["summary"]["judged"]) == (1, "sync-without-batch", 0)
    assert sweep("ops", "--ignore", "sync-without-batch").status == 2


def test_an_audits_warning_is_no_verdict_on_an_operator_that_never_ran():
    host = "BEGIN_TILING_DATA_DEF(Sizes)\nTILING_DATA_FIELD_DEF(uint32_t, rows);\nEND_TILING_DATA_DEF;\n"
    host += "REGISTER_TILING_DATA_CLASS(NAME, Sizes)\n"
    mirror = {"math/edge/tests/ut/op_kernel/edge_tiling.h": "struct Sizes { uint64_t columns; uint32_t rows; };\n"}
    commit(HEADERS | operator("math/edge", ("ascend310p",), tiling=host + TILING) | mirror)
    ran = sweep("ops", "--json")
    assert [each["severity"] for each in ran.json["cases"][0]["findings"]] == ["warning"]
    assert (ran.status, by_directory(ran)["math/edge"]["status"]) == (3, "skipped")


def test_a_kernel_that_does_not_compile_is_given_up_after_a_few_builds(monkeypatch):
    tiling = TILING.replace(
        "    return", "    context->SetTilingKey(context->GetInputShape(0)->GetStorageShape().GetDimNum());\n    return"
    )
    commit(HEADERS | operator("nn/broken", tiling=tiling, kernel=KERNEL + "nonsense"))
    keys, build = [], library.build
    monkeypatch.setattr(library, "build", lambda *given, **named: keys.append(given[1]) or build(*given, **named))
    ran = sweep("ops", "--json", "--budget", 600)
    assert (ran.status, [each["status"] for each in ran.json["cases"]], len(set(keys))) == (2, ["invalid"], 3)


def test_a_build_that_outlasts_the_budget_is_stopped_once_there_is_a_verdict(monkeypatch):
    commit(HEADERS | operator("math/good") | operator("math/slow"))
    build = library.build
    monkeypatch.setattr(
        library,
        "build",
        lambda *given, **named: time.sleep(600 * ("slow" in given[0].path.name)) or build(*given, **named),
    )
    found = by_directory(sweep("ops", "--json", "--budget", 6))
    assert found["math/good"]["judged"]
    assert (found["math/slow"]["judged"], "budget ran out" in found["math/slow"]["message"]) == (0, True)


def test_a_def_file_may_declare_its_tensors_in_a_config_or_have_none():
    files = operator("math/late") | operator(
        "math/bare", tiling=TILING.replace("context->GetInputShape(0)->GetStorageShape().GetShapeSize()", "1")
    )
    late, bare = "math/late/op_host/late_def.cpp", "math/bare/op_host/bare_def.cpp"
    files[late] = (
        files[late]
        .replace("Input(", "OpAICoreConfig config; config.Input(")
        .replace("Output(", "config.Output(")
        .replace('910b"', '910b", config')
    )
    files[bare] = re.sub(r"(In|Out)put\(.*", "", files[bare])
    files["math/bare/op_kernel/bare.cpp"] = (
        'extern "C" __global__ __aicore__ void bare(GM_ADDR workspace, GM_ADDR tiling) {}'
    )
    commit(HEADERS | files)
    assert [each["status"] for each in by_directory(sweep("ops", "--json", "--budget", 600)).values()] == [
        "clean",
        "clean",
    ]


def test_a_tiling_may_lie_beside_a_header_of_an_operator_that_the_build_does_not_name():
    tile, registration = TILING.replace("static ", "").split("IMPL_OP")
    borrower = f'#include "../../lender/op_host/tile.h"\nIMPL_OP{registration}'
    lent = {"tile.h": "ge::graphStatus Tile(gert::TilingContext*);", "tile.cpp": tile}
    write(
        HEADERS | operator("math/good", tiling=borrower) | {f"math/lender/op_host/{k}": v for k, v in lent.items()},
        "ops",
    )
    assert cli("tiling", "ops/math/good", "--input", "x=2", "--soc", "Ascend910B1").status == 0


OPTIONS = "scripts/kernel/binary_config/ascendc_config.json"
BORROWING = {
    **HEADERS,
    **operator("math/a"),
    **operator("math/b", header="../a/lent.h"),
    **operator("nn/c", header="util.h"),
    "math/a/op_kernel/lent.h": '#include "far.h"\n',
    "math/a/op_kernel/util.h": "",
    "nn/c/op_kernel/util.h": "",
    "nn/c/op_host/more.cpp": '#include "op_host/shapes.h"\n',
    "nn/c/CMakeLists.txt": "add_modules_sources(DEPENDENCIES b)\n",
    "nn/c/tests/assets/golden.py": "from tools import rounding\n",
    "common/inc/op_host/shapes.h": "",
    OPTIONS: '[{"name": "A"}, {"name": "B"}]',
}


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("math/a/README.md", "", ""),
        ("math/a/op_kernel/util.h", "//", "a"),
        ("math/a/op_kernel/lent.h", None, "ab"),
        ("common/inc/far.h", "//", "ab"),
        ("common/inc/unused.h", "//", ""),
        ("common/src/op_host/shapes.cpp", "//", "c"),
        ("math/b/op_host/b_tiling.cpp", "//", "bc"),
        ("math/a/op_host/template.cpp", 'REGISTER_TILING_TEMPLATE("C", T, 1);', "ac"),
        ("nn/c/op_kernel/first.h", "//", "ac"),
        ("tools/rounding.py", "", "c"),
        ("math/CMakeLists.txt", "", "ab"),
        ("cmake/func.cmake", "", "abc"),
        (OPTIONS, '[{"name": "A"}, {"name": "B", "auto_sync": false}]', "b"),
        (OPTIONS, "[", "abc"),
    ],
)
def test_a_change_touches_the_operators_that_can_read_it(file, text, expected):
    commit(BORROWING)
    Path("ops", file).unlink() if text is None else write({file: text}, "ops")
    root = Path("ops").resolve()
    assert "".join(each.name for each in touched(change_since(root, "HEAD"), kernel_folders(root))) == expected


def test_what_the_other_branch_has_gained_is_no_part_of_the_change():
    commit(BORROWING)
    git("branch", "mine")
    commit({"nn/c/op_kernel/util.h": "//"})
    git("branch", "theirs")
    git("checkout", "-q", "mine")
    commit({"math/a/op_kernel/util.h": "//"})
    assert change_since(Path("ops"), "theirs").paths == ("math/a/op_kernel/util.h",)


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (("ops", "--since", "nowhere"), "is not a commit"),
        (("ops", "--only", "math/aa"), "did you mean math/a"),
        (("ops", "--golden", "g.py:f"), "add --only"),
        (("ops", "ops/common"), "is a tree of operators"),
        (("rms_norm", "--since", "HEAD"), "needs a tree"),
    ],
)
def test_a_wrong_request_is_refused_before_any_build(words, told):
    commit(BORROWING)
    ran = sweep(*words)
    assert (ran.status, told in ran.err) == (2, True)
