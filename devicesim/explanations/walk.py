"""Going back through one block's record, from some bytes to the instructions that have made them."""

import bisect
import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..core.operands import Region
from ..core.steps import BlockId
from ..dtypes import DataType, float32, int32, uint8
from ..findings import Where
from .accesses import Access, Executed, Sample, Spans, shifted, united, without
from .probes import Probed, Prober
from .recorder import Recorder
from .story import Line, Moment, Story

_RECENT_LOADS = 256  # among which a scalar's very value is looked for
_COARSE = "not followed lane by lane, so the steps below may include some that do not matter"


@dataclass(slots=True, eq=False)
class Need:
    """Bytes whose writer is sought."""

    region: Region
    spans: Spans
    dtype: DataType
    site: Line  # that reads them
    reach: tuple[int, int] | None = None  # the ends of that read
    sure: bool = True  # that they matter; otherwise an instruction on the way could not be probed
    asked: bool = False  # the block is known to have written them
    users: frozenset[Where] = frozenset()  # the lines that take what the reading line makes of them
    reread: bool = False  # the same line has read them before, since they were written
    missed_by: tuple[Executed, Access] | None = None  # the last write to others of the bytes that are read


class Outside(Protocol):
    """Global memory, and the other blocks."""

    def ask(self, needs: Sequence[Need], round: int) -> None:
        """These bytes are read as they were when the round began."""

    def take(self, block: BlockId, round: int) -> list[Need]:
        """Bytes that the block has written in that round or later, and that are sought."""
        ...


