"""`pipe-hazard`: two instructions of one core touch the same bytes, and nothing makes the second wait for the first."""

from ..core.events import BlockObserver, Use
from ..core.operands import Region
from ..core.steps import AccessKind
from ..findings import Kind, Site
from ..intervals import Span
from ..isa.pipes import PIPE_NAMES, S


class PipeHazards(BlockObserver):
    def unordered(self, earlier: Use, later: Use, region: Region, shared: Span) -> None:
        one, other = PIPE_NAMES[earlier.pipe], PIPE_NAMES[later.pipe]
        before, after = ("read" if use.kind is AccessKind.READ else "write" for use in (earlier, later))
        if one == other:
            fix = f"put pipe_barrier(PIPE_{one}) between them"
        else:
            fix = f"put set_flag and wait_flag of {one}_{other} between them"
            if region.is_local and S not in (earlier.pipe, later.pipe):
                fix += ", or pass the buffer through a queue"
        self.core.report(
            Kind.PIPE_HAZARD,
            f"{after} after {before}: pipe {other} {after}s {region.describe(*shared)} "
            f"while pipe {one} may still {before} them",
            self.core.here(f"{other} {after}s"),
            Site(*earlier.site, f"{one} {before}s"),
            fix=fix,
        )
