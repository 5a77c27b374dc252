"""The threads of one SIMT call. They run in step, as the lanes of one vector, on the vector pipe."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...dtypes import Array, DataType, bfloat16, float16, float32, int32, int64, uint32, uint64
from ...findings import Kind, Where
from ...isa.pipes import V
from ..operands import Operand, Region
from ..scattered import Scattered
from ..state.allocation import tags_of
from ..state.junk import Tags, worst
from ..state.thread_cache import LINE
from ..steps import AccessKind, Atomic
from . import thread_rules
from .thread_rules import Visitor

if TYPE_CHECKING:
    from ..core import Core

READ, WRITE, ATOMIC = AccessKind.READ, AccessKind.WRITE, AccessKind.ATOMIC

_LANES_A_CYCLE = 4 * 32  # four schedulers, each issuing for one warp
_BATCH_LANES = 1 << 16
_ATOMIC_TYPES = (int32, uint32, int64, uint64, float16, bfloat16, float32)
_CONFLICTS = {READ: (WRITE, ATOMIC), WRITE: (WRITE, ATOMIC, READ), ATOMIC: (WRITE, READ)}


class Column(NamedTuple):
    """One value for each active lane."""

    values: Array
    tags: Tags = None

    def pick(self, lanes: Array) -> "Column":
        return Column(self.values[lanes], None if self.tags is None else self.tags[lanes])


class _Clash(NamedTuple):
    lane: int
    other: int
    kind: AccessKind  # of the other's access
    site: Where
    lanes: Array  # whether each has a conflict
    revisits: Array  # whether each comes after an earlier instruction's access


class _Visits:
    """Who has touched each byte of global memory: for each kind of access and line, up to two different visitors."""

    def __init__(self) -> None:
        self._units: dict[int, int] = {}  # by buffer: the bytes that one entry stands for
        self._seen: dict[int, dict[tuple[AccessKind, Where], Array]] = {}

    def visit(self, kind: AccessKind, site: Where, buffer: int, at: Array, size: int, who: Array) -> _Clash | None:
        """Record that `who` touch `size` bytes each, and return the first conflict."""
        seen, unit = self._seen.setdefault(buffer, {}), self._units.setdefault(buffer, size)
        if size < unit:
            seen.update({key: visitors.repeat(unit // size, axis=1) for key, visitors in seen.items()})
            unit = self._units[buffer] = size
        places, who, parts = at // unit, who + 1, size // unit  # 0 stands for nobody
        if parts > 1:
            places, who = (places[:, None] + np.arange(parts)).ravel(), who.repeat(parts)
        length = int(places.max()) + 1
        first, second = self._table(seen, (kind, site), length)
        known = first[places]
        first[places] = np.where(known, known, who)
        others = first[places] != who
        second[places[others]] = who[others]
        clash, clashing, revisits = None, np.zeros(len(places), bool), known != 0
        for key in [key for key in seen if key[0] in _CONFLICTS[kind]]:
            for visitors in self._table(seen, key, length):
                found = visitors[places]
                revisits |= key != (kind, site) and found != 0
                if (clashes := (found != 0) & (found != who)).any():
                    place = int(clashes.argmax())
                    clash = clash or (place // parts, int(found[place]) - 1, *key)
                    clashing |= clashes
        if clash is None:
            return None
        lanes, again = (np.asarray(each.reshape(-1, parts).any(axis=1)) for each in (clashing, revisits))
        return _Clash(*clash, lanes, again)

    @staticmethod
    def _table(seen: dict[tuple[AccessKind, Where], Array], key: tuple[AccessKind, Where], length: int) -> Array:
        table = seen.get(key)
        if table is None or table.shape[1] < length:
            # Pages of zeros cost nothing until they are touched.
            seen[key] = np.zeros((2, 2 * length), np.int32)
            if table is not None:
                seen[key][:, : table.shape[1]] = table
        return seen[key]


class ActiveThreads:
    """Those that are active: some of the lanes of `outer`, each once, or once for each of `depth` iterations."""

    def __init__(
        self, threads: Array, outer: "ActiveThreads | None" = None, taken: Array | None = None, depth: int = 1
    ):
        self.threads = threads
        self.outer = outer
        self.taken = np.arange(len(threads)) if taken is None else taken
        self.depth: int = depth * (outer.depth if outer else 1)
        self.iterations: _Visits | None = None  # of an independent loop

    def __len__(self) -> int:
        return len(self.threads)

    def within(self, other: "ActiveThreads") -> Array | None:
        """Where each of these lanes is among `other`. None if that does not enclose them."""
        if other is self:
            return np.arange(len(self))
        if self.outer is None or other is self.outer:
            return self.taken if self.outer is not None else None
        places = self.outer.within(other)
        return None if places is None else places[self.taken]

    def enclosing(self) -> Iterator["ActiveThreads"]:
        """These, and then those around them."""
        yield self
        if self.outer is not None:
            yield from self.outer.enclosing()


class Threads:
    def __init__(self, core: "Core", count: int) -> None:
        self.core = core
        self.all = self.lanes = ActiveThreads(np.arange(count, dtype=np.int32))
        self.issued = 0
        self._outside_tags: Tags = None  # of the last access's lanes that have left their tensor
        self._visits = _Visits()

    def spend(self, cycles: int = 0) -> None:
        """Issue one instruction for the active lanes. A thread's iterations follow each other."""
        self.issued += 1
        lanes = self.lanes
        self.core.clocks.start(V, max(cycles, -(-len(lanes) // _LANES_A_CYCLE), lanes.depth if len(lanes) else 0))

    def use(self, column: Column, purpose: str) -> Array:
        """The values, which must not be junk."""
        if column.tags is not None and column.tags.any():
            self.core.use(self.core.junk.origin(column.tags), 0, purpose)
        return column.values

    @contextmanager
    def narrowed(self, taken: Array, depth: int = 1) -> Iterator[ActiveThreads]:
        outer = self.lanes
        self.lanes = ActiveThreads(outer.threads[taken], outer, taken, depth)
        try:
            self.spend()
            yield self.lanes
        finally:
            self.lanes = outer

    def loop(self, start: Array, stop: Array, step: Array, independent: bool) -> Iterator[Array]:
        """The index of the lanes that are still in the loop. Independent iterations get lanes of their own."""
        if ((step <= 0) & (start < stop)).any():
            self.core.halt(Kind.RUNAWAY, f"a thread's loop has step {step[start < stop].min()}, and never ends")
        trips = np.where(start < stop, -((start - stop) // np.maximum(step, 1)), 0)
        done, most = 0, int(trips.max(initial=0))
        while done < most:
            active = np.flatnonzero(trips > done)
            depth = min(most - done, max(1, _BATCH_LANES // len(active))) if independent else 1
            iteration, lane = np.nonzero(np.arange(done, done + depth)[:, None] < trips[active])
            taken = active[lane]
            with self.narrowed(taken, depth) as lanes:
                lanes.iterations = _Visits() if independent else None
                yield start[taken] + (done + iteration) * step[taken]
            done += depth

    def barrier(self) -> None:
        if any(lanes.iterations for lanes in self.lanes.enclosing()):
            self.core.unsupported("sync_threads in an independent loop")
        if 0 < len(self.lanes) < len(self.all):
            thread_rules.report_partial_barrier(self.core, len(self.lanes), len(self.all))
        if len(self.lanes):
            self.spend()
            self._visits = _Visits()

    def gather(self, tensor: Operand, index: Column) -> Column:
        """What lies outside the tensor reads as zero."""
        values, tags = np.zeros(len(self.lanes), tensor.dtype.numpy), None
        if (access := self._access(READ, tensor, index)) is None:
            return Column(values, self._outside_tags)
        inside, start, shape = access
        self.core.gm.announce(V, READ, tensor.region, start, shape)
        self.core.thread_cache.check(tensor.region, shape.runs + start)
        self.core.thread_cache.fill(tensor.region, shape.runs + start)
        buffer = self.core.gm.current(tensor.region.buffer, start, start + shape.extent)
        values[inside] = shape.view(buffer.data, start).view(values.dtype).ravel()
        if buffer.state is not None and (junk := shape.elements(buffer.state, start)[shape.offsets] != 0).any():
            first, last = (start + int(end(shape.offsets[junk])) * shape.size for end in (np.min, np.max))
            tags = np.zeros(len(values), np.uint32)
            states = shape.view(buffer.state, start).max(axis=1)
            tags[inside] = tags_of(states, self.core.junk.tag(tensor.region, first, last + shape.size))
        return Column(values, worst(tags, self._outside_tags))

    def scatter(self, kind: AccessKind, tensor: Operand, index: Column, data: Column, operation: str = "") -> None:
        """With an `operation`, the lanes are combined with memory one by one. What lies outside is dropped."""
        if kind is ATOMIC and tensor.dtype not in _ATOMIC_TYPES:
            self.core.invalid(f"threads have no atomic {operation} on {tensor.dtype}")
        if (access := self._access(kind, tensor, index, bool(operation), None if operation else data.values)) is None:
            return
        inside, start, shape = access
        values, tags = data.pick(inside)
        combined = Atomic(operation, tensor.dtype) if operation else None
        byte_tags = None if tags is None else tags.repeat(shape.size)
        self.core.gm.scatter(V, kind, tensor.region, start, shape, values.view(np.uint8), byte_tags, combined)

    def _access(
        self, kind: AccessKind, tensor: Operand, index: Column, in_order: bool = False, stored: Array | None = None
    ) -> tuple[Array, int, Scattered] | None:
        """Check and count an access. Gives the lanes that stay in the tensor, and their elements."""
        region, size = tensor.region, tensor.dtype.size
        before, skew = divmod(tensor.address - region.start, size)
        if skew:
            thread_rules.report_misaligned(self.core, region, tensor.address, tensor.dtype)
        elements = self.use(index, "an address").astype(np.int64) + before
        within = (elements >= 0) & (elements < (region.stop - region.start) // size)
        inside, self._outside_tags = np.flatnonzero(within), None
        if len(inside) < len(elements):
            self._report_outside(kind, region, tensor.dtype, elements, ~within)
        if not len(inside):
            return None
        elements = elements[inside]
        # Neighbouring lanes that fall in one cache line share a transfer.
        lines = 1 + int(np.count_nonzero(np.diff(elements // (LINE // size))))
        self.spend(lines * LINE // self.core.chip.gm_bytes_per_cycle)
        addresses = region.start + elements * size
        self._check_threads(kind, region, addresses, size, inside, stored)
        self._check_iterations(ATOMIC if in_order else kind, region, addresses, size, inside)
        lowest = int(elements.min())
        return inside, region.start + lowest * size, Scattered(elements - lowest, size)

    def _report_outside(self, kind: AccessKind, region: Region, dtype: DataType, elements: Array, out: Array) -> None:
        lane = int(out.argmax())
        visitor = Visitor(self.lanes.threads[lane], kind, self.core.site)
        readable = (thread_rules.padded(self.core, region)[1] - region.start) // dtype.size
        in_padding = kind is READ and bool(((elements >= 0) & (elements < readable)).all())
        tag = thread_rules.report_outside(self.core, visitor, region, elements[lane], dtype.size, dtype, in_padding)
        self._outside_tags = out * np.uint32(tag) if tag else None

    def _check_threads(
        self, kind: AccessKind, region: Region, addresses: Array, size: int, inside: Array, stored: Array | None
    ) -> None:
        core, threads = self.core, self.lanes.threads[inside]
        if clash := self._visits.visit(kind, core.site, region.buffer, addresses, size, threads):
            one, other = Visitor(threads[clash.lane], kind, core.site), Visitor(clash.other, clash.kind, clash.site)
            harmless = stored is not None and self._changes_nothing(region, addresses, stored[inside], clash)
            thread_rules.report_race(core, one, other, region, int(addresses[clash.lane]), size, harmless)

    def _changes_nothing(self, region: Region, addresses: Array, values: Array, clash: _Clash) -> bool:
        """Whether each store that races has the value of the first that came to its element."""
        size, start = values.itemsize, int(addresses.min())
        shape, bits = Scattered((addresses - start) // size, size), values.view(f"u{size}")
        held = shape.elements(self.core.gm.current(region.buffer, start, start + shape.extent).data, start)
        _, firsts, places = np.unique(addresses, return_index=True, return_inverse=True)
        expected = np.where(clash.revisits, held[shape.offsets], bits[firsts][places])
        return bool((bits == expected)[np.isin(addresses, addresses[clash.lanes])].all())

    def _check_iterations(self, kind: AccessKind, region: Region, addresses: Array, size: int, inside: Array) -> None:
        """Iterations that run side by side give the right result only if no thread's depend on each other."""
        for lanes in self.lanes.enclosing():
            if lanes.iterations and lanes.depth > 1 and (places := self.lanes.within(lanes)) is not None:
                clash = lanes.iterations.visit(kind, self.core.site, region.buffer, addresses, size, places[inside])
                if clash and lanes.threads[clash.other] == self.lanes.threads[inside[clash.lane]]:
                    self.core.unsupported(f"an independent loop whose iterations share an element of {region.name}")
