"""TBufPool: a stretch of UB whose buffers can be given back and laid out anew, while all others stay."""

from typing import Any

from ... import asc
from ...core.core import Core
from ...core.operands import BLOCK, align_up
from ...core.state.allocator import Allocator
from ...findings import Kind

SETS_ITS_OWN_SITES = True  # for `asc._enter`


class Pool:
    def __init__(self, core: Core, pipe: asc.TPipe, start: int, length: int) -> None:
        self._core = core
        self._pipe = pipe
        self._allocator = Allocator(core)
        self._allocator.top = self.start = start
        self._length = align_up(length, BLOCK)

    def init_buffer(self, *arguments: Any) -> None:
        core = self._core
        outer, core.allocator = core.allocator, self._allocator
        try:
            self._pipe.init_buffer(*arguments)
        finally:
            core.allocator = outer
        self._check()

    def part(self, length: int) -> "Pool":
        start = self._allocator.allocate("the TBufPool", length).start
        self._check()
        return Pool(self._core, self._pipe, start, length)

    def alias(self, length: int) -> "Pool":
        """Another pool in the same bytes."""
        if length > self._length:
            message = f"a TBufPool of {length} bytes shares the memory of one that has {self._length}"
            self._core.report(Kind.BUFFER_OVERFLOW, message)
        return Pool(self._core, self._pipe, self.start, length)

    def reset(self) -> None:
        flags = self._core.pipes.in_queues
        own = {flag for queue in self._allocator.queues for slot in queue.slots for flag in (slot.ready, slot.free)}
        others = [flag for flag in flags if flag not in own]
        self._allocator.reset()
        flags += others
        self._allocator.top = self.start

    def _check(self) -> None:
        if (needed := self._allocator.top - self.start) > self._length:
            message = f"the buffers need {needed} bytes of a TBufPool that has {self._length}"
            self._core.report(Kind.BUFFER_OVERFLOW, message, fix="make the pool larger, or Reset it first")
