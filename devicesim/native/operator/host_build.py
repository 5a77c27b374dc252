"""Building an operator's host code into a program: its definition, its shape inference or its tiling."""

import contextlib
import functools
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from pathlib import Path

from ...dependencies import Dependencies, record, recording
from ...isa.architectures import ARCH_910B
from ...trees.build_options import Flags
from ...trees.libraries import Libraries
from ...trees.operator_folder import SOURCE_SUFFIXES, OperatorFolder, text_of
from ..build import cache, sdk, toolchain, toolkit
from ..build.diagnostics import missing_header
from ..build.on_request import compilers
from ..build.toolchain import compile_source
from ..build.workshop import CompileError, Workshop, compiler_identity
from .host_output import wants_logs

_FLAGS = (
    "-std=gnu++17",
    "-O0",
    "-gdwarf-4",
    "-g1",
    "-w",
    "-fpermissive",
    "-Wno-narrowing",
    "-fmax-errors=20",
    "-fno-pie",
)
_PRELUDE = "devicesim_host.h"
_TRACED = "-fsanitize-coverage=trace-pc"  # see host_main.cpp
_WITH_LOGS = ("-include", "devicesim/host/shown_logs.h")
_UNDEFINED = re.compile(r"undefined reference to `(?:\w+ for )?[\w:]*?(\w+(?:::\w+)?)(?:\[.*?\])?[('<]")


class _Builder:
    """Builds one program. What is in the cache is not compiled again."""

    def __init__(self, tree: OperatorFolder, architecture: int | None, shop: Workshop) -> None:
        self._tree = tree
        self._architecture = architecture
        self._shop = shop
        self._compiler = compiler_identity()
        self._prelude_recipe = self._compiler, _FLAGS, toolchain.INCLUDE, sdk.host_macros()
        given = tree.host_flags(architecture)
        self._flags = Flags(given.macros, (*tree.host_includes(), *given.includes))
        self._libraries = Libraries.of(tree.root, given.libraries)
        self._lock = threading.Lock()
        self._stand_ins: Path | None = None
        self._prelude_rests_on = Dependencies()

    def program(self, sources: list[Path]) -> bytes:
        main = toolchain.HERE / "operator/host_main.cpp"
        own = (*self._prelude_recipe, main), ".o", functools.partial(self._compile, main, Flags())
        return self._link(sources, self.objects(sources, lambda: [cache.remembered_as_given(*own)]))

    def objects(self, sources: list[Path], *others: Callable[[], list[Path]]) -> list[Path]:
        builds = [*others]
        builds += (functools.partial(self._objects_of, each) for each in dict.fromkeys(sources))
        pool = ThreadPoolExecutor(compilers())
        try:
            jobs = [pool.submit(copy_context().run, each) for each in builds]
            objects = [made for each in jobs for made in each.result()]
        except BaseException as error:
            self._shop.close()
            # A job may be waiting for another build's product, and Ctrl-C must not wait for that.
            pool.shutdown(wait=isinstance(error, Exception), cancel_futures=True)
            raise
        pool.shutdown()
        return objects

    def _compile(self, source: Path, flags: Flags, last: Sequence[Path] = ()) -> bytes:
        with self._lock:
            self._stand_ins = self._stand_ins or self._lay_out_stand_ins()
        record(self._prelude_rests_on)  # g++ does not list what a precompiled header has read
        words = [*_FLAGS, "-include", self._stand_ins / _PRELUDE, *flags.macros, "-c"]
        includes = [toolchain.INCLUDE, *flags.includes, self._stand_ins, *last]
        return compile_source(self._shop, source, words, includes)

    def _lay_out_stand_ins(self) -> Path:
        """The toolkit's header names, and our own header, precompiled, which comes before every source."""
        folder = self._shop.lay_out(sdk.HEADERS | {_PRELUDE: sdk.host_macros()})
        precompile = functools.partial(
            compile_source, self._shop, folder / _PRELUDE, [*_FLAGS, "-x", "c++-header"], [toolchain.INCLUDE]
        )
        with recording(self._prelude_rests_on):
            (folder / f"{_PRELUDE}.gch").symlink_to(cache.remembered_as_given(self._prelude_recipe, ".gch", precompile))
        return folder

    def _objects_of(self, source: Path) -> list[Path]:
        try:
            return [self._user_object(source)]
        except CompileError:
            if self._tree.is_unused_inference(source):
                return []
            raise

    def _user_object(self, source: Path) -> Path:
        recipe = self._compiler, source, self._tree, self._flags, self._libraries, wants_logs()
        return cache.remembered(recipe, ".o", lambda: self._compile_with_logs(source))

    def _compile_with_logs(self, source: Path) -> bytes:
        if not wants_logs():
            return self._compile_with_search(source, ())
        try:
            return self._compile_with_search(source, _WITH_LOGS)
        except CompileError:
            return self._compile_with_search(source, (*_WITH_LOGS, "-DDEVICESIM_LOGS_DO_NOT_COMPILE"))

    def _library_object(self, source: Path) -> Path:
        """It has none of the operator's options, so all operators share it."""
        make = functools.partial(self._compile, source, Flags((_TRACED,)), self._libraries.includes)
        return cache.remembered_as_given((*self._prelude_recipe, _TRACED, source, self._libraries), ".o", make)

    def _compile_with_search(self, source: Path, words: Sequence[str]) -> bytes:
        """A folder of the tree joins the include path when a missing header is found there."""
        includes, lacking = list(self._flags.includes), dict[str, CompileError]()
        while True:
            outlines = [self._shop.lay_out(sdk.outlines(lacking))] if lacking else []
            try:
                return self._compile(
                    source,
                    Flags((_TRACED, *self._flags.macros, *words), tuple(includes)),
                    [*self._libraries.includes, *outlines],
                )
            except CompileError as error:
                header = missing_header(str(error)) or ""
                found = self._tree.host_folder_with(header)
                if found is None and toolkit.has_header(header) and header not in lacking:
                    lacking[header] = error  # many are included and not used, or only for another chip
                elif found is None or found in includes:
                    raise toolchain.first_cause(error, lacking.values()) from None
                else:
                    includes.append(found)

    def _link(self, sources: list[Path], objects: list[Path]) -> bytes:
        """Upstream links all operators together, so what is undefined is looked for in those that this one names."""
        tree, program = self._tree, self._shop.new_path()
        while True:
            try:
                self._shop.run("g++", "-no-pie", *objects, "-o", program)
                return program.read_bytes()
            except CompileError as error:
                names = set(_UNDEFINED.findall(str(error)))
                bases = re.findall(r"undefined reference to `vtable for [\w:]*?(\w+)'", str(error))
                if shared := [each for each in self._defining(str(error), names) if each not in sources]:
                    sources += shared
                    objects += map(self._library_object, shared)
                    continue
                if not names:
                    raise
            # Another chip's template is still constructed, to be asked whether it is capable, and so needs its base.
            found = [each for each in tree.files if any(f"{name}::" in text_of(each) for name in bases)]
            found = [each for each in found if each.suffix in SOURCE_SUFFIXES]
            found += tree.borrowed_sources(self._architecture, _definition_of(names))
            found = [each for each in found if each not in sources]
            if not found and (objects_behind := self._objects_behind(sources, names)):
                objects += objects_behind
                continue
            if not found:
                # What remains is as a rule another chip's code, which is never called.
                self._shop.run("g++", "-no-pie", "-Wl,--unresolved-symbols=ignore-all", *objects, "-o", program)
                return program.read_bytes()
            sources += found
            objects += map(self._user_object, found)

    def _objects_behind(self, sources: list[Path], names: set[str]) -> list[Path]:
        """Of an operator that the build does not name. They may never be called, so they need not compile."""
        objects = []
        for source in self._tree.sources_behind(
            [*self._tree.files, *sources], self._architecture, _definition_of(names)
        ):
            if source not in sources:
                sources.append(source)
                with contextlib.suppress(CompileError):
                    objects.append(self._user_object(source))
        return objects

    def _defining(self, errors: str, names: set[str]) -> Iterator[Path]:
        """The libraries' sources that have one of the names. A type's operators are in a file named after it."""
        types = " ".join(re.findall(r"undefined reference to `([\w:]+)::operator", errors)).lower()
        for source in self._libraries.host_sources:
            if source.stem in types or (names and re.search(_definition_of(names), text_of(source))):
                yield source


