"""A core's own memories, the positions that lie in them, and the routes that data takes between positions."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from .architectures import ARCH_910B, ARCH_950
from .enums import TPosition
from .pipes import FIX, MTE1, MTE2, MTE3, M, V


class Memory(NamedTuple):
    name: str
    number: int  # below 0, where the buffers of global memory count up from 0
    positions: tuple[TPosition, ...]
    on_cube_core: bool
    alignment: int  # of a buffer, in bytes
    sizes: Mapping[int, int] | None  # in bytes, by architecture; None if the chip's file says


_GM, _IN, _OUT, _CALC = TPosition.GM, TPosition.VECIN, TPosition.VECOUT, TPosition.VECCALC

UB: Final = Memory("UB", -1, (_IN, _OUT, _CALC), on_cube_core=False, alignment=32, sizes=None)


def _of_cube(name: str, number: int, positions: str, kib_on_910b: int, kib_on_950: int) -> Memory:
    """An allocator aligns these as it does UB. Their instructions need more."""
    sizes = {ARCH_910B: kib_on_910b << 10, ARCH_950: kib_on_950 << 10}
    return Memory(name, number, tuple(TPosition[each] for each in positions.split()), True, UB.alignment, sizes)


L1: Final = _of_cube("L1", -2, "A1 B1 C1 TSCM", 512, 512)
L0A: Final = _of_cube("L0A", -3, "A2", 64, 64)
L0B: Final = _of_cube("L0B", -4, "B2", 64, 64)
L0C: Final = _of_cube("L0C", -5, "CO1", 128, 256)
BIAS_TABLE: Final = _of_cube("the bias table", -6, "C2", 1, 4)
FIXPIPE_BUFFER: Final = _of_cube("the fixpipe buffer", -7, "C2PIPE2GM", 7, 16)
SPARSE_CHOICES: Final = _of_cube("the index of a sparse B", -8, "", 16, 0)
LEFT_SCALES: Final = _of_cube("L0A_MX", -9, "", 0, 4)
RIGHT_SCALES: Final = _of_cube("L0B_MX", -10, "", 0, 4)

MEMORIES: Final = {
    memory.number: memory
    for memory in (UB, L1, L0A, L0B, L0C, BIAS_TABLE, FIXPIPE_BUFFER, SPARSE_CHOICES, LEFT_SCALES, RIGHT_SCALES)
}


def memory_at(position: TPosition) -> Memory | None:
    return next((memory for memory in MEMORIES.values() if position in memory.positions), None)


class Route(NamedTuple):
    position: TPosition  # of the buffers
    producer: int  # the pipe that fills them
    consumer: int


# By the two positions of a queue. Only their memories count, so one within UB is for data that passes straight through.
ROUTES: Final = {
    **{(_GM, target): Route(target, MTE2, V) for target in UB.positions},
    **{(source, _GM): Route(source, V, MTE3) for source in UB.positions},
    **{(source, target): Route(target, MTE2, MTE3) for source in UB.positions for target in UB.positions},
    **{(source, target): Route(target, MTE3, MTE1) for source in UB.positions for target in L1.positions},
    **{(_GM, target): Route(target, MTE2, MTE1) for target in L1.positions},
    **{(_GM, target): Route(target, MTE2, M) for target in (*L0A.positions, *L0B.positions)},
    **{
        (source, target): Route(target, MTE1, FIX if memory is FIXPIPE_BUFFER else M)
        for source in L1.positions
        for memory in (L0A, L0B, BIAS_TABLE, FIXPIPE_BUFFER)
        for target in memory.positions
    },
    **{(TPosition.CO1, target): Route(TPosition.CO1, M, FIX) for target in (_GM, TPosition.CO2)},
}


def ends_of_queue(position: TPosition) -> tuple[TPosition, TPosition]:
    """For a TQue, which names one position. kernel/basic/queues.h has the same for its template."""
    if position in (_OUT, TPosition.CO1):
        return position, _GM
    if memory_at(position) in (L0A, L0B, BIAS_TABLE, FIXPIPE_BUFFER):
        return TPosition.A1, position
    return position if position is _CALC else _GM, position


def pipe_at(position: TPosition, other_end: TPosition) -> int:
    """Where queues use mutexes: the pipe that one of the positions of an enque or a deque stands for."""
    if position is _GM:
        return MTE2 if other_end is _IN else MTE3
    return V if position is _CALC or other_end is _GM else MTE2 if position is _IN else MTE3


SYSTEM_WORKSPACE: Final = 16 << 20  # the library's part, at the front of a workspace; the kernel's pointer is past it
