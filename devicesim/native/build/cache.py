"""The build cache, which is private to its user and bounded in size. Processes may share it.

A product is a file named after its own content, so damage shows. A manifest, named after how something is made, lists
the products that this has given, each with what it rested on. Files are renamed into place.
"""

import contextlib
import fcntl
import functools
import json
import os
import re
import shutil
import stat
import struct
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from ...dependencies import Dependencies, digest, file_digest, record, recording
from ...errors import InputError, MachineError

_DEFAULT_MIB = 1024
_VERSIONS = 4  # in a manifest, so that going back and forth between branches builds nothing
_IN_USE_SECONDS = 900  # longer than any build; what is younger is never evicted
# Only such names are ever removed: DEVICESIM_CACHE may name a folder that holds other things.
_OUR_NAME = re.compile(r"((draft|sdk|host|installed)-)?[0-9a-f]{32}(\.\w+)?")
_SWEEPS_PER_LIMIT = 32
_SEALED_FROM = 8 << 20  # bytes, as in a precompiled header

_unswept: dict[tuple[Path, int], int] = {}  # bytes that this process has added, by cache and limit


def location() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("DEVICESIM_CACHE") or home / "devicesim").absolute() / "cpp"


def folder() -> Path:
    path = location()
    with _explained(path):
        if not path.is_dir():
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            path.mkdir(0o700, exist_ok=True)
        status = path.stat()
        # It holds users' sources, and code that is run.
        if status.st_uid != os.geteuid():
            raise MachineError(f"the build cache {path} belongs to another user; set DEVICESIM_CACHE to another folder")
        if status.st_mode & 0o077:
            path.chmod(stat.S_IMODE(status.st_mode) & 0o700)
    return path


def draft_name() -> Path:
    return folder() / f"draft-{os.urandom(16).hex()}"


def stored(data: bytes, suffix: str) -> Path:
    """A file with this content, which may be run."""
    path = folder() / (digest(data) + suffix)
    if not _is_whole(path):
        _write(path, data)
        _touch(path, _seal(path, len(data)))
        _make_room(path.parent, len(data))
    return path


def remembered(recipe: object, suffix: str, make: Callable[[], bytes]) -> Path:
    """A file of what `make` returns. It is made again once `recipe` or anything that `make` has looked at changes."""
    return remembered_as_given((_own_code(), recipe), suffix, make)


def was_made(recipe: object) -> bool:
    """By `remembered`. It may no longer hold."""
    return _manifest_of((_own_code(), recipe)).exists()


def _manifest_of(recipe: object) -> Path:
    return folder() / f"{digest(repr(recipe).encode())}.manifest"


def remembered_as_given(recipe: object, suffix: str, make: Callable[[], bytes]) -> Path:
    """For what the tools alone make from a recipe that says all, so that it outlasts a change to our Python."""
    manifest = _manifest_of(recipe)
    if found := _holding(manifest, tried := _versions(manifest)):
        return found
    with _alone(manifest):
        if (versions := _versions(manifest)) != tried and (found := _holding(manifest, versions)):
            return found
        with recording() as rests_on:
            path = stored(make(), suffix)
        versions = [(path.name, json.dumps(rests_on.as_rows())), *versions][:_VERSIONS]
        _write(manifest, "".join(f"{name} {rows}\n" for name, rows in versions).encode())
    return path


def _holding(manifest: Path, versions: list[tuple[str, str]]) -> Path | None:
    for name, rows in versions:
        if (rests_on := _if_holding(rows)) is not None and _is_whole(manifest.with_name(name)):
            _touch(manifest)
            record(rests_on)
            return manifest.with_name(name)
    return None


@contextlib.contextmanager
def _alone(manifest: Path) -> Iterator[None]:
    """Of the processes that want one thing at once, one makes it. That only saves work, so it may fail."""
    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError):
            # It locks one byte of a file that stays empty, so a killed process leaves nothing behind.
            locks = os.open(manifest.parent.with_suffix(".locks"), os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o600)
            held.callback(os.close, locks)
            byte = struct.pack("hhqqi4x", fcntl.F_WRLCK, os.SEEK_SET, int(manifest.stem[:15], 16), 1, 0)
            fcntl.fcntl(locks, fcntl.F_OFD_SETLKW, byte)
        yield


