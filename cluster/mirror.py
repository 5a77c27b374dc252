"""Getting C++ sources to machines that share no disk with the driver.

Such a machine lays the files out under a folder of its own, each at its whole path. Messages have the driver's paths;
a machine puts its folder before them as it reads a message, and takes it off as it writes one.
"""

import contextlib
import functools
import io
import os
import pickle
import re
import shutil
import tempfile
import time
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

import msgpack
from ray import cloudpickle

from devicesim.dependencies import digest
from devicesim.errors import MachineError
from devicesim.native.build import cache
from devicesim.sweeps.jobs import Context
from devicesim.trees.files import PROGRAM_SUFFIXES
from devicesim.trees.libraries import Libraries
from devicesim.trees.operator_folder import OperatorFolder
from devicesim.trees.sources import source_files

_HEADERS = (".h", ".hpp", ".hh", ".inl", ".inc", ".tpp", ".def", ".c")
_OTHERS = (".cmake", ".txt", ".in", ".ini", ".sh", ".py", ".json", ".csv", ".tsv", ".yaml", ".npy", ".bin")
_LARGEST_FILE = 16 << 20
_KEPT_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Paths:
    """How one machine reads and writes messages."""

    roots: tuple[str, ...]  # what is mirrored, as the driver names it
    prefix: str = ""

    def dumps(self, message: object) -> bytes:
        if not self.roots:
            return pickle.dumps(message)  # several times quicker than Ray's own serialiser on many small objects
        _Writer(file := io.BytesIO(), self).dump(message)  # type: ignore[no-untyped-call]
        return file.getvalue()

    def loads(self, data: bytes) -> Any:
        return _Reader(io.BytesIO(data), self).load()

    @functools.cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![\w/.-])(?={'|'.join(f'{re.escape(each)}(?![^/:])' for each in self.roots)})")


class _Writer(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO, paths: Paths) -> None:
        super().__init__(file)  # type: ignore[no-untyped-call]
        self._paths = paths

    def persistent_id(self, item: object) -> bytes | None:
        if not (isinstance(item, PurePath) or (type(item) is str and "/" in item)):
            return None
        paths, text = self._paths, str(item)
        if not ((paths.prefix and paths.prefix in text) or paths.pattern.search(text)):
            return None
        kind = b"p" if isinstance(item, PurePath) else b"s"
        return kind + text.replace(paths.prefix, "").encode(errors="surrogatepass")


class _Reader(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, paths: Paths) -> None:
        super().__init__(file)
        self._paths = paths

    def persistent_load(self, marked: bytes) -> str | Path:
        text = self._paths.pattern.sub(lambda _: self._paths.prefix, marked[1:].decode(errors="surrogatepass"))
        return Path(text) if marked.startswith(b"p") else text


def roots_of(context: Context) -> tuple[str, ...]:
    """The folders that the sweep's C++ operators may read, and the Python files beside a golden that was named."""
    if not context.directories:
        return ()
    given = context.settings.directory
    libraries = [*map(Path, given.get("libraries", ()))]
    trees = {OperatorFolder.at(Path(each)).root for each in context.directories}
    roots = {*trees, *map(Path, given.get("include_dirs", ()))}
    roots.update(folder for tree in trees for folder in Libraries.of(tree, libraries).folders)
    functions = (Path(given[name]) for name in ("golden", "make_inputs") if name in given)
    roots.update(file for each in functions for file in each.parent.glob("*.py"))
    return tuple(sorted(str(each) for each in roots if roots.isdisjoint(each.parents)))


def archive(roots: Sequence[str]) -> bytes:
    packer, squeezer = msgpack.Packer(), zlib.compressobj(1)
    return b"".join([*(squeezer.compress(packer.pack(each)) for each in _entries(roots)), squeezer.flush()])


def _entries(roots: Sequence[str]) -> Iterator[tuple[bytes, str, bytes]]:
    """A path, what kind of thing it is, and its content or its target."""
    pending = [*map(Path, roots)]
    for root in pending:
        if (root / ".git").exists():
            yield bytes(root / ".git"), "folder", b""  # it marks the top of a tree
        for file in source_files(root) if root.is_dir() else [root]:
            with contextlib.suppress(OSError):  # what the driver cannot read, no build can
                if file.is_symlink():
                    target = Path(os.path.realpath(file))
                    yield bytes(file), "link", bytes(target)
                    outside = not any(target.is_relative_to(each) or each.is_relative_to(target) for each in pending)
                    pending += [target] * outside
                elif file.is_file():
                    wanted = file.suffix in (*PROGRAM_SUFFIXES, *_HEADERS, *_OTHERS)
                    small = wanted and file.stat().st_size <= _LARGEST_FILE
                    yield (bytes(file), "file", file.read_bytes()) if small else (bytes(file.parent), "folder", b"")


def mirror_of(name: str) -> Path:
    """Where this machine keeps the archive with that digest. It is beside the build cache, and as private."""
    return cache.folder().resolve().with_name("trees") / name


def lay_out(data: bytes) -> None:
    mirror = mirror_of(digest(data))
    try:
        mirror.parent.mkdir(0o700, exist_ok=True)
        for other in mirror.parent.iterdir():
            with contextlib.suppress(FileNotFoundError):
                if re.fullmatch(r"[0-9a-f]{32}|draft-\w+", other.name) and _is_stale(other):
                    shutil.rmtree(other, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix="draft-", dir=mirror.parent) as name:
            draft = Path(name, "tree")
            draft.mkdir()
            for path, kind, content in msgpack.Unpacker(io.BytesIO(zlib.decompress(data))):
                _place(Path(f"{draft}{os.fsdecode(path)}"), kind, content, mirror)
            _rename(draft, mirror)
    except OSError as error:
        raise MachineError(f"cannot copy the sources to {mirror.parent}: {error.strerror}") from None


def _is_stale(folder: Path) -> bool:
    return folder.stat().st_mtime < time.time() - _KEPT_SECONDS


def _rename(draft: Path, mirror: Path) -> None:
    try:
        draft.rename(mirror)
    except OSError:
        if not mirror.is_dir():  # or another worker was quicker
            raise


def _place(path: Path, kind: str, content: bytes, mirror: Path) -> None:
    (path if kind == "folder" else path.parent).mkdir(parents=True, exist_ok=True)
    if kind == "link":
        path.symlink_to(f"{mirror}{os.fsdecode(content)}")
    elif kind == "file":
        path.write_bytes(content)
