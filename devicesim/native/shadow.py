"""Following junk through a kernel's C++ variables, which carry no tags.

Once a block has read junk, a second copy of it runs in step with the first. That shadow reaches no emulator: it gets
the replies that the block got, but with every junk bit flipped. What then differs in their calls depends on junk.
"""

import ctypes
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from greenlet import getcurrent, greenlet

Serve = Callable[[bytes, int, int, int, int], None]


class Call(NamedTuple):
    name: bytes
    slots: bytes
    frames: bytes


class Answer(NamedTuple):
    reply: bytes
    loaded: bytes = b""  # what the call leaves at the address in its first argument


class Shadow:
    def __init__(self, run: Callable[[Serve], object], read: Callable[[bytes, int, int, int], Call]) -> None:
        self.answers: deque[Answer] = deque()  # to the calls that it has yet to get past
        self._run = run
        self._read = read
        self._greenlet: greenlet | None = None
        self._closing = False

    def next_call(self) -> Call | None:
        """The call that it makes once it has had all the answers, or None if it ends instead."""
        if self._greenlet is None:
            self._greenlet = greenlet(self._main)
        call: Call | None = None if self._greenlet.dead else self._greenlet.switch()
        return call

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
