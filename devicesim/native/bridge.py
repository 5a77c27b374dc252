"""Running a block of a compiled kernel: each of its calls is unpacked and made on `devicesim.asc`."""

import ctypes
import functools
import signal
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .. import asc
from ..asc.tensors import GlobalTensor, LocalTensor
from ..asc.values import Value
from ..core.core import running
from ..core.events import Loaded
from ..core.operands import Region
from ..core.progress import CHECK_EVERY
from ..dtypes import DataType
from ..errors import InputError, UnsupportedError
from ..findings import Kind, Where
from . import addresses
from .extras import Extras
from .library import Library
from .loops import Loop
from .toolchain import stored

SETS_ITS_OWN_SITES = True  # for `asc._enter`

# As in bridge.h and runtime.cpp.
_SIGNED, _UNSIGNED, _REAL, _BOOLEAN, _LOCAL, _GLOBAL, _TYPE, _OBJECT, _TEXT, _MAKE, _LIST = range(11)
_SLOT, _REPLY, _FRAMES = struct.Struct("4q"), struct.Struct("4qd"), struct.Struct("12Q")
_ABANDONED, _ENDLESS, _TOO_DEEP = -1, -2, -3
_CALLBACK = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
_BLOCKS_PER_WORK = 400  # basic blocks between two calls, for each unit of the work limit
_BAD_ADDRESS = (Kind.OUT_OF_BOUNDS, "the kernel crashes on an address that is in no tensor, buffer or variable")
_ENDINGS = {
    _ENDLESS: (Kind.RUNAWAY, "a loop goes on and on without issuing an instruction"),
    _TOO_DEEP: (Kind.BUFFER_OVERFLOW, "the kernel's stack grows past 2 MiB"),
    signal.SIGSEGV: _BAD_ADDRESS,
    signal.SIGBUS: _BAD_ADDRESS,
    signal.SIGFPE: (Kind.INVALID_INSTRUCTION, "an integer is divided by zero"),
}


class _Loaded:
    """A library in this process."""

    def __init__(self, library: Library) -> None:
        addresses.reserve()
        self._library = library
        self._places: dict[bytes, tuple[Where | None, Loop]] = {}
        try:
            self.runtime = _runtime(library.runtime)
            self.entry = ctypes.cast(ctypes.CDLL(str(stored(library.code, ".so"))).devicesim_entry, ctypes.c_void_p)
        except OSError as error:
            raise UnsupportedError(f"this machine cannot load the compiled kernel: {error}") from None
        self.snapshot = self.runtime.devicesim_snapshot(self.entry)

    def place(self, frames: bytes) -> tuple[Where | None, Loop]:
        """The innermost line of the user's, and the loop that the stack stands in."""
        if frames not in self._places:
            lines = [line for address in _FRAMES.unpack(frames) if (line := self._library.line_at(address - 1))]
            loop = Loop.POLLING if lines and lines[0][2] == Loop.POLLING else Loop(any(line[2] for line in lines))
            self._places[frames] = (lines[0][:2] if lines else None), loop
        return self._places[frames]


@functools.cache
def _runtime(code: bytes) -> ctypes.CDLL:
    # A PyDLL keeps the interpreter's lock, so one thread at a time uses the window and a library's variables.
    runtime = ctypes.PyDLL(str(stored(code, ".so")))
    pointer, size = ctypes.c_void_p, ctypes.c_size_t
    runtime.devicesim_snapshot.restype = pointer
    runtime.devicesim_run.argtypes = (pointer, pointer, pointer, _CALLBACK, size, size, size, pointer)
    return runtime


_loaded: dict[bytes, _Loaded] = {}


@functools.cache
def _text(pointer: int) -> str:
    return ctypes.string_at(pointer).decode(errors="replace")


@functools.cache
def _dtype(pointer: int) -> DataType:
    try:
        return DataType(_text(pointer))
    except InputError:
        raise UnsupportedError(f"{_text(pointer)} is not supported") from None


@dataclass(frozen=True)
class Program:
    """A compiled kernel with its arguments, each as the bytes of its value."""

    library: Library
    arguments: tuple[bytes, ...]
    key: int | None = None
    workspace: int = 0  # its pointer

    def __call__(self, tensors: Sequence[Region]) -> None:
        if self.library.code not in _loaded:
            _loaded[self.library.code] = _Loaded(self.library)
        _Block(self, _loaded[self.library.code], tensors).run()


