// The compiler's own register types, and those of its intrinsics that operators use beside the API.
#pragma once
#include "across_lanes.h"
#include "unaligned.h"

using vector_bool = AscendC::Reg::MaskReg;
using vector_align = AscendC::Reg::UnalignReg;
using vector_address = AscendC::Reg::AddrReg;
using vector_s8 = devicesim::reg::Vector<int8_t>;
using vector_u8 = devicesim::reg::Vector<uint8_t>;
using vector_s16 = devicesim::reg::Vector<int16_t>;
using vector_u16 = devicesim::reg::Vector<uint16_t>;
using vector_s32 = devicesim::reg::Vector<int32_t>;
using vector_u32 = devicesim::reg::Vector<uint32_t>;
using vector_s64 = devicesim::reg::Vector<int64_t>;
using vector_u64 = devicesim::reg::Vector<uint64_t>;
using vector_f16 = devicesim::reg::Vector<half>;
using vector_bf16 = devicesim::reg::Vector<bfloat16_t>;
using vector_f32 = devicesim::reg::Vector<float>;

namespace devicesim::reg {
// An intrinsic takes its modes as arguments whose types hold them.
template <auto chosen> struct Literal { static constexpr auto value = chosen; };
template <AscendC::Reg::MemType, AscendC::Reg::MemType> struct Between {};
using AscendC::Reg::MaskPattern, AscendC::Reg::MemType;
}

constexpr devicesim::reg::Literal<devicesim::reg::PostLiteral::POST_MODE_UPDATE> POST_UPDATE;
constexpr devicesim::reg::Literal<devicesim::reg::MaskMergeMode::ZEROING> MODE_ZEROING;
constexpr devicesim::reg::Literal<devicesim::reg::MaskMergeMode::MERGING> MODE_MERGING;

// clang-format off
#define DEVICESIM_PATTERN(NAME) constexpr devicesim::reg::Literal<devicesim::reg::MaskPattern::NAME> PAT_##NAME;
DEVICESIM_PATTERN(ALL) DEVICESIM_PATTERN(ALLF) DEVICESIM_PATTERN(H) DEVICESIM_PATTERN(Q) DEVICESIM_PATTERN(M3)
DEVICESIM_PATTERN(M4) DEVICESIM_PATTERN(VL1) DEVICESIM_PATTERN(VL2) DEVICESIM_PATTERN(VL3) DEVICESIM_PATTERN(VL4)
DEVICESIM_PATTERN(VL8) DEVICESIM_PATTERN(VL16) DEVICESIM_PATTERN(VL32) DEVICESIM_PATTERN(VL64) DEVICESIM_PATTERN(VL128)

#define DEVICESIM_BARRIER(NAME, EARLIER, LATER) \
    constexpr devicesim::reg::Between<devicesim::reg::MemType::EARLIER, devicesim::reg::MemType::LATER> NAME;
DEVICESIM_BARRIER(VST_VLD, VEC_STORE, VEC_LOAD) DEVICESIM_BARRIER(VLD_VST, VEC_LOAD, VEC_STORE)
DEVICESIM_BARRIER(VST_VST, VEC_STORE, VEC_STORE) DEVICESIM_BARRIER(VV_ALL, VEC_ALL, VEC_ALL)
DEVICESIM_BARRIER(VST_LD, VEC_STORE, SCALAR_LOAD) DEVICESIM_BARRIER(VST_ST, VEC_STORE, SCALAR_STORE)
DEVICESIM_BARRIER(VLD_ST, VEC_LOAD, SCALAR_STORE) DEVICESIM_BARRIER(VS_ALL, VEC_ALL, SCALAR_ALL)
DEVICESIM_BARRIER(ST_VLD, SCALAR_STORE, VEC_LOAD) DEVICESIM_BARRIER(ST_VST, SCALAR_STORE, VEC_STORE)
DEVICESIM_BARRIER(LD_VST, SCALAR_LOAD, VEC_STORE) DEVICESIM_BARRIER(SV_ALL, SCALAR_ALL, VEC_ALL)

#define DEVICESIM_MASKS(bits) \
    template <class Post> vector_bool plt_b##bits(uint32_t& remaining, Post) { \
        return AscendC::Reg::UpdateMask<uint##bits##_t>(remaining); \
    } \
    template <class Pattern> vector_bool pset_b##bits(Pattern) { \
        return AscendC::Reg::CreateMask<uint##bits##_t, Pattern::value>(); \
    } \
    template <class Pattern> vector_bool pge_b##bits(Pattern pattern) { return pset_b##bits(pattern); }
DEVICESIM_MASKS(8) DEVICESIM_MASKS(16) DEVICESIM_MASKS(32)

#define DEVICESIM_ARITHMETIC(name, Name) \
    template <devicesim::reg::Register R, class Second, class Mode = decltype(MODE_ZEROING)> \
    void name(R& dst, R& first, Second&& second, vector_bool mask, Mode = {}) { \
        R result; \
        AscendC::Reg::Name(result, first, second, mask); \
        AscendC::Reg::Move<AscendC::Reg::DefaultType, Mode::value>(dst, result, mask); \
    }
DEVICESIM_ARITHMETIC(vadd, Add) DEVICESIM_ARITHMETIC(vsub, Sub) DEVICESIM_ARITHMETIC(vmul, Mul)
DEVICESIM_ARITHMETIC(vdiv, Div) DEVICESIM_ARITHMETIC(vmax, Max) DEVICESIM_ARITHMETIC(vmin, Min)
DEVICESIM_ARITHMETIC(vadds, Adds) DEVICESIM_ARITHMETIC(vmuls, Muls)
#undef DEVICESIM_PATTERN
#undef DEVICESIM_BARRIER
#undef DEVICESIM_MASKS
#undef DEVICESIM_ARITHMETIC

template <devicesim::reg::MemType earlier, devicesim::reg::MemType later>
void mem_bar(devicesim::reg::Between<earlier, later>) {
    // clang-format on
    AscendC::Reg::LocalMemBar<earlier, later>();
}

template <devicesim::reg::Register R, class Scalar, class Mode>
void vdup(R& dst, Scalar scalar, vector_bool mask, Mode) {
    AscendC::Reg::Duplicate<AscendC::Reg::DefaultType, Mode::value>(dst, scalar, mask);
}
template <devicesim::reg::Register R, class Scalar> void vbr(R& dst, Scalar scalar) {
    AscendC::Reg::Duplicate(dst, scalar);
}
