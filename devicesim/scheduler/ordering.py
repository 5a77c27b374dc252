"""Happens-before between blocks.

What a block knows is a vector clock over the other blocks of its launch and their pipes. It grows at each acquire: a
cross-core flag that arrives, or a poll that sees another block's write. Launches are ordered by streams and events.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..core.state.clocks import ACQUIRED, Clock
from ..core.steps import PUBLISHING, Access, AccessKind, BlockId, Step, Watch
from ..intervals import IntervalMap
from ..isa.pipes import MTE3, V
from .launch import Launch

# For each block, the last instruction of each pipe that is known to be done, and then its last copy out that a poll
# has seen, which says nothing of the copies before it. Never changed once made.
Knowledge = Mapping[BlockId, tuple[int, ...]]

_NOTHING: Knowledge = {}


class BlockAccess(NamedTuple):
    block: BlockId
    access: Access


def join(parts: Iterable[Knowledge]) -> Knowledge:
    """All that any part knows. If the first knows it all, it is returned itself, so that blocks share it."""
    first, *rest = [*parts, _NOTHING]
    joined: dict[BlockId, tuple[int, ...]] | None = None
    for part in rest:
        for block, lanes in part.items():
            known = (joined or first).get(block)
            if known is not lanes and (merged := tuple(map(max, known, lanes)) if known else lanes) != known:
                joined = joined or dict(first)
                joined[block] = merged
    return joined or first


class Ordering:
    def __init__(self, launches: Mapping[int, Launch]) -> None:
        self._launches = launches
        self._history: dict[BlockId, list[Knowledge]] = defaultdict(lambda: [_NOTHING])
        self._unindexed: dict[int, list[BlockAccess]] = defaultdict(list)
        self._writers: dict[int, IntervalMap[list[BlockAccess]]] = defaultdict(lambda: IntervalMap([], list.copy))
        self._polled: set[tuple[BlockId, int]] = set()  # the copies out that polls have seen, by number

    def release(self, block: BlockId, published: Clock, polled: int = 0) -> Knowledge:
        """What a signal or a polled write of `block` tells its receiver."""
        return {**self._history[block][published[ACQUIRED]], block: (*published[:ACQUIRED], polled)}

    def acquire(self, block: BlockId, news: Knowledge) -> None:
        history = self._history[block]
        history.append(join([news, history[-1]]))

    def known_to(self, block: BlockId, acquired: int = -1) -> Knowledge:
        """After so many acquires; by default, now."""
        return self._history[block][acquired]

    def poll(self, block: BlockId, watch: Watch) -> None:
        """The block has read these bytes as committed so far, and acquires from those who wrote them."""
        writers = self._last_writers(watch.buffer)
        first, last = writers.cover(watch.start, watch.stop)
        seen = {id(each): each for segment in writers.values[first:last] for each in segment}
        news: list[Knowledge] = []
        for writer, access in sorted(seen.values(), key=lambda each: -len(self.known_to(each.block))):
            # In a chain of fenced atomics, the one that knows most tells of the others.
            if access.pipe == V and news and (lanes := news[0].get(writer)) and lanes[V] >= access.number:
                continue
            number = access.number if access.pipe == MTE3 else 0
            self._polled.add((writer, number))
            news.append(self.release(writer, access.published, number))
        self.acquire(block, join(news))

    def committed(self, step: Step) -> None:
        for access in step.accesses:
            if access.kind in PUBLISHING:
                self._unindexed[access.region.buffer].append(BlockAccess(step.block, access))

    def before(self, earlier: BlockAccess, later: BlockAccess) -> bool:
        """Whether `earlier`, of another block, is certain to be done when `later` begins."""
        block, other = later.block, earlier.block
        if block.launch != other.launch and self._launches[block.launch].follows(self._launches[other.launch]):
            return True
        lanes = self._history[block][later.access.acquired].get(other)
        if lanes is None:
            return False
        pipe, number = earlier.access.pipe, earlier.access.number
        return lanes[pipe] >= number or (pipe == MTE3 and lanes[-1] >= number and (other, number) in self._polled)

    def known_done(self, other: BlockId, pipe: int, later: BlockAccess) -> int:
        """The last instruction of another block's pipe that is certain to be done when `later` begins."""
        lanes = self._history[later.block][later.access.acquired].get(other)
        return lanes[pipe] if lanes else 0

    def _last_writers(self, buffer: int) -> IntervalMap[list[BlockAccess]]:
        # Built only for buffers that are polled, which few are.
        writers = self._writers[buffer]
        for each in self._unindexed.pop(buffer, []):
            for span in each.access.spans:
                first, last = writers.cover(*span)
                if each.access.kind is AccessKind.ATOMIC:
                    for segment in writers.values[first:last]:
                        segment[:] = [*(other for other in segment if other.block != each.block), each]
                else:
                    writers.replace(first, last, [each])
        return writers
