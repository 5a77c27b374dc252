"""Reaching more of a tiling's branches, by changing the cases that were the first to reach some.

A mode often needs several things at once, such as a dtype, an attribute and a long row. Each step towards it takes a
branch of its own, so the next step starts from there.
"""

import random
from collections import Counter
from collections.abc import Iterator

from .candidates import Probe
from .from_own import SIZES, other_core_counts
from .probing import Prober, with_length
from .seeded import SeededFamily
from .space import Family
from .variations import variations

_MOST_ASSUMED = 2


class Mutator:
    def __init__(self, prober: Prober, tries: int) -> None:
        self._tries = tries
        self._prober = prober
        self._rng = random.Random(0)
        self._tried = Counter[int]()  # by place among the pioneers
        self._variations: dict[Family, Iterator[SeededFamily]] = {}

    def run(self) -> None:
        pioneers = self._prober.pioneers
        for _ in range(self._tries if pioneers else 0):
            place = min(range(len(pioneers)), key=lambda at: self._tried[at] + 2 * self._rng.random())
            self._tried[place] += 1
            probe, roll = pioneers[place], self._rng.random()
            if self._tried[place] == 1 and 1 in probe.point:
                self._prober.probe(probe.family, tuple(3 if n == 1 else n for n in probe.point), probe.cores)
            elif not (roll < 0.35 and self._vary(probe)) and probe.point:
                self._move(probe, far=roll > 0.7)

    def _vary(self, probe: Probe) -> bool:
        family = probe.family
        if not isinstance(family, SeededFamily):
            return False
        if family not in self._variations:
            others = [each for each in variations(family, self._prober.chip) if len(each.assumed) <= _MOST_ASSUMED]
            self._variations[family] = iter(self._rng.sample(others, len(others)))
        if other := next(self._variations[family], None):
            self._prober.probe(other, other.like(family, probe.point), probe.cores)
        return other is not None

    def _move(self, probe: Probe, far: bool) -> None:
        rng, prober, family = self._rng, self._prober, probe.family
        if far and rng.random() < 0.4:
            point = tuple(rng.choice([length // 2 | 1, length + 1, 3 * length + 2]) for length in probe.point)
        elif far and isinstance(family, SeededFamily):
            point = family.scattered(rng, min(rng.choice(SIZES), prober.max_elements), rng.random() < 0.5)
        else:
            axis = rng.randrange(family.rank)
            length, room = probe.point[axis], prober.max_elements // max(1, probe.elements)
            anywhere = [int((length * max(1, room)) ** rng.random()) | 1 for _ in range(3)]
            near = (1, length - 1, length + 1, length // 2 | 1, 2 * length + 1, 1 << length.bit_length())
            point = with_length(probe.point, axis, max(1, rng.choice([*near, *anywhere])))
        prober.probe(family, point, rng.choice([probe.cores, probe.cores, None, *other_core_counts(prober.chip)]))
