"""Finds a deadlock whenever there is one, and skips the orders that cannot lead to it."""

from ..search import Model, Move, State
from .base import Searching


class Adversarial(Searching):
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
