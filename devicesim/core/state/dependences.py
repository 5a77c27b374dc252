"""Which earlier accesses of a core each new one depends on: they share bytes, and one of the two writes.

A dependence that no flag covers gets one from auto-sync, or is announced as unordered.
"""

import contextlib
import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import TYPE_CHECKING, Final

from ...findings import Where
from ...intervals import IntervalMap, Span
from ...isa.pipes import PIPES, S, V
from ..events import Use
from ..operands import Bursts, Region, Shape, first_overlap, runs_of
from ..scattered import Scattered
from ..steps import AccessKind
from .auto_sync import insert_flag, pipes_in_order

if TYPE_CHECKING:
    from ..core import Core

READ, WRITE = AccessKind.READ, AccessKind.WRITE

# The fields of a `Use` as a bare tuple, which is far cheaper, and one is made for every operand.
_Use = tuple[int, int, AccessKind, Where, int, int, Shape]
PIPE: Final = 0
NUMBER: Final = 1
KIND: Final = 2
_Latest = dict[tuple[int, AccessKind], _Use]  # of some bytes: the last use of each kind on each pipe
_MOST_BESIDE = 64
_MOST_APART = 4  # a write over more segments makes them one
_OVERTAKEN: Final = 1 << 8  # is added to the pipe, for a use that an unordered write has come after


class _Uses:
    def __init__(self, core: "Core") -> None:
        self._core = core
        self._issued, self._known = core.clocks.issued, core.clocks.known
        in_order = pipes_in_order(core)
        self._ordered_with = [pipe if pipe in in_order else -1 for pipe in range(len(PIPES))]  # itself, or none
        self._checks = True

    @contextlib.contextmanager
    def unchecked(self) -> Iterator[None]:
        """For an access that is held against earlier ones elsewhere."""
        self._checks = False
        try:
            yield
        finally:
            self._checks = True

    def _index(self, segments: IntervalMap[_Latest], use: _Use, checked: Region | None) -> None:
        *_, start, stop, _ = use
        first, last = segments.cover(start, stop)
        if self._note(segments.values[first:last], use, checked) and last - first > _MOST_APART:
            segments.replace(first, last, segments.values[first])

    def _note(self, segments: Sequence[_Latest], use: _Use, checked: Region | None) -> bool:
        """Whether it is now their only use."""
        key = use[PIPE], use[KIND]
        unordered = checked is not None and self._check(segments, use, checked)
        for latest in segments:
            if key[1] is WRITE:
                if unordered:
                    self._overtake(latest, use)
                    continue
                latest.clear()
            latest[key] = use
        return key[1] is WRITE and not unordered

    def _overtake(self, latest: _Latest, write: _Use) -> None:
        """The uses that a write does not wait for can also come after the next one, so they are kept."""
        pipe, done = write[PIPE], self._known[write[PIPE]]
        kept = [each for each in latest.values() if each[NUMBER] > done[each[PIPE]] and each[:KIND] != write[:KIND]]
        latest.clear()
        for each in sorted(kept, key=itemgetter(NUMBER)):
            latest[_OVERTAKEN + each[PIPE], each[KIND]] = each
        latest[pipe, WRITE] = write

    def _check(self, segments: Iterable[_Latest], use: _Use, region: Region) -> bool:
        """Whether any is announced as unordered."""
        pipe, kind, done, found = use[PIPE], use[KIND], self._known[use[PIPE]], False
        in_order = self._ordered_with[pipe]
        for latest in segments:
            for (place, _), earlier in latest.items():
                if (
                    earlier[NUMBER] > done[earlier[PIPE]]
                    and earlier[PIPE] != in_order
                    and (kind is WRITE or earlier[KIND] is not kind)
                    and not (place >= _OVERTAKEN and kind is READ)
                ):
                    found |= self._uncovered(earlier, use, region, place >= _OVERTAKEN)
        return found

    def _uncovered(self, one: _Use, other: _Use, region: Region, again: bool = False) -> bool:
        if one[PIPE] == other[PIPE] and one[NUMBER] == other[NUMBER]:  # two operands of one instruction
            return False
        if not self._checks:
            return False
        earlier, later = tuple.__new__(Use, one), tuple.__new__(Use, other)
        shared = shared_span(earlier, later)
        if shared is None or insert_flag(self._core, earlier, later, region):
            return False
        if earlier.pipe == S and earlier.kind is READ:
            return False  # the scalar unit has its value before it issues anything else (inferred)
        for observer in self._core.observers:
            observer.unordered(earlier, later, region, shared, again)
        return True


