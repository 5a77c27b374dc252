"""Following an element through global memory: from block to block, and from a run to those before it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..collector import collecting_rarely
from ..core.operands import Bursts, Region
from ..core.state.allocation import DEFINED, Buffer
from ..core.steps import BlockId
from ..dtypes import Array, DataType
from ..errors import InputError
from ..findings import Where, plural
from ..scheduler.engine import Engine
from .accesses import Sample, Spans, numbers_in, sample_of, shifted, united, without
from .explanation import Explanation
from .past import Layouts, PastRun, address_of
from .probes import Probed
from .replay import Committed, Replay
from .story import Line, Moment, Story, element_name
from .walk import Need, Walk

# Blocks that write with the same line mostly do the same, and each that is followed is run again.
_MOST_BLOCKS_OF_A_LINE = 3
_MOST_BLOCKS = 12
_NOWHERE = Line("", 0)


class _Sought(NamedTuple):
    """Bytes of a write."""

    write: Committed
    places: Spans
    dtype: DataType
    sure: bool
    line: Line

    @property
    def sample(self) -> Sample:
        return self.write.access.sample(self.places, self.dtype)

    @property
    def enough(self) -> int:
        """How much its step has written to the buffer once they are written."""
        shape = self.write.access.shape
        dense = shape is None or (isinstance(shape, Bursts) and shape.dense)
        return self.write.before + (self.places[-1][1] if dense else self.write.length)


@collecting_rarely()
def explain(
    history: Sequence[PastRun], engine: Engine, array: Array, flat: int, layouts: Layouts, name: str = ""
) -> Explanation:
    """`flat` counts the elements of `array` in C order. By default it has the name that its kernel gives it."""
    dtype, size = DataType.of(array.dtype), array.itemsize
    held = array.reshape(-1)[flat : flat + 1].view(np.uint8)  # a copy, and so no tensor, unless it is contiguous
    address = held.ctypes.data
    runs = [at for at, past in enumerate(history) if past.find(address)]
    if not runs:
        raise InputError(
            "this array is no tensor of the device's last launches, or not a contiguous one; "
            "a Device(history=True) keeps earlier launches too"
        )
    replay = Replay(history[runs[-1]], engine)
    buffer, start = replay.past.find(address) or (0, 0)
    tensors = (each for launch in reversed(replay.past.launches) for each in launch.kernel.tensors)
    whole = Region(name or "the array", 0, 0, buffer)
    region = next((each for each in tensors if each.buffer == buffer and each.start <= start < each.stop), whole)
    story = Story({**layouts, (region.name, array.nbytes): (array.shape, array.dtype)}, region.name)
    element, final = element_name(name or region.name, flat, array.shape), replay.memory.buffers[buffer]
    if not np.array_equal(final.data[start : start + size], held):
        raise InputError(
            f"the launches give {element} another value when they are run again, so it cannot be explained: "
            "an array has changed since, or the kernel keeps state outside the device"
        )
    sample = sample_of(held, _junk(final, ((start, start + size),)), dtype)
    needs = [Need(region, ((start, start + size),), dtype, _NOWHERE)]
    unanswered = _Run(replay, story).follow(needs)
    unanswered = _follow_earlier(history[: runs[-1]], engine, story, replay, unanswered)
    for need in unanswered:
        story.reads_input(need.site, need.region, need.dtype, need.spans, need.users)
    steps, notes = story.fold(sample.flaw), []
    if any(need.site == _NOWHERE for need in unanswered) and not any(each.value is not None for each in steps):
        notes.append("no kernel has written it")
    if count := len(story.unfollowed):
        blocks = plural(count, "more block")
        notes.append(f"it also rests on {blocks}, whose work is not followed: the counts and the reads leave that out")
    return Explanation(element, sample.value, steps, tuple(notes))


def _junk(buffer: Buffer, spans: Spans) -> Array | None:
    return None if buffer.state is None else buffer.state[numbers_in(spans)] != DEFINED


def _follow_earlier(
    history: Sequence[PastRun], engine: Engine, story: Story, later: Replay, needs: list[Need]
) -> list[Need]:
    """Gives those that no earlier run has written. Bytes that the host has changed since are inputs."""
    held = {need: (later.past, need.region.buffer) for need in needs}
    for past in reversed(history):
        moved: dict[Need, Need] = {}
        for need, (reader, number) in held.items():
            address = address_of(reader.homes[number]) + need.spans[0][0]
            if (found := past.find(address)) and found[0] in past.reread:
                distance, region = found[1] - need.spans[0][0], need.region
                same = Region(region.name, region.start + distance, region.stop + distance, found[0])
                moved[need] = Need(same, shifted(need.spans, distance), need.dtype, need.site, users=need.users)
        if not moved:
            continue
        replay, asked = Replay(past, engine), []
        for need, there in moved.items():
            reader, number = held[need]
            left = replay.memory.buffers[there.region.buffer].data
            read = reader.before[number].data[numbers_in(need.spans)]
            if there.spans[-1][1] <= len(left) and np.array_equal(left[numbers_in(there.spans)], read):
                asked.append(there)
                del held[need]
        held |= {need: (past, need.region.buffer) for need in _Run(replay, story).follow(asked)}
    return list(held)


class _Run:
    """It answers for global memory while a block is walked."""

    def __init__(self, replay: Replay, story: Story) -> None:
        self._replay = replay
        self._story = story
        self._sought: dict[BlockId, list[_Sought]] = defaultdict(list)
        self._taken: list[_Sought] = []  # by the block that is being walked
        self._unanswered: list[Need] = []
        self._followed: Counter[Line] = Counter()
        self._walks = 0
        self._probed: Probed = {}

    def follow(self, needs: Sequence[Need]) -> list[Need]:
        """From the end of the run. Gives the bytes that are read as they were before it."""
        self.ask(needs, self._replay.end)
        while self._sought:
            for block in self._next_blocks():
                sites = {each.line for each in self._sought[block]}
                common = min(self._followed[site] for site in sites) >= _MOST_BLOCKS_OF_A_LINE
                if not common and self._walks < _MOST_BLOCKS:
                    self._followed.update(sites)
                    self._walk(block)
                for each in self._sought.pop(block, ()):
                    self._mention(each)
        return self._unanswered

    def ask(self, needs: Sequence[Need], round: int) -> None:
        alike: dict[tuple[Line, Region, DataType, frozenset[Where]], list[Need]] = defaultdict(list)
        for need in needs:
            alike[need.site, need.region, need.dtype, need.users].append(need)
        for (site, region, dtype, users), parts in alike.items():
            spans = united(span for each in parts for span in each.spans)
            sure = any(each.sure for each in parts)
            writes = [each for each in self._replay.writes.get(region.buffer, ()) if each.round < round]
            for write in reversed(writes):
                access = write.access
                if access.start < spans[-1][1] and spans[0][0] < access.stop and (places := access.places_of(spans)):
                    self._sought[write.block].append(
                        _Sought(write, places, dtype, sure, Line(*access.site, region.name))
                    )
                    if not access.atomic and not (spans := without(spans, access.addresses_at(places))):
                        break
            else:
                self._before_run(Need(region, spans, dtype, site, sure=sure, users=users), writes)

    def take(self, block: BlockId, round: int) -> list[Need]:
        sought = self._sought.pop(block, [])
        if earlier := [each for each in sought if each.write.round < round]:
            self._sought[block] = earlier
        taken = [each for each in sought if each.write.round >= round]
        self._taken += taken
        return [
            Need(write.access.region, write.access.addresses_at(places), dtype, _NOWHERE, sure=sure, asked=True)
            for write, places, dtype, sure, _ in taken
        ]

    def _next_blocks(self) -> list[BlockId]:
        """Those with the latest writes. First come those with flawed values, then the two ends, where tails lie."""
        latest = {block: max(each.write.round for each in sought) for block, sought in self._sought.items()}
        blocks = sorted(block for block in latest if latest[block] == max(latest.values()))
        flawed = [block for block in blocks if any(each.sample.flaw for each in self._sought[block])]
        return list(dict.fromkeys([*flawed[:1], blocks[-1], blocks[0], *blocks]))

    def _walk(self, block: BlockId) -> None:
        self._walks += 1
        last, enough = max(each.write.round for each in self._sought[block]), Counter[int]()
        for each in self._sought[block]:
            if each.write.round == last:
                buffer = each.write.access.region.buffer
                enough[buffer] = max(enough[buffer], each.enough)
        with self._replay.recorded(block, last, enough) as recorder:
            if not Walk(recorder, block, self._story, self, self._probed).run():
                self._sought[block] += self._taken
        self._taken = []

    def _mention(self, sought: _Sought) -> None:
        """A write whose block is not followed."""
        story, site = self._story, sought.line
        known = story.has(site)
        moment = Moment(story.next_visit(), 0, 0, sought.write.block)
        story.see(site, story.name_at(site) or "write", moment, sought.sample if not known else Sample(None))
        story.unfollowed.add(sought.write.block)

    def _before_run(self, need: Need, writes: Sequence[Committed]) -> None:
        junk = _junk(self._replay.past.before[need.region.buffer], need.spans)
        unwritten = need.sure and junk is not None and junk.any()
        if unwritten and need.site != _NOWHERE:
            self._story.reads_unwritten(need.site, need.region.describe(*need.spans[0]))
        else:
            self._unanswered.append(need)
        if writes and (unwritten or need.site == _NOWHERE) and not any(each.access.atomic for each in writes):
            self._nearest(need, writes)

    def _nearest(self, need: Need, writes: Sequence[Committed]) -> None:
        """The write that ends closest below some unwritten bytes is likely the one that was meant for them."""
        address = need.spans[0][0]

        def distance(write: Committed) -> tuple[bool, int]:
            below = [address - stop for _, stop in write.access.whole if stop <= address]
            return (False, min(below)) if below else (True, write.access.start - address)

        nearest, story = min(writes, key=distance), self._story
        (above, gap), site = distance(nearest), Line(*nearest.access.site, need.region.name)
        shape, dtype = story.layout_of(need.region, need.dtype)
        edge = (address + gap if above else address - gap - 1) - need.region.start
        element = element_name(need.region.name, max(edge, 0) // dtype.size, shape)
        moment = Moment(story.next_visit(), 0, 0, nearest.block)
        story.see(site, story.name_at(site) or "write", moment, Sample(None), 0)
        reader = "the element" if need.site == _NOWHERE else f"what {need.site} reads"
        story.note(site, f"it comes nearest to {reader}, but {'starts' if above else 'stops'} at {element}")
