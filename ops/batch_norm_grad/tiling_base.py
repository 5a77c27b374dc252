"""What all eight templates share: the checks on the inputs, and the launch."""

from abc import abstractmethod
from typing import Any, ClassVar

from devicesim.asc import float32
from devicesim.tiling import NotCapable, Template, TilingFailed, TilingStruct

from ..arithmetic import ceil_div
from .view import FORMATS, view_of

_LEAST_UB = 8192


class GradTemplate(Template):
    keys: ClassVar[tuple[int, ...]]
    struct: ClassVar[TilingStruct]
    channel_last: ClassVar[bool]  # whether it is for R0 = 1
    training: ClassVar[bool] = True
    syncs: ClassVar[bool] = False
    block_dim: int

    def validate(self) -> None:
        if self.context.attributes["is_training"] != self.training:
            raise NotCapable(f"it is for {'training' if self.training else 'inference'}")
        dy, weight = self.context.inputs["dy"], self.context.inputs["weight"]
        self.cores, self.ub = self.context.vector_cores, self.context.ub_bytes
        self.size, self.weight_size = dy.dtype.size, weight.dtype.size
        self.per_block = 32 // self.size
        self.r1, self.a, self.r0 = view_of(dy.shape, dy.format)
        self._check_shapes()
        self._check_dtypes()
        self.require_ub(_LEAST_UB)

    def check_capable(self) -> None:
        if (self.r0 == 1) != self.channel_last:
            raise NotCapable(f"R0 is {self.r0}, and must be {'1' if self.channel_last else 'above 1'}")

    def compute(self) -> None:
        self.context.set_tiling_data(self.struct, **self.tiles())

    @abstractmethod
    def tiles(self) -> dict[str, Any]:
        """The struct's fields. It also sets `block_dim`."""

    def post_tiling(self) -> None:
        self.context.set_block_dim(self.block_dim)
        if self.syncs:
            self.context.set_schedule_mode(1)

    def tiling_key(self) -> int:
        return self.keys[0]

    def require_ub(self, size: int) -> None:
        if self.ub < size:
            raise TilingFailed(f"the smallest tile needs {size} bytes of UB, and there are {self.ub}")

    def cores_by_channels(self) -> int:
        """How many cores have work if each takes at least a block of channels."""
        return ceil_div(self.a, max(ceil_div(self.a, self.cores), self.per_block))

    def _check_shapes(self) -> None:
        dy, x, weight = (self.context.inputs[name] for name in ("dy", "x", "weight"))
        if len(dy.shape) != FORMATS[dy.format].rank:
            fitting = " or ".join(name for name, each in FORMATS.items() if each.rank == len(dy.shape))
            hint = f"; give its format, {fitting}" if fitting else ""
            raise TilingFailed(f"dy has {len(dy.shape)} axes, and {dy.format} has {FORMATS[dy.format].rank}{hint}")
        if 0 in dy.shape:
            raise TilingFailed(f"dy has shape {list(dy.shape)}, and every axis must be at least 1")
        if weight.shape != (self.a,):
            raise TilingFailed(f"weight has shape {list(weight.shape)}, and dy ({dy.format}) has {self.a} channels")
        if self.training and x.format != dy.format:
            raise TilingFailed(f"x is {x.format}, and must have the format of dy ({dy.format})")

    def _check_dtypes(self) -> None:
        names = ("dy", "weight", "running_mean", "running_var")
        dy, weight, mean, variance = (self.context.inputs[name].dtype for name in names)
        for name, dtype in (("weight", weight), ("running_var", variance)):
            if dtype not in (dy, float32):
                raise TilingFailed(f"{name} is {dtype}, and must be float32 or have the type of dy ({dy})")
        if self.training and mean is not variance:
            raise TilingFailed(f"running_mean is {mean}, and must have the type of running_var ({variance})")
        # The older chips' templates see channel-first input first, and hold inference to this rule too.
        channel_first = FORMATS[self.context.inputs["dy"].format].channel_axis == 1
        if (self.training or channel_first) and weight is float32 and variance is not float32:
            raise TilingFailed(f"running_var is {variance}, and must be float32 when weight is")
