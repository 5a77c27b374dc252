"""The order in which boundary shapes are run, so that a budget that runs out has been spent on the cheap ones.

Only a run can tell that a long row is cheap and as many rows are dear. A case costs at most what a finished one did,
times the factor by which each axis is longer, and the case with the least such bound is next.
A compiled case costs much the same over a wide range of sizes, but the first of each kernel pays for a build.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ..cases.case import MAX_RANK
from ..dtypes import Array
from ..host.result import Status
from .jobs import SMALL, Job
from .validity import is_doubted
from .workers import Done, Task

# In seconds, until runs tell better.
_A_BUILD, _A_CASE, _AN_ELEMENT = 4.0, 0.25, 1.5e-6
_PRIOR_ELEMENTS = 1e5  # as if that many had been timed
_AFTER_A_REFUSAL = 100  # ranks
_DOUBTED = 2  # ranks, each time that a guess has made warnings of errors


def _sizes(job: Job) -> list[int]:
    shape: list[int] = max((each["shape"] for each in job.case["inputs"]), key=math.prod, default=[])
    return [*[1] * (MAX_RANK - len(shape)), *(max(1, length) for length in shape[:MAX_RANK]), job.streams]


def _numbered(labels: Sequence[str]) -> Array:
    return np.unique(labels, return_inverse=True)[1]


class _Compiled:
    """What each case will cost, from the times of the others of its build and its operator."""

    def __init__(self, jobs: Sequence[Job], operators: Array) -> None:
        self._operators = operators
        self._builds = _numbered([f"{job.operator} {job.soc} {job.build}" for job in jobs])
        self._chips = _numbered([f"{job.operator} {job.soc}" for job in jobs])
        self._ranks = np.array([job.rank for job in jobs])
        self._elements = np.array([job.elements * job.streams for job in jobs], np.float64)
        self._building = np.full(len(jobs), _A_BUILD)
        self._head_start = np.zeros(len(jobs))
        self._least = np.full(len(jobs), np.inf)
        self._timed_elements = np.full(len(jobs), _PRIOR_ELEMENTS)
        self._timed_seconds = self._timed_elements * _AN_ELEMENT

    def costs(self) -> Array:
        running = self._elements * self._timed_seconds / self._timed_elements
        fixed = np.where(self._least < np.inf, np.maximum(self._least, _A_CASE), _A_CASE)
        return np.asarray(np.log2(self._building + fixed + running) - self._head_start)

    def refused(self, place: int) -> None:
        """A kernel that has run no case and refused one waits for all the others."""
        if self._building[place]:
            self._head_start[self._builds == self._builds[place]] -= _AFTER_A_REFUSAL

    def learn(self, place: int, seconds: float, cut_short: bool) -> None:
        alike, kin = self._builds == self._builds[place], self._operators == self._operators[place]
        if first := self._building[place] > 0:
            waiting = kin & (self._building > 0) & (not cut_short)
            self._building[waiting] = (self._building[waiting] + seconds) / 2
            self._building[alike] = 0
            self._head_start[alike] = self._ranks[alike].min()  # that much of their ranks was for the build
        if cut_short or not first:
            weights = np.where(alike, 1, kin / 4)
            self._timed_seconds += weights * max(0, seconds - min(self._least[place], 2 * _A_CASE))
            self._timed_elements += weights * self._elements[place]
            if self._elements[place] <= SMALL:
                if cut_short:  # the chip's other kernels are as a rule written alike
                    self._least[(self._chips == self._chips[place]) & (self._least == np.inf)] = seconds
                self._least[alike] = min(self._least[place], seconds)


class CheapestFirst:
    """Each rank counts as twice the cost. In Python, rank 0 comes first whatever it costs: it is the first of a key."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        jobs = [task.job for task in tasks]
        self._tasks = tasks
        self._places = {task.number: place for place, task in enumerate(tasks)}
        self._operators = _numbered([job.operator for job in jobs])
        # All figures are logarithms. Until a case of its operator has run, an element counts as a second.
        self._sizes = np.log2([_sizes(job) for job in jobs]).reshape(len(jobs), MAX_RANK + 1)
        self._bounds = self._sizes.sum(axis=1)
        self._ranks = np.array([job.rank if job.rank or job.build else -1000 for job in jobs], np.float64)
        self._is_compiled = np.array([bool(job.build) for job in jobs])
        self._compiled = _Compiled(jobs, self._operators)

    def __iter__(self) -> Iterator[Task]:
        for _ in self._tasks:
            place = int((np.where(self._is_compiled, self._compiled.costs(), self._bounds) + self._ranks).argmin())
            self._ranks[place] = np.inf
            yield self._tasks[place]

    def learn(self, done: Done) -> None:
        place = self._places.get(done.number)
        if place is None or not done.seconds:
            return
        if not (done.result["launches"] or done.result.get("cut_short")):
            if self._is_compiled[place] and done.result["status"] != Status.SKIPPED:
                self._compiled.refused(place)
            return
        alike, job = np.flatnonzero(self._operators == self._operators[place]), self._tasks[place].job
        if job.build:
            self._compiled.learn(place, done.seconds, "cut_short" in done.result)
        else:
            longer = np.maximum(self._sizes[alike] - self._sizes[place], 0).sum(axis=1)
            self._bounds[alike] = np.minimum(self._bounds[alike], math.log2(done.seconds) + longer)
        if job.guesses and is_doubted(done.result):
            self._ranks[[at for at in alike.tolist() if {*job.guesses} <= {*self._tasks[at].job.guesses}]] += _DOUBTED
