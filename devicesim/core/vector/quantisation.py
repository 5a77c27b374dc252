"""Conversions whose narrow side is not laid out as the elements of a tensor are."""

from typing import TYPE_CHECKING

import numpy as np

from ...dtypes import Array, int8, uint64
from ...isa.casts import INT4_CASTS
from ...isa.enums import RoundMode
from ...isa.pipes import V
from ..operands import BLOCK, Lanes, Operand, lanes_at, offsets_of, viewed_as
from ..quantiser import scales_of, to_bytes
from ..state.junk import spoil, worst
from .casts import convert
from .elementwise import check_extent, check_types
from .repeats import Extent, grid_of, lanes_of

if TYPE_CHECKING:
    from ..core import Core

_WIDE = 2  # bytes: of the other side's elements, in all of these
_LANES = BLOCK // _WIDE


def _pairs(core: "Core", wide: Operand, narrowing: bool, mode: RoundMode, extent: Extent) -> Lanes:
    """The bytes of the 4-bit side. Each holds two lanes, the first in its low half."""
    if mode not in INT4_CASTS[core.chip.architecture].get((wide.dtype, narrowing), ()):
        which = f"from {wide.dtype} to int4" if narrowing else f"from int4 to {wide.dtype}"
        core.halt_invalid(f"{core.chip.name} has no cast with {mode.name} {which}")
    check_extent(core, extent)
    grid = grid_of(extent, _WIDE)
    if len(grid.lane) % 2 or (grid.lane[::2] % 2).any() or (grid.lane[1::2] != grid.lane[::2] + 1).any():
        core.halt_invalid("a cast of int4 takes its lanes in pairs, so a count must be even and a mask's bits paired")
    core.clocks.start(V, grid.times)
    if isinstance(extent, int):
        return extent // 2
    strides, (block, byte) = extent.strides[not narrowing], np.divmod(grid.lane[::2] // 2, BLOCK)
    return lanes_at((grid.repeat[::2] * strides.repeat + block * strides.block) * BLOCK + byte, 1)


def to_int4(core: "Core", target: Operand, source: Operand, mode: RoundMode, extent: Extent) -> None:
    if (pairs := _pairs(core, source, True, mode, extent)) == 0:
        return
    values, tags = core.ub.read(V, source, lanes_of(extent, 1, _WIDE, _WIDE))
    nibbles = convert(values, int8, mode).clip(-8, 7).view(np.uint8) & 0xF
    if tags is not None:
        bits = (tags[::2] != 0) * 0x0F | (tags[1::2] != 0) * 0xF0
        tags = np.maximum(tags[::2], tags[1::2]) >> 8 << 8 | bits.astype(np.uint32)
    core.ub.write(V, target, pairs, nibbles[::2] | nibbles[1::2] << 4, tags)


def from_int4(core: "Core", target: Operand, source: Operand, mode: RoundMode, extent: Extent) -> None:
    if (pairs := _pairs(core, target, False, mode, extent)) == 0:
        return
    data, tags = core.ub.read(V, source, pairs)
    values = np.stack([data << 4, data], axis=1).ravel().view(np.int8) >> 4
    if tags is not None:
        tags = spoil((tags[:, None] * (tags[:, None] & np.array([0x0F, 0xF0], np.uint32) != 0)).ravel())
    core.ub.write(V, target, lanes_of(extent, 0, _WIDE, _WIDE), values.astype(target.dtype.numpy), tags)


def quantise(
    core: "Core", target: Operand, source: Operand, quantiser: int | Operand, high_half: bool, extent: Extent
) -> None:
    """The 16 results of a block fill one half of a block of the target."""
    check_types(core, "cast_deq", (target.dtype, source.dtype))
    check_extent(core, extent)
    if (lanes := lanes_of(extent, 1, _WIDE, _WIDE)) == 0:
        return
    grid = grid_of(extent, _WIDE)
    core.clocks.start(V, grid.times)
    values, tags = core.ub.read(V, source, lanes)
    words: Array
    if isinstance(quantiser, int):
        words = np.array([quantiser], np.uint64)
    else:
        table, table_tags = core.ub.read(V, viewed_as(quantiser, uint64), _LANES)
        words = table[grid.lane % _LANES]
        tags = worst(tags, None if table_tags is None else table_tags[grid.lane % _LANES])
    results = to_bytes(values * scales_of(words), words)
    block, lane = np.divmod(offsets_of(lanes_of(extent, 0, _WIDE, _WIDE)), _LANES)
    places = lanes_at(block * BLOCK + high_half * _LANES + lane, 1)
    core.ub.write(V, target, places, results.astype(target.dtype.numpy), spoil(tags))
