"""An operator's own tests, examples, case files and golden, which are used with no option."""

import json
import os
import sys
from pathlib import Path

import pytest

import devicesim
from devicesim.cases.native_file import read_row
from devicesim.chips import DEFAULT_CHIP, load_chip
from devicesim.errors import InputError
from devicesim.operators.own_cases import own_cases
from devicesim.operators.user_code import user_code
from tests.kit import cli, cli_process
from tests.native.twice import write

pytestmark = pytest.mark.slow

FOLDER = "math/gain_v2"
# y = x * factor, and the list `more` is not read. It infers no shapes.
SOURCES = {
    "op_host/gain_v2_def.cpp": """
#include "register/op_def_registry.h"
namespace ops {
struct GainV2 : OpDef {
    explicit GainV2(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_FLOAT, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Input("more").ParamType(DYNAMIC).DataType({ge::DT_INT32, ge::DT_INT32}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Output("y").DataType({ge::DT_FLOAT, ge::DT_INT32}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Attr("axis").AttrType(OPTIONAL).Int(0);
        Attr("factor").AttrType(OPTIONAL).Float(2);
        AICore().AddConfig("ascend950");
        AICore().AddConfig("ascend910b");
    }
};
OP_ADD(GainV2);
}
""",
    "op_host/gain_v2_tiling.cpp": """
#include "register/op_impl_registry.h"
#include "../op_kernel/data.h"
static ge::graphStatus Tile(gert::TilingContext* context) {
    auto* data = context->GetTilingData<GainData>();
    data->count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    data->factor = *context->GetAttrs()->GetFloat(1);
    context->SetBlockDim(1);
    return data->count == 7 ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
}
IMPL_OP_OPTILING(GainV2).Tiling(Tile);
""",
    "op_kernel/data.h": "struct GainData { int count; float factor; };\n",
    "op_kernel/gain_v2.cpp": """
#include "kernel_operator.h"
#include "data.h"
extern "C" __global__ __aicore__ void gain_v2(GM_ADDR x, GM_ADDR more, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(GainData);
    GET_TILING_DATA(data, tiling);
    for (int at = 0; at < data.count; at++) ((__gm__ float*)y)[at] = data.factor * ((__gm__ float*)x)[at];
    AscendC::GlobalTensor<float> whole;
    whole.SetGlobalBuffer((__gm__ float*)y);
    AscendC::DataCacheCleanAndInvalid<float, AscendC::CacheLine::ENTIRE_DATA_CACHE>(whole);
}
""",
}
DESCRIBED = """
#define ROWS 3
#define TWICE(n) ((n) * 2)
struct Row { const char* name; int64_t columns; ge::DataType type = ge::DT_FLOAT; };
static gert::StorageShape Shaped(const std::vector<int64_t>& dims) {
    gert::StorageShape shape;
    for (size_t i = 0; i < dims.size(); ++i) shape.MutableStorageShape().AppendDim(dims[i]);
    return shape;
}
static void Check(const Row& row, ge::graphStatus wanted = ge::GRAPH_SUCCESS) {
    int32_t values[2] = {5, 6};
    gert::TilingContextPara para("GainV2",
        {{Shaped({ROWS, row.columns * 2}), row.type, ge::FORMAT_ND},
         {{{2}, {2}}, ge::DT_INT32, ge::FORMAT_ND, true, values}},
        {{Shaped({ROWS, TWICE(row.columns)}), row.type, ge::FORMAT_ND}},
        {gert::TilingContextPara::OpAttr("factor", AnyValue::CreateFrom<float>(1.5f))}, &info);
    ExecuteTestCase(para, wanted);
}
TEST_F(Gain, table) { for (const auto& row : std::vector<Row>{{"a", 1}, {"b", 2}, {"c", 3, ge::DT_INT8}}) Check(row); }
TEST_F(Gain, rejected) { Check({"d", 4}, ge::GRAPH_FAILED); }
TEST_F(Gain, endless) { while (true) { for (;;) {} } }
TEST_P(Listed, each) { Check(GetParam()); }
INSTANTIATE_TEST_SUITE_P(All, Listed, testing::Values(Row{"e", 5}));
"""
BUILT = """
TEST_F(Gain, built) {
    gert::StorageShape x = {{LENGTH}, {LENGTH}}, one = {{1}, {1}};
    auto holder = gert::TilingContextFaker().IrInstanceNum({1, 2}).InputShapes({&x, &one, &one}).OutputShapes({&x})
        .NodeInputTd(0, ge::DT_FLOAT, ge::FORMAT_ND, ge::FORMAT_ND)
        .NodeInputTd(1, ge::DT_FLOAT, ge::FORMAT_ND, ge::FORMAT_ND)
        .NodeAttrs({{"dim", AnyValue::CreateFrom<int64_t>(-1)}, {"gain", AnyValue::CreateFrom<float>(3)}}).Build();
    EXPECT_EQ(tiling(holder.GetContext<gert::TilingContext>()), ge::GRAPH_SUCCESS);
}
"""
HEADER = """aclnnStatus aclnnAmplifyGetWorkspaceSize(const aclTensor* self, const aclTensorList* others, int64_t dim,
    double factor, int8_t cubeMathType, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);"""
