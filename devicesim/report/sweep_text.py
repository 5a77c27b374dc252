"""A sweep's summary and its progress, for people."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ..findings import Finding, Kind, Site, plural, ranges
from .terminal import Terminal, show_finding

_MOST_LINES = 12
_MOST_KEYS = 24
_LOG_SECONDS = 30
_CHANGES = {
    "newly_failing": "newly failing",
    "fixed": "fixed",
    "no_longer_judged": "no longer judged",
    "tiling_changed": "with another key or block dim",
}


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[int, int, int], None]]:
    """A bar on a terminal; in a log, a line now and then."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    console = Console(file=sys.stderr)
    columns = (
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("{task.description}"),
        TimeRemainingColumn(),
        TextColumn("left"),
    )
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("planning", total=None)
        first: tuple[float, int] | None = None
        logged = time.monotonic()

        def update(done: int, total: int, failures: int) -> None:
            nonlocal first, logged
            now = time.monotonic()
            first = first or (now, done)
            rate = (done - first[1]) / max(now - first[0], 1e-9)
            text = f"{failures} failed, {rate:.1f} cases/s"
            bar.update(task, completed=done, total=total, description=text)
            if not console.is_terminal and now - logged > _LOG_SECONDS and rate:
                print(f"{done}/{total}, {text}, {(total - done) / rate:.0f} s left", file=sys.stderr, flush=True)
                logged = now

        yield update


def show_summary(out: Terminal, summary: Mapping[str, Any]) -> None:
    for cause in summary["causes"]:
        found = cause["finding"]
        sites = tuple(Site(site["file"], site["line"], site["role"]) for site in found["sites"])
        details = (
            *found["details"],
            f"{plural(cause['cases'], 'case')} of {cause['operator']}; this is {cause['example']}",
        )
        if "shrunk_to" in cause:
            shapes = (f"{name}={'x'.join(map(str, shape)) or 'scalar'}" for name, shape in cause["shrunk_to"].items())
            details += (f"shrunk to {' '.join(shapes)}",)
        again = cause.get("again", "")
        show_finding(
            out, Finding(Kind(found["kind"]), found["message"], sites, details=details, fix=found["fix"], again=again)
        )
    for status in ("invalid", "unsupported", "skipped"):
        reasons = [each for each in summary["not_judged"] if each["status"] == status]
        _some(out, [f"{status}: {plural(each['cases'], 'case')}: {each['reason']}" for each in reasons])
    for keys in summary["keys"]:
        missed = f"; not reached: {_keys(keys['not_reached'])}" if keys.get("not_reached") else ""
        out.line(f"{keys['operator']}: keys reached: {_keys(keys['reached'])}{missed}")
    if baseline := summary.get("baseline"):
        out.line((f"against {baseline['file']}, which has {baseline['cases_in_both']} of these cases:", "bold"))
        for key, label in _CHANGES.items():
            out.line(f"  {len(baseline[key])} {label}")
            _some(out, [f"    {each['name']}: {_change(each)}" for each in baseline[key]])
    _show_totals(out, summary)


def _show_totals(out: Terminal, summary: Mapping[str, Any]) -> None:
    statuses, failed = summary["statuses"], summary["failed"]
    counts = {"clean": statuses.get("clean"), "failed": failed, "with warnings": statuses.get("findings", 0) - failed}
    counts |= {status: statuses.get(status) for status in ("invalid", "unsupported", "skipped")}
    parts = [", ".join(f"{count} {label}" for label, count in counts.items() if count and count > 0)]
    if summary["passed_with_misses"]:
        parts.append(f"{summary['passed_with_misses']} passed by a rule that lets some elements miss")
    if summary["ignored_findings"]:
        parts.append(f"{plural(summary['ignored_findings'], 'finding')} ignored")
    out.line((f"{plural(summary['cases'], 'case')}: ", "bold red" if failed else "bold"), "; ".join(parts))
    out.line((f"results: {summary['results_file']}", "dim"))


def _keys(keys: list[int]) -> str:
    return (ranges(keys[:_MOST_KEYS]) or "none") + (f" and {len(keys) - _MOST_KEYS} more" if keys[_MOST_KEYS:] else "")


def _change(change: Mapping[str, Any]) -> str:
    if "before" in change:
        return " -> ".join(
            f"key {each['tiling_key']}, block dim {each['block_dim']}" for each in (change["before"], change["after"])
        )
    return str(change.get("message") or ", ".join(change["kinds"]))


def _some(out: Terminal, lines: list[str]) -> None:
    for line in lines[:_MOST_LINES]:
        out.line(line)
    if lines[_MOST_LINES:]:
        out.line(f"and {len(lines) - _MOST_LINES} more, which a report lists")
