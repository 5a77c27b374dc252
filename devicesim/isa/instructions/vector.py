"""The vector unit: its masks, its registers and its instructions."""

from ..elementwise import ELEMENTWISE
from ..enums import CMPMODE, Combine, ReduceOrder, RoundMode, SelMode
from ..parameters import GatherMaskParams, TransDataTo5HDParams, TransposeParamsExt
from ..pipes import V
from ..records import FLAG, FORM, LENGTH, MASK, OFFSET, OPERAND, TYPE, Table, choice, many, query, row, struct

OPERATION_TABLE = Table("Operation", ELEMENTWISE)
_OPERATION = choice(OPERATION_TABLE)
_COMBINE = choice(Combine)
_TRANSPOSING = struct(TransDataTo5HDParams)
_BLOCKS = 16

ROWS = (
    row("set_mask_count"),
    row("set_mask_norm"),
    row("reset_mask"),
    row("set_mask_lanes", count=LENGTH),
    row("set_mask_bits", high=MASK, low=MASK),
    row("set_saturation", enable=FLAG),
    row("keep_subnormals", keep=FLAG),
    row("set_deq_scale", scale=OPERAND),
    row("unary", V, operation=_OPERATION, dst=OPERAND, src=OPERAND, form=FORM),
    row("binary", V, operation=_OPERATION, dst=OPERAND, src0=OPERAND, src1=OPERAND, form=FORM),
    row("binary_cast", V, operation=_OPERATION, dst=OPERAND, src0=OPERAND, src1=OPERAND, form=FORM),
    row("with_scalar", V, operation=_OPERATION, dst=OPERAND, src=OPERAND, scalar=OPERAND, form=FORM),
    row("cast", V, dst=OPERAND, src=OPERAND, mode=choice(RoundMode), form=FORM),
    row("duplicate", V, dst=OPERAND, scalar=OPERAND, form=FORM),
    row("copy_lanes", V, dst=OPERAND, src=OPERAND, form=FORM),
    row("compare", V, dst=OPERAND, src0=OPERAND, src1=OPERAND, mode=choice(CMPMODE), form=FORM),
    row("select", V, dst=OPERAND, bits=OPERAND, src0=OPERAND, src1=OPERAND, mode=choice(SelMode), form=FORM),
    row("get_cmp_mask", V, dst=OPERAND),
    row("set_cmp_mask", V, src=OPERAND),
    row("reduce_pairs", V, dst=OPERAND, src=OPERAND, form=FORM, dst_stride=LENGTH),
    row("reduce_blocks", V, combine=_COMBINE, dst=OPERAND, src=OPERAND, form=FORM, dst_stride=LENGTH),
    row(
        "reduce_repeats",
        V,
        combine=_COMBINE,
        dst=OPERAND,
        src=OPERAND,
        form=FORM,
        dst_stride=LENGTH,
        order=choice(ReduceOrder),
    ),
    row("reduce_all", V, combine=_COMBINE, dst=OPERAND, src=OPERAND, scratch=OPERAND, form=FORM, with_index=FLAG),
    query("accumulator"),
    row("brcb", V, dst=OPERAND, src=OPERAND, times=LENGTH, block_stride=LENGTH, repeat_stride=LENGTH),
    row(
        "gather_blocks",
        V,
        dst=OPERAND,
        src=OPERAND,
        offsets=OPERAND,
        times=LENGTH,
        block_stride=LENGTH,
        repeat_stride=LENGTH,
    ),
    row("gather", V, dst=OPERAND, src=OPERAND, offsets=OPERAND, base=OFFSET, form=FORM),
    row("scatter", V, dst=OPERAND, src=OPERAND, offsets=OPERAND, base=OFFSET, form=FORM),
    row(
        "gather_mask",
        V,
        dst=OPERAND,
        src=OPERAND,
        bits=OPERAND,
        pattern=LENGTH,
        counted=FLAG,
        count=LENGTH,
        params=struct(GatherMaskParams),
    ),
    query("gathered"),
    row("transpose", V, dst=OPERAND, src=OPERAND, scratch=OPERAND, params=struct(TransposeParamsExt)),
    row("transpose_blocks", V, dst=many(OPERAND, _BLOCKS), src=many(OPERAND, _BLOCKS), params=_TRANSPOSING),
    row(
        "transpose_addresses", V, dtype=TYPE, dst=many(OFFSET, _BLOCKS), src=many(OFFSET, _BLOCKS), params=_TRANSPOSING
    ),
    row("transpose_listed", V, dtype=TYPE, dst=OPERAND, src=OPERAND, params=_TRANSPOSING),
)
