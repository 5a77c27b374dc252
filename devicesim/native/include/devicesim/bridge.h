// What passes between a kernel and the emulator. bridge.py reads the same layout.
#pragma once
#include <cstdint>

namespace devicesim {
// Arguments are in postfix order: MAKE and LIST take the `extra` arguments before them.
enum Kind : int64_t { SIGNED, UNSIGNED, REAL, BOOLEAN, LOCAL, GLOBAL, TYPE, OBJECT, TEXT, MAKE, LIST };
struct Slot { int64_t kind, value, extra; const char* type; };
struct Reply { int64_t done, value, handle, length; double real; };
}

extern "C" void devicesim_call(const char* name, const devicesim::Slot* slots, int count, devicesim::Reply* reply);
