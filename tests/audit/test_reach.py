"""Roundabout ways to a sync, and ways to lose the mode."""

import pytest

from .trees import BATCH, FAULTY, audit, definition, entry, operator, tiling, verdict, write

KERNEL, HOST = "math/total/op_kernel/total.cpp", "math/total/op_host/total_tiling.cpp"
CLASSES = "struct Waits { void Run() { SYNC } }; struct Copies { void Run() {} };"
MADE = "struct Part { Part() { SYNC } };"
LOOP = "template <class K, void (K::*F)()> struct Loop { void Go(K* k) { (k->*F)(); } };"


@pytest.mark.parametrize(
    ("body", "before"),
    [
        (
            "#if TILING_KEY_VAR == 1\nCopies op; op.Run();\n#elif TILING_KEY_VAR == 2\nWaits op; op.Run();\n#endif",
            CLASSES,
        ),
        ("#if TILING_KEY_VAR == 2\nWaits op;\n#elif TILING_KEY_VAR == 1\nCopies op;\n#endif\nop.Run();", CLASSES),
        ("#if ORIG_DTYPE_X == DT_FLOAT\nWaits op;\n#else\nCopies op;\n#endif\nop.Run();", CLASSES),
        ("#if ORIG_DTYPE_X == 1\nusing Op = Waits;\n#else\nusing Op = Copies;\n#endif\nOp op; op.Run();", CLASSES),
        ("auto op = Make(); op.Run();", CLASSES + "Waits Make() { return {}; }"),
        ("Whole op;", MADE + "struct Whole : Part {};"),
        ("Whole op;", MADE + "struct Whole { Part part; };"),
        ("Whole op;", "struct Guard { ~Guard() { SYNC } }; struct Whole : Guard {};"),
        ("Wait{}();", "struct Wait { void operator()() { SYNC } };"),
        ("Wait wait; wait(x);", "struct Wait { template <> void operator()<Ns::AIV>(P const& p) { SYNC } };"),
        ("Op op(x); op.Run();", "class Op { struct P { CATLASS_DEVICE P() {} }; CATLASS_DEVICE void Run() { SYNC } };"),
        ("auto step = &Wait; step();", "void Wait() { SYNC }"),
        ("Each(Wait);", "void Wait() { SYNC } void Each(void (*step)()) { step(); }"),
        ("Each<Wait>();", "void Wait() { SYNC } template <void (*STEP)()> void Each() { STEP(); }"),
        ("Loop<Waits, &Waits::Run> loop; loop.Go(op);", CLASSES + LOOP),
        ("Down<3>();", "template <int N> void Down() { if constexpr (N == 0) { SYNC } else { Down<N - 1>(); } }"),
        ("F0();", "".join(f"void F{n}() {{ F{n + 1}(); }}" for n in range(40)) + "void F40() { SYNC }"),
        ("if (rows < 2 && sums >= 0) { SYNC }", ""),
        ("if (x) { goto wait; } return; wait: SYNC", ""),
    ],
)
def test_a_sync_is_reached(tmp_path, body, before):
    kernel, host = entry(body, before), tiling("context->SetTilingKey(2);")
    assert len(verdict(tmp_path, operator(kernel.replace("SYNC", "SyncAll();"), host))) == 1
    assert verdict(tmp_path, operator(kernel.replace("SYNC", ";") + "void Unused() { SyncAll(); }", host)) == []


@pytest.mark.parametrize(
    ("body", "before"),
    [
        ("#if TILING_KEY_VAR == 1\nWaits op;\n#elif TILING_KEY_VAR == 2\nCopies op;\n#endif\nop.Run();", CLASSES),
        ("Whole op;", MADE + "struct Whole { Part* part; };"),
        ("Loop<Copies, &Copies::Run> loop; loop.Go(op);", CLASSES + LOOP),
        ("int Wait = 0; Use(Wait);", "void Wait() { SYNC }"),
    ],
)
def test_a_sync_is_not_reached(tmp_path, body, before):
    kernel = entry(body + "\nif (TILING_KEY_IS(3)) { SYNC }", before).replace("SYNC", "SyncAll();")
    host = tiling(f"if (wide) {{ context->SetTilingKey(3); {BATCH} }} else {{ context->SetTilingKey(2); }}")
    assert verdict(tmp_path, operator(kernel, host)) == []


