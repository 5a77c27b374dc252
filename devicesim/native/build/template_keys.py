"""Template tiling keys: the kernel that a key stands for, by ASCENDC_TPL_ARGS_DECL and ASCENDC_TPL_SEL."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...dtypes import DataType
from ...errors import UnsupportedError
from .sdk import C_TYPES, FORMAT_NUMBERS, KEY_KERNEL_TYPES, KEY_MACROS, TYPE_NUMBERS, ge_name

_ITEM = re.compile(r"ASCENDC_TPL_(\w+)_(?:DECL|SEL)\s*\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)")
_NAMED = {
    "true": 1,
    "false": 0,
    **{f"C_{name}": number for name, number in (TYPE_NUMBERS | FORMAT_NUMBERS).items()},
}
_TYPES = {ge_name(DataType(dtype)): name for dtype, name in C_TYPES.items()}
_OF_A_TENSOR = re.compile(r"ASCENDC_TPL_(IN|OUT)PUT\b")  # says whose type a field has, and is no value


class UnknownKeyError(Exception):
    """Its text goes on from "the key ..., which"."""


class _Field(NamedTuple):
    name: str
    kind: str
    value: int

    @property
    def argument(self) -> str:
        if self.kind != "DATATYPE":
            return str(self.value)
        name = next((name for name, number in TYPE_NUMBERS.items() if number == self.value), "DT_UNDEFINED")
        if name not in _TYPES:
            raise UnsupportedError(f"{name} in a template key is not supported")
        return _TYPES[name]


@dataclass(frozen=True)
class Instance:
    """One kernel of a template entry."""

    arguments: tuple[str, ...] = ()
    kernel_type: str | None = None
    struct: str | None = None


def number(text: str) -> int:
    word = text.strip("() \n").rpartition("::")[2]
    try:
        return _NAMED[word] if word in _NAMED else int(word.rstrip("uUlL"), 0)
    except ValueError:
        raise UnsupportedError(f"{text.strip():.60} in a declaration of tiling keys is not supported") from None


def instance(declared: str, selected: str, key: int) -> Instance:
    """From the arguments of the two macros. The toolkit builds a kernel only for what is selected."""
    fields = list(_decoded(declared, key))
    if not fields:
        return Instance()
    choices = [_choice(each) for each in re.split(r"ASCENDC_TPL_ARGS_SEL\b", selected)[1:]]
    chosen = next((each for each in choices if all(_admits(each, field) for field in fields)), None)
    if chosen is None and choices:
        meaning = ", ".join(f"{each.name} = {each.argument}" for each in fields)
        raise UnknownKeyError(f"means {meaning}; no ASCENDC_TPL_ARGS_SEL has that, so no kernel is built for it")
    types = [each.value for each in fields if each.kind == "KERNEL_TYPE"]
    types += map(number, (chosen or {}).get("KERNEL_TYPE", ()))
    kernel_type = next((name for name, value in KEY_KERNEL_TYPES.items() if value in types[:1]), None)
    struct = ", ".join((chosen or {}).get("TILING_STRUCT", ())) or None
    return Instance(tuple(each.argument for each in fields), kernel_type, struct)


def selected_structs(selected: str) -> list[str]:
    return [", ".join(words) for kind, words in _items(selected) if kind == "TILING_STRUCT"]


def _items(text: str) -> Iterator[tuple[str, list[str]]]:
    for kind, inside in _ITEM.findall(re.sub(r"ASCENDC_TPL_ARGS_SEL\b", "", text)):
        yield kind, [word.strip() for word in inside.split(",") if word.strip() and not _OF_A_TENSOR.search(word)]


def _decoded(declared: str, key: int) -> Iterator[_Field]:
    """The first field has the lowest bits. That of a UINT holds an index into its values."""
    items = list(_items(declared))
    for kind, (name, *words) in items:
        bits = number(words[0]) if kind == "UINT" else 1 if kind == "BOOL" else 8
        key, code = divmod(key, 1 << bits)
        values: Sequence[int] = _listed(words[1:]) if kind == "UINT" else range(1 << bits)
        if code >= len(values) or (key and name == items[-1][1][0]):
            raise UnknownKeyError("ASCENDC_TPL_ARGS_DECL does not declare")
        yield _Field(name, kind, values[code])


def _choice(text: str) -> dict[str, list[str]]:
    """The words after each field's name, and those of what takes no bits under its own kind."""
    unnamed = ("KERNEL_TYPE", "TILING_STRUCT", "DETERMINISTIC")
    return dict((kind, words) if kind in unnamed else (words[0], words[1:]) for kind, words in _items(text) if words)


def _admits(choice: Mapping[str, list[str]], field: _Field) -> bool:
    if field.name not in choice:
        return True
    try:
        return field.value in (_listed(choice[field.name]) if field.kind == "UINT" else map(number, choice[field.name]))
    except UnsupportedError:
        return True  # an expression that we cannot read is no reason to refuse a key


def _listed(words: Sequence[str]) -> list[int]:
    form, *rest = map(number, words)
    if form == KEY_MACROS["ASCENDC_TPL_UI_LIST"]:
        return rest
    bounds, rest = rest[1 : 1 + 2 * rest[0]], rest[1 + 2 * rest[0] :]
    ranges = [value for low, high in zip(bounds[::2], bounds[1::2], strict=False) for value in range(low, high + 1)]
    return ranges + (rest if form == KEY_MACROS["ASCENDC_TPL_UI_MIX"] else [])
