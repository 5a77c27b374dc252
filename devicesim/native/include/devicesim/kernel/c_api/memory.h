// The C API's loads and stores. An offset counts elements, or for a mask bytes.
#pragma once
#include "registers.h"

namespace devicesim::c_api {
// The modes are those for elements of 1, 2, 4 and 8 bytes. The last stands for any wider ones.
template <class T, auto... modes> consteval auto ModeFor() {
    constexpr std::common_type_t<decltype(modes)...> ALL[] = {modes...};
    constexpr unsigned PLACE = __builtin_ctz(sizeof(T));
    return ALL[PLACE < sizeof...(modes) ? PLACE : sizeof...(modes) - 1];
}

template <class T> DEVICESIM_INLINED int64_t After(T* pointer, int32_t count, int unit = sizeof(T)) {
    return uint64_t(pointer) + uint64_t(count) * unit;
}
template <int unit, class T> DEVICESIM_INLINED int64_t Advancing(T*& pointer, int32_t count) {
    return reg::Stride<PostLiteral::POST_MODE_UPDATE, unit>(pointer, count);
}

template <class T> DEVICESIM_INLINED void StoreFirst(int64_t pointer, const Vector<T>& src) {
    using enum StoreDist;
    constexpr StoreDist MODE = ModeFor<T, DIST_FIRST_ELEMENT_B8, DIST_FIRST_ELEMENT_B16, DIST_FIRST_ELEMENT_B32>();
    reg::StoreAt<MODE>(pointer, AsTensor(src), CreateMask<uint8_t>());
}
template <class T> DEVICESIM_INLINED void LoadApart(Vector<T>& even, Vector<T>& odd, int64_t pointer) {
    using enum LoadDist;
    reg::LoadTwo<ModeFor<T, DIST_DINTLV_B8, DIST_DINTLV_B16, DIST_DINTLV_B32>()>(&even, &odd, pointer);
}
}

// clang-format off
#define DEVICESIM_VECTOR devicesim::reg::Vector<T>
#define DEVICESIM_CALL(name, parameters, ...) \
    template <class T, class U> DEVICESIM_BARE void name parameters { \
        using namespace devicesim::c_api; using namespace devicesim::reg; \
        using enum LoadDist; \
        __VA_ARGS__; \
    }
#define DEVICESIM_LOAD(name, version, ...) \
    DEVICESIM_CALL(name##version, (DEVICESIM_VECTOR& dst, U* src, int32_t offset = 0), \
        LoadAt<ModeFor<T, __VA_ARGS__>()>(AsTensor(dst), After(src, offset))) \
    DEVICESIM_CALL(name##_postupdate##version, (DEVICESIM_VECTOR& dst, U*& src, int32_t offset), \
        LoadAt<ModeFor<T, __VA_ARGS__>()>(AsTensor(dst), Advancing<sizeof(U)>(src, offset)))
#define DEVICESIM_STORE(name, version, ...) \
    DEVICESIM_CALL(name##version, (U* dst, const DEVICESIM_VECTOR& src, int32_t offset, const vector_bool& mask), \
        StoreAt<ModeFor<T, __VA_ARGS__>()>(After(dst, offset), AsTensor(src), mask)) \
    DEVICESIM_CALL(name##version, (U* dst, const DEVICESIM_VECTOR& src, const vector_bool& mask), \
        StoreAt<ModeFor<T, __VA_ARGS__>()>(int64_t(dst), AsTensor(src), mask)) \
    DEVICESIM_CALL(name##_postupdate##version, (U*& dst, const DEVICESIM_VECTOR& src, int32_t offset, const vector_bool& mask), \
        StoreAt<ModeFor<T, __VA_ARGS__>()>(Advancing<sizeof(U)>(dst, offset), AsTensor(src), mask))
#define DEVICESIM_MASK_LOAD(name, MODE) \
    template <class U> DEVICESIM_BARE void name(vector_bool& dst, U* src, int32_t bytes = 0) { \
        devicesim::reg::LoadMaskAt<AscendC::Reg::MaskDist::MODE>(dst, devicesim::c_api::After(src, bytes, 1)); \
    } \
    template <class U> DEVICESIM_BARE void name##_postupdate(vector_bool& dst, U*& src, int32_t bytes) { \
        devicesim::reg::LoadMaskAt<AscendC::Reg::MaskDist::MODE>(dst, devicesim::c_api::Advancing<1>(src, bytes)); \
    }
