// Atomic updates by threads, and their data cache.
#pragma once
#include "../../window.h"
#include "threads.h"

namespace devicesim::simt {
template <class T> using Plain = std::remove_cv_t<T>;

// No other thread runs between the two questions.
template <class T, class Change> Plain<T> Atomically(T* address, Update update, Change change) {
    uint64_t at = uint64_t(address), frame = uint64_t(__builtin_frame_address(0));
    auto old = isa::FromBits<Plain<T>>(Ask(Asks::ATOMIC_LOAD, at, sizeof(T), frame));
    Ask(Asks::ATOMIC_STORE, at, sizeof(T), BitsOf(Plain<T>(change(old))), uint64_t(update));
    return old;
}

// A number wins over NaN.
template <class T> T Larger(T a, T b) {
    if constexpr (requires { a.x; }) return {Larger(a.x, b.x), Larger(a.y, b.y)};
    else return a != a || b > a ? b : a;
}
template <class T> T Smaller(T a, T b) {
    if constexpr (requires { a.x; }) return {Smaller(a.x, b.x), Smaller(a.y, b.y)};
    else return a != a || b < a ? b : a;
}
}

#define DEVICESIM_ATOMIC(name, Older, update, result)                                                 \
    template <class T> std::remove_cv_t<T> asc_atomic_##name(T* address, std::remove_cv_t<T> value) { \
        using namespace devicesim::simt;                                                              \
        return Atomically(address, Update::update, [=](Plain<T> old) { return result; });             \
    }                                                                                                 \
    namespace AscendC::Simt {                                                                         \
    template <class T> std::remove_cv_t<T> Atomic##Older(T* address, std::remove_cv_t<T> value) {     \
        return asc_atomic_##name(address, value);                                                     \
    }                                                                                                 \
    }                                                                                                 \
    template <class T> std::remove_cv_t<T> atomic##Older(T* address, std::remove_cv_t<T> value) {     \
        return asc_atomic_##name(address, value);                                                     \
    }
DEVICESIM_ATOMIC(add, Add, COMBINE, old + value)
DEVICESIM_ATOMIC(sub, Sub, COMBINE, old - value)
DEVICESIM_ATOMIC(exch, Exch, EXCHANGE, value)
DEVICESIM_ATOMIC(max, Max, COMBINE, Larger(old, value))
DEVICESIM_ATOMIC(min, Min, COMBINE, Smaller(old, value))
DEVICESIM_ATOMIC(inc, Inc, COMBINE, old >= value ? 0 : old + 1)
DEVICESIM_ATOMIC(dec, Dec, COMBINE, old == 0 || old > value ? value : old - 1)
DEVICESIM_ATOMIC(and, And, COMBINE, (old & value))
DEVICESIM_ATOMIC(or, Or, COMBINE, old | value)
DEVICESIM_ATOMIC(xor, Xor, COMBINE, old ^ value)
#undef DEVICESIM_ATOMIC

template <class T>
std::remove_cv_t<T> asc_atomic_cas(T* address, std::remove_cv_t<T> expected, std::remove_cv_t<T> value) {
    using namespace devicesim::simt;
    return Atomically(address, Update::COMPARE,
                      [=](Plain<T> old) { return BitsOf(old) == BitsOf(expected) ? value : old; });
}
template <class T> std::remove_cv_t<T> atomicCAS(T* address, std::remove_cv_t<T> expected, std::remove_cv_t<T> value) {
    return asc_atomic_cas(address, expected, value);
}

template <class T> std::remove_cv_t<T> asc_ldca(T* address) { return *address; }
template <class T> std::remove_cv_t<T> asc_ldcg(T* address) {
    devicesim::simt::Ask(devicesim::simt::Asks::BYPASS, uint64_t(address), sizeof(T),
                         uint64_t(__builtin_frame_address(0)));
    return *(std::remove_cv_t<T>*)address;
}
template <class T> void asc_stcg(T* address, std::remove_cv_t<T> value) { *address = value; }
template <class T> void asc_stwt(T* address, std::remove_cv_t<T> value) { *address = value; }

inline void asc_dcci_entire(const volatile void*) { devicesim::simt::Ask(devicesim::simt::Asks::DROP_CACHE); }
inline void asc_dcci_single(const volatile void* address) {
    devicesim::simt::Ask(devicesim::simt::Asks::DROP_LINE, uint64_t(address));
}
inline void __builtin_cce_dcci(const volatile void* address, int entire, int = 0) {
    entire ? asc_dcci_entire(address) : asc_dcci_single(address);
}

inline uint32_t __isUbuf(const void* pointer) { return devicesim::window::InUb(uintptr_t(pointer)); }
inline uint32_t __isLocal(const void* pointer) { return !devicesim::window::InWindow(uintptr_t(pointer)); }
inline uint32_t __isGlobal(const void* pointer) { return !__isLocal(pointer) && !__isUbuf(pointer); }
inline size_t __cvta_generic_to_global(const void* pointer) { return size_t(pointer); }
inline size_t __cvta_generic_to_local(const void* pointer) { return size_t(pointer); }
inline size_t __cvta_generic_to_ubuf(const void* pointer) { return uint32_t(size_t(pointer)); }
inline void* __cvta_global_to_generic(size_t address) { return (void*)address; }
inline void* __cvta_local_to_generic(size_t address) { return (void*)address; }
inline void* __cvta_ubuf_to_generic(size_t address) { return (void*)(devicesim::window::WINDOW + address); }
