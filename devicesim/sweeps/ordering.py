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


def _sizes(job: Job) -> list[int]:
    shape: list[int] = max((each["shape"] for each in job.case["inputs"]), key=math.prod, default=[])
    return [*[1] * (MAX_RANK - len(shape)), *(max(1, length) for length in shape[:MAX_RANK]), job.streams]


class CheapestFirst:
    """Rank 0, the smallest shape of each key, comes first. After that, each rank counts as twice the cost."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        self._tasks = tasks
        self._places = {task.number: place for place, task in enumerate(tasks)}
        self._operators = np.unique([task.job.operator for task in tasks], return_inverse=True)[1]
        # All figures are logarithms. Until a case of its operator has run, an element counts as a second.
        self._sizes = np.log2([_sizes(task.job) for task in tasks]).reshape(len(tasks), MAX_RANK + 1)
        self._bounds = self._sizes.sum(axis=1)
        self._ranks = np.array([task.job.rank or -1000 for task in tasks], np.float64)

    def __iter__(self) -> Iterator[Task]:
        for _ in self._tasks:
            place = int((self._bounds + self._ranks).argmin())
            self._ranks[place] = np.inf
            yield self._tasks[place]

    def learn(self, done: Done) -> None:
        if (place := self._places.get(done.number)) is not None and done.seconds and done.result["launches"]:
            alike = np.flatnonzero(self._operators == self._operators[place])
            longer = np.maximum(self._sizes[alike] - self._sizes[place], 0).sum(axis=1)
            self._bounds[alike] = np.minimum(self._bounds[alike], math.log2(done.seconds) + longer)
