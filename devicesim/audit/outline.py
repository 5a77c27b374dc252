"""A file without the bodies of its functions. Most are never entered, and parsing is the dearest step."""

import re

_OPENING = re.compile(r"\)\s*(?:(?:const|override|final|noexcept)\s*)*\{(?!\})")
_BRACE = re.compile(r"[{}]")


def outline(text: str) -> tuple[str, dict[int, str]]:
    """The text with its lines unchanged, and by the byte of its opening brace there, each body that was emptied.

    A brace after a bracket need not start a function. The caller checks that each did.
    """
    parts, bodies, done, size = [], {}, 0, 0
    while (opening := _OPENING.search(text, done)) and (end := _closing(text, opening.end())):
        head, body = text[done : opening.end() - 1], text[opening.end() - 1 : end]
        size += len(head.encode(errors="replace"))
        bodies[size] = body
        parts += [head, "{" + "\n" * body.count("\n") + "}"]
        size += len(parts[-1])
        done = end
    return "".join(parts) + text[done:], bodies


def _closing(text: str, start: int) -> int | None:
    depth = 1
    for brace in _BRACE.finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.end()
    return None
