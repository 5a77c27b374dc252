"""A broken rule is an error if its bytes reach a result, and a warning if they do not."""

import numpy as np
import pytest

import devicesim
from devicesim import asc
from devicesim.operators import Operator, Tensor
from devicesim.tiling import StructRegistry, Template, TilingStruct, fields
from tests.kit import A2, BATCH, gm, launch

from .helpers import E, Switch, clean, exactly, filled, loaded, order, queue, ramp, store, ub, zeros


def verdicts(result):
    assert result.refusal is None
    return sorted(f"{each.severity} {each.kind}" for each in result.findings)


@asc.jit
def rounded_up(x, y, read, kept):
    asc.data_copy_pad(gm(y), loaded(gm(x), read), exactly(kept * 4))


@asc.jit
def past_the_buffer(y, kept):
    short, _, result = filled(1, 8), filled(2, 8), ub(16)
    asc.adds(result, short, 1.0, 16)
    store(gm(y), result, kept)


@asc.jit
def spills(y, shown: Switch):
    short, neighbour = ub(8), filled(2, 8)
    asc.duplicate(short, 1.0, 16)
    if shown == "rewritten":
        asc.duplicate(neighbour, 3.0, 8)
    store(gm(y), short if shown == "short" else neighbour, 16 if shown == "short" else 8)


@asc.jit
def read_too_early(x, y, kept):
    a, b = filled(1, 16), ub(16)
    asc.data_copy(a[8:], gm(x), 8)
    asc.adds(b, a, 1.0, 16)
    store(gm(y), b, kept)


@asc.jit
def written_too_early(x, y, kept):
    a, b = filled(1, 16), ub(16)
    asc.adds(b, a, 1.0, 16)
    asc.data_copy(a[8:], gm(x), 8)
    store(gm(y), b, kept)


@asc.jit
def an_older_read_is_as_unordered(x, y):
    a, used, unused = filled(1, 8), ub(8), ub(8)
    asc.adds(used, a, 1.0, 8)
    asc.adds(unused, a, 1.0, 8)
    asc.data_copy(a, gm(x), 8)
    store(gm(y), used, 8)


@asc.jit
def two_writers(x, y, then):
    a = ub(8)
    asc.data_copy(a, gm(x), 8)
    asc.duplicate(a, 1.0, 8)
    if then:
        asc.duplicate(a, 5.0, 8)  # the copy can land after this one too
    store(gm(y), a, 8)


@asc.jit
def two_copies_out(y, second):
    one, other = filled(1, 16), filled(second, 16)
    asc.data_copy(gm(y), one, 16)
    asc.data_copy(gm(y + 8), other, 16)


@asc.jit
def steers(x, y, index):
    value = loaded(gm(x), 8).get_value(index)
    if value > 0:
        store(gm(y), filled(1, 8), 8)


@asc.jit
def all_write(y, odd_one):
    store(gm(y), filled(2 if asc.get_block_idx() == odd_one else 1, 8), 8)


@asc.jit
def all_set(y, step):
    gm(y).set_value(0, 1.0 + step * asc.get_block_idx().cast(asc.float32))
    clean(gm(y))


@asc.jit
def in_place(y, kept):
    """Block 0 also reads what block 1 writes."""
    own = gm(y + asc.get_block_idx() * 8)
    a = loaded(own, 16)
    store(own, a[kept - 8 :], 8)


@asc.jit
def one_of_two(x, y):
    first, second = loaded(gm(x), 8), ub(8)
    asc.data_copy(second, gm(x), 8)  # reaches the output
    order(E.MTE2_MTE3)
    asc.data_copy(gm(y), second, 8)
    asc.data_copy_pad(gm(y + 8), first, exactly(20))


