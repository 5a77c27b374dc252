// The C API's register types, and how they become those of AscendC::Reg, whose calls do the work.
#pragma once
#include "../reg/bare.h"
#include "../reg/intrinsics.h"

using vector_int8_t = vector_s8;
using vector_uint8_t = vector_u8;
using vector_int16_t = vector_s16;
using vector_uint16_t = vector_u16;
using vector_int32_t = vector_s32;
using vector_uint32_t = vector_u32;
using vector_int64_t = vector_s64;
using vector_uint64_t = vector_u64;
using vector_half = vector_f16;
using vector_bfloat16_t = vector_bf16;
using vector_float = vector_f32;
using vector_hifloat8_t = devicesim::reg::Vector<hifloat8_t>;
using vector_fp8_e4m3fn_t = devicesim::reg::Vector<fp8_e4m3fn_t>;
using vector_fp8_e5m2_t = devicesim::reg::Vector<fp8_e5m2_t>;
using vector_fp8_e8m0_t = devicesim::reg::Vector<fp8_e8m0_t>;
using vector_int4x2_t = devicesim::reg::Vector<int4x2_t>;
using vector_fp4x2_e2m1_t = devicesim::reg::Vector<fp4x2_e2m1_t>;
using vector_fp4x2_e1m2_t = devicesim::reg::Vector<fp4x2_e1m2_t>;
using vector_load_unalign = vector_align;
using vector_store_unalign = vector_align;

namespace devicesim::c_api {
using namespace AscendC::Reg;
using AscendC::CMPMODE, AscendC::RoundMode, reg::Vector;

// The same register, and no copy: two accesses through one register need no barrier.
template <class T> DEVICESIM_INLINED RegTensor<T>& AsTensor(const Vector<T>& given) { return (RegTensor<T>&)given; }
DEVICESIM_INLINED MaskReg& AsTensor(const MaskReg& given) { return (MaskReg&)given; }
template <class Other>
requires(!std::is_base_of_v<reg::Handle, Other>) DEVICESIM_INLINED std::decay_t<Other> AsTensor(const Other& given) {
    return (std::decay_t<Other>)given;
}
}

// A call that has the parameters of one of AscendC::Reg.
#define DEVICESIM_SAME_AS(name, ...)                                   \
    template <class... A> DEVICESIM_BARE void name(A&&... arguments) { \
        using namespace devicesim::c_api;                              \
        AscendC::Reg::__VA_ARGS__(AsTensor(arguments)...);             \
    }
