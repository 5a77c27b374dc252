"""Ordering: between the pipes of a core, between cores, and for the scalar data cache."""

from typing import Any

from ..core.calls import sync
from ..isa.enums import CacheLine, DcciDst, HardEvent, MemDsbT, PipeID
from ._enter import enter
from .tensors import GlobalTensor, LocalTensor, in_gm
from .values import Int, plain


def set_flag(event: HardEvent, event_id: Int = 0) -> None:
    sync.set_flag(enter(), event, plain(event_id, "an event id"))


def wait_flag(event: HardEvent, event_id: Int = 0) -> None:
    sync.wait_flag(enter(), event, plain(event_id, "an event id"))


def pipe_barrier(pipe: PipeID) -> None:
    sync.pipe_barrier(enter(), pipe)


def data_sync_barrier(arg0: MemDsbT = MemDsbT.ALL) -> None:
    sync.data_sync_barrier(enter())


def sync_all(
    gm_workspace: GlobalTensor | bool | None = None,
    ub_workspace: LocalTensor | None = None,
    used_cores: Int = 0,
    is_aiv_only: bool = True,
) -> None:
    """A barrier of all blocks: in hardware, or with a zeroed int32 workspace, by polling."""
    core = enter()
    if gm_workspace is None or isinstance(gm_workspace, bool):
        sync.sync_all(core, bool(is_aiv_only if gm_workspace is None else gm_workspace))
    else:
        sync.soft_sync_all(core, in_gm(gm_workspace), ub_workspace, plain(used_cores, "a length"))


def cross_core_set_flag(flag_id: Int, mode_id: Int, pipe: PipeID) -> None:
    sync.cross_core_set_flag(enter(), plain(flag_id, "a flag id"), int(mode_id), pipe)


def cross_core_wait_flag(flag_id: Int, mode_id: Int = 0, pipe: PipeID = PipeID.PIPE_S) -> None:
    sync.cross_core_wait_flag(enter(), plain(flag_id, "a flag id"), int(mode_id), pipe)


def _mailbox(gm: GlobalTensor, ub: LocalTensor, block_idx: Int, event_id: Int, is_aiv_only: bool, send: bool) -> None:
    core = enter(3)
    block, event = plain(block_idx, "an address"), plain(event_id, "an address")
    sync.mailbox(core, in_gm(gm), ub, block, event, bool(is_aiv_only), send)


def ib_set(
    gm_workspace: GlobalTensor, ub_workspace: LocalTensor, block_idx: Int, event_id: Int, is_aiv_only: bool = True
) -> None:
    _mailbox(gm_workspace, ub_workspace, block_idx, event_id, is_aiv_only, send=True)


def ib_wait(
    gm_workspace: GlobalTensor, ub_workspace: LocalTensor, block_idx: Int, event_id: Int, is_aiv_only: bool = True
) -> None:
    _mailbox(gm_workspace, ub_workspace, block_idx, event_id, is_aiv_only, send=False)


def wait_pre_block(gm_workspace: GlobalTensor, ub_workspace: LocalTensor) -> None:
    """Opens a section that blocks pass in rising order."""
    sync.wait_previous_block(enter(), gm_workspace, ub_workspace)


def notify_next_block(gm_workspace: GlobalTensor, ub_workspace: LocalTensor) -> None:
    sync.notify_next_block(enter(), gm_workspace, ub_workspace)


def data_cache_clean_and_invalid(
    entire_type: CacheLine, dcci_dst: Any = DcciDst.CACHELINE_OUT, dst: Any = None
) -> None:
    """`(entire_type, dcci_dst, dst)` or `(entire_type, dst)`."""
    core = enter()
    if dst is None:
        dcci_dst, dst = DcciDst.CACHELINE_OUT, dcci_dst
    unused = dcci_dst is DcciDst.CACHELINE_UB or entire_type is CacheLine.ENTIRE_DATA_CACHE
    sync.clean_cache(core, entire_type, dcci_dst, None if unused else in_gm(dst))
