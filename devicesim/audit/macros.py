"""Macro expansion that keeps every line where it was."""

import re
import string
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..errors import UnsupportedError

WORD = re.compile(r"[A-Za-z_]\w*")
_DEFINITION = re.compile(r"(\w+)(?:\(([^)]*)\))?(.*)", re.DOTALL)
_BRACKET = re.compile(r"[(),]")
_OPENING = re.compile(r"\s*\(")
_PARAMETER = re.compile(r"(?<!#)#\s*(\w+)|\w+")
_PASTE = re.compile(r"\s*##\s*")
_IN_WORD = frozenset(string.ascii_letters + string.digits + "_")
_ONLY_WORDS = bytes(code if chr(code) in _IN_WORD else ord(" ") for code in range(256))
_MOST_DEPTH = 24
_MOST_GROWTH = 4 << 20


@dataclass(frozen=True)
class Macro:
    parameters: tuple[str, ...] | None
    body: str
    sure: bool = True  # no undecided #if surrounds it


def words_of(text: str) -> frozenset[str]:
    """Names and numbers. It is several times quicker than a regular expression."""
    return frozenset(text.encode(errors="replace").translate(_ONLY_WORDS).decode().split())


def _uses(text: str, name: str) -> Iterator[tuple[int, str]]:
    start = text.find(name)
    while start >= 0:
        end = start + len(name)
        if text[start - 1 : start] not in _IN_WORD and text[end : end + 1] not in _IN_WORD:
            yield start, name
        start = text.find(name, end)


def definition(text: str, sure: bool = True) -> tuple[str, Macro]:
    """`text` follows #define."""
    match = _DEFINITION.match(text)
    if not match:
        return "", Macro(None, "")
    names = None if match[2] is None else tuple(name.strip() for name in match[2].split(","))
    return match[1], Macro(names, " ".join(match[3].split()), sure)


def arguments(text: str, start: int) -> tuple[list[str], int] | None:
    """Those of the call whose bracket follows `start`, and where it ends."""
    opening = _OPENING.match(text, start)
    if not opening:
        return None
    found, depth, first = [], 0, opening.end()
    for mark in _BRACKET.finditer(text, first):
        if depth == 0 and mark[0] != "(":
            found.append(" ".join(text[first : mark.start()].split()))
            first = mark.end()
            if mark[0] == ")":
                return found, first
        elif mark[0] != ",":
            depth += 1 if mark[0] == "(" else -1
    return None


def _substituted(macro: Macro, given: list[str]) -> str:
    if not macro.body:
        return ""
    names = macro.parameters or ()
    values = dict(zip(names, given, strict=False))
    if names and names[-1].endswith("..."):
        values[names[-1][:-3].strip() or "__VA_ARGS__"] = ", ".join(given[len(names) - 1 :])
    body = _PARAMETER.sub(lambda word: f'"{word[1]}"' if word[1] else values.get(word[0], word[0]), macro.body)
    return re.sub(r",\s*(?=[)>])", "", _PASTE.sub("", body)) if "#" in body or "__VA_ARGS__" in values else body


def expand(text: str, macros: Mapping[str, Macro], words: frozenset[str] | None = None) -> str:
    """`words` are those of the text, if they are at hand."""
    budget = _MOST_GROWTH

    def expanded(text: str, words: frozenset[str], hidden: tuple[str, ...]) -> str:
        nonlocal budget
        parts, done = [], 0
        for start, name in sorted([use for each in macros.keys() & words for use in _uses(text, each)]):
            if start < done or name in hidden or len(hidden) > _MOST_DEPTH:
                continue
            macro, end = macros[name], start + len(name)
            if macro.parameters is None:
                body = macro.body
            elif call := arguments(text, end):
                body, end = _substituted(macro, call[0]), call[1]
            else:
                continue
            budget -= len(body) + 16
            if budget < 0:
                raise UnsupportedError(f"the macro {name} expands to more than {_MOST_GROWTH >> 20} MiB")
            lines = "\n" * text.count("\n", start, end)
            parts += [text[done:start], body and expanded(body, words_of(body), (*hidden, name)), lines]
            done = end
        return "".join(parts) + text[done:]

    return expanded(text, words or words_of(text), ())
