"""Compiling a kernel into a library that travels by value, with the source line of each of its addresses."""

import bisect
import contextlib
import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..chips import A2
from ..core.operands import BLOCK
from ..dtypes import Array
from . import sdk, toolchain
from .assertions import compile_leniently
from .diagnostics import is_toolkits, missing_header
from .entry import Preprocessed
from .host_code import HOST_HEADER, USER_SOURCE
from .loops import Loop, loops_by_line
from .toolchain import CompileError, cached, compiled, digest, execute, stored
from .tree import Tree, text_of

_LANGUAGE = ("-std=gnu++20", "-w", "-fpermissive", "-Wno-narrowing", "-fmax-errors=20", "-ftrack-macro-expansion=0")
# With -ftrapv, signed arithmetic calls runtime.cpp, where it wraps.
# With DWARF 5, addr2line takes the first header that has code for the source itself.
_CODE = ("-O0", "-gdwarf-4", "-g1", "-fPIC", "-fno-omit-frame-pointer", "-fno-threadsafe-statics", "-ftrapv")
_ISOLATED = (
    "-fvisibility=hidden",
    "-fno-gnu-unique",
    "-ffp-contract=off",
    "-fno-builtin-memcpy",
    "-fno-builtin-memset",
)
_WATCHED = ("-fsanitize=thread,bounds", "--param=tsan-instrument-func-entry-exit=0", "-fsanitize-coverage=trace-pc")
# runtime.cpp has these under other names, since a library that is already loaded would win a contest for the same name.
_SIGNED = ("__addv{}3", "__subv{}3", "__mulv{}3", "__negv{}2", "__absv{}2")
_REPLACED = ("memcpy", "memset", "exit", *(name.format(width) for name in _SIGNED for width in ("si", "di")))
_LINKED = ("-shared", "-Wl,-z,now,-z,relro", *(f"-Wl,--wrap={name}" for name in _REPLACED))
_MOST_TABLES = 32


class Table(NamedTuple):
    """A constant array of the kernel's. If it is declared `__gm__`, instructions may read it."""

    name: str
    offset: int  # from the entry
    data: bytes

    def array(self) -> Array:
        return np.frombuffer(self.data, np.uint8).copy()


@dataclass(frozen=True)
class Library:
    code: bytes
    runtime: bytes
    starts: tuple[int, ...]  # ascending addresses
    lines: tuple[tuple[str, int, int] | None, ...]  # from each: file, line and `Loop`; None in our own headers
    tables: tuple[Table, ...]  # they are the last tensors of a launch

    def line_at(self, address: int) -> tuple[str, int, int] | None:
        index = bisect.bisect_right(self.starts, address) - 1
        return self.lines[index] if index >= 0 else None


def preprocess(
    source: Path, architecture: int, macros: Mapping[str, object], declarations: str = "", also: Sequence[Path] = ()
) -> Preprocessed:
    defined = {
        "__CCE_AICORE__": 220 if architecture == A2 else 310,
        "__NPU_ARCH__": architecture,
        "__DAV_C220_VEC__" if architecture == A2 else "__DAV_C310__": 1,
        **sdk.KEY_MACROS,
        **sdk.TYPE_NUMBERS,
        **sdk.FORMAT_NUMBERS,
        **macros,
    }
    lines = [f"#define {name} {value}" for name, value in defined.items()]
    lines += ['#include "devicesim/kernel.h"', declarations, f"struct {USER_SOURCE};", ""]
    folder = next((each.parent for each in source.parents if each.name == "op_kernel"), source.parent)
    tree = Tree(folder)
    # Installed, each op_kernel lies beside the others under its operator's name. Links stand in for that tree.
    installed = toolchain.cache() / f"installed-{digest(folder)}"
    (installed / "_/_").mkdir(parents=True, exist_ok=True)
    common = tree.root / "common/inc"
    includes = (
        source.parent,
        *also,
        folder / "op_kernel",
        installed / "_",
        installed / "_/_",
        installed,
        common,
        tree.root,
        toolchain.INCLUDE,
        toolchain.stand_ins(),
    )
    flags = [*_LANGUAGE, "-include", stored("\n".join(lines).encode(), ".h"), *(f"-I{each}" for each in includes)]
    lacking: dict[str, CompileError] = {}
    while True:
        try:
            text = text_of(compiled(source, [*flags, f"-I{toolchain.outlines(lacking)}", "-E", "-x", "c++"], ".ii"))
            return Preprocessed(text, list(lacking.values()))
        except CompileError as error:
            header = missing_header(str(error)) or ""
            if HOST_HEADER.fullmatch(header) and not (installed / header).exists():
                # What it would declare is used only by host code, which is cut.
                (installed / header).parent.mkdir(parents=True, exist_ok=True)
                (installed / header).touch()
                continue
            name = header.lstrip("./").partition("/")[0]
            sibling = tree.sibling(name) if name.isidentifier() else None
            target = common / "op_kernel" if name == "inc" else sibling and sibling / "op_kernel"
            if not target or (installed / name).is_symlink():
                if not is_toolkits(header) or header in lacking:
                    raise toolchain.explained(toolchain.first_cause(error, lacking.values())) from None
                lacking[header] = error
                continue
            with contextlib.suppress(FileExistsError):
                (installed / name).symlink_to(target)


