"""Following junk, or a wrapped integer, through a kernel's C++ variables, which carry no tags.

Once a block has read junk, a second copy of it runs in step with the first. That shadow reaches no emulator: it gets
the replies that the block got, but with every junk bit flipped. What then differs in their calls depends on junk.
wraps.py has a shadow of its own, so that neither is blamed for the other's differences.
"""

import ctypes
import struct
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from greenlet import getcurrent, greenlet

from ...checks.scalar_use import BRANCH

Serve = Callable[[bytes, int, int, int, int], None]

# As in bridge.h.
SIGNED, UNSIGNED, REAL, BOOLEAN, LOCAL, GLOBAL, TYPE, OBJECT, TEXT, MAKE, LIST = range(11)
SLOT = struct.Struct("4q")
ADDRESS = "an address"


class Call(NamedTuple):
    name: bytes
    slots: bytes
    frames: bytes


class Answer(NamedTuple):
    reply: bytes
    loaded: bytes = b""  # what the call leaves at the address in its first argument


class Difference(NamedTuple):
    """Between a call of the block and the shadow's."""

    purpose: str = ""  # BRANCH or ADDRESS, if it is more than the values of scalars
    slots: tuple[int, ...] = ()  # the scalars that differ
    stored: bool = False  # the bytes of a raw store differ


SAME = Difference()


class Twin:
    def __init__(self, run: Callable[[Serve], object], read: Callable[[bytes, int, int, int], Call]) -> None:
        self.answers: deque[Answer] = deque()  # to the calls that it has yet to get past
        self.waiting: Call | None = None  # the call that it stands in
        self._run = run
        self._read = read
        self._greenlet: greenlet | None = None
        self._closing = False

    def compare(self, call: Call | None) -> Difference:
        """Runs on to the block's next call, which is None at its end."""
        if call is None:
            return Difference(BRANCH) if self._next_call() else SAME
        ours = list(SLOT.iter_unpack(call.slots))
        stored = (ours[0][1], ours[1][1]) if call.name == b"raw_store" else (0, 0)
        data = ctypes.string_at(*stored)
        other = self._next_call()
        other_data = ctypes.string_at(*stored)
        ctypes.memmove(stored[0], data, len(data))
        if other is None or (other.name, len(other.slots), other.frames) != (call.name, len(call.slots), call.frames):
            return Difference(ADDRESS if other and other.name == b"array_overrun" else BRANCH)
        if call.name == b"read_tiling":  # its target is on the stack
            return SAME
        differ = tuple(at for at, slot in enumerate(SLOT.iter_unpack(other.slots)) if slot != ours[at])
        if differ and (call.name.startswith(b"raw_") or any(ours[at][0] > BOOLEAN for at in differ)):
            return Difference(ADDRESS)
        return Difference("", differ, data != other_data)

    def _next_call(self) -> Call | None:
        """The call that it makes once it has had all the answers, or None if it ends instead."""
        if self._greenlet is None:
            self._greenlet = greenlet(self._main)
        self.waiting = None if self._greenlet.dead else self._greenlet.switch()
        return self.waiting

    def close(self) -> None:
        self._closing = True
        self.answers.clear()
        if self._greenlet and self._greenlet.parent is getcurrent():
            self._greenlet.switch()

    def _main(self) -> None:
        self._run(self._serve)

    def _serve(self, name: bytes, slots: int, count: int, reply: int, frames: int) -> None:
        if not self.answers and (block := getcurrent().parent) is not None:
            block.switch(self._read(name, slots, count, frames))
        if self._closing:
            return  # a reply that is not marked done ends it
        answer = self.answers.popleft()
        if answer.loaded:
            ctypes.memmove(ctypes.c_size_t.from_address(slots + 8).value, answer.loaded, len(answer.loaded))
        ctypes.memmove(reply, answer.reply, len(answer.reply))
