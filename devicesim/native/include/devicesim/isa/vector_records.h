// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../kernel/record.h"
#include "opcodes.h"
#include "parameters.h"

namespace devicesim::isa {
[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_mask_count() {
    devicesim_issue(Opcode::set_mask_count, Effect::PRIVATE, nullptr, 0);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_mask_norm() {
    devicesim_issue(Opcode::set_mask_norm, Effect::PRIVATE, nullptr, 0);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void reset_mask() {
    devicesim_issue(Opcode::reset_mask, Effect::PRIVATE, nullptr, 0);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_mask_lanes(int64_t count_) {
    struct { int64_t m0; } record = {int64_t(count_)};
    devicesim_issue(Opcode::set_mask_lanes, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_mask_bits(uint64_t high_, uint64_t low_) {
    struct { int64_t m0; int64_t m1; } record = {int64_t(high_), int64_t(low_)};
    devicesim_issue(Opcode::set_mask_bits, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_saturation(bool enable_) {
    struct { int64_t m0; } record = {int64_t(enable_)};
    devicesim_issue(Opcode::set_saturation, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void keep_subnormals(bool keep_) {
    struct { int64_t m0; } record = {int64_t(keep_)};
    devicesim_issue(Opcode::keep_subnormals, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_deq_scale(Operand scale_) {
    struct { Operand m0; } record = {scale_};
    devicesim_issue(Opcode::set_deq_scale, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void unary(Operation operation_, Operand dst_, Operand src_, Form form_) {
    struct { int64_t m0; Operand m1; Operand m2; Form m3; } record = {int64_t(operation_), dst_, src_, form_};
    devicesim_issue(Opcode::unary, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void binary(Operation operation_, Operand dst_, Operand src0_, Operand src1_, Form form_) {
    struct { int64_t m0; Operand m1; Operand m2; Operand m3; Form m4; } record = {int64_t(operation_), dst_, src0_, src1_, form_};
    devicesim_issue(Opcode::binary, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void binary_cast(Operation operation_, Operand dst_, Operand src0_, Operand src1_, Form form_) {
    struct { int64_t m0; Operand m1; Operand m2; Operand m3; Form m4; } record = {int64_t(operation_), dst_, src0_, src1_, form_};
    devicesim_issue(Opcode::binary_cast, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void with_scalar(Operation operation_, Operand dst_, Operand src_, Operand scalar_, Form form_) {
    struct { int64_t m0; Operand m1; Operand m2; Operand m3; Form m4; } record = {int64_t(operation_), dst_, src_, scalar_, form_};
    devicesim_issue(Opcode::with_scalar, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void cast(Operand dst_, Operand src_, AscendC::RoundMode mode_, Form form_) {
    struct { Operand m0; Operand m1; int64_t m2; Form m3; } record = {dst_, src_, int64_t(mode_), form_};
    devicesim_issue(Opcode::cast, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void duplicate(Operand dst_, Operand scalar_, Form form_) {
    struct { Operand m0; Operand m1; Form m2; } record = {dst_, scalar_, form_};
    devicesim_issue(Opcode::duplicate, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void copy_lanes(Operand dst_, Operand src_, Form form_) {
    struct { Operand m0; Operand m1; Form m2; } record = {dst_, src_, form_};
    devicesim_issue(Opcode::copy_lanes, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void compare(Operand dst_, Operand src0_, Operand src1_, AscendC::CMPMODE mode_, Form form_) {
    struct { Operand m0; Operand m1; Operand m2; int64_t m3; Form m4; } record = {dst_, src0_, src1_, int64_t(mode_), form_};
    devicesim_issue(Opcode::compare, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void select(Operand dst_, Operand bits_, Operand src0_, Operand src1_, AscendC::SELMODE mode_, Form form_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; int64_t m4; Form m5; } record = {dst_, bits_, src0_, src1_, int64_t(mode_), form_};
    devicesim_issue(Opcode::select, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void get_cmp_mask(Operand dst_) {
    struct { Operand m0; } record = {dst_};
    devicesim_issue(Opcode::get_cmp_mask, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_cmp_mask(Operand src_) {
    struct { Operand m0; } record = {src_};
    devicesim_issue(Opcode::set_cmp_mask, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void reduce_pairs(Operand dst_, Operand src_, Form form_, int64_t dstStride_) {
    struct { Operand m0; Operand m1; Form m2; int64_t m3; } record = {dst_, src_, form_, int64_t(dstStride_)};
    devicesim_issue(Opcode::reduce_pairs, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void reduce_blocks(devicesim::isa::Combine combine_, Operand dst_, Operand src_, Form form_, int64_t dstStride_) {
    struct { int64_t m0; Operand m1; Operand m2; Form m3; int64_t m4; } record = {int64_t(combine_), dst_, src_, form_, int64_t(dstStride_)};
    devicesim_issue(Opcode::reduce_blocks, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void reduce_repeats(devicesim::isa::Combine combine_, Operand dst_, Operand src_, Form form_, int64_t dstStride_, AscendC::ReduceOrder order_) {
    struct { int64_t m0; Operand m1; Operand m2; Form m3; int64_t m4; int64_t m5; } record = {int64_t(combine_), dst_, src_, form_, int64_t(dstStride_), int64_t(order_)};
    devicesim_issue(Opcode::reduce_repeats, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void reduce_all(devicesim::isa::Combine combine_, Operand dst_, Operand src_, Operand scratch_, Form form_, bool withIndex_) {
    struct { int64_t m0; Operand m1; Operand m2; Operand m3; Form m4; int64_t m5; } record = {int64_t(combine_), dst_, src_, scratch_, form_, int64_t(withIndex_)};
    devicesim_issue(Opcode::reduce_all, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t accumulator() {
    Slot answer;
    devicesim_ask(Opcode::accumulator, Effect::PRIVATE, nullptr, 0, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void brcb(Operand dst_, Operand src_, int64_t times_, int64_t blockStride_, int64_t repeatStride_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; } record = {dst_, src_, int64_t(times_), int64_t(blockStride_), int64_t(repeatStride_)};
    devicesim_issue(Opcode::brcb, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void gather_blocks(Operand dst_, Operand src_, Operand offsets_, int64_t times_, int64_t blockStride_, int64_t repeatStride_) {
    struct { Operand m0; Operand m1; Operand m2; int64_t m3; int64_t m4; int64_t m5; } record = {dst_, src_, offsets_, int64_t(times_), int64_t(blockStride_), int64_t(repeatStride_)};
    devicesim_issue(Opcode::gather_blocks, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void gather(Operand dst_, Operand src_, Operand offsets_, int64_t base_, Form form_) {
    struct { Operand m0; Operand m1; Operand m2; int64_t m3; Form m4; } record = {dst_, src_, offsets_, int64_t(base_), form_};
    devicesim_issue(Opcode::gather, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void scatter(Operand dst_, Operand src_, Operand offsets_, int64_t base_, Form form_) {
    struct { Operand m0; Operand m1; Operand m2; int64_t m3; Form m4; } record = {dst_, src_, offsets_, int64_t(base_), form_};
    devicesim_issue(Opcode::scatter, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void gather_mask(Operand dst_, Operand src_, Operand bits_, int64_t pattern_, bool counted_, int64_t count_, AscendC::GatherMaskParams params_) {
    struct { Operand m0; Operand m1; Operand m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; int64_t m9; } record = {dst_, src_, bits_, int64_t(pattern_), int64_t(counted_), int64_t(count_), int64_t(params_.src0BlockStride), int64_t(params_.repeatTimes), int64_t(params_.src0RepeatStride), int64_t(params_.src1RepeatStride)};
    devicesim_issue(Opcode::gather_mask, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t gathered() {
    Slot answer;
    devicesim_ask(Opcode::gathered, Effect::PRIVATE, nullptr, 0, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void transpose(Operand dst_, Operand src_, Operand scratch_, AscendC::TransposeParamsExt params_) {
    struct { Operand m0; Operand m1; Operand m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; } record = {dst_, src_, scratch_, int64_t(params_.nSize), int64_t(params_.cSize), int64_t(params_.hSize), int64_t(params_.wSize), int64_t(params_.transposeType)};
    devicesim_issue(Opcode::transpose, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void transpose_blocks(Many<Operand, 16> dst_, Many<Operand, 16> src_, AscendC::TransDataTo5HDParams params_) {
    struct { Many<Operand, 16> m0; Many<Operand, 16> m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; } record = {dst_, src_, int64_t(params_.dstHighHalf), int64_t(params_.srcHighHalf), int64_t(params_.repeatTimes), int64_t(params_.dstRepStride), int64_t(params_.srcRepStride)};
    devicesim_issue(Opcode::transpose_blocks, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void transpose_addresses(Type dtype_, Many<int64_t, 16> dst_, Many<int64_t, 16> src_, AscendC::TransDataTo5HDParams params_) {
    struct { int64_t m0; Many<int64_t, 16> m1; Many<int64_t, 16> m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; } record = {int64_t(dtype_), dst_, src_, int64_t(params_.dstHighHalf), int64_t(params_.srcHighHalf), int64_t(params_.repeatTimes), int64_t(params_.dstRepStride), int64_t(params_.srcRepStride)};
    devicesim_issue(Opcode::transpose_addresses, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void transpose_listed(Type dtype_, Operand dst_, Operand src_, AscendC::TransDataTo5HDParams params_) {
    struct { int64_t m0; Operand m1; Operand m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; } record = {int64_t(dtype_), dst_, src_, int64_t(params_.dstHighHalf), int64_t(params_.srcHighHalf), int64_t(params_.repeatTimes), int64_t(params_.dstRepStride), int64_t(params_.srcRepStride)};
    devicesim_issue(Opcode::transpose_listed, Effect::PRIVATE, &record, sizeof record);
}
}
