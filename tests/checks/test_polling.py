"""Hand-written waits on global memory."""

import numpy as np
import pytest

from devicesim import asc
from tests.kit import BATCH, gm, kinds, launch

from .helpers import E, P, Switch, assert_clean, clean, filled, loaded, only, order, store, ub, zeros


def raise_by_scalar(flag):
    flag.set_value(0, 1)
    clean(flag)


def raise_by_copy(flag):
    asc.data_copy(flag, filled(1, 8, asc.int32), 8)


def await_by_scalar(flag):
    while flag.get_value(0) == 0:
        clean(flag)
    assert flag.get_value(0) == 1


def await_by_copy(flag):
    seen = ub(8, asc.int32)
    while True:
        asc.data_copy(seen, flag, 8)
        order(E.MTE2_S)
        if seen.get_value(0) == 1:
            break


def await_with_a_variable(flag):
    done = False
    while not done:
        clean(flag)
        if flag.get_value(0) == 1:
            done = True


@asc.jit
def hand_over(shared, flag, out, sender, signal: Switch, wait: Switch, early: Switch):
    if asc.get_block_idx() == sender:
        if early:
            signal(gm(flag))
        store(gm(shared), filled(7))
        if not early:
            signal(gm(flag))
    elif asc.get_block_idx() == 8 - sender:
        wait(gm(flag))
        store(gm(out), loaded(gm(shared)))


@pytest.mark.parametrize("wait", [await_by_scalar, await_by_copy, await_with_a_variable])
@pytest.mark.parametrize("signal", [raise_by_scalar, raise_by_copy])
@pytest.mark.parametrize(("sender", "soc"), [(0, "Ascend910B1"), (8, "Ascend910B1"), (0, "Ascend950PR_950z")])
def test_a_poll_orders_what_came_before_the_flag(sender, soc, signal, wait):
    """The small chip has 8 cores, so there the sender has ended before the receiver starts."""
    for seed in range(2):
        arguments = (zeros(), zeros(16, np.int32), out := zeros(), sender, signal, wait)
        assert_clean(launch(hand_over, 9, *arguments, False, soc=soc, seed=seed, schedule_mode="batch"))
        assert (out == 7).all()
    arguments = (zeros(), zeros(16, np.int32), out, sender, signal, wait)
    only(launch(hand_over, 9, *arguments, True, soc=soc, schedule_mode="batch"), "race", says="of shared")


def test_a_flag_can_overtake_the_copy_before_it():
    @asc.jit
    def kernel(shared, flag, barrier: Switch):
        data, one = filled(7), filled(1, 8, asc.int32)
        if asc.get_block_idx() == 0:
            asc.data_copy(gm(shared), data, 64)
            if barrier:
                asc.pipe_barrier(P.PIPE_MTE3)
            asc.data_copy(gm(flag), one, 8)
        else:
            await_by_copy(gm(flag))
            loaded(gm(shared))
            store(gm(flag), filled(0, 8, asc.int32), 8)

    only(launch(kernel, 2, zeros(), zeros(8, np.int32), False, **BATCH), "race", says="of shared")
    assert_clean(launch(kernel, 2, zeros(), zeros(8, np.int32), True, **BATCH))


@pytest.mark.parametrize("signal", [raise_by_scalar, raise_by_copy])
def test_each_flag_of_a_loop_covers_only_the_tiles_before_it(signal):
    @asc.jit
    def kernel(tiles, flags, wanted):
        if asc.get_block_idx() == 0:
            for index in range(4):
                store(gm(tiles + index * 64), filled(7))
                signal(gm(flags + index * 16))
        else:
            await_by_scalar(gm(flags + 16))
            loaded(gm(tiles + wanted * 64))

    assert_clean(launch(kernel, 2, zeros(256), zeros(64, np.int32), 1, **BATCH))
    only(launch(kernel, 2, zeros(256), zeros(64, np.int32), 2, **BATCH), "race", says="of tiles")


def test_a_barrier_that_sums_a_flag_of_each_block():
    @asc.jit
    def kernel(rows, flags, out):
        block, arrived = asc.get_block_idx(), 0
        store(gm(rows + block * 64), filled(block))
        raise_by_scalar(gm(flags + block * 16))
        while arrived < 4:
            arrived = 0
            for other in range(4):
                clean(gm(flags + other * 16))
                arrived += gm(flags).get_value(other * 16)
        store(gm(out + block * 64), loaded(gm(rows + (block + 1) % 4 * 64)))

    assert_clean(launch(kernel, 4, zeros(256), zeros(64, np.int32), out := zeros(256), **BATCH))
    assert out[::64].tolist() == [1, 2, 3, 0]


