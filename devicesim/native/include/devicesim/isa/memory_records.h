// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../kernel/record.h"
#include "opcodes.h"
#include "parameters.h"

namespace devicesim::isa {
[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline Object make_pipe() {
    Slot answer;
    devicesim_ask(Opcode::make_pipe, Effect::PRIVATE, nullptr, 0, &answer);
    return {answer.value};
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline Object copy_pipe(Object pipe_) {
    struct { Object m0; } record = {pipe_};
    Slot answer;
    devicesim_ask(Opcode::copy_pipe, Effect::PRIVATE, &record, sizeof record, &answer);
    return {answer.value};
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void drop_pipe(Object pipe_) {
    struct { Object m0; } record = {pipe_};
    devicesim_issue(Opcode::drop_pipe, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void init_pipe(Object pipe_) {
    struct { Object m0; } record = {pipe_};
    devicesim_issue(Opcode::init_pipe, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void reset_pipe(Object pipe_) {
    struct { Object m0; } record = {pipe_};
    devicesim_issue(Opcode::reset_pipe, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void destroy_pipe(Object pipe_) {
    struct { Object m0; } record = {pipe_};
    devicesim_issue(Opcode::destroy_pipe, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline Object make_pool(Object owner_, AscendC::TPosition position_, int64_t length_, int64_t buffers_) {
    struct { Object m0; int64_t m1; int64_t m2; int64_t m3; } record = {owner_, int64_t(position_), int64_t(length_), int64_t(buffers_)};
    Slot answer;
    devicesim_ask(Opcode::make_pool, Effect::PRIVATE, &record, sizeof record, &answer);
    return {answer.value};
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline Object share_pool(Object pool_, int64_t length_, int64_t buffers_) {
    struct { Object m0; int64_t m1; int64_t m2; } record = {pool_, int64_t(length_), int64_t(buffers_)};
    Slot answer;
    devicesim_ask(Opcode::share_pool, Effect::PRIVATE, &record, sizeof record, &answer);
    return {answer.value};
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void reset_pool(Object pool_) {
    struct { Object m0; } record = {pool_};
    devicesim_issue(Opcode::reset_pool, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline Object make_queue(AscendC::TPosition source_, AscendC::TPosition target_, int64_t depth_) {
    struct { int64_t m0; int64_t m1; int64_t m2; } record = {int64_t(source_), int64_t(target_), int64_t(depth_)};
    Slot answer;
    devicesim_ask(Opcode::make_queue, Effect::PRIVATE, &record, sizeof record, &answer);
    return {answer.value};
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void init_queue(Object owner_, Object queue_, int64_t buffers_, int64_t length_) {
    struct { Object m0; Object m1; int64_t m2; int64_t m3; } record = {owner_, queue_, int64_t(buffers_), int64_t(length_)};
    devicesim_issue(Opcode::init_queue, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline Slot init_buffer(Object owner_, AscendC::TPosition position_, int64_t length_) {
    struct { Object m0; int64_t m1; int64_t m2; } record = {owner_, int64_t(position_), int64_t(length_)};
    Slot answer;
    devicesim_ask(Opcode::init_buffer, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void use_empty_buffer() {
    devicesim_issue(Opcode::use_empty_buffer, Effect::PRIVATE, nullptr, 0);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void get_past_buffer(Operand tensor_) {
    struct { Operand m0; } record = {tensor_};
    devicesim_issue(Opcode::get_past_buffer, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline Slot slot_of_bytes(AscendC::TPosition position_, int64_t address_, int64_t length_) {
    struct { int64_t m0; int64_t m1; int64_t m2; } record = {int64_t(position_), int64_t(address_), int64_t(length_)};
    Slot answer;
    devicesim_ask(Opcode::slot_of_bytes, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline Slot spare_memory(AscendC::TPosition position_) {
    struct { int64_t m0; } record = {int64_t(position_)};
    Slot answer;
    devicesim_ask(Opcode::spare_memory, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline Slot alloc_tensor(Object queue_) {
    struct { Object m0; } record = {queue_};
    Slot answer;
    devicesim_ask(Opcode::alloc_tensor, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void enque(Object queue_, Operand tensor_) {
    struct { Object m0; Operand m1; } record = {queue_, tensor_};
    devicesim_issue(Opcode::enque, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void enque_between(Object queue_, Operand tensor_, AscendC::TPosition source_, AscendC::TPosition target_) {
    struct { Object m0; Operand m1; int64_t m2; int64_t m3; } record = {queue_, tensor_, int64_t(source_), int64_t(target_)};
    devicesim_issue(Opcode::enque_between, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline Slot deque(Object queue_) {
    struct { Object m0; } record = {queue_};
    Slot answer;
    devicesim_ask(Opcode::deque, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline Slot deque_between(Object queue_, AscendC::TPosition source_, AscendC::TPosition target_) {
    struct { Object m0; int64_t m1; int64_t m2; } record = {queue_, int64_t(source_), int64_t(target_)};
    Slot answer;
    devicesim_ask(Opcode::deque_between, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void deque_in_place(Object queue_, Operand tensor_) {
    struct { Object m0; Operand m1; } record = {queue_, tensor_};
    devicesim_issue(Opcode::deque_in_place, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void free_tensor(Object queue_, Operand tensor_) {
    struct { Object m0; Operand m1; } record = {queue_, tensor_};
    devicesim_issue(Opcode::free_tensor, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void free_all_event(Object queue_) {
    struct { Object m0; } record = {queue_};
    devicesim_issue(Opcode::free_all_event, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t tensors_in_queue(Object queue_) {
    struct { Object m0; } record = {queue_};
    Slot answer;
    devicesim_ask(Opcode::tensors_in_queue, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t has_idle_buffer(Object queue_) {
    struct { Object m0; } record = {queue_};
    Slot answer;
    devicesim_ask(Opcode::has_idle_buffer, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t position_of(Operand tensor_) {
    struct { Operand m0; } record = {tensor_};
    Slot answer;
    devicesim_ask(Opcode::position_of, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t user_tag(Operand tensor_) {
    struct { Operand m0; } record = {tensor_};
    Slot answer;
    devicesim_ask(Opcode::user_tag, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_user_tag(Operand tensor_, int64_t tag_) {
    struct { Operand m0; int64_t m1; } record = {tensor_, int64_t(tag_)};
    devicesim_issue(Opcode::set_user_tag, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t fetch_event_id(AscendC::HardEvent event_, bool reserve_) {
    struct { int64_t m0; int64_t m1; } record = {int64_t(event_), int64_t(reserve_)};
    Slot answer;
    devicesim_ask(Opcode::fetch_event_id, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void release_event_id(AscendC::HardEvent event_, int64_t eventId_) {
    struct { int64_t m0; int64_t m1; } record = {int64_t(event_), int64_t(eventId_)};
    devicesim_issue(Opcode::release_event_id, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void copy_count(Operand dst_, Operand src_, int64_t count_) {
    struct { Operand m0; Operand m1; int64_t m2; } record = {dst_, src_, int64_t(count_)};
    devicesim_issue(Opcode::copy_count, Effect::COPIES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void copy_bursts(Operand dst_, Operand src_, AscendC::DataCopyParams params_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; } record = {dst_, src_, int64_t(params_.blockCount), int64_t(params_.blockLen), int64_t(params_.srcStride), int64_t(params_.dstStride)};
    devicesim_issue(Opcode::copy_bursts, Effect::COPIES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void copy_nd_to_nz(Operand dst_, Operand src_, AscendC::Nd2NzParams params_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; int64_t m9; } record = {dst_, src_, int64_t(params_.ndNum), int64_t(params_.nValue), int64_t(params_.dValue), int64_t(params_.srcNdMatrixStride), int64_t(params_.srcDValue), int64_t(params_.dstNzC0Stride), int64_t(params_.dstNzNStride), int64_t(params_.dstNzMatrixStride)};
    devicesim_issue(Opcode::copy_nd_to_nz, Effect::COPIES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void copy_nz_to_nd(Operand dst_, Operand src_, AscendC::Nz2NdParamsFull params_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; } record = {dst_, src_, int64_t(params_.ndNum), int64_t(params_.nValue), int64_t(params_.dValue), int64_t(params_.srcNdMatrixStride), int64_t(params_.srcNStride), int64_t(params_.dstDStride), int64_t(params_.dstNdMatrixStride)};
    devicesim_issue(Opcode::copy_nz_to_nd, Effect::COPIES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void copy_padded_in(Operand dst_, Operand src_, int64_t bursts_, int64_t length_, int64_t srcGap_, int64_t dstGap_, int64_t left_, int64_t right_, Operand filler_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; Operand m8; } record = {dst_, src_, int64_t(bursts_), int64_t(length_), int64_t(srcGap_), int64_t(dstGap_), int64_t(left_), int64_t(right_), filler_};
    devicesim_issue(Opcode::copy_padded_in, Effect::COPIES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void copy_padded_out(Operand dst_, Operand src_, int64_t bursts_, int64_t length_, int64_t srcGap_, int64_t dstGap_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; } record = {dst_, src_, int64_t(bursts_), int64_t(length_), int64_t(srcGap_), int64_t(dstGap_)};
    devicesim_issue(Opcode::copy_padded_out, Effect::COPIES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void fill_global(Operand dst_, int64_t count_, Operand value_, bool wide_) {
    struct { Operand m0; int64_t m1; Operand m2; int64_t m3; } record = {dst_, int64_t(count_), value_, int64_t(wide_)};
    devicesim_issue(Opcode::fill_global, Effect::SHARES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_pad_value(Operand value_) {
    struct { Operand m0; } record = {value_};
    devicesim_issue(Opcode::set_pad_value, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_atomic(devicesim::isa::Combine combine_, Type dtype_) {
    struct { int64_t m0; int64_t m1; } record = {int64_t(combine_), int64_t(dtype_)};
    devicesim_issue(Opcode::set_atomic, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_atomic_type(Type dtype_) {
    struct { int64_t m0; } record = {int64_t(dtype_)};
    devicesim_issue(Opcode::set_atomic_type, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_atomic_none() {
    devicesim_issue(Opcode::set_atomic_none, Effect::PRIVATE, nullptr, 0);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void clean_cache(AscendC::CacheLine lines_, AscendC::DcciDst where_, Operand dst_) {
    struct { int64_t m0; int64_t m1; Operand m2; } record = {int64_t(lines_), int64_t(where_), dst_};
    devicesim_issue(Opcode::clean_cache, Effect::REFRESHES, &record, sizeof record);
}
}
