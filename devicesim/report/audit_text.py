"""An audit, for people and as plain data."""

from dataclasses import replace
from typing import Any

from ..audit.rules import Undecided
from ..audit.run import Audit, fingerprint
from ..findings import Finding, Site, plural
from . import as_json
from .terminal import Terminal, show_finding

_LONGEST_SOURCE = 160


def _source(audit: Audit, site: Site) -> str:
    return audit.lines[site].strip().expandtabs(1)[:_LONGEST_SOURCE]


def document(audit: Audit) -> dict[str, Any]:
    def finding(found: Finding) -> dict[str, Any]:
        described = as_json.finding(found)
        for site, shown in zip(found.sites, described["sites"], strict=True):
            shown["source"] = _source(audit, site)
        return described | {"fingerprint": fingerprint(found)}

    def remark(each: Undecided) -> dict[str, Any]:
        sites = [{"file": each.site.file, "line": each.site.line}] if each.site else []
        return {"kind": each.kind, "operator": each.operator, "message": each.reason, "sites": sites}

    return as_json.result(audit.result) | {
        "findings": [finding(each) for each in audit.result.findings],
        "ignored": [finding(each) for each in audit.result.ignored],
        "undecided": [remark(each) for each in audit.undecided],
        "ignored_undecided": [remark(each) for each in audit.known_undecided],
        "assumptions": [],  # a released field; no pass rests on one
        "operators": audit.counts,
        "notes": audit.result.notes,
    }


def show(out: Terminal, audit: Audit) -> None:
    def located(site: Site) -> list[str]:
        return [f"{site.file}:{site.line}" + (f" ({site.role})" if site.role else ""), f"    {_source(audit, site)}"]

    result = audit.result
    for note in result.notes:
        out.line(("note: ", "bold"), note)
    for finding in result.findings:
        # The usual form of a site has no folder, and takes its line from the disk.
        lines = (*finding.details, *(line for site in finding.sites for line in located(site)))
        show_finding(out, replace(finding, message=f"{finding.operator}: {finding.message}", details=lines, sites=()))
    for each in audit.undecided:
        out.line((f"undecided: {each.kind}: ", "bold"), f"{each.operator}: {each.reason}")
        for line in located(each.site) if each.site else ():
            out.line("  ", line)
    _show_summary(out, audit)


def _show_summary(out: Terminal, audit: Audit) -> None:
    result, counts = audit.result, audit.counts
    errors, warnings = len(result.errors), len(result.findings) - len(result.errors)
    found = ", ".join(plural(count, noun) for count, noun in ((errors, "error"), (warnings, "warning")) if count)
    verdict = found or ("no verdict" if result.refusal else "no findings" if audit.known_undecided else "clean")
    parts = [
        f"{plural(counts['audited'], 'operator')}: {counts['with_findings']} with findings, "
        f"{counts['undecided']} undecided, {counts['passed']} passed"
    ]
    if known := len({each.operator for each in audit.known_undecided}):
        parts.append(f"{plural(known, 'operator')} known to be undecided")
    if result.ignored:
        parts.append(f"{plural(len(result.ignored), 'finding')} known or ignored")
    style = "bold red" if errors else "bold green" if verdict == "clean" else "bold yellow"
    out.line((f"{verdict}: ", style), "; ".join(parts))
