"""Which bytes a race makes doubtful: what the reader gets, or what two writers do not agree on."""

from collections import defaultdict, deque
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from ..core.operands import addresses_of, first_overlap, within
from ..core.scattered import rows_of
from ..core.state.allocation import DEFINED, DOUBTED
from ..core.steps import READS, AccessKind, Step
from ..core.trials import EVER, Suspect
from ..dtypes import Array
from ..isa.pipes import S
from ..scheduler.ordering import BlockAccess
from ..scheduler.state import RunContext

_MOST_OVERTAKEN = 256  # for each buffer


class _Contest(NamedTuple):
    """Bytes that the step writes, and another block's write may land on afterwards."""

    key: Hashable
    buffer: int
    addresses: Array
    rival: Array  # their values before the step
    unsure: Array | bool  # where equal values prove nothing


class RaceOutcomes:
    def __init__(self, run: RunContext) -> None:
        self._run = run
        self._seen: set[Hashable] = set()  # in this step
        self._contests: list[_Contest] = []
        # Writes that a later one did not wait for. They may as well land after the one after that.
        self._overtaken: dict[int, deque[tuple[Hashable, BlockAccess]]] = defaultdict(
            lambda: deque(maxlen=_MOST_OVERTAKEN)
        )

    def either_order(self, key: Hashable, earlier: BlockAccess, later: BlockAccess) -> None:
        """The step of `later` is about to be committed."""
        run = self._run
        if (key, id(earlier.access), id(later.access)) in self._seen or (run.trial and key not in run.trial.keys):
            return
        self._seen.add((key, id(earlier.access), id(later.access)))
        run.evidence.met.add(key)
        if earlier.access.kind in READS or later.access.kind in READS:
            run.evidence.suspects.append(self._suspect(key, earlier, later))
        elif run.trial:
            self._overtaken[later.access.region.buffer].append((key, earlier))
            self._contest(key, earlier, later)

    def check_overtaken(self, later: BlockAccess) -> None:
        if later.access.kind is AccessKind.WRITE:
            for key, earlier in self._overtaken.get(later.access.region.buffer, ()):
                if earlier.block != later.block and not self._run.ordering.before(earlier, later):
                    self._contest(key, earlier, later)

    def committed(self, step: Step) -> None:
        written: dict[int, Array] = {}
        for key, number, addresses, rival, unsure in self._contests:
            buffer = self._run.memory.buffers[number]
            if number not in written:
                written[number] = np.zeros(len(buffer.data), np.uint8)
                for write in (each for each in step.writes if each.buffer == number):
                    write.bursts.put(written[number], write.start, 1)
            if buffer.state is None:
                buffer.state = np.zeros(len(buffer.data), np.uint8)
            if not written[number][addresses].all():  # they are in a data cache, to land at any time
                self._run.evidence.lost.add(key)
                continue
            differs = unsure | (buffer.data[addresses] != rival) | (buffer.state[addresses] != DEFINED)
            buffer.state[addresses[differs]] = DOUBTED
        self._contests.clear()
        self._seen.clear()

    def _suspect(self, key: Hashable, earlier: BlockAccess, later: BlockAccess) -> Suspect:
        """The last read of a pipe stands for those before it. Compiled code does not number scalar ones alike twice."""
        (block, read), (_, write) = (earlier, later) if earlier.access.kind in READS else (later, earlier)
        site = read.site if read is later.access else None
        after = 0 if site or read.pipe == S else self._run.ordering.known_done(block, read.pipe, later)
        last = EVER if read.pipe == S else read.number
        return Suspect(key, block, read.region.buffer, read.pipe, after, last, rows_of(write.spans), site)

    def _contest(self, key: Hashable, earlier: BlockAccess, later: BlockAccess) -> None:
        theirs, ours = rows_of(earlier.access.spans), rows_of(later.access.spans)
        atomic = AccessKind.ATOMIC in (earlier.access.kind, later.access.kind)
        alike = (key, id(later.access), atomic, theirs.tobytes())
        if alike in self._seen or not first_overlap(ours, theirs):
            return
        self._seen.add(alike)
        addresses = addresses_of(np.clip(ours, theirs[0, 0], theirs[-1, 1]))
        addresses, number = addresses[within(addresses, theirs)], later.access.region.buffer
        buffer = self._run.memory.buffers[number]
        unsure = atomic or (buffer.state is not None and buffer.state[addresses] != DEFINED)
        self._contests.append(_Contest(key, number, addresses, buffer.data[addresses], unsure))
