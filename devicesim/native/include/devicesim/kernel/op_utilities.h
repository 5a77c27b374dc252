// The toolkit's small helpers for kernels. Operators define the same names, so these come only when included.
#pragma once
#include <cstdint>

namespace Ops::Base {
constexpr uint32_t GetUbBlockSize() { return 32; }
constexpr uint32_t GetVRegSize() { return 256; }
template <class T, class U> constexpr T FloorDiv(T a, U b) { return b ? a / b : a; }
template <class T, class U> constexpr T CeilDiv(T a, U b) { return b ? (a + b - 1) / b : a; }
template <class T, class U> constexpr T FloorAlign(T a, U b) { return b ? a / b * b : a; }
template <class T, class U> constexpr T CeilAlign(T a, U b) { return b ? CeilDiv(a, b) * b : a; }
}
