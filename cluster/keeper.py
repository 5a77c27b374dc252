"""The process that starts Ray's processes, prints the cluster's address, and in the end takes them all down.

`head.py` starts it, in a private folder and with the settings that keep Ray on loopback.
"""

import contextlib
import ctypes
import os
import shutil
import signal
import sys
import threading
import time
from pathlib import Path
from typing import NoReturn

import psutil

from .head import LOOPBACK, client_settings

_OBJECT_STORE_BYTES = 1 << 30
_TIDY_SECONDS = 5
_PR_SET_CHILD_SUBREAPER = 36
_VITAL = ("gcs_server", "raylet")

_ending = threading.RLock()
_detached = threading.Event()


def _end(*_: object) -> NoReturn:
    with _ending:
        while children := psutil.Process().children(recursive=True):
            for child in children:
                with contextlib.suppress(psutil.Error):
                    child.kill()
            psutil.wait_procs(children, timeout=0.2)
        shutil.rmtree(Path.home(), ignore_errors=True)
        os._exit(0)


def _follow_parent() -> None:
    if os.read(sys.stdin.fileno(), 64) != b"detach\n":
        _end()
    _detached.set()


def main() -> None:
    expected = client_settings(os.getenv("RAY_AUTH_TOKEN", "none"))
    if (
        not expected.items() <= os.environ.items()
        or not Path.home().samefile(".")
        or not Path.home().name.startswith("dsim-")
    ):
        sys.exit("this process is started by devicesim; use `devicesim cluster up`")
    if sys.platform == "linux":
        # Orphaned workers then come to this process, which can find them and reap them.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGTERM, _end)
    threading.Thread(target=_follow_parent, daemon=True).start()
    try:
        _keep()
    except Exception as error:
        with contextlib.suppress(OSError):
            print(f"{type(error).__name__}: {error}".splitlines()[0], flush=True)
    finally:
        _end()


def _keep() -> None:
    import ray
    from ray._private.node import Node
    from ray._private.parameter import RayParams

    class QuietNode(Node):
        def start_api_server(self, **_: object) -> None:
            """Even with the dashboard off, this process would run the usage reporter, which makes DNS queries."""

    # This is what ray.init does, less that process, the autoscaler and the log monitor: seconds of start-up.
    settings = RayParams(
        num_gpus=0,
        node_ip_address=LOOPBACK,
        temp_dir=str(Path.home()),
        object_store_memory=_OBJECT_STORE_BYTES,
        include_dashboard=False,
        include_log_monitor=False,  # type: ignore[arg-type]
        no_monitor=True,
    )
    head = QuietNode(settings, head=True, shutdown_at_exit=False, spawn_reaper=False)
    signal.signal(signal.SIGTERM, _end)  # in case Ray has put in a handler of its own
    vital = [child for child in psutil.Process().children() if child.name() in _VITAL]
    print(head.address, flush=True)
    tidied = time.monotonic()
    while all(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in vital):
        time.sleep(0.25)
        if _detached.is_set() and time.monotonic() - tidied > _TIDY_SECONDS:
            from .pool import drop_abandoned_runs

            if not ray.is_initialized():
                ray.init(head.address, log_to_driver=False)
                signal.signal(signal.SIGTERM, _end)
            threading.Thread(target=drop_abandoned_runs, daemon=True).start()
            tidied = time.monotonic()


if __name__ == "__main__":
    main()
