"""Vector instructions that move elements without computing: broadcast, gather, scatter and transpose."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...dtypes import Array, DataType
from ...findings import Kind
from ...isa.pipes import V
from ..operands import BLOCK, REPEAT, Lanes, Operand, Pattern, Region, bytes_at, count_of, lanes_at, offsets_of
from ..state.modes import FULL_MASK
from .elementwise import check_extent, check_lanes, check_same_type, check_types
from .repeats import Extent, Repeats, Strides, grid_of, lanes_of

if TYPE_CHECKING:
    from ..core import Core

_MAX_FIELD = 65535
_GATHERED_A_CYCLE = 5
ADDRESSES = 1 << 32  # an address in UB is the low half of a pointer
ROWS = 16  # of the tile that the transposing instructions turn
_SCRATCH = Region("what transpose leaves in its temporary buffer", 0, 1 << 20)
_SHORT_INDICES = 1 << 16
# The built-in patterns of gather_mask, as a step and a first lane.
_GATHER_PATTERNS = {1: (2, 0), 2: (2, 1), 3: (4, 0), 4: (4, 1), 5: (4, 2), 6: (4, 3), 7: (1, 0)}


def _begin(core: "Core", name: str, target: Operand, source: Operand, extent: Extent) -> None:
    check_same_type(core, name, (target, source))
    check_types(core, name, (target.dtype, target.dtype))
    check_extent(core, extent, _MAX_FIELD)
    core.clocks.start(V, 1)


def _check_apart(core: "Core", name: str, target: Operand, source: Operand) -> None:
    if target.address == source.address:
        core.invalid(f"{name} cannot work in place", "use another buffer for the result")


def _move(core: "Core", target: Operand, target_lanes: Lanes, source: Operand, source_lanes: Lanes) -> None:
    if source_lanes != 0:
        core.clocks.cycle[V] += count_of(source_lanes) * source.dtype.size // REPEAT
        values, tags = core.ub.read(V, source, source_lanes)
        core.ub.write(V, target, target_lanes, values.copy(), tags)


def _addresses(core: "Core", table: Operand, lanes: Lanes, purpose: str = "an address") -> Array:
    """A tensor of byte offsets or of mask bits. Junk among them is reported, and taken as 0."""
    values, tags = core.ub.read(V, table, lanes)
    if tags is not None and tags.any():
        core.use(core.junk.origin(tags), 0, purpose)
        values = np.where(tags != 0, 0, values)
    return values.view(f"u{table.dtype.size}").astype(np.int64)


def _elements_at(core: "Core", offsets: Array, size: int, alignment: int) -> Array:
    if len(odd := offsets[offsets % alignment != 0]):
        core.report(Kind.MISALIGNED, f"a byte offset is {odd[0]}; this instruction needs multiples of {alignment}")
    return offsets // size


@functools.lru_cache(maxsize=64)
def _spread(times: int, size: int) -> Lanes:
    return lanes_at(np.repeat(np.arange(8 * times), BLOCK // size), size)


def brcb(core: "Core", target: Operand, source: Operand, times: int, strides: Strides) -> None:
    """Each repeat takes 8 elements and fills one block with each."""
    size, extent = target.dtype.size, Repeats(times, FULL_MASK, (Strides(strides.block or 1, strides.repeat),))
    _begin(core, "brcb", target, source, extent)
    if times and not strides.block:
        core.warn_invalid("brcb is given a block stride of 0", "the manual's own formula takes it as 1", "give 1")
    _check_apart(core, "brcb", target, source)
    _move(core, target, lanes_of(extent, 0, size, size), source, _spread(times, size))


def _doubt_overwritten(
    core: "Core", name: str, target: Operand, lanes: Lanes, source: Operand, picked: Pattern
) -> None:
    """In place, a lane may get the old or the new value of an element that an earlier lane replaces."""
    size, places = target.dtype.size, offsets_of(lanes)
    distance = source.address - target.address
    if not -picked.extent < distance < (int(places.max()) + 1) * size:
        return
    reads = picked.offsets + distance // size
    distinct, writer = np.unique(places, return_index=True)
    at = np.searchsorted(distinct, reads).clip(max=len(distinct) - 1)
    late = (distinct[at] == reads) & (writer[at] < np.arange(len(reads))) & (reads[writer[at]] != reads)
    if distance == 0 or late.any():
        doubt = core.doubt(Kind.INVALID_INSTRUCTION, f"{name} cannot work in place", fix="use another buffer")
        if late.any():
            doubt.writes(target.region, *map(tuple, (Pattern(places[late], size).runs + target.address).tolist()))


def gather(
    core: "Core", target: Operand, source: Operand, table: Operand, base: int, extent: Extent, reverse: bool
) -> None:
    """`table` holds byte offsets into the source; with `reverse`, into the target, which makes it a scatter."""
    size = target.dtype.size
    _begin(core, "scatter" if reverse else "gather", target, source, extent)
    check_lanes(core, extent, size)
    regular = lanes_of(extent, 0, size, size)
    if regular == 0:
        return
    if table.dtype.size != 4:
        core.halt_invalid(f"the offsets must be uint32, and are {table.dtype}")
    grid = None if isinstance(extent, int) else grid_of(extent, size)
    entries = regular if grid is None else lanes_at(grid.repeat * grid.width + grid.lane, table.dtype.size)
    if base < 0:
        core.halt_invalid(f"the base address is {base}; it counts bytes from the start of the tensor")
    picked = Pattern(_elements_at(core, base + _addresses(core, table, entries), size, size), size)
    if reverse and len(np.unique(picked.offsets)) < len(picked.offsets):
        core.invalid("scatter is given the same offset twice, so the result is unpredictable")
    if not reverse:
        if core.architecture.gathers_by_short_index and size <= 2 and picked.extent - base > _SHORT_INDICES * size:
            core.invalid(f"gather of {target.dtype} takes offsets below {_SHORT_INDICES * size}, and is given more")
        _doubt_overwritten(core, "gather", target, regular, source, picked)
    core.clocks.cycle[V] += count_of(regular) // _GATHERED_A_CYCLE
    _move(core, target, picked if reverse else regular, source, regular if reverse else picked)


def gather_blocks(core: "Core", target: Operand, source: Operand, table: Operand, times: int, strides: Strides) -> None:
    size, extent = target.dtype.size, Repeats(times, FULL_MASK, (strides,))
    _begin(core, "gatherb", target, source, extent)
    if times:
        lanes, picked = lanes_of(extent, 0, size, size), gathered_blocks(core, table, times, size)
        _doubt_overwritten(core, "gatherb", target, lanes, source, picked)
        _move(core, target, lanes, source, picked)


def gathered_blocks(core: "Core", table: Operand, times: int, size: int) -> Pattern:
    """The elements of the blocks whose byte offsets `table` holds, 8 for each repeat."""
    firsts = _elements_at(core, _addresses(core, table, 8 * times), size, BLOCK)
    return Pattern((firsts[:, None] + np.arange(BLOCK // size)).ravel(), size)


def gather_mask(
    core: "Core",
    target: Operand,
    source: Operand,
    pattern: Operand | int,
    per_repeat: int | None,
    times: int,
    strides: Strides,
    pattern_stride: int,
) -> None:
    """Pack the elements whose bit is set. A repeat covers 256 bytes, or in counter mode `per_repeat` elements."""
    size = target.dtype.size
    width = REPEAT // size if per_repeat is None else per_repeat
    _begin(core, "gather_mask", target, source, width * times)
    check_extent(core, Repeats(times, 0, (strides, Strides(0, pattern_stride))), _MAX_FIELD, _MAX_FIELD)
    repeat, lane = np.divmod(np.arange(width * times), max(width, 1))
    if isinstance(pattern, int):
        if pattern not in _GATHER_PATTERNS:
            core.halt_invalid(f"gather_mask has no built-in pattern {pattern}; they are 1 to 7")
        step, first = _GATHER_PATTERNS[pattern]
        kept = lane % step == first
    elif len(lane):
        places = Pattern(repeat * pattern_stride * BLOCK + lane // 8, 1)
        data, tags = core.ub.read(V, bytes_at(pattern), places)
        if tags is not None and (junk := tags * (tags >> lane % 8 & 1)).any():
            core.use(core.junk.origin(junk), 0, "the mask of gather_mask")
        kept = data >> lane % 8 & 1 != 0
    else:
        kept = lane > 0
    per_block = BLOCK // size
    offsets = ((repeat * strides.repeat + lane // per_block * strides.block) * per_block + lane % per_block)[kept]
    core.modes.gathered = len(offsets)
    _move(core, target, len(offsets), source, lanes_at(offsets, size))


def transpose(
    core: "Core",
    target: Operand,
    source: Operand,
    shape: tuple[int, int, int],
    in_place: bool,
    scratch: Operand | None,
    used: int,
) -> None:
    """Turn matrices that lie one after another. `in_place` says whether the two operands may coincide."""
    batches, rows, columns = shape
    count = batches * rows * columns
    check_same_type(core, "transpose", (target, source))
    check_extent(core, count)
    if not in_place:
        _check_apart(core, "a transpose between NCHW and NHWC", target, source)
    core.clocks.start(V, 1)
    if scratch is not None and used:
        core.ub.litter(V, scratch, used, _SCRATCH)
    order = np.arange(count).reshape(batches, rows, columns).transpose(0, 2, 1).ravel()
    _move(core, target, count, source, lanes_at(order, source.dtype.size))


def transpose_blocks(
    core: "Core",
    targets: Sequence[Operand] | Operand,
    sources: Sequence[Operand] | Operand,
    times: int,
    strides: tuple[int, int],
    high_halves: tuple[bool, bool],
    addressed: DataType,
) -> None:
    """trans_data_to_5hd: the 16 source blocks are rows, and their columns fill the 16 target blocks in order.

    A single operand is a tensor of 16 addresses of `addressed` data. Both pairs are for the target, then the source.
    """
    core.clocks.start(V, times)
    valid = all(core.in_range("a repeat stride", stride, _MAX_FIELD) for stride in strides)
    if not (valid and core.in_range("the repeat count", times, 255) and times):
        return
    sides = [_rows(core, side, addressed) for side in (targets, sources)]
    dtype = sides[1][0].dtype
    check_same_type(core, "trans_data_to_5hd", [*sides[0], *sides[1]])
    check_types(core, "trans_data_to_5hd", (dtype, dtype))
    size = dtype.size
    # Bytes use half of each block.
    length = ROWS if size == 1 else BLOCK // size
    # A lone repeat starts one stride in.
    repeats = np.arange(times) if times > 1 else np.ones(1, np.int64)
    target_lanes, source_lanes = (
        lanes_at(
            (repeats[:, None] * stride * (BLOCK // size) + np.arange(length) + ROWS * (high and size == 1)).ravel(),
            size,
        )
        for stride, high in zip(strides, high_halves, strict=True)
    )
    read = [core.ub.read(V, row, source_lanes) for row in sides[1]]
    clean = np.zeros(len(offsets_of(source_lanes)), np.uint32)

    def turned(rows: list[Array]) -> Array:
        tiles = np.stack(rows).reshape(ROWS, times, length).transpose(1, 2, 0).reshape(times, ROWS, length)
        return tiles.transpose(1, 0, 2).reshape(ROWS, -1)

    values, tags = turned([each for each, _ in read]), turned([clean if each is None else each for _, each in read])
    for index, row in enumerate(sides[0]):
        core.ub.write(V, row, target_lanes, values[index], tags[index] if tags[index].any() else None)


def _rows(core: "Core", side: Sequence[Operand] | Operand, addressed: DataType) -> Sequence[Operand]:
    if isinstance(side, Operand):
        return [Operand(core.ub.whole, int(address) % ADDRESSES, addressed) for address in _addresses(core, side, ROWS)]
    if len(side) != ROWS:
        core.halt_invalid(f"trans_data_to_5hd takes {ROWS} blocks on each side, and is given {len(side)}")
    return side
