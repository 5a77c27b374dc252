"""Which of the bytes that an instruction has read go into some that it has written.

Every handler passes junk from its operands to its results, lane by lane, and where tags meet the highest stays. So a
**probe** runs the instruction again on the values that it had, with each item that it reads as junk of a rank of its
own. A result's tag then names the highest item that goes into it. No handler knows of this.
"""

import math
import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.core import Core, Halt
from ..core.operands import Bursts, Lanes, Operand, Region, Shape, count_of
from ..core.state.global_memory import GlobalView
from ..core.state.junk import ALL_BITS, Origins, Tags
from ..core.state.local_memory import LocalMemory
from ..core.steps import AccessKind, Origin
from ..dtypes import Array
from ..findings import Where
from .accesses import Access, Executed, Spans, in_bytes, in_units, numbers_in, shifted, spans_in

_MOST_RANKS = (1 << 23) - 2
_AGREEING = 3  # probes of a line, after which its further runs are taken to move their lanes alike
_CHOOSES = re.compile("select|where|gather|scatter|sort|top_?k|drop_out|interpolation")  # its lanes, by its data
_MOST_PROBED = 64  # runs of one line
_WIDEST_ELEMENT = 8
_LIKELY_GAPS = (2, 4, 8, 32, 64, 256)  # bytes from the first term of a sum to where its run may have ended


class Sources(NamedTuple):
    addresses: tuple[Spans, ...]  # for each read, from its start
    terms: int = 1  # the most elements of one read that go into one result
    exact: bool = True  # otherwise there may be too many


Probed = dict[Hashable, list[Sources]]  # what the probes of each kind of run have found, in all blocks


def everything(executed: Executed) -> Sources:
    return Sources(tuple(shifted(each.whole, -each.start) for each in executed.reads), exact=False)


class _Steers(BaseException):
    """An item of this rank is used as an address or a mask."""

    def __init__(self, rank: int) -> None:
        self.rank = rank


class _Bench:
    """What stands in for the memories during a probe."""

    def __init__(self) -> None:
        self._reads: dict[tuple[int, int, int], list[tuple[Array, Tags]]] = {}  # by buffer, address and length
        self.written: list[Tags] = []

    def set_up(self, reads: Sequence[Access], tags: Mapping[int, Array]) -> None:
        self._reads, self.written = {}, []
        for at, each in enumerate(reads):
            assert each.data is not None
            self._reads.setdefault((each.region.buffer, each.start, len(each.data)), []).append(
                (each.data, tags.get(at))
            )

    def load(self, region: Region, start: int, *shape: int) -> tuple[Array, Tags]:
        """`shape` is that of the bytes. A handler that meets junk may read the same again, on its slower path."""
        alike = self._reads[region.buffer, start, math.prod(shape)]
        data, tags = alike.pop(0) if len(alike) > 1 else alike[0]
        return data.reshape(shape).copy(), None if tags is None else tags.reshape(*shape[:-1], -1)

    def store(self, tags: Tags, *shape: int) -> None:
        self.written.append(None if tags is None else np.broadcast_to(tags, shape).ravel())


class _Local(LocalMemory):
    bench: _Bench

    def load(self, operand: Operand, lanes: Lanes) -> tuple[Array, Tags]:
        data, tags = self.bench.load(operand.region, operand.address, count_of(lanes) * operand.dtype.size)
        return data.view(operand.dtype.numpy), tags

    def store(self, operand: Operand, lanes: Lanes, values: Array, tags: Tags) -> None:
        self.bench.store(tags, count_of(lanes))

    def read_bursts(self, pipe: int, operand: Operand, bursts: Bursts) -> tuple[Array, Tags]:
        return self.bench.load(operand.region, operand.address, bursts.number, bursts.length)

    def write_bursts(self, pipe: int, operand: Operand, bursts: Bursts, data: Array, tags: Tags) -> None:
        self.bench.store(tags, bursts.number, bursts.length)

    def litter(self, pipe: int, operand: Operand, length: int, source: Region) -> None:
        self.bench.store(None)

    def _announce(self, pipe: int, kind: AccessKind, operand: Operand, extent: int, shape: Shape, align: int) -> None:
        pass


