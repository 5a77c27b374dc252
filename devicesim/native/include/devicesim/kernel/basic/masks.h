// The mask register, and the forms of a vector call.
#pragma once
#include "../../isa/vector_records.h"
#include "tensors.h"

namespace devicesim::isa {
// A number of lanes, or an array of bits. Elements of four bytes and more use only its first word.
template <size_t elementSize> struct Mask {
    FormKind kind = FormKind::LANES;
    uint64_t low = 0, high = 0;
    template <class T> Mask(T value) {
        if constexpr (std::is_pointer_v<T>)
            kind = FormKind::BITS, low = value[0], high = elementSize < 4 ? value[1] : 0;
        else low = value;
    }
};

template <class T, class U = T> using MaskFor = Mask<::max(sizeof(AscendC::PrimT<T>), sizeof(AscendC::PrimT<U>))>;

inline Form Count(int64_t count, bool setMask = true) {
    return {setMask ? FormKind::COUNT : FormKind::PRESET_COUNT, count};
}

template <size_t size> Form Repeats(Mask<size> mask, int64_t times, Strides strides, bool setMask = true) {
    if (!setMask) return {FormKind::PRESET_MASK, 0, 0, times, strides};
    return {mask.kind, int64_t(mask.low), int64_t(mask.high), times, strides};
}
inline Form Repeats(uint64_t lanes, int64_t times, Strides strides, bool setMask = true) {
    return Repeats(Mask<1>(lanes), times, strides, setMask);
}

inline Strides StridesOf(int64_t block, int64_t repeat) { return {1, {{block, repeat}}}; }
inline Strides StridesOf(const AscendC::UnaryRepeatParams& p) {
    return {2, {{p.dstBlkStride, p.dstRepStride}, {p.srcBlkStride, p.srcRepStride}}};
}
inline Strides StridesOf(const AscendC::CopyRepeatParams& p) {
    return {2, {{p.dstStride, p.dstRepeatSize}, {p.srcStride, p.srcRepeatSize}}};
}
inline Strides StridesOf(const AscendC::BinaryRepeatParams& p) {
    return {3,
            {{p.dstBlkStride, p.dstRepStride}, {p.src0BlkStride, p.src0RepStride}, {p.src1BlkStride, p.src1RepStride}}};
}
}

namespace AscendC {
inline void SetMaskCount() { isa_::set_mask_count(); }
inline void SetMaskNorm() { isa_::set_mask_norm(); }
inline void ResetMask() { isa_::reset_mask(); }
template <class T, MaskMode = MaskMode::NORMAL> void SetVectorMask(uint64_t high, uint64_t low) {
    isa_::set_mask_bits(high, low);
}
template <class T, MaskMode mode = MaskMode::NORMAL> void SetVectorMask(int32_t length) {
    mode == MaskMode::NORMAL ? isa_::set_mask_lanes(length) : isa_::set_mask_bits(0, length);
}

struct AscendCUtils {
    static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * 8; }
    static constexpr int32_t GetC0Size() { return 32; }
    static constexpr int32_t GetC0Count(int32_t size) { return 32 / size; }
    static void SetOverflow(uint64_t keep) { isa_::set_saturation(!keep); }
    static uint64_t GetRsvdCnt() { return isa_::gathered(); }
    static void ResetMask() { isa_::reset_mask(); }
    template <class T> static void SetMask(uint64_t high, uint64_t low) { isa_::set_mask_bits(high, low); }
    template <class T> static void SetMask(int32_t length) { isa_::set_mask_lanes(length); }
};
}
