// The library's sums and means along an axis.
#pragma once
#include "../../isa/library.h"

namespace AscendC {
namespace Pattern::Reduce {
struct RA {
    static constexpr int axis = 0;
};
struct AR {
    static constexpr int axis = 1;
};
}

struct SumParams {
    uint32_t outter = 1, inner, n;
};
struct MeanParams {
    uint32_t outter = 1, inner, n;
};

template <class T, int32_t = -1, bool = false, bool = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& shape) {
    isa_::reduce_rows(isa_::Routine::ReduceSum, dst, src, shape.outter, shape.n, shape.inner);
}
template <class T, int32_t = -1, bool = false, bool = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&, const SumParams& shape) {
    Sum(dst, src, shape);
}

template <class T, class = T, bool = false, bool = false, int32_t = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const MeanParams& shape) {
    isa_::reduce_rows(isa_::Routine::ReduceMean, dst, src, shape.outter, shape.n, shape.inner);
}
template <class T, class = T, bool = false, bool = false, int32_t = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&, const MeanParams& shape) {
    Mean(dst, src, shape);
}

struct CumSumConfig {
    bool isLastAxis = true, isReuseSource = false, outputLastRow = false;
};
struct CumSumInfo {
    uint32_t outter = 0, inner = 0;
};

template <class T, CumSumConfig config = CumSumConfig{true, false, true}>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
            const CumSumInfo& shape) {
    isa_::Operand last = config.outputLastRow ? isa_::Operand(lastRow) : isa_::Operand{};
    isa_::cumulative_sum(dst, last, src, shape.outter, shape.inner, config.isLastAxis);
}
template <class T, CumSumConfig config = CumSumConfig{true, false, true}>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
            const LocalTensor<uint8_t>&, const CumSumInfo& shape) {
    CumSum<T, config>(dst, lastRow, src, shape);
}
}
