"""A step's accesses to global memory, merged as far as no other core could tell them apart."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import islice, pairwise
from operator import itemgetter
from typing import TYPE_CHECKING

from ...findings import Where
from ...intervals import Span, merge_spans
from ..operands import Bursts, Region
from ..scattered import Runs, Scattered
from ..steps import PUBLISHING, READS, Access, AccessKind, Signal
from .clocks import ACQUIRED, NOTHING_DONE, Clock

if TYPE_CHECKING:
    from ..core import Core

# Buffer, tensor, kind, pipe, site and acquires; then 0, or a number that sets the group apart.
_Key = tuple[int, int, AccessKind, int, Where, int, int]
_Entry = tuple[int, int, int, Bursts | Scattered | None]  # instruction number, start, stop, shape
_NUMBER = itemgetter(0)

_FLAG_BYTES = 64  # an access up to this size may be a flag that is polled
_EXACT_FLAGS = 64  # so many such writes in a step keep a clock of their own; later ones share their line's last
_SEARCHED_GROUPS = 32  # a poll is among the latest accesses


class _Group:
    __slots__ = ("entries", "published", "region")

    def __init__(self, region: Region) -> None:
        self.region = region
        self.entries: list[_Entry] = []
        self.published: Clock = NOTHING_DONE


def _bytes_of(entries: list[_Entry]) -> list[Span] | Runs:
    _, starts, stops, shapes = zip(*entries, strict=True)
    if not any(shapes) and starts[1:] == stops[:-1]:
        return [(starts[0], stops[-1])]
    scattered = [(start, shape) for _, start, _, shape in entries if isinstance(shape, Scattered)]
    if len(scattered) == len(entries):
        return Runs.of(scattered)
    spans: list[Span] = []
    # Tiles of a matrix are joined side by side first, which leaves far fewer rows.
    first_rows: dict[tuple[int, int], list[Span]] = defaultdict(list)
    for _, start, stop, shape in entries:
        if isinstance(shape, Bursts):
            first_rows[shape.number, shape.pitch].append((start, start + shape.length))
        else:
            spans += shape.spans(start) if shape else [(start, stop)]
    for (number, pitch), rows in first_rows.items():
        for start, stop in merge_spans(rows):
            spans += Bursts(number, stop - start, pitch).spans(start)
    return merge_spans(spans)


class AccessLog:
    def __init__(self, core: "Core") -> None:
        self._core = core
        self._clocks = core.clocks
        self._groups: dict[_Key, _Group] = {}
        self._set_apart = 0
        self._withdrawn: dict[tuple[int, int], list[tuple[_Key, _Group]]] = {}  # by pipe and number

    def add(
        self,
        pipe: int,
        kind: AccessKind,
        region: Region,
        start: int,
        stop: int,
        shape: Bursts | Scattered | None = None,
        acquired: int | None = None,
    ) -> None:
        """Log the pipe's last instruction. `acquired` dates its beginning earlier."""
        clocks = self._clocks
        if acquired is None:
            acquired = clocks.known[pipe][ACQUIRED]
        key = (region.buffer, region.start, kind, pipe, self._core.site, acquired, 0)
        group = self._groups.get(key)
        if group is None:
            group = self._groups[key] = _Group(region)
        elif stop - start <= _FLAG_BYTES and kind in PUBLISHING and self._set_apart < _EXACT_FLAGS:
            self._keep_apart(key, group)
            group = self._groups[key] = _Group(region)
        group.entries.append((clocks.issued[pipe], start, stop, shape))
        if kind not in READS:
            group.published = clocks.behind(pipe)

    def withdraw(self, pipe: int, number: int) -> list[Span]:
        """Take out a read that turned out to be a poll, with the other flags that its line read. Gives their bytes."""
        taken = self._withdrawn[pipe, number] = []
        for key, group in islice(reversed(self._groups.items()), _SEARCHED_GROUPS):
            _, _, kind, its_pipe, *_ = key
            if its_pipe != pipe or kind not in READS or number not in map(_NUMBER, reversed(group.entries)):
                continue
            polls, entries, group.entries = _Group(group.region), group.entries, []
            for entry in entries:
                its_number, start, stop, _ = entry
                (polls if its_number == number or stop - start <= _FLAG_BYTES else group).entries.append(entry)
            taken.append((key, polls))
        for key, _ in taken:
            if not self._groups[key].entries:
                del self._groups[key]
        return merge_spans(entry[1:3] for _, polls in taken for entry in polls.entries)

    def restore(self, pipe: int, number: int) -> None:
        """The read was no poll after all."""
        for key, group in self._withdrawn.pop((pipe, number), []):
            self._keep_apart(key, group)

    def _keep_apart(self, key: _Key, group: _Group) -> None:
        self._set_apart += 1
        self._groups[(*key[:6], self._set_apart)] = group

    def covered(self) -> list[tuple[int, Span]]:
        """The buffer and the outer bounds of each access so far."""
        return [(key[0], entry[1:3]) for key, group in self._groups.items() for entry in group.entries]

    def take(self, signals: list[Signal]) -> list[Access]:
        # Another core can learn only these clocks, so instructions between two of them are alike to it.
        learnable = self._core.learnable() + [signal.published for signal in signals]
        learnable += [group.published for group in self._groups.values()]
        cuts = {pipe: sorted({clock[pipe] for clock in learnable}) for pipe in {key[3] for key in self._groups}}
        accesses = []
        for (_, _, kind, pipe, site, acquired, _), group in self._groups.items():
            entries = group.entries
            low, high = (bisect_left(cuts[pipe], entries[end][0]) for end in (0, -1))
            ends = sorted({0, len(entries), *(bisect_right(entries, cut, key=_NUMBER) for cut in cuts[pipe][low:high])})
            accesses += [
                Access(group.region, kind, pipe, site, acquired, alike[-1][0], group.published, _bytes_of(alike))
                for alike in (entries[first:last] for first, last in pairwise(ends))
            ]
        self._groups.clear()
        self._withdrawn.clear()
        self._set_apart = 0
        return sorted(accesses, key=lambda access: (access.pipe, access.number))
