"""Reductions: per pair, per block, per repeat, and over everything."""

import functools

from ...isa.enums import Combine, ReduceOrder
from ...isa.pipes import V
from ..core import Core
from ..events import Scalar
from ..operands import Operand
from ..vector import reductions
from ..vector.reductions import Reduction
from .masks import Form, extent_of


@functools.cache
def _how(family: str, combine: Combine, saturate: bool) -> Reduction:
    return Reduction(f"{family}_{combine.name.lower()}", combine, saturate)


def reduce_pairs(core: Core, dst: Operand, src: Operand, form: Form, dst_stride: int) -> None:
    how = _how("pair_reduce", Combine.SUM, core.modes.saturate)
    core.issue(V, reductions.reduce_groups, how, dst, src, extent_of(core, form), dst_stride, True)


def reduce_blocks(core: Core, combine: Combine, dst: Operand, src: Operand, form: Form, dst_stride: int) -> None:
    how = _how("block_reduce", combine, core.modes.saturate)
    core.issue(V, reductions.reduce_groups, how, dst, src, extent_of(core, form), dst_stride, False)


def reduce_repeats(
    core: Core, combine: Combine, dst: Operand, src: Operand, form: Form, dst_stride: int, order: ReduceOrder
) -> None:
    how = _how("whole_reduce", combine, core.modes.saturate)
    core.issue(V, reductions.reduce_repeats, how, dst, src, extent_of(core, form), dst_stride, order)


def reduce_all(
    core: Core, combine: Combine, dst: Operand, src: Operand, scratch: Operand, form: Form, with_index: bool
) -> None:
    how = _how("reduce", combine, core.modes.saturate)
    core.issue(V, reductions.reduce_all, how, dst, src, scratch, extent_of(core, form), with_index)


def accumulator(core: Core) -> Scalar:
    core.flags.await_vector_register()
    total, tags = core.modes.accumulator or core.unsupported("GetAccVal other than after ReduceSum")
    return Scalar(total[0], None if tags is None or not tags.any() else core.junk.origin(tags))
