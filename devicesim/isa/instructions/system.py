"""Synchronisation, what a block asks about itself, the scalar unit's own instructions, and printing."""

from ..enums import HardEvent, PipeID, RoundMode
from ..records import (
    EVENT_ID,
    FLAG,
    LENGTH,
    NUMBER,
    OFFSET,
    OPERAND,
    TEXT,
    TYPE,
    Effect,
    Field,
    Wire,
    choice,
    many,
    query,
    row,
    with_effect,
)

_EVENT, _PIPE = choice(HardEvent), choice(PipeID)
_FLAG_ID = Field(Wire.NUMBER, "a flag id")

ROWS = (
    row("set_flag", event=_EVENT, event_id=EVENT_ID),
    row("wait_flag", event=_EVENT, event_id=EVENT_ID),
    row("set_flag_between", source=_PIPE, target=_PIPE, event_id=EVENT_ID),
    row("wait_flag_between", source=_PIPE, target=_PIPE, event_id=EVENT_ID),
    row("pipe_barrier", pipe=_PIPE),
    row("data_sync_barrier"),
    with_effect("sync_all", Effect.SHARES, vector_only=FLAG),
    with_effect("soft_sync_all", Effect.SHARES, workspace=OPERAND, scratch=OPERAND, used_cores=LENGTH),
    with_effect("cross_core_set_flag", Effect.SHARES, flag=_FLAG_ID, mode=NUMBER, pipe=_PIPE),
    with_effect("cross_core_wait_flag", Effect.SHARES, flag=_FLAG_ID, mode=NUMBER, pipe=_PIPE),
    with_effect(
        "mailbox",
        Effect.SHARES,
        workspace=OPERAND,
        scratch=OPERAND,
        block=OFFSET,
        event=OFFSET,
        vector_only=FLAG,
        send=FLAG,
    ),
    row("prepare_sections", workspace=OPERAND, scratch=OPERAND),
    row("need_prepared_sections"),
    with_effect("wait_previous_block", Effect.SHARES, workspace=OPERAND, scratch=OPERAND),
    with_effect("notify_next_block", Effect.SHARES, workspace=OPERAND, scratch=OPERAND),
    query("block_index"),
    query("block_count"),
    query("sub_block_index"),
    query("sub_block_count"),
    query("system_cycle"),
    row("init_soc_state"),
    row("trap"),
    with_effect("bypass_cache", Effect.REFRESHES),
    query("scalar_cast", value=OPERAND, dtype=TYPE, mode=choice(RoundMode)),
    with_effect("print_text", Effect.SHOWS, template=TEXT, values=many(OPERAND, 24)),
    with_effect("dump_tensor", Effect.SHOWS, tensor=OPERAND, label=NUMBER, count=LENGTH, shape=many(LENGTH, 8)),
)
