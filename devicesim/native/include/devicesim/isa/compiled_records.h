// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../kernel/record.h"
#include "opcodes.h"
#include "parameters.h"

namespace devicesim::isa {
[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t load_scalar(Operand src_) {
    struct { Operand m0; } record = {src_};
    Slot answer;
    devicesim_ask(Opcode::load_scalar, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void poll_scalar(uint64_t state_) {
    struct { int64_t m0; } record = {int64_t(state_)};
    devicesim_issue(Opcode::poll_scalar, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t store_scalar(Operand dst_, Operand value_) {
    struct { Operand m0; Operand m1; } record = {dst_, value_};
    Slot answer;
    devicesim_ask(Opcode::store_scalar, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t index_past_array(int64_t index_, Text array_) {
    struct { int64_t m0; Text m1; } record = {int64_t(index_), array_};
    Slot answer;
    devicesim_ask(Opcode::index_past_array, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void print_plain(Text text_) {
    struct { Text m0; } record = {text_};
    devicesim_issue(Opcode::print_plain, Effect::SHOWS, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void vector_function(int64_t program_, int64_t count_, bool ends_) {
    struct { int64_t m0; int64_t m1; int64_t m2; } record = {int64_t(program_), int64_t(count_), int64_t(ends_)};
    devicesim_issue(Opcode::vector_function, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t load_in_vector_function(int64_t program_, int64_t count_, bool ends_) {
    struct { int64_t m0; int64_t m1; int64_t m2; } record = {int64_t(program_), int64_t(count_), int64_t(ends_)};
    Slot answer;
    devicesim_ask(Opcode::load_in_vector_function, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void assertion_failed(Text condition_, Text rest_, bool stops_) {
    struct { Text m0; Text m1; int64_t m2; } record = {condition_, rest_, int64_t(stops_)};
    devicesim_issue(Opcode::assertion_failed, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void refuse(Text message_) {
    struct { Text m0; } record = {message_};
    devicesim_issue(Opcode::refuse, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void unplaced_sums() {
    devicesim_issue(Opcode::unplaced_sums, Effect::PRIVATE, nullptr, 0);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void lack(Text what_) {
    struct { Text m0; } record = {what_};
    devicesim_issue(Opcode::lack, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t tiling_key_is(uint64_t key_) {
    struct { int64_t m0; } record = {int64_t(key_)};
    Slot answer;
    devicesim_ask(Opcode::tiling_key_is, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t read_tiling(int64_t pointer_, int64_t size_, Text name_) {
    struct { int64_t m0; int64_t m1; Text m2; } record = {int64_t(pointer_), int64_t(size_), name_};
    Slot answer;
    devicesim_ask(Opcode::read_tiling, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t user_workspace() {
    Slot answer;
    devicesim_ask(Opcode::user_workspace, Effect::PRIVATE, nullptr, 0, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t squeezed_bytes() {
    Slot answer;
    devicesim_ask(Opcode::squeezed_bytes, Effect::PRIVATE, nullptr, 0, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void dump_register(int64_t handle_, Type dtype_, int64_t label_, int64_t count_) {
    struct { int64_t m0; int64_t m1; int64_t m2; int64_t m3; } record = {int64_t(handle_), int64_t(dtype_), int64_t(label_), int64_t(count_)};
    devicesim_issue(Opcode::dump_register, Effect::SHOWS, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t pointer_to(Operand tensor_) {
    struct { Operand m0; } record = {tensor_};
    Slot answer;
    devicesim_ask(Opcode::pointer_to, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline Slot slot_at(int64_t pointer_) {
    struct { int64_t m0; } record = {int64_t(pointer_)};
    Slot answer;
    devicesim_ask(Opcode::slot_at, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer;
}
}
