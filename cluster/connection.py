"""This process's one connection to a Ray cluster: the user's, the warm one, or one started just for it."""

import atexit
import contextlib
import logging
import os
import signal
import socket
import sys
import threading
import warnings
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from devicesim.errors import EngineError, InputError
from devicesim.exits import last_of_all

from .head import LOOPBACK, Head, StartingHead, client_settings
from .record import recorded_head

if TYPE_CHECKING:
    from .pool import ActorPool

_pool: "ActorPool | None" = None
_address: str | None = None


def connect(address: str | None) -> "ActorPool":
    """The core actors of the cluster at `address`, or of a local one. Ray allows one connection per process."""
    global _pool, _address
    if _pool is not None or ("ray" in sys.modules and sys.modules["ray"].is_initialized()):
        if address not in (None, _address):
            _require_joined(str(address))
        if _pool is None:
            from .pool import ActorPool

            _pool = ActorPool(None, shared=False)
    elif address is not None:
        _pool, _address = _join(address), address
    elif (head := recorded_head()) and head.reachable():
        _pool = connect_to(head)
    else:
        _pool = _start_embedded()
    return _pool


def _require_joined(address: str) -> None:
    from ray import get_runtime_context

    joined = get_runtime_context().gcs_address
    if address.replace("localhost", LOOPBACK) != joined:
        raise InputError(f"this process already uses the cluster at {joined}, and cannot also join {address}")


def connect_to(head: Head, shared: bool = True) -> "ActorPool":
    with _environment(client_settings(head.token)):
        _init(head.address, on_loopback=True)
    from .pool import ActorPool

    return ActorPool(head, shared)


def _start_embedded() -> "ActorPool":
    starting = StartingHead()
    last_of_all.callback(_leave, starting)
    with _environment(client_settings(starting.head.token)):
        import ray  # noqa: F401 (the second that this takes overlaps with the cluster's start)
    return connect_to(starting.wait(), shared=False)


def _leave(starting: StartingHead) -> None:
    # A second Ctrl-C must not cut this short.
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    starting.stop()


def _join(address: str) -> "ActorPool":
    """Another's cluster keeps its own settings, so the token and all else come from the user's environment."""
    if (head := recorded_head()) and head.address == address.replace("localhost", LOOPBACK) and head.reachable():
        return connect_to(head)
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isascii() or not port.isdigit() or int(port) > 65535:
        raise InputError(f"--address is {address!r}; expected the HOST:PORT of a Ray cluster's head")
    try:
        # Ray itself would retry for minutes.
        with socket.create_connection((host.strip("[]"), int(port)), timeout=5) as probe:
            on_loopback = probe.getpeername()[0] in (LOOPBACK, "::1")
    except OSError as error:
        raise EngineError(f"no Ray cluster answers at {address}: {error.strerror or error}") from None
    quiet = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0"}
    with _environment(quiet | ({"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"} if on_loopback else {})):
        _init(address, on_loopback)
    from .pool import ActorPool

    return ActorPool(None, shared=False)


def _init(address: str, on_loopback: bool) -> None:
    import ray
    from ray._private import ray_constants

    if on_loopback:
        # The variable for this is read when Ray is imported, which the user's program may have done already.
        ray_constants.ENABLE_RAY_CLUSTER = False
    # The raylet's warnings, such as about having more actors than CPUs, would go to standard output.
    ray._private.worker.listen_error_messages = lambda *_, **__: None
    on_terminate = signal.getsignal(signal.SIGTERM)
    try:
        with warnings.catch_warnings(action="ignore"):
            ray.init(address, log_to_driver=False, logging_level=logging.CRITICAL, namespace="devicesim")
        # Ray's own exit handler would first sleep, to wait for logs that we do not show.
        atexit.unregister(ray.shutdown)
        last_of_all.callback(ray.shutdown)
    except Exception as error:
        raise EngineError(f"cannot join the Ray cluster at {address}: {str(error).strip().splitlines()[0]}") from None
    finally:
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, on_terminate)


@contextlib.contextmanager
def _environment(settings: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in settings}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
