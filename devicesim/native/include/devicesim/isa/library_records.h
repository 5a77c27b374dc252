// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../kernel/record.h"
#include "opcodes.h"
#include "parameters.h"

namespace devicesim::isa {
[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void sort32(Operand dst_, Operand scores_, Operand indices_, int64_t repeats_) {
    struct { Operand m0; Operand m1; Operand m2; int64_t m3; } record = {dst_, scores_, indices_, int64_t(repeats_)};
    devicesim_issue(Opcode::sort32, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void sort_all(Operand dst_, Operand scores_, Operand indices_, Operand scratch_, int64_t repeats_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; int64_t m4; } record = {dst_, scores_, indices_, scratch_, int64_t(repeats_)};
    devicesim_issue(Opcode::sort_all, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void extract(Operand scores_, Operand indices_, Operand src_, int64_t repeats_) {
    struct { Operand m0; Operand m1; Operand m2; int64_t m3; } record = {scores_, indices_, src_, int64_t(repeats_)};
    devicesim_issue(Opcode::extract, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void merge(Operand dst_, Many<Operand, 4> lists_, Many<int64_t, 4> lengths_, int64_t valid_, bool untilEmpty_, int64_t repeats_) {
    struct { Operand m0; Many<Operand, 4> m1; Many<int64_t, 4> m2; int64_t m3; int64_t m4; int64_t m5; } record = {dst_, lists_, lengths_, int64_t(valid_), int64_t(untilEmpty_), int64_t(repeats_)};
    devicesim_issue(Opcode::merge, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline int64_t merged(int64_t which_) {
    struct { int64_t m0; } record = {int64_t(which_)};
    Slot answer;
    devicesim_ask(Opcode::merged, Effect::PRIVATE, &record, sizeof record, &answer);
    return answer.value;
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void sort_values(Operand dst_, Operand dstIndices_, Operand src_, Operand srcIndices_, int64_t count_, bool descending_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; int64_t m4; int64_t m5; } record = {dst_, dstIndices_, src_, srcIndices_, int64_t(count_), int64_t(descending_)};
    devicesim_issue(Opcode::sort_values, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void top_k(Operand dst_, Operand dstIndices_, Operand src_, Operand srcIndices_, Operand finished_, Operand scratch_, int64_t rows_, int64_t columns_, int64_t pitch_, int64_t k_, bool shortRows_, bool largest_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; Operand m5; int64_t m6; int64_t m7; int64_t m8; int64_t m9; int64_t m10; int64_t m11; } record = {dst_, dstIndices_, src_, srcIndices_, finished_, scratch_, int64_t(rows_), int64_t(columns_), int64_t(pitch_), int64_t(k_), int64_t(shortRows_), int64_t(largest_)};
    devicesim_issue(Opcode::top_k, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void library_math(Routine routine_, Operand dst_, Many<Operand, 3> sources_, Operand scratch_, int64_t count_, bool reuse_, bool refined_) {
    struct { int64_t m0; Operand m1; Many<Operand, 3> m2; Operand m3; int64_t m4; int64_t m5; int64_t m6; } record = {int64_t(routine_), dst_, sources_, scratch_, int64_t(count_), int64_t(reuse_), int64_t(refined_)};
    devicesim_issue(Opcode::library_math, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void reduce_axis(Routine routine_, Operand dst_, Operand src_, Operand scratch_, int64_t rows_, int64_t columns_, bool padded_, int64_t axis_, bool reuse_) {
    struct { int64_t m0; Operand m1; Operand m2; Operand m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; } record = {int64_t(routine_), dst_, src_, scratch_, int64_t(rows_), int64_t(columns_), int64_t(padded_), int64_t(axis_), int64_t(reuse_)};
    devicesim_issue(Opcode::reduce_axis, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void sum_rows(Operand dst_, Operand src_, Operand scratch_, int64_t rows_, int64_t columns_, int64_t pitch_) {
    struct { Operand m0; Operand m1; Operand m2; int64_t m3; int64_t m4; int64_t m5; } record = {dst_, src_, scratch_, int64_t(rows_), int64_t(columns_), int64_t(pitch_)};
    devicesim_issue(Opcode::sum_rows, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void average_rows(Operand dst_, Operand src_, Operand scratch_, int64_t rows_, int64_t columns_, int64_t pitch_, int64_t sumSize_) {
    struct { Operand m0; Operand m1; Operand m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; } record = {dst_, src_, scratch_, int64_t(rows_), int64_t(columns_), int64_t(pitch_), int64_t(sumSize_)};
    devicesim_issue(Opcode::average_rows, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void xor_sum(Operand dst_, Operand src0_, Operand src1_, Operand scratch_, int64_t count_, bool reuse_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; int64_t m4; int64_t m5; } record = {dst_, src0_, src1_, scratch_, int64_t(count_), int64_t(reuse_)};
    devicesim_issue(Opcode::xor_sum, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void cumulative_sum(Operand dst_, Operand lastRow_, Operand src_, Operand scratch_, int64_t rows_, int64_t columns_, int64_t axis_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; int64_t m4; int64_t m5; int64_t m6; } record = {dst_, lastRow_, src_, scratch_, int64_t(rows_), int64_t(columns_), int64_t(axis_)};
    devicesim_issue(Opcode::cumulative_sum, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void softmax(Operand dst_, Operand sums_, Operand maxima_, Operand src_, Operand scratch_, Routine routine_, int64_t rows_, int64_t columns_, int64_t pitch_, bool fractal_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; int64_t m9; } record = {dst_, sums_, maxima_, src_, scratch_, int64_t(routine_), int64_t(rows_), int64_t(columns_), int64_t(pitch_), int64_t(fractal_)};
    devicesim_issue(Opcode::softmax, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void softmax_flash(Operand dst_, Operand sums_, Operand maxima_, Operand ownMaxima_, Operand rescale_, Operand src_, Operand oldSums_, Operand oldMaxima_, Operand scratch_, Routine routine_, int64_t rows_, int64_t columns_, int64_t pitch_, bool fractal_, bool inBlocks_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; Operand m5; Operand m6; Operand m7; Operand m8; int64_t m9; int64_t m10; int64_t m11; int64_t m12; int64_t m13; int64_t m14; } record = {dst_, sums_, maxima_, ownMaxima_, rescale_, src_, oldSums_, oldMaxima_, scratch_, int64_t(routine_), int64_t(rows_), int64_t(columns_), int64_t(pitch_), int64_t(fractal_), int64_t(inBlocks_)};
    devicesim_issue(Opcode::softmax_flash, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void softmax_shifted(Operand dst_, Operand means_, Operand sums_, Operand maxima_, Operand rescale_, Operand src_, Operand oldMeans_, Operand oldSums_, Operand oldMaxima_, Operand scratch_, Operand alpha_, int64_t rows_, int64_t columns_, int64_t pitch_, int64_t step_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; Operand m5; Operand m6; Operand m7; Operand m8; Operand m9; Operand m10; int64_t m11; int64_t m12; int64_t m13; int64_t m14; } record = {dst_, means_, sums_, maxima_, rescale_, src_, oldMeans_, oldSums_, oldMaxima_, scratch_, alpha_, int64_t(rows_), int64_t(columns_), int64_t(pitch_), int64_t(step_)};
    devicesim_issue(Opcode::softmax_shifted, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void softmax_grad(Operand dst_, Operand grad_, Operand src_, Operand scratch_, int64_t rows_, int64_t columns_, int64_t pitch_, bool fractal_, bool onlySums_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; } record = {dst_, grad_, src_, scratch_, int64_t(rows_), int64_t(columns_), int64_t(pitch_), int64_t(fractal_), int64_t(onlySums_)};
    devicesim_issue(Opcode::softmax_grad, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void layer_norm(Operand dst_, Operand means_, Operand variances_, Operand src_, Operand gamma_, Operand beta_, Operand scratch_, Operand epsilon_, Operand share_, int64_t rows_, int64_t pitch_, bool reuse_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; Operand m5; Operand m6; Operand m7; Operand m8; int64_t m9; int64_t m10; int64_t m11; } record = {dst_, means_, variances_, src_, gamma_, beta_, scratch_, epsilon_, share_, int64_t(rows_), int64_t(pitch_), int64_t(reuse_)};
    devicesim_issue(Opcode::layer_norm, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void deep_norm(Operand dst_, Operand means_, Operand variances_, Operand src_, Operand residual_, Operand gamma_, Operand beta_, Operand scratch_, Operand alpha_, Operand epsilon_, int64_t rows_, int64_t columns_, int64_t pitch_, bool reuse_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; Operand m5; Operand m6; Operand m7; Operand m8; Operand m9; int64_t m10; int64_t m11; int64_t m12; int64_t m13; } record = {dst_, means_, variances_, src_, residual_, gamma_, beta_, scratch_, alpha_, epsilon_, int64_t(rows_), int64_t(columns_), int64_t(pitch_), int64_t(reuse_)};
    devicesim_issue(Opcode::deep_norm, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void batch_norm(Operand dst_, Operand means_, Operand variances_, Operand src_, Operand gamma_, Operand beta_, Operand scratch_, Operand epsilon_, int64_t rows_, int64_t pitch_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; Operand m5; Operand m6; Operand m7; int64_t m8; int64_t m9; } record = {dst_, means_, variances_, src_, gamma_, beta_, scratch_, epsilon_, int64_t(rows_), int64_t(pitch_)};
    devicesim_issue(Opcode::batch_norm, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void group_norm(Operand dst_, Operand means_, Operand variances_, Operand src_, Operand gamma_, Operand beta_, Operand scratch_, Operand epsilon_, Many<int64_t, 3> shape_, int64_t columns_, int64_t pitch_, bool reuse_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; Operand m5; Operand m6; Operand m7; Many<int64_t, 3> m8; int64_t m9; int64_t m10; int64_t m11; } record = {dst_, means_, variances_, src_, gamma_, beta_, scratch_, epsilon_, shape_, int64_t(columns_), int64_t(pitch_), int64_t(reuse_)};
    devicesim_issue(Opcode::group_norm, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void normalize(Operand dst_, Operand rstds_, Operand means_, Operand variances_, Operand src_, Operand gamma_, Operand beta_, Operand scratch_, Operand epsilon_, int64_t rows_, int64_t columns_, int64_t pitch_, bool measures_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; Operand m5; Operand m6; Operand m7; Operand m8; int64_t m9; int64_t m10; int64_t m11; int64_t m12; } record = {dst_, rstds_, means_, variances_, src_, gamma_, beta_, scratch_, epsilon_, int64_t(rows_), int64_t(columns_), int64_t(pitch_), int64_t(measures_)};
    devicesim_issue(Opcode::normalize, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void rms_norm(Operand dst_, Operand src_, Operand gamma_, Operand scratch_, Operand epsilon_, Operand share_, int64_t rows_, int64_t columns_, int64_t pitch_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; Operand m5; int64_t m6; int64_t m7; int64_t m8; } record = {dst_, src_, gamma_, scratch_, epsilon_, share_, int64_t(rows_), int64_t(columns_), int64_t(pitch_)};
    devicesim_issue(Opcode::rms_norm, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void layer_norm_grad(Operand dst_, Operand normal_, Operand grad_, Operand src_, Operand variances_, Operand means_, Operand gamma_, Operand scratch_, Operand epsilon_, int64_t rows_, int64_t columns_, int64_t pitch_, bool reuse_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; Operand m5; Operand m6; Operand m7; Operand m8; int64_t m9; int64_t m10; int64_t m11; int64_t m12; } record = {dst_, normal_, grad_, src_, variances_, means_, gamma_, scratch_, epsilon_, int64_t(rows_), int64_t(columns_), int64_t(pitch_), int64_t(reuse_)};
    devicesim_issue(Opcode::layer_norm_grad, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void layer_norm_grad_beta(Operand gammaGrad_, Operand betaGrad_, Operand normal_, Operand grad_, Operand scratch_, int64_t rows_, int64_t pitch_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; int64_t m5; int64_t m6; } record = {gammaGrad_, betaGrad_, normal_, grad_, scratch_, int64_t(rows_), int64_t(pitch_)};
    devicesim_issue(Opcode::layer_norm_grad_beta, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void welford_update(Operand means_, Operand squares_, Operand oldMeans_, Operand oldSquares_, Operand src_, Operand scratch_, Operand share_, int64_t count_, int64_t length_, bool reuse_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; Operand m5; Operand m6; int64_t m7; int64_t m8; int64_t m9; } record = {means_, squares_, oldMeans_, oldSquares_, src_, scratch_, share_, int64_t(count_), int64_t(length_), int64_t(reuse_)};
    devicesim_issue(Opcode::welford_update, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void welford_finalize(Operand mean_, Operand variance_, Operand means_, Operand squares_, Operand counts_, Operand scratch_, Operand partShare_, Operand share_, Operand varianceShare_, int64_t length_, int64_t head_, int64_t headLength_, int64_t tail_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; Operand m5; Operand m6; Operand m7; Operand m8; int64_t m9; int64_t m10; int64_t m11; int64_t m12; } record = {mean_, variance_, means_, squares_, counts_, scratch_, partShare_, share_, varianceShare_, int64_t(length_), int64_t(head_), int64_t(headLength_), int64_t(tail_)};
    devicesim_issue(Opcode::welford_finalize, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void quantize(Operand dst_, Operand src_, Operand scale_, Operand offset_, Operand scratch_, int64_t count_, int64_t channels_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; int64_t m5; int64_t m6; } record = {dst_, src_, scale_, offset_, scratch_, int64_t(count_), int64_t(channels_)};
    devicesim_issue(Opcode::quantize, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void dequantize(Operand dst_, Operand src_, Operand scale_, Operand scratch_, int64_t count_, int64_t columns_, int64_t scaled_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; int64_t m4; int64_t m5; int64_t m6; } record = {dst_, src_, scale_, scratch_, int64_t(count_), int64_t(columns_), int64_t(scaled_)};
    devicesim_issue(Opcode::dequantize, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void antiquantize(Operand dst_, Operand src_, Operand scale_, Operand offset_, Operand scratch_, int64_t count_, int64_t depth_, int64_t groups_, bool transposed_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; } record = {dst_, src_, scale_, offset_, scratch_, int64_t(count_), int64_t(depth_), int64_t(groups_), int64_t(transposed_)};
    devicesim_issue(Opcode::antiquantize, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void broadcast(Operand dst_, Operand src_, Operand scratch_, Many<int64_t, 9> wide_, Many<int64_t, 9> narrow_) {
    struct { Operand m0; Operand m1; Operand m2; Many<int64_t, 9> m3; Many<int64_t, 9> m4; } record = {dst_, src_, scratch_, wide_, narrow_};
    devicesim_issue(Opcode::broadcast, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void pad_rows(Operand dst_, Operand src_, Operand value_, Operand scratch_, int64_t rows_, int64_t columns_, int64_t pitch_, int64_t left_, int64_t right_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; } record = {dst_, src_, value_, scratch_, int64_t(rows_), int64_t(columns_), int64_t(pitch_), int64_t(left_), int64_t(right_)};
    devicesim_issue(Opcode::pad_rows, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void unpad_rows(Operand dst_, Operand src_, int64_t rows_, int64_t columns_, int64_t pitch_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; } record = {dst_, src_, int64_t(rows_), int64_t(columns_), int64_t(pitch_)};
    devicesim_issue(Opcode::unpad_rows, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void transpose_axes(Operand dst_, Operand src_, Operand scratch_, AscendC::TransposeType kind_, Many<int64_t, 4> shape_) {
    struct { Operand m0; Operand m1; Operand m2; int64_t m3; Many<int64_t, 4> m4; } record = {dst_, src_, scratch_, int64_t(kind_), shape_};
    devicesim_issue(Opcode::transpose_axes, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void change_format(Operand dst_, Operand src_, Operand scratch_, Many<int64_t, 5> shape_, bool fractal_, bool toBlocks_) {
    struct { Operand m0; Operand m1; Operand m2; Many<int64_t, 5> m3; int64_t m4; int64_t m5; } record = {dst_, src_, scratch_, shape_, int64_t(fractal_), int64_t(toBlocks_)};
    devicesim_issue(Opcode::change_format, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void select_by_bytes(Operand dst_, Operand src0_, Operand src1_, Operand mask_, Operand scratch_, int64_t rows_, int64_t columns_, int64_t pitch_, bool reuse_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; } record = {dst_, src0_, src1_, mask_, scratch_, int64_t(rows_), int64_t(columns_), int64_t(pitch_), int64_t(reuse_)};
    devicesim_issue(Opcode::select_by_bytes, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void drop_out(Operand dst_, Operand src_, Operand mask_, Operand scratch_, Operand kept_, int64_t rows_, int64_t columns_, int64_t pitch_, bool byBits_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; Operand m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; } record = {dst_, src_, mask_, scratch_, kept_, int64_t(rows_), int64_t(columns_), int64_t(pitch_), int64_t(byBits_)};
    devicesim_issue(Opcode::drop_out, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void progression(Operand dst_, Operand first_, Operand step_, int64_t count_) {
    struct { Operand m0; Operand m1; Operand m2; int64_t m3; } record = {dst_, first_, step_, int64_t(count_)};
    devicesim_issue(Opcode::progression, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void vector_index(Operand dst_, Operand first_, Form form_) {
    struct { Operand m0; Operand m1; Form m2; } record = {dst_, first_, form_};
    devicesim_issue(Opcode::vector_index, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void philox(Operand dst_, Many<int64_t, 2> key_, Many<int64_t, 4> counter_, int64_t rounds_, int64_t rows_, int64_t columns_, int64_t stride_) {
    struct { Operand m0; Many<int64_t, 2> m1; Many<int64_t, 4> m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; } record = {dst_, key_, counter_, int64_t(rounds_), int64_t(rows_), int64_t(columns_), int64_t(stride_)};
    devicesim_issue(Opcode::philox, Effect::PRIVATE, &record, sizeof record);
}
}
