"""Building the host's half of a program, and finding in it the entries and the lines of source."""

import contextlib
import functools
import os
import pickle
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from ...dependencies import digest
from ...errors import DevicesimError, InputError, MachineError, UnsupportedError
from ...findings import Site, Where
from ...trees.operator_folder import text_of
from ..build import cache, toolchain
from ..build.debug_info import source_lines
from ..build.on_request import compilers
from ..build.precompiled import compile_text
from ..build.preprocessing import preprocessed_text
from ..build.text import USER_SOURCE, before_bracket, code_only
from ..build.workshop import CompileError, Workshop, compiler_identity
from . import preludes
from .host_half import INSTANCE, Entry, HostHalf, host_half, launched_by_name
from .process import Frames
from .project import Project

T = TypeVar("T")

_CODE = ("-O0", "-gdwarf-4", "-g1", "-fno-pie", "-ffp-contract=off")
_OUR_CODE = ("-std=gnu++20", "-w", "-fpermissive", "-fno-pie", "-c")
_INSTANCE_SYMBOL = rf"(?m)^ *\d+: (\w+) +\w+ OBJECT .*? (?:DEFAULT|HIDDEN|PROTECTED) +\d+ (.*)::{INSTANCE}(\d+)_(\d+)$"
_TOOLKIT_NAME = re.compile(r"acl|rt[A-Z]|(AscendC|ge|gert|fe|optiling|platform_ascendc|matmul_tiling)::")


class Instance(NamedTuple):
    """An entry with its template arguments."""

    source: Path
    entry: Entry
    function: str  # a C++ expression


@dataclass(frozen=True)
class Executable:
    path: Path
    instances: Mapping[int, Instance]  # by the address that each gives at a launch
    device_sources: tuple[Path, ...]  # those with device functions and no entry

    def site(self, frames: Frames, role: str = "") -> Site | None:
        """The innermost line of the user's."""
        where = _line_of(self.path, frames)
        return where and Site(*where, role)


@functools.lru_cache(1024)
def _line_of(code: Path, frames: Frames) -> Where | None:
    with contextlib.closing(Workshop()) as shop:
        return next(filter(None, source_lines(shop, code, [each - 1 for each in frames])), None)


class _Source(NamedTuple):
    path: Path
    text: str
    lacking: Sequence[CompileError]
    needs: preludes.Needs


def kept(recipe: object, make: Callable[[], T]) -> T:
    """What `make` returns, from the build cache if it can be."""
    path = cache.remembered((compiler_identity(), recipe), ".built", lambda: pickle.dumps(make()))
    found: T = pickle.loads(path.read_bytes())
    return found


def build(project: Project, meanwhile: Callable[[], object]) -> Executable:
    """`meanwhile` is called while the compiler runs, if it has to."""
    code, instances, device_sources = kept(project, lambda: _build(project, meanwhile))
    return Executable(cache.stored(code, ".program"), instances, device_sources)


def _build(project: Project, meanwhile: Callable[[], object]) -> tuple[bytes, dict[int, Instance], tuple[Path, ...]]:
    with (
        ThreadPoolExecutor(compilers()) as pool,
        contextlib.closing(Workshop()) as shop,
    ):  # closing it ends the compilers

        def start(job: Callable[..., T], *arguments: object) -> Future[T]:
            return pool.submit(copy_context().run, job, *arguments)

        paths, plain = (*project.sources, *project.helpers), Project((), project.chip)
        reading = [start(_preprocessed, project, each) for each in project.sources]
        reading += [start(_preprocessed, plain, each) for each in project.helpers]
        sources = [each.result() for each in reading]
        by_name = {name for each in sources for name in launched_by_name(each.text)}
        halves = [host_half(each.text, number, by_name) for number, each in enumerate(sources)]
        needs = functools.reduce(preludes.Needs.__or__, (each.needs for each in sources))
        compiling = [start(_object, shop, *each) for each in zip(sources, halves, strict=True)]
        compiling += [start(_our_object, shop, each) for each in preludes.runtime_sources(needs)]
        meanwhile()
        objects = [each.result() for each in compiling]
        entries = [entry for each in halves for entry in each.entries]
        code = _link(shop, project, objects, preludes.libraries(needs), entries)
        instances = _instances(shop.run("readelf", "-WCs", "--no-recurse-limit", code), paths, halves)
        pairs = zip(paths, halves, strict=True)
        shared = tuple(path for path, it in pairs if it.has_device_code and not it.entries and not project.is_test)
        return code.read_bytes(), instances, shared


