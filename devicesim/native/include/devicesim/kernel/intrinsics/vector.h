// The 910B compiler's own functions for the vector unit, on pointers. All take their mask from the register.
#pragma once
#include "../../isa/compiled_records.h"
#include "../basic/elementwise.h"
#include "../basic/shuffles.h"

namespace devicesim::isa {
template <class T> Operand At(T* pointer) { return AscendC::TensorAt_((std::remove_cv_t<T>*)pointer); }
template <class T> Operand ScalarFor(T*, std::remove_cv_t<T> value) { return Scalar(value); }

// What follows the operands: a repeat count, the block stride of each operand, and then their repeat strides.
inline Form Layout(uint8_t times, uint16_t dstBlock, uint16_t srcBlock, uint16_t dstRepeat, uint16_t srcRepeat,
                   bool = false, bool = false) {
    return Repeats(0, times, {2, {{dstBlock, dstRepeat}, {srcBlock, srcRepeat}}}, false);
}
inline Form PairLayout(uint8_t times, uint8_t dstBlock, uint8_t aBlock, uint8_t bBlock, uint8_t dstRepeat,
                       uint8_t aRepeat, uint8_t bRepeat) {
    return Repeats(0, times, {3, {{dstBlock, dstRepeat}, {aBlock, aRepeat}, {bBlock, bRepeat}}}, false);
}
inline Form OneLayout(uint8_t times, uint16_t block, uint16_t repeat) {
    return Repeats(0, times, StridesOf(block, repeat), false);
}

template <AscendC::RoundMode mode> struct Conversion {
    template <class T, class U, class... L> void operator()(T* dst, U* src, L... layout) const {
        cast(At(dst), At(src), mode, Layout(layout...));
    }
};
}

inline void set_mask_count() { AscendC::SetMaskCount(); }
inline void set_mask_norm() { AscendC::SetMaskNorm(); }
inline void set_vector_mask(uint64_t high, uint64_t low) { devicesim::isa::set_mask_bits(high, low); }
inline void set_deqscale(half scale) { AscendC::SetDeqScale(scale); }
inline int64_t get_rsvd_cnt() { return devicesim::isa::gathered(); }
inline int64_t get_acc_val() { return devicesim::isa::accumulator(); }
inline int64_t get_max_min_cnt() { return devicesim::isa::last_extreme(); }
inline void set_cmpmask(const void* src) { devicesim::isa::set_cmp_mask(devicesim::isa::At((uint8_t*)src)); }
inline void get_cmpmask(void* dst) { devicesim::isa::get_cmp_mask(devicesim::isa::At((uint8_t*)dst)); }

enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

// clang-format off
#define DEVICESIM_CALL(name, parameters, ...) \
    template <class T, class U, class... L> void name parameters { using namespace devicesim::isa; __VA_ARGS__; }
#define DEVICESIM_UNARY(name, operation) \
    DEVICESIM_CALL(name, (T* dst, U* src, L... layout), unary(Operation::operation, At(dst), At(src), Layout(layout...)))
#define DEVICESIM_BINARY(name, operation) DEVICESIM_CALL(name, (T* dst, U* a, const U* b, L... layout), \
    binary(Operation::operation, At(dst), At(a), At(b), PairLayout(layout...)))
#define DEVICESIM_SCALAR(name, operation) DEVICESIM_CALL(name, (T* dst, U* src, std::remove_cv_t<U> value, L... layout), \
    with_scalar(Operation::operation, At(dst), At(src), Scalar(value), Layout(layout...)))
#define DEVICESIM_COMPARE(name, mode) \
    DEVICESIM_CALL(vcmpv_##name, (T* dst, U* a, const U* b, L... layout), \
        compare(At(dst), At(a), At(b), AscendC::CMPMODE::mode, PairLayout(layout...))) \
    DEVICESIM_CALL(vcmpvs_##name, (T* dst, U* a, std::remove_cv_t<U> b, L... layout), \
        compare(At(dst), At(a), Scalar(b), AscendC::CMPMODE::mode, Layout(layout...))) \
    DEVICESIM_CALL(vcmp_##name, (T* a, U* b, L... layout), \
        compare({}, At(a), At(b), AscendC::CMPMODE::mode, PairLayout(layout...)))
