"""Turning what a call's threads have noted into findings, and into the origins of junk."""

from collections.abc import Callable, Sequence

import numpy as np

from ....core.core import Core
from ....core.events import BRANCH
from ....core.operands import Operand, Region
from ....core.state.allocation import DOUBTED
from ....core.state.junk import ALL_BITS, DOUBTFUL, is_doubtful
from ....core.steps import AccessKind, Origin
from ....core.vector import thread_rules
from ....dtypes import Array, uint8
from .areas import Areas
from .mail import Note, Topic, Use

_MISPLACED = (Topic.OUTSIDE, Topic.IN_PADDING, Topic.MISALIGNED)
_IDLE_LANE = Region("the value of a thread that takes no part in the shuffle", 0, 0)


def kind_of(use: int) -> AccessKind:
    return AccessKind.READ if use < Use.ATOMIC else AccessKind.ATOMIC if use == Use.ATOMIC else AccessKind.WRITE


class Notes:
    def __init__(
        self, core: Core, areas: Areas, at: Callable[[int], None], passed_in: Callable[[], Origin], threads: int
    ) -> None:
        """`at` makes a site the core's."""
        self._core = core
        self._areas = areas
        self._at = at
        self._passed_in = passed_in
        self._threads = threads
        self._origins: list[Origin | None] = []  # for each note so far

    def report(self, notes: Sequence[Note]) -> None:
        """Before the call's writes are stored, which would hide where junk has come from."""
        explained = {each.site for each in notes if each.topic == Topic.JUNK_ADDRESS}
        for note in notes[len(self._origins) :]:
            self._at(note.site)
            self._origins.append(self._origin_in(note))
            if note.topic not in _MISPLACED or note.site not in explained:
                self._report(note)

    def tags(self, junk: Array) -> Array:
        """From the origins and bits of some bytes, as the mail has them."""
        tags = np.zeros(len(junk), np.uint32)
        for number in np.unique(junk[junk != 0] >> 8).tolist():
            chosen = (junk != 0) & (junk >> 8 == number)
            tags[chosen] = self._core.junk.tag_of(self._origin(number)) & ~ALL_BITS | junk[chosen] & ALL_BITS
        return tags

    def _origin(self, number: int) -> Origin:
        """A twin cannot tell one junk from another, so doubtful junk is taken to be in all."""
        if DOUBTFUL in (*self._origins, self._passed_in()):
            return DOUBTFUL
        return (self._origins[number - 1] if number else None) or self._passed_in()

    def _origin_in(self, note: Note) -> Origin | None:
        core = self._core
        if note.topic == Topic.IN_PADDING and core.kernel.trial:
            return DOUBTFUL
        if note.topic != Topic.JUNK_READ:
            return Origin(core.site, _IDLE_LANE, 0, 0) if note.topic == Topic.IDLE_LANE else None
        region, address = self._areas.locate(note.pointer)
        if core.kernel.trial and any(map(self._holds_doubt, self._areas.regions)):
            return DOUBTFUL
        tags = core.ub.load(Operand(region, address, uint8), note.size)[1] if region.is_local else None
        return Origin(core.site, region, address, address + note.size) if tags is None else core.junk.origin(tags)

    def _holds_doubt(self, region: Region) -> bool:
        core, part = self._core, slice(region.start, region.stop)
        if region.is_local:
            return bool((is_doubtful(core.ub.tags[part]) & (core.ub.is_junk[part] != 0)).any())
        state = core.gm.current(region.buffer, region.start, region.stop).state
        return state is not None and bool((state[part] == DOUBTED).any())

    def _report(self, note: Note) -> None:
        core, topic = self._core, note.topic
        if topic in (Topic.JUNK_BRANCH, Topic.JUNK_ADDRESS):
            core.use(self._origin(note.other), 0, BRANCH if topic == Topic.JUNK_BRANCH else "an address")
        elif topic == Topic.WIDE_ATOMIC:
            core.invalid("threads have no atomic on 64 bits in UB", "update global memory, or use 32 bits")
        elif topic == Topic.PARTIAL_BARRIER:
            thread_rules.report_partial_barrier(core, note.other, self._threads)
        elif topic in (*_MISPLACED, Topic.RACE, Topic.HARMLESS_RACE):
            self._report_access(note)

    def _report_access(self, note: Note) -> None:
        core, size = self._core, note.size
        region, address = self._areas.locate(note.pointer)
        visitor, what = thread_rules.Visitor(note.thread, kind_of(note.use), core.site), f"{size} bytes"
        if note.topic in (Topic.OUTSIDE, Topic.IN_PADDING):
            element = (address - region.start) // size
            thread_rules.report_outside(core, visitor, region, element, size, what, note.topic == Topic.IN_PADDING)
        elif note.topic == Topic.MISALIGNED:
            thread_rules.report_misaligned(core, region, address, what)
        else:
            self._at(note.other_site)
            other = thread_rules.Visitor(note.other, kind_of(note.other_use), core.site)
            thread_rules.report_race(core, visitor, other, region, address, size, note.topic == Topic.HARMLESS_RACE)
