"""From a tiling's key and data to the entry that runs: template keys, tiling structs and the order of parameters."""

import pytest

import devicesim

from .twice import write

DEFINITION = """
#include "register/op_def_registry.h"
namespace ops {
struct Floor : OpDef {
    explicit Floor(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_FLOAT}), Output("y").DataType({ge::DT_FLOAT});
        Attr("key").Int(0), Attr("words").Int(4), Attr("ub").Int(0);
        AICore().AddConfig("ascend950");
    }
};
OP_ADD(Floor);
}
static ge::graphStatus Tile(gert::TilingContext* context) {
    auto attribute = [&](int at) { return *context->GetAttrs()->GetInt(at); };
    context->SetBlockDim(1), context->SetTilingKey(attribute(0)), context->SetLocalMemorySize(attribute(2));
    for (int32_t at = 0; at < attribute(1); at++) context->GetRawTilingData()->Append(10 * (at + 1));
    return ge::GRAPH_SUCCESS;
}
IMPL_OP(Floor).Tiling(Tile).InferShape(Ops::Base::InferShape4Elewise);
"""
COMMON = """
#include "kernel_operator.h"
using namespace matmul;
struct One { int32_t value; };
struct Two { int32_t first, value, rest[2]; };
__aicore__ void Fill(GM_ADDR y, float value) {
    if ASCEND_IS_AIV {
        if (GetBlockIdx()) return;
        TPipe pipe;
        TBuf<> buffer;
        GlobalTensor<float> out;
        out.SetGlobalBuffer((__gm__ float*)y);
        pipe.InitBuffer(buffer, 1024);
        Duplicate(buffer.Get<float>(), value, 8);
        PipeBarrier<PIPE_ALL>();
        DataCopy(out, buffer.Get<float>(), 8);
    }
}
"""
TEMPLATE = """
ASCENDC_TPL_ARGS_DECL(Floor, ASCENDC_TPL_BOOL_DECL(MIXED, 0, 1),
    ASCENDC_TPL_UINT_DECL(N, ASCENDC_TPL_2_BW, ASCENDC_TPL_UI_MIX, 1, 3, 4, 9),
    ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_INT8, ASCENDC_TPL_INPUT(0)));
ASCENDC_TPL_SEL(
    ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(MIXED, 0), ASCENDC_TPL_UINT_SEL(N, ASCENDC_TPL_UI_RANGE, 1, 3, 4),
        ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT), ASCENDC_TPL_TILING_STRUCT_SEL(One)),
    ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_MIX_AIC_1_2), ASCENDC_TPL_BOOL_SEL(MIXED, 1),
        ASCENDC_TPL_UINT_SEL(N, ASCENDC_TPL_UI_LIST, 9), ASCENDC_TPL_DATATYPE_SEL(T, C_DT_INT8),
        ASCENDC_TPL_TILING_STRUCT_SEL(Two)));
template <bool MIXED, int N, class T>
__global__ __aicore__ void floor(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(data, tiling);
    Fill(y, 1000 * GetSubBlockNum() + 100 * sizeof(T) + data.value + N);
}
"""
PLAIN = """
typedef int32_t Quad __attribute__((ext_vector_type(4)));
static_assert(sizeof(Quad) == 16);
extern "C" __global__ __aicore__ void floor(GM_ADDR x, GM_ADDR y, PARAMETERS) {
    REGISTER_TILING_DEFAULT(Two);
    GET_TILING_DATA(data, TILING);
    COPY_TILING_WITH_STRUCT(One, &data.value, one);
    COPY_TILING_WITH_ARRAY(int32_t, 2, data.rest, rest);
    Fill(y, one->value + (*rest)[1] + EXTRA);
}
"""
RIGHT = {"PARAMETERS": "GM_ADDR workspace, GM_ADDR tiling", "TILING": "tiling", "EXTRA": 0}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    kernel = f"{COMMON}#ifdef TILING\n{PLAIN}#else\n{TEMPLATE}#endif\n"
    files = {"op_host/floor_def.cpp": DEFINITION, "op_kernel/floor_apt.cpp": kernel, "op_kernel/other.cpp": ""}
    write(files, top := tmp_path_factory.mktemp("entries") / "floor")
    return top


