// The host side of the toolkit's library. Its calls need no scratch memory here, so one block is asked for.
#pragma once
#include "../library_tilings.h"

namespace optiling {
#define DEVICESIM_ITEM(name) TILING_DATA_FIELD_DEF(uint32_t, name)
BEGIN_TILING_DATA_DEF(SoftMaxTiling) DEVICESIM_SOFTMAX_FIELDS(DEVICESIM_ITEM) END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(LayerNormSeparateTiling) DEVICESIM_ITEM(aLength) DEVICESIM_ITEM(rLength) END_TILING_DATA_DEF
#undef DEVICESIM_ITEM
}

namespace devicesim {
// The last two arguments are the results.
template <class... A> bool SetScratch(uint32_t first, uint32_t second, A&... all) {
    auto arguments = std::tie(all...);
    std::get<sizeof...(A) - 2>(arguments) = first, std::get<sizeof...(A) - 1>(arguments) = second;
    return true;
}
inline void SetRows(optiling::SoftMaxTiling& tiling, uint32_t rows, uint32_t columns) { tiling.set_srcM(rows), tiling.set_srcK(columns); }
inline void SetRows(::SoftMaxTiling& tiling, uint32_t rows, uint32_t columns) { tiling.srcM = rows, tiling.srcK = columns; }
}

namespace AscendC {
enum class ReducePattern { AR, RA, R, ARA, ARAR, ARARA, RAR, RARA };
#define DEVICESIM_SCRATCH(Name) \
    template <class... A> bool Get##Name##MaxMinTmpSize(A&&... all) { return devicesim::SetScratch(32, 32, all...); } \
    template <class... A> bool Get##Name##TmpBufferFactorSize(A&&... all) { return devicesim::SetScratch(1, 0, all...); } \
    template <class... A> uint32_t Get##Name##MaxTmpSize(const A&...) { return 32; } \
    template <class... A> uint32_t Get##Name##MinTmpSize(const A&...) { return 32; }
#define DEVICESIM_FOUR(a, b, c, d) DEVICESIM_SCRATCH(a) DEVICESIM_SCRATCH(b) DEVICESIM_SCRATCH(c) DEVICESIM_SCRATCH(d)
DEVICESIM_FOUR(Sin, Cos, Tan, Tanh) DEVICESIM_FOUR(Asin, Acos, Atan, Sinh) DEVICESIM_FOUR(Cosh, Asinh, Acosh, Atanh)
DEVICESIM_FOUR(Log, Log2, Log10, Power) DEVICESIM_FOUR(Erf, Erfc, Lgamma, Sign) DEVICESIM_FOUR(Floor, Ceil, Round, Trunc)
DEVICESIM_FOUR(Frac, Fmod, Xor, Clamp) DEVICESIM_FOUR(Sigmoid, Gelu, Swish, Silu) DEVICESIM_FOUR(Sum, Mean, CumSum, BroadCast)
DEVICESIM_FOUR(ReduceSum, ReduceMean, ReduceMax, ReduceMin) DEVICESIM_FOUR(ReduceProd, ReduceAny, ReduceAll, ArithProgression)
DEVICESIM_FOUR(SoftMax, SoftMaxFlashV2, SoftMaxGrad, SelectWithBytesMask)
// Kernels cannot call these here, but a tiling for several chips may still name them.
DEVICESIM_FOUR(LayerNorm, Normalize, WelfordUpdate, WelfordFinalize)
template <class... A> void GetLayerNormNDTilingInfo(const A&...) {}
template <class P> uint32_t GetConcatTmpSize(const P&, uint32_t, uint32_t) { return 0; }
template <class P> uint32_t GetSortTmpSize(const P&, uint32_t count, uint32_t) { return 8 * count; }

template <class T> void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t, uint32_t, T& tiling) {
    uint32_t columns = shape.dims.empty() ? 0 : shape.dims.back();
    devicesim::SetRows(tiling, columns ? shape.GetShapeSize() / columns : 0, columns);
}
template <class T> void SoftMaxGradTilingFunc(const ge::Shape& shape, uint32_t, uint32_t, T& tiling, bool = false) { SoftMaxTilingFunc(shape, 0, 0, tiling); }
template <class T> void SoftMaxFlashV2TilingFunc(const ge::Shape& shape, uint32_t, uint32_t, uint32_t, T& tiling, bool, bool = false, bool = false) {
    SoftMaxTilingFunc(shape, 0, 0, tiling);
}
}
