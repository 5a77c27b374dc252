// Vector calls that few kernels make, and the present manual's names for older ones.
#pragma once
#include "../../isa/elementwise.h"
#include "reductions.h"

namespace AscendC {
enum class ReduceType { NONE = -1, SUM, MAX, MIN };

template <ReduceType type> constexpr isa_::Combine CombineOf_() {
    static_assert(type != ReduceType::NONE, "a reduction needs SUM, MAX or MIN");
    return isa_::Combine(type);
}
template <ReduceType type, class T, class U, bool setMask = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, isa_::MaskFor<U> mask, int32_t times,
                    int32_t dstRepeat, int32_t srcBlock, int32_t srcRepeat) {
    static_assert(type == ReduceType::SUM, "pairs can only be summed");
    isa_::reduce_pairs(dst, src, isa_::Repeats(mask, times, isa_::StridesOf(srcBlock, srcRepeat), setMask), dstRepeat);
}
template <ReduceType type, class T, class U, bool setMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, isa_::MaskFor<U> mask, int32_t times,
                     int32_t dstRepeat, int32_t srcBlock, int32_t srcRepeat) {
    auto form = isa_::Repeats(mask, times, isa_::StridesOf(srcBlock, srcRepeat), setMask);
    isa_::reduce_blocks(CombineOf_<type>(), dst, src, form, dstRepeat);
}
template <ReduceType type, class T, class U, bool setMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, isa_::MaskFor<U> mask, int32_t times,
                  int32_t dstRepeat, int32_t srcBlock, int32_t srcRepeat,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
    auto form = isa_::Repeats(mask, times, isa_::StridesOf(srcBlock, srcRepeat), setMask);
    isa_::reduce_repeats(CombineOf_<type>(), dst, src, form, dstRepeat,
                         type == ReduceType::SUM ? ReduceOrder::ORDER_ONLY_VALUE : order);
}

// Both come as bits: with `uint32_t` as they are, and otherwise in the data's type.
template <class T, class Bits> void GetReduceRepeatMaxMinSpr(Bits& value, Bits& index) {
    uint64_t word = isa_::last_extreme();
    value = isa_::FromBits<Bits>(word), index = isa_::FromBits<Bits>(word >> 32);
}
template <class T> void GetReduceRepeatMaxMinSpr(T& value, T& index) { GetReduceRepeatMaxMinSpr<T, T>(value, index); }
template <class T, class Bits> void GetReduceMaxMinCount(Bits& value, Bits& index) {
    GetReduceRepeatMaxMinSpr<T, Bits>(value, index);
}
template <class T> void GetReduceMaxMinCount(T& value, T& index) { GetReduceRepeatMaxMinSpr<T, T>(value, index); }
inline int64_t GetReduceRepeatSumSpr() { return GetAccVal(); }

template <class T>
void MulAddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const int32_t& count) {
    FusedMulAddRelu(dst, a, b, count);
}
template <class T, bool setMask = true>
void MulAddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, isa_::MaskFor<T> mask,
                uint8_t times, const BinaryRepeatParams& params) {
    FusedMulAddRelu<T, setMask>(dst, a, b, mask, times, params);
}

template <class T, bool setMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& bits, isa_::MaskFor<T> mask,
                uint8_t times, const UnaryRepeatParams& params, bool rounds) {
    if (!rounds) return ShiftRight<T, setMask>(dst, src, bits, mask, times, params);
    isa_::shift_right_rounded(dst, src, isa_::Scalar(bits),
                              isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T>
void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
                           const LocalTensor<T>& weights, isa_::MaskFor<T> mask, uint8_t terms, bool perBlock,
                           uint16_t blockStride, uint16_t pitch, uint8_t times, const LocalTensor<uint8_t>& work) {
    auto strides = isa_::StridesOf(blockStride, pitch * sizeof(PrimT<T>) / 32);
    isa_::interpolate(dst, src, offsets, weights, work, terms, perBlock, isa_::Repeats(mask, times, strides));
}
}
