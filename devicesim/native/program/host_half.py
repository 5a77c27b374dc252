"""A preprocessed source as the host runs it.

An entry keeps its signature, and gets a body that hands its arguments to devicesim. So g++ chooses the overload,
converts the arguments and instantiates the template, as it does for any call. Device functions lose their bodies.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ...findings import Where
from ..build.host_code import declarations, with_device_marks
from ..build.rewrites import with_standard_classes
from ..build.text import (
    MARK,
    USER_SOURCE,
    Edit,
    after_bracket,
    before_bracket,
    blank,
    code_only,
    edited,
    items,
    line_at,
)

INSTANCE = "devicesim_instance_"  # and the numbers of the source and of the entry: a variable in each entry's body

_FUNCTION_MARK = re.compile(r"@(global|device)\(\)@")
_HEAD_SIGN = re.compile(r"[({;=]")
_NEEDS_BODY = re.compile(r"\b(constexpr|consteval|auto)\b|@host\(|\)\s*:(?!:)")
_ENTRY_NAME = re.compile(r"\bvoid\s+(?:@\w+\([^@]*\)@\s*|__attribute__\s*\(\(.*?\)\)\s*)*([\w:]+)\s*(<[^(]*>)?\s*\(")
_PARAMETER = re.compile(r"(?s)(.*?[\s*&>.])(\w+)\s*(?:\[[^\]]*\]\s*)*")
_NO_NAME = re.compile(r"void|bool|char|short|int|long|unsigned|signed|float|double|const|volatile|__restrict(__)?")
_NO_TYPE = re.compile(r"(\s|const|volatile|struct|typename|enum)*")
_BY_NAME = re.compile(r"aclrtlaunch_(?<!\waclrtlaunch_)(\w+)")  # a leading \b would make the search slow
_LOOSE_CALL = 'extern "C" void devicesim_call_{}(const devicesim::acl::Loose* arguments, unsigned count)'


@dataclass(frozen=True)
class Entry:
    name: str
    parameters: tuple[str, ...]  # their names; a pack has one, which ends in `...`
    batch: bool
    system_workspace: int | None  # the parameter that is marked __kfc_workspace__
    where: Where


@dataclass(frozen=True)
class HostHalf:
    text: str
    entries: tuple[Entry, ...]
    has_device_code: bool


def launched_by_name(text: str) -> set[str]:
    """The entries that a source gives to ACLRT_LAUNCH_KERNEL."""
    return set(_BY_NAME.findall(text))


def host_half(text: str, number: int, by_name: Collection[str]) -> HostHalf:
    """`number` tells the program's sources apart. `by_name` are the entries that any of them launches by name."""
    start = text.find("\n", text.find(USER_SOURCE))
    own, user = text[:start], with_standard_classes(with_device_marks(text[start:]))
    code, edits, entries, done = code_only(user), list[Edit](), list[Entry](), 0
    for mark in _FUNCTION_MARK.finditer(code):
        if mark.start() < done or (opening := _body_after(code, mark.end())) is None:
            continue
        first, closing = max(code.rfind(each, 0, mark.start()) for each in ";{}") + 1, after_bracket(code, opening)
        head, done = code[first:opening], closing
        if "@global(" in head and (named := _ENTRY_NAME.search(code, first, opening)):
            entry, namings = _entry(user, code, head, named)
            cores = re.search(r"@cores\(([^@]*)\)@", head)
            instance = f"{INSTANCE}{number}_{len(entries)}"
            passed = ", ".join([f"&{instance}", cores[1] if cores else "0, 0", *entry.parameters])
            body = f"static char {instance}; devicesim::acl::Launch({passed});"
            entries.append(entry)
            edits += namings
        elif _NEEDS_BODY.search(head):
            continue
        else:
            body = "devicesim::acl::DeviceOnly();"
        edits.append(Edit(opening, closing, f"{{ {body}{blank(user[opening:closing])} }}"))
    edits += _launches(user, code)
    edits += [
        Edit(*each.span(), f"devicesim::acl::LaunchByName<devicesim_call_{each[1]}>")
        for each in _BY_NAME.finditer(code)
    ]
    declared = "".join(f"{_LOOSE_CALL.format(name)};" for name in sorted(by_name))
    whole = own + declared + edited(user, edits) + "".join(_loose_calls(text, entries, by_name))
    return HostHalf(MARK.sub(lambda mark: blank(mark[0]), whole), tuple(entries), done > 0)


def _body_after(code: str, at: int) -> int | None:
    """Its opening brace. None for a mere declaration."""
    while sign := _HEAD_SIGN.search(code, at):
        if sign[0] != "(":
            return sign.start() if sign[0] == "{" else None
        at = after_bracket(code, sign.start())
    return None


def _entry(text: str, code: str, head: str, named: re.Match[str]) -> tuple[Entry, list[Edit]]:
    """With the edits that name its unnamed parameters."""
    names, edits, workspace = list[str](), [], None
    for start, stop in items(code, named.end(), after_bracket(code, named.end() - 1) - 1):
        declared = code[start:stop].partition("=")[0]
        workspace = len(names) if "@workspace(" in declared else workspace
        found = _PARAMETER.fullmatch(MARK.sub(" ", declared))
        name = found[2] if found and not _NO_NAME.fullmatch(found[2]) and not _NO_TYPE.fullmatch(found[1]) else ""
        if not name:
            name = f"argument_{len(names) + 1}"
            edits.append(Edit(start + len(declared), start + len(declared), f" {name}"))
        names.append(name + "..." * ("..." in declared))
    name = named[1].rpartition("::")[2]
    return Entry(name, tuple(names), "@mode(1)@" in head, workspace, line_at(text, named.start(1))), edits


def _launches(text: str, code: str) -> Iterator[Edit]:
    for opening in re.finditer(r"(?<!operator)<<<", code):
        if closing := re.compile(r">>>(?=\s*\()").search(code, opening.end()):
            start = _callee(code, opening.start())
            settings, callee = text[opening.end() : closing.start()], text[start : opening.start()]
            yield Edit(start, closing.end(), f"devicesim::acl::Configure({settings}), {callee}")


def _callee(code: str, stop: int) -> int:
    """Where the expression before `<<<` begins."""

    def before_spaces(at: int) -> int:
        while at and code[at - 1].isspace():
            at -= 1
        return at

    at = before_spaces(stop)
    if code[at - 1] == ")":
        return before_bracket(code, at - 1)
    while True:
        if code[at - 1] in ">]":
            at = before_spaces(before_bracket(code, at - 1))
        while code[at - 1].isalnum() or code[at - 1] in "_.":
            at -= 1
        if code[at - 2 : at] not in ("::", "->"):
            return at
        at -= 2


def _loose_calls(text: str, entries: list[Entry], by_name: Collection[str]) -> Iterator[str]:
    for name in sorted({each.name for each in entries}.intersection(by_name)):
        found = (each for each in declarations(text) if "@global" in each.text and re.search(rf"\b{name}\b", each.text))
        call = f"devicesim::acl::CallLoosely({next(found).namespace}{name}, arguments, count);"
        yield f'\n# 1 "<entry>"\n{_LOOSE_CALL.format(name)} {{ {call} }}\n'
