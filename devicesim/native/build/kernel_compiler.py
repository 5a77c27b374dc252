"""Compiling a preprocessed kernel with the hooks that watch it, and the runtime that is behind those."""

import functools
import os
import platform
from collections.abc import Sequence
from pathlib import Path

from ...dependencies import digest, read
from ...host.debugging import debugger
from ...trees.build_options import Flags
from . import conversions, hooks, toolchain
from .assertions import compile_leniently
from .cache import remembered, remembered_as_given, stored, was_made
from .leaked_names import with_those_missed
from .precompiled import compile_text, shortened
from .preprocessing import KernelSource
from .text import USER_SOURCE
from .toolchain import LANGUAGE, compile_source
from .workshop import CompileError, Workshop, compiler_identity

# With -ftrapv, signed arithmetic calls the runtime, where it wraps.
# With DWARF 5, addr2line takes the first header that has code for the source itself.
_CODE = (
    "-O0",
    "-gdwarf-4",
    "-fPIC",
    "-fno-omit-frame-pointer",
    "-fno-threadsafe-statics",
    "-ftrapv",
    "-fno-plt",
)
_ISOLATED = (
    "-fvisibility=hidden",
    "-fno-gnu-unique",
    "-ffp-contract=off",
    "-fstack-clash-protection",
    *(f"-fno-builtin-{name}" for name in ("memcpy", "memmove", "memset", "printf")),
)
_WATCHED = (
    "-fsanitize=thread,bounds",
    "--param=tsan-instrument-func-entry-exit=0",
    "--param=tsan-distinguish-volatile=1",
    "-fsanitize-coverage=trace-pc",
    # A struct that a call takes from memory, or returns into it, gets no hook unless its copy is a function too.
    "-fno-elide-constructors",
)
_AT_EACH_ENTRY = ("-pg", "-mfentry") if platform.machine() == "x86_64" else ()
# The runtime has these under other names, since a library that is already loaded would win a contest for the same name.
_SIGNED = ("__addv{}3", "__subv{}3", "__mulv{}3", "__negv{}2", "__absv{}2")
_REPLACED = (
    "memcpy",
    "memmove",
    "memset",
    "printf",
    "__fentry__",
    "abort",
    "exit",
    "__cxa_atexit",
    *(name.format(width) for name in _SIGNED for width in ("si", "di")),
)
_LINKER_SCRIPT = toolchain.HERE / "runtime/constructors.ld"
_LINKED = (
    "-shared",
    "-Wl,-z,now,-z,relro,--no-undefined",
    "-T",
    _LINKER_SCRIPT,
    *(f"-Wl,--wrap={name}" for name in _REPLACED),
)
# Without that library nothing can throw, so nothing asks the personality routine for a handler.
_WITHOUT_CPP_LIBRARY = ("-nodefaultlibs", "-Wl,--defsym=__gxx_personality_v0=0", "-lm", "-lgcc_s", "-lc", "-lgcc")
_RUNTIME = (
    "-std=gnu++17",
    "-O1",
    "-shared",
    "-fPIC",
    "-fvisibility=hidden",
    "-fno-exceptions",
    "-fno-omit-frame-pointer",
    "-fno-optimize-sibling-calls",
    "-U_FORTIFY_SOURCE",
    "-Wl,-soname,devicesim_runtime",
)


def compiled_kernel(shop: Workshop, source: str) -> Path:
    runtime = runtime_from(shop)
    recipe = compiler_identity(), runtime.name, _flags(), digest(os.fsencode(source))
    return remembered(recipe, ".so", lambda: _compile(shop, source, runtime))


def runtime_from(shop: Workshop) -> Path:
    make = functools.partial(compile_source, shop, toolchain.HERE / "runtime/runtime.cpp", _RUNTIME)
    return remembered_as_given((compiler_identity(), toolchain.HERE, _RUNTIME), ".so", make)


def is_first_for(architecture: int) -> bool:
    """Whether what all kernels share is likely to be missing from the cache."""
    return not was_made(_language_recipe(architecture))


def precompile_language(architecture: int, shop: Workshop) -> None:
    """As the first kernel for a vector core would."""

    def make() -> bytes:
        empty = KernelSource(stored(b"", ".cpp"), architecture, {}, Flags())
        shortened(shop, _flags(), empty.on(False).source("", ""))
        return b""

    remembered(_language_recipe(architecture), ".language", make)


def _language_recipe(architecture: int) -> object:
    return compiler_identity(), architecture, _flags()


def threads_from(shop: Workshop, runtime: Path) -> Path:
    flags = (*_RUNTIME, "-Wl,-soname,devicesim_threads,--no-as-needed", runtime)
    make = functools.partial(compile_source, shop, toolchain.HERE / "runtime/threads/threads.cpp", flags)
    return remembered_as_given((compiler_identity(), toolchain.HERE, flags), ".so", make)


def _flags() -> tuple[str, ...]:
    detail = "-g2" if debugger() else "-g1"  # with variables and types, or only with lines
    return (*LANGUAGE, *_CODE, detail, *_ISOLATED, *_WATCHED, *_AT_EACH_ENTRY, *conversions.FLAGS)


def _compile(shop: Workshop, source: str, runtime: Path) -> bytes:
    part, code = shop.new_path(".o"), shop.new_path()

    def assembly(*style: str) -> str:
        product = shop.new_path(".s")
        compile_leniently(source, lambda text: _compile_text(shop, text, product, style))
        return os.fsdecode(product.read_bytes())

    mended = hooks.mended(assembly(), source[source.find(USER_SOURCE) :])
    mended = conversions.saturating(mended, lambda: assembly("-fverbose-asm"))
    shop.run("g++", "-gdwarf-4", "-x", "assembler", "-c", "-", "-o", part, stdin=mended)
    read(_LINKER_SCRIPT, 1 << 16)  # so that the build rests on it
    try:  # few kernels need the C++ library, which is slow to read
        shop.run("g++", *_LINKED, part, runtime, *_WITHOUT_CPP_LIBRARY, "-o", code)
    except CompileError:
        shop.run("g++", *_LINKED, part, runtime, "-o", code)
    return code.read_bytes()


def _compile_text(shop: Workshop, text: str, product: Path, style: Sequence[str]) -> None:
    try:
        compile_text(shop, _flags(), text, product, style)
    except CompileError as error:
        if (fuller := with_those_missed(text, str(error))) == text:
            raise
        _compile_text(shop, fuller, product, style)
