"""Explaining the arrays of a program in Python."""

import numpy as np
import pytest

import devicesim
from devicesim import Device, InputError, asc
from devicesim.asc import simt
from devicesim.explanations import recorder
from tests.cube.test_in_python import tile_by_tile, tiling_of
from tests.kit import A2, A950, gm

N = 64


@asc.jit
def local(number, dtype=asc.float32):
    return asc.LocalTensor(dtype, asc.TPosition.VECCALC, 1024 * number, 2 * N)


@asc.jit
def wait():
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


@asc.jit
def mapping(x, y, work: asc.ConstExpr):
    a, b = local(0), local(1)
    asc.data_copy(a, gm(x), N)
    wait()
    work(b, a)
    wait()
    asc.data_copy(gm(y), b, N)


def explained(work, index, x=None):
    x, y = np.arange(1, N + 1, dtype=np.float32) if x is None else x, np.zeros(N, np.float32)
    with Device(A2, engine="local"):
        mapping[1](x, y, work)
        return devicesim.explain(y, index)


def told(explanation):
    return [(each.instruction, each.value) for each in explanation.steps]


def test_a_gather_is_followed_to_its_source_and_to_its_index():
    def work(b, a):
        offsets = local(2, asc.uint32)
        for at in range(N):
            offsets.set_value(at, 4 * (N - 1 - at))
        wait()
        asc.gather(b, a, offsets, 0, N)

    explanation = explained(work, 3)
    assert told(explanation) == [("data_copy", 61), ("gather", 61), ("set_value", 240), ("data_copy", 61)]
    assert explanation.steps[-1].notes == ("reads x[60]",)


def test_scalars_are_followed_by_their_values():
    def work(b, a):
        values = [a.get_value(at) for at in range(N)]
        for at in range(N):
            b.set_value(at, values[at * 5 % N])

    assert explained(work, 3).steps[-1].notes == ("reads x[15]",)


def test_a_constant_does_not_come_from_the_scalar_load_before_it():
    def work(b, a):
        a.get_value(9)
        asc.muls(b, a, 0.25, N)

    assert told(explained(work, 3)) == [("data_copy", 1), ("muls", 1), ("data_copy", 4)]


def test_a_loop_is_one_step():
    def work(b, a):
        asc.duplicate(b, 0.0, N)
        for _ in range(100):
            wait()
            asc.add(b, b, a, N)

    steps = explained(work, 3).steps
    assert [(each.instruction, each.value, each.count) for each in steps[1:3]] == [
        ("add", 400, 100),
        ("duplicate", 0, 1),
    ]


def test_an_infinity_and_the_nan_that_it_leads_to():
    def work(b, a):
        asc.muls(b, a, 2.0, N)
        wait()
        asc.exp(b, b, N)
        wait()
        asc.div(b, b, b, N)

    flawed = [(each.instruction, each.first) for each in explained(work, 60).steps if each.first]
    assert flawed == [("div", "NaN"), ("exp", "infinity")]
    assert not any(each.first for each in explained(work, 3).steps)


def test_a_nan_among_the_terms_of_a_sum_is_found_in_the_input():
    x = np.ones(N, np.float32)
    x[17] = np.nan
    last = explained(lambda b, a: asc.reduce_sum(b, a, local(2), N), 0, x).steps[-1]
    assert (last.instruction, last.first) == ("data_copy", "NaN")


def test_junk_and_the_instruction_that_stops_short():
    def work(b, a):
        asc.abs(c := local(2), a, N - 8)
        wait()
        asc.add(b, a, c, N)

    steps = {each.instruction: each for each in explained(work, 60).steps}
    assert (steps["add"].first, steps["add"].junk, steps["abs"].value) == ("junk", True, None)
    assert "leaves out bytes" in steps["abs"].notes[0]
    assert "abs" in [each.instruction for each in explained(work, 3).steps if each.value == 4 and not each.notes]


