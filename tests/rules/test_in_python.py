"""The rules whose Python spelling has code of its own. The others share their handlers with C++."""

import pytest

from devicesim import asc
from tests.checks.helpers import IN, OUT, E, assert_clean, filled, only, queue, ramp, store, ub, zeros
from tests.kit import gm, launch

F32, GM = asc.float32, asc.TPosition.GM


def buffer_of(size):
    made = asc.TBuf()
    asc.get_tpipe_ptr().init_buffer(made, size)
    return made


def cleared(tensor, count=8):
    asc.duplicate(tensor, 0.0, count)


@pytest.mark.parametrize(
    ("body", "kind", "says"),
    [
        (lambda q, a: None, "queue-misuse", "never freed"),
        (lambda q, a: (q.free_tensor(a), cleared(a[8:])), "queue-misuse", "given back"),
        (lambda q, a: (q.enque(a), cleared(a), q.free_tensor(q.deque(F32))), "queue-misuse", "in its queue"),
        (lambda q, a: (cleared(buffer_of(256).get(F32, 8), 16), q.free_tensor(a)), "out-of-bounds", "that has 32"),
        (lambda q, a: (buffer_of(256).get(F32, 65), q.free_tensor(a)), "out-of-bounds", "which has 256"),
        (lambda q, a: (a.set_size(8), cleared(a, 9), q.free_tensor(a)), "out-of-bounds", "that has 32"),
    ],
)
def test_a_tensor_is_warned_of(body, kind, says):
    @asc.jit
    def kernel():
        inward = queue(asc.TPipe(), IN)
        body(inward, inward.alloc_tensor(F32))

    assert only(launch(kernel, 1), kind, says=says).severity == "warning"


def test_a_plain_buffer_is_used_after_reset():
    @asc.jit
    def kernel():
        pipe = asc.TPipe()
        tensor = buffer_of(32).get(F32)
        pipe.reset()
        asc.duplicate(tensor, 0.0, 8)

    only(launch(kernel, 1), "queue-misuse", "duplicate", says="given back")


def test_a_queue_of_depth_0_waits_for_the_tensor_named():
    @asc.jit
    def kernel(x, y):
        inward, one, other = asc.TQue(IN, 0), ub(), ub()
        asc.TPipe().init_buffer(inward, 2, 256)
        for start, tensor in ((0, one), (64, other)):
            asc.data_copy(inward.alloc_tensor(tensor), gm(x + start), 64)
            inward.enque(tensor)
        store(gm(y), inward.deque(other))
        inward.free_tensor(other)
        inward.free_tensor(inward.deque(one))

    y = zeros()
    assert_clean(launch(kernel, 1, ramp(128), y))
    assert y[0] == 65


@pytest.mark.parametrize("same", [True, False])
def test_a_deque_takes_the_route_of_its_enque(same):
    @asc.jit
    def kernel():
        inward = queue(asc.TPipe(), IN)
        inward.enque(inward.alloc_tensor(F32), OUT, GM)
        inward.free_tensor(inward.deque(F32, OUT, GM) if same else inward.deque(F32))

    result = launch(kernel, 1)
    assert_clean(result) if same else only(result, "queue-misuse", "inward.deque", "inward.enque")


def test_a_literal_id_meets_that_of_a_queue():
    @asc.jit
    def kernel(fetched: asc.ConstExpr):
        pipe = asc.TPipe()
        inward = queue(pipe, IN)
        inward.enque(inward.alloc_tensor(F32))
        event_id = pipe.fetch_event_id(E.MTE2_V) if fetched else 0
        asc.set_flag(E.MTE2_V, event_id)
        asc.wait_flag(E.MTE2_V, event_id)
        inward.free_tensor(inward.deque(F32))

    assert_clean(launch(kernel, 1, True))
    assert any("set twice" in each.message for each in launch(kernel, 1, False).findings)


def test_select_on_the_910b_sets_the_mask_in_any_case():
    @asc.jit
    def kernel(y):
        asc.reset_mask()
        result, bits, mode = filled(1.0), filled(0, 16, asc.uint16), asc.SelMode.VSEL_TENSOR_SCALAR_MODE
        asc.select(result, bits, result, 2.0, mode, 3, 1, asc.BinaryRepeatParams(), is_set_mask=False)
        store(gm(y), result)

    y = zeros()
    assert_clean(launch(kernel, 1, y))
    assert y[:4].tolist() == [2, 2, 2, 1]


# 65536 * 65536 + 8 wraps to 8, and 8 - 65536 * 65536 does too.
@pytest.mark.parametrize(
    ("offset", "differs"),
    [
        (lambda up, down: up % 24, True),
        (lambda up, down: up % 16, False),
        (lambda up, down: up & 63, False),
        (lambda up, down: (up ^ 8) + 8, True),
        (lambda up, down: up >> 29, True),
        (lambda up, down: (up > 16).cast(asc.int32) * 8, True),
        (lambda up, down: (up > 0).cast(asc.int32) * 8, False),
        (lambda up, down: abs(down) % 7, True),
        (lambda up, down: up + down, False),
    ],
)
def test_a_wrap_is_forgotten_only_if_the_result_is_exact(offset, differs):
    @asc.jit
    def kernel(x, large):
        up, down = large * large + 8, 8 - large * large
        asc.data_copy(ub(), gm(x + offset(up, down)), 8)

    result = launch(kernel, 1, ramp(), 65536)
    only(result, "integer-overflow", "large * large", says="does not fit int32") if differs else assert_clean(result)


@pytest.mark.parametrize(("limit", "lowest", "differs"), [(0, True, True), (16, True, True), (16, False, False)])
def test_a_wrap_that_changes_the_choice_of_min_or_max(limit, lowest, differs):
    @asc.jit
    def kernel(x, large):
        wrapped = 8 - large * large
        asc.data_copy(ub(), gm(x + (min(wrapped, limit) if lowest else max(wrapped, limit))), 8)

    result = launch(kernel, 1, ramp(), 65536)
    only(result, "integer-overflow", "wrapped =") if differs else assert_clean(result)
