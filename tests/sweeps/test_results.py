"""Results files: resuming, baselines and limits."""

import json
import shutil
import sqlite3
import sys
from pathlib import Path

import pytest

from devicesim.sweeps.dispatch import Dispatcher
from devicesim.sweeps.jobs import Job
from devicesim.sweeps.workers import Done, Machine, Task
from tests.kit import A950, ROOT, cli

LOCAL = ["--engine", "local"]


@pytest.fixture(autouse=True)
def _cases(_in_empty_folder):
    cases = [{"name": "same", "inputs": [{"name": "x1", "shape": [2, width]}]} for width in (64, 24576)]
    Path("cases.json").write_text(json.dumps({"operator": "AddRmsNormCast", "cases": cases}))


def sweep(results, *words):
    return cli("sweep", "cases.json", *LOCAL, "--soc", A950, "--results", results, "--json", *words)


def execute(path, statement):
    with sqlite3.connect(path) as db:
        db.execute(statement)
    db.close()


def test_resuming_runs_only_what_is_missing_and_needs_no_case_file():
    first = sweep("r.sqlite").json["cases"]
    execute("r.sqlite", "UPDATE cases SET result = json_set(result, '$.soc', 'kept') WHERE id = 1")
    execute("r.sqlite", "UPDATE cases SET result = NULL WHERE id = 2")
    Path("cases.json").unlink()
    assert cli("sweep", "--resume", "r.sqlite", *LOCAL, "--json").json["cases"] == [
        first[0] | {"soc": "kept"},
        first[1],
    ]


def test_a_results_file_is_never_overwritten_or_mixed():
    sweep("r.sqlite")
    before = Path("r.sqlite").read_bytes()
    assert "exists; go on with it by --resume" in sweep("r.sqlite").err
    assert "its own variant" in cli("sweep", "--resume", "r.sqlite", "--variant", "before-fix").err
    assert "its own seeds" in cli("sweep", "cases.json", "--soc", A950, "--seed", 1, "--resume", "r.sqlite").err
    assert Path("r.sqlite").read_bytes() == before


@pytest.mark.parametrize("flag", ["--resume", "--results"])
def test_a_sweep_is_not_its_own_baseline(flag):
    sweep("r.sqlite", "--max-elements", 1)
    ran = cli("sweep", "cases.json", *LOCAL, flag, "r.sqlite", "--baseline", "./r.sqlite")
    assert (ran.status, "would write to its baseline" in ran.err) == (2, True)


def test_the_work_for_a_baseline_is_linear_in_rows_of_one_name(monkeypatch):
    connect, steps = sqlite3.connect, []

    def counted(*args, **options):
        connection = connect(*args, **options)
        connection.set_progress_handler(lambda: steps.append(1), 100)
        return connection

    monkeypatch.setattr(sqlite3, "connect", counted)
    work = []
    for rows in (50, 500):
        cases = [{"name": "same", "inputs": [{"name": "x1", "shape": [2, 64]}]}] * rows
        Path("cases.json").write_text(json.dumps({"operator": "AddRmsNormCast", "cases": cases}))
        sweep(f"old{rows}.sqlite", "--max-elements", 1)
        steps.clear()
        ran = sweep(f"new{rows}.sqlite", "--max-elements", 1, "--baseline", f"old{rows}.sqlite")
        assert ran.json["summary"]["baseline"]["cases_in_both"] == rows
        work.append(len(steps))
    assert work[1] < 15 * work[0]


def test_a_baseline_tells_what_newly_fails_what_was_fixed_and_whose_tiling_changed():
    sweep("good.sqlite")
    broken = sweep("bad.sqlite", "--variant", "before-fix", "--baseline", "good.sqlite").json["summary"]["baseline"]
    assert ([each["kinds"] for each in broken["newly_failing"]], broken["fixed"], broken["cases_in_both"]) == (
        [["mismatch"]],
        [],
        2,
    )
    Path("cases.json").write_text(Path("cases.json").read_text().replace("[2, 64]", "[5, 64]"))
    mended = sweep("new.sqlite", "--baseline", "bad.sqlite").json["summary"]["baseline"]
    assert (mended["newly_failing"], len(mended["fixed"])) == ([], 1)
    assert [(each["before"]["block_dim"], each["after"]["block_dim"]) for each in mended["tiling_changed"]] == [(2, 5)]


def test_a_results_file_of_format_1_still_opens():
    shutil.copy(Path(__file__).with_name("format-1.sqlite"), "old.sqlite")
    assert sweep("new.sqlite", "--baseline", "old.sqlite").json["summary"]["baseline"]["cases_in_both"] == 1
    assert [each["status"] for each in cli("sweep", "--resume", "old.sqlite", *LOCAL, "--json").json["cases"]] == [
        "clean"
    ] * 2


