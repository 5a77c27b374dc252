"""A kernel's own copy of a BEGIN_TILING_DATA_DEF struct. The compiler lays it out, by other rules than the host's."""

import re

from ...errors import LaunchError
from ...findings import Finding, Kind, Site
from ...tiling import TilingStruct

_FIELD_AT = re.compile(rb"TilingFieldAtILm(\d+)ELm(\d+)E")


def is_defined_in(text: str, name: str) -> bool:
    return bool(re.search(rf"\b(struct|class)\s+(alignas\(\w+\)\s*)?{name}\s*[{{:]", text))


def probes(written: TilingStruct, copy: str) -> str:
    """Statements that leave in the binary where the copy has each of the host's fields, if it has it."""
    tests = (
        f"if constexpr (requires {{ &T::{name}; }}) "
        f"devicesim::isa::TilingFieldAt<{at}, __builtin_offsetof(T, {name})>();"
        for at, name in enumerate(written.fields)
    )
    return f"[]<class T>(T*) {{ {' '.join(tests)} }}(({copy}*)nullptr)"


def refuse_moved_fields(written: TilingStruct, code: bytes, entry: Site) -> None:
    fields = list(written.fields.values())
    for at, offset in sorted((int(at), int(offset)) for at, offset in _FIELD_AT.findall(code)):
        if (field := fields[at]).offset != offset:
            message = (
                f"the host writes {field.name} of {written.name} at byte {field.offset}, "
                f"and the kernel's own struct has it at byte {offset}"
            )
            is_nested = isinstance(field.type, TilingStruct)
            details = ("the host starts a nested struct at a multiple of 8 bytes",) * is_nested
            fix = "give both the same fields, in the same order and with the same padding"
            raise LaunchError(Finding(Kind.TILING_LAYOUT_MISMATCH, message, (entry,), details=details, fix=fix))
