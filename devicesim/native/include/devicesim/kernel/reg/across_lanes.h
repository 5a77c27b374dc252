// The calls in which lanes move or are combined. An older name follows its newer one.
#pragma once
#include "arithmetic.h"

namespace devicesim::reg {
// Each group of `bytes` gives one lane. With 0 the group is the whole register.
template <class To, class From> consteval Code Reduction(AscendC::ReduceType type, int bytes) {
    return {Op::REDUCE,    sizeof(Element<From>), TYPE<Element<To>>, TYPE<Element<From>>, Pair<From> ? IN_HALVES : 0,
            uint8_t(type), Order::SAME,           uint8_t(bytes)};
}

template <AscendC::ReduceType type, int bytes, class To, class From>
DEVICESIM_INLINED void ReduceGroups(To& dst, const From& src, const MaskReg& mask) {
    if constexpr (Pair<From>) {
        Halves<8> halves(&src), result;
        devicesim_step(Word(Reduction<To, From>(type, bytes)), result.half, halves.half, halves.half + 1, &mask, 0, 0);
        result.half[1].id = PatternOf(1, 0);
        result.Into(&dst);
    } else {
        devicesim_step(Word(Reduction<To, From>(type, bytes)), &dst, &src, nullptr, &mask, 0, 0);
    }
}

template <Order order, class R> DEVICESIM_BARE void ShuffleEach(R& low, R& high, const R& a, const R& b) {
    for (uint32_t at = 0; at < R::REG_NUM; at++)
        ShuffleTwo<order, sizeof(Element<R>) / R::REG_NUM>(low.reg + at, high.reg + at, a.reg + at, b.reg + at);
}
}

