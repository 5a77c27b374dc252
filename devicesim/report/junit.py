"""JUnit XML: one test case per result."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any
from xml.etree import ElementTree

from .formats import itemised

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


def render(document: Mapping[str, Any]) -> str:
    suite, tags = ElementTree.Element("testsuite", name="devicesim"), Counter[str]()
    for name, result in itemised(document):
        case = ElementTree.SubElement(
            suite, "testcase", classname=_text(result.get("operator") or "devicesim"), name=_text(name)
        )
        findings = result.get("findings", ())
        errors = [each for each in findings if each["severity"] == "error"]
        body = _text("\n".join(map(_described, findings)))
        if errors:
            ElementTree.SubElement(
                case, "failure", type=errors[0]["kind"], message=_text(errors[0]["message"])
            ).text = body
        elif result["status"] in _TAGS:
            tag = "error" if result.get("aborted") else _TAGS[result["status"]]
            ElementTree.SubElement(case, tag, message=_text(result.get("message", "")))
        elif code := result.get("program_exit_code"):
            ElementTree.SubElement(case, "failure", message=f"the program failed, with exit code {code}").text = body
        elif findings:
            ElementTree.SubElement(case, "system-out").text = body
        tags.update(child.tag for child in case)
    counts = {"tests": len(suite), "failures": tags["failure"], "errors": tags["error"], "skipped": tags["skipped"]}
    suite.attrib.update({name: str(count) for name, count in counts.items()})
    (suites := ElementTree.Element("testsuites")).append(suite)
    ElementTree.indent(suites)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(suites, "unicode") + "\n"
