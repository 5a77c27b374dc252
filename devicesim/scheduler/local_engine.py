"""The engine that runs every core in the calling process."""

import contextlib
from collections.abc import Iterator, Mapping

from ..core.steps import Kernel
from ..errors import InputError
from ..exits import instead_of_exit
from .block_runner import BlockRunner, watchdog
from .engine import Engine, Runner
from .memory import GlobalMemory


class LocalEngine:
    actors = 0

    @contextlib.contextmanager
    def runner(self, memory: GlobalMemory, kernels: Mapping[int, Kernel]) -> Iterator[Runner]:
        blocks = BlockRunner(memory)
        blocks.kernels.update(kernels)
        with contextlib.closing(blocks), watchdog(), instead_of_exit():
            yield blocks


class _Provider:
    def open(self, address: str | None) -> Engine:
        if address is not None:
            raise InputError("--address names a Ray cluster, so it needs --engine ray")
        return LocalEngine()


provider = _Provider()
