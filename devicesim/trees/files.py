"""The files of an operator tree, on disk or at a commit. Paths are relative to the tree's top, with forward slashes."""

import contextlib
import hashlib
import os
import posixpath
import re
import stat
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from ..errors import InputError, UnsupportedError
from ..files import decoded, read_bytes

FILE_LIMIT = 64 << 20
PROGRAM_SUFFIXES = (".asc", ".cpp", ".cc", ".cxx", ".cce")
SIDES = ("op_kernel", "op_host")
_SUFFIXES = (".h", ".hpp", ".inl", ".inc", ".cpp", ".cc", ".asc")
_SKIPPED = re.compile(
    r"/(?:\.[^/]*|op_api|op_graph|op_kernel_aicpu|build|build_out|third_party|docs|op_host/config|[^/]+/examples"
    r"|tests/(?!ut/)[^/]+|tests/ut/(?!op_kernel/)[^/]+)/"
)
_MOST_LEVELS_UP = 4
_MOST_LINKS = 8
_LINK_MODE = "120000"
_NO_BLOB = "0" * 40


def _wanted(folder: str) -> bool:
    return not _SKIPPED.search(f"/{folder}")


class Tree(ABC):
    paths: list[str]

    @abstractmethod
    def read_many(self, paths: Sequence[str]) -> Iterator[bytes | None]:
        """None for a file that is unreadable or over the limit."""

    def digests(self) -> dict[str, str]:
        """Of each file, as git would name its content."""
        contents = (data or b"" for data in self.read_many(self.paths))
        hashes = (hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False) for data in contents)
        return {path: each.hexdigest() for path, each in zip(self.paths, hashes, strict=True)}

    def close(self) -> None:  # noqa: B027
        """Release what reading took."""

    def read(self, path: str) -> bytes | None:
        (data,) = self.read_many([path])
        return data


def decode(data: bytes) -> str | None:
    """None for a binary file."""
    return None if "\0" in (text := decoded(data)) else text


class DiskTree(Tree):
    def __init__(self, top: Path, folders: Iterable[Path] = ()) -> None:
        self._top = top
        self.paths = []
        prefixes = [f"{each.relative_to(top).as_posix()}/".removeprefix("./") for each in folders] or [""]
        for prefix in prefixes:
            with contextlib.suppress(OSError), os.scandir(f"{top}/{prefix}") as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        if _wanted(folder := f"{prefix}{entry.name}/"):
                            prefixes.append(folder)
                    elif entry.name.endswith(_SUFFIXES):
                        self.paths.append(prefix + entry.name)
        self.paths.sort()

    def read_many(self, paths: Sequence[str]) -> Iterator[bytes | None]:
        for path in paths:
            file, data = self._top / path, None
            with contextlib.suppress(InputError, OSError):
                about = file.stat()
                if stat.S_ISREG(about.st_mode):
                    data = read_bytes(file, min(about.st_size, FILE_LIMIT))  # a read allocates its limit
            yield data


def _git_command(repository: Path, *words: str) -> list[str]:
    # A repository's own settings must not start a program or a download.
    return ["git", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "-C", str(repository), *words]


def git(repository: Path, *words: str, none_found: int = 0) -> str:
    """`none_found` is an exit status that is no failure."""
    return os.fsdecode(git_bytes(repository, *words, none_found=none_found))


def git_bytes(repository: Path, *words: str, none_found: int = 0) -> bytes:
    try:
        done = subprocess.run(_git_command(repository, *words), capture_output=True, check=False)
    except OSError as error:
        raise UnsupportedError(f"--rev and --since need git: {error.strerror}") from None
    if done.returncode not in (0, none_found):
        reason = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        raise InputError(f"git cannot read {repository}: {reason}")
    return done.stdout


def is_bare(folder: Path) -> bool:
    return (folder / "HEAD").is_file() and (folder / "objects").is_dir()


def is_unborn(repository: Path) -> bool:
    """It has no commit yet."""
    return not git(repository, "rev-list", "--max-count=1", "--all")


class GitTree(Tree):
    _BATCH = 64  # requests that fit a pipe's buffer, so that writing them never blocks

    def __init__(self, top: Path, revision: str) -> None:
        git(top, "rev-parse", "--git-dir")
        try:
            commit = git(top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}").strip()
        except (InputError, ValueError):
            raise InputError(f"{revision!r} is not a commit of {top}") from None
        rows = [row.partition("\t") for row in git(top, "ls-tree", "-r", "-z", commit).split("\0")]
        self._blobs = {path: about.rpartition(" ")[2] for about, _, path in rows if " blob " in about}
        self.paths = sorted(
            path for path in self._blobs if path.endswith(_SUFFIXES) and _wanted(path[: path.rfind("/") + 1])
        )
        self._reader = subprocess.Popen(
            _git_command(top, "cat-file", "--batch"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        links = {path for about, _, path in rows if about.startswith(_LINK_MODE)}
        self._blobs |= {path: self._linked_blob(path, links) for path in links.intersection(self.paths)}

    def _linked_blob(self, path: str, links: Collection[str]) -> str:
        for _ in range(_MOST_LINKS):
            target = os.fsdecode(self.read(path) or b"")
            path = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
            if path not in links:
                return self._blobs.get(path, _NO_BLOB)
        return _NO_BLOB

    def read_many(self, paths: Sequence[str]) -> Iterator[bytes | None]:
        assert self._reader.stdin
        for start in range(0, len(paths), self._BATCH):
            batch = paths[start : start + self._BATCH]
            self._reader.stdin.write("".join(f"{self._blobs[path]}\n" for path in batch).encode())
            self._reader.stdin.flush()
            yield from [self._reply(path) for path in batch]

    def digests(self) -> dict[str, str]:
        return {path: self._blobs[path] for path in self.paths}

    def _reply(self, path: str) -> bytes | None:
        assert self._reader.stdout
        header = self._reader.stdout.readline().split()
        if not header:
            raise InputError(f"git stopped while reading {path}; is the clone complete?")
        if len(header) < 3:
            return None
        size = int(header[2])
        if size <= FILE_LIMIT:
            return self._reader.stdout.read(size + 1)[:-1]
        for start in range(0, size + 1, FILE_LIMIT):
            self._reader.stdout.read(min(FILE_LIMIT, size + 1 - start))
        return None

    def close(self) -> None:
        self._reader.communicate()


def _has_side(folder: Path) -> bool:
    return any(os.path.isdir(folder / side) for side in SIDES)  # noqa: PTH112 (it does not raise)


def _is_top(folder: Path) -> bool:
    return any((folder / name).exists() for name in (".git", "build.sh", "HEAD"))


def top_of(root: Path) -> Path:
    """The tree that `root` lies in, since operators borrow from each other."""
    nearby = [root, *root.parents][: _MOST_LEVELS_UP + 1]
    marked = (each for each in nearby if (each / ".git").exists() or (_is_top(each) and not _has_side(each)))
    return next(marked, nearby[:3][-1] if _has_side(root) else root)


def open_tree(root: Path, revision: str | None) -> Tree:
    top = top_of(root)
    if revision is not None:
        return GitTree(top, revision)
    if top == root or _is_top(top):
        return DiskTree(top)
    # Nothing says that this is a tree, so only what looks like a neighbouring operator is listed.
    return DiskTree(top, {root, *filter(_has_side, top.glob("*/*"))})
