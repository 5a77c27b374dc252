"""The operator as it first shipped: none of its four templates set batch mode."""

from dataclasses import replace

from devicesim.operators import Operator, Variant

from .tiling import GatherStatsTemplate


def _post_tiling(self: GatherStatsTemplate) -> None:
    self.context.set_block_dim(self.cores)


def _without_batch_mode(operator: Operator) -> Operator:
    templates = [type(each.__name__, (each,), {"post_tiling": _post_tiling}) for each in operator.templates]
    return replace(operator, templates=templates)


BEFORE_FIX = Variant(
    "before-fix", "no template sets batch mode, although every kernel calls SyncAll", _without_batch_mode
)
