"""Who makes a build, and what is built meanwhile. A sweep's worker may have no compiler, or share them with others."""

import contextlib
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from ...dependencies import Dependencies, record, recording
from ...errors import DevicesimError, MachineError
from ...limits import not_counted
from .workshop import MOST_TOOLS, Workshop

T = TypeVar("T")
Foreseen = Callable[[Workshop], object]  # it puts into the cache what a later build will need

_HEAD_START_SECONDS = 0.05

# The architecture of the one chip that the command will run on, if it has said so.
expected: ContextVar[int | None] = ContextVar("expected", default=None)


@contextlib.contextmanager
def expecting(architecture: int) -> Iterator[None]:
    token = expected.set(architecture)
    try:
        yield
    finally:
        expected.reset(token)


class Made(NamedTuple):
    product: object  # or the error that says why there is none
    rests_on: Dependencies


class Wanted(NamedTuple):
    """It can be pickled, so that another process makes it."""

    key: Hashable
    make: Callable[[], object]
    foreseen: tuple[Foreseen, ...] = ()  # for the CPUs that would stand idle

    def made(self) -> Made:
        with recording() as seen:
            try:
                return Made(self.make(), seen)
            except DevicesimError as error:
                return Made(error, seen)


def prepare(foreseen: Foreseen, shop: Workshop) -> None:
    with contextlib.suppress(Exception):  # the build that needs it will say why
        foreseen(shop)


def _made_here(wanted: Wanted) -> Made:
    """Each build has a head start over the next. So they get CPUs in order, and none starts if the first is cached."""
    threads = []
    with contextlib.ExitStack() as stack:
        for place, foreseen in enumerate(wanted.foreseen if compilers() > 1 else (), 1):
            shop = stack.enter_context(contextlib.closing(Workshop()))  # after a failure, that stops its compilers
            threads.append(thread := threading.Timer(place * _HEAD_START_SECONDS, prepare, (foreseen, shop)))
            stack.callback(thread.cancel)
            thread.start()
        made = wanted.made()
        if not isinstance(made.product, DevicesimError):
            for thread in threads:
                thread.cancel()
            for thread in threads:
                thread.join()
        return made


@dataclass
class _Process:
    supplier: Callable[[Wanted], Made] = _made_here
    compilers: int = MOST_TOOLS


_process = _Process()


def build_through(supplier: Callable[[Wanted], Made]) -> None:
    """From now on this process builds nothing itself."""
    _process.supplier = supplier


def builds_here() -> bool:
    return _process.supplier is _made_here


def limit_compilers(count: int) -> None:
    """For a process whose machine has other work."""
    _process.compilers = min(count, MOST_TOOLS)


def compilers() -> int:
    """How many a build may run at once."""
    return _process.compilers


def together(shop: Workshop, builds: Sequence[Callable[[], T]]) -> list[T]:
    """They start from the last, and the error is that of the first that fails. It closes the workshop that they use."""
    if len(builds) < 2:
        return [each() for each in builds]
    pool = ThreadPoolExecutor(compilers())
    try:
        jobs = [pool.submit(copy_context().run, each) for each in reversed(builds)]
        products = [each.result() for each in reversed(jobs)]
    except BaseException as error:
        shop.close()
        # A job may be waiting for another build's product, and Ctrl-C must not wait for that.
        pool.shutdown(wait=isinstance(error, Exception), cancel_futures=True)
        raise
    pool.shutdown()
    return products


def supplied(kept: dict[Hashable, Any], key: Hashable, make: Callable[[], T], foreseen: tuple[Foreseen, ...] = ()) -> T:
    """A failed build is kept too, so that a sweep does not compile it again for each case."""
    if key not in kept:
        with not_counted():
            kept[key], rests_on = _process.supplier(Wanted(key, make, foreseen))
        record(rests_on)
    found: T | DevicesimError = kept[key]
    if isinstance(found, DevicesimError):
        if isinstance(found, MachineError):
            del kept[key]  # the machine may recover
        raise found.with_traceback(None)
    return found
