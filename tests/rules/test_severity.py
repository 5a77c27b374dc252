"""Severity by consequence in C++, where scalars carry no tags and most scalar accesses never reach the core singly."""

import contextlib

import numpy as np
import pytest

import devicesim
from tests.kit import A2

from .scenarios import Scenario, running

PAD = "DataCopy(t, x[1020], 8); Idle(); "
SHORT = "Ub s = Take(pipe, 32), next = Take(pipe, 32); Duplicate(s, 1.0f, 8); Duplicate(next, 2.0f, 8); Idle(); "
SUM = "float sum = 0; for (int i = 0; i < 16; ++i) { float v = s.GetValue(i); if (i < %d) sum += v; } "
BY_POINTER = "for (int i = 0; i < 8; ++i) ((__gm__ float*)y.GetPhyAddr())[i] = t.GetValue(i) + 1;"
STORE = "c.SetValue(0, sum); OUT(c)"
# One bit for each of 64 lanes, of which only 40 are written.
BITS = "Duplicate(t, 1.0f, 40); Idle(); CompareScalar(As<uint8_t>(b), t, 0.0f, CMPMODE::GT, 64); Idle(); "
MASKED = "uint64_t m[2] = {As<uint64_t>(b).GetValue(0), 0}; Adds(c, a, 1.0f, m, 1, UnaryRepeatParams()); Idle(); "
BRANCHED = "if (As<uint64_t>(b).GetValue(0) >> %d & 1) Duplicate(c[%d], 1.0f, 8); Idle(); Adds(c, c, 1.0f, 256); "
COPIED = "DataCopy(y, a, 8); if ((As<uint64_t>(b).GetValue(0) >> 50 & 1) == %d) DataCopy(y[8], a, 8);"
SET = "c.SetValue(0, 7.0f); "
FLAG = "SetFlag<HardEvent::V_MTE3>(0); "
COPY = "WaitFlag<HardEvent::V_MTE3>(0); DataCopy(y, c, 8);"
JUNK, HAZARD = "uninitialized-read", "pipe-hazard"
OUTSIDE, HARMLESS = "error out-of-bounds", "warning out-of-bounds"

