"""Vector reductions, in the hardware's order of summation."""

from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..chips import A2
from ..dtypes import Array, DataType, int16, int32, int64, uint16, uint32, uint64
from .clocks import V
from .local_memory import Tags, spoil
from .operands import BLOCK, REPEAT, Operand, Region, lanes_at
from .operations import FLOATS, same
from .repeats import MAX_REPEATS, Extent, grid_of, lanes_of
from .vector import check_extent, check_same_type, check_types, saturated

if TYPE_CHECKING:
    from .core import Core

_ON_950 = FLOATS | same(int16, uint16, int32, uint32, int64, uint64)
_CYCLES = 7
_MAX_STRIDE = 65535
_SCRATCH = Region("what a reduction leaves in its temporary buffer", 0, 1 << 20)


class ReduceOrder(IntEnum):
    ORDER_VALUE_INDEX = 0
    ORDER_INDEX_VALUE = 1
    ORDER_ONLY_VALUE = 2
    ORDER_ONLY_INDEX = 3


class Reduction(NamedTuple):
    name: str
    combine: str  # sum, max or min
    saturate: bool


class _Lanes(NamedTuple):
    """One row per repeat, with the identity in masked-off lanes."""

    values: Array
    active: Array
    tags: Tags


def _identity(combine: str, dtype: DataType) -> float:
    if combine == "sum":
        return 0
    low, high = (dtype.lowest, dtype.highest) if dtype.integral else (-np.inf, np.inf)
    return low if combine == "max" else high


def _read(core: "Core", how: Reduction, target: Operand, source: Operand, extent: Extent, most: int) -> _Lanes | None:
    """`extent` has strides for the source alone."""
    dtype = source.dtype
    check_same_type(core, how.name, (target, source))
    check_types(core, how.name, (dtype, dtype), FLOATS, _ON_950)
    check_extent(core, extent, _MAX_STRIDE, most)
    lanes = lanes_of(extent, 0, dtype.size, dtype.size)
    if lanes == 0:
        return None
    core.clocks.start(V, 0)
    values, tags = core.ub.read(V, source, lanes)
    grid = grid_of(extent, dtype.size)
    core.clocks.cycle[V] += grid.times * _CYCLES
    shape = (grid.times, grid.width)
    places = slice(len(values)) if isinstance(extent, int) else grid.repeat * grid.width + grid.lane

    def spread(items: Array | bool, filler: float, kind: np.dtype[np.generic] | type) -> Array:
        rows = np.full(shape, filler, kind)
        rows.reshape(-1)[places] = items
        return rows

    rows = spread(values, _identity(how.combine, dtype), dtype.numpy)
    return _Lanes(rows, spread(True, False, bool), None if tags is None else spread(tags, 0, np.uint32))


def _fold(how: Reduction, rows: Array) -> Array:
    """One result per row. Sums are a binary tree over adjacent pairs."""
    if how.combine != "sum":
        extreme: Array = rows.max(axis=1) if how.combine == "max" else rows.min(axis=1)
        return extreme
    while rows.shape[1] > 1:
        if rows.shape[1] % 2:
            rows = np.pad(rows, ((0, 0), (0, 1)))
        rows = _add(how, rows[:, ::2], rows[:, 1::2])
    return rows[:, 0]


def _add(how: Reduction, left: Array, right: Array) -> Array:
    return saturated(left + right) if how.saturate else left + right


def _one_by_one(how: Reduction, rows: Array) -> Array:
    if not how.saturate:
        running: Array = np.add.accumulate(rows, dtype=rows.dtype)[-1]
        return running
    total: Array = rows[0]
    for row in rows[1:]:
        total = _add(how, total, row)
    return total


def _index_bits(how: Reduction, lanes: _Lanes, rows: int) -> Array:
    """Where each row first has its extreme, as integer bits in the data's type."""
    values, active = lanes.values.reshape(rows, -1), lanes.active.reshape(rows, -1)
    hits = active & ((values == _fold(how, values)[:, None]) | (values != values))
    bits: Array = hits.argmax(axis=1).astype(f"u{values.itemsize}").view(values.dtype)
    return bits


