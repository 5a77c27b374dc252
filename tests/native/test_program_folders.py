"""`devicesim exec` on an example's folder, and on an operator's own tests."""

from pathlib import Path

import pytest

from tests.kit import cli
from tests.native.twice import write

pytestmark = pytest.mark.slow

EXAMPLE = {
    "CMakeLists.txt": """
        set(CMAKE_ASC_ARCHITECTURES "dav-2201" CACHE STRING "")
        set(CMAKE_ASC_ARCHITECTURES "dav-3510" CACHE STRING "" FORCE)
        set(SCENARIO_NUM 0 CACHE STRING "")
        if(SCENARIO_NUM LESS 1 OR SCENARIO_NUM GREATER 2 OR NOT SCENARIO_NUM MATCHES "^[0-9]$")
            message(FATAL_ERROR "no scenario ${SCENARIO_NUM}")
        endif()
        file(GLOB DEVICE ${CMAKE_CURRENT_SOURCE_DIR}/device/*.asc)
        ascendc_library(kernels STATIC ${DEVICE})
        add_library(unused STATIC absent.cpp)
        add_executable(demo main.cpp)
        target_link_libraries(demo PRIVATE kernels m)
        target_include_directories(demo PRIVATE include $ENV{ASCEND_HOME_PATH}/include)
        target_compile_definitions(kernels PRIVATE FACTOR=${SCENARIO_NUM})
        target_compile_options(demo PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=${CMAKE_ASC_ARCHITECTURES} -DCOUNT=8>)
    """,
    "README.md": """
        export SCENARIO_NUM=2
        python3 ../scripts/gen_data.py  # inputs
        ./demo input/x.bin
        python3 ../scripts/verify_result.py output/y.bin
    """,
    "include/plan.h": "struct Plan { float offset; int count; };",
    "device/scaled.asc": "__aicore__ float Scaled(float value) { return FACTOR * value; }",
    "device/scale.asc": """
        #include "plan.h"
        __aicore__ float Scaled(float value);
        extern "C" __global__ __aicore__ void scale(__gm__ float* x, __gm__ float* y, Plan plan) {
            for (int at = 0; at < plan.count; at++) y[at] = Scaled(x[at]) + plan.offset;
        }
    """,
    "main.cpp": """
        #include <cstdio>
        #include <cstdlib>
        #include "aclrtlaunch_scale.h"
        #include "plan.h"
        int half, min;  // a source with no kernel is not given the kernel language
        int main(int, char** words) {
            float values[2 * COUNT];
            char* both;
            aclrtMalloc((void**)&both, 1024, ACL_MEM_MALLOC_HUGE_FIRST);
            fread(values, 4, COUNT, fopen(words[1], "rb"));
            aclrtMemcpy(both, 1024, values, 4 * COUNT, ACL_MEMCPY_HOST_TO_DEVICE);
            Plan plan = {getenv("WRONG") ? 1.0f : 0.0f, COUNT};
            ACLRT_LAUNCH_KERNEL(scale)(1, nullptr, both, both + 512, &plan);
            aclrtSynchronizeDevice();
            const int bytes = 4 * COUNT * (getenv("MORE") ? 2 : 1);
            aclrtMemcpy(values, sizeof values, both + 512, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
            fwrite(values, 4, COUNT, fopen("output/y.bin", "wb"));
            puts(getenv("WRONG") ? "test failed!" : "test pass!");
        }
    """,
    "scripts/gen_data.py": """import argparse, pathlib, numpy as np
parser = argparse.ArgumentParser()
parser.add_argument("-scenarioNum", type=int)
parser.add_argument("--loud-mode", action="store_true")
if parser.parse_args().loud_mode:
    import no_loud_module
x = np.random.rand(8).astype(np.float32)
x.tofile("input/x.bin"), (x * parser.parse_args().scenarioNum).tofile("output/golden.bin")
pathlib.Path(__file__).with_name("litter").touch()
""",
    "scripts/verify_result.py": """import sys
print("the first is", open(sys.argv[1], "rb").read(4).hex())
sys.exit(open(sys.argv[1], "rb").read() != open("output/golden.bin", "rb").read())
""",
}


