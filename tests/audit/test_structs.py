import pytest

from .trees import audit, entry, operator, tiling, verdict, write

STRUCTS = """constexpr int DIMS = 4;
BEGIN_TILING_DATA_DEF(Stub)
TILING_DATA_FIELD_DEF(uint32_t, unused)
END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(Split)
TILING_DATA_FIELD_DEF(uint32_t, cores);
TILING_DATA_FIELD_DEF(int64_t, rows);
TILING_DATA_FIELD_DEF(int64_t, columns);
TILING_DATA_FIELD_DEF_ARR(int32_t, DIMS, shape);
TILING_DATA_FIELD_DEF_STRUCT(TCubeTiling, cube);
END_TILING_DATA_DEF;
"""
READ = "GET_TILING_DATA_WITH_STRUCT(Split, data, tiling);"
DEFAULT = "REGISTER_TILING_DATA_CLASS(Total, Stub)\n"
SEVEN = "REGISTER_TILING_DATA_CLASS(Total_7, Split);\n"
FIELDS = "uint32_t cores = 0; int64_t rows; int64_t columns; int32_t shape[4] = {0}; TCubeTiling cube;"


@pytest.mark.parametrize(
    "kernel",
    [
        entry(f"if (TILING_KEY_IS(7)) {{ {READ} }} else if (TILING_KEY_IS(8)) {{ Copy(); }}"),
        entry(f"{READ} if (TILING_KEY_IS(KEY)) {{ Run(); }}", "#define KEY 7UL"),
        entry("if (TILING_KEY_IS(KEY)) { Run(); }", f"constexpr int KEY = 7; void Run() {{ {READ} }}"),
        entry("CHAIN();", f"#define CHAIN() if (TILING_KEY_IS(7)) {{ \\\n {READ} }}"),
        entry(f"#if TILING_KEY_VAR == 8\nCopy();\n#elif TILING_KEY_VAR == 7\n{READ}\n#endif"),
    ],
)
def test_a_key_that_reads_another_struct_must_be_registered(tmp_path, kernel):
    (message,) = verdict(tmp_path, operator(kernel, tiling(before=STRUCTS + DEFAULT)))
    assert "reads Split under key 7, which is not registered and gets the default, Stub" in message
    assert verdict(tmp_path, operator(kernel, tiling(before=STRUCTS + DEFAULT + SEVEN))) == []
    assert verdict(tmp_path, operator(kernel, tiling(before=STRUCTS + DEFAULT.replace("Stub", "Split")))) == []


def test_the_finding_shows_both_layouts_and_the_line_to_add(tmp_path):
    files = operator(entry(f"if (TILING_KEY_IS(7)) {{ {READ} }}"), tiling(before=STRUCTS + DEFAULT))
    (finding,) = audit(write(tmp_path, files))[1]["findings"]
    assert finding["details"][1].split() == ["0", "uint32", "cores", "|", "0", "uint32", "unused"]
    assert "REGISTER_TILING_DATA_CLASS(Total_7, Split)" in finding["fix"]


def test_registrations_may_be_in_another_operators_header(tmp_path):
    files = operator(entry("GET_TILING_DATA(data, tiling);"), tiling())
    assert "none is registered" in verdict(tmp_path, files)[0]
    assert verdict(tmp_path, files | {"math/other/op_host/other.h": STRUCTS + DEFAULT}) == []


def test_plain_structs_need_no_host_registration(tmp_path):
    kernel = entry(f"REGISTER_TILING_DEFAULT(Split); if (TILING_KEY_IS(7)) {{ {READ} }}")
    assert verdict(tmp_path, operator(kernel, tiling(before=STRUCTS + DEFAULT))) == []


def test_two_architectures_under_one_key_are_undecided(tmp_path):
    old = entry(f"if (TILING_KEY_IS(7)) {{ {READ} }}")
    files = operator(old, tiling(before=STRUCTS + DEFAULT + SEVEN), chips=("ascend910b", "ascend950"))
    assert (
        verdict(tmp_path, files | {"math/total/op_kernel/total_apt.cpp": old.replace("Split", "Stub")}) == "undecided"
    )


def mirrored(fields, pragma="", name="total_tiling_def.h"):
    mirror = f"{pragma}\nstruct Split {{ {fields} }};\nstruct Unrelated {{ int a; }};"
    return operator(entry(""), tiling(before=STRUCTS)) | {f"math/total/tests/ut/op_kernel/{name}": mirror}


@pytest.mark.parametrize(
    ("fields", "pragma", "byte"),
    [
        (FIELDS, "#pragma pack(1)", 4),
        (FIELDS, "#pragma pack(push, 4)", 4),
        (FIELDS.replace("int64_t rows", "int32_t rows"), "", 4),
        (FIELDS.replace("int64_t columns;", ""), "", 16),
        (FIELDS.replace("rows; int64_t columns", "columns; int64_t rows"), "", 8),
        (FIELDS.replace("[4]", "[8]"), "", 24),
        (FIELDS.replace("TCubeTiling cube;", ""), "", 40),
        (FIELDS + "int64_t extra;", "", 48),
    ],
)
def test_a_mirror_that_drifted_is_a_warning(tmp_path, fields, pragma, byte):
    status, report = audit(write(tmp_path, mirrored(fields, pragma, "test_total.h")))
    (finding,) = report["findings"]
    assert (status, finding["severity"]) == (0, "warning")
    assert f"from byte {byte} on" in finding["message"]
    assert audit(tmp_path, "--strict")[0] == 1


@pytest.mark.parametrize(
    ("fields", "pragma"),
    [
        (FIELDS, ""),
        (FIELDS, "#pragma pack(1)\n#pragma pack()"),
        (FIELDS.replace("int64_t rows", "uint8_t gap[4]; int64_t rows"), "#pragma pack(1)"),
        (FIELDS.replace("int64_t rows", "uint64_t lines"), ""),
    ],
)
def test_harmless_differences(tmp_path, fields, pragma):
    assert verdict(tmp_path, mirrored(fields, pragma)) == []


def test_an_unknown_length_is_undecided(tmp_path):
    assert verdict(tmp_path, mirrored(FIELDS.replace("[4]", "[SDK_DIMS]"))) == "undecided"


def test_a_key_with_an_empty_branch_needs_no_registration(tmp_path):
    kernel = entry(f"{READ} if (TILING_KEY_IS(0)) {{ }} else if (TILING_KEY_IS(7)) {{ Run(); }}")
    assert verdict(tmp_path, operator(kernel, tiling(before=STRUCTS + DEFAULT + SEVEN))) == []
