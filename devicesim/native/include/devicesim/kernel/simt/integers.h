// A thread's functions of integers, and division by a constant.
#pragma once
#include "../language.h"

inline int __mulhi(int a, int b) { return int64_t(a) * b >> 32; }
inline unsigned __umulhi(unsigned a, unsigned b) { return uint64_t(a) * b >> 32; }
inline long long __mul64hi(long long a, long long b) {
    return uint64_t((unsigned __int128)a * (unsigned __int128)b >> 64);
}
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return (unsigned __int128)a * b >> 64;
}
inline long long __mul_i32toi64(int a, int b) { return (long long)a * b; }
inline unsigned long long __mul_i32toi64(unsigned a, unsigned b) { return (unsigned long long)a * b; }
inline int __mul24(int a, int b) { return unsigned(a << 8 >> 8) * unsigned(b << 8 >> 8); }
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }

inline int __hadd(int a, int b) { return (int64_t(a) + b) >> 1; }
inline int __rhadd(int a, int b) { return (int64_t(a) + b + 1) >> 1; }
inline unsigned __uhadd(unsigned a, unsigned b) { return (uint64_t(a) + b) >> 1; }
inline unsigned __urhadd(unsigned a, unsigned b) { return (uint64_t(a) + b + 1) >> 1; }
inline unsigned __sad(int a, int b, unsigned sum) { return unsigned(max(a, b)) - unsigned(min(a, b)) + sum; }
inline unsigned __usad(unsigned a, unsigned b, unsigned sum) { return max(a, b) - min(a, b) + sum; }

template <class T> int __popc(T x) { return __builtin_popcountll(std::make_unsigned_t<T>(x)); }
template <class T> int __ffs(T x) { return __builtin_ffsll(x); }
template <class T> int __clz(T x) { return 8 * sizeof(T) - (x ? 64 - __builtin_clzll(std::make_unsigned_t<T>(x)) : 0); }
template <class T> std::make_unsigned_t<T> __brev(T x) {
    std::make_unsigned_t<T> reversed = 0;
    for (size_t bit = 0; bit < 8 * sizeof(T); bit++) reversed = reversed << 1 | (x >> bit & 1);
    return reversed;
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned choice) {
    unsigned chosen = 0;
    for (int at = 0; at < 4; at++)
        chosen |= unsigned((uint64_t(high) << 32 | low) >> 8 * (choice >> 4 * at & 7) & 0xff) << 8 * at;
    return chosen;
}

template <class = void> long long llmax(long long a, long long b) { return max(a, b); }
template <class = void> long long llmin(long long a, long long b) { return min(a, b); }
template <class = void> unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }
template <class = void> unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
template <class = void> unsigned umax(unsigned a, unsigned b) { return max(a, b); }
template <class = void> unsigned umin(unsigned a, unsigned b) { return min(a, b); }

namespace AscendC {
// For Simt::UintDiv. Tilings pass 0 for an axis that is not used, and a device's division does not trap.
template <class T> void GetUintDivMagicAndShift(T& magic, T& shift, T divisor) {
    shift = divisor ? 8 * sizeof(T) - __clz(T(divisor - 1)) : 0;
    magic = divisor ? ((((unsigned __int128)1 << shift) - divisor) << 8 * sizeof(T)) / divisor + 1 : 0;
}
}
