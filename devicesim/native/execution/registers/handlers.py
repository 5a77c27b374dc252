"""What the scalar unit does with a vector function: it issues its parts to pipe V, and waits for any scalar."""

import ctypes
from collections.abc import Callable

from ....core.calls.registers import read_control
from ....core.core import Core
from ....core.events import Scalar
from ....core.steps import Origin
from ....findings import Kind
from ....isa.pipes import V
from ..loaded import Loaded
from ..pointers import Pointers
from .exchange import STEP_BYTES
from .history import RecordedMachine
from .machine import Buffers, Machine, Part
from .on_trial import MachineOnTrial

_STEPS_PER_CALL = 256  # for the work limit
_STEPS_PER_WORK = 40  # in one function, for each unit of that limit


class VectorFunctions:
    def __init__(
        self, core: Core, loaded: Loaded, block: int, pointers: Pointers, junk_scalar: Callable[[], Origin]
    ) -> None:
        """`block` is the runtime's handle."""
        self._core = core
        self._loaded = loaded
        self._block = block
        self._pointers = pointers
        self._junk_scalar = junk_scalar
        self._buffers = Buffers(core.ub.whole)
        self._machine: Machine | None = None  # until the first function
        self._steps = 0  # of the running function

    def close(self) -> None:
        if self._machine:
            self._machine.close()

    def vector_function(self, program: int, count: int, ends: bool) -> None:
        core = self._core
        core.calls += count // _STEPS_PER_CALL
        self._steps = 0 if ends else self._steps + count
        if self._steps > core.kernel.work_limit * _STEPS_PER_WORK:
            core.halt(Kind.RUNAWAY, "a vector function goes on and on", fix="if its loop does end, raise --work-limit")
        if not self._machine:
            make = MachineOnTrial if core.kernel.trial else RecordedMachine if core.recorder else Machine
            self._machine = make(core, self._loaded, self._buffers.regions, self._junk_scalar)
        steps = self._loaded.runtime.devicesim_program(self._block, program)
        if V in core.flags.stalled or type(self._machine) is not Machine:
            steps = ctypes.string_at(steps, count * STEP_BYTES)  # the runtime's own last only for this batch
        buffers = self._buffers.table(self._pointers.exposed)
        core.issue(V, self._machine.run, Part(steps, count, ends, buffers, read_control(core), core.modes.mask))

    def load_in_vector_function(self, program: int, count: int, ends: bool) -> Scalar:
        self._needs_pipe("a scalar load in a vector function")
        self.vector_function(program, count, ends)
        assert self._machine
        return self._machine.loaded()

    def squeezed_bytes(self) -> Scalar:
        self._needs_pipe("GetSpr")
        return self._machine.squeezed() if self._machine else Scalar(0)

    def _needs_pipe(self, what: str) -> None:
        if V in self._core.flags.stalled:
            self._core.unsupported(f"{what}, while pipe V waits for a flag that is yet to be set,")
