"""The strategy interface, and what the searching strategies share."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from typing import Final

from ..search import Model, Move, State, find_deadlock

RUN: Final = -1


class Strategy(ABC):
    def __init__(self, seed: int) -> None:
        self.seed = seed

    @abstractmethod
    def choose(self, options: Sequence[int]) -> int:
        """One of the launches that could be given cores now, oldest first; or RUN, if offered, for a round of steps."""

    def tries_again(self, model: Model) -> bool:
        """Launches on several streams have all ended. Whether to run them once more, in another order."""
        return False


class Searching(Strategy):
    """A first run records the skeletons; a second steers into a deadlock found on those."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._plan: deque[int] = deque()

    @staticmethod
    @abstractmethod
    def worth_trying(model: Model, state: State, moves: list[Move]) -> list[Move]: ...

    def tries_again(self, model: Model) -> bool:
        self._plan = deque(find_deadlock(model, self.worth_trying) or ())
        return bool(self._plan)

    def choose(self, options: Sequence[int]) -> int:
        if self._plan and self._plan[0] in options:
            return self._plan.popleft()
        if self._plan and RUN in options:
            return RUN
        # Either the plan is done, or the kernels' syncs depend on the order and it no longer fits them.
        self._plan.clear()
        return self.choose_unplanned(options)

    def choose_unplanned(self, options: Sequence[int]) -> int:
        return options[0]
