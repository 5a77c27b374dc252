"""The pipes that do a Matmul object's work, and the order that it promises.

A cube core's own object reads on MTE2 and writes on FIX. A vector core's is a client of the cube core. Its work
runs in the client's own block, on M and FIX, which a vector core otherwise lacks. So the cube core has nothing to do.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from ...isa.pipes import FIX, MTE1, MTE2, MTE3, M, S
from ..state.cross_core import MATMUL_PAIR
from ..state.flags import Flag
from ..steps import Scope

if TYPE_CHECKING:
    from ..core import Core


class Order:
    def __init__(self, core: "Core") -> None:
        self._core = core
        self.is_client = not core.block.cube
        self.reader = M if self.is_client else MTE2
        if self.is_client:
            core.clocks.adopt(M, FIX)

    def on(self, pipe: int, action: Callable[..., None], *arguments: Any) -> None:
        flags, recorder = self._core.flags, self._core.recorder
        if recorder:
            action = recorder.recorded(action, hands_on=True)
        if pipe in flags.stalled:
            flags.hold(pipe, action, arguments)
        else:
            action(*arguments)

    def signal(self, source: int, target: int) -> Flag:
        """A flag of the object's own, which is set now."""
        flag = Flag(source, target, "of the Matmul object")
        self._core.flags.set(flag)
        return flag

    def follow(self, *pipes: int) -> None:
        """Each pipe waits for the one before it."""
        for source, target in pairwise(pipes):
            self._core.flags.wait(self.signal(source, target))

    def request(self) -> None:
        """A client's request leaves on MTE3, behind that core's earlier copies out."""
        if self.is_client:
            self._core.flags.barrier(MTE3)
            self.follow(MTE3, M)

    def computed(self) -> None:
        """The result is written after the factors are read, and after earlier results."""
        self.follow(*((M, FIX) if self.is_client else (MTE2, MTE1, M, FIX)))
        self._core.flags.barrier(FIX)

    def await_result(self) -> None:
        """On a cube core, calls only issue their work."""
        if self.is_client:
            self.follow(FIX, S)

    def meet_pair(self, pipe: int) -> None:
        """Wait until both vector cores of the AI core are here, each with what `pipe` has done."""
        self._core.cross_core.meet(pipe, Scope.VECTOR_PAIR, MATMUL_PAIR, "a Matmul object that two vector cores share")
