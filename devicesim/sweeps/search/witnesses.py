"""Plain cases that rest on the same guesses as another, and so can show that those guesses are right.

A kernel that takes a length for fixed, or for tied to another, leaves outputs unwritten or strays from its tensors at
any case that breaks that rule. So a witness lies on the same side of every guess, and differs in being small and round.
"""

import contextlib
import itertools
from collections.abc import Iterator

from ...cases.native_file import Document
from ...errors import InputError
from .space import Family, Point

_TINY = 8  # up to this length an overrun may hide in padding
_CAPS = (16, 256, 1 << 40)
_MOST = 3


def _side(family: Family, point: Point) -> object:
    lengths = [(n > 1, n > _TINY, n > family.least(at), n < family.least(at)) for at, n in enumerate(point)]
    return family.guesses(point), lengths, [(a > b, a < b) for a, b in itertools.combinations(point, 2)]


def _plainer(family: Family, point: Point) -> Iterator[Point]:
    moved = [n != family.least(at) for at, n in enumerate(point)]
    order = sorted({n for n in point if n > _TINY})
    for cap in _CAPS:
        rounded = {n: max(2 * _TINY << at, min(cap << at, 1 << n.bit_length() - 1)) for at, n in enumerate(order)}
        yield tuple(rounded.get(n, n) if free else n for n, free in zip(point, moved, strict=True))
    for times, more in ((2, 0), (1, 1), (1, -1)):
        yield tuple(times * n + more if free and n > 1 else n for n, free in zip(point, moved, strict=True))


def witnesses(family: Family, point: Point) -> tuple[Document, ...]:
    """The plainest first. The operator has not been asked whether it takes them."""
    rows = []
    for other in dict.fromkeys(map(family.fitted, _plainer(family, point))):
        if other != point and _side(family, other) == _side(family, point):
            with contextlib.suppress(InputError):
                rows.append(family.row(other))
    return tuple(rows[:_MOST])
