// The library's softmax of rows that come in strips, as in flash attention.
#pragma once
#include "softmax.h"

namespace AscendC {
// Only the shape in it is used here.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t, uint32_t sumSize, uint32_t,
                                                 bool = false, bool = false, bool = false, bool = false) {
    uint32_t rows = shape.srcM, columns = shape.srcK, block = 32 / sumSize;
    return {rows,           columns, rows * columns, rows,         block, rows * block, rows, columns,
            rows * columns, rows,    block,          rows * block, 1};
}

template <class T, bool = false, bool = false, class U>
void SoftmaxFlash(const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max,
                  const LocalTensor<T>& src, const LocalTensor<T>& rescale, const LocalTensor<U>& oldSum,
                  const LocalTensor<U>& oldMax, const Bytes_& work, const SoftMaxTiling& tiling, bool update = false,
                  const SoftMaxShapeInfo& given = {}) {
    auto shape = ShapeOf_(src, tiling, given);
    isa_::softmax_flash(dst, sum, max, {}, If_(update, rescale), src, If_(update, oldSum), If_(update, oldMax),
                        Scratch_(work), isa_::Routine::SoftmaxFlash, shape.srcM, shape.oriSrcK, shape.srcK, false,
                        true);
}
template <class T, bool = false, bool = false, class U>
void SoftmaxFlash(const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max,
                  const LocalTensor<T>& src, const LocalTensor<T>& rescale, const LocalTensor<U>& oldSum,
                  const LocalTensor<U>& oldMax, const SoftMaxTiling& tiling, bool update = false,
                  const SoftMaxShapeInfo& given = {}) {
    SoftmaxFlash(dst, sum, max, src, rescale, oldSum, oldMax, Spare_(), tiling, update, given);
}

template <bool update, bool fractal, SoftmaxConfig config, class T, class U>
void FlashV2_(const LocalTensor<T>& dst, isa_::Operand ownMax, const LocalTensor<U>& sum, const LocalTensor<U>& max,
              const LocalTensor<T>& src, const LocalTensor<T>& rescale, const LocalTensor<U>& oldSum,
              const LocalTensor<U>& oldMax, const Bytes_& work, const SoftMaxShapeInfo& shape) {
    isa_::softmax_flash(dst, sum, max, ownMax, If_(update, rescale), src, If_(update, oldSum), If_(update, oldMax),
                        Scratch_(work), isa_::Routine::SoftmaxFlashV2, shape.srcM, shape.oriSrcK, shape.srcK, fractal,
                        fractal || config.mode == SoftmaxMode::SOFTMAX_NORMAL);
}
template <class T, bool update = false, bool = false, bool = false, bool fractal = false,
          SoftmaxConfig config = SOFTMAX_DEFAULT_CFG, class U>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max,
                    const LocalTensor<T>& src, const LocalTensor<T>& rescale, const LocalTensor<U>& oldSum,
                    const LocalTensor<U>& oldMax, const Bytes_& work, const SoftMaxTiling& tiling,
                    const SoftMaxShapeInfo& given = {}) {
    FlashV2_<update, fractal, config>(dst, {}, sum, max, src, rescale, oldSum, oldMax, work,
                                      ShapeOf_(src, tiling, given));
}
template <class T, bool update = false, bool = false, bool = false, bool fractal = false,
          SoftmaxConfig config = SOFTMAX_DEFAULT_CFG, class U>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max,
                    const LocalTensor<T>& src, const LocalTensor<T>& rescale, const LocalTensor<U>& oldSum,
                    const LocalTensor<U>& oldMax, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& given = {}) {
    FlashV2_<update, fractal, config>(dst, {}, sum, max, src, rescale, oldSum, oldMax, Spare_(),
                                      ShapeOf_(src, tiling, given));
}
// These also give the strip's own maxima. In the normal mode they do nothing at all.
template <class T, bool update = false, bool = false, bool = false, bool = false,
          SoftmaxConfig config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<T>& ownMax, const LocalTensor<T>& sum,
                    const LocalTensor<T>& max, const LocalTensor<T>& src, const LocalTensor<T>& rescale,
                    const LocalTensor<T>& oldSum, const LocalTensor<T>& oldMax, const Bytes_& work,
                    const SoftMaxTiling& tiling, const SoftMaxShapeInfo& given = {}) {
    if constexpr (config.mode != SoftmaxMode::SOFTMAX_NORMAL)
        FlashV2_<update, false, config>(dst, If_(update, ownMax), sum, max, src, rescale, oldSum, oldMax, work,
                                        ShapeOf_(src, tiling, given));
}
template <class T, bool update = false, bool = false, bool = false, bool = false,
          SoftmaxConfig config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<T>& ownMax, const LocalTensor<T>& sum,
                    const LocalTensor<T>& max, const LocalTensor<T>& src, const LocalTensor<T>& rescale,
                    const LocalTensor<T>& oldSum, const LocalTensor<T>& oldMax, const SoftMaxTiling& tiling,
                    const SoftMaxShapeInfo& given = {}) {
    SoftmaxFlashV2<T, update, false, false, false, config>(dst, ownMax, sum, max, src, rescale, oldSum, oldMax,
                                                           Spare_(), tiling, given);
}

struct SoftMaxParams {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0, loopCnt = 1, splitMeanCnt = 8;
    float alpha = 0.9375;
};

template <class T, class U, bool update = false, bool = false, bool = false, bool = false,
          SoftmaxConfig = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV3(const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& sum,
                    const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& rescale,
                    const LocalTensor<U>& oldMean, const LocalTensor<U>& oldSum, const LocalTensor<U>& oldMax,
                    const Bytes_& work, const SoftMaxTiling& tiling, const SoftMaxParams& given) {
    auto shape = ShapeOf_(src, tiling, {given.srcM, given.srcK, given.oriSrcM, given.oriSrcK});
    isa_::softmax_shifted(dst, mean, sum, max, If_(update, rescale), src, If_(update, oldMean), If_(update, oldSum),
                          If_(update, oldMax), Scratch_(work), isa_::Scalar(given.alpha), shape.srcM, shape.oriSrcK,
                          shape.srcK, given.loopCnt);
}
template <class T, class U, bool update = false, bool = false, bool = false, bool = false,
          SoftmaxConfig = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV3(const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& sum,
                    const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& rescale,
                    const LocalTensor<U>& oldMean, const LocalTensor<U>& oldSum, const LocalTensor<U>& oldMax,
                    const SoftMaxTiling& tiling, const SoftMaxParams& given) {
    SoftmaxFlashV3<T, U, update>(dst, mean, sum, max, src, rescale, oldMean, oldSum, oldMax, Spare_(), tiling, given);
}
}
