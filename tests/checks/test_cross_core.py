"""Every way in which blocks order their work: right, it is clean; slightly wrong, it is found."""

import numpy as np
import pytest

from devicesim import Device, asc
from tests.kit import A2, A950, BATCH, finish, gm, kinds, launch

from .helpers import MIXED, P, Switch, assert_clean, clean, filled, loaded, only, ramp, store, ub, zeros


@asc.jit
def swap(shared, out, mode: Switch, pipe: Switch, distance):
    """Each vector block hands a row to another."""
    if asc.ascend_is_aiv():
        block = asc.get_block_idx()
        asc.data_copy(gm(shared + block * 64), filled(block), 64)
        asc.cross_core_set_flag(1, mode, pipe)
        asc.cross_core_wait_flag(1)
        store(gm(out + block * 64), loaded(gm(shared + (block ^ distance) * 64)))


@pytest.mark.parametrize(("mode", "distance"), [(0, 1), (0, 2), (1, 1)])
def test_a_flag_orders_the_pipe_that_it_names(mode, distance):
    assert_clean(launch(swap, 2, zeros(256), out := zeros(256), mode, P.PIPE_MTE3, distance, **MIXED))
    assert out[::64].tolist() == [block ^ distance for block in range(4)]
    only(launch(swap, 2, zeros(256), out, mode, P.PIPE_V, distance, **MIXED), "race", "data_copy", "filled(block)")


def test_mode_1_stays_within_an_ai_core():
    only(launch(swap, 2, zeros(256), zeros(256), 1, P.PIPE_MTE3, 2, **MIXED), "race")


@pytest.mark.parametrize("pipe", [P.PIPE_S, P.PIPE_ALL])
def test_a_flag_needs_a_real_pipe(pipe):
    only(launch(swap, 2, zeros(256), zeros(256), 0, pipe, 1, **MIXED), "invalid-instruction", says=pipe.name)


def test_mode_2_orders_two_vector_cores_through_their_cube():
    @asc.jit
    def kernel(shared, out, relayed: Switch):
        block = asc.get_block_idx()
        if asc.ascend_is_aic():
            if relayed:
                asc.cross_core_wait_flag(0)
            asc.cross_core_set_flag(1, 2, P.PIPE_FIX)
            if not relayed:
                asc.cross_core_wait_flag(0)
        else:
            asc.data_copy(gm(shared + block * 64), filled(block), 64)
            asc.cross_core_set_flag(0, 2, P.PIPE_MTE3)
            asc.cross_core_wait_flag(1)
            store(gm(out + block * 64), loaded(gm(shared + (block ^ 1) * 64)))

    assert_clean(launch(kernel, 2, zeros(256), out := zeros(256), True, **MIXED))
    assert out[::64].tolist() == [1, 0, 3, 2]
    only(launch(kernel, 2, zeros(256), out, False, **MIXED), "race")


def test_mode_4_names_one_vector_core():
    @asc.jit
    def kernel(shared, out, receiver):
        if asc.ascend_is_aic():
            asc.cross_core_wait_flag(2, 4, P.PIPE_S)
            asc.cross_core_set_flag(3 + 16 * receiver, 4, P.PIPE_S)
        elif asc.get_sub_block_idx() == 0:
            asc.data_copy(gm(shared), filled(7), 64)
            asc.cross_core_set_flag(2, 4, P.PIPE_MTE3)
        else:
            asc.cross_core_wait_flag(3, 4, P.PIPE_MTE2)
            store(gm(out), loaded(gm(shared)))

    assert_clean(launch(kernel, 1, zeros(), out := zeros(), 1, soc=A950, **MIXED))
    assert (out == 7).all()
    only(launch(kernel, 1, zeros(), out, 0, soc=A950, **MIXED), "deadlock", "PIPE_MTE2", says="0 sets and 1 wait")
    assert "invalid-instruction" in kinds(launch(kernel, 1, zeros(), out, 1, soc=A2, **MIXED))


