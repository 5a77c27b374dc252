"""Tries every order of admission, up to symmetry between identical streams."""

from ..search import Model, Move, State
from .base import Searching


class Exhaustive(Searching):
    @staticmethod
    def worth_trying(model: Model, state: State, moves: list[Move]) -> list[Move]:
        return moves
