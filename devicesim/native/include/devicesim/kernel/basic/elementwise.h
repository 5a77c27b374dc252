// The element-wise calls that isa/elementwise.h does not have.
#pragma once
#include "../../isa/elementwise.h"

namespace AscendC {
enum class DivAlgo {
    INTRINSIC,
    DIFF_COMPENSATION,
    PRECISION_1ULP_FTZ_TRUE,
    PRECISION_0ULP_FTZ_TRUE,
    PRECISION_0ULP_FTZ_FALSE,
    PRECISION_1ULP_FTZ_FALSE
};
struct DivConfig {
    DivAlgo algo = DivAlgo::INTRINSIC;
};

// Results are correctly rounded here whatever the algorithm, so that only decides what becomes of subnormal numbers.
template <auto algo> struct Algorithm_ {
    using Algo = decltype(algo);
    static constexpr bool Keeps() {
        if constexpr (requires { Algo::PRECISION_0ULP_FTZ_FALSE; })
            if (algo == Algo::PRECISION_0ULP_FTZ_FALSE) return true;
        if constexpr (requires { Algo::FAST_INVERSE; })
            if (algo == Algo::FAST_INVERSE) return true;
        return algo == Algo::PRECISION_1ULP_FTZ_FALSE;
    }
    Algorithm_() {
        if (Keeps()) isa_::keep_subnormals(true);
    }
    ~Algorithm_() {
        if (Keeps()) isa_::keep_subnormals(false);
    }
};

template <class T, DivConfig config>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const int32_t& count) {
    Algorithm_<config.algo> chosen;
    Div(dst, a, b, count);
}

template <bool setMask>
void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& a, const LocalTensor<int32_t>& b,
                isa_::Mask<4> mask, uint8_t times, const BinaryRepeatParams& params) {
    AddDeqRelu<half, int32_t, setMask>(dst, a, b, mask, times, params);
}

template <class T, class U>
void Cast_(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, isa_::Form form) {
    if constexpr (std::is_same_v<T, int4b_t>) isa_::cast_to_int4(dst, src, mode, form);
    else if constexpr (std::is_same_v<U, int4b_t>) isa_::cast_from_int4(dst, src, mode, form);
    else isa_::cast(dst, src, mode, form);
}
template <class T, class U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, const RoundMode& mode, uint32_t count) {
    Cast_(dst, src, mode, isa_::Count(count));
}
template <class T, class U, bool setMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, const RoundMode& mode, isa_::MaskFor<T, U> mask,
          uint8_t times, const UnaryRepeatParams& params) {
    Cast_(dst, src, mode, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
inline void SetDeqScale(half scale) { isa_::set_deq_scale(isa_::Scalar(scale)); }

template <class T> void Duplicate(const LocalTensor<T>& dst, const PrimT<T>& value, const int32_t& count) {
    isa_::duplicate(dst, isa_::Scalar(value), isa_::Count(count));
}
template <class T, bool setMask = true>
void Duplicate(const LocalTensor<T>& dst, const PrimT<T>& value, isa_::MaskFor<T> mask, uint8_t times,
               uint16_t blockStride, uint8_t repeatStride) {
    isa_::duplicate(dst, isa_::Scalar(value),
                    isa_::Repeats(mask, times, isa_::StridesOf(blockStride, repeatStride), setMask));
}

template <class T, bool setMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa_::MaskFor<T> mask, uint8_t times,
          const CopyRepeatParams& params) {
    isa_::copy_lanes(dst, src, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
}
