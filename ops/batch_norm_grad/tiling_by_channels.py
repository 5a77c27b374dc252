"""The four training templates in which a core owns whole channels."""

from typing import Any

from devicesim.tiling import NotCapable

from ..arithmetic import ceil_div, power_of_two, round_up, split
from . import structs
from .tiling_base import GradTemplate


def _binary_add(length: int) -> dict[str, int]:
    return {
        "binaryAddQuotient": length,
        "binaryAddk": max((length // 4096).bit_length() - 1, 0),
        "binaryAddLastNum": min(length // 64, 64),
    }


class ByChannels(GradTemplate):
    def base(self, least_channels: int = 1) -> dict[str, int]:
        self.block_dim = min(self.cores, max(1, self.a // least_channels))
        channels, longer_blocks = divmod(self.a, self.block_dim)
        return {
            "r1Dim": self.r1,
            "aDim": self.a,
            "r0Dim": self.r0,
            "blockNum": self.block_dim,
            "tailBlockNum": longer_blocks,
            "formerBlockDim": channels,
            "tailBlockDim": channels + 1,
        }

    def channel_last_blocks(self) -> dict[str, Any]:
        base, self.block_dim = self.base(), self.cores_by_channels()
        channels = ceil_div(self.a, self.block_dim)
        whole_blocks, rest = divmod(self.a, channels)
        return {
            "baseTilingData": base,
            "numBlocks": self.block_dim,
            "mainBlockFactor": channels,
            "tailBlockFactor": rest,
            "mainBlockCount": whole_blocks,
            "tailBlockCount": int(rest > 0),
        }


class RARFullLoad(ByChannels):
    priority, keys, struct, channel_last = 10000000, (10000000,), structs.RAR_FULL_LOAD, False

    def check_capable(self) -> None:
        super().check_capable()
        self.aligned = round_up(self.r1 * self.r0, self.per_block)
        self.channel_bytes = self.size * self.aligned + round_up(4 * self.aligned, 64) + 16 + self.weight_size
        self.fold = power_of_two(self.r1 * self.r0 - 1)
        self.channels = ((self.ub - round_up(4 * (self.fold // 64), 32)) // 2 - 160) // self.channel_bytes
        if self.channels < 1:
            raise NotCapable(f"a channel of {self.r1 * self.r0} elements does not fit UB")

    def tiles(self) -> dict[str, Any]:
        base = self.base(ceil_div(1024, self.channel_bytes)) | {"rAlign": self.aligned}
        values = {"baseTilingData": base, "binaryAddTilingData": _binary_add(self.fold), "formerUbDim": self.channels}
        for block in ("Former", "Tail"):
            loops = split(base[f"{block.lower()}BlockDim"], self.channels)
            values[f"ubLoopOf{block}Block"], values[f"ubTailOf{block}Block"] = loops
        return values


class RARRecompute(ByChannels):
    priority, keys, struct, channel_last = 30000000, (31000000, 32000000), structs.RAR_RECOMPUTE, False

    def tiles(self) -> dict[str, Any]:
        buffer = (self.ub - 7680) // 4
        self.cuts_r0 = round_up(8 * self.r0, 32) > buffer
        if self.cuts_r0:
            length, tile = self.r0, min(self.r0, buffer // 4)
            loops = power_of_two(4 * self.r0 // buffer)
        else:
            rows = buffer // (4 * self.r0) // 2 * 2
            length, tile, loops = self.r1 * self.r0, rows * self.r0, power_of_two(self.r1 // rows)
        rest = length - loops * tile
        parts = 2 if 4 * round_up(tile, 8) > buffer // 2 else 1
        part, rest_loops = ceil_div(tile, parts), parts * (rest // tile)
        return {
            "baseTilingData": self.base(),
            "generalBinAddTilingData": _binary_add(power_of_two(tile)),
            "tailBinAddTilingData": _binary_add(power_of_two(part)),
            "ubRDimFactor": tile,
            "ubRDimFactorAlign": round_up(tile, 8),
            "ubRDimLoopNum": loops,
            "ubRDimTail": rest,
            "ubRDimTailFactor": part,
            "ubRDimTailFactorAlign": round_up(part, 8),
            "ubRDimTailLoopNum": rest_loops,
            "ubRDimTailTail": rest - rest_loops * part,
            "ubRDimTailTailFactor": part,
            "ubRDimTailTailFactorAlign": round_up(part, 8),
            "ubRDimTailTailLoopNum": parts,
        }

    def tiling_key(self) -> int:
        return self.keys[self.cuts_r0]


class RAFullLoad(ByChannels):
    priority, keys, struct, channel_last = 20000000, (20000000,), structs.RA_FULL_LOAD, True

    def check_capable(self) -> None:
        super().check_capable()
        if self.r1 >= (limit := {4: 958, 2: 766}[self.size]):
            raise NotCapable(f"R1 ({self.r1}) is not below {limit}")

    def tiles(self) -> dict[str, Any]:
        values, fold = self.channel_last_blocks(), power_of_two(self.r1 - 1)
        block_bytes = self.per_block * (6 * self.r1 * self.size + 16 + 6 * self.weight_size + 8 * fold)
        self.require_ub(block_bytes)
        for block in ("main", "tail"):
            channels = min(values[f"{block}BlockFactor"], self.ub // block_bytes * self.per_block)
            values[f"{block}ALoopFactor"] = channels
            values[f"{block}ALoopFactorAligned"] = round_up(channels, self.per_block)
        pairs, odd = (self.r1 - fold) // 2, self.r1 % 2
        return values | {
            "foldLoopStep1": pairs,
            "foldLoopOffset1": fold,
            "foldLoopStep2": odd,
            "foldLoopOffset2": 2 * pairs,
            "foldLoopStep3": max(fold // 2 - pairs - odd, 0),
            "foldLoopOffset3": 2 * (pairs + odd),
            "reduceRecursionLoop": max(fold.bit_length() - 3, 0),
            "reduceLoopTimes": fold // 2,
        }


class RARecompute(ByChannels):
    priority, keys, struct, channel_last = 40000000, (40000000,), structs.RA_RECOMPUTE, True

    def tiles(self) -> dict[str, Any]:
        values, side = self.channel_last_blocks(), 64
        count = ceil_div(self.r1, side)
        fold = power_of_two(count - 1)
        # The tile does not depend on UB, which only a custom chip can make too small for it.
        width = round_up(min(side, values["mainBlockFactor"]), self.per_block)
        self.require_ub(8 * width * (side + fold.bit_length() + 5))
        return values | {
            "aLoopFactor": side,
            "aLoopFactorAligned": side,
            "rLoopFactor": side,
            "rLoopTimes": self.r1 // side,
            "rLoopTail": self.r1 % side,
            "binaryFoldPoint": fold,
            "binaryBlockCount": count,
            "binaryTailBlock": self.r1 % side,
            "cacheBufferCount": fold.bit_length(),
            "reciprocal": 1 / self.r1,
        }
