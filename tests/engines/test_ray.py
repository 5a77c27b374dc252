"""The Ray engine against the local one, on one embedded cluster."""

import os
import runpy
from pathlib import Path

import numpy as np
import pytest

import devicesim
from devicesim import Device, asc
from tests.kit import A950, BATCH, ROOT, cli, gm, kinds, launch
from tests.ops.test_users_operator import SCALE

OP = "SyncBatchNormGatherStatsFused"


def test_blocks_run_in_one_actor_process_per_ai_core():
    @asc.jit
    def kernel(out):
        gm(out).set_value(16 * asc.get_block_idx(), os.getpid())

    result = launch(kernel, 8, out := np.zeros((8, 16), np.int32), soc=A950, engine="ray")
    pids = out[:, 0].tolist()
    assert pids[::2] == pids[1::2]
    assert len({*pids, os.getpid()}) == 5
    assert (result.engine, result.actors) == ("ray", 4)


def test_the_users_environment_is_left_as_it_was():
    launch(asc.jit(lambda: None), 1, soc=A950, engine="ray")
    assert not {"RAY_AUTH_TOKEN", "RAY_AUTH_MODE", "RAY_USAGE_STATS_ENABLED"} & set(os.environ)


@pytest.mark.parametrize(
    "words",
    [
        [OP, "--input", "mean=5x100:bfloat16", "--variant", "before-fix"],
        [OP, "--input", "mean=700x90", "--streams", "2", "--strategy", "random", "--seed", "3"],
        [OP, "--input", "mean=2x240001:float16"],
        [SCALE, "--input", "x=1000", "--variant", "short"],
        [OP, "--input", "mean=700x90", "--explain", "mean_all[3]"],
    ],
    ids=["warning", "workspace", "large", "junk in the output", "an explanation"],
)
def test_both_engines_give_the_same_findings_and_the_same_bits(words):
    reports = {
        engine: cli("run", *words, "--soc", A950, "--engine", engine, "--save-outputs", engine, "--json").json
        for engine in ("local", "ray")
    }
    for report in reports.values():
        del report["engine"]
        for finding in report["findings"]:
            del finding["again"]
    assert reports["ray"] == reports["local"]
    saved = [{file.name: file.read_bytes() for file in Path(engine).iterdir()} for engine in reports]
    assert saved[0] == saved[1] != {}


def test_an_actor_sees_what_others_wrote_to_chunks_that_it_had_read():
    @asc.jit
    def rotate(rows, length):
        local = asc.LocalTensor(asc.int32, asc.TPosition.VECIN, 0, length)
        for _ in range(3):
            asc.data_copy(local, gm(rows + (asc.get_block_idx() + 3) % 8 * length), length)
            asc.sync_all()
            asc.data_copy(gm(rows + asc.get_block_idx() * length), local, length)
            asc.sync_all()

    rows = np.arange(8 * 40_000, dtype=np.int32).reshape(8, -1)
    expected = np.roll(rows, -9, axis=0)
    assert kinds(launch(rotate, 8, rows, 40_000, soc=A950, engine="ray", **BATCH)) == []
    assert np.array_equal(rows, expected)


@pytest.mark.parametrize("engines", [("local", "ray"), ("ray", "local")])
def test_a_replay_from_one_engine_gives_the_same_deadlock_on_the_other(engines):
    operator = devicesim.load_operator(OP, "before-fix")
    case = operator.case({"mean": "4x16"})
    first = devicesim.run(operator, case, soc=A950, streams=2, strategy="random", engine=engines[0], replay_dir=".")
    assert kinds(first) == ["deadlock"]
    assert devicesim.replay(first.replay, engine=engines[1]).findings == first.findings


def test_an_exception_in_an_actor_shows_the_kernels_own_traceback():
    ran = cli("run", SCALE, "--input", "x=64", "--variant", "raising", "--soc", A950)
    assert ran.status == 1
    assert 'in raising\n      return {}["no such key"]' in ran.out


def test_a_killed_actor_is_a_clear_message_and_is_replaced():
    words = ["run", SCALE, "--input", "x=1", "--soc", A950]
    ran = cli(*words, "--variant", "killed", "--json")
    assert (ran.status, ran.json["status"]) == (3, "unsupported")
    assert ran.json["message"].startswith("the actor of AI core 0 died")
    assert cli(*words).status == 0


def test_a_kernel_that_cannot_be_sent_is_refused():
    with Path(os.devnull).open("w") as file, pytest.raises(devicesim.InputError, match="cannot be sent"), Device(A950):
        asc.jit(lambda: file)[1]()


def test_the_example_script(capsys):
    runpy.run_path(str(ROOT / "examples/deadlock.py"), run_name="__main__")
    out = capsys.readouterr().out
    assert out.startswith("deadlock: 2 launches hold all 8 vector cores")
    assert out.count("ended in batch mode; 0 mismatches") == 2
