"""The functions of the interpreter of vector functions, and its structs, as in runtime/registers/exchange.h."""

import ctypes
import functools
from ctypes import c_int32, c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from enum import IntEnum, IntFlag
from typing import Any, Final, NamedTuple, TypeAlias

from ....intervals import Span
from ...build.cache import stored
from ..exchange import declare

STEP_BYTES: Final = 48
STEP_DST: Final = 24  # where a step has the handle of its destination
REGISTER_BYTES: Final = 256


class Cause(IntEnum):
    UNWRITTEN, OUTSIDE_BUFFER, STALE_BLOCK, UNSET_REGISTER, JUNK_SCALAR = range(5)


class NoteKind(IntEnum):
    READS, WRITES, MISALIGNED, LEAVES_UB, JUNK_INDEX, UNFLUSHED, UNORDERED = range(7)
    TOO_LONG, LACKING_TYPE, IN_A_VARIABLE, IN_GLOBAL_MEMORY = range(7, 11)


class Accessor(IntFlag):
    """As in kernel/reg/step.h, with the names of the toolkit's MemType."""

    VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD = 1, 2, 4, 8
    STORES = VEC_STORE | SCALAR_STORE


class Note(NamedTuple):
    kind: NoteKind
    site: int
    buffer: int
    detail: int
    spans: list[Span]

    @property
    def earlier_site(self) -> int:
        """Of two unordered accesses, as are the two below."""
        return self.detail & 0xFFFFFFFF

    @property
    def earlier(self) -> Accessor:
        return Accessor(self.detail >> 32 & 15)

    @property
    def later(self) -> Accessor:
        return Accessor(self.detail >> 36)


Words: TypeAlias = "ctypes.Array[c_int64]"
TagFor = ctypes.CFUNCTYPE(c_uint32, c_int64, c_int64, c_int64, c_int64, c_int64)


class Context(ctypes.Structure):
    _fields_ = (
        *((name, c_uint64) for name in ("bytes", "junk", "tags", "size", "buffers", "buffer_count")),
        *(
            (name, c_uint64)
            for name in ("control", "mask_low", "mask_high", "doubted", "doubted_count", "doubtful_tag")
        ),
        ("tag_for", TagFor),
        *((name, c_uint64) for name in ("report", "report_bytes", "cycles")),
        *((name, c_uint64) for name in ("loaded", "loaded_junk_bits", "loaded_tag", "squeezed", "squeezed_tag")),
    )


class Trail(ctypes.Structure):
    """What a walk back through a function has found: two lists, as in runtime/registers/history.h."""

    _fields_ = tuple((name, c_uint64) for name in ("sightings", "count", "reads", "read_count"))


# The result and the arguments of each.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "context_size": (c_size_t,),
    "step_size": (c_size_t,),
    "open_machine": (c_void_p,),
    "context": (ctypes.POINTER(Context), c_void_p),
    "interpret": (None, c_void_p, c_void_p, c_int32, c_int32),
    "walk_back": (None, ctypes.POINTER(Context), c_void_p, c_int64, c_void_p, c_int64, ctypes.POINTER(Trail)),
    "read_register": (None, c_void_p, c_uint32, c_void_p),
    "close_machine": (None, c_void_p),
}


@functools.cache
def interpreter_of(code: bytes) -> ctypes.CDLL:
    interpreter = declare(ctypes.PyDLL(str(stored(code, ".so"))), _FUNCTIONS)
    assert interpreter.devicesim_context_size() == ctypes.sizeof(Context)
    assert interpreter.devicesim_step_size() == STEP_BYTES
    return interpreter


@functools.lru_cache(maxsize=256)
def notes_in(report: bytes) -> list[Note]:
    """A kernel's loops give the same few reports again and again."""
    words, at, notes = memoryview(report).cast("q").tolist(), 0, []
    while at < len(words):
        kind, site, buffer, detail, count = words[at : at + 5]
        bounds = words[at + 5 : (at := at + 5 + 2 * count)]
        notes.append(Note(NoteKind(kind), site, buffer, detail, [*zip(bounds[::2], bounds[1::2], strict=True)]))
    return notes
