"""Trees as people have them: where their operators are found, and what their build files supply."""

from pathlib import Path

import numpy as np
import pytest

import devicesim
from devicesim.chips import load_chip
from devicesim.dtypes import DataType
from devicesim.errors import InputError
from devicesim.native.build import sdk
from devicesim.trees.cmake import commands
from devicesim.trees.cmake_language import generated
from devicesim.trees.discovery import host_folders, operators_in
from devicesim.trees.operator_folder import OperatorFolder
from tests.kit import cli
from tests.native.twice import DEFINITION, GOLDEN, KERNEL, OPTIONS, TILING, factor, write, write_tree

pytestmark = pytest.mark.slow

CONFIG = "scripts/kernel/binary_config/ascendc_config.json"
# Laid out as ops-transformer and its forks are, below the top of a repository.
FORK = {
    "CMakeLists.txt": """
        project(fork)
        include(cmake/rules.cmake)
        add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-include${TOP}/compat.h>)
        add_ops_compile_options(OP_NAME ALL OPTIONS -DOFFSET=1)
        return()
        add_definitions(-DBLOCKS=9)""",
    "cmake/rules.cmake": """
        get_filename_component(TOP "${CMAKE_CURRENT_LIST_DIR}/.." REALPATH)
        set(OPS_ADV_UTILS_KERNEL_INC ${TOP}/for_kernels)
        function(add_tiling_modules)
            target_include_directories(host_tiling_obj PRIVATE ${CANN}/usr/include $<BUILD_INTERFACE:${TOP}/deep/inc>)
            target_compile_definitions(host_tiling_obj PRIVATE BLOCKS=$<IF:$<BOOL:${BUILD_OPEN_PROJECT}>,1,9>)
            target_compile_definitions(opapi PRIVATE BLOCKS=9)
        endfunction()
        macro(add_modules_sources)
            file(GLOB SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/*_tiling*.cpp)
            if(SOURCES)
                add_tiling_modules()
            endif()
        endmacro()""",
    "compat.h": "#define LONGEST 8\n",
    "deep/inc/log/own.h": '#include "base/alog_pub.h"\n#define FAIL(text) AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_ERROR, '
    '"[%s:%d][%d] OpName:[Twice] " text, __FILE__, __LINE__, getpid())\n',
    "for_kernels/factor.h": "#define FACTOR (OFFSET + BORROWED)\n",
    "common/include/blocks.h": "int Blocks();\n",
    "common/src/tiling_base/blocks.cpp": "int Blocks() { return BLOCKS; }\n",
    "moe/common/inc/decoy.h": "",
    "attention/shared/op_kernel/borrowed.h": "#define BORROWED 1\n",
    "moe/twice/op_host/CMakeLists.txt": "set(twice_depends attention/shared PARENT_SCOPE)\nadd_modules_sources()",
    "moe/twice/op_host/twice_def.cpp": DEFINITION,
    "moe/twice/op_host/fallback_twice.cpp": "#error not a part of the tiling\n",
    "moe/twice/op_host/twice_tiling.cpp": '#include "log/own.h"\n#include "blocks.h"\n#include "nlohmann/json.hpp"\n'
    + TILING.replace(
        "    context->SetBlockDim(1);",
        """    auto length = context->GetInputShape(0)->GetStorageShape().GetDim(0);
    if (length > LONGEST) return FAIL("x is too long"), ge::GRAPH_FAILED;
    if (length < LONGEST) return printf("[ERROR] x is too short\\n"), ge::GRAPH_FAILED;
    context->SetBlockDim(Blocks() + nlohmann::json::parse("{}").count("more"));""",
    ),
    "moe/twice/op_kernel/twice.cpp": '#include "borrowed.h"\n' + KERNEL,
}
# As msopgen makes it: one op_host and one op_kernel for all operators.
PROJECT = {
    "CMakeLists.txt": "project(opp)\nset(ASCEND_COMPUTE_UNIT ascend910b)",
    "op_host/twice.cpp": DEFINITION + TILING,
    "op_host/twice_more.cpp": DEFINITION.replace("Twice", "TwiceMore"),
    "op_host/twice_more_tiling.cc": TILING.replace("Twice", "TwiceMore"),
    "op_host/broken.cpp": "// OP_ADD(Old)\nOP_ADD(Broken)\n",
    "op_kernel/CMakeLists.txt": """
        npu_op_kernel_options(kernels TwiceMore OPTIONS -DFACTOR=3)
        npu_op_kernel_options(kernels ALL OPTIONS -DFACTOR=2)
        npu_op_kernel_sources(kernels OP_TYPE TwiceMore KERNEL_DIR more KERNEL_FILE entry.cpp)""",
    "op_kernel/factor.h": factor(7),
    "op_kernel/twice.cpp": KERNEL,
    "op_kernel/more/entry.cpp": KERNEL.replace("twice", "twice_more"),
}


