"""C++ for the enums, the element types and the parameter structs."""

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import Any, get_type_hints

from .. import cube_parameters, matmul
from ..element_types import CPP_TYPES
from ..enums import CPP_ENUMS
from ..parameters import OPTIONAL, STRUCTS, UNLISTED, Alias

_OWN_STRUCTS = (*cube_parameters.OWN_STRUCTS, *matmul.OWN_STRUCTS)
ENUM_NAMES = {row.enum: row.name for row in CPP_ENUMS}


def struct_name(struct: Any) -> str:
    return f"{'devicesim::isa' if struct in _OWN_STRUCTS else 'AscendC'}::{struct.__name__}"


def camel(name: str) -> str:
    return re.sub(r"_(.)", lambda found: found[1].upper(), name)


def enum(head: str, enumerators: Iterable[str]) -> str:
    return f"enum {head} {{\n{''.join(f'    {each},{chr(10)}' for each in enumerators)}}};\n"


def within(namespace: str, text: str) -> str:
    return f"namespace {namespace} {{\n{text}}}\n" if namespace else text


def enums() -> str:
    parts = ["#include <cstdint>\n"]
    for row in CPP_ENUMS:
        namespace, _, name = row.name.rpartition("::")
        enumerators = [*(f"{each.name} = {each.value}" for each in row.enum), *row.aliases]
        parts.append(within(namespace, enum(f"{'class ' * row.scoped}{name} : {row.base}", enumerators)))
    return "\n".join(parts)


def types() -> str:
    text = enum("class Type : int32_t", ["LACKING", *map(str.upper, CPP_TYPES)])
    text += "template <class T> inline constexpr Type exactTypeOf = Type::LACKING;\n"
    for name, cpp in CPP_TYPES.items():
        text += f"template <> inline constexpr Type exactTypeOf<{cpp}> = Type::{name.upper()};\n"
    return '#include "../kernel/element_types.h"\n\n' + within("devicesim::isa", text)


def _literal(value: object) -> str:
    return f"{ENUM_NAMES[type(value)]}::{value.name}" if isinstance(value, IntEnum) else str(value).lower()


def _struct(struct: Any) -> str:
    members, arguments, initialisers = "", [], []
    for field, annotation in get_type_hints(struct, include_extras=True).items():
        kind, *notes = annotation.__metadata__
        name, default = camel(field), _literal(struct._field_defaults[field])
        member = f"{kind} {name} = {default};"
        if aliases := " ".join(f"{kind} {each.name};" for each in notes if isinstance(each, Alias)):
            member = f"union {{ {member} {aliases} }};"
        members += f"    {member}\n"
        if UNLISTED not in notes:
            arguments.append(f"{kind} {name}" + f" = {default}" * (OPTIONAL in notes))
            initialisers.append(f"{name}({name})")
    title = struct.__name__
    constructor = f"    constexpr {title}({', '.join(arguments)})\n        : {', '.join(initialisers)} {{}}\n"
    return f"struct {title} {{\n{members}    constexpr {title}() = default;\n{constructor}}};\n"


def parameters() -> str:
    groups = {"AscendC": (*STRUCTS, *cube_parameters.STRUCTS), "devicesim::isa": _OWN_STRUCTS}
    text = "".join(within(namespace, "\n".join(map(_struct, each))) for namespace, each in groups.items())
    return f'#include <type_traits>\n\n#include "enums.h"\n\n{text}'