@pytest.mark.parametrize(
    ("body", "faulty"),
    [
        (f"{BATCH} context->SetScheduleMode(0);", True),
        (f"context->SetScheduleMode(0); {BATCH}", False),
        (f"if (rows < 0) {{ {BATCH} return ge::GRAPH_FAILED; }}", True),
        (f"auto finish = [&]() {{ {BATCH} }};", True),
        (f"auto finish = [&]() {{ {BATCH} }}; finish();", False),
        ("context->SetScheduleMode(key == 1 ? 1 : 0);", True),
        ("context->SetScheduleMode(key == 2 ? 1 : 0);", False),
        (f"{BATCH} if (key == 2) {{ context->SetScheduleMode(0); }}", True),
        (f"{BATCH} if (key == 1) {{ context->SetScheduleMode(0); }}", False),
    ],
)
def test_the_mode_in_force_at_the_launch_counts(tmp_path, body, faulty):
    kernel = entry("if (TILING_KEY_IS(1)) { Copy(); } else if (TILING_KEY_IS(2)) { SyncAll(); }")
    host = tiling(f"int key = wide ? 1 : 2; context->SetTilingKey(key); {body}")
    found = verdict(tmp_path, operator(kernel, host))
    assert len(found) == faulty


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        (f"{BATCH}\nif (rows < 8) {{ context->SetScheduleMode(0); }}", [5]),
        (f"if (rows > 0) {{ {BATCH} }} else {{ return ge::GRAPH_FAILED; }}", []),
    ],
)
def test_a_mode_is_in_doubt_only_if_a_launch_may_lack_it(tmp_path, body, lines):
    status, report = audit(write(tmp_path, operator(entry("SyncAll();"), tiling(body))))
    assert (status, [each["sites"][0]["line"] for each in report["undecided"]]) == (3 if lines else 0, lines)


@pytest.mark.parametrize(("first", "last", "faulty"), [("cores", "1", False), ("1", "cores", True)])
def test_the_last_block_dim_counts(tmp_path, first, last, faulty):
    host = tiling(f"context->SetBlockDim({first});", launch=f"context->SetBlockDim({last});")
    assert len(verdict(tmp_path, operator(entry("SyncAll();"), host))) == faulty


@pytest.mark.parametrize(("test", "lacking"), [("info->direct", "310P"), ("!info->direct", "arch22")])
def test_a_feature_of_the_chip_is_worked_out(tmp_path, test, lacking):
    prepare = """int Prepare(Context* context) {
        platform->GetPlatformRes("AICoreintrinsicDtypeMap", "Intrinsic_fix_pipe_l0c2out", found);
        info->direct = !found.empty();
    }"""
    host = tiling(f"if (rows > 8 && {test}) {{ {BATCH} }}", prepare)
    (message,) = verdict(tmp_path, operator(entry("SyncAll();"), host, chips=("ascend910b", "ascend310p")))
    assert f"on {lacking}, and" in message


@pytest.mark.parametrize(("body", "faulty"), [("", True), (BATCH, False)])
def test_the_definition_may_name_the_tiling_function(tmp_path, body, faulty):
    host = "namespace optiling {" + tiling(body).partition("IMPL_OP")[0] + "}\n"
    host += definition().replace("AICore()", "AICore().SetTiling(optiling::Tile); AICore()")
    for name in ("one/op_host/total.cpp", "other/op_host/total_def.cpp"):
        root = tmp_path / name.partition("/")[0]
        write(tmp_path, {name: host})
        assert len(verdict(root, {"op_kernel/total.cpp": entry("SyncAll();")})) == faulty


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({KERNEL: FAULTY[KERNEL] + "// \0"}, "total.cpp was not read"),
        ({KERNEL: FAULTY[KERNEL].encode("utf-16-le")}, "total.cpp was not read"),
        ({HOST: tiling("Finish(context);"), "math/total/op_host/finish.h": f"\0{BATCH}"}, "finish.h was not read"),
        ({KERNEL: entry("wait();", "constexpr auto wait = [] { SyncAll(); };")}, "a sync outside any function"),
        ({KERNEL: entry("Run();", '#include "total_impl.h"')}, "total_impl.h is not in the tree"),
        ({KERNEL: entry("Run();", '#include "arch22/impl.h"')}, "arch22/impl.h is not in the tree"),
        (
            {KERNEL: entry("F0();", "".join(f"void F{n}() {{ F{n + 1}(); SyncAll(); }}" for n in range(150)))},
            "calls nest more than",
        ),
    ],
)
def test_what_is_out_of_sight_is_undecided(tmp_path, files, said):
    status, report = audit(write(tmp_path, FAULTY | files))
    assert (status, report["findings"]) == (3, [])
    assert said in report["undecided"][0]["message"]


def test_a_registration_out_of_sight_is_undecided(tmp_path):
    files = operator(entry("GET_TILING_DATA(data, tiling);"), tiling())
    files["math/total/op_host/data.h"] = "\0REGISTER_TILING_DATA_CLASS(Total, Data)"
    assert verdict(tmp_path, files) == "undecided"
