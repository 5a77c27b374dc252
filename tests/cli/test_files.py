"""Chip files, case files and replay files."""

import json
import shutil
from pathlib import Path

import msgpack
import pytest

import devicesim
from tests.kit import A950, cli, cli_process

OP = "SyncBatchNormGatherStatsFused"
CASES = {
    "operator": OP,
    "cases": [
        {"name": "\u5c0f\u7528\u4f8b [red]", "inputs": [{"name": "mean", "shape": [4, 8], "dtype": "fp16"}]},
        {"name": "broken", "inputs": [{"name": "mean", "shape": "wide"}]},
        {"inputs": [{"name": "mean", "shape": [2, 3]}], "platform": {"vector_cores": 3}, "expected": {}},
    ],
}


def test_every_part_is_built_in():
    chips = {chip["name"]: chip for chip in cli("socs", "--json").json["socs"]}
    assert [
        sum(name.startswith(family) for name in chips) for family in ("Ascend910B", "Ascend910_93", "Ascend950")
    ] == [6, 7, 32]
    figures = lambda name: [chips[name][key] for key in ("ai_cores", "vector_cores", "ub_bytes", "mhz", "l2_mib")]  # noqa: E731
    assert figures("Ascend910B4-1") == [20, 40, 196608, 1500, 168]
    assert figures("Ascend950PR_957d") == [28, 56, 253952, 1650, 96]
    assert figures("Ascend950DT_95A2") == [36, 72, 253952, 1800, 128]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_users_chip_file(encoding):
    text = f'# \u4e09\u4e2a\u6838\u7684\u82af\u7247\r\nbase = "{A950}"\r\nai_cores = 3\r\n'
    Path("mine.toml").write_bytes(text.encode(encoding))
    chip = devicesim.load_chip("mine.toml")
    assert (chip.name, chip.vector_cores, chip.ub_bytes) == ("mine", 6, 253952)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ai_core = 3", "did you mean ai_cores"),
        ("ai_cores = 3", "architecture, ub_bytes missing"),
        (f'base = "{A950}"\nai_cores = 0', "expected a whole number from 1 to 256"),
        (f'base = "{A950}"\nai_cores = 2\nvector_cores = 5', "need more than 2 AI cores"),
        ("format_version = 2", "this devicesim reads 1"),
        ("ai_cores = ", "not valid TOML"),
        ("#" * (2 << 20), "over the limit of 1 MiB"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_chip_file(text, message):
    Path("bad.toml").write_text(text)
    ran = cli("socs", "--soc", "bad.toml")
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert message in ran.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_every_row_of_a_case_file_gets_a_result(encoding):
    Path("cases.json").write_bytes(json.dumps(CASES, ensure_ascii=False, indent=1).encode(encoding))
    ran = cli("run", "--cases", "cases.json", "--engine", "local", "--soc", A950, "--json")
    assert [(case["name"], case["status"]) for case in ran.json["cases"]] == [
        (CASES["cases"][0]["name"], "clean"),
        ("broken", "invalid"),
        ("case 3", "clean"),
    ]
    assert (ran.status, ran.json["cases"][2]["launches"][0]["block_dim"]) == (2, 3)
    assert "ignoring the keys cases.expected" in ran.err


def test_a_cases_name_stays_text():
    Path("cases.json").write_text(json.dumps({**CASES, "cases": [{**CASES["cases"][0], "name": "[red]\x1b[2J"}]}))
    assert "[red]\\x1b[2J" in cli("tiling", "--cases", "cases.json").out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not valid JSON"),
        ("[]", "must be a JSON object"),
        ("[" * 100_000, "nested too deeply"),
        ('{"operator": "x", "operator": "y"}', "given twice"),
        (json.dumps({**CASES, "cases": []}), "has no cases"),
        (json.dumps({**CASES, "operator": "./evil.py"}), "unknown operator"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_case_file(text, message):
    Path("cases.json").write_text(text)
    ran = cli("run", "--cases", "cases.json")
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert message in ran.err


def test_a_report_never_overwrites_the_case_file():
    Path("cases.json").write_text(json.dumps(CASES))
    assert cli("tiling", "--cases", "cases.json", "--report", "./cases.json").status == 2
    assert json.loads(Path("cases.json").read_text()) == CASES


@pytest.mark.parametrize("cases", [["--cases=cases.json"], ["--cases", "./cases.json"]])
def test_nor_does_the_report_of_a_mistyped_option(cases):
    Path("cases.json").write_text(json.dumps(CASES))
    assert cli("run", *cases, "--report", "cases.json", "--report", "other.json", "--no-such-option").status == 2
    assert json.loads(Path("cases.json").read_text()) == CASES
    assert json.loads(Path("other.json").read_text())["status"] == "invalid"


@pytest.mark.parametrize(
    "words",
    [
        "exec --trace mine.py mine.py",
        "exec --trace mine.py --replay mine.py absent.py",
        "run --trace mine.py ./mine.py --engine local",
        f"run --trace mine.py {OP} --soc mine.py --engine local",
        f"run --trace mine.py {OP} --input mean=@mine.py --engine local",
        "replay --trace mine.py mine.py --engine local",
    ],
)
def test_a_trace_never_overwrites_a_file_that_is_read(words):
    Path("mine.py").write_text("kept = True")
    ran = cli_process(*words.split())
    assert Path("mine.py").read_text() == "kept = True"
    assert (ran.status, ran.err) == (2, "error: --trace mine.py would overwrite a file that this command reads\n")


def record(*words):
    words = ("--variant", "before-fix", "--input", "mean=4x16", "--streams", 2, "--soc", A950, *words)
    return cli("run", OP, *words, "--engine", "local", "--json").json


@pytest.mark.parametrize("strategy", ["adversarial", "exhaustive", "random"])
def test_a_replay_gives_the_same_findings(strategy):
    first = record("--strategy", strategy, "--seed", 5)
    ran = cli("replay", first["replay"], "--engine", "local", "--json")
    assert (ran.status, ran.json) == (1, first)


def test_a_replay_file_of_format_1_still_opens():
    ran = cli("replay", Path(__file__).with_name("format-1.msgpack"), "--engine", "local", "--json")
    assert [each["kind"] for each in ran.json["findings"]] == ["deadlock"]
    assert "blocks 0-3 wait" in ran.json["findings"][0]["details"][1]


def test_a_replay_says_what_has_changed():
    shutil.copy(Path(__file__).parents[1] / "ops/scale_operator.py", "op.py")
    source = (
        Path("op.py")
        .read_text()
        .replace("    data = tiling.read(DATA)", "    asc.sync_all()\n    data = tiling.read(DATA)")
    )
    Path("op.py").write_text(source)
    path = cli("run", "op.py", "--input", "x=64", "--streams", 2, "--engine", "local", "--json").json["replay"]
    Path("op.py").write_text(source + "# a remark\n")
    words = ("replay", path, "--engine", "local", "--allow-changes")
    assert "note: changed since this was recorded: op.py has changed\nerror: deadlock" in cli(*words).out
    Path("op.py").write_text(
        source.replace("def post_tiling(self):", "def post_tiling(self):\n        self.context.set_schedule_mode(1)")
    )
    ran = cli(*words)
    assert ran.status == 2
    assert "no longer fits" in ran.err
    assert "op.py" in ran.err


def refused(data):
    Path("bad.replay").write_bytes(data)
    ran = cli("replay", "bad.replay", "--engine", "local")
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    return ran.err


def test_a_truncated_damaged_foreign_or_newer_replay_file():
    data = Path(record()["replay"]).read_bytes()
    magic = msgpack.packb("devicesim replay")
    assert all("truncated" in refused(data[:length]) for length in (1, 17, 18, 100, len(data) - 1))
    assert "checksum" in refused(data[:200] + bytes([data[200] ^ 1]) + data[201:])
    assert all("not a devicesim replay" in refused(other) for other in (b"", b"{}", msgpack.packb({"version": 1})))
    assert "format version 2" in refused(magic + b"\x02" + data[len(magic) + 1 :])
    assert "damaged" in refused(magic + msgpack.packb("one"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_an_empty_file_gets_one_message_which_names_it(encoding):
    Path("empty.json").write_text("", encoding)
    ran = cli_process("run", "--cases", "empty.json", "--engine", "local")
    assert (ran.status, [line[:17] for line in ran.err.splitlines()]) == (2, ["error: empty.json"])