def _definition_of(names: set[str]) -> str:
    defined = "|".join(sorted({name.rpartition("::")[2] for name in names}))
    return rf"(?m)^\w[^\n;(]*\b({defined})(::\w+)?\s*\([^;{{]*\{{"


def build(tree: OperatorFolder, name: str | None = None, architecture: int | None = None) -> Path:
    """The definition alone; with the operator's name also its shape inference, or its tiling for an architecture."""

    def make() -> bytes:
        with contextlib.closing(Workshop()) as shop:
            return _Builder(tree, architecture, shop).program(_sources(tree, name, architecture))

    try:
        return cache.remembered((compiler_identity(), tree, name, architecture, wants_logs()), ".host", make)
    except CompileError as error:
        raise toolchain.explained(error) from None


def compile_ahead(tree: OperatorFolder, architecture: int | None, shop: Workshop) -> None:
    """The sources of the tiling for an architecture, or with None of the shape inference."""
    _Builder(tree, architecture, shop).objects(tree.host_sources(architecture))


def program_bytes(tree: OperatorFolder, name: str | None, architecture: int | None) -> bytes:
    return build(tree, name, architecture).read_bytes()


def _sources(tree: OperatorFolder, name: str | None, architecture: int | None) -> list[Path]:
    sources = tree.definitions()
    if name:
        sources += tree.host_sources(architecture)
        hook = rf"IMPL_OP(_{'OPTILING' if architecture else 'INFERSHAPE'})?\s*\(\s*{name}\s*\)"
        setter = "SetTiling" if architecture else "SetInferShape"
        if not any(re.search(rf"{hook}|\b{setter}\s*\(", text_of(file)) for file in sources):
            own = [file for file in tree.host_sources(architecture or ARCH_910B) if re.search(hook, text_of(file))]
            sources += own or tree.borrowed_sources(architecture, hook, anywhere=True)[:1]
        if architecture:
            sources += tree.borrowed_sources(architecture, rf"REGISTER_\w*TEMPLATE\w*\s*\(\s*\"?{name}\b")
    return sources
