// What the threads of a warp do together. Those that come to the same call take part in it.
#pragma once
#include "threads.h"

inline int32_t laneid() { return devicesim::simt::Rank() % warpSize; }
inline int32_t lanemask_eq() { return 1u << laneid(); }
inline int32_t lanemask_lt() { return (1u << laneid()) - 1; }
inline int32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
inline int32_t lanemask_gt() { return ~lanemask_le(); }
inline int32_t lanemask_ge() { return ~lanemask_lt(); }

namespace devicesim::simt {
template <class T> T FromLane(T value, uint32_t lane) {
    return isa::FromBits<T>(Ask(Asks::SHUFFLE, BitsOf(value), lane));
}

// The first lane of the caller's group.
inline uint32_t GroupStart(int32_t width) {
    if (width < 1 || width > warpSize || width & (width - 1))
        isa::refuse(devicesim_text("the width of a shuffle must be a power of 2, up to 32"));
    return laneid() & -width;
}

template <class T> T Reduced(T value, Fold fold) {
    if constexpr (std::is_integral_v<T>) {
        return Ask(Asks::REDUCE, value, uint64_t(fold),
                   uint64_t(std::is_signed_v<T> ? Number::SIGNED : Number::UNSIGNED));
    } else {
        return isa::FromBits<float>(Ask(Asks::REDUCE, BitsOf(float(value)), uint64_t(fold), uint64_t(Number::FLOAT)));
    }
}
}

inline uint32_t asc_ballot(int32_t holds) { return devicesim::simt::Ask(devicesim::simt::Asks::BALLOT, holds != 0); }
inline uint32_t asc_activemask() { return asc_ballot(1); }
inline int32_t asc_any(int32_t holds) { return asc_ballot(holds) != 0; }
inline int32_t asc_all(int32_t holds) { return asc_ballot(!holds) == 0; }

template <class T> T asc_shfl(T value, int32_t lane, int32_t width = warpSize) {
    return devicesim::simt::FromLane(value, devicesim::simt::GroupStart(width) | (lane & (width - 1)));
}
template <class T> T asc_shfl_up(T value, uint32_t delta, int32_t width = warpSize) {
    uint32_t own = laneid();
    return devicesim::simt::FromLane(value, delta <= own - devicesim::simt::GroupStart(width) ? own - delta : own);
}
template <class T> T asc_shfl_down(T value, uint32_t delta, int32_t width = warpSize) {
    uint32_t own = laneid(), left = devicesim::simt::GroupStart(width) + width - own;
    return devicesim::simt::FromLane(value, delta < left ? own + delta : own);
}
// A lane may take from an earlier group, but not from a later one.
template <class T> T asc_shfl_xor(T value, int32_t mask, int32_t width = warpSize) {
    uint32_t own = laneid(), other = own ^ mask;
    return devicesim::simt::FromLane(value, other < devicesim::simt::GroupStart(width) + width ? other : own);
}

template <class T> T asc_reduce_add(T value) { return devicesim::simt::Reduced(value, devicesim::simt::Fold::ADD); }
template <class T> T asc_reduce_max(T value) { return devicesim::simt::Reduced(value, devicesim::simt::Fold::MAX); }
template <class T> T asc_reduce_min(T value) { return devicesim::simt::Reduced(value, devicesim::simt::Fold::MIN); }

// The compiler's own names for them.
#define DEVICESIM_BUILT_IN(name) \
    template <class... A> auto __##name(A... arguments) { return asc_##name(arguments...); }
DEVICESIM_BUILT_IN(ballot)
DEVICESIM_BUILT_IN(activemask)
DEVICESIM_BUILT_IN(any)
DEVICESIM_BUILT_IN(all)
DEVICESIM_BUILT_IN(shfl)
DEVICESIM_BUILT_IN(shfl_up)
DEVICESIM_BUILT_IN(shfl_down)
DEVICESIM_BUILT_IN(shfl_xor)
DEVICESIM_BUILT_IN(reduce_add)
DEVICESIM_BUILT_IN(reduce_max)
DEVICESIM_BUILT_IN(reduce_min)
#undef DEVICESIM_BUILT_IN
