"""A program that calls the aclnn API which the toolkit would generate from an operator's def file."""

import json
import shutil
from pathlib import Path

import pytest

from tests.kit import cli_process
from tests.native.twice import write

pytestmark = pytest.mark.slow

HOST = """
#include "register/op_def_registry.h"
namespace ops {
struct Blend : OpDef {
    explicit Blend(const char* name) : OpDef(name) {
        Input("terms").ParamType(DYNAMIC).DataType({ge::DT_FLOAT});
        Input("sum").DataType({ge::DT_FLOAT});
        Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT});
        Input("weight").Scalar().To("sum").DataType({ge::DT_FLOAT});
        Input("picks").ValueDepend(REQUIRED).DataType({ge::DT_INT64});
        Output("sum").DataType({ge::DT_FLOAT}), Output("y").DataType({ge::DT_FLOAT});
        Attr("scale").Float(1), Attr("mode").String("four"), Attr("later").Version(1).Int(20);
        AICore().AddConfig("ascend950");
    }
};
OP_ADD(Blend);
}
static ge::graphStatus Tile(gert::TilingContext* context) {
    int64_t pick = context->GetRequiredInputTensor(4)->GetData<int64_t>()[1];
    OP_CHECK_IF(pick < 0, OP_LOGE(context, "a pick is negative"), return ge::GRAPH_FAILED);
    auto* attributes = context->GetAttrs();
    float offset = pick + *attributes->GetFloat(0) + strlen(attributes->GetStr(1)) + *attributes->GetInt(2);
    context->GetRawTilingData()->Append(offset), context->SetBlockDim(1);
    context->GetWorkspaceSizes(1)[0] = (16 << 20) + 64;
    return ge::GRAPH_SUCCESS;
}
IMPL_OP(Blend).Tiling(Tile);
"""
KERNEL = """
#include "kernel_operator.h"
using namespace AscendC;
__global__ __aicore__ void blend(GM_ADDR terms, float* sum, GM_ADDR bias, float* weight, GM_ADDR picks, float* sumOut,
                                 float* y, GM_ADDR workspace, float* offset) {
    float *second = ListTensorDesc(terms).GetDataPtr<float>(1), *spare = (float*)GetUserWorkspace(workspace);
    for (int at = 0; at < 8 && !bias; at++)
        spare[at] = *weight * second[at], sumOut[at] = sum[at] + spare[at], y[at] = *offset + at;
    GlobalTensor<float> whole;
    whole.SetGlobalBuffer(y);
    DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(whole);
}
"""
MAIN = Path(__file__).with_name("aclnn_main.cpp")


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    files = {"op_host/blend_def.cpp": HOST, "op_kernel/blend.cpp": KERNEL, "examples/main.cpp": MAIN.read_text()}
    write(files, top := tmp_path_factory.mktemp("aclnn") / "blend")
    return top / "examples/main.cpp"


def run(program, way, *options):
    ran = cli_process("exec", "--report", "report.json", *options, program, way)
    return ran, json.loads(Path("report.json").read_text())


def test_every_kind_of_argument_reaches_the_tiling_and_the_kernel(example):
    ran, report = run(example, "right")
    assert (ran.status, report["findings"], ran.out) == (0, [], f"sum {1002 + 3 * 102}, y {7 + 0.5 + 4 + 20 + 2}\n")


@pytest.mark.parametrize(
    ("way", "kind", "text", "printed"),
    [
        ("early", "race", "aclnnBlend on stream 1 writes", "sum"),
        ("twice", "invalid-instruction", "each serves for one call", "sum"),
        ("workspace", "invalid-instruction", "is given 0 bytes of workspace", ""),
        ("destroyed", "invalid-instruction", "sum has been destroyed", "status"),
        ("dtype", "invalid-instruction", "Blend does not take", "status 161002"),
        ("rejected", "invalid-instruction", "a pick is negative", "status 561002"),
    ],
)
def test_a_wrong_call_is_told_so(example, way, kind, text, printed):
    ran, report = run(example, way)
    assert ({each["kind"] for each in report["findings"]}, text in report["findings"][0]["message"]) == ({kind}, True)
    assert ran.status != 0
    assert ran.out.startswith(printed)


def test_a_view_is_unsupported(example):
    ran, _ = run(example, "strided")
    assert (ran.status, "a tensor that is not contiguous" in ran.err) == (3, True)


def test_a_program_elsewhere_needs_the_operators_directory(example):
    shutil.copy(example, "main.cpp")
    ran, _ = run("main.cpp", "right")
    assert (ran.status, "aclnnBlend is not supported" in ran.err, "--library" in ran.err) == (3, True, True)
    assert run("main.cpp", "right", "--library", example.parents[1])[0].status == 0


def test_a_written_api_is_unsupported_by_name(example):
    shutil.copytree(example.parents[1], "blend")
    write({"blend/op_api/aclnn_blend.cpp": "aclnnStatus aclnnBlendGetWorkspaceSize(const aclTensor* self) {}"})
    ran, _ = run("blend/examples/main.cpp", "right")
    assert (ran.status, "aclnnBlend is written by hand, in aclnn_blend.cpp" in ran.err) == (3, True)
