// What the scalar unit computes: rounding up, conversions and counts of bits.
#pragma once
#include "../isa/system_records.h"
#include "language.h"

namespace AscendC {
constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b ? (a + b - 1) / b : 0; }

template <class T> constexpr float ToFloat(const T& value) { return value; }
constexpr bfloat16_t ToBfloat16(float value) { return value; }
constexpr float Cast(bfloat16_t value) { return value; }
constexpr bfloat16_t Cast(float value) { return value; }
template <class From, class To, RoundMode mode> To ScalarCast(From value) {
    return isa_::FromBits<To>(isa_::scalar_cast(isa_::Scalar(value), isa_::TypeOf<To>(), mode));
}
template <class From, class To, RoundMode mode> To Cast(From value) { return ScalarCast<From, To, mode>(value); }

template <class T, class U = uint64_t> constexpr U GetScalarBitcodeValue(T value) {
    return __builtin_bit_cast(U, isa_::Unsigned<U>(__builtin_bit_cast(isa_::Unsigned<T>, value)));
}

template <int bit> int64_t GetBitCount(uint64_t value) { return __builtin_popcountll(bit ? value : ~value); }
template <int bit> int64_t GetSFFValue(uint64_t value) { return __builtin_ffsll(bit ? value : ~value) - 1; }
inline int64_t CountLeadingZero(uint64_t value) { return value ? __builtin_clzll(value) : 64; }
template <int bit> int64_t ScalarGetCountOfValue(uint64_t value) { return GetBitCount<bit>(value); }
template <int bit> int64_t ScalarGetSFFValue(uint64_t value) { return GetSFFValue<bit>(value); }
inline int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }
inline int64_t CountBitsCntSameAsSignBit(int64_t value) {
    return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}
}

// The compiler's own.
constexpr int32_t get_repeat_ceiling(int32_t a, int32_t b) { return AscendC::CeilDivision(a, b); }