class LocalUses(_Uses):
    """Those of one of the core's own memories."""

    def __init__(self, core: "Core") -> None:
        super().__init__(core)
        self._segments: IntervalMap[_Latest] = IntervalMap({}, dict.copy)
        # Most accesses repeat the bounds of an earlier one, which were those of one segment or of a few.
        self._whole: dict[Span, _Latest] = {}
        self._parts: dict[Span, list[_Latest]] = {}
        # Accesses with holes in them, by pipe and kind, oldest first. Many can span the same bytes.
        self._sparse: dict[tuple[int, AccessKind], dict[tuple[int, Shape], _Use]] = defaultdict(dict)

    def access(self, pipe: int, kind: AccessKind, region: Region, start: int, stop: int, shape: Shape) -> None:
        use = (pipe, self._issued[pipe], kind, self._core.site, start, stop, shape)
        if self._sparse:
            self._check_against_sparse(use, region)
        if shape is not None:
            self._check(self._segments.overlapping(start, stop), use, region)
            alike = self._sparse[pipe, kind]
            alike.pop((start, shape), None)
            alike[start, shape] = use
        elif latest := self._whole.get((start, stop)):
            done, ordered = self._known[pipe], self._ordered_with[pipe]
            for earlier in latest.values():
                if earlier[NUMBER] > done[earlier[PIPE]] and earlier[PIPE] != ordered:
                    if self._check((latest,), use, region) and kind is WRITE:
                        self._overtake(latest, use)
                        return
                    break
            if kind is WRITE:
                latest.clear()
            latest[pipe, kind] = use
        elif parts := self._parts.get((start, stop)):
            self._note(parts, use, region)
        else:
            self._new_bounds(use, region)

    def latest(self, start: int, stop: int) -> list[Use]:
        """The uses that a write of these bytes would have to follow, and perhaps some of other bytes."""
        dense = {id(use): use for each in self._segments.overlapping(start, stop) for use in each.values()}
        sparse = (use for uses in self._sparse.values() for use in uses.values())
        return [use for use in map(Use._make, (*dense.values(), *sparse)) if use.start < stop and start < use.stop]

    def any_from(self, address: int) -> bool:
        """Whether any access so far has reached that byte or a later one."""
        sparse = (Use(*use) for uses in self._sparse.values() for use in uses.values())
        return any(self._segments.overlapping(address, sys.maxsize)) or any(use.stop > address for use in sparse)

    def _new_bounds(self, use: _Use, region: Region) -> None:
        _, _, kind, _, start, stop, _ = use
        starts = self._segments.starts
        around = starts[bisect_right(starts, start) - 1 : bisect_left(starts, stop) + 1]
        if around[0] != start or around[-1] != stop or (kind is WRITE and len(around) > _MOST_APART + 1):
            self._parts.clear()
            for changed in pairwise(around):
                self._whole.pop(changed, None)
        self._index(self._segments, use, region)
        parts = self._segments.overlapping(start, stop)
        if len(parts) == 1:
            self._whole[start, stop] = parts[0]
        elif len(parts) <= _MOST_APART:
            self._parts[start, stop] = parts

    def _check_against_sparse(self, use: _Use, region: Region) -> None:
        pipe, _, kind, _, start, stop, shape = use
        done = self._known[pipe]
        for (other, other_kind), uses in self._sparse.items():
            if WRITE in (kind, other_kind) and other != self._ordered_with[pipe]:
                for earlier in reversed(uses.values()):
                    _, number, _, _, low, high, other_shape = earlier
                    if number <= done[other]:
                        break
                    if low < stop and start < high and not _interleaved(other_shape, shape, start - low):
                        self._uncovered(earlier, use, region)


