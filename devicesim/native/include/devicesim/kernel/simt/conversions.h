// Conversions with a stated rounding, such as __float2half_rz, and those that keep the bits.
#pragma once
#include "../language.h"
#include "vectors.h"

namespace devicesim::simt {
// As the functions' names have them.
constexpr Rounding rn = Rounding::TO_EVEN, rz = Rounding::TO_ZERO, rd = Rounding::DOWN, ru = Rounding::UP,
                   rna = Rounding::AWAY, ro = Rounding::TO_ODD;

// A long double holds every value of every type exactly.
inline long double Whole(long double x, Rounding how) {
    return how == rna ? roundl(x) : how == rd ? floorl(x) : how == ru ? ceill(x) : how == rz ? truncl(x) : rintl(x);
}

// By way of a double that is rounded to odd, which changes no later rounding.
template <class T> T Fitted(long double x, Rounding how, bool saturates = false) {
    double near = x;
    if (near < x || near > x)
        near = __builtin_bit_cast(double, (__builtin_bit_cast(uint64_t, near) - (fabsl(near) > fabsl(x))) | 1);
    if constexpr (sizeof(T) == 4) return __builtin_bit_cast(T, CodeOf(FLOAT32_FORMAT, near, how, saturates));
    else
        return __builtin_bit_cast(
            T, uint16_t(CodeOf(std::is_same_v<T, half> ? FLOAT16_FORMAT : BFLOAT16_FORMAT, near, how, saturates)));
}

// Integers always saturate, and take NaN as 0. Within one type, it rounds to a whole number.
template <class To, class From> To Converted(From from, Rounding how, bool saturates = false) {
    if constexpr (requires { from.x; }) {
        using Item = decltype(To::x);
        return {Converted<Item>(from.x, how, saturates), Converted<Item>(from.y, how, saturates)};
    } else if constexpr (std::is_integral_v<To>) {
        long double whole = Whole(from, how), least = std::numeric_limits<To>::min();
        long double most = std::numeric_limits<To>::max();
        return whole != whole ? 0 : To(whole < least ? least : whole > most ? most : whole);
    } else if constexpr (std::is_same_v<To, From>) {
        return float(Whole(from, how));
    } else {
        return Fitted<To>(from, how, saturates);
    }
}
}

// These are templates so that only those that are used cost any time.
#define DEVICESIM_ROUNDED(name, From, To, how)                              \
    template <class Result = To> Result __##name##_##how(From x) {          \
        return devicesim::simt::Converted<Result>(x, devicesim::simt::how); \
    }
#define DEVICESIM_SATURATED(name, From, To, how)                                  \
    DEVICESIM_ROUNDED(name, From, To, how)                                        \
    template <class Result = To> Result __##name##_##how##_sat(From x) {          \
        return devicesim::simt::Converted<Result>(x, devicesim::simt::how, true); \
    }
#define DEVICESIM_EACH_ROUNDING(FORM, ...) \
    FORM(__VA_ARGS__, rn) FORM(__VA_ARGS__, rz) FORM(__VA_ARGS__, rd) FORM(__VA_ARGS__, ru) FORM(__VA_ARGS__, rna)
#define DEVICESIM_PLAIN(...) DEVICESIM_EACH_ROUNDING(DEVICESIM_ROUNDED, __VA_ARGS__)
#define DEVICESIM_NARROWING(...) DEVICESIM_EACH_ROUNDING(DEVICESIM_SATURATED, __VA_ARGS__)
#define DEVICESIM_WITH_INTEGER(name, T)             \
    DEVICESIM_PLAIN(float2##name, float, T)         \
    DEVICESIM_PLAIN(half2##name, half, T)           \
    DEVICESIM_PLAIN(bfloat162##name, bfloat16_t, T) \
    DEVICESIM_PLAIN(name##2float, T, float)         \
    DEVICESIM_NARROWING(name##2half, T, half)       \
    DEVICESIM_PLAIN(name##2bfloat16, T, bfloat16_t)
DEVICESIM_WITH_INTEGER(int, int)
DEVICESIM_WITH_INTEGER(uint, unsigned)
DEVICESIM_WITH_INTEGER(ll, long long)
DEVICESIM_WITH_INTEGER(ull, unsigned long long)
DEVICESIM_PLAIN(float2float, float, float)
DEVICESIM_PLAIN(half2half, half, half)
DEVICESIM_PLAIN(bfloat162bfloat16, bfloat16_t, bfloat16_t)
DEVICESIM_PLAIN(half2bfloat16, half, bfloat16_t)
DEVICESIM_NARROWING(bfloat162half, bfloat16_t, half)
DEVICESIM_NARROWING(float2half, float, half)
DEVICESIM_NARROWING(float2bfloat16, float, bfloat16_t)
DEVICESIM_NARROWING(float22half2, float2, half2)
DEVICESIM_NARROWING(float22bfloat162, float2, bfloat16x2_t)
DEVICESIM_SATURATED(float2half, float, half, ro)
DEVICESIM_SATURATED(float22half2, float2, half2, ro)
#undef DEVICESIM_WITH_INTEGER
#undef DEVICESIM_NARROWING
#undef DEVICESIM_PLAIN
#undef DEVICESIM_EACH_ROUNDING
#undef DEVICESIM_SATURATED
#undef DEVICESIM_ROUNDED

inline half __float2half(float x) { return x; }
inline float __half2float(half x) { return x; }
inline bfloat16_t __float2bfloat16(float x) { return x; }
inline float __bfloat162float(bfloat16_t x) { return x; }
inline half2 __floats2half2_rn(float x, float y) { return {x, y}; }
inline float2 __half22float2(half2 pair) { return {pair.x, pair.y}; }
inline bfloat16x2_t __float2bfloat162_rn(float x) { return {x, x}; }
inline bfloat16x2_t __floats2bfloat162_rn(float x, float y) { return {x, y}; }
inline float2 __bfloat1622float2(bfloat16x2_t pair) { return {pair.x, pair.y}; }

constexpr float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }
constexpr float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
constexpr int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
constexpr unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
constexpr half __ushort_as_half(unsigned short bits) { return __builtin_bit_cast(half, bits); }
constexpr bfloat16_t __ushort_as_bfloat16(unsigned short bits) { return __builtin_bit_cast(bfloat16_t, bits); }
