// The element-wise calls that only the 950 has.
#pragma once
#include "../../isa/ascend950_records.h"
#include "../basic/elementwise.h"
#include "algorithms.h"

namespace AscendC {
constexpr DivConfig DEFAULT_DIV_CONFIG;

#define DEVICESIM_CONFIGURED(Name)                                                                        \
    template <class T, Name##Config config>                                                               \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {               \
        Algorithm_<config.algo> chosen;                                                                   \
        Name(dst, src, count);                                                                            \
    }                                                                                                     \
    template <class T, bool setMask, Name##Config config>                                                 \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa_::MaskFor<T> mask, uint8_t times, \
              const UnaryRepeatParams& params) {                                                          \
        Algorithm_<config.algo> chosen;                                                                   \
        Name<T, setMask>(dst, src, mask, times, params);                                                  \
    }
DEVICESIM_CONFIGURED(Exp)
DEVICESIM_CONFIGURED(Ln)
DEVICESIM_CONFIGURED(Reciprocal)
DEVICESIM_CONFIGURED(Sqrt)
DEVICESIM_CONFIGURED(Rsqrt)
#undef DEVICESIM_CONFIGURED

template <class T, bool setMask, DivConfig config>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, isa_::MaskFor<T> mask,
         uint8_t times, const BinaryRepeatParams& params) {
    Algorithm_<config.algo> chosen;
    Div<T, setMask>(dst, a, b, mask, times, params);
}

template <class T> void Neg(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::unary(isa_::Operation::neg, dst, src, isa_::Count(count));
}
template <class T, RoundMode mode> void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::truncate(dst, src, mode, isa_::Count(count));
}
template <class T, bool = true> void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::copy_lanes(dst, src, isa_::Count(count));
}
template <class T> void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
    isa_::duplicate_element(dst, src, isa_::Count(count));
}

template <class T>
void Prelu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint32_t count) {
    isa_::binary(isa_::Operation::prelu, dst, a, b, isa_::Count(count));
}
template <class T>
void AbsSub(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint32_t count) {
    isa_::binary(isa_::Operation::abs_sub, dst, a, b, isa_::Count(count));
}
template <class T, class U>
void ExpSub(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, uint32_t count) {
    isa_::binary(isa_::Operation::exp_sub, dst, a, b, isa_::Count(count));
}
template <class T>
void FusedAbsSub(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint32_t count) {
    AbsSub(dst, a, b, count);
}
template <class T, class U>
void FusedExpSub(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, uint32_t count) {
    ExpSub(dst, a, b, count);
}

template <class T, class U>
requires(sizeof(T) == sizeof(U)) void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                                const LocalTensor<U>& bits, const int32_t& count) {
    isa_::binary(isa_::Operation::shift_left_each, dst, src, bits.template ReinterpretCast<T>(), isa_::Count(count));
}
template <class T, class U>
requires(sizeof(T) == sizeof(U)) void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                                 const LocalTensor<U>& bits, const int32_t& count) {
    isa_::binary(isa_::Operation::shift_right_each, dst, src, bits.template ReinterpretCast<T>(), isa_::Count(count));
}

template <class T>
void Mull(const LocalTensor<T>& low, const LocalTensor<T>& high, const LocalTensor<T>& a, const LocalTensor<T>& b,
          uint32_t count) {
    isa_::multiply_long(low, high, a, b, count);
}
template <class T>
void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& a,
                const LocalTensor<T>& b, int32_t count) {
    isa_::interleave(dst0, dst1, a, b, count);
}
template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& a,
                  const LocalTensor<T>& b, int32_t count) {
    isa_::deinterleave(dst0, dst1, a, b, count);
}
template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src, int32_t count) {
    isa_::deinterleave(dst0, dst1, src, {}, count);
}
}