def test_an_example_with_its_scripts(monkeypatch, capfd):
    write(EXAMPLE, Path("example"))
    files = sorted(Path().rglob("*"))
    ran = cli("exec", "--json", "example")
    assert (ran.status, ran.json["status"], ran.json["compared"]) == (0, "clean", True), ran.err
    assert (ran.json["soc"], "-DSCENARIO_NUM=2 is assumed" in ran.err) == ("Ascend950DT_950x", True)
    monkeypatch.setenv("MORE", "1")
    more = cli("exec", "--json", "example")
    assert [(each["kind"], each["severity"]) for each in more.json["findings"]] == [("uninitialized-read", "warning")]
    assert ran.err.partition("\n")[0] == more.err.partition("\n")[0]  # the data is seeded
    monkeypatch.setenv("WRONG", "1")
    wrong = cli("exec", "--json", "example")
    assert (wrong.status, wrong.json["program_exit_code"]) == (1, 0)
    assert [each["kind"] for each in wrong.json["findings"]] == ["uninitialized-read", "mismatch"]
    assert sorted(Path().rglob("*")) == files
    Path("example/scripts/verify_result.py").unlink()  # so the program's own word counts
    assert cli("exec", "--json", "example").json["findings"][1]["details"] == ["test failed!"]
    monkeypatch.delenv("WRONG")
    own = cli("exec", "--json", "example")
    assert (own.status, own.json["compared"], capfd.readouterr().err.count("test pass!")) == (0, True, 3)
    assert "no_loud_module" in cli("exec", "--json", "-DUSE_LOUD_MODE=ON", "example").json["message"]
    Path("example/scripts/gen_data.py").write_text("import no_such_module")
    assert "needs the Python module no_such_module" in cli("exec", "--json", "example").json["message"]
    refused = cli("exec", "-DSCENARIO_NUM=3", "example")
    assert (refused.status, "no scenario 3" in refused.err) == (2, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("project(p)", "has no add_executable"),
        ("add_executable(a a.cpp)", "a.cpp, which does not exist"),
        ("add_executable(a)", "names no C++ source for a"),
        ("add_executable(a a.cpp)\nadd_executable(b b.cpp)", "name the source of one: a.cpp, b.cpp"),
    ],
)
def test_a_folder_that_names_no_one_program(text, cause):
    Path("CMakeLists.txt").write_text(text)
    ran = cli("exec", ".")
    assert (ran.status, cause in ran.err) == (2, True), ran.err


