"""How far a sweep has come, on standard error."""

import contextlib
import math
import sys
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

_LOG_SECONDS = 30


class Standing(NamedTuple):
    done: int
    total: int  # in a tree it grows, as each operator's cases are found
    failures: int
    deadline: float  # on the monotonic clock
    operators: int = 0  # of a tree
    with_verdict: int = 0


def _words(standing: Standing, rate: float) -> str:
    left = max(0, standing.deadline - time.monotonic())
    estimate = (standing.total - standing.done) / rate if rate and not standing.operators else math.inf
    words = [f"{standing.failures} failed", f"{rate:.1f} cases/s"]
    words += [f"{standing.with_verdict} of {standing.operators} operators judged"] * (standing.operators > 1)
    if estimate < left:
        words.append(f"{estimate:.0f} s left")
    elif left < math.inf:
        words.append(f"{left:.0f} s of the budget left" if left else "past the budget")
    return ", ".join(words)


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[Standing], None]]:
    """A bar on a terminal; in a log, a line now and then."""
    console = Console(file=sys.stderr)
    columns = (BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}"))
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("planning", total=None)
        first: tuple[float, int] | None = None
        logged = time.monotonic()

        def update(standing: Standing) -> None:
            nonlocal first, logged
            now = time.monotonic()
            first = first or (now, standing.done)
            text = _words(standing, (standing.done - first[1]) / max(now - first[0], 1e-9))
            bar.update(task, completed=standing.done, total=standing.total, description=text)
            if not console.is_terminal and now - logged > _LOG_SECONDS:
                print(f"{standing.done}/{standing.total}, {text}", file=sys.stderr, flush=True)
                logged = now

        yield update
