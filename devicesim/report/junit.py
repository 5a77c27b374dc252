"""JUnit XML: one test case per result, and for a tree one suite per operator."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any
from xml.etree import ElementTree

from .formats import is_uncompared, itemised, must_compare, remarks, unchecked
from .tree_text import headline, verdict

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A case without a verdict must not look like a pass.
_TAGS = {"invalid": "error", "failed": "error", "unsupported": "skipped", "skipped": "skipped"}


def _text(text: str) -> str:
    return _NOT_XML.sub(lambda match: ascii(match.group())[1:-1], text)


def _described(finding: Mapping[str, Any]) -> str:
    sites = [f"{site['file']}:{site['line']}" for site in finding["sites"]]
    advice = [f"{label}: {finding[label]}" for label in ("fix", "again") if finding.get(label)]
    heading = f"{finding['severity']}: {finding['kind']}: {finding['message']}"
    return "\n  ".join([heading, *finding.get("details", ()), *sites, *advice])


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


def _suite(
    title: str,
    results: Iterable[tuple[str, Mapping[str, Any]]],
    document: Mapping[str, Any],
    about: Mapping[str, object] | None = None,
) -> ElementTree.Element:
    suite, tags = ElementTree.Element("testsuite", name=_text(title)), Counter[str]()
    if about:
        properties = ElementTree.SubElement(suite, "properties")
        for name, value in about.items():
            ElementTree.SubElement(properties, "property", name=name, value=_text(str(value)))
    for name, result in results:
        case = ElementTree.SubElement(
            suite, "testcase", classname=_text(result.get("operator") or "devicesim"), name=_text(name)
        )
        if result.get("launches"):
            properties = ElementTree.SubElement(case, "properties")
            ElementTree.SubElement(properties, "property", name="compared", value=str(result["compared"]).lower())
        body = _text("\n".join([*map(_described, result.get("findings", ())), *remarks(result)]))
        tag, attributes = _outcome(result, document)
        if attributes or body:
            ElementTree.SubElement(case, tag, {key: _text(each) for key, each in attributes.items()}).text = body
        tags.update(child.tag for child in case)
    counts = {"failures": tags["failure"], "errors": tags["error"], "skipped": tags["skipped"]}
    suite.attrib.update(
        {name: str(count) for name, count in {"tests": len(suite.findall("testcase")), **counts}.items()}
    )
    return suite


def _by_operator(document: Mapping[str, Any]) -> ElementTree.Element:
    summary, results = document["summary"], defaultdict(list)
    for name, result in itemised(document) if document["cases"] else ():
        results[result.get("title")].append((name, result))
    suites = ElementTree.Element("testsuites", name="devicesim")
    for operator in (each for each in summary["operators"] if "audit" in each):
        about = {"verdict": verdict(operator), **{name: operator[name] for name in ("judged", "compared", "audit")}}
        about |= {name: " ".join(map(str, operator[name])) for name in ("keys", "socs")}
        suites.append(_suite(operator["title"], results.pop(operator["title"], []), document, about))
    rest = [*results[None], *unchecked(document)]
    if rest or not len(suites):  # CI takes a report with no test for a broken one
        suites.append(_suite("devicesim", rest or [(headline(summary), {"status": "skipped"})], document))
    for name in ("tests", "failures", "errors", "skipped"):
        suites.set(name, str(sum(int(each.attrib[name]) for each in suites)))
    return suites


def render(document: Mapping[str, Any]) -> str:
    if "tree" in document.get("summary", ()):
        suites = _by_operator(document)
    else:
        suites = ElementTree.Element("testsuites")
        suites.append(_suite("devicesim", [*itemised(document), *unchecked(document)], document))
    ElementTree.indent(suites)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(suites, "unicode") + "\n"
