"""The 950's further ways to copy: over several axes, in loops, and with rows laid end to end."""

import functools
import itertools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..dtypes import Array, DataType
from ..findings import Kind, Site
from ..isa.pipes import MTE2
from .copies import Transfer, start_copy
from .operands import BLOCK, Bursts, Lanes, Operand, Region, lanes_at
from .scalars import to_element
from .state.junk import LITTER, Tags
from .state.modes import AxesRead

if TYPE_CHECKING:
    from .core import Core

_CACHE_BYTES = 32 << 10  # of the unit that copies over axes
_COMPACT_TAIL = Region("the padding that a compact copy adds when isPad is false", 0, BLOCK)


class Axis(NamedTuple):
    """All count elements."""

    size: int
    source_stride: int
    target_stride: int
    before: int  # padding
    after: int

    @property
    def padded(self) -> int:
        return self.before + self.size + self.after


class Filler(NamedTuple):
    """One element for the padding."""

    bits: int
    tag: int


class _Footprint(NamedTuple):
    """What a copy over axes reads, each byte as a rule once: the same bursts, from several starts."""

    bursts: Bursts
    starts: tuple[int, ...]
    strides: tuple[int, ...]  # of each axis, in bytes, once all that is laid end to end

    def addresses(self, start: int) -> Array:
        rows = np.add.outer(self.starts, np.arange(self.bursts.number) * self.bursts.pitch)
        return np.ravel(start + np.add.outer(rows, np.arange(self.bursts.length)))


def issue_in_loops(
    core: "Core", pipe: int, copy: Callable[..., None], target: Operand, source: Operand, *rest: Any
) -> None:
    """As `Core.issue`, but once for each turn of the loops that are set for the pipe."""
    if pipe not in core.modes.loops:
        core.issue(pipe, copy, target, source, *rest)
        return
    loops = core.modes.loops[pipe].params
    for outer, inner in itertools.product(range(loops.loop2_size), range(loops.loop1_size)):
        to = target.address + outer * loops.loop2_dst_stride + inner * loops.loop1_dst_stride
        of = source.address + outer * loops.loop2_src_stride + inner * loops.loop1_src_stride
        core.issue(
            pipe, copy, Operand(target.region, to, target.dtype), Operand(source.region, of, source.dtype), *rest
        )


def compact_in(core: "Core", target: Operand, source: Operand, in_gm: Bursts, value: float | None) -> None:
    """Only the end of the last row is padded, with `value` or with junk."""
    start_copy(core, MTE2, source, in_gm, bytewise=True)
    data, tags = core.gm.read(MTE2, source, in_gm)
    length, tail = data.size, -data.size % BLOCK
    filler, filler_tag = np.full(tail, LITTER, np.uint8), 0
    if value is not None:
        filler = np.resize(to_element(value, source.dtype).view(np.uint8), tail)
    elif tail:
        filler_tag = core.junk.tag(_COMPACT_TAIL, 0, tail)
    if tags is not None or filler_tag:
        own = np.zeros(length, np.uint32) if tags is None else tags.ravel()
        tags = np.concatenate([own, np.full(tail, filler_tag, np.uint32)])[None]
    core.ub.write_bursts(MTE2, target, Bursts(1, length + tail), np.concatenate([data.ravel(), filler])[None], tags)
    core.progress.loads.appendleft((target.address, length, source, in_gm.extent, core.clocks.issued[MTE2]))


def compact_transfer(in_gm: Bursts) -> Transfer:
    """Outward: the rows lie end to end in UB."""
    return Transfer(Bursts(in_gm.number, in_gm.length, in_gm.length), in_gm, bytewise=True)


