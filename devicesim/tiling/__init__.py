"""Host tiling: the context, templates tried by priority, and the structs that carry the result to the kernel."""

from typing import TYPE_CHECKING, Any

from ..isa.memories import SYSTEM_WORKSPACE
from .context import GraphStatus, TilingContext
from .keys import INVALID_KEY, KeyField, TemplateKey
from .structs import StructRegistry, TilingStruct, fields
from .templates import NotCapable, Template, Tiling, TilingFailed

if TYPE_CHECKING:
    from .kernel_side import TilingData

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


def __getattr__(name: str) -> Any:
    # It brings in the whole kernel language, which the host side does not need.
    if name == "TilingData":
        from .kernel_side import TilingData

        return TilingData
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
