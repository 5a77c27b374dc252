"""How the sweep of a tree scales: what --since adds, two workers against one, and the driver's memory.

    python benchmarks/tree_scaling.py [workers] [since] [memory] [--small] [--tree ROOT OP_DIR]

The tree is made of copies of the example operator, each with sources of its own, so that no build serves two. With
--tree, --since is timed on a clone of that repository instead, with a comment added to that operator's kernel.
"""

import argparse
import contextlib
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from devicesim.cli.main import main as devicesim

EXAMPLE = Path(__file__).parents[1] / "examples/cpp/row_center"
REPORTS = ("--results", "r.sqlite", "--report", "r.json", "--report", "r.xml")
IDLE_ROWS = 100  # of each operator; their type is not supported, so they fill the reports and take no time
SECONDS_AN_OPERATOR = 60  # far more than such small cases take, so that each run has the same ones


class Sizes(NamedTuple):
    tree: int
    cold: int
    few: int
    many: int


class Measured(NamedTuple):
    seconds: float
    peak_mb: float
    operators: int
    judged: int


def git(root: Path, *words: str) -> None:
    subprocess.run(["git", "-C", root, "-c", "user.name=b", "-c", "user.email=b@b", *words], check=True)


def write_tree(root: Path, count: int, rows: int = 0) -> Path:
    """Returns the first operator. Each part has its tree in the same place, and so finds the last one's builds."""
    shutil.rmtree(root, ignore_errors=True)
    for number in range(count):
        name = f"op{number}"
        for file in EXAMPLE.glob("op_*/*"):
            text = file.read_text().replace("row_center", name).replace("RowCenter", name.title())
            text = text.replace('.AddConfig("ascend950")', "")
            copy = root / "math" / name / str(file.relative_to(EXAMPLE)).replace("row_center", name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(text)
        lines = [f'r{row},{name},"(({100 + row}, 8),)",int4\n' for row in range(rows)]
        (cases := root / "math" / name / "tests/st").mkdir(parents=True)
        (cases / "rows.csv").write_text("testcase_name,op_name,input_shapes,input_dtypes\n" + "".join(lines))
    for words in (("init", "-q"), ("add", "-A"), ("commit", "-q", "-m", "operators")):
        git(root, *words)
    return root / "math/op0"


def sweep(cache: Path, operators: int, *words: object, elements: int = 64) -> Measured:
    """In a process of its own, which is the driver."""
    with tempfile.TemporaryDirectory() as folder:
        words = ("sweep", *words, *REPORTS, "--max-elements", elements, "--budget", operators * SECONDS_AN_OPERATOR)
        command, env = [sys.executable, __file__, "--drive", *map(str, words)], {"DEVICESIM_CACHE": str(cache)}
        started = time.perf_counter()
        *lines, peak = subprocess.check_output(command, cwd=folder, env=os.environ | env, text=True).splitlines()
        seconds = time.perf_counter() - started
        summary = json.loads(Path(folder, "r.json").read_text())["summary"]
    assert sum(bool(each["judged"]) for each in summary["operators"]) == operators, "\n".join(lines)
    return Measured(seconds, float(peak), len(summary["operators"]), summary["judged"])


def since(work: Path, sizes: Sizes, given: list[str] | None) -> None:
    root = work / ("clone" if given else "tree")
    if given:
        subprocess.run(["git", "clone", "-q", "--shared", given[0], root], check=True)
        if (opbase := Path(given[0]).resolve().with_name("opbase")).is_dir():
            (work / "opbase").symlink_to(opbase)
    operator = root / given[1] if given else write_tree(root, sizes.tree)
    with min((operator / "op_kernel").rglob("*.cpp")).open("a") as file:
        file.write("// a change\n")
    sweep(work / "warm", 1, operator)  # with a warm cache, what --since adds weighs the most
    alone, chosen = sweep(work / "warm", 1, operator), sweep(work / "warm", 1, root, "--since", "HEAD")
    assert chosen.operators == 1, "the change touches other operators too"
    print(f"--since {chosen.seconds:.1f} s, the operator alone {alone.seconds:.1f} s", end="; ")
    print(f"1.2 times that and 5 s is {1.2 * alone.seconds + 5:.1f} s")


def workers(work: Path, sizes: Sizes) -> None:
    write_tree(root := work / "tree", sizes.cold)
    one, two = (sweep(work / f"cold{count}", sizes.cold, root, "--workers", count) for count in (1, 2))
    if not (work / "warm").exists():
        (work / "cold2").rename(work / "warm")
    assert one.judged == two.judged
    print(f"{sizes.cold} operators and {one.judged} cases from a cold cache: 1 worker {one.seconds:.0f} s", end=", ")
    print(f"2 workers {two.seconds:.0f} s: {one.seconds / two.seconds:.2f} times")


def memory(work: Path, sizes: Sizes) -> None:
    peaks = []
    for count in (sizes.few, sizes.many):
        write_tree(root := work / "tree", count, IDLE_ROWS)
        peaks.append(sweep(work / "warm", count, root, elements=1).peak_mb)
    print(f"the driver's peak memory: {peaks[0]:.0f} MB for {sizes.few} operators, {peaks[1]:.0f} MB for {sizes.many}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["workers", "since", "memory"])
    parser.add_argument("--small", action="store_true", help="only to see that it works")
    parser.add_argument("--tree", nargs=2, metavar=("ROOT", "OP_DIR"))
    asked = parser.parse_args()
    sizes = Sizes(3, 4, 1, 4) if asked.small else Sizes(500, 16, 10, 100)
    with tempfile.TemporaryDirectory() as name:
        parts = {"since": lambda *given: since(*given, asked.tree), "workers": workers, "memory": memory}
        for part in asked.parts:
            parts[part](Path(name), sizes)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--drive"]:
        with contextlib.suppress(SystemExit):
            devicesim(sys.argv[2:])
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    else:
        main()