class Walk:
    def __init__(self, recorder: Recorder, block: BlockId, story: Story, outside: Outside, probed: Probed) -> None:
        self._recorder = recorder
        self._block = block
        self._story = story
        self._outside = outside
        self._prober = Prober(recorder.core, probed)
        self._needs: dict[int, dict[Hashable, Need]] = defaultdict(dict)  # by buffer
        self._load_numbers = [each.number for each in recorder.loads]
        self._wanted_loads: dict[Executed, DataType] = {}
        self._sure = True  # of the instruction that is being followed
        self._users: set[Where] = set()  # of its results
        self._fed: set[Hashable] = set()
        self._visit = story.next_visit()

    def run(self) -> bool:
        """False if the record has none of the writes that are sought."""
        now, found = None, False
        for executed in reversed(self._recorder.executed):
            if executed.round != now:
                self._leave_round(now)
                for need in self._outside.take(self._block, now := executed.round):
                    self._add(need)
            self._note_rereads(executed)
            if executed in self._wanted_loads:
                self._load(executed)
            elif executed.writes and (wanted := self._take_wanted(executed)):
                self._follow(executed, wanted)
                found = True
        self._leave_round(now)
        for need in (need for needs in self._needs.values() for need in needs.values() if not need.asked):
            self._never_written(need)
        return found

    def _add(self, need: Need) -> None:
        needs, key = self._needs[need.region.buffer], (need.site, need.spans, need.users)
        if same := needs.get(key):
            need.sure |= same.sure
        needs[key] = need

    def _leave_round(self, round: int | None) -> None:
        """Other blocks may have written global memory between two steps."""
        for buffer, needs in self._needs.items():
            if buffer >= 0 and round is not None:
                self._outside.ask([each for each in needs.values() if not each.asked], round)
                # A scalar store may leave the cache rounds after it is made.
                self._needs[buffer] = {key: each for key, each in needs.items() if each.asked and not each.reread}

    def _note_rereads(self, executed: Executed) -> None:
        for read in executed.reads:
            if read.region.buffer < 0:
                for need in self._needs[read.region.buffer].values():
                    if need.site[:2] == read.site and read.start <= need.spans[0][0] < read.stop:
                        need.reread = True

    def _take_wanted(self, executed: Executed) -> dict[int, tuple[Spans, DataType]]:
        """The places that are sought in each of its writes, which then are sought no more."""
        wanted: dict[int, tuple[Spans, DataType]] = {}
        self._sure, self._users = False, set()
        for at in range(len(executed.writes) - 1, -1, -1):
            write = executed.writes[at]
            needs = self._needs[write.region.buffer]
            for key, need in [*needs.items()]:
                near = need.spans[0][0] < write.stop and write.start < need.spans[-1][1]
                if places := write.places_of(need.spans) if near else ():
                    earlier, self._sure = wanted.get(at), self._sure or need.sure
                    wanted[at] = united((*earlier[0], *places)) if earlier else places, write.type_for(need.dtype)
                    self._users.add((need.site.file, need.site.line))
                    if write.atomic:  # what was there before counts too
                        need.reread = True
                        continue
                    if need.missed_by and need.missed_by[0] is not executed:
                        self._passed_over(need, *need.missed_by)
                    need.spans = without(need.spans, write.addresses_at(places))
                    if not need.spans:
                        del needs[key]
                        continue
                low, high = need.reach or (0, 0)
                if low < write.stop and write.start < high and not (need.missed_by or need.reread):
                    need.missed_by = executed, write
        return wanted

    def _moment(self, executed: Executed, within: int = 0) -> Moment:
        return Moment(self._visit, -executed.number, within, self._block)

    def _follow(self, executed: Executed, wanted: dict[int, tuple[Spans, DataType]]) -> None:
        if executed.inner:
            self._follow_inner(executed, wanted)
            return
        story, moment, lines = self._story, self._moment(executed), dict[Where, Line]()
        for at, (places, dtype) in wanted.items():
            write, fresh = executed.writes[at], executed.writes[at].site not in lines
            line, sample = lines.setdefault(write.site, _line_of(executed, write)), write.sample(places, dtype)
            story.see(line, executed.name, moment, sample, int(fresh), not executed.reads)
            if write.atomic:
                story.note(line, "it is atomic, so this value is combined with what was there")
        places_by_write = tuple([wanted[at][0] if at in wanted else () for at in range(len(executed.writes))])
        sources = self._prober.sources(executed, places_by_write)
        if sources.terms > 1:
            story.combines(line, sources.terms)
        if not sources.exact and executed.reads:
            story.note(line, _COARSE)
        for read, offsets in zip(executed.reads, sources.addresses, strict=True):
            if not offsets:
                continue
            if read.site not in lines:
                lines[read.site] = _line_of(executed, read)
                story.see(lines[read.site], executed.name, self._moment(executed, 1), Sample(None))
            spans, sure = shifted(offsets, read.start), self._sure and sources.exact
            taken_as = read.type_for(dtype) if write.dtype is uint8 else read.dtype
            reach, users = (read.start, read.stop), frozenset(self._users)
            self._add(Need(read.region, spans, taken_as, lines[read.site], reach, sure, users=users))
        if isinstance(executed.scalars, tuple):
            for scalar in executed.scalars:
                self._scalar(executed, line, scalar, dtype)
        elif write.stop - write.start <= dtype.size:
            self._scalar(executed, line, sample.value, dtype)
        else:  # a run of scalar stores
            self._scalar(executed, line, None, dtype)
            story.note(line, _COARSE)

    def _follow_inner(self, executed: Executed, wanted: dict[int, tuple[Spans, DataType]]) -> None:
        assert executed.inner
        story, writes = self._story, executed.writes
        steps, reads = executed.inner.follow([(writes[at].addresses_at(a), b) for at, (a, b) in wanted.items()])
        for within, step in enumerate(steps):
            line, moment, fills = Line(*step.site), self._moment(executed, within), step.scalar is not None
            story.see(line, step.name, moment, step.last, step.runs, fills)
            if step.flawed:
                story.see(line, step.name, moment, step.flawed, 0, fills)
            if step.terms > 1:
                story.combines(line, step.terms)
            if step.masked_off:
                story.note(line, "its mask leaves the lane out")
            if step.scalar is not None:
                self._scalar(executed, line, step.scalar, float32 if isinstance(step.scalar, float) else int32)
        for site, spans, dtype in reads:
            own = [each for each in executed.reads if each.site == site] or executed.reads
            for read in [each for each in own if spans[0][0] < each.stop][:1] or own[:1]:
                self._add(Need(read.region, spans, dtype, Line(*site), (read.start, read.stop), self._sure))

    def _scalar(self, executed: Executed, site: Line, value: float | None, dtype: DataType) -> None:
        """The scalar unit's arithmetic is the kernel's own code, and is not seen. So its sources are inferred."""
        if value is not None and not executed.of_scalar_unit:
            self._story.takes(site, value)
        loads, numbers = self._recorder.loads, self._load_numbers
        if not loads or (key := (site, value, executed.fed_before)) in self._fed:
            return
        self._fed.add(key)
        low, high, now = (
            bisect.bisect(numbers, each) for each in (executed.fed_after, executed.fed_before, executed.number)
        )
        if value not in (None, 0, 1):
            for load in reversed(loads[max(0, now - _RECENT_LOADS) : now]):
                if load.reads and self._value_of(load.reads[0], dtype) == value:
                    self._wanted_loads[load] = dtype
                    return
        if isinstance(value, float) and _is_round(value):
            return
        # A line that has loaded again, while the scalar has stayed the same, does not feed it.
        recurring = {each.site for each in loads[high : min(now, high + _RECENT_LOADS)]}
        if feeding := [each for each in loads[low:high] if each.site not in recurring]:
            self._wanted_loads |= dict.fromkeys(feeding, dtype)
            self._story.note(site, "taken to be computed from the scalar loads before it")

    def _load(self, executed: Executed) -> None:
        read = executed.reads[0]
        dtype = self._type_of(read, self._wanted_loads[executed])
        sample = read.sample(((0, len(read.data)),), dtype) if read.data is not None else Sample(None)
        self._story.see(line := _line_of(executed, read), executed.name, self._moment(executed), sample)
        self._add(Need(read.region, read.whole, dtype, line, sure=len(read.whole) == 1))

    def _type_of(self, load: Access, reader: DataType) -> DataType:
        """Failing all else, it is that of what is computed from the load."""
        return load.type_for(self._story.layout_of(load.region, reader)[1])

    def _value_of(self, load: Access, reader: DataType) -> float | None:
        dtype = self._type_of(load, reader)
        return load.sample(((0, dtype.size),), dtype).value if load.stop - load.start == dtype.size else None

    def _never_written(self, need: Need) -> None:
        if self._recorder.dropped:
            self._story.note(need.site, "what it reads was written before the part of the block that is kept")
        elif need.sure:
            self._story.reads_unwritten(need.site, need.region.describe(*need.spans[0]))
            self._missed(need, "junk")

    def _passed_over(self, need: Need, executed: Executed, write: Access) -> None:
        """An instruction that stops short leaves a value of its loop's last turn, or one that it was to work on."""
        if not any(each.region == write.region and each.start == write.start for each in executed.reads):
            if need.reread:
                self._missed(need, "an earlier value")
        elif need.sure and need.reach and write.start == need.reach[0]:
            self._story.passes_over(_line_of(executed, write), executed.name, self._moment(executed), need.site)

    def _missed(self, need: Need, what: str) -> None:
        if need.missed_by and need.sure:
            executed, write = need.missed_by
            line, moment = _line_of(executed, write), self._moment(executed)
            self._story.misses(line, executed.name, moment, need.site, f"hold {what}")


def _line_of(executed: Executed, access: Access) -> Line:
    regions = (each.region for each in (access, *executed.writes, *executed.reads) if each.site == access.site)
    return Line(*access.site, next((each.name for each in regions if not each.is_local), ""))


def _is_round(value: float) -> bool:
    """As a constant in the source is."""
    return math.isfinite(value) and np.float32(f"{value:.3g}") == np.float32(value)
