"""Unmodified C++ Ascend C operators and kernels, compiled with the system's compiler against our own headers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .direct import CompiledKernel, load_kernel
    from .operator.loading import load

# Imported on first use, since a whole program needs neither module.
_HOMES = {"CompiledKernel": ".direct", "load_kernel": ".direct", "load": ".operator.loading"}

__all__ = ["CompiledKernel", "load", "load_kernel"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
