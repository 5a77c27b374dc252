"""Reading preprocessed C++, and editing it so that every line keeps its number."""

import re
from collections.abc import Iterable
from typing import NamedTuple

MARK = re.compile(r"@\w+\([^@]*\)@")  # what our headers make of the toolkit's keywords
USER_SOURCE = "devicesim_user_source"  # our own headers end here
LINE_MARKER = re.compile(r'^# (\d+) "(.*)"[ \d]*$', re.MULTILINE)
WORD = re.compile(r"\b[A-Za-z_]\w*")

_BRACKET = re.compile(r"[][(){}]")
_SIGN = re.compile(r"->|<<|[][(){}<>,]")
_SYSTEM_OR_LITERAL = re.compile(
    r'^# \d+ "[^\n]*" (?:\d )?3[^\n]*(?:\n(?!# \d)[^\n]*)*|^#[^\n]*'
    r"|@(?:fields|choices|struct|keyed|unsized|type)\([^@]*\)@"
    r"""|R"(\w*)\([\s\S]*?\)\1"|"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])+'""",
    re.MULTILINE,
)


class Edit(NamedTuple):
    start: int
    stop: int
    text: str


def edited(text: str, edits: Iterable[Edit]) -> str:
    """An edit that lies within an earlier one is dropped."""
    parts, done = [], 0
    for start, stop, new in sorted(edits, key=lambda each: each.start):
        if start >= done:
            parts += [text[done:start], new]
            done = stop
    return "".join([*parts, text[done:]])


def blank(text: str) -> str:
    """Nothing but its lines and its directives."""
    return "\n".join(line if line.startswith("#") else "" for line in text.split("\n"))


def code_only(source: str) -> str:
    """With spaces in place of system headers, directives and literals."""
    return _SYSTEM_OR_LITERAL.sub(lambda found: " " * len(found[0]), source)


def after_bracket(code: str, opening: int) -> int:
    """Where the text goes on after the bracket that opens there has closed."""
    depth = 0
    for found in _BRACKET.finditer(code, opening):
        depth += 1 if found[0] in "([{" else -1
        if not depth:
            return found.end()
    return len(code)


def before_bracket(code: str, closing: int) -> int:
    """Where the bracket that closes there opens. Angle brackets count only outside the others."""
    depth = angles = 0
    for at in range(closing, -1, -1):
        depth += (code[at] in ")]}") - (code[at] in "([{")
        angles += 0 if depth else (code[at] == ">") - (code[at] == "<")
        if not depth and not angles:
            return at
    return 0


def items(code: str, start: int, stop: int) -> list[tuple[int, int]]:
    """Where each item of a list of parameters begins and ends."""
    found, depth = [], 0
    for sign in _SIGN.finditer(code, start, stop):
        depth += (sign[0] in ("(", "[", "{", "<")) - (sign[0] in (")", "]", "}", ">"))
        if sign[0] == "," and not depth:
            found.append((start, sign.start()))
            start = sign.end()
    return [*found, (start, stop)] if code[start:stop].strip() not in ("", "void") else found


def line_at(text: str, offset: int) -> tuple[str, int]:
    marker = LINE_MARKER.match(text, text.rfind("\n# ", 0, offset) + 1)
    if marker is None:
        return "", 0
    return unquoted(marker[2]), int(marker[1]) + text.count("\n", marker.end() + 1, offset)


def quoted(path: str) -> str:
    """As it stands between the quotes of a line marker."""
    return path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")


def unquoted(written: str) -> str:
    return re.sub(r"\\(.)", lambda found: "\n" if found[1] == "n" else found[1], written)