test_it = running(
    [
        Scenario("padding_dropped", PAD + "Adds(c, t, 1.0f, 4); OUT(c)", HARMLESS, y=[1022, 1023, 1024, 1025, 0]),
        Scenario("padding_kept", PAD + "Adds(c, t, 1.0f, 5); OUT(c)", OUTSIDE, "reach bytes 16 to 19"),
        Scenario("padding_by_a_scalar", PAD + "c.SetValue(0, t.GetValue(4) * 2 + 1); OUT(c)", OUTSIDE, "bytes 0 to 3"),
        Scenario("padding_set_in_gm", PAD + "y.SetValue(0, t.GetValue(4) + 1);", OUTSIDE, "reach bytes 0 to 3"),
        Scenario("padding_by_a_pointer", PAD + BY_POINTER, OUTSIDE, "reach bytes 16 to 31"),
        Scenario(
            "padding_added_atomically", PAD + "SetAtomicAdd<float>(); DataCopy(y, t, 8); SetAtomicNone();", OUTSIDE
        ),
        Scenario("padding_into_an_input", PAD + "DataCopy(x, t, 8);", OUTSIDE, "reach bytes 16 to 31 of from"),
        Scenario("padding_in_a_branch", PAD + "if (t.GetValue(4) != 0) c.SetValue(0, 1); OUT(c)", OUTSIDE, "a branch"),
        Scenario("scalars_dropped", SHORT + SUM % 8 + STORE, HARMLESS, y=[8]),
        Scenario("scalars_kept", SHORT + SUM % 9 + STORE, OUTSIDE, "reach bytes", y=[10]),
        Scenario("junk_mask_dropped", BITS + MASKED + "DataCopy(y, c, 40);", f"warning {JUNK}", "a mask", y=[2, 3]),
        Scenario("junk_mask_kept", BITS + MASKED + "DataCopy(y, c, 48);", f"error {JUNK}", "a mask"),
        Scenario("junk_branch_dropped", BITS + BRANCHED % (50, 256) + "OUT(c)", f"warning {JUNK}", "a branch"),
        Scenario("junk_branch_kept", BITS + BRANCHED % (50, 0) + "OUT(c)", f"error {JUNK}", "a branch"),
        Scenario(
            "junk_branch_then_address",
            BITS + BRANCHED % (50, 256) + "Idle(); DataCopy(y[8], a[As<uint8_t>(t).GetValue(999) & 8], 8);",
            f"error {JUNK}",
        ),
        *(Scenario(f"junk_decides_a_copy_{bit}", BITS + COPIED % bit, f"error {JUNK}", "a branch") for bit in (0, 1)),
        Scenario("unset_variable_branch", "int n[1]; if (n[0]) Abs(t, a, 8); OUT(a)", f"error {JUNK}", "a variable"),
        Scenario("store_then_copy", SET + "DataCopy(y, c, 8);", f"error {HAZARD}", y=[7]),
        Scenario("store_after_the_flag", FLAG + SET + COPY, f"error {HAZARD}", y=[7]),
        Scenario("store_before_the_flag", SET + FLAG + COPY, f"warning {HAZARD}", "issued after the store", y=[7]),
        Scenario(
            "store_before_another_pipes_flag",
            SET + "SetFlag<HardEvent::MTE2_V>(0); WaitFlag<HardEvent::MTE2_V>(0); DataCopy(y, c, 8);",
            f"error {HAZARD}",
        ),
        Scenario(
            "one_short_buffer_at_many_lines",
            SHORT + "Add(c, a, s, 16); Idle(); Add(c, c, s, 16); Idle(); Add(b, s, c, 16); OUT(b)",
            OUTSIDE,
            "the same buffer is passed at",
        ),
        Scenario(
            "an_element_across_the_end",
            "GlobalTensor<int64_t> g; g.SetGlobalBuffer((__gm__ int64_t*)y[1023].GetPhyAddr()); "
            "DataCopyPad(g, As<int64_t>(a), DataCopyExtParams{1, 8, 0, 0, 0});",
            OUTSIDE,
            y=[1],
            at=1023,
        ),
        Scenario(
            "a_scalar_across_the_end",
            "GlobalTensor<int64_t> g; g.SetGlobalBuffer((__gm__ int64_t*)y[1023].GetPhyAddr()); "
            "g.SetValue(0, 0x3f800000);",
            OUTSIDE,
            y=[1],
            at=1023,
        ),
        Scenario("blocks_agree", "OUT(a)", "warning race", blocks=3, y=[1, 2]),
        Scenario("blocks_differ", "Adds(a, a, float(GetBlockIdx()), 1); OUT(a)", "error race", blocks=3),
        Scenario("reload_alike", "Add(c, a, a, 64); DataCopy(a, x, 64); OUT(c)", "warning pipe-hazard", y=[2, 4]),
        Scenario("reload_other", "Add(c, a, a, 64); DataCopy(a, x[8], 64); OUT(c)", "error pipe-hazard", y=[2, 4]),
    ]
)

TURNS = """#include "kernel_operator.h"
inline volatile __gm__ uint32_t turn[16] = {0};
extern "C" __global__ __aicore__ void turns() {
    while (turn[0] != AscendC::GetBlockIdx()) {}
    turn[0]++;
}
"""


def test_a_wait_on_a_global_variable_is_no_runaway(tmp_path):
    (source := tmp_path / "turns.cpp").write_text(TURNS)
    device = devicesim.Device(A2, engine="local", work_limit=1000)
    with pytest.raises(devicesim.UnsupportedError), device:
        devicesim.load_kernel(source)[2]()
    result = device.result()
    assert not result.findings and "the global variable turn" in str(result.refusal)


@pytest.mark.parametrize(
    ("use", "refusal"),
    [
        ("y[GetBlockIdx() * 16] = count[1];", None),
        ("y[GetBlockIdx() * 16] = count[1]++;", "a write to the global variable count"),
        ("GlobalTensor<uint32_t> t; t.SetGlobalBuffer(count); t.SetValue(0, 1);", "global variable count"),
    ],
)
def test_blocks_do_not_silently_get_their_own_gm_variable(tmp_path, use, refusal):
    (source := tmp_path / "counting.cpp").write_text(
        '#include "kernel_operator.h"\nusing namespace AscendC;\n__gm__ uint32_t count[8] = {0, 7};\nint own;\n'
        f'extern "C" __global__ __aicore__ void counting(__gm__ uint32_t* y) {{ own++; {use} }}\n'
    )
    y, device = np.zeros(32, np.uint32), devicesim.Device(A2, engine="local")
    with contextlib.suppress(devicesim.UnsupportedError), device:
        devicesim.load_kernel(source)[2](y)
    result = device.result()
    assert not result.findings
    assert refusal in str(result.refusal) if refusal else (result.refusal, y[16]) == (None, 7)
