"""How a process ends: never before what it has found is reported, and never leaving others behind."""

import atexit
import contextlib
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from typing import NoReturn

exit_at_once: Callable[[int], NoReturn] = os._exit

_PR_SET_PDEATHSIG = 1
_ONE_INTERRUPT_SECONDS = 1.0

# This is registered before any handler of a program that uses devicesim, and so runs after them: they may launch.
last_of_all = contextlib.ExitStack()
atexit.register(last_of_all.close)


def end_with_parent(parent: int) -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if os.getppid() != parent:
        exit_at_once(1)


def merge_interrupts() -> None:
    """One Ctrl-C arrives twice, from the terminal and from the parent. The second must not cut the reports short."""
    last = -_ONE_INTERRUPT_SECONDS

    def interrupt(*_: object) -> None:
        nonlocal last
        if time.monotonic() - last > _ONE_INTERRUPT_SECONDS:
            last = time.monotonic()
            raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)


def ending(code: int) -> str:
    """In words, for a code as `subprocess` gives it."""
    return f"was ended by a signal ({signal.strsignal(-code)})" if code < 0 else f"ended with status {code}"


def _raise(status: int) -> NoReturn:
    raise SystemExit(status)


@contextlib.contextmanager
def instead_of_exit(action: Callable[[int], NoReturn] = _raise) -> Iterator[None]:
    """Within this, `os._exit` does something else: by default, what `exit` does. A forked child still has its own."""
    before, process = os._exit, os.getpid()

    def replacement(status: int) -> NoReturn:
        (action if os.getpid() == process else exit_at_once)(status)

    os._exit = replacement
    try:
        yield
    finally:
        os._exit = before
