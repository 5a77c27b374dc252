"""The pipes of a core. Each runs its instructions at its own pace, and has a lane in every clock."""

from typing import Final, NamedTuple

from .enums import HardEvent, PipeID


class Pipe(NamedTuple):
    name: str
    on_vector_core: bool
    on_cube_core: bool


PIPES: Final[list[Pipe]] = []


def _pipe(name: str, *, vector: bool, cube: bool) -> int:
    """A plain number, since it indexes lists on the path of every instruction."""
    PIPES.append(Pipe(name, vector, cube))
    return len(PIPES) - 1


S: Final = _pipe("S", vector=True, cube=True)  # the scalar unit, which issues for all the others
V: Final = _pipe("V", vector=True, cube=False)
MTE2: Final = _pipe("MTE2", vector=True, cube=True)  # copies from global memory
MTE3: Final = _pipe("MTE3", vector=True, cube=True)  # copies to it
M: Final = _pipe("M", vector=False, cube=True)
MTE1: Final = _pipe("MTE1", vector=False, cube=True)
FIX: Final = _pipe("FIX", vector=False, cube=True)

PIPE_NAMES: Final = tuple(pipe.name for pipe in PIPES)
_NUMBERS = {name: number for number, name in enumerate(PIPE_NAMES)}

# None stands for all pipes.
PIPE_OF: Final = {each: _NUMBERS.get(each.name.removeprefix("PIPE_")) for each in PipeID}
# The pipe that sets, and the pipe that waits.
PIPES_OF_EVENT: Final = {
    each: (_NUMBERS[each.name.split("_")[0]], _NUMBERS[each.name.split("_")[1]]) for each in HardEvent
}
EVENT_IDS: Final = 8  # for each event


def _events(names: str) -> frozenset[HardEvent]:
    return frozenset(HardEvent[name] for name in names.split())


# One source serves both kinds of core, so each compiles the other's events to nothing.
ONLY_ON_CUBE_CORE: Final = _events("MTE2_MTE1 MTE1_MTE2 MTE1_M M_MTE1 M_FIX FIX_M")
ONLY_ON_VECTOR_CORE: Final = _events("MTE2_V V_MTE2 MTE3_V V_MTE3 V_V S_V V_S")
