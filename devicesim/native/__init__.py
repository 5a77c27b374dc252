"""Unmodified C++ Ascend C operators and kernels, compiled with the system's compiler against our own headers."""

from .direct import Kernel, load_kernel
from .directory import load

__all__ = ["Kernel", "load", "load_kernel"]
