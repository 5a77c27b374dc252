"""The tiling that the family shares: buffers, tiles, cores, workspace and key."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar, Final

from devicesim.asc import float32, int32, int64, uint64
from devicesim.tiling import SYSTEM_WORKSPACE, Template, TemplateKey, TilingFailed, TilingStruct, fields

from ..arithmetic import ceil_div, round_up
from .cuts import ALL_OF_R, CACHE_LINE, Cut, Cutter, LineCutter, merged_axes, round_down
from .interfaces import Interface
from .keys import Loops
from .reducers import Reducer

_COMMON = (
    fields(uint64, "factorACntPerCore factorATotalCnt ubFactorA factorRCntPerCore factorRTotalCnt ubFactorR"),
    fields(uint64, "groupR outSize basicBlock resultBlock"),
    fields(int32, "coreNum useNddma"),
    fields(float32, "meanVar"),
    fields(uint64, "shape[9] stride[9] dstStride[9]"),
)
_RESERVED_UB = 16384
_RESULT_BYTES = (512, 16384)
REDUCTIONS: Final = ("none", "mean", "sum", "batchmean")  # of KLDivV2, in the order of their codes


@dataclass(frozen=True)
class Buffers:
    """How many buffers tiling leaves room for: of input, before the reduction, and after it."""

    inputs: int
    temporaries: int
    outputs: int


class Reduce(Template):
    struct: ClassVar[TilingStruct] = TilingStruct("ReduceOpTilingData", *_COMMON)
    cutter: ClassVar[type[Cutter]] = Cutter
    # Each operator's subclass sets the rest.
    declaration: ClassVar[TemplateKey]
    interface: ClassVar[Interface]
    reducer: ClassVar[type[Reducer]]
    buffer_counts: ClassVar[tuple[Buffers, Buffers]]  # when the input has the accumulator's size, and when it is less

    def validate(self) -> None:
        context = self.context
        self.x = next(iter(context.inputs.values()))
        self.interface.validate(context)
        self.dims = merged_axes(self.x.shape, self.interface.reduced(context))
        self.out_size, self.count = math.prod(self.dims[::2]), math.prod(self.dims[1::2])
        self.accumulator_size = self.reducer.accumulator(self.x.dtype).size
        self.widening = self.accumulator_size // self.x.dtype.size
        if context.ub_bytes <= _RESERVED_UB:
            raise TilingFailed(f"UB has {context.ub_bytes} bytes, and a reduction reserves {_RESERVED_UB} of them")

    def compute(self) -> None:
        self.loops, self.block_dim = Loops(""), self.context.vector_cores
        values = self._tile() if self.out_size else {}
        self.context.set_tiling_data(self.struct, **values | self.own_fields())

    def own_fields(self) -> dict[str, Any]:
        return {}

    def key_extras(self) -> dict[str, int]:
        return {}

    def buffers(self) -> Buffers:
        return self.buffer_counts[self.widening > 1]

    def block_bytes(self, cutter: Cutter) -> tuple[int, int]:
        """The size of a buffer of input, and that of one of results."""
        room, counts, widening = self.context.ub_bytes - _RESERVED_UB, self.buffers(), self.widening
        before = counts.inputs + counts.temporaries * widening
        if not cutter.last:
            basic = round_down(room // (before + counts.outputs * widening), CACHE_LINE)
            return basic, basic * widening
        count = cutter.elements(ALL_OF_R)
        result = _result_bytes(int(room / (before + counts.outputs * widening / count) * widening / count))
        return round_down((room - counts.outputs * result) // before, CACHE_LINE), result

    def workspace_bytes(self) -> int:
        rows = self.context.vector_cores * self.reducer.parts if self.loops.group else 0
        return SYSTEM_WORKSPACE + rows * round_up(self.out_size * self.accumulator_size, CACHE_LINE)

    def post_tiling(self) -> None:
        self.context.set_block_dim(self.block_dim)
        if self.loops.group:
            self.context.set_schedule_mode(1)

    def tiling_key(self) -> int:
        return self.declaration.generate(**self.loops.fields, **self.key_extras())

    def _tile(self) -> dict[str, Any]:
        # With nothing to reduce, the output is only filled, and is cut like an input of pattern A.
        dims, size = self.dims if self.count else [self.out_size], self.x.dtype.size
        cutter = self.cutter(dims, size, self.accumulator_size, self.context.vector_cores)
        if self.count:
            basic, result = self.block_bytes(cutter)
        else:
            basic, result = round_down((self.context.ub_bytes - _RESERVED_UB) // 2, CACHE_LINE), 0
        least = cutter.elements(cutter.least_kept) * cutter.elements(cutter.least_reduced) * size
        if basic < max(least, CACHE_LINE):
            raise TilingFailed(f"UB leaves {max(basic, 0)} bytes for a tile, and the smallest one takes {least}")
        kept, reduced = cutter.cut(basic // size, result // self.accumulator_size)
        if not reduced.step:
            raise TilingFailed(f"UB leaves {basic} bytes for a tile, and not one step of the reduced axes fits")
        values = self._share_out(cutter, kept, reduced)
        if self.count:
            pattern = ("AR" * 5)[: len(dims)]
            self.loops = Loops(pattern, kept.axis // 2 + 1, (reduced.axis + 1) // 2, values["groupR"] > 1)
        return values | {
            "outSize": self.out_size,
            "basicBlock": basic,
            "resultBlock": result,
            "meanVar": 1 / max(self.count, 1),
            "shape": dims,
            "stride": [math.prod(dims[axis + 1 :]) for axis in range(len(dims))],
            "dstStride": [math.prod(dims[axis + 2 - axis % 2 :: 2]) for axis in range(len(dims))],
        }

    def _share_out(self, cutter: Cutter, kept: Cut, reduced: Cut) -> dict[str, Any]:
        cores, kept_tiles, reduced_tiles = cutter.cores, cutter.tiles(kept), cutter.tiles(reduced)
        blocks = ceil_div(kept_tiles * reduced_tiles, ceil_div(kept_tiles * reduced_tiles, cores))
        if kept_tiles < blocks:
            blocks = min(round_up(blocks, kept_tiles), round_down(cores, kept_tiles))
        kept_each, reduced_each = ceil_div(kept_tiles, blocks), ceil_div(reduced_tiles, ceil_div(blocks, kept_tiles))
        groups = ceil_div(reduced_tiles, reduced_each)
        self.block_dim = ceil_div(kept_tiles, kept_each) * groups
        return {
            "factorACntPerCore": kept_each,
            "factorATotalCnt": kept_tiles,
            "ubFactorA": kept.step,
            "factorRCntPerCore": reduced_each,
            "factorRTotalCnt": reduced_tiles,
            "ubFactorR": reduced.step,
            "groupR": groups,
            "coreNum": cores,
        }


def _result_bytes(wanted: int, least: int = 0) -> int:
    low, high = _RESULT_BYTES
    return min(max(round_down(wanted, CACHE_LINE), round_up(least, CACHE_LINE), low), high)


class ReduceDivergence(Reduce):
    struct = TilingStruct("KLDivV2TilingData", *_COMMON, fields(float32, "emptyValue"))

    def validate(self) -> None:
        self.reduction = self.context.attributes["reduction"]
        if self.reduction not in REDUCTIONS:
            raise TilingFailed(f"reduction is {self.reduction!r:.40}; choose from {', '.join(REDUCTIONS)}")
        super().validate()

    def buffers(self) -> Buffers:
        return Buffers(4, 6, 3) if self.widening > 1 and self.reduction.endswith("mean") else super().buffers()

    def own_fields(self) -> dict[str, Any]:
        divisor = {"mean": self.x.size, "batchmean": math.prod(self.x.shape[:1])}.get(self.reduction)
        return {"emptyValue": math.nan if divisor == 0 else 0} | ({"meanVar": 1 / divisor} if divisor else {})

    def key_extras(self) -> dict[str, int]:
        return {"reduction": REDUCTIONS.index(self.reduction), "logTarget": self.context.attributes["log_target"]}


class ReduceMoments(Reduce):
    struct = TilingStruct(
        "ReduceVarTilingData", *_COMMON, fields(int64, "correction isMeanOut"), fields(float32, "varFactor")
    )
    cutter = LineCutter

    def own_fields(self) -> dict[str, Any]:
        attributes = self.context.attributes
        if not int64.lowest <= (correction := attributes["correction"]) <= int64.highest:
            raise TilingFailed("correction does not fit an int64")
        factor = 1 / (self.count - correction) if self.count > correction else math.inf
        return {"correction": correction, "isMeanOut": int(attributes["is_mean_out"]), "varFactor": factor}

    def block_bytes(self, cutter: Cutter) -> tuple[int, int]:
        if not cutter.last:
            # The kernel needs 7 buffers' room, which every real part has.
            size = min(32768, round_down((self.context.ub_bytes - 1024) // 7, CACHE_LINE))
            return size, size
        room, widening = self.context.ub_bytes - 9216, self.widening
        halves = 4 + 7 * widening
        wanted = int(2 * room / (halves + 8 * widening / self.count) * widening / self.count)
        result = _result_bytes(wanted, cutter.elements(cutter.least_kept) * self.accumulator_size)
        return round_down(2 * (room - 4 * result) // halves, CACHE_LINE), result
