"""Writes what follows from the tables: `python -m devicesim.isa.generate`. A test shows that those files are fresh."""

from pathlib import Path

from .. import scratch
from ..instructions import FAMILIES
from . import calls, declarations, formulas, library, records

PACKAGE = Path(__file__).parents[2]
_HEADERS = PACKAGE / "native/include/devicesim/isa"
_NOTICE = "Written by `python -m devicesim.isa.generate` from the tables in isa/."


def _header(text: str) -> str:
    return f"// {_NOTICE}\n// clang-format off\n#pragma once\n{text.strip()}\n"


def generated() -> dict[Path, str]:
    headers = {
        "enums": declarations.enums(),
        "parameters": declarations.parameters(),
        "types": declarations.types(),
        "opcodes": records.opcodes(),
        "runtime_opcodes": records.runtime_opcodes(),
        **{f"{name}_records": records.family(rows) for name, rows in FAMILIES.items()},
        "elementwise": calls.elementwise_in_cpp(),
        "reductions": calls.reductions_in_cpp(),
        "library": library.calls(),
        "library_tilings": library.tilings(),
        "host_tilings": library.host_tilings(),
        "host_queries": library.queries(),
        "scratch": formulas.in_cpp(scratch, "devicesim::scratch"),
    }
    python = {PACKAGE / "asc/generated.py": f'"""{_NOTICE}"""\n\n{calls.elementwise_in_python()}'}
    return python | {_HEADERS / f"{name}.h": _header(text) for name, text in headers.items()}
