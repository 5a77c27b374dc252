"""The shapes at which an operator's tiling changes its mind, found by calling it as a black box.

The search is bounded by counts that follow from the budget, not by the clock, so a sweep always has the same cases.
"""

import math
import random
from collections import Counter
from collections.abc import Sequence

from ..chips import Chip
from ..errors import InputError
from ..operators.definition import Operator
from ..operators.own_cases import OwnCase
from .search.candidates import Boundary, Candidate, costs_of
from .search.choosing import Builds
from .search.from_own import OwnCases
from .search.mutating import Mutator
from .search.space import Family, Point, families
from .search.walking import Walker

_MOST_DELAY = 3
_MOST_CRASHES = 20
_FEWEST_TILINGS = 40
_FULL_RATE_SECONDS = 25
_SECONDS_A_BUILD, _FEWEST_BUILDS = 1.5, 4


class BoundarySearch:
    """Making one searches. `own` are the operator's own cases. A call of its host code may take `patience` seconds."""

    def __init__(
        self, operator: Operator, chip: Chip, max_elements: int, budget: float, patience: float, own: Sequence[OwnCase]
    ) -> None:
        self._operator, self._budget = operator, budget
        self._walker = walker = Walker(operator, chip, max_elements, patience)
        # Past a point, more calls of a tiling find less than the builds that they keep from being made.
        seconds = min(budget, _FULL_RATE_SECONDS + budget / 3) if operator.front_end else budget
        tilings, around = int(seconds * costs_of(operator).tilings), OwnCases(walker, own)
        # Some of the calls look for keys, and the rest look closely at each key, one family after another.
        with walker.allowing(max(_FEWEST_TILINGS, tilings // (4 if operator.front_end else 3))):
            around.tile(tilings // 10)
            around.survey_main()
            rng = random.Random(0)
            for family in () if around.seeds and walker.smallest else families(operator):
                walker.survey(family, rng, first=not walker.smallest)
        if operator.front_end:
            with walker.allowing(tilings // 8):
                around.survey(len(own))
            with walker.allowing(tilings // 6):
                self._spread()
            with walker.allowing(tilings // 4):
                Mutator(walker, tilings // 3).run()
        with walker.allowing(tilings // 5 if operator.front_end else tilings - tilings // 3):
            self._walk()
        self.builds = Builds(walker, around.tiled)

    def _spread(self) -> None:
        """For the first family of each key, with the other axes as short as its tiling allows."""
        walker = self._walker
        firsts: dict[Family, Point] = {}
        for by_family in walker.smallest.values():
            firsts.setdefault(first := next(iter(by_family)), by_family[first].point)
        for family, smallest in firsts.items():
            ones = (1,) * family.rank
            for axis in reversed(range(family.rank)):
                walker.spread(family, ones if walker.probe(family, ones) else smallest, axis)

    def _walk(self) -> None:
        walker, walked = self._walker, Counter[int]()
        while waiting := [key for key, by_family in walker.smallest.items() if walked[key] < len(by_family)]:
            key = min(waiting, key=walked.__getitem__)
            family = list(walker.smallest[key])[walked[key]]
            walker.delay = min(walked[key], _MOST_DELAY)
            walked[key] += 1
            walker.minimise(key, family)
            for axis in reversed(range(family.rank)):
                walker.walk(key, family, axis)
            walker.vary_chip(key, family)

    def cases(self, seeds: int) -> list[Boundary]:
        """As many as should run in the budget, each with `seeds` seeds; the most telling first."""
        walker = self._walker
        if not (any(walker.probes.values()) or walker.crashes):
            raise InputError(f"no case was found that {self._operator.name} takes: {walker.last_refusal}")
        smallest = [min(each.values(), key=lambda probe: probe.elements) for each in walker.smallest.values()]
        candidates = [Candidate(0, each, "the smallest shape") for each in smallest] + walker.candidates
        candidates.sort(key=lambda each: (each.rank, each.seconds))
        if self._operator.front_end:
            most_builds = max(_FEWEST_BUILDS, int(self._budget / _SECONDS_A_BUILD))
            ranked = self.builds.candidates(candidates, most_builds)
            candidates = sorted(ranked, key=lambda each: each.rank + math.log2(1 + each.seconds))
        chosen = {crash.name: crash for _, crash in list(walker.crashes.values())[:_MOST_CRASHES]}
        seconds = self._budget * costs_of(self._operator).running_share / seeds
        for each in candidates:
            if (each.seconds <= seconds or not chosen) and (boundary := each.boundary()).name not in chosen:
                seconds -= each.seconds
                chosen[boundary.name] = boundary
        return list(chosen.values())
