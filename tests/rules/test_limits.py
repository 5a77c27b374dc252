"""The rules that Huawei's manual states or its debug tools check, each broken and kept."""

from tests.kit import A950

from .scenarios import Scenario, running

INVALID, LAX = "error invalid-instruction", "warning invalid-instruction"
BOUNDS = "warning out-of-bounds"  # nothing lies in the bytes that these kernels overrun
JUNK, STALE, LEAK = "error uninitialized-read", "warning queue-misuse", "error leaked-state"
QUEUE = "In q; pipe.InitBuffer(q, 1, 1024); Ub e = q.AllocTensor<float>(); "
BUFFER = "TBuf<> buffer; pipe.InitBuffer(buffer, 1024); "
ADD_ONE = "Adds<float, false>(c, a, 1.0f, MASK_PLACEHOLDER, 1, {1, 1, 8, 8}); "
NO_PIPE = "Ub a(TPosition::VECCALC, 0, 256), c = a; DataCopy(a, x, 256); Idle(); "
OFFSETS = "auto o = As<uint32_t>(b); for (int i = 0; i < 128; i++) o.SetValue(i, %s); Idle(); "
IMAGE = "TransposeParamsExt p{1, 3, 1, %d, TransposeType::TRANSPOSE_NCHW2NHWC}; Transpose(c, a, As<uint8_t>(%s), p); "
PADDED = "DataCopyPad(c, x, DataCopyExtParams{%d, 32, 0, 70000, 0}, DataCopyPadExtParams<float>{}); OUT(c)"
SECTION = "auto u = As<int32_t>(t); %s WaitPreBlock(z, u); NotifyNextBlock(z, u);"

