"""Where a chip's arithmetic is not the correctly rounded result that `operations.py` gives."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Final

import numpy as np

from ...dtypes import Array, DataType
from ...isa.architectures import ARCHITECTURES
from ...isa.casts import RINT
from ...isa.elementwise import Elementwise
from .casts import convert
from .operations import OPERATIONS, Operation, relu

if TYPE_CHECKING:
    from ..core import Core

# The manual only says that they miss 1e-3 in float16; its examples are off by up to about this much.
ESTIMATE_ERROR: Final = 2.0**-9

_Compute = Callable[..., Any]
_ESTIMATED = ("rsqrt", "reciprocal")
_FLUSHING = ("exp", "ln", "sqrt", "rsqrt", "div", "divs", "reciprocal")


def _estimated(compute: _Compute, seed: int) -> _Compute:
    """Off by half to all of ESTIMATE_ERROR, either way. Equal inputs give equal results, as from a table."""
    salt = np.random.PCG64(seed).random_raw(1)

    def estimate(values: Array) -> Any:
        mixed = (values.view(f"u{values.itemsize}") + salt) * np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed ^ mixed >> 32) * np.uint64(0xD6E8FEB86659FD93)
        spread = (mixed >> 40) / 2**24 - 0.5
        return compute(values) * (1 + (spread + np.copysign(0.5, spread)) * ESTIMATE_ERROR)

    return estimate


def _flush(values: Array) -> Array:
    if values.dtype.kind != "f":
        return values
    tiny = np.abs(values) < np.finfo(values.dtype).smallest_normal
    return np.where(tiny, np.copysign(0, values), values).astype(values.dtype) if tiny.any() else values


def _flushing(compute: _Compute) -> _Compute:
    return lambda *arrays: _flush(compute(*map(_flush, arrays)).astype(arrays[0].dtype))


def _fused(left: Array, right: Array, addend: Array) -> Any:
    """Rounded once. The product is exact in float64, and an odd last bit of the sum stands for what that has lost."""
    dtype = DataType.of(addend.dtype)
    if dtype.integral:
        return left * right + addend
    product, other = left.astype(np.float64) * right.astype(np.float64), addend.astype(np.float64)
    total = product + other
    taken = total - product
    lost = (product - (total - taken)) + (other - taken)
    inexact = (np.abs(lost) > 0) & (total.view(np.uint64) % 2 == 0)
    return convert(np.where(inexact, np.nextafter(total, np.copysign(np.inf, lost)), total), dtype, RINT)


_FUSED: dict[str, _Compute] = {
    "mul_add_dst": _fused,
    "fused_mul_add": lambda a, b, old: _fused(a, old, b),
    "fused_mul_add_relu": lambda a, b, old: relu(_fused(a, old, b)),
}


# Those that are the same on every chip, for the commonest calls to look up at once.
UNIFORM: Final = {row: each for row, each in OPERATIONS.items() if row.name not in (*_ESTIMATED, *_FLUSHING, *_FUSED)}


def on_chip(core: "Core", row: Elementwise) -> Operation:
    return _on_chip(row, core.chip.architecture, core.kernel.seed, core.modes.keeps_subnormals)


@functools.lru_cache(maxsize=128)
def _on_chip(row: Elementwise, architecture: int, seed: int, keeps_subnormals: bool) -> Operation:
    chip, operation = ARCHITECTURES[architecture], OPERATIONS[row]
    if chip.estimates_reciprocals and row.name in _ESTIMATED:
        return replace(operation, compute=_estimated(operation.compute, seed))
    if chip.flushes_subnormals and not keeps_subnormals and row.name in _FLUSHING:
        return replace(operation, compute=_flushing(operation.compute))
    if chip.fuses_multiply_add and row.name in _FUSED:
        return replace(operation, compute=_FUSED[row.name])
    return operation
