"""Assertions that do not compile.

A build for a device drops ASSERT and ASCENDC_ASSERT unread, so they may name what exists only in a debug build.
"""

import re
from collections.abc import Callable

from .text import LINE_MARKER, unquoted
from .workshop import CompileError

# As kernel/assertions.h expands them, always on one line.
_ASSERTION = re.compile(r'do \{ using devicesim_assertion = void;.*?; \} while \(!"devicesim_assertion"\)')
_BLAMED = re.compile(r"^(.+?):(\d+):(?:\d+:)? +(?:error:|required from here)", re.MULTILINE)


def droppable(statements: str) -> str:
    """Statements of our own that are left out in the same way. They need a line to themselves."""
    return f'do {{ using devicesim_assertion = void; {statements}; }} while (!"devicesim_assertion")'


def compile_leniently(source: str, run_compiler: Callable[[str], object]) -> None:
    """Compiles a preprocessed source, without those of its assertions that would stop it."""
    try:
        run_compiler(source)
    except CompileError as error:
        rest = _without_blamed(source, str(error))
        if rest == source:
            raise
        compile_leniently(rest, run_compiler)


def _without_blamed(source: str, errors: str) -> str:
    blamed = {(file, int(number)) for file, number in _BLAMED.findall(errors)}
    lines, file, number = source.split("\n"), "", 0
    for at, line in enumerate(lines):
        if marker := LINE_MARKER.match(line):
            file, number = unquoted(marker[2]), int(marker[1])
            continue
        if (file, number) in blamed:
            lines[at] = _ASSERTION.sub("", line)
        number += 1
    return "\n".join(lines)
