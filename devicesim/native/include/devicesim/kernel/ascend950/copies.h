// The 950's further ways to copy: over several axes, and in loops.
#pragma once
#include "../../isa/ascend950_records.h"
#include "../basic/tensors.h"

namespace AscendC {
struct NdDmaConfig {
    static constexpr uint16_t unsetPad = 0xffff;
    bool isNearestValueMode = false;
    uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad;  // if set, they hold for every axis
    bool ascOptimize = false;
};
constexpr NdDmaConfig kDefaultNdDmaConfig, kDefaultMultiCopyConfig;

template <uint8_t dim> struct MultiCopyLoopInfo {
    static_assert(dim >= 1 && dim <= 5, "a copy has 1 to 5 axes");
    uint64_t loopSrcStride[dim] = {};
    uint32_t loopDstStride[dim] = {}, loopSize[dim] = {};
    uint8_t loopLpSize[dim] = {}, loopRpSize[dim] = {};
};
template <class T, uint8_t dim> struct MultiCopyParams {
    MultiCopyLoopInfo<dim> loopInfo;
    T constantValue;
};
using MultiCopyConfig = NdDmaConfig;
template <uint8_t dim> using NdDmaLoopInfo = MultiCopyLoopInfo<dim>;
template <class T, uint8_t dim> using NdDmaParams = MultiCopyParams<T, dim>;

template <class T, uint8_t dim, NdDmaConfig config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const MultiCopyParams<T, dim>& params) {
    const MultiCopyLoopInfo<dim>& axes = params.loopInfo;
    uint8_t before[dim], after[dim];
    for (int axis = 0; axis < dim; axis++) {
        before[axis] = config.loopLpSize == config.unsetPad ? axes.loopLpSize[axis] : config.loopLpSize;
        after[axis] = config.loopRpSize == config.unsetPad ? axes.loopRpSize[axis] : config.loopRpSize;
    }
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &params.constantValue, sizeof(T));
    isa_::copy_axes(dst, src, {axes.loopSize, dim}, {axes.loopSrcStride, dim}, {axes.loopDstStride, dim}, {before, dim},
                    {after, dim}, config.isNearestValueMode ? isa_::Operand{} : isa_::Scalar(bits));
}
inline void NdDmaDci() { isa_::forget_axes_cache(); }

inline void SetLoopModePara(const LoopModeParams& params, DataCopyMVType type) { isa_::set_loop_mode(type, params); }
inline void ResetLoopModePara(DataCopyMVType type) { isa_::reset_loop_mode(type); }
}
