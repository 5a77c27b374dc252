// Pairs of 8-bit floats. It comes with simt_api/asc_fp8.h.
#pragma once
#include "conversions.h"

enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
using __asc_fp8x2_storage_t = unsigned short;
using float8_e4m3x2_t = devicesim::simt::Vector<fp8_e4m3fn_t, 2>;
using float8_e5m2x2_t = devicesim::simt::Vector<fp8_e5m2_t, 2>;

namespace devicesim::simt {
constexpr Format FLOAT8_FORMATS[] = {{4, -6, 448}, {3, -14, 57344}};

inline float FromFloat8(uint8_t bits, __asc_fp8_interpretation_t kind) {
    Format format = FLOAT8_FORMATS[kind];
    int unit = 1 << (format.digits - 1), exponent = (bits & 0x7f) / unit, fraction = bits % unit;
    float size = ldexpf(fraction + (exponent ? unit : 0), max(exponent, 1) + format.leastExponent - format.digits);
    if (size > format.largest) size = kind == __ASC_E5M2 && !fraction ? INFINITY : NAN;
    return bits & 0x80 ? -size : size;
}

inline uint8_t ToFloat8(float x, __asc_fp8_interpretation_t kind, bool saturates) {
    Format format = FLOAT8_FORMATS[kind];
    float size = fabsl(Fitted(x, format, Rounding::rn, saturates));
    int sign = x == x && std::signbit(x) ? 0x80 : 0;
    if (!std::isfinite(size)) return size == size && kind == __ASC_E5M2 ? sign | 0x7c : 0x7f;
    int exponent = max(ilogbf(size), format.leastExponent), spare = format.digits - 1;
    return sign | (((exponent - format.leastExponent) << spare) + int(ldexpf(size, spare - exponent)));
}

template <class Pair> float2 FromFloat8s(Pair pair, __asc_fp8_interpretation_t kind) {
    uint16_t bits = __builtin_bit_cast(uint16_t, pair);
    return {FromFloat8(bits, kind), FromFloat8(bits >> 8, kind)};
}
}

inline float2 __e4m3x22float2(float8_e4m3x2_t pair) { return devicesim::simt::FromFloat8s(pair, __ASC_E4M3); }
inline float2 __e5m2x22float2(float8_e5m2x2_t pair) { return devicesim::simt::FromFloat8s(pair, __ASC_E5M2); }
inline __asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(float2 pair, __asc_saturation_t saturation,
                                                       __asc_fp8_interpretation_t kind) {
    return devicesim::simt::ToFloat8(pair.x, kind, saturation) | devicesim::simt::ToFloat8(pair.y, kind, saturation)
                                                                     << 8;
}
