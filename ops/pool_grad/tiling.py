"""The one template of the Ascend 950, its key and its struct."""

import math

from devicesim.asc import int32, int64
from devicesim.tiling import KeyField, Template, TemplateKey, TilingFailed, TilingStruct, fields

from ..arithmetic import ceil_div

THREADS = 512
SIMT_MODE = 2
INDEX_CODES = {int32: 1, int64: 2}
KEY = TemplateKey(KeyField("TEMPLATE_MODE", 4, [SIMT_MODE]), KeyField("INDEX_DTYPE", 8))
# "In" is the pooled side, which is this operator's input.
_AXES = "nDim cDim dInDim hInDim wInDim dOutDim hOutDim wOutDim"
TILING = TilingStruct("AdaptiveMaxPool3dGradTilingData", fields(int64, f"{_AXES} isOverLap deterministicFlag"))


class Simt(Template):
    priority = 1

    def validate(self) -> None:
        self.x, self.grad = (self.context.inputs[name].shape for name in ("x", "grad"))
        if 0 in self.x:
            raise TilingFailed(f"x has shape {list(self.x)}, and must not be empty")

    def compute(self) -> None:
        overlap = self._windows_overlap()
        self.by_planes = overlap and self.context.attributes["deterministic"]
        axes = dict(zip(_AXES.split(), (*self.grad, *self.x[2:]), strict=True))
        self.context.set_tiling_data(TILING, **axes, isOverLap=overlap, deterministicFlag=self.by_planes)

    def post_tiling(self) -> None:
        self.context.set_block_dim(self.block_dim())
        self.context.set_schedule_mode(1)

    def tiling_key(self) -> int:
        return KEY.generate(TEMPLATE_MODE=SIMT_MODE, INDEX_DTYPE=INDEX_CODES[self.context.inputs["argmax"].dtype])

    def block_dim(self) -> int:
        planes = math.prod(self.x[:2])
        wanted = ceil_div(planes, THREADS) if self.by_planes else self.blocks_for(math.prod(self.grad))
        return max(1, min(wanted, self.context.vector_cores))

    def blocks_for(self, gradients: int) -> int:
        """Blocks with no gradient to add still help to zero y."""
        return gradients

    def _windows_overlap(self) -> bool:
        for length, pooled in zip(self.x[2:], self.grad[2:], strict=True):
            if pooled == 0:
                raise TilingFailed(f"grad has shape {list(self.grad)}, and the test for overlap divides by its 0")
            if length % pooled:
                return True
        return False
