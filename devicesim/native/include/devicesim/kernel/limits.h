// NumericLimits: the extreme values of an element type, as a scalar or filled into a tensor.
#pragma once
#include <limits>

#include "basic/elementwise.h"

namespace AscendC {
template <class T> struct NumericLimits {
    static constexpr bool whole_ = std::is_integral_v<T>;
    static constexpr int fraction_ = sizeof(T) == 4 ? 23 : std::is_same_v<T, half> ? 10 : 7;
    static constexpr uint64_t sign_ = 1ull << (8 * sizeof(T) - 1), one_ = 1ull << fraction_, infinity_ = sign_ - one_;
    static constexpr T Float_(uint64_t bits) {
        static_assert(!whole_ && sizeof(T) <= 4, "only half, bfloat16_t and float have this limit");
        return __builtin_bit_cast(T, isa_::Unsigned<T>(bits));
    }

    static constexpr T Max() {
        if constexpr (whole_) return std::numeric_limits<T>::max();
        else return Float_(infinity_ - 1);
    }
    static constexpr T Lowest() {
        if constexpr (whole_) return std::numeric_limits<T>::min();
        else return Float_(sign_ | (infinity_ - 1));
    }
    static constexpr T Min() {
        if constexpr (whole_) return Lowest();
        else return Float_(one_);
    }
    static constexpr T Infinity() { return Float_(infinity_); }
    static constexpr T NegativeInfinity() { return Float_(sign_ | infinity_); }
    static constexpr T QuietNaN() { return Float_(infinity_ | one_ / 2); }
    static constexpr T SignalingNaN() { return Float_(infinity_ | one_ / 4); }
    static constexpr T DeNormMin() { return Float_(1); }

    static void Max(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, Max(), count); }
    static void Lowest(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, Lowest(), count); }
    static void Min(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, Min(), count); }
    static void Infinity(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, Infinity(), count); }
    static void NegativeInfinity(const LocalTensor<T>& dst, uint32_t count) {
        Duplicate(dst, NegativeInfinity(), count);
    }
    static void QuietNaN(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, QuietNaN(), count); }
    static void SignalingNaN(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, SignalingNaN(), count); }
    static void DeNormMin(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, DeNormMin(), count); }
};
}
