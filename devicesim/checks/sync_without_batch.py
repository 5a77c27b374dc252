"""`sync-without-batch`: a launch that ended, but whose own copies could have deadlocked it."""

import functools

from ..core.steps import Cores, Step
from ..errors import UnsupportedError
from ..findings import Finding, Kind, Severity, Site
from ..scheduler.admission import all_cores
from ..scheduler.launch import ScheduleMode
from ..scheduler.search import Model, Task, find_deadlock
from ..scheduler.skeleton import Skeleton
from ..scheduler.state import LaunchObserver, LaunchState, RunContext
from ..scheduler.strategies.adversarial import Adversarial


@functools.lru_cache(maxsize=256)
def streams_to_deadlock(skeleton: Skeleton, chip: Cores) -> int | None:
    """The fewest copies of a launch, each on its own stream, that have a deadlock among their schedules."""
    peaks = map(max, zip(*skeleton.held, strict=True))
    # The chip is full once less than one group's worth of some kind of core is left.
    bounds = [
        -(-(cores - need + 1) // peak) for cores, need, peak in zip(chip, skeleton.group, peaks, strict=True) if peak
    ]
    for copies in range(min(bounds), max(chip) + 1) if bounds else ():
        try:
            if find_deadlock(Model([[Task(0, skeleton, {})]] * copies, chip), Adversarial.worth_trying):
                return copies
        except UnsupportedError:
            return copies  # so many can fill the chip, though the search gave up on how
    return None


class SyncWithoutBatch(LaunchObserver):
    def __init__(self, run: RunContext) -> None:
        super().__init__(run)
        self._first_wait: dict[int, Site] = {}

    def committed(self, step: Step) -> None:
        if step.stop.call:
            self._first_wait.setdefault(step.block.launch, Site(*step.stop.site, "waits for other blocks"))

    def launch_ended(self, state: LaunchState) -> None:
        launch, origin = state.launch, state.launch.provenance
        if launch.mode is ScheduleMode.BATCH or launch.number not in self._first_wait:
            return
        streams = streams_to_deadlock(state.skeleton, all_cores(launch.kernel.chip))
        if streams is None:
            return
        message = (
            f"{launch.title}: its {launch.kernel.block_dim} blocks wait for each other, in normal mode; "
            f"it ended this time, but can deadlock when {streams} streams run it at once"
        )
        sites = (self._first_wait[launch.number], *filter(None, [origin.batch_site]))
        again = origin.command_on(streams)
        self.run.log.add(
            Finding(
                Kind.SYNC_WITHOUT_BATCH, message, sites, Severity.WARNING, fix=origin.fix, again=again, streams=streams
            )
        )
