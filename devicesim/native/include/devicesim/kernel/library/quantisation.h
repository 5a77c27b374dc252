// The library's conversions between floats and scaled integers.
#pragma once
#include "arguments.h"

namespace AscendC {
struct AscendQuantConfig {
    uint32_t calcCount = 0, offsetCount = 0, scaleCount = 0, workLocalSize = 0;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG;

// `counts` is the end of: the number of scales, that of offsets, and that of elements.
template <class T, bool = false, AscendQuantConfig config = ASCEND_QUANT_DEFAULT_CFG, class Scale, class Offset,
          class... Counts>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, const Bytes_& work, const Scale& scale,
                 const Offset& offset, Counts... counts) {
    const uint32_t given[] = {uint32_t(counts)..., src.GetSize()};
    uint32_t channels = 1, count = given[sizeof...(counts) ? sizeof...(counts) - 1 : 0];
    if constexpr (requires { scale.GetSize(); })
        channels = config.scaleCount ? config.scaleCount : sizeof...(counts) ? given[0] : scale.GetSize();
    isa_::quantize(dst, src, Source_<float>(scale), Source_<float>(offset), Scratch_(work),
                   config.calcCount ? config.calcCount : count, channels);
}
template <class T, bool = false, AscendQuantConfig config = ASCEND_QUANT_DEFAULT_CFG, class Scale, class Offset,
          class... Counts>
requires(!std::is_same_v<Scale, Bytes_>) void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src,
                                                          const Scale& scale, const Offset& offset, Counts... counts) {
    AscendQuant<T, false, config>(dst, src, Spare_(), scale, offset, counts...);
}

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };
struct DequantParams {
    uint32_t m, n, calCount;
};
using Sums_ = LocalTensor<int32_t>;

// In the default mode, one long row is taken as rows of as many as there are scales.
template <DeQuantMode mode, class T>
void Dequant_(const LocalTensor<T>& dst, const Sums_& src, isa_::Operand scale, const Bytes_& work,
              const DequantParams& shape, uint32_t count) {
    bool folds = mode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW && shape.m == 1 && shape.calCount &&
                 shape.calCount * sizeof(T) % 32 == 0 && shape.n % shape.calCount == 0;
    isa_::dequantize(dst, src, scale, Scratch_(work), count, folds ? shape.calCount : shape.n, shape.calCount);
}
template <class T, class S, DeQuantMode mode = DeQuantMode{}>
void AscendDequant(const LocalTensor<T>& dst, const Sums_& src, const LocalTensor<S>& scale, const Bytes_& work,
                   DequantParams shape) {
    Dequant_<mode>(dst, src, scale, work, shape, shape.m * shape.n);
}
template <class T, class S, DeQuantMode mode = DeQuantMode{}>
void AscendDequant(const LocalTensor<T>& dst, const Sums_& src, const LocalTensor<S>& scale, DequantParams shape) {
    Dequant_<mode>(dst, src, scale, Spare_(), shape, shape.m * shape.n);
}
template <class T, class S, DeQuantMode mode = DeQuantMode{}>
void AscendDequant(const LocalTensor<T>& dst, const Sums_& src, S scale, const Bytes_& work, DequantParams shape) {
    Dequant_<mode>(dst, src, isa_::Scalar(scale), work, shape, shape.m * shape.n);
}
template <class T, class S, DeQuantMode mode = DeQuantMode{}>
void AscendDequant(const LocalTensor<T>& dst, const Sums_& src, S scale, DequantParams shape) {
    Dequant_<mode>(dst, src, isa_::Scalar(scale), Spare_(), shape, shape.m * shape.n);
}
template <class T, class S, DeQuantMode = DeQuantMode{}>
void AscendDequant(const LocalTensor<T>& dst, const Sums_& src, const LocalTensor<S>& scale, const Bytes_& work,
                   uint32_t count) {
    isa_::dequantize(dst, src, scale, Scratch_(work), count, scale.GetSize(), scale.GetSize());
}
template <class T, class S, DeQuantMode = DeQuantMode{}>
void AscendDequant(const LocalTensor<T>& dst, const Sums_& src, const LocalTensor<S>& scale, uint32_t count) {
    AscendDequant(dst, src, scale, Spare_(), count);
}
template <class T, class S, DeQuantMode = DeQuantMode{}>
void AscendDequant(const LocalTensor<T>& dst, const Sums_& src, const LocalTensor<S>& scale,
                   const Bytes_& work = Spare_()) {
    AscendDequant(dst, src, scale, work, src.GetSize());
}

struct AntiQuantShapeInfo {
    uint32_t offsetHeight = 0, offsetWidth = 0, scaleHeight = 0, scaleWidth = 0;
};

template <bool transposed, class T, class From, class Scale>
void AntiQuant_(const LocalTensor<T>& dst, const LocalTensor<From>& src, isa_::Operand offset, const Scale& scale,
                const Bytes_& work, uint32_t depth, const AntiQuantShapeInfo& shape) {
    uint32_t groups = transposed ? shape.scaleWidth : shape.scaleHeight;
    if constexpr (requires { scale.GetShapeInfo(); }) groups = groups ? groups : scale.GetShapeInfo().shape[transposed];
    isa_::antiquantize(dst, src, Source_<T>(scale), offset, Scratch_(work), src.GetSize(), depth, groups ? groups : 1,
                       transposed);
}
template <class From, class T, bool transposed, class Offset, class Scale>
void AscendAntiQuant(const LocalTensor<T>& dst, const LocalTensor<From>& src, const Offset& offset, const Scale& scale,
                     const Bytes_& work, uint32_t depth, const AntiQuantShapeInfo& shape = {}) {
    AntiQuant_<transposed>(dst, src, Source_<T>(offset), scale, work, depth, shape);
}
template <class From, class T, bool transposed, class Offset, class Scale>
void AscendAntiQuant(const LocalTensor<T>& dst, const LocalTensor<From>& src, const Offset& offset, const Scale& scale,
                     uint32_t depth, const AntiQuantShapeInfo& shape = {}) {
    AntiQuant_<transposed>(dst, src, Source_<T>(offset), scale, Spare_(), depth, shape);
}
template <class From, class T, bool transposed, class Scale>
void AscendAntiQuant(const LocalTensor<T>& dst, const LocalTensor<From>& src, const Scale& scale, const Bytes_& work,
                     uint32_t depth, const AntiQuantShapeInfo& shape = {}) {
    AntiQuant_<transposed>(dst, src, {}, scale, work, depth, shape);
}
}
