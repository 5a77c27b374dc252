"""A sweep of a C++ operator that is given no shapes: it starts from the one case that the operator has."""

import json
import shlex
from pathlib import Path

import pytest

import devicesim
from devicesim.chips import load_chip
from devicesim.operators.own_cases import own_cases
from devicesim.sweeps.boundaries import BoundarySearch
from tests.kit import cli
from tests.native.twice import write

pytestmark = pytest.mark.slow

DEFINITION = """
#include "register/op_def_registry.h"
namespace ops {
struct Pick : OpDef {
    explicit Pick(const char* name) : OpDef(name) {
        Input("table").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Input("INDICES").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        AICore().AddConfig("ascend950");
    }
};
OP_ADD(Pick);
}
"""
# Like many, it infers no shapes, and checks nothing of how they fit together.
TILING = """
#include "register/op_impl_registry.h"
#include "../op_kernel/data.h"
static ge::graphStatus Tile(gert::TilingContext* context) {
    auto& table = context->GetInputShape(0)->GetStorageShape();
    int64_t count = context->GetInputShape(1)->GetStorageShape().GetShapeSize();
    if (table.GetShapeSize() > 4000 || count > 40 || table.GetDim(1) > 100) return ge::GRAPH_FAILED;
    *context->GetTilingData<Data>() = {table.GetDim(0), table.GetDim(1), count, 16};
    MORE;
    context->SetBlockDim(1);
    return ge::GRAPH_SUCCESS;
}
IMPL_OP_OPTILING(Pick).Tiling(Tile);
"""
KERNEL = """
#include "kernel_operator.h"
#include "data.h"
extern "C" __global__ __aicore__ void pick(GM_ADDR table, GM_ADDR indices, GM_ADDR y, GM_ADDR spare, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(Data);
    GET_TILING_DATA(data, tiling);
    for (int64_t row = 0; row < data.count; row++) {
        int64_t from = ((__gm__ int32_t*)indices)[row] * data.width, width = data.width;
        if (BROKEN) from += width > data.tile && width % data.tile;
        for (int64_t at = 0; at < width; at++) ((__gm__ float*)y)[row * width + at] = ((__gm__ float*)table)[from + at];
    }
    AscendC::GlobalTensor<float> whole;
    whole.SetGlobalBuffer((__gm__ float*)y);
    AscendC::DataCacheCleanAndInvalid<float, AscendC::CacheLine::ENTIRE_DATA_CACHE>(whole);
}
"""
ROWS = """testcase_name,op_name,input_shapes,input_dtypes,output_shapes,output_dtypes
one,pick,"((10, 32), (6,))","('float32', 'int32')","((6, 32),)","('float32',)"
"""


def write_pick(fault="false", indices="indices", more="", width=32):
    files = {
        "op_host/pick_def.cpp": DEFINITION.replace("INDICES", indices),
        "op_host/pick_tiling.cpp": TILING.replace("MORE", more),
        "op_kernel/data.h": "#include <cstdint>\nstruct Data { int64_t rows, width, count, tile; };\n",
        "op_kernel/pick.cpp": KERNEL.replace("BROKEN", fault),
        "tests/st/pick.csv": ROWS.replace(", 32)", f", {width})"),
    }
    write(files, "index/pick")


def sweep(*fault, **changes):
    write_pick(*fault, **changes)
    ran = cli("sweep", "index/pick", "--budget", 6, "--engine", "local", "--json")
    results = ran.json["summary"]["results_file"]
    return cli("sweep", "--resume", results, "--budget", 600, "--engine", "local", "--json")


def test_a_correct_operator_has_no_error_at_any_derived_shape():
    ran = sweep("false")
    reasons = " | ".join(each["source"] for each in ran.json["cases"] if each["launches"])
    assert (ran.status, ran.json["summary"]["judged"] > 20) == (0, True)
    assert all(each in reasons for each in ("an empty tensor", "8 vector cores", "1 x 16 and a tail of"))


