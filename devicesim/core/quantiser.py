"""The word that tells the vector unit and Fixpipe how to turn numbers into bytes.

It has a scale in bits 13-31, a signed offset in 37-45, and in 46 whether the bytes are signed.
"""

import numpy as np

from ..dtypes import Array, int8, uint8

_SCALE_BITS = 0xFFFFE000  # a float32 that is cut to 10 bits of mantissa
_OFFSET_AT, _SIGNED_AT = 37, 46
_OFFSET_RANGE = 512


def quantiser_word(scale: float, offset: int, signed: bool) -> int:
    return int(np.float32(scale).view(np.uint32)) | offset % _OFFSET_RANGE << _OFFSET_AT | signed << _SIGNED_AT


def scales_of(words: Array) -> Array:
    return (words & _SCALE_BITS).astype(np.uint32).view(np.float32)


def to_bytes(scaled: Array, words: Array) -> Array:
    """Rounded, shifted by the offset and saturated. The result is the bits of each, as uint8."""
    half = _OFFSET_RANGE // 2
    offsets = ((words >> _OFFSET_AT).astype(np.int64) + half) % _OFFSET_RANGE - half
    whole = np.rint(np.nan_to_num(scaled).clip(-half, half - 1)).astype(np.int64) + offsets
    either: Array = np.where(
        words >> _SIGNED_AT & 1, whole.clip(int8.lowest, int8.highest), whole.clip(0, uint8.highest)
    )
    return either.astype(np.uint8)
