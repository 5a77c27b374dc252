"""`idle-cores`: a launch leaves much of the chip idle while one block does much of the work. It rests on estimates."""

from ..findings import Finding, Kind, Severity, plural
from ..scheduler.admission import all_cores, groups_that_fit
from ..scheduler.state import LaunchObserver, LaunchState

# Below this a launch's fixed cost outweighs its work, and fewer cores are quicker to start.
_WORTH_SPREADING = 10_000
_LEAST_GAIN = 2


class IdleCores(LaunchObserver):
    def launch_ended(self, state: LaunchState) -> None:
        launch, kernel = state.launch, state.launch.kernel
        fitting = groups_that_fit(launch.group, all_cores(kernel.chip))
        cores = fitting * (launch.group.vector or launch.group.cube)
        # Waiting for other blocks is not work.
        work = {block: cycles for block, cycles in state.work.items() if block.cube == (not launch.group.vector)}
        busiest = max(work, key=work.__getitem__)
        even = sum(work.values()) // cores
        if work[busiest] < max(_WORTH_SPREADING, _LEAST_GAIN * even):
            return
        working = sum(cycles * 10 >= work[busiest] for cycles in work.values())
        message = (
            f"{launch.title}: the work falls on {plural(working, 'block')}, and the chip has {cores} cores; "
            f"{busiest} takes about {work[busiest]:,} cycles, and an even split about {even:,}"
        )
        fix = "raise the block dim" if kernel.block_dim < fitting else "split the work more evenly among the blocks"
        sites = (launch.provenance.batch_site,) if launch.provenance.batch_site else ()
        self.run.log.add(Finding(Kind.IDLE_CORES, message, sites, Severity.WARNING, fix=fix))
