"""Calls of all chips that few kernels make."""

from ..enums import HardEvent, RoundMode, TPosition
from ..parameters import GatherMaskParams
from ..pipes import V
from ..records import (
    BITS,
    FLAG,
    FORM,
    LENGTH,
    NUMBER,
    OBJECT,
    OFFSET,
    OPERAND,
    Answer,
    Effect,
    choice,
    many,
    query,
    row,
    struct,
    with_effect,
)

_DIMS = 8
_SLICES = many(LENGTH, 5 * _DIMS)  # the fields of one axis after those of another

ROWS = (
    query("make_shape", Answer.OBJECT, words=many(LENGTH, 3 + 2 * _DIMS)),
    query("shape_word", shape=OBJECT, index=NUMBER),
    with_effect("copy_sliced", Effect.COPIES, dst=OPERAND, src=OPERAND, targets=_SLICES, sources=_SLICES),
    query("pool_top", pool=OBJECT),
    row("place_in_queue", owner=OBJECT, queue=OBJECT, index=NUMBER, address=OFFSET, length=LENGTH),
    query("place_buffer", Answer.SLOT, owner=OBJECT, position=choice(TPosition), address=OFFSET, length=LENGTH),
    query("usable_ub"),
    row("order_pipes", event=choice(HardEvent)),
    query("last_extreme"),
    row(
        "gather_by_register", V, dst=OPERAND, src=OPERAND, bits=OPERAND, pattern=LENGTH, params=struct(GatherMaskParams)
    ),
    row("shift_right_rounded", V, dst=OPERAND, src=OPERAND, scalar=OPERAND, form=FORM),
    row("cast_to_int4", V, dst=OPERAND, src=OPERAND, mode=choice(RoundMode), form=FORM),
    row("cast_from_int4", V, dst=OPERAND, src=OPERAND, mode=choice(RoundMode), form=FORM),
    row("set_quantiser", word=BITS),
    row("set_quantiser_table", table=OPERAND),
    row("quantise", V, dst=OPERAND, src=OPERAND, by_table=FLAG, high_half=FLAG, form=FORM),
    row(
        "interpolate",
        V,
        dst=OPERAND,
        src=OPERAND,
        offsets=OPERAND,
        weights=OPERAND,
        scratch=OPERAND,
        terms=LENGTH,
        per_block=FLAG,
        form=FORM,
    ),
)
