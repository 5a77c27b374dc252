// The calls that rearrange elements.
#pragma once
#include "masks.h"

namespace AscendC {
enum class GatherMaskMode { VERSION_V1, VERSION_V2 };

template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t times, const BrcbRepeatParams& params) {
    isa_::brcb(dst, src, times, params.dstBlkStride, params.dstRepStride);
}
template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint8_t times,
             const GatherRepeatParams& params) {
    isa_::gather_blocks(dst, src, offsets, times, params.dstBlkStride, params.dstRepStride);
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            uint32_t count) {
    isa_::gather(dst, src, offsets, base, isa_::Count(count));
}
template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            isa_::MaskFor<T> mask, uint8_t times, uint16_t stride) {
    isa_::gather(dst, src, offsets, base, isa_::Repeats(mask, times, isa_::StridesOf(1, stride)));
}
template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
             uint32_t count) {
    isa_::scatter(dst, src, offsets, base, isa_::Count(count));
}
template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
             isa_::MaskFor<T> mask, uint8_t times, uint16_t stride) {
    isa_::scatter(dst, src, offsets, base, isa_::Repeats(mask, times, isa_::StridesOf(1, stride)));
}

inline int64_t GetGatherMaskRemainCount() { return isa_::gathered(); }
template <class T, class U, GatherMaskMode = GatherMaskMode::VERSION_V2>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& bits, bool counted,
                uint32_t count, const GatherMaskParams& params, uint64_t& kept) {
    isa_::gather_mask(dst, src, bits, 0, counted, counted ? count : 0, params);
    kept = isa_::gathered();
}
template <class T, GatherMaskMode = GatherMaskMode::VERSION_V2>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool counted, uint32_t count,
                const GatherMaskParams& params, uint64_t& kept) {
    isa_::gather_mask(dst, src, {}, pattern, counted, counted ? count : 0, params);
    kept = isa_::gathered();
}

template <class T> void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::transpose(dst, src, {}, {});
}
template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
               const TransposeParamsExt& params) {
    isa_::transpose(dst, src, work, params);
}

template <class T>
void TransDataTo5HD(const LocalTensor<T>* dst, const LocalTensor<T>* src, const TransDataTo5HDParams& params) {
    isa_::transpose_blocks({dst, 16}, {src, 16}, params);
}
template <class T> void TransDataTo5HD(const uint64_t* dst, const uint64_t* src, const TransDataTo5HDParams& params) {
    isa_::transpose_addresses(isa_::TypeOf<T>(), {dst, 16}, {src, 16}, params);
}
template <class T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& params) {
    isa_::transpose_listed(isa_::TypeOf<T>(), dst, src, params);
}
template <class T> void TransDataTo5HDImpl(T* const* dst, T* const* src, const TransDataTo5HDParams& params) {
    TransDataTo5HD<T>((const uint64_t*)dst, (const uint64_t*)src, params);
}
}