#define DEVICESIM_MASK_STORE(name, MODE) \
    template <class U> DEVICESIM_BARE void name(U* dst, const vector_bool& src, int32_t bytes = 0) { \
        devicesim::reg::StoreMaskAt<AscendC::Reg::MaskDist::MODE>(devicesim::c_api::After(dst, bytes, 1), src); \
    } \
    template <class U> DEVICESIM_BARE void name##_postupdate(U*& dst, const vector_bool& src, int32_t bytes) { \
        devicesim::reg::StoreMaskAt<AscendC::Reg::MaskDist::MODE>(devicesim::c_api::Advancing<1>(dst, bytes), src); \
    }

DEVICESIM_LOAD(asc_loadalign, , DIST_NORM)
DEVICESIM_LOAD(asc_loadalign_upsample, , DIST_US_B8, DIST_US_B16)
DEVICESIM_LOAD(asc_loadalign_downsample, , DIST_DS_B8, DIST_DS_B16)
DEVICESIM_LOAD(asc_loadalign_unpack, , DIST_UNPACK_B8, DIST_UNPACK_B16, DIST_UNPACK_B32)
DEVICESIM_LOAD(asc_loadalign_unpack4, , DIST_UNPACK4_B8)
DEVICESIM_LOAD(asc_loadalign_brc_elem, , DIST_BRC_B8, DIST_BRC_B16, DIST_BRC_B32)
DEVICESIM_LOAD(asc_loadalign_brc_datablock, , DIST_BLK)
DEVICESIM_LOAD(asc_loadalign_brc_elem2datablock, , DIST_E2B_B16, DIST_E2B_B16, DIST_E2B_B32)
DEVICESIM_STORE(asc_storealign, , StoreDist::DIST_NORM)
DEVICESIM_STORE(asc_storealign_pack, , StoreDist::DIST_PACK_B16, StoreDist::DIST_PACK_B16, StoreDist::DIST_PACK_B32, StoreDist::DIST_PACK_B64)
DEVICESIM_STORE(asc_storealign_pack_quarter, , StoreDist::DIST_PACK4_B32)

// The older names.
DEVICESIM_LOAD(asc_loadalign_unpack, _v2, DIST_UNPACK4_B8)
DEVICESIM_LOAD(asc_loadalign_brc, , DIST_BRC_B8, DIST_BRC_B16, DIST_BRC_B32)
DEVICESIM_LOAD(asc_loadalign_brc, _v2, DIST_BLK)
DEVICESIM_LOAD(asc_loadalign_brc, _v3, DIST_E2B_B16, DIST_E2B_B16, DIST_E2B_B32)
DEVICESIM_STORE(asc_storealign_pack, _v2, StoreDist::DIST_PACK4_B32)

DEVICESIM_MASK_LOAD(asc_loadalign, DIST_NORM) DEVICESIM_MASK_LOAD(asc_loadalign_upsample, DIST_US)
DEVICESIM_MASK_LOAD(asc_loadalign_downsample, DIST_DS)
DEVICESIM_MASK_STORE(asc_storealign, DIST_NORM) DEVICESIM_MASK_STORE(asc_storealign_pack, DIST_PACK)

DEVICESIM_CALL(asc_loadalign_deintlv, (DEVICESIM_VECTOR& even, DEVICESIM_VECTOR& odd, U* src, int32_t offset = 0),
    LoadApart(even, odd, After(src, offset)))
DEVICESIM_CALL(asc_loadalign_deintlv_postupdate, (DEVICESIM_VECTOR& even, DEVICESIM_VECTOR& odd, U*& src, int32_t offset),
    LoadApart(even, odd, Advancing<sizeof(U)>(src, offset)))
DEVICESIM_CALL(asc_storealign_intlv, (U* dst, const DEVICESIM_VECTOR& even, const DEVICESIM_VECTOR& odd, int32_t offset = 0),
    StoreTwo<ModeFor<T, StoreDist::DIST_INTLV_B8, StoreDist::DIST_INTLV_B16, StoreDist::DIST_INTLV_B32>()>(After(dst, offset), &even, &odd))
