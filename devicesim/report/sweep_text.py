"""A sweep's summary, for people."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ..findings import Finding, Kind, Site, plural, ranges
from . import tree_text
from .formats import unjudged_words
from .terminal import Terminal, show_finding

_MOST_LINES = 12
_MOST_KEYS = 24
_MOST_NAMES = 8
_LACKING = re.compile(r"devicesim has no operator (?:for the API )?(.*)")
CHANGES = {
    "newly_failing": "newly failing",
    "fixed": "fixed",
    "no_longer_judged": "no longer judged",
    "tiling_changed": "with another key or block dim",
}


def show_summary(out: Terminal, summary: Mapping[str, Any]) -> None:
    if tree := summary.get("tree"):
        tree_text.show_operators(out, summary)
    for cause in (each for each in summary["causes"] if each.get("new", True)):
        found = cause["finding"]
        sites = tuple(Site(site["file"], site["line"], site["role"]) for site in found["sites"])
        details = (*found["details"], _example(cause))
        if "shrunk_to" in cause:
            details += (f"shrunk to {shrunk_shapes(cause)}",)
        again = cause.get("again", "")
        show_finding(
            out, Finding(Kind(found["kind"]), found["message"], sites, details=details, fix=found["fix"], again=again)
        )
    for crash in (each for each in summary["crashes"] if each.get("new", True)):
        out.line(("error: ", "bold red"), crash["message"])
        out.line(f"  {_example(crash)}")
        if "again" in crash:
            out.line(f"  again: {crash['again']}")
    for old in (each for each in (*summary["causes"], *summary["crashes"]) if not each.get("new", True)):
        what = f"{old['finding']['kind']}: {old['finding']['message']}" if "finding" in old else old["message"]
        out.line((f"also at {summary['tree']['since']}: ", "bold"), f"{old['title']}: {what}")
        if "again" in old:
            out.line(f"  again: {old['again']}")
    # A table of many operators has said why; of a few, a compiler's whole output is wanted.
    for status in ("invalid", "unsupported", "skipped") if not tree or len(summary["operators"]) <= _MOST_NAMES else ():
        _show_reasons(out, status, [each for each in summary["not_judged"] if each["status"] == status])
    _show_reasons(out, "note", summary["notes"])
    for keys in (each for each in summary["keys"] if not tree or "not_reached" in each):
        missed = f"; not reached: {_keys(keys['not_reached'])}" if keys.get("not_reached") else ""
        out.line(f"{keys['operator']}: keys reached: {_keys(keys['reached'])}{missed}")
    if baseline := summary.get("baseline"):
        out.line((f"against {baseline['file']}, which has {baseline['cases_in_both']} of these cases:", "bold"))
        for key, label in CHANGES.items():
            out.line(f"  {len(baseline[key])} {label}")
            _some(out, [f"    {each['name']}: {change(each)}" for each in baseline[key]])
    _show_totals(out, summary)


def shrunk_shapes(cause: Mapping[str, Any]) -> str:
    return " ".join(f"{name}={'x'.join(map(str, shape)) or 'scalar'}" for name, shape in cause["shrunk_to"].items())


def _example(cause: Mapping[str, Any]) -> str:
    name = cause.get("title") or cause["operator"]
    return f"{plural(cause['cases'], 'case')} of {name}; this is {cause['example']}"


def _show_reasons(out: Terminal, label: str, reasons: Sequence[Mapping[str, Any]]) -> None:
    lacking = {match[1]: each["cases"] for each in reasons if (match := _LACKING.fullmatch(each["reason"]))}
    if len(lacking) > 1:
        names = [f"{name} ({count})" for name, count in lacking.items()]
        more = f" and {len(names) - _MOST_NAMES} more" if names[_MOST_NAMES:] else ""
        cases = plural(sum(lacking.values()), "case")
        out.line(f"{label}: {cases}: devicesim has no operator for {', '.join(names[:_MOST_NAMES])}{more}")
        reasons = [each for each in reasons if not _LACKING.fullmatch(each["reason"])]
    for each in reasons[:_MOST_LINES]:
        first, *quoted = each["reason"].split("\n") if ":\n" in each["reason"] else [each["reason"]]
        place = f"{each['first']}: " if label == "note" else ""
        like = "" if each["cases"] == 1 or (each["same"] and not place) else ", such as"
        out.line(f"{label}: {plural(each['cases'], 'case')}{like}: {place}{first}")
        for line in quoted:
            out.line(line)
    if rest := reasons[_MOST_LINES:]:
        cases = plural(sum(each["cases"] for each in rest), "case")
        out.line(f"{label}: {cases} with {plural(len(rest), 'other reason')}, which a JSON report lists")


def _show_totals(out: Terminal, summary: Mapping[str, Any]) -> None:
    statuses, failed = summary["statuses"], summary["failed"]
    counts = {"clean": statuses.get("clean"), "failed": failed, "with warnings": statuses.get("findings", 0) - failed}
    counts |= {"crashed": summary["crashed"], "invalid": statuses.get("invalid", 0) - summary["crashed"]}
    counts |= {status: statuses.get(status) for status in ("unsupported", "skipped")}
    parts = [", ".join(f"{count} {label}" for label, count in counts.items() if count and count > 0)]
    if summary["passed_uncompared"]:
        parts.append(f"values were not compared in {summary['passed_uncompared']}")
    if summary["unjudged_elements"]:
        parts.append(unjudged_words(summary["unjudged_elements"]))
    if summary["passed_with_misses"]:
        parts.append(f"{summary['passed_with_misses']} passed by a rule that lets some elements miss")
    if summary["ignored_findings"]:
        parts.append(f"{plural(summary['ignored_findings'], 'finding')} ignored")
    style = "bold red" if failed or summary["crashed"] else "bold"
    if "tree" in summary:
        out.line((tree_text.headline(summary), style))
    if summary["cases"] or "tree" not in summary:
        out.line((f"{plural(summary['cases'], 'case')}: ", style), "; ".join(parts))
    out.line((f"results: {summary['results_file']}", "dim"))
    for failure in summary["unsaved"]:
        out.line(("error: ", "bold red"), failure)
    gaps = summary["unchecked"]
    if "tree" in summary and gaps[_MOST_NAMES:]:
        gaps = [f"no case ran for {plural(sum(not each['judged'] for each in summary['operators']), 'operator')}"]
    for gap in gaps:
        out.line((f"no verdict: {gap}", "bold red"))


def _keys(keys: list[int]) -> str:
    return (ranges(keys[:_MOST_KEYS]) or "none") + (f" and {len(keys) - _MOST_KEYS} more" if keys[_MOST_KEYS:] else "")


def change(changed: Mapping[str, Any]) -> str:
    if "before" in changed:
        return " -> ".join(
            f"key {each['tiling_key']}, block dim {each['block_dim']}" for each in (changed["before"], changed["after"])
        )
    return str(changed.get("message") or ", ".join(changed["kinds"]))


def _some(out: Terminal, lines: list[str]) -> None:
    for line in lines[:_MOST_LINES]:
        out.line(line)
    if lines[_MOST_LINES:]:
        out.line(f"and {len(lines) - _MOST_LINES} more, which a report lists")
