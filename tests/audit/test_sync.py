import pytest

from .trees import BATCH, FAULTY, audit, definition, entry, operator, template, templates, tiling, verdict, write

BOTH = ("ascend910b", "ascend950")
TWO_KEYS = entry(
    "if (TILING_KEY_IS(100)) { Copy(); } else if (TILING_KEY_IS(201) || TILING_KEY_IS(202)) { SyncAll(); }"
)
WRAPPER = "template <bool W> class Sum { public: __aicore__ void Run(); };\n"
WRAPPER += "template <bool WAITS> __aicore__ void Sum<WAITS>::Run() { if constexpr (WAITS) { SyncAll(); } }"
TRAIT = "struct No { static constexpr bool value = false; }; template <class A, class B> struct Same : No {};"
TRAIT += "template <class A> struct Same<A, A> { static constexpr bool value = true; };"
SPECIALISED = "struct Cast { void Run() { SyncAll(); } }; template <> struct Sum<half> : Cast {};"
POLLING = "__aicore__ void Barrier() { while (true) { DataCopy(ub, gm, 8); if (ub.GetValue(0) == cores) break; } }"


def names(messages):
    return [each.split(", and ")[1].split()[0] for each in messages]


@pytest.mark.parametrize(
    ("body", "before"),
    [
        ("AscendC::SyncAll<false> ();", ""),
        ("SyncAll(gm, ub, cores);", ""),
        ("CrossCoreSetFlag<0x0, PIPE_MTE3>(1);", ""),
        ("CrossCoreSetFlag<ALL, PIPE_MTE3>(1);", "constexpr uint8_t ALL = 0;"),
        ("constexpr int mode = 0; CrossCoreSetFlag<mode, PIPE_MTE3>(1);", ""),
        ("ffts_cross_core_sync(PIPE_MTE3, Message(0x0, 3));", ""),
        ("Sum<true> op; op.Run();", WRAPPER),
        (
            "Outer op; op.Go();",
            WRAPPER + "using Part = Sum<true>; struct Outer { Part part; void Go() { part.Run(); } };",
        ),
        ("Child op; op.Run();", WRAPPER + "class Child : public Sum<true> {};"),
        ("Wait wait; wait();", "struct Wait { void operator()() { SyncAll(); } };"),
        ("RUN(Sum, true);", WRAPPER + "\n#define RUN(K, ...) do { \\\n K<__VA_ARGS__> op; op.Run(); } while (0)"),
        ("Barrier();", POLLING),
        ("if constexpr (Same<half, DTYPE_X>::value) { SyncAll(); }", TRAIT),
        ("Sum<half> op; op.Run();", "template <class T> struct Sum { void Run() {} };" + SPECIALISED),
        ("#ifndef __CCE_KT_TEST__\nSyncAll();\n#endif", ""),
        ("#if ORIG_DTYPE_X == DT_FLOAT\nreturn;\n#endif\nSyncAll();", ""),
        ("if ASCEND_IS_AIV { __gm__ int* p = (__gm__ int*)x; SyncAll(); }", ""),
        ("if (a) { A(); }\n#if ORIG_DTYPE_X == 1\nelse if (b) {\n#else\nelse if (c) {\n#endif\nSyncAll(); }", ""),
        ("int broken = = 3 @; SyncAll();", ""),
    ],
)
def test_a_sync_needs_batch_mode(tmp_path, body, before):
    assert names(verdict(tmp_path, operator(entry(body, before), tiling()))) == ["Tile"]
    assert verdict(tmp_path, operator(entry(body, before), tiling(BATCH))) == []


