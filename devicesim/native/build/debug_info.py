"""What binutils can tell of compiled code: the user's source line at an address, and its constant arrays."""

import functools
import os
import re
from collections.abc import Sequence
from pathlib import Path

from ...core.operands import BLOCK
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


def constant_arrays(shop: Workshop, code: Path) -> list[tuple[str, int, int, int]]:
    """The name, the offset from the entry, the place in the file and the size of each, the largest first."""
    text = shop.run("readelf", "-WCSs", code)
    entry = int(re.findall(r": (\w+) .* devicesim_entry$", text, re.M)[0], 16)
    found = [
        (name.rpartition("::")[2], int(value, 16) - entry, int(value, 16) - int(start, 16) + int(at, 16), int(size, 0))
        for section, start, at in re.findall(r"\[ *(\d+)\] \.rodata +\w+ +(\w+) (\w+)", text)
        for value, size, name in re.findall(rf": (\w+) +(\w+) OBJECT +\w+ +\w+ +{section} (.*)", text)
        if int(size, 0) >= BLOCK and not name.startswith("typeinfo")
    ]
    return sorted(found, key=lambda each: -each[3])
