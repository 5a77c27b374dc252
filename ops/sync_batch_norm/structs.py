"""The tiling structs, with the operator library's own field names."""

from devicesim.asc import float32, int64, uint32
from devicesim.tiling import TilingStruct, fields

_NAME = "SyncBatchNormGatherStatsFusedTilingData"
_BLOCKS = "blockFormer blockNum blockTail"
_ROW_BUFFERS = "wholeBufferByteSize nBufferByteSize cBufferByteSize nBrcbBufferByteSize wholeBufferElemNums"


def _struct(template: str, *names: str) -> TilingStruct:
    return TilingStruct(
        _NAME + template, fields(int64, " ".join(("nLength cLength", *names))), fields(float32, "momentum eps")
    )


DEFAULT = TilingStruct(_NAME, fields(uint32, "colSize rowSize"))
COMMON = _struct(
    "Common", "cFormerAlignV_ cFormerAlignM_ cTailAlignV_ cTailAlignM_", _BLOCKS, "ubFormer ubLoop ubTail", _ROW_BUFFERS
)
WORKSPACE = _struct(
    "Workspace", _BLOCKS, "ubFormerOfFormer ubTailOfFormer ubLoopOfFormer ubFormerOfTail ubTailOfTail ubLoopOfTail"
)
FIRST_AXIS_COMMON = _struct(
    "FirstAxisCommon",
    "cAlignV cAlignM",
    _BLOCKS,
    "ubFormer ubLoopOfFormerBlock ubLoopOfTailBlock ubTailOfFormerBlock ubTailOfTailBlock",
    _ROW_BUFFERS,
)
FIRST_AXIS_WORKSPACE = _struct("FirstAxisWorkspace", "cAlignV", _BLOCKS, "ubFormer ubTail ubLoop")
