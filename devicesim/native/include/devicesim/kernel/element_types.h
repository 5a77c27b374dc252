// The element types that the toolkit's compiler has built in.
#pragma once
#include <cstdint>

#include "../float_formats.h"
#include "../half_types.h"

using half = _Float16;
using float16_t = half;
using float32_t = float;
using bfloat16_t = devicesim::BFloat16;

namespace devicesim {
template <const FloatFormat& format> struct Float8 {
    uint8_t bits;
    Float8() = default;
    constexpr Float8(float value) : bits(CodeOf(format, value)) {}
    constexpr operator float() const { return ValueOf(format, bits); }
};

// Scalar code can hold these, but not compute with them. A number gives their bits.
template <class Name> struct Packed {
    uint8_t bits;
    Packed() = default;
    constexpr Packed(int value) : bits(value) {}
};
}

using fp8_e5m2_t = devicesim::Float8<devicesim::E5M2_FORMAT>;
using fp8_e4m3fn_t = devicesim::Float8<devicesim::E4M3_FORMAT>;

struct hifloat8_t {
    uint8_t bits;
    hifloat8_t() = default;
    constexpr hifloat8_t(float value) : bits(devicesim::hifloat8::CodeOf(value)) {}
    constexpr operator float() const { return devicesim::hifloat8::ValueOf(bits); }
};

struct int4b_t {
    uint8_t bits;
    int4b_t() = default;
    constexpr int4b_t(int value) : bits(value & 0xf) {}
    constexpr operator int8_t() const { return (bits ^ 8) - 8; }
};
using int4x2_t = devicesim::Packed<struct TwoInt4_>;
using fp8_e8m0_t = devicesim::Packed<struct Exponent8_>;
using fp4x2_e2m1_t = devicesim::Packed<struct TwoE2M1_>;
using fp4x2_e1m2_t = devicesim::Packed<struct TwoE1M2_>;

using float8_e5m2_t = fp8_e5m2_t;
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;

namespace c10 {
using Half = half;
using BFloat16 = bfloat16_t;
}
namespace AscendC {
using ::fp8_e8m0_t;
using ::int4b_t;

template <class T> struct Complex {
    using EleType = T;
    T real = 0, imag = 0;
    Complex() = default;
    constexpr Complex(T re, T im) : real(re), imag(im) {}
    template <class U, class = decltype(T(U()))> constexpr Complex(U re) : real(T(re)) {}
    constexpr bool operator==(const Complex& other) const { return real == other.real && imag == other.imag; }
};
}
namespace devicesim {
using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;
}
// Kernels for other chips use these names for types of their own.
#if __NPU_ARCH__ == 3510
using devicesim::complex32, devicesim::complex64;
#endif
