"""Host tiling: the context, templates tried by priority, and the structs that carry the result to the kernel."""

from .context import SYSTEM_WORKSPACE, GraphStatus, TilingContext
from .kernel_side import TilingData
from .structs import StructRegistry, TilingStruct, fields
from .templates import NotCapable, Template, Tiling, TilingFailed

__all__ = [
    "SYSTEM_WORKSPACE",
    "GraphStatus",
    "NotCapable",
    "StructRegistry",
    "Template",
    "Tiling",
    "TilingContext",
    "TilingData",
    "TilingFailed",
    "TilingStruct",
    "fields",
]
