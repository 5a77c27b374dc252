"""Conditions on unknown integers, as ordered decision diagrams whose questions are `unknown <= bound`.

Equal conditions are the same number, and one that can never hold is NEVER. So no search is needed to compare them.
"""

from collections.abc import Hashable
from typing import NamedTuple, NewType

from ..errors import UnsupportedError

Condition = NewType("Condition", int)
NEVER, EVER = Condition(0), Condition(1)
_MOST_STEPS = 200_000


class _Question(NamedTuple):
    """They are asked in this order. The newest unknown is first, so that a path's condition grows at its top."""

    rank: int
    bound: int


class _Decision(NamedTuple):
    question: _Question
    yes: Condition
    no: Condition


class Conditions:
    def __init__(self) -> None:
        last = _Question(1, 0)
        self._decisions = [_Decision(last, NEVER, NEVER), _Decision(last, EVER, EVER)]
        self._numbers: dict[_Decision, Condition] = {}
        self._ranks: dict[Hashable, int] = {}
        self._chosen: dict[tuple[Condition, Condition, Condition], Condition] = {}
        self._simplified: dict[tuple[Condition, Condition], Condition] = {}

    def at_most(self, unknown: Hashable, bound: int) -> Condition:
        return self._decision(_Question(self._ranks.setdefault(unknown, -len(self._ranks)), bound), EVER, NEVER)

    def equal(self, unknown: Hashable, value: int) -> Condition:
        return self.without(self.at_most(unknown, value), self.at_most(unknown, value - 1))

    def both(self, one: Condition, other: Condition) -> Condition:
        return self._choose(one, other, NEVER)

    def either(self, one: Condition, other: Condition) -> Condition:
        return self._choose(one, EVER, other)

    def without(self, one: Condition, other: Condition) -> Condition:
        return self._choose(other, NEVER, one)

    def exceeds(self, condition: Condition, size: int) -> bool:
        """Whether it has more decisions than that."""
        seen, pending = {condition}, [condition]
        while pending and len(seen) <= size:
            decision = self._decisions[pending.pop()]
            fresh = {decision.yes, decision.no} - seen
            seen |= fresh
            pending += fresh
        return len(seen) > size

    def simplified(self, condition: Condition, given: Condition) -> Condition:
        """One that agrees with `condition` wherever `given` holds, and mostly asks less."""
        if condition <= EVER or given <= EVER or condition == given:
            return EVER if condition == given else condition
        if (condition, given) not in self._simplified:
            own = self._decisions[condition].question
            question = min(own, self._decisions[given].question)
            (yes, no), (given_yes, given_no) = self._answers(condition, question), self._answers(given, question)
            if given_yes == NEVER or given_no == NEVER:
                found = self.simplified(no, given_no) if given_yes == NEVER else self.simplified(yes, given_yes)
            elif own.rank != question.rank:
                found = self.simplified(condition, self.either(given_yes, given_no))
            else:
                asked = self._decision(question, EVER, NEVER)
                found = self._choose(asked, self.simplified(yes, given_yes), self.simplified(no, given_no))
            self._simplified[condition, given] = found
        return self._simplified[condition, given]

    def _choose(self, test: Condition, then: Condition, otherwise: Condition) -> Condition:
        if test <= EVER or then == otherwise:
            return then if test == EVER else otherwise
        if (then, otherwise) == (EVER, NEVER):
            return test
        parts = test, then, otherwise
        if parts not in self._chosen:
            if len(self._chosen) > _MOST_STEPS:
                raise UnsupportedError("its conditions are too many to work out")
            question = min(self._decisions[each].question for each in parts)
            yes, no = zip(*[self._answers(each, question) for each in parts], strict=True)
            self._chosen[parts] = self._decision(question, self._choose(*yes), self._choose(*no))
        return self._chosen[parts]

    def _answers(self, condition: Condition, question: _Question) -> tuple[Condition, Condition]:
        """What is left of it after a yes, and after a no. It asks nothing that comes before `question`."""
        own, yes, no = self._decisions[condition]
        if own.rank != question.rank:
            return condition, condition
        return yes, no if own == question else condition  # a yes to a lower bound is a yes to its own

    def _decision(self, question: _Question, yes: Condition, no: Condition) -> Condition:
        if self._answers(no, question)[0] == yes:
            return no
        decision = _Decision(question, yes, no)
        if decision not in self._numbers:
            self._numbers[decision] = Condition(len(self._decisions))
            self._decisions.append(decision)
        return self._numbers[decision]
