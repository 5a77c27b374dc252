"""The cube's arithmetic: from the bits of its factors to sums, and how junk spreads through a product."""

import functools

import numpy as np

from ...dtypes import Array, DataType, float32
from .cells import Cells, bits_of

_EXACT_DEPTH = 1024  # so many products of bytes add up exactly in float32
_FLOAT4_SIZES = {
    "float4_e2m1x2": (0, 0.5, 1, 1.5, 2, 3, 4, 6),
    "float4_e1m2x2": (0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75),
}


@functools.cache
def _values_of(dtype: DataType) -> Array:
    """Of each pattern of bits. NumPy looks a half up faster than it converts one."""
    bits = bits_of(dtype)
    patterns = np.arange(1 << bits, dtype=f"u{dtype.size}")
    if dtype.name.startswith("int"):
        return ((patterns.astype(np.int32) + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)).astype(np.float32)
    if sizes := _FLOAT4_SIZES.get(dtype.name):
        return np.array([*sizes, *(-each for each in sizes)], np.float32)
    with np.errstate(invalid="ignore"):
        return patterns.view(dtype.numpy).astype(np.float32)


def as_floats(elements: Cells, dtype: DataType) -> Cells:
    """From unsigned elements. float32 holds every factor exactly."""
    bits = elements.values
    return Cells(
        bits.view(np.float32) if dtype is float32 else _values_of(dtype).take(bits, mode="wrap"), elements.tags
    )


def to_hf32(factors: Cells, mantissa_bits: int, ties_to_zero: bool) -> Cells:
    bits, dropped = factors.values.view(np.uint32), 23 - mantissa_bits
    below_half = (1 << dropped - 1) - 1 + (0 if ties_to_zero else bits >> dropped & 1)
    rounded = ((bits + below_half) >> dropped << dropped).view(np.float32)
    return Cells(np.where(np.isfinite(factors.values), rounded, factors.values), factors.tags)


def multiply(left: Cells, right: Cells, integral: bool) -> Cells:
    """m x k by k x n, in float32 or int32. The order of a sum is not documented."""
    a, b = left.values, right.values
    if integral and a.shape[1] > _EXACT_DEPTH:
        a, b = a.astype(np.float64), b.astype(np.float64)
    with np.errstate(all="ignore"):
        sums = (a @ b).astype(np.int32 if integral else np.float32, copy=False)
    return Cells(sums, _junk_of(left, right, integral))


def _junk_of(left: Cells, right: Cells, integral: bool) -> Array | None:
    """An integer times 0 is 0, whatever it was. A float is not, since junk may be a NaN."""
    if left.tags is None and right.tags is None:
        return None
    tags = np.zeros((len(left.values), right.values.shape[1]), np.uint32)
    for own, other, found in ((left, right, tags), (right.arranged(np.transpose), left.arranged(np.transpose), tags.T)):
        if own.tags is not None and own.tags.any():
            worst = own.tags.max(axis=1, keepdims=True)
            if integral:
                counts = other.values != 0 if other.tags is None else (other.values != 0) | (other.tags != 0)
                worst = worst * ((own.tags != 0).astype(np.float32) @ counts.astype(np.float32) > 0)
            np.maximum(found, worst, out=found)
    return tags if tags.any() else None
