"""The tiling struct. The three operators share it, and its layout is devicesim's own."""

from devicesim.asc import float32, int64
from devicesim.tiling import TilingStruct, fields

TILING = TilingStruct(
    "RmsNormTilingData",
    # A tile is baseM rows of baseN columns.
    fields(int64, "numM numN mPerCore baseM baseN"),
    fields(int64, "powerSplit powerLoop"),
    fields(float32, "epsilon avgFactor"),
)
