"""The memories as a trial has them: loads and stores honour the claims of doubts. Other runs pay nothing for that."""

from typing import TYPE_CHECKING

import numpy as np

from ...dtypes import Array
from ...findings import Finding, Kind
from ...isa.memories import Memory
from ..operands import Bursts, Lanes, Operand, Region, Shape, addresses_of, bytes_of, offsets_of, runs_of, spans_of
from ..scattered import Scattered
from ..steps import AccessKind, Atomic
from .allocation import DEFINED
from .doubts import Doubt
from .global_memory import GlobalView
from .junk import Tags, is_doubtful
from .local_memory import READ, WRITE, LocalMemory

if TYPE_CHECKING:
    from ..core import Core


class LocalOnTrial(LocalMemory):
    """A write past a buffer spoils those bytes for others, while that buffer reads them back as if it were larger."""

    def __init__(self, core: "Core", memory: Memory) -> None:
        super().__init__(core, memory)
        self._doubts = core.doubts
        self._tell, self.notify = self.notify, self._access
        self._overrun_doubt: Doubt | None = None  # of the access that is about to be announced
        self._spills: dict[tuple[Region, object], tuple[Doubt, Array]] = {}  # which bytes still hold each

    def load(self, operand: Operand, lanes: Lanes) -> tuple[Array, Tags]:
        values, tags = super().load(operand, lanes)
        if self._doubts.claims(READ, operand.region):
            tags = self._doubts.loaded(operand.region, _of_lanes(operand, lanes), tags)
        return values, tags

    def read_bursts(self, pipe: int, operand: Operand, bursts: Bursts) -> tuple[Array, Tags]:
        data, tags = super().read_bursts(pipe, operand, bursts)
        if self._doubts.claims(READ, operand.region):
            tags = self._doubts.loaded(operand.region, bursts.addresses(operand.address)[..., None], tags)
        return data, tags

    def store(self, operand: Operand, lanes: Lanes, values: Array, tags: Tags) -> None:
        if not self._doubts.claims(WRITE, operand.region):
            super().store(operand, lanes, values, tags)
            return
        addresses = _of_lanes(operand, lanes).ravel()
        old, junk = self.bytes[addresses], self.is_junk[addresses]
        super().store(operand, lanes, values, tags)
        self._stored(operand.region, addresses, old, junk)

    def write_bursts(self, pipe: int, operand: Operand, bursts: Bursts, data: Array, tags: Tags) -> None:
        # Its claims are made as it is announced, so the old bytes are kept in any case.
        inside = 0 <= operand.address <= self.size - bursts.extent
        before = [bursts.view(each, operand.address).flatten() for each in (self.bytes, self.is_junk) if inside]
        super().write_bursts(pipe, operand, bursts, data, tags)
        if self._doubts.claims(WRITE, operand.region):
            self._stored(operand.region, bursts.addresses(operand.address).ravel(), *before)

    def _stored(self, region: Region, addresses: Array, old: Array, was_junk: Array) -> None:
        tags = np.where(self.is_junk[addresses] != 0, self._tags[addresses], 0)
        changed, junk = self.bytes[addresses] != old, was_junk != 0
        marked = self._doubts.stored(region, addresses[:, None], tags, changed[:, None], junk[:, None])
        assert marked is not None
        self.spoil(addresses, marked)

    def _overrun(self, doubt: Doubt) -> None:
        self._overrun_doubt = doubt

    def _access(self, pipe: int, kind: AccessKind, region: Region, start: int, stop: int, shape: Shape) -> None:
        self._tell(pipe, kind, region, start, stop, shape)
        doubt, self._overrun_doubt = self._overrun_doubt, None
        if not (doubt or self._spills):
            return
        addresses = addresses_of(runs_of(start, stop, shape))
        outside = addresses[(addresses < region.start) | (addresses >= region.stop)]
        for (owner, _), (spill, held) in self._spills.items():
            if kind is not READ:
                held[addresses[addresses < len(held)]] = False
            elif owner == region:
                outside = outside[~held[np.minimum(outside, len(held) - 1)]]
            elif spill.tag:
                spill.reads(region, *spans_of(addresses[held[np.minimum(addresses, len(held) - 1)]]))
        if doubt and kind is READ:
            doubt.reads(region, *spans_of(outside))
        elif doubt:
            _, held = self._spills.setdefault((region, doubt.key), (doubt, np.zeros(self.size + 1, np.bool_)))
            held[outside[outside < len(held) - 1]] = True


class GlobalOnTrial(GlobalView):
    def load(self, region: Region, start: int, bursts: Bursts) -> tuple[Array, Tags]:
        data, tags = super().load(region, start, bursts)
        if self._core.doubts.claims(READ, region):
            tags = self._core.doubts.loaded(region, bursts.addresses(start)[..., None], tags)
        return data, tags

    def write(
        self, pipe: int, operand: Operand, bursts: Bursts, data: Array, tags: Tags, atomic: Atomic | None = None
    ) -> None:
        core, region = self._core, operand.region
        if tags is not None and is_doubtful(tags)[bursts.addresses(operand.address) >= region.stop].any():
            core.doubts.evidence.overruns.add(Finding(Kind.OUT_OF_BOUNDS, "", (core.here(),), subject=region.name).key)
        super().write(pipe, operand, bursts, data, tags, atomic)

    def store(
        self,
        region: Region,
        start: int,
        bursts: Bursts | Scattered,
        data: Array,
        tags: Tags,
        atomic: Atomic | None = None,
    ) -> None:
        doubts = self._core.doubts
        if isinstance(bursts, Bursts) and doubts.claims(WRITE, region):
            buffer, addresses = self.current(region.buffer, start, start + bursts.extent), bursts.addresses(start)
            addresses = addresses.reshape(*data.shape, 1)
            junk = np.False_ if buffer.state is None else buffer.state[addresses] != DEFINED
            tags = doubts.stored(region, addresses, tags, buffer.data[addresses] != data[..., None], np.asarray(junk))
        super().store(region, start, bursts, data, tags, atomic)


def _of_lanes(operand: Operand, lanes: Lanes) -> Array:
    size = operand.dtype.size
    return bytes_of(operand.address, offsets_of(lanes), size).reshape(-1, size)
