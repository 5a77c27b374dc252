// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../kernel/record.h"
#include "opcodes.h"
#include "parameters.h"

namespace devicesim::isa {
[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void copy_dn_to_nz(Operand dst_, Operand src_, AscendC::Dn2NzParams params_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; int64_t m9; } record = {dst_, src_, int64_t(params_.dnNum), int64_t(params_.nValue), int64_t(params_.dValue), int64_t(params_.srcDnMatrixStride), int64_t(params_.srcDValue), int64_t(params_.dstNzC0Stride), int64_t(params_.dstNzNStride), int64_t(params_.dstNzMatrixStride)};
    devicesim_issue(Opcode::copy_dn_to_nz, Effect::COPIES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void copy_l1_to_ub(Operand dst_, Operand src_, AscendC::DataCopyParams params_, int64_t subBlock_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; } record = {dst_, src_, int64_t(params_.blockCount), int64_t(params_.blockLen), int64_t(params_.srcStride), int64_t(params_.dstStride), int64_t(subBlock_)};
    devicesim_issue(Opcode::copy_l1_to_ub, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void load_fractals(Operand dst_, Operand src_, AscendC::LoadData2DParams params_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; } record = {dst_, src_, int64_t(params_.startIndex), int64_t(params_.repeatTimes), int64_t(params_.srcStride), int64_t(params_.sid), int64_t(params_.dstGap), int64_t(params_.ifTranspose), int64_t(params_.addrMode)};
    devicesim_issue(Opcode::load_fractals, Effect::COPIES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void load_rectangle(Operand dst_, Operand src_, AscendC::LoadData2DParamsV2 params_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; int64_t m9; } record = {dst_, src_, int64_t(params_.mStartPosition), int64_t(params_.kStartPosition), int64_t(params_.mStep), int64_t(params_.kStep), int64_t(params_.srcStride), int64_t(params_.dstStride), int64_t(params_.ifTranspose), int64_t(params_.sid)};
    devicesim_issue(Opcode::load_rectangle, Effect::COPIES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void load_scales(Operand dst_, Operand src_, AscendC::LoadData2DMxParams params_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; } record = {dst_, src_, int64_t(params_.xStartPosition), int64_t(params_.yStartPosition), int64_t(params_.xStep), int64_t(params_.yStep), int64_t(params_.srcStride), int64_t(params_.dstStride)};
    devicesim_issue(Opcode::load_scales, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void load_squares(Operand dst_, Operand src_, AscendC::LoadData2dTransposeParams params_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; } record = {dst_, src_, int64_t(params_.startIndex), int64_t(params_.repeatTimes), int64_t(params_.srcStride), int64_t(params_.dstGap), int64_t(params_.dstFracGap), int64_t(params_.addrMode)};
    devicesim_issue(Opcode::load_squares, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void load_squares_by_fractal(Operand dst_, Operand src_, AscendC::LoadData2dTransposeParamsV2 params_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; } record = {dst_, src_, int64_t(params_.startIndex), int64_t(params_.repeatTimes), int64_t(params_.srcStride), int64_t(params_.dstGap), int64_t(params_.dstFracGap), int64_t(params_.srcFracGap), int64_t(params_.addrMode)};
    devicesim_issue(Opcode::load_squares_by_fractal, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void load_sparse(Operand dst_, Operand src_, Operand choices_, int64_t first_, int64_t fractals_) {
    struct { Operand m0; Operand m1; Operand m2; int64_t m3; int64_t m4; } record = {dst_, src_, choices_, int64_t(first_), int64_t(fractals_)};
    devicesim_issue(Opcode::load_sparse, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void load_window(Operand dst_, Operand src_, AscendC::LoadData3DParamsV2Pro params_, bool strided_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; int64_t m9; int64_t m10; } record = {dst_, src_, int64_t(params_.channelSize), int64_t(params_.enTranspose), int64_t(params_.enSmallK), int64_t(params_.filterSizeW), int64_t(params_.filterSizeH), int64_t(params_.fMatrixCtrl), int64_t(params_.extConfig), int64_t(params_.filterConfig), int64_t(strided_)};
    devicesim_issue(Opcode::load_window, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_feature_map(bool right_, devicesim::isa::FeatureMap shape_) {
    struct { int64_t m0; int64_t m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; } record = {int64_t(right_), int64_t(shape_.height), int64_t(shape_.width), int64_t(shape_.left), int64_t(shape_.right), int64_t(shape_.top), int64_t(shape_.bottom)};
    devicesim_issue(Opcode::set_feature_map, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_window_padding(Operand value_) {
    struct { Operand m0; } record = {value_};
    devicesim_issue(Opcode::set_window_padding, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_window_repeat(AscendC::LoadDataRepeatParamWithStride params_) {
    struct { int64_t m0; int64_t m1; int64_t m2; int64_t m3; } record = {int64_t(params_.repeatStride), int64_t(params_.repeatTime), int64_t(params_.repeatMode), int64_t(params_.dstStride)};
    devicesim_issue(Opcode::set_window_repeat, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_window_boundary(int64_t address_) {
    struct { int64_t m0; } record = {int64_t(address_)};
    devicesim_issue(Opcode::set_window_boundary, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void fill_fractals(Operand dst_, int64_t repeats_, int64_t blocks_, int64_t gap_, Operand value_) {
    struct { Operand m0; int64_t m1; int64_t m2; int64_t m3; Operand m4; } record = {dst_, int64_t(repeats_), int64_t(blocks_), int64_t(gap_), value_};
    devicesim_issue(Opcode::fill_fractals, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void mmad(Operand dst_, Operand left_, Operand right_, Operand bias_, devicesim::isa::Product params_) {
    struct { Operand m0; Operand m1; Operand m2; Operand m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; int64_t m9; int64_t m10; int64_t m11; int64_t m12; } record = {dst_, left_, right_, bias_, int64_t(params_.m), int64_t(params_.n), int64_t(params_.k), int64_t(params_.unitFlag), int64_t(params_.fromZero), int64_t(params_.fromBias), int64_t(params_.kAligned), int64_t(params_.gemv), int64_t(params_.scaled)};
    devicesim_issue(Opcode::mmad, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void mmad_sparse(Operand dst_, Operand left_, Operand right_, devicesim::isa::Product params_) {
    struct { Operand m0; Operand m1; Operand m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; int64_t m9; int64_t m10; int64_t m11; } record = {dst_, left_, right_, int64_t(params_.m), int64_t(params_.n), int64_t(params_.k), int64_t(params_.unitFlag), int64_t(params_.fromZero), int64_t(params_.fromBias), int64_t(params_.kAligned), int64_t(params_.gemv), int64_t(params_.scaled)};
    devicesim_issue(Opcode::mmad_sparse, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_hf32(bool enabled_) {
    struct { int64_t m0; } record = {int64_t(enabled_)};
    devicesim_issue(Opcode::set_hf32, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_hf32_ties(bool towardZero_) {
    struct { int64_t m0; } record = {int64_t(towardZero_)};
    devicesim_issue(Opcode::set_hf32_ties, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void fixpipe(Operand dst_, Operand src_, Operand words_, devicesim::isa::CopyOut params_) {
    struct { Operand m0; Operand m1; Operand m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; int64_t m9; int64_t m10; int64_t m11; int64_t m12; int64_t m13; } record = {dst_, src_, words_, int64_t(params_.m), int64_t(params_.n), int64_t(params_.srcStride), int64_t(params_.dstStride), int64_t(params_.layout), int64_t(params_.mode), int64_t(params_.relu), int64_t(params_.unitFlag), int64_t(params_.channelSplit), int64_t(params_.halves), int64_t(params_.subBlock)};
    devicesim_issue(Opcode::fixpipe, Effect::COPIES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void copy_sums_out(Operand dst_, Operand src_, devicesim::isa::CopyOut params_) {
    struct { Operand m0; Operand m1; int64_t m2; int64_t m3; int64_t m4; int64_t m5; int64_t m6; int64_t m7; int64_t m8; int64_t m9; int64_t m10; int64_t m11; int64_t m12; } record = {dst_, src_, int64_t(params_.m), int64_t(params_.n), int64_t(params_.srcStride), int64_t(params_.dstStride), int64_t(params_.layout), int64_t(params_.mode), int64_t(params_.relu), int64_t(params_.unitFlag), int64_t(params_.channelSplit), int64_t(params_.halves), int64_t(params_.subBlock)};
    devicesim_issue(Opcode::copy_sums_out, Effect::COPIES, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_fixpipe_matrices(devicesim::isa::Matrices matrices_) {
    struct { int64_t m0; int64_t m1; int64_t m2; int64_t m3; } record = {int64_t(matrices_.number), int64_t(matrices_.srcStride), int64_t(matrices_.dstStride), int64_t(matrices_.rowStride)};
    devicesim_issue(Opcode::set_fixpipe_matrices, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_fixpipe_word(uint64_t word_) {
    struct { int64_t m0; } record = {int64_t(word_)};
    devicesim_issue(Opcode::set_fixpipe_word, Effect::PRIVATE, &record, sizeof record);
}

[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] inline void set_fixpipe_words(Operand words_, bool resetUnitFlags_) {
    struct { Operand m0; int64_t m1; } record = {words_, int64_t(resetUnitFlags_)};
    devicesim_issue(Opcode::set_fixpipe_words, Effect::PRIVATE, &record, sizeof record);
}
}