@pytest.mark.parametrize(
    ("body", "before"),
    [
        ("CrossCoreSetFlag<DOUBLE_BUFFER, PIPE_MTE3>(1); CrossCoreWaitFlag(1);", "constexpr int DOUBLE_BUFFER = 2;"),
        ("SetFlag<HardEvent::V_S>(0); PipeBarrier<PIPE_ALL>(); asc_syncthreads();", ""),
        ('// SyncAll();\n/* SyncAll(); */ printf("SyncAll();");', ""),
        ("SumAndSyncAll();", "void SumAndSyncAll() {}"),
        ("#if __CCE_AICORE__ < 220\nSyncAll();\n#endif", ""),
        ("#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 3510\nSyncAll();\n#endif", ""),
        ("Sum<false> op; op.Run();", WRAPPER),
        ("Copy op; op.Run();", WRAPPER + "struct Copy { void Run() {} };"),
    ],
)
def test_what_is_no_sync_or_is_not_reached_needs_none(tmp_path, body, before):
    files = operator(entry(body, before), tiling()) | {"math/total/op_kernel/unused.h": "void F() { SyncAll(); }"}
    assert verdict(tmp_path, files) == []


@pytest.mark.parametrize(
    ("body", "before", "faulty"),
    [
        ("context->SetScheduleMode(SERIAL);", "constexpr uint32_t SERIAL = 1;", False),
        ("context->SetScheduleMode(BATCH_MODE);", "constexpr uint32_t BATCH_MODE = 0;", True),
        ("uint32_t mode = 1; context->SetScheduleMode(mode);", "", False),
        ('OP_CHECK_IF(context->SetScheduleMode(1) != 0, OP_LOGE("a", "b"), return ge::GRAPH_FAILED);', "", False),
        ('OP_LOGD("a", "context->SetScheduleMode(1)"); // context->SetScheduleMode(1);', "", True),
        ("Finish(context);", f"void Finish(Context* context) {{ {BATCH} }}", False),
        ("", f"void Unused(Context* context) {{ {BATCH} }}", True),
        (f"if (platform.GetSocVersion() == SocVersion::ASCEND310P) {{ {BATCH} }}", "", True),
        (f"try {{ Make(); }} catch (...) {{ return ge::GRAPH_FAILED; }} {BATCH}", "", False),
    ],
)
def test_ways_to_set_the_mode(tmp_path, body, before, faulty):
    assert len(verdict(tmp_path, operator(entry("SyncAll();"), tiling(body, before)))) == faulty


def test_one_block_needs_no_mode(tmp_path):
    assert verdict(tmp_path, operator(entry("SyncAll();"), tiling(launch="context->SetBlockDim(1);"))) == []


def test_a_mode_under_a_test_that_the_kernel_lacks_is_undecided(tmp_path):
    status, report = audit(write(tmp_path, operator(entry("SyncAll();"), tiling(f"if (rows > 8) {{ {BATCH} }}"))))
    assert (status, [each["sites"][0]["line"] for each in report["undecided"]], report["assumptions"]) == (3, [4], [])


@pytest.mark.parametrize("macro", ["REGISTER_TILING_TEMPLATE", "REGISTER_OPS_POOL_TILING_TEMPLATE"])
@pytest.mark.parametrize("key", ["201", "2 * 100 + DtypeOf(x)", "wide ? 201 : 202"])
def test_only_the_template_that_syncs_needs_the_mode(tmp_path, macro, key):
    def check(plain, split):
        host = templates(template("Plain", "100", plain, macro=macro), template("Split", key, split, macro=macro))
        return names(verdict(tmp_path, operator(TWO_KEYS, host)))

    assert check("", "") == check(BATCH, "") == ["Split"]
    assert check("", BATCH) == []


@pytest.mark.parametrize(("tested", "faulty"), [("key == 201", True), ("key > 200", False)])
def test_a_mode_set_for_some_keys_must_cover_all_that_sync(tmp_path, tested, faulty):
    body = "int key = 0; if (a) { key = 100; } else if (b) { key = 201; } else { key = 202; }"
    body += f"context->SetTilingKey(key); if ({tested}) {{ {BATCH} }}"
    assert len(verdict(tmp_path, operator(TWO_KEYS, tiling(body)))) == faulty


