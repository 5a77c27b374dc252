"""Putting a state in which nothing can go on into the user's words."""

import traceback
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..chips import Chip
from ..core.steps import BlockId, Cores
from ..findings import Finding, Kind, Site, plural, ranges
from .admission import all_cores, groups_that_fit
from .launch import ScheduleMode
from .state import LaunchState

_MOST_LAUNCHES = 12


def explain_deadlock(states: Sequence[LaunchState], chip: Chip, free: Cores) -> Finding:
    """`states` are the launches at the heads of their streams."""
    holders = [state for state in states if state.resident]
    stops = [block.stop for state in holders for block in state.resident.values() if block.stop]
    sites = list(dict.fromkeys(Site(*stop.site, "waits") for stop in stops))
    complete = [state for state in holders if state.started == state.launch.kernel.block_dim]
    fitting = {state: groups_that_fit(state.launch.group, all_cores(chip)) for state in states}
    too_large = [state for state in holders or states if state.launch.kernel.block_dim > fitting[state]]
    if complete:
        name = complete[0].launch.kernel.name
        if complete[0].cycles:
            message = f"blocks of {name} wait for blocks that have already returned"
            fix = "make every block reach every sync, also a block that has no work"
        else:
            message = f"every block of {name} waits for a signal that none of them will send"
            fix = "check that the blocks make the same sync calls, in the same order, with matching ids"
    elif too_large:
        kernel, fits = too_large[0].launch.kernel, fitting[too_large[0]]
        message = f"{kernel.name} has block dim {kernel.block_dim}, and {chip.name} runs only {fits} at a time"
        fix = f"keep the block dim of a kernel that syncs across cores at {fits} or less; batch mode is no cure"
    else:
        kind, total = ("cube", chip.ai_cores) if free.cube == 0 else ("vector", chip.vector_cores)
        held = f"all {total}" if 0 in free else f"{total - free.vector} of the {total}"
        message = f"{len(holders)} launches hold {held} {kind} cores and each waits for blocks that cannot start"
        origins = [state.launch.provenance for state in holders if state.launch.mode is ScheduleMode.NORMAL]
        fix = "; ".join(dict.fromkeys(origin.fix for origin in origins))
        sites += dict.fromkeys(origin.batch_site for origin in origins if origin.batch_site)
    details = (*describe_launches(states), on_a_device(states))
    return Finding(Kind.DEADLOCK, message, tuple(sites), details=details, fix=fix)


def on_a_device(states: Sequence[LaunchState]) -> str:
    cube = any(block.cube for state in states for block in state.resident)
    error = "an AI core time-out (507014)" if cube else "a vector core time-out (507034)"
    return f"on a device: {error} after about 18 minutes"


def describe_launches(states: Sequence[LaunchState]) -> list[str]:
    lines = []
    for state in sorted(states, key=lambda state: state.launch.stream)[:_MOST_LAUNCHES]:
        launch, stream = state.launch, f"stream {state.launch.stream}  "
        lines.append(f"{stream}{launch.title}, {plural(launch.kernel.block_dim, 'block')}, {launch.mode} mode")
        if blocks := _describe_blocks(state):
            lines.append(" " * len(stream) + "; ".join(blocks))
    if len(states) > _MOST_LAUNCHES:
        lines.append(f"and {plural(len(states) - _MOST_LAUNCHES, 'more stream')}")
    return lines


def _describe_blocks(state: LaunchState) -> list[str]:
    waiting: dict[str, list[BlockId]] = defaultdict(list)
    for block, resident in state.resident.items():
        if (stop := resident.stop) and stop.call:
            counts = ""
            if stop.call.startswith("cross_core"):
                taken = state.flags.taken[block, stop.flag]
                counts = f", after {plural(taken, 'set')} and {plural(taken + 1, 'wait')}"
            waiting[f"in {stop.call} ({Site(*stop.site)}){counts}"].append(block)
    launch = state.launch
    unstarted = [block for group in range(state.started, launch.kernel.block_dim) for block in launch.blocks_of(group)]
    parts = [part for place, blocks in waiting.items() for part in _say(blocks, f"waits {place}", f"wait {place}")]
    return parts + _say(state.cycles, "has returned", "have returned") + _say(unstarted, "has no core", "have no core")


def _say(blocks: Iterable[BlockId], of_one: str, of_many: str) -> list[str]:
    numbers: dict[str, list[int]] = defaultdict(list)
    for block in blocks:
        numbers["cube block" if block.cube else "block"].append(block.number)
    return [
        f"{noun}s {ranges(each)} {of_many}" if len(each) > 1 else f"{noun} {each[0]} {of_one}"
        for noun, each in numbers.items()
    ]


def with_traceback(finding: Finding, frames: Sequence[tuple[str, int, str]]) -> Finding:
    """The finding of a kernel that raised, with that kernel's own frames."""
    lines = traceback.StackSummary.from_list([(*frame, None) for frame in frames]).format()
    return replace(finding, details=("Traceback (most recent call last):", *"".join(lines).splitlines()))
