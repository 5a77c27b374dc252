"""The shapes at which an operator's tiling changes its mind, found by calling it as a black box.

The search is bounded by counts that follow from the budget, not by the clock, so a sweep always has the same cases.
"""

import contextlib
import itertools
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..cases.native_file import Document
from ..chips import Chip
from ..errors import InputError
from ..operators.definition import Operator
from .search.coverage import covering
from .search.from_own import survey_own
from .search.probing import Boundary, Candidate, Exhausted, Probe, costs_of
from .search.space import families
from .search.walking import Walker
from .settings import DEFAULT_TIME_LIMIT
from .validity import unsettled

_MOST_DELAY = 3
_MOST_CRASHES = 20
_FEWEST_TILINGS = 40
_SECONDS_A_BUILD, _FEWEST_BUILDS = 2.5, 4
_COVERING_A_BUILD = 16


class BoundarySearch:
    """Making one searches. `own` are the operator's own cases. A call of its host code may take `patience` seconds."""

    def __init__(
        self, operator: Operator, chip: Chip, max_elements: int, budget: float, patience: float, own: Sequence[Document]
    ) -> None:
        self._operator, self._budget = operator, budget
        self._walker = walker = Walker(operator, chip, max_elements, patience)
        tilings = int(budget * costs_of(operator).tilings)
        # Some of the calls look for keys, and the rest look closely at each key, one family after another.
        surveying = tilings * 3 // 5 if own else tilings // 3
        walker.allowance = max(_FEWEST_TILINGS, surveying)
        around = survey_own(walker, own, walker.allowance)
        self._own_builds = around.builds
        rng = random.Random(0)
        with contextlib.suppress(Exhausted):
            for family in () if around.seeds and walker.smallest else families(operator):
                walker.survey(family, rng, first=not walker.smallest)
        walker.allowance = tilings - surveying + max(0, walker.allowance)
        with contextlib.suppress(Exhausted):
            self._walk()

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

    def build_of(self, own: Document) -> str:
        """As a `Boundary` has it. Empty for an own case that the search did not tile."""
        return self._own_builds.get(repr(own), "")

    def cases(self, seeds: int) -> list[Boundary]:
        """As many as should run in the budget, each with `seeds` seeds; the most telling first."""
        walker = self._walker
        if not (any(walker.probes.values()) or walker.crashes):
            raise InputError(f"no case was found that {self._operator.name} takes: {walker.last_refusal}")
        smallest = [min(each.values(), key=lambda probe: probe.elements) for each in walker.smallest.values()]
        candidates = [Candidate(0, each, "the smallest shape") for each in smallest] + walker.candidates
        candidates.sort(key=lambda each: (each.rank, each.seconds))
        if self._operator.front_end:
            candidates = sorted(self._by_build(candidates), key=lambda each: each.rank)
        chosen = {crash.name: crash for _, crash in list(walker.crashes.values())[:_MOST_CRASHES]}
        seconds = self._budget * costs_of(self._operator).running_share / seeds
        for each in candidates:
            if (each.seconds <= seconds or not chosen) and (boundary := each.boundary()).name not in chosen:
                seconds -= each.seconds
                chosen[boundary.name] = boundary
        return list(chosen.values())

    def _by_build(self, candidates: list[Candidate]) -> Iterator[Candidate]:
        """A build costs as much as many cases. So few are chosen, and the first case of each is one that tells much."""
        probes: dict[str, list[Probe]] = {}
        for probe in filter(None, self._walker.probes.values()):
            probes.setdefault(probe.build, []).append(probe)
        by_key: dict[int, list[str]] = {}
        for build, alike in sorted(probes.items(), key=lambda each: not all(each[1][0].point)):
            by_key.setdefault(alike[0].tiling.key, []).append(build)
        builds = [build for turn in itertools.zip_longest(*by_key.values()) for build in turn if build]
        for build in builds[: max(_FEWEST_BUILDS, int(self._budget / _SECONDS_A_BUILD))]:
            for place, probe in enumerate(itertools.islice(covering(probes[build]), _COVERING_A_BUILD)):
                about = [*[f"{probe.cores} vector cores"] * bool(probe.cores), probe.family.reason]
                reason = ", ".join(filter(None, ["new tiling data" if all(probe.point) else "an empty tensor", *about]))
                yield Candidate((place + 3) // 4 + self._delay(probe), probe, reason)
            for each in (each for each in candidates if each.probe.build == build):
                yield replace(each, rank=max(1, each.rank) + self._delay(each.probe))

    def _delay(self, probe: Probe) -> int:
        """A case that can only give warnings waits for those that can give errors."""
        return _MOST_DELAY * bool(unsettled(probe.guesses) if self._walker.has_reference else probe.guesses)


def boundary_cases(
    operator: Operator, chip: Chip, max_elements: int, budget: float, seeds: int, patience: float = DEFAULT_TIME_LIMIT
) -> list[Boundary]:
    """For an operator that brings no cases."""
    return BoundarySearch(operator, chip, max_elements, budget, patience, ()).cases(seeds)
