"""The order in which boundary shapes are run, so that a budget that runs out has been spent on the cheap ones.

Only a run can tell that a long row is cheap and as many rows are dear. A case costs at most what a finished one did,
times the factor by which each axis is longer, and the case with the least such bound is next.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ..cases.case import MAX_RANK
from .jobs import Job
from .workers import Done, Task

_IN_A_BUILD = 0.2


def _sizes(job: Job) -> list[int]:
    shape: list[int] = max((each["shape"] for each in job.case["inputs"]), key=math.prod, default=[])
    return [*[1] * (MAX_RANK - len(shape)), *(max(1, length) for length in shape[:MAX_RANK]), job.streams]


class CheapestFirst:
    """Rank 0, the first case of each key, comes first. After that, each rank counts as twice the cost.

    But once a kernel has been built, its other cases get as long as that took, before the next build is paid for.
    """

    def __init__(self, tasks: Sequence[Task]) -> None:
        self._tasks = tasks
        self._places = {task.number: place for place, task in enumerate(tasks)}
        self._operators = np.unique([task.job.operator for task in tasks], return_inverse=True)[1]
        # All figures are logarithms. Until a case of its operator has run, an element counts as a second.
        self._sizes = np.log2([_sizes(task.job) for task in tasks]).reshape(len(tasks), MAX_RANK + 1)
        self._bounds = self._sizes.sum(axis=1)
        self._ranks = np.array([task.job.rank or -1000 for task in tasks], np.float64)
        labels = [f"{task.job.operator} {task.job.soc} {task.job.build}" for task in tasks]
        self._builds = np.unique(labels, return_inverse=True)[1]
        self._credit: dict[int, float] = {}  # seconds, by build
        # A compiled case costs much the same over a wide range of sizes, and first cases go in the order planned.
        self._weights = np.array([_IN_A_BUILD * bool(task.job.rank) if task.job.build else 1 for task in tasks])

    def __iter__(self) -> Iterator[Task]:
        for _ in self._tasks:
            costs = self._bounds * self._weights + self._ranks
            paid = np.isin(self._builds, [build for build, left in self._credit.items() if left > 0])
            paid &= costs < np.inf
            place = int((np.where(paid, costs, np.inf) if paid.any() else costs).argmin())
            self._ranks[place] = np.inf
            yield self._tasks[place]

    def learn(self, done: Done) -> None:
        if (place := self._places.get(done.number)) is not None and self._tasks[place].job.build:
            build = int(self._builds[place])
            self._credit[build] = self._credit.get(build, 2 * done.seconds) - done.seconds
        if place is not None and done.seconds and done.result["launches"]:
            alike = np.flatnonzero(self._operators == self._operators[place])
            longer = np.maximum(self._sizes[alike] - self._sizes[place], 0).sum(axis=1)
            self._bounds[alike] = np.minimum(self._bounds[alike], math.log2(done.seconds) + longer)