KERNEL = """
    #include "kernel_operator.h"
    template <int times> __global__ __aicore__ void fill(GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
        GET_TILING_DATA(plan, tiling);
        if (TILING_KEY_IS(3)) AscendC::InitOutput(Tensor(y), plan.count, DTYPE_Y(times * AscendC::GetBlockNum()));
        if (TILING_KEY_IS(5)) {
            AscendC::LocalTensor<DTYPE_Y> local(AscendC::TPosition::VECCALC, 0, 16);
            AscendC::DataCopy(local, Tensor(y), 16);
            AscendC::PipeBarrier<PIPE_ALL>();
            AscendC::DataCopy(Tensor(workspace), local, plan.count);
        }
    }
"""
TENSOR = """
    __aicore__ AscendC::GlobalTensor<DTYPE_Y> Tensor(GM_ADDR pointer) {
        AscendC::GlobalTensor<DTYPE_Y> tensor;
        return tensor.SetGlobalBuffer((__gm__ DTYPE_Y*)pointer), tensor;
    }
"""
FILL = """
    int Fill(int count, int key) {
        auto* y = (uint8_t*)AscendC::GmAlloc(32);
        auto* plan = (FillPlan*)AscendC::GmAlloc(sizeof(FillPlan));
        plan->count = count;
        ICPU_SET_TILING_KEY(key);
        AscendC::SetKernelMode(KernelMode::AIV_MODE);
        static auto* spare = (uint8_t*)AscendC::GmAlloc(64);
        auto entry = [](GM_ADDR y, GM_ADDR tiling) { fill<5>(y, spare, tiling); };
        ICPU_RUN_KF(entry, 1, y, (uint8_t*)plan);
        int last = ((DTYPE_Y*)y)[7];
        AscendC::GmFree(y), AscendC::GmFree(plan);
        return last;
    }
"""
WRITTEN = """
    struct FillPlan { int32_t count; };
    inline [aicore] void Clear(FillPlan* plan) { plan->count = 0; }
    #define GET_TILING_DATA(name, pointer) FillPlan name; memcpy_s(&name, sizeof name, pointer, sizeof name)
"""
HOST = """
    #include "register/op_def_registry.h"
    namespace optiling {
    BEGIN_TILING_DATA_DEF(FillPlan) TILING_DATA_FIELD_DEF(int8_t, spare) TILING_DATA_FIELD_DEF(int32_t, count)
    END_TILING_DATA_DEF REGISTER_TILING_DATA_CLASS(Fill, FillPlan)
    }
    struct Fill : ops::OpDef { Fill(const char* name) : OpDef(name) { AICore().AddConfig("ascend910b"); } };
    OP_ADD(Fill);
"""
TESTS = "math/fill/tests/ut/op_kernel"
TREE = {
    "common/inc/none.h": "",
    "tests/ut/op_kernel/helper.cpp": "int Five() { return 5; }",
    "math/fill/op_kernel/fill.cpp": KERNEL.replace("    template", TENSOR + "    template"),
    "math/fill/op_host/fill_tiling.h": """
        #include "op_host/tiling_base_class.h"
        using complex64 = uint64_t;
        struct Tiler : Ops::Base::TilingBaseClass {
            ge::DataType type = ge::DT_FLOAT;
            template <class T> void Check(T value) { OP_CHECK_IF(!value, OP_LOGE(context_, "none"), return); }
        };
    """,
    f"{TESTS}/data/note": "",
    f"{TESTS}/CMakeLists.txt": """
        if(UT_TEST_ALL OR OP_KERNEL_UT)
            AddOpTestCase(fill "ascend950pr_9599" "-DDTYPE_Y=int8_t")
            AddOpTestCase("ascend910B1" "-DUNUSED -DDTYPE_Y=int32_t")
        endif()
    """,
    f"{TESTS}/test_fill.cpp": f"""
        #include "gtest/gtest.h"
        #ifdef __CCE_KT_TEST__
        #include "tikicpulib.h"
        #endif
        #include "../../../op_kernel/fill.cpp"
        #include "../../../op_host/fill_tiling.h"
        int Five();
        {FILL}
        TEST(Fill, TooLong) {{ Fill(16, 3); }}
        TEST(Fill, OtherKey) {{ EXPECT_EQ(Fill(8, 4), Five()); }}
        TEST(Fill, Right) {{
            ASSERT_EQ(system("rm ../../../../{TESTS}/data/note"), 0);
            system("exit 7");
            EXPECT_EQ(Fill(8, 3), Five());
        }}
        TEST(Fill, TooLongAgain) {{ Fill(24, 3); }}
        TEST(Fill, PaddingDropped) {{ Fill(8, 5); }}
        TEST(Fill, PaddingInTheWorkspace) {{ Fill(16, 5); }}
    """,
}


@pytest.mark.skipif(not Path("/usr/include/gtest").is_dir(), reason="needs libgtest-dev")
@pytest.mark.parametrize(
    "structs",
    [
        pytest.param({f"{TESTS}/fill_tiling_def.h": WRITTEN}, id="written"),
        pytest.param({"math/fill/op_host/fill_def.cpp": HOST}, id="generated"),
    ],
)
def test_an_operators_gtests(structs):
    write(TREE | structs, Path("tree"))
    ran = cli("exec", "--json", f"tree/{TESTS}")
    tests = [
        (each["name"], each["passed"], [f"{it['severity']} {it['kind']}" for it in each["findings"]])
        for each in ran.json["tests"]
    ]
    assert tests == [
        ("Fill.TooLong", True, ["error out-of-bounds"]),
        ("Fill.OtherKey", False, ["error unknown-tiling-key"]),
        ("Fill.Right", True, []),
        ("Fill.TooLongAgain", True, ["error out-of-bounds"]),
        ("Fill.PaddingDropped", True, ["warning out-of-bounds"]),
        ("Fill.PaddingInTheWorkspace", True, ["error out-of-bounds"]),
    ]
    assert (ran.status, len(ran.json["findings"])) == (1, 4)
    for words in ("test Fill.Right: clean", "as in Fill.TooLong", "command failed: exit 7", "may be the test's fault"):
        assert words in ran.err
    assert Path(f"tree/{TESTS}/data/note").exists()
    assert cli("exec", f"tree/{TESTS}/test_fill.cpp", "--gtest_filter=*Right").status == 0


