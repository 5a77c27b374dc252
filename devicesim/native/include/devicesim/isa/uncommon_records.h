// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../kernel/record.h"
#include "opcodes.h"
#include "parameters.h"

namespace devicesim::isa {
[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline Object make_shape(Many<int64_t, 19> words_) {
    struct { Many<int64_t, 19> m0; } record = {words_};
    Slot answer;
    devicesim_ask(Opcode::make_shape, Effect::PRIVATE, &record, sizeof record, &answer);
    return {answer.value};
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t shape_word(Object shape_, int64_t index_) {
    struct { Object m0; int64_t m1; } record = {shape_, int64_t(index_)};
    Slot answer;
    devicesim_ask(Opcode::shape_word, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void copy_sliced(Operand dst_, Operand src_, Many<int64_t, 40> targets_, Many<int64_t, 40> sources_) {
    struct { Operand m0; Operand m1; Many<int64_t, 40> m2; Many<int64_t, 40> m3; } record = {dst_, src_, targets_, sources_};
    devicesim_issue(Opcode::copy_sliced, Effect::COPIES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t pool_top(Object pool_) {
    struct { Object m0; } record = {pool_};
    Slot answer;
    devicesim_ask(Opcode::pool_top, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void place_in_queue(Object owner_, Object queue_, int64_t index_, int64_t address_, int64_t length_) {
    struct { Object m0; Object m1; int64_t m2; int64_t m3; int64_t m4; } record = {owner_, queue_, int64_t(index_), int64_t(address_), int64_t(length_)};
    devicesim_issue(Opcode::place_in_queue, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline Slot place_buffer(Object owner_, AscendC::TPosition position_, int64_t address_, int64_t length_) {
    struct { Object m0; int64_t m1; int64_t m2; int64_t m3; } record = {owner_, int64_t(position_), int64_t(address_), int64_t(length_)};
    Slot answer;
    devicesim_ask(Opcode::place_buffer, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t usable_ub() {
    Slot answer;
    devicesim_ask(Opcode::usable_ub, Effect::PRIVATE, nullptr, 0, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void order_pipes(AscendC::HardEvent event_) {
    struct { int64_t m0; } record = {int64_t(event_)};
    devicesim_issue(Opcode::order_pipes, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t last_extreme() {
    Slot answer;
    devicesim_ask(Opcode::last_extreme, Effect::PRIVATE, nullptr, 0, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void gather_by_register(Operand dst_, Operand src_, Operand bits_, int64_t pattern_, AscendC::GatherMaskParams params_) {
    struct { Operand m0; Operand m1; Operand m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; } record = {dst_, src_, bits_, int64_t(pattern_), int64_t(params_.src0BlockStride), int64_t(params_.repeatTimes), int64_t(params_.src0RepeatStride), int64_t(params_.src1RepeatStride)};
    devicesim_issue(Opcode::gather_by_register, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void shift_right_rounded(Operand dst_, Operand src_, Operand scalar_, Form form_) {
    struct { Operand m0; Operand m1; Operand m2; Form m3; } record = {dst_, src_, scalar_, form_};
    devicesim_issue(Opcode::shift_right_rounded, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void cast_to_int4(Operand dst_, Operand src_, AscendC::RoundMode mode_, Form form_) {
    struct { Operand m0; Operand m1; int64_t m2; Form m3; } record = {dst_, src_, int64_t(mode_), form_};
    devicesim_issue(Opcode::cast_to_int4, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void cast_from_int4(Operand dst_, Operand src_, AscendC::RoundMode mode_, Form form_) {
    struct { Operand m0; Operand m1; int64_t m2; Form m3; } record = {dst_, src_, int64_t(mode_), form_};
    devicesim_issue(Opcode::cast_from_int4, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_quantiser(uint64_t word_) {
    struct { int64_t m0; } record = {int64_t(word_)};
    devicesim_issue(Opcode::set_quantiser, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_quantiser_table(Operand table_) {
    struct { Operand m0; } record = {table_};
    devicesim_issue(Opcode::set_quantiser_table, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void quantise(Operand dst_, Operand src_, bool byTable_, bool highHalf_, Form form_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; Form m4; } record = {dst_, src_, int64_t(byTable_), int64_t(highHalf_), form_};
    devicesim_issue(Opcode::quantise, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void interpolate(Operand dst_, Operand src_, Operand offsets_, Operand weights_, Operand scratch_, int64_t terms_, bool perBlock_, Form form_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; int64_t m5; int64_t m6; Form m7; } record = {dst_, src_, offsets_, weights_, scratch_, int64_t(terms_), int64_t(perBlock_), form_};
    devicesim_issue(Opcode::interpolate, Effect::PRIVATE, &record, sizeof record);
}
}
