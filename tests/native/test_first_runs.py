"""A first run compiles no more than it needs, and what it leaves out or builds early changes no result."""

import os
import shutil
import time
from pathlib import Path

import numpy as np
import pytest

import devicesim
from devicesim import dependencies
from devicesim.dependencies import Aspect, Fact
from devicesim.native.build import kernel_compiler, workshop
from tests.kit import cli
from tests.native.twice import DEFINITION, GOLDEN, KERNEL, OPTIONS, TILING, write, write_tree

pytestmark = pytest.mark.slow

SOURCE, HOST = "math/twice/op_kernel/twice.cpp", "math/twice/op_host/twice_tiling.cpp"
KEY_BY_SIZE = TILING.replace(
    "context->SetBlockDim(1);",
    "context->SetBlockDim(1), context->SetTilingKey(context->GetInputShape(0)->GetShape()[0]);",
)
BRANCHES = """
#include "kernel_operator.h"
constexpr int NINE = 9;
template <int value> void Fill(GM_ADDR y) {
    AscendC::GlobalTensor<float> whole;
    whole.SetGlobalBuffer((__gm__ float*)y);
    for (int at = 0; at < 8; at++) whole.SetValue(at, value);
    AscendC::DataCacheCleanAndInvalid<float, AscendC::CacheLine::ENTIRE_DATA_CACHE>(whole);
}
extern "C" __global__ __aicore__ void twice(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    IF (TILING_KEY_IS(8)) Fill<1008>(y);
    else IF (TILING_KEY_IS(NINE) ||
             (TILING_KEY_IS(10UL))) Fill<1009>(y);
    else IF (TILING_KEY_IS(11) && sizeof(DTYPE_X) == 4) Fill<1011>(y);
}
"""
FILLED = {8: 1008, 9: 1009, 10: 1009, 11: 1011}


@pytest.fixture
def compiled(monkeypatch):
    """The libraries of the kernels that were compiled."""
    found, real = [], kernel_compiler._compile
    monkeypatch.setattr(kernel_compiler, "_compile", lambda *given: found.append(real(*given)) or found[-1])
    return found


def run(key):
    operator = devicesim.load_operator("math/twice", outputs={"y": "8"})
    return devicesim.run(operator, operator.case({"x": np.ones(key, np.float32)}), engine="local")


def write_branches(word):
    write_tree()
    write({HOST: KEY_BY_SIZE, SOURCE: BRANCHES.replace(" IF ", f" {word} ")})


@pytest.mark.parametrize("first", FILLED)
def test_the_first_key_is_compiled_alone_and_the_second_with_all(first, compiled):
    write_branches("if")
    for key in (first, *FILLED, first):
        assert run(key).outputs["y"].tolist() == [FILLED[key]] * 8
    alone, whole = ({value for value in (1008, 1009) if f"FillILi{value}E".encode() in each} for each in compiled)
    assert (alone, whole) == ({FILLED[first]} - {1011}, {1008, 1009})


@pytest.mark.parametrize("word", ["if", "if constexpr"])
def test_a_key_without_a_branch_is_found_however_the_kernel_was_built(word):
    write_branches(word)
    for key in (12, 13):
        (finding,) = run(key).findings
        assert (finding.kind, finding.details) == ("unknown-tiling-key", ("it tests for 8, 9, 10, 11",))


def test_a_key_may_be_tested_as_a_constant():
    write_branches("if constexpr")
    assert {key: run(key).outputs["y"][0] for key in FILLED} == FILLED


def with_entry(body, before=""):
    write_tree()
    head = BRANCHES[: BRANCHES.index("    IF")].replace('extern "C"', f'{before}\nextern "C"')
    write({HOST: KEY_BY_SIZE, SOURCE: f"{head}{body}\n}}\n"})


@pytest.mark.parametrize(
    "body",
    [
        "if TILING_KEY_IS (8) Fill<1008>(y); else if TILING_KEY_IS(9) Fill<1009>(y);",
        "int key = 8; if (TILING_KEY_IS(key++)) Fill<1008>(y); else if (TILING_KEY_IS(key++)) Fill<1009>(y);",
        "constexpr bool eight = TILING_KEY_IS(8); if (eight || TILING_KEY_IS(9)) Fill<eight ? 1008 : 1009>(y);",
        "Fill<1008 + TILING_KEY_IS(NINE) + 0 * TILING_KEY_IS(8)>(y);",
        "if (TILING_KEY_IS(8)) Fill<1008>(y); if (TILING_KEY_IS(9)) Fill<1009>(y); if (TILING_KEY_IS(7)) Lacking();",
        """KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1);
        if ASCEND_IS_AIC { if (TILING_KEY_IS(8)) Fill<1008>(y); } else if (TILING_KEY_IS(NINE)) Fill<1009>(y);""",
    ],
    ids=[
        "no brackets",
        "side effect",
        "constant",
        "template argument",
        "another key does not link",
        "only one core has the branch",
    ],
)
def test_each_key_takes_its_own_branch(body):
    with_entry(body, "void Lacking();")
    for key in (8, 9):
        result = run(key)
        assert (result.findings, result.outputs["y"][0]) == ((), FILLED[key])


