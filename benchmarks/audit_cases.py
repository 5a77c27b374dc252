"""How `devicesim audit` does on labelled states of real operator trees.

    python benchmarks/audit_cases.py LABELS.json ops-nn=CLONE ops-math=CLONE

LABELS.json has "cases", each with repo, commit, op_dir, rule and kind. `open` is faulty at the commit and `clean` is
clean there. `fixed` is faulty at the commit's parent, and at the commit it is clean if `clean_after`, or else faulty.
"""

import argparse
import contextlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from devicesim.audit.index import Index
from devicesim.audit.rules import Undecided
from devicesim.audit.run import examine
from devicesim.findings import Finding, Kind
from devicesim.trees.files import GitTree

VERDICTS = ("reported", "undecided", "passed")


def states(case: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if case["kind"] == "fixed":
        yield case["commit"] + "^", "faulty"
        yield case["commit"], "clean" if case["clean_after"] else "partly fixed"
    else:
        yield case["commit"], "faulty" if case["kind"] == "open" else "clean"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labels", type=Path)
    parser.add_argument("clones", nargs="+", metavar="REPO=CLONE")
    options = parser.parse_args()
    clones = dict(each.split("=", 1) for each in options.clones)
    by_commit = defaultdict(list)
    for case in json.loads(options.labels.read_text(encoding="utf-8"))["cases"]:
        for revision, label in states(case):
            by_commit[case["repo"], revision].append((case, label))

    table: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (repo, revision), cases in by_commit.items():
        with contextlib.closing(GitTree(Path(clones[repo]), revision)) as tree:
            index = Index(tree)
            for case, label in cases:
                outcomes = examine(index, case["op_dir"], [Kind(case["rule"])])
                said = [each.message for each in outcomes if isinstance(each, Finding)]
                doubts = [f"{each.reason} ({each.site})" for each in outcomes if isinstance(each, Undecided)]
                verdict = "reported" if said else "undecided" if doubts else "passed"
                table[case["rule"], label][verdict] += 1
                table["all", label][verdict] += 1
                if verdict != ("passed" if label == "clean" else "reported"):
                    where = f"{repo} {revision[:9]}{revision[40:]} {case['op_dir']}"
                    print(f"{label}, but {verdict}: {where}", *(said or doubts)[:2], sep="\n    ")

    print(f"\n{'rule':26}{'label':14}" + "".join(f"{each:>11}" for each in VERDICTS))
    for (rule, label), counts in sorted(table.items()):
        print(f"{rule:26}{label:14}" + "".join(f"{counts[each]:11}" for each in VERDICTS))


if __name__ == "__main__":
    main()