def test_a_foreign_newer_or_busy_results_file():
    sweep("r.sqlite")
    holder = sqlite3.connect("r.sqlite")
    holder.execute("BEGIN EXCLUSIVE")
    assert "in use by another sweep" in cli("sweep", "--resume", "r.sqlite").err
    holder.close()
    execute("r.sqlite", "PRAGMA user_version = 3")
    assert "format version 3" in cli("sweep", "--resume", "r.sqlite").err
    execute("other.sqlite", "CREATE TABLE mine (x)")
    for name in ("cases.json", "other.sqlite"):
        ran = cli("sweep", "--resume", name)
        assert (ran.status, ran.err) == (2, f"error: {name} is not a devicesim results file\n")


def test_a_case_over_its_time_limit_has_no_verdict():
    ran = sweep("r.sqlite", "--time-limit", 0.0005)
    assert (ran.status, ran.json["cases"][1]["message"]) == (3, "it was stopped at the time limit of 0.0005 s")


class RecordingPool:
    """Four workers on one machine with room for two large cases."""

    size = 4

    def __init__(self, memory):
        self.memory, self.running, self.most_memory, self.most_tasks = memory, {}, 0, 0

    def machine(self, worker):
        return Machine("one", self.memory)

    def start(self, worker, tasks):
        self.running[worker] = tasks
        self.most_memory = max(self.most_memory, sum(max(t.job.memory for t in each) for each in self.running.values()))
        self.most_tasks = max(self.most_tasks, sum(map(len, self.running.values())))

    def waited(self, worker):
        return 0

    def finished(self, timeout):
        worker = next(iter(self.running))
        return [(worker, [Done(task.number, None, {}) for task in self.running.pop(worker)])]


def test_work_in_flight_is_bounded_in_memory_and_in_number():
    small, large = (Job("", "", "", {"inputs": [0]}, "", elements=elements) for elements in (1, 1 << 26))
    pool = RecordingPool(2 * large.memory + 1)
    tasks = (Task(number, large if number % 2000 < 8 else small) for number in range(10_000))
    done = [each.number for batch in Dispatcher(pool, 1).run(tasks) for each in batch]
    assert sorted(done) == list(range(10_000))
    assert large.memory < pool.most_memory <= pool.memory
    assert 4 < pool.most_tasks <= 4 * 256


@pytest.mark.parametrize(
    ("edited", "cause"),
    [
        ("op.py", "op.py has changed"),
        ("beside_op.py", "beside_op.py has changed"),
        ("rows/a.json", "rows/a.json has changed"),
        ("rows/b.json", "rows/b.json is new"),
    ],
)
@pytest.mark.parametrize("targets", [(), ("op.py", "rows", "--soc", A950)])
def test_stale_results_are_refused_and_kept(edited, cause, targets):
    Path("rows").mkdir()
    Path("rows/a.json").write_text('{"operator": "Scale", "cases": [{"inputs": [{"name": "x", "shape": [9]}]}]}')
    Path("op.py").write_text((ROOT / "examples/scale.py").read_text() + "import beside_op\n")
    Path("beside_op.py").touch()

    def command(*words):
        try:
            return cli("sweep", *words, *LOCAL, "--resume", "r.sqlite")
        finally:
            sys.modules.pop("beside_op", None)  # a sweep that is refused has run no code

    assert (command("op.py", "rows", "--soc", A950).status, command(*targets).status) == (0, 0)
    before = Path("r.sqlite").read_bytes()
    with Path(edited).open("a") as file:
        file.write("\n")
    ran = command(*targets)
    assert (ran.status, Path("r.sqlite").read_bytes()) == (2, before)
    assert f"out of date: {cause}; " in ran.err


def test_results_of_another_version_or_another_folders_files_are_refused(monkeypatch):
    sweep("r.sqlite")
    Path("other").mkdir()
    Path("other/cases.json").write_text("[]")
    monkeypatch.chdir("other")
    assert "cases.json has changed" in cli("sweep", "cases.json", "--soc", A950, "--resume", "../r.sqlite").err
    execute(
        "../r.sqlite",
        """UPDATE meta SET value = json_set(value, '$."the version of devicesim"', '0')""" + " WHERE key = 'sources'",
    )
    assert "the version of devicesim has changed" in cli("sweep", "--resume", "../r.sqlite").err


def test_a_longer_time_limit_runs_the_stopped_cases_again():
    assert sweep("r.sqlite", "--time-limit", 0.0005).status == 3
    assert cli("sweep", "--resume", "r.sqlite", *LOCAL, "--time-limit", 100).status == 0
