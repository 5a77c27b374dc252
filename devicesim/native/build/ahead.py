"""Building what a command is about to need, on processors that would stand idle."""

import contextlib
import threading
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar

from .workshop import Workshop

# The architecture of the one chip that the command will run on, if it has said so.
expected: ContextVar[int | None] = ContextVar("expected", default=None)


@contextlib.contextmanager
def expecting(architecture: int) -> Iterator[None]:
    token = expected.set(architecture)
    try:
        yield
    finally:
        expected.reset(token)


@contextlib.contextmanager
def meanwhile(builds: Iterable[Callable[[Workshop], object]]) -> Iterator[None]:
    """They only fill the cache, so one that fails will fail again when it is needed, and is reported then."""

    def quietly(build: Callable[[Workshop], object], shop: Workshop) -> None:
        with contextlib.suppress(Exception):
            build(shop)

    threads = []
    with contextlib.ExitStack() as stack:
        for build in builds:
            shop = Workshop()
            thread = threading.Thread(target=quietly, args=(build, shop))
            stack.callback(shop.close)  # after a failure or Ctrl-C, that stops its compilers
            thread.start()
            threads.append(thread)
        yield
        for thread in threads:
            thread.join()
