"""What Huawei's documents say happens inside one core, one scenario a test."""

import ml_dtypes
import numpy as np
import pytest

from devicesim import asc
from tests.kit import A950, gm, kinds, launch, source_lines

from .helpers import (
    IN,
    OUT,
    E,
    P,
    Switch,
    assert_clean,
    exactly,
    filled,
    loaded,
    only,
    order,
    queue,
    ramp,
    store,
    ub,
    zeros,
)  # fmt: skip


def test_20_queues_order_copy_add_and_copy():
    @asc.jit
    def kernel(x, z):
        pipe = asc.TPipe()
        inward, outward = queue(pipe, IN), queue(pipe, OUT)
        a = inward.alloc_tensor(asc.float32)
        asc.data_copy(a, gm(x), 64)
        inward.enque(a)
        a, b = inward.deque(asc.float32), outward.alloc_tensor(asc.float32)
        asc.add(b, a, a, 64)
        outward.enque(b)
        inward.free_tensor(a)
        b = outward.deque(asc.float32)
        asc.data_copy(gm(z), b, 64)
        outward.free_tensor(b)

    assert_clean(launch(kernel, 1, ramp(), z := zeros()))
    assert np.array_equal(z, 2 * ramp())


def test_21_a_tbuf_orders_nothing():
    @asc.jit
    def kernel(x, z):
        buffer = asc.TBuf(asc.TPosition.VECCALC)
        asc.TPipe().init_buffer(buffer, 512)
        a = buffer.get(asc.float32)
        asc.data_copy(a, gm(x), 64)
        asc.add(a[64:], a, a, 64)
        asc.data_copy(gm(z), a[64:], 64)

    result = launch(kernel, 1, ramp(), zeros())
    assert kinds(result) == ["pipe-hazard"]
    inward, outward = result.findings
    assert source_lines(inward) == ["asc.add(a[64:], a, a, 64)", "asc.data_copy(a, gm(x), 64)"]
    assert source_lines(outward) == ["asc.data_copy(gm(z), a[64:], 64)", "asc.add(a[64:], a, a, 64)"]
    assert "MTE2_V" in inward.fix and "V_MTE3" in outward.fix


def test_22_vector_after_vector():
    @asc.jit
    def kernel(barrier: Switch):
        a, b = filled(1), ub()
        asc.add(b, a, a, 64)
        if barrier:
            asc.pipe_barrier(P.PIPE_V)
        asc.mul(ub(), b, b, 64)

    assert_clean(launch(kernel, 1, False))
    only(launch(kernel, 1, False, auto_sync=False), "pipe-hazard", "asc.mul", "asc.add", says="pipe_barrier(PIPE_V)")
    assert_clean(launch(kernel, 1, False, auto_sync=False, soc=A950))
    assert_clean(launch(kernel, 1, True, auto_sync=False))


def test_23_scalar_after_vector():
    @asc.jit
    def kernel(flagged: Switch):
        a = ub()
        asc.duplicate(a, 1.0, 64)
        if flagged:
            order(E.V_S)
        a.get_value(0)

    assert_clean(launch(kernel, 1, False))
    only(launch(kernel, 1, False, auto_sync=False), "pipe-hazard", "get_value", "duplicate", says="V_S")
    assert_clean(launch(kernel, 1, True, auto_sync=False))


def test_24_overlapping_copies_out():
    @asc.jit
    def kernel(z, barrier: Switch):
        a = filled(1)
        asc.data_copy(gm(z), a, 40)
        if barrier:
            asc.pipe_barrier(P.PIPE_MTE3)
        asc.data_copy(gm(z + 32), a, 32)

    only(launch(kernel, 1, zeros(), False), "pipe-hazard", "z + 32", "gm(z), a", says="bytes 128 to 159 of z")
    assert_clean(launch(kernel, 1, zeros(), True))


def test_25_a_wait_for_another_id_hangs():
    @asc.jit
    def kernel(awaited):
        asc.set_flag(E.MTE2_V, 0)
        asc.wait_flag(E.MTE2_V, awaited)

    only(launch(kernel, 1, 1), "deadlock", "wait_flag", says="MTE2_V flag 0 is up")
    assert_clean(launch(kernel, 1, 0))


def test_26_two_sets_hang_a_barrier():
    @asc.jit
    def kernel():
        asc.set_flag(E.MTE2_V, 0)  # first
        asc.set_flag(E.MTE2_V, 0)  # second
        asc.pipe_barrier(P.PIPE_ALL)

    only(launch(kernel, 1), "deadlock", "pipe_barrier", "second", "first", says="set twice")


def test_27_a_queue_runs_out_of_buffers():
    @asc.jit
    def kernel(buffers):
        inward = queue(asc.TPipe(), IN, buffers)
        one = inward.alloc_tensor(asc.float32)  # first
        other = inward.alloc_tensor(asc.float32)  # second
        inward.free_tensor(one)
        inward.free_tensor(other)

    assert only(launch(kernel, 1, 1), "queue-misuse", "second", "first", says="waits for ever").stopped
    assert_clean(launch(kernel, 1, 2))


