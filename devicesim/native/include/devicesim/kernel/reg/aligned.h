// Loads and stores at aligned addresses, gathers and scatters, and the barrier that orders them.
#pragma once
#include "masks.h"

namespace devicesim::reg {
using AscendC::Reg::AddrReg, AscendC::Reg::LoadDist, AscendC::Reg::MaskDist, AscendC::Reg::PostLiteral,
    AscendC::Reg::StoreDist;

consteval Code Access(Op op, Order order, int width, int alignment = 32, int half = 0) {
    return {.op = op, .width = uint8_t(width), .variant = uint8_t(half), .order = order, .detail = uint8_t(alignment)};
}

// The name of a mode, and not the pointer's type, gives the size of its elements.
consteval Code LoadCode(LoadDist dist, int half = 0) {
    using enum LoadDist;
    const struct {
        LoadDist dist;
        Order order;
        int width, alignment = 32;
    } modes[] = {
        {DIST_BRC_B8, Order::FIRST, 1, 1},       {DIST_BRC_B16, Order::FIRST, 2, 2},
        {DIST_BRC_B32, Order::FIRST, 4, 4},      {DIST_US_B8, Order::TWICE, 1},
        {DIST_US_B16, Order::TWICE, 2},          {DIST_DS_B8, Order::ALTERNATE, 1},
        {DIST_DS_B16, Order::ALTERNATE, 2},      {DIST_BDINTLV, Order::ALTERNATE, 32},
        {DIST_DINTLV_B8, Order::ALTERNATE, 1},   {DIST_DINTLV_B16, Order::ALTERNATE, 2},
        {DIST_DINTLV_B32, Order::ALTERNATE, 4},  {DIST_UNPACK_B8, Order::SPREAD, 1},
        {DIST_UNPACK_B16, Order::SPREAD, 2},     {DIST_UNPACK_B32, Order::SPREAD, 4},
        {DIST_UNPACK4_B8, Order::SPREAD_4, 1},   {DIST_BLK, Order::BLOCK, 1},
        {DIST_E2B_B16, Order::PER_BLOCK, 2, 16}, {DIST_E2B_B32, Order::PER_BLOCK, 4},
    };
    for (const auto& mode : modes)
        if (mode.dist == dist) return Access(Op::LOAD, mode.order, mode.width, mode.alignment, half);
    return Access(Op::LOAD, Order::SAME, 1);
}

consteval Code StoreCode(StoreDist dist, int size) {
    using enum StoreDist;
    const struct {
        StoreDist dist;
        Order order;
        int width, alignment = 32;
    } modes[] = {
        {DIST_NORM_B8, Order::SAME, 1},
        {DIST_NORM_B16, Order::SAME, 2},
        {DIST_NORM_B32, Order::SAME, size == 8 ? 8 : 4},
        {DIST_FIRST_ELEMENT_B8, Order::FIRST, 1, 1},
        {DIST_FIRST_ELEMENT_B16, Order::FIRST, 2, 2},
        {DIST_FIRST_ELEMENT_B32, Order::FIRST, 4, 4},
        {DIST_PACK_B16, Order::ALTERNATE, 1},
        {DIST_PACK_B32, Order::ALTERNATE, 2},
        {DIST_PACK_B64, Order::ALTERNATE, 4},
        {DIST_PACK4_B32, Order::FOURTH, 1},
        {DIST_INTLV_B8, Order::INTERLEAVE, 1},
        {DIST_INTLV_B16, Order::INTERLEAVE, 2},
        {DIST_INTLV_B32, Order::INTERLEAVE, 4},
    };
    for (const auto& mode : modes)
        if (mode.dist == dist) return Access(Op::STORE, mode.order, mode.width, mode.alignment);
    return Access(Op::STORE, Order::SAME, size);
}

template <LoadDist dist> DEVICESIM_INLINED void LoadTwo(void* even, void* odd, int64_t pointer) {
    devicesim_step(Word(LoadCode(dist, 0)), even, nullptr, nullptr, nullptr, pointer, 0);
    devicesim_step(Word(LoadCode(dist, 1)), odd, nullptr, nullptr, nullptr, pointer, 0);
}

template <LoadDist dist, class R> DEVICESIM_INLINED void LoadAt(R& dst, int64_t pointer) {
    constexpr LoadDist BY_PARTS = sizeof(Element<R>) == 8 ? LoadDist::DIST_DINTLV_B32 : LoadDist::DIST_DINTLV_B16;
    if constexpr (Pair<R>) LoadTwo<BY_PARTS>(dst.reg, dst.reg + 1, pointer);
    else devicesim_step(Word(LoadCode(dist)), &dst, nullptr, nullptr, nullptr, pointer, 0);
}

// In a loop, since one site keeps to one buffer.
template <int width> DEVICESIM_BARE void StoreHalves(int64_t pointer, const Handle* halves, const Handle* masks) {
    for (uint32_t at = 0; at < 2; at++)
        devicesim_step(Word(Access(Op::STORE, Order::SAME, width)), nullptr, halves + at, nullptr,
                       masks ? masks + at : nullptr, uint64_t(pointer) + at * WIDTH, 0);
}

// It ignores the mask.
template <StoreDist dist> DEVICESIM_BARE void StoreTwo(int64_t pointer, const void* even, const void* odd) {
    Handle halves[2];
    ShuffleTwo<Order::INTERLEAVE, StoreCode(dist, 1).width>(halves, halves + 1, even, odd);
    StoreHalves<1>(pointer, halves, nullptr);
}

template <StoreDist dist, class R> DEVICESIM_INLINED void StoreAt(int64_t pointer, const R& src, const MaskReg& mask) {
    constexpr int SIZE = sizeof(Element<R>);
    if constexpr (Pair<R>) StoreHalves<SIZE>(pointer, Halves<SIZE>(&src).half, Halves<SIZE>(&mask).half);
    else devicesim_step(Word(StoreCode(dist, SIZE)), nullptr, &src, nullptr, &mask, pointer, 0);
}

template <MaskDist dist> DEVICESIM_BARE void LoadMaskAt(MaskReg& mask, int64_t pointer) {
    constexpr int BYTES = dist == MaskDist::DIST_US ? 16 : dist == MaskDist::DIST_DS ? 64 : 32;
    Handle bits;
    devicesim_step(Word(Access(Op::LOAD, Order::SAME, 1, BYTES == 16 ? 16 : 32)), &bits, nullptr, nullptr, nullptr,
                   pointer, BYTES);
    devicesim_step(Bitwise(Op::BITS_TO_MASK, 32 / BYTES), &mask, &bits, nullptr, nullptr, 0, 0);
}

template <MaskDist dist> DEVICESIM_BARE void StoreMaskAt(int64_t pointer, const MaskReg& mask) {
    constexpr uint32_t BYTES = dist == MaskDist::DIST_PACK ? 16 : 32, STORED = PatternOf(1, BYTES);
    Handle bits, stored(STORED);
    devicesim_step(Bitwise(Op::MASK_TO_BITS, 32 / BYTES), &bits, &mask, nullptr, nullptr, 0, 0);
    devicesim_step(Word(Access(Op::STORE, Order::SAME, 1, BYTES)), nullptr, &bits, nullptr, &stored, pointer, 0);
}

template <class T> DEVICESIM_INLINED int64_t At(T* pointer, const AddrReg& offset) {
    return uint64_t(pointer) + int32_t(offset.bytes_);
}

// The address of an access with a stride, which moves the pointer afterwards or else the address.
template <PostLiteral post, int unit, class T> DEVICESIM_INLINED int64_t Stride(T*& pointer, int32_t stride) {
    uint64_t before = uint64_t(pointer), after = before + uint64_t(stride) * unit;
    if constexpr (post == PostLiteral::POST_MODE_NORMAL) return after;
    devicesim_borrow((void*)&pointer, sizeof pointer);
    pointer = (T*)after;
    return before;
}

// `from` has the size of an element in memory, and `detail` that of an index.
template <class R, class T, class Index> consteval Code Indexed(Op op) {
    uint8_t width = sizeof(Element<R>) == 1 ? 2 : sizeof(Element<R>), index = sizeof(Element<Index>);
    return {.op = op, .width = width, .from = sizeof(T), .detail = Pair<R> ? width : index};
}

template <Op op, class R, class T, class Index>
DEVICESIM_BARE void ByIndex(R& values, T* base, const Index& index, const MaskReg& mask) {
    constexpr Code CODE = Indexed<R, T, std::conditional_t<Pair<Index>, AscendC::Reg::RegTensor<uint32_t>, Index>>(op);
    const Handle* low = index.reg;  // of a pair, only the low words count
    if constexpr (op == Op::GATHER) Emit<CODE>(&values, NONE, low, &mask, int64_t(base));
    else Emit<CODE>((Handle*)nullptr, &values, low, &mask, int64_t(base));
}

consteval uint8_t Accessors(AscendC::Reg::MemType type) {
    constexpr uint8_t BY_TYPE[] = {
        VECTOR_STORE, VECTOR_LOAD, SCALAR_STORE, SCALAR_LOAD, VECTOR_STORE | VECTOR_LOAD, SCALAR_STORE | SCALAR_LOAD};
    return BY_TYPE[int(type)];
}
}