class _BufferUses:
    """While accesses only move upward none can overlap, so they wait here unindexed."""

    def __init__(self) -> None:
        self.segments: IntervalMap[_Latest] = IntervalMap({}, dict.copy)
        self.unindexed: list[_Use] = []
        self.scattered: list[_Use] = []  # by threads, oldest first
        self.touched_to = 0
        self.written_to = 0

    def is_beside(self, use: _Use) -> bool:
        """Whether a tile of a matrix plainly shares no byte with the few earlier accesses, and so can wait too."""
        *_, start, stop, shape = use
        return (
            len(self.segments.starts) == 1
            and len(self.unindexed) < _MOST_BESIDE
            and all(
                high <= start or stop <= low or _interleaved(other, shape, start - low)
                for *_, low, high, other in self.unindexed
            )
        )


class GlobalUses(_Uses):
    """The core's own uses of global memory. Those of other cores are the race checker's concern."""

    def __init__(self, core: "Core") -> None:
        super().__init__(core)
        self._buffers: dict[int, _BufferUses] = defaultdict(_BufferUses)

    def access(self, pipe: int, kind: AccessKind, region: Region, start: int, stop: int, shape: Shape) -> None:
        buffer = self._buffers[region.buffer]
        use = (pipe, self._issued[pipe], kind, self._core.site, start, stop, shape)
        if shape and isinstance(shape, Scattered):
            self._catch_up(buffer)
            self._check(buffer.segments.overlapping(start, stop), use, region)
            buffer.scattered.append(use)
            return
        if buffer.scattered:
            self._check_against_scattered(buffer, use, region)
        if start >= (buffer.written_to if kind is READ else buffer.touched_to) or (shape and buffer.is_beside(use)):
            buffer.unindexed.append(use)
        else:
            self._catch_up(buffer)
            self._index_bursts(buffer.segments, use, region)
        if stop > buffer.touched_to:
            buffer.touched_to = stop
        if kind is not READ and stop > buffer.written_to:
            buffer.written_to = stop

    def has_written(self, region: Region, start: int, stop: int) -> bool:
        """Whether this block has written every one of these bytes, other than from threads."""
        buffer = self._buffers[region.buffer]
        self._catch_up(buffer)
        return all(any(kind is not READ for _, kind in each) for each in buffer.segments.overlapping(start, stop))

    def _check_against_scattered(self, buffer: _BufferUses, use: _Use, region: Region) -> None:
        for earlier in reversed(buffer.scattered):
            if earlier[NUMBER] <= self._known[use[PIPE]][V]:
                break
            self._check([{(V, earlier[KIND]): earlier}], use, region)

    def _catch_up(self, buffer: _BufferUses) -> None:
        for earlier in buffer.unindexed:
            self._index_bursts(buffer.segments, earlier, None)
        buffer.unindexed.clear()

    def _index_bursts(self, segments: IntervalMap[_Latest], use: _Use, checked: Region | None) -> None:
        """One by one: the columns of a matrix all span the same bytes, and would each be checked against the rest."""
        pipe, number, kind, site, start, _, shape = use
        if not isinstance(shape, Bursts):
            self._index(segments, use, checked)
            return
        for low, high in shape.spans(start):
            self._index(segments, (pipe, number, kind, site, low, high, None), checked)


def _interleaved(first: Shape, second: Shape, distance: int) -> bool:
    """Whether two copies take different columns of the same rows, which is quicker to tell than an overlap."""
    if not (isinstance(first, Bursts) and isinstance(second, Bursts) and first.pitch == second.pitch > 0):
        return False
    return first.length <= distance % first.pitch <= first.pitch - second.length


def shared_span(one: Use, other: Use) -> Span | None:
    if one.shape or other.shape:
        return first_overlap(*(runs_of(use.start, use.stop, use.shape) for use in (one, other)))
    start, stop = max(one.start, other.start), min(one.stop, other.stop)
    return (start, stop) if start < stop else None
