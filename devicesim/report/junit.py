"""JUnit XML: one test case per result."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any
from xml.etree import ElementTree

from .formats import is_uncompared, itemised, must_compare, remarks, unchecked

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


def render(document: Mapping[str, Any]) -> str:
    suite, tags = ElementTree.Element("testsuite", name="devicesim"), Counter[str]()
    for name, result in [*itemised(document), *unchecked(document)]:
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
    counts = {"tests": len(suite), "failures": tags["failure"], "errors": tags["error"], "skipped": tags["skipped"]}
    suite.attrib.update({name: str(count) for name, count in counts.items()})
    (suites := ElementTree.Element("testsuites")).append(suite)
    ElementTree.indent(suites)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(suites, "unicode") + "\n"
