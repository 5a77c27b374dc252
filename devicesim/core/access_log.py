"""A step's accesses to global memory, merged as far as no other core could tell them apart."""

from bisect import bisect_left
from typing import TYPE_CHECKING

from ..findings import Where
from ..intervals import Span, merge_spans
from .clocks import ACQUIRED, Clock
from .operands import Bursts, Region
from .steps import Access, AccessKind, Signal

if TYPE_CHECKING:
    from .core import Core

_Key = tuple[int, int, AccessKind, int, Where, int]
_READS = (AccessKind.READ, AccessKind.CACHED_READ)


class _Group:
    __slots__ = ("entries", "published", "region")

    def __init__(self, region: Region) -> None:
        self.region = region
        self.entries: list[tuple[int, int, int, Bursts | None]] = []  # instruction number, start, stop, shape
        self.published: Clock = (0, 0, 0, 0, 0, 0)


class AccessLog:
    def __init__(self, core: "Core") -> None:
        self._core = core
        self._clocks = core.clocks
        self._groups: dict[_Key, _Group] = {}
        self.polls: set[tuple[int, int]] = set()  # pipe and number of the reads that turned out to be polls

    def add(
        self,
        pipe: int,
        kind: AccessKind,
        region: Region,
        start: int,
        stop: int,
        shape: Bursts | None = None,
        acquired: int | None = None,
    ) -> None:
        """Log the pipe's last instruction. `acquired` dates its beginning earlier."""
        clocks = self._clocks
        if acquired is None:
            acquired = clocks.known[pipe][ACQUIRED]
        key = (region.buffer, region.start, kind, pipe, self._core.site, acquired)
        group = self._groups.get(key)
        if group is None:
            group = self._groups[key] = _Group(region)
        group.entries.append((clocks.issued[pipe], start, stop, shape))
        if kind not in _READS:
            group.published = clocks.published(pipe)

    def covered(self) -> list[tuple[int, Span]]:
        """The buffer and the outer bounds of each access so far."""
        return [(key[0], entry[1:3]) for key, group in self._groups.items() for entry in group.entries]

    def take(self, signals: list[Signal]) -> list[Access]:
        # Another core can learn only these clocks, so instructions between two of them are alike to it.
        learnable = self._core.pipes.marks() + [signal.published for signal in signals]
        learnable += [group.published for group in self._groups.values()]
        cuts = [sorted({clock[pipe] for clock in learnable}) for pipe in range(ACQUIRED)]
        accesses = []
        for (_, _, kind, pipe, site, acquired), group in self._groups.items():
            spans: dict[int, list[Span]] = {}
            last: dict[int, int] = {}
            for number, start, stop, shape in group.entries:
                if not self.polls or (pipe, number) not in self.polls:
                    cut = bisect_left(cuts[pipe], number)
                    last[cut] = number
                    spans.setdefault(cut, []).extend(shape.spans(start) if shape else [(start, stop)])
            accesses += [
                Access(group.region, kind, pipe, site, acquired, last[cut], group.published, merge_spans(spans[cut]))
                for cut in spans
            ]
        self._groups.clear()
        self.polls.clear()
        return accesses
