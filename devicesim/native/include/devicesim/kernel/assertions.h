// Assertions.
#pragma once
#include "../isa/compiled_records.h"

namespace devicesim::isa {
inline void Failed(const char* condition, const char* rest, bool stops) {
    assertion_failed(devicesim_text(condition), devicesim_text(rest), stops);
}
}

// What the C library's assert calls, which takes the place of ours in a source that includes <cassert>.
#ifndef DEVICESIM_PROGRAM_HOST
extern "C" [[noreturn, gnu::visibility("hidden")]] inline void __assert_fail(const char* condition, const char*,
                                                                             unsigned, const char*) noexcept {
    devicesim::isa::Failed(condition, "", true);
    __builtin_trap();
}
#endif

// These stop the core on a device too.
#define ascendc_assert(condition, ...) ((condition) ? void() : devicesim::isa::Failed(#condition, #__VA_ARGS__, true))
#undef assert
#define assert ascendc_assert
#define ASSERT_MSG ascendc_assert

// A device goes on past these, and never runs the statement that ASCENDC_ASSERT is given. build/assertions.py knows
// their form.
// clang-format off
#define ASSERT(...) do { using devicesim_assertion = void; \
    if (!(__VA_ARGS__)) devicesim::isa::Failed(#__VA_ARGS__, "", false); } while (!"devicesim_assertion")
#define ASCENDC_ASSERT(condition, ...) do { using devicesim_assertion = void; \
    if (!(condition)) devicesim::isa::Failed(#condition, #__VA_ARGS__, false); } while (!"devicesim_assertion")
// clang-format on
#define ASCENDC_DEBUG_ASSERT ASCENDC_ASSERT
#define KERNEL_LOG(...)
