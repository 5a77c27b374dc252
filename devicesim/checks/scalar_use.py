"""`uninitialized-read` and `integer-overflow`: a bad scalar decides an address, a length or a branch."""

from ..core.events import BRANCH, BlockObserver, Mark, Wrapped
from ..core.steps import Origin
from ..findings import Kind, Site


class ScalarUse(BlockObserver):
    def scalar_used(self, mark: Mark, value: float, purpose: str) -> None:
        core = self.core
        if isinstance(mark, Origin):
            core.report(
                Kind.UNINITIALIZED_READ,
                f"{purpose} depends on {mark}",
                core.here("used"),
                Site(*mark.site, "first read"),
                fix=mark.fix or "write those bytes first, or leave them out of the computation",
            )
        elif isinstance(mark, Wrapped) and purpose != BRANCH:
            core.report(
                Kind.INTEGER_OVERFLOW,
                f"{mark.exact} does not fit {mark.dtype}, so {value} is used as {purpose}",
                Site(*mark.site, "wraps"),
                core.here("used"),
                fix="cast the left operand to a wider type before the arithmetic",
            )
