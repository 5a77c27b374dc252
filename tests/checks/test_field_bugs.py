"""Ten bugs from the history of Huawei's operator libraries, each as a small kernel with the same mechanism."""

import numpy as np

from devicesim import asc
from tests.kit import BATCH, gm, launch, source_lines

from . import helpers
from .helpers import MIXED, E, P, Switch, assert_clean, exactly, filled, loaded, order, ramp, store, ub, zeros


def only(result, *expected, **words):
    """As the helper of that name, and it is an error."""
    finding = helpers.only(result, *expected, **words)
    assert finding.severity == "error"
    return finding


def kinds(result):
    return sorted({each.kind for each in result.errors})


def test_idle_cores_leave_before_the_barrier():
    @asc.jit
    def kernel(valid, out, fixed: Switch):
        row = asc.get_block_idx()
        if row < gm(valid).get_value(0):
            store(gm(out + row * 64), filled(1))
        elif not fixed:
            return
        asc.sync_all()

    finding = only(launch(kernel, 8, np.int32([3]), zeros(512), False, **BATCH), "deadlock", "asc.sync_all")
    assert "blocks 0-2 wait in sync_all" in finding.details[1] and "blocks 3-7 have returned" in finding.details[1]
    assert_clean(launch(kernel, 8, np.int32([8]), zeros(512), False, **BATCH))
    assert_clean(launch(kernel, 8, np.int32([3]), zeros(512), True, **BATCH))


def test_a_zero_fill_reaches_into_the_next_cores_sums():
    @asc.jit
    def kernel(out, fill):
        own, nothing, ones = gm(out + asc.get_block_idx() * 5), filled(0), filled(1)
        asc.data_copy_pad(own, nothing, exactly(fill * 4))
        asc.pipe_barrier(P.PIPE_MTE3)
        asc.set_atomic_add(asc.float32)
        asc.data_copy_pad(own, ones, exactly(20))
        asc.set_atomic_none()

    for seed in range(6):
        result = launch(kernel, 2, ramp(16), 8, seed=seed)
        assert kinds(result) == ["race"]
        (finding,) = (each for each in result.findings if "atomically" in each.message)
        assert "block 0 writes bytes 20 to 31 of out, and block 1 atomically updates" in finding.message
        assert ["nothing" in line for line in source_lines(finding)] == [True, False]
    assert_clean(launch(kernel, 2, out := ramp(16), 5))
    assert (out[:10] == 1).all()


def test_a_result_is_overwritten_while_it_is_copied_out():
    @asc.jit
    def kernel(out, rounds, fixed: Switch):
        result = ub()
        for index in range(rounds):
            asc.duplicate(result, index, 64)
            order(E.V_MTE3)
            asc.data_copy(gm(out + index * 64), result, 64)
            if fixed:
                order(E.MTE3_V)

    finding = only(launch(kernel, 1, zeros(128), 2, False), "pipe-hazard", "duplicate", "data_copy", says="MTE3_V")
    assert "write after read" in finding.message
    assert_clean(launch(kernel, 1, zeros(128), 1, False))
    assert_clean(launch(kernel, 1, zeros(128), 2, True))


def test_a_free_flag_is_primed_once_for_two_buffers():
    free, ready = 0, 1

    @asc.jit
    def kernel(primed):
        if asc.ascend_is_aic():
            for _ in range(primed):
                asc.cross_core_set_flag(free, 2, P.PIPE_FIX)
            for _ in range(2):
                asc.cross_core_wait_flag(ready)
        else:
            for _ in range(2):
                asc.cross_core_wait_flag(free)
                asc.cross_core_set_flag(ready, 2, P.PIPE_MTE3)

    finding = only(launch(kernel, 1, 1, **MIXED), "deadlock", "wait_flag(ready)", "wait_flag(free)")
    assert finding.details[1].count("after 1 set and 2 waits") == 2
    assert_clean(launch(kernel, 1, 2, **MIXED))


def test_an_exclusive_end_is_read():
    @asc.jit
    def kernel(indices, out, count):
        start, part = asc.get_block_idx() * 16, ub(24, asc.int32)
        asc.data_copy_pad(part, gm(indices + start), exactly(count * 4), asc.DataCopyPadExtParams(asc.int32))
        store(gm(out + start), part, 16)

    indices, out = ramp(64, np.int32), zeros(64, np.int32)
    says = "block 3: read of bytes 192 to 259 of indices, which has 256 bytes"
    assert only(launch(kernel, 4, indices, out, 17), "out-of-bounds", "data_copy_pad", says=says).count == 1
    assert np.array_equal(out, indices)
    assert_clean(launch(kernel, 4, indices, out, 16))


