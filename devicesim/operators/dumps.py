"""Reading an operator's tiling data from a dump, and finding its structs by name."""

import re
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError, unknown
from ..files import read_text
from ..tiling import Tiling, TilingStruct
from .definition import Operator
from .hex_text import bytes_of

_FILE_LIMIT = 1 << 20


@dataclass(frozen=True)
class Decoded:
    tiling: Tiling
    notes: tuple[str, ...]  # what is odd about the dump


def _key(text: str) -> int | None:
    match = re.fullmatch(r"\s*(?:0[xX]([0-9a-fA-F]{1,16})|([0-9]{1,20}))\s*", text)
    if match is None:
        return None
    return int(match[1], 16) if match[1] else int(match[2])


def _bytes(dump: str) -> bytes:
    return bytes_of(read_text(Path(dump[1:]), _FILE_LIMIT) if dump.startswith("@") else dump)


def decode_dump(operator: Operator, key_text: str, dump: str | None) -> Decoded:
    """The dump as the toolkit would show it, through the registry."""
    if (key := _key(key_text)) is None:
        raise InputError(f"--key is {key_text!r:.40}; expected a whole number")
    struct, data, notes = operator.structs.lookup(key), b"" if dump is None else _bytes(dump), []
    if key not in operator.kernels:
        notes.append(f"there is no kernel for key {key}")
    if key not in operator.structs.by_key and operator.structs.by_key:
        notes.append(f"key {key} is not registered, so it gets the default struct")
    if dump is not None and len(data) < struct.size:
        raise InputError(f"the dump has {len(data)} bytes, too few for {struct}")
    if len(data) > struct.size:
        notes.append(f"the dump has {len(data)} bytes, of which the last {len(data) - struct.size} are not decoded")
    return Decoded(Tiling(key=key, data=data, struct=struct), tuple(notes))


def struct_named(operator: Operator, name: str) -> TilingStruct:
    """By tiling key, or by name or a part of one that no other has."""
    if (key := _key(name)) is not None:
        return operator.structs.lookup(key)
    structs = {
        each.name: each for each in (*operator.mirrors, operator.structs.default, *operator.structs.by_key.values())
    }
    matches = [each for each in structs if name.lower() in each.lower()]
    if name not in structs and len(matches) != 1:
        raise InputError(f"{name} could be {' or '.join(matches)}") if matches else unknown("struct", name, structs)
    return structs.get(name) or structs[matches[0]]