def test_28_a_count_is_rounded_down():
    @asc.jit
    def kernel(x, z, written: Switch, count):
        a = filled(-1, 32, asc.float16) if written else ub(32, asc.float16)
        asc.data_copy(a, gm(x), 20)
        store(gm(z), a, count)

    x, z = ramp(32, np.float16), zeros(32, np.float16)
    assert only(launch(kernel, 1, x, z, True, 32), "misaligned", "gm(x), 20", says="32 of 40 bytes").severity == "error"
    assert z.tolist() == [*range(1, 17), *[-1] * 16]
    only(launch(kernel, 1, x, z, False, 16), "misaligned")


def test_29_ub_operands_start_on_a_block():
    @asc.jit
    def copy(x, offset):
        asc.data_copy(ub()[offset:], gm(x + 1), 8)

    @asc.jit
    def add(offset):
        a = filled(1)
        asc.add(ub(), a, a[offset:], 8)

    only(launch(copy, 1, ramp(), 1), "misaligned", "data_copy", says="multiples of 8 elements")
    only(launch(add, 1, 1), "misaligned", "asc.add", says="byte 4")
    assert_clean(launch(copy, 1, ramp(), 8))
    assert_clean(launch(add, 1, 8))


@pytest.mark.parametrize(("right", "tail"), [(0, 1), (3, 0)])
def test_30_data_copy_pad(right, tail):
    @asc.jit
    def kernel(x, block, exact):
        a = ub(8)
        asc.data_copy_pad(a, gm(x), exactly(20), asc.DataCopyPadExtParams(asc.float32, True, 0, right, 0))
        store(gm(block), a, 8)
        asc.data_copy_pad(gm(exact), a, exactly(20))

    assert_clean(launch(kernel, 1, ramp(5), block := zeros(8), exact := np.full(8, -1, np.float32)))
    assert block.tolist() == [1, 2, 3, 4, 5, tail, tail, tail]
    assert exact.tolist() == [1, 2, 3, 4, 5, -1, -1, -1]


def test_31_operands_coincide_or_stay_apart():
    @asc.jit
    def kernel(shift):
        a = filled(1, 128)
        asc.add(a[shift:], a, a, 64, 1, asc.BinaryRepeatParams())

    assert_clean(launch(kernel, 1, 0))
    only(launch(kernel, 1, 8), "invalid-instruction", "asc.add", says="overlap")


def test_32_at_most_255_repeats():
    @asc.jit
    def kernel(repeats):
        a = filled(1, 64 * 256)
        asc.add(a, a, a, 64, repeats, asc.BinaryRepeatParams())

    only(launch(kernel, 1, 256), "invalid-instruction", "asc.add", says="0 to 255")
    assert_clean(launch(kernel, 1, 255))


def test_33_only_the_950_adds_bfloat16():
    @asc.jit
    def kernel(x):
        a = loaded(gm(x))
        asc.add(a, a, a, 64)
        store(gm(x), a)

    only(launch(kernel, 1, ramp(64, ml_dtypes.bfloat16)), "invalid-instruction", "asc.add", says="no add on bfloat16")
    assert_clean(launch(kernel, 1, x := ramp(64, ml_dtypes.bfloat16), soc=A950))
    assert np.array_equal(x.astype(np.float32), 2 * ramp())


@pytest.mark.parametrize(
    ("mode", "expected"),
    [("RINT", [2, -2]), ("ROUND", [3, -3]), ("FLOOR", [2, -3]), ("CEIL", [3, -2]), ("TRUNC", [2, -2])],
)
def test_34_rounding(mode, expected):
    @asc.jit
    def kernel(x, z):
        whole = ub(8, asc.int32)
        asc.cast(whole, loaded(gm(x), 8), asc.RoundMode[f"CAST_{mode}"], 8)
        store(gm(z), whole, 8)

    assert_clean(launch(kernel, 1, np.array([2.5, -2.5] * 4, np.float32), z := zeros(8, np.int32)))
    assert z.tolist() == expected * 4


@pytest.mark.parametrize(("saturate", "expected"), [(True, 35584), (False, np.inf)])
def test_35_a_half_sum_saturates_at_each_node(saturate, expected):
    """Huawei's page has 65504 - 29900 = 35604. Neither -29900 nor 35604 is a half, and each node rounds to one."""

    @asc.jit
    def kernel(x, z):
        total = filled(0, 16, asc.float16)
        asc.set_saturation_flag(saturate)
        asc.block_reduce_sum(total, loaded(gm(x), 16), 1, 4, 1, 1, 8)
        store(gm(z), total, 16)

    x = np.array([60000, 60000, -30000, 100, *[0] * 12], np.float16)
    assert_clean(launch(kernel, 1, x, z := zeros(16, np.float16)))
    assert z[0] == expected
