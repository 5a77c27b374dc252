"""The commands that a CMakeLists.txt comes to, without running CMake: variables are expanded and `if` is followed."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

_TOKEN = re.compile(r'#\[(=*)\[.*?\]\1\]|#[^\n]*|[()]|(?:"(?:\\.|[^"\\])*"|\\.|[^\s()#"\\])+', re.DOTALL)
_VARIABLE = re.compile(r"\$\{([^${}]*)\}")
_FALSE = re.compile(r"|0|OFF|NO|FALSE|N|IGNORE|(.*-)?NOTFOUND", re.IGNORECASE)
_TRUE = re.compile(r"[1-9][0-9]*|ON|YES|TRUE|Y", re.IGNORECASE)
_MOST_NESTING = 8


@dataclass(frozen=True)
class Command:
    name: str  # in lower case
    arguments: tuple[str, ...]

    def after(self, *keywords: str) -> list[str]:
        """The arguments between one of these keywords and the next word in capitals."""
        found, wanted = [], False
        for word in self.arguments:
            if re.fullmatch(r"[A-Z][A-Z_]{3,}", word) and word not in ("TRUE", "FALSE"):
                wanted = word in keywords
            elif wanted:
                found.append(word)
        return found


Statement = tuple[str, list[str]]


def commands(text: str, variables: dict[str, str], macros: dict[str, list[Statement]] | None = None) -> Iterator[Command]:
    """Those that would run. `variables` follows `set`, `option` and `list(APPEND)`; one that it lacks is empty.

    If there is `macros`, it collects macros and functions, and the call of one is followed by its commands.
    """
    return _run(_statements(text), variables, macros)


def _run(
    statements: Iterator[Statement], variables: dict[str, str], macros: dict[str, list[Statement]] | None
) -> Iterator[Command]:
    blocks: list[tuple[bool, bool]] = []  # for each that is open: whether it runs, and whether a branch of it has
    for name, words in statements:
        arguments, reached = _expanded(words, variables), all(runs for runs, _ in blocks)
        if name in ("function", "macro"):
            body = list(itertools.takewhile(lambda each, end=f"end{name}": each[0] != end, statements))  # type: ignore[misc]
            if macros is not None and arguments and reached:
                macros[arguments[0].lower()] = [(name, arguments[1:]), *body]
        elif name == "if":
            blocks.append((runs := _holds(arguments, variables), runs))
        elif name in ("elseif", "else") and blocks:
            runs = not blocks[-1][1] and (name == "else" or _holds(arguments, variables))
            blocks[-1] = runs, runs or blocks[-1][1]
        elif name == "endif":
            del blocks[-1:]
        elif reached:
            _assign(name, arguments, variables)
            yield Command(name, tuple(arguments))
            if macros and name in macros:
                yield from _call(name, arguments, variables, macros)


def _call(
    name: str, arguments: list[str], variables: dict[str, str], macros: dict[str, list[Statement]]
) -> Iterator[Command]:
    """A call of itself is not followed."""
    (kind, parameters), *body = macros[name]
    scope = variables if kind == "macro" else dict(variables)
    scope |= dict(zip(parameters, arguments, strict=False))
    scope |= {"ARGV": ";".join(arguments), "ARGN": ";".join(arguments[len(parameters) :])}
    return _run(iter(body), scope, {other: each for other, each in macros.items() if other != name})


def _statements(text: str) -> Iterator[Statement]:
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


def _expanded(words: Sequence[str], variables: Mapping[str, str]) -> list[str]:
    arguments: list[str] = []
    for word in words:
        quoted = word[0] == '"'
        text = re.sub(r"\\\n|\\(.)", r"\1", word[1:-1] if quoted else word)
        for _ in range(_MOST_NESTING):
            text = _VARIABLE.sub(lambda found: variables.get(found[1], ""), text)
        arguments += [text] if quoted else filter(None, text.split(";"))
    return arguments


def _assign(name: str, arguments: list[str], variables: dict[str, str]) -> None:
    match name, arguments:
        case "set", [variable, *values, "FORCE"] if "CACHE" in values:
            variables[variable] = ";".join(values[: values.index("CACHE")])
        case "set", [variable, *values] if "CACHE" in values:
            variables.setdefault(variable, ";".join(values[: values.index("CACHE")]))
        case "set", [variable, *values]:
            variables[variable] = ";".join(each for each in values if each != "PARENT_SCOPE")
        case "option", [variable, _, *value]:
            variables.setdefault(variable, "".join(value))
        case "list", ["APPEND", variable, *values]:
            variables[variable] = ";".join(filter(None, [variables.get(variable), *values]))
        case "string", ["APPEND", variable, *values]:
            variables[variable] = variables.get(variable, "") + "".join(values)
        case "string", ["REGEX", "MATCH", pattern, variable, *values]:
            with contextlib.suppress(re.error):
                variables[variable] = found[0] if (found := re.search(pattern, "".join(values))) else ""


def _holds(words: list[str], variables: Mapping[str, str]) -> bool:
    """A test that is not known here, such as TARGET, is false."""
    while ")" in words and "(" in (head := words[: words.index(")")]):
        start = len(head) - 1 - head[::-1].index("(")
        words = [*head[:start], str(int(_holds(head[start + 1 :], variables))), *words[len(head) + 1 :]]
    # In CMake, AND and OR bind alike, from the left.
    if joints := [at for at, word in enumerate(words) if word in ("AND", "OR")]:
        sides = _holds(words[: joints[-1]], variables), _holds(words[joints[-1] + 1 :], variables)
        return all(sides) if words[joints[-1]] == "AND" else any(sides)
    match words:
        case ["NOT", *rest]:
            return not _holds(rest, variables)
        case ["DEFINED", name]:
            return name in variables
        case [left, "STREQUAL" | "EQUAL", right]:
            return variables.get(left, left) == variables.get(right, right)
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