def _preprocessed(project: Project, path: Path) -> _Source:
    """Our headers are slow, and may clash with a program's own names, so a source gets only those that it uses."""
    needs = preludes.needs_of(path, text_of(path))
    needs |= preludes.Needs.KERNELS if project.is_test else needs
    while True:
        try:
            text, lacking = preprocessed_text(path, preludes.for_host(project, path, needs), project.flags)
        except InputError as error:
            if "gtest/gtest.h: No such file" in str(error):
                raise MachineError("these tests need gtest; install it, as with `apt install libgtest-dev`") from None
            raise
        found = needs | preludes.needs_of(path, " ".join(code_only(text[text.find(USER_SOURCE) :]).split()))
        if preludes.for_host(project, path, found) == preludes.for_host(project, path, needs):
            return _Source(path, text, lacking, found)
        needs = found


def _object(shop: Workshop, source: _Source, half: HostHalf) -> Path:
    def make() -> bytes:
        part = shop.new_path(".o")
        compile_text(shop, (*toolchain.LANGUAGE, *_CODE), half.text, part)
        return part.read_bytes()

    try:
        return cache.remembered_as_given(
            (compiler_identity(), toolchain.LANGUAGE, _CODE, digest(os.fsencode(half.text))), ".o", make
        )
    except CompileError as error:
        raise toolchain.explained(toolchain.first_cause(error, source.lacking)) from None


def _our_object(shop: Workshop, source: Path) -> Path:
    make = functools.partial(toolchain.compile_source, shop, source, _OUR_CODE, [toolchain.INCLUDE])
    return cache.remembered_as_given((compiler_identity(), source, _OUR_CODE), ".o", make)


def _link(
    shop: Workshop, project: Project, objects: Sequence[Path], libraries: Sequence[str], entries: Sequence[Entry]
) -> Path:
    code = shop.new_path()
    # A test may include the very source that its build also compiles.
    lenient = ["-Wl,--allow-multiple-definition"] * project.is_test
    words = ["-no-pie", *lenient, *objects, *libraries, "-pthread", "-ldl", "-o", code]
    if shutil.which("ld.gold"):  # it takes a third of the time, but only the usual linker's errors are known here
        with contextlib.suppress(CompileError):
            shop.run("g++", "-fuse-ld=gold", *words)
            return code
    try:
        shop.run("g++", *words)
    except CompileError as error:
        raise _unlinked(str(error), project.sources[0], entries) from None
    return code


def _unlinked(output: str, main: Path, entries: Sequence[Entry]) -> DevicesimError:
    names = list(dict.fromkeys(re.findall(r"undefined reference to `(.*)'", output)))
    if "main" in names:
        return InputError(f"{main.name} has no main(); `devicesim run` takes an operator's directory")
    if ours := [name for name in names if _TOOLKIT_NAME.match(name)]:
        return UnsupportedError(f"{ours[0].partition('(')[0]} is not supported in a program")
    if entry := next((each for each in entries if any(re.match(rf"{each.name}\b", it) for it in names)), None):
        return InputError(
            f"the program declares {entry.name} otherwise than {Site(*entry.where)} defines it; compare their "
            'parameters and `extern "C"`, and if the entry is a template, include its source and launch an instance'
        )
    if names:
        shown = ", ".join(name.removeprefix("devicesim_call_") for name in names[:5])
        return InputError(f"the program uses {shown}, which none of its sources defines")
    return InputError(f"the program does not link:\n{output.strip():.2000}")


def _instances(symbols: str, paths: Sequence[Path], halves: Sequence[HostHalf]) -> dict[int, Instance]:
    found = {}
    for address, function, source, number in re.findall(_INSTANCE_SYMBOL, symbols):
        entries = halves[int(source)].entries
        entry, name, types = entries[int(number)], function.replace("(anonymous namespace)::", ""), ""
        if name.endswith(")"):
            opening = before_bracket(name, len(name) - 1)
            name, types = name[:opening].removeprefix("void "), name[opening:]
        is_overloaded = sum(each.name == entry.name for each in entries) > 1
        expression = f"(void (*){types}){name}" if is_overloaded and types else f"&{name}"
        found[int(address, 16)] = Instance(paths[int(source)], entry, expression)
    return found
