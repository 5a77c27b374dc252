// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../kernel/record.h"
#include "opcodes.h"
#include "parameters.h"

namespace devicesim::isa {
[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline Object make_matmul(devicesim::isa::MatrixType a_, devicesim::isa::MatrixType b_, devicesim::isa::MatrixType c_, Type factors_, devicesim::isa::MatmulOptions options_) {
    struct { int64_t m0; int64_t m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; int64_t m9; int64_t m10; int64_t m11; int64_t m12; int64_t m13; int64_t m14; int64_t m15; int64_t m16; int64_t m17; int64_t m18; int64_t m19; } record = {int64_t(a_.position), int64_t(a_.format), int64_t(a_.transposable), int64_t(a_.layout), int64_t(b_.position), int64_t(b_.format), int64_t(b_.transposable), int64_t(b_.layout), int64_t(c_.position), int64_t(c_.format), int64_t(c_.transposable), int64_t(c_.layout), int64_t(factors_), int64_t(options_.relu), int64_t(options_.channelSplit), int64_t(options_.partialOutput), int64_t(options_.biasByBatch), int64_t(options_.sharedByPair), int64_t(options_.skipsBelow), int64_t(options_.skipsAbove)};
    Slot answer;
    devicesim_ask(Opcode::make_matmul, Effect::PRIVATE, &record, sizeof record, &answer);
    return {answer.value};
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void matmul_init(Object matmul_, devicesim::isa::MatmulTiling tiling_, devicesim::isa::BatchAxes a_, devicesim::isa::BatchAxes b_, devicesim::isa::BatchAxes c_) {
    struct { Object m0; int64_t m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; int64_t m9; int64_t m10; int64_t m11; int64_t m12; int64_t m13; int64_t m14; int64_t m15; int64_t m16; int64_t m17; int64_t m18; int64_t m19; int64_t m20; int64_t m21; int64_t m22; int64_t m23; int64_t m24; int64_t m25; int64_t m26; int64_t m27; int64_t m28; int64_t m29; int64_t m30; int64_t m31; int64_t m32; } record = {matmul_, int64_t(tiling_.m), int64_t(tiling_.n), int64_t(tiling_.ka), int64_t(tiling_.kb), int64_t(tiling_.singleM), int64_t(tiling_.singleN), int64_t(tiling_.singleK), int64_t(tiling_.baseM), int64_t(tiling_.baseN), int64_t(tiling_.baseK), int64_t(tiling_.depthA), int64_t(tiling_.depthB), int64_t(tiling_.copiesA), int64_t(tiling_.copiesB), int64_t(tiling_.copiesC), int64_t(tiling_.hasBias), int64_t(tiling_.alongNFirst), int64_t(a_.b), int64_t(a_.s), int64_t(a_.n), int64_t(a_.g), int64_t(a_.d), int64_t(b_.b), int64_t(b_.s), int64_t(b_.n), int64_t(b_.g), int64_t(b_.d), int64_t(c_.b), int64_t(c_.s), int64_t(c_.n), int64_t(c_.g), int64_t(c_.d)};
    devicesim_issue(Opcode::matmul_init, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void matmul_pitches(Object matmul_, int64_t m_, int64_t n_, int64_t ka_, int64_t kb_, int64_t kc_) {
    struct { Object m0; int64_t m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; } record = {matmul_, int64_t(m_), int64_t(n_), int64_t(ka_), int64_t(kb_), int64_t(kc_)};
    devicesim_issue(Opcode::matmul_pitches, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void matmul_part(Object matmul_, int64_t m_, int64_t n_, int64_t k_) {
    struct { Object m0; int64_t m1; int64_t m2; int64_t m3; } record = {matmul_, int64_t(m_), int64_t(n_), int64_t(k_)};
    devicesim_issue(Opcode::matmul_part, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void matmul_factor(Object matmul_, bool right_, Operand tensor_, bool transposed_) {
    struct { Object m0; int64_t m1; Operand m2; int64_t m3; } record = {matmul_, int64_t(right_), tensor_, int64_t(transposed_)};
    devicesim_issue(Opcode::matmul_factor, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void matmul_bias(Object matmul_, Operand tensor_) {
    struct { Object m0; Operand m1; } record = {matmul_, tensor_};
    devicesim_issue(Opcode::matmul_bias, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void matmul_choices(Object matmul_, Operand tensor_) {
    struct { Object m0; Operand m1; } record = {matmul_, tensor_};
    devicesim_issue(Opcode::matmul_choices, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void matmul_scales(Object matmul_, uint64_t word_, Operand words_) {
    struct { Object m0; int64_t m1; Operand m2; } record = {matmul_, int64_t(word_), words_};
    devicesim_issue(Opcode::matmul_scales, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void matmul_hf32(Object matmul_, bool enabled_, bool towardZero_) {
    struct { Object m0; int64_t m1; int64_t m2; } record = {matmul_, int64_t(enabled_), int64_t(towardZero_)};
    devicesim_issue(Opcode::matmul_hf32, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void matmul_workspace(Object matmul_, Operand tensor_) {
    struct { Object m0; Operand m1; } record = {matmul_, tensor_};
    devicesim_issue(Opcode::matmul_workspace, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t matmul_iterate(Object matmul_, bool adds_, bool waits_, Operand sums_) {
    struct { Object m0; int64_t m1; int64_t m2; Operand m3; } record = {matmul_, int64_t(adds_), int64_t(waits_), sums_};
    Slot answer;
    devicesim_ask(Opcode::matmul_iterate, Effect::SHARES, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void matmul_tile(Object matmul_, Operand dst_, devicesim::isa::WriteMode mode_) {
    struct { Object m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; } record = {matmul_, dst_, int64_t(mode_.atomic), int64_t(mode_.sequential), int64_t(mode_.waits), int64_t(mode_.awaited)};
    devicesim_issue(Opcode::matmul_tile, Effect::SHARES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void matmul_all(Object matmul_, Operand dst_, devicesim::isa::WriteMode mode_, bool skips_) {
    struct { Object m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; } record = {matmul_, dst_, int64_t(mode_.atomic), int64_t(mode_.sequential), int64_t(mode_.waits), int64_t(mode_.awaited), int64_t(skips_)};
    devicesim_issue(Opcode::matmul_all, Effect::SHARES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void matmul_batches(Object matmul_, Operand dst_, devicesim::isa::Batches batches_, devicesim::isa::WriteMode mode_, bool adds_) {
    struct { Object m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; int64_t m9; int64_t m10; int64_t m11; } record = {matmul_, dst_, int64_t(batches_.ofA), int64_t(batches_.ofB), int64_t(batches_.strideA), int64_t(batches_.strideB), int64_t(batches_.rounds), int64_t(mode_.atomic), int64_t(mode_.sequential), int64_t(mode_.waits), int64_t(mode_.awaited), int64_t(adds_)};
    devicesim_issue(Opcode::matmul_batches, Effect::SHARES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t matmul_next_stored(Object matmul_, int64_t matrices_) {
    struct { Object m0; int64_t m1; } record = {matmul_, int64_t(matrices_)};
    Slot answer;
    devicesim_ask(Opcode::matmul_next_stored, Effect::SHARES, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void matmul_fetch_batch(Object matmul_, Operand dst_, devicesim::isa::Batches batches_) {
    struct { Object m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; } record = {matmul_, dst_, int64_t(batches_.ofA), int64_t(batches_.ofB), int64_t(batches_.strideA), int64_t(batches_.strideB), int64_t(batches_.rounds)};
    devicesim_issue(Opcode::matmul_fetch_batch, Effect::SHARES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void matmul_wait(Object matmul_) {
    struct { Object m0; } record = {matmul_};
    devicesim_issue(Opcode::matmul_wait, Effect::SHARES, &record, sizeof record);
}
}
