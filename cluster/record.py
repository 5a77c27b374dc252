"""The file through which commands find the warm cluster. It holds the cluster's token, so only its user can read it."""

import contextlib
import fcntl
import hashlib
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from devicesim.errors import EngineError
from devicesim.files import write_bytes

from .head import Head

FORMAT_VERSION = 1


def _path() -> Path:
    """One cluster per user and installation, since actors run the installation that started their cluster."""
    folder = Path(os.getenv("DEVICESIM_RUNTIME_DIR") or tempfile.gettempdir(), f"devicesim-{os.getuid()}")
    return folder / f"cluster-{hashlib.sha256(f'{sys.prefix} {__file__}'.encode()).hexdigest()[:12]}.json"


def _is_private(folder: Path) -> bool:
    status = folder.lstat()
    return status.st_uid == os.getuid() and not status.st_mode & 0o077


def recorded_head() -> Head | None:
    """The warm cluster, if its keeper is alive."""
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
        fields = json.loads(_path().read_bytes()) if _is_private(_path().parent) else {}
        if fields.pop("format_version") == FORMAT_VERSION and (head := Head(**fields)).keeper():
            return head
    return None


def record(head: Head | None) -> None:
    if head is None:
        _path().unlink(missing_ok=True)
    else:
        write_bytes(_path(), json.dumps({"format_version": FORMAT_VERSION, **asdict(head)}).encode())


@contextlib.contextmanager
def locked() -> Iterator[None]:
    """One command at a time starts or stops the warm cluster."""
    folder = _path().parent
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not _is_private(folder):
            raise EngineError(f"{folder} is open to other users; remove it, or set DEVICESIM_RUNTIME_DIR")
        lock = _path().with_suffix(".lock").open("w")
    except OSError as error:
        raise EngineError(f"cannot use {folder}: {error.strerror}; set DEVICESIM_RUNTIME_DIR") from None
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