def test_an_instruction_in_place_that_stops_short():
    def work(b, a):
        asc.abs(b, a, N)
        wait()
        asc.muls(b, b, 2.0, N - 8)

    steps = explained(work, 60).steps
    assert [(each.instruction, each.value) for each in steps[:3]] == [("data_copy", 61), ("muls", None), ("abs", 61)]
    assert steps[1].notes[0].endswith("so they stay as they were")


def test_a_value_that_is_left_from_the_tile_before():
    def work(b, a):
        for count in (N, N - 8):
            asc.muls(local(2), a, 1.0 * count, count)
            wait()
            asc.abs(b, local(2), N)
            wait()

    step = explained(work, 60).steps[2]
    assert (step.value, step.notes[-1].endswith("so they hold an earlier value")) == (61 * N, True)


def test_a_long_chain_folds_into_25_steps_and_loses_no_line():
    lines = [f"    asc.adds(b, {'b' if at else 'a'}, 1.0, N); wait()\n" for at in range(40)]
    scope = dict(globals())
    exec(compile("def work(b, a):\n" + "".join(lines), "chain.py", "exec"), scope)
    explanation = explained(scope["work"], 3)
    assert (len(explanation.steps), explanation.steps[-1].notes) == (25, ("reads x[3]",))
    unfolded = [each for step in explanation.steps for each in (step, *step.folded)]
    assert [(each.line, each.value) for each in unfolded[1:-1]] == [(line, line + 3) for line in range(41, 1, -1)]
    assert max(len(step.folded) for step in explanation.steps) == 1
    assert "before it: 5 adds (line 2)" in str(explanation)


def test_a_select_is_followed_by_the_mask_of_each_run():
    def work(b, a):
        asc.muls(c := local(2), a, 100.0, N)
        asc.abs(d := local(3), a, N)
        asc.duplicate(b, 0.0, N)
        for turn in range(6):
            wait()
            asc.duplicate(local(4, asc.uint16), 0 if turn else 0xFFFF, 16)
            wait()
            asc.select(local(5), local(4, asc.uint8), c, d, asc.SelMode.VSEL_TENSOR_TENSOR_MODE, N)
            wait()
            asc.add(b, b, local(5), N)

    assert {("muls", 400), ("abs", 4)} <= {*told(explained(work, 3))}


@asc.jit
def loaded(x, row):
    asc.data_copy(tile := local(row), gm(x + N * row), N)
    wait()
    return tile


@asc.jit
def through_a_helper(x, y):
    asc.add(total := local(4), loaded(x, 0), loaded(x, 2), N)
    asc.sub(total, loaded(x, 1), total, N)
    wait()
    asc.data_copy(gm(y), total, N)


def test_the_reads_of_a_helper_are_told_apart_by_the_lines_that_take_them():
    x, y = np.ones((3, N), np.float32), np.zeros(N, np.float32)
    with Device(A2, engine="local") as device:
        through_a_helper[1](x, y)
    steps = {each.instruction: each for each in device.explain(y, 5).steps if each.notes or each.value != -1}
    assert steps["data_copy"].notes == (
        f"reads x[1, 5] for test_python.py:{steps['add'].line + 1}",
        f"reads x[0, 5] and x[2, 5] for {steps['add'].site}",
    )


def test_the_record_of_a_block_is_bounded(monkeypatch):
    def work(b, a):
        asc.abs(b, a, N)
        for _ in range(100):
            wait()
            asc.adds(b, b, 1.0, N)

    monkeypatch.setattr(recorder, "MOST_BYTES", 20_000)
    last = explained(work, 3).steps[-1]
    assert (last.instruction, last.count < 100) == ("adds", True)
    assert "before the part of the block that is kept" in last.notes[-1]


