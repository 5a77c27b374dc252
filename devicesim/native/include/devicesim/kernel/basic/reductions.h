// Reductions: per pair, per block, per repeat, and over everything.
#pragma once
#include "../../isa/reductions.h"

namespace AscendC {
template <class T, bool setMask = true>
void PairReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t times, isa_::MaskFor<T> mask,
                   int32_t dstRepeat, int32_t srcBlock, int32_t srcRepeat) {
    isa_::reduce_pairs(dst, src, isa_::Repeats(mask, times, isa_::StridesOf(srcBlock, srcRepeat), setMask), dstRepeat);
}

template <class T, bool setMask = true>
void WholeReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa_::MaskFor<T> mask, int32_t times,
                    int32_t dstRepeat, int32_t srcBlock, int32_t srcRepeat) {
    auto form = isa_::Repeats(mask, times, isa_::StridesOf(srcBlock, srcRepeat), setMask);
    isa_::reduce_repeats(isa_::Combine::SUM, dst, src, form, dstRepeat, ReduceOrder::ORDER_ONLY_VALUE);
}
template <class T, bool setMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t times, int32_t mask, int32_t,
                     int32_t srcBlock, int32_t dstRepeat, int32_t srcRepeat) {
    WholeReduceSum<T, setMask>(dst, src, mask, times, dstRepeat, srcBlock, srcRepeat);
}

template <class T, bool setMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, int32_t count) {
    isa_::reduce_all(isa_::Combine::SUM, dst, src, work, isa_::Count(count, setMask), false);
}
template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, isa_::MaskFor<T> mask,
               int32_t times, int32_t stride) {
    isa_::reduce_all(isa_::Combine::SUM, dst, src, work, isa_::Repeats(mask, times, isa_::StridesOf(1, stride)), false);
}

inline int64_t GetAccVal() { return isa_::accumulator(); }
template <class T> T GetReduceRepeatSumSpr() { return isa_::FromBits<T>(isa_::accumulator()); }
template <class T> T GetAccVal() { return GetReduceRepeatSumSpr<T>(); }
}