def test_a_fork_of_ops_transformer_is_built_as_its_files_say():
    write(FORK, "repository/csrc")
    write({"golden.py": "def twice(x):\n    return 2 * x\n"})
    run = ("run", "repository/csrc/moe/twice", *OPTIONS, *GOLDEN, "--input")
    done = cli(*run, "x=8")
    assert done.status == 0, done.out + done.err
    assert "x is too long (twice_tiling.cpp:" in cli(*run, "x=9").err
    assert "x is too short" in cli(*run, "x=7").err


def test_operators_that_share_a_project_are_named_by_their_def_files():
    write(PROJECT, "opp")
    write({"golden.py": "def twice(x):\n    return 2 * x\n\ndef thrice(x):\n    return 3 * x\n"})
    run = ("--input", "x=8", *OPTIONS, "--golden")
    assert cli("run", "opp/op_host/twice.cpp", *run, "golden.py:twice").status == 0
    assert cli("run", "opp/op_host/twice_more.cpp", *run, "golden.py:thrice").status == 0
    for target, text in (("opp", "opp/op_host/twice_more.cpp"), ("opp/op_kernel/twice.cpp", "has no OP_ADD")):
        done = cli("run", target, *run, "golden.py:twice")
        assert (done.status, text in done.err) == (2, True), done.err


def test_operators_are_found_in_every_layout():
    write(FORK, "fork")
    write(PROJECT, "opp")
    write({"CMakeLists.txt": "", "flat_host.cpp": "OP_ADD(Flat)"}, "flat")
    write({f"{each}/op_host/x_def.cpp": DEFINITION for each in ("build/x", "scripts/template", "third_party/x")})
    found = [each for folder in host_folders(Path()) for each in operators_in(folder)]
    assert [(each.name, str(each.path), each.socs) for each in found] == [
        ("Flat", "flat/flat_host.cpp", ()),
        ("Twice", "fork/moe/twice", ("ascend950",)),
        ("Broken", "opp/op_host/broken.cpp", ()),
        ("Twice", "opp/op_host/twice.cpp", ("ascend950",)),
        ("TwiceMore", "opp/op_host/twice_more.cpp", ("ascend950",)),
    ]


def test_a_kernel_without_a_def_file_gets_the_options_of_its_library():
    lists = """
        project(kernels)
        foreach(name other twice)
            ascendc_library(${name} STATIC ${PROJECT_SOURCE_DIR}/${name}/op_kernel/${name}.cpp)
        endforeach()
        ascendc_include_directories(twice PRIVATE utils)
        ascendc_compile_definitions(twice PRIVATE -DFACTOR=3)
        ascendc_compile_definitions(other PRIVATE -DFACTOR=4)"""
    write({"CMakeLists.txt": lists, "utils/factor.h": factor(2), "twice/op_kernel/twice.cpp": KERNEL})
    x, y = np.arange(8, dtype=np.float32), np.zeros(8, np.float32)
    with devicesim.Device(engine="local"):
        devicesim.load_kernel("twice/op_kernel/twice.cpp")[1](x, y, None, None)
    assert y.tolist() == (3 * x).tolist()


@pytest.mark.parametrize("other", ['{"name": "Other", "auto_sync": tru},', '{"name": "Other"}', "7,", '{"name": "Oth'])
def test_only_an_operators_own_entry_must_be_sound(other):
    write_tree()
    tree, chip = OperatorFolder(Path("math/twice").resolve()), load_chip("Ascend950PR_9599")
    write({CONFIG: f'[{other}\n{{"auto_sync": {{"ascend950": false}}, "name": "Twice"}}]'})
    assert not tree.kernel_options("Twice", chip).auto_sync
    write({CONFIG: f'[{other}\n{{"name": "Twice", "auto_sync": fals}}]'})
    with pytest.raises(InputError, match=r"entry of Twice .* line 2"):
        tree.kernel_options("Twice", chip)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "is empty"),
        ('[{"name": "Other"},\n{"na', "cut short"),
        ('[{"name": "Twice", "auto_sync": "false"}]', "quotes"),
    ],
)
def test_a_damaged_table_does_not_turn_auto_sync_on(text, said):
    write_tree()
    write({CONFIG: text})
    with pytest.raises(InputError, match=said):
        OperatorFolder(Path("math/twice").resolve()).kernel_options("Twice", load_chip("Ascend950PR_9599"))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("foreach(x 0 1 2 3) if(NOT x) continue() elseif(x EQUAL 2) break() endif() say(${x}) endforeach()", "1"),
        ("set(l a b) foreach(x IN LISTS l) say(${x}) endforeach() foreach(x RANGE 1) say(${x}) endforeach()", "ab01"),
        ("function(f a)\nset(x ${a} PARENT_SCOPE)\nset(y ${ARGN})\nendfunction()\nf(1 2)\nsay(${x}${y})", "1"),
        ('macro(m)\ncmake_parse_arguments(M "" A B ${ARGN})\nendmacro()\nm(B 1 2 A 3)\nsay(${M_A} ${M_B})', "312"),
        ("if(0)\nif(1)\nsay(a)\nelse()\nsay(b)\nendif()\nelse()\nsay(c)\nendif()\nendif()\nsay(d)", "cd"),
        ("say(a)\nmacro(m)\nm()\nm()\nendmacro()\nm()", "a"),
    ],
)  # fmt: skip
def test_cmake_is_followed(text, said):
    assert "".join(word for each in commands(text, {}) if each.name == "say" for word in each.arguments) == said