test_scenario = running([
    Scenario("use_after_free", QUEUE + "q.FreeTensor(e); DataCopy(e, x, 256);", STALE,
             "given back"),
    Scenario("use_while_queued",
             QUEUE + "q.EnQue(e); Duplicate(e, 1.0f, 64); q.DeQue<float>(); q.FreeTensor(e);", STALE,
             "in its queue"),
    Scenario("use_after_reset", "pipe.Reset(); DataCopy(y, a, 8);", STALE, "given back", y=[1]),
    Scenario("use_after_free_that_races",
             QUEUE + "q.FreeTensor(e); Duplicate(e, 1.0f, 64); e = q.AllocTensor<float>(); "
             "DataCopy(e, x, 256); OUT(e) q.FreeTensor(e);", "error pipe-hazard"),
    Scenario("past_a_tensors_size",
             BUFFER + "Adds(buffer.Get<float>(16), a, 1.0f, 64);", BOUNDS, "tensor that has 64"),
    Scenario("past_a_part", BUFFER + "DataCopy(buffer.GetWithOffset<float>(16, 64), x, 24);", BOUNDS, "96 bytes"),
    Scenario("past_a_view", BUFFER + "Duplicate(buffer.Get<float>(16)[8], 1.0f, 16);", BOUNDS),
    Scenario("up_to_the_end_of_its_block", BUFFER + "DataCopy(buffer.Get<float>(13), x, 16);"),
    Scenario("past_its_buffer_too", BUFFER + "Duplicate(buffer.Get<float>(16), 1.0f, 264);", BOUNDS, "which has 1024"),
    Scenario("get_past_the_buffer",
             BUFFER + "Duplicate(buffer.Get<float>(257), 1.0f, 64);", BOUNDS, "which has 1024"),
    Scenario("an_empty_buffer", "Take(pipe, 0);", LAX, "0 bytes"),
    Scenario("a_full_pool", "TBufPool<TPosition::VECCALC, 5> p; pipe.InitBufPool(p, 4096); TBuf<> all[5]; "
             "for (auto& e : all) p.InitBuffer(e, 32);"),
    Scenario("an_overfull_pool", "TBufPool<TPosition::VECCALC> p; pipe.InitBufPool(p, 4096); TBuf<> all[5]; "
             "for (auto& e : all) p.InitBuffer(e, 32);", "error buffer-overflow", "table for 4"),
    Scenario("a_pool_with_no_memory", "TBufPool<TPosition::VECCALC> p; TBuf<> e; p.InitBuffer(e, 32);", INVALID),
    Scenario("two_pipes_with_buffers", "TPipe other; Take(other, 32);", LAX, "two TPipes"),
    Scenario("a_second_pipe_without", "TPipe other; Take(pipe, 32);"),

    Scenario("a_mask_never_set", NO_PIPE + ADD_ONE + "OUT(c)", LEAK, "the previous kernel", bare=True),
    Scenario("a_mask_reset_first", NO_PIPE + "ResetMask(); " + ADD_ONE + "OUT(c)", y=[65, 65], at=63, bare=True),
    Scenario("a_mask_reset_by_the_pipe", ADD_ONE + "OUT(c)", y=[65, 0], at=63),
    Scenario("a_mask_left_set", "SetVectorMask<float>(4); " + ADD_ONE, "warning leaked-state", "partial mask"),
    Scenario("a_mask_left_by_a_call", "Adds(c, a, 1.0f, 4, 1, {1, 1, 8, 8});"),
    Scenario("a_mask_left_by_a_reduction", "ReduceMax(b, a, t, 200); " + ADD_ONE, LEAK, "reduce_max"),
    Scenario("a_mask_left_by_gather_mask",
             "uint64_t n; GatherMask(b, a, 1, false, 0, {1, 1, 8, 0}, n); " + ADD_ONE, LEAK,
             "gather_mask"),
    Scenario("brcb_resets_the_mask",
             "SetVectorMask<float>(4); Brcb(b, a, 1, {1, 8}); " + ADD_ONE + "OUT(c)", y=[6], at=4),
    Scenario("a_count_form_of_the_950_keeps_the_mask", "SetVectorMask<float>(4); Abs(b, a, 64); " + ADD_ONE
             + "ResetMask(); OUT(c)", y=[5, 0], at=3, soc=A950),
    Scenario("a_count_set_before_its_mode", "SetVectorMask<float, MaskMode::COUNTER>(70); SetMaskCount(); " + ADD_ONE
             + "SetMaskNorm(); ResetMask(); OUT(c)", y=[71, 0], at=69),
    Scenario("a_number_of_lanes_is_no_count", "SetMaskCount(); SetVectorMask<float>(70); " + ADD_ONE
             + "SetMaskNorm(); ResetMask();", INVALID, "huge count"),
    Scenario("counter_mode_with_no_count", "SetMaskCount(); " + ADD_ONE + "SetMaskNorm();", INVALID, "huge count"),
    Scenario("more_lanes_than_a_repeat", "Adds(c, a, 1.0f, 100, 1, {1, 1, 8, 8}); OUT(c)", LAX, "100 lanes", y=[65, 0],
             at=63),
    Scenario("a_reduction_of_nothing", "ReduceSum(c, a, t, 0);", LAX, "count of 0"),
    Scenario("a_wide_sum_of_nothing", "auto w = a.ReinterpretCast<int64_t>(); ReduceSum(w, w, w, 0); OUT(a)",
             y=[0, 0, 3], soc=A950),

    Scenario("gather_in_place", OFFSETS % "4 * (127 - i)" + "Gather(a, a, o, 0, 128); OUT(a)", INVALID, "in place"),
    Scenario("gather_apart", OFFSETS % "4 * (127 - i)" + "Gather(a[128], a, o, 0, 128); OUT(a)", y=[128, 127], at=128),
    Scenario("gather_of_256_repeats", "Ub big = Take(pipe, 65536), o = Take(pipe, 65536); Duplicate(o, 0.0f, 16384); "
             "Idle(); Gather(big, a, As<uint32_t>(o), 0, 16384);", INVALID, "256 repeats"),
    Scenario("gather_past_16_bit_indices", "Ub big = Take(pipe, 160000); " + OFFSETS % "131072"
             + "Gather(As<half>(c), As<half>(big), o, 0, 64);", INVALID, "below 131072", soc=A950),
    Scenario("gatherb_with_stride_0", OFFSETS % "32 * i" + "Gatherb(c, a, o, 1, {0, 8}); OUT(c)", y=[8, 9], at=7),
    Scenario("brcb_with_stride_0", "Brcb(c, a, 1, {0, 8}); OUT(c)", LAX, "stride of 0", y=[1, 2], at=7),
    Scenario("a_pattern_of_another_width", "uint64_t n; GatherMask(c, a, As<uint8_t>(b), false, 0, {1, 1, 8, 0}, n);",
             INVALID, "uint32"),
    Scenario("transpose_of_part_blocks", IMAGE % (5, "t"), INVALID, "whole 32-byte blocks"),
    Scenario("transpose_with_too_little_scratch", IMAGE % (8, "Take(pipe, 2528)"), BOUNDS, "2559"),
    Scenario("transpose_overwrites_its_scratch", IMAGE % (8, "b") + "OUT(b)", JUNK, "temporary buffer"),
    Scenario("a_tile_of_another_size", "TransposeParamsExt p{0, 0, 8, 8, TransposeType::TRANSPOSE_ND2ND_B16}; "
             "Transpose(As<uint16_t>(c), As<uint16_t>(a), As<uint8_t>(t), p);", INVALID, "does nothing"),
    Scenario("axpy_widens_over_its_source",
             "Axpy(a, As<half>(a[32]), half(1), 64); OUT(a)", INVALID, "may not overlap"),
    Scenario("a_copy_ahead_of_its_source", "DataCopy(a[8], a, 128); OUT(a)", INVALID, "before it has read"),
    Scenario("a_copy_ahead_whose_rest_is_dropped", "DataCopy(a[248], a[240], 128); OUT(a)", LAX, y=[241], at=248),
    Scenario("a_copy_behind_its_source", "DataCopy(a, a[8], 128); OUT(a)", y=[9]),
    Scenario("sums_on_a_later_repeat", "WholeReduceSum(a[64], a, 64, 2, 1, 1, 8); OUT(a)", INVALID, "before it has"),
    Scenario("sums_in_place", "WholeReduceSum(a, a, 64, 2, 1, 1, 8); OUT(a)", y=[2080, 6176, 3]),
    Scenario("block_sums_on_a_later_repeat", "BlockReduceSum(a[64], a, 2, 64, 1, 1, 8); OUT(a)", INVALID),
    Scenario("block_sums_in_place", "BlockReduceSum(a, a, 2, 64, 1, 1, 8); OUT(a)", y=[36, 100]),
    Scenario("an_atomic_type_that_the_chip_lacks",
             "GlobalTensor<uint8_t> g; g.SetGlobalBuffer((__gm__ uint8_t*)y.GetPhyAddr()); SetAtomicAdd<uint8_t>(); "
             "DataCopy(g, As<uint8_t>(a)[32 * GetBlockIdx()], 32); SetAtomicNone();", INVALID, "no atomic", blocks=2),
    Scenario("ten_queues_are_one_finding",
             "In q[10]; Ub e[10]; for (int i = 0; i < 10; i++) pipe.InitBuffer(q[i], 1, 32), "
             "e[i] = q[i].AllocTensor<float>(), q[i].EnQue(e[i]); "
             "for (auto& each : q) { Ub got = each.DeQue<float>(); each.FreeTensor(got); }", "error queue-misuse"),
    Scenario("a_long_gap_in_ub", PADDED % 2, INVALID, "0 to 65535", soc=A950),
    Scenario("a_long_gap_after_one_burst", PADDED % 1, LAX, "no second burst", y=[1], soc=A950),
    Scenario("a_scalar_cast_with_no_such_mode",
             "y.SetValue(0, ScalarCast<float, int32_t, RoundMode::CAST_TRUNC>(2.7f));",
             INVALID, "gives 0", y=[0]),
    Scenario("a_copy_in_whose_rest_is_dropped", "DataCopy(c, x, 12); Idle(); DataCopy(y, c, 8);", "warning misaligned"),
    Scenario("a_copy_out_cut_short", "DataCopy(y, a, 12);", "error misaligned", "bytes 32 to 47", y=[8, 0], at=7),
    Scenario("a_copy_out_whose_rest_follows", "DataCopy(y, a, 12); Idle(); DataCopy(y[4], a[8], 8);",
             "warning misaligned"),
    Scenario("gather_in_place_that_only_packs", OFFSETS % "8 * i" + "Gather(a, a, o, 0, 128); OUT(a)", LAX, y=[1, 3]),
    Scenario("a_copy_in_cut_short", "DataCopy(c, x, 12); OUT(c)", "error misaligned", "32 of 48 bytes", y=[8, 0], at=7),

    Scenario("soft_sync_with_too_little_ub", "SyncAll(z, As<int32_t>(Take(pipe, 32))[8]);", BOUNDS, "32 to 63"),
    Scenario("soft_sync_overwrites_its_ub", "SyncAll(z, As<int32_t>(a)); OUT(a)", JUNK, "workspace in UB"),
    Scenario("a_mailbox_overwrites_its_ub", "IBSet(z, As<int32_t>(a), 0, 0); OUT(a)", JUNK, "workspace in UB"),
    Scenario("a_section_not_initialised", SECTION % "", JUNK, "not been initialised", blocks=2),
    Scenario("a_section_initialised", SECTION % "InitDetermineComputeWorkspace(z, u);", blocks=2),
])  # fmt: skip