EXAMPLE = """
template <typename T>
int Make(const std::vector<T>& data, const std::vector<int64_t>& shape, void** address,
         aclDataType type, aclTensor** made) {
    auto ret = aclrtMalloc(address, 64, ACL_MEM_MALLOC_HUGE_FIRST);
    CHECK_RET(ret == ACL_SUCCESS, LOG_PRINT("failed, %d", ret); return ret);
    aclrtMemcpy(*address, 64, data.data(), 64, ACL_MEMCPY_HOST_TO_DEVICE);
    *made = aclCreateTensor(shape.data(), shape.size(), type, nullptr, 0, ACL_FORMAT_ND, shape.data(), 1, *address);
    return 0;
}
int main() {
    aclTensor *x = nullptr, *other = nullptr, *y = nullptr;
    void *a = nullptr, *b = nullptr, *c = nullptr;
    std::vector<float> ones(4, 1);
    Make(ones, {2, 2}, &a, aclDataType::ACL_FLOAT, &x);
    CHECK_RET(Make(std::vector<int>{1, 0}, {2}, &b, ACL_INT32, &other) == 0, return 1);
    Make(ones, {2, 2}, &c, ACL_FLOAT, &y);
    std::vector<aclTensor*> list{other};
    aclnnAmplifyGetWorkspaceSize(x, aclCreateTensorList(list.data(), list.size()), 1, 0.5, 0, y, &size, &executor);
}
"""
ROWS = """testcase_name,op_name,input_shapes,input_dtypes,output_shapes,output_dtypes,output_inplace_indexes
listed,gain_v2,"((6,), ((1,), (2,)))","(float32, (int32, int32))","((2, 3),)",float32,"(0,)"
whole,gain_v2,"((5,), ((1,),))","(float32, int32)","((5,),)",int32,
"""
TILING_TEST = "tests/ut/op_host/test_gain_v2_tiling.cpp"
GOLDEN = "tests/assets/golden.py"


@pytest.fixture(autouse=True)
def sources():
    write(SOURCES, FOLDER)


def found(files, soc=DEFAULT_CHIP):
    write(files, FOLDER)
    return [each.case for each in own_cases(devicesim.load_operator(FOLDER), load_chip(soc))]


def shapes(case, side="inputs"):
    return {each["name"]: each["shape"] for each in case[side]}


def run(*more):
    done = cli("run", FOLDER, "--engine", "local", "--json", *more)
    return json.loads(done.out), done.err


def test_tiling_tests_are_followed_through_tables_and_helpers():
    cases = found({TILING_TEST: DESCRIBED})
    assert [shapes(each, "outputs") for each in cases] == [{"y": [3, 2]}, {"y": [3, 4]}, {"y": [3, 10]}]
    assert (cases[0]["inputs"][1]["value"], cases[0]["attributes"]) == ([5, 6], {"factor": 1.5})


