// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../kernel/element_types.h"

namespace devicesim::isa {
enum class Type : int32_t {
    LACKING,
    INT8,
    INT16,
    INT32,
    INT64,
    UINT8,
    UINT16,
    UINT32,
    UINT64,
    FLOAT16,
    FLOAT32,
    FLOAT64,
    BFLOAT16,
    FLOAT8_E4M3FN,
    FLOAT8_E5M2,
    HIFLOAT8,
    INT4,
    INT4X2,
    FLOAT8_E8M0,
    FLOAT4_E2M1X2,
    FLOAT4_E1M2X2,
    COMPLEX32,
    COMPLEX64,
};
template <class T> inline constexpr Type exactTypeOf = Type::LACKING;
template <> inline constexpr Type exactTypeOf<int8_t> = Type::INT8;
template <> inline constexpr Type exactTypeOf<int16_t> = Type::INT16;
template <> inline constexpr Type exactTypeOf<int32_t> = Type::INT32;
template <> inline constexpr Type exactTypeOf<int64_t> = Type::INT64;
template <> inline constexpr Type exactTypeOf<uint8_t> = Type::UINT8;
template <> inline constexpr Type exactTypeOf<uint16_t> = Type::UINT16;
template <> inline constexpr Type exactTypeOf<uint32_t> = Type::UINT32;
template <> inline constexpr Type exactTypeOf<uint64_t> = Type::UINT64;
template <> inline constexpr Type exactTypeOf<half> = Type::FLOAT16;
template <> inline constexpr Type exactTypeOf<float> = Type::FLOAT32;
template <> inline constexpr Type exactTypeOf<double> = Type::FLOAT64;
template <> inline constexpr Type exactTypeOf<bfloat16_t> = Type::BFLOAT16;
template <> inline constexpr Type exactTypeOf<fp8_e4m3fn_t> = Type::FLOAT8_E4M3FN;
template <> inline constexpr Type exactTypeOf<fp8_e5m2_t> = Type::FLOAT8_E5M2;
template <> inline constexpr Type exactTypeOf<hifloat8_t> = Type::HIFLOAT8;
template <> inline constexpr Type exactTypeOf<int4b_t> = Type::INT4;
template <> inline constexpr Type exactTypeOf<int4x2_t> = Type::INT4X2;
template <> inline constexpr Type exactTypeOf<fp8_e8m0_t> = Type::FLOAT8_E8M0;
template <> inline constexpr Type exactTypeOf<fp4x2_e2m1_t> = Type::FLOAT4_E2M1X2;
template <> inline constexpr Type exactTypeOf<fp4x2_e1m2_t> = Type::FLOAT4_E1M2X2;
template <> inline constexpr Type exactTypeOf<complex32> = Type::COMPLEX32;
template <> inline constexpr Type exactTypeOf<complex64> = Type::COMPLEX64;
}
