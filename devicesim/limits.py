"""Stopping code that takes too long, whatever it is doing. It needs the main thread, since only that gets signals."""

import contextlib
import math
import signal
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

_REPEAT_SECONDS = 0.5  # in case a bare `except` swallows the first


@dataclass(eq=False)
class Limit:
    deadline: float
    counts_all: bool = False  # even what is `not_counted`
    expired: bool = False


class OutOfTime(BaseException):
    """The stopped code's own `except Exception` does not catch it."""

    def __init__(self, limit: Limit) -> None:
        self.limit = limit
        self.unreported: list[tuple[Any, Any]] = []  # what a stopped block had found, each with the block


_limits: list[Limit] = []  # the outermost first


def _expire(*_: object) -> None:
    for limit in _limits:
        if limit.deadline <= time.monotonic():
            raise OutOfTime(limit)


def _arm(deadline: float) -> None:
    seconds = max(deadline - time.monotonic(), 1e-6) if deadline < math.inf else 0
    signal.setitimer(signal.ITIMER_REAL, seconds, _REPEAT_SECONDS)


def _earliest() -> float:
    return min((each.deadline for each in _limits), default=math.inf)


@contextlib.contextmanager
def time_limit(seconds: float, counts_all: bool = False) -> Iterator[Limit]:
    """Leaves the block when the time is up; `expired` then says so. Limits nest."""
    limit = Limit(time.monotonic() + seconds, counts_all)
    if threading.current_thread() is not threading.main_thread():
        yield limit
        return
    handler = signal.signal(signal.SIGALRM, _expire)
    try:
        try:
            _limits.append(limit)
            _arm(_earliest())
            yield limit
        finally:
            _limits.remove(limit)
    except OutOfTime as error:
        if error.limit is not limit:
            raise
        limit.expired = True
    finally:
        _arm(_earliest())
        signal.signal(signal.SIGALRM, handler)


@contextlib.contextmanager
def not_counted() -> Iterator[None]:
    """For work that is no case's own, such as a build that many share."""
    if not _limits or threading.current_thread() is not threading.main_thread():
        yield
        return
    paused = {each: each.deadline - time.monotonic() for each in _limits if not each.counts_all}
    try:
        for limit in paused:
            limit.deadline = math.inf
        _arm(_earliest())
        yield
    finally:
        for limit, left in paused.items():
            limit.deadline = time.monotonic() + left
        _arm(_earliest())
