// Pairs of 8-bit floats. It comes with simt_api/asc_fp8.h.
#pragma once
#include "conversions.h"

enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
using __asc_fp8x2_storage_t = unsigned short;
using float8_e4m3x2_t = devicesim::simt::Vector<fp8_e4m3fn_t, 2>;
using float8_e5m2x2_t = devicesim::simt::Vector<fp8_e5m2_t, 2>;
using hifloat8x2_t = devicesim::simt::Vector<hifloat8_t, 2>;

inline float2 __e4m3x22float2(float8_e4m3x2_t pair) { return {pair.x, pair.y}; }
inline float2 __e5m2x22float2(float8_e5m2x2_t pair) { return {pair.x, pair.y}; }
inline __asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(float2 pair, __asc_saturation_t saturates,
                                                       __asc_fp8_interpretation_t kind) {
    using namespace devicesim;
    const FloatFormat& format = kind == __ASC_E4M3 ? E4M3_FORMAT : E5M2_FORMAT;
    return CodeOf(format, pair.x, simt::rn, saturates) | CodeOf(format, pair.y, simt::rn, saturates) << 8;
}

inline float2 __hif822float2(hifloat8x2_t pair) { return {pair.x, pair.y}; }
inline half2 __hif822half2(hifloat8x2_t pair) { return {float(pair.x), float(pair.y)}; }
inline hifloat8x2_t __float22hif82_rna(float2 pair) { return {pair.x, pair.y}; }
inline hifloat8x2_t __float22hif82_rna_sat(float2 pair) {
    using devicesim::hifloat8::CodeOf;
    return __builtin_bit_cast(hifloat8x2_t, uint16_t(CodeOf(pair.x, true) | CodeOf(pair.y, true) << 8));
}
inline hifloat8x2_t __half22hif82_rna(half2 pair) { return __float22hif82_rna(__half22float2(pair)); }
inline hifloat8x2_t __half22hif82_rna_sat(half2 pair) { return __float22hif82_rna_sat(__half22float2(pair)); }
