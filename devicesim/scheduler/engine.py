"""The interface between the scheduler and whatever runs the cores."""

import functools
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol

from ..core.steps import Kernel, Step, StepRequest
from ..errors import unknown
from .memory import GlobalMemory


class Runner(Protocol):
    def run_round(self, requests: Sequence[StepRequest]) -> list[Step]:
        """One step of each block, in the order asked, up to the first that halts.

        All their writes are committed before the next round.
        """
        ...


class Engine(Protocol):
    @property
    def actors(self) -> int:
        """How many core actors have run a block so far."""
        ...

    def runner(self, memory: GlobalMemory, kernels: Mapping[int, Kernel]) -> AbstractContextManager[Runner]:
        """Get ready for the blocks of these launches. Leaving the context drops those that have not ended."""
        ...


@dataclass(frozen=True)
class ClusterStatus:
    address: str
    pid: int
    actors: int


class EngineProvider(Protocol):
    """What an entry point of the group `devicesim.engines` names."""

    def open(self, address: str | None) -> Engine: ...


class ClusterControl(Protocol):
    """What a provider adds if it can keep its cores warm between commands."""

    def up(self, actors: int) -> ClusterStatus: ...

    def status(self) -> ClusterStatus | None: ...

    def down(self) -> ClusterStatus | None: ...


@functools.cache
def engine_provider(name: str) -> EngineProvider:
    if name == "local":  # a search of the installed packages takes longer than a small kernel
        local: EngineProvider = import_module(".local_engine", __package__).provider
        return local
    from importlib.metadata import entry_points

    points = entry_points(group="devicesim.engines")
    if name not in points.names:
        raise unknown("engine", name, sorted(points.names))
    provider: EngineProvider = points[name].load()
    return provider
