"""What the toolkit's calls do beside their result: flags, barriers, spare UB and modes."""

import numpy as np

import devicesim
from tests.kit import A2, A950

from .scenarios import Scenario, running

HAZARD, JUNK, INVALID = "error pipe-hazard", "error uninitialized-read", "error invalid-instruction"
COPY_OUT = "DataCopy(y, c, 8);"
ABOVE_3 = "auto bits = As<uint8_t>(c); CompareScalar(bits, a, 3.0f, CMPMODE::GT, 64); "
OR_ZERO = ABOVE_3 + "Select(b, bits, a, 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64); "
TOP = "Take(pipe, 168 * 1024); Ub top = Take(pipe, 1024); DataCopy(top, x, 256); Idle(); "
COUNTER = "SetMaskCount(); SetVectorMask<float, MaskMode::COUNTER>(%d); %s SetMaskNorm(); ResetMask(); OUT(c)"
DEQUANTISE = "Cast(As<half>(c), As<int32_t>(a), RoundMode::CAST_NONE, 64); OUT(c)"
INTEGERS = np.int32([1, 2, 3])

test_scenario = running([
    Scenario("sum_then_copy", "ReduceSum(c, a, t, 64); " + COPY_OUT, y=[2080]),
    Scenario("sum_then_scalar", "ReduceSum(c, a, t, 64); y.SetValue(0, c.GetValue(0));", y=[2080]),
    Scenario("sum_then_vector", "ReduceSum(c, a, t, 64); Muls(c, c, 2.0f, 1); OUT(c)", y=[4160]),
    Scenario("sum_of_64_repeats", "ReduceSum(c, a, t, 1, 64, 0); " + COPY_OUT, y=[64]),
    Scenario("sum_of_65_repeats_ends_on_v", "ReduceSum(c, a, t, 1, 65, 0); " + COPY_OUT, HAZARD),
    Scenario("max_then_copy", "ReduceMax(c, a, t, 256); " + COPY_OUT, y=[256]),
    Scenario("max_with_index", "ReduceMax(c, a, t, 65, true); " + COPY_OUT, y=[65]),
    Scenario("max_with_index_of_one_repeat_ends_on_v", "ReduceMax(c, a, t, 64, true); " + COPY_OUT, HAZARD),
    Scenario("sum_on_the_950_ends_on_v", "ReduceSum(c, a, t, 64); " + COPY_OUT, HAZARD, soc=A950),
    Scenario("sum_does_not_wait_at_its_start", "Adds(a, a, 1.0f, 64); ReduceSum(c, a, t, 64); OUT(c)", HAZARD),
    Scenario("sum_by_the_mask_register", COUNTER % (4, "ReduceSum<float, false>(c, a, t, 1);"), y=[10]),
    Scenario("select_starts_with_a_barrier",
             OR_ZERO + "OUT(b)", y=[0, 0, 0, 4]),
    Scenario("select_of_two_tensors_ends_with_one",
             ABOVE_3 + "Select(b, bits, a, a[64], SELMODE::VSEL_TENSOR_TENSOR_MODE, 64); Adds(b, b, 1.0f, 64); OUT(b)",
             y=[66, 67, 68, 5]),
    Scenario("select_of_a_scalar_does_not",
             OR_ZERO + "Adds(b, b, 1.0f, 64); OUT(b)",
             HAZARD),
    Scenario("select_loads_the_register_before_its_barrier",
             ABOVE_3 + "Select(b, bits, a, a[64], SELMODE::VSEL_CMPMASK_SPR, 64); OUT(b)", HAZARD),
    Scenario("select_overwrites_ub_at_184_kib",
             TOP + OR_ZERO + "OUT(top)", JUNK, "184 KiB"),
    Scenario("select_overwrites_32_elements",
             TOP + OR_ZERO + "Idle(); "
             "DataCopy(y, top[32], 8);", y=[33]),
    Scenario("select_on_the_950_needs_no_ub",
             TOP + OR_ZERO + "OUT(top)", y=[1], soc=A950),
    Scenario("the_flag_v_v_is_a_barrier",
             "Adds(c, a, 1.0f, 64); SetFlag<HardEvent::V_V>(0); Adds(c, c, 1.0f, 64); "
             "SetFlag<HardEvent::V_V>(0); OUT(c)", y=[3]),
    Scenario("a_cube_event_is_nothing_on_a_vector_core", "WaitFlag<HardEvent::M_MTE1>(0); OUT(a)", y=[1]),
    Scenario("copy_counts_each_repeat", COUNTER % (16, "Copy<float, false>(c, a, MASK_PLACEHOLDER, 3, {1, 1, 2, 8});"),
             y=[15, 16, 65, 66], at=14),
    Scenario("copy_has_long_repeats", COUNTER % (72, "Copy<float, false>(c, a, MASK_PLACEHOLDER, 2, {1, 1, 9, 0});"),
             y=[71, 72, 1, 2], at=70),
    Scenario("copy_has_block_strides_of_0", "CopyRepeatParams p; p.dstStride = 1; Copy(c, a, 64, 1, p); OUT(c)",
             y=[8, 1], at=7),
    Scenario("add_deq_relu_overwrites_ub_at_184_kib", TOP + "SetDeqScale(half(1)); "
             "AddDeqRelu(As<half>(c), As<int32_t>(a), As<int32_t>(b), 64); OUT(top)", JUNK, "184 KiB"),
    Scenario("a_pipe_of_the_950_sets_the_scale", DEQUANTISE, y=np.float16([1, 2, 3]), x=INTEGERS, soc=A950),
    Scenario("a_pipe_of_the_910b_does_not", DEQUANTISE, INVALID, "has not set", x=INTEGERS),
    Scenario("the_910b_keeps_the_scale", "SetDeqScale(half(2)); InitSocState(); " + DEQUANTISE,
             y=np.float16([2, 4, 6]), x=INTEGERS),
    Scenario("and_of_bytes_goes_twice_as_far", "And(As<uint8_t>(c), As<uint8_t>(a), As<uint8_t>(a), 4); OUT(c)",
             "warning invalid-instruction", "computes 8 elements", y=[1, 2, 0]),
    Scenario("and_counts_16_bit_units", "And(As<int32_t>(c), As<int32_t>(a), As<int32_t>(a), 128); OUT(c)",
             "warning invalid-instruction", "computes 64 elements", y=[64, 0], at=63),
    Scenario("not_of_floats", "Not(c, a, 64); OUT(c)", y=~np.float32([1, 2]).view(np.uint32), soc=A950),
    Scenario("reciprocal_of_integers", "Reciprocal(As<int64_t>(c), As<int64_t>(a), 32); OUT(c)",
             y=np.int64([1, -1, 0]), x=np.int64([1, -1, 7]), soc=A950),
    Scenario("strides_are_gaps_too",
             "DataCopyParams p{2, 1, 0, 0}; p.srcGap = 1; DataCachePreload(x, 0); DataCopy(c, x, p); OUT(c)",
             y=[8, 17], at=7),
    Scenario("a_pipe_destroyed_without_a_barrier",
             "Adds(c, a, 1.0f, 64); pipe.DestroyWithoutPipeAll(); Ub d(TPosition::VECCALC, 8192, 64); "
             "DataCopy(y, d, 8);", HAZARD),
    Scenario("a_padded_copy_takes_any_byte_address",
             "Gm odd; odd.SetGlobalBuffer((__gm__ float*)((__gm__ uint8_t*)x.GetPhyAddr() + 2)); "
             "DataCopyPad(c, odd, DataCopyExtParams{1, 32, 0, 0, 0}, DataCopyPadExtParams<float>{}); OUT(c)",
             y=np.int16([2, 3]), x=np.int16([1, 2, 3, 4])),
    Scenario("a_pad_value_stays_in_its_register",
             "DataCopyPad(c, x, DataCopyExtParams{1, 16, 0, 0, 0}, DataCopyPadExtParams<float>{true, 0, 4, 9.0f}); "
             "DataCopyPad(c[8], x, DataCopyExtParams{1, 16, 0, 0, 0}, DataCopyPadExtParams<float>{false, 0, 4, 0}); "
             "OUT(c)", y=[4, 9], at=11),
])  # fmt: skip


def test_the_compilers_block_index_is_that_of_the_ai_core(tmp_path):
    (source := tmp_path / "index.cpp").write_text("""#include "kernel_operator.h"
        extern "C" __global__ __aicore__ void numbered(GM_ADDR y) {
            KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
            if ASCEND_IS_AIV ((__gm__ int64_t*)y)[8 * AscendC::GetBlockIdx()] = get_block_idx();
        }""")
    y = np.full(32, -1, np.int64)
    with devicesim.Device(A2, engine="local"):
        devicesim.load_kernel(source)[2](y)
    assert y[::8].tolist() == [0, 0, 1, 1]
