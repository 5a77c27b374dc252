"""The engine that runs every core in the calling process."""

import contextlib
from collections.abc import Iterator, Mapping

from ..core.host import BlockHost, watchdog
from ..core.steps import Kernel
from ..errors import InputError
from ..exits import instead_of_exit
from .engine import Engine, Runner
from .memory import GlobalMemory


class LocalEngine:
    actors = 0

    @contextlib.contextmanager
    def runner(self, memory: GlobalMemory, kernels: Mapping[int, Kernel]) -> Iterator[Runner]:
        host = BlockHost(memory)
        host.kernels.update(kernels)
        with contextlib.closing(host), watchdog(), instead_of_exit():
            yield host


class _Provider:
    def open(self, address: str | None) -> Engine:
        if address is not None:
            raise InputError("--address names a Ray cluster, so it needs --engine ray")
        return LocalEngine()


provider = _Provider()
