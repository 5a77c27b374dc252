"""Running launches: once for the result, and again as often as it takes to weigh the findings or to stop a debugger."""

import contextlib
import functools
import io
from collections.abc import Callable, Sequence
from dataclasses import replace

from ..chips import Chip
from ..core.trials import Trial
from ..explanations.past import History
from ..findings import FindingLog
from ..scheduler.engine import Engine
from ..scheduler.launch import Launch
from ..scheduler.memory import GlobalMemory
from ..scheduler.ordering import Ordering
from ..scheduler.scheduler import Outcome, Scheduler
from ..scheduler.state import LaunchObserver, RunContext
from ..scheduler.strategies.base import Strategy
from ..scheduler.strategies.recorded import Following, Recording
from .debugging import debugger
from .severity import Run, weigh


class Executor:
    def __init__(
        self,
        chip: Chip,
        seed: int,
        engine: Engine,
        memory: GlobalMemory,
        strategy: Recording,
        checks: Sequence[Callable[[RunContext], LaunchObserver]],
        history: History,
    ) -> None:
        self._chip = chip
        self._seed = seed
        self._engine = engine
        self._memory = memory
        self._strategy = strategy
        self.checks = checks
        self._history = history

    def run(self, launches: Sequence[Launch], findings: FindingLog) -> Outcome:
        """The findings are added once they are weighed, or if the run is cut short."""
        log, chosen = FindingLog(), len(self._strategy.choices)
        self._history.begin(launches, self._memory)
        try:
            first = self._run_that_counts(launches, log)
            self._history.end(first.outcome.originals, self._strategy.choices[chosen:])
            repeat = functools.partial(self._repeat, first, self._strategy.choices[chosen:])
            weigh(first, repeat)
            if attached := debugger():
                attached.stop_at_first_error(first, lambda: repeat(None))
        finally:
            findings.add_all(log)
        return first.outcome

    def _run_that_counts(self, launches: Sequence[Launch], log: FindingLog) -> Run:
        if not (attached := debugger()):
            return self._schedule(launches, self._memory, log, self._strategy)
        # The user may look at an output too, before it is written.
        before = self._memory.copy({region.buffer for each in launches for region in each.kernel.tensors}, {})
        with attached.counting():
            context, outcome = self._schedule(launches, self._memory, log, self._strategy)
        return Run(context, replace(outcome, originals=before.buffers))

    def _repeat(self, first: Run, choices: Sequence[int], trial: Trial | None) -> Run:
        """The same launches under the same schedule, on memory of their own."""
        launches = [replace(each, kernel=replace(each.kernel, trial=trial)) for each in first.context.launches.values()]
        buffers = {region.buffer for launch in launches for region in launch.kernel.tensors}
        memory = self._memory.copy(buffers, first.outcome.originals)
        with contextlib.redirect_stdout(io.StringIO()):  # a Python kernel may call print
            return self._schedule(launches, memory, FindingLog(), Following(self._seed, choices), trial)

    def _schedule(
        self,
        launches: Sequence[Launch],
        memory: GlobalMemory,
        log: FindingLog,
        strategy: Strategy,
        trial: Trial | None = None,
    ) -> Run:
        by_number = {launch.number: launch for launch in launches}
        context = RunContext(by_number, memory, Ordering(by_number), log, trial, repeated=trial is not None)
        with self._engine.runner(memory, {launch.number: launch.kernel for launch in launches}) as runner:
            return Run(context, Scheduler(self._chip, context, runner, strategy, self.checks).run())
