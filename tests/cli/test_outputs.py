"""No option replaces a file that is not ours to replace, and a failure to save loses no finding."""

import json
import os
import stat
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest

from tests.kit import ROOT, cli, command

SCALE = ROOT / "examples/scale.py"
RUN = ("run", SCALE, "--input", "x=100x70", "--engine", "local")
FAULTY = (*RUN, "--variant", "no-tail")
CASES = {"format_version": 1, "cases": [{"inputs": [{"name": "x", "shape": [7001]}]}], "operator": "Scale"}


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("op.py", "kept = True", ("run", "--trace", "op.py", "--input", "x=64")),
        ("__init__.py", "", (*RUN, "--trace", "__init__.py")),
        ("a.json", json.dumps(CASES, indent=2), ("sweep", "--report", "a.json", "reduce_sum")),
        ("a.json", json.dumps(CASES, indent=2), ("sweep", "--report", "a.json", "--no-such-option")),
        ("a.json", '{"traceEvents": []}', (*RUN, "--trace", "a.json")),
        ("a.csv", "name,op_name\n", (*RUN, "--report", "a.csv")),
        ("a.html", "<!doctype html><title>mine</title>", (*RUN, "--report", "a.html")),
        ("a.xml", '<?xml version="1.0"?><testsuites><testsuite name="pytest"/>', (*RUN, "--report", "a.xml")),
    ],
)
def test_anothers_file_is_refused_before_any_work(name, text, words):
    Path(name).write_text(text)
    ran = cli(*words)
    assert (ran.status, ran.out, Path(name).read_text()) == (2, "", text)
    assert [each.name for each in Path().iterdir()] == [name]


def test_our_own_reports_are_replaced_and_keep_their_mode_and_links():
    names = [f"r.{suffix}" for suffix in ("json", "html", "xml", "csv", "sarif")]
    words = [*(word for name in names for word in ("--report", name)), "--trace", "t.json"]
    Path("r.xml").symlink_to("kept.xml")
    Path("r.json").touch(0o600)
    assert cli(*RUN, *words).status == 0
    assert cli(*FAULTY, *words).status == 1
    assert all("out-of-bounds" in Path(name).read_text() for name in (*names, "t.json", "kept.xml"))
    assert (Path("r.xml").is_symlink(), stat.S_IMODE(Path("r.json").stat().st_mode)) == (True, 0o600)


@pytest.mark.parametrize("words", [("socs",), ("ops",), ("tiling", *RUN[1:4]), ("sweep", "absent.json"), ("repro",)])
def test_every_commands_json_is_known_for_ours(words):
    cli(*words, "--report", "r.json")
    assert "would overwrite" not in cli(*words, "--report", "r.json").err


def test_a_report_goes_into_a_pipe():
    os.mkfifo("r.json")
    read = []
    reader = threading.Thread(target=lambda: read.append(Path("r.json").read_text()), daemon=True)
    reader.start()
    assert cli(*RUN, "--report", "r.json").status == 0
    reader.join()
    assert (json.loads(read[0])["status"], Path("r.json").is_fifo()) == ("clean", True)


def test_a_report_in_a_swept_folder_is_not_read_as_cases():
    Path("cases.json").write_text(json.dumps(CASES))
    words = ("sweep", SCALE, ".", "--engine", "local", "--report", "r.json", "--report", "r.csv", "--json")
    assert [len(cli(*words).json["cases"]) for _ in range(2)] == [1, 1]


@pytest.mark.parametrize(("name", "given"), [("y", "x=@y.npy"), ("x", "x=@x.npy:float32"), ("y", "x=8")])
def test_saved_outputs_replace_no_file_of_the_users(name, given):
    np.save(name, np.arange(8.0, dtype=np.float64 if name == "x" else np.float32))
    before = Path(f"{name}.npy").read_bytes()
    ran = cli("run", SCALE, "--input", given, "--engine", "local", "--save-outputs", ".")
    assert (ran.status, ran.out, Path(f"{name}.npy").read_bytes()) == (2, "", before)


def test_saved_outputs_replace_ours_unless_they_are_read_or_were_edited():
    assert [cli(*RUN, "--save-outputs", "out").status for _ in range(2)] == [0, 0]
    assert "reads" in cli("run", SCALE, "--input", "x=@out/y.npy", "--engine", "local", "--save-outputs", "out").err
    np.save("out/y", np.zeros(3))
    assert "not as devicesim saved it" in cli(*RUN, "--save-outputs", "out").err


def test_a_failed_launch_leaves_no_earlier_output_beside_its_inputs():
    Path("op.py").write_text(SCALE.read_text().replace("kernels={0: kernel}", "kernels={1: kernel}"))
    cli(*RUN, "--save-outputs", "out")
    assert cli("run", "op.py", *RUN[2:], "--save-outputs", "out").status == 1
    assert [each.name for each in Path("out").glob("*.npy")] == ["x.npy"]


def test_a_shrunk_case_replaces_no_file():
    Path("cases.json").write_text(json.dumps(CASES))
    Path("r-case-1.json").write_text("mine")
    ran = cli("sweep", SCALE, "cases.json", "--variant", "no-tail", "--engine", "local", "--results", "r.db", "--json")
    assert (ran.json["summary"]["causes"][0]["case_file"], Path("r-case-1.json").read_text()) == (
        "r-case-1-2.json",
        "mine",
    )


def on_a_full_disk(kib, *words):
    """No file can grow past that size."""
    shell = ["bash", "-c", f'ulimit -f {kib}; exec "$@"', "bash", *command(*words)]
    done = subprocess.run(shell, capture_output=True, text=True, check=False)
    assert "Traceback" not in done.stderr
    return done


@pytest.mark.parametrize(("words", "status"), [(FAULTY, 1), (RUN, 3)])
def test_outputs_that_cannot_be_saved_lose_no_finding(words, status):
    done = on_a_full_disk(4, *words, "--save-outputs", "out", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, bool(report["findings"])) == (status, status == 1)
    assert "cannot write out/x.npy" in report["notes"][0]


def test_a_results_file_that_cannot_be_made_does_not_stop_the_retry():
    Path("cases.json").write_text(json.dumps(CASES))
    words = ("sweep", SCALE, "cases.json", "--engine", "local", "--resume", "r.sqlite")
    assert on_a_full_disk(0, *words).returncode == 3
    assert cli(*words).status == 0


def test_a_results_file_that_fills_the_disk_loses_no_finding():
    Path("cases.json").write_text(json.dumps(CASES | {"cases": [{"inputs": [{"name": "x", "shape": [7001]}]}] * 40}))
    words = ("sweep", SCALE, "cases.json", "--variant", "no-tail", "--engine", "local", "--json")
    summary = json.loads(on_a_full_disk(64, *words).stdout)["summary"]
    assert (summary["failed"], len(summary["unsaved"])) == (40, 1)


@pytest.mark.parametrize(("words", "status", "shown"), [(FAULTY, 1, "out-of-bounds"), (RUN, 3, "clean")])
def test_a_full_standard_output_is_named_and_loses_no_finding(words, status, shown):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command(*words, "--json"), stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, shown in done.stderr) == (status, True)
    assert done.stderr.endswith("error: cannot write to standard output: No space left on device\n")


@pytest.mark.parametrize("words", [RUN, ("--help",)])
def test_a_closed_pipe_is_no_finding(words):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(command(*words), stdout=writing, stderr=subprocess.PIPE, text=True, check=False)
    os.close(writing)
    assert (done.returncode, "Traceback" in done.stderr) == (141, False)
