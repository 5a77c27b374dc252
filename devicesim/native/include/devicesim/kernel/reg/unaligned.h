// Loads and stores at any address. An unaligned register holds the part that lies in a block shared with the next.
#pragma once
#include "aligned.h"
#include "control.h"

namespace devicesim::reg {
using AscendC::Reg::UnalignReg;

consteval uint64_t UnalignedLoad(int size, uint8_t flags) {
    return Word({.op = Op::LOAD, .flags = uint8_t(UNALIGNED | flags), .detail = uint8_t(size)});
}

// It then holds the block that the next load is expected to start in, `stride` bytes on.
template <int size> DEVICESIM_BARE void LoadThrough(void* dst, UnalignReg& held, uint64_t pointer, uint64_t stride) {
    bool stale = pointer % 32 && held.block_ != pointer / 32;
    devicesim_step(stale ? UnalignedLoad(size, STALE_HEAD) : UnalignedLoad(size, 0), dst, nullptr, nullptr, nullptr,
                   pointer, 0);
    held.block_ = (pointer + stride) / 32;
}

template <int size>
DEVICESIM_INLINED void StoreThrough(UnalignReg& held, const void* src, int64_t pointer, uint64_t bytes) {
    devicesim_step(Word(Access(Op::STORE_UNALIGNED, Order::SAME, size, size)), &held, src, nullptr, nullptr, pointer,
                   bytes);
}

// With the address at which the last store has stopped, if the call has one.
template <bool addressed> DEVICESIM_INLINED void Flush(UnalignReg& held, int64_t pointer) {
    devicesim_step(Word({.op = Op::FLUSH, .variant = addressed}), &held, nullptr, nullptr, nullptr, pointer, 0);
}

template <class R, class T> DEVICESIM_BARE void LoadAndAdvance(R& dst, UnalignReg& held, T*& src, uint32_t stride) {
    constexpr uint32_t SIZE = sizeof(T), LANES = WIDTH / SIZE, ALIGNMENT = SIZE < 4 ? SIZE : 4;
    if constexpr (Pair<R>) {
        Halves<SIZE> halves;
        uint32_t first = stride < LANES ? stride : LANES;
        LoadThrough<SIZE / 2>(halves.half, held, uint64_t(src), first * SIZE);
        LoadThrough<SIZE / 2>(halves.half + 1, held, uint64_t(src + first), (stride - first) * SIZE);
        halves.Into(&dst);
    } else {
        LoadThrough<ALIGNMENT>(&dst, held, uint64_t(src), uint64_t(int32_t(stride)) * SIZE);
    }
    devicesim_borrow((void*)&src, sizeof src);
    src += int32_t(stride);
}

template <class R, class T>
DEVICESIM_BARE void StoreAndAdvance(T*& dst, const R& src, UnalignReg& held, uint32_t count) {
    constexpr uint32_t SIZE = sizeof(T), LANES = WIDTH / SIZE, ALIGNMENT = SIZE < 4 ? SIZE : 4;
    if constexpr (Pair<R>) {
        Halves<SIZE> halves(&src);
        uint32_t first = count < LANES ? count : LANES;
        for (uint32_t at = 0; at < 2; at++)
            StoreThrough<ALIGNMENT>(held, halves.half + at, int64_t(dst + at * first),
                                    (at ? count - first : first) * SIZE);
    } else {
        StoreThrough<ALIGNMENT>(held, &src, int64_t(dst), uint64_t(count) * SIZE);
    }
    devicesim_borrow((void*)&dst, sizeof dst);
    dst += count;
}
}

