"""Reductions: per pair, per block, per repeat, and over everything."""

import functools

from ...isa.enums import Combine, ReduceOrder
from ...isa.pipes import S, V
from ..core import Core
from ..events import Scalar
from ..operands import REPEAT, Operand
from ..vector import reductions
from ..vector.reductions import Reduction
from ..vector.repeats import Extent, Repeats
from .elementwise import duplicate
from .masks import Form, extent_of, leave_mask

_SUM = Combine.SUM  # an enum's members are slow to look up


@functools.cache
def _how(family: str, combine: Combine, saturate: bool) -> Reduction:
    return Reduction(f"{family}_{combine.name.lower()}", combine, saturate)


def reduce_pairs(core: Core, dst: Operand, src: Operand, form: Form, dst_stride: int) -> None:
    how = _how("pair_reduce", _SUM, core.modes.saturate)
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
    extent = extent_of(core, form)
    if extent == 0 and combine is _SUM and src.dtype.size == 8 and not core.architecture.reduces_through_scratch:
        duplicate(core, dst, Scalar(0), 1)  # that sum starts from zero, and is stored in any case
        return
    if extent == 0 and not core.block.cube:
        core.warn_invalid(f"{how.name} is given a count of 0", "it then writes nothing", "leave the call out")
    core.issue(V, reductions.reduce_all, how, dst, src, scratch, extent, with_index)
    if core.architecture.reduces_through_scratch and not core.block.cube:
        width = REPEAT // src.dtype.size
        if _ends_on_scalar_unit(combine, extent, width, with_index):
            core.events.order(V, S)
        if extent.times > 1 if isinstance(extent, Repeats) else combine is not _SUM and extent not in (0, width):
            leave_mask(core, how.name)


def _ends_on_scalar_unit(combine: Combine, extent: Extent, width: int, with_index: bool) -> bool:
    """Whether the scalar unit waits for the result and stores it, so that every pipe may use it at once."""
    if isinstance(extent, int):
        repeats = -(-extent // width)
    else:
        repeats = extent.times * bool(extent.mask) if extent.total is None else -(-extent.total // width)
    if combine is _SUM and isinstance(extent, Repeats):
        return 0 < repeats <= width
    return repeats > with_index


def accumulator(core: Core) -> Scalar:
    core.flags.await_vector_register()
    total, tags = core.modes.accumulator or core.unsupported("GetAccVal other than after ReduceSum")
    return Scalar(total[0], None if tags is None or not tags.any() else core.junk.origin(tags))
