"""JUnit XML: one test case per result, and for a tree one suite per operator."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from xml.etree import ElementTree
from xml.sax.saxutils import quoteattr

from .formats import advice_of, is_uncompared, itemised, must_compare, remarks, unchecked
from .tree_text import headline, verdict

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A case without a verdict must not look like a pass.
_TAGS = {"invalid": "error", "failed": "error", "unsupported": "skipped", "skipped": "skipped"}

_Named = tuple[str, Mapping[str, Any]]


def _text(text: str) -> str:
    return _NOT_XML.sub(lambda match: ascii(match.group())[1:-1], text)


def _described(finding: Mapping[str, Any]) -> str:
    sites = [f"{site['file']}:{site['line']}" for site in finding["sites"]]
    heading = f"{finding['severity']}: {finding['kind']}: {finding['message']}"
    return "\n  ".join([heading, *finding.get("details", ()), *sites, *advice_of(finding)])


def _outcome(result: Mapping[str, Any], document: Mapping[str, Any]) -> tuple[str, dict[str, str]]:
    """The element that says how a case ended, in step with the exit status."""
    findings = result.get("findings", ())
    if result.get("new") is False:
        return "skipped", {"message": f"it fails in the same way at {document['summary']['tree']['since']}"}
    if failing := [each for each in findings if each["severity"] == "error"] or (document.get("strict") and findings):
        return "failure", {"type": failing[0]["kind"], "message": failing[0]["message"]}
    if result["status"] in _TAGS:
        whole = result.get("aborted") or result is document  # a file with nothing but a skip would count as a pass
        return "error" if whole else _TAGS[result["status"]], {"message": result.get("message", "")}
    if code := result.get("program_exit_code"):
        return "failure", {"message": f"the program failed, with exit code {code}"}
    if must_compare(document) and is_uncompared(result):
        return "error", {"message": "values were not compared"}
    return "system-out", {}


def _add_properties(element: ElementTree.Element, values: Mapping[str, object]) -> None:
    properties = ElementTree.SubElement(element, "properties")
    for name, value in values.items():
        ElementTree.SubElement(properties, "property", name=name, value=_text(str(value)))


def _case(name: str, result: Mapping[str, Any], document: Mapping[str, Any]) -> ElementTree.Element:
    case = ElementTree.Element("testcase", classname=_text(result.get("operator") or "devicesim"), name=_text(name))
    if result.get("launches"):
        _add_properties(case, {"compared": str(result["compared"]).lower()})
    body = _text("\n".join([*map(_described, result.get("findings", ())), *remarks(result)]))
    tag, attributes = _outcome(result, document)
    if attributes or body:
        ElementTree.SubElement(case, tag, {key: _text(each) for key, each in attributes.items()}).text = body
    return case


def _suites(document: Mapping[str, Any]) -> Iterator[tuple[str | None, Iterable[_Named]]]:
    """Each operator of a tree by its title, and last, under None, what belongs to none."""
    if "tree" not in (summary := document.get("summary", {})):
        yield None, itertools.chain(itemised(document), unchecked(document))
        return
    own = (each for each in itemised(document) if "title" in each[1])
    yield from itertools.groupby(own, lambda each: each[1]["title"])
    rest = [*(each for each in itemised(document) if "title" not in each[1]), *unchecked(document)]
    if rest or not document["cases"]:  # CI takes a report with no test for a broken one
        yield None, rest or [(headline(summary), {"status": "skipped"})]


def _opening(tag: str, name: str, outcomes: Counter[str]) -> str:
    counts = {"failures": outcomes["failure"], "errors": outcomes["error"], "skipped": outcomes["skipped"]}
    counted = "".join(f' {key}="{count}"' for key, count in {"tests": outcomes.total(), **counts}.items())
    return f"<{tag} name={quoteattr(_text(name))}{counted}>\n"


def _in_a_suite(element: ElementTree.Element) -> str:
    ElementTree.indent(element, level=2)
    return f"    {ElementTree.tostring(element, 'unicode')}\n"


def render(document: Mapping[str, Any]) -> Iterator[str]:
    """A suite's counts come before its cases, so it goes through those twice."""
    summary = document.get("summary", {})
    operators = {each["title"]: each for each in summary.get("operators", ()) if "audit" in each}
    counts = [Counter(_outcome(each, document)[0] for _, each in results) for _, results in _suites(document)]
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield _opening("testsuites", "devicesim", sum(counts, Counter())) if "tree" in summary else "<testsuites>\n"
    for outcomes, (title, results) in zip(counts, _suites(document), strict=True):
        yield "  " + _opening("testsuite", title or "devicesim", outcomes)
        if operator := operators.get(title):
            about = {"verdict": verdict(operator), **{name: operator[name] for name in ("judged", "compared", "audit")}}
            about |= {name: " ".join(map(str, operator[name])) for name in ("keys", "socs")}
            _add_properties(suite := ElementTree.Element("testsuite"), about)
            yield _in_a_suite(suite[0])
        yield from (_in_a_suite(_case(name, result, document)) for name, result in results)
        yield "  </testsuite>\n"
    yield "</testsuites>\n"
