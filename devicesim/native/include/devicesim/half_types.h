// The 16-bit floating-point types, which host and kernel share.
#pragma once
#include <cstdint>

namespace devicesim {
struct BFloat16 {
    uint16_t bits;
    BFloat16() = default;
    constexpr BFloat16(float value) : bits(0x7fff) {
        uint32_t wide = __builtin_bit_cast(uint32_t, value);
        if (value == value) bits = (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
    }
    // As templates, these leave it trivially copyable.
    template <class = void> BFloat16(const volatile BFloat16& other) : bits(other.bits) {}
    template <class = void> void operator=(BFloat16 other) volatile { bits = other.bits; }
    operator float() const volatile { return BFloat16(*this); }
    constexpr operator float() const { return __builtin_bit_cast(float, uint32_t(bits) << 16); }
};
}
