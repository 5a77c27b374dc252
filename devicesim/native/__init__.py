"""Unmodified C++ Ascend C operators and kernels, compiled with the system's compiler against our own headers."""

from .direct import CompiledKernel, load_kernel
from .operator.directory import load

__all__ = ["CompiledKernel", "load", "load_kernel"]