def test_a_fault_that_needs_a_tail_and_the_last_row_is_found_and_stays_valid_as_it_shrinks():
    ran = sweep("true")
    (cause,) = ran.json["summary"]["causes"]
    (case,) = json.loads(Path(cause["case_file"]).read_text())["cases"]
    (rows, width), (count,) = (each["shape"] for each in case["inputs"])
    assert (ran.status, cause["finding"]["kind"], case["outputs"][0]["shape"]) == (1, "out-of-bounds", [count, width])
    assert (width > 16, rows * count * width < 200) == (True, True)
    assert cli(*shlex.split(cause["again"])[1:]).status == 1


def test_values_whose_meaning_is_unknown_give_only_warnings():
    ran = sweep("false", indices="which")
    findings = [each for case in ran.json["cases"] for each in case["findings"]]
    assert (ran.status, {each["severity"] for each in findings}) == (0, {"warning"})
    assert "nothing says which values of which are valid" in json.dumps(findings)


def test_but_a_fault_that_is_the_same_for_any_values_stays_an_error():
    ran = sweep("(((__gm__ float*)y)[data.count * width] = 0)", indices="which")
    errors = [each["message"] for case in ran.json["cases"] for each in case["findings"] if each["severity"] == "error"]
    assert (ran.status, {"write of" in each and " of y" in each for each in errors}) == (1, {True})


def test_a_guess_that_a_plainer_case_bears_out_gives_an_error():
    ran = sweep("true", width=2)  # it might have been a pair of coordinates
    (cause,) = ran.json["summary"]["causes"]
    assert (ran.status, cause["finding"]["kind"]) == (1, "out-of-bounds")


def test_a_wrong_guess_gives_one_warning_a_case():
    ran = sweep("(from = from / width * 2, width = 2, false)", width=2)
    doubted = [[each for each in case["findings"] if "may be invalid" in str(each)] for case in ran.json["cases"]]
    assert (ran.status, max(map(len, doubted))) == (0, 1)
    assert "axis 1 of table is taken not to be always 2" in json.dumps(doubted)


def test_a_mode_that_needs_determinism_and_a_length_is_reached_and_its_command_asks_for_it():
    more = "if (context->GetDeterministic() && count > 6) context->GetTilingData<Data>()->tile = 0"
    (cause,) = sweep("(from += !data.tile, false)", more=more).json["summary"]["causes"]
    words = shlex.split(cause["again"])[1:]
    assert (cli(*words).status, cli(*(each for each in words if each != "--deterministic")).status) == (1, 0)


def test_the_length_that_leaves_the_last_core_less_than_nothing_is_among_the_first_cases():
    write_pick()
    shared = """int64_t rows = table.GetDim(0), blocks = rows < 700 ? 1 : 36, each = (rows + blocks - 1) / blocks;
        *context->GetTilingData<Data>() = {each, rows - each * (blocks - 1), count, 16};
        context->SetBlockDim(blocks);
    """
    start, stop = TILING.index("if (table"), TILING.index("return ge::GRAPH_SUCCESS")
    Path("index/pick/op_host/pick_tiling.cpp").write_text(TILING[:start] + shared + TILING[stop:])
    operator, chip = devicesim.load_operator("index/pick"), load_chip("Ascend950DT_950x")
    planned = BoundarySearch(operator, chip, 1 << 22, 8, 10, own_cases(operator, chip)).cases(1)
    lengths = [each.case["inputs"][0]["shape"][0] for each in planned if each.rank <= 1]
    assert any(rows >= 700 and rows < -(-rows // 36) * 35 for rows in lengths)


def test_a_kernel_may_refuse_drawn_values_by_an_assertion():
    ran = sweep('[&] { ascendc_assert(((__gm__ int32_t*)indices)[row] > 9999, "too small"); return false; }()')
    assert (ran.status, "the kernel may refuse the values that were drawn" in json.dumps(ran.json["cases"])) == (
        0,
        True,
    )


def test_a_list_that_is_longer_than_the_readme_allows_gives_only_a_warning():
    write({"README.md": "<tr>\n<td>indices</td><td>元素个数必须小于等于9。</td></tr>"}, "index/pick")
    ran = sweep("(from += 4000 * (data.count > 9), false)")
    assert (ran.status, "the README allows indices at most 9" in json.dumps(ran.json["cases"])) == (0, True)
