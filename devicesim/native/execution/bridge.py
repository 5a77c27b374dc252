"""Running a block of a compiled kernel: each of its calls is unpacked and made on `devicesim.asc`."""

import ctypes
import functools
import signal
import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ... import asc
from ...asc.tensors import GlobalTensor, LocalTensor
from ...asc.values import Value
from ...checks.scalar_use import BRANCH
from ...core.core import running
from ...core.events import Loaded, Mark
from ...core.operands import Region
from ...core.progress import CHECK_EVERY
from ...core.scalars import to_element
from ...core.steps import Origin
from ...dtypes import DataType, float64, int8, int64, uint64
from ...errors import InputError, UnsupportedError
from ...findings import Kind, Where
from ..build.cache import stored
from ..build.library import Library
from . import addresses
from .extras import DATA_ARGUMENTS, Extras, Tiled
from .loops import Loop
from .shadow import (
    BOOLEAN,
    GLOBAL,
    LIST,
    LOCAL,
    MAKE,
    OBJECT,
    REAL,
    SIGNED,
    SLOT,
    TYPE,
    UNSIGNED,
    Answer,
    Call,
    Serve,
    Twin,
)
from .wraps import Noted, Wraps

SETS_ITS_OWN_SITES = True  # for `asc._enter`

# As in bridge.h and runtime.cpp.
_REPLY, _FRAMES = struct.Struct("4qd"), struct.Struct("12Q")
_ABANDONED, _ENDLESS, _TOO_DEEP = -1, -2, -3
_CALLBACK = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
_DONE = Answer(_REPLY.pack(1, 0, 0, 0, 0))
_LOADS = (b"raw_load", b"read_tiling")  # they take an address and a size, and leave bytes there
_SCALARS = {SIGNED: int64, UNSIGNED: uint64, REAL: float64, BOOLEAN: int8}
_BOUND = "a bound that decides which instructions run"  # a loop's, or that of a test which guards an access
_STORED = 2  # the bytes of a raw store count as a slot after its address and size
_BLOCKS_PER_WORK = 400  # basic blocks between two calls, for each unit of the work limit
_FOR_WEIGHT = 0.25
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
        self.tables = [(self.entry.value or 0) + each.offset for each in library.tables]  # their addresses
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
    runtime.devicesim_run.argtypes = (
        pointer,
        pointer,
        pointer,
        _CALLBACK,
        size,
        size,
        size,
        pointer,
        pointer,
        ctypes.c_int,
    )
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


def _read(name: bytes, slots: int, count: int, frames: int) -> Call:
    return Call(name, ctypes.string_at(slots, count * SLOT.size), ctypes.string_at(frames, _FRAMES.size))


def _xor(data: bytes, bits: bytes) -> bytes:
    return bytes(byte ^ flip for byte, flip in zip(data, bits, strict=True))


@dataclass(frozen=True)
class CompiledCall:
    """A compiled kernel with its arguments, each as the bytes of its value."""

    library: Library
    arguments: tuple[bytes, ...]
    tiled: Tiled
    workspace: int  # its pointer

    def __call__(self, tensors: Sequence[Region]) -> None:
        if self.library.code not in _loaded:
            _loaded[self.library.code] = _Loaded(self.library)
        _Block(self, _loaded[self.library.code], tensors).run()


