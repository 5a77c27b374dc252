// Binary floating-point formats of up to 32 bits, and exact conversions to and from them.
#pragma once
#include <cstdint>

namespace devicesim {
// In the order of AscendC::RoundMode.
enum class Rounding : uint8_t { UNSTATED, TO_EVEN, DOWN, UP, AWAY, TO_ZERO, TO_ODD, HYBRID };

struct FloatFormat {
    int bits, mantissa, bias;
    uint32_t highest;   // the code of the largest finite value
    uint32_t overflow;  // infinity, or what stands in for it
    uint32_t nan;
};

inline constexpr FloatFormat FLOAT32_FORMAT = {32, 23, 127, 0x7f7fffff, 0x7f800000, 0x7fffffff};
inline constexpr FloatFormat FLOAT16_FORMAT = {16, 10, 15, 0x7bff, 0x7c00, 0x7fff};
inline constexpr FloatFormat BFLOAT16_FORMAT = {16, 7, 127, 0x7f7f, 0x7f80, 0x7fff};
inline constexpr FloatFormat E5M2_FORMAT = {8, 2, 15, 0x7b, 0x7c, 0x7f};
inline constexpr FloatFormat E4M3_FORMAT = {8, 3, 7, 0x7e, 0x7f, 0x7f};
inline constexpr FloatFormat E2M1_FORMAT = {4, 1, 1, 7, 7, 0};
inline constexpr FloatFormat E1M2_FORMAT = {4, 2, 1, 7, 7, 0};

constexpr double PowerOfTwo(int exponent) { return __builtin_bit_cast(double, uint64_t(exponent + 1023) << 52); }

constexpr double ValueOf(const FloatFormat& format, uint32_t code) {
    uint32_t sign = 1u << (format.bits - 1), size = code & (sign - 1), one = 1u << format.mantissa;
    int exponent = size >> format.mantissa;
    double value = size == format.nan        ? __builtin_nan("")
                   : size == format.overflow ? __builtin_inf()
                                             : __builtin_nan("");
    if (size <= format.highest)
        value = (exponent ? size % one + one : size) *
                PowerOfTwo((exponent ? exponent : 1) - format.bias - format.mantissa);
    return code & sign ? -value : value;
}

// Saturation also turns NaN into 0.
constexpr uint32_t CodeOf(const FloatFormat& format, double value, Rounding rounding = Rounding::TO_EVEN,
                          bool saturates = false) {
    if (value != value) return saturates ? 0 : format.nan;
    constexpr uint64_t ONE = uint64_t(1) << 52;
    uint64_t raw = __builtin_bit_cast(uint64_t, value);
    bool negative = raw >> 63;
    uint32_t sign = uint32_t(negative) << (format.bits - 1);
    int stored = raw >> 52 & 0x7ff, exponent = stored - 1023 + format.bias;
    if (stored == 0x7ff) return sign | (saturates ? format.highest : format.overflow);

    int dropped = 52 - format.mantissa + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 63) dropped = 63;
    uint64_t digits = raw % ONE + (stored ? ONE : 0), half = uint64_t(1) << (dropped - 1);
    uint64_t code = (uint64_t(exponent < 1 ? 0 : exponent - 1) << format.mantissa) + (digits >> dropped);
    uint64_t rest = digits & (2 * half - 1);
    bool inward = rounding == Rounding::TO_ZERO || rounding == (negative ? Rounding::UP : Rounding::DOWN);
    if (rounding <= Rounding::TO_EVEN) code += rest + (code & 1) > half;
    else if (rounding == Rounding::TO_ODD) code |= rest != 0, inward = true;
    else if (rounding == Rounding::AWAY || rounding == Rounding::HYBRID) code += rest >= half;
    else code += rest && !inward;
    return sign | (code <= format.highest ? code : saturates || inward ? format.highest : format.overflow);
}

// HiFloat8 trades mantissa for range. After the sign, a prefix tells how many bits the exponent has. The exponent is a
// sign and then a magnitude without its leading 1.
namespace hifloat8 {
constexpr uint32_t NOT_A_NUMBER = 0x80, INFINITE = 0x6f, HIGHEST = 0x6e;
constexpr int LEAST_NORMAL = -15, LEAST = -22, GREATEST = 15;  // exponents

constexpr int ExponentBits(int exponent) {
    return exponent ? 32 - __builtin_clz(exponent < 0 ? -exponent : exponent) : 0;
}
constexpr int MantissaBits(int exponent) {
    return exponent < LEAST_NORMAL ? 0 : ExponentBits(exponent) < 3 ? 3 : 5 - ExponentBits(exponent);
}

constexpr double ValueOf(uint32_t code) {
    if (code == NOT_A_NUMBER) return __builtin_nan("");
    uint32_t size = code & 0x7f;
    double value = size == INFINITE ? __builtin_inf() : size ? PowerOfTwo(LEAST - 1 + int(size)) : 0;
    if (size >= 8 && size != INFINITE) {
        int bits = size >= 0x20 ? size / 0x20 + 1 : size / 0x10, mantissa = bits < 3 ? 3 : 5 - bits;
        int top = (1 << bits) / 2, field = size >> mantissa, exponent = bits ? top + field % top : 0;
        value =
            (size % (1 << mantissa) + (1 << mantissa)) * PowerOfTwo((field & top ? -exponent : exponent) - mantissa);
    }
    return code & 0x80 ? -value : value;
}

// Outside the exponents -3 to 3, it rounds up if the part that is dropped reaches `threshold`.
constexpr uint32_t CodeOf(double value, bool saturates = false, double threshold = 0.5) {
    if (value != value) return saturates ? 0 : NOT_A_NUMBER;
    uint32_t sign = value < 0 ? 0x80 : 0, overflow = sign | (saturates ? HIGHEST : INFINITE);
    double size = sign ? -value : value;
    int exponent = int(__builtin_bit_cast(uint64_t, size) >> 52 & 0x7ff) - 1023;
    if (exponent < LEAST - 1) return 0;
    if (exponent > GREATEST) return overflow;
    if (exponent < LEAST) return size * PowerOfTwo(-LEAST) >= threshold ? sign | 1 : 0;

    int mantissa = MantissaBits(exponent);
    double scaled = size * PowerOfTwo(mantissa - exponent);
    int digits = int(scaled) + (scaled - int(scaled) >= (mantissa == 3 ? 0.5 : threshold)) - (1 << mantissa);
    if (digits == 1 << mantissa) digits = 0, mantissa = MantissaBits(++exponent);
    if (exponent < LEAST_NORMAL) return sign | (exponent - LEAST + 1);
    if (exponent > GREATEST || (exponent == GREATEST && digits)) return overflow;
    int bits = ExponentBits(exponent), top = (1 << bits) / 2, prefix = bits < 2 ? 8 << bits : (bits - 1) * 0x20;
    return sign | prefix | (exponent < 0 ? -exponent : exponent - top) << mantissa | digits;
}
}
}
