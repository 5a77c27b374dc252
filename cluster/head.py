"""A Ray cluster of our own, seen from outside: one keeper process that owns all of Ray's.

Left to its defaults Ray listens on the machine's outside address, runs whatever a caller sends, and asks cloud metadata
addresses where it is. The settings here keep it on loopback, behind a token, and silent.
"""

import contextlib
import os
import secrets
import select
import shutil
import site
import socket
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from devicesim.errors import EngineError

LOOPBACK = "127.0.0.1"
_START_SECONDS = 120
_STOP_SECONDS = 10
_LONGEST_TEMP_DIR = 24  # Ray's socket paths must fit in 103 bytes


def client_settings(token: str) -> dict[str, str]:
    """The variables that any process of the cluster must have before it imports Ray."""
    return {
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # binds 127.0.0.1, on Linux too
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": token,
        "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # under `uv run`, Ray would upload the working directory
    }


def _keeper_environment(home: Path, token: str) -> dict[str, str]:
    # Without this file in its home, Ray asks the metadata addresses, even with usage statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("{}\n")
    inherited = {name: value for name, value in os.environ.items() if not name.upper().startswith("RAY_")}
    inherited = {name: value for name, value in inherited.items() if not name.lower().endswith("_proxy")}
    return {
        **inherited,
        **client_settings(token),
        "HOME": str(home),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONPATH": os.pathsep.join(
            str(Path(each).resolve()) for each in os.getenv("PYTHONPATH", "").split(os.pathsep) if each
        ),
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }


@dataclass(frozen=True)
class Head:
    pid: int
    started: float  # tells the keeper from a later process with its id
    token: str
    folder: str
    address: str = ""

    def keeper(self) -> psutil.Process | None:
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(self.pid)
            if abs(process.create_time() - self.started) < 1 and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None

    def reachable(self) -> bool:
        """A live keeper may still be in another network namespace."""
        if self.keeper() is None:
            return False
        try:
            socket.create_connection((LOOPBACK, int(self.address.rpartition(":")[2])), timeout=2).close()
        except OSError:
            return False
        return True

    def stop(self) -> None:
        """End the keeper, which ends the rest."""
        if keeper := self.keeper():
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [*keeper.children(recursive=True), keeper]
                keeper.terminate()
                deadline = time.monotonic() + _STOP_SECONDS
                while self.keeper() and time.monotonic() < deadline:
                    time.sleep(0.01)
                for process in family if self.keeper() else ():
                    process.kill()
        shutil.rmtree(self.folder, ignore_errors=True)


class StartingHead:
    """A new keeper. Until it is detached, it ends the cluster when this process ends, in whatever way."""

    def __init__(self) -> None:
        parent = tempfile.gettempdir()
        folder = Path(tempfile.mkdtemp(prefix="dsim-", dir=parent if len(parent) <= _LONGEST_TEMP_DIR else "/tmp"))
        token = secrets.token_hex(32)
        with (folder / "keeper.log").open("wb") as log:
            # A session of its own keeps Ctrl-C away from it; it sees its standard input close instead.
            self.process = subprocess.Popen(
                [sys.executable, "-m", f"{__package__}.keeper"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=folder,
                env=_keeper_environment(folder, token),
                start_new_session=True,
            )
        self.head = Head(self.process.pid, psutil.Process(self.process.pid).create_time(), token, str(folder))

    def wait(self) -> Head:
        assert self.process.stdout is not None
        ready, _, _ = select.select([self.process.stdout], [], [], _START_SECONDS)
        answer = self.process.stdout.readline().decode().strip() if ready else f"no answer in {_START_SECONDS} s"
        self.process.stdout.close()
        if not answer.startswith(f"{LOOPBACK}:"):
            log = Path(self.head.folder, "keeper.log")
            reason = answer or (log.is_file() and log.read_text(errors="replace").strip().rpartition("\n")[2])
            self.stop()
            raise EngineError(
                f"the Ray cluster did not start: {reason or 'its process ended'}; --engine local needs none"
            )
        self.head = replace(self.head, address=answer)
        return self.head

    def detach(self) -> None:
        """Let the cluster outlive this process."""
        assert self.process.stdin is not None
        self.process.stdin.write(b"detach\n")
        self.process.stdin.close()

    def stop(self) -> None:
        self.head.stop()
        self.process.wait()
        assert self.process.stdin is not None
        self.process.stdin.close()
