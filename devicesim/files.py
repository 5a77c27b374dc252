"""Reading the files that users give, and writing ours without losing what was there."""

import errno
import logging
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from .errors import InputError, MachineError

# After a byte-order mark, the first that fits: what editors save on Chinese and on Western systems. The last fits all.
_ENCODINGS = ["utf-8", "gb18030", "windows-1252", "latin-1"]
_WRONG_PATH = (errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EEXIST, errno.EACCES, errno.ENAMETOOLONG, errno.ELOOP)

# The library takes an empty text for a failure, and its warning would go to standard error.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def decoded(data: bytes) -> str:
    """The text of a user's file, with plain line endings."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        from bs4 import UnicodeDammit  # which takes longer to import than a small kernel takes to run

        text = UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = b"" if (too_large := os.fstat(file.fileno()).st_size > limit) else file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if too_large or len(data) > limit:
        raise InputError(f"{path} is over the limit of {limit >> 20} MiB for such a file")
    return data


def read_text(path: Path, limit: int) -> str:
    if "\0" in (text := decoded(read_bytes(path, limit))):
        raise InputError(f"{path} is not a text file; if it is UTF-16, save it with a byte-order mark")
    return text


def is_stream(path: Path) -> bool:
    """A pipe or a terminal: it is written to, and holds nothing that could be lost."""
    return path.is_fifo() or path.is_char_device()


def require_writable(path: Path) -> None:
    """Refuse a path that cannot become a file, before the work whose result it is to hold."""
    try:
        if is_stream(path):
            return
        nearest = next(each for each in Path(os.path.realpath(path)).parents if each.exists())
        code = errno.EISDIR if path.is_dir() else 0 if nearest.is_dir() else errno.ENOTDIR
    except OSError as error:
        raise cannot_write(path, error) from None
    if code := code or errno.EACCES * (not os.access(nearest, os.W_OK | os.X_OK)):
        raise InputError(f"cannot write {path}: {os.strerror(code)}")


def cannot_write(path: Path, error: OSError) -> InputError | MachineError:
    return (InputError if error.errno in _WRONG_PATH else MachineError)(f"cannot write {path}: {error.strerror}")


def write_bytes(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Replace the file in one move, so that a failure leaves the old one whole. A link to it and its mode stay."""
    file = Path(os.path.realpath(path))
    draft = file.with_name(f".devicesim-{os.urandom(8).hex()}")

    def write(target: Path) -> None:
        with target.open("wb") as opened:
            opened.writelines([data] if isinstance(data, bytes) else data)

    try:
        if is_stream(path):
            write(path)
            return
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(exist_ok=False)
        try:
            if file.exists():
                shutil.copymode(file, draft)
            write(draft)
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(path, error) from None


def same_file(one: str | Path, other: str | Path) -> bool:
    """Neither need exist."""
    return os.path.realpath(one) == os.path.realpath(other)
