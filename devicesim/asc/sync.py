"""Ordering: between the pipes of a core, between cores, and for the scalar data cache."""

from typing import Any

from ..core.state.clocks import PIPE_NAMES, S
from ._enter import enter
from .enums import CacheLine, DcciDst, HardEvent, MemDsbT, PipeID
from .tensors import GlobalTensor, LocalTensor, in_gm
from .values import Int, plain

# None stands for all pipes.
_PIPES = {
    pipe: PIPE_NAMES.index(name) if (name := pipe.name.removeprefix("PIPE_")) != "ALL" else None for pipe in PipeID
}
_EVENTS = {event: tuple(map(PIPE_NAMES.index, event.name.split("_"))) for event in HardEvent}


# With insert_sync the compiler deletes the author's flags and barriers, and generates its own.
def set_flag(event: HardEvent, event_id: Int = 0) -> None:
    core = enter()
    source, target = _EVENTS[event]
    if not core.kernel.insert_sync:
        core.pipes.set(core.pipes.flag(source, target, plain(event_id, "an event id")))


def wait_flag(event: HardEvent, event_id: Int = 0) -> None:
    core = enter()
    source, target = _EVENTS[event]
    if not core.kernel.insert_sync:
        core.pipes.wait(core.pipes.flag(source, target, plain(event_id, "an event id")))


def pipe_barrier(pipe: PipeID) -> None:
    core, number = enter(), _PIPES[pipe]
    if core.kernel.insert_sync:
        return
    if number is None:
        core.pipes.drain()
    elif number == S:
        core.invalid("pipe_barrier does not take PIPE_S", "remove it: the scalar unit runs in order")
    else:
        core.pipes.barrier(number)


def data_sync_barrier(arg0: MemDsbT = MemDsbT.ALL) -> None:
    """Later instructions wait for the scalar unit's earlier accesses."""
    clocks = enter().clocks
    clocks.learn(S, clocks.mark(S))


def sync_all(
    gm_workspace: GlobalTensor | bool | None = None,
    ub_workspace: LocalTensor | None = None,
    used_cores: Int = 0,
    is_aiv_only: bool = True,
) -> None:
    """A barrier of all blocks: in hardware, or with a zeroed int32 workspace, by polling."""
    cross_core = enter().cross_core
    if gm_workspace is None or isinstance(gm_workspace, bool):
        cross_core.sync_all(bool(is_aiv_only if gm_workspace is None else gm_workspace))
    else:
        cross_core.soft_sync_all(in_gm(gm_workspace), plain(used_cores, "a length"))


def cross_core_set_flag(flag_id: Int, mode_id: Int, pipe: PipeID) -> None:
    enter().cross_core.set_flag(plain(flag_id, "a flag id"), int(mode_id), _PIPES[pipe])


def cross_core_wait_flag(flag_id: Int, mode_id: Int = 0, pipe: PipeID = PipeID.PIPE_S) -> None:
    enter().cross_core.wait_flag(plain(flag_id, "a flag id"), int(mode_id), _PIPES[pipe])


def _mailbox(workspace: GlobalTensor, block_idx: Int, event_id: Int, is_aiv_only: bool, send: bool) -> None:
    core = enter(3)
    block, event = plain(block_idx, "an address"), plain(event_id, "an address")
    core.cross_core.mailbox(in_gm(workspace), block, event, bool(is_aiv_only), send)


def ib_set(
    gm_workspace: GlobalTensor, ub_workspace: LocalTensor, block_idx: Int, event_id: Int, is_aiv_only: bool = True
) -> None:
    _mailbox(gm_workspace, block_idx, event_id, is_aiv_only, send=True)


def ib_wait(
    gm_workspace: GlobalTensor, ub_workspace: LocalTensor, block_idx: Int, event_id: Int, is_aiv_only: bool = True
) -> None:
    _mailbox(gm_workspace, block_idx, event_id, is_aiv_only, send=False)


def wait_pre_block(gm_workspace: GlobalTensor, ub_workspace: LocalTensor) -> None:
    """Opens a section that blocks pass in rising order."""
    enter().cross_core.wait_previous_block()


def notify_next_block(gm_workspace: GlobalTensor, ub_workspace: LocalTensor) -> None:
    enter().cross_core.notify_next_block()


def data_cache_clean_and_invalid(
    entire_type: CacheLine, dcci_dst: Any = DcciDst.CACHELINE_OUT, dst: Any = None
) -> None:
    """`(entire_type, dcci_dst, dst)` or `(entire_type, dst)`."""
    cache = enter().cache
    if dst is None:
        dcci_dst, dst = DcciDst.CACHELINE_OUT, dcci_dst
    if dcci_dst is DcciDst.CACHELINE_UB:
        return
    if entire_type is CacheLine.ENTIRE_DATA_CACHE:
        cache.clean_all()
    else:
        cache.clean(in_gm(dst))
