"""One AI core as a Ray actor: it holds the local memories of its blocks, and runs their kernel code."""

import contextlib
import gc
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np
import psutil
from greenlet import getcurrent, greenlet

from devicesim.core.state.allocation import DEFINED, Buffer
from devicesim.core.steps import Step
from devicesim.errors import InputError
from devicesim.scheduler.block_runner import BlockRunner, watchdog

from .messages import CHUNK, Need, Piece, Round, RunId, chunks_of
from .shipping import require_version


class _Mirror:
    """The chunks of global memory that this core has touched. The rest are pages that were never mapped."""

    def __init__(self, ask: Callable[[Need], None]) -> None:
        self._ask = ask
        self._buffers: dict[int, Buffer] = {}
        self._current: dict[int, bytearray] = {}  # 1 for each chunk that is here and up to date

    def update(self, message: Round) -> None:
        for number, size in message.sizes.items():
            self._buffers[number] = Buffer(np.zeros(size, np.uint8))
            self._current[number] = bytearray(-(-size // CHUNK))
        for number, chunks in message.stale.items():
            np.frombuffer(self._current[number], np.uint8)[chunks] = 0
        self.receive(message.pieces)

    def receive(self, pieces: list[Piece]) -> None:
        for number, start, data, state in pieces:
            buffer, stop = self._buffers[number], start + len(data)
            buffer.data[start:stop] = data
            if state is not None and buffer.state is None:
                buffer.state = np.zeros(len(buffer.data), np.uint8)
            if buffer.state is not None:
                buffer.state[start:stop] = DEFINED if state is None else state
            np.frombuffer(self._current[number], np.uint8)[chunks_of(start, stop)] = 1

    def fetch(self, buffer: int, start: int, stop: int) -> Buffer:
        if self._current[buffer].find(0, start // CHUNK, -(-stop // CHUNK)) >= 0:
            self._ask(Need(buffer, start, stop))
        return self._buffers[buffer]


class _Run:
    """The steps of a round run in a greenlet of their own, so that a fetch can return to the driver and come back."""

    def __init__(self) -> None:
        self._mirror = _Mirror(self._ask)
        self.blocks = BlockRunner(self._mirror)
        self._caller = getcurrent()
        self._asking = self._caller

    def begin(self, message: Round) -> Any:
        self._mirror.update(message)
        # Both ends of this are ours, and Ray's own messages are pickles too.
        self.blocks.kernels.update({launch: pickle.loads(packed) for launch, packed in message.kernels.items()})
        with watchdog():
            return greenlet(self.blocks.run_round).switch(message.requests)

    def resume(self, pieces: list[Piece]) -> Any:
        self._mirror.receive(pieces)
        with watchdog():
            return self._asking.switch()

    def close(self) -> None:
        self.blocks.close()
        vars(self).clear()  # the mirror refers back to this, and should not wait for the collector

    def _ask(self, need: Need) -> None:
        self._asking = getcurrent()
        self._caller.switch(need)


class CoreActor:
    def __init__(self, version: str) -> None:
        require_version(version)
        self._runs: dict[RunId, _Run] = {}
        gc.freeze()  # the collector need not walk Ray's and NumPy's modules again and again

    def warm_up(self) -> None:
        """Import what kernels will need, so that the first run is as quick as the rest."""
        from devicesim.operators.registry import installed_operators

        with contextlib.suppress(InputError):  # a run of the broken operator will say so
            installed_operators()
        gc.freeze()

    def begin_round(self, run: RunId, message: Round) -> list[Step] | Need:
        if run not in self._runs:
            self._runs[run] = _Run()
        reply: list[Step] | Need = self._runs[run].begin(message)
        return reply

    def supply(self, run: RunId, pieces: list[Piece]) -> list[Step] | Need:
        reply: list[Step] | Need = self._runs[run].resume(pieces)
        return reply

    def end_run(self, run: RunId) -> None:
        if ended := self._runs.pop(run, None):
            ended.close()

    def drop_abandoned_runs(self) -> int:
        """Forget the runs whose driver has gone. Returns how many remain."""
        for run in [run for run in self._runs if not psutil.pid_exists(run.driver)]:
            self.end_run(run)
        return len(self._runs)
