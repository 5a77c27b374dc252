// Making masks, and computing with them. A mask has one bit for each byte of a register.
#pragma once
#include "registers.h"

namespace devicesim::reg {
consteval uint32_t PatternFor(uint32_t width, AscendC::Reg::MaskPattern pattern) {
    using enum AscendC::Reg::MaskPattern;
    uint32_t all = WIDTH / width, number = uint32_t(pattern);
    if (pattern == ALL || pattern == M3 || pattern == M4) return PatternOf(width, all, pattern == ALL ? 1 : number - 7);
    uint32_t lanes = pattern <= VL4 ? number : pattern <= VL128 ? 1 << (number - 2) : pattern == H ? all / 2 : all / 4;
    return PatternOf(width, pattern == ALLF ? 0 : lanes < all ? lanes : all);
}

// The interpreter keeps each bit in a byte of its own.
consteval uint64_t OnBits(Op op) { return Word({op, 1, TYPE<uint8_t>, TYPE<uint8_t>}); }
consteval uint64_t Bitwise(Op op, int repeat) { return Word({.op = op, .variant = uint8_t(repeat)}); }
}

namespace AscendC::Reg {
template <class T, RegTrait trait = RegTraitNumOne> DEVICESIM_BARE MaskReg UpdateMask(uint32_t& remaining) {
    constexpr uint32_t WIDTH = sizeof(T) / trait.REG_NUM, ALL = reg_::WIDTH / WIDTH,
                       NO_LANES = reg_::PatternOf(WIDTH, 0);
    uint32_t lanes = remaining < ALL ? remaining : ALL;
    devicesim_borrow(&remaining, sizeof remaining);
    remaining -= lanes;
    return MaskReg(NO_LANES | lanes);
}

template <class T, MaskPattern pattern = MaskPattern::ALL, RegTrait trait = RegTraitNumOne>
DEVICESIM_BARE MaskReg CreateMask() {
    return MaskReg(reg_::PatternFor(sizeof(T) / trait.REG_NUM, pattern));
}

// From the register that SetVectorMask sets.
template <class T> DEVICESIM_BARE MaskReg MoveMask() {
    MaskReg mask;
    devicesim_step(reg_::Bitwise(reg_::Op::PRESET_MASK, sizeof(T)), &mask, nullptr, nullptr, nullptr, 0, 0);
    return mask;
}

template <class T = DefaultType, int16_t offset, class U>
DEVICESIM_BARE void MaskGenWithRegTensor(MaskReg& dst, U& src) {
    constexpr int SIZE = sizeof(reg_::Element<U>);
    devicesim_step(reg_::Bitwise(reg_::Op::BITS_TO_MASK, SIZE), &dst, &src, nullptr, nullptr, 0, offset * 32 / SIZE);
}

// Each call has an older name too.
#define DEVICESIM_OF_TWO(Name, OP)                                                                    \
    DEVICESIM_BARE void Name(MaskReg& dst, const MaskReg& a, const MaskReg& b, const MaskReg& mask) { \
        devicesim_step(reg_::OnBits(reg_::Op::OP), &dst, &a, &b, &mask, 0, 0);                        \
    }
#define DEVICESIM_MASK_CALLS(And, Or, Xor, Select, Not, Move, Interleave, DeInterleave, Pack, UnPack)          \
    DEVICESIM_OF_TWO(And, AND)                                                                                 \
    DEVICESIM_OF_TWO(Or, OR)                                                                                   \
    DEVICESIM_OF_TWO(Xor, XOR)                                                                                 \
    DEVICESIM_OF_TWO(Select, SELECT)                                                                           \
    DEVICESIM_BARE void Not(MaskReg& dst, const MaskReg& src, const MaskReg& mask) {                           \
        devicesim_step(reg_::OnBits(reg_::Op::XOR), &dst, &src, &mask, &mask, 0, 0);                           \
    }                                                                                                          \
    DEVICESIM_BARE void Move(MaskReg& dst, const MaskReg& src, const MaskReg& mask) {                          \
        devicesim_step(reg_::OnBits(reg_::Op::MOVE), &dst, &src, nullptr, &mask, 0, 0);                        \
    }                                                                                                          \
    DEVICESIM_BARE void Move(MaskReg& dst, const MaskReg& src) { dst = src; }                                  \
    template <class T> DEVICESIM_BARE void Interleave(MaskReg& low, MaskReg& high, MaskReg& a, MaskReg& b) {   \
        reg_::ShuffleTwo<reg_::Order::INTERLEAVE, sizeof(T)>(&low, &high, &a, &b);                             \
    }                                                                                                          \
    template <class T> DEVICESIM_BARE void DeInterleave(MaskReg& even, MaskReg& odd, MaskReg& a, MaskReg& b) { \
        reg_::ShuffleTwo<reg_::Order::ALTERNATE, sizeof(T)>(&even, &odd, &a, &b);                              \
    }                                                                                                          \
    template <HighLowPart part = HighLowPart::LOWEST> DEVICESIM_BARE void Pack(MaskReg& dst, MaskReg& src) {   \
        devicesim_step(reg_::Shuffle(reg_::Order::PACK, 1, int(part)), &dst, &src, nullptr, nullptr, 0, 0);    \
    }                                                                                                          \
    template <HighLowPart part = HighLowPart::LOWEST> DEVICESIM_BARE void UnPack(MaskReg& dst, MaskReg& src) { \
        devicesim_step(reg_::Shuffle(reg_::Order::SPREAD, 1, int(part)), &dst, &src, nullptr, nullptr, 0, 0);  \
    }
DEVICESIM_MASK_CALLS(And, Or, Xor, Select, Not, Move, Interleave, DeInterleave, Pack, UnPack)
DEVICESIM_MASK_CALLS(MaskAnd, MaskOr, MaskXor, MaskSel, MaskNot, MaskMov, MaskInterleave, MaskDeInterleave, MaskPack,
                     MaskUnPack)
#undef DEVICESIM_MASK_CALLS
#undef DEVICESIM_OF_TWO
}
