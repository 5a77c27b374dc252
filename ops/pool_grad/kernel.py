"""Zero y, wait for all blocks, and add each gradient where its maximum was."""

from collections.abc import Callable, Iterator
from typing import Any

from devicesim import asc
from devicesim.asc import GlobalAddress, Value, simt
from devicesim.asc.simt import PerThread

from .tiling import THREADS, TILING


class _Scatter:
    def __init__(self, grad: GlobalAddress, argmax: GlobalAddress, y: GlobalAddress, tiling: Any) -> None:
        self._grad, self._argmax, self._y = grad, argmax, y
        self._planes = tiling.nDim * tiling.cDim
        self._pooled_size = tiling.dInDim * tiling.hInDim * tiling.wInDim
        self._plane_size = tiling.dOutDim * tiling.hOutDim * tiling.wOutDim

    def zero(self) -> None:
        for element in _own_items(self._planes * self._plane_size):
            simt.store(self._y, element, 0)

    def by_planes(self) -> None:
        """One thread adds all of a plane's gradients, in ascending order."""
        for plane in _own_items(self._planes):
            first = plane * self._pooled_size
            for item in simt.range(first, first + self._pooled_size, independent=True):
                simt.add(self._y, self._target(plane, item), simt.load(self._grad, item))

    def by_elements(self, add: Callable[[GlobalAddress, PerThread, PerThread], None]) -> None:
        for item in _own_items(self._planes * self._pooled_size):
            add(self._y, self._target(item // self._pooled_size, item), simt.load(self._grad, item))

    def _target(self, plane: PerThread, item: PerThread) -> PerThread:
        target: PerThread = plane * self._plane_size + simt.load(self._argmax, item)
        return target


def _own_items(count: Value) -> Iterator[PerThread]:
    first = simt.thread_idx() + asc.get_block_idx() * THREADS
    return simt.range(first, count, asc.get_block_num() * THREADS, independent=True)


def kernel(index_dtype: asc.DataType, *arguments: Any) -> None:
    _, grad, argmax, y, _, data = arguments
    tiling = data.read(TILING)
    scatter = _Scatter(grad, argmax.reinterpret_cast(index_dtype), y, tiling)
    simt.vf_call(scatter.zero, THREADS)
    # A late zero would erase another block's gradient.
    asc.sync_all()
    if tiling.deterministicFlag:
        simt.vf_call(scatter.by_planes, THREADS)
    else:
        # Windows that do not overlap cannot share a maximum.
        simt.vf_call(scatter.by_elements, THREADS, simt.atomic_add if tiling.isOverLap else simt.add)
