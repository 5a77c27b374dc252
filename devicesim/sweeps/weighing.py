"""Judging a case that nobody asked for: its values are drawn, and its golden may never have met them."""

import functools
from collections.abc import Sequence

from ..cases.case import Case
from ..chips import DEFAULT_CHIP, load_chip
from ..host.result import Result
from ..operators.definition import Operator
from ..operators.runs import RunOptions, attempt
from .golden_limits import excused
from .validity import Doubts, empty_guess, vetted


def weighed(operator: Operator, case: Case, options: RunOptions, doubts: Doubts, result: Result) -> Result:
    """`result` is that of the case with these options."""
    chip, seed = load_chip(options.get("soc", DEFAULT_CHIP)), options.get("seed", 0)
    again = functools.partial(attempt, operator, options=options)
    return vetted(operator, case, chip, seed, doubts, excused(operator, case, chip, seed, result, again), again)


def own_guesses(operator: Operator, case: Case, guesses: Sequence[str]) -> tuple[str, ...]:
    empty = "" if all(each.size for each in case.inputs.values()) else empty_guess(operator, case)
    return (*guesses, *filter(None, [empty]))


def run_own(guesses: Sequence[str], operator: Operator, case: Case, options: RunOptions) -> Result:
    """With the verdict that a sweep would give one of the operator's own cases."""
    result, plain = attempt(operator, case, options), options.copy()
    for name in ("save_outputs", "replay_dir", "explain"):
        plain.pop(name, None)  # type: ignore[misc]
    return weighed(operator, case, plain, Doubts(own_guesses(operator, case, guesses), lambda: False), result)