class _Block:
    def __init__(self, program: CompiledCall, loaded: _Loaded, tensors: Sequence[Region]) -> None:
        self._core = running.get()
        self._program = program
        self._loaded = loaded
        tables = zip(loaded.tables[::-1], tensors[::-1], strict=False)
        self._extras = Extras(self._core, tensors, dict(tables), program.tiled, program.workspace)
        self._objects: list[Any] = [None]  # by handle
        self._handles: dict[object, int] = {}
        self._failure: BaseException | None = None
        self._unchecked = 0.0  # calls
        # Each is None once it has led to a finding, and so may no longer be in step with the block.
        self._shadow: Twin | None = Twin(self._enter, _read)  # follows junk
        self._wraps: Wraps | None = Wraps(
            self._shadow_of_wraps, lambda frames: loaded.place(frames)[0] or self._core.site
        )
        self._noted = self._wraps.noted
        self._junk: Origin | None = None  # the last that the kernel has read

    def _shadow_of_wraps(self, places: int) -> Twin:
        return Twin(lambda serve: self._enter(serve, self._noted, places), _read)

    def _enter(self, serve: Serve, wraps: Noted | None = None, replaced: int = 0) -> tuple[int, bytes]:
        """How the entry ends, and where."""
        loaded = self._loaded
        values = [ctypes.create_string_buffer(each) for each in self._program.arguments]
        arguments = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
        frames = ctypes.create_string_buffer(_FRAMES.size)
        patience = min(self._core.kernel.work_limit * _BLOCKS_PER_WORK, 1 << 62)
        window = addresses.WINDOW, addresses.SIZE
        following = wraps and ctypes.byref(wraps), replaced
        ending = loaded.runtime.devicesim_run(
            loaded.entry, arguments, loaded.snapshot, _CALLBACK(serve), patience, *window, frames, *following
        )
        return ending, frames.raw

    def run(self) -> None:
        core = self._core
        try:
            ending, frames = self._enter(self._serve, self._noted)
            if not ending:
                self._follow(None)
        finally:
            self._stop_following()
        if ending == _ABANDONED:
            if isinstance(self._failure, TypeError | ValueError):
                core.halt_invalid(str(self._failure))
            # Only an interrupt can come between ctypes and the `try` in `_serve`.
            raise self._failure or KeyboardInterrupt
        if ending:
            core.site = self._loaded.place(frames)[0] or core.site
            kind, message = _ENDINGS.get(ending, (Kind.INVALID_INSTRUCTION, "the kernel aborts"))
            core.halt(kind, message, fix="if the loop does end, raise --work-limit" if ending == _ENDLESS else "")
        self._extras.finish()

    def _serve(self, name: bytes, slots: int, count: int, reply: int, frames: int) -> None:
        # ctypes would swallow an exception, so it is kept, and a reply that is not marked done ends the block.
        try:
            core, call = self._core, _read(name, slots, count, frames)
            site, loop = self._loaded.place(call.frames)
            core.site = site or core.site
            # A `for` loop of C++ has no range that bounds it, but is less likely than others to be endless.
            self._unchecked += 1 if loop else _FOR_WEIGHT
            if self._unchecked >= CHECK_EVERY:
                self._unchecked = 0
                core.progress.check(True)
            marks = self._follow(call) if self._junk or self._noted.count else None
            arguments = self._unpack(call.slots, marks)
            if marks and name == b"raw_store":
                arguments.append(self._junk)
            result = self._call(name.decode(), arguments)
            fetched = ctypes.string_at(*arguments[:2]) if name in _LOADS else b""
            mark, packed = result.mark if isinstance(result, Value) else None, self._reply(result)
            if self._shadow:
                answer = _DONE if result is None and not fetched else Answer(packed, fetched)
                if self._wraps:
                    self._wraps.answered(answer)
                if isinstance(mark, Origin):
                    self._junk, answer = mark, self._flipped(name, arguments, result, answer)
                self._shadow.answers.append(answer)
            if loop is Loop.POLLING and isinstance(mark, Loaded):
                core.progress.poll(mark)
                if fetched:  # other blocks run during a poll, and may load other bytes into the same place
                    ctypes.memmove(arguments[0], fetched, len(fetched))
            ctypes.memmove(reply, packed, _REPLY.size)
        except BaseException as error:
            self._failure = error

    def _flipped(self, name: bytes, arguments: list[Any], result: Value, answer: Answer) -> Answer:
        """The answer for the shadow."""
        if answer.loaded:
            return answer._replace(loaded=_xor(answer.loaded, self._extras.junk_bits(*arguments[:2])))
        size = result.dtype.size
        bits = self._extras.junk_bits(arguments[0], size) if name == b".get_value" else b"\xff" * size
        other = np.frombuffer(_xor(to_element(result.value, result.dtype).tobytes(), bits), result.dtype.numpy)[0]
        return Answer(self._reply(int(other) if result.dtype.integral else float(other)))

    def _follow(self, call: Call | None) -> dict[int, Mark]:
        """The marks of the call's scalars, by slot. None stands for the block's end."""
        junk = self._follow_junk(call)  # first, since junk may be what has wrapped
        return self._follow_wraps(call) | junk

    def _follow_junk(self, call: Call | None) -> dict[int, Mark]:
        if not (self._junk and self._shadow):
            return {}
        purpose, slots, stored = self._shadow.compare(call)
        if slots and self._takes_no_marks(call):
            purpose = "an argument of this call"
        if purpose:
            self._used(self._junk, 0, purpose, self._shadow, call)
            self._stop_following()
            return {}
        return dict.fromkeys([_STORED] if stored else slots, self._junk)

    def _follow_wraps(self, call: Call | None) -> dict[int, Mark]:
        if not self._wraps:
            return {}
        difference = self._wraps.compare(call)
        purpose, slots, _ = difference
        if call and slots and self._takes_no_marks(call):
            if set(slots) <= set(DATA_ARGUMENTS.get(call.name.decode(), ())):
                return {}
            purpose = "a length"
        if not (purpose or slots):
            return {}
        mark, value = self._wraps.cause(call, difference)
        if not purpose:
            return dict.fromkeys(slots, mark)
        self._used(mark, value, _BOUND if purpose == BRANCH else purpose, self._wraps.shadow, call)
        self._wraps.close()
        self._wraps = None
        return {}

    def _takes_no_marks(self, call: Call | None) -> bool:
        return call is not None and hasattr(self._extras, call.name.decode())

    def _used(self, mark: Mark, value: int, purpose: str, shadow: Twin, call: Call | None) -> None:
        if call is None and shadow.waiting:  # the block has ended, so only the shadow has a line
            self._core.site = self._loaded.place(shadow.waiting.frames)[0] or self._core.site
        self._core.use(mark, value, purpose)

    def _stop_following(self) -> None:
        for follower in (self._shadow, self._wraps):
            if follower:
                follower.close()
        self._shadow = self._wraps = None

    def _call(self, name: str, arguments: list[Any]) -> Any:
        function: Callable[..., Any]
        if name[0] == ".":
            function = getattr(arguments[0], name[1:])
            arguments = arguments[1:]
        else:
            function = getattr(self._extras, name, None) or getattr(asc, name)
        return function(*arguments)

    def _unpack(self, slots: bytes, marks: Mapping[int, Mark] | None) -> list[Any]:
        stack: list[Any] = []
        for at, (kind, value, extra, text) in enumerate(SLOT.iter_unpack(slots)):
            if kind == LOCAL:
                value = self._local(extra, value, _dtype(text))
            elif kind == UNSIGNED:
                value %= 1 << 64
            elif kind == GLOBAL:
                value = self._global(value, extra, _dtype(text))
            elif kind in (MAKE, LIST):
                items, stack[-extra:] = stack[-extra:], []
                value = items if kind == LIST else getattr(asc, _text(text))(*items)
            elif kind == REAL:
                value = struct.unpack("d", struct.pack("q", value))[0]
            elif kind == BOOLEAN:
                value = bool(value)
            elif kind == OBJECT:
                value = self._object(value, "a queue, a TBuf or a TPipe is used that is not, or no longer, constructed")
            elif kind != SIGNED:
                value = _dtype(text) if kind == TYPE else _text(text)
            if marks and at in marks:
                value = Value(value, _SCALARS[kind], marks[at])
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
        if result is None:
            return _DONE.reply
        if isinstance(result, float):
            return _REPLY.pack(1, 0, 0, 0, result)
        if isinstance(result, int):
            return _REPLY.pack(1, (result + (1 << 63)) % (1 << 64) - (1 << 63), 0, 0, result)
        tensor = isinstance(result, LocalTensor)
        handle = self._handles.setdefault((result.region, result.slot) if tensor else result, len(self._objects))
        if handle == len(self._objects):
            self._objects.append(result)
        return _REPLY.pack(1, result.address if tensor else 0, handle, result.get_length().value if tensor else 0, 0)
