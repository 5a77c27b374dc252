"""The calls that compute nothing on a pipe: queue states, event ids, tags, addresses and scalar logic."""

import pytest

from devicesim import asc
from tests.kit import kinds, launch

F32 = asc.float32


def yielded(body):
    """The integers that a kernel's body yields, from a clean run."""
    found = []

    @asc.jit
    def kernel():
        found.extend(map(int, body(asc.TPipe())))

    assert kinds(launch(kernel, 1)) == []
    return found


def test_a_queue_tells_its_state():
    def body(pipe):
        queue = asc.TQue(asc.TPosition.VECIN, 1)
        pipe.init_buffer(queue, 1, 64)
        asks = (queue.has_idle_buffer, queue.has_tensor_in_que, queue.get_tensor_count_in_que, queue.vacant_in_que)
        yield from (ask() for ask in asks)
        queue.enque(queue.alloc_tensor(F32))
        yield from (ask() for ask in asks)
        queue.free_tensor(queue.deque(F32))
        queue.free_all_event()
        yield from (ask() for ask in asks)

    assert yielded(body) == [1, 0, 0, 1, 0, 1, 1, 0, 1, 0, 0, 1]


def test_a_tag_travels_through_a_queue_and_a_given_tensor_is_moved_onto_the_buffer():
    def body(pipe):
        queue, given = asc.TQue(asc.TPosition.VECOUT, 2), asc.LocalTensor(asc.float16)
        pipe.init_buffer(queue, 2, 64)
        for tag in (7, 9):
            tensor = queue.alloc_tensor(F32)
            tensor.set_user_tag(tag)
            queue.enque(tensor)
        for _ in range(2):
            queue.deque(tensor=given)
            yield from (given.get_user_tag(), given.get_phy_addr(), given.get_size(), given.get_position())
            queue.free_tensor(given)

    assert yielded(body) == [7, 0, 32, asc.TPosition.VECOUT, 9, 64, 32, asc.TPosition.VECOUT]


def test_only_an_allocated_event_id_is_reserved():
    def body(pipe):
        event = asc.HardEvent.MTE2_V
        yield from (pipe.fetch_event_id(event), pipe.alloc_event_id(event), pipe.alloc_event_id(event))
        yield pipe.fetch_event_id(asc.HardEvent.V_S)
        pipe.release_event_id(0, event)
        yield from (pipe.alloc_event_id(event), pipe.fetch_event_id(event))

    assert yielded(body) == [0, 0, 1, 0, 0, 2]


def test_offsets_are_in_bytes_for_a_buffer_and_in_elements_for_a_tensor():
    def body(pipe):
        buffer, other = asc.TBuf(), asc.LocalTensor(F32)
        pipe.init_buffer(buffer, 250)
        part = buffer.get_with_offset(8, 64, F32)
        other.set_addr_with_offset(part, 16)
        yield from (part.get_phy_addr(), part.get_size(), other.get_phy_addr(), asc.LocalMemAllocator().get_cur_addr())

    assert yielded(body) == [64, 8, 128, 256]


@pytest.mark.parametrize(("left", "right"), [(0, 0), (0, 4), (2, 0), (2, 4)])
def test_logic_goes_by_truth_and_not_by_bits(left, right):
    value = asc.number(left, asc.int32)
    found = [value.logical_and(right), value.logical_or(right), value.logical_not()]
    assert [int(each) for each in found] == [bool(left and right), bool(left or right), not left]


def test_a_tensor_from_before_a_reset_is_no_longer_the_queues():
    @asc.jit
    def kernel():
        pipe, queue = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1)
        pipe.init_buffer(queue, 1, 64)
        old = queue.alloc_tensor(F32)
        pipe.reset()
        pipe.init_buffer(queue, 1, 64)
        queue.enque(old)

    assert kinds(launch(kernel, 1)) == ["queue-misuse"]
