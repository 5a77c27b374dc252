// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../kernel/record.h"
#include "opcodes.h"
#include "parameters.h"

namespace devicesim::isa {
[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t simt_call(int64_t serve_, int64_t x_, int64_t y_, int64_t z_) {
    struct { int64_t m0; int64_t m1; int64_t m2; int64_t m3; } record = {int64_t(serve_), int64_t(x_), int64_t(y_), int64_t(z_)};
    Slot answer;
    devicesim_ask(Opcode::simt_call, Effect::SHARES, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void past_launch_bound(int64_t threads_, int64_t bound_) {
    struct { int64_t m0; int64_t m1; } record = {int64_t(threads_), int64_t(bound_)};
    devicesim_issue(Opcode::past_launch_bound, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t static_ub(int64_t number_, int64_t size_, Text name_) {
    struct { int64_t m0; int64_t m1; Text m2; } record = {int64_t(number_), int64_t(size_), name_};
    Slot answer;
    devicesim_ask(Opcode::static_ub, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t dynamic_ub(Text name_) {
    struct { Text m0; } record = {name_};
    Slot answer;
    devicesim_ask(Opcode::dynamic_ub, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer.value;
}
}
