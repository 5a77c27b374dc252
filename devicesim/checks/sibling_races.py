"""`race`: a block writes another block's UB or L1, and nothing orders that with the other's use of those bytes."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace

from ..core.events import Use
from ..core.state.clocks import ACQUIRED
from ..core.state.dependences import shared_span
from ..core.steps import AccessKind, BlockId, Delivery, Step
from ..findings import Finding, Kind, Severity, Site
from ..isa.memories import MEMORIES
from ..isa.pipes import PIPE_NAMES
from ..scheduler.state import LaunchObserver, LaunchState, RunContext


class SiblingRaces(LaunchObserver):
    def __init__(self, run: RunContext) -> None:
        super().__init__(run)
        self._under_way: dict[Hashable, Delivery] = {}
        self._arrived: dict[tuple[BlockId, int, int], Delivery] = {}  # by the instruction that each counts as
        self._last_uses: dict[BlockId, Mapping[int, list[Use]]] = {}

    def committed(self, step: Step) -> None:
        self._under_way.update(
            (each.key, each._replace(data=each.data[:0].copy(), junk=())) for each in step.deliveries
        )
        for key, pipe, number, earlier, changes in step.arrivals:
            self._arrived[step.block, pipe, number] = delivery = self._under_way.pop(key)
            self._check(delivery, earlier, changes)
        if step.last_uses:
            self._last_uses[step.block] = step.last_uses

    def launch_ended(self, state: LaunchState) -> None:
        for delivery in self._under_way.values():
            if delivery.sender.launch == state.launch.number:
                self._check(delivery, self._last_uses.get(delivery.receiver, {}).get(delivery.region.buffer, ()))

    def _check(self, delivery: Delivery, uses: Iterable[Use], changes: bool = True) -> None:
        sender, start, bursts = delivery.sender, delivery.start, delivery.bursts
        knows = {**self.run.ordering.known_to(sender, delivery.after[ACQUIRED]), sender: delivery.after}
        write = Use(0, 0, AccessKind.WRITE, delivery.site, start, start + bursts.extent, bursts)
        for use in uses:
            # An earlier delivery is done if either its own instruction or its arrival is.
            stages = [(delivery.receiver, use.pipe, use.number)]
            if other := self._arrived.get(stages[0]):
                stages.append((other.sender, other.pipe, other.number))
            done = any(block in knows and knows[block][pipe] >= number for block, pipe, number in stages)
            same_instruction = stages[-1] == (sender, delivery.pipe, delivery.number)
            if not done and not same_instruction and (span := shared_span(use, write)):
                self._report(delivery, stages[-1][0], use, delivery.region.describe(*span), changes)

    def _report(self, delivery: Delivery, other: BlockId, use: Use, what: str, changes: bool) -> None:
        sender, verb = delivery.sender, "reads" if use.kind is AccessKind.READ else "writes"
        memory, name = MEMORIES[delivery.region.buffer].name, self.run.launches[sender.launch].kernel.name
        message = f"{name}: {sender} writes {what} in the {memory} of {delivery.receiver}, and {other} {verb} them"
        pipe = PIPE_NAMES[delivery.pipe]
        fix = f"set a cross-core flag on PIPE_{pipe} after the write, and wait for one before it reuses the bytes"
        if other == sender:
            fix = f"put pipe_barrier(PIPE_{pipe}) between them"
        sites = Site(*delivery.site, str(sender)), Site(*use.site, str(other))
        finding = Finding(Kind.RACE, f"{message}, with no sync between", sites, fix=fix)
        if not changes:
            finding = replace(finding, severity=Severity.WARNING, details=("a warning, since the bytes are the same",))
        self.run.log.add(finding, sender)
