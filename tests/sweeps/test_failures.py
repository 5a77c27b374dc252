"""Workers, nodes and drivers that die in mid-sweep, on real Ray clusters."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from devicesim_cluster.head import StartingHead, client_settings

from tests.engines.test_processes import wait_until
from tests.kit import A950, ROOT, cli, cli_process, command

pytestmark = pytest.mark.slow

CASES = 60
# Each case leaves a mark, and is slow enough for the test to act while the sweep runs. One length kills its worker.
HOOK = """
import os, pathlib, time

plain_kernel = OPERATOR.kernels[0]


def hooked(x, y, workspace, tiling):
    if asc.get_block_idx() == 0:
        length = int(tiling.read(TILING).length)
        pathlib.Path(MARKS, f"{length}-{os.getpid()}").touch()
        while os.path.exists(MARKS + ".hold"):  # or one worker might finish before the other has started
            time.sleep(0.05)
        if length == 6666:
            os.abort()
        time.sleep(0.05)
    plain_kernel(x, y, workspace, tiling)


OPERATOR = replace(OPERATOR, kernels={0: hooked})
"""


def write_cases(*extra):
    cases = [
        {"name": f"n{length}", "inputs": [{"name": "x", "shape": [length]}]}
        for length in (*extra, *range(1, CASES + 1))
    ]
    Path("cases.json").write_text(json.dumps({"operator": "Scale", "cases": cases}))


def marks():
    return [tuple(map(int, each.name.split("-"))) for each in Path("marks").iterdir()]


def words(results):
    return ["sweep", "op.py", "cases.json", "--soc", A950, "--results", results, "--json"]


@pytest.fixture
def undisturbed(tmp_path):
    Path("marks").mkdir()
    Path("op.py").write_text((ROOT / "examples/scale.py").read_text() + f"MARKS = {str(tmp_path / 'marks')!r}" + HOOK)
    write_cases()
    cases = cli(*words("calm.sqlite"), "--engine", "local").json["cases"]
    assert [each["status"] for each in cases] == ["clean"] * CASES
    shutil.rmtree("marks")
    Path("marks").mkdir()
    return cases


@contextlib.contextmanager
def sweeping(*options, env=None):
    """A sweep in which both workers have begun."""
    Path("marks.hold").touch()
    with subprocess.Popen(
        command(*words("r.sqlite"), "--workers", 2, *options), stdout=subprocess.PIPE, env=env
    ) as driver:
        try:
            wait_until(lambda: len({pid for _, pid in marks()}) >= 2 or driver.poll() is not None)
            Path("marks.hold").unlink()
            assert len(marks()) < CASES
            yield driver
        finally:
            driver.kill()


def test_a_killed_worker_loses_nothing_and_a_case_that_always_crashes_stops_nothing(undisturbed):
    write_cases(6666)
    with sweeping() as driver:
        wait_until(lambda: len(marks()) > 20)
        newest = max(Path("marks").iterdir(), key=lambda each: each.stat().st_mtime_ns * ("6666" not in each.name))
        psutil.Process(int(newest.name.split("-")[1])).kill()
        crashed, *rest = json.loads(driver.communicate(timeout=240)[0])["cases"]
    assert (driver.returncode, crashed["status"], crashed["aborted"]) == (3, "unsupported", True)
    assert crashed["message"].startswith("it crashed its worker each of 3 times")
    assert [each | {"source": ""} for each in rest] == [each | {"source": ""} for each in undisturbed]


def test_a_killed_driver_is_resumed(undisturbed):
    with sweeping() as driver:
        wait_until(lambda: len(marks()) > 25)
        driver.kill()
    before = len(marks())
    assert cli_process("sweep", "--resume", "r.sqlite", "--json").json["cases"] == undisturbed
    assert 0 < len(marks()) - before < CASES


# A second node of the cluster, with the same settings as its head.
NODE = """
import os, sys, time
from ray._private.node import Node
from ray._private.parameter import RayParams

settings = RayParams(
    gcs_address=sys.argv[1], node_ip_address="127.0.0.1", num_cpus=os.cpu_count(), num_gpus=0, node_manager_port=0,
    object_store_memory=200 << 20, include_log_monitor=False, dashboard_agent_listen_port=None,
)
Node(settings, head=False, shutdown_at_exit=False, spawn_reaper=False)
print(flush=True)
sys.stdin.read()
"""


def test_a_killed_node_loses_nothing(undisturbed):
    with contextlib.ExitStack() as cleanup:
        starting = StartingHead()
        cleanup.callback(starting.stop)
        head = starting.wait()
        env = os.environ | client_settings(head.token)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        node = cleanup.enter_context(
            subprocess.Popen([sys.executable, "-c", NODE, head.address], env=env | {"HOME": head.folder}, **pipes)
        )
        assert node.stdout.readline() == b"\n"
        with sweeping("--address", head.address, env=env) as driver:
            family = psutil.Process(node.pid).children(recursive=True)
            assert len({pid for _, pid in marks()} & {each.pid for each in family}) == 1
            for process in family:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            assert json.loads(driver.communicate(timeout=240)[0])["cases"] == undisturbed
