"""Writing a strategy's choices down, and making them again."""

from collections.abc import Sequence
from typing import Final

from ...errors import InputError
from ..search import Model
from .base import Strategy

# Answers to `tries_again`, among the choices.
_AGAIN: Final = -2
_DONE: Final = -3


class ScheduleChangedError(InputError):
    """The launches no longer offer the choices that were recorded."""


class Recording(Strategy):
    def __init__(self, inner: Strategy) -> None:
        super().__init__(inner.seed)
        self._inner = inner
        self.choices: list[int] = []

    def choose(self, options: Sequence[int]) -> int:
        if len(options) == 1:
            return self._inner.choose(options)
        self.choices.append(self._inner.choose(options))
        return self.choices[-1]

    def tries_again(self, model: Model) -> bool:
        self.choices.append(_AGAIN if self._inner.tries_again(model) else _DONE)
        return self.choices[-1] == _AGAIN


class Replaying(Strategy):
    def __init__(self, seed: int, choices: Sequence[int]) -> None:
        super().__init__(seed)
        self._choices = choices
        self._made = 0

    def choose(self, options: Sequence[int]) -> int:
        if len(options) == 1:
            return options[0]
        if self._made == len(self._choices) or self._choices[self._made] not in options:
            raise ScheduleChangedError(f"the recorded schedule no longer fits, from choice {self._made + 1} on")
        self._made += 1
        return self._choices[self._made - 1]

    def tries_again(self, model: Model) -> bool:
        return self.choose([_AGAIN, _DONE]) == _AGAIN


class Following(Strategy):
    """Makes the same choices as far as they fit. A kernel that keeps state outside the device may not repeat itself."""

    def __init__(self, seed: int, choices: Sequence[int]) -> None:
        super().__init__(seed)
        self._choices = iter(choices)

    def choose(self, options: Sequence[int]) -> int:
        choice = next(self._choices, None) if len(options) > 1 else None
        return choice if choice is not None and choice in options else options[0]
