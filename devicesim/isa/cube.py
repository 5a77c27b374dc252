"""The cube unit's tables: its paths between memories, the types of a product, and Fixpipe's conversions."""

from typing import Final, NamedTuple

from .architectures import ARCH_910B, ARCH_950
from .enums import QuantMode
from .memories import BIAS_TABLE, FIXPIPE_BUFFER, L0A, L0B, L0C, L1, UB
from .pipes import FIX, MTE1, MTE2, MTE3

ROWS: Final = 16  # of a fractal
FRACTAL: Final = 512  # bytes
GM: Final = 0  # stands for any buffer of global memory

_BOTH: Final = (ARCH_910B, ARCH_950)


class Path(NamedTuple):
    pipe: int
    architectures: tuple[int, ...] = _BOTH


# By call, and then by the numbers of the source's memory and the destination's.
PATHS: Final = {
    "DataCopy": {
        (GM, L1.number): Path(MTE2),
        (L1.number, GM): Path(MTE3, (ARCH_910B,)),
        (L1.number, BIAS_TABLE.number): Path(MTE1),
        (L1.number, FIXPIPE_BUFFER.number): Path(FIX),
        (UB.number, L1.number): Path(MTE3, (ARCH_950,)),
    },
    "DataCopyL1ToUB": {(L1.number, UB.number): Path(MTE1, (ARCH_950,))},
    "LoadData": {
        (GM, L1.number): Path(MTE2),
        **{(GM, each.number): Path(MTE2, (ARCH_910B,)) for each in (L0A, L0B)},
        **{(L1.number, each.number): Path(MTE1) for each in (L0A, L0B)},
    },
    "LoadData with scales": {(L1.number, each.number): Path(MTE1, (ARCH_950,)) for each in (L0A, L0B)},
    "LoadData in 3D": {(L1.number, each.number): Path(MTE1) for each in (L0A, L0B)},
    "LoadDataWithTranspose": {(L1.number, L0A.number): Path(MTE1, (ARCH_910B,)), (L1.number, L0B.number): Path(MTE1)},
    "LoadDataWithSparse": {(L1.number, L0B.number): Path(MTE1, (ARCH_910B,))},
    "Fill": {
        (L1.number, L1.number): Path(MTE2),
        **{(each.number, each.number): Path(MTE1, (ARCH_910B,)) for each in (L0A, L0B)},
    },
    "Fixpipe": {
        **{(L0C.number, target): Path(FIX) for target in (GM, L1.number)},
        (L0C.number, UB.number): Path(FIX, (ARCH_950,)),
    },
}


class Factors(NamedTuple):
    """A pair of types that Mmad takes."""

    sums: str  # the type in L0C
    depth: int  # how far along K a pair of fractals gets in one cycle


_FLOAT8 = ("float8_e4m3fn", "float8_e5m2")
_COMMON = {
    ("int8", "int8"): Factors("int32", 32),
    ("float16", "float16"): Factors("float32", 16),
    ("bfloat16", "bfloat16"): Factors("float32", 16),
}
FACTORS: Final = {
    ARCH_910B: {**_COMMON, ("float32", "float32"): Factors("float32", 4), ("int4x2", "int4x2"): Factors("int32", 64)},
    ARCH_950: {
        **_COMMON,
        ("float32", "float32"): Factors("float32", 1),
        ("hifloat8", "hifloat8"): Factors("float32", 32),
        **{(left, right): Factors("float32", 32) for left in _FLOAT8 for right in _FLOAT8},
    },
}
_FLOAT4 = ("float4_e2m1x2", "float4_e1m2x2")
# Those of MmadMx, on the 950.
SCALED_FACTORS: Final = {
    (left, right): Factors("float32", depth)
    for types, depth in ((_FLOAT8, 32), (_FLOAT4, 64))
    for left in types
    for right in types
}


class Conversion(NamedTuple):
    source: str
    targets: tuple[str, ...]
    scaled: bool = True
    by_column: bool = False  # each column has its own word, in a tensor
    architectures: tuple[int, ...] = _BOTH


_BYTES = ("int8", "uint8")
_SCALED = {
    "DEQF16": Conversion("int32", ("float16",)),
    "QF322B8_PRE": Conversion("float32", _BYTES),
    "REQ8": Conversion("int32", _BYTES),
    **{
        name: Conversion(source, (target,), architectures=(ARCH_950,))
        for name, source, target in (
            ("QF322FP8_PRE", "float32", "float8_e4m3fn"),
            ("QF322HIF8_PRE", "float32", "hifloat8"),
            ("QF322HIF8_PRE_HYBRID", "float32", "hifloat8"),
            ("QS322BF16_PRE", "int32", "bfloat16"),
            ("QF322F16_PRE", "float32", "float16"),
            ("QF322BF16_PRE", "float32", "bfloat16"),
            ("QF322F32_PRE", "float32", "float32"),
        )
    },
}
# NoQuant is not here: it keeps the type.
CONVERSIONS: Final = {
    QuantMode.F322F16: Conversion("float32", ("float16",), scaled=False),
    QuantMode.F322BF16: Conversion("float32", ("bfloat16",), scaled=False),
    **{QuantMode[name]: row for name, row in _SCALED.items()},
    **{QuantMode[f"V{name}"]: row._replace(by_column=True) for name, row in _SCALED.items()},
}


class CubeUnit(NamedTuple):
    """What differs between the chips' cube units."""

    left_in_nz: bool  # L0A holds Nz, as L1 does, and not Zz
    bias_unit: int  # bytes: what the length of a copy to the bias table counts
    scales_unit: int  # the same for the fixpipe buffer
    hf32_bits: int  # of the mantissa
    shifts_sums: bool  # a conversion's word can ask for a right shift
    right_load_bytes: int  # into L0B, a cycle
    matrices_unit: int  # bytes: what Fixpipe's stride between the source's matrices counts
    matmul_flags: int  # of M_MTE1, which a TPipe holds
    reaches_ub: bool  # it and the vector cores write each other's memories


CUBE_UNITS: Final = {
    ARCH_910B: CubeUnit(
        left_in_nz=False,
        bias_unit=64,
        scales_unit=128,
        hf32_bits=11,
        shifts_sums=True,
        right_load_bytes=128,
        matrices_unit=1024,
        matmul_flags=3,
        reaches_ub=False,
    ),
    ARCH_950: CubeUnit(
        left_in_nz=True,
        bias_unit=32,
        scales_unit=64,
        hf32_bits=10,
        shifts_sums=False,
        right_load_bytes=256,
        matrices_unit=64,
        matmul_flags=0,
        reaches_ub=True,
    ),
}
