"""Which lines of a C++ source lie in a loop that no range bounds, and which of those loops poll."""

import re
from enum import IntEnum

_IGNORED = re.compile(r"//[^\n]*|/\*.*?\*/|\"(?:\\.|[^\"\\\n])*\"", re.DOTALL)
_HEAD = re.compile(r"\bwhile\s*(?=\()|\bfor\s*(?=\(\s*;\s*;)|\bdo\s*(?=\{)")
_ONCE = re.compile(r"while\s*\(\s*(0|false)\s*\)")
_CALL = re.compile(r"\b([A-Z]\w+)\s*(?:<[^;()]*>)?\s*\(")
_WAITING = re.compile(
    r"GetValue|DataCopy(Pad)?|DataCacheCleanAndInvalid|\w*(Flag|Barrier|EventID|Sync)\w*|GetTPipePtr|GetBlock\w+"
)
_CLOSERS = {"(": ")", "{": "}"}


class Loop(IntEnum):
    NONE = 0
    OPEN = 1  # `while`, `do` or `for (;;)`
    POLLING = 2  # such a loop that does nothing but read and synchronise


def _past_brackets(text: str, start: int) -> int:
    depth, opener = 0, text[start]
    for found in re.compile(f"[{opener}{_CLOSERS[opener]}]").finditer(text, start):
        depth += 1 if found[0] == opener else -1
        if not depth:
            return found.end()
    return len(text)


def loops_by_line(source: str) -> dict[int, Loop]:
    text = _IGNORED.sub(lambda found: "\n" * found[0].count("\n"), source)
    lines: dict[int, Loop] = {}
    for head in _HEAD.finditer(text):
        stop = _past_brackets(text, head.end())
        body = re.compile(r"\s*\{").match(text, stop)
        stop = _past_brackets(text, body.end() - 1) if body else text.find(";", stop) + 1 or len(text)
        loop = text[head.start() : stop]
        if not _ONCE.search(loop):
            # Without a copy or a cache invalidation a loop cannot see another block's write, so it is only a search.
            calls = _CALL.findall(loop)
            polls = all(map(_WAITING.fullmatch, calls)) and any(each.startswith("DataC") for each in calls)
            kind = Loop.POLLING if polls else Loop.OPEN
            first = text.count("\n", 0, head.start()) + 1
            for line in range(first, first + loop.count("\n") + 1):
                lines.setdefault(line, kind)
    return lines
