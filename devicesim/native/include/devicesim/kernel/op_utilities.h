// opbase's small helpers for kernels. Operators define the same names, so these come only when included.
#pragma once
#include <cstdint>

namespace Ops::Base {
constexpr uint32_t GetUbBlockSize() { return 32; }
constexpr uint32_t GetVRegSize() { return 256; }
#ifndef OPBASE_API  // a tiling may include its kernel's header, and then has the host's own
template <class T> constexpr T FloorDiv(T a, T b) { return a / b; }
template <class T> constexpr T FloorAlign(T a, T b) { return a / b * b; }
// Unlike the host's, these two work in an unsigned type, wide enough that 32-bit arguments cannot wrap.
template <class T> constexpr T CeilDiv(T a, T b) { return (uint64_t(a) + uint64_t(b) - 1) / uint64_t(b); }
template <class T> constexpr T CeilAlign(T a, T b) {
    return (uint64_t(a) + uint64_t(b) - 1) / uint64_t(b) * uint64_t(b);
}
#endif
}