def test_the_last_tile_is_written_at_full_size():
    @asc.jit
    def kernel(scales, rows, fixed: Switch):
        tile = filled(1, 32)
        for row in range(0, rows, 32):
            asc.data_copy(gm(scales + row), tile, min(32, rows - row) if fixed else 32)

    only(launch(kernel, 1, zeros(40), 40, False), "out-of-bounds", "data_copy", says="24 x float32 past its end")
    assert_clean(launch(kernel, 1, zeros(64), 64, False))
    assert_clean(launch(kernel, 1, zeros(40), 40, True))


def test_the_tiling_forgets_the_widened_copy():
    @asc.jit
    def kernel(tile):
        pipe = asc.TPipe()
        pipe.init_buffer(asc.TQue(asc.TPosition.VECIN, 1), 1, tile * 2)
        pipe.init_buffer(asc.TQue(asc.TPosition.VECOUT, 1), 1, tile * 2)
        pipe.init_buffer(asc.TBuf(asc.TPosition.VECCALC), tile * 4)

    says = "need 393216 bytes of UB, and Ascend910B1 has 196608"
    finding = only(launch(kernel, 1, 196608 // 4), "buffer-overflow", "TBuf", says=says)
    assert [detail.split()[-2] for detail in finding.details] == ["98304", "98304", "196608"]
    assert_clean(launch(kernel, 1, 196608 // 8))


def test_stale_lanes_enter_a_sum():
    @asc.jit
    def kernel(x, out, upper):
        sums, total = ub(128), ub(8)
        asc.data_copy(sums, gm(x), 96)
        order(E.MTE2_V)
        asc.add(sums, sums, sums[64:], upper)
        asc.reduce_sum(total, sums, ub(), 64)
        order(E.V_MTE3)
        asc.data_copy_pad(gm(out), total, exactly(4))

    result = launch(kernel, 1, ramp(96), out := zeros(1), 64)
    only(result, "uninitialized-read", "data_copy_pad", "asc.add", says="bytes 384 to 511")
    assert_clean(launch(kernel, 1, ramp(96), out, 32))
    assert out[0] == ramp(96).sum()


def test_the_workspace_has_slots_for_64_cores():
    @asc.jit
    def kernel(workspace):
        block = asc.get_block_idx()
        asc.data_copy_pad(gm(workspace + block), filled(1, 4, asc.int64), exactly(8))
        asc.sync_all()
        before = ub(72, asc.int64)
        asc.data_copy_pad(before, gm(workspace), exactly(block * 8), asc.DataCopyPadExtParams(asc.int64))

    options = {"soc": "Ascend950PR_9599", **BATCH}
    result = launch(kernel, 72, zeros(64, np.int64), **options)
    assert kinds(result) == ["out-of-bounds"]
    write, read = result.findings
    assert "block 64: write of bytes 512 to 519 of workspace, which has 512 bytes" in write.message
    assert "workspace + block" in source_lines(write)[0] and "before" in source_lines(read)[0]
    assert (write.count, read.count) == (8, 7)
    assert_clean(launch(kernel, 64, zeros(64, np.int64), **options))
    assert_clean(launch(kernel, 72, zeros(72, np.int64), **options))


def test_an_offset_wraps():
    @asc.jit
    def kernel(x, out, offset_type: Switch):
        offset = asc.get_block_idx().cast(offset_type) * 16384
        target = gm(out)[offset:]
        store(target, loaded(gm(x + asc.get_block_idx() * 16384), 16384), 16384)

    x, out = ramp(8 * 16384), zeros(8 * 16384)
    result = launch(kernel, 8, x, out, asc.uint16)
    assert kinds(result) == ["integer-overflow", "race"]
    wrap = result.findings[0]
    assert "block 4: 65536 does not fit uint16" in wrap.message and wrap.count == 4
    assert [line.split()[0] for line in source_lines(wrap)] == ["offset", "target"]
    assert_clean(launch(kernel, 8, x, out, asc.uint32))
    assert np.array_equal(out, x)
