"""Sources are C++17, where a class with only `Name() = default;` is an aggregate. In our C++20 that line must go."""

import re
from collections.abc import Iterator

from .text import Edit, after_bracket, blank, code_only, edited

_DEFAULTED = re.compile(r"\(\s*\)\s*=\s*default\s*;")
_NAME = re.compile(r"(?<![~\w])(\w+)\s*$")
_LONGEST_NAME = 200


def with_aggregates(text: str) -> str:
    return edited(text, _edits(code_only(text), text)) if _DEFAULTED.search(text) else text


def _edits(code: str, text: str) -> Iterator[Edit]:
    for defaulted in _DEFAULTED.finditer(code):
        if not (name := _NAME.search(code, max(0, defaulted.start() - _LONGEST_NAME), defaulted.start())):
            continue
        head = max(
            code.rfind(f"{kind} {name[1]}{end}", 0, name.start()) for kind in ("struct", "class") for end in " \n{:"
        )
        opening = code.find("{", head)
        body = code[opening : after_bracket(code, opening)]
        if (
            head >= 0
            and opening + len(body) > name.start()
            and len(re.findall(rf"(?<![~\w]){name[1]}\s*\(", body)) == 1
        ):
            start = max(code.rfind(each, 0, name.start()) for each in ";{}:") + 1
            yield Edit(start, defaulted.end(), blank(text[start : defaulted.end()]))
