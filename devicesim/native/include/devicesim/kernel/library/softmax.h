// The library's softmax and its gradient.
#pragma once
#include "../../isa/vector_records.h"
#include "../../library_tilings.h"
#include "../basic/tensors.h"

namespace AscendC {
struct SoftMaxShapeInfo {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

inline SoftMaxShapeInfo ShapeOf_(const SoftMaxTiling& tiling, const SoftMaxShapeInfo& given) {
    return given.srcM && given.srcK ? given : SoftMaxShapeInfo{tiling.srcM, tiling.srcK, tiling.srcM, tiling.srcK};
}

template <class T, bool = false, bool = false>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& given = {}) {
    auto shape = ShapeOf_(tiling, given);
    isa_::softmax(dst, {}, {}, src, shape.srcM, shape.oriSrcK, shape.srcK);
}
template <class T, bool = false, bool = false>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&,
             const SoftMaxTiling& tiling, const SoftMaxShapeInfo& given = {}) {
    SoftMax(dst, src, tiling, given);
}

template <class T, bool = false, bool = false, class U>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max, const LocalTensor<T>& src,
             const SoftMaxTiling& tiling, const SoftMaxShapeInfo& given = {}) {
    auto shape = ShapeOf_(tiling, given);
    isa_::softmax(dst, sum, max, src, shape.srcM, shape.oriSrcK, shape.srcK);
}
template <class T, bool = false, bool = false, class U>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max, const LocalTensor<T>& src,
             const LocalTensor<uint8_t>&, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& given = {}) {
    SoftMax(dst, sum, max, src, tiling, given);
}

template <class T, bool = false, bool = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const SoftMaxTiling& tiling, bool front = false, const SoftMaxShapeInfo& given = {}) {
    auto shape = ShapeOf_(tiling, given);
    isa_::softmax_grad(dst, grad, src, shape.srcM, shape.oriSrcK, shape.srcK, front);
}
template <class T, bool = false, bool = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const LocalTensor<uint8_t>&, const SoftMaxTiling& tiling, bool front = false,
                 const SoftMaxShapeInfo& given = {}) {
    SoftmaxGrad(dst, grad, src, tiling, front, given);
}
}
