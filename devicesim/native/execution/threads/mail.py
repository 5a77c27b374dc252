"""The functions of the library of threads, and the structs that it shares with Python, as in runtime/threads/mail.h."""

import ctypes
import functools
from ctypes import c_int64, c_size_t, c_uint32, c_void_p
from enum import IntEnum
from typing import Any, Final

import numpy as np

from ....dtypes import Array
from ...build.cache import stored
from ..exchange import declare, list_of, words

CHUNK: Final = 64 << 10


class Need(IntEnum):
    NOTHING, AREA, BYTES, TURN, RECORD, CHANGE, ENDING = range(7)


class Use(IntEnum):
    READ, FRESH_READ, POLL, SWAPS_READ, ATOMIC, WRITE, PUBLISH = range(7)


class Topic(IntEnum):
    JUNK_READ, IDLE_LANE, JUNK_BRANCH, JUNK_ADDRESS, OUTSIDE, IN_PADDING, MISALIGNED, WIDE_ATOMIC = range(8)
    RACE, HARMLESS_RACE, PARTIAL_BARRIER, WITHDRAWN = range(8, 12)


class Area(ctypes.Structure):
    _fields_ = words("reach_start reach_stop start stop padded_start padded_stop memory address")


class Source(ctypes.Structure):
    _fields_ = words("data junk tags size")


class Run(ctypes.Structure):
    _fields_ = words("site area size use spun first_span spans first_byte")


class Note(ctypes.Structure):
    _fields_ = words("topic site thread pointer size use other_site other other_use")


class Mail(ctypes.Structure):
    _fields_ = (
        *words("site pointer memory address ending length on_trial"),
        ("area", Area),
        ("source", Source),
        ("answer", c_int64 * 3),
        *words("cycles fenced dropped_all"),
        ("runs", list_of(Run)),
        ("spans", list_of(c_int64 * 2)),
        ("bytes", list_of(ctypes.c_uint8)),
        ("junk", list_of(c_uint32)),
        ("dropped", list_of(c_int64)),
        ("notes", list_of(Note)),
        ("words", c_int64 * 256),
    )


def array_of(items: Any, dtype: type[np.generic]) -> Array:
    """A copy of one of the mail's lists."""
    size = items.count * ctypes.sizeof(items.items._type_)
    return np.frombuffer(ctypes.string_at(items.items, size) if size else b"", dtype)


_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "mail_size": (c_size_t,),
    "open_call": (c_void_p, c_void_p, c_void_p, c_uint32),
    "mail": (ctypes.POINTER(Mail), c_void_p),
    "advance": (c_int64, c_void_p),
    "collect": (None, c_void_p),
    "outdate": (None, c_void_p),
    "close_call": (None, c_void_p),
}


@functools.cache
def library_of(code: bytes) -> ctypes.CDLL:
    library = declare(ctypes.PyDLL(str(stored(code, ".so"))), _FUNCTIONS)
    assert library.devicesim_mail_size() == ctypes.sizeof(Mail)
    return library
