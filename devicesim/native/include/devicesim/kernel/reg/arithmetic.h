// The calls that compute each lane from the same lanes of their sources. An older name follows its newer one.
#pragma once
#include "registers.h"

namespace devicesim::reg {
// Shifting by more than the width gives what shifting by the width does.
template <class T, class Given> DEVICESIM_INLINED int64_t Distance(const Given& given) {
    int16_t distance = given;
    return BitsOf<T>(int16_t(distance > 64 ? 64 : distance < -64 ? -64 : distance));
}

// The carry comes in as the destination's old value. A difference adds the complement, and so has 1 for no borrow.
template <bool subtracts, class R>
DEVICESIM_BARE void WithCarry(MaskReg& carry, R& dst, const R& a, const R& b, const MaskReg& in, const MaskReg& mask) {
    Handle sum = in, out = in;
    Emit<CodeFor<R>(Op::CARRY_SUM, 0, subtracts)>(&sum, &a, &b, &mask);
    Emit<CodeFor<R>(Op::CARRY_OUT, 0, subtracts)>(&out, &a, &b, &mask);
    (Handle&)dst = sum, (Handle&)carry = out;
}

// The wider type sets the number of lanes.
template <class To, class From> consteval Code Conversion(Op op, AscendC::Reg::CastTrait trait) {
    using D = Element<To>;
    using S = Element<From>;
    auto inPairs = [](uint8_t type) {
        return type == TYPE<int4x2_t> || type == TYPE<fp4x2_e2m1_t> || type == TYPE<fp4x2_e1m2_t>;
    };
    uint8_t width = inPairs(TYPE<D>) || inPairs(TYPE<S>) ? 4 : sizeof(D) > sizeof(S) ? sizeof(D) : sizeof(S);
    uint8_t layout = int(trait.layoutMode) < 0 || Pair<To> || Pair<From> ? 0 : int(trait.layoutMode);
    uint8_t rounding = trait.roundMode > AscendC::RoundMode::CAST_HYBRID ? 0 : uint8_t(trait.roundMode);
    uint8_t flags = trait.satMode == AscendC::Reg::SatMode::SAT ? SATURATES : 0;
    return {op, width, TYPE<D>, TYPE<S>, flags, layout, Order::SAME, rounding};
}
}

