"""The rules of the 950's mutexes, loop mode, scalar atomics and caches, each in a good form and in bad ones."""

from pathlib import Path

import numpy as np
import pytest

import devicesim
from tests.kit import A950, finish, kinds

MUTEXES, TICKETS, CACHES, GROUPS, AFTER_COPY, RULES = range(6)


@pytest.fixture(scope="module")
def run():
    kernel = devicesim.load_kernel(Path(__file__).with_name("ascend950_calls.cpp"))

    def launched(which, form, blocks, x):
        device, y = devicesim.Device(A950, engine="local", work_limit=5000), np.zeros(32, np.int32)
        kernel[blocks, device.stream()](x.astype(np.int32), y, which, form)
        return kinds(finish(device)), y.tolist()

    return launched


def test_mutexes_order_the_pipes(run):
    assert run(MUTEXES, 0, 1, np.arange(32)) == ([], [*range(1, 33)])


def test_atomics_give_each_block_its_own_tickets_and_can_make_a_lock(run):
    found, y = run(TICKETS, 0, 4, np.zeros(32))
    assert (found, sorted(y[:8]), y[30:]) == ([], [0, 0, 1, 1, 2, 2, 3, 3], [3, 20])


def test_a_read_past_the_cache_can_poll(run):
    found, y = run(CACHES, 0, 2, np.arange(32))
    assert (found, y[:8]) == ([], [0, 9, 4, 6, 8, 10, 12, 14])


def test_a_group_barrier_orders_copies_in_each_round(run):
    found, y = run(GROUPS, 0, 3, np.zeros(512))
    assert (found, y[:16]) == ([], [3] * 8 + [23] * 8)


def test_an_atomic_sees_a_copy_that_it_has_waited_for(run):
    assert run(AFTER_COPY, 0, 1, np.zeros(8)) == ([], [7] + [4] * 31)


def test_a_transposing_copy_and_the_forms_of_a_dump(run, capsys):
    assert run(RULES, 0, 1, np.arange(32)) == ([], np.arange(32).reshape(4, 8).T.ravel().tolist())
    shown = "".join("".join(capsys.readouterr()).split())
    assert all(each in shown for each in ("[[0,8,16],[24,1,9]]", "[30,31]", "[5]"))


BAD = {
    "axes that leave the tensor": (RULES, 1, 1, "out-of-bounds"),
    "axes that overlap in UB": (RULES, 2, 1, "invalid-instruction"),
    "compact padding with no value": (RULES, 3, 1, "uninitialized-read"),
    "interleaving in place": (RULES, 4, 1, "invalid-instruction"),
    "interleaving an odd count": (RULES, 5, 1, "invalid-instruction"),
    "an odd count of int4": (RULES, 6, 1, "invalid-instruction"),
    "no wait at the group barrier": (GROUPS, 1, 3, "race"),
    "an atomic straight after a copy": (AFTER_COPY, 1, 1, "pipe-hazard"),
    "one pipe takes no lock": (MUTEXES, 1, 1, "pipe-hazard"),
    "one pipe takes another lock": (MUTEXES, 2, 1, "pipe-hazard"),
    "two sections of one pipe are not ordered": (MUTEXES, 3, 1, "pipe-hazard"),
    "unlock with no lock": (MUTEXES, 4, 1, "invalid-instruction"),
    "locked twice": (MUTEXES, 5, 1, "invalid-instruction"),
    "left locked": (MUTEXES, 6, 1, "leaked-state"),
    "loop mode left on": (MUTEXES, 7, 1, "leaked-state"),
    "a loop's stride in UB": (MUTEXES, 8, 1, "misaligned"),
    "no spin lock": (TICKETS, 1, 4, "race"),
    "a spin lock that is never released": (TICKETS, 2, 4, "runaway"),
    "no NdDmaDci": (CACHES, 1, 2, "stale-cache"),
    "no poll": (CACHES, 2, 2, "race"),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_broken_rule_is_found(run, fault):
    which, form, blocks, kind = BAD[fault]
    assert run(which, form, blocks, np.zeros(512) if which in (TICKETS, GROUPS) else np.arange(32))[0] == [kind]
