"""Which cases of a compiled operator are run, and how much each is worth. A build costs as much as many cases.

One more in rank is half the worth. A build has a rank too, which is added to those of its cases until it is made.
"""

import functools
import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ...cases.native_file import Document
from ..validity import unsettled
from .candidates import Candidate, Probe
from .coverage import covering, negative_words
from .probing import Prober

_FIRST_BUILDS = 4  # later ones are worth less and less
_AS_BRANCHES = 20  # what another kernel is worth, or another width of element
_RARE = 5  # less than one in so many
_COVERING_A_BUILD = 24
_BOUNDARIES_A_BUILD = 48
_EMPTY_A_BUILD = 3
_FIRST_STRIKING = 6
_ONLY_WARNINGS = 3  # ranks, for a case that can give no error


def _can_fail(probe: Probe) -> bool:
    return not unsettled(probe.guesses)


def _most_different_first(probes: Mapping[str, Sequence[Probe]]) -> Iterator[tuple[str, bool]]:
    """The builds, each with whether it is its key's first. Keys that differ only in a flag share most branches."""
    left = {build: functools.reduce(int.__or__, (each.branches for each in alike)) for build, alike in probes.items()}
    hopeless = {build for build, alike in probes.items() if not any(map(_can_fail, alike))}
    suspect = {build for build, alike in probes.items() if _has_rare_negative(alike)}
    taken, keys, widths = 0, set[int](), set[int]()

    def worth(build: str) -> tuple[bool, bool, int]:
        first = probes[build][0]
        new = (left[build] & ~taken).bit_count() + _AS_BRANCHES * (_width(first) not in widths)
        return (
            build not in hopeless,
            build in suspect and first.tiling.key not in keys,
            (new + _AS_BRANCHES) * (1 + (first.tiling.key not in keys)),
        )

    while left:
        build = max(left, key=worth) if keys else next(iter(left))  # the first is that of the first own case
        first = probes[build][0]
        yield build, first.tiling.key not in keys
        taken |= left.pop(build)
        keys.add(first.tiling.key)
        widths.add(_width(first))


def _has_rare_negative(probes: Sequence[Probe]) -> bool:
    """A word that is often negative is an axis or a marker. One that seldom is may be a tail that has gone wrong."""
    counts = Counter(at for each in probes if all(each.point) for at in negative_words(each))
    return any(count * _RARE < len(probes) for count in counts.values())


def _width(probe: Probe) -> int:
    return next((each.dtype.size for each in probe.case.inputs.values() if each.data is None), 0)


class Builds:
    def __init__(self, prober: Prober, own: Sequence[tuple[Document, Probe]]) -> None:
        """`own` are the operator's own cases that were tiled."""
        self._has_reference = prober.has_reference
        self._own = {repr(case): probe.build for case, probe in own}
        self._own_alike = {_dtypes(case): probe.build for case, probe in reversed(own)}
        self._own_seen = Counter[str]()
        self._probes: dict[str, list[Probe]] = {}
        for probe in filter(None, prober.probes.values()):
            self._probes.setdefault(probe.build, []).append(probe)
        self._ranks: dict[str, int] = {}
        for build, new_key in _most_different_first(self._probes):
            self._ranks[build] = self._next_rank() + (not new_key)

    def _next_rank(self) -> int:
        return (len(self._ranks) // _FIRST_BUILDS).bit_length()

    def place_own(self, case: Document) -> tuple[str, int]:
        """The build and the rank of the next own case. One that was not tiled is taken to go with its dtypes."""
        build = self._own.get(repr(case)) or self._own_alike.get(_dtypes(case), _dtypes(case))
        self._own_seen[build] += 1
        return build, self._ranks.setdefault(build, self._next_rank()) + (self._own_seen[build] - 1).bit_length()

    def candidates(self, walked: Sequence[Candidate], most_builds: int) -> Iterator[Candidate]:
        """`walked` are the boundaries, the best first."""
        for build in [each for each in self._ranks if each in self._probes][:most_builds]:
            edges = (each for each in walked if each.probe.build == build and all(each.probe.point))
            first = enumerate(itertools.islice(edges, _BOUNDARIES_A_BUILD))
            later = (replace(each, rank=max(each.rank, at.bit_length()) + 1) for at, each in first)
            for each in itertools.chain(self._telling(self._probes[build]), later):
                yield replace(each, rank=each.rank + self._ranks[build] + self._delay(each.probe))

    def _telling(self, probes: Sequence[Probe]) -> Iterator[Candidate]:
        full, empty = ([each for each in probes if all(each.point) == kind] for kind in (True, False))
        chosen = list(itertools.islice(covering(full, 1 if self._has_reference else 0.5), _COVERING_A_BUILD))
        for place, (probe, striking) in enumerate(chosen):
            rank = min(place, 1 + (place > _FIRST_STRIKING)) if striking else max(2, place.bit_length())
            yield Candidate(rank, probe, _reason("new tiling data", probe))
        # Only a reference can tell on which side of a comparison the kernel puts them.
        for probe, _ in chosen[:1] if self._has_reference else ():
            yield Candidate(2, probe, _reason("zeros among the values", probe), zeros=True)
        for place, (probe, _) in enumerate(itertools.islice(covering(empty, 0.5), _EMPTY_A_BUILD)):
            yield Candidate(1 + place, probe, _reason("an empty tensor", probe))

    def _delay(self, probe: Probe) -> int:
        return _ONLY_WARNINGS if not _can_fail(probe) else bool(probe.guesses and not self._has_reference)


def _dtypes(case: Document) -> str:
    return " ".join(dict.fromkeys(str(each.get("dtype")) for each in case.get("inputs", ())))


def _reason(what: str, probe: Probe) -> str:
    return ", ".join(filter(None, [what, f"{probe.cores} vector cores" * bool(probe.cores), probe.family.reason]))
