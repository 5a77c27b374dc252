"""The calls on tensors that only the 950 has."""

from ..enums import CMPMODE, DataCopyMVType, PipeID, RoundMode, SelMode, Update
from ..parameters import LoopModeParams
from ..pipes import MTE2, MTE3, V
from ..records import (
    FLAG,
    FORM,
    LENGTH,
    OPERAND,
    Answer,
    Effect,
    Field,
    Instruction,
    Wire,
    choice,
    many,
    query,
    row,
    struct,
    with_effect,
)
from .vector import OPERATION_TABLE

_AXES = many(LENGTH, 5)
_DIRECTION, _PIPE, _OPERATION = choice(DataCopyMVType), choice(PipeID), choice(OPERATION_TABLE)
_MUTEX_ID = Field(Wire.NUMBER, "a mutex id")
_ROWS = {"dst": OPERAND, "src": OPERAND, "bursts": LENGTH, "length": LENGTH, "gap": LENGTH}
_PAIRS = {"dst0": OPERAND, "dst1": OPERAND, "src0": OPERAND, "src1": OPERAND, "count": LENGTH}

ROWS = (
    with_effect(
        "copy_axes",
        Effect.COPIES,
        MTE2,
        dst=OPERAND,
        src=OPERAND,
        sizes=_AXES,
        src_strides=_AXES,
        dst_strides=_AXES,
        before=_AXES,
        after=_AXES,
        filler=OPERAND,
    ),
    with_effect("forget_axes_cache", Effect.REFRESHES, MTE2),
    with_effect("copy_compact_in", Effect.COPIES, MTE2, **_ROWS, filler=OPERAND),
    with_effect("copy_compact_out", Effect.COPIES, MTE3, **_ROWS),
    row("set_loop_mode", direction=_DIRECTION, params=struct(LoopModeParams)),
    row("reset_loop_mode", direction=_DIRECTION),
    row("lock_mutex", pipe=_PIPE, number=_MUTEX_ID),
    row("unlock_mutex", pipe=_PIPE, number=_MUTEX_ID),
    query("allocate_mutex"),
    row("release_mutex", number=_MUTEX_ID),
    Instruction(
        "update_atomically",
        {"update": choice(Update), "dst": OPERAND, "value": OPERAND, "expected": OPERAND},
        answer=Answer.NUMBER,
        effect=Effect.SHARES,
    ),
    # A `scalar` may be a tensor here, and then means its first element.
    row("with_any_scalar", V, operation=_OPERATION, dst=OPERAND, src=OPERAND, scalar=OPERAND, first=FLAG, form=FORM),
    row("multiply_and_narrow", V, dst=OPERAND, src=OPERAND, scalar=OPERAND, form=FORM),
    row("duplicate_element", V, dst=OPERAND, scalar=OPERAND, form=FORM),
    row("compare_any_scalar", V, dst=OPERAND, src=OPERAND, scalar=OPERAND, mode=choice(CMPMODE), form=FORM),
    row(
        "select_any_scalar",
        V,
        dst=OPERAND,
        bits=OPERAND,
        src=OPERAND,
        scalar=OPERAND,
        first=FLAG,
        mode=choice(SelMode),
        form=FORM,
    ),
    row("truncate", V, dst=OPERAND, src=OPERAND, mode=choice(RoundMode), form=FORM),
    row("multiply_long", V, **_PAIRS),
    row("interleave", V, **_PAIRS),
    row("deinterleave", V, **_PAIRS),
)
