// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../kernel/record.h"
#include "opcodes.h"
#include "parameters.h"

namespace devicesim::isa {
[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_flag(AscendC::HardEvent event_, int64_t eventId_) {
    struct { int64_t m0; int64_t m1; } record = {int64_t(event_), int64_t(eventId_)};
    devicesim_issue(Opcode::set_flag, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void wait_flag(AscendC::HardEvent event_, int64_t eventId_) {
    struct { int64_t m0; int64_t m1; } record = {int64_t(event_), int64_t(eventId_)};
    devicesim_issue(Opcode::wait_flag, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_flag_between(::pipe_t source_, ::pipe_t target_, int64_t eventId_) {
    struct { int64_t m0; int64_t m1; int64_t m2; } record = {int64_t(source_), int64_t(target_), int64_t(eventId_)};
    devicesim_issue(Opcode::set_flag_between, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void wait_flag_between(::pipe_t source_, ::pipe_t target_, int64_t eventId_) {
    struct { int64_t m0; int64_t m1; int64_t m2; } record = {int64_t(source_), int64_t(target_), int64_t(eventId_)};
    devicesim_issue(Opcode::wait_flag_between, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void pipe_barrier(::pipe_t pipe_) {
    struct { int64_t m0; } record = {int64_t(pipe_)};
    devicesim_issue(Opcode::pipe_barrier, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void data_sync_barrier() {
    devicesim_issue(Opcode::data_sync_barrier, Effect::PRIVATE, nullptr, 0);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void sync_all(bool vectorOnly_) {
    struct { int64_t m0; } record = {int64_t(vectorOnly_)};
    devicesim_issue(Opcode::sync_all, Effect::SHARES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void soft_sync_all(Operand workspace_, Operand scratch_, int64_t usedCores_) {
    struct { Operand m0; Operand m1; int64_t m2; } record = {workspace_, scratch_, int64_t(usedCores_)};
    devicesim_issue(Opcode::soft_sync_all, Effect::SHARES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void cross_core_set_flag(int64_t flag_, int64_t mode_, ::pipe_t pipe_) {
    struct { int64_t m0; int64_t m1; int64_t m2; } record = {int64_t(flag_), int64_t(mode_), int64_t(pipe_)};
    devicesim_issue(Opcode::cross_core_set_flag, Effect::SHARES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void cross_core_wait_flag(int64_t flag_, int64_t mode_, ::pipe_t pipe_) {
    struct { int64_t m0; int64_t m1; int64_t m2; } record = {int64_t(flag_), int64_t(mode_), int64_t(pipe_)};
    devicesim_issue(Opcode::cross_core_wait_flag, Effect::SHARES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void mailbox(Operand workspace_, Operand scratch_, int64_t block_, int64_t event_, bool vectorOnly_, bool send_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; } record = {workspace_, scratch_, int64_t(block_), int64_t(event_), int64_t(vectorOnly_), int64_t(send_)};
    devicesim_issue(Opcode::mailbox, Effect::SHARES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void prepare_sections(Operand workspace_, Operand scratch_) {
    struct { Operand m0; Operand m1; } record = {workspace_, scratch_};
    devicesim_issue(Opcode::prepare_sections, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void need_prepared_sections() {
    devicesim_issue(Opcode::need_prepared_sections, Effect::PRIVATE, nullptr, 0);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void wait_previous_block(Operand workspace_, Operand scratch_) {
    struct { Operand m0; Operand m1; } record = {workspace_, scratch_};
    devicesim_issue(Opcode::wait_previous_block, Effect::SHARES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void notify_next_block(Operand workspace_, Operand scratch_) {
    struct { Operand m0; Operand m1; } record = {workspace_, scratch_};
    devicesim_issue(Opcode::notify_next_block, Effect::SHARES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t block_index() {
    Slot answer;
    devicesim_ask(Opcode::block_index, Effect::PRIVATE, nullptr, 0, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t block_count() {
    Slot answer;
    devicesim_ask(Opcode::block_count, Effect::PRIVATE, nullptr, 0, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t sub_block_index() {
    Slot answer;
    devicesim_ask(Opcode::sub_block_index, Effect::PRIVATE, nullptr, 0, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t sub_block_count() {
    Slot answer;
    devicesim_ask(Opcode::sub_block_count, Effect::PRIVATE, nullptr, 0, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t system_cycle() {
    Slot answer;
    devicesim_ask(Opcode::system_cycle, Effect::PRIVATE, nullptr, 0, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void init_soc_state() {
    devicesim_issue(Opcode::init_soc_state, Effect::PRIVATE, nullptr, 0);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void trap() {
    devicesim_issue(Opcode::trap, Effect::PRIVATE, nullptr, 0);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void bypass_cache() {
    devicesim_issue(Opcode::bypass_cache, Effect::REFRESHES, nullptr, 0);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t scalar_cast(Operand value_, Type dtype_, AscendC::RoundMode mode_) {
    struct { Operand m0; int64_t m1; int64_t m2; } record = {value_, int64_t(dtype_), int64_t(mode_)};
    Slot answer;
    devicesim_ask(Opcode::scalar_cast, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void print_text(Text template_, Many<Operand, 24> values_) {
    struct { Text m0; Many<Operand, 24> m1; } record = {template_, values_};
    devicesim_issue(Opcode::print_text, Effect::SHOWS, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void dump_tensor(Operand tensor_, int64_t label_, int64_t count_, Many<int64_t, 8> shape_) {
    struct { Operand m0; int64_t m1; int64_t m2; Many<int64_t, 8> m3; } record = {tensor_, int64_t(label_), int64_t(count_), shape_};
    devicesim_issue(Opcode::dump_tensor, Effect::SHOWS, &record, sizeof record);
}
}
