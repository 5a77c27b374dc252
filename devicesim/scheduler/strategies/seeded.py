"""The `random` strategy: one run, with every choice drawn from the seed."""

import random
from collections.abc import Sequence

from .base import RUN, Strategy

# Starting a block takes far less time than running one, so a round is the rarer event.
_ROUND_CHANCE = 0.1


class Seeded(Strategy):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._random = random.Random(seed)

    def choose(self, options: Sequence[int]) -> int:
        launches = [option for option in options if option != RUN]
        if not launches or (RUN in options and self._random.random() < _ROUND_CHANCE):
            return RUN
        return self._random.choice(launches)
