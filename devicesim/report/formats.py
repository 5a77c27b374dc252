"""The report files. Each is made from the JSON report, so every command has every format."""

from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..findings import plural

# By suffix, the module whose `render` makes the text.
_FORMATS = {".json": "as_json", ".html": "page", ".xml": "junit", ".csv": "spreadsheet", ".sarif": "sarif"}


def renderer(path: Path) -> Callable[[Mapping[str, Any]], str]:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"--report {path}: the suffix picks the format, and must be one of {', '.join(_FORMATS)}")
    render: Callable[[Mapping[str, Any]], str] = import_module(f".{_FORMATS[path.suffix.lower()]}", __package__).render
    return render


def has_results(document: Mapping[str, Any]) -> bool:
    """A listing has none, and so nothing for any format but JSON to show."""
    return any(key in document for key in ("before", "cases", "status"))


def named_results(document: Mapping[str, Any]) -> list[tuple[str, Mapping[str, Any]]]:
    """The results in a report of any shape."""
    if "before" in document:
        return [(side, document[side]) for side in ("before", "after")]
    if document.get("cases") or "status" not in document:
        return [(each.get("name") or "case", each) for each in document.get("cases", ())]
    return [(document.get("name") or "run", document)]


def itemised(document: Mapping[str, Any]) -> list[tuple[str, Mapping[str, Any]]]:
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
    return list(results.items())


def flattened(values: Mapping[str, Any], prefix: str = "") -> Iterator[list[str]]:
    """Tiling fields as pairs of a dotted name and a value."""
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{name}.")
        else:
            yield [prefix + name, f"{value:.7g}" if isinstance(value, float) else str(value)]
