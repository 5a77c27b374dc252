"""Each kind of finding, in the forms that the litmus scenarios and the field bugs leave out."""

import numpy as np
import pytest

from devicesim import Severity, asc
from tests.kit import A950, BATCH, SYNCING, gm, kinds, launch

from .helpers import (
    IN,
    OUT,
    E,
    P,
    Switch,
    assert_clean,
    clean,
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
from .test_polling import await_by_scalar, raise_by_scalar

F32 = asc.float32


def hard_barrier(slots):
    asc.sync_all()


def soft_barrier(slots):
    asc.sync_all(slots, ub(64, asc.int32))


def polling_barrier(slots):
    raise_by_scalar(slots[asc.get_block_idx() * 16 :])
    for block in range(8):
        await_by_scalar(slots[block * 16 :])


@pytest.mark.parametrize("barrier", [hard_barrier, soft_barrier, polling_barrier])
def test_sync_without_batch(barrier):
    @asc.jit
    def kernel(slots):
        barrier(gm(slots))

    result = launch(kernel, 8, zeros(128, np.int32), soc=A950, **SYNCING)
    assert only(result, "sync-without-batch", says="2 streams").severity is Severity.WARNING
    assert_clean(launch(kernel, 8, zeros(128, np.int32), soc=A950, **BATCH))
    assert_clean(launch(kernel, 8, zeros(128, np.int32), soc=A950, streams=2, **BATCH))
    if barrier is not polling_barrier:
        only(launch(kernel, 8, zeros(128, np.int32), soc=A950, streams=2, **SYNCING), "deadlock", "sync_all")


def test_a_wait_may_be_issued_before_its_set():
    @asc.jit
    def kernel(x, z, scalar_waits: Switch):
        a = ub()
        asc.wait_flag(E.MTE2_S if scalar_waits else E.MTE2_V, 0)
        asc.add(a, a, a, 64)
        asc.data_copy(a, gm(x), 64)
        asc.set_flag(E.MTE2_S if scalar_waits else E.MTE2_V, 0)
        store(gm(z), a)

    assert_clean(launch(kernel, 1, ramp(), z := zeros(), False))
    assert np.array_equal(z, 2 * ramp())
    only(launch(kernel, 1, ramp(), z, True), "deadlock", "wait_flag")


def test_the_scalar_unit_cannot_wait_for_a_pipe_that_waits_for_it():
    @asc.jit
    def kernel():
        a = filled(0)
        asc.wait_flag(E.MTE2_V, 0)
        asc.adds(a, a, 1.0, 64)
        a.get_value(0)
        asc.set_flag(E.MTE2_V, 0)

    only(launch(kernel, 1), "deadlock", "get_value", "asc.adds")


def test_strided_operands_conflict_only_where_their_bytes_do():
    @asc.jit
    def copies(x, width):
        a = ub(65 * 8 * 4)
        for column in range(64):
            asc.data_copy(a[column * 8 :], gm(x), asc.DataCopyParams(4, width, 0, 65 - width))

    @asc.jit
    def vector_and_copy(x, offset, copy_first: Switch):
        a = ub(128)
        if copy_first:
            asc.data_copy(a[offset:], gm(x), 8)
        asc.duplicate(a, 1.0, 64, 1, 2, 8)
        if not copy_first:
            asc.data_copy(a[offset:], gm(x), 8)

    assert_clean(launch(copies, 1, ramp(), 1))
    only(launch(copies, 1, ramp(), 2), "pipe-hazard", "data_copy", says="bytes 32 to 63")
    for copy_first in (False, True):
        assert_clean(launch(vector_and_copy, 1, ramp(), 8, copy_first))
        only(launch(vector_and_copy, 1, ramp(), 16, copy_first), "pipe-hazard", says="bytes 64 to 95")


def test_a_flag_that_is_set_too_early_orders_nothing():
    @asc.jit
    def kernel(x):
        a = ub()
        asc.set_flag(E.MTE2_V, 0)
        asc.data_copy(a, gm(x), 64)
        asc.wait_flag(E.MTE2_V, 0)
        asc.add(a, a, a, 64)

    only(launch(kernel, 1, ramp()), "pipe-hazard", "asc.add", "data_copy")


def test_insert_sync_supplies_the_flags_and_deletes_the_authors():
    @asc.jit
    def kernel(x, z):
        for tile in range(3):
            a = asc.LocalTensorAuto(F32, 64)
            asc.data_copy(a, gm(x + tile * 64), 64)
            asc.wait_flag(E.MTE2_V, 5)
            asc.muls(a, a, a.get_value(0), 64)
            asc.data_copy(gm(z + tile * 64), a, 64)

    x = ramp(192).reshape(3, 64)
    assert_clean(launch(kernel, 1, x, z := np.zeros_like(x), auto_sync=False))
    assert np.array_equal(z, x * x[:, :1])
    assert "deadlock" in kinds(launch(kernel, 1, x, z, insert_sync=False))


def test_auto_sync_covers_only_the_pipe_that_the_scalar_unit_depends_on():
    @asc.jit
    def kernel(x, probed: Switch):
        a, b = ub(), filled(1)
        asc.data_copy(a, gm(x), 64)
        asc.muls(a, a, (a if probed else b).get_value(0), 64)

    assert_clean(launch(kernel, 1, ramp(), True))
    only(launch(kernel, 1, ramp(), False), "pipe-hazard", "muls", "data_copy")


def test_a_copy_in_waits_for_the_copy_out_to_the_same_bytes():
    @asc.jit
    def kernel(x, flagged: Switch):
        asc.data_copy(gm(x), filled(1), 64)
        if flagged:
            order(E.MTE3_MTE2)
        asc.data_copy(ub(), gm(x), 64)

    only(launch(kernel, 1, zeros(), False), "pipe-hazard", "ub()", "filled", says="MTE3_MTE2")
    assert_clean(launch(kernel, 1, zeros(), True))


def test_columns_interleave_without_a_hazard_or_a_race():
    @asc.jit
    def kernel(z, width):
        tile = filled(1, 16 * 16)
        for column in range(asc.get_block_idx() * 8, 4096, 16):
            asc.data_copy_pad(gm(z + column), tile, asc.DataCopyExtParams(16, width * 4, 0, (4104 - width) * 4))

    assert_clean(launch(kernel, 2, z := zeros((16, 4104)), 8))
    assert z[:, :4096].all() and not z[:, 4096:].any()
    only(launch(kernel, 2, z, 9), "race", "data_copy_pad")


def test_a_tensor_is_used_after_it_is_freed():
    @asc.jit
    def kernel(x):
        inward, total = queue(asc.TPipe(), IN), filled(0)
        for _ in range(2):
            a = inward.alloc_tensor(F32)
            asc.data_copy(a, gm(x), 64)
            inward.enque(a)
            inward.free_tensor(inward.deque(F32))
            asc.add(total, total, a, 64)

    only(launch(kernel, 1, ramp()), "pipe-hazard", "data_copy", "asc.add", says="write after read")


def test_a_cores_copies_bypass_its_own_cache():
    @asc.jit
    def write_then_copy(x, upkeep: Switch):
        gm(x).set_value(0, 7.0)
        upkeep(gm(x))
        loaded(gm(x))

    @asc.jit
    def copy_then_read(x, upkeep: Switch):
        gm(x).get_value(0)
        store(gm(x), filled(7))
        upkeep(gm(x))
        gm(x).get_value(1)

    only(launch(write_then_copy, 1, ramp(), id), "stale-cache", "data_copy", "set_value")
    only(launch(copy_then_read, 1, ramp(), id), "stale-cache", "get_value(1)", "data_copy")
    for kernel in (write_then_copy, copy_then_read):
        assert_clean(launch(kernel, 1, ramp(), clean))


def test_an_instruction_overruns_its_buffer():
    @asc.jit
    def kernel(count):
        asc.duplicate(ub(64), 1.0, count)

    only(launch(kernel, 1, 65), "out-of-bounds", "duplicate", says="which has 256 bytes")
    assert_clean(launch(kernel, 1, 64))


@pytest.mark.parametrize("offset", [-(2**31), -8, 2**31 - 8])
def test_wild_addresses(offset):
    @asc.jit
    def kernel(x, action: Switch):
        action(gm(x), filled(1))

    for action in (
        lambda x, a: asc.data_copy(a, x[offset:], 64),
        lambda x, a: asc.data_copy(x[offset:], a, 64),
        lambda x, a: x.set_value(offset, 1.0),
        lambda x, a: x.get_value(offset),
        lambda x, a: asc.data_copy(a[offset:], x, 64),
        lambda x, a: asc.data_copy(x, a[offset:], 64),
        lambda x, a: asc.add(a, a, a[offset:], 64),
        lambda x, a: a.set_value(offset, 1.0),
        lambda x, a: asc.duplicate(asc.LocalTensor(F32, IN, offset, 64), 1.0, 64),
    ):
        only(launch(kernel, 1, ramp(), action), "out-of-bounds", "lambda x, a")


def test_junk_decides_a_branch_or_an_address():
    @asc.jit
    def branch(written):
        a = ub(8, asc.int32)
        asc.duplicate(a, 0, written)
        if a.get_value(4) > 0:
            pass

    @asc.jit
    def address(x, written):
        a = ub(8, asc.int32)
        asc.duplicate(a, 0, written)
        gm(x).get_value(a.get_value(4) & 7)

    only(launch(branch, 1, 4), "uninitialized-read", "if a.get_value", says="a branch")
    only(launch(address, 1, ramp(), 4), "uninitialized-read", "gm(x)", says="an address")
    assert_clean(launch(branch, 1, 5))
    assert_clean(launch(address, 1, ramp(), 5))


def test_junk_in_padding_lanes_is_legal():
    @asc.jit
    def kernel(x, z, size):
        a = ub()
        asc.data_copy(a, gm(x), 8)
        order(E.MTE2_V)
        asc.exp(a, a, 64)
        order(E.V_MTE3)
        asc.data_copy_pad(gm(z), a, exactly(size))

    assert_clean(launch(kernel, 1, ramp(), zeros(), 32))
    only(launch(kernel, 1, ramp(), zeros(), 36), "uninitialized-read", "data_copy_pad", "asc.exp")


@pytest.mark.parametrize("form", [(64,), (64, 1, asc.BinaryRepeatParams(2, 2, 2, 8, 8, 8))], ids=["count", "strided"])
@pytest.mark.parametrize(
    ("call", "mask", "removes"),
    [
        (asc.bitwise_and, 0, True),
        (asc.bitwise_and, 256, False),
        (asc.bitwise_or, -1, True),
        (asc.bitwise_or, -2, False),
    ],
)
def test_a_mask_removes_junk_only_if_it_decides_every_bit(form, call, mask, removes):
    @asc.jit
    def kernel(y):
        result = filled(mask, 128, asc.int16)
        call(result, ub(128, asc.int16), filled(mask, 128, asc.int16), *form)
        store(gm(y), result, 128)

    assert kinds(launch(kernel, 1, zeros(128, np.int16))) == ([] if removes else ["uninitialized-read"])


def test_a_block_that_hangs_by_itself_is_the_only_one_drawn_as_stuck():
    @asc.jit
    def kernel():
        asc.wait_flag(E.V_S, 0)

    spans = launch(kernel, 4).timeline.spans
    assert [each.block.number for each in spans if each.activity.name == "STUCK"] == [0]


def take_every_id(event):
    for _ in range(8):
        asc.get_tpipe_ptr().alloc_event_id(event)


@pytest.mark.parametrize(
    ("misuse", "says"),
    [
        (lambda q, other, a: q.deque(F32), "deque on an empty queue"),
        (lambda q, other, a: other.enque(a), "did not allocate"),
        (lambda q, other, a: (q.free_tensor(a), q.free_tensor(a)), "already freed"),
        (lambda q, other, a: (q.enque(a), q.free_tensor(a), q.deque(F32)), "still in the queue"),
        (lambda q, other, a: (q.enque(a), q.enque(q.alloc_tensor(F32)), q.deque(F32), q.deque(F32)), "depth is 1"),
        (lambda q, other, a: asc.TQue(IN, 1).alloc_tensor(F32), "call init_buffer first"),
        (lambda q, other, a: (take_every_id(E.V_MTE2), q.free_tensor(a)), "8 event ids"),
    ],
)
def test_queue_misuse(misuse, says):
    @asc.jit
    def kernel():
        pipe, inward = asc.TPipe(), asc.TQue(IN, 1)
        pipe.init_buffer(inward, 2, 256)
        misuse(inward, queue(pipe, OUT), inward.alloc_tensor(F32))

    only(launch(kernel, 1), "queue-misuse", "lambda q", says=says)


def test_a_deque_behind_a_stalled_pipe_is_named_in_the_deadlock():
    @asc.jit
    def kernel():
        inward = queue(asc.TPipe(), IN)
        asc.wait_flag(E.MTE3_MTE2, 0)
        inward.enque(inward.alloc_tensor(F32))
        inward.deque(F32)

    only(launch(kernel, 1), "deadlock", "wait_flag", "inward.deque")


def enqueued():
    inward = queue(asc.TPipe(), IN)
    inward.enque(inward.alloc_tensor(F32))
    return inward


@pytest.mark.parametrize(
    ("begin", "end", "line"),
    [
        (lambda: asc.set_flag(E.V_MTE2, 1), lambda _: asc.wait_flag(E.V_MTE2, 1), "set_flag"),
        (lambda: asc.set_atomic_add(F32), lambda _: asc.set_atomic_none(), "set_atomic_add"),
        (lambda: asc.set_mask_count(), lambda _: asc.set_mask_norm(), "set_mask_count"),
        (lambda: asc.cross_core_set_flag(2, 0, P.PIPE_V), lambda _: asc.cross_core_wait_flag(2), "cross_core_set"),
        (enqueued, lambda inward: inward.free_tensor(inward.deque(F32)), "enque"),
    ],
)
def test_leaked_state(begin, end, line):
    @asc.jit
    def kernel(tidy: Switch):
        state = begin()
        if tidy:
            end(state)

    assert only(launch(kernel, 2, False, **BATCH), "leaked-state", line).severity is Severity.WARNING
    assert_clean(launch(kernel, 2, True, **BATCH))


def test_a_wrapped_length_is_reported_and_a_hash_is_not():
    @asc.jit
    def kernel(x, factor, masked: Switch):
        product = factor * 65536 + 8
        asc.data_copy(ub(), gm(x), product & 63 if masked else product)

    only(launch(kernel, 1, ramp(), 65536, False), "integer-overflow", "product =", "data_copy", says="as a length")
    assert_clean(launch(kernel, 1, ramp(), 65536, True))


def test_a_mixed_kernel_has_at_most_a_block_for_each_ai_core():
    @asc.jit
    def kernel():
        pass

    mixed = {"soc": A950, "kernel_type": asc.KernelType.MIX_AIC_1_2}
    only(launch(kernel, 5, **mixed), "invalid-instruction", says="4 AI cores")
    assert_clean(launch(kernel, 4, **mixed))
