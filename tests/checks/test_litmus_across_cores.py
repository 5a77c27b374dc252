"""What Huawei's documents say happens between cores, one scenario a test."""

import numpy as np
import pytest

from devicesim import asc
from tests.kit import BATCH, SYNCING, gm, kinds, launch

from .helpers import MIXED, P, Switch, assert_clean, clean, filled, loaded, only, ramp, store, ub, zeros


@asc.jit
def soft_barrier(slots):
    asc.sync_all(gm(slots), ub(49 * 8, asc.int32))


@pytest.mark.parametrize("mode", ["normal", "batch"])
def test_08_soft_sync_all_hangs_with_more_blocks_than_cores(mode):
    result = launch(soft_barrier, 49, zeros(49 * 8, np.int32), schedule_mode=mode)
    only(result, "deadlock", "asc.sync_all", says="block 48 has no core")
    assert_clean(launch(soft_barrier, 48, zeros(49 * 8, np.int32), schedule_mode="batch"))


def test_10_a_barrier_with_cube_cores_hangs_in_a_vector_kernel():
    @asc.jit
    def kernel():
        asc.sync_all(is_aiv_only=False)

    only(launch(kernel, 48, **SYNCING), "deadlock", "asc.sync_all", says="for a cube core")
    assert_clean(launch(kernel, 4, **MIXED))


def test_11_hardware_sync_is_invalid_in_an_aiv_only_kernel():
    @asc.jit
    def barrier():
        asc.sync_all()

    @asc.jit
    def flags():
        asc.cross_core_set_flag(0, 0, P.PIPE_MTE3)
        asc.cross_core_wait_flag(0)

    only(launch(barrier, 4, schedule_mode="batch"), "invalid-instruction", "sync_all", says="MIX_AIV_1_0")
    assert kinds(launch(flags, 4, schedule_mode="batch")) == ["invalid-instruction"]
    assert_clean(launch(flags, 4, **BATCH))


def test_13_mode_2_needs_both_vector_cores():
    @asc.jit
    def kernel(setters):
        if asc.ascend_is_aic():
            asc.cross_core_wait_flag(3)
        elif asc.get_sub_block_idx() < setters:
            asc.cross_core_set_flag(3, 2, P.PIPE_MTE3)

    only(launch(kernel, 1, 1, **MIXED), "deadlock", "cross_core_wait_flag", says="cube block 0 waits")
    assert_clean(launch(kernel, 1, 2, **MIXED))


def test_14_a_flag_counts_to_15():
    @asc.jit
    def kernel(times):
        for _ in range(times):
            if asc.ascend_is_aic():
                asc.cross_core_set_flag(3, 2, P.PIPE_FIX)
            else:
                asc.cross_core_wait_flag(3)

    only(launch(kernel, 1, 16, **MIXED), "invalid-instruction", "cross_core_set_flag", says="more than 15")
    assert_clean(launch(kernel, 1, 15, **MIXED))


def test_15_ib_wait_hangs_on_another_event():
    @asc.jit
    def kernel(slots, event):
        if asc.get_block_idx() == 0:
            asc.ib_set(gm(slots), ub(8, asc.int32), 0, 0)
        else:
            asc.ib_wait(gm(slots), ub(8, asc.int32), 0, event)

    only(launch(kernel, 2, zeros(32, np.int32), 1, **BATCH), "deadlock", "ib_wait", says="event_id=1")
    assert_clean(launch(kernel, 2, zeros(32, np.int32), 0, **BATCH))


def test_16_a_copy_between_blocks_needs_a_barrier():
    @asc.jit
    def kernel(shared, out, synced: Switch):
        if asc.get_block_idx() == 0:
            asc.data_copy(gm(shared), filled(7), 64)
        if synced:
            asc.sync_all()
        if asc.get_block_idx() == 1:
            store(gm(out), loaded(gm(shared)))

    result = launch(kernel, 2, zeros(), out := zeros(), False, **BATCH)
    only(result, "race", "data_copy(tensor, source", "data_copy(gm(shared)", says="bytes 0 to 255 of shared")
    assert_clean(launch(kernel, 2, zeros(), out, True, **BATCH))
    assert (out == 7).all()


@asc.jit
def atomic_sum(x, total, slots, ordered: Switch):
    part, workspace = loaded(gm(x + asc.get_block_idx() * 64)), ub(128, asc.int32)
    if ordered:
        asc.wait_pre_block(gm(slots), workspace)
    asc.set_atomic_add(asc.float32)
    asc.data_copy(gm(total), part, 64)
    asc.set_atomic_none()
    if ordered:
        asc.notify_next_block(gm(slots), workspace)


@pytest.mark.parametrize("ordered", [False, True])
def test_17_atomic_sums_vary_unless_ordered(ordered):
    x, sums = np.random.default_rng(0).standard_normal((8, 64), np.float32), set()
    for seed in range(4):
        assert_clean(launch(atomic_sum, 8, x, total := zeros(), zeros(64, np.int32), ordered, seed=seed, **BATCH))
        np.testing.assert_allclose(total, x.sum(0), atol=1e-5)
        sums.add(total.tobytes())
    assert sums == {np.cumsum(x, 0)[-1].tobytes()} if ordered else len(sums) > 1


def test_unsigned_numbers_are_summed_in_the_mode_for_signed_ones():
    @asc.jit
    def kernel(x, total):
        part = ub(64, asc.uint32)
        asc.data_copy(part, gm(x), 64)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        asc.set_atomic_add(asc.int32)
        asc.data_copy(gm(total), part, 64)
        asc.set_atomic_none()

    assert_clean(launch(kernel, 3, np.full(64, 1 << 30, np.uint32), total := zeros(64, np.uint32)))
    assert (total == 3 << 30).all()


def test_18_a_barrier_does_not_clean_the_cache():
    @asc.jit
    def kernel(shared, out, cleaned: Switch):
        if asc.get_block_idx() == 0:
            gm(shared).set_value(0, 7.0)
            if cleaned:
                clean(gm(shared))
        asc.sync_all()
        if asc.get_block_idx() == 1:
            gm(out).set_value(0, gm(shared).get_value(0))

    result = launch(kernel, 2, ramp(), out := zeros(), False, **BATCH)
    only(result, "stale-cache", "get_value", "set_value(0, 7.0)", says="on the writing core")
    assert out[0] == 1
    assert_clean(launch(kernel, 2, ramp(), out, True, **BATCH))
    assert out[0] == 7


def test_19_scalar_writes_need_lines_of_their_own():
    @asc.jit
    def kernel(out, apart):
        gm(out).set_value(asc.get_block_idx() * apart, 7.0)

    only(launch(kernel, 2, zeros(), 1), "stale-cache", "set_value", says="64-byte cache line")
    assert_clean(launch(kernel, 2, out := zeros(), 16))
    assert np.flatnonzero(out).tolist() == [0, 16]