class _Global(GlobalView):
    bench: _Bench

    def announce(self, *_: Any) -> None:
        pass

    def load(self, region: Region, start: int, bursts: Bursts) -> tuple[Array, Tags]:
        return self.bench.load(region, start, bursts.number, bursts.length)

    def store(self, region: Region, start: int, bursts: Any, data: Array, tags: Tags, atomic: Any = None) -> None:
        self.bench.store(tags, *data.shape)


class _Ranks(Origins):
    """Junk of an instruction's own has rank 0."""

    def tag_of(self, origin: Origin) -> int:
        return ALL_BITS

    def origin(self, tags: Array) -> Origin:
        raise _Steers(int(tags.max()) >> 8)


class Prober:
    """It takes over a core whose block will not go on."""

    def __init__(self, core: Core, known: Probed) -> None:
        self._core = core
        self._bench = _Bench()
        self._known = known
        self._probed: Counter[Where] = Counter()
        if vars(core):  # a block that has ended leaves none
            for memory in core.memories.values():
                _turn_into(memory, _Local, self._bench)
            _turn_into(core.gm, _Global, self._bench)
            core.junk = _Ranks(core)

    def sources(self, executed: Executed, wanted: tuple[Spans, ...]) -> Sources:
        """`wanted` has places for each write."""
        if not executed.calls or not executed.reads:
            return everything(executed)
        shapes = tuple([_geometry(each) for each in (*executed.reads, *executed.writes)])
        known = self._known.setdefault((executed.site, executed.name, shapes, wanted), [])
        if len(known) == _AGREEING and known.count(known[0]) == _AGREEING and not _CHOOSES.search(executed.name):
            return known[0]
        self._probed[executed.site] += 1
        if self._probed[executed.site] > _MOST_PROBED:
            return everything(executed)
        try:
            with np.errstate(all="ignore"):
                known.append(_Probing(self._bench, executed, wanted).sources())
        except (Exception, Halt):  # it does not repeat itself, since it rests on some state of the core
            return everything(executed)
        return known[-1]


def _geometry(access: Access) -> Hashable:
    shape = access.shape
    return access.stop - access.start, shape if shape is None or isinstance(shape, Bursts) else shape.offsets.tobytes()


def _turn_into(memory: LocalMemory | GlobalView, kind: type[_Local] | type[_Global], bench: _Bench) -> None:
    """In place, since the calls that are made again hold on to it."""
    memory.__class__ = kind
    vars(memory)["bench"] = bench


