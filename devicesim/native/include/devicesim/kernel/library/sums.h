// The library's sums and means along an axis.
#pragma once
#include "../../isa/library.h"

namespace AscendC {
namespace Pattern::Reduce {
template <int number> struct Along_ { static constexpr int axis = number; };
struct RA : Along_<0> {};
struct AR : Along_<1> {};
// No routine takes these, but templates choose among them.
struct R : Along_<-1> {};
struct ARA : Along_<-1> {};
struct ARAR : Along_<-1> {};
struct ARARA : Along_<-1> {};
struct RAR : Along_<-1> {};
struct RARA : Along_<-1> {};
}

struct SumParams {
    uint32_t outter = 1, inner, n;
};
struct MeanParams {
    uint32_t outter = 1, inner, n;
};

template <class T, int32_t = -1, bool = false, bool = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Bytes_& work, const SumParams& shape) {
    isa_::sum_rows(dst, src, Scratch_(work), shape.outter, shape.n, shape.inner);
}
template <class T, int32_t = -1, bool = false, bool = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& shape) {
    Sum(dst, src, Spare_(), shape);
}

template <class T, class Total = T, bool = false, bool = false, int32_t = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Bytes_& work, const MeanParams& shape) {
    isa_::average_rows(dst, src, Scratch_(work), shape.outter, shape.n, shape.inner, sizeof(Total));
}
template <class T, class Total = T, bool = false, bool = false, int32_t = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const MeanParams& shape) {
    Mean<T, Total>(dst, src, Spare_(), shape);
}

template <class T, bool reuse = false>
void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const Bytes_& work,
                  uint32_t count) {
    isa_::xor_sum(dst, a, b, Scratch_(work), count, reuse);
}
template <class T, bool reuse = false>
void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint32_t count) {
    ReduceXorSum<T, reuse>(dst, a, b, Spare_(), count);
}

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };
struct CumSumConfig {
    bool isLastAxis = true, isReuseSource = false, outputLastRow = false;
    CumSumAlgorithm algorithm = {};
};
struct CumSumInfo {
    uint32_t outter = 0, inner = 0;
};
inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};

template <class T, CumSumConfig config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src, const Bytes_& work,
            const CumSumInfo& shape) {
    isa_::cumulative_sum(dst, If_(config.outputLastRow, lastRow), src, Scratch_(work), shape.outter, shape.inner,
                         config.isLastAxis);
}
template <class T, CumSumConfig config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
            const CumSumInfo& shape) {
    CumSum<T, config>(dst, lastRow, src, Spare_(), shape);
}
}
