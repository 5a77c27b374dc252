"""What Fixpipe does to sums on their way out: relu, a scale and an offset, and a narrower type.

core/quantiser.py has most fields of a word. Bit 36 asks for a right shift, by one more than bits 32-35.
"""

import numpy as np

from ...dtypes import Array, DataType, int16
from ...isa.cube import Conversion
from ...isa.enums import RoundMode
from ..quantiser import scales_of, to_bytes
from ..vector.casts import convert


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
            sums = sums.astype(np.float32) * scales_of(words)
        if not target.integral:
            return sums if sums.dtype == target.numpy else convert(sums, target, RoundMode.CAST_RINT)
        return to_bytes(sums, words)