#define DEVICESIM_REDUCED T* dst, U* src, uint8_t times, uint16_t dstRepeat, uint16_t srcBlock, uint16_t srcRepeat
#define DEVICESIM_REDUCING At(dst), At(src), OneLayout(times, srcBlock, srcRepeat), dstRepeat
#define DEVICESIM_EXTREME(name, combine) \
    DEVICESIM_CALL(vcg##name, (DEVICESIM_REDUCED), reduce_blocks(Combine::combine, DEVICESIM_REDUCING)) \
    DEVICESIM_CALL(vc##name, (DEVICESIM_REDUCED, Order_t order = VALUE_INDEX), \
        reduce_repeats(Combine::combine, DEVICESIM_REDUCING, AscendC::ReduceOrder(order)))

DEVICESIM_UNARY(vabs, abs) DEVICESIM_UNARY(vexp, exp) DEVICESIM_UNARY(vln, ln) DEVICESIM_UNARY(vnot, bitwise_not)
DEVICESIM_UNARY(vrec, reciprocal) DEVICESIM_UNARY(vrelu, relu) DEVICESIM_UNARY(vrsqrt, rsqrt) DEVICESIM_UNARY(vsqrt, sqrt)
DEVICESIM_BINARY(vadd, add) DEVICESIM_BINARY(vsub, sub) DEVICESIM_BINARY(vmul, mul) DEVICESIM_BINARY(vdiv, div)
DEVICESIM_BINARY(vmax, max) DEVICESIM_BINARY(vmin, min) DEVICESIM_BINARY(vand, bitwise_and) DEVICESIM_BINARY(vor, bitwise_or)
DEVICESIM_BINARY(vaddrelu, add_relu) DEVICESIM_BINARY(vsubrelu, sub_relu) DEVICESIM_BINARY(vmla, mul_add_dst)
DEVICESIM_BINARY(vmadd, fused_mul_add) DEVICESIM_BINARY(vmaddrelu, fused_mul_add_relu)
DEVICESIM_SCALAR(vadds, adds) DEVICESIM_SCALAR(vmuls, muls) DEVICESIM_SCALAR(vmaxs, maxs) DEVICESIM_SCALAR(vmins, mins)
DEVICESIM_SCALAR(vlrelu, leaky_relu) DEVICESIM_SCALAR(vaxpy, axpy) DEVICESIM_SCALAR(vshl, shift_left)
DEVICESIM_COMPARE(lt, LT) DEVICESIM_COMPARE(gt, GT) DEVICESIM_COMPARE(eq, EQ)
DEVICESIM_COMPARE(le, LE) DEVICESIM_COMPARE(ge, GE) DEVICESIM_COMPARE(ne, NE)
DEVICESIM_EXTREME(max, MAX) DEVICESIM_EXTREME(min, MIN)

DEVICESIM_CALL(vshr, (T* dst, U* src, int32_t bits, uint8_t times, uint16_t a, uint16_t b, uint16_t c, uint16_t d, bool rounds = false),
    if (rounds) shift_right_rounded(At(dst), At(src), ScalarFor(src, bits), Layout(times, a, b, c, d));
    else with_scalar(Operation::shift_right, At(dst), At(src), ScalarFor(src, bits), Layout(times, a, b, c, d)))
DEVICESIM_CALL(vcopy, (T* dst, U* src, L... layout), copy_lanes(At(dst), At(src), Layout(layout...)))
DEVICESIM_CALL(vector_dup, (T* dst, U value, uint8_t times, uint16_t block, uint16_t, uint16_t repeat, uint16_t),
    duplicate(At(dst), ScalarFor(dst, value), OneLayout(times, block, repeat)))
DEVICESIM_CALL(vcpadd, (DEVICESIM_REDUCED), reduce_pairs(DEVICESIM_REDUCING))
DEVICESIM_CALL(vcgadd, (DEVICESIM_REDUCED), reduce_blocks(Combine::SUM, DEVICESIM_REDUCING))
DEVICESIM_CALL(vcadd, (DEVICESIM_REDUCED, bool accumulates = false),
    if (accumulates) lack(devicesim_text("vcadd into the accumulator"));
    reduce_repeats(Combine::SUM, DEVICESIM_REDUCING, AscendC::ReduceOrder::ORDER_ONLY_VALUE))
DEVICESIM_CALL(vbrcb, (T* dst, U* src, uint16_t block, uint16_t repeat, uint8_t times), brcb(At(dst), At(src), times, block, repeat))
DEVICESIM_CALL(vtranspose, (T* dst, U* src), transpose(At(dst), At(src), {}, {}))
DEVICESIM_CALL(vgather, (T* dst, U* offsets, uint32_t base, uint16_t repeat, uint8_t times),
    gather(At(dst), At((T*)uintptr_t(base & ~31)), At(offsets), base & 31, OneLayout(times, 1, repeat)))
DEVICESIM_CALL(vsel, (T* dst, U* a, const void* b, uint8_t times, uint8_t s0, uint8_t s1, uint8_t s2, uint8_t s3, uint8_t s4, uint8_t s5, uint8_t mode = 0),
    Form form = PairLayout(times, s0, s1, s2, s3, s4, s5);
    if (mode == 1) select(At(dst), At((uint8_t*)b), At(a), {}, AscendC::SELMODE(mode), form);
    else select(At(dst), {}, At(a), At((U*)b), AscendC::SELMODE(mode), form))
DEVICESIM_CALL(vreducev2, (T* dst, U* src, const void* bits, uint16_t times, uint8_t block, uint8_t pattern, uint16_t repeat, uint8_t bitsRepeat),
    gather_by_register(At(dst), At(src), pattern ? Operand{} : At((U*)bits), pattern, {block, times, repeat, bitsRepeat}))

// A conversion's types are those of its pointers, and the last letter of its name is how it rounds.
#define DEVICESIM_CONVERSION(name, mode) constexpr devicesim::isa::Conversion<AscendC::RoundMode::mode> vconv_##name;
#define DEVICESIM_EXACT(name) DEVICESIM_CONVERSION(name, CAST_NONE)
#define DEVICESIM_ROUNDED(name) DEVICESIM_CONVERSION(name##r, CAST_RINT) DEVICESIM_CONVERSION(name##f, CAST_FLOOR) \
    DEVICESIM_CONVERSION(name##c, CAST_CEIL) DEVICESIM_CONVERSION(name##a, CAST_ROUND) DEVICESIM_CONVERSION(name##z, CAST_TRUNC)
DEVICESIM_EXACT(bf162f32) DEVICESIM_EXACT(f162f32) DEVICESIM_EXACT(f162s8) DEVICESIM_EXACT(f162u8) DEVICESIM_EXACT(f322f16)
DEVICESIM_EXACT(s162f16) DEVICESIM_EXACT(s162f32) DEVICESIM_EXACT(s322f32) DEVICESIM_EXACT(s322s16) DEVICESIM_EXACT(s322s64)
DEVICESIM_EXACT(s642s32) DEVICESIM_EXACT(s82f16) DEVICESIM_EXACT(u82f16) DEVICESIM_EXACT(deq) DEVICESIM_CONVERSION(f322f16o, CAST_ODD)
DEVICESIM_ROUNDED(bf162s32) DEVICESIM_ROUNDED(f162s16) DEVICESIM_ROUNDED(f162s32) DEVICESIM_ROUNDED(f162s8)
DEVICESIM_ROUNDED(f162u8) DEVICESIM_ROUNDED(f322bf16) DEVICESIM_ROUNDED(f322f16) DEVICESIM_ROUNDED(f322f32)
DEVICESIM_ROUNDED(f322s16) DEVICESIM_ROUNDED(f322s32) DEVICESIM_ROUNDED(f322s64) DEVICESIM_ROUNDED(s162f16)
DEVICESIM_ROUNDED(s322f32) DEVICESIM_ROUNDED(s642f32)
// clang-format on

#undef DEVICESIM_CALL
#undef DEVICESIM_UNARY
#undef DEVICESIM_BINARY
#undef DEVICESIM_SCALAR
#undef DEVICESIM_COMPARE
#undef DEVICESIM_REDUCED
#undef DEVICESIM_REDUCING
#undef DEVICESIM_EXTREME
#undef DEVICESIM_CONVERSION
#undef DEVICESIM_EXACT
#undef DEVICESIM_ROUNDED