def build(preprocessed: Preprocessed, call: str, struct: str) -> Library:
    source = preprocessed.source(call, struct)
    try:
        runtime = compiled(
            toolchain.HERE / "runtime.cpp",
            [
                "-O1",
                "-shared",
                "-fPIC",
                "-fno-omit-frame-pointer",
                "-fno-optimize-sibling-calls",
                "-U_FORTIFY_SOURCE",
                "-Wl,-soname,devicesim_runtime",
            ],
            ".so",
        )
        flags = (*_LANGUAGE, *_CODE, *_ISOLATED, *_WATCHED)

        def make(path: Path) -> None:
            part = path.with_suffix(".o")
            try:
                command = (*flags, "-x", "c++-cpp-output", "-c", "-", "-o", part)
                compile_leniently(source, lambda text: execute("g++", *command, stdin=text))
                execute("g++", *_LINKED, "-Wl,--no-undefined", part, runtime, "-o", path)
            finally:
                part.unlink(missing_ok=True)

        code = cached(f"{digest(toolchain.identity(), runtime, source, *flags)}.so", make)
        rows, arrays = _read(code, _lines), _read(code, _arrays)
    except CompileError as error:
        raise toolchain.explained(toolchain.first_cause(error, preprocessed.lacking)) from None
    image, lines = code.read_bytes(), tuple(tuple(line) if line else None for _, line in rows)
    tables = tuple(Table(f"the constant {name}", offset, image[at : at + size]) for name, offset, at, size in arrays)
    return Library(image, runtime.read_bytes(), tuple(start for start, _ in rows), lines, tables)


def _read(code: Path, reader: Callable[[Path], object]) -> Any:
    entry = cached(f"{code.stem}.{reader.__name__.strip('_')}", lambda path: path.write_text(json.dumps(reader(code))))
    return json.loads(entry.read_text())


def _arrays(code: Path) -> list[tuple[str, int, int, int]]:
    """The name, the offset from the entry, the place in the file and the size of the largest constants."""
    text = execute("readelf", "-WCSs", code)
    entry = int(re.findall(r": (\w+) .* devicesim_entry$", text, re.M)[0], 16)
    found = [
        (name.rpartition("::")[2], int(value, 16) - entry, int(value, 16) - int(start, 16) + int(at, 16), int(size, 0))
        for section, start, at in re.findall(r"\[ *(\d+)\] \.rodata +\w+ +(\w+) (\w+)", text)
        for value, size, name in re.findall(rf": (\w+) +(\w+) OBJECT +\w+ +\w+ +{section} (.*)", text)
        if int(size, 0) >= BLOCK and not name.startswith("typeinfo")
    ]
    return sorted(found, key=lambda each: -each[3])[:_MOST_TABLES]


def _lines(code: Path) -> list[tuple[int, tuple[str, int, int] | None]]:
    rows = re.findall(
        r"^\S.*?\s(?:\d+|-)\s+(0x[0-9a-f]+)", execute("readelf", "-W", "--debug-dump=decodedline", code), re.M
    )
    starts = sorted({int(row, 16) for row in rows})
    places = execute("addr2line", "-e", code, stdin="\n".join(map(hex, starts))).splitlines()
    ours = (str(toolchain.HERE), str(toolchain.cache() / "sdk-"), "/usr/")
    files: dict[str, tuple[str, Mapping[int, Loop]] | None] = {}
    table: list[tuple[int, tuple[str, int, int] | None]] = []
    for start, place in zip(starts, places, strict=True):
        name, _, number = place.split(" (discriminator")[0].rpartition(":")
        if name not in files:
            own = not name.startswith(ours) and Path(name).is_file()
            files[name] = (os.path.realpath(name), loops_by_line(text_of(Path(name)))) if own else None
        file = files[name]
        line = (file[0], int(number), file[1].get(int(number), Loop.NONE)) if file and number.isdigit() else None
        if not table or table[-1][1] != line:
            table.append((start, line))
    return table