def copy_axes(core: "Core", target: Operand, source: Operand, axes: tuple[Axis, ...], filler: Filler | None) -> None:
    """The axes are listed from the outermost. Without a `filler`, padding repeats the nearest element."""
    size = source.dtype.size
    footprint, unsigned = _footprint(axes, size), DataType(f"uint{8 * size}")
    start_copy(core, MTE2, source, footprint.bursts, bytewise=False)
    core.clocks.cycle[MTE2] += (len(footprint.starts) - 1) * footprint.bursts.moved // core.chip.gm_bytes_per_cycle
    data, tags = _read(core, source, footprint)
    _check_cache(core, source, footprint, data)

    def arranged(elements: Array, fill: int) -> Array:
        strides = [each // size * elements.itemsize for each in footprint.strides]
        grid: Array = np.ndarray([axis.size for axis in axes], elements.dtype, elements, 0, strides)
        if any(axis.before or axis.after for axis in axes):
            widths = [(axis.before, axis.after) for axis in axes]
            grid = np.pad(grid, widths, "edge") if filler is None else np.pad(grid, widths, constant_values=fill)
        return grid.ravel()

    bits, filler_tag = filler or (0, 0)
    if tags is not None or filler_tag:
        tags = arranged((np.zeros(len(data), np.uint32) if tags is None else tags).reshape(-1, size).max(1), filler_tag)
    lanes, distinct = _target_lanes(axes, size)
    if not distinct:
        core.invalid("the axes of a copy overlap in UB, so which element stays is undefined")
    place = Operand(target.region, target.address, unsigned)
    core.ub.write(MTE2, place, lanes, arranged(data.view(unsigned.numpy), bits), tags, size)


@functools.lru_cache(maxsize=64)
def _footprint(axes: tuple[Axis, ...], size: int) -> _Footprint:
    length, strides = size, [0] * len(axes)
    apart: list[tuple[int, int]] = []  # the axes that leave gaps: a size, and a stride in bytes
    for index, axis in sorted(enumerate(axes), key=lambda each: each[1].source_stride):
        stride = axis.source_stride * size
        if axis.size == 1:
            continue
        if stride <= length:
            strides[index], length = stride, length + (axis.size - 1) * stride
        else:
            strides[index] = length * math.prod(count for count, _ in apart)
            apart.append((axis.size, stride))
    (number, pitch), *outer = apart or [(1, 0)]
    starts = itertools.product(*(range(0, count * stride, stride) for count, stride in reversed(outer)))
    return _Footprint(Bursts(number, length, pitch), tuple(map(sum, starts)), tuple(strides))


def _read(core: "Core", source: Operand, footprint: _Footprint) -> tuple[Array, Tags]:
    places = (Operand(source.region, source.address + start, source.dtype) for start in footprint.starts)
    parts = [core.gm.read(MTE2, place, footprint.bursts) for place in places]
    data = np.concatenate([each.ravel() for each, _ in parts])
    if all(tags is None for _, tags in parts):
        return data, None
    return data, np.concatenate(
        [np.zeros(each.size, np.uint32) if tags is None else tags.ravel() for each, tags in parts]
    )


@functools.lru_cache(maxsize=32)
def _target_lanes(axes: tuple[Axis, ...], size: int) -> tuple[Lanes, bool]:
    offsets = functools.reduce(np.add.outer, (np.arange(axis.padded) * axis.target_stride for axis in axes)).ravel()
    return lanes_at(offsets, size), np.bincount(offsets).max() == 1


def _check_cache(core: "Core", source: Operand, footprint: _Footprint, data: Array) -> None:
    """Bytes that another core has changed since this unit last read them may still come from its cache."""
    cached, region = core.modes.axes_cache, source.region
    addresses = functools.partial(footprint.addresses, source.address)
    for earlier in cached:
        if earlier.buffer == region.buffer and earlier.acquired != core.clocks.acquired:
            shared, ours, theirs = np.intersect1d(addresses(), earlier.addresses(), return_indices=True)
            if len(changed := shared[data[ours] != earlier.data[theirs]]):
                message = f"a copy over axes reads {region.describe(changed[0], changed[-1] + 1)}, which have changed"
                sites = core.here("reads again"), Site(*earlier.site, "cached them")
                core.report(Kind.STALE_CACHE, f"{message} since it cached them", *sites, fix="call NdDmaDci first")
    cached.appendleft(AxesRead(region.buffer, addresses, data, core.clocks.acquired, core.site))
    while sum(len(each.data) for each in cached) > _CACHE_BYTES:
        cached.pop()


def forget_cache(core: "Core") -> None:
    core.modes.axes_cache.clear()
