// CastDequant, and the settings that it takes.
#pragma once
#include "../constants.h"
#include "elementwise.h"

namespace AscendC {
struct VdeqInfo {
    float vdeqScale[VDEQ_TENSOR_SIZE] = {};
    int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
    bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
    VdeqInfo() = default;
    VdeqInfo(const float* scales, const int16_t* offsets, const bool* signs) {
        for (int lane = 0; lane < VDEQ_TENSOR_SIZE; lane++)
            vdeqScale[lane] = scales[lane], vdeqOffset[lane] = offsets[lane], vdeqSignMode[lane] = signs[lane];
    }
};

inline uint64_t QuantiserWord_(float scale, int16_t offset, bool sign) {
    return __builtin_bit_cast(uint32_t, scale) | uint64_t(offset & 0x1ff) << 37 | uint64_t(sign) << 46;
}
inline void SetDeqScale(float scale, int16_t offset, bool sign) {
    isa_::set_quantiser(QuantiserWord_(scale, offset, sign));
}
template <class T> void SetDeqScale(const LocalTensor<T>& table, const VdeqInfo& info) {
    for (int lane = 0; lane < VDEQ_TENSOR_SIZE; lane++)
        table.SetValue(lane, QuantiserWord_(info.vdeqScale[lane], info.vdeqOffset[lane], info.vdeqSignMode[lane]));
    isa_::set_quantiser_table(table);
}

#define DEVICESIM_QUANTISE(Name)                                                                                   \
    template <class T, class U, bool byTable = true, bool highHalf = true>                                         \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count) {                              \
        isa_::quantise(dst, src, byTable, highHalf, isa_::Count(count));                                           \
    }                                                                                                              \
    template <class T, class U, bool setMask = true, bool byTable = true, bool highHalf = true>                    \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, isa_::MaskFor<U> mask, uint8_t times,          \
              const UnaryRepeatParams& params) {                                                                   \
        isa_::quantise(dst, src, byTable, highHalf, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask)); \
    }
DEVICESIM_QUANTISE(CastDequant)
DEVICESIM_QUANTISE(CastDeq)
#undef DEVICESIM_QUANTISE
}