class _Block:
    def __init__(self, program: Program, loaded: _Loaded, tensors: Sequence[Region]) -> None:
        self._core = running.get()
        self._program = program
        self._loaded = loaded
        self._extras = Extras(self._core, tensors, program.key, program.workspace)
        self._objects: list[Any] = [None]  # by handle
        self._handles: dict[object, int] = {}
        self._failure: BaseException | None = None
        self._open_calls = 0

    def run(self) -> None:
        core, loaded = self._core, self._loaded
        values = [ctypes.create_string_buffer(each) for each in self._program.arguments]
        arguments = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
        frames = ctypes.create_string_buffer(_FRAMES.size)
        patience = min(core.kernel.work_limit * _BLOCKS_PER_WORK, 1 << 62)
        ending = loaded.runtime.devicesim_run(
            loaded.entry,
            arguments,
            loaded.snapshot,
            _CALLBACK(self._serve),
            patience,
            addresses.WINDOW,
            addresses.SIZE,
            frames,
        )
        if ending == _ABANDONED:
            if isinstance(self._failure, TypeError | ValueError):
                core.halt_invalid(str(self._failure))
            # Only an interrupt can come between ctypes and the `try` in `_serve`.
            raise self._failure or KeyboardInterrupt
        if ending:
            core.site = loaded.place(frames.raw)[0] or core.site
            kind, message = _ENDINGS.get(ending, (Kind.INVALID_INSTRUCTION, "the kernel aborts"))
            core.halt(kind, message, fix="if the loop does end, raise --work-limit" if ending == _ENDLESS else "")
        self._extras.finish()

    def _serve(self, name: bytes, slots: int, count: int, reply: int, frames: int) -> None:
        # ctypes would swallow an exception, so it is kept, and a reply that is not marked done ends the block.
        try:
            core = self._core
            site, loop = self._loaded.place(ctypes.string_at(frames, _FRAMES.size))
            core.site = site or core.site
            if loop:
                self._open_calls += 1
                if not self._open_calls % CHECK_EVERY:
                    core.progress.check(True)
            arguments = self._unpack(ctypes.string_at(slots, count * _SLOT.size))
            result = self._call(name.decode(), arguments)
            if loop is Loop.POLLING and isinstance(result, Value) and isinstance(result.mark, Loaded):
                # Other blocks run during a poll, and may load other bytes into the same place of the window.
                fetched = ctypes.string_at(*arguments) if name == b"raw_load" else b""
                core.progress.poll(result.mark)
                if fetched:
                    ctypes.memmove(arguments[0], fetched, len(fetched))
            ctypes.memmove(reply, self._reply(result), _REPLY.size)
        except BaseException as error:
            self._failure = error

    def _call(self, name: str, arguments: list[Any]) -> Any:
        function: Callable[..., Any]
        if name[0] == ".":
            function = getattr(arguments.pop(0), name[1:])
        else:
            function = getattr(self._extras, name, None) or getattr(asc, name)
        return function(*arguments)

    def _unpack(self, slots: bytes) -> list[Any]:
        stack: list[Any] = []
        for kind, value, extra, text in _SLOT.iter_unpack(slots):
            if kind == _LOCAL:
                value = self._local(extra, value, _dtype(text))
            elif kind == _UNSIGNED:
                value %= 1 << 64
            elif kind == _GLOBAL:
                value = self._global(value, extra, _dtype(text))
            elif kind in (_MAKE, _LIST):
                items, stack[-extra:] = stack[-extra:], []
                value = items if kind == _LIST else getattr(asc, _text(text))(*items)
            elif kind == _REAL:
                value = struct.unpack("d", struct.pack("q", value))[0]
            elif kind == _BOOLEAN:
                value = bool(value)
            elif kind == _OBJECT:
                value = self._object(value, "a queue, a TBuf or a TPipe is used that is not, or no longer, constructed")
            elif kind != _SIGNED:
                value = _dtype(text) if kind == _TYPE else _text(text)
            stack.append(value)
        return stack

    def _object(self, handle: int, otherwise: str) -> Any:
        if not 0 < handle < len(self._objects):
            self._core.halt_invalid(otherwise)
        return self._objects[handle]

    def _local(self, handle: int, address: int, dtype: DataType) -> LocalTensor:
        base = self._object(handle, "a LocalTensor is used that was given no memory")
        tensor = LocalTensor.over(base.region, dtype, base.position, base.slot)
        tensor.address = address
        return tensor

    def _global(self, pointer: int, origin: int, dtype: DataType) -> GlobalTensor:
        tensor = GlobalTensor()
        tensor.region, tensor.address = self._extras.locate(pointer, origin)
        tensor.dtype = dtype
        return tensor

    def _reply(self, result: Any) -> bytes:
        if isinstance(result, Value):
            result = result.value
        if result is None or isinstance(result, float):
            return _REPLY.pack(1, 0, 0, 0, 0.0 if result is None else result)
        if isinstance(result, int):
            return _REPLY.pack(1, (result + (1 << 63)) % (1 << 64) - (1 << 63), 0, 0, result)
        tensor = isinstance(result, LocalTensor)
        handle = self._handles.setdefault((result.region, result.slot) if tensor else result, len(self._objects))
        if handle == len(self._objects):
            self._objects.append(result)
        return _REPLY.pack(1, result.address if tensor else 0, handle, result.get_length().value if tensor else 0, 0)