DEVICESIM_CALL(asc_storealign_1st, (U* dst, const DEVICESIM_VECTOR& src, int32_t offset = 0), StoreFirst(After(dst, offset), src))
DEVICESIM_CALL(asc_storealign_1st_postupdate, (U*& dst, const DEVICESIM_VECTOR& src, int32_t offset),
    StoreFirst(Advancing<sizeof(U)>(dst, offset), src))

// By blocks.
#define DEVICESIM_BY_BLOCKS(suffix, POST, Pointer) \
    DEVICESIM_CALL(asc_loadalign##suffix, (DEVICESIM_VECTOR& dst, Pointer src, uint16_t blockStride, uint16_t repeatStride, const vector_bool& mask), \
        LoadAlign<U, DataCopyMode::DATA_BLOCK_COPY, PostLiteral::POST>(AsTensor(dst), src, blockStride, repeatStride, AsTensor(mask))) \
    DEVICESIM_CALL(asc_storealign##suffix, (Pointer dst, const DEVICESIM_VECTOR& src, uint16_t blockStride, uint16_t repeatStride, const vector_bool& mask), \
        StoreAlign<U, DataCopyMode::DATA_BLOCK_COPY, PostLiteral::POST>(dst, AsTensor(src), blockStride, repeatStride, AsTensor(mask)))
DEVICESIM_BY_BLOCKS(, POST_MODE_NORMAL, U*) DEVICESIM_BY_BLOCKS(_postupdate, POST_MODE_UPDATE, U*&)

// At any address.
DEVICESIM_CALL(asc_loadunalign, (DEVICESIM_VECTOR& dst, vector_align& held, U* src), LoadUnAlign(AsTensor(dst), held, src))
DEVICESIM_CALL(asc_loadunalign_postupdate, (DEVICESIM_VECTOR& dst, vector_align& held, U*& src, uint32_t count),
    LoadUnAlign(AsTensor(dst), held, src, count))
DEVICESIM_CALL(asc_storeunalign, (U* dst, vector_align& held, const DEVICESIM_VECTOR& src, uint32_t count),
    StoreUnAlign(dst, AsTensor(src), held, count))
DEVICESIM_CALL(asc_storeunalign_postupdate, (U*& dst, vector_align& held, const DEVICESIM_VECTOR& src, uint32_t count),
    StoreUnAlign(dst, AsTensor(src), held, count))
DEVICESIM_CALL(asc_storeunalign_postupdate, (U* base, vector_align& held, const DEVICESIM_VECTOR& src),
    StoreUnAlign(base, AsTensor(src), held))
DEVICESIM_SAME_AS(asc_load, Load) DEVICESIM_SAME_AS(asc_store, Store)
DEVICESIM_SAME_AS(asc_gather, Gather) DEVICESIM_SAME_AS(asc_scatter, Scatter) DEVICESIM_SAME_AS(asc_gather_datablock, GatherB)
#undef DEVICESIM_VECTOR
#undef DEVICESIM_CALL
#undef DEVICESIM_LOAD
#undef DEVICESIM_STORE
#undef DEVICESIM_MASK_LOAD
#undef DEVICESIM_MASK_STORE
#undef DEVICESIM_BY_BLOCKS

template <class U> DEVICESIM_BARE void asc_loadunalign_pre(vector_align& held, U* src) {
    // clang-format on
    AscendC::Reg::LoadUnAlignPre(held, src);
}
template <class U> DEVICESIM_BARE void asc_storeunalign_postupdate(U*& dst, vector_align& held, vector_bool src) {
    AscendC::Reg::StoreUnAlign(dst, src, held);
}
template <class U> DEVICESIM_BARE void asc_storeunalign_post(U* base, vector_align& held) {
    AscendC::Reg::StoreUnAlignPost(base, held);
}
// Upstream gives it the address of the last store, or that of its end.
template <class U> DEVICESIM_BARE void asc_storeunalign_post(U* dst, vector_align& held, int32_t) {
    AscendC::Reg::StoreUnAlignPost(dst, held);
}
template <class U> DEVICESIM_BARE void asc_storeunalign_post_postupdate(U*& dst, vector_align& held, int32_t offset) {
    AscendC::Reg::StoreUnAlignPost(dst, held, offset);
}

template <class Between> DEVICESIM_BARE void asc_mem_bar(Between kinds) { mem_bar(kinds); }
