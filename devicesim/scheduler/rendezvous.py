"""The cross-core flags of one launch: who must set each, and whose counter then gains 1."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable
from typing import Final, NamedTuple

from ..core.state.clocks import CYCLE
from ..core.state.cross_core import FLAG_IDS
from ..core.steps import BlockId, Scope, Signal
from ..findings import Where
from .launch import Launch
from .ordering import Knowledge, join

COUNTER_LIMIT: Final = 15


class Token(NamedTuple):
    """One count of a flag, and what its setters had done."""

    knowledge: Knowledge
    cycle: int
    site: Where


class _Meeting(NamedTuple):
    key: Hashable
    senders: int
    receivers: Iterable[BlockId]
    flag: int


class Rendezvous:
    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._arrived: dict[Hashable, dict[BlockId, deque[Token]]] = defaultdict(dict)
        self.counters: dict[tuple[BlockId, int], deque[Token]] = defaultdict(deque)
        self.taken: Counter[tuple[BlockId, int]] = Counter()

    def signal(self, block: BlockId, signal: Signal, knowledge: Knowledge) -> int:
        """Record a set. Returns the highest counter that it raised, or 0."""
        meeting = self._meeting(block, signal)
        arrived = self._arrived[signal.scope, signal.flag, meeting.key]
        arrived.setdefault(block, deque()).append(Token(knowledge, signal.published[CYCLE], signal.site))
        if len(arrived) < meeting.senders:
            return 0
        tokens = [queue.popleft() for queue in arrived.values()]
        for sender in [sender for sender, queue in arrived.items() if not queue]:
            del arrived[sender]
        token = Token(join(each.knowledge for each in tokens), max(each.cycle for each in tokens), signal.site)
        counters = [self.counters[receiver, meeting.flag] for receiver in meeting.receivers]
        for counter in counters:
            counter.append(token)
        return max(map(len, counters), default=0)

    def take(self, block: BlockId, flag: int) -> Token | None:
        counter = self.counters.get((block, flag))
        if not counter:
            return None
        self.taken[block, flag] += 1
        return counter.popleft()

    def _meeting(self, block: BlockId, signal: Signal) -> _Meeting:
        launch, flag = self._launch, signal.flag
        peers = launch.kernel.block_dim * (1 if block.cube else launch.group.vector)
        if signal.scope is Scope.ALL:
            return _Meeting(block.cube, peers, (block._replace(number=number) for number in range(peers)), flag)
        if signal.scope is Scope.NEXT_BLOCK:
            return _Meeting(block, 1, [block._replace(number=(block.number + 1) % peers)], flag)
        group = launch.group_of(block)
        same = [each for each in launch.blocks_of(group) if each.cube == block.cube]
        others = [each for each in launch.blocks_of(group) if each.cube != block.cube]
        if signal.scope is not Scope.PEER:
            receivers = same if signal.scope is Scope.VECTOR_PAIR else others
            return _Meeting((group, block.cube), len(same), receivers, flag)
        # On the cube core, the first 16 ids mean its first vector core and the next 16 its second.
        if block.cube:
            second = flag // FLAG_IDS % 2
            return _Meeting(block, 1, [others[second]], flag - second * FLAG_IDS)
        return _Meeting(block, 1, others, flag + same.index(block) * FLAG_IDS)
