"""The operators of a swept tree, for people."""

from collections.abc import Mapping
from typing import Any

from ..findings import plural, ranges
from .terminal import Terminal

HEADINGS = ("operator", "verdict", "judged", "compared", "keys")
_MOST_KEYS = 4
_LONGEST_MESSAGE = 200
_STYLES = {"failed": "bold red", "invalid": "red", "clean": "green", "skipped": "dim"}
_WORST_FIRST = ("failed", "invalid", "failed before", "unsupported", "warnings", "not compared", "clean", "skipped")

_Summary = Mapping[str, Any]


def verdict(operator: _Summary) -> str:
    if operator["failed"]:
        return "failed" if operator["failed"] > operator["known"] else "failed before"
    if operator["status"] == "clean" and not operator["compared"]:
        return "not compared"
    return "warnings" if operator["status"] == "findings" else str(operator["status"])


def ordered(summary: _Summary) -> list[_Summary]:
    members = [each for each in summary["operators"] if "audit" in each]
    return sorted(members, key=lambda each: _WORST_FIRST.index(verdict(each)))


def cells(operator: _Summary) -> list[str]:
    keys = operator["keys"]
    reached = ranges(keys) if len(keys) <= _MOST_KEYS and max(keys, default=0) < 10**6 else plural(len(keys), "key")
    judged = f"{operator['judged']} of {operator['cases']}"
    return [operator["title"], verdict(operator), judged, str(operator["compared"]), reached or "-"]


def detail(operator: _Summary) -> str:
    """Of a compiler's output, the first error."""
    first, *more = operator["message"].splitlines() or [""]
    told = [" ".join([first, *[line.rpartition("/")[2] for line in more if "error" in line][:1]])]
    told += [f"audit {operator['audit']}"] * operator["audit"].startswith("undecided")
    return "; ".join(filter(None, told))


def headline(summary: _Summary) -> str:
    tree, verdicts = summary["tree"], [verdict(each) for each in ordered(summary)]
    counts = ", ".join(f"{verdicts.count(each)} {each}" for each in dict.fromkeys(verdicts))
    if "since" not in tree:
        return f"{plural(len(verdicts), 'operator')}: {counts}"
    touched = (
        f"the change since {tree['since']} touches {plural(len(verdicts), 'operator') if verdicts else 'no operator'}"
    )
    return touched + f": {counts}" * bool(counts)


def show_operators(out: Terminal, summary: _Summary) -> None:
    if not (operators := ordered(summary)):
        return
    rows = [list(HEADINGS), *map(cells, operators)]
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
    heading, *padded = (list(map(str.ljust, row, widths)) for row in rows)
    out.line(("".join(heading).rstrip(), "bold"))
    for operator, (name, word, *counts) in zip(operators, padded, strict=True):
        told = detail(operator)
        told = told[:_LONGEST_MESSAGE] + "..." * (len(told) > _LONGEST_MESSAGE)
        out.line(name, (word, _STYLES.get(word.strip(), "yellow")), ("".join(counts) + told).rstrip())
    out.line("")
