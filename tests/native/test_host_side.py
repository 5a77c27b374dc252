"""What host code gets from the toolkit's functions. The expected values are from Huawei's implementations."""

import numpy as np
import pytest

import devicesim

from . import twice
from .twice import write

pytestmark = pytest.mark.slow

DEFINITION = """
#include "register/op_def_registry.h"
namespace ops {
struct Ask : OpDef {
    explicit Ask(const char* name) : OpDef(name) {
        for (auto each : {"x", "u", "v"})
            Input(each).ParamType(each[0] == 'x' ? REQUIRED : OPTIONAL).DataType({ge::DT_INT64});
        for (auto each : {"y", "z"}) Output(each).DataType({ge::DT_INT64});
        Attr("keep").Bool(false), Attr("way").Int(0);
        AICore().AddConfig("ascend910b").AddConfig("ascend950");
    }
};
OP_ADD(Ask);
}
"""
INFERENCE = """
using namespace Ops::Base;
static ge::graphStatus Infer(gert::InferShapeContext* context) {
    gert::Shape* y = context->GetOutputShape(0);
    switch (*context->GetAttrs()->GetInt(1)) {
        case 1: return InferShape4Reduce(context);
        case 2: return InferShape4Broadcast(context);
        case 3: return InferShape4Broadcast(context, 3);
        case 4: return y->SetDim(0, 4), y->SetDim(1, 8), ge::GRAPH_SUCCESS;
    }
    return InferShape4Elewise(context);
}
IMPL_OP_INFERSHAPE(Ask).InferShape(Infer);
"""
TILING = """
#include "ascendc/host_api/tiling/template_argument.h"
#include "op_kernel/math_util.h"
using namespace Ops::Base;
using namespace platform_ascendc;
using namespace matmul_tiling;
ASCENDC_TPL_ARGS_DECL(Ask, ASCENDC_TPL_BOOL_DECL(A, 0, 1), ASCENDC_TPL_UINT_DECL(B, 2, ASCENDC_TPL_UI_LIST, 7, 9));
static ge::graphStatus Tile(gert::TilingContext* context) {
    PlatformAscendC chip(context->GetPlatformInfo()), reserving = chip;
    reserving.ReserveLocalMemory(ReservedSize::RESERVED_SIZE_16K);
    auto told = [](auto& chip, CoreMemType type) { uint64_t size; chip.GetCoreMemSize(type, size); return size; };
    auto* facts = context->GetPlatformInfo();
    auto raw = [&](CoreMemType type) { uint64_t size; facts->GetLocalMemSize(type, size); return size; };
    context->SetSimdNumBlocks(3), context->SetLocalMemorySize(4096);
    for (int64_t each : std::vector<int64_t>{QUESTIONS}) context->GetRawTilingData()->Append(each);
    return ge::GRAPH_SUCCESS;
}
IMPL_OP_OPTILING(Ask).Tiling(Tile);
"""
ANSWERS = {
    "raw(CoreMemType::UB)": 196608,
    "told(chip, CoreMemType::UB)": 196608 - 256,
    "raw(CoreMemType::L1)": 524288,
    "told(chip, CoreMemType::L1)": 524288 - 256,
    "told(reserving, CoreMemType::UB)": 196608 - 256 - 16384,
    "chip.CalcTschBlockDim(47, 24, 48)": 24,
    "chip.CalcTschBlockDim(60, 24, 48)": 0,
    "GetCacheLineSize(context)": 256,
    "gert::Shape({1L << 40, 1L << 40}).GetShapeSize()": -(2**63),
    "CeilAlign(5, 0)": 0,
    "CeilAlign(INT32_MAX - 2, 32)": 2**31 - 1,
    "IsFloatEqual(INFINITY, INFINITY)": 1,
    "IsFloatEqual(NAN, NAN)": 0,
    "LastPow2(1000)": 512,
    "context->GetBlockDim()": 3,
    "context->GetLocalMemorySize()": 4096,
    "context->GetDeterministic()": 0,
    "GET_TPL_TILING_KEY(1, 9)": 0b11,
    "GET_TPL_TILING_KEY(1, 9, 5)": 0b11,
    "GET_TPL_TILING_KEY(1)": 0b01,
    "GET_TPL_TILING_KEY(1, 8)": -1,
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    tiling = TILING.replace("QUESTIONS", ", ".join(f"int64_t({each})" for each in ANSWERS))
    files = {"op_host/ask_def.cpp": DEFINITION, "op_host/ask_infershape.cpp": INFERENCE, "op_host/tile.cpp": tiling}
    write(files, top := tmp_path_factory.mktemp("host") / "ask")
    return top


def answers(folder, **options):
    operator = devicesim.load_operator(folder, **options)
    data = devicesim.tile(operator, operator.case({"x": "4"}), "Ascend910B1").data
    return dict(zip(ANSWERS, np.frombuffer(data, np.int64).tolist(), strict=True))


def test_the_platform_and_the_utilities_answer_as_the_toolkits(folder):
    assert answers(folder) == ANSWERS


def test_the_deterministic_branch_can_be_asked_for(folder):
    assert answers(folder, deterministic=True) == ANSWERS | {"context->GetDeterministic()": 1}


@pytest.mark.parametrize(
    ("way", "inputs", "shape"),
    [
        pytest.param(0, {}, (4, 8), id="element-wise"),
        pytest.param(1, {"u": "0"}, (4, 8), id="a reduction over no axes"),
        pytest.param(1, {"u": np.array([-1])}, (4,), id="a reduction"),
        pytest.param(2, {"u": "2x1x8", "v": "3x2x4x8"}, (2, 4, 8), id="a broadcast of the first two"),
        pytest.param(3, {"u": "2x1x8", "v": "3x2x4x8"}, (3, 2, 4, 8), id="a broadcast of three"),
        pytest.param(4, {}, (4,), id="SetDim without SetDimNum"),
    ],
)
def test_shape_inference_sets_only_the_first_output(folder, way, inputs, shape):
    outputs = devicesim.load_operator(folder).case({"x": "4x8", **inputs}, {"way": way}).outputs
    assert (outputs["y"].shape, outputs["z"].shape) == (shape, ())


def test_a_routines_own_tiling_header_declares_its_queries():
    twice.write_tree()
    asks = "uint32_t nodes, extra; AscendC::GetPowerTmpBufferFactorSize(true, false, false, 4, nodes, extra);"
    tiling = twice.TILING.replace("context->SetBlockDim(1);", f"{asks} context->SetBlockDim(nodes);")
    write({"math/twice/op_host/twice_tiling.cpp": '#include "adv_api/math/power_tiling.h"\n' + tiling})
    operator = devicesim.load_operator("math/twice", outputs={"y": "8"})
    assert devicesim.tile(operator, operator.case({"x": "8"})).block_dim == 3
