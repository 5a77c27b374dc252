"""Vector reductions, in the hardware's order of summation."""

import functools
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from ...dtypes import Array, DataType
from ...isa.enums import Combine, ReduceOrder
from ...isa.pipes import V
from ..operands import BLOCK, REPEAT, Lanes, Operand, Region, align_up, lanes_at, offsets_of
from ..state.junk import Tags, spoil, worst
from .elementwise import check_extent, check_form, check_lanes, check_types, saturated
from .overtaking import Turns, check_overtaking
from .repeats import MAX_REPEATS, Extent, grid_of, lanes_of

if TYPE_CHECKING:
    from ..core import Core

_SUM = Combine.SUM  # an enum's members are slow to look up
_EXTREMES = {Combine.MAX: np.maximum, Combine.MIN: np.minimum}
_CYCLES = 7
_MAX_STRIDE = 65535
_LANE_WISE_BYTES = 1024  # up to here the 950 adds the repeats lane by lane first
_SCRATCH = Region("what a reduction leaves in its temporary buffer", 0, 1 << 20)


class Reduction(NamedTuple):
    name: str
    combine: Combine
    saturate: bool


class _Rows(NamedTuple):
    """One row per repeat, with the identity in masked-off lanes."""

    values: Array
    places: slice | Array  # of the active lanes, in the flattened rows
    tags: Tags

    @property
    def active(self) -> Array:
        return _spread(True, False, bool, self.values.shape, self.places)


def _spread(
    items: Array | bool, filler: float, kind: DTypeLike, shape: tuple[int, ...], places: slice | Array
) -> Array:
    rows = np.full(shape, filler, kind)
    rows.reshape(-1)[places] = items
    return rows


def _identity(combine: Combine, dtype: DataType) -> float:
    if combine is _SUM:
        return 0
    low, high = (dtype.lowest, dtype.highest) if dtype.integral else (-np.inf, np.inf)
    return low if combine is Combine.MAX else high