def test_a_built_context_has_lists_and_attributes_by_position_and_is_for_its_folders_chip():
    files = {"tests/ut/op_host/arch22/test_tiling.cpp": BUILT.replace("LENGTH", "9")}
    assert found(files) == []
    (case,) = found(files, "Ascend910B1")
    assert shapes(case) == {"x": [9], "more": [1], "more.1": [1]}
    assert (case["inputs"][1]["dtype"], case["attributes"]) == ("int32", {"axis": -1, "factor": 3.0})


def test_an_example_of_an_api_under_another_name_gives_a_case_with_its_indices():
    files = {"examples/test_aclnn_amplify.cpp": EXAMPLE, "op_api/aclnn_amplify.h": HEADER}
    (case,) = found(files)
    assert [each.get("value") for each in case["inputs"]] == [None, [1, 0]]
    assert (shapes(case, "outputs"), case["attributes"]) == ({"y": [2, 2]}, {"axis": 1, "factor": 0.5})
    for step in ("Transpose", "BroadcastTo"):
        assert found({"op_api/aclnn_amplify.cpp": f"auto moved = l0op::{step}(self, order, executor);"}) == []


def test_a_rows_lists_outputs_and_places_are_used():
    write({"tests/st/arch35/ttk_kernel_gain_v2.csv": ROWS}, FOLDER)
    operator, chip = devicesim.load_operator(FOLDER), load_chip(DEFAULT_CHIP)
    rows = [read_row("", each.case, {}) for each in own_cases(operator, chip)]
    listed, whole = (operator.resolve(row, chip)[0] for row in rows)
    assert (list(listed.inputs), listed.in_place) == (["x", "more", "more.1"], {"y": "x"})
    assert [str(each.outputs["y"]) for each in (listed, whole)] == ["2x3:float32", "5:int32"]


def test_run_takes_the_first_case_that_the_tiling_accepts_and_the_golden_with_its_inputs():
    golden = """
__golden__ = {"kernel": {"gain_v2": "golden"}, "aclnn": {"aclnnAmplify": "other"}}
def golden(x, more, *, factor, **told):
    assert (told["short_soc_version"], told["input_dtypes"]) == ("Ascend950", ("float32", ("int32", "int32")))
    return x * 0 + 5 * factor, "an output that the kernel lacks"
"""
    hook = "__input__ = {'kernel': {'gain_v2': 'make'}}\ndef make(x, more, **told):\n    x[:] = 5\n"
    tests = BUILT.replace("LENGTH", "7") + BUILT.replace("LENGTH", "8")
    write({TILING_TEST: tests, GOLDEN: golden, "tests/assets/input.py": hook}, FOLDER)
    result, said = run()
    assert (result["status"], result["compared"]) == ("clean", True)
    assert f"{TILING_TEST}, line 11" in said
    Path(FOLDER, "tests/assets/input.py").unlink()
    assert [each["kind"] for each in run()[0]["findings"]] == ["mismatch"]


def test_a_spec_class_comes_before_the_table_and_tells_the_shapes():
    golden = """
class Spec:
    def golden(x, more, factor, **told):
        return [factor * x]
__spec__ = {"aclnnAmplify": "Other", "gain_v2": "Spec"}
__golden__ = {"kernel": {"gain_v2": "older"}}
def older(x, more, **told):
    return -x
"""
    write({GOLDEN: golden}, FOLDER)
    result, _ = run("--input", "x=2x4", "--input", "more=1")
    assert (result["status"], result["compared"]) == ("clean", True)


@pytest.mark.parametrize(
    ("body", "said"),
    [("import no_such_flow", "the Python package no_such_flow"), ("return 1 / 0", "raised ZeroDivisionError")],
)
def test_a_found_golden_that_fails_leaves_the_values_uncompared(body, said):
    golden = f"__golden__ = {{'kernel': {{'gain_v2': 'golden'}}}}\ndef golden(x, more):\n    {body}\n"
    write({GOLDEN: golden, TILING_TEST: BUILT.replace("LENGTH", "8")}, FOLDER)
    result, _ = run("--input", "x=4", "--input", "more=1")  # y is as x in its test
    assert not result["compared"] and not result["findings"]
    assert sum(said in each for each in result["notes"]) == 1


