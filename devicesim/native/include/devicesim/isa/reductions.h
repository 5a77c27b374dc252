// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../kernel/basic/masks.h"

namespace AscendC {
template <class T, bool setMask = true>
void BlockReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t times, isa_::MaskFor<T> mask, int32_t dstRepeat, int32_t srcBlock, int32_t srcRepeat) {
    isa_::reduce_blocks(isa_::Combine::SUM, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(srcBlock, srcRepeat), setMask), dstRepeat);
}

template <class T, bool setMask = true>
void BlockReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t times, isa_::MaskFor<T> mask, int32_t dstRepeat, int32_t srcBlock, int32_t srcRepeat) {
    isa_::reduce_blocks(isa_::Combine::MAX, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(srcBlock, srcRepeat), setMask), dstRepeat);
}
template <class T, bool setMask = true>
void WholeReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa_::MaskFor<T> mask, int32_t times, int32_t dstRepeat, int32_t srcBlock, int32_t srcRepeat,
        ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
    isa_::reduce_repeats(isa_::Combine::MAX, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(srcBlock, srcRepeat), setMask), dstRepeat, order);
}
template <class T> void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, int32_t count, bool index = false) {
    isa_::reduce_all(isa_::Combine::MAX, dst, src, work, isa_::Count(count), index);
}
template <class T>
void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, isa_::MaskFor<T> mask, int32_t times, int32_t stride, bool index = false) {
    isa_::reduce_all(isa_::Combine::MAX, dst, src, work, isa_::Repeats(mask, times, isa_::StridesOf(1, stride)), index);
}

template <class T, bool setMask = true>
void BlockReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t times, isa_::MaskFor<T> mask, int32_t dstRepeat, int32_t srcBlock, int32_t srcRepeat) {
    isa_::reduce_blocks(isa_::Combine::MIN, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(srcBlock, srcRepeat), setMask), dstRepeat);
}
template <class T, bool setMask = true>
void WholeReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa_::MaskFor<T> mask, int32_t times, int32_t dstRepeat, int32_t srcBlock, int32_t srcRepeat,
        ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
    isa_::reduce_repeats(isa_::Combine::MIN, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(srcBlock, srcRepeat), setMask), dstRepeat, order);
}
template <class T> void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, int32_t count, bool index = false) {
    isa_::reduce_all(isa_::Combine::MIN, dst, src, work, isa_::Count(count), index);
}
template <class T>
void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, isa_::MaskFor<T> mask, int32_t times, int32_t stride, bool index = false) {
    isa_::reduce_all(isa_::Combine::MIN, dst, src, work, isa_::Repeats(mask, times, isa_::StridesOf(1, stride)), index);
}
}
