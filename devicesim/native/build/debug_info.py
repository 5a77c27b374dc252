"""What binutils can tell of compiled code: the user's source line at an address, and its variables."""

import functools
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...findings import Where
from .toolchain import HERE
from .workshop import Workshop

_NOT_USERS = (f"{HERE}/", "/usr/include/", "/usr/lib/")


def source_lines(shop: Workshop, code: Path, addresses: Sequence[int]) -> list[Where | None]:
    """None for an address in our own headers or the system's."""
    text = shop.run("addr2line", "-e", code, stdin="".join(f"{each:#x}\n" for each in addresses))
    own = functools.cache(lambda name: not name.startswith(_NOT_USERS) and Path(name).is_file())
    real = functools.cache(os.path.realpath)
    places = re.findall(r"(?s)(.*?):(\d+|\?)(?: \(discriminator \d+\))?\n", text)
    return [(real(name), int(line)) if line != "?" and own(name) else None for name, line in places]


def line_table(shop: Workshop, code: Path) -> list[tuple[int, Where | None]]:
    """Ascending addresses, each with the line that begins there."""
    text = shop.run("readelf", "-W", "--debug-dump=decodedline", code)
    starts = sorted({int(row, 16) for row in re.findall(r"^\S.*?\s(?:\d+|-)\s+(0x[0-9a-f]+)", text, re.M)})
    table: list[tuple[int, Where | None]] = []
    for start, place in zip(starts, source_lines(shop, code, starts), strict=True):
        if not table or table[-1][1] != place:
            table.append((start, place))
    return table


class Variable(NamedTuple):
    """One with static storage."""

    name: str
    offset: int  # from the entry
    size: int
    place: int  # in the file
    is_constant: bool


def static_variables(shop: Workshop, code: Path) -> list[Variable]:
    """The largest first."""
    text = shop.run("readelf", "-WCSs", code)
    entry = int(re.findall(r": (\w+) .* devicesim_entry$", text, re.M)[0], 16)
    found = []
    for section, kind, start, at in re.findall(r"\[ *(\d+)\] \.(rodata|data|bss) +\w+ +(\w+) (\w+)", text):
        for value, size, name in re.findall(rf": (\w+) +(\w+) OBJECT +\w+ +\w+ +{section} (?!typeinfo)(.*)", text):
            offset, place = int(value, 16) - entry, int(value, 16) - int(start, 16) + int(at, 16)
            found.append(Variable(name.rpartition("::")[2], offset, int(size, 0), place, kind == "rodata"))
    return sorted(found, key=lambda each: -each.size)
