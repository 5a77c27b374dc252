"""C++ that makes records: a function for each row."""

from collections.abc import Iterable

from ..instructions import INSTRUCTIONS
from ..instructions.compiled import OF_THE_RUNTIME
from ..instructions.library import ROUTINE_TABLE
from ..instructions.vector import OPERATION_TABLE
from ..records import Answer, Field, Instruction, Table, Wire
from .declarations import ENUM_NAMES, camel, enum, struct_name, within

_NAMESPACE = "devicesim::isa"
_WORDS = (Wire.NUMBER, Wire.BITS, Wire.FLAG, Wire.TYPE, Wire.CHOICE)


def opcodes() -> str:
    text = enum("class Opcode : int32_t", (row.name for row in INSTRUCTIONS))
    text += "".join(enum(f"class {table.name} : int32_t", table.rows) for table in (OPERATION_TABLE, ROUTINE_TABLE))
    return "#include <cstdint>\n\n" + within(_NAMESPACE, text)


def runtime_opcodes() -> str:
    lines = (f"constexpr isa::Opcode {row.name.upper()}{{{INSTRUCTIONS.index(row)}}};\n" for row in OF_THE_RUNTIME)
    return '#include "../kernel/record.h"\n\n' + within("devicesim::runtime", "".join(lines))


def _type(field: Field) -> str:
    if field.most:
        return f"Many<{field.wire.value}, {field.most}>"
    if field.wire is Wire.CHOICE:
        return field.of.name if isinstance(field.of, Table) else ENUM_NAMES[field.of]
    return struct_name(field.of) if field.wire is Wire.STRUCT else field.wire.value


def _members(name: str, field: Field) -> list[tuple[str, str]]:
    """The type and the value of each member of the record."""
    if field.wire is Wire.STRUCT:
        return [("int64_t", f"int64_t({name}.{camel(each)})") for each in field.of._fields]
    return [("int64_t", f"int64_t({name})") if field.wire in _WORDS and not field.most else (_type(field), name)]


def _function(row: Instruction) -> str:
    fields = {f"{camel(name)}_": field for name, field in row.fields.items()}  # a user's macro may have a plain name
    members = [each for name, field in fields.items() for each in _members(name, field)]
    arguments = ", ".join(f"{_type(field)} {name}" for name, field in fields.items())
    # Its arguments are copies, so it touches nothing that the hooks should see.
    text = (
        f"[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline {row.answer.value} {row.name}({arguments}) {{\n"
    )
    record = "nullptr, 0"
    if members:
        declared = " ".join(f"{kind} m{at};" for at, (kind, _) in enumerate(members))
        text += f"    struct {{ {declared} }} record = {{{', '.join(value for _, value in members)}}};\n"
        record = "&record, sizeof record"
    call = f"Opcode::{row.name}, Effect::{row.effect.name}, {record}"
    returned = {Answer.NUMBER: "answer.value", Answer.OBJECT: "{answer.value}", Answer.SLOT: "answer"}
    if row.answer is Answer.NONE:
        return f"{text}    devicesim_issue({call});\n}}\n"
    return f"{text}    Slot answer;\n    devicesim_ask({call}, &answer);\n    return {returned[row.answer]};\n}}\n"


def family(rows: Iterable[Instruction]) -> str:
    includes = '#include "../kernel/record.h"\n#include "opcodes.h"\n#include "parameters.h"\n\n'
    return includes + within(_NAMESPACE, "\n".join(map(_function, rows)))
