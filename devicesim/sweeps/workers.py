"""What runs a sweep's jobs: the interface to a pool, what a worker does, and the pool of one in this process."""

import sys
import time
from collections.abc import Hashable, Sequence
from typing import NamedTuple, Protocol

from ..dependencies import Aspect, Dependencies, recording
from ..errors import own_fault
from ..host.result import Status
from ..operators.budget import bytes_available
from ..report.as_json import Document
from .jobs import Context, Job, JobRunner, Planned, Step, without_run
from .shrinking import shrink
from .surveys import audited, forget_sources, survey

BATCH_SECONDS = 1.0  # a worker hands back the rest of a batch that has taken this long


class Task(NamedTuple):
    """A job to run; or with `failure`, its result, to shrink for at most `seconds`."""

    number: int
    job: Job
    failure: Document | None = None
    seconds: float = 0


class Done(NamedTuple):
    number: int
    job: Job | None  # the smaller one, from shrinking
    result: Document
    seconds: float = 0  # that the run took
    read: Dependencies | None = None  # what the worker and its builds looked at for it
    planned: list[Planned] | None = None  # from a survey, which has no result of its own


class Worker:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._runner = JobRunner(context)

    def work(self, tasks: Sequence[Task]) -> list[Done]:
        """Does the first task, and as many more as time allows."""
        done, started = [], time.monotonic()
        for task in tasks:
            before = time.monotonic()
            with recording() as seen:
                outcome = self._contained(task)
            # A Python file that came by value is absent only from this machine.
            read = {fact: state for fact, state in seen.items() if state or fact.aspect is not Aspect.CONTENT}
            done.append(outcome._replace(seconds=time.monotonic() - before, read=Dependencies(read) or None))
            if time.monotonic() - started > BATCH_SECONDS:
                break
        return done

    def _contained(self, task: Task) -> Done:
        """A fault of our own in one operator of a tree must not stop the others."""
        try:
            return self._do(task)
        except Exception as error:
            if not self._context.directories or sys.flags.dev_mode:
                raise
            result = without_run(task.job, Status.UNSUPPORTED, str(own_fault(error)), aborted=True)
            return Done(task.number, task.job, task.failure or result)

    def _do(self, task: Task) -> Done:
        if task.failure is not None:
            return Done(task.number, *shrink(self._runner, task.job, task.failure, task.seconds))
        if task.job.step == Step.SURVEY:
            return Done(task.number, None, {}, planned=survey(self._runner, self._context, task.job))
        audit = task.job.step == Step.AUDIT
        return Done(task.number, None, audited(self._context, task.job) if audit else self._runner.run(task.job))


class Machine(NamedTuple):
    """The machine that a worker is on."""

    name: Hashable
    memory: int  # that its workers may use together


class Pool(Protocol):
    """Workers are numbered from 0, and each has at most one batch. One that dies or is killed is replaced."""

    size: int

    def machine(self, worker: int) -> Machine: ...

    def start(self, worker: int, tasks: Sequence[Task]) -> None: ...

    def finished(self, timeout: float) -> list[tuple[int, list[Done] | str]]:
        """The workers that have ended their batches, each with what it did, or with why it died."""
        ...

    def waited(self, worker: int) -> float:
        """The seconds that its batch has spent waiting for builds."""
        ...

    def release(self, operator: str) -> None:
        """Its builds are no longer needed."""

    def kill(self, worker: int) -> None: ...

    def close(self) -> None: ...


class PoolProvider(Protocol):
    """What an engine's provider adds if it can run a sweep."""

    def pool(self, context: Context, workers: int | None, address: str | None) -> Pool: ...


class LocalPool:
    """A case that crashes takes the sweep with it; --resume then goes on."""

    size = 1

    def __init__(self, context: Context) -> None:
        self._worker = Worker(context)
        self._machine = Machine("", bytes_available())
        self._tasks: Sequence[Task] = ()

    def machine(self, worker: int) -> Machine:
        return self._machine

    def start(self, worker: int, tasks: Sequence[Task]) -> None:
        self._tasks = tasks

    def finished(self, timeout: float) -> list[tuple[int, list[Done] | str]]:
        return [(0, self._worker.work(self._tasks[:1]))]  # one at a time, so that a stop loses no result

    def waited(self, worker: int) -> float:
        return 0

    def release(self, operator: str) -> None:
        """Its worker keeps only the latest operators."""

    def kill(self, worker: int) -> None:
        """Its batches end before `finished` returns."""

    def close(self) -> None:
        forget_sources()
