"""Which cases of a compiled operator are run, and how much each is worth. A build costs as much as many cases.

One more in rank is half the worth. A build has a rank too, which is added to those of its cases until it is made.
"""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...cases.native_file import Document
from ..validity import unsettled
from .coverage import covering
from .probing import Candidate, Probe, Prober

_FIRST_BUILDS = 4  # later ones are worth less and less
_COVERING_A_BUILD = 24
_EMPTY_A_BUILD = 3
_FIRST_STRIKING = 6
_ONLY_WARNINGS = 3  # ranks, for a case that can give no error


def _can_fail(probe: Probe) -> bool:
    return not unsettled(probe.guesses)


class Builds:
    def __init__(self, prober: Prober, own: Iterable[tuple[Document, Probe]]) -> None:
        """`own` are the operator's own cases that were tiled."""
        self._has_reference = prober.has_reference
        self._own = {repr(case): probe.build for case, probe in own}
        self._own_alike = {_dtypes(case): probe.build for case, probe in reversed(list(own))}
        self._own_seen = Counter[str]()
        self._probes: dict[str, list[Probe]] = {}
        for probe in filter(None, prober.probes.values()):
            self._probes.setdefault(probe.build, []).append(probe)
        by_key: dict[int, dict[str, None]] = {}
        for probe in sorted(itertools.chain(*self._probes.values()), key=lambda each: not _can_fail(each)):
            by_key.setdefault(probe.tiling.key, {})[probe.build] = None
        self._ranks: dict[str, int] = {}  # every key before a second dtype of any
        for turn, builds in enumerate(itertools.zip_longest(*by_key.values())):
            for build in filter(None, builds):
                self._ranks[build] = self._next_rank() + bool(turn)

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
            later = (replace(each, rank=max(each.rank, at.bit_length()) + 1) for at, each in enumerate(edges))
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
