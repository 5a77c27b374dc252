// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../kernel/record.h"
#include "opcodes.h"
#include "parameters.h"

namespace devicesim::isa {
[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t read_control() {
    Slot answer;
    devicesim_ask(Opcode::read_control, Effect::PRIVATE, nullptr, 0, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void write_control(uint64_t value_, uint64_t bits_) {
    struct { int64_t m0; int64_t m1; } record = {int64_t(value_), int64_t(bits_)};
    devicesim_issue(Opcode::write_control, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void reset_control(uint64_t bits_) {
    struct { int64_t m0; } record = {int64_t(bits_)};
    devicesim_issue(Opcode::reset_control, Effect::PRIVATE, &record, sizeof record);
}
}
