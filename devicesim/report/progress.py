"""How far a sweep has come, on standard error."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

_LOG_SECONDS = 30


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[int, int, int], None]]:
    """A bar on a terminal; in a log, a line now and then."""
    console = Console(file=sys.stderr)
    columns = (
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("{task.description}"),
        TimeRemainingColumn(),
        TextColumn("left"),
    )
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("planning", total=None)
        first: tuple[float, int] | None = None
        logged = time.monotonic()

        def update(done: int, total: int, failures: int) -> None:
            nonlocal first, logged
            now = time.monotonic()
            first = first or (now, done)
            rate = (done - first[1]) / max(now - first[0], 1e-9)
            text = f"{failures} failed, {rate:.1f} cases/s"
            bar.update(task, completed=done, total=total, description=text)
            if not console.is_terminal and now - logged > _LOG_SECONDS and rate:
                print(f"{done}/{total}, {text}, {(total - done) / rate:.0f} s left", file=sys.stderr, flush=True)
                logged = now

        yield update
