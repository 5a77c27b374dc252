"""Calling an operator's tiling as a black box, a counted number of times, and keeping what it says."""

import contextlib
from collections.abc import Callable, Iterator

from ...cases.case import Case
from ...chips import Chip
from ...errors import InputError, UnsupportedError
from ...limits import time_limit
from ...operators.crashes import is_crash
from ...operators.definition import Operator
from ...operators.invocation import tile
from ..reasons import general
from ..validity import never_launched
from .candidates import Boundary, Candidate, Probe, crashing_case
from .space import Family, Point

_OVERDRAFT = 400  # calls while no case is known: a short budget must not make an operator look invalid


class Exhausted(Exception):
    """No call of the tiling is left."""


def with_length(point: Point, axis: int, length: int) -> Point:
    return (*point[:axis], length, *point[axis + 1 :])


class Prober:
    def __init__(self, operator: Operator, chip: Chip, max_elements: int, patience: float) -> None:
        self.operator = operator
        self.chip = chip
        self.max_elements = max_elements
        self._patience = patience
        self.probes: dict[tuple[Family, Point, int | None], Probe | None] = {}
        self.allowance = 0
        self.last_refusal = "every shape is over --max-elements"
        self.smallest: dict[int, dict[Family, Probe]] = {}  # by key, and by family in the order found
        self.pioneers: list[Probe] = []  # each was the first to take some branch of the tiling
        self._branches = 0
        self.has_reference = False  # which then vouches for what the search guesses
        self.delay = 0  # added to the ranks of new candidates
        self.candidates: list[Candidate] = []
        self.crashes: dict[str, tuple[tuple[bool, int], Boundary]] = {}  # by cause: the plainest case

    @contextlib.contextmanager
    def allowing(self, calls: int) -> Iterator[None]:
        """The `with` ends when these calls are made, and those that earlier ones have left."""
        self.allowance = calls + max(0, self.allowance)
        with contextlib.suppress(Exhausted):
            yield

    def probe(self, family: Family, point: Point, cores: int | None = None) -> Probe | None:
        """None if the case is refused or too large. The family may move the point to one that it has."""
        place = family, family.fitted(point), cores
        if place not in self.probes:
            self.probes[place] = self._kept(*place) if family.size(place[1]) <= self.max_elements else None
        return self.probes[place]

    def _kept(self, family: Family, point: Point, cores: int | None) -> Probe | None:
        found = self.tiled(family, point, cores)
        if found is None or found.elements > self.max_elements:
            return None
        if all(point) and found.branches & ~self._branches:
            self._branches |= found.branches
            self.pioneers.append(found)
        if cores is None and all(point):
            known = self.smallest.setdefault(found.tiling.key, {})
            if family not in known or self._oddness(found) < self._oddness(known[family]):
                known[family] = found
        return found

    def _oddness(self, probe: Probe) -> tuple[bool, int]:
        return bool(probe.guesses) and not self.has_reference, probe.elements

    def tiled(self, family: Family, point: Point, cores: int | None = None) -> Probe | None:
        """Whatever its size. A refusal is the operator's right. A crash is kept, to become a case that fails."""
        self.allowance -= cores is None or bool(self.operator.front_end)
        if self.allowance < (0 if self.smallest or self.crashes else -_OVERDRAFT):
            raise Exhausted
        if any(each.stopped_after for _, each in self.crashes.values()):
            raise Exhausted  # every further call might take as long
        case, chip = None, self.chip.changed({"vector_cores": cores}, "platform") if cores else self.chip
        refusal: Exception | str = "the host code does not end"
        try:
            with time_limit(self._patience) as limit:
                case = family.case(point)
                tiling = tile(family.operator, case, chip)
                if not tiling.failure:
                    return Probe(family, point, case, tiling, cores)
                refusal = tiling.failure
        except (InputError, UnsupportedError) as error:
            refusal = error
        self.last_refusal = str(refusal)
        if limit.expired or is_crash(refusal):
            self._note_crash(family, point, cores, case, limit.expired)
        return None

    def _note_crash(self, family: Family, point: Point, cores: int | None, case: Case | None, stopped: bool) -> None:
        operator, guesses = family.operator, family.guesses(point)
        if case and operator.front_end and (reason := never_launched(operator, case)):
            guesses = tuple(dict.fromkeys([*guesses, reason]))
        cause, oddness = general(self.last_refusal), (bool(guesses), family.size(point))
        if cause not in self.crashes or oddness < self.crashes[cause][0]:
            crash = crashing_case(family, point, cores, case, self._patience * stopped)
            self.crashes[cause] = oddness, crash._replace(guesses=guesses)

    def key_at(self, family: Family, point: Point) -> int | None:
        found = self.probe(family, point)
        return found.tiling.key if found else None

    def add(self, rank: int, family: Family, point: Point, reason: str, cores: int | None = None) -> None:
        if found := self.probe(family, point, cores):
            self.candidates.append(Candidate(rank + self.delay, found, reason))

    def switch(self, family: Family, point: Point, axis: int, high: int, beyond: Callable[[int | None], bool]) -> int:
        """The first length of the axis, above the point's own and up to `high`, whose key is `beyond` the switch."""
        low = point[axis]
        while high - low > 1:
            middle = (low + high) // 2
            is_beyond = beyond(self.key_at(family, with_length(point, axis, middle)))
            low, high = (low, middle) if is_beyond else (middle, high)
        return high
