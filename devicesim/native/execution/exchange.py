"""The runtime's functions, and the structs that it shares with Python, as in runtime/exchange.h."""

import ctypes
import functools
from ctypes import c_bool, c_char_p, c_int32, c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from enum import IntEnum
from typing import Any, Final

from ..build.cache import stored

MOST_LEASES: Final = 17
FRAMES: Final = 16
_MOST_WRAPS, _MOST_WORDS = 8, 4096


class Ending(IntEnum):
    """Otherwise it is the number of a signal."""

    RUNNING, RETURNED, ENDLESS, TOO_DEEP, WILD_STORE, PAST_FRAME, UNUSED_DIVISION = range(0, -7, -1)
    CONSTRUCTED_IN_PLACE = -7


class Parting(IntEnum):
    IN_FIELDS, IN_BRANCH, IN_ADDRESS, IN_LENGTH = range(4)


def words(names: str) -> tuple[tuple[str, Any], ...]:
    return tuple((name, c_int64) for name in names.split())


class Lease(ctypes.Structure):
    _fields_ = words("start stop data junk may_poll")


class Run(ctypes.Structure):
    _fields_ = words("site kind base stores size count first_span spans")


class Spoiled(ctypes.Structure):
    _fields_ = words("site pointer bits")


class Wrap(ctypes.Structure):
    _fields_ = words("site operation bits left right fresh")


class Difference(ctypes.Structure):
    _fields_ = words("record wrap parting site other")


def list_of(item: Any) -> Any:
    class List(ctypes.Structure):
        _fields_ = (("count", c_int64), ("items", ctypes.POINTER(item)))

        def all(self) -> list[Any]:
            return self.items[: self.count] if self.count else []

    return List


class Exchange(ctypes.Structure):
    _fields_ = (
        *words("answer answer_start answer_stop junk_bits may_poll lease_count"),
        ("leases", Lease * MOST_LEASES),
        *words("ending ending_site"),
        ("runs", list_of(Run)),
        ("spans", list_of(c_int64 * 2)),
        ("spoiled", list_of(Spoiled)),
        ("differences", list_of(Difference)),
        ("other_words", list_of(c_int64)),
        ("wrap_count", c_int64),
        ("wraps", Wrap * _MOST_WRAPS),
        ("pointers", c_int64 * (_MOST_WORDS // 8)),
        ("words", c_int64 * _MOST_WORDS),
    )


# The result and the arguments of each.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "exchange_size": (c_size_t,),
    "library": (c_void_p, c_void_p),
    "frames": (ctypes.POINTER(c_uint32 * FRAMES), c_void_p, c_int32),
    "text_at": (c_char_p, c_void_p, c_size_t),
    "open": (c_void_p, c_void_p, c_void_p, c_uint64),
    "exchange": (ctypes.POINTER(Exchange), c_void_p),
    "run_batch": (c_int64, c_void_p),
    "program": (c_void_p, c_void_p, c_size_t),
    "dismiss_twins": (None, c_void_p, c_bool),
    "debug": (c_void_p, c_void_p),
    "close": (None, c_void_p),
}


def declare(library: ctypes.CDLL, functions: dict[str, tuple[Any, ...]]) -> ctypes.CDLL:
    for name, (result, *arguments) in functions.items():
        function = getattr(library, f"devicesim_{name}")
        function.restype, function.argtypes = result, arguments
    return library


@functools.cache
def runtime_of(code: bytes) -> ctypes.CDLL:
    # A PyDLL keeps the interpreter's lock, so one thread at a time uses the window and a library's variables.
    runtime = declare(ctypes.PyDLL(str(stored(code, ".so"))), _FUNCTIONS)
    assert runtime.devicesim_exchange_size() == ctypes.sizeof(Exchange)
    return runtime