@asc.jit
def add_up(x, y):
    asc.data_copy(a := local(0), gm(x + N * asc.get_block_idx()), N)
    wait()
    asc.set_atomic_add(asc.float32)
    asc.data_copy(gm(y), a, N)
    asc.set_atomic_none()


def test_an_atomic_sum_has_all_its_blocks():
    x, y = np.arange(3 * N, dtype=np.float32).reshape(3, N), np.ones(N, np.float32)
    with Device(A2, engine="local") as device:
        add_up[3](x, y)
    explanation = device.explain(y, 5)
    assert explanation.value == 1 + x[:, 5].sum()
    assert [each.count for each in explanation.steps] == [3, 3]
    assert explanation.steps[1].notes == ("reads 3 elements, x[0, 5] to x[2, 5]", "in 3 blocks")


@pytest.mark.parametrize("cube_only", [False, True])
def test_a_matmul_object_takes_a_row_and_a_column(cube_only):
    a, b, c = np.ones((70, 50), np.int8), np.ones((50, 100), np.int8), np.zeros((70, 100), np.int32)
    with Device(A2, engine="local") as device:
        _, tiling = tiling_of(70, 100, 50, lambda tiler: tiler.set_fix_split(32, 64))
        tile_by_tile[1](a, b, c, np.zeros(1, np.int32), tiling, matmul_cube_only=cube_only)
    notes = [note for step in device.explain(c, (40, 70)).steps for note in step.notes]
    assert sorted(notes) == [
        "combines 50 elements",
        "reads 50 elements, a[40, 0] to a[40, 49]",
        "reads 50 elements, b[0, 70] to b[49, 70]",
    ]


@asc.jit
def doubling_threads(x, y):
    simt.store(y, simt.thread_idx(), simt.load(x, simt.thread_idx()) * 2)


@asc.jit
def with_threads(x, y):
    simt.vf_call(doubling_threads, N, x, y)


def test_threads_are_one_step_that_says_it_is_coarse():
    x, y = np.arange(N, dtype=np.float32), np.zeros(N, np.float32)
    with Device(A950, engine="local") as device:
        with_threads[1](x, y)
    (step,) = device.explain(y, 5).steps
    assert (step.instruction, step.value, step.notes[0]) == ("threads", 10, "reads 64 elements, x[0] to x[63]")
    assert "not followed lane by lane" in step.notes[-1]


def two_launches(between=lambda middle: None, **options):
    x, middle, y = np.arange(N, dtype=np.float32), np.zeros(N, np.float32), np.zeros(N, np.float32)
    with Device(A2, engine="local", **options) as device:
        mapping[1](x, middle, lambda b, a: asc.muls(b, a, 3.0, N))
        between(middle)
        mapping[1](middle, y, lambda b, a: asc.adds(b, a, 1.0, N))
    return device, middle, y


def computed(device, y):
    return [each for each in told(device.explain(y, 2)) if each[0] != "data_copy"]


def test_with_history_it_goes_back_through_earlier_launches():
    device, middle, y = two_launches(history=True)
    assert computed(device, y) == [("adds", 7), ("muls", 6)]
    assert computed(device, middle) == [("muls", 6)]


def test_what_the_host_has_changed_is_an_input():
    device, _, y = two_launches(lambda middle: middle.fill(9), history=True)
    assert computed(device, y) == [("adds", 10)]


def test_without_history_it_ends_at_the_last_launch():
    device, middle, y = two_launches()
    assert computed(device, y) == [("adds", 7)]
    middle[:] = 0
    with pytest.raises(InputError, match="has changed since"):
        device.explain(y, 2)


@pytest.mark.parametrize(
    ("array", "index", "message"),
    [(np.zeros(4), 0, "no tensor"), (None, N, "no element"), (None, 1.5, "whole numbers"), ([1], 0, "is a list")],
)
def test_bad_arguments(array, index, message):
    device, _, y = two_launches()
    with pytest.raises((InputError, TypeError), match=message):
        device.explain(y if array is None else array, index)
