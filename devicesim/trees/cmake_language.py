"""CMake's syntax, variables, conditions and generator expressions."""

import contextlib
import functools
import operator
import os
import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

_TOKEN = re.compile(r'#\[(=*)\[.*?\]\1\]|#[^\n]*|[()]|(?:"(?:\\.|[^"\\])*"|\\.|[^\s()#"\\])+', re.DOTALL)
_VARIABLE = re.compile(r"\$\{([^${}]*)\}")
_FALSE = re.compile(r"|0|OFF|NO|FALSE|N|IGNORE|(.*-)?NOTFOUND", re.IGNORECASE)
_ORDERS = {"LESS": operator.lt, "GREATER": operator.gt, "LESS_EQUAL": operator.le, "GREATER_EQUAL": operator.ge}
_TRUE = re.compile(r"[1-9][0-9]*|ON|YES|TRUE|Y", re.IGNORECASE)
_EXPRESSION = re.compile(r"\$<([^<>:]*):?([^<>]*)>")
_MOST_NESTING = 8
_LONGEST_VALUE = 1 << 20
_BLOCKS = ("if", "foreach", "while", "function", "macro")

Scope = ChainMap[str, str]  # the innermost first, and the cache last


class Statement(NamedTuple):
    name: str
    words: list[str]
    body: list["Statement"]  # of a block; each branch of an `if` is a statement of its own


@functools.lru_cache(256)
def parsed(text: str) -> list[Statement]:
    blocks: list[list[Statement]] = [[]]
    for name, words in _statements(text):
        is_branch, is_end = name in ("elseif", "else"), name.startswith("end") and name[3:] in _BLOCKS
        if (is_branch or is_end) and blocks[1:]:
            blocks.pop()
        if not is_end:
            blocks[-1].append(statement := Statement(name, words, []))
            if is_branch or name in _BLOCKS:
                blocks.append(statement.body)
    return blocks[0]


def _statements(text: str) -> Iterator[tuple[str, list[str]]]:
    name, words, depth = "", list[str](), 0
    for token in (each[0] for each in _TOKEN.finditer(text) if each[0][0] != "#"):
        inside = depth > 0
        depth = max(0, depth + (token == "(") - (token == ")"))
        if inside and depth:
            words.append(token)
        elif inside:
            yield name, words
        elif not depth:
            name, words = token.lower(), []


def expanded(words: Sequence[str], variables: Mapping[str, str]) -> list[str]:
    arguments: list[str] = []
    for word in words:
        quoted = word[0] == '"'
        text = word[1:-1] if quoted else word
        if "\\" in text:
            text = re.sub(r"\\\n|\\(.)", r"\1", text)
        for _ in range(_MOST_NESTING):
            if "${" not in text:
                break
            text = _VARIABLE.sub(lambda found: variables.get(found[1], ""), text)[:_LONGEST_VALUE]
        arguments += [text] if quoted else filter(None, text.split(";"))
    return arguments


def generated(word: str) -> str:
    """With its `$<...>` worked out, for a C++ source in the build tree."""

    def value(found: re.Match[str]) -> str:
        kind, text = found.groups()
        parts = text.split(",")
        truths = {
            "BOOL": not _FALSE.fullmatch(text),
            "NOT": text == "0",
            "AND": "0" not in parts,
            "OR": "1" in parts,
            "STREQUAL": parts[0] == parts[-1],
            "IN_LIST": parts[0] in re.split("[;\0]", parts[-1]),
            "COMPILE_LANGUAGE": "CXX" in parts or "ASC" in parts,
        }
        if kind == "IF" and len(parts) == 3:
            return parts[1 if parts[0] == "1" else 2]
        return str(int(truths[kind])) if kind in truths else text if kind in ("1", "BUILD_INTERFACE") else ""

    for _ in range(_MOST_NESTING * ("$<" in word)):
        word = _EXPRESSION.sub(value, word)
    return word


