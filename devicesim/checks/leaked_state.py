"""`leaked-state`: a kernel leaves its core in a state that the next kernel will inherit."""

from ..core.events import BlockObserver
from ..core.state.cross_core import FLAG_IDS, ORDERED_SECTION
from ..core.state.modes import MaskByHand
from ..findings import Finding, Kind, Severity, Site, Where
from ..scheduler.state import LaunchObserver, LaunchState

_REGISTER = (1 << 128) - 1


class LeakedState(BlockObserver):
    def block_ended(self) -> None:
        modes = self.core.modes
        enqued = [slot.flag for queue in self.core.queues for slot in queue.waiting if slot.flag]
        for flag in self.core.flags.named.values():
            if flag.mark is not None and flag not in enqued:
                self._report(f"{flag} is still up", flag.site, "wait for it before the kernel returns")
        for flag in enqued:
            if flag.source != flag.target:
                self._report(f"{flag} is still up", flag.site, "deque every tensor that is enqued")
        if modes.atomic:
            self._report(f"atomic {modes.atomic.operation} is still on", modes.atomic_since, "call set_atomic_none")
        for loops in modes.loops.values():
            self._report("copies are still in loop mode", loops.since, "call ResetLoopModePara")
        for number, lock in self.core.mutexes.locked.items():
            self._report(f"mutex {number} is still locked", lock.site, "unlock it before the kernel returns")
        if modes.counter_since:
            self._report("the mask is still in counter mode", modes.counter_since, "call set_mask_norm and reset_mask")
        # A kernel that never had the default mask has none to put back, and the next one is told if it relies on that.
        elif isinstance(modes.mask, MaskByHand) and modes.initialised and ~modes.mask & _REGISTER:
            self._report("a partial mask is still set", modes.mask.site, "call reset_mask")

    def _report(self, what: str, site: Where, fix: str) -> None:
        message = f"{what} when the kernel returns, and the next kernel on this core inherits that"
        self.core.report(Kind.LEAKED_STATE, message, Site(*site), severity=Severity.WARNING, fix=fix)


class LeakedCrossCoreFlags(LaunchObserver):
    def launch_ended(self, state: LaunchState) -> None:
        for (block, flag), tokens in state.flags.counters.items():
            if tokens and flag != ORDERED_SECTION:
                message = (
                    f"cross-core flag {flag % (2 * FLAG_IDS)} is set and never waited for; the next kernel sees it"
                )
                sites = (Site(*tokens[0].site),)
                self.run.report(Finding(Kind.LEAKED_STATE, message, sites, Severity.WARNING), block)
