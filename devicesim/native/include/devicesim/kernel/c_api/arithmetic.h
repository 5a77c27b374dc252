// The C API's calls on registers and masks.
#pragma once
#include "registers.h"

// clang-format off
#define DEVICESIM_COMPARISON(name, MODE) \
    DEVICESIM_SAME_AS(name, Compare<DefaultType, CMPMODE::MODE>) \
    DEVICESIM_SAME_AS(name##_scalar, Compares<DefaultType, CMPMODE::MODE>)
#define DEVICESIM_REDUCTION(name, TYPE) \
    template <class T, class U> \
    DEVICESIM_BARE void name(devicesim::reg::Vector<T>& dst, const devicesim::reg::Vector<U>& src, const vector_bool& mask) { \
        using namespace devicesim::c_api; \
        Reduce<ReduceType::TYPE>(AsTensor(dst), AsTensor(src), mask); \
    } \
    DEVICESIM_SAME_AS(name##_datablock, ReduceDataBlock<ReduceType::TYPE>)
#define DEVICESIM_HISTOGRAM(name, BIN, TYPE) \
    DEVICESIM_SAME_AS(name, Histograms<DefaultType, DefaultType, HistogramsBinType::BIN, HistogramsType::TYPE>)
#define DEVICESIM_HALF(name, Name, PART) \
    DEVICESIM_BARE void name(vector_bool& dst, vector_bool src) { AscendC::Reg::Name<AscendC::Reg::HighLowPart::PART>(dst, src); } \
    template <class T, class U> DEVICESIM_BARE void name(devicesim::reg::Vector<T>& dst, const devicesim::reg::Vector<U>& src) { \
        using namespace devicesim::c_api; \
        Name<T, U, HighLowPart::PART>(AsTensor(dst), AsTensor(src)); \
    }
#define DEVICESIM_MASKS(bits) \
    DEVICESIM_BARE vector_bool asc_update_mask_b##bits(uint32_t& remaining) { return plt_b##bits(remaining, POST_UPDATE); } \
    template <class Pattern> DEVICESIM_BARE vector_bool asc_create_mask_b##bits(Pattern pattern) { return pset_b##bits(pattern); } \
    DEVICESIM_SAME_AS(asc_intlv_b##bits, Interleave<uint##bits##_t>) \
    DEVICESIM_SAME_AS(asc_deintlv_b##bits, DeInterleave<uint##bits##_t>)

DEVICESIM_SAME_AS(asc_abs, Abs) DEVICESIM_SAME_AS(asc_neg, Neg) DEVICESIM_SAME_AS(asc_not, Not)
DEVICESIM_SAME_AS(asc_relu, Relu) DEVICESIM_SAME_AS(asc_exp, Exp) DEVICESIM_SAME_AS(asc_ln, Ln)
DEVICESIM_SAME_AS(asc_sqrt, Sqrt) DEVICESIM_SAME_AS(asc_add, Add) DEVICESIM_SAME_AS(asc_sub, Sub)
DEVICESIM_SAME_AS(asc_addc, AddC) DEVICESIM_SAME_AS(asc_subc, SubC) DEVICESIM_SAME_AS(asc_mul, Mul)
DEVICESIM_SAME_AS(asc_mull, Mull) DEVICESIM_SAME_AS(asc_div, Div) DEVICESIM_SAME_AS(asc_max, Max)
DEVICESIM_SAME_AS(asc_min, Min) DEVICESIM_SAME_AS(asc_and, And) DEVICESIM_SAME_AS(asc_or, Or)
DEVICESIM_SAME_AS(asc_xor, Xor) DEVICESIM_SAME_AS(asc_select, Select) DEVICESIM_SAME_AS(asc_prelu, Prelu)
DEVICESIM_SAME_AS(asc_abs_sub, AbsSub) DEVICESIM_SAME_AS(asc_madd, MulDstAdd) DEVICESIM_SAME_AS(asc_axpy, Axpy)
DEVICESIM_SAME_AS(asc_shiftleft, ShiftLeft) DEVICESIM_SAME_AS(asc_shiftright, ShiftRight)
DEVICESIM_SAME_AS(asc_add_scalar, Adds) DEVICESIM_SAME_AS(asc_mul_scalar, Muls) DEVICESIM_SAME_AS(asc_max_scalar, Maxs)
DEVICESIM_SAME_AS(asc_min_scalar, Mins) DEVICESIM_SAME_AS(asc_leakyrelu, LeakyRelu)
DEVICESIM_SAME_AS(asc_shiftleft_scalar, ShiftLefts) DEVICESIM_SAME_AS(asc_shiftright_scalar, ShiftRights)
DEVICESIM_SAME_AS(asc_exp_sub, ExpSub) DEVICESIM_SAME_AS(asc_exp_sub_v2, ExpSub<DefaultType, DefaultType, RegLayout::ONE>)
DEVICESIM_SAME_AS(asc_muls, MulsCast) DEVICESIM_SAME_AS(asc_muls_v2, MulsCast<DefaultType, DefaultType, float, RegLayout::ONE>)

DEVICESIM_COMPARISON(asc_eq, EQ) DEVICESIM_COMPARISON(asc_ne, NE) DEVICESIM_COMPARISON(asc_lt, LT)
DEVICESIM_COMPARISON(asc_le, LE) DEVICESIM_COMPARISON(asc_gt, GT) DEVICESIM_COMPARISON(asc_ge, GE)

DEVICESIM_SAME_AS(asc_copy, Move) DEVICESIM_SAME_AS(asc_duplicate, Duplicate) DEVICESIM_SAME_AS(asc_duplicate_scalar, Duplicate)
DEVICESIM_SAME_AS(asc_arange, Arange) DEVICESIM_SAME_AS(asc_arange_descend, Arange<DefaultType, IndexOrder::DECREASE_ORDER>)
DEVICESIM_SAME_AS(asc_intlv, Interleave) DEVICESIM_SAME_AS(asc_deintlv, DeInterleave)
DEVICESIM_SAME_AS(asc_squeeze, Squeeze) DEVICESIM_SAME_AS(asc_unsqueeze, Unsqueeze)
DEVICESIM_SAME_AS(asc_squeeze_with_status, Squeeze<DefaultType, GatherMaskMode::STORE_REG>)
DEVICESIM_SAME_AS(asc_squeeze_v2, Squeeze<DefaultType, GatherMaskMode::STORE_REG>)
DEVICESIM_HALF(asc_pack, Pack, LOWEST) DEVICESIM_HALF(asc_pack_v2, Pack, HIGHEST)
DEVICESIM_HALF(asc_unpack_lower, UnPack, LOWEST) DEVICESIM_HALF(asc_unpack_upper, UnPack, HIGHEST)

DEVICESIM_REDUCTION(asc_reduce_sum, SUM) DEVICESIM_SAME_AS(asc_pair_reduce_sum, PairReduceElem)
DEVICESIM_REDUCTION(asc_reduce_max, MAX) DEVICESIM_REDUCTION(asc_reduce_min, MIN)
DEVICESIM_HISTOGRAM(asc_frequency_histogram_bin0, BIN0, FREQUENCY) DEVICESIM_HISTOGRAM(asc_frequency_histogram_bin1, BIN1, FREQUENCY)
DEVICESIM_HISTOGRAM(asc_cumulative_histogram_bin0, BIN0, ACCUMULATE) DEVICESIM_HISTOGRAM(asc_cumulative_histogram_bin1, BIN1, ACCUMULATE)

DEVICESIM_MASKS(8) DEVICESIM_MASKS(16) DEVICESIM_MASKS(32)
#undef DEVICESIM_COMPARISON
#undef DEVICESIM_REDUCTION
#undef DEVICESIM_HISTOGRAM
#undef DEVICESIM_HALF
#undef DEVICESIM_MASKS

DEVICESIM_BARE vector_bool asc_get_mask_spr_b16() { return AscendC::Reg::MoveMask<uint16_t>(); }
// clang-format on
DEVICESIM_BARE vector_bool asc_get_mask_spr_b32() { return AscendC::Reg::MoveMask<uint32_t>(); }
DEVICESIM_BARE void asc_clear_ar_spr() { AscendC::Reg::ClearSpr<AscendC::SpecialPurposeReg::AR>(); }
