"""A mode that is set under a test: it passes only where the kernel is shown to sync under the same test."""

import itertools
import operator as operators
import random

import pytest

from .trees import BATCH, audit, entry, operator, template, templates, tiling, write

TWO_KEYS = entry("if (TILING_KEY_IS(1)) { Copy(); } else if (TILING_KEY_IS(2)) { SyncAll(); }")
DATA = "struct Data { int rows; int sums; int cores; };"
HOST_DATA = "BEGIN_TILING_DATA_DEF(Data) TILING_DATA_FIELD_DEF(int, sums); END_TILING_DATA_DEF;\n"
HOST_DATA += "REGISTER_TILING_DATA_CLASS(Total, Data)"
INPUTS = "int rows = Rows(); int sums = Sums(); int cores = Cores();"
SHARED = INPUTS + "Data* data = context->GetTilingData<Data>();"
READ = "REGISTER_TILING_DEFAULT(Data); GET_TILING_DATA(data, tiling);"
SUM = """class Sum { public:
    void Init(const Data* given) { sums_ = given->sums; }
    void Run() { for (int at = 0; at < 8; at++) { Step(); } if (sums_ == 0) { return; } SyncAll(); }
    void Step() { STEP }
    int sums_ = 0;
};"""


def outcome(root, kernel, host):
    status, report = audit(write(root, operator(kernel, host)))
    assert report["assumptions"] == []
    return {0: "pass", 1: "error", 3: "undecided"}[status]


def test_keys_that_the_test_leaves_out_are_an_error(tmp_path):
    branches = (f"if (TILING_KEY_IS({key})) {{ Run{key}(); }}" for key in (0, 1, 10, 11, 100, 101))
    runs = "".join(f"void Run{key}() {{ SyncAll(); }}\n" for key in (0, 1, 11, 100, 101))
    host = tiling(f"int key = Digits(a, b, c); context->SetTilingKey(key);\nif (key == 0 || key == 100) {{ {BATCH} }}")
    status, report = audit(write(tmp_path, operator(entry(" else ".join(branches), runs), host)))
    (finding,) = report["findings"]
    assert (status, report["undecided"]) == (1, [])
    assert "tiling keys that sync: 1, 11, 101" in finding["details"]
    assert finding["message"].endswith("Tile sets batch mode only for other keys")
    assert "total_tiling.cpp:5" in finding["fix"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("context->SetTilingKey(rows > 8 ? 2 : 1); if (rows > 8) { MODE }", "pass"),
        ("context->SetTilingKey(rows > 8 ? 2 : 1); if (rows >= 4) { MODE }", "pass"),
        ("context->SetTilingKey(rows > 8 ? 2 : 1); if (rows > 9) { MODE }", "undecided"),
        ("context->SetTilingKey(rows > 8 ? 2 : 1); if (rows <= 8) { MODE }", "error"),
        ("context->SetTilingKey(rows > 8 ? 2 : 1); if (sums > 8) { MODE }", "undecided"),
        ("context->SetTilingKey(rows > 8 ? 2 : 1); rows = rows / 2; if (rows > 8) { MODE }", "undecided"),
        ("context->SetTilingKey(rows > 8 ? 2 : 1); Toolkit(&rows); if (rows > 8) { MODE }", "undecided"),
        (
            "context->SetTilingKey(rows > 8 ? 2 : 1); while (Next()) { Halve(rows); } if (rows > 8) { MODE }",
            "undecided",
        ),
        ("context->SetTilingKey(rows > 8 ? 2 : 1); { int rows = Other(); if (rows > 8) { MODE } }", "undecided"),
        ("context->SetTilingKey(Next() ? 2 : 1); if (Next()) { MODE }", "undecided"),
        ("context->SetTilingKey(IsWide(rows) ? 2 : 1); if (IsWide(rows)) { MODE }", "pass"),
        ("bool wide = rows > sums; context->SetTilingKey(1 + wide); if (sums < rows) { MODE }", "pass"),
        ("Plan a = One(); Plan b = Two(); context->SetTilingKey(a.wide ? 2 : 1); if (b.wide) { MODE }", "undecided"),
        ("Plan a = One(); Plan b = a; context->SetTilingKey(a.wide ? 2 : 1); if (b.wide) { MODE }", "pass"),
        ("float part = Part(); context->SetTilingKey(part > 0 ? 2 : 1); if (part >= 1) { MODE }", "undecided"),
        ("context->SetTilingKey(rows); if (context->GetTilingKey() == 2) { MODE }", "pass"),
        ("context->SetTilingKey(2); if (cores > 1) { MODE }", "pass"),
        ("context->SetTilingKey(2); if (cores > 2) { MODE }", "undecided"),
        ("context->SetTilingKey(2); if (Try(rows) == ge::GRAPH_SUCCESS) { MODE }", "undecided"),
        ("context->SetTilingKey(2); if (Try(rows) != 0) { return ge::GRAPH_FAILED; } if (rows < 9) { MODE }", "pass"),
        ("context->SetTilingKey(2); if (rows < 1 && sums >= 1) { MODE }", "undecided"),
        ("context->SetTilingKey(2); if (rows<1 && sums>=1) { MODE }", "undecided"),
        ("context->SetTilingKey(2); Finish(context, rows, sums);", "undecided"),
    ],
)
def test_a_test_that_bears_on_the_key(tmp_path, body, expected):
    before = "struct Plan { bool wide; }; bool IsWide(int n) { return n * 4 > 32; } void Halve(int& n) { n /= 2; }"
    before += "int Try(int n) { if (n > 8) { return ge::GRAPH_FAILED; } return 0; }"
    before += "void Finish(Context* context, int n, int m) { if (n > 8) { if (m > 8) { return; } } MODE }"
    assert outcome(tmp_path, TWO_KEYS, tiling(INPUTS + body, before).replace("MODE", BATCH)) == expected


