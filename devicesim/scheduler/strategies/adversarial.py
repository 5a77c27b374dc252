"""Finds a deadlock whenever there is one, and skips the orders that cannot lead to it."""

from collections import Counter
from collections.abc import Sequence

from ..search import Model, Move, State
from .base import RUN, Searching


class Adversarial(Searching):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._served: Counter[int] = Counter()

    def choose_unplanned(self, options: Sequence[int]) -> int:
        """Split the cores evenly, which for most faulty programs makes the first run the deadlock."""
        launch = min((each for each in options if each != RUN), key=self._served.__getitem__, default=RUN)
        self._served[launch] += 1
        return launch

    @staticmethod
    def worth_trying(model: Model, state: State, moves: list[Move]) -> list[Move]:
        """Any deadlock can be reached by letting some launches end, each alone, and then splitting the chip."""
        if not model.could_fill_later(state):
            return []
        begun = [index for index, place in enumerate(state) if place.started]
        if len(begun) > 1:
            moves = [move for move in moves if move.place.started]
        elif begun and not model.could_fill_now(state):
            moves = [move for move in moves if move.stream in begun]
        # An even split comes first: it is the quickest way to a full chip.
        return sorted(moves, key=lambda move: (not move.place.started, state[move.stream].started))