def test_generator_expressions_are_those_of_the_build_tree():
    words = ("$<$<NOT:$<BOOL:OFF>>:-DA>", "$<INSTALL_INTERFACE:b>", "$<$<COMPILE_LANGUAGE:C>:-DC>", "x$<IF:0,a,b>")
    assert [*map(generated, words)] == ["-DA", "", "", "xb"]


def test_inference_that_the_build_leaves_out_need_not_compile():
    write_tree()
    lists = "math/twice/op_host/CMakeLists.txt"
    write({"math/twice/op_host/twice_proto.cpp": "#error stale\n", lists: "target_sources(all twice_tiling.cpp)"})
    run = ("run", "math/twice", "--input", "x=8", "--engine", "local")
    assert "does not infer the shape of y" in cli(*run).err
    write({lists: "target_sources(all twice_tiling.cpp twice_proto.cpp)"})
    assert "#error stale" in cli(*run).err


def test_a_kernel_may_have_its_own_copy_of_the_tiling_struct_and_read_it_after_its_arguments():
    write_tree()
    tiling = "BEGIN_TILING_DATA_DEF(Plan) TILING_DATA_FIELD_DEF(int64_t, factor) END_TILING_DATA_DEF\n"
    tiling += "REGISTER_TILING_DATA_CLASS(Twice, Plan)\n"
    tiling += TILING.replace("    return", "    context->GetRawTilingData()->Append(int64_t(2));\n    return")
    kernel = "struct Plan { int64_t factor; };\n#define FACTOR ((Plan*)((GM_ADDR*)get_para_base() + 4))->factor\n"
    kernel += KERNEL.replace(
        "    for (", "    REGISTER_TILING_DEFAULT(Plan);\n    y = ((GM_ADDR*)get_para_base())[1];\n    for ("
    )
    write({"op_host/twice_tiling.cpp": tiling, "op_kernel/twice.cpp": kernel}, "math/twice")
    done = cli("run", "math/twice", "--input", "x=8", *OPTIONS, *GOLDEN)
    assert done.status == 0, done.out + done.err


@pytest.mark.parametrize(("alignment", "status"), [("alignas(8)", 0), ("", 1)])
def test_a_kernels_copy_of_the_tiling_struct_must_have_its_fields_where_the_host_does(alignment, status):
    write_tree()
    structs = """
        BEGIN_TILING_DATA_DEF(Inner) TILING_DATA_FIELD_DEF(int32_t, factor) END_TILING_DATA_DEF
        BEGIN_TILING_DATA_DEF(Plan) TILING_DATA_FIELD_DEF(int32_t, first) TILING_DATA_FIELD_DEF_STRUCT(Inner, inner)
        END_TILING_DATA_DEF REGISTER_TILING_DATA_CLASS(Twice, Plan)"""
    saving = """auto* data = context->GetRawTilingData();
        Plan plan;
        plan.inner.set_factor(2), plan.SaveToBuffer(data->GetData(), 64), data->SetDataSize(plan.GetDataSize());
        return"""
    copy = f"struct Inner {{ int factor; }};\nstruct Plan {{ int renamed; {alignment} Inner inner; }};\n"
    reading = "REGISTER_TILING_DEFAULT(Plan); GET_TILING_DATA(plan, tiling); for ("
    kernel = "#define FACTOR plan.inner.factor\n" + copy + KERNEL.replace("for (", reading)
    tiling = structs + TILING.replace("return", saving)
    write({"op_host/twice_tiling.cpp": tiling, "op_kernel/twice.cpp": kernel}, "math/twice")
    done = cli("run", "math/twice", "--input", "x=8", *OPTIONS, *GOLDEN)
    assert (done.status, "writes inner of Plan at byte 8" in done.out + done.err) == (status, bool(status)), done


