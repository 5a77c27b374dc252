"""Looking for keys around an operator's own cases."""

import contextlib
import itertools
import math
import random
from collections.abc import Sequence
from dataclasses import replace

from ...cases.native_file import Document
from ...chips import Chip, built_in_chips
from ...errors import DevicesimError
from ...limits import time_limit
from ...operators.invocation import expected_on, make_inputs
from ...operators.own_cases import OwnCase
from ..validity import empty_guess
from .candidates import Probe
from .probing import Prober, with_length
from .seeded import SeededFamily, bound_case
from .space import Point
from .variations import variations, zeroed

_UNITS = (1, 2, 8, 16, 32, 64, 128)
SIZES = (3000, 60_000, 200, 600_000, 20_000, 1_500_000, 30, 200_000)  # in elements, of scattered points
_FEWEST_SEEDS = 6
_MAIN_SEEDS = 2  # these are varied in every way
_VARIATIONS = 10
_LARGE = 1 << 20  # elements
_REFERENCE_SECONDS = 30.0  # it may import torch
_FOR_THE_REFERENCE = 1 << 14  # elements


def other_core_counts(chip: Chip) -> list[int]:
    """The fewest and the most vector cores that a part of its architecture has."""
    counts = [each.vector_cores for each in built_in_chips().values() if each.architecture == chip.architecture]
    return sorted({min(counts), max(counts)} - {chip.vector_cores})