@asc.jit
def set_twice(x, y, waits):
    a, b = ub(8), ub(8)
    asc.data_copy(a, gm(x), 8)
    asc.set_flag(E.MTE2_MTE3, 0)
    asc.data_copy(b, gm(x), 8)
    asc.set_flag(E.MTE2_MTE3, 0)
    for _ in range(waits):
        asc.wait_flag(E.MTE2_MTE3, 0)
    asc.data_copy(gm(y), b, 8)


@asc.jit
def too_long(x, y, read, written):
    a, b = ub(136), ub(136)
    asc.data_copy_pad(a, gm(x), exactly(read * 4), asc.DataCopyPadExtParams(asc.float32))
    asc.data_copy_pad(b, gm(y), exactly(read * 4), asc.DataCopyPadExtParams(asc.float32))
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy_pad(gm(y), a, exactly(written * 4))


@asc.jit
def too_many_buffers(y, surplus_users, queued: Switch):
    """The last block is idle."""
    pipe, block = asc.TPipe(), asc.get_block_idx()
    small, large = queue(pipe, asc.TPosition.VECCALC), queue(pipe, asc.TPosition.VECCALC, 1 + queued, 150 << 10)
    surplus = large if queued else queue(pipe, asc.TPosition.VECCALC, 1, 50 << 10)
    if block < asc.get_block_num() - 1:
        used = surplus if block < surplus_users else small
        tile = used.alloc_tensor(asc.float32)
        asc.duplicate(tile, 1.0, 8)
        store(gm(y + block * 8), tile, 8)
        used.free_tensor(tile)


def ones(count=8):
    return np.ones(count, np.float32)


