"""`pipe-hazard`: two instructions of one core touch the same bytes, and nothing makes the second wait for the first."""

from typing import TYPE_CHECKING

from ..core.events import BlockObserver, Use
from ..core.operands import Region
from ..core.state.clocks import ISSUED_AFTER
from ..core.state.doubts import Doubt
from ..core.steps import AccessKind
from ..findings import Kind, Site, Where
from ..intervals import Span
from ..isa.pipes import PIPE_NAMES, S

if TYPE_CHECKING:
    from ..core.core import Core

# The manual asks for a flag from S. Huawei's own norms rely on a queue's flag instead, with auto-sync off.
_STORE_HAS_LANDED = "that pipe has waited for a flag or barrier issued after the store, so it is taken to have landed"


class PipeHazards(BlockObserver):
    def __init__(self, core: "Core") -> None:
        super().__init__(core)
        self._overtaken: dict[tuple[int, Where], Doubt] = {}  # by the pipe and line that a write did not wait for

    def unordered(self, earlier: Use, later: Use, region: Region, shared: Span, again: bool) -> None:
        if earlier.pipe == S and region.is_local and earlier.number <= self.core.clocks.known[later.pipe][ISSUED_AFTER]:
            if not again:
                message, sites, fix = self._describe(earlier, later, region, shared)
                self.core.warn(Kind.PIPE_HAZARD, message, _STORE_HAS_LANDED, *sites, fix=fix)
            return
        doubt = self._overtaken.get((earlier.pipe, earlier.site)) if again else None
        doubt = doubt or self._report(earlier, later, region, shared)
        if later.kind is AccessKind.WRITE:
            self._overtaken[earlier.pipe, earlier.site] = doubt
        doubt.either_order(earlier, later, region)

    def _report(self, earlier: Use, later: Use, region: Region, shared: Span) -> Doubt:
        message, sites, fix = self._describe(earlier, later, region, shared)
        return self.core.doubt(Kind.PIPE_HAZARD, message, *sites, fix=fix)

    def _describe(self, earlier: Use, later: Use, region: Region, shared: Span) -> tuple[str, tuple[Site, Site], str]:
        one, other = PIPE_NAMES[earlier.pipe], PIPE_NAMES[later.pipe]
        before, after = ("read" if use.kind is AccessKind.READ else "write" for use in (earlier, later))
        if one == other:
            fix = f"put pipe_barrier(PIPE_{one}) between them"
        else:
            fix = f"put set_flag and wait_flag of {one}_{other} between them"
            if region.is_local and S not in (earlier.pipe, later.pipe):
                fix += ", or pass the buffer through a queue"
        message = (
            f"{after} after {before}: pipe {other} {after}s {region.describe(*shared)} "
            f"while pipe {one} may still {before} them"
        )
        return message, (self.core.here(f"{other} {after}s"), Site(*earlier.site, f"{one} {before}s")), fix
