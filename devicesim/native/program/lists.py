"""A program's CMakeLists.txt, read as CMake would on a machine that has the toolkit."""

import ast
import contextlib
import operator
import os
import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ... import dependencies
from ...trees.build_files import is_project
from ...trees.cmake import Command, Reader, globbed
from ...trees.cmake_language import Scope, holds
from ...trees.operator_folder import text_of

LISTS = "CMakeLists.txt"

_BUILD = "/$build"  # stands for the folder that CMake would build in
_OF_THE_TOOLKIT = re.compile(r"(?i)ascend|cann|tikcpp|bisheng|ccec|toolkit")
_GLOB_OPTIONS = ("CONFIGURE_DEPENDS", "FOLLOW_SYMLINKS", "LIST_DIRECTORIES", "true", "false")
_ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda left, right: int(left / right),
    ast.Mod: operator.mod,
    ast.LShift: lambda left, right: left << min(right, 64),
    ast.RShift: operator.rshift,
}


@dataclass(frozen=True)
class Lists:
    own: list[Command]  # of the folder and of those that it adds
    inherited: list[Command]  # of the folders above it
    variables: Mapping[str, str]
    headers: Mapping[str, str]  # the texts that configure_file makes, by the names that sources may know them by


def read(folder: Path, given: Mapping[str, str]) -> Lists:
    *outer, _ = chain = _enclosing(folder)
    variables = {**given, **dict.fromkeys(("CMAKE_SOURCE_DIR", "PROJECT_SOURCE_DIR"), str(chain[0]))}
    variables |= dict.fromkeys(("CMAKE_BINARY_DIR", "CMAKE_CURRENT_BINARY_DIR", "PROJECT_BINARY_DIR"), _BUILD)
    reader, scope = _ProgramReader(chain[0], folder), ChainMap(variables)
    inherited = [each for parent in outer for each in reader.folder(parent, scope)]
    return Lists(list(reader.folder(folder, scope)), inherited, variables, reader.headers)


def _enclosing(folder: Path) -> list[Path]:
    """A list without `project` is part of the nearest above it that has one, and inherits its options and macros."""
    chain: list[Path] = []
    for each in (folder, *folder.resolve().parents):
        if not dependencies.exists(each / LISTS):
            break
        chain.insert(0, each)
        if is_project(each):
            return chain
    return [folder]


class _ProgramReader(Reader):
    """It enters the subdirectories of `own`, and no others."""

    def __init__(self, project: Path, own: Path) -> None:
        super().__init__()
        self._project, self._entered = project, {own}
        self.headers: dict[str, str] = {}

    def _exists(self, path: str) -> bool:
        return not self._is_toolkits(path) and dependencies.exists(Path(os.path.normpath(path)))

    def _is_toolkits(self, path: str) -> bool:
        return not Path(path).is_relative_to(self._project) and bool(_OF_THE_TOOLKIT.search(path))

    def _test(self, kind: str, name: str) -> bool:
        return (kind in ("EXISTS", "IS_DIRECTORY", "ENV") and self._is_toolkits(name)) or super()._test(kind, name)

    def _command(self, name: str, arguments: list[str], scope: Scope, file: Path, depth: int) -> Iterator[Command]:
        here = Path(scope["CMAKE_CURRENT_SOURCE_DIR"])
        yield from super()._command(name, arguments, scope, file, depth)
        match name, arguments:
            case "file", ["GLOB" | "GLOB_RECURSE" as kind, variable, *words]:
                patterns = (here / each for each in words if each not in _GLOB_OPTIONS and "$" not in each)
                found = (path for each in patterns for path in self._globbed(each, kind == "GLOB_RECURSE"))
                scope[variable] = ";".join(map(str, found))
            case "aux_source_directory", [place, variable]:
                found = (path for each in ("*.cc", "*.cpp") for path in self._globbed(here / place / each, False))
                scope[variable] = ";".join(filter(None, [scope.get(variable), *map(str, found)]))
            case "find_package", [package, *_] if package == "ASC" or _OF_THE_TOOLKIT.search(package):
                scope[f"{package}_FOUND"] = "TRUE"
            case "find_program" | "find_library" | "find_path" | "find_file", [variable, *words]:
                if _OF_THE_TOOLKIT.search(" ".join([variable, *words])):
                    scope.setdefault(variable, "$ENV{ASCEND_HOME_PATH}")
            case "math", ["EXPR", variable, expression, *_]:
                with contextlib.suppress(SyntaxError, ValueError, ArithmeticError, RecursionError):
                    scope[variable] = str(_worked_out(ast.parse(expression.strip(), mode="eval").body))
            case "configure_file", [template, product, *_] if product.endswith((".h", ".hpp")):
                if self._exists(str(here / template)):
                    parts = Path(product.removeprefix(_BUILD)).parts
                    names = ("/".join(parts[at:]) for at in range(len(parts)) if not {"/", ".."} & {*parts[at:]})
                    self.headers |= dict.fromkeys(names, _configured(text_of(here / template), scope))
            case "add_subdirectory", [place, *_] if here in self._entered:
                if (inner := Path(os.path.normpath(here / place))) not in self._entered:
                    self._entered.add(inner)
                    yield from self.folder(inner, scope.new_child())

    def _globbed(self, pattern: Path, recursive: bool) -> list[Path]:
        if self._project not in pattern.parents:
            return []  # what lies under a variable that is not known here, which may be the whole machine
        fixed = next(each for each in pattern.parents if not re.search(r"[*?[]", str(each.relative_to(self._project))))
        return globbed(fixed, pattern, recursive)


def _worked_out(node: ast.expr) -> int:
    match node:
        case ast.Constant(int(value)):
            return value
        case ast.UnaryOp(ast.USub(), operand):
            return -_worked_out(operand)
        case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
            return int(_ARITHMETIC[type(sign)](_worked_out(left), _worked_out(right)))
    raise ValueError


def _configured(text: str, scope: Scope) -> str:
    def defined(line: re.Match[str]) -> str:
        as_digit, name, rest = line.groups()
        is_set = holds([name], scope, lambda *_: False)
        return f"#define {name} {int(is_set)}" if as_digit else f"#define {name}{rest}" * is_set

    text = re.sub(r"#[ \t]*cmakedefine(01)?[ \t]+(\w+)(.*)", defined, text)
    return re.sub(r"@(\w+)@|\$\{(\w+)\}", lambda found: scope.get(found[1] or found[2], ""), text)
