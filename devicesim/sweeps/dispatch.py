"""Feeding a pool: batches sized by how long cases take, admission by memory, time limits, and workers that die."""

import math
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ..host.result import Status
from ..limits import time_limit
from .jobs import out_of_time, without_run
from .workers import BATCH_SECONDS, Done, LocalPool, Pool, Task

CRASHES_ALLOWED = 3
_BATCH_TARGET = 0.25  # seconds: long enough that a message costs little beside it
_LARGEST_BATCH = 256
_BATCH_ELEMENTS = 1 << 20
_GRACE_SECONDS = 30  # beyond the limit that a worker enforces itself; it includes the worker's start
_POLL_SECONDS = 0.25


@dataclass(frozen=True)
class _Batch:
    tasks: list[Task]
    started: float

    @property
    def memory(self) -> int:
        return max(task.job.memory for task in self.tasks)


class Dispatcher:
    def __init__(self, pool: Pool, time_limit: float) -> None:
        self._pool = pool
        self._time_limit = time_limit
        self._batch_size = 1
        self._running: dict[int, _Batch] = {}
        self._returned: deque[Task] = deque()
        self._suspects: Counter[int] = Counter()  # tasks that must run alone, and how often each has died so

    def run(self, tasks: Iterable[Task], deadline: float = math.inf) -> Iterator[list[Done]]:
        """Results as they arrive, each task's once. At the deadline the rest are dropped."""
        source = iter(tasks)
        return self._run(lambda worker: self._next_batch(source), lambda: deadline, stops_builds=False)

    def run_chosen(self, take: Callable[[int], Task | None], deadline: Callable[[], float]) -> Iterator[list[Done]]:
        """The same, but `take` chooses one task for each worker that comes free. It may have more later."""

        def next_batch(worker: int) -> list[Task]:
            task = self._returned.popleft() if self._returned else take(worker)
            return [task] if task else []

        return self._run(next_batch, deadline, stops_builds=True)

    def _run(
        self, next_batch: Callable[[int], list[Task]], deadline: Callable[[], float], stops_builds: bool
    ) -> Iterator[list[Done]]:
        while time.monotonic() < deadline():
            self._fill(next_batch)
            if not self._running:
                return
            finished = []
            # A pool in this process runs its batch now, so only a signal can stop that at the deadline.
            left = deadline() - time.monotonic() + _POLL_SECONDS if isinstance(self._pool, LocalPool) else math.inf
            with time_limit(left, counts_all=stops_builds):
                finished = self._pool.finished(_POLL_SECONDS)
            for worker, outcome in finished:
                batch = self._running.pop(worker)
                yield self._lost(batch, outcome) if isinstance(outcome, str) else self._ended(batch, outcome)
            for worker, batch in list(self._running.items()):
                allowed = self._time_limit + batch.tasks[0].seconds + BATCH_SECONDS + _GRACE_SECONDS
                if time.monotonic() - batch.started - self._pool.waited(worker) > allowed:
                    self._pool.kill(worker)
                    yield self._lost(self._running.pop(worker), None)
        for worker in self._running:
            self._pool.kill(worker)
        self._running.clear()
        self._returned.clear()

    def _fill(self, next_batch: Callable[[int], list[Task]]) -> None:
        for worker in range(self._pool.size):
            if worker in self._running:
                continue
            if not (tasks := next_batch(worker)):
                return
            host, batch = self._pool.machine(worker), _Batch(tasks, time.monotonic())
            used = sum(each.memory for other, each in self._running.items() if self._pool.machine(other) == host)
            if used and used + batch.memory > host.memory:
                # It waits at the front, so that smaller cases cannot keep it out for ever.
                self._returned.extendleft(reversed(tasks))
            else:
                self._running[worker] = batch
                self._pool.start(worker, tasks)

    def _next_batch(self, source: Iterator[Task]) -> list[Task]:
        tasks: list[Task] = []
        elements = 0
        while len(tasks) < self._batch_size and (
            task := self._returned.popleft() if self._returned else next(source, None)
        ):
            alone = task.number in self._suspects or task.failure is not None
            elements += task.job.elements
            if tasks and (alone or elements > _BATCH_ELEMENTS):
                self._returned.appendleft(task)
                break
            tasks.append(task)
            if alone:
                break
        return tasks

    def _ended(self, batch: _Batch, done: list[Done]) -> list[Done]:
        self._returned.extendleft(reversed(batch.tasks[len(done) :]))
        seconds = max(time.monotonic() - batch.started, 1e-6)
        self._batch_size = max(1, min(int(_BATCH_TARGET * len(done) / seconds), 2 * self._batch_size, _LARGEST_BATCH))
        for each in done:
            self._suspects.pop(each.number, None)
        return done

    def _lost(self, batch: _Batch, reason: str | None) -> list[Done]:
        """The worker died, or with no `reason` was killed for taking too long. Only a lone case is to blame."""
        task, alone = batch.tasks[0], len(batch.tasks) == 1
        for each in batch.tasks:
            self._suspects[each.number] += alone
        if not alone or (reason and self._suspects[task.number] < CRASHES_ALLOWED):
            self._returned.extendleft(reversed(batch.tasks))
            return []
        del self._suspects[task.number]
        if task.failure is not None:
            return [Done(task.number, task.job, task.failure)]
        if reason is None:
            return [Done(task.number, None, out_of_time(task.job, self._time_limit))]
        message = f"it crashed its worker each of {CRASHES_ALLOWED} times: {reason}"
        return [Done(task.number, None, without_run(task.job, Status.UNSUPPORTED, message, aborted=True))]
