"""The commands that a CMakeLists.txt comes to, without running CMake. What is not known here is empty, or false."""

import contextlib
import itertools
import os
import re
from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import dependencies
from ..files import decoded
from .cmake_language import Scope, Statement, assign, expanded, generated, holds, parsed

FILE_LIMIT = 16 << 20
_MOST_DEPTH = 40
_MOST_STATEMENTS = 200_000


@dataclass(frozen=True)
class Command:
    name: str  # in lower case
    arguments: tuple[str, ...]
    file: Path = Path()  # where it is written
    folder: Path = Path()  # of the CMakeLists.txt that it runs for

    @property
    def words(self) -> list[str]:
        """The arguments with their generator expressions worked out. One of those may span several."""
        return [word for word in re.split("[\0;]", generated("\0".join(self.arguments))) if word]

    def after(self, *keywords: str) -> list[str]:
        """The arguments between one of these keywords and the next word in capitals."""
        found, wanted = [], False
        for word in self.arguments:
            if re.fullmatch(r"[A-Z][A-Z_]{3,}", word) and word not in ("TRUE", "FALSE"):
                wanted = word in keywords
            elif wanted:
                found.append(word)
        return found


class _Leave(Exception):
    """`return`, `break` or `continue`."""


def commands(text: str, variables: dict[str, str], reader: "Reader | None" = None) -> Iterator[Command]:
    """Those of one text. `variables` follows what they set, and `reader` keeps its functions and macros."""
    return (reader or Reader()).run(text, ChainMap(variables), Path())


class Reader:
    """Follows conditions, loops, and the functions and macros that it has met.

    With `top` it also follows `include` and sees the files under that folder. It lists only those under `listed`,
    so that one operator's options do not rest on which others there are. `opaque` functions are not entered.
    """

    def __init__(self, top: Path | None = None, listed: Path | None = None, opaque: Sequence[str] = ()) -> None:
        self._top, self._listed, self._opaque = top, listed, opaque
        self._routines: dict[str, tuple[Statement, Path]] = {}
        self._targets: set[str] = set()
        self._left = _MOST_STATEMENTS

    def folder(self, folder: Path, scope: Scope) -> Iterator[Command]:
        """Those of its CMakeLists.txt, if it has one."""
        scope["CMAKE_CURRENT_SOURCE_DIR"] = str(folder)
        return self._file(folder / "CMakeLists.txt", scope, 0)

    def run(self, text: str, scope: Scope, file: Path, depth: int = 0) -> Iterator[Command]:
        with contextlib.suppress(_Leave):
            yield from self._block(parsed(text), scope, file, depth)

    def _file(self, file: Path, scope: Scope, depth: int) -> Iterator[Command]:
        if self._exists(str(file)) and file.is_file():
            outer, scope["CMAKE_CURRENT_LIST_DIR"] = scope.get("CMAKE_CURRENT_LIST_DIR", ""), str(file.parent)
            yield from self.run(decoded(dependencies.read(file, FILE_LIMIT)), scope, file, depth)
            scope["CMAKE_CURRENT_LIST_DIR"] = outer

    def _exists(self, path: str) -> bool:
        place = Path(os.path.normpath(path))
        return bool(self._top and place.is_relative_to(self._top) and dependencies.exists(place))

    def _test(self, kind: str, name: str) -> bool:
        if kind in ("TARGET", "COMMAND"):
            return name in self._targets if kind == "TARGET" else name.lower() in self._routines
        return kind != "ENV" and self._exists(name)

    def _block(self, block: Sequence[Statement], scope: Scope, file: Path, depth: int) -> Iterator[Command]:
        taken = False  # whether a branch of the present `if` has run
        for each in block if depth < _MOST_DEPTH else ():
            self._left -= 1
            if self._left < 0:
                return
            arguments = expanded(each.words, scope)
            if each.name in ("if", "elseif", "else"):
                taken &= each.name != "if"
                if not taken and (taken := each.name == "else" or holds(arguments, scope, self._test)):
                    yield from self._block(each.body, scope, file, depth + 1)
            elif each.name in ("function", "macro") and arguments:
                self._routines[arguments[0].lower()] = each, file
            elif each.name == "foreach" and arguments:
                yield from self._loop(each, arguments, scope, file, depth + 1)
            elif each.name in ("return", "break", "continue"):
                raise _Leave(each.name)
            else:
                yield from self._command(each.name, arguments, scope, file, depth + 1)

    def _loop(self, loop: Statement, words: list[str], scope: Scope, file: Path, depth: int) -> Iterator[Command]:
        match words[1:]:
            case ["IN", "LISTS", *names]:
                items = [item for name in names for item in scope.get(name, "").split(";") if item]
            case ["RANGE", *bounds]:
                first, last = [0, 0, *(int(each) for each in bounds[:2] if re.fullmatch(r"[0-9]{1,3}", each))][-2:]
                items = [*map(str, range(first, last + 1))]
            case ["IN", "ITEMS", *items] | [*items]:
                pass
        for item in items:
            scope[words[0]] = item
            try:
                yield from self._block(loop.body, scope, file, depth)
            except _Leave as leave:
                if leave.args == ("return",):
                    raise
                if leave.args == ("break",):
                    break

    def _command(self, name: str, arguments: list[str], scope: Scope, file: Path, depth: int) -> Iterator[Command]:
        here = Path(scope.get("CMAKE_CURRENT_SOURCE_DIR", ""))
        assign(name, arguments, scope)
        match name, arguments:
            case "file", ["GLOB" | "GLOB_RECURSE" as kind, variable, *patterns] if self._top:
                found = (self._matching(here / each, kind == "GLOB_RECURSE") for each in patterns)
                scope[variable] = "" if "RELATIVE" in patterns else ";".join(map(str, itertools.chain(*found)))
            case "add_library" | "npu_op_library", [target, *_]:
                self._targets.add(target)
        yield Command(name, tuple(arguments), file, here)
        if name == "include" and arguments:
            yield from self._file(Path(os.path.normpath(here / arguments[0])), scope, depth)
        elif name in self._routines and name not in self._opaque:
            yield from self._call(*self._routines[name], arguments, scope, depth)

    def _matching(self, pattern: Path, recursive: bool) -> list[Path]:
        pattern = Path(os.path.normpath(pattern))
        if not self._listed or not pattern.parent.is_relative_to(self._listed) or "*" not in pattern.name:
            return []
        return globbed(self._listed, pattern, recursive)

    def _call(self, routine: Statement, file: Path, given: list[str], scope: Scope, depth: int) -> Iterator[Command]:
        names = routine.words[1:]
        inner = scope.new_child() if routine.name == "function" else scope
        inner.update(zip(names, given, strict=False))
        inner.update({f"ARGV{at}": each for at, each in enumerate(given)})
        inner.update(ARGN=";".join(given[len(names) :]), ARGV=";".join(given), ARGC=str(len(given)))
        with contextlib.suppress(_Leave):
            yield from self._block(routine.body, inner, file, depth)


def globbed(folder: Path, pattern: Path, recursive: bool) -> list[Path]:
    """What `file(GLOB)` or `file(GLOB_RECURSE)` finds for a pattern within the folder. In CMake `**` is only `*`."""
    *parents, name = (re.sub(r"\*+", "*", part) for part in (*pattern.parent.relative_to(folder).parts, pattern.name))
    return dependencies.listing(folder, "/".join([*parents, *["**"] * recursive, name]))
