"""A compiled kernel in this process."""

import ctypes
import functools

from ...errors import UnsupportedError
from ...findings import Where
from ..build.cache import stored
from ..build.library import Library
from . import addresses
from .exchange import runtime_of


def _bytes_at(address: int, size: int) -> "ctypes.Array[ctypes.c_char]":
    return (ctypes.c_char * size).from_address(address)


class LoadedLibrary:
    def __init__(self, library: Library) -> None:
        addresses.reserve()
        try:
            self.runtime = runtime_of(library.runtime)
            entry = ctypes.cast(ctypes.CDLL(str(stored(library.code, ".so"))).devicesim_entry, ctypes.c_void_p)
        except OSError as error:
            raise UnsupportedError(f"this machine cannot load the compiled kernel: {error}") from None
        self.handle = self.runtime.devicesim_library(entry)
        self.tables = [(entry.value or 0) + each.offset for each in library.tables]  # their addresses
        self.shared = {each.name: _bytes_at((entry.value or 0) + each.offset, each.size) for each in library.shared}
        self._initial = {name: each.raw for name, each in self.shared.items()}
        self.interpreter = library.interpreter
        self.threads = library.threads
        self._library = library
        self.line_of = functools.cache(self._line_of)

    def _line_of(self, site: int) -> Where | None:
        """The innermost line of the user's."""
        frames = self.runtime.devicesim_frames(self.handle, site).contents
        return next(filter(None, (self._library.line_at(address - 1) for address in frames)), None)

    def changed_variable(self) -> str | None:
        """The name of a `__gm__` variable that the block which ran last has changed."""
        return next((name for name, each in self.shared.items() if each.raw != self._initial[name]), None)

    def text(self, number: int) -> str:
        text: bytes = self.runtime.devicesim_text_at(self.handle, number)
        return text.decode(errors="replace")


_loaded: dict[bytes, LoadedLibrary] = {}


def load(library: Library) -> LoadedLibrary:
    if library.code not in _loaded:
        _loaded[library.code] = LoadedLibrary(library)
    return _loaded[library.code]
