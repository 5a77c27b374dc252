"""Writes into the memory of another block of the same AI core, as the 950 makes between UB and the cube's memories.

The bytes travel with the writer's step. They arrive when their block has waited for a flag that follows the write, and
from then on count as written by the pipe that waited.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...dtypes import Array, uint8
from ...isa.cube import CUBE_UNITS
from ..operands import Bursts, Operand
from ..steps import Arrival, BlockId, Delivery
from .junk import Tags

if TYPE_CHECKING:
    from ..core import Core


class Siblings:
    def __init__(self, core: "Core") -> None:
        self._core = core

    def send(self, pipe: int, target: Operand, bursts: Bursts, data: Array, tags: Tags, sub_block: int = 0) -> None:
        """From the cube core to its vector core number `sub_block`, or from a vector core to its cube core."""
        core, block, kind = self._core, self._core.block, self._core.kernel.kernel_type
        memory = core.memories[target.region.buffer]
        if sub_block >= (kind.cores.vector if block.cube else kind.cores.cube):
            whose = f"vector core {sub_block}" if block.cube else "cube core"
            core.invalid(f"a kernel of type {kind.name} has no {whose}, whose {memory.whole.name} this writes")
            return
        memory.check_write(target, bursts.extent)
        number = block.number * kind.cores.vector + sub_block if block.cube else block.number // kind.cores.vector
        receiver, clocks = BlockId(block.launch, not block.cube, number), core.clocks
        write = (target.region, target.address, bursts, data.copy(), core.junk.by_origin(tags))
        when = (pipe, clocks.issued[pipe], tuple(clocks.known[pipe]), core.site)
        core.step.deliveries.append(Delivery(block, receiver, *write, *when))

    def receive(self, pipe: int, deliveries: Sequence[Delivery]) -> None:
        core = self._core
        if pipe in core.flags.stalled:
            core.flags.hold(pipe, self.receive, (pipe, deliveries))
            return
        site = core.site
        for each in deliveries:
            core.site = each.site
            (core.recorder.recorded(_arrival) if core.recorder else _arrival)(core, pipe, each)
        core.site = site
        core.flags.barrier(pipe)

    def finish(self) -> None:
        """A write that the block has never waited for may still have met its accesses."""
        core = self._core
        if CUBE_UNITS[core.chip.architecture].reaches_ub and all(core.kernel.kernel_type.cores):
            core.step.last_uses = {number: each.uses.latest(0, each.size) for number, each in core.memories.items()}


def _arrival(core: "Core", pipe: int, delivery: Delivery) -> None:
    memory, stop = core.memories[delivery.region.buffer], delivery.start + delivery.bursts.extent
    memory.grow(stop)
    core.clocks.start(pipe, 0)
    held, junk = (delivery.bursts.view(each, delivery.start) for each in (memory.bytes, memory.is_junk))
    changes = bool(delivery.junk or junk.any() or (held != delivery.data).any())
    earlier = memory.uses.latest(delivery.start, stop)
    core.step.arrivals.append(Arrival(delivery.key, pipe, core.clocks.issued[pipe], earlier, changes))
    target, tags = Operand(memory.whole, delivery.start, uint8), core.junk.from_origins(delivery.junk)
    with memory.uses.unchecked():  # what it must follow is what its writer knew, and not this pipe
        memory.write_bursts(pipe, target, delivery.bursts, delivery.data, tags)
