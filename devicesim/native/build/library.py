"""A kernel as libraries that travel by value, with the source line of each of their addresses."""

import bisect
import contextlib
import functools
import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from ...core.operands import BLOCK
from ...core.steps import KernelType
from ...dependencies import digest
from ...dtypes import Array
from ...findings import Where
from ...trees.operator_folder import text_of
from . import key_tests, toolchain, units
from .cache import remembered
from .debug_info import Variable, line_table, static_variables
from .entry import Preprocessed
from .kernel_compiler import compiled_kernel, runtime_from, threads_from
from .key_tests import NamedKeys
from .on_request import together
from .preprocessing import KernelSource
from .vector_functions import interpreter_for
from .workshop import CompileError, Workshop

T = TypeVar("T")

_MOST_TABLES = 32
_NEEDS_THREADS = b"devicesim_needs_threads"  # see kernel/simt/threads.h
_GM_VARIABLE = re.compile(r"__gm__\s[\w\s:]*?(\w+)\s*[\[=;{]")  # and not a pointer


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
    lines: tuple[Where | None, ...]  # from each; None in our own headers
    tables: tuple[Table, ...]
    interpreter: bytes  # of vector functions, if it has any
    threads: bytes  # the library that runs SIMT calls, if it makes any
    shared: tuple[Variable, ...]  # `__gm__` ones that may change. Here each block has a copy, so none must

    def line_at(self, address: int) -> Where | None:
        index = bisect.bisect_right(self.starts, address) - 1
        return self.lines[index] if index >= 0 else None


@dataclass(frozen=True)
class Binaries:
    """A library for each kind of core that the kernel's type starts."""

    kernel_type: KernelType
    libraries: tuple[Library, ...]  # the cube's first
    named_keys: NamedKeys

    def for_core(self, cube: bool) -> Library:
        return self.libraries[0 if cube else -1]

    @property
    def tables(self) -> list[Table]:
        """They are the last tensors of a launch."""
        return [table for library in self.libraries for table in library.tables]

    def tables_of(self, library: Library, tensors: Sequence[T]) -> Sequence[T]:
        first = len(tensors) - len(self.tables if library is self.libraries[0] else library.tables)
        return tensors[first : first + len(library.tables)]


def build(
    source: KernelSource, key: int, call: str, struct: str, stated: KernelType | None = None, *, one_key: bool = False
) -> Binaries:
    """`stated` is the type that the entry's declaration gives. With `one_key`, no launch of it has another key."""

    with contextlib.closing(Workshop()) as shop:

        @functools.cache
        def on(cube: bool, prunes: bool) -> Library:
            text = source.on(cube).source(call, struct)
            try:
                if not one_key or key_tests.CALL not in text:
                    return _library(shop, source.on(cube), text)
                return _library_for(key, prunes, functools.partial(_library, shop, source.on(cube)), text)
            except CompileError as error:
                raise toolchain.explained(toolchain.first_cause(error, source.on(cube).lacking)) from None

        def on_each(kinds: Iterable[bool], prunes: bool) -> list[Library]:
            return together(shop, [functools.partial(on, cube, prunes) for cube in kinds])

        kernel_type, prunes = source.stated_type(key) if stated is None else stated, one_key
        if kernel_type is None:
            # The toolkit gives a kernel that syncs a MIX 1:0 type, which takes the same cores as the plain one.
            kernel_type = KernelType.MIX_AIV_1_0 if source.on(False).entries else KernelType.MIX_AIC_1_0
            names_cube = units.names_cube_call(source.on(source.tests_kind_of_core).user_text)
            if kernel_type.cores.vector and names_cube:
                prunes = False  # or the type would depend on which key was run first
                kernel_type = units.kernel_type(*map(_records_made, on_each((True, False), prunes)))
        kinds = [cube for cube, count in zip((True, False), kernel_type.cores, strict=True) if count]
        libraries = tuple(on_each(kinds, prunes))
    has_others = not one_key or "TILING_KEY_VAR" in source.macros or bool(source.main.marked("fields"))
    named = key_tests.keys_named("".join(source.on(cube).user_text for cube in kinds), has_others)
    return Binaries(kernel_type, libraries, named)


def _library_for(key: int, prunes: bool, compiled: Callable[[str], Library], source: str) -> Library:
    whole = key_tests.with_constant_ifs(source, key)
    alone = key_tests.pruned(whole, key) if prunes else whole
    try:
        return compiled(alone if alone == whole or key_tests.is_first(whole, key) else whole)
    except CompileError as error:
        if key_tests.CALL in str(error):
            return compiled(key_tests.with_constants_only(source, key))
        if "undefined reference" in str(error) and alone != whole:  # perhaps only in another key's branch
            return compiled(alone)
        raise


def _records_made(library: Library) -> list[str]:
    def make() -> bytes:
        with contextlib.closing(Workshop()) as shop:
            (code := shop.new_path()).write_bytes(library.code)
            return " ".join(units.records_made(shop, code)).encode()

    return remembered(digest(library.code), ".records", make).read_text().split()


def _library(shop: Workshop, preprocessed: Preprocessed, source: str) -> Library:
    runtime, code = runtime_from(shop), compiled_kernel(shop, source)
    described = remembered(code.name, ".lines", lambda: _described(shop, code, preprocessed))
    image = code.read_bytes()
    threads = threads_from(shop, runtime).read_bytes() if _NEEDS_THREADS in image else b""
    interpreter = interpreter_for(image, shop)
    rows, constants, variables = json.loads(described.read_bytes())
    lines = tuple(place and tuple(place) for _, place in rows)
    tables = tuple(
        Table(f"the constant {each.name}", each.offset, image[each.place : each.place + each.size])
        for each in map(Variable._make, constants)
    )
    starts, shared = tuple(start for start, _ in rows), tuple(map(Variable._make, variables))
    return Library(image, runtime.read_bytes(), starts, lines, tables, interpreter, threads, shared)


def _described(shop: Workshop, code: Path, preprocessed: Preprocessed) -> bytes:
    """The lines, the constant arrays and the `__gm__` variables. That keyword is gone once a source is preprocessed."""
    found = static_variables(shop, code)
    constants = [each for each in found if each.is_constant and each.size >= BLOCK]
    in_gm = {name for file in preprocessed.user_files() for name in _GM_VARIABLE.findall(text_of(file))}
    shared = [each for each in found if not each.is_constant and each.name in in_gm]
    return json.dumps([line_table(shop, code), constants[:_MOST_TABLES], shared]).encode()
