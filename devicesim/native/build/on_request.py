"""Builds for a process that may have no compiler, or that shares them with others, such as a sweep's worker."""

import os
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from ...dependencies import Dependencies, record, recording
from ...errors import DevicesimError, MachineError
from ...limits import not_counted

T = TypeVar("T")

_MOST_COMPILERS = 8


class Made(NamedTuple):
    product: object  # or the error that says why there is none
    rests_on: Dependencies


class Wanted(NamedTuple):
    """It can be pickled, so that another process makes it."""

    key: Hashable
    make: Callable[[], object]
    foreseen: tuple[Callable[[], object], ...] = ()  # what later builds will need, for a CPU that would stand idle

    def made(self) -> Made:
        with recording() as seen:
            try:
                return Made(self.make(), seen)
            except DevicesimError as error:
                return Made(error, seen)


@dataclass
class _Process:
    supplier: Callable[[Wanted], Made] = Wanted.made
    compilers: int = _MOST_COMPILERS


_process = _Process()


def build_through(supplier: Callable[[Wanted], Made]) -> None:
    """From now on this process builds nothing itself."""
    _process.supplier = supplier


def limit_compilers(count: int) -> None:
    """For a process whose machine has other work."""
    _process.compilers = min(count, _MOST_COMPILERS)


def compilers() -> int:
    """How many a build may run at once."""
    return min(_process.compilers, os.cpu_count() or 1)


def supplied(
    kept: dict[Hashable, Any], key: Hashable, make: Callable[[], T], foreseen: tuple[Callable[[], object], ...] = ()
) -> T:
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