def test_a_wait_on_the_950_holds_only_its_own_pipe():
    @asc.jit
    def kernel(shared, pipe: Switch):
        if asc.get_block_idx() == 0:
            asc.data_copy(gm(shared), filled(7), 64)
        asc.cross_core_set_flag(0, 0, P.PIPE_MTE3)
        asc.cross_core_wait_flag(0, 0, pipe)
        asc.data_copy(ub(), gm(shared), 64 * asc.get_block_idx())

    assert_clean(launch(kernel, 2, zeros(), P.PIPE_MTE2, soc=A950, **BATCH))
    only(launch(kernel, 2, zeros(), P.PIPE_V, soc=A950, **BATCH), "race")
    assert_clean(launch(kernel, 2, zeros(), P.PIPE_V, soc=A2, **BATCH))


def test_a_signal_does_not_cover_what_the_loop_does_after_it():
    @asc.jit
    def kernel(shared, rounds):
        tile = filled(1)
        if asc.get_block_idx() == 0:
            for index in range(rounds):
                loaded(gm(shared))
                if index == 0:
                    store(gm(shared), tile)
                    asc.cross_core_set_flag(0, 0, P.PIPE_MTE3)
            asc.cross_core_wait_flag(0)
        else:
            asc.cross_core_set_flag(0, 0, P.PIPE_MTE3)
            asc.cross_core_wait_flag(0)
            asc.data_copy(gm(shared), tile, 64)

    assert_clean(launch(kernel, 2, zeros(), 1, **BATCH))
    only(launch(kernel, 2, zeros(), 2, **BATCH), "race", "data_copy(tensor, source", "data_copy(gm(shared)")


@asc.jit
def rotate(rows, slots, rounds, second_barrier: Switch):
    block, scratch = asc.get_block_idx(), ub(32, asc.int32)
    for _ in range(rounds):
        row = loaded(gm(rows + (block + 1) % 4 * 64))
        asc.sync_all(gm(slots), scratch)
        store(gm(rows + block * 64), row)
        if second_barrier:
            asc.sync_all(gm(slots), scratch)


def test_soft_sync_all_is_reused_in_a_loop():
    assert_clean(launch(rotate, 4, rows := ramp(256), slots := zeros(32, np.int32), 3, True, schedule_mode="batch"))
    assert np.array_equal(rows, np.roll(ramp(256), -3 * 64))
    assert (slots[::8] == 6).all()
    only(launch(rotate, 4, rows, zeros(32, np.int32), 3, False, schedule_mode="batch"), "race")


def test_soft_sync_all_hides_no_race_of_the_block_that_comes_last():
    @asc.jit
    def kernel(shared, slots, mail):
        scratch = ub(16, asc.int32)
        if asc.get_block_idx() == 0:
            asc.ib_set(gm(mail), scratch, 0, 0)
        else:
            asc.ib_wait(gm(mail), scratch, 0, 0)
        asc.sync_all(gm(slots), scratch)
        store(gm(shared), filled(1))
        asc.sync_all(gm(slots), scratch)

    only(launch(kernel, 2, zeros(), zeros(16, np.int32), zeros(16, np.int32), **BATCH), "race", says="of shared")


def test_soft_sync_all_needs_a_slot_for_each_block():
    assert kinds(launch(rotate, 4, ramp(256), zeros(24, np.int32), 1, True)) == ["out-of-bounds"]


@pytest.mark.parametrize("sender", [0, 1])
def test_a_mailbox_passes_tiles_one_way(sender):
    @asc.jit
    def kernel(shared, out, slots, pitch):
        scratch = ub(8, asc.int32)
        for index in range(4):
            if asc.get_block_idx() == sender:
                store(gm(shared + index * pitch), filled(index))
                asc.ib_set(gm(slots), scratch, sender, 0)
            else:
                asc.ib_wait(gm(slots), scratch, sender, 0)
                store(gm(out + index * 64), loaded(gm(shared + index * pitch)))

    assert_clean(launch(kernel, 2, zeros(256), out := zeros(256), zeros(16, np.int32), 64, **BATCH))
    assert out[::64].tolist() == [0, 1, 2, 3]
    assert kinds(launch(kernel, 2, zeros(256), out, zeros(16, np.int32), 0, **BATCH)) == ["race"]


