// The C API's casts. After the two types a name has its rounding, `sat`, and the narrow type's place from `v2` on.
#pragma once
#include "registers.h"

namespace devicesim::c_api {
template <RoundMode rounding, SatMode saturation, RegLayout place> struct Conversion {
    template <class To, class From>
    DEVICESIM_BARE void operator()(Vector<To>& dst, const Vector<From>& src, const MaskReg& mask) const {
        constexpr CastTrait TRAIT = {place, saturation, MaskMergeMode::ZEROING, rounding};
        Cast<To, From, TRAIT>(AsTensor(dst), AsTensor(src), AsTensor(mask));
    }
};
}

// clang-format off
#define DEVICESIM_NAME(name, ROUNDING, SATURATION, PLACE) \
    constexpr devicesim::c_api::Conversion<AscendC::RoundMode::ROUNDING, AscendC::Reg::SatMode::SATURATION, AscendC::Reg::RegLayout::PLACE> asc_##name;
#define DEVICESIM_1_PLACE(name, ...) DEVICESIM_NAME(name, __VA_ARGS__, ZERO)
#define DEVICESIM_2_PLACES(name, ...) DEVICESIM_1_PLACE(name, __VA_ARGS__) DEVICESIM_NAME(name##_v2, __VA_ARGS__, ONE)
#define DEVICESIM_4_PLACES(name, ...) \
    DEVICESIM_2_PLACES(name, __VA_ARGS__) DEVICESIM_NAME(name##_v3, __VA_ARGS__, TWO) DEVICESIM_NAME(name##_v4, __VA_ARGS__, THREE)
#define DEVICESIM_MODE(name, places, ROUNDING) \
    DEVICESIM_##places(name, ROUNDING, NO_SAT) DEVICESIM_##places(name##_sat, ROUNDING, SAT)
#define DEVICESIM_EXACT(name, places) DEVICESIM_MODE(name, places, UNKNOWN)
#define DEVICESIM_ROUNDED(name, places) \
    DEVICESIM_MODE(name##_rn, places, CAST_RINT) DEVICESIM_MODE(name##_rna, places, CAST_ROUND) \
    DEVICESIM_MODE(name##_rd, places, CAST_FLOOR) DEVICESIM_MODE(name##_ru, places, CAST_CEIL) \
    DEVICESIM_MODE(name##_rz, places, CAST_TRUNC)

DEVICESIM_ROUNDED(half2bfloat16, 1_PLACE) DEVICESIM_ROUNDED(bfloat162half, 1_PLACE) DEVICESIM_ROUNDED(half2int16, 1_PLACE)
DEVICESIM_ROUNDED(int162half, 1_PLACE) DEVICESIM_ROUNDED(float2int32, 1_PLACE) DEVICESIM_ROUNDED(int322float, 1_PLACE)
DEVICESIM_ROUNDED(float2half, 2_PLACES) DEVICESIM_ROUNDED(float2bfloat16, 2_PLACES) DEVICESIM_ROUNDED(float2int16, 2_PLACES)
DEVICESIM_ROUNDED(float2int64, 2_PLACES) DEVICESIM_ROUNDED(int642float, 2_PLACES) DEVICESIM_ROUNDED(half2int8, 2_PLACES)
DEVICESIM_ROUNDED(half2uint8, 2_PLACES) DEVICESIM_ROUNDED(half2int32, 2_PLACES) DEVICESIM_ROUNDED(bfloat162int32, 2_PLACES)
DEVICESIM_ROUNDED(half2int4x2, 4_PLACES) DEVICESIM_ROUNDED(bfloat162e2m1x2, 4_PLACES) DEVICESIM_ROUNDED(bfloat162e1m2x2, 4_PLACES)

DEVICESIM_MODE(float2half_ro, 2_PLACES, CAST_ODD)
DEVICESIM_MODE(float2e4m3_rn, 4_PLACES, CAST_RINT) DEVICESIM_MODE(float2e5m2_rn, 4_PLACES, CAST_RINT)
DEVICESIM_MODE(half2hif8_rna, 2_PLACES, CAST_ROUND) DEVICESIM_MODE(half2hif8_rh, 2_PLACES, CAST_HYBRID)
DEVICESIM_MODE(float2hif8_rna, 4_PLACES, CAST_ROUND) DEVICESIM_MODE(float2hif8_rh, 4_PLACES, CAST_HYBRID)

DEVICESIM_EXACT(half2float, 2_PLACES) DEVICESIM_EXACT(bfloat162float, 2_PLACES) DEVICESIM_EXACT(hif82half, 2_PLACES)
DEVICESIM_EXACT(int82half, 2_PLACES) DEVICESIM_EXACT(int82int16, 2_PLACES) DEVICESIM_EXACT(uint82half, 2_PLACES)
DEVICESIM_EXACT(uint82uint16, 2_PLACES) DEVICESIM_EXACT(int162uint8, 2_PLACES) DEVICESIM_EXACT(int162int32, 2_PLACES)
DEVICESIM_EXACT(int162uint32, 2_PLACES) DEVICESIM_EXACT(int162float, 2_PLACES) DEVICESIM_EXACT(uint162uint8, 2_PLACES)
DEVICESIM_EXACT(uint162uint32, 2_PLACES) DEVICESIM_EXACT(int322int16, 2_PLACES) DEVICESIM_EXACT(int322uint16, 2_PLACES)
DEVICESIM_EXACT(int322int64, 2_PLACES) DEVICESIM_EXACT(uint322int16, 2_PLACES) DEVICESIM_EXACT(uint322uint16, 2_PLACES)
DEVICESIM_EXACT(int642int32, 2_PLACES) DEVICESIM_EXACT(int82int32, 4_PLACES) DEVICESIM_EXACT(uint82uint32, 4_PLACES)
DEVICESIM_EXACT(int322uint8, 4_PLACES) DEVICESIM_EXACT(uint322uint8, 4_PLACES) DEVICESIM_EXACT(e4m32float, 4_PLACES)
DEVICESIM_EXACT(e5m22float, 4_PLACES) DEVICESIM_EXACT(hif82float, 4_PLACES) DEVICESIM_EXACT(int4x22int16, 4_PLACES)
DEVICESIM_EXACT(int4x22half, 4_PLACES) DEVICESIM_EXACT(int4x22bfloat16, 4_PLACES)
DEVICESIM_EXACT(e2m1x22bfloat16, 4_PLACES) DEVICESIM_EXACT(e1m2x22bfloat16, 4_PLACES)
#undef DEVICESIM_NAME
#undef DEVICESIM_1_PLACE
#undef DEVICESIM_2_PLACES
#undef DEVICESIM_4_PLACES
#undef DEVICESIM_MODE
#undef DEVICESIM_EXACT
#undef DEVICESIM_ROUNDED

DEVICESIM_SAME_AS(asc_rint, Truncate<DefaultType, RoundMode::CAST_RINT>)
DEVICESIM_SAME_AS(asc_round, Truncate<DefaultType, RoundMode::CAST_ROUND>)
DEVICESIM_SAME_AS(asc_floor, Truncate<DefaultType, RoundMode::CAST_FLOOR>)
DEVICESIM_SAME_AS(asc_ceil, Truncate<DefaultType, RoundMode::CAST_CEIL>)
DEVICESIM_SAME_AS(asc_trunc, Truncate<DefaultType, RoundMode::CAST_TRUNC>)
    // clang-format on
