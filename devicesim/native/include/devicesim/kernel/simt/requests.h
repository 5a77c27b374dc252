// What a thread asks of the library that runs it. These records stay in native/runtime/threads, so they have no rows.
#pragma once
#include "../record.h"

namespace devicesim::simt {
constexpr uint32_t WARP = 32;

// Below 0, apart from all opcodes.
enum class Asks : int32_t {
    NEXT_THREAD = -16,
    BARRIER,
    BALLOT,   // of a predicate
    SHUFFLE,  // a value, and the lane to take one from
    REDUCE,   // a value, a Fold and a Number
    FENCE,
    BYPASS,        // a pointer and a size: the next load is not cached
    ATOMIC_LOAD,   // a pointer, a size, and the caller's frame
    ATOMIC_STORE,  // a pointer, a size, a value and an Update
    DROP_LINE,     // a pointer
    DROP_CACHE,
};
enum class Fold : uint64_t { ADD, MAX, MIN };
enum class Number : uint64_t { SIGNED, UNSIGNED, FLOAT };
enum class Update : uint64_t { COMBINE, EXCHANGE, COMPARE };

struct Question {
    uint64_t words[4];
};

// Each thread has its own copy of the kernel's globals.
inline bool inThread;
}