OUTSIDE, HAZARD, RACE, TWICE = "out-of-bounds", "pipe-hazard", "race", "invalid-instruction"
CASES = {
    "padding dropped": (rounded_up, 1, lambda: (ramp(5), zeros(8), 8, 5), [f"warning {OUTSIDE}"]),
    "padding kept": (rounded_up, 1, lambda: (ramp(5), zeros(8), 8, 6), [f"error {OUTSIDE}"]),
    "all the padding": (rounded_up, 1, lambda: (ramp(5), zeros(8), 128, 5), [f"warning {OUTSIDE}"]),
    "beyond the padding": (rounded_up, 1, lambda: (ramp(5), zeros(8), 136, 5), [f"error {OUTSIDE}"]),
    "write outside": (rounded_up, 1, lambda: (ramp(8), zeros(5), 8, 6), [f"error {OUTSIDE}"]),
    "next buffer dropped": (past_the_buffer, 1, lambda: (zeros(16), 8), [f"warning {OUTSIDE}"]),
    "next buffer kept": (past_the_buffer, 1, lambda: (zeros(16), 16), [f"error {OUTSIDE}"]),
    "spill read by its owner": (spills, 1, lambda: (zeros(16), "neighbour"), [f"error {OUTSIDE}"]),
    "spill overwritten": (spills, 1, lambda: (zeros(16), "rewritten"), [f"warning {OUTSIDE}"]),
    "spill read back": (spills, 1, lambda: (zeros(16), "short"), [f"warning {OUTSIDE}"] * 2),
    "early read dropped": (read_too_early, 1, lambda: (ramp(8), zeros(16), 8), [f"warning {HAZARD}"]),
    "early read kept": (read_too_early, 1, lambda: (ramp(8), zeros(16), 16), [f"error {HAZARD}"]),
    "early write dropped": (written_too_early, 1, lambda: (ramp(8), zeros(16), 8), [f"warning {HAZARD}"]),
    "early write kept": (written_too_early, 1, lambda: (ramp(8), zeros(16), 16), [f"error {HAZARD}"]),
    "early write changes nothing": (written_too_early, 1, lambda: (ones(), zeros(16), 16), [f"warning {HAZARD}"]),
    "older read": (an_older_read_is_as_unordered, 1, lambda: (ramp(8), zeros(8)), [f"error {HAZARD}"]),
    "pipes agree": (two_writers, 1, lambda: (ones(), zeros(8), 0), [f"warning {HAZARD}"]),
    "pipes differ": (two_writers, 1, lambda: (ramp(8), zeros(8), 0), [f"error {HAZARD}"]),
    "pipes agree at first": (two_writers, 1, lambda: (ones(), zeros(8), 1), [f"error {HAZARD}"]),
    "copies agree": (two_copies_out, 1, lambda: (zeros(24), 1), [f"warning {HAZARD}"]),
    "copies differ": (two_copies_out, 1, lambda: (zeros(24), 2), [f"error {HAZARD}"]),
    "branch on data": (steers, 1, lambda: (ramp(5), zeros(8), 4), [f"warning {OUTSIDE}"]),
    "branch on padding": (steers, 1, lambda: (ramp(5), zeros(8), 5), [f"error {OUTSIDE}"]),
    "blocks agree": (all_write, 4, lambda: (zeros(8), -1), [f"warning {RACE}"]),
    "one block differs": (all_write, 4, lambda: (zeros(8), 2), [f"error {RACE}"]),
    "scalars agree": (all_set, 3, lambda: (zeros(8), 0.0), [f"warning {RACE}"]),
    "scalars differ": (all_set, 3, lambda: (zeros(8), 1.0), [f"error {RACE}"]),
    "neighbour's part dropped": (in_place, 2, lambda: (ramp(24), 8), [f"warning {RACE}"]),
    "neighbour's part kept": (in_place, 2, lambda: (ramp(24), 16), [f"error {RACE}"]),
    "one of two": (one_of_two, 1, lambda: (ramp(5), zeros(16)), [f"error {OUTSIDE}", f"warning {OUTSIDE}"]),
    "two sets, two waits": (set_twice, 1, lambda: (ramp(8), zeros(8), 2), [f"warning {TWICE}"]),
    "two sets, one wait": (
        set_twice, 1, lambda: (ramp(8), zeros(8), 1), [f"error {HAZARD}", f"warning {TWICE}", "warning leaked-state"],
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_the_severity_follows_from_the_consequence(name):
    kernel, blocks, make_arguments, expected = CASES[name]
    for seed in range(4 if blocks > 1 else 1):
        result = launch(kernel, blocks, *make_arguments(), seed=seed, **BATCH)
        assert verdicts(result) == expected, result.findings
        for each in (each for each in result.findings if each.kind != "leaked-state"):
            assert each.details[-1].startswith("an error, since" if each in result.errors else "a warning, since")


@pytest.mark.parametrize("queued", [False, True])
@pytest.mark.parametrize(("blocks", "users", "severity"), [(3, 0, "warning"), (3, 1, "error"), (1, 0, "error")])
def test_buffers_beyond_ub_are_harmless_only_if_work_is_done_without_them(blocks, users, severity, queued):
    result = launch(too_many_buffers, blocks, zeros(16), users, queued)
    assert verdicts(result) == [f"{severity} buffer-overflow"]
    assert ("never touched" in result.findings[0].details[-1]) == (severity == "warning")


def test_a_read_and_a_write_that_are_too_long_together_are_one_finding():
    def found(size, read, written):
        result = launch(too_long, 1, ramp(size), zeros(size), read, written)
        assert result.errors == result.findings
        return [(each.message.split()[3], each.subject, each.details[-1]) for each in result.findings]

    dropped, write = found(5, 13, 13)
    assert dropped[:2] == ("read", "y") and "too long" in dropped[2]
    assert write[:2] == ("write", "y") and "is read past the end of x (test_severity.py" in write[2]
    assert [each[:2] for each in found(5, 13, 5)] == [("read", "x"), ("read", "y")]
    assert [each[2][-9:] for each in found(128, 129, 129)] == ["can fault", "can fault", "be a view"]


def test_a_trial_changes_no_value_and_prints_nothing(capsys):
    @asc.jit
    def kernel(x, y):
        print("once")
        total = loaded(gm(x), 8)
        asc.set_atomic_add(asc.float32)
        asc.data_copy_pad(gm(y), total, exactly(20))
        asc.set_atomic_none()

    assert verdicts(launch(kernel, 1, ramp(5), y := ramp(5))) == [f"warning {OUTSIDE}"]
    assert np.array_equal(y, 2 * ramp(5)) and capsys.readouterr().out == "once\n"


def test_a_launch_that_does_not_end_shows_nothing_harmless():
    @asc.jit
    def kernel(x):
        loaded(gm(x), 8)
        asc.wait_flag(E.V_S, 0)

    assert verdicts(launch(kernel, 1, ramp(5))) == ["error deadlock", f"error {OUTSIDE}"]


def through_a_workspace(engine, *, first, synced=True, factor=1, ignore=()):
    """Block 0 passes x and 3 elements of padding to block 1, which gives 5 of the 8 as y."""
    empty = TilingStruct("Empty", fields(asc.int32, "unused"))

    class TwoBlocks(Template):
        def compute(self):
            self.context.set_tiling_data(empty, unused=0)

        def workspace_bytes(self):
            return (16 << 20) + 32

        def post_tiling(self):
            self.context.set_block_dim(2)
            self.context.set_schedule_mode(1)

    def kernel(x, y, workspace, tiling):
        a, between = filled(0, 8), gm(workspace.reinterpret_cast(asc.float32))
        if asc.get_block_idx() == 0:
            asc.data_copy(a, gm(x), 8)
            store(between, a, 8)
        if synced:
            asc.sync_all()
        if asc.get_block_idx() == 1:
            asc.data_copy_pad(a, between[first:], exactly(20), asc.DataCopyPadExtParams(asc.float32))
            order(E.MTE2_MTE3)
            asc.data_copy_pad(gm(y), a, exactly(20))

    tensors = [Tensor("x", ("N",))], [Tensor("y", ("N",))]
    operator = Operator(
        "Pass", *tensors, {"T": [asc.float32]}, [TwoBlocks], StructRegistry(empty), {0: kernel}, lambda x: [x * factor]
    )
    return devicesim.run(operator, operator.case({"x": ramp(5)}), soc=A2, engine=engine, ignore=ignore)


@pytest.mark.parametrize("engine", ["local", "ray"])
def test_doubts_are_followed_through_a_workspace(engine):
    assert verdicts(result := through_a_workspace(engine, first=0)) == [f"warning {OUTSIDE}"] and result.compared
    assert verdicts(through_a_workspace(engine, first=0, factor=2)) == ["error mismatch", f"warning {OUTSIDE}"]
    result = through_a_workspace(engine, first=1)
    assert verdicts(result) == ["error mismatch", f"error {OUTSIDE}"]  # its first elements are wrong as well
    assert verdicts(result := through_a_workspace(engine, first=0, synced=False)) == [
        f"error {RACE}",
        f"warning {OUTSIDE}",
    ]
    assert result.misses == 5 and "it also leads to mismatch" in result.errors[0].details[-1]


def test_what_follows_from_a_finding_counts_once_that_is_ignored():
    result = through_a_workspace("local", first=0, synced=False, ignore=["race", OUTSIDE])
    assert verdicts(result) == ["error mismatch", "error uninitialized-read"]


@pytest.mark.parametrize("name", ["blocks agree", "one block differs", "neighbour's part kept", "one of two"])
def test_both_engines_weigh_alike(name):
    kernel, blocks, make_arguments, _ = CASES[name]
    one, other = (launch(kernel, blocks, *make_arguments(), engine=each, **BATCH) for each in ("local", "ray"))
    assert one.findings == other.findings


def test_one_odd_offset_is_one_finding():
    @asc.jit
    def kernel():
        a = filled(1)
        asc.abs(a[1:], a[1:], 8)
        asc.exp(a[1:], a[1:], 8)

    assert verdicts(launch(kernel, 1)) == ["error misaligned"]
