// The short vector types, such as float2 and half2.
#pragma once
#include <cstddef>
#include <type_traits>

#include "../element_types.h"

namespace devicesim::simt {
template <class T, int size> struct Members;
template <class T> struct alignas(2 * sizeof(T)) Members<T, 2> { T x, y; };
template <class T> struct Members<T, 3> { T x, y, z; };
template <class T> struct alignas(sizeof(T) < 8 ? 4 * sizeof(T) : 16) Members<T, 4> { T x, y, z, w; };

template <class T, int size> struct Vector : Members<T, size> {
    Vector() = default;
    constexpr Vector(T all) {
        this->x = this->y = all;
        if constexpr (size > 2) this->z = all;
        if constexpr (size > 3) this->w = all;
    }
    template <class... A>
    requires(sizeof...(A) == size) constexpr Vector(A... items) : Members<T, size>{T(items)...} {}

    T& operator[](size_t at) { return ((T*)this)[at]; }
    const T& operator[](size_t at) const { return ((const T*)this)[at]; }
    Vector operator-() const {
        Vector negated;
        for (int at = 0; at < size; at++) negated[at] = -(*this)[at];
        return negated;
    }

#define DEVICESIM_ELEMENTWISE(sign)                                 \
    friend Vector operator sign(Vector a, Vector b) {               \
        for (int at = 0; at < size; at++) a[at] = a[at] sign b[at]; \
        return a;                                                   \
    }                                                               \
    Vector& operator sign##=(Vector other) { return *this = *this sign other; }
    DEVICESIM_ELEMENTWISE(+)
    DEVICESIM_ELEMENTWISE(-)
    DEVICESIM_ELEMENTWISE(*)
    DEVICESIM_ELEMENTWISE(/)
    DEVICESIM_ELEMENTWISE(%)
    DEVICESIM_ELEMENTWISE(&)
    DEVICESIM_ELEMENTWISE(|)
    DEVICESIM_ELEMENTWISE(^)
#undef DEVICESIM_ELEMENTWISE
};
}

#define DEVICESIM_VECTOR(name, T, size)                                                                      \
    using name##size = devicesim::simt::Vector<T, size>;                                                     \
    template <class... A>                                                                                    \
    devicesim::simt::Vector<std::enable_if_t<sizeof...(A) == size, T>, size> make_##name##size(A... items) { \
        return {items...};                                                                                   \
    }
#define DEVICESIM_VECTORS(name, T) \
    DEVICESIM_VECTOR(name, T, 2) DEVICESIM_VECTOR(name, T, 3) DEVICESIM_VECTOR(name, T, 4)
DEVICESIM_VECTORS(char, signed char)
DEVICESIM_VECTORS(uchar, unsigned char)
DEVICESIM_VECTORS(short, short)
DEVICESIM_VECTORS(ushort, unsigned short)
DEVICESIM_VECTORS(int, int)
DEVICESIM_VECTORS(uint, unsigned)
DEVICESIM_VECTORS(long, long)
DEVICESIM_VECTORS(ulong, unsigned long)
DEVICESIM_VECTORS(longlong, long long)
DEVICESIM_VECTORS(ulonglong, unsigned long long)
DEVICESIM_VECTORS(float, float)
DEVICESIM_VECTOR(half, half, 2)
#undef DEVICESIM_VECTORS
#undef DEVICESIM_VECTOR

using bfloat16x2_t = devicesim::simt::Vector<bfloat16_t, 2>;
inline bfloat16x2_t make_bfloat162(bfloat16_t x, bfloat16_t y) { return {x, y}; }
