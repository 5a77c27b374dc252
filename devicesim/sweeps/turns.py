"""The order of a tree's jobs: the operators take turns, so that a budget that runs out has been spent on all.

A first turn lasts until the operator has one verdict. Later ones share the time that is left. A worker stays with its
operator for a turn, so that workers seldom wait for the same build; with no other left, they join each other.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from ..host.result import Status
from ..report.as_json import Document
from .jobs import Step
from .ordering import CheapestFirst
from .store import Store, span_of
from .workers import Done, Task

_FIRST_TRIES = 6
_SHORTEST_TURN = 5.0  # seconds: taking up an operator again costs a part of one
_SURVEY_SECONDS = 300.0  # beyond the limit of a case, before its worker is taken for stuck


@dataclass
class _Turn:
    span: range
    ends: float | None  # None for a first turn
    tries: int = 0
    order: CheapestFirst = field(default_factory=lambda: CheapestFirst([]))
    tasks: Iterator[Task] = field(default_factory=lambda: iter(()))

    @property
    def is_over(self) -> bool:
        return self.tries >= _FIRST_TRIES if self.ends is None else time.monotonic() > self.ends


def _worth(result: Document) -> int:
    """In tries. A first turn goes on if the golden has raised an error, since it may take the next case."""
    if result["status"] not in (Status.CLEAN, Status.FINDINGS):
        return int(result["status"] != Status.SKIPPED)
    objected = not result["compared"] and any(" raised " in each for each in result["notes"])
    return 1 if objected else _FIRST_TRIES


class Turns:
    def __init__(self, store: Store, spans: Iterable[range], workers: int, deadline: Callable[[], float]) -> None:
        """Each span has the numbers of one operator's jobs."""
        self._store, self._workers, self._deadline = store, workers, deadline
        self._waiting = deque(spans)
        self._fresh = set(self._waiting)
        self._turns: dict[int, _Turn] = {}
        self._out: set[int] = set()  # the jobs that workers have

    @property
    def has_first_turns(self) -> bool:
        """Whether some operator has yet to end its first."""
        return bool(self._fresh) or any(each.ends is None and not each.is_over for each in self._turns.values())

    def take(self, worker: int) -> Task | None:
        turn = self._turns.pop(worker, None)
        if turn and turn.is_over and self._waiting:
            if all(other is not turn for other in self._turns.values()):
                self._waiting.append(turn.span)
            turn = None
        for each in self._candidates(turn):
            if task := next(each.tasks, None):
                self._turns[worker] = each
                self._out.add(task.number)
                return task
        return None

    def learn(self, done: Done) -> None:
        """Call it once the store has the result."""
        self._out.discard(done.number)
        span = span_of(done.number)
        turn = next((each for each in self._turns.values() if each.span == span), None)
        if turn is None:
            self._waiting += [span] * (done.planned is not None and span not in self._waiting)
        elif done.planned is not None:
            self._load(turn)
        elif not done.result.get("audit"):
            turn.order.learn(done)
            turn.tries += _worth(done.result)

    def forget_dropped(self, span: range) -> None:
        """Call it when the store has lost some of that operator's pending jobs."""
        for turn in (each for each in self._turns.values() if each.span == span):
            self._load(turn)

    def _candidates(self, own: _Turn | None) -> Iterator[_Turn]:
        yield from filter(None, [own])
        while self._waiting:
            yield self._begin(self._waiting.popleft())
        yield from list(self._turns.values())

    def _begin(self, span: range) -> _Turn:
        now = time.monotonic()
        share = (self._deadline() - now) * min(1, self._workers / (len(self._waiting) + self._workers))
        turn = _Turn(span, None if span in self._fresh else now + max(share, _SHORTEST_TURN))
        self._fresh.discard(span)
        self._load(turn)
        return turn

    def _load(self, turn: _Turn) -> None:
        jobs = [(number, job) for number, job in self._store.pending(turn.span) if number not in self._out]
        audits, surveys = (
            [Task(number, job, seconds=_SURVEY_SECONDS) for number, job in jobs if job.step == step]
            for step in (Step.AUDIT, Step.SURVEY)
        )
        turn.order = CheapestFirst([Task(number, job) for number, job in jobs if job.step == Step.CASE])
        # The next chip's builds can wait for a first verdict, unless no other operator does.
        patient = turn.ends is None and bool(self._waiting)
        parts = (audits, turn.order, surveys) if patient else (audits, surveys, turn.order)
        turn.tasks = (task for part in parts for task in part)
