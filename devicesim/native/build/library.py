"""Compiling a kernel into a library that travels by value, with the source line of each of its addresses."""

import bisect
import contextlib
import functools
import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...chips import ARCH_910B
from ...dependencies import digest
from ...dtypes import Array
from ...trees.build_options import Flags
from ...trees.operator_folder import Tree, text_of
from ..execution.loops import Loop, loops_by_line
from . import sdk, toolchain
from .assertions import compile_leniently
from .cache import remembered
from .debug_info import constant_arrays, line_table
from .diagnostics import is_toolkits, missing_header
from .entry import Preprocessed
from .host_code import HOST_HEADER, USER_SOURCE
from .toolchain import compile_source
from .workshop import CompileError, Workshop, compiler_identity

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
_RUNTIME = (
    "-O1",
    "-shared",
    "-fPIC",
    "-fno-omit-frame-pointer",
    "-fno-optimize-sibling-calls",
    "-U_FORTIFY_SOURCE",
    "-Wl,-soname,devicesim_runtime",
)
_PRELUDE = "devicesim_kernel.h"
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
    source: Path, architecture: int, macros: Mapping[str, object], flags: Flags, declarations: str = ""
) -> Preprocessed:
    defined = {
        "__CCE_AICORE__": 220 if architecture == ARCH_910B else 310,
        "__NPU_ARCH__": architecture,
        "__DAV_C220_VEC__" if architecture == ARCH_910B else "__DAV_C310__": 1,
        **sdk.KEY_MACROS,
        **sdk.TYPE_NUMBERS,
        **sdk.FORMAT_NUMBERS,
        **macros,
    }
    lines = [f"#define {name} {value}" for name, value in defined.items()]
    prelude = "\n".join([*lines, '#include "devicesim/kernel.h"', declarations, f"struct {USER_SOURCE};", ""])

    def make() -> bytes:
        with contextlib.closing(Workshop()) as shop:
            return json.dumps(_preprocess(shop, source, prelude, flags)).encode()

    text, lacking = json.loads(remembered((compiler_identity(), source, prelude, flags), ".ii", make).read_bytes())
    return Preprocessed(text, list(map(CompileError, lacking)))


def _preprocess(shop: Workshop, source: Path, prelude: str, flags: Flags) -> tuple[str, list[str]]:
    """The text, and the errors about the toolkit's headers that had to be left out."""
    tree = Tree(next((each.parent for each in source.parents if each.name == "op_kernel"), source.parent))
    common, stand_ins = tree.root / "common/inc", shop.lay_out(sdk.HEADERS | {_PRELUDE: prelude})
    words = [*_LANGUAGE, *flags.macros, "-include", stand_ins / _PRELUDE, "-fno-working-directory", "-E", "-x", "c++"]
    links: dict[str, Path] = {}
    empty: dict[str, str] = {}
    lacking: dict[str, CompileError] = {}
    while True:
        # Installed, each op_kernel lies beside the others under its operator's name. Links stand in for that tree.
        installed = shop.lay_out({"_/_/_": "", **links})
        includes = [source.parent, *flags.includes, tree.folder / "op_kernel", installed / "_", installed / "_/_"]
        includes += [installed, common, tree.root, toolchain.INCLUDE, stand_ins]
        includes.append(shop.lay_out(empty | sdk.outlines(lacking)))
        try:
            text = os.fsdecode(compile_source(shop, source, words, includes))
            return _without_workshop(text, shop), [str(each) for each in lacking.values()]
        except CompileError as error:
            header = missing_header(str(error)) or ""
            name = header.lstrip("./").partition("/")[0]
            if HOST_HEADER.fullmatch(header) and header not in empty:
                empty[header] = ""  # what it would declare is used only by host code, which is cut
            elif name not in links and (target := _installed_as(name, tree)):
                links[name] = target
            elif is_toolkits(header) and header not in lacking:
                lacking[header] = error
            else:
                raise toolchain.explained(toolchain.first_cause(error, lacking.values())) from None


def _installed_as(name: str, tree: Tree) -> Path | None:
    if name == "inc":
        return tree.root / "common/inc/op_kernel"
    sibling = tree.sibling(name) if name.isidentifier() else None
    return sibling and sibling / "op_kernel"


def _without_workshop(text: str, shop: Workshop) -> str:
    """That folder is gone after the build. A name in it becomes that of the user's file that it led to, or of none."""

    @functools.cache
    def lasting(quoted: str) -> str:
        path = os.path.realpath(re.sub(r"\\(.)", lambda found: "\n" if found[1] == "n" else found[1], quoted))
        return "<toolkit>" if path.startswith(os.path.realpath(shop.folder)) else _quoted(path)

    name = re.compile(rf'(?<="){re.escape(_quoted(str(shop.folder)))}(?:\\.|[^"\\])*')
    return name.sub(lambda found: lasting(found[0]), text)


def _quoted(path: str) -> str:
    return path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")


def build(preprocessed: Preprocessed, call: str, struct: str) -> Library:
    source, compiler = preprocessed.source(call, struct), compiler_identity()
    with contextlib.closing(Workshop()) as shop:
        try:
            make = functools.partial(compile_source, shop, toolchain.HERE / "runtime/runtime.cpp", _RUNTIME)
            runtime = remembered((compiler, _RUNTIME), ".so", make)
            recipe = compiler, runtime.name, digest(os.fsencode(source))
            code = remembered(recipe, ".so", lambda: _compile(shop, source, runtime))
            described = remembered(code.name, ".lines", lambda: json.dumps(_describe(shop, code)).encode())
        except CompileError as error:
            raise toolchain.explained(toolchain.first_cause(error, preprocessed.lacking)) from None
    rows, arrays = json.loads(described.read_bytes())
    loops = functools.cache(lambda file: loops_by_line(text_of(Path(file))) if Path(file).is_file() else {})
    lines = tuple(place and (*place, loops(place[0]).get(place[1], Loop.NONE)) for _, place in rows)
    image = code.read_bytes()
    tables = tuple(Table(f"the constant {name}", offset, image[at : at + size]) for name, offset, at, size in arrays)
    return Library(image, runtime.read_bytes(), tuple(start for start, _ in rows), lines, tables)


def _compile(shop: Workshop, source: str, runtime: Path) -> bytes:
    part, code, flags = shop.new_path(".o"), shop.new_path(), (*_LANGUAGE, *_CODE, *_ISOLATED, *_WATCHED)
    command = (*flags, "-x", "c++-cpp-output", "-c", "-", "-o", part)
    compile_leniently(source, lambda text: shop.run("g++", *command, stdin=text))
    shop.run("g++", *_LINKED, "-Wl,--no-undefined", part, runtime, "-o", code)
    return code.read_bytes()


def _describe(shop: Workshop, code: Path) -> object:
    return line_table(shop, code), constant_arrays(shop, code)[:_MOST_TABLES]
