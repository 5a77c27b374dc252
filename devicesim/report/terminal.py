"""Findings and results for people."""

import os
import re
from dataclasses import replace
from typing import TYPE_CHECKING, TextIO

from ..explanations.explanation import Explanation, columns_of, remarks_on, shown
from ..findings import Finding, Kind, Severity, Site, plural
from ..host.result import LaunchRecord, Result, Status
from ..host.source_lines import source_line
from .as_json import CYCLES_NOTE
from .chart import text_chart
from .formats import unjudged_words

if TYPE_CHECKING:
    from ..operators.repros import ReproResult

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}
_MOST_LAUNCHES = 6
_SOURCE_WIDTH = 72


class Terminal:
    """Prints text as text: nothing in it is markup or a control sequence, and no line is wrapped."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._has_colours = file.isatty() and os.environ.get("TERM") not in ("dumb", "unknown")
        self._has_colours |= bool(os.environ.get("FORCE_COLOR"))

    def line(self, *parts: str | tuple[str, str]) -> None:
        """Each part is text, or text and its style."""
        self._file.write(
            "".join(self._styled(*((part, "") if isinstance(part, str) else part)) for part in parts) + "\n"
        )
        self._file.flush()

    def _styled(self, text: str, style: str) -> str:
        text = _CONTROL.sub(lambda match: ascii(match.group())[1:-1], text)
        names = [name for name in style.split() if name in ("bold", "dim") or not os.environ.get("NO_COLOR")]
        return (
            f"\x1b[{';'.join(map(_STYLES.__getitem__, names))}m{text}\x1b[0m" if self._has_colours and names else text
        )

    def table(self, rows: list[list[str]], indent: str = "") -> None:
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            self.line(indent + "  ".join(map(str.ljust, row, widths)).rstrip())


def show_finding(out: Terminal, finding: Finding) -> None:
    colour = "bold red" if finding.severity is Severity.ERROR else "bold yellow"
    repeats = f" (in {finding.count} blocks)" if finding.count > 1 else ""
    out.line((f"{finding.severity}: {finding.kind}: ", colour), (finding.message, "bold"), repeats)
    for detail in finding.details:
        out.line("  ", detail)
    for site in finding.sites:
        _show_site(out, site)
    for label, text in (("fix", finding.fix), ("again", finding.again)):
        if text:
            out.line((f"  {label}: ", "green"), text)


def _show_site(out: Terminal, site: Site) -> None:
    source = source_line(site.file, site.line).strip().expandtabs(1)
    out.line((f"  {site}" + (f" ({site.role})" if site.role else ""), "cyan"), (f"  {source}" if source else "", "dim"))


def show_result(out: Terminal, result: Result) -> None:
    for note in (each for each in result.notes if each != str(result.refusal)):
        out.line(("note: ", "bold"), note)
    in_tests = {key for test in result.tests for key in test.keys}
    for finding in (each for each in result.findings if each.rated_key not in in_tests):
        _show_with_chart(out, finding, result)
    _show_tests(out, result)
    if result.explanation:
        _show_explanation(out, result.explanation)
    if result.refusal:
        out.line((f"{'error' if result.status is Status.INVALID else 'no verdict'}: ", "bold red"), str(result.refusal))
        if result.refusal_site:
            _show_site(out, result.refusal_site)
    ended = [launch for launch in result.launches if launch.ended and not result.tests]
    for launch in ended[:_MOST_LAUNCHES]:
        out.line((_describe(launch), "dim"))
    if len(ended) > _MOST_LAUNCHES:
        out.line((f"and {plural(len(ended) - _MOST_LAUNCHES, 'more launch')}", "dim"))
    for failure in result.unsaved:
        out.line(("error: ", "bold red"), failure)
    if result.launches or result.status not in (Status.INVALID, Status.SKIPPED):
        _show_summary(out, result)


def _show_with_chart(out: Terminal, finding: Finding, result: Result) -> None:
    if finding.kind is Kind.DEADLOCK and result.timeline:
        finding = replace(finding, details=(*finding.details, *text_chart(result.timeline)))
    show_finding(out, finding)


def _show_explanation(out: Terminal, told: Explanation) -> None:
    out.line((told.heading, "bold"))
    rows = [(shown(step.value, step.junk), *columns_of(step)) for step in told.steps]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for step, row in zip(told.steps, rows, strict=True):
        value, instruction, site, block = (f"  {text:{width}}" for text, width in zip(row, widths, strict=True))
        source = source_line(step.file, step.line).strip().expandtabs(1)
        source = source if len(source) <= _SOURCE_WIDTH else f"{source[: _SOURCE_WIDTH - 3]}..."
        out.line(
            (value, "bold red" if step.first else "bold"), instruction, (site, "cyan"), block, (f"  {source}", "dim")
        )
        if remarks := remarks_on(step):
            out.line(" " * (len(value) + 4), ("; ".join(remarks), "red" if step.first else "green"))
    for note in told.notes:
        out.line("  ", note)


def _show_tests(out: Terminal, result: Result) -> None:
    """A finding stands in full under the first test that met it."""
    first_in: dict[Finding, str] = {}
    for test in result.tests:
        findings = result.findings_of(test)
        states = [plural(len(findings), "finding")] * bool(findings) + ["no verdict"] * bool(test.refusal)
        states += ["it fails"] * (not test.passed and not test.refusal) + ["no launch"] * (not test.launches)
        out.line((f"test {test.name}: ", "bold"), ", ".join(states) or "clean")
        for finding in findings:
            if first_in.setdefault(finding, test.name) == test.name:
                _show_with_chart(out, finding, result)
            else:
                out.line(f"  {finding.severity}: {finding.kind}, as in {first_in[finding]}")


def _describe(launch: LaunchRecord) -> str:
    key = f", key {launch.tiling_key}" if launch.tiling_key else ""
    end = f"about {launch.estimated_cycles:,} cycle{'s' * (launch.estimated_cycles != 1)}"
    blocks = plural(launch.block_dim, "block")
    return f"stream {launch.stream}  {launch.kernel}{key}, {blocks}, {launch.schedule_mode} mode: {end}"


def _show_summary(out: Terminal, result: Result) -> None:
    errors, warnings = len(result.errors), len(result.findings) - len(result.errors)
    counts = [plural(count, noun) for count, noun in ((errors, "error"), (warnings, "warning")) if count]
    verdict = ", ".join(counts) or (result.status if result.launches or result.refusal else "nothing checked")
    parts = [f"{plural(len(result.launches), 'launch')} on {result.chip}"]
    parts[0] += f", {plural(result.actors, 'Ray actor')}" if result.engine == "ray" else f", {result.engine} engine"
    if result.ignored:
        parts.append(f"{plural(len(result.ignored), 'finding')} ignored")
    mismatch_ignored = any(each.kind is Kind.MISMATCH for each in result.ignored)
    if result.compared and not (errors or result.refusal or mismatch_ignored):
        misses = f" (the rule lets {plural(result.misses, 'element')} miss)" if result.misses else ""
        parts.append(f"outputs match the reference{misses}")
    if result.unjudged:
        parts.append(unjudged_words(result.unjudged))
    if any(launch.ended for launch in result.launches):
        parts.append(CYCLES_NOTE)
    out.line(
        (f"{verdict}: ", "bold red" if errors or result.refusal else "bold yellow" if warnings else "bold green"),
        "; ".join(parts),
    )


def show_repro(out: Terminal, outcome: "ReproResult") -> None:
    repro = outcome.repro
    out.line(("Before the fix: ", "bold"), repro.summary)
    out.line()
    show_result(out, outcome.before)
    out.line()
    out.line(("After the fix: ", "bold"), repro.fix)
    out.line()
    show_result(out, outcome.after)
    out.line()
    for line in outcome.evidence:
        out.line(line)
    if outcome.shown and outcome.cured:
        out.line((f"The fault showed, as {repro.shows}, and the fix cured it.", "bold green"))
    elif outcome.shown:
        out.line(("The fix did not give a clean run.", "bold red"))
    else:
        out.line((f"The fault did not show: there was no {repro.shows} finding.", "bold red"))
