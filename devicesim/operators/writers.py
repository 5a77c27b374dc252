"""Whether the wrong elements of an output all come from one block, or from one line."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..core.operands import Region
from ..core.scattered import rows_of
from ..core.steps import BlockId
from ..dtypes import Array
from ..findings import Site, Where, ranges
from ..scheduler.ordering import BlockAccess

_FEW = 0.25  # of the blocks
_CROWD = 8  # wrong elements in each of them, so that chance is unlikely to have spared the others


def who_wrote(wrong: Array, size: int, region: Region, writes: Sequence[BlockAccess]) -> str:
    """`wrong` has sorted flat indices of elements of `size` bytes. Empty if their writers are like all others."""
    by_block, by_line, written = Counter[BlockId](), Counter[Where](), Counter[BlockId]()
    covered = np.zeros(len(wrong) + 1, np.int64)
    for block, access in (each for each in writes if each.access.region == region):
        rows = -((region.start - rows_of(access.spans)) // size)
        firsts, stops = np.searchsorted(wrong, rows).T
        np.add.at(covered, firsts, 1)
        np.add.at(covered, stops, -1)
        count = int((stops - firsts).sum())
        by_block[block] += count
        by_line[access.site] += count
        written[block] += int(np.diff(rows).sum())
    unwritten = int(np.count_nonzero(covered.cumsum()[:-1] == 0))
    if len(wrong) == 1 or not written:
        return ""
    if unwritten:
        return "none of them was written" if unwritten == len(wrong) else f"{unwritten} of them were never written"
    blocks, lines, parts = sorted(+by_block), list(+by_line), []
    if len(lines) == 1 < len(by_line):
        parts.append(f"at {Site(*lines[0])}")
    if len(blocks) == 1 < len(by_block):
        whole = by_block[blocks[0]] == written[blocks[0]]
        parts.append(f"by {blocks[0]}" + ", which wrote no right one" * whole)
    elif len(wrong) >= _CROWD * len(blocks) > 0:
        right = sorted(set(by_block) - set(blocks))
        if len(blocks) <= _FEW * len(by_block):
            parts.append(f"by blocks {ranges(each.number for each in blocks)}")
        elif len(right) == 1 and len(blocks) > 2:
            parts.append(f"by blocks other than {right[0]}")
    return f"they were all written {', '.join(parts)}" if parts else ""
