"""What an expression may come to: each possible value, with the branches that lead to it."""

import operator
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass

from .syntax import Node

# Branches taken: a number for each test met in a walk, and the arm.
Route = frozenset[tuple[int, int]]
# None stands for any value at all.
Values = Mapping[Hashable, Route]

ALWAYS: Route = frozenset()
UNKNOWN: Values = {None: ALWAYS}
_MOST_VALUES = 96

_BINARY: dict[str, Callable[[int, int], int | None]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a // b if a >= 0 and b > 0 else None,
    "%": lambda a, b: a % b if a >= 0 and b > 0 else None,
    "<<": lambda a, b: a << b if 0 <= b < 64 else None,
    ">>": lambda a, b: a >> b if 0 <= b < 64 else None,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class AtLeast:
    """A sum with an unknown term, as a tiling key often is."""

    base: int


def known(value: Hashable) -> Values:
    return {value: ALWAYS}


def compatible(one: Route, other: Route) -> bool:
    if not one or not other:
        return True
    arms = dict(one)
    return all(arms.get(test, arm) == arm for test, arm in other)


def gather(pairs: Iterable[tuple[Hashable, Route]]) -> Values:
    found: dict[Hashable, Route] = {}
    for value, route in pairs:
        found[value] = found[value] & route if value in found else route
        if len(found) > _MOST_VALUES:
            return UNKNOWN
    return UNKNOWN if not found or found == UNKNOWN else found


def truth(values: Values, route: Route = ALWAYS) -> bool | None:
    """None if it can go either way on that route."""
    if values is UNKNOWN:
        return None
    possible = [value for value, needs in values.items() if compatible(needs, route)]
    verdicts = {bool(value) if isinstance(value, int) else None for value in possible}
    return verdicts.pop() if len(verdicts) == 1 else None


def single(values: Values) -> int | None:
    value = next(iter(values))
    return value if len(values) == 1 and isinstance(value, int) else None


def _apply(symbol: str, left: Hashable, right: Hashable) -> Hashable:
    if symbol in ("&&", "||"):
        decisive = symbol == "||"
        sides = [bool(each) if isinstance(each, int) else None for each in (left, right)]
        return int(decisive) if decisive in sides else None if None in sides else int(not decisive)
    if symbol in ("==", "!="):
        comparable = type(left) is type(right) and isinstance(left, int | str)
        return int((left == right) == (symbol == "==")) if comparable else None
    if isinstance(left, int) and isinstance(right, int):
        value = _BINARY[symbol](left, right) if symbol in _BINARY else None
        return None if value is None or abs(value) >> 64 else int(value)
    if symbol == "+":
        terms = [each.base if isinstance(each, AtLeast) else each for each in (left, right)]
        base = sum(each for each in terms if isinstance(each, int))
        return AtLeast(base) if base >= 10 else None
    return None


def binary(symbol: str, left: Values, right: Values) -> Values:
    if left is UNKNOWN and right is UNKNOWN:
        return UNKNOWN
    if len(left) == len(right) == 1:
        ((a, one),), ((b, other),) = left.items(), right.items()
        value = _apply(symbol, a, b)
        return UNKNOWN if value is None else {value: one | other}
    return gather(
        (_apply(symbol, a, b), one | other)
        for a, one in left.items()
        for b, other in right.items()
        if compatible(one, other)
    )


def unary(symbol: str, operand: Values) -> Values:
    if symbol in ("&", "*", "+"):
        return operand
    return binary({"!": "==", "-": "-"}.get(symbol, ""), known(0), operand)


def constant(node: Node, lookup: Callable[[Node], Values] = lambda name: UNKNOWN) -> Values:
    """The value of an expression that has no effects."""
    if node.kind == "number":
        return known(int(node.word))
    if node.kind == "name":
        return lookup(node)
    if node.kind == "binary":
        return binary(node.word, constant(node.parts[0], lookup), constant(node.parts[1], lookup))
    if node.kind == "unary":
        return unary(node.word, constant(node.parts[0], lookup))
    if node.kind == "choice" and (holds := truth(constant(node.parts[0], lookup))) is not None:
        return constant(node.parts[1 if holds else 2], lookup)
    return UNKNOWN
