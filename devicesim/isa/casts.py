"""The conversions that each chip has."""

from ..dtypes import (
    DataType,
    bfloat16,
    float8_e4m3fn,
    float8_e5m2,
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
)
from .architectures import ARCH_910B, ARCH_950
from .enums import RoundMode

NONE, RINT, FLOOR, CEIL, ROUND, TRUNC, ODD = RoundMode
_FIVE = (RINT, FLOOR, CEIL, ROUND, TRUNC)

# Source, targets and modes.
Casts = tuple[tuple[DataType, tuple[DataType, ...], tuple[RoundMode, ...]], ...]
_ON_910B: Casts = (
    (int8, (float16,), (NONE,)),
    (uint8, (float16,), (NONE,)),
    (float16, (float32,), (NONE,)),
    (bfloat16, (float32,), (NONE,)),
    (int16, (float32,), (NONE,)),
    (int32, (int16, int64), (NONE,)),
    (int64, (int32,), (NONE,)),
    (float32, (bfloat16, int16, int32, int64, float32), _FIVE),
    (float16, (int16, int32), _FIVE),
    (bfloat16, (int32,), _FIVE),
    (int64, (float32,), _FIVE),
    (float32, (float16,), (*_FIVE, NONE, ODD)),
    (float16, (int8, uint8), (*_FIVE, NONE)),
    (int16, (float16,), (*_FIVE, NONE)),
    (int32, (float32,), (*_FIVE, NONE)),
    (int32, (float16,), tuple(RoundMode)),  # it scales, and ignores the mode
)
# The 950's manual omits CAST_NONE from four of the pairs above. It is accepted, since it only means CAST_RINT there.
_MORE_ON_950: Casts = (
    (int8, (int16, int32), (NONE,)),
    (uint8, (uint16, uint32), (NONE,)),
    (int16, (uint8, int32, uint32), (NONE,)),
    (uint16, (uint8, uint32), (NONE,)),
    (int32, (uint8, uint16), (NONE,)),
    (uint32, (uint8, int16, uint16), (NONE,)),
    (float8_e4m3fn, (float32,), (NONE,)),
    (float8_e5m2, (float32,), (NONE,)),
    (float32, (float8_e4m3fn, float8_e5m2), (RINT,)),
    (float16, (bfloat16,), _FIVE),
    (bfloat16, (float16,), _FIVE),
    (int64, (float64,), _FIVE),
    (float64, (bfloat16, float32), _FIVE),
    (float64, (int32, int64), (TRUNC,)),
)
CASTS = {ARCH_910B: _ON_910B, ARCH_950: _ON_910B + _MORE_ON_950}

# The modes, by the other side's type and whether that is the source.
_INT4_ON_910B = {(float16, True): (*_FIVE, NONE), (float16, False): (NONE,)}
INT4_CASTS = {
    ARCH_910B: _INT4_ON_910B,
    ARCH_950: _INT4_ON_910B | dict.fromkeys([(int16, True), (int16, False), (bfloat16, False)], (NONE,)),
}