namespace AscendC::Reg {
template <MemType earlier, MemType later> DEVICESIM_BARE void LocalMemBar() {
    constexpr uint8_t BOTH = reg_::Accessors(earlier) | reg_::Accessors(later) << 4;
    devicesim_step(reg_::Word({.op = reg_::Op::BARRIER, .variant = BOTH}), nullptr, nullptr, nullptr, nullptr, 0, 0);
}

// The outermost loop comes first.
template <class T, class... Inner>
DEVICESIM_BARE AddrReg CreateAddrReg(uint16_t index, uint32_t stride, Inner... inner) {
    AddrReg address = {0, uint32_t(stride * sizeof(T))};
    if constexpr (sizeof...(inner) > 0) address = CreateAddrReg<T>(inner...);
    address.bytes_ += index * stride * sizeof(T);
    return address;
}

// clang-format off
#define DEVICESIM_LOADS(Name) \
    template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, reg_::Register U> \
    DEVICESIM_BARE void Name(U& dst, T* src) { reg_::LoadAt<dist>(dst, int64_t(src)); } \
    template <class T = DefaultType, PostLiteral post, LoadDist dist = LoadDist::DIST_NORM, reg_::Register U> \
    DEVICESIM_BARE void Name(U& dst, T*& src, int32_t stride) { \
        reg_::LoadAt<dist>(dst, reg_::Stride<post, sizeof(T)>(src, stride)); \
    } \
    template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, reg_::Register U> \
    DEVICESIM_BARE void Name(U& dst, T* src, AddrReg offset) { reg_::LoadAt<dist>(dst, reg_::At(src, offset)); } \
    \
    template <class T = DefaultType, LoadDist dist, reg_::Register U> \
    DEVICESIM_BARE void Name(U& even, U& odd, T* src, AddrReg offset = {}) { \
        reg_::LoadTwo<dist>(&even, &odd, reg_::At(src, offset)); \
    } \
    template <class T = DefaultType, PostLiteral post, LoadDist dist, reg_::Register U> \
    DEVICESIM_BARE void Name(U& even, U& odd, T*& src, int32_t stride) { \
        reg_::LoadTwo<dist>(&even, &odd, reg_::Stride<post, sizeof(T)>(src, stride)); \
    } \
    \
    template <class T = DefaultType, DataCopyMode, reg_::Register U> \
    DEVICESIM_BARE void Name(U& dst, T* src, uint32_t blockStride, MaskReg& mask) { \
        devicesim_step(reg_::Word({reg_::Op::LOAD_BLOCKS, sizeof(T)}), &dst, nullptr, nullptr, &mask, int64_t(src), \
                       uint16_t(blockStride)); \
    } \
    template <class T = DefaultType, DataCopyMode mode, PostLiteral post, reg_::Register U> \
    DEVICESIM_BARE void Name(U& dst, T*& src, uint32_t blockStride, uint32_t repeatStride, MaskReg& mask) { \
        Name<T, mode>(dst, (T*)reg_::Stride<post, 32>(src, int16_t(repeatStride)), blockStride, mask); \
    } \
    \
    template <class T, MaskDist dist = MaskDist::DIST_NORM> \
    DEVICESIM_BARE void Name(MaskReg& mask, T* src, AddrReg offset = {}) { \
        reg_::LoadMaskAt<dist>(mask, reg_::At(src, offset)); \
    } \
    template <class T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM> \
    DEVICESIM_BARE void Name(MaskReg& mask, T*& src, int32_t bytes) { \
        reg_::LoadMaskAt<dist>(mask, reg_::Stride<post, 1>(src, bytes)); \
    }

#define DEVICESIM_STORES(Name) \
    template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, reg_::Register U> \
    DEVICESIM_BARE void Name(T* dst, U& src, MaskReg& mask) { reg_::StoreAt<dist>(int64_t(dst), src, mask); } \
    template <class T = DefaultType, PostLiteral post, StoreDist dist = StoreDist::DIST_NORM, reg_::Register U> \
    DEVICESIM_BARE void Name(T*& dst, U& src, int32_t stride, MaskReg& mask) { \
        reg_::StoreAt<dist>(reg_::Stride<post, sizeof(T)>(dst, stride), src, mask); \
    } \
    template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, reg_::Register U> \
    DEVICESIM_BARE void Name(T* dst, U& src, AddrReg offset, MaskReg& mask) { \
        reg_::StoreAt<dist>(reg_::At(dst, offset), src, mask); \
    } \
    \
    template <class T = DefaultType, StoreDist dist, reg_::Register U> \
    DEVICESIM_BARE void Name(T* dst, U& even, U& odd, MaskReg&) { reg_::StoreTwo<dist>(int64_t(dst), &even, &odd); } \
    template <class T = DefaultType, StoreDist dist, reg_::Register U> \
    DEVICESIM_BARE void Name(T* dst, U& even, U& odd, AddrReg offset, MaskReg&) { \
        reg_::StoreTwo<dist>(reg_::At(dst, offset), &even, &odd); \
    } \
    \
    template <class T = DefaultType, DataCopyMode, reg_::Register U> \
    DEVICESIM_BARE void Name(T* dst, U& src, uint32_t blockStride, MaskReg& mask) { \
        devicesim_step(reg_::Word({reg_::Op::STORE_BLOCKS, sizeof(T)}), nullptr, &src, nullptr, &mask, int64_t(dst), \
                       uint16_t(blockStride)); \
    } \
    template <class T = DefaultType, DataCopyMode mode, PostLiteral post, reg_::Register U> \
    DEVICESIM_BARE void Name(T*& dst, U& src, uint32_t blockStride, uint32_t repeatStride, MaskReg& mask) { \
        Name<T, mode>((T*)reg_::Stride<post, 32>(dst, int16_t(repeatStride)), src, blockStride, mask); \
    } \
    \
    template <class T, MaskDist dist = MaskDist::DIST_NORM> \
    DEVICESIM_BARE void Name(T* dst, MaskReg& mask, AddrReg offset = {}) { \
        reg_::StoreMaskAt<dist>(reg_::At(dst, offset), mask); \
    } \
    template <class T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM> \
    DEVICESIM_BARE void Name(T*& dst, MaskReg& mask, int32_t bytes) { \
        reg_::StoreMaskAt<dist>(reg_::Stride<post, 1>(dst, bytes), mask); \
    }

#define DEVICESIM_BY_INDEX(Gather, GatherB, Scatter) \
    template <class = DefaultType, class T, class = DefaultType, reg_::Register U, reg_::Register Index> \
    DEVICESIM_BARE void Gather(U& dst, T* base, Index& index, MaskReg& mask) { \
        reg_::ByIndex<reg_::Op::GATHER>(dst, base, index, mask); \
    } \
    template <class T = DefaultType, reg_::Register U, reg_::Register Index> \
    DEVICESIM_BARE void GatherB(U& dst, T* base, Index& index, MaskReg& mask) { \
        devicesim_step(reg_::Word({reg_::Op::GATHER_BLOCKS}), &dst, nullptr, &index, &mask, int64_t(base), 0); \
    } \
    template <class T = DefaultType, class = DefaultType, reg_::Register U, reg_::Register Index> \
    DEVICESIM_BARE void Scatter(T* base, U& src, Index& index, MaskReg& mask) { \
        reg_::ByIndex<reg_::Op::SCATTER>(src, base, index, mask); \
    }
// clang-format on

DEVICESIM_LOADS(LoadAlign)
DEVICESIM_STORES(StoreAlign)
DEVICESIM_BY_INDEX(Gather, GatherB, Scatter)

// The older names.
DEVICESIM_LOADS(DataCopy)
DEVICESIM_STORES(DataCopy)
DEVICESIM_BY_INDEX(DataCopyGather, DataCopyGatherB, DataCopyScatter)
#undef DEVICESIM_LOADS
#undef DEVICESIM_STORES
#undef DEVICESIM_BY_INDEX
}
