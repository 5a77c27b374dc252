"""`pipe-hazard`: two instructions of one core touch the same bytes, and nothing makes the second wait for the first."""

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from ..chips import A5
from ..core.clocks import PIPE_NAMES, S, V
from ..core.events import BlockObserver
from ..core.operands import LOCAL, Bursts, Region, Shape, first_overlap
from ..core.steps import AccessKind
from ..dtypes import Array
from ..findings import Kind, Site, Where
from ..intervals import IntervalMap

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
        self.touched_to = 0
        self.written_to = 0


class PipeHazards(BlockObserver):
    def __init__(self, core: "Core") -> None:
        super().__init__(core)
        self._ub: _Shadow = IntervalMap({}, dict.copy)
        self._gm: dict[int, _Tensor] = defaultdict(_Tensor)
        kernel = core.kernel
        self._vector_in_order = kernel.auto_sync or kernel.insert_sync or kernel.chip.architecture == A5

    def local_access(self, pipe: int, kind: AccessKind, region: Region, start: int, stop: int, shape: Shape) -> None:
        core = self.core
        self._index(self._ub, (pipe, core.clocks.issued[pipe], kind, core.site, start, stop, shape), region)

    def global_access(self, pipe: int, kind: AccessKind, region: Region, start: int, stop: int, shape: Shape) -> None:
        core, tensor = self.core, self._gm[region.buffer]
        use = (pipe, core.clocks.issued[pipe], kind, core.site, start, stop, shape)
        if start >= (tensor.written_to if kind is READ else tensor.touched_to):
            tensor.unindexed.append(use)
        else:
            for earlier in tensor.unindexed:
                self._index_bursts(tensor.shadow, earlier, None)
            tensor.unindexed.clear()
            self._index_bursts(tensor.shadow, use, region)
        if stop > tensor.touched_to:
            tensor.touched_to = stop
        if stop > tensor.written_to and kind is not READ:
            tensor.written_to = stop

    def _index_bursts(self, shadow: _Shadow, use: _Use, checked: Region | None) -> None:
        """One by one: the columns of a matrix all span the same bytes, and would each be checked against the rest."""
        pipe, number, kind, site, start, stop, shape = use
        for low, high in shape.spans(start) if isinstance(shape, Bursts) else [(start, stop)]:
            self._index(shadow, (pipe, number, kind, site, low, high, None), checked)

    def _index(self, shadow: _Shadow, use: _Use, checked: Region | None) -> None:
        pipe, _, kind, _, start, stop, shape = use
        known = self.core.clocks.known
        key = (pipe, kind) if shape is None else (pipe, kind, start, shape)
        first, last = shadow.cover(start, stop)
        in_order = pipe == S or (pipe == V and self._vector_in_order)
        for uses in shadow.values[first:last]:
            for earlier in uses.values() if checked else ():
                unordered = earlier[1] > known[pipe][earlier[0]] and not (in_order and earlier[0] == pipe)
                if unordered and checked and (kind is WRITE or earlier[2] is not kind):
                    self._unordered(earlier, use, checked)
            uses[key] = use
        if kind is WRITE and shape is None:
            shadow.replace(first, last, {key: use})

    def _unordered(self, earlier: _Use, later: _Use, region: Region) -> None:
        core, first, second = self.core, earlier[0], later[0]
        if earlier[:2] == later[:2]:  # two operands of one instruction
            return
        shared = first_overlap(_runs(earlier), _runs(later))
        if shared is None:
            return
        kernel = core.kernel
        if (kernel.auto_sync and S in (first, second)) or (kernel.insert_sync and region.buffer == LOCAL):
            # The compiler puts a flag here, which orders all else that came before it too.
            core.clocks.learn(second, core.clocks.mark(first))
            return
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


def _runs(use: _Use) -> Array:
    start, stop, shape = use[4:]
    return np.array([[start, stop]]) if shape is None else shape.runs + start
