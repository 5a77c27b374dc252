"""The shapes at which an operator's tiling changes its mind, found by calling it as a black box.

The search is bounded by counts that follow from the budget, not by the clock, so a sweep always has the same cases.
"""

import contextlib
import itertools
import math
import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..cases.case import Case
from ..cases.native_file import case_as_json
from ..chips import Chip
from ..errors import InputError, UnsupportedError
from ..limits import time_limit
from ..operators.crashes import is_crash
from ..operators.definition import Operator
from ..operators.invocation import tile
from ..report.as_json import Document
from ..scheduler.launch import ScheduleMode
from ..tiling import Tiling
from .reasons import general
from .settings import DEFAULT_TIME_LIMIT
from .space import Family, Point, families

_TILINGS_A_SECOND = 220  # of budget; that leaves most of the time for running the cases
_RUNNING_SHARE = 0.5
_SECONDS_A_CASE, _SECONDS_A_BLOCK, _SECONDS_AN_ELEMENT = 0.01, 0.004, 2.5e-7
_RANDOM_POINTS = 24
_FIRST_TILE = 16  # a smaller field is a count or a flag
_MOST_CORES = 72
_MOST_DELAY = 3
_WHOLE_TILES = 8  # every count of whole tiles is tried up to this
_TILES_A_CORE = 3  # a double buffer is first reused by the third
_MOST_CRASHES = 20
_OVERDRAFT = 400  # calls while no case is known: a short budget must not make an operator look invalid


class Boundary(NamedTuple):
    name: str
    reason: str
    case: Document
    streams: int
    rank: int
    stopped_after: float = 0  # seconds, if its host code did not end


class _Probe(NamedTuple):
    family: Family
    point: Point
    case: Case
    tiling: Tiling

    @property
    def elements(self) -> int:
        return max(tensor.size for tensor in (*self.case.inputs.values(), *self.case.outputs.values()))


@dataclass(frozen=True)
class _Candidate:
    rank: int  # the lower, the sooner it is run
    probe: _Probe
    reason: str
    cores: int | None = None
    streams: int = 1

    @property
    def seconds(self) -> float:
        work = _SECONDS_A_BLOCK * self.probe.tiling.block_dim + _SECONDS_AN_ELEMENT * self.probe.elements
        return _SECONDS_A_CASE + work * self.streams


class _Exhausted(Exception):
    pass


def _with(point: Point, axis: int, length: int) -> Point:
    return (*point[:axis], length, *point[axis + 1 :])


def _numbers(fields: dict[str, Any]) -> Iterator[int]:
    for value in fields.values():
        if isinstance(value, dict):
            yield from _numbers(value)
        else:
            yield from (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, int))


