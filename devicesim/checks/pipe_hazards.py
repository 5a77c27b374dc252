"""`pipe-hazard`: two instructions of one core touch the same bytes, and nothing makes the second wait for the first."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ..chips import ARCH_950
from ..core.events import BlockObserver
from ..core.operands import LOCAL, Bursts, Region, Shape, first_overlap
from ..core.scattered import Scattered
from ..core.state.clocks import PIPE_NAMES, S, V
from ..core.steps import AccessKind
from ..dtypes import Array
from ..findings import Kind, Site, Where
from ..intervals import IntervalMap, Span

if TYPE_CHECKING:
    from ..core.core import Core

READ, WRITE = AccessKind.READ, AccessKind.WRITE

# Pipe, instruction number, kind, site, start, stop and shape. A bare tuple, since one is made for every operand.
_Use = tuple[int, int, AccessKind, Where, int, int, Shape]
_Shadow = IntervalMap[dict[object, _Use]]


class _Tensor:
    """A buffer of global memory. While accesses only move upward none can overlap, so they wait here unindexed."""

    def __init__(self) -> None:
        self.shadow: _Shadow = IntervalMap({}, dict.copy)
        self.unindexed: list[_Use] = []
        self.scattered: list[_Use] = []  # by threads, oldest first
        self.touched_to = 0
        self.written_to = 0


class PipeHazards(BlockObserver):
    def __init__(self, core: "Core") -> None:
        super().__init__(core)
        self._ub: _Shadow = IntervalMap({}, dict.copy)
        # Accesses to UB with holes in them, by pipe and kind, oldest first. Many can span the same bytes.
        self._sparse: dict[tuple[int, AccessKind], dict[tuple[int, Shape], _Use]] = defaultdict(dict)
        self._gm: dict[int, _Tensor] = defaultdict(_Tensor)
        # The segments of UB that were last touched whole: most accesses repeat the bounds of an earlier one.
        self._whole: dict[Span, dict[object, _Use]] = {}
        self._issued, self._known = core.clocks.issued, core.clocks.known
        kernel = core.kernel
        self._in_order = (
            (S, V) if kernel.auto_sync or kernel.insert_sync or kernel.chip.architecture == ARCH_950 else (S,)
        )

    def local_access(self, pipe: int, kind: AccessKind, region: Region, start: int, stop: int, shape: Shape) -> None:
        use = (pipe, self._issued[pipe], kind, self.core.site, start, stop, shape)
        if self._sparse:
            self._check_against_sparse(use, region)
        if shape is not None:
            self._sparse_access(use, region)
        elif uses := self._whole.get((start, stop)):
            known = self._known[pipe]
            for earlier in uses.values():
                if earlier[1] > known[earlier[0]] and not (earlier[0] == pipe and pipe in self._in_order):
                    self._check((uses,), use, region)
                    break
            if kind is WRITE:
                uses.clear()
            uses[pipe, kind] = use
        else:
            self._new_bounds(use, region)

    def _new_bounds(self, use: _Use, region: Region) -> None:
        start, stop = use[4:6]
        starts = self._ub.starts
        around = starts[bisect_right(starts, start) - 1 : bisect_left(starts, stop) + 1]
        if use[2] is WRITE or around[0] != start or around[-1] != stop:
            for changed in pairwise(around):
                self._whole.pop(changed, None)
        self._index(self._ub, use, region)
        at = bisect_left(starts, start)
        if starts[at + 1] == stop:
            self._whole[start, stop] = self._ub.values[at]

    def _sparse_access(self, use: _Use, region: Region) -> None:
        pipe, _, kind, _, start, stop, shape = use
        self._check(self._ub.overlapping(start, stop), use, region)
        alike = self._sparse[pipe, kind]
        alike.pop((start, shape), None)
        alike[start, shape] = use

    def global_access(self, pipe: int, kind: AccessKind, region: Region, start: int, stop: int, shape: Shape) -> None:
        tensor = self._gm[region.buffer]
        use = (pipe, self._issued[pipe], kind, self.core.site, start, stop, shape)
        if shape and isinstance(shape, Scattered):
            self._scattered_access(tensor, use, region)
            return
        if tensor.scattered:
            self._check_against_scattered(tensor, use, region)
        if start >= (tensor.written_to if kind is READ else tensor.touched_to):
            tensor.unindexed.append(use)
        else:
            self._catch_up(tensor)
            self._index_bursts(tensor.shadow, use, region)
        if stop > tensor.touched_to:
            tensor.touched_to = stop
        if kind is not READ and stop > tensor.written_to:
            tensor.written_to = stop

    def _scattered_access(self, tensor: _Tensor, use: _Use, region: Region) -> None:
        self._catch_up(tensor)
        self._check(tensor.shadow.overlapping(use[4], use[5]), use, region)
        tensor.scattered.append(use)

    def _check_against_scattered(self, tensor: _Tensor, use: _Use, region: Region) -> None:
        for earlier in reversed(tensor.scattered):
            if earlier[1] <= self._known[use[0]][V]:
                break
            self._check([{V: earlier}], use, region)

    def _catch_up(self, tensor: _Tensor) -> None:
        for earlier in tensor.unindexed:
            self._index_bursts(tensor.shadow, earlier, None)
        tensor.unindexed.clear()

    def _index_bursts(self, shadow: _Shadow, use: _Use, checked: Region | None) -> None:
        """One by one: the columns of a matrix all span the same bytes, and would each be checked against the rest."""
        pipe, number, kind, site, start, stop, shape = use
        for low, high in shape.spans(start) if isinstance(shape, Bursts) else [(start, stop)]:
            self._index(shadow, (pipe, number, kind, site, low, high, None), checked)

    def _index(self, shadow: _Shadow, use: _Use, checked: Region | None) -> None:
        pipe, _, kind, _, start, stop, _ = use
        first, last = shadow.cover(start, stop)
        segments = shadow.values[first:last]
        if checked:
            self._check(segments, use, checked)
        if kind is WRITE:
            shadow.replace(first, last, {(pipe, kind): use})
        else:
            for uses in segments:
                uses[pipe, kind] = use

    def _check(self, segments: Sequence[dict[object, _Use]], use: _Use, region: Region) -> None:
        pipe, kind, known = use[0], use[2], self._known
        for uses in segments:
            for earlier in uses.values():
                if (
                    earlier[1] > known[pipe][earlier[0]]
                    and (kind is WRITE or earlier[2] is not kind)
                    and not (earlier[0] == pipe and pipe in self._in_order)
                ):
                    self._unordered(earlier, use, region)

    def _check_against_sparse(self, use: _Use, region: Region) -> None:
        pipe, _, kind, _, start, stop, _ = use
        known = self._known
        for (other, other_kind), uses in self._sparse.items():
            if WRITE in (kind, other_kind) and not (other == pipe and pipe in self._in_order):
                for earlier in reversed(uses.values()):
                    if earlier[1] <= known[pipe][other]:
                        break
                    if earlier[4] < stop and start < earlier[5] and not _interleaved(earlier, use):
                        self._unordered(earlier, use, region)

    def _unordered(self, earlier: _Use, later: _Use, region: Region) -> None:
        core, first, second = self.core, earlier[0], later[0]
        if earlier[:2] == later[:2]:  # two operands of one instruction
            return
        shared = _shared(earlier, later)
        if shared is None:
            return
        kernel = core.kernel
        if (kernel.auto_sync and S in (first, second)) or (kernel.insert_sync and region.buffer == LOCAL):
            if first == S and earlier[1] > core.pipes.issued_at:
                message = "auto_sync makes the scalar unit wait for an instruction that waits for a later set_flag"
                sites = Site(*earlier[3], "S waits"), core.here("held back")
                core.halt(Kind.DEADLOCK, message, *sites, fix="issue the set_flag before the scalar access")
            # The compiler puts a flag here, which orders all else that came before it too.
            core.clocks.learn(second, core.clocks.mark(first))
            return
        if first == S and earlier[2] is READ:
            return  # the scalar unit has its value before it issues anything else (inferred)
        one, other = PIPE_NAMES[first], PIPE_NAMES[second]
        before, after = ("read" if use[2] is READ else "write" for use in (earlier, later))
        if first == second:
            fix = f"put pipe_barrier(PIPE_{one}) between them"
        else:
            fix = f"put set_flag and wait_flag of {one}_{other} between them"
            fix += ", or pass the buffer through a queue" if region.buffer == LOCAL and S not in (first, second) else ""
        core.report(
            Kind.PIPE_HAZARD,
            f"{after} after {before}: pipe {other} {after}s {region.describe(*shared)} "
            f"while pipe {one} may still {before} them",
            core.here(f"{other} {after}s"),
            Site(*earlier[3], f"{one} {before}s"),
            fix=fix,
        )


def _interleaved(one: _Use, other: _Use) -> bool:
    """Whether two copies take different columns of the same rows, which is quicker to tell than an overlap."""
    first, second = one[6], other[6]
    if not (isinstance(first, Bursts) and isinstance(second, Bursts) and first.pitch == second.pitch > 0):
        return False
    return first.length <= (other[4] - one[4]) % first.pitch <= first.pitch - second.length


def _shared(one: _Use, other: _Use) -> Span | None:
    if one[6] or other[6]:
        return first_overlap(_runs(one), _runs(other))
    start, stop = max(one[4], other[4]), min(one[5], other[5])
    return (start, stop) if start < stop else None


def _runs(use: _Use) -> Array:
    start, stop, shape = use[4:]
    return np.array([[start, stop]]) if shape is None else shape.runs + start
