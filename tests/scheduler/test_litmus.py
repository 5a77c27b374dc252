"""The scheduling rules, on an Ascend910B1 with its 48 vector cores."""

import numpy as np
import pytest

from devicesim import DeadlockError, Device, Severity, asc
from tests.kit import A2, BATCH, SYNCING, finish, gm, kinds, launch, source_lines

from .kernels import independent, slots, syncing

SEARCHING = ["adversarial", "exhaustive"]
STRATEGIES = [*SEARCHING, "random"]


def two_streams(first, second, strategy, ordered=False, seed=0):
    """Each launch is a kernel, a block dim and options."""
    device = Device(A2, engine="local", strategy=strategy, seed=seed)
    streams, outs = [device.stream(), device.stream()], []
    for stream, (kernel, blocks, options) in zip(streams, (first, second), strict=True):
        if ordered:
            stream.wait(streams[0].record())
        outs.append(slots(blocks))
        kernel[blocks, stream](outs[-1], **options)
    return finish(device), outs


def completed(result, outs):
    return (
        not result.errors
        and all(launch.ended for launch in result.launches)
        and all((out[:, 0] == 1).all() for out in outs)
    )


def test_1_a_lone_syncing_kernel_completes_with_a_warning():
    result = launch(syncing, 48, out := slots(48), **SYNCING)
    assert completed(result, [out])
    assert [(each.kind, each.severity) for each in result.findings] == [("sync-without-batch", Severity.WARNING)]


@pytest.mark.parametrize("strategy", SEARCHING)
def test_2_two_syncing_kernels_hang(strategy):
    result, outs = two_streams((syncing, 48, SYNCING), (syncing, 48, SYNCING), strategy)
    assert kinds(result) == ["deadlock"]
    assert result.findings[0].message.startswith("2 launches hold all 48 vector cores")
    assert source_lines(result.findings[0])[0] == "asc.sync_all()"
    assert not np.any(outs), "memory is as the deadlocked run left it, not as an earlier try did"


def test_2_only_some_schedules_hang():
    device_for = lambda seed: Device("Ascend950PR_950z", engine="local", strategy="random", seed=seed)  # noqa: E731
    hung = set()
    for device in map(device_for, range(60)):
        for _ in range(2):
            syncing[5, device.stream()](slots(5), **SYNCING)
        hung.add("deadlock" in kinds(finish(device)))
    assert hung == {True, False}


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_3_both_in_batch_mode_complete(strategy):
    result, outs = two_streams((syncing, 48, BATCH), (syncing, 48, BATCH), strategy)
    assert completed(result, outs)
    assert kinds(result) == []


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("modes", [(BATCH, SYNCING), (SYNCING, BATCH)])
def test_4_one_in_batch_mode_is_enough(strategy, modes):
    assert completed(*two_streams((syncing, 48, modes[0]), (syncing, 48, modes[1]), strategy))


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_5_kernels_that_fit_side_by_side_or_are_ordered_complete(strategy):
    assert completed(*two_streams((syncing, 24, SYNCING), (syncing, 24, SYNCING), strategy))
    assert completed(*two_streams((syncing, 48, SYNCING), (syncing, 48, SYNCING), strategy, ordered=True))


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_6_a_rival_without_sync_only_delays(strategy):
    assert completed(*two_streams((syncing, 48, SYNCING), (independent, 48, {}), strategy))


@pytest.mark.parametrize("options", [{}, {"schedule_mode": "batch"}])
def test_7_more_blocks_than_cores_run_once_each(options):
    result = launch(independent, 96, out := slots(96), **options)
    assert completed(result, [out])
    assert kinds(result) == []


@pytest.mark.parametrize("options", [SYNCING, BATCH])
def test_8_a_syncing_kernel_larger_than_the_chip_hangs(options):
    (finding,) = launch(syncing, 49, slots(49), **options).findings
    assert finding.kind == "deadlock"
    assert "block 48 has no core" in finding.details[1]
    assert "48 or less" in finding.fix


def test_9_a_block_that_returns_early_hangs_the_rest():
    @asc.jit
    def kernel():
        if asc.get_block_idx() != 3:
            asc.sync_all()

    (finding,) = launch(kernel, 48, **BATCH).findings
    assert finding.kind == "deadlock"
    assert "blocks 0-2, 4-47 wait in sync_all" in finding.details[1]
    assert "block 3 has returned" in finding.details[1]


@pytest.mark.parametrize(
    ("kernel_type", "cubes", "vectors"),
    [
        ("MIX_AIC_1_2", [(n, 4, 1, 0) for n in range(4)], [(n, 4, 2, n % 2) for n in range(8)]),
        ("MIX_AIC_1_1", [(n, 4, 1, 0) for n in range(4)], [(n, 4, 1, 0) for n in range(4)]),
        ("AIC_ONLY", [(n, 4, 1, 0) for n in range(4)], []),
        ("MIX_AIV_1_0", [], [(n, 4, 1, 0) for n in range(4)]),
    ],
)
def test_12_what_each_kernel_type_starts(kernel_type, cubes, vectors):
    @asc.jit
    def kernel(out):
        row = gm(out + 16 * (asc.get_block_idx() + (8 if asc.ascend_is_aiv() else 0)))
        for at, ask in enumerate((asc.get_block_idx, asc.get_block_num, asc.get_task_ratio, asc.get_sub_block_idx)):
            row.set_value(at, ask())

    out = np.full((2, 8, 16), -1, np.int32)
    assert kinds(launch(kernel, 4, out, kernel_type=asc.KernelType[kernel_type])) == []
    assert [[tuple(row[:4]) for row in side if row[0] >= 0] for side in out] == [cubes, vectors]


def test_a_mixed_kernel_must_fit_the_ai_cores():
    assert kinds(launch(independent, 25, slots(50), kernel_type=asc.KernelType.MIX_AIC_1_2)) == ["invalid-instruction"]


@pytest.mark.parametrize(("blocks", "streams"), [(48, 2), (25, 2), (24, 3), (13, 4), (2, 48)])
def test_the_warning_names_the_fewest_streams_that_hang(blocks, streams):
    (warning,) = launch(syncing, blocks, slots(blocks), **SYNCING).findings
    assert f"when {streams} streams" in warning.message
    assert kinds(launch(syncing, blocks, slots(blocks), streams=streams, **SYNCING)) == ["deadlock"]
    assert not launch(syncing, blocks, slots(blocks), streams=streams - 1, **SYNCING).errors


def test_one_block_alone_gets_no_warning():
    assert kinds(launch(syncing, 1, slots(1), streams=3, **SYNCING)) == []


def test_a_deadlock_raises_at_the_synchronize_and_the_device_goes_on():
    device = Device(A2, engine="local")
    for _ in range(2):
        syncing[48, device.stream()](slots(48), **SYNCING)
    with pytest.raises(DeadlockError, match="2 launches hold"):
        device.synchronize()
    syncing[48, device.default_stream](out := slots(48), **BATCH)
    assert (out[:, 0] == 1).all()
