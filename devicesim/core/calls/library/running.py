"""What every routine does around its arithmetic."""

import math
from collections.abc import Callable, Sequence

from ....findings import Kind
from ....isa.enums import PipeID, TPosition
from ....isa.library import ROUTINES, Routine
from ....isa.pipes import V
from ....isa.scratch import Sizes
from ...core import Core
from ...operands import BLOCK, REPEAT, Operand, Tensor
from ...vector.elementwise import check_types
from ...vector.routines import Call
from ...vector.scratch import Need, Scratch
from .. import buffers, masks, sync

_NO_NEED = Need(0, 0)


def need_of(sizes: Sizes, needed: int | None = None) -> Need:
    """`needed` is for a routine that can do with less than it asks for."""
    return Need(sizes.least, sizes.least if needed is None else min(needed, sizes.least))


def spare_ub(core: Core) -> Scratch | None:
    """The toolkit asks the TPipe for it, so without one it is not known."""
    if not core.live_pipes:
        return None
    region = buffers.spare_memory(core, TPosition.VECCALC).region
    return Scratch(region, region.start, region.stop - region.start, False)


def check_pitch(core: Core, src: Operand, columns: int, pitch: int) -> None:
    message = f"rows of {columns} x {src.dtype} are given a padded length of {pitch}"
    if pitch < columns:
        core.halt_invalid(message)
    if pitch * src.dtype.size % BLOCK:
        core.invalid(message, f"pad each row to a multiple of {BLOCK} bytes")


def run(
    core: Core,
    routine: Routine | str,
    compute: Callable[[Call], None],
    operands: tuple[Operand, Operand],
    shape: Sequence[int],
    scratch: Tensor | None = None,
    need: Need = _NO_NEED,
) -> None:
    """`operands` are the chief result and source, and `shape` that of the largest operand."""
    row, (dst, src) = ROUTINES[routine] if isinstance(routine, str) else routine, operands
    if min(shape) <= 0:
        return
    if (elements := math.prod(shape)) > core.ub.size:
        core.halt(Kind.OUT_OF_BOUNDS, f"{row.cpp} on {elements} elements is larger than UB")
    uses_scratch = core.architecture.library_uses_scratch
    room = None if not (uses_scratch and any(need)) else spare_ub(core) if scratch is None else Scratch.of(scratch)

    def instruction(core: Core) -> None:
        check_types(core, row.cpp, (dst.dtype, src.dtype), row.types)
        core.clocks.start(V, -(-elements * src.dtype.size // REPEAT))
        compute(call := Call(core, row, room, need))
        call.finish()

    if row.barrier_before:
        sync.pipe_barrier(core, PipeID.PIPE_V)
    core.issue(V, instruction)
    if row.barrier_after:
        sync.pipe_barrier(core, PipeID.PIPE_V)
    if row.resets_mask and uses_scratch:
        masks.set_mask_norm(core)
        masks.reset_mask(core)