@pytest.mark.parametrize("way", ["dispatch", "include"])
def test_a_kernel_is_built_for_tests_if_they_reach_it_only_so(way):
    kernel = """
        #include "kernel_operator.h"
        extern "C" __global__ __aicore__ void fill(GM_ADDR y) {
        #ifdef __CCE_KT_TEST__
            if (TILING_KEY_IS(1)) AscendC::printf("%u", AscendC::TOTAL_L1_SIZE);
        #else
            *(__gm__ DTYPE_Y*)y = 0;
        #endif
        }
    """
    test = """
        #include "tikicpulib.h"
        extern "C" __global__ __aicore__ void fill(GM_ADDR y);
        int main() { ICPU_SET_TILING_KEY(1); ICPU_RUN_KF(fill, 1, nullptr); }
    """
    if way == "include":
        kernel = kernel.replace("if (TILING_KEY_IS(1))", "")
        test = f'#ifdef __CCE_KT_TEST__\n#include <vector>\n#include "fill.cpp"\n#endif\n{test}'
    build = {f"{TESTS}/CMakeLists.txt": 'AddOpTestCase(ascend_fill "ascend910B1" "")'}
    write({"math/fill/op_kernel/fill.cpp": kernel, f"{TESTS}/test_fill.cpp": test, **build}, Path("tree"))
    ran = cli("exec", f"tree/{TESTS}")
    assert (ran.status, ran.out, "is built with __CCE_KT_TEST__" in ran.err) == (0, "524160", True), ran.err


def test_a_plain_program_with_icpu_run_kf():
    main = "int main() { return Fill(8, 3) != 5; }"
    Path("plan.h").write_text(WRITTEN)
    Path("main.cpp").write_text(f'#include "tikicpulib.h"\n#include <plan.h>\n{TENSOR}{KERNEL}{FILL}{main}')
    ran = cli("exec", "--json", "-DDTYPE_Y=float", "-I.", "main.cpp")
    assert (ran.status, ran.json["status"], "tests" in ran.json) == (0, "clean", False), ran.err
    ran = cli("exec", "-DDTYPE_X=float", "-I.", "main.cpp")
    assert (ran.status, "no option of this build defines DTYPE_Y" in ran.err) == (2, True), ran.err


def test_a_subdirectory_inherits_options_and_macros(tmp_path):
    files = {
        "CMakeLists.txt": """
            project(whole)
            include_directories(${PROJECT_SOURCE_DIR}/include)
            macro(example NAME)
                add_executable(${NAME} ${ARGN})
                target_compile_definitions(${NAME} PRIVATE CODE=${CODE})
            endmacro()
        """,
        "include/sum.h": "#include <cstdio>\nconstexpr int SUM = 40 + CODE;",
        "one/CMakeLists.txt": 'string(REGEX MATCH "[0-9]+" CODE "v2x")\nexample(one main.cpp)',
        "one/main.cpp": '#include "sum.h"\nint main() { fprintf(fopen("said", "w"), "%d", SUM); }',
    }
    write(files)
    cli("exec", tmp_path / "one")
    assert Path("said").read_text() == "42"


