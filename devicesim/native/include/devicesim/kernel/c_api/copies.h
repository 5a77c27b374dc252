// The C API's copies between global memory and UB. Their lengths are in bytes, and a stride is from start to start.
#pragma once
#include "../basic/copies.h"
#include "../basic/sync.h"
#include "../intrinsics/pointers.h"

// They choose what stays in L2, which changes no result.
// clang-format off
enum class asc_load_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM, NORMAL_LAST_VICTIM, NORMAL_PERSISTENT, NOTALLOC_KEEP = 4, NOTALLOC_CLEAN, NOTALLOC_DROP,
};
enum class asc_store_l2_cache_mode : uint8_t { NORMAL_FIRST_VICTIM, NORMAL_LAST_VICTIM, NORMAL_PERSISTENT, NOTALLOC_CLEAN = 4 };
// clang-format on

namespace devicesim::c_api {
inline uint64_t padBits;
inline bool padIsSet;

// The blocks between two rows in UB.
inline uint32_t GapInUb(uint16_t rows, uint32_t filled, uint32_t stride) {
    if (rows < 2) return 0;
    if (stride % 32) isa::refuse(devicesim_text("a stride in UB must be a multiple of 32 bytes, or the rows' length"));
    if (stride < filled) isa::lack(devicesim_text("a copy whose rows overlap in UB"));
    return (stride - filled) / 32;
}
inline int64_t GapInGm(uint16_t rows, uint32_t length, uint64_t stride) { return rows < 2 ? 0 : stride - length; }
inline bool IsCompact(uint16_t rows, uint32_t length, uint32_t stride) {
    return rows > 1 && stride == length && length % 32;
}
}

template <class T> void asc_set_copy_pad_val(T value) {
    using namespace devicesim::c_api;
    padBits = 0, padIsSet = true;
    __builtin_memcpy(&padBits, &value, sizeof value);
}

template <class T, class U, class CacheMode>
void asc_copy_gm2ub_align(T* dst, U* src, uint16_t rows, uint32_t length, uint8_t left, uint8_t right, bool pads,
                          CacheMode, uint64_t srcStride, uint32_t dstStride) {
    using namespace devicesim::c_api;
    using namespace devicesim::isa;
    using Element = ElementOf<T, U>;
    Operand to = InUb<Element>(dst), from = InGm<Element>(src);
    Operand filler = pads && padIsSet ? Scalar(FromBits<Element>(padBits)) : Operand{};
    int64_t gap = GapInGm(rows, length, srcStride);
    if (IsCompact(rows, length, dstStride)) return copy_compact_in(to, from, rows, length, gap, filler);
    uint32_t filled = length + (left + right) * sizeof(Element);
    copy_padded_in(to, from, rows, length, gap, GapInUb(rows, filled, dstStride), left, right, filler);
}

template <class T, class U, class CacheMode>
void asc_copy_ub2gm_align(T* dst, U* src, uint16_t rows, uint32_t length, CacheMode, uint64_t dstStride,
                          uint32_t srcStride) {
    using namespace devicesim::c_api;
    using namespace devicesim::isa;
    Operand to = InGm<ElementOf<T, U>>(dst), from = InUb<ElementOf<T, U>>(src);
    int64_t gap = GapInGm(rows, length, dstStride);
    if (IsCompact(rows, length, srcStride)) copy_compact_out(to, from, rows, length, gap);
    else copy_padded_out(to, from, rows, length, GapInUb(rows, length, srcStride), gap);
}

inline void asc_copy_gm2ub(void* dst, const void* src, uint16_t rows, uint16_t length, uint16_t srcStride,
                           uint16_t dstStride) {
    asc_copy_gm2ub_align(dst, src, rows, length, 0, 0, false, 0, srcStride, dstStride);
}
inline void asc_copy_ub2gm(void* dst, const void* src, uint16_t rows, uint16_t length, uint16_t dstStride,
                           uint16_t srcStride) {
    asc_copy_ub2gm_align(dst, src, rows, length, 0, dstStride, srcStride);
}
// This one counts in blocks, and takes gaps.
inline void asc_copy_ub2ub(void* dst, const void* src, uint16_t rows, uint16_t blocks, uint16_t srcGap,
                           uint16_t dstGap) {
    using namespace devicesim::isa;
    copy_bursts(InUb<uint8_t>(dst), InUb<uint8_t>(src), {rows, blocks, srcGap, dstGap});
}

#define DEVICESIM_ONE_ROW(name, ...)                                                                         \
    template <class T, class U> void name(T* dst, U* src, uint32_t size) { name(dst, src, 1, __VA_ARGS__); } \
    template <class T, class U> void name##_sync(T* dst, U* src, uint32_t size) {                            \
        name(dst, src, size), pipe_barrier(PIPE_ALL);                                                        \
    }
DEVICESIM_ONE_ROW(asc_copy_gm2ub_align, size, 0, 0, false, 0, 0, 0)
DEVICESIM_ONE_ROW(asc_copy_ub2gm_align, size, 0, 0, 0)
DEVICESIM_ONE_ROW(asc_copy_gm2ub, size, 0, 0)
DEVICESIM_ONE_ROW(asc_copy_ub2gm, size, 0, 0)
DEVICESIM_ONE_ROW(asc_copy_ub2ub, size / 32, 0, 0)
#undef DEVICESIM_ONE_ROW

#define DEVICESIM_ATOMICS(name, Type)                                          \
    inline void asc_set_atomic_add_##name() { AscendC::SetAtomicAdd<Type>(); } \
    inline void asc_set_atomic_max_##name() { AscendC::SetAtomicMax<Type>(); } \
    inline void asc_set_atomic_min_##name() { AscendC::SetAtomicMin<Type>(); }
DEVICESIM_ATOMICS(float, float)
DEVICESIM_ATOMICS(float16, half)
DEVICESIM_ATOMICS(bfloat, bfloat16_t)
DEVICESIM_ATOMICS(int, int32_t)
DEVICESIM_ATOMICS(int16, int16_t)
DEVICESIM_ATOMICS(int8, int8_t)
#undef DEVICESIM_ATOMICS
inline void asc_set_atomic_none() { AscendC::SetAtomicNone(); }
