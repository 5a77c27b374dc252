"""Compiling one host source, with our precompiled header in front of it and stand-ins for the toolkit's."""

import functools
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from ...dependencies import Dependencies, record, recording
from ...trees.build_options import Flags
from ..build import cache, sdk, toolchain
from ..build.on_request import together
from ..build.toolchain import compile_source
from ..build.workshop import Workshop, compiler_identity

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
_OWN_SOURCES = toolchain.HERE / "operator/host_main.cpp", toolchain.HERE / "operator/host_definition.cpp"


class HostCompiler:
    """Threads may share one."""

    def __init__(self, shop: Workshop) -> None:
        self._shop = shop
        self._recipe = compiler_identity(), _FLAGS, toolchain.INCLUDE, sdk.host_macros()
        self._lock = threading.Lock()
        self._stand_ins: Path | None = None
        self._prelude_rests_on = Dependencies()

    def compile(self, source: Path, flags: Flags, last: Sequence[Path] = ()) -> bytes:
        """`last` are searched for headers after the stand-ins."""
        with self._lock:
            self._stand_ins = self._stand_ins or self._lay_out_stand_ins()
        record(self._prelude_rests_on)  # g++ does not list what a precompiled header has read
        words = [*_FLAGS, "-include", self._stand_ins / _PRELUDE, *flags.macros, "-c"]
        includes = [toolchain.INCLUDE, *flags.includes, self._stand_ins, *last]
        return compile_source(self._shop, source, words, includes)

    def shared_object(self, source: Path, flags: Flags, last: Sequence[Path] = ()) -> Path:
        """Of a source that gets none of an operator's options, so that all operators share it."""
        make = functools.partial(self.compile, source, flags, last)
        return cache.remembered_as_given((*self._recipe, source, flags, last), ".o", make)

    def own_objects(self) -> list[Callable[[], Path]]:
        """The builds of those that every host program has."""
        return [functools.partial(self.shared_object, each, Flags(("-g0",))) for each in _OWN_SOURCES]

    def _lay_out_stand_ins(self) -> Path:
        folder = self._shop.lay_out(sdk.HEADERS | {_PRELUDE: sdk.host_macros()})
        precompile = functools.partial(
            compile_source, self._shop, folder / _PRELUDE, [*_FLAGS, "-x", "c++-header"], [toolchain.INCLUDE]
        )
        with recording(self._prelude_rests_on):
            (folder / f"{_PRELUDE}.gch").symlink_to(cache.remembered_as_given(self._recipe, ".gch", precompile))
        return folder


def own_objects_from(shop: Workshop) -> list[Path]:
    return together(shop, HostCompiler(shop).own_objects())
