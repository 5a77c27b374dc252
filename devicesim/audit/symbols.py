"""Values that are not known, yet are known to be the same wherever they are used, and arithmetic on them."""

import functools
import itertools
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from .conditions import EVER, NEVER, Condition, Conditions
from .values import Values, binary, known, single

Cases = Mapping[Hashable, Condition]
_MOST_CASES = 128

_MOST_SYMBOLS = 3
_MOST_DECISIONS = 32
_MOST_DECISIONS_OF_A_TEST = 400  # more, or a test of a value would lose its tie to the value
_TESTS = ("&&", "||", "==", "!=", "<", ">", "<=", ">=")


class Symbol:
    """One unknown value."""

    __slots__ = ()


@dataclass(frozen=True, eq=False)
class Split:
    """A value that depends on the path. Most are never tested, so their cases are worked out on demand."""

    operator: str  # "?" chooses the left one where the condition holds, and the right one elsewhere
    left: Hashable
    right: Hashable
    condition: Condition


class Symbols(Conditions):
    def __init__(self) -> None:
        super().__init__()
        self._derived: dict[Hashable, Symbol] = {}
        self._splits: dict[Hashable, Split] = {}
        self._cases: dict[Split, Cases] = {}

    def derived(self, *origin: Hashable) -> Symbol:
        """The same origin gives the same symbol."""
        return self._derived.setdefault(origin, Symbol())

    def toss(self) -> Condition:
        """A condition that has nothing to do with any other."""
        return self.at_most(Symbol(), 0)

    def any_of(self, conditions: Iterable[Condition]) -> Condition:
        return functools.reduce(self.either, conditions, NEVER)

    def fixed(self, values: Values) -> Hashable:
        """One value that stands for them from now on. Of several, any one may be meant."""
        each = (Symbol() if value is None else value for value in values)
        return functools.reduce(lambda one, other: self._split("?", one, other, self.toss()), each)

    def chosen(self, condition: Condition, then: Values, otherwise: Values) -> Values:
        if condition in (EVER, NEVER):
            return then if condition == EVER else otherwise
        left, right = self.fixed(then), self.fixed(otherwise)
        return known(left if left == right else self._split("?", left, right, condition))

    def applied(self, operator: str, left: Values, right: Values) -> Values:
        a, b = self.fixed(left), self.fixed(right)
        if (value := single(binary(operator, known(a), known(b)))) is not None:
            return known(value)
        if operator == "+" and b == 0:
            return known(a)
        if operator in _TESTS or (isinstance(a, Split | int) and isinstance(b, Split | int)):
            return known(self._split(operator, a, b, EVER))
        return known(self.derived(operator, a, b))

    def _split(self, operator: str, left: Hashable, right: Hashable, condition: Condition) -> Split:
        return self._splits.setdefault((operator, left, right, condition), Split(operator, left, right, condition))

    def within(self, values: Values, path: Condition) -> Values:
        """With the choices made that the path settles."""
        value = next(iter(values))
        while isinstance(value, Split) and value.operator == "?" and len(values) == 1:
            possible = self.both(value.condition, path)
            if possible not in (NEVER, path):
                break
            values = known(value := value.right if possible == NEVER else value.left)
        return values

    def cases(self, values: Values) -> Cases:
        """Each value that they may have, and when. The conditions exclude each other."""
        value = self.fixed(values)
        if not isinstance(value, Split):
            return {value: EVER}
        if value not in self._cases:
            self._cases[value] = self._bounded(value, self._expanded(value))
        return self._cases[value]

    def _expanded(self, split: Split) -> Iterator[tuple[Hashable, Condition]]:
        if split.operator in _TESTS:
            holds = self.compared(split.operator, known(split.left), known(split.right))
            yield from ((1, holds), (0, self.without(EVER, holds)))
            return
        left, right = self.cases(known(split.left)), self.cases(known(split.right))
        if split.operator == "?":
            yield from ((value, self.both(needs, split.condition)) for value, needs in left.items())
            yield from ((value, self.without(needs, split.condition)) for value, needs in right.items())
        elif len(left) * len(right) > _MOST_CASES * 4:
            yield self.derived(split), EVER
        else:
            for (a, one), (b, other) in itertools.product(left.items(), right.items()):
                value = single(binary(split.operator, known(a), known(b)))
                yield self.derived(split) if value is None else value, self.both(one, other)

    def _bounded(self, split: Split, pairs: Iterable[tuple[Hashable, Condition]]) -> Cases:
        """Past the limits a symbol stands for several cases, or for the choice among them. That loses no path."""
        cases: dict[Hashable, Condition] = {}
        for value, needs in pairs:
            if needs != NEVER:
                cases[value] = self.either(cases.get(value, NEVER), needs)
        lumped = [each for each in cases if isinstance(each, Symbol) or len(cases) > _MOST_CASES]
        if len(lumped) > _MOST_SYMBOLS:
            cases[self.derived(split)] = self.any_of([cases.pop(each) for each in lumped])
        limit = _MOST_DECISIONS_OF_A_TEST if split.operator in _TESTS else _MOST_DECISIONS
        if any(self.exceeds(needs, limit) for needs in cases.values()):
            choice = Symbol()
            bounds = [NEVER, *(self.at_most(choice, at) for at in range(len(cases) - 1)), EVER]
            shares = (self.without(upper, lower) for lower, upper in itertools.pairwise(bounds))
            return dict(zip(cases, shares, strict=True))
        return cases

    def holds(self, values: Values) -> Condition:
        return self.compared("!=", values, known(0))

    def compared(self, operator: str, left: Values, right: Values) -> Condition:
        if operator in ("&&", "||"):
            return (self.both if operator == "&&" else self.either)(self.holds(left), self.holds(right))
        others = self.cases(right).items()
        return self.any_of(
            self.both(self.both(one, other), holds)
            for a, one in self.cases(left).items()
            for b, other in others
            if (holds := self._compared(operator, a, b)) != NEVER
        )

    def _compared(self, operator: str, a: Hashable, b: Hashable) -> Condition:
        if (settled := single(binary(operator, known(a), known(b)))) is not None:
            return EVER if settled else NEVER
        if operator in ("!=", ">"):
            return self.without(EVER, self._compared("==" if operator == "!=" else "<=", a, b))
        if operator in ("<", ">="):
            return self._compared(">" if operator == "<" else "<=", b, a)
        if a == b:
            return EVER
        if isinstance(b, int):
            return self.equal(a, b) if operator == "==" else self.at_most(a, b)
        if isinstance(a, int):
            return self.equal(b, a) if operator == "==" else self.without(EVER, self.at_most(b, a - 1))
        if ("-", b, a) in self._derived:
            return self._compared(operator, 0, self.derived("-", b, a))
        return self._compared(operator, self.derived("-", a, b), 0)