namespace AscendC::Reg {
// clang-format off
#define DEVICESIM_UNALIGNED(LoadUnAlignPre, LoadUnAlign, StoreUnAlign, StoreUnAlignPost) \
    template <class T> DEVICESIM_BARE void LoadUnAlignPre(UnalignReg& held, T* src, const AddrReg& offset = {}) { \
        held.block_ = uint64_t(reg_::At(src, offset)) / 32; \
    } \
    template <class T = DefaultType, reg_::Register U> DEVICESIM_BARE void LoadUnAlign(U& dst, UnalignReg& held, T* src) { \
        reg_::LoadAndAdvance(dst, held, src, U::REG_NUM * reg_::WIDTH / sizeof(T)); \
    } \
    template <class T = DefaultType, PostLiteral = PostLiteral::POST_MODE_UPDATE, reg_::Register U> \
    DEVICESIM_BARE void LoadUnAlign(U& dst, UnalignReg& held, T*& src, uint32_t stride) { \
        reg_::LoadAndAdvance(dst, held, src, stride); \
    } \
    template <class T = DefaultType, reg_::Register U> \
    DEVICESIM_BARE void LoadUnAlign(U& dst, UnalignReg& held, T*& src, AddrReg& offset, uint32_t) { \
        T* start = (T*)reg_::At(src, offset); \
        reg_::LoadAndAdvance(dst, held, start, offset.step_ / sizeof(T)); \
    } \
    \
    template <class T = DefaultType, PostLiteral = PostLiteral::POST_MODE_UPDATE, reg_::Register U> \
    DEVICESIM_BARE void StoreUnAlign(T*& dst, U& src, UnalignReg& held, uint32_t count) { \
        reg_::StoreAndAdvance(dst, src, held, count); \
    } \
    template <class T, PostLiteral post = PostLiteral::POST_MODE_UPDATE> \
    DEVICESIM_BARE void StoreUnAlignPost(T*& dst, UnalignReg& held, int32_t stride) { \
        reg_::Flush<true>(held, reg_::Stride<post, sizeof(T)>(dst, stride)); \
    } \
    template <class T = DefaultType, PostLiteral = PostLiteral::POST_MODE_UPDATE, reg_::Register U> \
    DEVICESIM_BARE void StoreUnAlign(T*& dst, U& src, UnalignReg& held, AddrReg& offset) { \
        T* start = (T*)reg_::At(dst, offset); \
        reg_::StoreAndAdvance(start, src, held, offset.step_ / sizeof(T)); \
    } \
    template <class T> DEVICESIM_BARE void StoreUnAlignPost(T*& dst, UnalignReg& held, AddrReg&) { \
        reg_::Flush<false>(held, int64_t(dst)); \
    } \
    template <class T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, reg_::Register U> \
    DEVICESIM_BARE void StoreUnAlign(T* base, U& src, UnalignReg& held) { \
        devicesim_step(reg_::Word(reg_::Access(reg_::Op::STORE_SQUEEZED, reg_::Order::SAME, 1, 1, int(post))), &held, \
                       &src, nullptr, nullptr, int64_t(base), 0); \
    } \
    template <class T> DEVICESIM_BARE void StoreUnAlignPost(T* base, UnalignReg& held) { \
        reg_::Flush<false>(held, int64_t(base)); \
    } \
    template <class T> DEVICESIM_BARE void StoreUnAlign(T*& dst, MaskReg& mask, UnalignReg& held) { \
        RegTensor<T> bits; \
        devicesim_step(reg_::Bitwise(reg_::Op::MASK_TO_BITS, sizeof(T)), &bits, &mask, nullptr, nullptr, 0, 0); \
        reg_::StoreAndAdvance(dst, bits, held, 32 / sizeof(T) / sizeof(T)); \
    }
// clang-format on
DEVICESIM_UNALIGNED(LoadUnAlignPre, LoadUnAlign, StoreUnAlign, StoreUnAlignPost)
DEVICESIM_UNALIGNED(DataCopyUnAlignPre, DataCopyUnAlign, DataCopyUnAlign, DataCopyUnAlignPost)
#undef DEVICESIM_UNALIGNED

template <class T = DefaultType, reg_::Register U> DEVICESIM_BARE void Load(U& dst, T* src) {
    UnalignReg held;
    LoadUnAlignPre(held, src);
    LoadUnAlign(dst, held, src);
}

template <class T = DefaultType, reg_::Register U>
DEVICESIM_BARE void Store(T* dst, U& src, uint32_t count = reg_::WIDTH / sizeof(T)) {
    UnalignReg held;
    StoreUnAlign(dst, src, held, count);
    StoreUnAlignPost(dst, held, 0);
}

template <SpecialPurposeReg> DEVICESIM_BARE void ClearSpr() {
    devicesim_step(reg_::Word({reg_::Op::CLEAR_SQUEEZED}), nullptr, nullptr, nullptr, nullptr, 0, 0);
}
}
