"""The macros that attach tiling functions, templates and structs to an operator. They are read as text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..findings import Site
from .macros import arguments
from .preprocessor import Unit

_MACRO = re.compile(r"(REGISTER_\w*TILING_TEMPLATE\w*|REGISTER_TILING_DATA_CLASS|IMPL_OP_OPTILING)\s*(?=\()")
_STATEMENT = re.compile(
    r"^[ \t]*(?:\w*REGISTER_\w*TILING_TEMPLATE\w*|REGISTER_TILING_DATA_CLASS)\s*\((?:[^()]|\([^()]*\))*\)", re.MULTILINE
)
_ATTACHMENT = re.compile(r"IMPL_OP_OPTILING\s*\(\s*(\w+)\s*\)")
# In raw bytes, for finding the files that matter without reading the rest. A tree's own macro may wrap the toolkit's.
MENTION = re.compile(rb'TILING\w*\(\s*"?([A-Z][A-Za-z0-9]*)')
_TILING_FUNCTION = r"graphStatus (\w+)\(gert::TilingContext[^;{()]*\)\s*"
DEFINITION = re.compile(rf"\nge::{_TILING_FUNCTION}\{{".encode())
PROTOTYPE = re.compile(rf"\n(?:extern )?ge::{_TILING_FUNCTION};")


@dataclass(frozen=True)
class Registration:
    macro: str
    operator: str  # for a struct, with its _KEY
    arguments: tuple[str, ...]
    site: Site


@dataclass(frozen=True)
class Reference:
    """A function's name, and the file that uses it: each file may have a static function of that name."""

    name: str
    file: str


def registrations(unit: Unit) -> Iterator[Registration]:
    for match in _MACRO.finditer(unit.text):
        if call := arguments(unit.text, match.end()):
            site = Site(unit.path, unit.text.count("\n", 0, match.start()) + 1)
            yield Registration(match[1], call[0][0].strip('"'), tuple(call[0][1:]), site)


def attachment_name(operator: str) -> str:
    return f"devicesim_tiling_of_{operator}"


def without_registrations(text: str) -> str:
    """They do not parse. `IMPL_OP_OPTILING(Op).Tiling(f)` becomes a constant, so that `f` can be followed."""
    if "TILING" not in text:
        return text
    text = _STATEMENT.sub(lambda match: "\n" * match[0].count("\n"), text)
    return _ATTACHMENT.sub(
        lambda match: f"const auto {attachment_name(match[1])} = attached()" + "\n" * match[0].count("\n"), text
    )
