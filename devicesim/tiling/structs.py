"""Tiling structs and their byte layout.

Fields are little-endian, in declaration order. A scalar or an array starts at a multiple of its element's size, a
nested struct at a multiple of 8, and every struct's size is rounded up to 8. Padding and fields never set are zero.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..core.operands import align_up
from ..core.scalars import to_element
from ..dtypes import DataType
from ..errors import unknown

_STRUCT_ALIGNMENT = 8


@dataclass(frozen=True)
class StructField:
    name: str
    type: "DataType | TilingStruct"
    length: int | None = None  # of an array
    offset: int = 0

    @property
    def size(self) -> int:
        return self.type.size * (1 if self.length is None else self.length)


def fields(kind: "DataType | TilingStruct", names: str) -> list[StructField]:
    """Fields of one type: `fields(int64, "rows columns shape[8]")`."""
    declared = [re.fullmatch(r"(\w+)(?:\[(\d+)\])?", name) for name in names.split()]
    if not all(declared):
        raise ValueError(f"{names!r} is not a list of field names")
    return [StructField(each[1], kind, int(each[2]) if each[2] else None) for each in declared if each]


class TilingStruct:
    def __init__(self, name: str, *groups: Iterable[StructField]) -> None:
        self.name = name
        self.fields: dict[str, StructField] = {}
        end = 0
        for each in (each for group in groups for each in group):
            if each.name in self.fields:
                raise ValueError(f"{name} declares {each.name} twice")
            offset = align_up(end, each.type.size if isinstance(each.type, DataType) else _STRUCT_ALIGNMENT)
            self.fields[each.name] = replace(each, offset=offset)
            end = offset + each.size
        self.size = align_up(end, _STRUCT_ALIGNMENT)

    def __repr__(self) -> str:
        return f"{self.name} ({self.size} bytes)"

    def leaves(self) -> Iterator[StructField]:
        """The scalars and arrays, with dotted names and offsets from the start of this struct."""
        for each in self.fields.values():
            if isinstance(each.type, DataType):
                yield each
            else:
                for leaf in each.type.leaves():
                    yield replace(leaf, name=f"{each.name}.{leaf.name}", offset=each.offset + leaf.offset)

    def pack(self, values: Mapping[str, Any]) -> bytes:
        """A nested struct takes a mapping, and an array a sequence that may be short. Numbers convert as in C."""
        data = bytearray(self.size)
        for name, value in values.items():
            if name not in self.fields:
                raise unknown(f"field of {self.name}", name, self.fields)
            each = self.fields[name]
            if isinstance(each.type, TilingStruct):
                packed = each.type.pack(value)
            else:
                packed = b"".join(
                    to_element(item, each.type).tobytes() for item in ([value] if each.length is None else value)
                )
            if len(packed) > each.size:
                raise ValueError(f"{self.name}.{name} holds {each.length} items, and is given {len(value)}")
            data[each.offset : each.offset + len(packed)] = packed
        return bytes(data)

    def unpack(self, data: bytes) -> dict[str, Any]:
        """The device checks no length, so surplus bytes are ignored and missing ones read as zero."""
        data = data.ljust(self.size, b"\0")
        values: dict[str, Any] = {}
        for name, each in self.fields.items():
            raw = data[each.offset : each.offset + each.size]
            if isinstance(each.type, TilingStruct):
                values[name] = each.type.unpack(raw)
            else:
                items = np.frombuffer(raw, each.type.numpy).tolist()
                values[name] = items[0] if each.length is None else items
        return values


@dataclass(frozen=True)
class StructRegistry:
    """The struct that the toolkit takes each tiling key to have."""

    default: TilingStruct
    by_key: Mapping[int, TilingStruct] = field(default_factory=dict)

    def lookup(self, key: int) -> TilingStruct:
        """A key that is not registered silently gets the default."""
        return self.by_key.get(key, self.default)