class OwnCases:
    def __init__(self, prober: Prober, own: Sequence[OwnCase]) -> None:
        self._prober = prober
        self._own = own
        self._rng = random.Random(0)
        self.tiled: list[tuple[Document, Probe]] = []
        self.seeds: list[Probe] = []
        self._starts: list[tuple[SeededFamily, Point]] = []
        self._empty_is_own = False

    def tile(self, calls: int) -> None:
        """Those that the tiling takes become seeds: one of each key first, and of those the one that can move most."""
        prober, found, peers = self._prober, list[Probe](), [each.case for each in self._own]
        for place, own in enumerate(self._own):
            if len(found) >= _FEWEST_SEEDS and place >= calls:
                break
            try:
                bound = bound_case(prober.operator, own.case)
            except DevicesimError as error:
                prober.last_refusal = str(error)
                continue
            family = SeededFamily.around(prober.operator, bound, peers).with_tame_ranges().assuming(*own.guesses)
            prober.allowance += 1  # these are counted here
            crashes = dict(prober.crashes)
            probe = prober.tiled(family, family.start)
            prober.crashes = crashes  # the case is run as it is anyway
            if probe:
                self.tiled.append((own.case, probe))
                empty = any(0 in each.shape for name, each in bound.inputs.items() if each.data is None)
                self._empty_is_own |= empty
                found += [probe] * (not empty)
        by_key: dict[int, list[Probe]] = {}
        for each in found:
            by_key.setdefault(each.tiling.key, []).append(each)
        taken = 0
        for turn in itertools.zip_longest(*(sorted(each, key=_stiffness) for each in by_key.values())):
            for each in filter(None, turn):
                if len(self.seeds) < _FEWEST_SEEDS or each.branches & ~taken:
                    self.seeds.append(each)
                taken |= each.branches

    def survey(self, count: int) -> None:
        """Takes up the seeds until there are so many."""
        for seed in self.seeds[len(self._starts) : count]:
            assert isinstance(seed.family, SeededFamily)
            family = self._calibrated(seed.family, seed)
            self._starts.append((family, start := self._within_limits(family, seed)))
            if len(self._starts) == 1:
                self._prober.has_reference = self._reference_runs(family)
            self._prober.probe(family, start)
            self._scatter(family, len(SIZES) if len(self._starts) <= _MAIN_SEEDS else 2)

    def survey_main(self) -> None:
        """The first seeds, with empty tensors, zero counts and each variation."""
        prober = self._prober
        for count in range(1, min(_MAIN_SEEDS, len(self.seeds)) + 1):
            self.survey(count)
            family, start = self._starts[-1]
            self._empty(family, start)
            for other in zeroed(family) if count == 1 else ():
                prober.tiled(other, other.start)  # only a crash tells anything
            for other in itertools.islice(variations(family, prober.chip), _VARIATIONS // count):
                if prober.probe(other, point := other.like(family, start)):
                    prober.probe(other, tuple(2 * length + 1 for length in point))
                    self._scatter(other, 2)

    def _calibrated(self, family: SeededFamily, seed: Probe) -> SeededFamily:
        """With the steps by which the tiling lets each axis move."""
        axes = [replace(axis, unit=self._unit(family, seed, at)) for at, axis in enumerate(family.ties.axes)]
        return replace(family, ties=replace(family.ties, axes=axes))

    def _unit(self, family: SeededFamily, seed: Probe, at: int) -> int:
        """0 if the axis must stay. A kernel cannot follow a length that changes nothing of its tiling."""
        axis, prober = family.ties.axes[at], self._prober
        units = dict.fromkeys(math.lcm(axis.unit, each) for each in _UNITS if axis.length % each == 0)
        for unit in units:
            lengths = [axis.length + unit, *[axis.length - unit] * (axis.length > unit and unit == axis.unit)]
            nearby = (prober.tiled(family, with_length(seed.point, at, each)) for each in lengths)
            if near := next(filter(None, nearby), None):
                if _same(near, seed):
                    far = prober.tiled(family, with_length(seed.point, at, 3 * axis.length + 64 * unit))
                    return 0 if far and _same(far, seed) else unit
                return unit
        return 0

    def _within_limits(self, family: SeededFamily, seed: Probe) -> Point:
        """Own cases may be huge. Each axis is halved for as long as the key stays."""
        point, stuck = seed.point, set[int]()
        while family.size(point) > self._prober.max_elements // 8 and len(stuck) < family.rank:
            at = max(set(range(family.rank)) - stuck, key=point.__getitem__)
            shorter = family.fitted(with_length(point, at, max(1, point[at] // 3)))
            found = self._prober.tiled(family, shorter) if shorter != point else None
            if found and found.tiling.key == seed.tiling.key:
                point = shorter
            else:
                stuck.add(at)
        return point

    def _reference_runs(self, family: SeededFamily) -> bool:
        prober, rng = self._prober, random.Random(0)
        points = [family.start, *(family.scattered(rng, _FOR_THE_REFERENCE, False) for _ in range(3))]
        small = (prober.probe(family, each) for each in points if family.size(each) <= 4 * _FOR_THE_REFERENCE)
        for probe in filter(None, small):
            with contextlib.suppress(DevicesimError), time_limit(_REFERENCE_SECONDS):
                inputs = make_inputs(prober.operator, probe.case, 0, prober.chip)
                return bool(expected_on(prober.chip, prober.operator, probe.case, inputs))
        return False

    def _scatter(self, family: SeededFamily, count: int) -> None:
        chips = [None, *other_core_counts(self._prober.chip), None]
        for _, elements in zip(range(count if family.rank else 0), itertools.cycle(SIZES), strict=False):
            surely_valid = not self._prober.has_reference and self._rng.random() < 0.8
            point = family.scattered(self._rng, min(elements, self._prober.max_elements), surely_valid)
            self._prober.probe(family, point, self._rng.choice(chips))

    def _empty(self, family: SeededFamily, start: Point) -> None:
        prober = self._prober
        for at in range(family.rank):
            axes = [replace(axis, unit=1) if index == at else axis for index, axis in enumerate(family.ties.axes)]
            loose, point = replace(family, ties=replace(family.ties, axes=axes)), with_length(start, at, 0)
            guess = ""
            with contextlib.suppress(DevicesimError):  # the probe meets it again
                guess = "" if self._empty_is_own else empty_guess(prober.operator, loose.case(point))
            prober.probe(loose.assuming(guess), point)


def _same(one: Probe, other: Probe) -> bool:
    a, b = one.tiling, other.tiling
    return (a.key, a.block_dim, a.data) == (b.key, b.block_dim, b.data)


def _stiffness(seed: Probe) -> tuple[int, ...]:
    """A length of 1 hides how it is tied to the others."""
    assert isinstance(seed.family, SeededFamily)
    axes, ones = seed.family.ties.axes, max((each.shape.count(1) for each in seed.case.inputs.values()), default=0)
    free = min(2, sum(not axis.guess and axis.length > 1 for axis in axes))
    return bool(seed.family.assumed), -free, ones, seed.elements > _LARGE