def test_a_golden_for_an_older_numpy_gets_its_scalars_as_the_kit_gives_them():
    golden = "__golden__ = {'kernel': {'gain_v2': 'golden'}}\ndef golden(x, more):\n    return "
    write({GOLDEN: golden + "2 * x + 0 * more[0][0] * int(more[0])"}, FOLDER)
    result, _ = run("--input", "x=4", "--input", "more=scalar", "--output", "y=4")
    assert (result["status"], result["compared"]) == ("clean", True)


def test_a_golden_that_names_an_input_gets_it_wherever_it_stands():
    golden = "__golden__ = {'kernel': {'gain_v2': 'golden'}}\ndef golden(others, x):\n    return 2 * x\n"
    write({GOLDEN: golden}, FOLDER)
    result, _ = run("--input", "x=4", "--input", "more=1", "--output", "y=4")
    assert (result["status"], result["compared"]) == ("clean", True)


def swept(*targets):
    done = cli("sweep", *targets, "--engine", "local", "--soc", DEFAULT_CHIP, "--json")
    return json.loads(done.out)["cases"]


def test_a_sweep_skips_what_the_tiling_rejects_and_doubts_what_the_golden_does():
    golden = "__golden__ = {'kernel': {'gain_v2': 'golden'}}\ndef golden(x, more, factor):\n    return factor * x\n"
    short = BUILT.replace("LENGTH", "40").replace("OutputShapes({&x})", "OutputShapes({&one})")
    write({GOLDEN: golden, TILING_TEST: BUILT.replace("LENGTH", "7") + BUILT.replace("LENGTH", "8") + short}, FOLDER)
    own = [each for each in swept(FOLDER, "--budget", "8") if TILING_TEST in each["source"]]
    assert [each["status"] for each in own] == ["skipped", "clean", "findings"]
    stray = own[2]["findings"][0]
    assert (stray["kind"], stray["severity"]) == ("out-of-bounds", "warning") and "shape [40]" in stray["details"][-1]


def test_run_doubts_an_own_case_as_a_sweep_does_but_not_one_that_is_typed():
    golden = "__golden__ = {'kernel': {'gain_v2': 'golden'}}\ndef golden(x, more, factor):\n    return factor * x\n"
    short = BUILT.replace("LENGTH", "40").replace("OutputShapes({&x})", "OutputShapes({&one})")
    write({GOLDEN: golden, TILING_TEST: short}, FOLDER)
    own, typed = (run(*words)[0]["findings"][0] for words in ((), ("--input=x=40", "--input=more=1", "--output=y=1")))
    assert [(each["kind"], each["severity"]) for each in (own, typed)] == [
        ("out-of-bounds", "warning"),
        ("out-of-bounds", "error"),
    ]


def test_a_named_file_may_call_an_api_under_another_name():
    def argument(name, kind, dtype, values, shape=None):
        return {"name": name, "type": kind, "dtype": dtype, "shape": shape, "range_values": values}

    inputs = [
        argument("self", "tensor", "fp32", [0, 1], [6]),
        [argument("others", "tensors", "int32", [0, 1], [1])] * 2,
        argument("factor", "attr", "float", 3),
        argument("cubeMathType", "attr", "int", 1),
    ]
    golden = "__golden__ = {'kernel': {'gain_v2': 'golden'}}\ndef golden(x, more):\n    return 3 * x\n"
    write({"op_api/aclnn_amplify.h": HEADER, GOLDEN: golden}, FOLDER)
    write({"atk.json": json.dumps([{"id": 1, "aclnn_name": "Amplify", "inputs": inputs}])})
    (result,) = swept(FOLDER, "atk.json")
    assert (result["status"], result["compared"]) == ("clean", True)
    assert any("nothing for the argument cubeMathType" in each for each in result["notes"])


def test_an_example_that_calls_the_toolkits_api_gives_a_case_that_rests_on_a_guess():
    write({"examples/test_aclnn_amplify.cpp": EXAMPLE.replace("0.5, 0, y", "0.5, y")}, FOLDER)
    (own,) = own_cases(devicesim.load_operator(FOLDER), load_chip(DEFAULT_CHIP))
    assert (shapes(own.case), own.case["attributes"]) == ({"x": [2, 2], "more": [2]}, {"axis": 1, "factor": 0.5})
    assert own.guesses == ("aclnnAmplify is taken to pass its arguments on",)


