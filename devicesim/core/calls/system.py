"""What a block can ask about itself and its core, and the scalar unit's own instructions."""

import numpy as np

from ...dtypes import DataType, float16, int32
from ...isa.casts import CEIL, FLOOR, ODD, RINT, ROUND
from ...isa.enums import RoundMode
from ..core import Core
from ..events import Scalar
from ..state.modes import FIRST_CONTROL, FULL_MASK
from ..vector.casts import convert

_SCALAR_CASTS = {int32: (RINT, FLOOR, CEIL, ROUND), float16: (ODD,)}


def block_index(core: Core) -> int:
    return core.block.number


def block_count(core: Core) -> int:
    return core.kernel.block_dim


def sub_block_count(core: Core) -> int:
    return 1 if core.block.cube else core.kernel.kernel_type.cores.vector


def sub_block_index(core: Core) -> int:
    return core.block.number % sub_block_count(core)


def system_cycle(core: Core) -> int:
    """From the uncalibrated estimate, at the counter's rate."""
    cycle = max(core.clocks.cycle)
    return (cycle + core.calls) * core.architecture.counter_mhz // core.chip.mhz + core.progress.ticks_skipped(cycle)


def init_soc_state(core: Core) -> None:
    """Saturation and the pad value stay as they are."""
    modes = core.modes
    modes.mask, modes.counter_since, modes.atomic, modes.control = FULL_MASK, None, None, FIRST_CONTROL
    modes.initialised = True
    modes.loops.clear()
    modes.dequant_scale = core.architecture.first_dequant_scale or modes.dequant_scale


def trap(core: Core) -> None:
    core.halt_invalid("the kernel called trap")


def scalar_cast(core: Core, value: Scalar, dtype: DataType, mode: RoundMode) -> Scalar:
    if mode not in _SCALAR_CASTS.get(dtype, ()):
        core.invalid(f"scalar_cast has no {mode.name} to {dtype}, and gives 0", "use a mode that it has, or a C cast")
        return Scalar(dtype.numpy.type(0))
    return Scalar(convert(np.array([value.value], np.float32), dtype, mode)[0], value.mark)