def all_arrived_by_copy(flags, seen, turn):
    asc.data_copy(seen, flags, 64)
    arrived = True
    for other in range(4):
        if seen.get_value(other * 16) < turn:
            arrived = False
    return arrived


def all_arrived_by_scalar(flags, seen, turn):
    for other in range(4):
        clean(flags[other * 16 :])
        if flags.get_value(other * 16) < turn:
            return False
    return True


@pytest.mark.parametrize("all_arrived", [all_arrived_by_copy, all_arrived_by_scalar])
def test_a_barrier_that_tests_the_flag_of_each_block_is_reused(all_arrived):
    @asc.jit
    def kernel(rows, flags):
        block, seen = asc.get_block_idx(), ub(64, asc.int32)
        row = filled(block)
        for turn in range(1, 7):
            if turn % 2:
                store(gm(rows + block * 64), row)
            else:
                row = loaded(gm(rows + (block + 1) % 4 * 64))
            store(gm(flags + block * 16), filled(turn, 8, asc.int32), 8)
            while not all_arrived(gm(flags), seen, turn):
                pass

    assert_clean(launch(kernel, 4, rows := zeros(256), zeros(64, np.int32), **BATCH))
    assert rows[::64].tolist() == [2, 3, 0, 1]


def test_a_poll_of_two_tensors_ends_when_either_is_written():
    @asc.jit
    def kernel(never, request, reply):
        if asc.get_block_idx() == 0:
            raise_by_scalar(gm(request))
            await_by_scalar(gm(reply))
        else:
            while gm(never).get_value(0) == 0 and gm(request).get_value(0) == 0:
                clean(gm(never))
                clean(gm(request))
            raise_by_scalar(gm(reply))

    assert_clean(launch(kernel, 2, *(zeros(16, np.int32) for _ in range(3)), **BATCH))


def test_a_barrier_on_an_atomic_counter_is_reused():
    @asc.jit
    def kernel(rows, counter):
        block, one = asc.get_block_idx(), filled(1, 8, asc.int32)
        row = filled(block)
        for turn in range(1, 7):
            if turn % 2:
                store(gm(rows + block * 64), row)
            else:
                row = loaded(gm(rows + (block + 1) % 4 * 64))
            asc.set_atomic_add(asc.int32)
            store(gm(counter), one, 8)
            asc.set_atomic_none()
            clean(gm(counter))
            while gm(counter).get_value(0) < 4 * turn:
                clean(gm(counter))

    assert_clean(launch(kernel, 4, rows := zeros(256), zeros(16, np.int32), **BATCH))
    assert rows[::64].tolist() == [2, 3, 0, 1]


@pytest.mark.parametrize("count", [1, 2, 9])
def test_a_loop_bound_from_memory_is_no_poll(count):
    @asc.jit
    def kernel(bound):
        if asc.get_block_idx() == 0:
            store(gm(bound), filled(count, 8, asc.int32), 8)
        else:
            index, stop = 0, gm(bound).get_value(0)
            while index < stop:
                index += 1

    only(launch(kernel, 2, np.full(8, count, np.int32), **BATCH), "race", "get_value", "data_copy")


def test_a_poll_that_nobody_satisfies():
    @asc.jit
    def kernel(flag, wait: Switch):
        wait(gm(flag))

    for wait in (await_by_scalar, await_by_copy):
        result = launch(kernel, 8, zeros(16, np.int32), wait, **BATCH)
        only(result, "runaway", says="of flag and never sees what it waits for")


def test_a_poll_without_cache_upkeep_never_sees_the_flag():
    @asc.jit
    def kernel(flag):
        if asc.get_block_idx() == 1:
            raise_by_copy(gm(flag))
        else:
            while gm(flag).get_value(0) == 0:
                pass

    result = launch(kernel, 2, zeros(16, np.int32), **BATCH)
    assert kinds(result) == ["runaway"]
    assert "data_cache_clean_and_invalid" in result.findings[0].fix


def test_a_poll_outlasts_a_block_that_rereads_its_bound():
    @asc.jit
    def kernel(flag, bound):
        if asc.get_block_idx() == 0:
            await_by_scalar(gm(flag))
        else:
            index = 0
            while index < gm(bound).get_value(0):
                index += 1
            raise_by_scalar(gm(flag))

    assert_clean(launch(kernel, 2, zeros(16, np.int32), np.int32([300]), **BATCH))