def _read(
    core: "Core", how: Reduction, target: Operand, source: Operand, extent: Extent, most: int = MAX_REPEATS
) -> _Rows | None:
    """`extent` has strides for the source alone."""
    dtype = source.dtype
    check_types(core, how.name, (target.dtype, dtype))
    places: slice | Array
    if isinstance(extent, int) and extent > 0:
        lanes: Lanes = extent
        times, places = -(-extent * dtype.size // REPEAT), slice(extent)
    else:
        check_form(core, how.name, dtype, extent)
        check_extent(core, extent, _MAX_STRIDE, most)
        check_lanes(core, extent, dtype.size)
        if (lanes := lanes_of(extent, 0, dtype.size, dtype.size)) == 0:
            return None
        grid = grid_of(extent, dtype.size)
        times, places = grid.times, grid.repeat * grid.width + grid.lane
    core.clocks.start(V, times * _CYCLES)
    values, tags = core.ub.read(V, source, lanes)
    if how.saturate and how.combine is not _SUM:
        values = saturated(values)
    shape = (times, REPEAT // dtype.size)
    if len(values) * dtype.size == times * REPEAT:
        # An extreme's rows are kept, for the register that holds its index.
        rows = values.astype(target.dtype.numpy, copy=how.combine is not _SUM).reshape(shape)
    else:
        rows = _spread(values, _identity(how.combine, target.dtype), target.dtype.numpy, shape, places)
    return _Rows(rows, places, None if tags is None else _spread(tags, 0, np.uint32, shape, places))


def _fold(how: Reduction, rows: Array) -> Array:
    """One result per row. Sums are a binary tree over adjacent pairs."""
    if how.combine is not _SUM:
        extreme: Array = _EXTREMES[how.combine].reduce(rows, axis=1)
        return extreme
    (count, width), sums, saturate = rows.shape, rows.reshape(-1), how.saturate
    while width > 1:
        if width % 2:
            sums = np.concatenate([sums.reshape(count, width), np.zeros((count, 1), sums.dtype)], axis=1).reshape(-1)
        sums, width = sums[::2] + sums[1::2], (width + 1) // 2
        if saturate:
            sums = saturated(sums)
    return sums


def _one_by_one(how: Reduction, rows: Array) -> Array:
    if not how.saturate:
        running: Array = np.add.accumulate(rows, dtype=rows.dtype)[-1]
        return running
    total: Array = rows[0]
    for row in rows[1:]:
        total = saturated(total + row)
    return total


def _index_bits(how: Reduction, lanes: _Rows, rows: int, pitch: int = 0) -> Array:
    """Where each row first has its extreme, as integer bits in the data's type. Repeats are `pitch` elements apart."""
    values, active = lanes.values.reshape(rows, -1), lanes.active.reshape(rows, -1)
    hits = active & ((values == _fold(how, values)[:, None]) | (values != values))
    repeat, lane = np.divmod(hits.argmax(axis=1), lanes.values.shape[1])
    bits: Array = (repeat * pitch + lane).astype(f"u{values.itemsize}").view(values.dtype)
    return bits


def _tags_of(lanes: _Rows, rows: int) -> Tags:
    return None if lanes.tags is None else spoil(lanes.tags.reshape(rows, -1).max(axis=1))


def _extreme(how: Reduction, lanes: _Rows, with_index: bool) -> tuple[Array, int | None, Tags]:
    """Over all repeats."""
    values = lanes.values.reshape(1, -1)
    extreme = _fold(how, values)
    index = int((lanes.active.ravel() & ((values == extreme) | (values != values))).argmax())
    return extreme, index if with_index else None, _tags_of(lanes, 1)


def _write(core: "Core", target: Operand, offsets: Array, values: Array, tags: Tags, alignment: int) -> None:
    core.ub.write(V, target, lanes_at(offsets, target.dtype.size), values, tags, alignment)


def _overtaken(
    core: "Core", how: Reduction, target: Operand, source: Operand, extent: Extent, offsets: Array, times: int
) -> Tags:
    """A tag for each repeat. `offsets` are those of the results, equally many for each."""
    size = source.dtype.size
    lanes = lanes_of(extent, 0, size, size)
    reach = lanes * size if isinstance(lanes, int) else lanes.extent
    start, stop = target.address, target.address + (int(offsets[-1]) + 1) * target.dtype.size
    if times == 1 or stop <= source.address or source.address + reach <= start or target.dtype.size != size:
        return None
    reads = Turns(source.address // size + offsets_of(lanes), grid_of(extent, size).repeat)
    writes = Turns(start // size + offsets, np.arange(len(offsets)) // (len(offsets) // times))
    return check_overtaking(core, how.name, reads, writes, times)


def reduce_groups(
    core: "Core", how: Reduction, target: Operand, source: Operand, extent: Extent, target_stride: int, pairs: bool
) -> None:
    """One result per block, or per pair of lanes. `target_stride` is in units of a repeat's results."""
    if not core.in_range("the destination's stride", target_stride, _MAX_STRIDE):
        return
    if (lanes := _read(core, how, target, source, extent)) is None:
        return
    times, width = lanes.values.shape
    group = 2 if pairs else BLOCK // source.dtype.size
    results = width // group
    offsets = (np.arange(times)[:, None] * target_stride * results + np.arange(results)).ravel()
    values, tags = _fold(how, lanes.values.reshape(-1, group)), _tags_of(lanes, times * results)
    if (doubts := _overtaken(core, how, target, source, extent, offsets, times)) is not None:
        tags = worst(tags, np.repeat(doubts, results))
    # A group that is wholly masked off keeps its old result on the 910B, and gets the identity on the 950.
    kept = lanes.active.reshape(-1, group).any(axis=1) | core.architecture.clears_masked_results
    alignment = min(BLOCK, results * source.dtype.size)
    _write(core, target, offsets[kept], values[kept], None if tags is None else tags[kept], alignment)


def reduce_repeats(
    core: "Core",
    how: Reduction,
    target: Operand,
    source: Operand,
    extent: Extent,
    target_stride: int,
    order: ReduceOrder,
) -> None:
    """One result per repeat. `target_stride` is in units of that result."""
    if not core.in_range("the destination's stride", target_stride, _MAX_STRIDE):
        return
    if (lanes := _read(core, how, target, source, extent)) is None:
        return
    times = len(lanes.values)
    columns = [_fold(how, lanes.values)]
    if how.combine is not _SUM:
        core.modes.extreme = functools.partial(_extreme, how, lanes, True)
    if order is ReduceOrder.ORDER_ONLY_INDEX:
        # The index alone takes 32 bits, also for a 16-bit type.
        columns = [_index_bits(how, lanes, times)] + [np.zeros_like(columns[0])] * (source.dtype.size == 2)
    elif order is not ReduceOrder.ORDER_ONLY_VALUE:
        columns.insert(order is ReduceOrder.ORDER_VALUE_INDEX, _index_bits(how, lanes, times))
    offsets = (np.arange(times)[:, None] * target_stride * len(columns) + np.arange(len(columns))).ravel()
    tags = worst(_tags_of(lanes, times), _overtaken(core, how, target, source, extent, offsets, times))
    values, alignment = np.stack(columns, axis=1).ravel(), len(columns) * target.dtype.size
    _write(core, target, offsets, values, None if tags is None else np.repeat(tags, len(columns)), alignment)


def reduce_all(
    core: "Core", how: Reduction, target: Operand, source: Operand, scratch: Operand, extent: Extent, with_index: bool
) -> None:
    if (lanes := _read(core, how, target, source, extent, (1 << 31) - 1)) is None:
        return
    rows, size, in_rounds = lanes.values, source.dtype.size, core.architecture.reduces_through_scratch
    total = extent if isinstance(extent, int) else extent.total
    # The manual sizes the temporary buffer by whole repeats.
    repeats = len(rows) if total is None else max(1, total * size // REPEAT)
    used = 0
    if how.combine is not _SUM:
        result = _EXTREMES[how.combine].reduce(rows.reshape(-1), keepdims=True)
        used = _scratch_of_extreme(repeats, size, with_index) if in_rounds else 0
    elif in_rounds and isinstance(extent, int):
        result = _one_by_one(how, _fold(how, rows)).reshape(1)
    elif not in_rounds and (size == 8 or (total is not None and total * size <= _LANE_WISE_BYTES)):
        result = _fold(how, _one_by_one(how, rows)[None])
    else:
        result, used = _fold(how, _fold(how, rows)[None]), repeats * size
    values = np.concatenate([result, _index_bits(how, lanes, 1, _pitch(extent, size))]) if with_index else result
    tags = _tags_of(lanes, 1)
    if how.combine is _SUM:
        core.modes.accumulator = result, tags
    else:
        core.modes.extreme = functools.partial(_extreme, how, lanes, False)
    if used:
        core.ub.litter(V, scratch, used, _SCRATCH)
    core.ub.write(V, target, len(values), values, None if tags is None else np.repeat(tags, len(values)), values.nbytes)


def _pitch(extent: Extent, size: int) -> int:
    """Elements from the start of one repeat to the next."""
    return (REPEAT if isinstance(extent, int) else extent.strides[0].repeat * BLOCK) // size


def _scratch_of_extreme(repeats: int, size: int, with_index: bool) -> int:
    """In bytes. Each round leaves a value and an index per repeat, and an index needs all rounds side by side."""
    first = 2 * repeats * size
    if not with_index:
        return first
    second = 2 * size * -(-first // REPEAT)
    return align_up(first, BLOCK) + (second if second == 2 * size else align_up(second, BLOCK) + 2 * size)
