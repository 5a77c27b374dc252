"""The tiling structs, with the operator library's own field names."""

from typing import Any

from devicesim.asc import float32, int64
from devicesim.tiling import TilingStruct, fields


def struct(name: str, *groups: str | list[Any]) -> TilingStruct:
    """Names given as text are int64 fields."""
    declared = [fields(int64, group) if isinstance(group, str) else group for group in groups]
    return TilingStruct(f"BatchNormGradV3{name}TilingData", *declared)


def _stage(number: int) -> str:
    names = (
        "r0Inner r0Outer r0Tail r0TailAligned r1InnerInner r1InnerOuter r1InnerTail r1TailOuter r1TailTail "
        "aInner aInnerAligned aOuter aTail"
    )
    return " ".join(f"{name}Stg{number}" for name in names.split())


DEFAULT = struct("", "dummy")
BASE = fields(
    struct("Base", "r1Dim aDim r0Dim rAlign blockNum tailBlockNum formerBlockDim tailBlockDim"), "baseTilingData"
)
_BINARY_ADD = struct("BinaryAdd", "binaryAddQuotient binaryAddk binaryAddLastNum")
_BASE_AND_BINARY_ADD = BASE + fields(_BINARY_ADD, "binaryAddTilingData")
_CHANNEL_BLOCKS = "numBlocks mainBlockFactor tailBlockFactor mainBlockCount tailBlockCount"
_TILE_RUNS = "totalTiles tilesPerCore usedCoreNums"

SPLIT_CORE_TILES = (
    f"r1Dim aDim aDimAligned r0Dim usedCoreNums r1Inner r1Tail {_stage(0)} aInnerStg1 aOuterStg1 aTailStg1 {_stage(2)}"
)
SPLIT_CORE_FOLDS = (
    "binAddBasicBlockLoop binAddMainFoldCount binAddCacheBufferCount binAddResultCacheID "
    "lastCoreBinAddBasicBlockLoop lastCoreBinAddMainFoldCount lastCoreBinAddResultCacheID"
)
RAR_SPLIT_CORE_R1 = struct("RARSplitCoreR1", BASE, SPLIT_CORE_TILES, SPLIT_CORE_FOLDS)
RAR_FULL_LOAD = struct(
    "RARFullLoad",
    _BASE_AND_BINARY_ADD,
    "formerUbDim ubLoopOfFormerBlock ubTailOfFormerBlock ubLoopOfTailBlock ubTailOfTailBlock",
)
RAR_RECOMPUTE = struct(
    "RARRecompute",
    BASE,
    fields(_BINARY_ADD, "generalBinAddTilingData tailBinAddTilingData"),
    "ubRDimFactor ubRDimFactorAlign ubRDimLoopNum",
    "ubRDimTail ubRDimTailFactor ubRDimTailFactorAlign ubRDimTailLoopNum",
    "ubRDimTailTail ubRDimTailTailFactor ubRDimTailTailFactorAlign ubRDimTailTailLoopNum",
)
RA_FULL_LOAD = struct(
    "RAFullLoad",
    _BASE_AND_BINARY_ADD,
    _CHANNEL_BLOCKS,
    "mainALoopFactor mainALoopFactorAligned tailALoopFactor tailALoopFactorAligned",
    "foldLoopStep1 foldLoopOffset1 foldLoopStep2 foldLoopOffset2 foldLoopStep3 foldLoopOffset3",
    "reduceRecursionLoop reduceLoopTimes",
)
RA_RECOMPUTE = struct(
    "RARecompute",
    _BASE_AND_BINARY_ADD,
    _CHANNEL_BLOCKS,
    "aLoopFactor aLoopFactorAligned rLoopFactor rLoopTimes rLoopTail",
    "binaryFoldPoint binaryBlockCount binaryTailBlock cacheBufferCount",
    fields(float32, "reciprocal"),
)
RA_SPLIT_R = struct(
    "RASplitR",
    "rDim aDim usedCoreNum rLoopFactor blockFactor tailBlockFactor",
    "binaryBlockCnt binaryFoldPoint binaryBlockTail lastCoreBlockCnt lastCoreFoldPoint lastCoreLoopTail",
    "aFactor aFactorAlign aFactorTail aLoopTimes",
    "dxLoopFactor dxLoopTail dxLoopTimes dxLastCoreFactor dxLastCoreTail dxLastCoreTimes cacheBuffCnt",
)
INFER_CHANNEL_LAST = struct(
    "InferChannelLast",
    _TILE_RUNS,
    "totalALen aOuter bOuter tileBlockALen tileBlockATail tileBlockAPaddingNum tileBlockBLen tileBlockBTail",
    fields(float32, "epsilon"),
)
INFER = struct(
    "Infer",
    _TILE_RUNS,
    "totalB0Len totalALen totalB1Len b0Outer aOuter b1Outer tileBlockB0Len tileBlockB0Tail",
    "tileBlockALen tileBlockATail tileBlockB1Len tileBlockB1Tail tileBlockAPaddingNum",
    fields(float32, "epsilon"),
)
