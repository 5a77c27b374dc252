"""Upstream's two tilings: the one it has now, and the one before its fix. Neither sets batch mode."""

from dataclasses import replace

from devicesim.operators import Variant

from ..arithmetic import ceil_div
from .tiling import Simt


class SimtInNormalMode(Simt):
    def post_tiling(self) -> None:
        self.context.set_block_dim(self.block_dim())


class SimtOnFewBlocks(SimtInNormalMode):
    def blocks_for(self, gradients: int) -> int:
        return ceil_div(gradients, 1024)


BEFORE_FIX = Variant(
    "before-fix",
    "one block for each 1024 gradients, however large the tensor that they must zero; no batch mode",
    lambda operator: replace(operator, templates=(SimtOnFewBlocks,)),
)
NO_BATCH_MODE = Variant(
    "no-batch-mode",
    "the tiling does not set batch mode, although the kernel calls SyncAll",
    lambda operator: replace(operator, templates=(SimtInNormalMode,)),
)
