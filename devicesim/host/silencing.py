"""Findings that the user has asked not to hear of: by kind, or by a comment on one of their lines."""

import re
from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from ..errors import unknown
from ..findings import Finding, Kind
from .source_lines import source_line

if TYPE_CHECKING:
    from .result import Result

_COMMENT = re.compile(r"(?:#|//|/\*).*?\bdevicesim:\s*ignore\b\s*(?:\[([^\]]*)\]|(?!\s*\[))")


def kinds_named(names: Iterable[str]) -> frozenset[Kind]:
    """Each name may be a list with commas."""
    kinds = {kind.value: kind for kind in Kind}
    words = [word.strip() for name in ([names] if isinstance(names, str) else names) for word in name.split(",")]
    if strangers := [word for word in words if word not in kinds]:
        raise unknown("finding kind", strangers[0], kinds)
    return frozenset(kinds[word] for word in words)


def silenced(result: "Result", kinds: Collection[Kind] = ()) -> "Result":
    kept, ignored = kept_and_ignored(result.findings, kinds)
    return replace(result, findings=tuple(kept), ignored=(*result.ignored, *ignored))


def kept_and_ignored(findings: Iterable[Finding], kinds: Collection[Kind]) -> tuple[list[Finding], list[Finding]]:
    """One that stopped a launch is kept: there is no run without it."""
    kept, ignored, waiting = [], [], deque(findings)
    while waiting:
        finding = waiting.popleft()
        if not finding.stopped and (finding.kind in kinds or _commented(finding)):
            ignored.append(finding)
            waiting += finding.consequences  # or wrong values would pass with their cause
        else:
            kept.append(finding)
    return kept, ignored


def silences(line: str, kind: Kind) -> bool:
    """Whether a line of Python or C++ has a comment that ignores that kind of finding."""
    comment = _COMMENT.search(line)
    return comment is not None and (comment[1] is None or kind in re.split(r"[\s,]+", comment[1]))


def _commented(finding: Finding) -> bool:
    return any(silences(source_line(site.file, site.line), finding.kind) for site in finding.sites)
