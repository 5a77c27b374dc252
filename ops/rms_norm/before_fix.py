"""The split kernels before their fix: when P divides N, stage 2 sums no columns and still adds an entry to the tree."""

import functools
from dataclasses import replace

from devicesim.operators import Operator, Variant

from .split_sum import Chunk, SplitSum


class _CountsAnEmptySlot(SplitSum):
    def fold_tail(self, chunk: Chunk) -> None:
        super().fold_tail(chunk)
        if self.tail == 0:
            self.advance()


class _PushesAStalePair(SplitSum):
    def fold_tail(self, chunk: Chunk) -> None:
        self.take_tail(chunk)
        self.push_pair()


def _before_fix(key: int, summing: type[SplitSum], fault: str) -> Variant:
    def change(operator: Operator) -> Operator:
        faulty = functools.partial(operator.kernels[key], summing=summing)
        return replace(operator, kernels={**operator.kernels, key: faulty})

    return Variant("before-fix", f"a split row with no tail {fault}", change)


def empty_slot(key: int) -> Variant:
    return _before_fix(
        key, _CountsAnEmptySlot, "counts one entry too many, and a very wide one then sums the wrong level"
    )


def stale_pair(key: int) -> Variant:
    return _before_fix(key, _PushesAStalePair, "adds two partial sums that are left over, or were never written")
