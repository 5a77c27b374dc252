// The pointers into device memory, as in execution/addresses.py. UB has the first stretch, and each tensor another.
#pragma once
#include <cstdint>

namespace devicesim::window {
constexpr uintptr_t WINDOW = 0x3000'0000'0000, STRETCH = uintptr_t(1) << 34, WINDOW_SIZE = 2048 * STRETCH;

[[gnu::always_inline]] constexpr bool InWindow(uintptr_t pointer) { return pointer - WINDOW < WINDOW_SIZE; }
[[gnu::always_inline]] constexpr bool InUb(uintptr_t pointer) { return pointer - WINDOW < STRETCH; }
}
