"""The two training templates that split R1 among the cores, which then meet in the workspace."""

from typing import Any

from devicesim.tiling import SYSTEM_WORKSPACE, NotCapable

from ..arithmetic import ceil_div, power_of_two, round_up, split
from . import structs
from .tiling_base import GradTemplate

_TILE_ROWS = 64


def _pieces(names: str, length: int, piece: int) -> dict[str, int]:
    """Two fields: how many pieces there are, and the size of the last."""
    return dict(zip(names.split(), split(length, piece), strict=True))


def _positive(number: int, stage: int) -> int:
    if number <= 0:
        raise NotCapable(f"no tile of stage {stage} fits UB")
    return number


class RARSplitCoreR1(GradTemplate):
    priority, keys, struct, channel_last, syncs = 2000, (1000,), structs.RAR_SPLIT_CORE_R1, False, True

    def check_capable(self) -> None:
        super().check_capable()
        if self.a > self.cores // 4:
            raise NotCapable(f"A ({self.a}) is above a quarter of the {self.cores} cores")
        if self.r1 < self.cores:
            raise NotCapable(f"R1 ({self.r1}) is below the {self.cores} cores")
        if 5 * self.r1 * self.r0 < self.ub:
            raise NotCapable(f"R ({self.r1 * self.r0}) is below a fifth of the {self.ub} bytes of UB")

    def tiles(self) -> dict[str, Any]:
        self.rows = ceil_div(self.r1, self.cores)
        self.block_dim, self.last_rows = split(self.r1, self.rows)
        values = {
            "r1Dim": self.r1,
            "aDim": self.a,
            "aDimAligned": round_up(self.a, 8),
            "r0Dim": self.r0,
            "usedCoreNums": self.block_dim,
            "r1Inner": self.rows,
            "r1Tail": self.last_rows,
        }
        return values | self._summing() | self._combining() | self._writing_dx()

    def workspace_bytes(self) -> int:
        return 2 * SYSTEM_WORKSPACE + 8 * self.block_dim * round_up(self.a, 8)

    def _summing(self) -> dict[str, int]:
        element_bytes = {4: 20, 2: 16}[self.size]
        tile, folds = self._tile(_positive((self.ub - 2272) // self.per_block // element_bytes, 0)), {}
        for prefix, row_pieces in (("binAdd", tile["r1InnerOuter"]), ("lastCoreBinAdd", tile["r1TailOuter"])):
            count = tile["r0Outer"] * row_pieces
            point = power_of_two(count - 1) if count > 1 else 0
            folds[f"{prefix}BasicBlockLoop"], folds[f"{prefix}MainFoldCount"] = point, count - point
            folds[f"{prefix}ResultCacheID"] = max(point.bit_length() - 1, 0)
        levels = folds["binAddCacheBufferCount"] = folds["binAddResultCacheID"] + 1
        channel_bytes = tile["r0Inner"] * tile["r1InnerInner"] * element_bytes + 4 * (10 + levels)
        return folds | self._stage(0, tile, (self.ub - 28 * (8 + levels)) // channel_bytes)

    def _combining(self) -> dict[str, int]:
        step = 32 // self.weight_size
        steps = _positive(self.ub // (4 * step * (4 * self.block_dim + 4 + self.weight_size)), 1)
        channels = step * min(steps, ceil_div(self.a, step))
        return {"aInnerStg1": channels} | _pieces("aOuterStg1 aTailStg1", self.a, channels)

    def _writing_dx(self) -> dict[str, int]:
        tile = self._tile(_positive((self.ub - 320) // self.per_block // 24, 2))
        return self._stage(2, tile, (self.ub - 280) // (6 * tile["r0Inner"] * tile["r1InnerInner"] * self.size + 40))

    def _tile(self, blocks: int) -> dict[str, int]:
        """One channel's part of a tile, of at most `blocks` UB blocks."""
        run_blocks = min(blocks, ceil_div(self.r0, self.per_block))
        run, rows = run_blocks * self.per_block, min(blocks // run_blocks, self.rows)
        tile = {"r0Inner": run, "r1InnerInner": rows} | _pieces("r0Outer r0Tail", self.r0, run)
        tile["r0TailAligned"] = round_up(tile["r0Tail"], self.per_block)
        tile |= _pieces("r1InnerOuter r1InnerTail", self.rows, rows)
        return tile | _pieces("r1TailOuter r1TailTail", self.last_rows, rows)

    def _stage(self, stage: int, tile: dict[str, int], most_channels: int) -> dict[str, int]:
        channels = min(_positive(most_channels, stage), self.a)
        tile |= {"aInner": channels, "aInnerAligned": round_up(channels, 8)} | _pieces("aOuter aTail", self.a, channels)
        return {f"{name}Stg{stage}": value for name, value in tile.items()}


class RASplitR(GradTemplate):
    priority, keys, struct = 11000000, (50000000, 51000000, 52000000), structs.RA_SPLIT_R
    channel_last, syncs = True, True

    def check_capable(self) -> None:
        super().check_capable()
        if self.r1 < max(_TILE_ROWS, self.a):
            raise NotCapable(f"R1 ({self.r1}) is below {_TILE_ROWS} or below A ({self.a})")
        self.rows = max(_TILE_ROWS, ceil_div(self.r1, self.cores))
        self.block_dim, self.last_rows = split(self.r1, self.rows)
        rival = self.cores_by_channels()
        if self.r1 <= 16 * self.cores and not 2 <= rival < self.block_dim:
            raise NotCapable(
                f"R1 ({self.r1}) is at most 16 a core; rows would busy {self.block_dim} cores, and channels {rival}"
            )

    def tiles(self) -> dict[str, Any]:
        channels = min(256 // self.size, self.a)
        self.width = round_up(channels, self.per_block)
        self.levels = ceil_div(self.rows, _TILE_ROWS).bit_length()
        self.require_ub(self.width * (512 * self.size + 8 * self.levels + 32))
        values = {
            "rDim": self.r1,
            "aDim": self.a,
            "usedCoreNum": self.block_dim,
            "rLoopFactor": _TILE_ROWS,
            "blockFactor": self.rows,
            "tailBlockFactor": self.last_rows,
            "aFactor": channels,
            "aFactorAlign": self.width,
            "cacheBuffCnt": self.levels,
            **_pieces("aLoopTimes aFactorTail", self.a, self.width),
            **_pieces("binaryBlockCnt binaryBlockTail", self.rows, _TILE_ROWS),
            **_pieces("lastCoreBlockCnt lastCoreLoopTail", self.last_rows, _TILE_ROWS),
        }
        dx_rows = (self.ub - 40 * self.width) // (6 * self.width * self.size)
        for sums, dx, rows in (("binary", "dxLoop", self.rows), ("lastCore", "dxLastCore", self.last_rows)):
            values[f"{sums}FoldPoint"] = power_of_two(values[f"{sums}BlockCnt"] - 1)
            values[f"{dx}Factor"] = min(rows, dx_rows)
            values |= _pieces(f"{dx}Times {dx}Tail", rows, min(rows, dx_rows))
        return values

    def workspace_bytes(self) -> int:
        return SYSTEM_WORKSPACE + 8 * self.block_dim * self.a

    def tiling_key(self) -> int:
        """The second and third keys keep one and two tiles of channels in UB from first to last."""
        kept = ceil_div(self.a, self.width)
        two_row_tiles = self.rows == self.last_rows and ceil_div(self.rows, _TILE_ROWS) == 2
        channel_bytes = 540 + 8 * self.levels + self.size * (self.rows + 256 * kept)
        fits = self.width * channel_bytes + 2 * round_up(4 * self.block_dim * self.width, 256) <= self.ub
        most_kept = 2 if self.size == self.weight_size == 4 else 1
        return self.keys[kept if two_row_tiles and fits and kept <= most_kept else 0]