@asc.jit
def take_turns(total, slots, rounds, notifiers):
    scratch = ub(64, asc.int32)
    for _ in range(rounds):
        asc.wait_pre_block(gm(slots), scratch)
        digits = loaded(gm(total))
        asc.muls(digits, digits, 4, 64)
        asc.adds(digits, digits, asc.get_block_idx(), 64)
        store(gm(total), digits)
        if asc.get_block_idx() < notifiers:
            asc.notify_next_block(gm(slots), scratch)


def test_ordered_sections_run_in_rising_order():
    assert_clean(launch(take_turns, 4, total := zeros(), zeros(32, np.int32), 2, 4, **BATCH))
    assert (total == int("01230123", 4)).all()
    only(launch(take_turns, 4, total, zeros(32, np.int32), 1, 2, **BATCH), "deadlock", "wait_pre_block", says="block 3")


def test_one_block_may_update_a_counter_that_all_have_read_before_the_barrier():
    @asc.jit
    def kernel(counter, out):
        gm(out).set_value(16 * asc.get_block_idx(), gm(counter).get_value(0) + 5)
        asc.sync_all()
        if asc.get_block_idx() == 1:
            gm(counter).set_value(0, gm(counter).get_value(0) + 1)

    assert_clean(launch(kernel, 2, counter := zeros(), out := zeros(), **BATCH))
    assert (counter[0], out[0], out[16]) == (1, 5, 5)


def test_junk_that_another_block_updates_in_place_is_traced_to_where_it_began():
    @asc.jit
    def kernel(out):
        if asc.get_block_idx() == 0:
            store(gm(out), ub())
        asc.sync_all()
        if asc.get_block_idx() == 1:
            store(gm(out), loaded(gm(out)))

    (finding,) = launch(kernel, 2, zeros(), **BATCH).findings
    assert finding.kind == "uninitialized-read"
    assert "local tensor" in finding.message.partition("depend on")[2]


def test_a_line_that_was_read_before_the_barrier_is_stale():
    @asc.jit
    def kernel(shared, out, invalidated: Switch):
        if asc.get_block_idx() == 0:
            store(gm(shared + 8), filled(7), 8)
        else:
            gm(shared).get_value(0)
        asc.sync_all()
        if asc.get_block_idx() == 1:
            if invalidated:
                clean(gm(shared))
            gm(out).set_value(0, gm(shared).get_value(8))

    result = launch(kernel, 2, zeros(), out := zeros(), False, **BATCH)
    only(result, "stale-cache", "data_copy", "get_value(8)", says="on the reading core")
    assert_clean(launch(kernel, 2, zeros(), out, True, **BATCH))
    assert out[0] == 7


@asc.jit
def double(source, target):
    tile = loaded(gm(source))
    asc.add(tile, tile, tile, 64)
    store(gm(target), tile)


@pytest.mark.parametrize("ordering", ["none", "event", "early event", "host", "one stream"])
def test_launches_on_two_streams(ordering):
    device, middle, out = Device(A2, engine="local"), zeros(), zeros()
    first = device.stream()
    second = first if ordering == "one stream" else device.stream()
    early = first.record()
    double[1, first](ramp(), middle)
    if "event" in ordering:
        second.wait(early if ordering == "early event" else first.record())
    if ordering == "host":
        first.synchronize()
    double[1, second](middle, out)
    if ordering in ("none", "early event"):
        only(finish(device), "race", "data_copy(tensor", "data_copy(target", says="with an event")
    else:
        assert_clean(finish(device))
        assert np.array_equal(out, 4 * ramp())
