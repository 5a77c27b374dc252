// The SPM buffer: a stretch of global memory to which a TPipe spills tensors, with every flag that this needs.
#pragma once
#include "../../isa/uncommon_records.h"
#include "tensors.h"

namespace AscendC {
struct Spilling_ {
    const void* spill_ = nullptr;

    template <class T> void InitSpmBuffer(const GlobalTensor<T>& workspace, int32_t) {
        spill_ = workspace.GetPhyAddr();
    }
    template <class T>
    void WriteSpmBuffer(const LocalTensor<T>& src, const DataCopyParams& params, int32_t offset = 0) {
        isa_::order_pipes(HardEvent::V_MTE3), isa_::order_pipes(HardEvent::MTE2_MTE3);
        isa_::copy_bursts(At_<T>(offset), src, params);
        isa_::order_pipes(HardEvent::MTE3_MTE2), isa_::order_pipes(HardEvent::MTE3_V);
    }
    template <class T> void ReadSpmBuffer(const LocalTensor<T>& dst, const DataCopyParams& params, int32_t offset = 0) {
        isa_::order_pipes(HardEvent::V_MTE2);
        isa_::copy_bursts(dst, At_<T>(offset), params);
        isa_::order_pipes(HardEvent::MTE2_V), isa_::order_pipes(HardEvent::MTE2_MTE3);
    }
    template <class T> void WriteSpmBuffer(const LocalTensor<T>& src, int32_t count, int32_t offset = 0) {
        WriteSpmBuffer(src, Burst_(src, count), offset);
    }
    template <class T> void ReadSpmBuffer(const LocalTensor<T>& dst, int32_t count, int32_t offset = 0) {
        ReadSpmBuffer(dst, Burst_(dst, count), offset);
    }

    template <class T> GlobalTensor<T> At_(int32_t offset) const { return {(T*)spill_ + offset, spill_}; }
    template <class T> static DataCopyParams Burst_(const LocalTensor<T>& tensor, uint64_t count) {
        return DataCopyParams(1, (count ? count : GetShapeSize(tensor.GetShapeInfo())) * sizeof(T) / 32, 0, 0);
    }
};
}
