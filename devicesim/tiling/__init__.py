"""Host tiling: the context, templates tried by priority, and the structs that carry the result to the kernel."""

from .context import SYSTEM_WORKSPACE, GraphStatus, TilingContext
from .kernel_side import TilingData
from .keys import INVALID_KEY, KeyField, TemplateKey
from .structs import StructRegistry, TilingStruct, fields
from .templates import NotCapable, Template, Tiling, TilingFailed

__all__ = [
    "SYSTEM_WORKSPACE",
    "GraphStatus",
    "INVALID_KEY",
    "KeyField",
    "NotCapable",
    "StructRegistry",
    "Template",
    "TemplateKey",
    "Tiling",
    "TilingContext",
    "TilingData",
    "TilingFailed",
    "TilingStruct",
    "fields",
]
