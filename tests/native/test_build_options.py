"""What the user adds to an operator's build: macros, folders of headers, and a checkout of opbase."""

import json
import shutil
from pathlib import Path

import pytest

from tests.kit import cli
from tests.native.twice import KERNEL, OPTIONS, TILING, factor, write, write_tree
from tests.sweeps.test_results import execute

pytestmark = pytest.mark.slow

RUN = ("run", "math/twice", "--input", "x=8", *OPTIONS)
THRICE = ("--golden", "thrice.py:thrice")
# A checkout of our own making, laid out as opbase is.
OPBASE = {
    "pkg_inc/op_common/atvoss/factor.h": factor(3),
    "pkg_inc/op_common/atvoss/plan.h": "namespace Ops::Base { OPBASE_API int PlannedBlocks(int most); }\n",
    "include/op_common/op_host/util/fp16.h": "namespace Ops::Base { struct tagFp16 { operator int() const; }; }\n",
    "src/op_common/op_host/util/fp16.cpp": '#include "util/fp16.h"\n'
    "Ops::Base::tagFp16::operator int() const { return 9; }",
    "src/op_common/atvoss/plan.cpp": "namespace Ops::Base {\nint PlannedBlocks(int most) { return most / 9; }\n}\n",
}


@pytest.fixture(autouse=True)
def _tree():
    write_tree()
    write({"thrice.py": "def thrice(x):\n    return 3 * x\n", "mine/factor.h": factor(3)})


@pytest.mark.parametrize("options", [("-DFACTOR=3",), ("-I", "mine")])
def test_a_macro_or_a_folder_reaches_the_kernel_and_a_resumed_sweep(options, monkeypatch):
    assert cli(*RUN, *THRICE).status == 1
    assert cli(*RUN, *THRICE, *options).status == 0
    sweep = ("sweep", "math/twice", "cases.json", *OPTIONS, *THRICE, *options)
    assert cli(*sweep, "--results", "r.sqlite").status == 0
    execute("r.sqlite", "UPDATE cases SET result = NULL")
    monkeypatch.chdir("mine")
    resumed = cli("sweep", "--resume", "../r.sqlite", "--engine", "local", "--json")
    assert [each["status"] for each in resumed.json["cases"]] == ["clean", "clean"], resumed.err


def test_a_macro_reaches_the_tiling_and_a_replay():
    hanging = KERNEL.replace(
        "    for (int", "    if (AscendC::GetBlockIdx() == HANG) AscendC::SyncAll();\n    for (int"
    )
    tiling = TILING.replace("Dim(1)", "Dim(1 + HANG)")
    write({"op_kernel/twice.cpp": hanging, "op_host/twice_tiling.cpp": tiling}, "math/twice")
    assert cli("tiling", *RUN[1:-2], "-D", "HANG=4", "--json").json["cases"][0]["block_dim"] == 5
    assert "deadlock" in [each["kind"] for each in cli(*RUN, "-D", "HANG", "--json").json["findings"]]
    replayed = cli("replay", next(Path().glob("*.replay")), "--engine", "local", "--json")
    assert "deadlock" in [each["kind"] for each in replayed.json["findings"]]


@pytest.mark.parametrize(
    ("options", "text"),
    [(("-D", "1x"), "expected NAME"), (("-I", "none"), "no such folder"), (("--library", "none"), "no such folder")],
)
def test_a_bad_option_is_named(options, text):
    done = cli(*RUN, *options)
    assert (done.status, text in done.err) == (2, True)


def test_atvoss_comes_from_a_checkout_that_is_named_or_beside_the_tree():
    write_tree("ops")
    tiling = '#include "atvoss/plan.h"\n#include "util/fp16.h"\nusing namespace Ops::Base;\n'
    tiling += TILING.replace("Dim(1)", "Dim(PlannedBlocks(tagFp16()))")
    kernel = KERNEL.replace("factor.h", "atvoss/factor.h")
    write({"op_host/twice_tiling.cpp": tiling, "op_kernel/twice.cpp": kernel}, "ops/math/twice")
    run = ("run", "ops/math/twice", *RUN[2:], *THRICE)
    without = cli(*run)
    assert (without.status, "git clone https://" in without.out + without.err) == (3, True)
    write(OPBASE, "elsewhere")
    assert cli(*run, "--library", "elsewhere").status == 0
    shutil.move("elsewhere", "opbase")
    assert cli(*run).status == 0


def test_a_row_runs_in_place_if_it_says_so():
    reversing = KERNEL.replace("x)[at]", "x)[7 - at]")
    write({"math/twice/op_kernel/twice.cpp": reversing, "back.py": "def back(x):\n    return 2 * x[::-1]\n"})
    rows = [f'{name},Twice,"((8,),)",float32,"{index}"' for name, index in (("a", "()"), ("b", "(0,)"), ("c", "(1,)"))]
    write({"rows.csv": "\n".join(["testcase_name,op_name,input_shapes,input_dtypes,output_inplace_indexes", *rows])})
    cases = cli("sweep", "math/twice", "rows.csv", *OPTIONS, "--golden", "back.py:back", "--json").json["cases"]
    assert [each["status"] for each in cases] == ["clean", "findings", "invalid"]
    assert "mismatch" in json.dumps(cases[1]["findings"])
