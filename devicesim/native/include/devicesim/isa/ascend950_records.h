// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../kernel/record.h"
#include "opcodes.h"
#include "parameters.h"

namespace devicesim::isa {
[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void copy_axes(Operand dst_, Operand src_, Many<int64_t, 5> sizes_, Many<int64_t, 5> srcStrides_, Many<int64_t, 5> dstStrides_, Many<int64_t, 5> before_, Many<int64_t, 5> after_, Operand filler_) {
    struct { Operand m0; Operand m1; Many<int64_t, 5> m2; Many<int64_t, 5> m3; Many<int64_t, 5> m4; Many<int64_t, 5> m5; Many<int64_t, 5> m6; Operand m7; } record = {dst_, src_, sizes_, srcStrides_, dstStrides_, before_, after_, filler_};
    devicesim_issue(Opcode::copy_axes, Effect::COPIES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void forget_axes_cache() {
    devicesim_issue(Opcode::forget_axes_cache, Effect::REFRESHES, nullptr, 0);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void copy_compact_in(Operand dst_, Operand src_, int64_t bursts_, int64_t length_, int64_t gap_, Operand filler_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; Operand m5; } record = {dst_, src_, int64_t(bursts_), int64_t(length_), int64_t(gap_), filler_};
    devicesim_issue(Opcode::copy_compact_in, Effect::COPIES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void copy_compact_out(Operand dst_, Operand src_, int64_t bursts_, int64_t length_, int64_t gap_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; } record = {dst_, src_, int64_t(bursts_), int64_t(length_), int64_t(gap_)};
    devicesim_issue(Opcode::copy_compact_out, Effect::COPIES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_loop_mode(AscendC::DataCopyMVType direction_, AscendC::LoopModeParams params_) {
    struct { int64_t m0; int64_t m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; } record = {int64_t(direction_), int64_t(params_.loop1Size), int64_t(params_.loop2Size), int64_t(params_.loop1SrcStride), int64_t(params_.loop1DstStride), int64_t(params_.loop2SrcStride), int64_t(params_.loop2DstStride)};
    devicesim_issue(Opcode::set_loop_mode, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void reset_loop_mode(AscendC::DataCopyMVType direction_) {
    struct { int64_t m0; } record = {int64_t(direction_)};
    devicesim_issue(Opcode::reset_loop_mode, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void lock_mutex(::pipe_t pipe_, int64_t number_) {
    struct { int64_t m0; int64_t m1; } record = {int64_t(pipe_), int64_t(number_)};
    devicesim_issue(Opcode::lock_mutex, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void unlock_mutex(::pipe_t pipe_, int64_t number_) {
    struct { int64_t m0; int64_t m1; } record = {int64_t(pipe_), int64_t(number_)};
    devicesim_issue(Opcode::unlock_mutex, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t allocate_mutex() {
    Slot answer;
    devicesim_ask(Opcode::allocate_mutex, Effect::PRIVATE, nullptr, 0, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void release_mutex(int64_t number_) {
    struct { int64_t m0; } record = {int64_t(number_)};
    devicesim_issue(Opcode::release_mutex, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t update_atomically(devicesim::isa::Update update_, Operand dst_, Operand value_, Operand expected_) {
    struct { int64_t m0; Operand m1; Operand m2; Operand m3; } record = {int64_t(update_), dst_, value_, expected_};
    Slot answer;
    devicesim_ask(Opcode::update_atomically, Effect::SHARES, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void with_any_scalar(Operation operation_, Operand dst_, Operand src_, Operand scalar_, bool first_, Form form_) {
    struct { int64_t m0; Operand m1; Operand m2; Operand m3; int64_t m4; Form m5; } record = {int64_t(operation_), dst_, src_, scalar_, int64_t(first_), form_};
    devicesim_issue(Opcode::with_any_scalar, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void multiply_and_narrow(Operand dst_, Operand src_, Operand scalar_, Form form_) {
    struct { Operand m0; Operand m1; Operand m2; Form m3; } record = {dst_, src_, scalar_, form_};
    devicesim_issue(Opcode::multiply_and_narrow, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void duplicate_element(Operand dst_, Operand scalar_, Form form_) {
    struct { Operand m0; Operand m1; Form m2; } record = {dst_, scalar_, form_};
    devicesim_issue(Opcode::duplicate_element, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void compare_any_scalar(Operand dst_, Operand src_, Operand scalar_, AscendC::CMPMODE mode_, Form form_) {
    struct { Operand m0; Operand m1; Operand m2; int64_t m3; Form m4; } record = {dst_, src_, scalar_, int64_t(mode_), form_};
    devicesim_issue(Opcode::compare_any_scalar, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void select_any_scalar(Operand dst_, Operand bits_, Operand src_, Operand scalar_, bool first_, AscendC::SELMODE mode_, Form form_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; int64_t m4; int64_t m5; Form m6; } record = {dst_, bits_, src_, scalar_, int64_t(first_), int64_t(mode_), form_};
    devicesim_issue(Opcode::select_any_scalar, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void truncate(Operand dst_, Operand src_, AscendC::RoundMode mode_, Form form_) {
    struct { Operand m0; Operand m1; int64_t m2; Form m3; } record = {dst_, src_, int64_t(mode_), form_};
    devicesim_issue(Opcode::truncate, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void multiply_long(Operand dst0_, Operand dst1_, Operand src0_, Operand src1_, int64_t count_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; int64_t m4; } record = {dst0_, dst1_, src0_, src1_, int64_t(count_)};
    devicesim_issue(Opcode::multiply_long, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void interleave(Operand dst0_, Operand dst1_, Operand src0_, Operand src1_, int64_t count_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; int64_t m4; } record = {dst0_, dst1_, src0_, src1_, int64_t(count_)};
    devicesim_issue(Opcode::interleave, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void deinterleave(Operand dst0_, Operand dst1_, Operand src0_, Operand src1_, int64_t count_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; int64_t m4; } record = {dst0_, dst1_, src0_, src1_, int64_t(count_)};
    devicesim_issue(Opcode::deinterleave, Effect::PRIVATE, &record, sizeof record);
}
}
