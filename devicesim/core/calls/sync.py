"""Ordering: between the pipes of a core, between cores, and for the scalar data cache.

With insert_sync the compiler deletes the author's flags and barriers, and generates its own.
"""

from ...findings import Kind
from ...isa.enums import CacheLine, DcciDst, HardEvent, PipeID
from ...isa.pipes import MTE2, ONLY_ON_CUBE_CORE, ONLY_ON_VECTOR_CORE, PIPE_OF, PIPES_OF_EVENT, S, V
from ..core import Core
from ..operands import BLOCK, Operand, Region
from ..steps import AccessKind

_POLLED = Region("what a wait for other cores leaves in its workspace in UB", 0, 1 << 20)
_EVENT_BETWEEN = {pipes: event for event, pipes in PIPES_OF_EVENT.items()}


def _is_compiled(core: Core, event: HardEvent) -> bool:
    return not (core.kernel.insert_sync or event in (ONLY_ON_VECTOR_CORE if core.block.cube else ONLY_ON_CUBE_CORE))


def set_flag(core: Core, event: HardEvent, event_id: int) -> None:
    """That of V_V is a barrier, and its wait does nothing."""
    if _is_compiled(core, event):
        source, target = PIPES_OF_EVENT[event]
        if event is HardEvent.V_V:
            core.flags.barrier(V)
        else:
            core.flags.set(core.flags.flag(source, target, event_id))


def wait_flag(core: Core, event: HardEvent, event_id: int) -> None:
    if _is_compiled(core, event) and event is not HardEvent.V_V:
        source, target = PIPES_OF_EVENT[event]
        core.flags.wait(core.flags.flag(source, target, event_id))


def set_flag_between(core: Core, source: PipeID, target: PipeID, event_id: int) -> None:
    set_flag(core, _event(core, source, target), event_id)


def wait_flag_between(core: Core, source: PipeID, target: PipeID, event_id: int) -> None:
    wait_flag(core, _event(core, source, target), event_id)


def _event(core: Core, source: PipeID, target: PipeID) -> HardEvent:
    event = _EVENT_BETWEEN.get((PIPE_OF[source], PIPE_OF[target]))  # type: ignore[arg-type]
    if event is None:
        core.halt_invalid(f"there is no flag from {source.name} to {target.name}")
    return event


def pipe_barrier(core: Core, pipe: PipeID) -> None:
    number = PIPE_OF[pipe]
    if core.kernel.insert_sync:
        return
    if number is None:
        core.flags.drain()
    elif number == S:
        core.invalid("pipe_barrier does not take PIPE_S", "remove it: the scalar unit runs in order")
    else:
        core.flags.barrier(number)


def data_sync_barrier(core: Core) -> None:
    """Later instructions wait for the scalar unit's earlier accesses."""
    core.clocks.learn(S, core.clocks.mark(S))


def sync_all(core: Core, vector_only: bool) -> None:
    core.cross_core.sync_all(vector_only)


def _litter(core: Core, scratch: Operand | None, slots: int) -> None:
    """A call that polls copies the slots that it watches into its workspace in UB."""
    if scratch is not None and not core.block.cube:
        core.clocks.start(MTE2, 1)
        core.ub.litter(MTE2, scratch, slots * BLOCK, _POLLED)
        core.flags.drain()


def soft_sync_all(core: Core, workspace: Operand, scratch: Operand | None, used_cores: int) -> None:
    core.cross_core.soft_sync_all(workspace, used_cores)
    _litter(core, scratch, used_cores or core.cross_core.vector_blocks())


def cross_core_set_flag(core: Core, flag: int, mode: int, pipe: PipeID) -> None:
    core.cross_core.set_flag(flag, mode, PIPE_OF[pipe])


def cross_core_wait_flag(core: Core, flag: int, mode: int, pipe: PipeID) -> None:
    core.cross_core.wait_flag(flag, mode, PIPE_OF[pipe])


def mailbox(
    core: Core, workspace: Operand, scratch: Operand | None, block: int, event: int, vector_only: bool, send: bool
) -> None:
    core.cross_core.mailbox(workspace, block, event, vector_only, send)
    _litter(core, scratch, 1)


def prepare_sections(core: Core, workspace: Operand, scratch: Operand) -> None:
    """pyasc has no such call, so its ordered sections need none."""
    core.modes.sections_prepared = True
    if not core.block.cube:
        core.flags.drain()
        _litter(core, scratch, core.kernel.block_dim + 1)  # the last slot counts the sections
        core.gm.inside(AccessKind.WRITE, workspace, core.kernel.block_dim * BLOCK)


def need_prepared_sections(core: Core) -> None:
    if not (core.modes.sections_prepared or core.block.cube):
        message = "an ordered section reads its turn from its workspace in UB, which has not been initialised"
        core.report(Kind.UNINITIALIZED_READ, message, fix="call InitDetermineComputeWorkspace first")
        core.modes.sections_prepared = True


def wait_previous_block(core: Core, workspace: Operand, scratch: Operand | None) -> None:
    core.cross_core.wait_previous_block()


def notify_next_block(core: Core, workspace: Operand, scratch: Operand | None) -> None:
    core.cross_core.notify_next_block()


def clean_cache(core: Core, lines: CacheLine, where: DcciDst, dst: Operand | None) -> None:
    """Cleaning the whole cache needs no `dst`."""
    if where is DcciDst.CACHELINE_UB:
        return
    if dst is None or lines is CacheLine.ENTIRE_DATA_CACHE:
        core.cache.clean_all()
    else:
        core.cache.clean(dst)
