"""Bilinear interpolation: weighted sums of blocks that are gathered by their offsets."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...isa.pipes import V
from ..operands import BLOCK, REPEAT, Operand, Pattern, Region
from ..state.junk import spoil, worst
from .elementwise import check_extent, check_same_type, check_types
from .repeats import Repeats, grid_of, lanes_of
from .shuffles import gathered_blocks

if TYPE_CHECKING:
    from ..core import Core

_NAME = "bilinear_interpolation"
_SCRATCH = Region("what bilinear interpolation leaves in its temporary buffer", 0, 1 << 20)


class Sources(NamedTuple):
    values: Operand
    offsets: Operand  # in bytes, one for each block
    weights: Operand
    terms: int  # repeats that are summed into one result
    per_block: bool  # otherwise a repeat has one weight


def interpolate(
    core: "Core", target: Operand, sources: Sources, scratch: Operand, spread: int, extent: Repeats
) -> None:
    """The 910B gathers into `scratch`, and spreads the weights over `spread` more bytes of it."""
    dtype, repeats = target.dtype, extent.times * sources.terms
    check_same_type(core, _NAME, (target, sources.values, sources.weights))
    check_types(core, _NAME, (dtype, dtype))
    check_extent(core, extent, 65535)
    core.clocks.start(V, 3 * repeats)
    values, value_tags = core.ub.read(V, sources.values, gathered_blocks(core, sources.offsets, repeats, dtype.size))
    chosen = np.arange(len(values)) * dtype.size // (BLOCK if sources.per_block else REPEAT)
    weights, weight_tags = core.ub.read(V, sources.weights, Pattern(chosen, dtype.size))
    shape, tags = (extent.times, sources.terms, -1), worst(value_tags, weight_tags)
    sums = np.add.accumulate((values * weights).reshape(shape), axis=1)[:, -1]
    if core.architecture.reduces_through_scratch:
        core.ub.litter(V, scratch, repeats * REPEAT + spread, _SCRATCH)
    grid = grid_of(extent, dtype.size)
    if tags is not None:
        tags = spoil(tags.reshape(shape).max(axis=1)[grid.repeat, grid.lane])
    core.ub.write(V, target, lanes_of(extent, 0, dtype.size, dtype.size), sums[grid.repeat, grid.lane], tags)
