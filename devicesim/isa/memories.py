"""A core's own memories, the positions that lie in them, and the routes that data takes between positions."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from .enums import TPosition
from .pipes import MTE2, MTE3, V


class Memory(NamedTuple):
    name: str
    number: int  # below 0, where the buffers of global memory count up from 0
    positions: tuple[TPosition, ...]
    on_cube_core: bool
    alignment: int  # of a buffer, in bytes
    sizes: Mapping[int, int] | None  # in bytes, by architecture; None if the chip's file says


_GM, _IN, _OUT, _CALC = TPosition.GM, TPosition.VECIN, TPosition.VECOUT, TPosition.VECCALC

UB: Final = Memory("UB", -1, (_IN, _OUT, _CALC), on_cube_core=False, alignment=32, sizes=None)

MEMORIES: Final = {memory.number: memory for memory in (UB,)}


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
}


def pipe_at(position: TPosition, other_end: TPosition) -> int:
    """Where queues use mutexes: the pipe that one of the positions of an enque or a deque stands for."""
    if position is _GM:
        return MTE2 if other_end is _IN else MTE3
    return V if position is _CALC or other_end is _GM else MTE2 if position is _IN else MTE3
