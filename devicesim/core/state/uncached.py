"""Scalar accesses that go past the data cache, straight to global memory: plain ones, and atomic updates."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ...dtypes import Array
from ...findings import Kind
from ...isa.pipes import S
from ..operands import Bursts, Operand
from ..progress import REPEATS_BEFORE_WAITING
from ..steps import AccessKind, Atomic, Pause, Step, Stop, Watch
from .junk import Tags

if TYPE_CHECKING:
    from ..core import Core


class Uncached:
    def __init__(self, core: "Core") -> None:
        self._core = core
        self.active = False  # from the call that asks for it to the end of the next scalar access
        self.updating = False  # that access is atomic
        self._turn: Step | None = None
        self._acquired: set[Watch] = set()  # in that step
        self._last_idle: tuple[object, ...] = ()  # the last update, if it changed nothing
        self._repeats = 0
        self._alone = False

    def read(self, operand: Operand) -> tuple[Array, Tags]:
        """The bytes of one element, and their tags."""
        if not self._announce(AccessKind.READ, operand):
            return np.zeros(operand.dtype.size, np.uint8), None
        return self._load(operand)

    def write(self, operand: Operand, data: Array, tags: Tags) -> None:
        if self._announce(AccessKind.WRITE, operand):
            self._core.gm.store(operand.region, operand.address, Bursts(1, len(data)), data, tags)

    def update(
        self, operand: Operand, change: Callable[[Array], Array], given: Array, tags: Tags, combine: str | None
    ) -> tuple[Array, Tags]:
        """Replace an element by its `change`, and give the old one. `combine` names the same update by a copy."""
        core, region, start, dtype = self._core, operand.region, operand.address, operand.dtype
        watch = Watch(region.buffer, start, start + dtype.size)
        core.take_turn()
        if self._turn is not core.step:
            self._turn, self._acquired = core.step, set()
        if watch not in self._acquired and region.start <= start and watch.stop <= region.stop:
            self._acquired.add(watch)
            core.step.polls.append(watch)
            core.clocks.acquire(S)
        if not self._announce(AccessKind.ATOMIC, operand):
            return np.zeros(1, dtype.numpy), None
        data, old_tags = self._load(operand)
        old = data.view(dtype.numpy)
        new = change(old)
        idle = new.tobytes() == old.tobytes() and tags is None and old_tags is None
        if not idle:
            written, atomic = (given, Atomic(combine, dtype)) if combine else (new, None)
            core.gm.store(region, start, Bursts(1, dtype.size), written.view(np.uint8), tags, atomic)
        self._give_way_if_spinning(watch, (watch, core.site, given.tobytes()) if idle else ())
        return old, old_tags

    def _give_way_if_spinning(self, watch: Watch, idle: tuple[object, ...]) -> None:
        self._repeats = self._repeats + 1 if idle and idle == self._last_idle else 0
        self._last_idle, self._alone = idle, self._alone and bool(self._repeats)
        if self._repeats >= REPEATS_BEFORE_WAITING and not self._alone:
            core = self._core
            self._alone = core.suspend(Stop(Pause.POLLING, core.site, "a loop of atomic updates", watch=watch)).alone

    def _announce(self, kind: AccessKind, operand: Operand) -> bool:
        """False if the element lies outside its tensor."""
        core, region, size = self._core, operand.region, operand.dtype.size
        core.clocks.start(S, 1)
        if inside := core.gm.inside(kind, operand, size):
            if (offset := operand.address - region.start) % size:
                where = f"byte {offset} of {region.name}"
                core.report(Kind.MISALIGNED, f"a scalar of {size} bytes is accessed at {where}, past the cache")
            self.active, self.updating = True, kind is AccessKind.ATOMIC
            core.gm.announce(S, kind, region, operand.address, Bursts(1, size))
        self.active = self.updating = False
        return inside

    def _load(self, operand: Operand) -> tuple[Array, Tags]:
        data, tags = self._core.gm.load(operand.region, operand.address, Bursts(1, operand.dtype.size))
        return data.ravel().copy(), None if tags is None else tags.ravel()
