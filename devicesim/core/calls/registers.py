"""The control register, whose bits choose where results saturate."""

from ..core import Core
from ..state.modes import FIRST_CONTROL

_KEEPS_INFINITY = 1 << 48  # the bit that `Modes.saturate` stands for
_ATOMIC = 0b11111 << 6


def read_control(core: Core) -> int:
    return core.modes.control | (0 if core.modes.saturate else _KEEPS_INFINITY)


def write_control(core: Core, value: int, bits: int) -> None:
    if value & bits & _ATOMIC:
        core.unsupported("turning atomic copies on through the control register")
    control = read_control(core) & ~bits | value & bits
    core.modes.control, core.modes.saturate = control & ~_KEEPS_INFINITY, not control & _KEEPS_INFINITY


def reset_control(core: Core, bits: int) -> None:
    write_control(core, FIRST_CONTROL, bits)