OLDER = {
    "CMakeLists.txt": """
        project(older)
        set(SOC_VERSION "Ascend310P3" CACHE STRING "")
        set(OLD_CHIPS Ascend310P1 Ascend310P3)
        if(NOT DEFINED ENV{ASCEND_HOME_PATH} OR NOT EXISTS /usr/local/Ascend/tools OR EXISTS ${CMAKE_SOURCE_DIR}/ascend)
            message(FATAL_ERROR "install the toolkit")
        endif()
        math(EXPR COUNT "(5 - 1) * 2")
        option(LOUD "" OFF)
        configure_file(plan.h.in ${CMAKE_BINARY_DIR}/made/plan.h)
        file(GLOB_RECURSE KERNELS CONFIGURE_DEPENDS device/*.cpp)
        include(cmake/${RUN_MODE}_lib.cmake)
        add_subdirectory(cmake/cpu)
        add_subdirectory(cmake/npu)
    """,
    "cmake/npu_lib.cmake": """
        ascendc_library(kernels_${RUN_MODE} SHARED ${KERNELS})
        ascendc_compile_definitions(kernels_npu PRIVATE $<$<BOOL:$<IN_LIST:${SOC_VERSION},${OLD_CHIPS}>>:WRONG>)
    """,
    "cmake/cpu/CMakeLists.txt": """
        add_definitions(-DWRONG)
        add_executable(${name}_cpu ../../main.cpp)
        target_link_libraries(${name}_cpu tikicpulib::${SOC_VERSION})
    """,
    "cmake/npu/CMakeLists.txt": """
        add_executable(${name}_npu ${CMAKE_SOURCE_DIR}/main.cpp)
        target_compile_options(${name}_npu PRIVATE -D_GLIBCXX_USE_CXX11_ABI=0)
        target_link_libraries(${name}_npu $<BUILD_INTERFACE:$<$<STREQUAL:${RUN_MODE},npu>:kernels_npu>>)
    """,
    "plan.h.in": "constexpr int COUNT = @COUNT@;\n#cmakedefine LOUD\n#cmakedefine01 OLD_CHIPS\n",
    "device/deep/first.cpp": """
        #include "kernel_operator.h"
        extern "C" __global__ __aicore__ void first(__gm__ int* y, int value) { *y = value; }
    """,
    "main.cpp": """
        #include <cstdio>
        #include <cstdlib>
        #include "acl/acl_prof.h"
        #include "aclrtlaunch_first.h"
        #include "made/plan.h"
        #if defined(WRONG) || defined(LOUD) || !OLD_CHIPS || !_GLIBCXX_USE_CXX11_ABI
        #error the list was misread
        #endif
        int main(int, char** words) {
            int values[COUNT];
            void* y;
            aclrtMalloc(&y, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
            if (getenv("CLEAR")) aclrtMemset(y, sizeof values, 0, sizeof values);
            ACLRT_LAUNCH_KERNEL(first)(1, nullptr, y, atoi(words[1]));
            aclprofRangePop(), aclrtSynchronizeDevice();
            aclrtMemcpy(values, sizeof values, y, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST);
            fwrite(values, 4, COUNT, fopen("output/y.bin", "wb"));
        }
    """,
    "README.md": "./run.sh [MODE] [VALUE]\nbash run.sh npu 7\n",
    "run.sh": """
        MODE=cpu VALUE=$2
        cmake -DRUN_MODE=$MODE
        (export A=b && ./${NAME}_${MODE} $VALUE)
        python3 scripts/verify_result.py output/y.bin ${MODE}.txt
    """,
    "npu.txt": "7 0 0 0 0 0 0 0",
    "scripts/verify_result.py": """import sys, numpy as np
if not np.array_equal(np.fromfile(sys.argv[1], np.int32), np.loadtxt(sys.argv[2])):
    print("[ERROR] result error")
""",
}


def test_a_project_of_the_older_kind_that_counts_on_new_memory_being_zero(monkeypatch):
    write(OLDER, Path("older"))
    ran = cli("exec", "--json", "older")
    (finding,) = ran.json["findings"]
    assert (ran.status, finding["kind"], ran.json["soc"]) == (1, "uninitialized-read", "Ascend910B1"), ran.err
    for words in ("passes only with zeros there", "names Ascend310P3", "aclrtMalloc is called before aclrtSetDevice"):
        assert words in ran.err
    assert [each["kind"] for each in cli("exec", "--json", "older", "6").json["findings"]][1:] == ["mismatch"]
    monkeypatch.setenv("CLEAR", "1")
    cleared = cli("exec", "--json", "older")
    assert (cleared.status, cleared.json["status"], cleared.json["compared"]) == (0, "clean", True), cleared.err
    Path("older/run.sh").unlink()
    unknown = cli("exec", "older", "7")
    assert (unknown.status, "fails on the usual arguments" in unknown.err) == (3, True), unknown.err
    Path("older/scripts/gen_data.py").write_text("open('output/golden_y.bin', 'w').write('7 0 0 0 0 0 0 0')")
    assert cli("exec", "--json", "older", "7").json["compared"]


def test_a_list_that_only_says_which_chips_it_takes_and_leaves_a_macro_to_the_readme():
    lists = "check_arch(dav-3510 dav-2201)\nadd_executable(a a.cpp)\nadd_compile_definitions(CODE=${CODE})"
    write({"CMakeLists.txt": lists, "README.md": "CODE=4", "a.cpp": "int main() { return CODE; }"})
    ran = cli("exec", "--json", ".")
    assert (ran.json["soc"], ran.json["program_exit_code"]) == ("Ascend950DT_950x", 4)
