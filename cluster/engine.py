"""The Ray engine: the steps of a round run in parallel, each in the actor of its AI core."""

import contextlib
import os
import secrets
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from devicesim.core.steps import BlockId, Kernel, Pause, Step, StepRequest
from devicesim.dtypes import Array
from devicesim.scheduler.engine import Runner
from devicesim.scheduler.memory import GlobalMemory

from .connection import connect
from .messages import CHUNK, Need, Piece, Round, RunId, chunks_of

if TYPE_CHECKING:
    from .pool import ActorPool

_ABSENT = -1
_MOST_READ_AHEAD = 64  # chunks
_GROWTH = 6


class RayEngine:
    def __init__(self, address: str | None) -> None:
        self._address = address
        self._used: set[int] = set()

    @property
    def actors(self) -> int:
        return len(self._used)

    @contextlib.contextmanager
    def runner(self, memory: GlobalMemory, kernels: Mapping[int, Kernel]) -> Iterator[Runner]:
        runner = _RayRunner(connect(self._address), memory, kernels)
        try:
            yield runner
        finally:
            self._used |= runner.close()


class _ActorView:
    """What one actor has been sent."""

    def __init__(self, actor: Any) -> None:
        self.actor = actor
        self.launches: set[int] = set()
        self.versions: dict[int, Array] = {}  # of each chunk of each buffer
        self.seen: dict[int, int] = {}  # how many writes each buffer had had when the actor was last told of it


class _RayRunner:
    def __init__(self, pool: "ActorPool", memory: GlobalMemory, kernels: Mapping[int, Kernel]) -> None:
        self._pool = pool
        self._memory = memory
        self._kernels = kernels
        self._packed: dict[int, bytes] = {}
        self._run = RunId(os.getpid(), secrets.token_hex(8))
        self._views: dict[int, _ActorView] = {}
        self._versions = {n: np.zeros(-(-len(each.data) // CHUNK), np.int64) for n, each in memory.buffers.items()}
        self._changes: Counter[int] = Counter()

    def run_round(self, requests: Sequence[StepRequest]) -> list[Step]:
        self._pool.require_alive()
        by_core: dict[int, list[StepRequest]] = defaultdict(list)
        for request in requests:
            by_core[request.ai_core].append(request)
        calls = {}
        for core, own in by_core.items():
            view = self._views.get(core) or self._views.setdefault(core, _ActorView(self._pool.actor(core)))
            calls[view.actor.begin_round.remote(self._run, self._round(view, own))] = core
        done: dict[BlockId, Step] = {}
        while calls:
            core, reply = self._pool.next_reply(calls)
            if isinstance(reply, Need):
                view = self._views[core]
                calls[view.actor.supply.remote(self._run, self._pieces(view, reply))] = core
            else:
                done |= {step.block: step for step in reply}
        steps = []
        for request in requests:
            steps.append(done[request.block])
            if steps[-1].stop.reason is Pause.HALTED:
                break
        for write in (write for step in steps for write in step.writes):
            self._versions[write.buffer][chunks_of(write.start, write.start + write.bursts.extent)] += 1
            self._changes[write.buffer] += 1
        return steps

    def close(self) -> set[int]:
        """Returns the AI cores that took part."""
        for view in self._views.values():
            view.actor.end_run.remote(self._run)
        return set(self._views)

    def _round(self, view: _ActorView, requests: list[StepRequest]) -> Round:
        from .shipping import pack

        message, launches = Round(requests), {request.block.launch for request in requests}
        for launch in launches - view.launches:
            if launch not in self._packed:
                self._packed[launch] = pack(self._kernels[launch], self._kernels[launch].name)
            message.kernels[launch] = self._packed[launch]
        view.launches |= launches
        for buffer in {region.buffer for launch in launches for region in self._kernels[launch].tensors}:
            if view.seen.get(buffer) == self._changes[buffer]:
                continue
            view.seen[buffer] = self._changes[buffer]
            current, size = self._versions[buffer], len(self._memory.buffers[buffer].data)
            if buffer not in view.versions:
                view.versions[buffer], message.sizes[buffer] = np.full(len(current), _ABSENT), size
            held = view.versions[buffer]
            if size <= CHUNK:  # cheaper to send than to be asked for
                held[:] = current
                message.pieces.append(self._piece(buffer, 0, size))
            elif len(stale := np.flatnonzero((held != _ABSENT) & (held != current))):
                held[stale], message.stale[buffer] = _ABSENT, stale
        return message

    def _pieces(self, view: _ActorView, need: Need) -> list[Piece]:
        """The chunks that the actor lacks, and a multiple of those just read in a row, so that a stream speeds up."""
        held, wanted = view.versions[need.buffer], chunks_of(need.start, need.stop)
        first = wanted.start + int(np.argmax(held[wanted] == _ABSENT))
        behind = held[max(0, first - _MOST_READ_AHEAD) : first][::-1] == _ABSENT
        ahead = min(_MOST_READ_AHEAD, _GROWTH * int(behind.argmax() if behind.any() else len(behind)))
        missing = first + np.flatnonzero(held[first : wanted.stop + ahead] == _ABSENT)
        held[missing] = self._versions[need.buffer][missing]
        runs = np.split(missing, np.flatnonzero(np.diff(missing) > 1) + 1)
        return [self._piece(need.buffer, int(run[0]) * CHUNK, int(run[-1] + 1) * CHUNK) for run in runs]

    def _piece(self, number: int, start: int, stop: int) -> Piece:
        buffer = self._memory.buffers[number]
        state = buffer.state[start:stop] if buffer.state is not None and buffer.state[start:stop].any() else None
        return Piece(number, start, buffer.data[start:stop], state)
