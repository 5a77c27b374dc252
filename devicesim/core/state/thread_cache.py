"""The data cache through which a core's threads read global memory. Their writes go straight out.

A line stays until it is dropped, so a later read may miss what another core, or a copy, has written to it since. Values
are always the current ones: the cache only says when they need not be.
"""

from typing import TYPE_CHECKING, Final

import numpy as np

from ...dtypes import Array
from ...findings import Kind, Site, Where
from ...isa.pipes import V
from ..operands import Region, Shape, addresses_of, first_overlap, runs_of
from ..scattered import Scattered
from ..steps import AccessKind
from .clocks import ACQUIRED

if TYPE_CHECKING:
    from ..core import Core

LINE: Final = 128
FIX: Final = "drop the cache before the read (asc_dcci_entire, or simt.drop_cache), or read through a volatile pointer"


def lines_of(runs: Array) -> Array:
    """Those that each row of start and stop touches."""
    return addresses_of((runs + np.array([0, LINE - 1])) // LINE)


class ThreadCache:
    def __init__(self, core: "Core") -> None:
        self._core = core
        self._filled: dict[int, Array] = {}  # by buffer and line: 0, or 1 more than the acquires before it was read
        self._overwritten: dict[int, list[tuple[Array, Where]]] = {}  # by buffer: cached bytes, and the write
        self._first_fill = -1
        core.gm.listen(self._accessed)

    def check(self, region: Region, runs: Array) -> None:
        """Threads read these bytes, as sorted rows of start and stop."""
        core, filled = self._core, self._filled.get(region.buffer)
        for outdated, site in self._overwritten.get(region.buffer, ()):
            if stale := first_overlap(runs, outdated):
                message = f"threads read {region.describe(*stale)} from a line cached before they were overwritten"
                core.report(Kind.STALE_CACHE, message, core.here("threads read"), Site(*site, "overwritten"), fix=FIX)
        now = core.clocks.known[V][ACQUIRED]
        if filled is None or self._first_fill == now:
            return
        parts, fills = self._by_line(region, runs)
        for fill in np.unique(fills[(fills != 0) & (fills <= now)]).tolist():
            offsets = addresses_of(parts[fills == fill])
            shape = Scattered(offsets - offsets[0], 1)
            start = int(offsets[0])
            core.gm.log.add(V, AccessKind.CACHED_READ, region, start, start + shape.extent, shape, fill - 1)

    def fill(self, region: Region, runs: Array) -> None:
        filled, lines, now = self._lines(region), lines_of(runs), self._core.clocks.known[V][ACQUIRED]
        filled[lines[filled[lines] == 0]] = now + 1
        if self._first_fill < 0:
            self._first_fill = now

    def drop_all(self) -> None:
        self._filled.clear()
        self._overwritten.clear()
        self._first_fill = -1

    def drop(self, region: Region, address: int) -> None:
        if region.start <= address < region.stop:
            self._lines(region)[address // LINE] = 0
            writes = self._overwritten.pop(region.buffer, [])
            rest = [(parts[parts[:, 0] // LINE != address // LINE], site) for parts, site in writes]
            self._overwritten[region.buffer] = [each for each in rest if len(each[0])]

    def _lines(self, region: Region) -> Array:
        filled, count = self._filled.get(region.buffer, ()), region.stop // LINE + 1
        if len(filled) < count:
            self._filled[region.buffer] = np.zeros(count, np.int32)
            self._filled[region.buffer][: len(filled)] = filled
        return self._filled[region.buffer]

    def _by_line(self, region: Region, runs: Array) -> tuple[Array, Array]:
        """The runs cut at the ends of lines, and when the line of each part was filled."""
        lines = lines_of(runs)
        whole = runs.repeat((runs[:, 1] - 1) // LINE - runs[:, 0] // LINE + 1, axis=0)
        return whole.clip(lines[:, None] * LINE, (lines[:, None] + 1) * LINE), self._lines(region)[lines]

    def _accessed(self, pipe: int, kind: AccessKind, region: Region, start: int, stop: int, shape: Shape) -> None:
        if pipe == V or kind is AccessKind.READ or region.buffer not in self._filled:
            return
        parts, fills = self._by_line(region, runs_of(start, stop, shape))
        if fills.any():
            self._overwritten.setdefault(region.buffer, []).append((parts[fills != 0], self._core.site))
