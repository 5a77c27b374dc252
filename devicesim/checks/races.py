"""`race` and `stale-cache`: two blocks touch the same global memory, and nothing orders them."""

from collections import defaultdict
from collections.abc import Iterable

from ..core.operands import first_overlap
from ..core.scattered import Runs, rows_of
from ..core.state import thread_cache
from ..core.steps import READS, AccessKind, Step
from ..findings import Finding, Kind, Site
from ..intervals import IntervalMap, Span
from ..isa.pipes import V
from ..scheduler.ordering import BlockAccess
from ..scheduler.state import LaunchObserver, RunContext
from .race_outcomes import RaceOutcomes

READ, WRITE, ATOMIC, CACHED_READ, WRITE_BACK, LINE_WRITE_BACK = AccessKind

_CONFLICTS = {
    (READ, WRITE): Kind.RACE,
    (READ, ATOMIC): Kind.RACE,
    (WRITE, WRITE): Kind.RACE,
    (WRITE, ATOMIC): Kind.RACE,
    (CACHED_READ, WRITE): Kind.STALE_CACHE,
    (CACHED_READ, ATOMIC): Kind.STALE_CACHE,
    (CACHED_READ, WRITE_BACK): Kind.STALE_CACHE,
    (READ, WRITE_BACK): Kind.STALE_CACHE,
    (WRITE, LINE_WRITE_BACK): Kind.STALE_CACHE,
    (ATOMIC, LINE_WRITE_BACK): Kind.STALE_CACHE,
}
_CONFLICTS |= {(other, one): kind for (one, other), kind in _CONFLICTS.items()}
_VERBS = {
    READ: "reads",
    WRITE: "writes",
    ATOMIC: "atomically updates",
    CACHED_READ: "reads, from a line that it cached earlier,",
    WRITE_BACK: "may still hold in its data cache its write to",
    LINE_WRITE_BACK: "writes back the whole 64-byte cache line around",
}
_FIXES = {
    CACHED_READ: "call data_cache_clean_and_invalid on the reading core after the sync and before the read",
    WRITE_BACK: "call data_cache_clean_and_invalid on the writing core before the sync",
    LINE_WRITE_BACK: "give each block cache lines of its own, or write with data_copy_pad instead of set_value",
}

# The latest access of each kind by each block and pipe. One that it replaced is ordered if this one is.
_Segment = dict[AccessKind, dict[tuple[object, int], BlockAccess]]


def _copy(segment: _Segment) -> _Segment:
    return {kind: accesses.copy() for kind, accesses in segment.items()}