def run(folder, macros=None, **attributes):
    operator = devicesim.load_operator(folder, macros=macros)
    return devicesim.run(operator, operator.case({"x": "8"}, attributes), engine="local")


def key(mixed, index, dtype):
    return mixed | index << 1 | dtype << 3


@pytest.mark.parametrize(("chosen", "value"), [(key(0, 1, 0), 1414), (key(1, 2, 2), 2129)])
def test_a_key_selects_the_arguments_the_struct_and_the_kernel_type(folder, chosen, value):
    result = run(folder, key=chosen)
    assert (result.findings, result.outputs["y"][0]) == ((), value)


@pytest.mark.parametrize(
    ("chosen", "text"),
    [
        (key(1, 0, 0), "means MIXED = 1, N = 3, T = float; no ASCENDC_TPL_ARGS_SEL has that"),
        (key(0, 2, 0), "N = 9"),
        (key(0, 3, 0), "does not declare"),
        (1 << 11, "does not declare"),
    ],
)
def test_a_key_that_is_not_selected_has_no_kernel(folder, chosen, text):
    [finding] = run(folder, key=chosen).findings
    assert (finding.kind, text in finding.message) == ("unknown-tiling-key", True)


def test_an_entry_may_be_named_as_a_function_of_the_c_library(folder):
    result = run(folder, RIGHT)
    assert (result.findings, result.outputs["y"][0]) == ((), 60)


@pytest.mark.parametrize(
    ("macros", "line"),
    [
        ({"PARAMETERS": "GM_ADDR tiling, GM_ADDR workspace"}, 'extern "C"'),
        ({"PARAMETERS": "GM_ADDR plan, GM_ADDR room", "TILING": "plan"}, "GET_TILING_DATA(data, TILING)"),
    ],
)
def test_an_entry_with_the_tiling_before_the_workspace_is_told_so(folder, macros, line):
    [finding] = run(folder, RIGHT | macros).findings
    assert (finding.kind, "the two are swapped" in finding.message) == ("tiling-layout-mismatch", True)
    assert line in (folder / "op_kernel/floor_apt.cpp").read_text().splitlines()[finding.sites[0].line - 1]


def test_tiling_data_must_fit_the_room_that_the_build_makes(folder):
    assert run(folder, RIGHT, words=6).findings == ()
    [finding] = run(folder, RIGHT, words=7).findings
    assert "writes 28 bytes of tiling data, and the build makes room for 24" in finding.message
    assert finding.severity == "error"


def test_a_hand_written_api_has_more_room_for_tiling_data(folder):
    (lists := folder / "CMakeLists.txt").write_text("add_all_modules_sources(OPTYPE floor ACLNNTYPE aclnn_exclude)")
    try:
        assert [each.severity for each in run(folder, RIGHT, words=7).findings] == ["warning"]
    finally:
        lists.unlink()


def test_the_buffers_must_fit_the_ub_that_the_tiling_declares(folder):
    assert run(folder, RIGHT, ub=1024).findings == ()
    [finding] = run(folder, RIGHT, ub=992).findings
    assert (finding.kind, "SetLocalMemorySize" in finding.message) == ("buffer-overflow", True)


def test_a_trait_that_is_a_member_of_a_template_may_be_taken_by_reference(tmp_path, capsys):
    """As it stands, this crashes g++ 12."""
    source = """#include "kernel_operator.h"
    using namespace AscendC;
    template <class T> struct Plan {
        static constexpr Reg::CastTrait trait = {Reg::RegLayout::ONE};
        template <const Reg::CastTrait& chosen, int more = 0>
        static int Layout() { return int(chosen.layoutMode); }
        static int Run() { return Layout<trait>(); }
    };
    __global__ void k(GM_ADDR) { printf("%d", Plan<float>::Run() == int(Reg::RegLayout::ONE)); }
    """
    (tmp_path / "k.cpp").write_text(source)
    with devicesim.Device(engine="local") as device:
        devicesim.load_kernel(tmp_path / "k.cpp")[1](None)
    assert (device.result().findings, capsys.readouterr().out) == ((), "1")
