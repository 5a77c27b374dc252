// The library's softmax of whole rows, and its gradient.
#pragma once
#include "../basic/allocators.h"
#include "../basic/elementwise.h"
#include "../basic/sync.h"
#include "arguments.h"

namespace AscendC {
struct SoftMaxShapeInfo {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };
struct SoftmaxConfig {
    bool isCheckTiling = true;
    uint32_t oriSrcM = 0, oriSrcK = 0;
    SoftmaxMode mode = {};
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG;

// That which is given, or else the source's own, or else the tiling's.
template <class T, class Tiling>
SoftMaxShapeInfo ShapeOf_(const LocalTensor<T>& src, const Tiling& tiling, const SoftMaxShapeInfo& given) {
    if (given.srcM && given.srcK) return given;
    ShapeInfo own = src.GetShapeInfo();
    if (!own.shapeDim || !own.originalShapeDim) return {tiling.srcM, tiling.srcK, tiling.srcM, tiling.srcK};
    uint32_t rows = 1;
    for (int axis = 0; axis + 1 < own.shapeDim; axis++) rows *= own.shape[axis];
    return {rows, own.shape[own.shapeDim - 1], rows, own.originalShape[own.originalShapeDim - 1]};
}

template <class T, class Tiling>
void Softmax_(isa_::Routine routine, const LocalTensor<T>& dst, isa_::Operand sum, isa_::Operand max,
              const LocalTensor<T>& src, const Bytes_& work, const Tiling& tiling, const SoftMaxShapeInfo& given,
              bool fractal) {
    auto shape = ShapeOf_(src, tiling, given);
    isa_::softmax(dst, sum, max, src, Scratch_(work), routine, shape.srcM, shape.oriSrcK, shape.srcK, fractal);
}

template <class T, bool = false, bool = false, SoftmaxConfig = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Bytes_& work, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& given = {}) {
    Softmax_(isa_::Routine::SoftMax, dst, {}, {}, src, work, tiling, given, false);
}
template <class T, bool = false, bool = false, SoftmaxConfig = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& given = {}) {
    SoftMax(dst, src, Spare_(), tiling, given);
}

template <class T, bool = false, bool = false, bool fractal = false, SoftmaxConfig = SOFTMAX_DEFAULT_CFG, class U>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max, const LocalTensor<T>& src,
             const Bytes_& work, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& given = {}) {
    Softmax_(isa_::Routine::SoftMax, dst, sum, max, src, work, tiling, given, fractal);
}
template <class T, bool = false, bool = false, bool fractal = false, SoftmaxConfig = SOFTMAX_DEFAULT_CFG, class U>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max, const LocalTensor<T>& src,
             const SoftMaxTiling& tiling, const SoftMaxShapeInfo& given = {}) {
    Softmax_(isa_::Routine::SoftMax, dst, sum, max, src, Spare_(), tiling, given, fractal);
}

template <class T, bool = false, bool = false, bool fractal = false, SoftmaxConfig = SOFTMAX_DEFAULT_CFG, class U>
void SimpleSoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max,
                   const LocalTensor<T>& src, const Bytes_& work, const SoftMaxTiling& tiling,
                   const SoftMaxShapeInfo& given = {}) {
    Softmax_(isa_::Routine::SimpleSoftMax, dst, sum, max, src, work, tiling, given, fractal);
}
template <class T, bool = false, bool = false, bool fractal = false, SoftmaxConfig = SOFTMAX_DEFAULT_CFG, class U>
void SimpleSoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max,
                   const LocalTensor<T>& src, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& given = {}) {
    Softmax_(isa_::Routine::SimpleSoftMax, dst, sum, max, src, Spare_(), tiling, given, fractal);
}

template <class T, bool = false, bool fractal = false>
void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
                const LocalTensor<T>& src, const Bytes_& work, const LogSoftMaxTiling& tiling,
                const SoftMaxShapeInfo& given = {}) {
    Softmax_(isa_::Routine::LogSoftMax, dst, sum, max, src, work, tiling, given, fractal);
}

// Fills each row whose maximum has the bits `from`, and says whether there was one.
template <class T, class U, bool fractal = false, uint8_t dense = 0>
bool AdjustSoftMaxRes(const LocalTensor<T>& result, const LocalTensor<U>& max, uint32_t from, PrimT<T> to,
                      const SoftMaxShapeInfo& shape) {
    using Bits = isa_::Unsigned<U>;
    TEventID id = isa_::fetch_event_id(HardEvent::V_S, false);
    SetFlag<HardEvent::V_S>(id), WaitFlag<HardEvent::V_S>(id);
    bool found = false;
    uint32_t width = fractal ? 16 : shape.srcK;
    for (uint32_t row = 0; row < shape.srcM; row++) {
        if (max.template ReinterpretCast<Bits>().GetValue(row * (dense ? 1 : 32 / sizeof(U))) != Bits(from)) continue;
        for (uint32_t column = 0; column < shape.srcK; column += width)
            Duplicate(result[column * shape.srcM + row * width], to, width);
        found = true;
    }
    return found;
}

template <class T, bool = false, bool fractal = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src, const Bytes_& work,
                 const SoftMaxTiling& tiling, bool front = false, const SoftMaxShapeInfo& given = {}) {
    auto shape = ShapeOf_(src, tiling, given);
    isa_::softmax_grad(dst, grad, src, Scratch_(work), shape.srcM, shape.oriSrcK, shape.srcK, fractal, front);
}
template <class T, bool = false, bool fractal = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const SoftMaxTiling& tiling, bool front = false, const SoftMaxShapeInfo& given = {}) {
    SoftmaxGrad<T, false, fractal>(dst, grad, src, Spare_(), tiling, front, given);
}
template <class T, bool = false, bool fractal = false>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                      const Bytes_& work, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& given = {}) {
    SoftmaxGrad<T, false, fractal>(dst, grad, src, work, tiling, true, given);
}
template <class T, bool = false, bool fractal = false>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                      const SoftMaxTiling& tiling, const SoftMaxShapeInfo& given = {}) {
    SoftmaxGrad<T, false, fractal>(dst, grad, src, Spare_(), tiling, true, given);
}
}
