"""The two inference templates. A core takes a run of tiles."""

from typing import Any

from ..arithmetic import ceil_div, split
from . import structs
from .tiling_base import GradTemplate


class Inference(GradTemplate):
    training = False

    def validate(self) -> None:
        super().validate()
        if self.a == 1:
            self.r1, self.r0 = 1, self.r1 * self.r0
        self.lanes = 256 // self.size  # of a vector register
        self.channel_bytes = self.weight_size + self.context.inputs["running_var"].dtype.size
        self.registers = (self.ub // 2 - self.channel_bytes * self.lanes) // self.size // 2 // self.lanes

    def shared_fields(self, tiles: int) -> dict[str, Any]:
        per_core = ceil_div(tiles, self.cores)
        self.block_dim = ceil_div(tiles, per_core)
        return {
            "totalTiles": tiles,
            "tilesPerCore": per_core,
            "usedCoreNums": self.block_dim,
            "totalALen": self.a,
            "epsilon": self.context.attributes["epsilon"],
        }


class InferChannelLast(Inference):
    priority, keys, struct, channel_last = 90000, (900000,), structs.INFER_CHANNEL_LAST, True

    def tiles(self) -> dict[str, Any]:
        rows = min(self.r1, self.registers)
        fitting = self.ub // 2 // self.lanes // (2 * self.size * rows + self.channel_bytes)
        channels = self.lanes * max(1, min(self.a // self.lanes, fitting))
        (across, last_channels), (down, last_rows) = split(self.a, channels), split(self.r1, rows)
        return self.shared_fields(across * down) | {
            "aOuter": across,
            "bOuter": down,
            "tileBlockALen": channels,
            "tileBlockATail": last_channels,
            "tileBlockAPaddingNum": channels - last_channels,
            "tileBlockBLen": rows,
            "tileBlockBTail": last_rows,
        }


class Infer(Inference):
    priority, keys, struct, channel_last = 91000, (910000,), structs.INFER, False

    def tiles(self) -> dict[str, Any]:
        run_registers = min(self.registers, ceil_div(self.r0, self.lanes))
        runs = self.registers // run_registers
        rows = min(runs, self.r1)
        axes = {
            "B0": (self.r1, rows),
            "A": (self.a, min(runs // rows, self.a)),
            "B1": (self.r0, run_registers * self.lanes),
        }
        values, count = {}, 1
        for axis, (length, piece) in axes.items():
            values[f"total{axis}Len"], values[f"tileBlock{axis}Len"] = length, piece
            values[f"{axis.lower()}Outer"], values[f"tileBlock{axis}Tail"] = split(length, piece)
            count *= ceil_div(length, piece)
        return self.shared_fields(count) | values