@pytest.mark.parametrize("keys", [(7, 8), (8, 7)])
def test_a_branch_that_does_not_link_stops_only_its_own_key(keys):
    with_entry(f"if (TILING_KEY_IS(8)) Fill<{keys[0]}>(y); else if (TILING_KEY_IS(7)) Lacking();", "void Lacking();")
    ran = {key: cli("run", "math/twice", "--input", f"x={key}", *OPTIONS) for key in keys}
    assert (ran[8].status, ran[7].status, "Lacking" in ran[7].err) == (0, 2, True)


def test_a_key_that_only_an_else_serves_is_a_warning():
    work = "Duplicate(AscendC::LocalTensor<float>(AscendC::TPosition::VECIN, 0, 8), 0.f, 8)"
    with_entry(f"if (TILING_KEY_IS(8)) Fill<1008>(y); else {work}, Fill<1009>(y);")
    (finding,) = run(9).findings
    assert (finding.kind, finding.severity, finding.details[0]) == ("unknown-tiling-key", "warning", "it tests for 8")


@pytest.mark.parametrize("kind", ["int", "float", "bool"])
def test_a_function_that_ends_without_its_value_gives_junk(kind):
    forgetful = f"{kind} Forgetful() {{ if (TILING_KEY_IS(8)) return 1; if (TILING_KEY_IS(9)) {{}} }}"
    with_entry("Fill<1008>(y);")
    source = Path(SOURCE).read_text().replace("(at, value)", "(at, Forgetful())")
    write({SOURCE: source.replace("template", f"{forgetful}\ntemplate")})
    assert ([each.kind for each in run(9).findings], run(8).findings) == (["uninitialized-read"], ())


def test_a_copy_of_a_config_has_its_own_tensors():
    write_tree()
    configs = """OpAICoreConfig first;
        first.Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        OpAICoreConfig second = first, third;
        third = first;
        second.Input("x").DataType({ge::DT_FLOAT16}), third.Input("x").DataType({ge::DT_INT8});
        AICore().AddConfig("ascend950", first).AddConfig("ascend910b", second);"""
    write({"math/twice/op_host/twice_def.cpp": DEFINITION.replace('AICore().AddConfig("ascend950");', configs)})
    assert run(8).outputs["y"].tolist() == [2] * 8


def test_including_the_matmul_header_builds_nothing_for_the_cube(compiled):
    write_tree()
    write({SOURCE: KERNEL.replace('"kernel_operator.h"', '"kernel_operator.h"\n#include "lib/matmul_intf.h"')})
    assert (run(8).outputs["y"].tolist(), len(compiled)) == ([2] * 8, 1)


def test_a_run_on_two_streams_runs_its_tiling_once():
    write_tree()
    write({HOST: TILING.replace("return ge::", 'fputs("x", fopen("runs", "a")), fflush(nullptr);\n    return ge::')})
    assert cli("run", "math/twice", "--input", "x=8", "--streams", "2", *OPTIONS, *GOLDEN).status == 0
    assert Path("runs").read_text() == "x"


def test_constants_may_be_made_from_the_toolkits_tables():
    write_tree()
    constants = """
    #include "tiling/tiling_api.h"
    using namespace matmul_tiling;
    static const int64_t KEY = DTYPE_BYTE_TAB.at(DataType::DT_INT64) - ge::UNKNOWN_RANK.at(0);
    static ge::graphStatus"""
    keyed = TILING.replace("static ge::graphStatus", constants).replace("(1);", "(1), context->SetTilingKey(KEY);")
    write({HOST: keyed})
    assert run(8).launches[0].tiling_key == 10


def test_a_tiling_that_was_built_early_in_vain_says_why_when_it_is_needed():
    write_tree()
    write({HOST: TILING.replace("SetBlockDim(1)", "SetBlockDim(lost)")})
    assert devicesim.load_operator("math/twice").name == "Twice"
    ran = cli("run", "math/twice", "--input", "x=8", *OPTIONS)
    assert (ran.status, ran.err.count("'lost' was not declared")) == (2, 1)


@pytest.mark.skipif(workshop.MOST_TOOLS < 2, reason="with one processor nothing is built early")
def test_a_faulty_definition_does_not_wait_for_what_is_built_meanwhile(monkeypatch):
    write_tree()
    waits = 'case "$*" in *runtime.cpp*) sleep 600;; esac'
    write({"cxx": f'#!/bin/sh\n{waits}\nexec {shutil.which("g++")} "$@"\n'})
    Path("cxx").chmod(0o755)
    monkeypatch.setenv("DEVICESIM_CXX", str(Path("cxx").absolute()))
    write({"math/twice/op_host/twice_def.cpp": DEFINITION.replace("Output(", "Outptu(")})
    ran = cli("run", "math/twice", "--input", "x=8", *OPTIONS)
    assert (ran.status, "Outptu" in ran.err) == (2, True)


def test_an_edit_of_an_installed_header_is_seen(monkeypatch):
    monkeypatch.setattr(dependencies, "is_installed", lambda _: True)
    monkeypatch.setattr(dependencies, "_COARSEST_TICK_SECONDS", 0.05)
    header, seen = Path("system.h").absolute(), set()
    for text in "ab":
        header.write_text(text)
        os.utime(header, (0, 0))
        time.sleep(0.1)
        seen.add(Fact(Aspect.CONTENT, str(header)).now())
    assert seen == {dependencies.digest(b"a"), dependencies.digest(b"b")}
