"""Builds for a process that may have neither the compiler nor the sources, such as a sweep's worker.

Such a process raises `Wanted` for what it lacks. Whoever feeds it makes that, hands it to `receive`, and asks again.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from ...errors import DevicesimError, MachineError
from ...limits import not_counted

T = TypeVar("T")


class Wanted(BaseException):
    """It passes through every handler of a case's own errors, and can be pickled."""

    def __init__(self, key: Hashable, make: Callable[[], object]) -> None:
        super().__init__(key, make)
        self.key = key
        self._make = make

    def made(self) -> object:
        """The build, or why there is none."""
        try:
            with not_counted():
                return self._make()
        except DevicesimError as error:
            return error


@dataclass
class _Process:
    received: dict[Hashable, Any] | None = None  # None if it builds for itself


_process = _Process()


def receive(builds: Mapping[Hashable, object]) -> None:
    """From the first call on, this process builds nothing itself."""
    _process.received = {**(_process.received or {}), **builds}


def supplied(kept: dict[Hashable, Any], key: Hashable, make: Callable[[], T]) -> T:
    """A failed build is kept too, so that a sweep does not compile it again for each case."""
    if key not in kept:
        wanted = Wanted(key, make)
        if _process.received is not None and key not in _process.received:
            raise wanted
        kept[key] = wanted.made() if _process.received is None else _process.received[key]
    found: T | DevicesimError = kept[key]
    if isinstance(found, DevicesimError):
        if isinstance(found, MachineError):
            del kept[key]  # the machine may recover
        raise found.with_traceback(None)
    return found
