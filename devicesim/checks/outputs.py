"""`uninitialized-read` and `unwritten-output`: what a launch leaves in its outputs."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..core.operands import Region
from ..core.state.allocation import DOUBTED, JUNK, UNWRITTEN
from ..core.steps import BlockId, Origin, Step
from ..core.trials import Reach
from ..dtypes import Array
from ..findings import Finding, Kind, Severity, Site, Where
from ..scheduler.launch import OUTPUT_ROLES, Role
from ..scheduler.state import Explained, LaunchObserver, LaunchState, RunContext


class _Suspect(NamedTuple):
    """A write that carried junk, or an atomic one, which makes junk of unwritten memory."""

    block: BlockId
    site: Where
    origin: Origin | None
    start: int
    stop: int


class Outputs(LaunchObserver):
    def __init__(self, run: RunContext) -> None:
        super().__init__(run)
        self._suspects: dict[int, list[_Suspect]] = defaultdict(list)
        self._written: dict[int, set[int]] = defaultdict(set)  # the buffers, by launch

    def committed(self, step: Step) -> None:
        for write in step.writes:
            self._written[step.block.launch].add(write.buffer)
            if write.origin or write.atomic:
                stop = write.start + write.bursts.extent
                self._suspects[write.buffer].append(_Suspect(step.block, write.site, write.origin, write.start, stop))

    def launch_ended(self, state: LaunchState) -> None:
        launch = state.launch
        tensors = zip(launch.kernel.tensors, launch.roles, strict=True)
        results = [(region, role) for region, role in tensors if role in (*OUTPUT_ROLES, Role.UNDECLARED)]
        written = self._written.pop(launch.number, set())
        has_result = any(region.buffer in written for region, _ in results)
        if self.run.trial:
            self._check_doubts(state)
        for region, role in results:
            buffer = self.run.memory.buffers[region.buffer]
            if buffer.state is None:
                continue
            states = buffer.state[region.start : region.stop]
            if not states.any():
                continue
            self._check_junk(state, region, states == JUNK)
            if role in OUTPUT_ROLES and (unwritten := states == UNWRITTEN).any():
                message = f"{launch.title} never writes {_describe(region, unwritten)}"
                if role is Role.LIKELY_OUTPUT and has_result and unwritten.all():
                    message += "; it writes other outputs, so this case may have no use for that one"
                    severity, fix = Severity.WARNING, "if so, declare it OPTIONAL in the def file"
                else:
                    severity, fix = Severity.ERROR, "check the tails and the idle blocks"
                self.run.log.add(finding := Finding(Kind.UNWRITTEN_OUTPUT, message, severity=severity, fix=fix))
                state.explained.append(Explained(region, unwritten, finding.key))

    def _check_doubts(self, state: LaunchState) -> None:
        """The caller sees its inputs again too."""
        for region, role in zip(state.launch.kernel.tensors, state.launch.roles, strict=True):
            states = self.run.memory.buffers[region.buffer].state
            if role is Role.WORKSPACE or states is None:
                continue
            if (doubted := states[region.start : region.stop] == DOUBTED).any():
                self.run.evidence.reached.append(Reach(_describe(region, doubted), None))
                state.explained.append(Explained(region, doubted, None))

    def _check_junk(self, state: LaunchState, region: Region, junk: Array) -> None:
        suspect = self._suspect(region, region.start + int(junk.argmax())) if junk.any() else None
        if suspect is None:
            return
        sites, source = [Site(*suspect.site, "written")], suspect
        for _ in range(8):  # through workspaces, back to where the junk began
            origin = source.origin
            earlier = self._suspect(origin.region, origin.start) if origin and not origin.region.is_local else None
            if origin and earlier == source:  # an update in place, which took over the junk of an earlier one
                earlier = next((each for each in self._covering(origin.region, origin.start) if each.origin), None)
            if origin is None or earlier is None or earlier == source:
                break
            source = earlier
            sites.append(Site(*source.site, f"passed through {origin.region.name}"))
        if source.origin:
            cause = str(source.origin)
            sites.append(Site(*source.origin.site, "first read"))
            fix = (
                source.origin.fix
                or "write those bytes first, or keep them out of the result with a mask or a shorter count"
            )
        else:
            cause, fix = (
                "what was in memory before an atomic update",
                "zero the target first, and sync before the update",
            )
        message = f"{_describe(region, junk)} depend on {cause}"
        finding = Finding(Kind.UNINITIALIZED_READ, message, tuple(sites), fix=fix, subject=region.name)
        self.run.report(finding, suspect.block)
        state.explained.append(Explained(region, junk, finding.key))

    def _suspect(self, region: Region, address: int) -> _Suspect | None:
        covering = self._covering(region, address)
        return next((each for each in reversed(covering) if each.origin), covering[0] if covering else None)

    def _covering(self, region: Region, address: int) -> list[_Suspect]:
        return [each for each in self._suspects.get(region.buffer, []) if each.start <= address < each.stop]


def _describe(region: Region, chosen: Array) -> str:
    count, first, stop = int(np.count_nonzero(chosen)), int(chosen.argmax()), len(chosen) - int(chosen[::-1].argmax())
    span = region.describe(region.start + first, region.start + stop)
    return span if count == stop - first else f"{count} of {span}"
