"""Slips that a caller of the API makes, none of which may end in a clean result."""

from pathlib import Path

import numpy as np
import pytest

import devicesim
from devicesim import Device, InputError, UnsupportedError, asc
from devicesim.files import read_text
from tests.kit import A2, A950, BATCH, SYNCING, gm, kinds, launch
from tests.scheduler.kernels import slots, syncing

NAME = "SyncBatchNormGatherStatsFused"
CASE = devicesim.load_operator(NAME).case({"mean": "2x2"})


def test_run_takes_a_name_and_a_variant():
    options = {"variant": "before-fix", "soc": A950, "engine": "local", "seed": None}
    assert kinds(devicesim.run(NAME, CASE, streams=2, **options)) == ["deadlock"]
    assert len(devicesim.run(NAME, CASE, ignore="sync-without-batch", **options).ignored) == 1


@pytest.mark.parametrize(
    ("case", "options", "message"),
    [
        (CASE, {"stream": 2}, "did you mean streams"),
        (CASE, {"streams": "2"}, "whole number"),
        ({}, {}, "method `case`"),
    ],
)
def test_run_refuses_what_it_would_otherwise_ignore(case, options, message):
    with pytest.raises(InputError, match=message):
        devicesim.run(NAME, case, engine="local", **options)


def test_the_result_includes_launches_that_were_still_pending():
    device = Device(A950, engine="local")
    for _ in range(2):
        syncing[8, device.stream()](slots(8), **SYNCING)
    assert kinds(device.result()) == ["deadlock"]


@asc.jit
def copy(source, target):
    gm(target).set_value(0, gm(source).get_value(0))


def test_a_strided_array_carries_values_from_one_pending_launch_to_the_next():
    device, whole, last = Device(A2, engine="local"), np.zeros(8, np.int32), np.zeros(1, np.int32)
    stream = device.stream()
    copy[1, stream](np.ones(1, np.int32), whole[::2])
    copy[1, stream](whole[::2], last)
    with pytest.raises(UnsupportedError, match="not contiguous"):
        copy[1, stream](whole, last)
    result = device.result()
    assert (result.status, result.findings, whole[0], last[0]) == ("unsupported", (), 1, 1)


def test_a_write_to_a_read_only_array_is_refused():
    with pytest.raises(InputError, match="wrote to target, which is a read-only array"):
        launch(copy, 1, np.ones(1, np.int32), np.frombuffer(bytes(4), np.int32))


@pytest.mark.parametrize("test", [lambda view: view == 1, bool])
def test_a_view_is_not_an_element(test):
    (finding,) = launch(asc.jit(lambda x: test(gm(x)[0])), 1, np.ones(1, np.int32)).findings
    assert "use t.get_value(k)" in finding.message


def test_two_live_pipes_are_refused():
    assert kinds(launch(asc.jit(lambda: (asc.TPipe(), asc.TPipe())), 1)) == ["invalid-instruction"]
    assert kinds(launch(asc.jit(lambda: (asc.TPipe().destroy(), asc.TPipe())), 1)) == []


@pytest.mark.parametrize("soc", [A2, A950])
@pytest.mark.parametrize(("pipe", "found"), [("PIPE_MTE3", []), ("PIPE_V", ["pipe-hazard", "race"])])
def test_a_cross_core_barrier_also_orders_a_blocks_own_accesses(soc, pipe, found):
    @asc.jit
    def kernel(shared):
        own, everyones = (asc.LocalTensor(asc.int32, asc.TPosition.VECIN, at, 32) for at in (0, 128))
        asc.duplicate(own, 1, 8)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        asc.data_copy(gm(shared + 8 * asc.get_block_idx()), own, 8)
        asc.cross_core_set_flag(1, 0, asc.PipeID[pipe])
        asc.cross_core_wait_flag(1, 0, asc.PipeID.PIPE_MTE2)
        asc.data_copy(everyones, gm(shared), 32)

    assert kinds(launch(kernel, 4, slots(4), soc=soc, **BATCH)) == found


def test_valid_utf_8_is_never_taken_for_another_encoding():
    Path("text").write_text(text := '{"name": "Gi\xeb B\xf4g\xe9-Sa\xe7l\xf4l\xf6"}', "utf-8")
    assert read_text(Path("text"), 100) == text