@functools.cache
def _own_code() -> str:
    """That which steers a build."""
    package = Path(__file__).parents[2]
    files = [
        *package.glob("native/build/*.py"),
        *package.glob("native/build/toolkit/*.*"),
        *(package / f"native/operator/{name}.py" for name in ("host_build", "host_compiler")),
        *package.glob("native/program/*.py"),
        *package.glob("trees/*.py"),
    ]
    return digest(b"".join(file.read_bytes() for file in sorted(files)))


def _versions(manifest: Path) -> list[tuple[str, str]]:
    """Each product's name, and the JSON of what it rests on."""
    try:
        lines = [line.partition(" ") for line in manifest.read_text().splitlines()]
    except (OSError, ValueError):
        return []
    return [(name, rows) for name, _, rows in lines if _OUR_NAME.fullmatch(name)]


def _if_holding(rows: str) -> Dependencies | None:
    try:
        return Dependencies.if_holding(json.loads(rows))
    except (ValueError, TypeError):
        return None


def _is_whole(path: Path) -> bool:
    """A large file is not read while its seal is unbroken."""
    try:
        status = path.stat()
        is_sealed = status.st_mtime_ns % 10**9 == _seal(path, status.st_size)
        whole = bool(status.st_mode & stat.S_IXUSR) and (is_sealed or file_digest(path) == path.stem)
    except OSError:
        return False
    _touch(path, _seal(path, status.st_size) if whole else None)
    return whole


def _seal(path: Path, size: int) -> int | None:
    """For a large file: the nanoseconds of its time, which any write would change."""
    return zlib.crc32(f"{path.name} {size}".encode()) % 10**9 if size >= _SEALED_FROM else None


def _touch(path: Path, seal: int | None = None) -> None:
    with contextlib.suppress(OSError):  # a read-only cache serves what it has
        if seal is None:
            os.utime(path)
        else:
            os.utime(path, ns=(stamp := (int(time.time()) - 1) * 10**9 + seal, stamp))


def _write(path: Path, data: bytes) -> None:
    draft = draft_name()
    with _explained(path.parent):
        try:
            draft.touch(0o700)
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _make_room(cache: Path, added: int) -> None:
    """A look at every file is slow, so after the first it waits until a share of the limit has been added."""
    key = cache, _limit()
    _unswept[key] = _unswept.get(key, key[1]) + added
    if _unswept[key] >= key[1] // _SWEEPS_PER_LIMIT:
        _unswept[key] = 0
        _evict(cache)


def _evict(cache: Path) -> None:
    """The least recently used first. What a killed process has left goes whatever the size."""
    entries = []
    for entry in os.scandir(cache):
        with contextlib.suppress(FileNotFoundError):  # another process may be doing the same
            if _OUR_NAME.fullmatch(entry.name):
                entries.append((entry.stat().st_mtime, entry.stat().st_size, entry.is_dir(), Path(entry.path)))
    excess = sum(size for _, size, _, _ in entries) - _limit()
    for used, size, is_folder, path in sorted(entries):
        if used > time.time() - _IN_USE_SECONDS:
            break
        if is_folder:
            shutil.rmtree(path, ignore_errors=True)
        elif excess > 0 or path.name.startswith("draft-"):
            path.unlink(missing_ok=True)
            excess -= size


def _limit() -> int:
    given = os.environ.get("DEVICESIM_CACHE_MIB") or str(_DEFAULT_MIB)
    if not re.fullmatch("[0-9]{1,12}", given):
        raise InputError(f"DEVICESIM_CACHE_MIB is {given!r:.40}; expected a whole number")
    return int(given) << 20


def unusable(cache: Path, error: OSError) -> MachineError:
    return MachineError(f"cannot write to the build cache {cache}: {error.strerror}; set DEVICESIM_CACHE to another")


@contextlib.contextmanager
def _explained(cache: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise unusable(cache, error) from None
