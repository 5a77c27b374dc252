"""Looking closely at one key: its smallest case, where it ends, the tails of its tiles, and other chips."""

import itertools
import math
import random
from collections.abc import Iterator
from typing import Any

from ...scheduler.launch import ScheduleMode
from .candidates import Candidate
from .coverage import words_of
from .from_own import other_core_counts
from .probing import Prober, with_length
from .space import Family, Point

_RANDOM_POINTS = 24
_FIRST_TILE = 16  # a smaller field is a count or a flag
_MOST_CORES = 72
_ODD_LADDER = (1, 7, 45, 301, 1501, 7001, 40_001, 250_001, 1_000_001)
_FINENESS = 64
_WHOLE_TILES = 8  # every count of whole tiles is tried up to this
_TILES_A_CORE = 3  # a double buffer is first reused by the third


def _numbers(fields: dict[str, Any]) -> Iterator[int]:
    for value in fields.values():
        if isinstance(value, dict):
            yield from _numbers(value)
        else:
            yield from (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, int))


class Walker(Prober):
    def survey(self, family: Family, rng: random.Random, first: bool) -> None:
        """Look at a spread of shapes, to see which keys there are."""
        start = next(filter(None, (self.probe(family, (size,) * family.rank) for size in (2, 1, 16))), None)
        if start is None and not self.crashes:
            return
        self.add(1 if first else 4, family, tuple(3 + 2 * axis for axis in range(family.rank)), "odd lengths")
        for _ in range(_RANDOM_POINTS if family.rank else 0):
            bits, shares = (
                rng.uniform(0.3, 1) * math.log2(self.max_elements),
                [rng.random() ** 2 for _ in range(family.rank)],
            )
            self.probe(family, tuple(max(1, int(2 ** (bits * share / sum(shares)))) for share in shares))

    def spread(self, family: Family, base: Point, axis: int) -> None:
        """Lengthen one axis alone on the largest part, to where the work first goes to most cores.

        There each core has least, and so the last may have nothing, or less than nothing.
        """
        cores = max((each for each in other_core_counts(self.chip) if each > self.chip.vector_cores), default=None)

        def blocks(length: int) -> int:
            return self._blocks(family, with_length(base, axis, length), cores)

        ladder = {length: blocks(length) for length in _ODD_LADDER}
        high = max(ladder, key=ladder.__getitem__)
        if not (low := max((each for each in ladder if each < high and ladder[each]), default=0)):
            return
        while high - low > 1 + low // _FINENESS:
            middle = (low + high) // 2
            low, high = (low, middle) if blocks(middle) >= max(ladder.values()) else (middle, high)
        for length in (high, high + 1):
            self.add(0, family, with_length(base, axis, length), f"little for each of {blocks(high)} blocks", cores)

    def minimise(self, key: int, family: Family) -> None:
        """Shorten each axis of the key's smallest case as far as the key stays."""
        for axis in range(family.rank):
            point = self.smallest[key][family].point
            shortest = with_length(point, axis, 1 if self.has_reference else family.least(axis))
            if self.key_at(family, shortest) != key:
                self.switch(family, shortest, axis, point[axis], lambda found: found == key)

    def walk(self, key: int, family: Family, axis: int) -> None:
        """Lengthen one axis of the key's smallest case: to the next key, and through the tails of its tiles."""
        point = self.smallest[key][family].point
        ladder = [point[axis], *(1 << bits for bits in range(point[axis].bit_length(), 63))]
        inside = list(itertools.takewhile(lambda n: self.key_at(family, with_length(point, axis, n)) == key, ladder))
        if len(inside) == len(ladder):
            return  # the family does not let this axis grow
        last = with_length(point, axis, inside[-1])
        if (other := self.key_at(family, with_length(point, axis, ladder[len(inside)]))) is not None:
            first = self.switch(family, last, axis, ladder[len(inside)], lambda found: found != key)
            other = self.key_at(family, with_length(point, axis, first))
            self.add(
                2, family, with_length(point, axis, first - 1), f"the last length with key {key}, before key {other}"
            )
            self.add(2, family, with_length(point, axis, first), f"the first length with key {other}, after key {key}")
        cores = self.chip.vector_cores
        tiles = [(2, each) for each in self._tiles(family, last, axis)]
        for rank, size in [*tiles, *((3, each * cores) for _, each in tiles), (3, cores), (3, 64)]:
            first = max(1, -(-point[axis] // size))
            for multiple, tail in itertools.product(range(first, first + 3), (0, 1, size - 1)):
                if self.key_at(family, longer := with_length(point, axis, multiple * size + tail)) == key:
                    later = multiple > first and (tail != 0 or rank > 2)
                    self.add(rank + 2 * later, family, longer, reason := f"{multiple} x {size} and a tail of {tail}")
                    # State that one row leaves behind shows only if there are several.
                    if self.key_at(family, wider := tuple(3 if n == 1 else n for n in longer)) == key:
                        self.add(rank + 2 * later + 1, family, wider, reason)
        for (_, size), multiple in itertools.product(tiles, range(1, _WHOLE_TILES + 1)):
            if self.key_at(family, longer := with_length(point, axis, multiple * size)) == key:
                self.add(2 if multiple <= 4 else 3, family, longer, f"{multiple} x {size} and a tail of 0")
        for _, size in tiles:
            # Where the cores share this axis, none of the lengths above takes a block round its loop again.
            shared = self.probe(family, with_length(point, axis, _TILES_A_CORE * cores * size))
            if shared and shared.tiling.key == key and shared.tiling.block_dim > self._blocks(family, point):
                self.add(2, family, shared.point, f"{_TILES_A_CORE} x {size} on each core")
        for length in (cores - 1, *inside[1:], *(each * 3 // 4 for each in inside[2:])):
            if self.key_at(family, other_point := with_length(point, axis, length)) == key:
                idle = length == cores - 1
                self.add(3 if idle else 6, family, other_point, "idle cores" if idle else "a round length")

    def _blocks(self, family: Family, point: Point, cores: int | None = None) -> int:
        found = self.probe(family, point, cores)
        return found.tiling.block_dim if found else 0

    def _tiles(self, family: Family, point: Point, axis: int) -> list[int]:
        """A tile is a field that stays as it is while the axis grows past it."""
        length = point[axis]
        probes = [
            self.probe(family, with_length(point, axis, each))
            for each in (length, length * 3 // 4 + 1, length // 2 + 1)
        ]
        alike = [each for each in probes if each and probes[0] and each.tiling.key == probes[0].tiling.key]
        if len(alike) < 2:
            return []
        steady = set.intersection(
            *(set(_numbers(each.tiling.fields) if each.tiling.struct else words_of(each.tiling)) for each in alike)
        )
        return sorted((each for each in steady if _FIRST_TILE <= each < length and each not in point), reverse=True)[:3]

    def vary_chip(self, key: int, family: Family) -> None:
        """Other core counts, and enough streams to exhaust the chip if the launch is in batch mode."""
        cores, wide = self.chip.vector_cores, self.smallest[key][family]
        point = wide.point
        for axis in range(family.rank):
            found = self.probe(family, with_length(point, axis, max(point[axis], 2 * _MOST_CORES + 1)))
            if found and found.tiling.key == key and found.tiling.block_dim >= wide.tiling.block_dim:
                wide = found
        # A kernel in C++ is written for the parts that exist, and may rely on two vector cores to each cube.
        imagined = sorted({_MOST_CORES, max(1, cores // 2 - 1)} - {cores})
        for other in other_core_counts(self.chip) if self.operator.front_end else imagined:
            self.add(3, family, wide.point, f"{other} vector cores", other)
        if wide.tiling.schedule_mode is ScheduleMode.BATCH and wide.tiling.block_dim > 1:
            streams = max(2, -(-cores // (wide.tiling.block_dim - 1)))
            self.candidates.append(Candidate(2 + self.delay, wide, f"{streams} streams", streams))