def test_a_malformed_row_of_its_own_is_not_dropped_in_silence():
    write({"tests/st/ttk_kernel_gain_v2.csv": ROWS.replace('"((5,), ((1,),))"', '"((5,), (("')}, FOLDER)
    sound, malformed = own_cases(devicesim.load_operator(FOLDER), load_chip(DEFAULT_CHIP))
    assert (sound.refusal, malformed.source) == (None, "tests/st/ttk_kernel_gain_v2.csv, row 3")
    assert "input_shapes" in str(malformed.refusal)


@pytest.mark.parametrize(
    ("text", "source", "why"),
    [
        (BUILT.replace("{LENGTH}", "{ReadLength()}"), "line 2", "a shape in the test could not be worked out"),
        (
            BUILT.replace("TEST_F(Gain, built)", "MY_TEST(built)"),
            "all its tests",
            "none of the tests could be followed",
        ),
    ],
)
def test_a_unit_test_that_cannot_be_followed_is_not_dropped_in_silence(text, source, why):
    write({TILING_TEST: text}, FOLDER)
    (case,) = own_cases(devicesim.load_operator(FOLDER), load_chip(DEFAULT_CHIP))
    assert (case.source, why in str(case.refusal)) == (f"{TILING_TEST}, {source}", True)


def test_a_list_may_have_as_many_tensors_as_upstream_takes():
    lengths = range(1, 257)
    row = f'long,gain_v2,"((6,), {tuple((each,) for each in lengths)})","(float32, int32)","((6,),)",float32,\n'
    (case,) = found({"tests/st/long.csv": ROWS.splitlines(keepends=True)[0] + row})
    assert [*shapes(case).values()][1:] == [[each] for each in lengths]


def test_a_library_that_is_slow_to_import_is_not_cut_off_by_the_time_limit():
    """It lies where `pip install --target` has put it, and so no result rests on all its files."""
    library = {"slow/__init__.py": "import time\nfrom . import part\ntime.sleep(1.5)\n", "slow/part.py": ""}
    write(library | {"slow-1.dist-info/INSTALLER": "pip"}, "packages")
    golden = (
        '__golden__ = {"kernel": {"gain_v2": "f"}}\ndef f(x, more, factor):\n    import slow\n    return x * factor\n'
    )
    write({GOLDEN: golden, "rows.csv": ROWS}, FOLDER)
    words = ("sweep", FOLDER, f"{FOLDER}/rows.csv", "--time-limit", 1.4, "--engine", "local", "--results", "r.sqlite")
    paths = os.pathsep.join([str(Path("packages").resolve()), *sys.path])
    ran = cli_process(*words, "--json", env=os.environ | {"PYTHONPATH": paths})
    assert ran.json["cases"][0]["compared"]
    assert b"part.py" not in Path("r.sqlite").read_bytes()


def test_a_goldens_error_is_told_without_the_tracebacks_in_it():
    told = 'Graph error:\n\nDefined at:\n    File "a.py", line 1\n    File "b.py", line 2\nindex 1 is not in [0, 1)\n'
    with pytest.raises(InputError) as raised, user_code("golden.py"):
        raise ValueError(told)
    assert str(raised.value).startswith("golden.py raised ValueError: index 1 is not in [0, 1) (")


@pytest.mark.parametrize(("axes", "count"), [("{0, -1}", 1), ("{1, -1}", 0)])
def test_a_call_of_an_api_that_names_an_axis_twice_is_no_case(axes, count):
    example = EXAMPLE.replace("    aclnnAmplifyGet", f"    std::vector<int64_t> axes{axes};\n    aclnnAmplifyGet")
    files = {
        "op_host/gain_v2_def.cpp": SOURCES["op_host/gain_v2_def.cpp"].replace("Int(0)", "ListInt({0})"),
        "op_api/aclnn_amplify.h": HEADER.replace("int64_t dim", "const aclIntArray* dim"),
        "examples/test_aclnn_amplify.cpp": example.replace(", 1, 0.5,", ", aclCreateIntArray(axes.data(), 2), 0.5,"),
    }
    assert len([each for each in found(files) if each]) == count
