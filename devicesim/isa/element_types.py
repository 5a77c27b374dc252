"""The element types that C++ can name, and those that each instruction takes on each chip."""

from collections.abc import Mapping
from typing import Final

from ..dtypes import (
    DataType,
    bfloat16,
    float16,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
)
from .architectures import ARCH_910B, ARCH_950
from .enums import CMPMODE

# A record holds a type as its place here, counted from 1. Other integer types count as those of their size and sign.
CPP_TYPES: Final = {
    **{f"{kind}{bits}": f"{kind}{bits}_t" for kind in ("int", "uint") for bits in (8, 16, 32, 64)},
    "float16": "half",
    "float32": "float",
    "float64": "double",
    "bfloat16": "bfloat16_t",
    "float8_e4m3fn": "fp8_e4m3fn_t",
    "float8_e5m2": "fp8_e5m2_t",
    "hifloat8": "hifloat8_t",
    "int4": "int4b_t",
    "int4x2": "int4x2_t",
    "float8_e8m0": "fp8_e8m0_t",
    "float4_e2m1x2": "fp4x2_e2m1_t",
    "float4_e1m2x2": "fp4x2_e1m2_t",
    "complex32": "complex32",
    "complex64": "complex64",
}

Signature = tuple[DataType, DataType]  # the type of the destination, and that of the sources
Signatures = frozenset[Signature]
Types = Mapping[int, Signatures]  # by architecture


def same(*dtypes: DataType) -> Signatures:
    return frozenset((dtype, dtype) for dtype in dtypes)


def by_chip(on_910b: Signatures, more_on_950: Signatures = frozenset()) -> Types:
    return {ARCH_910B: on_910b, ARCH_950: on_910b | more_on_950}


def only_on_950(signatures: Signatures) -> Types:
    return by_chip(frozenset(), signatures)


FLOATS: Final = same(float16, float32)
BYTES: Final = same(int8, uint8)
LONG: Final = same(int64, uint64)
WORDS: Final = same(int16, uint16, int32, uint32)
MOVABLE: Final = WORDS | FLOATS | same(bfloat16)
INTEGERS: Final = WORDS | BYTES | LONG
ANY_TYPE: Final = MOVABLE | INTEGERS  # but float64, and floats of 8 bits or fewer

# The element-wise instructions have theirs in their own table.
VECTOR_TYPES: Final[Mapping[str, Types]] = {
    **{f"compare {mode.name}": by_chip(FLOATS, ANY_TYPE | same(float64)) for mode in CMPMODE},
    "compare EQ": by_chip(FLOATS | same(int32), ANY_TYPE | same(float64)),
    "cast_deq": by_chip(frozenset([(int8, int16), (uint8, int16)])),
    "bilinear_interpolation": by_chip(same(float16)),
    "truncate": only_on_950(FLOATS | same(bfloat16)),
    "muls_cast": only_on_950(frozenset([(float16, float32)])),
    "multiply_long": only_on_950(same(int32, uint32)),
    **dict.fromkeys(("interleave", "deinterleave"), only_on_950(ANY_TYPE)),
    "select": by_chip(FLOATS, ANY_TYPE),
    **dict.fromkeys(("brcb", "gather", "gatherb"), by_chip(MOVABLE, BYTES | LONG)),
    "gather_mask": by_chip(MOVABLE, BYTES),
    "scatter": only_on_950(ANY_TYPE),
    "trans_data_to_5hd": by_chip(WORDS | FLOATS | BYTES, same(bfloat16)),
    **dict.fromkeys(("pair_reduce_sum", "block_reduce_sum", "block_reduce_max", "block_reduce_min"), by_chip(FLOATS)),
    "whole_reduce_sum": by_chip(FLOATS, same(int32, uint32) | {(int32, int16), (uint32, uint16)}),
    **dict.fromkeys(("whole_reduce_max", "whole_reduce_min"), by_chip(FLOATS, WORDS)),
    "reduce_sum": by_chip(FLOATS, same(int32, uint32) | LONG),
    **dict.fromkeys(("reduce_max", "reduce_min"), by_chip(FLOATS, WORDS | LONG)),
}
