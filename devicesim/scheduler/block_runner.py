"""Runs blocks as greenlets, one step at a time. Both engines are built on it."""

import contextlib
import signal
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import FrameType

import numpy as np
from greenlet import getcurrent, greenlet

from ..core.core import Core, Halt, Suspend, running
from ..core.loops import in_while_loop
from ..core.progress import BOUNDED_DISCOUNT, DEFAULT_WORK_LIMIT
from ..core.state.allocation import Storage
from ..core.steps import BlockId, Kernel, Pause, Step, StepRequest, Stop
from ..errors import UnsupportedError
from ..findings import Finding, Kind, Site
from ..limits import OutOfTime

_OUR_SOURCE = f"{Path(__file__).parent.parent}/"
_HANDLERS_SOURCE = str(Path(_OUR_SOURCE, "core"))
_NUMPY_SOURCE = str(Path(np.__file__).parent)
_TICK_SECONDS = 1.0
_SILENT_TICKS = 4  # of CPU time without an instruction, at the default work limit

_MakeCore = Callable[[Kernel, BlockId, Storage, Suspend], Core]


class _Block:
    def __init__(self, kernel: Kernel, block: BlockId, storage: Storage, make_core: _MakeCore) -> None:
        self.core = make_core(kernel, block, storage, self._suspend)
        self.greenlet = greenlet(self._run)

    def _suspend(self, stop: Stop) -> StepRequest:
        assert self.greenlet.parent is not None
        request: StepRequest = self.greenlet.parent.switch(stop)
        return request

    def _run(self, _: StepRequest) -> Stop:
        core = self.core
        running.set(core)
        try:
            # Overflow and NaN are ordinary results on the device.
            with np.errstate(all="ignore"):
                core.kernel.program(core.kernel.tensors)
                core.finish()
        except Halt as halt:
            return Stop(Pause.HALTED, failure=halt.failure)
        except (Exception, SystemExit) as error:
            return _raised(error)
        return Stop(Pause.ENDED)


def _raised(error: BaseException) -> Stop:
    frames = [(each.filename, each.lineno or 0, each.name) for each in traceback.extract_tb(error.__traceback__)]
    own = [frame for frame in frames if not frame[0].startswith(_OUR_SOURCE)] or frames[-1:]
    site = Site(*own[-1][:2])
    if isinstance(error, UnsupportedError):
        return Stop(Pause.HALTED, failure=UnsupportedError(error.what, site))
    failure = Finding(Kind.INVALID_INSTRUCTION, f"the kernel raised {type(error).__name__}: {error}", (site,))
    return Stop(Pause.HALTED, failure=failure, traceback=tuple(own))


class BlockRunner:
    def __init__(self, storage: Storage, make_core: _MakeCore = Core) -> None:
        self._make_core = make_core
        self._storage = storage
        self.kernels: dict[int, Kernel] = {}  # by launch
        self._blocks: dict[BlockId, _Block] = {}

    def run_round(self, requests: Sequence[StepRequest]) -> list[Step]:
        """One step of each block, up to the first that halts: the rest would only repeat its failure."""
        steps = []
        for request in requests:
            steps.append(self._step(request))
            if steps[-1].stop.reason is Pause.HALTED:
                break
        return steps

    def _step(self, request: StepRequest) -> Step:
        """Start the block or resume it, and run it until it must wait or ends."""
        block = self._blocks.get(request.block)
        if block is None:
            block = _Block(self.kernels[request.block.launch], request.block, self._storage, self._make_core)
            self._blocks[request.block] = block
        block.greenlet.parent = getcurrent()
        try:
            stop: Stop = block.greenlet.switch(request)
        except OutOfTime as error:
            error.unreported = [(finding, request.block) for finding in block.core.step.findings]
            raise
        step = block.core.take_step(stop)
        if block.greenlet.dead:
            del self._blocks[request.block]
            block.core.dissolve()
        return step

    def close(self) -> None:
        """Unwind the blocks that have not ended."""
        for block in self._blocks.values():
            if block.greenlet and block.greenlet is not getcurrent():
                block.greenlet.parent = getcurrent()
                block.greenlet.throw()
        self._blocks.clear()


@contextlib.contextmanager
def watchdog() -> Iterator[None]:
    """Within this, a block that computes for ever without an instruction is halted. It needs the main thread."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    last: tuple[int, int] | None = None
    silent = 0

    def tick(_: int, frame: FrameType | None) -> None:
        nonlocal last, silent
        core = running.get(None)
        now = (id(core), core.calls) if core else None
        silent = silent + 1 if now == last else 0
        last = now
        if core is None:
            return
        patience = _SILENT_TICKS * max(1, core.kernel.work_limit / DEFAULT_WORK_LIMIT)
        if silent >= patience * (1 if in_while_loop(frame) else BOUNDED_DISCOUNT):
            while frame and frame.f_code.co_filename.startswith((_OUR_SOURCE, _NUMPY_SOURCE)):
                if frame.f_code.co_filename.startswith(_HANDLERS_SOURCE):
                    return  # one instruction takes this long, such as a large product
                frame = frame.f_back
            if frame:
                core.site = (frame.f_code.co_filename, frame.f_lineno or frame.f_code.co_firstlineno)
                core.progress.stuck(silent * _TICK_SECONDS)

    handler = signal.signal(signal.SIGVTALRM, tick)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, _TICK_SECONDS, _TICK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        signal.signal(signal.SIGVTALRM, handler)
