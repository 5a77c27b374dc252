"""The report files. Each is made from the JSON report, so every command has every format."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..findings import plural

# By suffix, the module whose `render` makes the text.
_FORMATS = {".json": "as_json", ".html": "page", ".xml": "junit", ".csv": "spreadsheet", ".sarif": "sarif"}
MOST_SECTIONS = 20  # a run of more cases than this gets a sweep's table on its page, and no charts
# How a report begins, or a trace ends.
_MARKS = re.compile(
    rb'\A(<!doctype html>.{,500}<title>devicesim: |<\?xml[^>]*>\s*<testsuites(>\s*<testsuite)? name="devicesim"'
    rb'|(\xef\xbb\xbf)?name,operator,status,soc,rule,|\{\s*"\$schema":.{,300}"name": "devicesim"'
    rb'|\{"traceEvents": .*"cycle figures are uncalibrated estimates"\}\}\Z)',
    re.DOTALL,
)
_LISTINGS = {"operators", "socs", "repros", "running", "structs", "before"}

Renderer = Callable[[Mapping[str, Any]], Iterator[str]]  # in pieces, as a sweep's report need not fit in memory


def is_our_report(path: Path) -> bool:
    """Whether devicesim wrote this file, as a report or a trace."""
    try:
        with path.open("rb") as file:
            head = file.read(1024)
            file.seek(max(file.tell(), path.stat().st_size - 1024))
            if _MARKS.match(head + file.read()):
                return True
        # A case file can begin in the same way, but it names its operator, and its cases have no status.
        document = json.loads(path.read_bytes()) if head.startswith(b'{\n  "format_version": ') else {}
        results = document.get("cases") or [document]
        return "operator" not in document and (
            all("status" in each for each in results) or bool(_LISTINGS & {*document})
        )
    except (OSError, ValueError, TypeError, RecursionError):
        return False


def renderer(path: Path) -> Renderer:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"--report {path}: the suffix picks the format, and must be one of {', '.join(_FORMATS)}")
    render: Renderer = import_module(f".{_FORMATS[path.suffix.lower()]}", __package__).render
    return render


def has_results(document: Mapping[str, Any]) -> bool:
    """A listing has none, and so nothing for any format but JSON to show."""
    return any(key in document for key in ("before", "cases", "status"))


def named_results(document: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """The results in a report of any shape."""
    if "before" in document:
        yield from ((side, document[side]) for side in ("before", "after"))
    elif document.get("cases") or "status" not in document:
        yield from ((each.get("name") or "case", each) for each in document.get("cases", ()))
    else:
        yield document.get("name") or "run", document


def itemised(document: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """The same, but an audit has a result for each operator that did not pass, and one for those that did."""
    if "undecided" not in document:
        return named_results(document)
    results: dict[str, dict[str, Any]] = {}
    for finding in document["findings"]:
        results.setdefault(finding["operator"], {"status": "findings", "findings": []})["findings"].append(finding)
    for each in document["undecided"]:
        result = results.setdefault(each["operator"], {"status": "unsupported", "findings": []})
        result.setdefault("message", f"undecided: {each['kind']}: {each['message']}")
    if passed := document["operators"]["passed"]:
        results[f"{plural(passed, 'operator')} with no finding"] = {"status": "clean", "findings": []}
    return iter(results.items())


def unchecked(document: Mapping[str, Any]) -> list[tuple[str, Mapping[str, Any]]]:
    """What a sweep was asked to judge and did not, as results: no case stands for that, and it must not pass."""
    gaps = document.get("summary", {}).get("unchecked", ())
    return [("the sweep", {"status": "unsupported", "message": each, "aborted": True}) for each in gaps]


def is_uncompared(result: Mapping[str, Any]) -> bool:
    """Whether it would pass, though its values were not held against any."""
    errors = any(each["severity"] == "error" for each in result.get("findings", ()))
    return bool(result.get("launches")) and not (result["compared"] or errors or result.get("message"))


def must_compare(document: Mapping[str, Any]) -> bool:
    """A program compares its own values."""
    return bool(document.get("strict")) and "program_exit_code" not in document


def remarks(result: Mapping[str, Any]) -> list[str]:
    """What a pass leaves out."""
    if not result.get("launches") or any(each["severity"] == "error" for each in result["findings"]):
        return []
    told = ["values were not compared"] * is_uncompared(result)
    told += [f"the rule let {plural(result['misses'], 'element')} miss"] * bool(result["misses"])
    return told + [unjudged_words(result["unjudged"])] * bool(result["unjudged"])


def advice_of(finding: Mapping[str, Any]) -> list[str]:
    return [f"{label}: {finding[label]}" for label in ("fix", "again") if finding.get(label)]


def unjudged_words(count: int) -> str:
    return f"{plural(count, 'element')} not judged, as the reference itself overflows in the kernel's precision"


def flattened(values: Mapping[str, Any], prefix: str = "") -> Iterator[list[str]]:
    """Tiling fields as pairs of a dotted name and a value."""
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{name}.")
        else:
            yield [prefix + name, f"{value:.7g}" if isinstance(value, float) else str(value)]
