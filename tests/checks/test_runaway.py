"""Loops that never end are findings, and long ones are not."""

import time

import pytest

from devicesim import Device, asc
from devicesim.scheduler import block_runner
from tests.kit import A2, finish, gm, launch

from .helpers import assert_clean, filled, only, ramp, ub, zeros

LIMIT = 20_000


def limited(kernel, *args):
    device = Device(A2, engine="local", work_limit=LIMIT)
    kernel[2, device.stream()](*args)
    return finish(device)


@pytest.fixture
def quick_watchdog(monkeypatch):
    monkeypatch.setattr(block_runner, "_TICK_SECONDS", 0.02)


def test_an_endless_loop_of_instructions_meets_the_default_limit():
    @asc.jit
    def kernel(count):
        a, done = filled(1), 0
        while done < count:
            asc.adds(a, a, 1.0, 64)

    only(launch(kernel, 48, 1), "runaway", "asc.adds", says="--work-limit")


def test_an_endless_loop_that_runs_off_its_tensor():
    @asc.jit
    def kernel(x):
        a, offset = ub(), 0
        while offset != 100:
            asc.data_copy(a, gm(x + offset), 64)
            asc.pipe_barrier(asc.PipeID.PIPE_MTE2)
            offset += 64

    assert [each.kind for each in limited(kernel, ramp()).findings] == ["out-of-bounds", "runaway"]


def test_an_endless_loop_of_barriers():
    @asc.jit(kernel_type=asc.KernelType.MIX_AIV_1_0)
    def kernel():
        while True:
            asc.sync_all()

    only(limited(kernel), "runaway", "sync_all")


def test_an_endless_loop_without_instructions(quick_watchdog):
    @asc.jit
    def kernel(count):
        while count != 0: count = count | 1  # noqa: E701  # fmt: skip

    only(launch(kernel, 48, 1), "runaway", "while count", says="without issuing an instruction")


def test_a_range_with_step_zero():
    @asc.jit
    def kernel(step):
        for _ in range(0, 8, step):
            pass

    only(launch(kernel, 1, 0), "runaway", "range(0, 8, step)")


def test_a_while_loop_may_go_on_as_long_as_it_reaches_new_memory():
    @asc.jit
    def kernel(z, count):
        a, offset = filled(1), asc.get_block_idx() * 8
        while offset < count:
            asc.data_copy(gm(z + offset), a, 8)
            offset += 16

    assert_clean(limited(kernel, z := zeros(LIMIT * 16), LIMIT * 16))
    assert z.all()


def test_a_for_loop_may_work_in_ub_for_longer_than_a_while_loop():
    @asc.jit
    def kernel():
        a = filled(1)
        for _ in range(LIMIT):
            asc.adds(a, a, 1.0, 64)

    assert_clean(limited(kernel))


def test_a_for_loop_may_compute_for_longer_than_a_while_loop(quick_watchdog):
    @asc.jit
    def kernel():
        end = time.process_time() + 0.4
        for _ in range(2**31 - 1):
            if time.process_time() > end:
                break

    assert_clean(launch(kernel, 1))
