// Small functions that the toolkit's Matmul headers leave in its namespace, and that kernels have come to use.
#pragma once
#include "../scalars.h"

namespace AscendC {
template <class T> constexpr T Ceil(T a, T b) { return (a + b - 1) / b; }
template <class T> constexpr T CeilAlign(T a, T b) { return Ceil(a, b) * b; }
template <class T> constexpr T Align(T a, T b) { return b ? CeilAlign(a, b) : 0; }
template <class T> constexpr T AlignDown(T a, T b) { return b ? a / b * b : 0; }
// Arguments of two types come here, and are cut to 16 bits.
inline uint16_t CeilDiv(uint16_t a, uint16_t b) { return (a + b - 1) / b; }
inline uint16_t CeilAlign(uint16_t a, uint16_t b) { return CeilDiv(a, b) * b; }

template <class T, class... More> constexpr T MaxValue(T first, More... more) {
    return ((first = first < more ? T(more) : first), ...), first;
}
template <class T, class... More> constexpr T MinValue(T first, More... more) {
    return ((first = more < first ? T(more) : first), ...), first;
}
}