@pytest.mark.parametrize(
    ("kernel", "keys"),
    [
        (entry("if TILING_KEY_IS (2) { SyncAll(); } else if (TILING_KEY_IS(1)) { Copy(); }"), ("1", "2")),
        (entry("#if TILING_KEY_VAR == 1\nCopy();\n#elif TILING_KEY_VAR == 2UL\nSyncAll();\n#endif"), ("1", "2")),
        (
            entry("if constexpr (FORM == 2) { SyncAll(); }", generics="template <int WIDE, int FORM>"),
            ("GET_TPL_TILING_KEY(wide, 1)", "GET_TPL_TILING_KEY(wide, 2)"),
        ),
    ],
)
def test_other_forms_of_dispatch(tmp_path, kernel, keys):
    host = templates(template("Plain", keys[0]), template("Split", keys[1]))
    assert names(verdict(tmp_path, operator(kernel, host))) == ["Split"]


@pytest.mark.parametrize(("flag", "faulty"), [("true", False), ("false", True)])
def test_the_mode_may_come_from_a_library_and_a_config_field(tmp_path, flag, faulty):
    library = {
        "math/shared/op_host/base.h": "struct Config { bool waits = false; };\n"
        "class Base { public: int Run(); Config config_; };",
        "math/shared/op_host/base.cpp": '#include "base.h"\n'
        "int Base::Run() { context_->SetBlockDim(n); context_->SetScheduleMode(config_.waits); return 0; }",
    }
    own = f'#include "math/shared/op_host/base.h"\nstruct Own : Base {{ Own() {{ config_.waits = {flag}; }} }};'
    host = tiling("Own own; return own.Run();", own, launch="")
    assert len(verdict(tmp_path, operator(entry("SyncAll();"), host) | library)) == faulty


@pytest.mark.parametrize("include", ["../../shared/op_kernel/arch22/wait.h", "../shared/arch22/wait.h"])
def test_a_sync_in_another_operators_header(tmp_path, include):
    files = operator(entry("Wait();", f'#include "{include}"'), tiling())
    files["math/shared/op_kernel/arch22/wait.h"] = "\ninline void Wait() { SyncAll(); }"
    (finding,) = audit(write(tmp_path, files), "--only", "math/total")[1]["findings"]
    assert (finding["sites"][1]["file"], finding["sites"][1]["line"]) == ("math/shared/op_kernel/arch22/wait.h", 2)
    assert finding["details"][0] == "path: total -> Wait"


def test_tiling_registered_in_another_directory(tmp_path):
    for body, count in (("", 1), (BATCH, 0)):
        files = operator(entry("SyncAll();"), "") | {"math/utils/op_host/all.cpp": tiling(body)}
        assert len(verdict(tmp_path, files)) == count


def several(parts, attached):
    """One folder with an operator for each (kernel body, tiling body). Their tiling functions share a name."""
    files = {}
    for name, (kernel, body) in parts.items():
        host, defined = tiling(body, name=f"{name}Op"), definition(f"{name}Op")
        if not attached:
            host = host.partition("IMPL_OP")[0]
            defined = defined.replace("AICore()", "AICore().SetTiling(Tile); AICore()")
        files[f"ops/op_host/{name.lower()}_op.cpp"] = host + defined
        files[f"ops/op_kernel/{name.lower()}_op.cpp"] = entry(kernel)
    return files


@pytest.mark.parametrize("attached", [True, False])
@pytest.mark.parametrize(
    ("first", "second", "faulty"),
    [
        (("", ""), ("SyncAll();", BATCH), []),
        (("", BATCH), ("SyncAll();", ""), ["Second"]),
        (("SyncAll();", ""), ("SyncAll();", BATCH), ["First"]),
        (("SyncAll();", ""), ("SyncAll();", ""), ["First", "Second"]),
    ],
)
def test_each_entry_in_a_folder_has_its_own_operators_tiling(tmp_path, attached, first, second, faulty):
    report = audit(write(tmp_path, several({"First": first, "Second": second}, attached)))[1]
    assert report["undecided"] == []
    assert [each["message"].split()[0] for each in report["findings"]] == [f"{name}Op" for name in faulty]
    for name, finding in zip(faulty, report["findings"], strict=True):
        assert {site["file"].rpartition("/")[2] for site in finding["sites"]} == {f"{name.lower()}_op.cpp"}