def _tags_of(lanes: _Lanes, rows: int) -> Tags:
    return None if lanes.tags is None else spoil(lanes.tags.reshape(rows, -1).max(axis=1))


def _write(core: "Core", target: Operand, offsets: Array, values: Array, tags: Tags, alignment: int) -> None:
    core.ub.write(V, target, lanes_at(offsets, target.dtype.size), values, tags, alignment)


def reduce_groups(
    core: "Core", how: Reduction, target: Operand, source: Operand, extent: Extent, target_stride: int, pairs: bool
) -> None:
    """One result per block, or per pair of lanes. `target_stride` is in units of a repeat's results."""
    if not core.in_range("the destination's stride", target_stride, _MAX_STRIDE):
        return
    if (lanes := _read(core, how, target, source, extent, MAX_REPEATS)) is None:
        return
    times, width = lanes.values.shape
    group = 2 if pairs else BLOCK // source.dtype.size
    results = width // group
    offsets = (np.arange(times)[:, None] * target_stride * results + np.arange(results)).ravel()
    values, tags = _fold(how, lanes.values.reshape(-1, group)), _tags_of(lanes, times * results)
    # A group that is wholly masked off keeps its old result on A2, and gets the identity on the 950.
    kept = lanes.active.reshape(-1, group).any(axis=1) | (core.chip.architecture != A2)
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
    if (lanes := _read(core, how, target, source, extent, MAX_REPEATS)) is None:
        return
    times = len(lanes.values)
    columns = [_fold(how, lanes.values)]
    if order is ReduceOrder.ORDER_ONLY_INDEX:
        # The index alone takes 32 bits, also for a 16-bit type.
        columns = [_index_bits(how, lanes, times)] + [np.zeros_like(columns[0])] * (source.dtype.size == 2)
    elif order is not ReduceOrder.ORDER_ONLY_VALUE:
        columns.insert(order is ReduceOrder.ORDER_VALUE_INDEX, _index_bits(how, lanes, times))
    offsets = (np.arange(times)[:, None] * target_stride * len(columns) + np.arange(len(columns))).ravel()
    tags = _tags_of(lanes, times)
    values, alignment = np.stack(columns, axis=1).ravel(), len(columns) * source.dtype.size
    _write(core, target, offsets, values, None if tags is None else np.repeat(tags, len(columns)), alignment)


def reduce_all(
    core: "Core", how: Reduction, target: Operand, source: Operand, scratch: Operand, extent: Extent, with_index: bool
) -> None:
    if (lanes := _read(core, how, target, source, extent, 1 << 24)) is None:
        return
    rows, size, counted, on_a2 = lanes.values, source.dtype.size, isinstance(extent, int), core.chip.architecture == A2
    if how.combine != "sum":
        result = _fold(how, rows.reshape(1, -1))
    elif on_a2 and counted:
        result = _one_by_one(how, _fold(how, rows)[:, None])
    elif not on_a2 and (size == 8 or (counted and len(rows) <= 1024 // REPEAT)):
        result = _fold(how, _one_by_one(how, rows)[None])
    else:
        result = _fold(how, _fold(how, rows)[None])
    values = np.concatenate([result, _index_bits(how, lanes, 1)]) if with_index else result
    tags = _tags_of(lanes, 1)
    if on_a2:
        used = 1 if counted and how.combine == "sum" else len(rows)
        leftovers = np.full(used, core.ub.tag(_SCRATCH, 0, used * size), np.uint32)
        core.ub.write(V, scratch, used, np.zeros(used, scratch.dtype.numpy), leftovers)
    alignment = size if how.combine == "sum" or not on_a2 else len(values) * size
    core.ub.write(V, target, len(values), values, None if tags is None else np.repeat(tags, len(values)), alignment)
