// A register's lanes as numbers: every floating-point type as double, and every integer type as int64_t.
#pragma once
#include <cmath>

#include "machine.h"

namespace devicesim::reg {
// The bits of the control register.
enum ControlBit {
    KEEPS_INFINITY = 48,
    KEEPS_FLOAT8_NAN = 50,
    INTEGERS_SATURATE = 53,
    CASTS_WRAP = 59,
    OVERRULES_CASTS = 60
};

struct TypeFacts {
    int bits = 0;
    bool integral = false, hasSign = true;
    const FloatFormat* format = nullptr;
};

inline TypeFacts FactsOf(uint8_t number) {
    switch (Type type = Type(number)) {
        case Type::INT8... Type::INT64:
            return {8 << (int(type) - int(Type::INT8)), true};
        case Type::UINT8... Type::UINT64:
            return {8 << (int(type) - int(Type::UINT8)), true, false};
        case Type::INT4X2:
            return {4, true};
        case Type::FLOAT16:
            return {16, false, true, &FLOAT16_FORMAT};
        case Type::FLOAT32:
            return {32, false, true, &FLOAT32_FORMAT};
        case Type::BFLOAT16:
            return {16, false, true, &BFLOAT16_FORMAT};
        case Type::FLOAT8_E4M3FN:
            return {8, false, true, &E4M3_FORMAT};
        case Type::FLOAT8_E5M2:
            return {8, false, true, &E5M2_FORMAT};
        case Type::FLOAT4_E2M1X2:
            return {4, false, true, &E2M1_FORMAT};
        case Type::FLOAT4_E1M2X2:
            return {4, false, true, &E1M2_FORMAT};
        case Type::HIFLOAT8:
        case Type::FLOAT8_E8M0:
            return {8};
        default:
            return {};
    }
}

inline bool HasArithmetic(const TypeFacts& type) { return type.bits >= (type.integral ? 8 : 16); }

inline __int128 Highest(const TypeFacts& type) { return (__int128(1) << (type.bits - type.hasSign)) - 1; }
inline __int128 Lowest(const TypeFacts& type) { return type.hasSign ? -Highest(type) - 1 : 0; }
inline uint64_t Clamped(const TypeFacts& type, __int128 value) {
    return std::clamp(value, Lowest(type), Highest(type));
}

inline int64_t Extended(const TypeFacts& type, uint64_t bits) {
    int spare = 64 - type.bits;
    return type.hasSign ? int64_t(bits << spare) >> spare : bits << spare >> spare;
}

// Of float16, bfloat16 or float32.
inline float FloatOf(const FloatFormat& format, uint32_t code) {
    if (format.bias == 127) return __builtin_bit_cast(float, code << (32 - format.bits));
    uint32_t size = (code & 0x7fff) << 13, sign = (code & 0x8000) << 16;
    float value = size >= 0x7c00 << 13 ? __builtin_bit_cast(float, size | 0x7f800000)
                                       : __builtin_bit_cast(float, size) * 0x1p112f;
    return __builtin_bit_cast(float, __builtin_bit_cast(uint32_t, value) | sign);
}

// Bits, zero-extended.
inline void Unpack(const Register& from, int width, uint64_t* lanes) {
    if (width == 1) std::copy_n(from.bytes, WIDTH, lanes);
    else if (width == 2) std::copy_n(from.As<uint16_t>(), WIDTH / 2, lanes);
    else if (width == 4) std::copy_n(from.As<uint32_t>(), WIDTH / 4, lanes);
    else std::copy_n(from.As<uint64_t>(), WIDTH / 8, lanes);
}

inline void Repack(const uint64_t* lanes, int width, Register& to) {
    if (width == 1) std::copy_n(lanes, WIDTH, to.bytes);
    else if (width == 2) std::copy_n(lanes, WIDTH / 2, to.As<uint16_t>());
    else if (width == 4) std::copy_n(lanes, WIDTH / 4, to.As<uint32_t>());
    else std::copy_n(lanes, WIDTH / 8, to.As<uint64_t>());
}

// The bits of a uint64_t are kept as they are.
[[gnu::noinline]] inline void Decode(const Register& from, const TypeFacts& type, int64_t* lanes) {
    Unpack(from, type.bits / 8, (uint64_t*)lanes);
    if (type.hasSign)
        for (int lane = 0; lane < 8 * WIDTH / type.bits; lane++) lanes[lane] = Extended(type, lanes[lane]);
}

[[gnu::noinline]] inline void Decode(const Register& from, const TypeFacts& type, double* lanes) {
    if (type.bits == 32) return void(std::copy_n(from.As<float>(), WIDTH / 4, lanes));
    for (int lane = 0; lane < WIDTH / 2; lane++) lanes[lane] = FloatOf(*type.format, from.As<uint16_t>()[lane]);
}

// Only float16 arithmetic can saturate.
inline bool Saturates(const Machine& machine, const TypeFacts& type) {
    if (type.integral) return machine.Control(INTEGERS_SATURATE);
    return type.format == &FLOAT16_FORMAT && machine.Control(OVERRULES_CASTS) && !machine.Control(KEEPS_INFINITY);
}

[[gnu::noinline]] inline void Encode(const double* lanes, const TypeFacts& type, bool saturates, Register& to) {
    if (type.bits == 32) return void(std::copy_n(lanes, WIDTH / 4, to.As<float>()));
    const FloatFormat format = *type.format;
    for (int lane = 0; lane < WIDTH / 2; lane++)
        to.As<uint16_t>()[lane] = CodeOf(format, lanes[lane], Rounding::TO_EVEN, saturates);
}

// A double that stands for `value` plus a smaller `error`. Its last bit is odd if it is inexact, so that rounding it
// again to fewer digits gives what rounding the exact sum would.
inline double Sticky(double value, double error) {
    if (!error || !std::isfinite(value) || __builtin_bit_cast(uint64_t, value) & 1) return value;
    return std::nextafter(value, error * INFINITY);
}

inline double Whole(double value, Rounding rounding) {
    switch (rounding) {
        case Rounding::DOWN:
            return std::floor(value);
        case Rounding::UP:
            return std::ceil(value);
        case Rounding::AWAY:
            return std::round(value);
        case Rounding::TO_ZERO:
            return std::trunc(value);
        default:
            return std::nearbyint(value);
    }
}

// NaN wins, and -0 is less than +0.
inline double Larger(double a, double b) { return a != a || a > b || (a == b && !std::signbit(a)) ? a : b; }
inline double Smaller(double a, double b) { return -Larger(-a, -b); }
}
