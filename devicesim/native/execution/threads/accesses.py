"""A call's accesses, merged by site, as those of one instruction on pipe V."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ....core.core import Core
from ....core.operands import Bursts, Operand, Pattern, Region, addresses_of
from ....core.scattered import Scattered
from ....core.state.junk import Tags
from ....core.state.thread_cache import LINE
from ....core.steps import AccessKind, Watch
from ....dtypes import Array, uint8
from ....isa.pipes import V
from .areas import Areas
from .mail import Mail, Run, Use, array_of
from .notes import Notes, kind_of

_FEW_SPANS, _LONG_SPAN = 8, 256  # more and shorter ones, in elements, are one access with holes
_FLAG_BYTES = 64  # volatile reads of so few may be of a flag


class _Access(NamedTuple):
    run: Run
    region: Region
    spans: Array  # rows of start and stop
    length: int  # in all


def hand_back(core: Core, mail: Mail, areas: Areas, notes: Notes, at: Callable[[int], None]) -> None:
    spans = array_of(mail.spans, np.int64).reshape(-1, 2)
    data, junk = array_of(mail.bytes, np.uint8), array_of(mail.junk, np.uint32)
    accesses = []
    for run in mail.runs.all():
        own = spans[run.first_span : run.first_span + run.spans]
        accesses.append(_Access(run, areas.regions[run.area], own, int(np.diff(own).sum())))
    outer = [each for each in accesses if not each.region.is_local]
    _start(core, mail, outer)
    for access in accesses:
        at(access.run.site)
        written = slice(access.run.first_byte, access.run.first_byte + access.length * (access.run.use >= Use.ATOMIC))
        tags = notes.tags(junk[written]) if junk[written].any() else None
        (_in_ub if access.region.is_local else _in_global)(core, access, data[written], tags)
    _leave_in_cache(core, mail, areas, outer)


def _start(core: Core, mail: Mail, accesses: list[_Access]) -> None:
    """With a fence, a call passes its writes on to those who see its flags, and takes over what it sees (inferred)."""
    lines = 0
    for run, region, spans, length in accesses:
        first, last = spans[:, 0] // LINE, (spans[:, 1] - 1) // LINE
        lines += int((last - first).sum()) + 1 + int(np.count_nonzero(first[1:] != last[:-1]))
        polls = run.use == Use.POLL and (run.spun or length <= _FLAG_BYTES)
        if polls or (mail.fenced and run.use in (Use.POLL, Use.ATOMIC)):
            core.step.polls.append(Watch(region.buffer, int(spans[0, 0]), int(spans[-1, 1])))
            core.clocks.acquire(V)
    core.clocks.start(V, mail.cycles + lines * LINE // core.chip.gm_bytes_per_cycle)
    if mail.fenced:
        core.flags.barrier(V)


def _pieces(access: _Access, size: int) -> Iterator[tuple[int, Array | int, slice]]:
    """The start of each, its length or the offsets of its elements of `size` bytes, and its part of the data."""
    spans, done = access.spans, 0
    if len(spans) > max(_FEW_SPANS, access.length // (_LONG_SPAN * access.run.size)):
        yield int(spans[0, 0]), addresses_of((spans - spans[0, 0]) // size), slice(None)
        return
    for start, stop in spans.tolist():
        yield start, stop - start, slice(done, done := done + stop - start)


def _in_ub(core: Core, access: _Access, data: Array, tags: Tags) -> None:
    for start, extent, part in _pieces(access, 1):
        operand, lanes = Operand(access.region, start, uint8), extent if isinstance(extent, int) else Pattern(extent, 1)
        if len(data):
            core.ub.write(V, operand, lanes, data[part], None if tags is None else tags[part], 1)
        else:
            core.ub.touch(V, AccessKind.READ, operand, lanes, 1)


def _in_global(core: Core, access: _Access, data: Array, tags: Tags) -> None:
    """Atomics have had their turn, so what they leave is stored as it is."""
    run, region = access.run, access.region
    if run.spun:
        return  # a flag that is waited for races with its write by design
    if run.use == Use.READ:
        core.thread_cache.check(region, access.spans)
    kind = AccessKind.ATOMIC if run.use == Use.SWAPS_READ else kind_of(run.use)
    for start, extent, part in _pieces(access, run.size):
        shape = Bursts(1, extent) if isinstance(extent, int) else Scattered(extent, run.size)
        core.gm.announce(V, kind, region, start, shape)
        if len(data):
            core.gm.store(region, start, shape, data[part], None if tags is None else tags[part])


def _leave_in_cache(core: Core, mail: Mail, areas: Areas, accesses: list[_Access]) -> None:
    """Threads run in no order, so a line that any has dropped counts as gone."""
    if mail.dropped_all:
        core.thread_cache.drop_all()
        return
    for access in accesses:
        if access.run.use == Use.READ:
            core.thread_cache.fill(access.region, access.spans)
    for pointer in mail.dropped.all():
        core.thread_cache.drop(*areas.locate(pointer))
