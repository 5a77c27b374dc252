"""What Fixpipe does to sums on their way out: relu, a scale and an offset, and a narrower type.

A word has the scale in bits 13-31, a shift in 32-36, a signed offset in 37-45, and in 46 whether bytes are signed.
"""

import numpy as np

from ...dtypes import Array, DataType, int8, int16, uint8
from ...isa.cube import Conversion
from ...isa.enums import RoundMode
from ..vector.casts import convert

_SCALE_BITS = 0xFFFFE000  # a float that is cut to 10 bits of mantissa
_OFFSET_RANGE = 512


def converted(sums: Array, target: DataType, row: Conversion | None, words: Array, relu: bool, shifts: bool) -> Array:
    """`words` has one for each column, or one for all."""
    with np.errstate(all="ignore"):
        if relu:
            sums = np.maximum(sums, 0)
        if row is None:
            return sums
        if row.scaled:
            if shifts and row.source == "int32" and (shifted := words >> 36 & 1).any():
                narrow = np.clip(sums >> (1 + (words >> 32 & 15)).astype(np.int32), int16.lowest, int16.highest)
                sums = np.where(shifted, narrow, sums)
            sums = sums.astype(np.float32) * (words & _SCALE_BITS).astype(np.uint32).view(np.float32)
        if not target.integral:
            return sums if sums.dtype == target.numpy else convert(sums, target, RoundMode.CAST_RINT)
        half = _OFFSET_RANGE // 2
        offsets = ((words >> 37).astype(np.int64) + half) % _OFFSET_RANGE - half
        whole = np.rint(np.nan_to_num(sums).clip(-half, half - 1)).astype(np.int64) + offsets
        signed = whole.clip(int8.lowest, int8.highest)
        either: Array = np.where(words >> 46 & 1, signed, whole.clip(0, uint8.highest))
        return either.astype(np.uint8)
