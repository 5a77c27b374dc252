"""Stopping a debugger at a run's first error.

Which finding is an error is often known only when the run is over, and a race only when its second block has stepped.
So the run that counts notes each block's visits to the lines of its source, and a repetition stops at one of them.
"""

import contextlib
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..core.steps import BlockId
from ..errors import LaunchError
from ..findings import Finding, Kind, Severity, Site, Where, one_for_each_cause
from .severity import Run
from .silencing import kept_and_ignored


class Visit(NamedTuple):
    """A call of a compiled kernel's that the emulator has to know of."""

    number: int  # among all of its block's, from 1
    repeats: int  # how many its line has made, up to this one


class FindingStop(NamedTuple):
    finding: Finding
    block: BlockId
    site: Site
    visit: Visit
    is_cause: bool  # the finding was made there and then; otherwise it is only the line's last visit


Trail = dict[Where, Visit]  # the last visit to each line


@dataclass
class Debugger:
    announce: Callable[[FindingStop], None]
    ignored: Collection[Kind] = ()
    counts: bool = False  # the run that counts is going on, so breakpoints apply
    stop: FindingStop | None = None  # of the repetition that is going on
    has_stopped: bool = False
    trails: dict[BlockId, Trail] = field(default_factory=dict)
    _made: dict[Hashable, FindingStop] = field(default_factory=dict)

    @contextlib.contextmanager
    def counting(self) -> Iterator[None]:
        self.counts, self.trails, self._made = True, {}, {}
        try:
            yield
        finally:
            self.counts = False

    def made(self, finding: Finding, block: BlockId) -> None:
        """A block has just made it, so the line of it that ran last is where."""
        stops = self._stops(finding, [block], True)
        if stop := max(stops, key=lambda each: each.visit, default=None):
            self._made.setdefault((finding.key, finding.severity), stop)

    def stop_at_first_error(self, first: Run, repeat: Callable[[], object]) -> None:
        failure = first.outcome.failure
        found = [*first.context.log.findings(), *([failure.finding] if isinstance(failure, LaunchError) else [])]
        kept, _ = kept_and_ignored(one_for_each_cause(found), self.ignored)
        errors = (each for each in kept if each.severity is Severity.ERROR)
        stop = next(filter(None, (self._stop_for(each, first) for each in errors)), None)
        if stop and not self.has_stopped:
            self.stop, self.has_stopped = stop, True
            self.announce(stop)
            try:
                repeat()
            finally:
                self.stop = None

    def _stop_for(self, finding: Finding, first: Run) -> FindingStop | None:
        if made := self._made.get((finding.key, Severity.ERROR)):
            return made._replace(finding=finding)
        witnesses = first.context.log.witnesses(finding)

        def fitness(stop: FindingStop) -> tuple[bool, bool]:
            """A finding about two blocks gives each line's block as its role."""
            named = stop.site.role.partition(" of ")[0] == str(stop.block)
            return named, stop.block in witnesses

        return max(self._stops(finding, sorted(self.trails), False), key=fitness, default=None)

    def _stops(self, finding: Finding, blocks: Collection[BlockId], is_cause: bool) -> Iterator[FindingStop]:
        for site in finding.sites:
            for block in blocks:
                if visit := self.trails[block].get((site.file, site.line)):
                    yield FindingStop(finding, block, site, visit, is_cause)


_attached: list[Debugger] = []


def debugger() -> Debugger | None:
    return _attached[-1] if _attached else None


@contextlib.contextmanager
def attached(new: Debugger) -> Iterator[None]:
    """Kernels that are built or run within this are so for gdb. They must run in this process."""
    _attached.append(new)
    try:
        yield
    finally:
        _attached.pop()
