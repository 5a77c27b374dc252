"""Building an operator's host code into a program: its definition, its shape inference or its tiling."""

import contextlib
import functools
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ...isa.architectures import ARCH_910B
from ...trees.build_options import Flags
from ...trees.libraries import Libraries
from ...trees.operator_folder import SOURCE_SUFFIXES, OperatorFolder, text_of
from ..build import cache, sdk, toolchain, toolkit
from ..build.diagnostics import missing_header
from ..build.on_request import together
from ..build.workshop import CompileError, Workshop, compiler_identity
from .host_compiler import HostCompiler
from .host_output import wants_logs
from .host_program import LACKING

_TRACED = "-fsanitize-coverage=trace-pc"  # see host_main.cpp
_WITH_LOGS = ("-include", "devicesim/host/shown_logs.h")
_UNDEFINED = re.compile(r"undefined reference to `(?:\w+ for )?[\w:]*?(\w+(?:::\w+)?)(?:\[.*?\])?[('<]")


class _Builder:
    """Builds one program. What is in the cache is not compiled again."""

    def __init__(self, tree: OperatorFolder, architecture: int | None, shop: Workshop) -> None:
        self._tree = tree
        self._architecture = architecture
        self._shop = shop
        self._compiler = HostCompiler(shop)
        given = tree.host_flags(architecture)
        self._flags = Flags(given.macros, (*tree.host_includes(), *given.includes))
        self._libraries = Libraries.of(tree.root, given.libraries)

    def program(self, sources: list[Path]) -> bytes:
        # The first are in all of an operator's programs, so their jobs may only wait for another program's.
        builds: list[Callable[[], Path | None]] = [*self._compiler.own_objects()]
        builds += (functools.partial(self._object_if_used, each) for each in dict.fromkeys(sources))
        return self._link(sources, list(filter(None, together(self._shop, builds))))

    def _each(self, build: Callable[[Path], Path], sources: list[Path]) -> list[Path]:
        return together(self._shop, [functools.partial(build, each) for each in sources])

    def _object_if_used(self, source: Path) -> Path | None:
        try:
            return self._user_object(source)
        except CompileError:
            if self._tree.is_unused_inference(source):
                return None
            raise

    def _user_object(self, source: Path) -> Path:
        recipe = compiler_identity(), source, self._tree, self._flags, self._libraries, wants_logs()
        return cache.remembered(recipe, ".o", lambda: self._compile_with_logs(source))

    def _compile_with_logs(self, source: Path) -> bytes:
        if not wants_logs():
            return self._compile_with_search(source, ())
        try:
            return self._compile_with_search(source, _WITH_LOGS)
        except CompileError:
            return self._compile_with_search(source, (*_WITH_LOGS, "-DDEVICESIM_LOGS_DO_NOT_COMPILE"))

    def _library_object(self, source: Path) -> Path:
        return self._compiler.shared_object(source, Flags((_TRACED,)), self._libraries.includes)

    def _compile_with_search(self, source: Path, words: Sequence[str]) -> bytes:
        """A folder of the tree joins the include path when a missing header is found there."""
        includes, lacking = list(self._flags.includes), dict[str, CompileError]()
        while True:
            outlines = [self._shop.lay_out(sdk.outlines(lacking))] if lacking else []
            try:
                return self._compiler.compile(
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
            warnings = self._shop.warnings("g++", "-no-pie", "-Wl,--warn-unresolved-symbols", *objects, "-o", program)
            names = set(_UNDEFINED.findall(warnings))
            if "undefined reference" not in warnings:
                return program.read_bytes()
            if shared := [each for each in self._defining(warnings, names) if each not in sources]:
                sources += shared
                objects += self._each(self._library_object, shared)
                continue
            if not names:
                raise CompileError(warnings.replace("warning: ", ""))
            bases = re.findall(r"undefined reference to `vtable for [\w:]*?(\w+)'", warnings)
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
                return program.read_bytes() + LACKING + ", ".join(sorted(names)).encode()
            sources += found
            objects += self._each(self._user_object, found)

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


def program_from(tree: OperatorFolder, name: str | None, architecture: int | None, shop: Workshop) -> Path:
    """The definition alone; with the operator's name also its shape inference, or its tiling for an architecture."""

    def make() -> bytes:
        return _Builder(tree, architecture, shop).program(_sources(tree, name, architecture))

    try:
        return cache.remembered((compiler_identity(), tree, name, architecture, wants_logs()), ".host", make)
    except CompileError as error:
        raise toolchain.explained(error) from None


def program_bytes(tree: OperatorFolder, name: str | None, architecture: int | None) -> bytes:
    with contextlib.closing(Workshop()) as shop:
        return program_from(tree, name, architecture, shop).read_bytes()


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