def assign(name: str, arguments: list[str], variables: Scope) -> None:
    """Does what a command does to the variables."""
    match name, arguments:
        case "set", [variable, *values] if "CACHE" in values:
            if variable not in variables or not {"FORCE", "INTERNAL"}.isdisjoint(values):
                variables[variable] = variables.maps[-1][variable] = ";".join(values[: values.index("CACHE")])
        case "set", [variable, *values, "PARENT_SCOPE"]:
            variables.maps[:2][-1][variable] = ";".join(values)
        case "set", [variable, *values]:
            variables[variable] = ";".join(values)
        case "option", [variable, _, *value]:
            variables.setdefault(variable, "".join(value))
        case "list", ["APPEND", variable, *values]:
            variables[variable] = ";".join(filter(None, [variables.get(variable), *values]))
        case "list", ["REMOVE_ITEM", variable, *values]:
            variables[variable] = ";".join(it for it in variables.get(variable, "").split(";") if it not in values)
        case "string", ["APPEND", variable, *values]:
            variables[variable] = variables.get(variable, "") + "".join(values)
        case "string", ["TOLOWER" | "TOUPPER" as how, text, variable]:
            variables[variable] = text.lower() if how == "TOLOWER" else text.upper()
        case "string", ["REGEX", "MATCH", pattern, variable, *values]:
            with contextlib.suppress(re.error):
                variables[variable] = found[0] if (found := re.search(pattern, "".join(values))) else ""
        case "get_filename_component", [variable, path, part, *_]:
            whole = os.path.normpath(os.path.join(variables.get("CMAKE_CURRENT_SOURCE_DIR", ""), path))  # noqa: PTH118
            above, _, last = path.rstrip("/").rpartition("/")
            parts = {"DIRECTORY": above, "PATH": above, "NAME": last, "NAME_WE": last.partition(".")[0]}
            variables[variable] = parts.get(part, whole if path else "")
        case "cmake_parse_arguments", [prefix, switches, single, several, *words]:
            keywords = ";".join((switches, single, several)).split(";")
            variables.update({f"{prefix}_{key}": value for key, value in _by_keyword(keywords, words).items()})


def _by_keyword(keywords: Sequence[str], words: Sequence[str]) -> dict[str, str]:
    found: dict[str, list[str]] = {"UNPARSED_ARGUMENTS": (current := [])}
    for word in words:
        if word in keywords:
            current = found[word] = []
        else:
            current.append(word)
    return {key: ";".join(values) for key, values in found.items()}


def holds(words: list[str], variables: Mapping[str, str], test: Callable[[str, str], bool]) -> bool:
    """`test` answers EXISTS and its kin. A comparison that is not known here is false."""
    while ")" in words and "(" in (head := words[: words.index(")")]):
        start = len(head) - 1 - head[::-1].index("(")
        words = [*head[:start], str(int(holds(head[start + 1 :], variables, test))), *words[len(head) + 1 :]]
    # In CMake, AND and OR bind alike, from the left.
    if joints := [at for at, word in enumerate(words) if word in ("AND", "OR")]:
        sides = holds(words[: joints[-1]], variables, test), holds(words[joints[-1] + 1 :], variables, test)
        return all(sides) if words[joints[-1]] == "AND" else any(sides)
    match words:
        case ["NOT", *rest]:
            return not holds(rest, variables, test)
        case ["DEFINED", name]:
            return test("ENV", name) if name.startswith("ENV{") else name in variables
        case ["EXISTS" | "IS_DIRECTORY" | "TARGET" | "COMMAND" as kind, name]:
            return test(kind, name)
        case [left, "STREQUAL" | "EQUAL", right]:
            return variables.get(left, left) == variables.get(right, right)
        case [left, kind, right] if kind in _ORDERS:
            try:
                return bool(_ORDERS[kind](*(float(variables.get(each, each)) for each in (left, right))))
            except ValueError:
                return False
        case [left, "IN_LIST", name]:
            return variables.get(left, left) in variables.get(name, "").split(";")
        case [left, "MATCHES", pattern]:
            try:
                return bool(re.search(pattern, variables.get(left, left)))
            except re.error:
                return False
        case [word]:
            return bool(_TRUE.fullmatch(word)) or not _FALSE.fullmatch(variables.get(word, ""))
    return False
