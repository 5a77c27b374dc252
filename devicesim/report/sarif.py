"""SARIF 2.1.0, for code scanning."""

import itertools
import json
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from .formats import advice_of, is_uncompared, must_compare, named_results, remarks, unchecked

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def render(document: Mapping[str, Any]) -> Iterator[str]:
    tree, strict = "tree" in document.get("summary", ()), must_compare(document)
    found = (
        each
        for name, result in named_results(document)
        for each in _results(result, name if result is not document else "")
    )
    results = _once_each(found) if tree else list(found)
    telling = _first_of_each_kind(named_results(document)) if tree else named_results(document)
    notices = [
        each
        for name, result in itertools.chain(telling, unchecked(document))
        for each in _notices(name, result, strict)
    ]
    compared = {bool(result.get("compared")) for _, result in named_results(document)}
    run = {
        "tool": {
            "driver": {
                "name": "devicesim",
                "version": version("devicesim"),
                "rules": [{"id": kind} for kind in sorted({each["ruleId"] for each in results})],
            }
        },
        "invocations": [
            {
                "executionSuccessful": all(each["level"] != "error" for each in notices),
                "toolExecutionNotifications": notices,
            }
        ],
        "results": results,
        "properties": {"compared": compared == {True}},
    }
    yield json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _first_of_each_kind(results: Iterable[tuple[str, Mapping[str, Any]]]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Of an operator's cases that are not judged, or not wholly, one speaks for those like it."""
    seen = set()
    for name, result in results:
        gaps = (bool(result.get(each)) for each in ("message", "misses", "unjudged"))
        if (kind := (result.get("title"), result["status"], is_uncompared(result), *gaps)) not in seen:
            seen.add(kind)
            yield name, result


def _once_each(results: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Hundreds of an operator's cases may meet one fault, and each result becomes a remark on the pull request."""
    kept: dict[str, dict[str, Any]] = {}
    for each in results:
        fault = [each.get(name) for name in ("ruleId", "level", "baselineState", "suppressions")]
        places = [place["physicalLocation"] for place in (*each["locations"], *each["relatedLocations"])]
        kept.setdefault(json.dumps([fault, places]), each | {"occurrenceCount": 0})["occurrenceCount"] += 1
    return list(kept.values())


def _results(result: Mapping[str, Any], name: str) -> Iterator[dict[str, Any]]:
    # Code scanning refuses a result with no location, and some findings are about a whole launch.
    whole = {"file": result.get("file") or ".", "line": 1}
    for finding in result.get("findings", ()):
        yield _result(finding, name, whole)
    for finding in result.get("ignored", ()):
        yield _result(finding, name, whole) | {"suppressions": [{"kind": "external"}]}


def _result(finding: Mapping[str, Any], name: str, whole: Mapping[str, Any]) -> dict[str, Any]:
    headline = f"{name}: {finding['message']}" if name else finding["message"]
    places = [_location(site) for site in finding["sites"] or [whole]]
    return {
        "ruleId": finding["kind"],
        "level": finding["severity"],
        "message": _message("\n".join([headline, *finding.get("details", ()), *advice_of(finding)])),
        "locations": places[:1],
        "relatedLocations": [{"id": number, **place} for number, place in enumerate(places[1:], 1)],
        **({"baselineState": "new" if finding["new"] else "unchanged"} if "new" in finding else {}),
        **({"partialFingerprints": {"devicesim/v1": finding["fingerprint"]}} if "fingerprint" in finding else {}),
    }


def _notices(name: str, result: Mapping[str, Any], strict: bool) -> Iterator[dict[str, Any]]:
    """What has no verdict must not look like a pass."""
    if result.get("message"):
        level = "note" if result.get("status") == "skipped" and "source" in result else "error"
        yield _notice(level, result["message"], result)
    for remark in remarks(result):
        yield _notice("error" if strict and is_uncompared(result) else "warning", f"{name}: {remark}", result)
    for each in result.get("undecided", ()):
        yield _notice("warning", f"undecided: {each['operator']}: {each['kind']}: {each['message']}", each)


def _notice(level: str, text: str, about: Mapping[str, Any]) -> dict[str, Any]:
    return {"level": level, "message": _message(text), "locations": [_location(s) for s in about.get("sites", ())]}


def _message(text: str) -> dict[str, str]:
    # Brackets would make a link, and braces a placeholder.
    return {"text": text.translate({ord("["): "\\[", ord("]"): "\\]", ord("{"): "{{", ord("}"): "}}"})}


def _location(site: Mapping[str, Any]) -> dict[str, Any]:
    path = Path(site["file"])
    if path.is_absolute() and path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    region = {"region": {"startLine": site["line"]}} if site["line"] > 0 else {}
    return {
        "physicalLocation": {"artifactLocation": {"uri": uri}, **region},
        **({"message": _message(site["role"])} if site.get("role") else {}),
    }