class _Probing:
    """The items of all reads are numbered through, from 1."""

    def __init__(self, bench: _Bench, executed: Executed, wanted: Sequence[Spans]) -> None:
        self._bench = bench
        self._executed = executed
        self._reads = executed.reads
        self._counts = [0 if each.data is None else len(each.data) // each.item for each in self._reads]
        self._firsts = np.cumsum([1, *self._counts])
        if self._firsts[-1] > _MOST_RANKS:
            raise OverflowError
        self._wanted = [
            (at, numbers_in(in_units(places, executed.writes[at].item))) for at, places in enumerate(wanted) if places
        ]

    def sources(self) -> Sources:
        items: dict[int, Array] = {}
        left, terms, exact = [at for at, count in enumerate(self._counts) if count], 1, True
        while left:
            try:
                highest = self._probe({at: self._firsts[at] + np.arange(self._counts[at]) for at in left})
            except _Steers as steers:
                left.remove(at := self._read_of(steers.rank))
                items[at] = self._steering(at)
                continue
            if not highest.any():
                break
            at = self._read_of(int(highest.max()))
            fed = np.flatnonzero(highest >= self._firsts[at])
            items[at], most, sure = self._items_of(at, fed, highest[fed] - self._firsts[at])
            left, terms, exact = [each for each in left if each < at], max(terms, most), exact and sure
        return Sources(tuple(self._addresses(at, items.get(at)) for at in range(len(self._reads))), terms, exact)

    def _probe(self, ranks: Mapping[int, Array]) -> Array:
        """For each wanted item, the highest rank that goes into it. `ranks` has them for some reads; 0 is none."""
        bench = self._bench
        bench.set_up(self._reads, {at: _tags_of(each) for at, each in ranks.items()})
        for action, arguments in self._executed.calls:
            action(*arguments)
        if len(bench.written) != len(self._executed.writes):
            raise LookupError
        found = ((bench.written[at], items) for at, items in self._wanted)
        parts = [np.zeros(len(items), np.int64) if tags is None else tags[items] >> 8 for tags, items in found]
        return np.concatenate(parts).astype(np.int64)

    def _read_of(self, rank: int) -> int:
        return int(np.searchsorted(self._firsts, rank, side="right")) - 1

    def _steering(self, at: int) -> Array:
        """A table of addresses has an entry for each result. Of anything else, all may matter."""
        write, items = self._wanted[0]
        results = self._executed.writes[write]
        alike = results.data is not None and len(results.data) // results.item == self._counts[at]
        return items if alike and len(self._wanted) == 1 else np.arange(self._counts[at])

    def _first_from(self, at: int, start: int) -> Array:
        """For each wanted item, the first of a read from `start` on that goes into it; else the read's length."""
        ranks = np.arange(self._counts[at], 0, -1)
        ranks[:start] = 0
        return np.asarray(self._counts[at] - self._probe({at: ranks}))

    def _items_of(self, at: int, fed: Array, lasts: Array) -> tuple[Array, int, bool]:
        """Those of one read that go into the `fed` results, how many elements go into one, and whether that is sure."""
        read, count = self._reads[at], self._counts[at]
        firsts = self._first_from(at, 0)[fed]
        widest = int((lasts - firsts).argmax())
        first, length = int(firsts[widest]), int(lasts[widest] - firsts[widest]) + 1
        run, pitch = self._lattice(at, int(fed[widest]), first, length)
        distinct = np.append(True, (np.diff(firsts) != 0) | (np.diff(lasts) != 0))
        firsts, stops = firsts[distinct], lasts[distinct] + 1
        starts = np.minimum(firsts[:, None] + np.arange(0, length, pitch), stops[:, None])
        chosen = _covered(starts.ravel(), np.minimum(starts + run, stops[:, None]).ravel(), count)
        if run < length and self._probe({at: ~chosen}).any():
            return np.flatnonzero(_covered(firsts, stops, count)), 1, False
        terms = length // pitch * run + min(run, length % pitch)
        return np.flatnonzero(chosen), terms * read.item // read.dtype.size, True

    def _lattice(self, at: int, result: int, first: int, length: int) -> tuple[int, int]:
        """The terms of a result lie in runs, as a column does, or a row of fractals. Their length, and their pitch."""
        item = self._reads[at].item
        if length * item <= _WIDEST_ELEMENT:
            return length, length
        for offset in sorted({*(gap // item for gap in _LIKELY_GAPS), length // 2}):
            if 0 < offset < length and (found := int(self._first_from(at, first + offset)[result])) > first + offset:
                ranks = np.arange(1, self._counts[at] + 1)
                ranks[first + offset :] = 0
                return int(self._probe({at: ranks})[result]) - first, found - first
        return length, length

    def _addresses(self, at: int, items: Array | None) -> Spans:
        if items is None:
            return ()
        read = self._reads[at]
        return shifted(read.addresses_at(in_bytes(spans_in(items), read.item)), -read.start)


def _tags_of(ranks: Array) -> Array:
    ranks = ranks.astype(np.uint32)
    return np.asarray((ranks << 8 | ALL_BITS) * (ranks != 0))


def _covered(starts: Array, stops: Array, count: int) -> Array:
    changes = np.bincount(starts, minlength=count + 1) - np.bincount(stops, minlength=count + 1)
    return np.asarray(changes.cumsum()[:count] > 0)
