// Copies, and the settings that affect them.
#pragma once
#include "../../isa/ascend950_records.h"
#include "../../isa/system_records.h"
#include "tensors.h"

namespace AscendC {
enum class PaddingMode { Normal, Compact };

template <class T> struct DataCopyPadExtParams {
    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    T paddingValue = {};
};

// A count of 4-bit floats is in elements, but one of int4b_t is in bytes.
template <class T> constexpr int countShift_ = isHalfByte_<T> && !std::is_same_v<T, int4b_t>;

template <class T> void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, uint32_t count) {
    isa_::copy_count(dst, src, count >> countShift_<T>);
}
template <class T> void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::copy_count(dst, src, count >> countShift_<T>);
}
template <class T> void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::copy_count(dst, src, count >> countShift_<T>);
}

template <class T> void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params) {
    isa_::copy_bursts(dst, src, params);
}
template <class T> void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
    isa_::copy_bursts(dst, src, params);
}
template <class T> void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
    isa_::copy_bursts(dst, src, params);
}

template <class T> void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params) {
    isa_::copy_nd_to_nz(dst, src, params);
}
template <class T> void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params) {
    isa_::copy_nz_to_nd(dst, src, params);
}

// A DataCopyPadParams holds the element's bits.
template <class T> isa_::Operand Filler_(const DataCopyPadParams& pad) {
    return isa_::Scalar(isa_::FromBits<T>(pad.paddingValue));
}
template <class T> isa_::Operand Filler_(const DataCopyPadExtParams<T>& pad) { return isa_::Scalar(pad.paddingValue); }

template <PaddingMode mode = PaddingMode::Normal, class T, class Params, class Pad>
void PadIn_(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params, const Pad& pad) {
    static_assert(mode == PaddingMode::Normal || __NPU_ARCH__ == 3510, "only the 950 has compact copies");
    isa_::Operand filler = pad.isPad ? Filler_<PrimT<T>>(pad) : isa_::Operand{};
    if constexpr (mode == PaddingMode::Compact)
        isa_::copy_compact_in(dst, src, params.blockCount, params.blockLen, params.srcStride, filler);
    else
        isa_::copy_padded_in(dst, src, params.blockCount, params.blockLen, params.srcStride, params.dstStride,
                             pad.leftPadding, pad.rightPadding, filler);
}
template <PaddingMode mode = PaddingMode::Normal, class T, class Params>
void PadOut_(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& params) {
    static_assert(mode == PaddingMode::Normal || __NPU_ARCH__ == 3510, "only the 950 has compact copies");
    if constexpr (mode == PaddingMode::Compact)
        isa_::copy_compact_out(dst, src, params.blockCount, params.blockLen, params.dstStride);
    else isa_::copy_padded_out(dst, src, params.blockCount, params.blockLen, params.srcStride, params.dstStride);
}

template <class T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                 const DataCopyPadParams& pad) {
    PadIn_<mode>(dst, src, params, pad);
}
template <class T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<PrimT<T>>& pad) {
    PadIn_<mode>(dst, src, params, pad);
}
template <class T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
    PadOut_<mode>(dst, src, params);
}
template <class T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params) {
    PadOut_<mode>(dst, src, params);
}

// The toolkit's inner forms, on pointers, which some operators call.
template <class T, class Params, class Pad>
void DataCopyPadGm2UBImpl(T* dst, T* src, const Params& params, const Pad& pad) {
    PadIn_(TensorAt_(dst), GlobalTensor<T>{src, src}, params, pad);
}
template <class T, class Params> void DataCopyPadUB2GMImpl(T* dst, T* src, const Params& params) {
    PadOut_(GlobalTensor<T>{dst, dst}, TensorAt_(src), params);
}
template <class T> void DataCopyGM2UBImpl(T* dst, T* src, const DataCopyParams& params) {
    DataCopy(TensorAt_(dst), GlobalTensor<T>{src, src}, params);
}
template <class T> void DataCopyUB2GMImpl(T* dst, T* src, const DataCopyParams& params) {
    DataCopy(GlobalTensor<T>{dst, dst}, TensorAt_(src), params);
}

template <class T, TPosition = TPosition::MAX> void SetPadValue(T value) { isa_::set_pad_value(isa_::Scalar(value)); }

template <class T> void SetAtomicAdd() { isa_::set_atomic(isa_::Combine::SUM, isa_::TypeOf<T>()); }
template <class T> void SetAtomicMax() { isa_::set_atomic(isa_::Combine::MAX, isa_::TypeOf<T>()); }
template <class T> void SetAtomicMin() { isa_::set_atomic(isa_::Combine::MIN, isa_::TypeOf<T>()); }
template <class T> void SetAtomicType() { isa_::set_atomic_type(isa_::TypeOf<T>()); }
inline void SetAtomicNone() { isa_::set_atomic_none(); }
inline void DisableDmaAtomic() { SetAtomicNone(); }

template <class T> void InitOutput(GlobalTensor<T> dst, uint32_t count, PrimT<T> value = 0) {
    isa_::fill_global(dst, count, isa_::Scalar(value), false);
}
template <class T> void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, PrimT<T> value) {
    isa_::fill_global(dst, count, isa_::Scalar(value), true);
    isa_::pipe_barrier(PIPE_MTE3);
}
template <class T> void Fill(const GlobalTensor<T>& dst, uint64_t count, PrimT<T> value) {
    InitGlobalMemory(dst, count, value);
}
}