def test_an_entry_of_no_operator_in_the_folder_is_undecided(tmp_path):
    files = several({"First": ("", BATCH), "Second": ("", BATCH)}, True)
    assert verdict(tmp_path, files | {"ops/op_kernel/third.cpp": entry("SyncAll();")}) == "undecided"


def test_namesakes_are_kept_apart(tmp_path):
    files = FAULTY | operator(entry("SyncAll();"), tiling(BATCH), "experimental/math/total")
    assert [each["operator"] for each in audit(write(tmp_path, files))[1]["findings"]] == ["math/total"]


@pytest.mark.parametrize(
    ("body", "lacking"),
    [
        (f"if (IsRegbaseSocVersion(context)) {{ return Newer(context); }} {BATCH}", "arch35"),
        (f"if (info->is950) {{ {BATCH} }}", "arch22"),
    ],
)
def test_each_architecture_is_judged_alone(tmp_path, body, lacking):
    before = "int Newer(Context* context) { context->SetBlockDim(n); return 0; }\n"
    before += "int Prepare(Context* context) { info->is950 = IsRegbaseSocVersion(context); return 0; }"
    files = operator(entry("SyncAll();"), tiling(body, before), chips=BOTH)
    (message,) = verdict(tmp_path, files | {"math/total/op_kernel/total_apt.cpp": entry("SyncAll();")})
    assert f"on {lacking}, and" in message


def test_templates_belong_to_an_architecture_by_folder_or_by_test(tmp_path):
    host = templates(template("Older", "1", BATCH, capable="!IsRegbaseSocVersion(context)"))
    files = operator(entry("SyncAll();"), host, chips=BOTH)
    assert names(verdict(tmp_path, files | {"math/total/op_host/arch35/new.cpp": template("Newer", "1")})) == ["Newer"]


@pytest.mark.parametrize(
    ("kernel", "host"),
    [
        (entry("CrossCoreSetFlag<SDK_MODE, PIPE_V>(1);"), tiling()),
        (entry("SyncAll();"), tiling("context->SetScheduleMode(SdkMode());")),
        (entry("SyncAll();"), tiling("Tiling4ReduceOp(context, input);")),
        (entry("SyncAll();"), ""),
        (entry("Wait();", '#include "../absent/wait.h"'), tiling()),
        (TWO_KEYS, templates(template("One", "Lookup(a)", BATCH), template("Other", "Lookup(b)"))),
    ],
)
def test_undecided_is_neither_a_finding_nor_a_pass(tmp_path, kernel, host):
    status, report = audit(write(tmp_path, operator(kernel, host)))
    assert (status, report["status"], report["findings"]) == (3, "unsupported", [])
    assert report["operators"] == {"audited": 1, "with_findings": 0, "undecided": 1, "passed": 0}


def test_a_tiling_function_that_another_operator_defines(tmp_path):
    host = tiling(
        "if (flat) { return TilingOther(context); } context->SetTilingKey(100);",
        "\nge::graphStatus TilingOther(gert::TilingContext* context);",
    )
    other = "\nge::graphStatus TilingOther(gert::TilingContext* context)\n{ context->SetTilingKey(201); MODE }"
    for mode, expected in (("", ["TilingOther"]), (BATCH, [])):
        files = operator(TWO_KEYS, host) | {"math/other/op_host/other.cpp": other.replace("MODE", mode)}
        assert names(verdict(tmp_path, files)) == expected


@pytest.mark.parametrize(("form", "faulty"), [(1, False), (2, True)])
def test_a_key_after_those_of_the_reduce_library(tmp_path, form, faulty):
    kernel = entry("if constexpr (FORM == 2) { SyncAll(); }", generics="template <REDUCE_TPL_PARAM, int FORM>")
    host = tiling(f"uint64_t key; GEN_REDUCE_TILING_KEY(key, reduceKey, {form}); context->SetTilingKey(key);")
    report = audit(write(tmp_path, operator(kernel, host)))[1]
    assert len(report["findings"]) == faulty