class Races(LaunchObserver):
    def __init__(self, run: RunContext) -> None:
        super().__init__(run)
        self._shadows: dict[int, IntervalMap[_Segment]] = {}
        self._unrecorded_reads: dict[int, list[BlockAccess]] = defaultdict(list)
        # Accesses by threads have too many spans for a shadow, and are compared whole.
        self._scattered: dict[int, list[BlockAccess]] = defaultdict(list)
        self._reported: dict[tuple[int, frozenset[object]], Finding] = {}
        self._outcomes = RaceOutcomes(run)

    def committed(self, step: Step) -> None:
        self._outcomes.committed(step)

    def committing(self, step: Step) -> None:
        for buffer in {each.region.buffer for each in step.accesses if each.kind not in READS} - self._shadows.keys():
            self._shadows[buffer] = IntervalMap({}, _copy)
            for read in self._unrecorded_reads.pop(buffer, []):
                self._record(read)
        shadowed = []
        for access in step.accesses:
            if access.region.buffer in self._shadows:
                shadowed.append(BlockAccess(step.block, access))
            else:  # most tensors are never written, and then their reads need no shadow
                self._unrecorded_reads[access.region.buffer].append(BlockAccess(step.block, access))
        for current in shadowed:
            self._check(current)
            self._outcomes.check_overtaken(current)
        # A write wipes out what is recorded before it, and the step's other accesses may have come later.
        for current in sorted(shadowed, key=lambda each: each.access.kind is not WRITE):
            self._record(current)

    def _check(self, current: BlockAccess) -> None:
        block, access = current
        shadow, before = self._shadows[access.region.buffer], self.run.ordering.before
        self._compare_whole(self._scattered.get(access.region.buffer, ()), current)
        if isinstance(access.spans, Runs):
            start, stop = access.spans.rows[0, 0], access.spans.rows[-1, 1]
            segments = shadow.overlapping(start, stop)
            found = {id(each): each for segment in segments for alike in segment.values() for each in alike.values()}
            self._compare_whole(found.values(), current)
            return
        for span in access.spans:
            first, last = shadow.cover(*span)
            for segment in shadow.values[first:last]:
                for kind, accesses in segment.items():
                    if (kind, access.kind) in _CONFLICTS:
                        for earlier in accesses.values():
                            if earlier.block != block and not before(earlier, current):
                                self._report(earlier, current, span)

    def _compare_whole(self, others: Iterable[BlockAccess], current: BlockAccess) -> None:
        for earlier in others:
            if (
                (earlier.access.kind, current.access.kind) in _CONFLICTS
                and earlier.block != current.block
                and not self.run.ordering.before(earlier, current)
                and (span := first_overlap(rows_of(current.access.spans), rows_of(earlier.access.spans)))
            ):
                self._report(earlier, current, span)

    def _record(self, current: BlockAccess) -> None:
        block, access = current
        if isinstance(access.spans, Runs):
            self._scattered[access.region.buffer].append(current)
            return
        shadow = self._shadows[access.region.buffer]
        for span in access.spans:
            first, last = shadow.cover(*span)
            if access.kind is WRITE:
                shadow.replace(first, last, {WRITE: {(block, access.pipe): current}})
            else:
                for segment in shadow.values[first:last]:
                    segment.setdefault(access.kind, {})[block, access.pipe] = current

    def _report(self, earlier: BlockAccess, later: BlockAccess, span: Span) -> None:
        pair = sorted([earlier, later], key=lambda each: (each.access.kind, each.block))
        kind = _CONFLICTS[earlier.access.kind, later.access.kind]
        key = (later.access.region.buffer, frozenset(each.access.site for each in pair))
        # Scalar accesses that race are also stale, and the race says it all.
        if key not in self._reported or (kind is Kind.RACE and self._reported[key].kind is not kind):
            self._reported[key] = self._describe(kind, pair, _shared(earlier.access.spans, span))
        self.run.log.add(self._reported[key], later.block)
        self._outcomes.either_order(self._reported[key].key, earlier, later)

    def _describe(self, kind: Kind, pair: list[BlockAccess], span: Span) -> Finding:
        launches = [self.run.launches[each.block.launch] for each in pair]
        if launches[0] is launches[1]:
            prefix, names = f"{launches[0].kernel.name}: ", [str(each.block) for each in pair]
            fix = "give each block bytes of its own, or put a sync_all between the two accesses"
        else:
            prefix = ""
            names = [f"{a.block} of {b.kernel.name} on stream {b.stream}" for a, b in zip(pair, launches, strict=True)]
            fix = "order the two launches with an event, or put them on one stream"
        one, other = (each.access for each in pair)
        message = f"{prefix}{names[0]} {_VERBS[one.kind]} {one.region.describe(*span)}, and {names[1]} "
        message += f"{_VERBS[other.kind]} them" + f" as {other.region.name}" * (other.region.name != one.region.name)
        message += ", with no sync between" if kind is Kind.RACE else ""
        sites = tuple(Site(*each.access.site, name) for each, name in zip(pair, names, strict=True))
        fix = thread_cache.FIX if (other.kind, other.pipe) == (CACHED_READ, V) else _FIXES.get(other.kind, fix)
        return Finding(kind, message, sites, fix=fix, subject=one.region.name, doubtful=True)


def _shared(spans: Iterable[Span], span: Span) -> Span:
    start, stop = next(each for each in spans if each[0] < span[1] and span[0] < each[1])
    return max(start, span[0]), min(stop, span[1])
