import numpy as np
import pytest

from devicesim import Device, InputError, asc
from tests.kit import A950, SYNCING, finish, gm, kinds

from .kernels import independent, slots, syncing


@asc.jit
def append_digit(number, digit):
    gm(number).set_value(0, gm(number).get_value(0) * 10 + digit)


@pytest.fixture
def device():
    return Device(A950, engine="local")


def test_a_launch_returns_at_once_and_a_stream_keeps_its_order(device):
    number, stream = np.zeros(1, np.int32), device.stream()
    for digit in (1, 2, 3):
        append_digit[1, stream](number, digit)
    assert number[0] == 0
    stream.synchronize()
    assert number[0] == 123
    assert kinds(device.result()) == []


def test_an_event_orders_only_the_work_queued_before_it(device):
    shared, other = np.zeros(1, np.int32), np.zeros(1, np.int32)
    first, second = device.stream(), device.stream()
    append_digit[1, first](shared, 1)
    event = first.record()
    append_digit[1, first](other, 1)
    second.wait(event)
    append_digit[1, second](shared, 2)
    append_digit[1, second](other, 2)
    result = finish(device)
    assert shared[0] == 12
    assert [each.kind for each in result.findings] == ["race"] * len(result.findings) != []
    assert len({each.message for each in result.findings}) == 1


def test_a_host_wait_orders_later_launches_on_any_stream(device):
    number, first = np.zeros(1, np.int32), device.stream()
    append_digit[1, first](number, 1)
    first.record().synchronize()
    append_digit[1, device.stream()](number, 2)
    assert kinds(finish(device)) == []
    assert number[0] == 12


def test_waiting_for_one_stream_leaves_the_others_pending(device):
    """Otherwise the last launch would never meet the first."""
    first, second = device.stream(), device.stream()
    syncing[8, first](out := slots(8), **SYNCING)
    independent[8, second](done := slots(8))
    second.synchronize()
    assert done[:, 0].all()
    assert not out.any()
    syncing[8, second](slots(8), **SYNCING)
    assert "deadlock" in kinds(finish(device))


def test_a_deadlock_behind_other_launches_is_found(device):
    first, second = device.stream(), device.stream()
    for _ in range(5):
        independent[20, first](slots(20))
    syncing[8, first](slots(8), **SYNCING)
    syncing[2, second](slots(2), **SYNCING)
    assert "deadlock" in kinds(finish(device))


def test_trying_schedules_applies_each_launch_once(device):
    outs = [slots(4), slots(4)]
    streams = [device.stream() for _ in outs]
    for out, stream in zip(outs, streams, strict=True):
        independent[4, stream](out)
    for stream in streams:
        stream.synchronize()
    assert all((out[:, 0] == 1).all() for out in outs)


def test_views_and_strided_arrays_are_tensors(device):
    whole = np.zeros((4, 32), np.int32)
    with device:
        append_digit[1](whole[1], 7)
        append_digit[1](whole[2:, ::2], 8)
    assert (whole[1, 0], whole[2, 0], np.count_nonzero(whole)) == (7, 8, 2)


def test_an_event_of_another_device_is_refused(device):
    with pytest.raises(InputError, match="another device"):
        device.stream().wait(Device(A950, engine="local").stream().record())


@pytest.mark.parametrize("blocks", [0, -1, 65536])
def test_the_block_dim_has_limits(device, blocks):
    with pytest.raises(InputError, match="expected 1 to 65535"):
        independent[blocks, device.default_stream](slots(1))
