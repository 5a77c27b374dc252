"""Variants in which the kernel of key 1000 has its own copy of the tiling struct, and that copy is wrong."""

import functools
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from devicesim.operators import Operator, Variant
from devicesim.tiling import TilingStruct

from .by_rows import split_core
from .gradient import Tensors
from .structs import BASE, RAR_SPLIT_CORE_R1, SPLIT_CORE_FOLDS, SPLIT_CORE_TILES, struct
from .tiling_by_rows import RARSplitCoreR1

(_KEY,) = RARSplitCoreR1.keys

STALE = struct("StaleMirror", BASE, *(name for name in SPLIT_CORE_TILES.split() if "r0TailAligned" not in name))
MASK_LAST = struct("MaskLast", BASE, SPLIT_CORE_TILES, SPLIT_CORE_FOLDS, "outputMask")
MASK_MISPLACED = struct("MaskMisplaced", BASE, SPLIT_CORE_TILES, "outputMask", SPLIT_CORE_FOLDS)


def _kernel(mirror: TilingStruct, *arguments: Any) -> None:
    *pointers, tiling = arguments
    # A field that the copy lacks counts as zero.
    fields = dict.fromkeys(RAR_SPLIT_CORE_R1.fields, 0) | vars(tiling.read(mirror))
    split_core(Tensors(pointers), SimpleNamespace(**fields))


def _reading(mirror: TilingStruct, operator: Operator) -> Operator:
    return replace(operator, kernels={**operator.kernels, _KEY: functools.partial(_kernel, mirror)})


class RARSplitCoreR1WithMask(RARSplitCoreR1):
    struct = MASK_LAST

    def tiles(self) -> dict[str, Any]:
        return super().tiles() | {"outputMask": 0b111}  # dx, dweight and dbias


def _with_misplaced_mask(operator: Operator) -> Operator:
    return replace(
        _reading(MASK_MISPLACED, operator),
        templates=[RARSplitCoreR1WithMask if each is RARSplitCoreR1 else each for each in operator.templates],
        structs=replace(operator.structs, by_key={**operator.structs.by_key, _KEY: MASK_LAST}),
    )


STALE_MIRROR = Variant(
    "stale-mirror", "key 1000 is read with an old copy of its struct, of 336 bytes", functools.partial(_reading, STALE)
)
MISPLACED_OUTPUT_MASK = Variant(
    "misplaced-output-mask",
    "the struct of key 1000 gains outputMask, last for the host and earlier for the kernel",
    _with_misplaced_mask,
)