class _Search:
    def __init__(self, operator: Operator, chip: Chip, max_elements: int, patience: float) -> None:
        self._patience = patience
        self._operator = operator
        self._chip = chip
        self._max_elements = max_elements
        self._probes: dict[tuple[Family, Point], _Probe | None] = {}
        self.allowance = 0
        self.last_refusal = "every shape is over --max-elements"
        self.smallest: dict[int, dict[Family, _Probe]] = {}  # by key, and by family in the order found
        self.delay = 0  # added to the ranks of new candidates
        self.candidates: list[_Candidate] = []
        self.crashes: dict[str, tuple[int, Boundary]] = {}  # by cause: the smallest case, and its size

    def probe(self, family: Family, point: Point) -> _Probe | None:
        """None if the case is refused or too large."""
        if (family, point) not in self._probes:
            self._probes[family, point] = self._tile(family, point) if math.prod(point) <= self._max_elements else None
        return self._probes[family, point]

    def _tile(self, family: Family, point: Point) -> _Probe | None:
        self.allowance -= 1
        if self.allowance < (0 if self.smallest or self.crashes else -_OVERDRAFT):
            raise _Exhausted
        found = self._tiled(family, point)
        if found is None or found.elements > self._max_elements:
            return None
        known = self.smallest.setdefault(found.tiling.key, {})
        if family not in known or found.elements < known[family].elements:
            known[family] = found
        return found

    def _tiled(self, family: Family, point: Point, cores: int | None = None) -> _Probe | None:
        """A refusal is the operator's right. A crash is kept, to become a case that fails."""
        case, platform = None, {"vector_cores": cores} if cores else {}
        if any(each.stopped_after for _, each in self.crashes.values()):
            raise _Exhausted  # every further call might take as long
        refusal: Exception | str = "the host code does not end"
        try:
            with time_limit(self._patience) as limit:
                case = family.case(point)
                tiling = tile(self._operator, case, self._chip.changed(platform, "platform") if cores else self._chip)
                if not tiling.failure:
                    return _Probe(family, point, case, tiling)
                refusal = tiling.failure
        except (InputError, UnsupportedError) as error:
            refusal = error
        self.last_refusal = str(refusal)
        cause, size = general(str(refusal)), math.prod(point)
        if (limit.expired or is_crash(refusal)) and (cause not in self.crashes or size < self.crashes[cause][0]):
            row: Document = case_as_json(case) if case else family.row(point)
            row |= {"platform": platform} if cores else {}
            shapes = [f"{each['name']}={'x'.join(map(str, each['shape'])) or 'scalar'}" for each in row["inputs"]]
            name = " ".join([self._operator.name, *(_described(case, family, cores) if case else shapes)])
            reason = f"the search met {'host code that does not end' if limit.expired else 'a crash'}"
            self.crashes[cause] = size, Boundary(name, reason, row, 1, 0, self._patience * limit.expired)
        return None

    def key_at(self, family: Family, point: Point) -> int | None:
        found = self.probe(family, point)
        return found.tiling.key if found else None

    def add(self, rank: int, family: Family, point: Point, reason: str) -> None:
        if found := self.probe(family, point):
            self.candidates.append(_Candidate(rank + self.delay, found, reason))

    def survey(self, family: Family, rng: random.Random, first: bool) -> None:
        """Look at a spread of shapes, to see which keys there are."""
        start = next(filter(None, (self.probe(family, (size,) * family.rank) for size in (2, 1, 16))), None)
        if start is None and not self.crashes:
            return
        self.add(1 if first else 4, family, tuple(3 + 2 * axis for axis in range(family.rank)), "odd lengths")
        for _ in range(_RANDOM_POINTS if family.rank else 0):
            bits, shares = (
                rng.uniform(0.3, 1) * math.log2(self._max_elements),
                [rng.random() ** 2 for _ in range(family.rank)],
            )
            self.probe(family, tuple(max(1, int(2 ** (bits * share / sum(shares)))) for share in shares))

    def minimise(self, key: int, family: Family) -> None:
        """Shorten each axis of the key's smallest case as far as the key stays."""
        for axis in range(family.rank):
            point = self.smallest[key][family].point
            if self.key_at(family, _with(point, axis, 1)) != key:
                self._switch(family, _with(point, axis, 1), axis, point[axis], lambda found: found == key)

    def _switch(self, family: Family, point: Point, axis: int, high: int, beyond: Callable[[int | None], bool]) -> int:
        """The first length of the axis, above the point's own and up to `high`, whose key is `beyond` the switch."""
        low = point[axis]
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if beyond(self.key_at(family, _with(point, axis, middle))) else (middle, high)
        return high

    def walk(self, key: int, family: Family, axis: int) -> None:
        """Lengthen one axis of the key's smallest case: to the next key, and through the tails of its tiles."""
        point = self.smallest[key][family].point
        ladder = [point[axis], *(1 << bits for bits in range(point[axis].bit_length(), 63))]
        inside = list(itertools.takewhile(lambda n: self.key_at(family, _with(point, axis, n)) == key, ladder))
        last = _with(point, axis, inside[-1])
        if (other := self.key_at(family, _with(point, axis, ladder[len(inside)]))) is not None:
            first = self._switch(family, last, axis, ladder[len(inside)], lambda found: found != key)
            other = self.key_at(family, _with(point, axis, first))
            self.add(2, family, _with(point, axis, first - 1), f"the last length with key {key}, before key {other}")
            self.add(2, family, _with(point, axis, first), f"the first length with key {other}, after key {key}")
        cores = self._chip.vector_cores
        tiles = [(2, each) for each in self._tiles(family, last, axis)]
        for rank, size in [*tiles, *((3, each * cores) for _, each in tiles), (3, cores), (3, 64)]:
            first = max(1, -(-point[axis] // size))
            for multiple, tail in itertools.product(range(first, first + 3), (0, 1, size - 1)):
                if self.key_at(family, longer := _with(point, axis, multiple * size + tail)) == key:
                    later = multiple > first and (tail != 0 or rank > 2)
                    self.add(rank + 2 * later, family, longer, reason := f"{multiple} x {size} and a tail of {tail}")
                    # State that one row leaves behind shows only if there are several.
                    if self.key_at(family, wider := tuple(3 if n == 1 else n for n in longer)) == key:
                        self.add(rank + 2 * later + 1, family, wider, reason)
        for (_, size), multiple in itertools.product(tiles, range(1, _WHOLE_TILES + 1)):
            if self.key_at(family, longer := _with(point, axis, multiple * size)) == key:
                self.add(2 if multiple <= 4 else 3, family, longer, f"{multiple} x {size} and a tail of 0")
        for _, size in tiles:
            # Where the cores share this axis, none of the lengths above takes a block round its loop again.
            shared = self.probe(family, _with(point, axis, _TILES_A_CORE * cores * size))
            if shared and shared.tiling.key == key and shared.tiling.block_dim > self._blocks(family, point):
                self.add(2, family, shared.point, f"{_TILES_A_CORE} x {size} on each core")
        for length in (cores - 1, *inside[1:], *(each * 3 // 4 for each in inside[2:])):
            if self.key_at(family, other_point := _with(point, axis, length)) == key:
                idle = length == cores - 1
                self.add(3 if idle else 6, family, other_point, "idle cores" if idle else "a round length")

    def _blocks(self, family: Family, point: Point) -> int:
        found = self.probe(family, point)
        return found.tiling.block_dim if found else 0

    def _tiles(self, family: Family, point: Point, axis: int) -> list[int]:
        """A tile is a field that stays as it is while the axis grows past it."""
        length = point[axis]
        probes = [
            self.probe(family, _with(point, axis, each)) for each in (length, length * 3 // 4 + 1, length // 2 + 1)
        ]
        alike = [each for each in probes if each and probes[0] and each.tiling.key == probes[0].tiling.key]
        if len(alike) < 2:
            return []
        steady = set.intersection(*(set(_numbers(each.tiling.fields)) for each in alike))
        return sorted((each for each in steady if _FIRST_TILE <= each < length and each not in point), reverse=True)[:3]

    def vary_chip(self, key: int, family: Family) -> None:
        """Other core counts, and enough streams to exhaust the chip if the launch is in batch mode."""
        cores, wide = self._chip.vector_cores, self.smallest[key][family]
        point = wide.point
        for axis in range(family.rank):
            found = self.probe(family, _with(point, axis, max(point[axis], 2 * _MOST_CORES + 1)))
            if found and found.tiling.key == key and found.tiling.block_dim >= wide.tiling.block_dim:
                wide = found
        for other in {_MOST_CORES, max(1, cores // 2 - 1)} - {cores}:
            if self._tiled(family, wide.point, other):
                self.candidates.append(_Candidate(3 + self.delay, wide, f"{other} vector cores", cores=other))
        if wide.tiling.schedule_mode is ScheduleMode.BATCH and wide.tiling.block_dim > 1:
            streams = max(2, -(-cores // (wide.tiling.block_dim - 1)))
            self.candidates.append(_Candidate(2 + self.delay, wide, f"{streams} streams", streams=streams))


def _explore(search: _Search, operator: Operator, tilings: int) -> None:
    rng, walked = random.Random(0), Counter[int]()
    # A third of the calls look for keys, and the rest look closely at each key, one family after another.
    search.allowance = max(40, tilings // 3)
    with contextlib.suppress(_Exhausted):
        for family in families(operator):
            search.survey(family, rng, first=not search.smallest)
    search.allowance = tilings - tilings // 3 + max(0, search.allowance)
    with contextlib.suppress(_Exhausted):
        while waiting := [key for key, by_family in search.smallest.items() if walked[key] < len(by_family)]:
            key = min(waiting, key=walked.__getitem__)
            family = list(search.smallest[key])[walked[key]]
            search.delay = min(walked[key], _MOST_DELAY)
            walked[key] += 1
            search.minimise(key, family)
            for axis in reversed(range(family.rank)):
                search.walk(key, family, axis)
            search.vary_chip(key, family)


def boundary_cases(
    operator: Operator, chip: Chip, max_elements: int, budget: float, seeds: int, patience: float = DEFAULT_TIME_LIMIT
) -> list[Boundary]:
    """As many as should run in `budget` seconds, each with `seeds` seeds; the most telling first.

    A call of the host code may take `patience` seconds.
    """
    search = _Search(operator, chip, max_elements, patience)
    _explore(search, operator, int(budget * _TILINGS_A_SECOND))
    if not (search.smallest or search.crashes):
        raise InputError(f"no case was found that {operator.name} takes: {search.last_refusal}")
    smallest = [min(by_family.values(), key=lambda each: each.elements) for by_family in search.smallest.values()]
    candidates = [_Candidate(0, each, "the smallest shape") for each in smallest] + search.candidates
    chosen = {crash.name: crash for _, crash in list(search.crashes.values())[:_MOST_CRASHES]}
    seconds = budget * _RUNNING_SHARE / seeds
    for each in sorted(candidates, key=lambda each: (each.rank, each.seconds)):
        name = " ".join([operator.name, *_described(each.probe.case, each.probe.family, each.cores, each.streams)])
        if name not in chosen and (each.seconds <= seconds or not chosen):
            seconds -= each.seconds
            case = case_as_json(each.probe.case) | ({"platform": {"vector_cores": each.cores}} if each.cores else {})
            key = "" if each.cores else f"key {each.probe.tiling.key}: "
            chosen[name] = Boundary(name, key + each.reason, case, each.streams, each.rank)
    return list(chosen.values())


def _described(case: Case, family: Family, cores: int | None, streams: int = 1) -> list[str]:
    defaults = {attribute.name: attribute.default for attribute in family.operator.attributes}
    words = [word for word in case.words if not word.startswith("--")]
    words = [word for word in words if word != f"{word.partition('=')[0]}={defaults.get(word.partition('=')[0])}"]
    words += [f"cores={cores}"] * bool(cores) + [f"streams={streams}"] * (streams > 1)
    return [word.replace(" ", "") for word in words]
