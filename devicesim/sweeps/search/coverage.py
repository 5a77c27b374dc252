"""Choosing few cases that make a tiling say all that it can say.

A kernel's branches turn on its tiling data: whether there is a tail, whether a loop goes round again, whether the last
core has as much as the others. So each word of that data is put in a class, and a case is worth running if it gives
some word a class that no case before it has.
"""

import itertools
import math
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from ...tiling import Tiling
from .probing import Probe

_MOST_WORDS = 160
_SMALL = 4096  # elements
_LANES = 64  # of a vector of float32
_NEGATIVE_FROM = (1 << 32) - (1 << 20)
_WEIGHT_OF_NEGATIVE = 12  # as a rule it is a tail that has gone wrong
_FLOATS_FROM = 1 << 28  # a larger word is no count


def words_of(tiling: Tiling) -> list[int]:
    """Many tilings write a plain struct, whose fields are not known."""
    return list(np.frombuffer(tiling.data[: len(tiling.data) // 4 * 4], np.uint32)[:_MOST_WORDS].tolist())


def _features(probe: Probe) -> set[Hashable]:
    raw = [probe.tiling.block_dim, *words_of(probe.tiling)]
    words = [each if each < _FLOATS_FROM else 0 for each in raw]
    counts = [(at, word) for at, word in enumerate(words) if word]
    return {
        *(
            (at, "negative", n)
            for at, word in enumerate(raw)
            if word >= _NEGATIVE_FROM
            for n in range(_WEIGHT_OF_NEGATIVE)
        ),
        *((at, min(word, 3)) for at, word in enumerate(words)),
        *((at, word % 8 == 0, word > _LANES) for at, word in counts if word > 2),
        *((at, "before", (a > b) - (a < b)) for (at, a), (_, b) in itertools.pairwise(counts)),
    }


def covering(probes: Sequence[Probe]) -> Iterator[Probe]:
    """Of probes for one kernel. Next is always the one that adds most for its cost.

    The first is a small one, since only a run can tell how slow the kernel is.
    """
    left, covered = {index: _features(each) for index, each in enumerate(probes)}, set[Hashable]()
    worth = [(0.5 if each.guesses else 1) / math.sqrt(each.seconds) for each in probes]
    small = max(_SMALL, min((each.elements for each in probes if all(each.point)), default=math.inf))
    while left := {index: new for index, features in left.items() if (new := features - covered)}:
        among = left if covered else [index for index in left if probes[index].elements <= small]
        best = max(among, key=lambda index: len(left[index]) * worth[index])
        covered |= left[best]
        yield probes[best]
