"""A cube core's own state, and how its instructions reach their pipes."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ...isa.cube import CUBE_UNITS, GM, PATHS
from ...isa.cube_parameters import FeatureMap, LoadDataRepeatParamWithStride, Matrices
from ...isa.enums import TPosition
from ...isa.memories import MEMORIES, UB
from ...isa.pipes import MTE1, M
from ..operands import Operand
from .unit_flags import UnitFlags

if TYPE_CHECKING:
    from ..core import Core


class Cube:
    """The registers hold until they are set again."""

    def __init__(self, core: "Core") -> None:
        self._core = core
        self.figures = CUBE_UNITS[core.chip.architecture]
        self.unit_flags = UnitFlags(core)
        self.feature_maps = [FeatureMap(), FeatureMap()]  # the left, and the right
        self.window_padding = bytes(8)
        self.window_repeat = LoadDataRepeatParamWithStride()
        self.window_boundary = 0
        self.hf32 = False
        self.hf32_ties_to_zero = False
        self.matrices = Matrices()
        self.word = 0  # Fixpipe's scale and offset
        self.words: Operand | None = None  # where those by column are
        self._matmul_ids: list[int] = []

    def take_matmul_flags(self) -> None:
        """A TPipe takes the first ids of M_MTE1 and sets their flags, in case there is a Matmul object."""
        core = self._core
        ids = core.events[M, MTE1]
        while len(self._matmul_ids) < self.figures.matmul_flags:
            self._matmul_ids.append(ids.reserve())
            core.flags.set(ids[self._matmul_ids[-1]])

    def return_matmul_flags(self) -> None:
        ids = self._core.events[M, MTE1]
        while self._matmul_ids:
            self._core.flags.wait(ids[self._matmul_ids[-1]])
            ids.release(self._matmul_ids.pop())

    def issue(self, pipe: int, instruction: Callable[..., None], *operands: Any) -> None:
        """As `Core.issue`, for the other kind of core."""
        core = self._core
        if core.recorder:
            instruction = core.recorder.recorded(instruction)
        if not core.block.cube:
            if not core.kernel.kernel_type.cores.cube:
                core.invalid(f"a kernel of type {core.kernel.kernel_type.name} has no cube core for this instruction")
        elif pipe in core.flags.stalled:
            core.flags.hold(pipe, instruction, (core, *operands))
        else:
            instruction(core, *operands)

    def pipe_for(self, call: str, dst: Operand, src: Operand) -> int:
        """That of the path between the operands' memories. The block ends if there is none."""
        core, ends = self._core, (min(src.region.buffer, GM), min(dst.region.buffer, GM))
        path = PATHS[call].get(ends)
        exists = path is not None and core.chip.architecture in path.architectures
        # The 910B's toolkit makes such a copy through global memory and a Matmul object's server, as TSCM always is.
        by_server = call == "DataCopy" and UB.number in ends and not self.figures.reaches_ub
        if by_server or (not core.block.cube and _is_shared(dst)):
            core.unsupported(f"{call} between a vector core and the cube's memories")
        if path is None or not exists:
            source, target = (MEMORIES[each].name if each else "global memory" for each in ends)
            where = f"in {target}" if dst is src else f"from {source} to {target}"
            core.halt_invalid(f"the {core.architecture.name} has no {call} {where}")
        return path.pipe


def _is_shared(operand: Operand) -> bool:
    slot = getattr(operand, "slot", None)
    return slot is not None and slot.position is TPosition.TSCM
