"""The four templates. The first two split the columns among the cores, and the others the rows."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from devicesim.asc import bfloat16, float16, float32
from devicesim.tiling import SYSTEM_WORKSPACE, NotCapable, Template, TilingFailed, TilingStruct

from ..arithmetic import ceil_div, round_up, split
from . import structs

KEY_DIGITS = {float32: 1, float16: 2, bfloat16: 3}
_FLOAT = 4
_RESERVED_UB = 1024


class GatherStatsTemplate(Template):
    keys: ClassVar[int]  # the key without its last digit, which is the dtype's
    struct: ClassVar[TilingStruct]
    splits_rows: ClassVar[bool]

    def validate(self) -> None:
        mean, attributes = self.context.inputs["mean"], self.context.attributes
        self.dtype = mean.dtype
        self.rows, self.columns = mean.shape
        self.cores = self.context.vector_cores
        with np.errstate(over="ignore"):
            self.momentum, self.eps = (float(np.float32(attributes[name])) for name in ("momentum", "eps"))
        if 0 in mean.shape:
            raise TilingFailed(f"mean has shape {list(mean.shape)}, and both axes must be at least 1")
        if self.momentum < 0 or self.momentum > 1:
            raise TilingFailed(f"momentum is {self.momentum:g}, and must lie from 0 to 1")
        if self.eps <= 0:
            raise TilingFailed(f"eps is {self.eps:g}, and must be above 0")

    def compute(self) -> None:
        length = self.rows if self.splits_rows else self.columns
        self.block_former = ceil_div(length, self.cores)
        self.block_num, self.block_tail = split(length, self.block_former)
        self.context.set_tiling_data(
            self.struct,
            nLength=self.rows,
            cLength=self.columns,
            blockFormer=self.block_former,
            blockNum=self.block_num,
            blockTail=self.block_tail,
            momentum=self.momentum,
            eps=self.eps,
            **self.tiles(),
        )

    @abstractmethod
    def tiles(self) -> dict[str, int]:
        """The fields that are the template's own."""

    def workspace_bytes(self) -> int:
        return SYSTEM_WORKSPACE + _FLOAT * (self.shared_floats() + self.cores)

    def shared_floats(self) -> int:
        """What the workspace holds before the cores' count slots."""
        return 0

    def post_tiling(self) -> None:
        # Idle cores reach the barriers too, so every core is launched.
        self.context.set_block_dim(self.cores)
        self.context.set_schedule_mode(1)

    def tiling_key(self) -> int:
        return self.keys + KEY_DIGITS[self.dtype]

    def _decline_if_tall(self) -> None:
        if self.rows > self.columns and self.rows > 255:
            raise NotCapable(f"N ({self.rows}) is above both C ({self.columns}) and 255")

    def _decline_above(self, columns: int) -> None:
        if self.columns > columns:
            raise NotCapable(f"C ({self.columns}) is above {columns}")

    def _in_whole_blocks(self, width: int) -> int:
        return round_up(width, 32 // self.dtype.size)

    def _fit_rows(self, width: int, row_buffers: int) -> dict[str, int]:
        """The most rows of `width` whose buffers fit UB beside `row_buffers` single rows."""
        room = self.context.ub_bytes - _FLOAT * width * row_buffers - _RESERVED_UB
        for rows in range(room // (8 * width + 36), 0, -1):
            whole, counts, spread = _FLOAT * rows * width, round_up(_FLOAT * rows, 32), 32 * round_up(rows, 8)
            if 2 * whole + counts + spread <= room and spread <= whole:
                return {
                    "ubFormer": rows,
                    "wholeBufferByteSize": whole,
                    "nBufferByteSize": counts,
                    "cBufferByteSize": _FLOAT * width,
                    "nBrcbBufferByteSize": spread,
                    "wholeBufferElemNums": rows * width,
                }
        raise TilingFailed(f"not one row of {width} columns fits the {self.context.ub_bytes} bytes of UB")

    def _fit_columns(self, bytes_a_column: int, length: int) -> tuple[int, int, int]:
        """The width of a chunk of columns, how many chunks `length` makes, and the width of the last."""
        chunk = min((self.context.ub_bytes - _RESERVED_UB) // (16 * bytes_a_column) * 16, round_up(length, 16))
        if chunk <= 0:
            raise TilingFailed(f"not 16 columns fit the {self.context.ub_bytes} bytes of UB")
        return chunk, *split(length, chunk)


class Common(GatherStatsTemplate):
    priority, keys, struct, splits_rows = 1000, 100, structs.COMMON, False

    def check_capable(self) -> None:
        self._decline_if_tall()
        self._decline_above(240000)

    def tiles(self) -> dict[str, int]:
        fit = self._fit_rows(self._in_whole_blocks(self.block_former), row_buffers=4)
        loops, tail = split(self.rows, fit["ubFormer"])
        return fit | {
            "cFormerAlignV_": round_up(self.block_former, 8),
            "cFormerAlignM_": self._in_whole_blocks(self.block_former),
            "cTailAlignV_": round_up(self.block_tail, 8),
            "cTailAlignM_": self._in_whole_blocks(self.block_tail),
            "ubLoop": loops,
            "ubTail": tail,
        }


class Workspace(GatherStatsTemplate):
    priority, keys, struct, splits_rows = 2000, 200, structs.WORKSPACE, False

    def check_capable(self) -> None:
        self._decline_if_tall()

    def tiles(self) -> dict[str, int]:
        return {
            f"{name}Of{block}": value
            for block, length in (("Former", self.block_former), ("Tail", self.block_tail))
            for name, value in zip(("ubFormer", "ubLoop", "ubTail"), self._fit_columns(20, length), strict=True)
        }


class FirstAxisCommon(GatherStatsTemplate):
    priority, keys, struct, splits_rows = 3000, 300, structs.FIRST_AXIS_COMMON, True

    def check_capable(self) -> None:
        self._decline_above(5000)

    def tiles(self) -> dict[str, int]:
        width = self._in_whole_blocks(self.columns)
        fields = self._fit_rows(width, row_buffers=2) | {"cAlignV": round_up(self.columns, 8), "cAlignM": width}
        for block, length in (("Former", self.block_former), ("Tail", self.block_tail)):
            fields[f"ubLoopOf{block}Block"], fields[f"ubTailOf{block}Block"] = split(length, fields["ubFormer"])
        return fields

    def shared_floats(self) -> int:
        return (self.block_num + 2) * self._in_whole_blocks(self.columns)


class FirstAxisWorkspace(GatherStatsTemplate):
    priority, keys, struct, splits_rows = 4000, 400, structs.FIRST_AXIS_WORKSPACE, True

    def tiles(self) -> dict[str, int]:
        chunk, loops, tail = self._fit_columns(12, self.columns)
        return {"cAlignV": round_up(self.columns, 16), "ubFormer": chunk, "ubLoop": loops, "ubTail": tail}

    def shared_floats(self) -> int:
        return (self.block_num + 2) * round_up(self.columns, 16)
