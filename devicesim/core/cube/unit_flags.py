"""Unit flags, which take the place of M_FIX and FIX_M: each 512 bytes of L0C are empty or full.

With a unit flag of 2 or 3, Mmad waits for empty and Fixpipe for full. With 3 it then turns them over. Only the first
unit is waited for: the manual leaves open what happens to a product that Fixpipe has taken in part.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from ...intervals import Span
from ...isa.cube import FRACTAL
from ...isa.memories import L0C
from ...isa.pipes import FIX, M
from ..state.clocks import Clock
from ..state.flags import Flag

if TYPE_CHECKING:
    from ..core import Core

WAITS: Final = 2
TURNS: Final = 3

_OTHER = {M: FIX, FIX: M}
_LABELS = {M: "unit flag, for an empty L0C", FIX: "unit flag, for a full L0C"}
_Turn = tuple[int, Clock | None]  # the instruction's number, and what is done with it
_NEVER: Final[_Turn] = (0, None)


class UnitFlags:
    def __init__(self, core: "Core") -> None:
        self._core = core
        units = core.memories[L0C.number].size // FRACTAL
        self._full = [False] * units
        self._turns = {pipe: [_NEVER] * units for pipe in _OTHER}  # the last of each unit
        self._flags = {pipe: Flag(_OTHER[pipe], pipe, label) for pipe, label in _LABELS.items()}
        self._awaited: dict[int, int] = {}  # by pipe

    def wait(self, pipe: int, address: int) -> None:
        """Stall the pipe until the unit at `address` is its to use."""
        unit = address // FRACTAL
        if 0 <= unit < len(self._full) and self._full[unit] == (pipe == M):
            self._awaited[pipe] = unit
            self._core.flags.wait(self._flags[pipe])

    def learn(self, pipe: int, spans: Sequence[Span]) -> None:
        """The instruction that is about to start comes after those that handed these bytes over."""
        turns = self._turns[_OTHER[pipe]]
        _, mark = max(max(turns[_units(span)], default=_NEVER) for span in spans)
        if mark is not None:
            self._core.clocks.learn(pipe, mark)

    def turn(self, pipe: int, spans: Sequence[Span]) -> None:
        """The instruction that has just run hands these bytes to the other pipe."""
        clocks, other = self._core.clocks, _OTHER[pipe]
        turn = clocks.issued[pipe], clocks.mark(pipe)
        for units in map(_units, spans):
            count = len(self._full[units])
            self._full[units], self._turns[pipe][units] = [pipe == M] * count, [turn] * count
        if other in self._awaited and self._full[self._awaited[other]] == (pipe == M):
            del self._awaited[other]
            self._core.flags.set(self._flags[other])

    def reset(self) -> None:
        self.turn(FIX, [(0, len(self._full) * FRACTAL)])


def _units(span: Span) -> slice:
    return slice(max(span[0], 0) // FRACTAL, -(-span[1] // FRACTAL))
