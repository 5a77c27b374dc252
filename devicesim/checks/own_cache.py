"""`stale-cache` within one core: its copies bypass its own scalar data cache."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..core.events import BlockObserver
from ..core.operands import Bursts, Region, Shape
from ..core.scattered import Scattered
from ..core.state.scalar_cache import LINE, line_of
from ..core.steps import AccessKind
from ..findings import Kind, Site, Where
from ..isa.pipes import S

if TYPE_CHECKING:
    from ..core.core import Core


@dataclass
class _Line:
    region: Region
    dirty: dict[int, Where] = field(default_factory=dict)  # by byte: the set_value that wrote it
    outdated: dict[int, Where] = field(default_factory=dict)  # by byte: the copy that overwrote it since the fill


class OwnCache(BlockObserver):
    def __init__(self, core: "Core") -> None:
        super().__init__(core)
        self._lines: dict[int, dict[int, _Line]] = defaultdict(dict)

    def cache_access(self, pipe: int, kind: AccessKind, region: Region, start: int, stop: int, shape: Shape) -> None:
        if pipe == S and not self.core.uncached.active:
            self._scalar(kind, region, start, stop)
        elif lines := self._lines.get(region.buffer):
            for low, high in shape.spans(start) if isinstance(shape, Bursts | Scattered) else [(start, stop)]:
                for at in range(line_of(region, low), high, LINE):
                    if at in lines:
                        self._copy(kind, lines[at], range(max(low, at), min(high, at + LINE)))

    def line_dropped(self, buffer: int, line: int, written_back: bool) -> None:
        state = self._lines[buffer].pop(line)
        if written_back and state.outdated:
            byte, site = next(iter(state.outdated.items()))
            self._report(
                f"the cache line that set_value made dirty is written back whole, "
                f"and can undo a copy to {state.region.describe(byte, max(state.outdated) + 1)}",
                Site(*next(iter(state.dirty.values())), "set_value"),
                Site(*site, "copy"),
            )

    def _scalar(self, kind: AccessKind, region: Region, start: int, stop: int) -> None:
        lines, at = self._lines[region.buffer], line_of(region, start)
        line = lines.get(at) or lines.setdefault(at, _Line(region))
        if kind is AccessKind.WRITE:
            for byte in range(start, stop):
                line.dirty[byte] = self.core.site
                line.outdated.pop(byte, None)
        elif line.outdated and (stale := [byte for byte in range(start, stop) if byte in line.outdated]):
            where = region.describe(stale[0], stale[-1] + 1)
            message = f"get_value reads {where} from a line cached before a copy overwrote them"
            self._report(message, self.core.here("get_value"), Site(*line.outdated[stale[0]], "copy"))

    def _copy(self, kind: AccessKind, line: _Line, covered: range) -> None:
        if kind is not AccessKind.READ:
            line.outdated.update(dict.fromkeys(covered, self.core.site))
        elif missed := [byte for byte in covered if byte in line.dirty]:
            where = line.region.describe(missed[0], missed[-1] + 1)
            message = f"a copy reads {where}, but what set_value wrote there may still be in the data cache"
            self._report(message, self.core.here("copy"), Site(*line.dirty[missed[0]], "set_value"))

    def _report(self, message: str, *sites: Site) -> None:
        self.core.report(Kind.STALE_CACHE, message, *sites, fix="call data_cache_clean_and_invalid between the two")
