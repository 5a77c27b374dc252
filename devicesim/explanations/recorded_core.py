"""A core whose memories tell a `Recorder` of every byte. Other runs pay nothing for that."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.core import Core, Suspend
from ..core.operands import Bursts, Lanes, Operand, Region, Shape
from ..core.scattered import Scattered
from ..core.state.allocation import Storage
from ..core.state.global_memory import GlobalView
from ..core.state.junk import Tags
from ..core.state.local_memory import LocalMemory
from ..core.steps import AccessKind, Atomic, BlockId, Kernel, Step, Stop
from ..dtypes import Array, DataType
from ..isa.memories import Memory
from .accesses import Access
from .recorder import Enough, Recorder


def _access(
    recorder: Recorder, region: Region, start: int, extent: Lanes | Shape, dtype: DataType, values: Array, tags: Tags
) -> Access:
    """`extent` counts bytes."""
    item, shape = values.itemsize, None
    if not isinstance(extent, int):
        assert extent is not None
        shape, extent = None if getattr(extent, "dense", False) else extent, extent.extent
    junk = None if tags is None else np.repeat(np.ravel(tags) != 0, item)
    return Access(region, start, start + extent, shape, recorder.core.site, dtype, recorder.copy_of(values), junk, item)


class _Local(LocalMemory):
    def __init__(self, core: "RecordedCore", memory: Memory) -> None:
        super().__init__(core, memory)
        self._recorder = core.recorder
        self.notify = core.recorder.access  # the order of accesses changes no value, so nothing follows it here

    def load(self, operand: Operand, lanes: Lanes) -> tuple[Array, Tags]:
        values, tags = super().load(operand, lanes)
        if executed := self._recorder.open:
            executed.reads.append(self._of_lanes(operand, lanes, values, tags))
        return values, tags

    def store(self, operand: Operand, lanes: Lanes, values: Array, tags: Tags) -> None:
        super().store(operand, lanes, values, tags)
        if executed := self._recorder.open:
            extent = lanes * operand.dtype.size if isinstance(lanes, int) else lanes.extent
            stored = self._elements(operand.address, operand.address + extent, operand.dtype)
            stored = stored if isinstance(lanes, int) else stored[lanes.offsets]
            executed.writes.append(self._of_lanes(operand, lanes, stored, tags))

    def read_bursts(self, pipe: int, operand: Operand, bursts: Bursts) -> tuple[Array, Tags]:
        data, tags = super().read_bursts(pipe, operand, bursts)
        if executed := self._recorder.open:
            executed.reads.append(self._of_bursts(operand, bursts, data, tags))
        return data, tags

    def write_bursts(self, pipe: int, operand: Operand, bursts: Bursts, data: Array, tags: Tags) -> None:
        super().write_bursts(pipe, operand, bursts, data, tags)
        if executed := self._recorder.open:
            stored, junk = (bursts.view(each, operand.address) for each in (self.bytes, self.is_junk))
            executed.writes.append(self._of_bursts(operand, bursts, stored, None if tags is None else junk))

    def litter(self, pipe: int, operand: Operand, length: int, source: Region) -> None:
        super().litter(pipe, operand, length, source)
        if executed := self._recorder.open:
            start = operand.address
            data, junk = self.bytes[start : start + length], self.is_junk[start : start + length]
            executed.writes.append(_access(self._recorder, operand.region, start, length, operand.dtype, data, junk))

    def _announce(self, pipe: int, kind: AccessKind, operand: Operand, extent: int, shape: Shape, align: int) -> None:
        self._recorder.dtype = operand.dtype
        super()._announce(pipe, kind, operand, extent, shape, align)

    def _of_lanes(self, operand: Operand, lanes: Lanes, values: Array, tags: Tags) -> Access:
        extent = values.nbytes if isinstance(lanes, int) else lanes
        return _access(self._recorder, operand.region, operand.address, extent, operand.dtype, values, tags)

    def _of_bursts(self, operand: Operand, bursts: Bursts, data: Array, tags: Tags) -> Access:
        return _access(self._recorder, operand.region, operand.address, bursts, operand.dtype, data, tags)


class _Global(GlobalView):
    def __init__(self, core: "RecordedCore", storage: Storage) -> None:
        super().__init__(core, storage)
        self._recorder = core.recorder
        self.listen(core.recorder.access)

    def read(self, pipe: int, operand: Operand, bursts: Bursts) -> tuple[Array, Tags]:
        self._recorder.dtype = operand.dtype
        return super().read(pipe, operand, bursts)

    def write(
        self, pipe: int, operand: Operand, bursts: Bursts, data: Array, tags: Tags, atomic: Atomic | None = None
    ) -> None:
        self._recorder.dtype = operand.dtype
        super().write(pipe, operand, bursts, data, tags, atomic)

    def inside(self, kind: AccessKind, operand: Operand, length: int, whole_blocks: bool = False) -> bool:
        self._recorder.dtype = operand.dtype
        return super().inside(kind, operand, length, whole_blocks)

    def load(self, region: Region, start: int, bursts: Bursts) -> tuple[Array, Tags]:
        data, tags = super().load(region, start, bursts)
        if executed := self._recorder.open:
            executed.reads.append(_access(self._recorder, region, start, bursts, self._recorder.dtype, data, tags))
        return data, tags

    def store(
        self,
        region: Region,
        start: int,
        bursts: Bursts | Scattered,
        data: Array,
        tags: Tags,
        atomic: Atomic | None = None,
    ) -> None:
        super().store(region, start, bursts, data, tags, atomic)
        if executed := self._recorder.open:
            executed.writes.append(_access(self._recorder, region, start, bursts, self._recorder.dtype, data, tags))
            executed.writes[-1].atomic = atomic is not None
        self._recorder.stored(region.buffer, data.size)


class RecordedCore(Core):
    recorder: Recorder

    def __init__(self, kernel: Kernel, block: BlockId, storage: Storage, suspend: Suspend, enough: Enough) -> None:
        self.recorder = Recorder(self, enough)
        super().__init__(kernel, block, storage, suspend)
        self.every_scalar = True

    def make_memory(self, memory: Memory) -> LocalMemory:
        return _Local(self, memory)

    def make_view(self, storage: Storage) -> GlobalView:
        return _Global(self, storage)

    def issue(self, pipe: int, instruction: Callable[..., None], *operands: Any) -> None:
        super().issue(pipe, self.recorder.recorded(instruction), *operands)

    def take_step(self, stop: Stop) -> Step:
        self.recorder.settle()
        return super().take_step(stop)