def assert_gives_two(of_plan, tiling):
    reading = KERNEL.replace("for (", "GET_TILING_DATA(plan, tiling); for (")
    kernel = f"#define FACTOR ({of_plan})\n{reading}"
    write({"op_host/twice_tiling.cpp": tiling, "op_kernel/twice.cpp": kernel}, "math/twice")
    done = cli("run", "math/twice", "--input", "x=8", *OPTIONS, *GOLDEN)
    assert (done.status, "outputs match the reference" in done.out) == (0, True), done


@pytest.mark.parametrize("name", ["SoftMaxTiling", "LayerNormSeparateTiling", "TCubeTiling"])
def test_a_struct_of_the_library_is_read_where_the_host_writes_it(name):
    write_tree()
    field = {"SoftMaxTiling": "srcK", "LayerNormSeparateTiling": "rLength", "TCubeTiling": "M"}[name]
    structs = f"""#include "tiling/tiling_api.h"
        namespace optiling {{
        BEGIN_TILING_DATA_DEF(Plan) TILING_DATA_FIELD_DEF(int32_t, first) TILING_DATA_FIELD_DEF_STRUCT({name}, inner)
        TILING_DATA_FIELD_DEF(int8_t, last) END_TILING_DATA_DEF REGISTER_TILING_DATA_CLASS(Twice, Plan) }}"""
    saving = f"""auto* data = context->GetRawTilingData();
        optiling::Plan plan;
        plan.inner.set_{field}(7), plan.set_last(5);
        plan.SaveToBuffer(data->GetData(), data->GetCapacity()), data->SetDataSize(plan.GetDataSize());
        return"""
    assert_gives_two(f"plan.inner.{field} - plan.last", structs + TILING.replace("return", saving))


def test_a_types_number_names_that_type():
    write_tree()
    checks = "".join(
        f"static_assert(std::is_same_v<TypeFromId<{sdk.ge_name(DataType(name))}>::type, {cpp}>);\n"
        for name, cpp in sdk.C_TYPES.items()
    )
    write(
        {"op_kernel/twice.cpp": f'#include "ascendc/host_api/tiling/template_argument.h"\n{checks}{KERNEL}'},
        "math/twice",
    )
    done = cli("run", "math/twice", "--input", "x=8", *OPTIONS, *GOLDEN)
    assert done.status == 0, done


def test_a_copy_of_a_nested_struct_sets_the_fields_of_its_parent():
    write_tree()
    structs = """
        BEGIN_TILING_DATA_DEF(Inner) TILING_DATA_FIELD_DEF(int32_t, first) TILING_DATA_FIELD_DEF(int32_t, second)
        TILING_DATA_FIELD_DEF_ARR(int32_t, 2, more) END_TILING_DATA_DEF
        BEGIN_TILING_DATA_DEF(Plan) TILING_DATA_FIELD_DEF_STRUCT(Inner, inner)
        END_TILING_DATA_DEF REGISTER_TILING_DATA_CLASS(Twice, Plan)"""
    saving = """auto* data = context->GetRawTilingData();
        Plan plan;
        {
            Plan helper;
            helper.inner = plan.inner;
            plan.inner.set_second(20), helper.inner.set_first(300), helper.inner.get_more()[1] = 278;
        }
        plan.SaveToBuffer(data->GetData(), 64), data->SetDataSize(plan.GetDataSize());
        return"""
    assert_gives_two(
        "plan.inner.first - plan.inner.second - plan.inner.more[1]", structs + TILING.replace("return", saving)
    )


@pytest.mark.parametrize("own", ["", "constexpr int THREE = 3;", "enum { NONE, UNIT, PAIR, THREE };"])
def test_a_kernel_may_count_on_the_toolkits_names_for_numbers_or_have_its_own(own):
    write_tree()
    write({"op_kernel/twice.cpp": f"{own}\n#define FACTOR (FIVE - THREE)\n{KERNEL}"}, "math/twice")
    done = cli("run", "math/twice", "--input", "x=8", *OPTIONS, *GOLDEN)
    assert (done.status, "outputs match the reference" in done.out) == (0, True), done


def test_a_host_function_that_has_no_source_is_named():
    write_tree()
    tiling = "namespace far { void Away(int); }" + TILING.replace("return", "far::Away(1); return")
    definition = DEFINITION.replace("AICore()", "FormatMatchMode(FormatCheckOption::STRICT).AICore()")
    write({"op_host/twice_tiling.cpp": tiling, "op_host/twice_def.cpp": definition}, "math/twice")
    done = cli("run", "math/twice", "--input", "x=8", *OPTIONS)
    assert (done.status, done.err.strip().rpartition("missing: ")[2]) == (3, "far::Away"), done
