"""Running launches again: all together to learn who has written what, and then one block at a time, with a record."""

import contextlib
import functools
import io
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.core import Suspend
from ..core.operands import Region
from ..core.state.allocation import Storage
from ..core.steps import BlockId, Kernel, Pause, Step, StepRequest, Write
from ..dtypes import uint8
from ..exits import instead_of_exit
from ..findings import FindingLog
from ..scheduler.block_runner import BlockRunner
from ..scheduler.engine import Engine, Runner
from ..scheduler.memory import GlobalMemory
from ..scheduler.ordering import Ordering
from ..scheduler.scheduler import Scheduler
from ..scheduler.state import LaunchObserver, RunContext
from ..scheduler.strategies.recorded import Following
from .accesses import Access
from .past import PastRun
from .recorded_core import RecordedCore
from .recorder import Enough, Recorder


class Committed(NamedTuple):
    """A write to global memory. Its data is kept only if the launches may read it."""

    block: BlockId
    round: int
    access: Access
    before: int  # the bytes that its step had written to the buffer by then
    length: int
    write: Write | None


class _Rounds:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self.count = 0
        self.requests: dict[BlockId, dict[int, StepRequest]] = defaultdict(dict)  # by round

    def run_round(self, requests: Sequence[StepRequest]) -> list[Step]:
        self.count += 1
        for request in requests:
            self.requests[request.block][self.count] = request
        return self._runner.run_round(requests)


class Replay:
    def __init__(self, past: PastRun, engine: Engine) -> None:
        """It runs the launches again, with no checkers."""
        self.past = past
        launches = {each.number: replace(each, kernel=replace(each.kernel, observers=())) for each in past.launches}
        self.kernels = {number: each.kernel for number, each in launches.items()}
        self.writes: dict[int, list[Committed]] = defaultdict(list)  # by buffer, in their order
        self.memory = GlobalMemory()  # as the launches leave it
        self.memory.buffers = {number: each.copy() for number, each in past.before.items()}
        context = RunContext(launches, self.memory, Ordering(launches), FindingLog(), repeated=True)
        kernel = past.launches[0].kernel
        with _quietly(), engine.runner(self.memory, self.kernels) as runner:
            self._rounds = _Rounds(runner)
            strategy, log = Following(kernel.seed, past.choices), functools.partial(_Log, self)
            self.failure = Scheduler(kernel.chip, context, self._rounds, strategy, [log]).run().failure
        self.end = self._rounds.count + 1  # as a round

    def add(self, step: Step) -> None:
        written: Counter[int] = Counter()
        for write in step.writes:
            kept, shape = write.buffer in self.past.reread, write.bursts
            region, stop = Region("", 0, 0, write.buffer), write.start + shape.extent
            access = Access(region, write.start, stop, write.shape, write.site, uint8, atomic=write.atomic is not None)
            if kept:
                access.data = np.frombuffer(write.data, np.uint8)
                access.junk = None if write.junk is None else np.frombuffer(write.junk, np.uint8) != 0
            before, length = written[write.buffer], len(write.data)
            self.writes[write.buffer].append(
                Committed(step.block, self._rounds.count, access, before, length, write if kept else None)
            )
            written[write.buffer] += length

    @contextlib.contextmanager
    def recorded(self, block: BlockId, last_round: int, enough: Mapping[int, int]) -> Iterator[Recorder]:
        """The block alone, until it has written `enough` in `last_round`. The others' writes come from the log."""
        memory, recorders = GlobalMemory(), list[Recorder]()
        memory.buffers = dict(self.past.before)
        others: dict[int, list[Write]] = defaultdict(list)  # by round
        for number in self.past.reread:
            memory.buffers[number] = memory.buffers[number].copy()
            for each in self.writes[number]:
                if each.round < last_round and each.write:
                    others[each.round].append(each.write)

        def make_core(kernel: Kernel, block: BlockId, storage: Storage, suspend: Suspend) -> RecordedCore:
            core = RecordedCore(kernel, block, storage, suspend, Enough(last_round, enough))
            core.recorder.round = now
            recorders.append(core.recorder)
            return core

        runner, requests = BlockRunner(memory, make_core), self._rounds.requests[block]
        runner.kernels.update(self.kernels)
        with _quietly(), instead_of_exit(), contextlib.closing(runner):
            for now in sorted({*others, *(each for each in requests if each <= last_round)}):
                if now in requests:
                    for recorder in recorders:
                        recorder.round = now
                    if runner.run_round([requests[now]])[0].stop.reason in (Pause.ENDED, Pause.HALTED):
                        break
                for write in others.get(now, ()):
                    memory.commit(write)
            recorders[0].finish()
            yield recorders[0]


class _Log(LaunchObserver):
    def __init__(self, replay: Replay, run: RunContext) -> None:
        super().__init__(run)
        self._replay = replay

    def committed(self, step: Step) -> None:
        self._replay.add(step)


def _quietly() -> contextlib.AbstractContextManager[object]:
    """A Python kernel may call print."""
    return contextlib.redirect_stdout(io.StringIO())