@pytest.mark.parametrize(("test", "expected"), [("sums != 0", "pass"), ("!sums", "error"), ("rows", "undecided")])
def test_a_test_that_bears_on_a_template_argument(tmp_path, test, expected):
    kernel = entry("if constexpr (FORM == 2) { SyncAll(); }", generics="template <int WIDE, int FORM>")
    body = f"{INPUTS} context->SetTilingKey(GET_TPL_TILING_KEY(0, sums ? 2 : 1)); if ({test}) {{ {BATCH} }}"
    assert outcome(tmp_path, kernel, tiling(body)) == expected


@pytest.mark.parametrize(("test", "expected"), [("rows_ > 8", "pass"), ("rows_ < 8", "error")])
def test_a_test_in_a_template(tmp_path, test, expected):
    split = template("Split", "rows_ > 8 ? 2 : 1", f"if ({test}) {{ {BATCH} }}")
    assert outcome(tmp_path, TWO_KEYS, templates(template("Plain", "1"), split)) == expected


@pytest.mark.parametrize(
    ("body", "step", "expected"),
    [
        ("data->sums = sums; if (sums != 0) { MODE }", "", "pass"),
        ("data->sums = 0; if (rows > 8) { data->sums = 1; MODE }", "", "pass"),
        ("data->sums = sums; if (sums > 0) { MODE }", "", "undecided"),
        ("data->sums = rows; if (sums != 0) { MODE }", "", "undecided"),
        ("data->rows = sums; if (sums != 0) { MODE }", "", "undecided"),
        ("data->sums = sums; if (sums != 0) { MODE } data->sums = 1;", "", "undecided"),
        ("data->sums = sums; if (sums != 0) { MODE }", "sums_++;", "undecided"),
        ("data->sums = sums; if (sums != 0) { MODE }", "if (Full()) { SyncAll(); }", "undecided"),
    ],
)
def test_a_test_that_reaches_the_kernel_in_a_field(tmp_path, body, step, expected):
    kernel = entry(READ + "Sum op; op.Init(&data); op.Run();", DATA + SUM.replace("STEP", step))
    assert outcome(tmp_path, kernel, tiling(SHARED + body.replace("MODE", BATCH), DATA)) == expected


@pytest.mark.parametrize(("order", "expected"), [(1, "pass"), (-1, "undecided")])
def test_a_field_counts_as_it_was_saved(tmp_path, order, expected):
    steps = ["data.set_sums(sums);", "data.SaveToBuffer(raw, size);"][::order]
    host = tiling(f"{INPUTS} Data data; {' '.join(steps)} if (sums) {{ {BATCH} }}", HOST_DATA)
    assert outcome(tmp_path, entry("GET_TILING_DATA(data, tiling); if (data.sums) { SyncAll(); }"), host) == expected


@pytest.mark.parametrize("seed", range(40))
def test_a_pass_agrees_with_trying_every_input(tmp_path, seed):
    chance = random.Random(seed)
    comparisons = {"<": operators.lt, ">=": operators.ge, "==": operators.eq, "!=": operators.ne}

    def condition(depth):
        """As C++, and as a function of the inputs."""
        if not depth:
            name, symbol, bound = chance.choice(["rows", "sums"]), chance.choice([*comparisons]), chance.randrange(3)
            return f"@{name} {symbol} {bound}", lambda given: comparisons[symbol](given[name], bound)
        (one, first), (other, second) = condition(depth - 1), condition(depth - 1)
        symbol, combine = chance.choice([("&&", all), ("||", any)])
        return f"({one} {symbol} {other})", lambda given: combine([first(given), second(given)])

    (syncs, does_sync), (sets, does_set) = condition(1), condition(2)
    inputs = [{"rows": rows, "sums": sums} for rows, sums in itertools.product(range(-1, 4), repeat=2)]
    kernel = entry(f"{READ} if ({syncs.replace('@', 'data.')}) {{ SyncAll(); }}", DATA)
    host = tiling(f"{SHARED} data->rows = rows; data->sums = sums; if ({sets.replace('@', '')}) {{ {BATCH} }}", DATA)
    covered = all(does_set(each) for each in inputs if does_sync(each))
    assert outcome(tmp_path, kernel, host) == ("pass" if covered else "undecided")
