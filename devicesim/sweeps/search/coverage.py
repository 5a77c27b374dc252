"""Choosing few cases that make a tiling say all that it can say.

A tiling's branches pick a kernel's modes, and the kernel's own branches turn on the tiling data: whether there is a
tail, whether a loop goes round again, whether the last core has as much as the others. So each word of that data is put
in a class, and a case is worth running if it takes a branch, or gives some word a class, that no case before it has.
"""

import bisect
import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...tiling import Tiling
from .candidates import Probe

_MOST_WORDS = 160
_SMALL = 4096  # elements
_OVERHEAD = 0.2  # seconds; it keeps the choice from going to many tiny cases
_ONE_ROW = 0.65  # of its worth: it has one value of each row's own, and no row to leave state for the next
_LANES = 64  # of a vector of float32
_MOST_REPEATS = 255
_FIELD_LIMITS = (_MOST_REPEATS, 65535)  # what a repeat count and a length can hold
_NEGATIVE_FROM = (1 << 32) - (1 << 20)
_WEIGHT_OF_NEGATIVE = 12  # as a rule it is a tail that has gone wrong
_FLOATS_FROM = 1 << 28  # a larger word is no count


class Telling(NamedTuple):
    probe: Probe
    striking: bool  # it takes a new branch, or makes a word negative or very large that was not


def words_of(tiling: Tiling) -> list[int]:
    """Many tilings write a plain struct, whose fields are not known."""
    return list(np.frombuffer(tiling.data[: len(tiling.data) // 4 * 4], np.uint32)[:_MOST_WORDS].tolist())


def _classes(probe: Probe) -> Iterator[Hashable]:
    words = [each if each < _FLOATS_FROM else 0 for each in (probe.tiling.block_dim, *words_of(probe.tiling))]
    counts = [(at, word) for at, word in enumerate(words) if word]
    yield from ((at, min(word, 3)) for at, word in enumerate(words))
    yield from ((at, word % 8 == 0, word > _LANES) for at, word in counts if word > 2)
    yield from ((at, "beyond", bisect.bisect_left(_FIELD_LIMITS, word)) for at, word in counts)
    yield from ((at, "before", (a > b) - (a < b)) for (at, a), (_, b) in itertools.pairwise(counts))


def negative_words(probe: Probe) -> set[int]:
    """Their places."""
    return {at for at, word in enumerate(words_of(probe.tiling)) if word >= _NEGATIVE_FROM}


def _extremes(probe: Probe) -> Iterator[Hashable]:
    yield from itertools.product(negative_words(probe), ["negative"], range(_WEIGHT_OF_NEGATIVE))
    for at, word in enumerate(words_of(probe.tiling)):
        if _MOST_REPEATS * _LANES < word < _FLOATS_FROM:
            yield at, "more than one instruction takes"


def covering(probes: Sequence[Probe], doubt: float) -> Iterator[Telling]:
    """Of probes for one kernel. Next is always the one that adds most for its cost; a guess leaves `doubt` of that.

    The first is a small one, since only a run can tell how slow the kernel is.
    """
    branch_bits = max((each.branches.bit_length() for each in probes), default=0)
    bits: defaultdict[Hashable, int] = defaultdict(lambda: 1 << branch_bits + len(bits))  # a bit for each class
    striking = [each.branches | sum(bits[word] for word in _extremes(each)) for each in probes]
    left = {at: striking[at] | sum(bits[word] for word in set(_classes(each))) for at, each in enumerate(probes)}
    worth = [(doubt if each.guesses else 1) / (each.seconds + _OVERHEAD) for each in probes]
    worth = [value * (_ONE_ROW if 1 in each.point else 1) for value, each in zip(worth, probes, strict=True)]
    small, covered = max(_SMALL, min((each.elements for each in probes), default=0)), 0
    while left := {at: new for at, features in left.items() if (new := features & ~covered)}:
        among = left if covered else [at for at in left if probes[at].elements <= small]
        best = max(among, key=lambda at: left[at].bit_count() * worth[at])
        covered |= left[best]
        yield Telling(probes[best], bool(left[best] & striking[best]))
