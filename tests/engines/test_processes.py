"""Clusters as processes: what they connect to, and what they leave behind."""

import contextlib
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from devicesim_cluster.head import StartingHead, client_settings

from tests.kit import A950, cli, cli_process, command
from tests.ops.test_users_operator import SCALE

pytestmark = pytest.mark.slow

REPRO = ["repro", "syncall-deadlock", "--soc", A950, "--json"]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def alive(processes):
    found = []
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            found += [process] * (process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    return found


def hear_ctrl_c():
    """A test run in the background of a shell ignores the signal, and its children would inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextlib.contextmanager
def sleeping_run():
    """A command whose one block is asleep in its actor, and all the processes that it has started."""
    shutil.copy(SCALE, "op.py")
    words = command("run", "op.py", "--input", "x=1", "--variant", "sleeping")
    with subprocess.Popen(
        words,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=hear_ctrl_c,
    ) as driver:
        try:
            wait_until(lambda: Path("started").exists() or driver.poll() is not None)
            assert driver.poll() is None, driver.stdout.read()
            yield driver, psutil.Process(driver.pid).children(recursive=True)
        finally:
            driver.kill()


def test_ctrl_c_leaves_no_process_and_no_file_behind():
    with sleeping_run() as (driver, family):
        (folder,) = {Path(each.cwd()) for each in family if each.cmdline()[-1].endswith("keeper")}
        os.killpg(driver.pid, signal.SIGINT)
        assert (driver.communicate(timeout=60)[0].strip(), driver.returncode) == ("no verdict: interrupted", 130)
    assert len(family) >= 4
    assert (alive(family), folder.exists()) == ([], False)


def test_the_cluster_ends_when_its_driver_is_killed():
    with sleeping_run() as (driver, family):
        driver.kill()
    wait_until(lambda: not alive(family))


def test_a_cluster_that_dies_is_a_clear_message():
    with sleeping_run() as (driver, family):
        next(each for each in family if each.name() == "gcs_server").kill()
        output = driver.communicate(timeout=60)[0]
    assert (driver.returncode, alive(family)) == (3, [])
    assert "no verdict: the " in output
    assert "Traceback" not in output


def test_two_runs_at_once_do_not_disturb_each_other():
    drivers = [subprocess.Popen(command(*REPRO), stdout=subprocess.PIPE, stderr=subprocess.PIPE) for _ in range(2)]
    outputs = [driver.communicate(timeout=240) for driver in drivers]
    assert [driver.returncode for driver in drivers] == [0, 0]
    assert outputs[0] == outputs[1]
    assert (json.loads(outputs[0][0])["after"]["engine"], outputs[0][1]) == ({"name": "ray", "actors": 4}, b"")


def test_a_run_makes_no_connection_beyond_loopback():
    # In a network namespace of its own, so that an attempt, if there were one, would go nowhere.
    isolated = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]
    traced = ["strace", "-f", "-qq", "-o", "trace", "-e", "trace=bind,connect,sendto,sendmsg,sendmmsg"]
    if not shutil.which("unshare") or subprocess.run([*isolated, *traced, "true"], check=False).returncode:
        pytest.skip("needs strace, ip and network namespaces")
    subprocess.run([*isolated, *traced, *command(*REPRO)], check=True, capture_output=True, timeout=240)
    addresses = set(re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]*)"', Path("trace").read_text()))
    assert set() < addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}


# Ray's own client, as another user of the machine would call it.
ASK_HEAD = (
    "import sys; from ray._raylet import GcsClient; GcsClient(address=sys.argv[1]).internal_kv_keys(b'', None, 5)"
)


def test_a_cluster_answers_only_those_with_its_token():
    starting = StartingHead()
    try:
        head = starting.wait()
        soon = {"RAY_py_gcs_connect_timeout_s": "5", "HOME": head.folder}
        without = client_settings("") | {"RAY_AUTH_MODE": "disabled"}
        statuses = [
            subprocess.run(
                [sys.executable, "-c", ASK_HEAD, head.address], env=os.environ | each | soon, check=False, timeout=120
            ).returncode
            for each in (client_settings(head.token), without)
        ]
    finally:
        starting.stop()
    assert (statuses[0], bool(statuses[1])) == (0, True)


def actors(status):
    return {
        each.pid for each in psutil.Process(status["pid"]).children(recursive=True) if "CoreActor" in each.cmdline()[0]
    }


def test_a_warm_cluster_keeps_its_actors_between_commands(tmp_path, monkeypatch):
    monkeypatch.setenv("DEVICESIM_RUNTIME_DIR", str(tmp_path))
    assert cli("cluster", "status", "--json").json["running"] is False
    try:
        up = cli_process("cluster", "up", "--soc", A950, "--json").json
        family = psutil.Process(up["pid"]).children(recursive=True)
        before = actors(up)
        assert (up["actors"], len(before)) == (4, 4)
        assert cli_process(*REPRO).status == 0
        assert cli_process(*REPRO, "--address", up["address"]).status == 0
        assert cli_process("cluster", "status", "--json").json == up
        assert actors(up) == before
    finally:
        assert cli("cluster", "down").status == 0
    assert alive(family) == []
    assert "no cluster" in cli("cluster", "status").out


def test_an_address_where_nothing_listens():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        ran = cli_process(*REPRO, "--address", f"127.0.0.1:{unused.getsockname()[1]}")
    assert ran.status == 3
    assert "no Ray cluster answers" in ran.json["before"]["message"]
