"""`template <>` inside a class, which the toolkit's compiler takes and g++ does not. It gets a constraint."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .text import MARK, Edit, after_bracket, blank, code_only, edited, items

_EXPLICIT = r"template(?<!\wtemplate)\s*<\s*>"  # a leading \b would make the search slow
_SIGN = re.compile(rf"(\bnamespace\b[^;{{}}()=]*|\bextern\s+)?\{{|\}}|{_EXPLICIT}")
_SPECIALISED = re.compile(
    r"([^;{}]*?)(\boperator\s*\(\s*\)|\b\w+)\s*<((?:[^;{}<>]|<[^;{}<>]*>)*)>(?=\s*[({]|\s*:(?!:))"
)
_PARAMETER = re.compile(r"(?s)\s*(.*?)\b(\w+)\s*(=.*)?")


class _Parameter(NamedTuple):
    kind: str
    name: str
    default: str | None  # with its `=`

    def equals(self, argument: str) -> str:
        is_type = self.kind.strip() in ("class", "typename")
        return f"__is_same({self.name}, {argument})" if is_type else f"({self.name} == ({argument}))"


def with_constraints(text: str) -> str:
    if not re.search(_EXPLICIT, text):
        return text
    code = MARK.sub(lambda mark: " " * len(mark[0]), code_only(text))
    return edited(text, dict.fromkeys(_edits(code, text))) if re.search(_EXPLICIT, code) else text


def _edits(code: str, text: str) -> Iterator[Edit]:
    scopes: list[int | None] = []  # where each that is open begins, or None for a namespace
    for sign in _SIGN.finditer(code):
        if sign[0][-1] == "{":
            scopes.append(None if sign[1] else sign.end())
        elif sign[0] == "}":
            del scopes[-1:]
        elif scopes and scopes[-1] is not None and (found := _SPECIALISED.match(code, sign.end())):
            yield from _constrained(code, text, scopes[-1], sign, found)


def _constrained(code: str, text: str, scope: int, head: re.Match[str], found: re.Match[str]) -> Iterator[Edit]:
    """One that leaves an argument to be deduced stays as it is, and does not compile."""
    name, arguments = re.sub(r"([()])", r"\\s*\\\1", "".join(found[2].split())), _listed(code, *found.span(3))
    primary = re.compile(rf"\btemplate\s*<((?:[^;{{}}<>]|<[^;{{}}<>]*>)+)>[^;{{}}]*?\b{name}\s*(?=[({{;:])")
    for earlier in reversed(list(primary.finditer(code, scope, head.start()))):
        declared = [_PARAMETER.fullmatch(each) for each in _listed(code, *earlier.span(1))]
        parameters = [_Parameter(*each.groups()) for each in declared if each]
        if len(parameters) == len(arguments):
            break
    else:
        return
    lines = blank(text[slice(*head.span())])
    if re.search(r"\b(struct|class)\s*$", found[1]):  # with one more parameter it is a partial specialisation
        yield Edit(earlier.end(1), earlier.end(1), ", class = void")
        yield Edit(*head.span(), f"template <class Unused_>{lines}")
        yield Edit(found.end(3), found.end(3), ", Unused_")
        return
    pairs = list(zip(parameters, arguments, strict=True))
    # What the primary deduces from a call, this one cannot, so it is the default.
    deduced = set(re.findall(r"\w+", code[earlier.end() : after_bracket(code, earlier.end())]))
    heads = (
        f"{each.kind} {each.name} {f'= {argument}' if each.name in deduced else each.default or ''}"
        for each, argument in pairs
    )
    condition = " && ".join(each.equals(argument) for each, argument in pairs)
    yield Edit(*head.span(), f"template <{', '.join(heads)}> requires({condition}){lines}")
    yield Edit(found.end(2), found.end(), blank(text[found.end(2) : found.end()]))


def _listed(code: str, start: int, stop: int) -> list[str]:
    return [" ".join(code[slice(*each)].split()) for each in items(code, start, stop)] or code[start:stop].split()
