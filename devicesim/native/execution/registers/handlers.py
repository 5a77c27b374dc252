"""What the scalar unit does with a vector function: it issues its parts to pipe V, and waits for any scalar."""

import ctypes
from collections.abc import Callable, Mapping

import numpy as np

from ....core.calls.printing import dump
from ....core.calls.registers import read_control
from ....core.core import Core
from ....core.events import Scalar
from ....core.steps import Origin
from ....dtypes import DataType
from ....findings import Kind
from ....isa.pipes import V
from ..loaded import LoadedLibrary
from ..pointers import Pointers
from .exchange import REGISTER_BYTES, STEP_BYTES, STEP_DST
from .history import RecordedMachine
from .machine import Buffers, Machine, Part
from .on_trial import MachineOnTrial

_STEPS_PER_CALL = 256  # for the work limit
_STEPS_PER_WORK = 40  # in one function, for each unit of that limit


class VectorFunctions:
    def __init__(
        self, core: Core, loaded: LoadedLibrary, block: int, pointers: Pointers, junk_scalar: Callable[[], Origin]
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
        self._registers: dict[int, ctypes.Array[ctypes.c_char]] | None = None  # only for a debugger

    def keep_registers(self) -> "Mapping[int, ctypes.Array[ctypes.c_char]]":
        """From now on this has each that has been written, by its handle."""
        self._registers = {}
        return self._registers

    def close(self) -> None:
        if self._machine:
            self._machine.close()

    def vector_function(self, program: int, count: int, ends: bool) -> None:
        core = self._core
        # A part counts only by its steps, since under a debugger each step is one.
        core.calls += (self._steps + count) // _STEPS_PER_CALL - self._steps // _STEPS_PER_CALL - (not ends)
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
        if self._registers is not None:
            words = memoryview(ctypes.string_at(steps, count * STEP_BYTES)).cast("I")
            core.issue(V, self._keep, words[STEP_DST // 4 :: STEP_BYTES // 4].tolist())

    def _keep(self, _: Core, handles: list[int]) -> None:
        assert self._machine and self._registers is not None
        for handle in filter(None, handles):
            content = self._machine.register(handle)
            self._registers.setdefault(handle, content).raw = content.raw

    def dump_register(self, handle: int, dtype: DataType, label: int, count: int) -> None:
        def show(core: Core) -> None:
            content = self._machine.register(handle).raw if self._machine else b"\1" * 2 * REGISTER_BYTES
            data, junk = np.frombuffer(content, np.uint8).reshape(2, -1)[:, : max(count, 0) * dtype.size]
            dump(core, label, "register", dtype, data, junk, ())

        self._core.issue(V, show)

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
