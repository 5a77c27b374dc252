"""Which key a case gets. The UB figures in the rules are those of the operator library's own buffers."""

import math
from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar

from devicesim.asc import DataType, float8_e4m3fn, float8_e5m2, float32, int8
from devicesim.tiling import SYSTEM_WORKSPACE, NotCapable, Template, TilingFailed

from ..arithmetic import ceil_div, power_of_two, round_up
from ..kernel_tools import BLOCK, FLOAT
from .structs import TILING

DST_TYPES = {2: int8, 34: DataType("hifloat8"), 35: float8_e5m2, 36: float8_e4m3fn}
RSTD_SLOT = 128  # bytes of workspace in which a block leaves its rstd
_WIDEST_FOLD = 16384
_LEAST_SPLIT = 64
# What our kernels need beside their tiles: bytes for each row of a tile, and bytes in all.
_PER_ROW, _FIXED = 44, 384


def _fold_repeats(columns: int) -> int:
    """The repeats in the largest power of two below `columns`."""
    return ceil_div(power_of_two(columns - 1), 64)


def _sum_buffers(columns: int) -> int:
    return FLOAT * round_up(round_up(columns, 256) // 128, 8)


class NormTemplate(Template):
    key: ClassVar[int]
    tile_buffers: ClassVar[int] = 2

    def validate(self) -> None:
        (name, self.x), self.gamma = next(iter(self.context.inputs.items())), self.context.inputs["gamma"]
        axes = len(self.gamma.shape)
        if axes == 0 or self.x.shape[-axes:] != self.gamma.shape:
            raise TilingFailed(
                f"gamma has shape {list(self.gamma.shape)}, and must be one or more of the last axes of "
                f"{name}, {list(self.x.shape)}"
            )
        self.rows, self.columns = math.prod(self.x.shape[:-axes]), self.gamma.size
        self.rows_per_core = max(1, ceil_div(self.rows, self.context.vector_cores))
        self.blocks = max(1, ceil_div(self.rows, self.rows_per_core))
        self.epsilon = self.context.attributes["epsilon"]
        self.check_inputs()

    def check_inputs(self) -> None:
        if self.x.size == 0:
            raise TilingFailed(f"the input has shape {list(self.x.shape)}, and must not be empty")

    def compute(self) -> None:
        self.context.set_tiling_data(
            TILING,
            numM=self.rows,
            numN=self.columns,
            mPerCore=self.rows_per_core,
            epsilon=self.epsilon,
            avgFactor=1 / self.columns if self.columns else 0,
            **self.tiles(),
        )

    def tiles(self) -> dict[str, int]:
        """As many whole rows as fit."""
        pitch = round_up(self.columns, self.row_alignment())
        fitting = (self.context.ub_bytes - _FIXED) // (self.tile_buffers * FLOAT * pitch + _PER_ROW)
        return {"baseM": min(fitting, self.rows_per_core), "baseN": pitch}

    def row_alignment(self) -> int:
        """The elements in a block of the narrowest type that a tile passes through."""
        return BLOCK // self.x.dtype.size

    def post_tiling(self) -> None:
        self.context.set_block_dim(self.blocks)

    def tiling_key(self) -> int:
        return self.key

    def require_room(self, needed: int) -> None:
        if needed > self.context.ub_bytes:
            raise NotCapable(f"a row of {self.columns} columns needs {needed} bytes of UB, of {self.context.ub_bytes}")

    def require_foldable(self) -> None:
        if self.columns > _WIDEST_FOLD:
            raise NotCapable(f"N ({self.columns}) is above {_WIDEST_FOLD}")

    def split_tiles(self, bytes_for: Callable[[int], int]) -> dict[str, int]:
        """Pieces of the largest power of two whose buffers fit UB."""
        room, piece = self.context.ub_bytes, power_of_two(self.columns)
        while piece >= _LEAST_SPLIT and bytes_for(piece) > room:
            piece //= 2
        if piece < _LEAST_SPLIT:
            raise TilingFailed(f"not even a piece of a row fits the {room} bytes of UB")
        return {"baseM": 1, "baseN": piece, "powerSplit": piece, "powerLoop": power_of_two(self.columns // piece)}

    def workspace_rows(self, per_block: int) -> int:
        size = SYSTEM_WORKSPACE + per_block * self.blocks * self.columns * FLOAT
        if size >> 64:
            raise TilingFailed(f"the workspace for rows of {self.columns} columns overflows 64 bits")
        return size


class _RmsNorm(NormTemplate):
    def check_inputs(self) -> None:
        super().check_inputs()
        if self.gamma.dtype not in (self.x.dtype, float32):
            raise TilingFailed(f"gamma is {self.gamma.dtype}, and must be float32 or the type of x ({self.x.dtype})")
        if self.epsilon < 0:
            raise TilingFailed(f"epsilon is {self.epsilon:g}, and must not be negative")

    def workspace_bytes(self) -> int:
        return SYSTEM_WORKSPACE + 256


class WholeRows(_RmsNorm):
    priority, key = 1, 5000

    def check_capable(self) -> None:
        self.require_foldable()
        width = round_up(self.columns, self.row_alignment())
        per_column = 4 * self.x.dtype.size + self.gamma.dtype.size
        self.require_room(width * per_column + round_up(_fold_repeats(width), 32) + 3084)


class SplitD(_RmsNorm):
    priority, key = 2, 2001

    def tiles(self) -> dict[str, int]:
        # This rule alone wants a byte to spare.
        return self.split_tiles(lambda piece: piece * (4 * self.x.dtype.size + 2 * self.gamma.dtype.size + 4) + 6657)


class _Adding(NormTemplate):
    @abstractmethod
    def row_bytes(self, columns: int) -> int:
        """The UB that one row of this width takes."""

    def split_reduce_tiles(self) -> dict[str, int]:
        return self.split_tiles(lambda piece: self.row_bytes(piece) + 3328)


class _Cast(_Adding):
    def row_bytes(self, columns: int) -> int:
        return 18 * round_up(columns, 256) + _sum_buffers(columns) + 32

    def require_several_rows(self) -> None:
        if self.rows_per_core == 1:
            raise NotCapable("each block has only one row")


class CastHighPerformance(_Cast):
    priority, key = 1, 103

    def check_capable(self) -> None:
        self.require_several_rows()
        self.require_foldable()
        width = round_up(self.columns, 16)
        self.require_room(30 * width + FLOAT * round_up(_fold_repeats(width), 8) + 1036)


class CastWholeRows(_Cast):
    priority, key = 2, 100

    def check_capable(self) -> None:
        self.require_several_rows()
        self.require_room(self.row_bytes(self.columns))


class CastSingleRow(_Cast):
    priority, key = 3, 102

    def check_capable(self) -> None:
        self.require_room(self.row_bytes(self.columns))

    def workspace_bytes(self) -> int:
        return SYSTEM_WORKSPACE + RSTD_SLOT * self.blocks

    def post_tiling(self) -> None:
        self.context.set_block_dim(self.blocks)
        self.context.set_schedule_mode(1)


class CastSplitReduce(_Cast):
    priority, key = 4, 101

    def tiles(self) -> dict[str, int]:
        return self.split_reduce_tiles()

    def workspace_bytes(self) -> int:
        return self.workspace_rows(1)


class _Quant(_Adding):
    tile_buffers = 3

    def check_inputs(self) -> None:
        inputs, dst_type = self.context.inputs, self.context.attributes["dst_type"]
        if "smooth_scale2" in inputs and "smooth_scale1" not in inputs:
            raise TilingFailed("smooth_scale2 is given without smooth_scale1")
        if dst_type not in DST_TYPES:
            choices = ", ".join(f"{code} ({dtype})" for code, dtype in DST_TYPES.items())
            raise TilingFailed(f"dst_type is {dst_type}; choose from {choices}")
        self.vectors = len(inputs) - 2  # gamma and the optional inputs
        self.targets = 1 + ("smooth_scale2" in inputs)

    def row_alignment(self) -> int:
        return BLOCK

    def row_bytes(self, columns: int) -> int:
        per_target = round_up(columns, 32) + FLOAT * round_up(columns, 8) + 32
        shared = 10 * round_up(columns, 256) + _sum_buffers(columns) + 32
        return shared + 2 * self.vectors * round_up(columns, 16) + self.targets * per_target


class QuantNoColumns(_Quant):
    priority, key = 1, 500

    def check_capable(self) -> None:
        if self.columns:
            raise NotCapable("N is not 0")

    def compute(self) -> None:
        self.blocks = 1 if self.rows <= 4096 else self.context.vector_cores
        self.rows_per_core = max(1, ceil_div(self.rows, self.blocks))
        super().compute()


class QuantNoRows(_Quant):
    priority, key = 2, 199

    def check_capable(self) -> None:
        if self.rows:
            raise NotCapable("M is not 0")

    def tiles(self) -> dict[str, int]:
        return {}


class QuantPerformance(_Quant):
    priority, key = 3, 100

    def check_capable(self) -> None:
        self.require_foldable()
        width = round_up(self.columns, 16)
        inputs = (10 + 2 * self.vectors) * width + FLOAT * round_up(self.columns, 8)
        outputs = self.targets * (2 * round_up(self.columns, 32) + 64)
        self.require_room(inputs + outputs + FLOAT * round_up(_fold_repeats(width), 32) + 1088)


class QuantWholeRows(_Quant):
    priority, key = 4, 101

    def check_capable(self) -> None:
        self.require_room(self.row_bytes(self.columns))


class QuantSingleRow(_Quant):
    priority, key = 5, 102

    def check_capable(self) -> None:
        self.require_room(16 * round_up(self.columns, 32) + 1024)


class QuantSplitReduce(_Quant):
    priority, key = 6, 103

    def tiles(self) -> dict[str, int]:
        return self.split_reduce_tiles()

    def workspace_bytes(self) -> int:
        return self.workspace_rows(3)