namespace AscendC::Reg {
// clang-format off
#define DEVICESIM_UNARY(Name, OP) \
    template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, reg_::Register U> \
    DEVICESIM_BARE void Name(U& dst, U& src, MaskReg& mask) { \
        reg_::Emit<reg_::CodeFor<U>(reg_::Op::OP, reg_::FlagsOf(mode))>(&dst, &src, reg_::NONE, &mask); \
    }
#define DEVICESIM_BINARY(Name, OP) \
    template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, reg_::Register U> \
    DEVICESIM_BARE void Name(U& dst, U& a, U& b, MaskReg& mask) { \
        reg_::Emit<reg_::CodeFor<U>(reg_::Op::OP, reg_::FlagsOf(mode))>(&dst, &a, &b, &mask); \
    }
#define DEVICESIM_WITH_SCALAR(Name, OP, Convert) \
    template <class T = DefaultType, class Scalar, MaskMergeMode mode = MaskMergeMode::ZEROING, reg_::Register U> \
    DEVICESIM_BARE void Name(U& dst, U& src, Scalar scalar, MaskReg& mask) { \
        reg_::Emit<reg_::CodeFor<U>(reg_::Op::OP, reg_::FlagsOf(mode) | reg_::HAS_SCALAR)>( \
            &dst, &src, reg_::NONE, &mask, reg_::Convert<reg_::Element<U>>(scalar)); \
    }
#define DEVICESIM_SHIFT(Name, OP) \
    template <class = DefaultType, class = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, reg_::Register U, \
              reg_::Register By> \
    DEVICESIM_BARE void Name(U& dst, U& src, By& by, MaskReg& mask) { \
        reg_::Emit<reg_::CodeFor<U>(reg_::Op::OP, reg_::FlagsOf(mode))>(&dst, &src, &by, &mask); \
    }
#define DEVICESIM_CARRY(Name, NameWithCarryIn, subtracts) \
    template <class T = DefaultType, reg_::Register U> \
    DEVICESIM_BARE void Name(MaskReg& carry, U& dst, U& a, U& b, MaskReg& mask) { \
        reg_::WithCarry<subtracts>(carry, dst, a, b, MaskReg(reg_::PatternOf(1, subtracts * reg_::WIDTH)), mask); \
    } \
    template <class T = DefaultType, reg_::Register U> \
    DEVICESIM_BARE void NameWithCarryIn(MaskReg& carry, U& dst, U& a, U& b, MaskReg& carryIn, MaskReg& mask) { \
        reg_::WithCarry<subtracts>(carry, dst, a, b, carryIn, mask); \
    }
#define DEVICESIM_OTHERS(Move, Compares, ExpSub, MulsCast) \
    template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, reg_::Register U> \
    DEVICESIM_BARE void Move(U& dst, U& src, const MaskReg& mask) { \
        reg_::Emit<reg_::CodeFor<U>(reg_::Op::MOVE, reg_::FlagsOf(mode))>(&dst, &src, reg_::NONE, &mask); \
    } \
    template <class T = DefaultType, reg_::Register U> DEVICESIM_BARE void Move(U& dst, U& src) { dst = src; } \
    template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, reg_::Register U, class Scalar> \
    DEVICESIM_BARE void Compares(MaskReg& dst, U& src, Scalar scalar, MaskReg& mask) { \
        reg_::Emit<reg_::CodeFor<U>(reg_::Op::COMPARE, reg_::HAS_SCALAR, int(mode))>( \
            &dst, &src, reg_::NONE, &mask, reg_::BitsOf<reg_::Element<U>>(scalar)); \
    } \
    template <class = DefaultType, class = DefaultType, RegLayout layout = RegLayout::ZERO, \
              MaskMergeMode = MaskMergeMode::ZEROING, reg_::Register To, reg_::Register From> \
    DEVICESIM_BARE void ExpSub(To& dst, From& a, From& b, MaskReg& mask) { \
        reg_::Emit<reg_::Conversion<To, From>(reg_::Op::EXP_SUB, {layout})>(&dst, &a, &b, &mask); \
    } \
    template <class = DefaultType, class = DefaultType, class Scalar, RegLayout layout = RegLayout::ZERO, \
              reg_::Register To, reg_::Register From> \
    DEVICESIM_BARE void MulsCast(To& dst, From& src, Scalar scalar, MaskReg& mask) { \
        From product; \
        Muls(product, src, scalar, mask); \
        Cast<DefaultType, DefaultType, CastTrait{layout, SatMode::NO_SAT, MaskMergeMode::ZEROING, RoundMode::CAST_ROUND}>( \
            dst, product, mask); \
    }

DEVICESIM_UNARY(Abs, ABS) DEVICESIM_UNARY(Neg, NEG) DEVICESIM_UNARY(Not, NOT) DEVICESIM_UNARY(Relu, RELU)
DEVICESIM_UNARY(Exp, EXP) DEVICESIM_UNARY(Sqrt, SQRT)
DEVICESIM_UNARY(Ln, LN) DEVICESIM_UNARY(Log, LN) DEVICESIM_UNARY(Log2, LOG2) DEVICESIM_UNARY(Log10, LOG10)

DEVICESIM_BINARY(Add, ADD) DEVICESIM_BINARY(Sub, SUB) DEVICESIM_BINARY(Mul, MUL) DEVICESIM_BINARY(Div, DIV)
DEVICESIM_BINARY(Max, MAX) DEVICESIM_BINARY(Min, MIN) DEVICESIM_BINARY(Prelu, PRELU) DEVICESIM_BINARY(Select, SELECT)
DEVICESIM_BINARY(And, AND) DEVICESIM_BINARY(Or, OR) DEVICESIM_BINARY(Xor, XOR)
DEVICESIM_BINARY(AbsSub, ABS_SUB) DEVICESIM_BINARY(FusedAbsSub, ABS_SUB)
DEVICESIM_BINARY(MulAddDst, MUL_ADD) DEVICESIM_BINARY(Mula, MUL_ADD)
DEVICESIM_BINARY(MulDstAdd, MUL_DST_ADD) DEVICESIM_BINARY(FusedMulDstAdd, MUL_DST_ADD)

DEVICESIM_WITH_SCALAR(Adds, ADD, BitsOf) DEVICESIM_WITH_SCALAR(Muls, MUL, BitsOf)
DEVICESIM_WITH_SCALAR(Maxs, MAX, BitsOf) DEVICESIM_WITH_SCALAR(Mins, MIN, BitsOf)
DEVICESIM_WITH_SCALAR(LeakyRelu, PRELU, BitsOf) DEVICESIM_WITH_SCALAR(Axpy, MUL_ADD, BitsOf)
DEVICESIM_WITH_SCALAR(ShiftLefts, SHIFT_LEFT, Distance) DEVICESIM_WITH_SCALAR(ShiftRights, SHIFT_RIGHT, Distance)
DEVICESIM_SHIFT(ShiftLeft, SHIFT_LEFT) DEVICESIM_SHIFT(ShiftRight, SHIFT_RIGHT)

DEVICESIM_CARRY(Add, AddC, false) DEVICESIM_CARRY(AddCarryOut, AddCarryOuts, false)
DEVICESIM_CARRY(Sub, SubC, true) DEVICESIM_CARRY(SubCarryOut, SubCarryOuts, true)

template <class = DefaultType, class = DefaultType, CastTrait trait = castTrait, reg_::Register To, reg_::Register From>
DEVICESIM_BARE void Cast(To& dst, From& src, MaskReg& mask) {
    // clang-format on
    constexpr reg_::Code CODE = reg_::Conversion<To, From>(reg_::Op::CAST, trait);
    if constexpr (trait.mrgMode == MaskMergeMode::MERGING) {
        To converted;
        reg_::Emit<CODE>(&converted, &src, reg_::NONE, &mask);
        reg_::Emit<reg_::CodeFor<To>(reg_::Op::MOVE, reg_::MERGES)>(&dst, &converted, reg_::NONE, &mask);
    } else {
        reg_::Emit<CODE>(&dst, &src, reg_::NONE, &mask);
    }
}

DEVICESIM_OTHERS(Move, Compares, ExpSub, MulsCast)
DEVICESIM_OTHERS(Copy, CompareScalar, FusedExpSub, FusedMulsCast)
#undef DEVICESIM_UNARY
#undef DEVICESIM_BINARY
#undef DEVICESIM_WITH_SCALAR
#undef DEVICESIM_SHIFT
#undef DEVICESIM_CARRY
#undef DEVICESIM_OTHERS

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, reg_::Register U>
DEVICESIM_BARE void Compare(MaskReg& dst, U& a, U& b, MaskReg& mask) {
    reg_::Emit<reg_::CodeFor<U>(reg_::Op::COMPARE, 0, int(mode))>(&dst, &a, &b, &mask);
}

template <class T = DefaultType, RoundMode rounding = RoundMode::CAST_NONE, MaskMergeMode mode = MaskMergeMode::ZEROING,
          reg_::Register U>
DEVICESIM_BARE void Truncate(U& dst, U& src, MaskReg& mask) {
    reg_::Emit<reg_::CodeFor<U>(reg_::Op::TRUNCATE, reg_::FlagsOf(mode), int(rounding))>(&dst, &src, reg_::NONE, &mask);
}

template <class T = DefaultType, reg_::Register U>
DEVICESIM_BARE void Mull(U& low, U& high, U& a, U& b, MaskReg& mask) {
    U product;
    reg_::Emit<reg_::CodeFor<U>(reg_::Op::MUL_HIGH, 0, 0)>(&product, &a, &b, &mask);
    reg_::Emit<reg_::CodeFor<U>(reg_::Op::MUL_HIGH, 0, 1)>(&high, &a, &b, &mask);
    low = product;
}

// The modulus of complex numbers.
template <class = DefaultType, class = DefaultType, MaskMergeMode = MaskMergeMode::ZEROING, reg_::Register To,
          reg_::Register From>
requires(sizeof(reg_::Element<From>) == 2 * sizeof(reg_::Element<To>)) DEVICESIM_BARE
    void Abs(To& dst, From& src, MaskReg& mask) {
    From moduli;
    Abs(moduli, src, mask);
    if constexpr (reg_::Pair<From>) (reg_::Handle&)dst = moduli.reg[0];
    else
        devicesim_step(reg_::Shuffle(reg_::Order::PACK, sizeof(reg_::Element<To>)), &dst, &moduli, nullptr, nullptr, 0,
                       0);
}

template <class T = DefaultType, class Scalar, reg_::Register U> DEVICESIM_BARE void Duplicate(U& dst, Scalar scalar) {
    reg_::Emit<reg_::CodeFor<U>(reg_::Op::FILL, reg_::HAS_SCALAR)>(&dst, reg_::NONE, reg_::NONE, nullptr,
                                                                   reg_::BitsOf<reg_::Element<U>>(scalar));
}

template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class Scalar, reg_::Register U>
requires(!reg_::Register<Scalar>) DEVICESIM_BARE void Duplicate(U& dst, Scalar scalar, MaskReg& mask) {
    reg_::Emit<reg_::CodeFor<U>(reg_::Op::FILL, reg_::FlagsOf(mode) | reg_::HAS_SCALAR)>(
        &dst, reg_::NONE, reg_::NONE, &mask, reg_::BitsOf<reg_::Element<U>>(scalar));
}
}
