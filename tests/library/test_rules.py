"""The rules of the library's routines, each broken and kept."""

import numpy as np

from tests.kit import A950
from tests.rules.scenarios import Scenario, running

HAZARD, JUNK = "error pipe-hazard", "error uninitialized-read"
INVALID, FORBIDDEN = "error invalid-instruction", "warning invalid-instruction"
TOO_SMALL, BELOW_THE_MANUAL = "error buffer-overflow", "warning buffer-overflow"
ZEROS = np.zeros(1, np.float32)
WORK = "auto work = As<uint8_t>(t); "
MATRIX = WORK + "uint32_t shape[] = {4, 128}; "
SORTED = "Sort32(b, a, As<uint32_t>(c), 2); Idle(); uint16_t lengths[4] = {32, 32}; "
ONE_BUFFER = "TPipe pipe; Ub a = Take(pipe, %d); DataCopy(a, x, 256); Idle(); Tanh(a[1024], a, 64); OUT(a)"


def sized(length):
    return WORK + f"work.SetSize({length}); "


test_scenario = running([
    # A result on its source.
    Scenario("silu_in_place", "Silu(a, a, 64); OUT(a)", INVALID, "reads again", y=[1, 1]),
    Scenario("silu_in_place_and_unused", "Silu(a, a, 64); OUT(b)", FORBIDDEN, "reads again"),
    Scenario("silu_apart", "Silu(b, a[960], 64); OUT(b)", y=[961]),
    Scenario("silu_in_place_on_the_950", "Silu(a[960], a[960], 64); OUT(a[768])", FORBIDDEN, y=[961], at=192, soc=A950),
    Scenario("swish_in_place", "Swish(a, a, 64, 2.0f); OUT(a)", INVALID, y=[1]),
    Scenario("sin_in_place", WORK + "Sin(c, c, work, 64); OUT(c)", FORBIDDEN, "the manual forbids", y=[0]),
    Scenario("sigmoid_in_place", WORK + "Sigmoid(c, c, work, 64); OUT(c)", FORBIDDEN, y=[0.5]),
    Scenario("gelu_may_be_in_place", "Gelu(c, c, 64); OUT(c)", y=[0]),
    Scenario("frac_of_floats_in_place", "Frac(a, a, 64); OUT(a)", INVALID),
    Scenario("frac_of_halves_in_place", "Frac(As<half>(c), As<half>(c), 64); OUT(c)", FORBIDDEN),
    Scenario("reglu_on_its_gate", "ReGlu(b, a, b, 64); OUT(b)", FORBIDDEN, y=[1, 4]),
    Scenario("reglu_on_its_factor", "ReGlu(a, a, b, 64); OUT(a)", INVALID),
    Scenario("square_in_place", "Power(a, a, 2.0f, 64); OUT(a)", FORBIDDEN, y=[9], x=np.float32([-3])),
    Scenario("odd_power_in_place_loses_the_sign", "Power(a, a, 3.0f, 64); OUT(a)", INVALID, x=np.float32([-3])),
    Scenario("result_ahead_of_its_source", "Gelu(a[8], a, 256); OUT(a)", INVALID, "before it has read"),
    # Scratch.
    Scenario("scratch_is_live", "Tanh(c, a, As<uint8_t>(b), 64); OUT(b)", JUNK, "Tanh leaves in its scratch"),
    Scenario("scratch_past_a_piece_is_kept", "Tanh(c, a, As<uint8_t>(b), 64); OUT(b[64])", y=[65]),
    Scenario("second_temporary", "Erf(c, a, As<uint8_t>(b), 8); OUT(b[320])", JUNK),
    Scenario("between_temporaries", "Erf(c, a, As<uint8_t>(b), 8); OUT(b[8])", y=[9]),
    Scenario("floor_of_floats_needs_none", "Floor(c, a, As<uint8_t>(b), 64); OUT(b)", y=[1]),
    Scenario("scratch_on_the_source", "Sinh(c, a, As<uint8_t>(a), 64); OUT(c)", INVALID, "overlaps a source"),
    Scenario("scratch_on_a_source_that_is_read_once", "Tanh(c, a, As<uint8_t>(a), 64); OUT(c)", FORBIDDEN),
    Scenario("scratch_on_the_result", "Tanh(c, a, As<uint8_t>(c), 64); OUT(c)", INVALID, "overlaps its result"),
    Scenario("scratch_too_small", sized(352) + "Sin(c, a, work, 64); OUT(c)", TOO_SMALL, "needs 768 bytes"),
    Scenario("scratch_below_the_manual", sized(384) + "Sin(c, a, work, 64); OUT(c)", BELOW_THE_MANUAL, "do with 384"),
    Scenario("least_scratch", sized(768) + "Sin(c, a, work, 256); OUT(c)"),
    Scenario("the_950_needs_none", sized(0) + "Sin(c, a, work, 64); OUT(c)", soc=A950),
    Scenario("no_spare_ub", ONE_BUFFER % 196480, TOO_SMALL, "the buffers leave 0", bare=True),
    Scenario("some_spare_ub", ONE_BUFFER % 196224, bare=True),
    Scenario("a_later_buffer_lies_on_the_spare_ub",
             "Tanh(c, a, 64); Ub d = Take(pipe, 1024); DataCopy(d, x, 256); OUT(d)", HAZARD),
    # A source that may be reused.
    Scenario("reused_source", MATRIX + "ReduceSum<float, Pattern::Reduce::AR, true>(c, a, work, shape, true); OUT(a)",
             JUNK, "ReduceSum has reused"),
    Scenario("kept_source", MATRIX + "ReduceSum<float, Pattern::Reduce::AR>(c, a, work, shape, true); OUT(a)", y=[1]),
    Scenario("reused_angle", "Cos<float, true>(c, a, 64); OUT(a)", JUNK),
    Scenario("tanh_never_reuses", "Tanh<float, true>(c, a, 64); OUT(a)", y=[1]),
    # Types, shapes and ranges.
    Scenario("sum_of_integers",
             MATRIX + "ReduceSum<int32_t, Pattern::Reduce::AR>(As<int32_t>(c), As<int32_t>(a), work, shape, true); "
             "OUT(c)",
             INVALID, "has no ReduceSum on int32"),
    Scenario("sum_of_integers_on_the_950",
             MATRIX + "ReduceSum<int32_t, Pattern::Reduce::AR>(As<int32_t>(c), As<int32_t>(a), work, shape, true); "
             "OUT(c)",
             soc=A950, x=np.int32([3]), y=np.int32([384])),
    Scenario("tanh_of_bfloat16", "Tanh(As<bfloat16_t>(c), As<bfloat16_t>(a), 64); OUT(c)", INVALID, "bfloat16"),
    Scenario("long_indices", "CreateVecIndex(As<int64_t>(c), 0, 16); OUT(c)", INVALID, "int64"),
    Scenario("long_indices_on_the_950", "CreateVecIndex(As<int64_t>(c), 1L << 60, 16); OUT(c)", soc=A950,
             y=np.int64([1 << 60, (1 << 60) + 1])),
    Scenario("broadcast_of_short_rows", "uint32_t d[] = {4, 5}, s[] = {1, 5}; Broadcast<float, 2, 0>(c, a, d, s); "
             "OUT(c)",
             INVALID, "rows of whole 32 bytes"),
    Scenario("broadcast_of_whole_rows", "uint32_t d[] = {4, 8}, s[] = {1, 8}; Broadcast<float, 2, 0>(c, a, d, s); "
             "OUT(c)",
             y=[8, 1], at=7),
    Scenario("angle_out_of_range", "Sin(c, a, 64); OUT(c)", INVALID, "65504", x=np.float32([1e8])),
    Scenario("unused_angle_out_of_range", "a.SetValue(8, 1e8f); Idle(); Sin(c, a, 64); Idle(); DataCopy(y, c, 8);",
             FORBIDDEN, "65504"),
    Scenario("angle_at_the_limit", "Tan(c, a, 64); OUT(c)", x=np.float32([-65504])),
    Scenario("any_angle_on_the_950", "static constexpr SinConfig any = {SinAlgo::RADIAN_REDUCTION}; "
             "Sin<float, false, any>(c, a, 64); OUT(c)", x=np.float32([1e8]), soc=A950),
    Scenario("junk_is_no_angle", "Sin(b, t, 64); OUT(c)"),
    Scenario("count_of_the_source", "a.SetSize(8); Power(c, a, 2.0f); OUT(c)", y=[64, 0], at=7),
    Scenario("softmax_writes_its_padding", "SoftMax(b, c, SoftMaxTiling{}, {2, 16, 2, 8}); OUT(b)",
             y=[0.125] * 32 + [33]),
    # Modes and order.
    Scenario("mask_is_normal_and_full_afterwards",
             "SetMaskCount(); SetVectorMask<float, MaskMode::COUNTER>(200); Tanh(b, a, 64); "
             "Adds<float, false>(c, a, 1.0f, MASK_PLACEHOLDER, 1, {1, 1, 8, 8}); OUT(c)", y=[65, 0], at=63),
    Scenario("most_end_with_a_barrier", "Tanh(b, c, 64); Adds(b, b, 1.0f, 64); OUT(b)", y=[1]),
    Scenario("log_does_not", "Log(b, a, 64); Adds(b, b, 1.0f, 64); OUT(b)", HAZARD),
    Scenario("sigmoid_starts_with_one", "Adds(b, c, 0.0f, 64); Sigmoid(a, b, 64); OUT(a)", y=[0.5]),
    Scenario("indices_start_on_the_scalar_unit",
             "Adds(b, a, 1.0f, 64); PipeBarrier<PIPE_V>(); CreateVecIndex(a, 0.0f, 64); OUT(a)", HAZARD),
    Scenario("indices_after_a_flag", "Adds(b, a, 1.0f, 64); SetFlag<HardEvent::V_S>(0); WaitFlag<HardEvent::V_S>(0); "
             "CreateVecIndex(a, 0.0f, 64); OUT(a)", y=[0, 1]),
    Scenario("indices_under_auto_sync", "Adds(b, a, 1.0f, 64); CreateVecIndex(a, 0.0f, 64); OUT(a)", auto_sync=True),
    Scenario("indices_by_repeats", "CreateVecIndex(c, 5.0f, 2, 2, 1, 1); OUT(c)", y=[5, 6, *[0] * 6, 69, 70, 0]),
    Scenario("arange_fills_whole_blocks", "Arange(c, 1.0f, 2.0f, 9); OUT(c)", y=[31, 0], at=15),
    # Filling global memory.
    Scenario("two_fills", "TPipe pipe; InitOutput(y, 64, 1.0f); InitOutput(y[64], 64, 2.0f);", HAZARD, bare=True),
    Scenario("two_fills_alike", "TPipe pipe; InitOutput(y, 64, 1.0f); Fill(y[64], 64, 1.0f);", y=[1] * 128, bare=True),
    Scenario("two_fills_with_a_flag", "TPipe pipe; Fill(y, 64, 1.0f); SetFlag<HardEvent::MTE3_V>(0); "
             "WaitFlag<HardEvent::MTE3_V>(0); Fill(y[64], 64, 2.0f);", y=[1, 2], at=63, bare=True),
    Scenario("fill_then_buffer", "TPipe pipe; InitOutput(y, 64, 1.0f); DataCopy(Take(pipe, 256), x, 64); Idle();",
             HAZARD, bare=True),
    Scenario("buffer_then_fill", "TPipe pipe; Ub a = Take(pipe, 256); InitOutput(y, 64, 1.0f); DataCopy(a, x, 64); "
             "Idle();",
             y=[1], bare=True),
    Scenario("fill_without_spare_ub", "TPipe pipe; Take(pipe, 196480); InitOutput(y, 64, 1.0f);", TOO_SMALL, bare=True),
    # Sorting.
    Scenario("sort_overruns_its_scratch", "Ub small = Take(pipe, 32), next = Take(pipe, 1024); "
             "DataCopy(next, x, 256); Idle(); "
             "Sort<float, true>(b, a, As<uint32_t>(c), small, 8); OUT(next)", TOO_SMALL, "needs 2048 bytes"),
    Scenario("sort_overruns_into_nothing", "Sort<float, true>(b, a, As<uint32_t>(c), Take(pipe, 32), 8); OUT(b)",
             BELOW_THE_MANUAL, "writes past"),
    Scenario("sort_with_scratch_on_its_scores", "Sort<float, true>(b, a, As<uint32_t>(c), a, 8); OUT(b)", y=[256,
             0, 255]),
    Scenario("sort_leaves_junk_in_its_scratch", "Sort<float, true>(b, a, As<uint32_t>(c), a, 8); OUT(a)", JUNK),
    Scenario("merge_in_place", SORTED + "MrgSort(b, {b, b[64], b, b}, MrgSort4Info(lengths, false, 3, 1)); OUT(b)",
             INVALID, "before they are taken"),
    Scenario("merge_in_place_of_lists_in_order",
             SORTED + "MrgSort(b, {b, b[64], b, b}, MrgSort4Info(lengths, false, 3, 1)); OUT(b)", FORBIDDEN, x=ZEROS),
    Scenario("merge_apart", SORTED + "MrgSort(a, {b, b[64], b, b}, MrgSort4Info(lengths, false, 3, 1)); OUT(a)",
             y=[64]),
])  # fmt: skip