namespace AscendC::Reg {
template <ReduceType type = ReduceType::SUM, class = DefaultType, class = DefaultType,
          MaskMergeMode = MaskMergeMode::ZEROING, reg_::Register To, reg_::Register From>
DEVICESIM_BARE void Reduce(To& dst, const From& src, const MaskReg& mask) {
    reg_::ReduceGroups<type, 0>(dst, src, mask);
}
template <class = DefaultType, class = DefaultType, MaskMergeMode = MaskMergeMode::ZEROING, reg_::Register To,
          reg_::Register From>
DEVICESIM_BARE void ReduceSum(To& dst, const From& src, const MaskReg& mask) {
    reg_::ReduceGroups<ReduceType::SUM, 0>(dst, src, mask);
}

template <ReduceType type = ReduceType::SUM, class = DefaultType, class = DefaultType,
          MaskMergeMode = MaskMergeMode::ZEROING, reg_::Register To, reg_::Register From>
DEVICESIM_BARE void ReduceDataBlock(To& dst, const From& src, const MaskReg& mask) {
    reg_::ReduceGroups<type, 32>(dst, src, mask);
}
template <ReduceType type, class T, MaskMergeMode, reg_::Register U>
DEVICESIM_BARE void ReduceDataBlock(U& dst, const U& src, const MaskReg& mask) {
    reg_::ReduceGroups<type, 32>(dst, src, mask);
}

template <PairReduce = PairReduce::SUM, class = DefaultType, MaskMergeMode = MaskMergeMode::ZEROING, reg_::Register U>
DEVICESIM_BARE void PairReduceElem(U& dst, const U& src, const MaskReg& mask) {
    reg_::ReduceGroups<ReduceType::SUM, 2 * sizeof(reg_::Element<U>)>(dst, src, mask);
}

// clang-format off
#define DEVICESIM_REDUCTION(Name, TYPE, bytes) \
    template <class = DefaultType, MaskMergeMode = MaskMergeMode::ZEROING, reg_::Register U> \
    DEVICESIM_BARE void Name(U& dst, const U& src, const MaskReg& mask) { \
        reg_::ReduceGroups<ReduceType::TYPE, bytes>(dst, src, mask); \
    }
#define DEVICESIM_SQUEEZES(Squeeze, Unsqueeze) \
    template <class T = DefaultType, GatherMaskMode mode = GatherMaskMode::NO_STORE_REG, reg_::Register U> \
    DEVICESIM_BARE void Squeeze(U& dst, U& src, MaskReg& mask) { \
        reg_::Emit<reg_::CodeFor<U>(reg_::Op::SQUEEZE, 0, int(mode))>(&dst, &src, reg_::NONE, &mask); \
    } \
    template <class T = DefaultType, reg_::Register U> DEVICESIM_BARE void Unsqueeze(U& dst, MaskReg& mask) { \
        reg_::Emit<reg_::CodeFor<U>(reg_::Op::UNSQUEEZE)>(&dst, reg_::NONE, reg_::NONE, &mask); \
    }
// clang-format on
DEVICESIM_REDUCTION(ReduceMax, MAX, 0)
DEVICESIM_REDUCTION(ReduceMin, MIN, 0)
DEVICESIM_REDUCTION(ReduceSumWithDataBlock, SUM, 32)
DEVICESIM_REDUCTION(ReduceMaxWithDataBlock, MAX, 32)
DEVICESIM_REDUCTION(ReduceMinWithDataBlock, MIN, 32)
DEVICESIM_REDUCTION(PairReduceSum, SUM, 2 * sizeof(reg_::Element<U>))
DEVICESIM_SQUEEZES(Squeeze, Unsqueeze)
DEVICESIM_SQUEEZES(GatherMask, PrefixSum)
#undef DEVICESIM_REDUCTION
#undef DEVICESIM_SQUEEZES

// The first or the last lane, into all that are selected.
template <class T = DefaultType, HighLowPart lane = HighLowPart::LOWEST, MaskMergeMode mode = MaskMergeMode::ZEROING,
          reg_::Register U>
DEVICESIM_BARE void Duplicate(U& dst, U& src, MaskReg& mask) {
    constexpr reg_::Code CODE = {
        .op = reg_::Op::BROADCAST, .width = sizeof(reg_::Element<U>) / U::REG_NUM, .variant = int(lane)};
    U spread;
    for (uint32_t at = 0; at < U::REG_NUM; at++)
        devicesim_step(reg_::Word(CODE), spread.reg + at, src.reg + at, nullptr, nullptr, 0, 0);
    Move<T, mode>(dst, spread, mask);
}

// The scalar is the lowest value in either order. The toolkit counts 64-bit values down as a pair even in one register.
template <class T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, class Scalar, reg_::Register U>
DEVICESIM_BARE void Arange(U& dst, Scalar scalar) {
    using Element = reg_::Element<U>;
    constexpr bool DOWN = order == IndexOrder::DECREASE_ORDER;
    constexpr uint64_t CODE = reg_::Word(reg_::CodeFor<U>(reg_::Op::ARANGE, reg_::HAS_SCALAR, DOWN));
    int64_t bits = reg_::BitsOf<Element>(scalar);
    if constexpr (reg_::Pair<U>) {
        reg_::Halves<8> halves;
        for (uint32_t at = 0; at < 2; at++)
            devicesim_step(CODE, halves.half + at, nullptr, nullptr, nullptr, bits, at != DOWN ? 32 : 0);
        halves.Into(&dst);
    } else {
        devicesim_step(CODE, &dst, nullptr, nullptr, nullptr, bits, DOWN && sizeof(Element) == 8 ? 32 : 0);
    }
}

template <class T = DefaultType, reg_::Register U> DEVICESIM_BARE void Interleave(U& low, U& high, U& a, U& b) {
    reg_::ShuffleEach<reg_::Order::INTERLEAVE>(low, high, a, b);
}
template <class T = DefaultType, reg_::Register U> DEVICESIM_BARE void DeInterleave(U& even, U& odd, U& a, U& b) {
    reg_::ShuffleEach<reg_::Order::ALTERNATE>(even, odd, a, b);
}

template <class = DefaultType, class = DefaultType, HighLowPart part = HighLowPart::LOWEST, reg_::Register To,
          reg_::Register From>
DEVICESIM_BARE void Pack(To& dst, From& src) {
    constexpr uint64_t CODE = reg_::Shuffle(reg_::Order::PACK, sizeof(reg_::Element<To>), int(part));
    if constexpr (reg_::Pair<From>) (reg_::Handle&)dst = src.reg[0];
    else devicesim_step(CODE, &dst, &src, nullptr, nullptr, 0, 0);
}

template <class = DefaultType, class = DefaultType, HighLowPart part = HighLowPart::LOWEST, reg_::Register To,
          reg_::Register From>
DEVICESIM_BARE void UnPack(To& dst, From& src) {
    using Narrow = reg_::Element<From>;
    constexpr uint8_t FLAGS = std::is_signed_v<Narrow> ? reg_::SIGNED : 0;
    if constexpr (reg_::Pair<To>) {
        reg_::Halves<8> halves;
        devicesim_step(reg_::Shuffle(reg_::Order::SPREAD, 4, 0, FLAGS), halves.half, &src, nullptr, nullptr, 0, 0);
        devicesim_step(reg_::Shuffle(reg_::Order::SPREAD, 4, 1, FLAGS), halves.half + 1, &src, nullptr, nullptr, 0, 0);
        halves.Into(&dst);
    } else {
        devicesim_step(reg_::Shuffle(reg_::Order::SPREAD, sizeof(Narrow), int(part), FLAGS), &dst, &src, nullptr,
                       nullptr, 0, 0);
    }
}

// From a register's own lanes.
template <class = DefaultType, class = DefaultType, reg_::Register U, reg_::Register Index>
DEVICESIM_BARE void Gather(U& dst, U& src, Index& index) {
    reg_::Emit<reg_::CodeFor<U>(reg_::Op::LOOK_UP)>(&dst, &src, &index, nullptr);
}

template <class = DefaultType, class = DefaultType, HistogramsBinType bins, HistogramsType type, reg_::Register From,
          reg_::Register To>
DEVICESIM_BARE void Histograms(To& dst, From& src, MaskReg& mask) {
    constexpr reg_::Code CODE = {.op = reg_::Op::HISTOGRAM, .variant = int(bins), .detail = int(type)};
    reg_::Emit<CODE>(&dst, &src, reg_::NONE, &mask);
}
}
