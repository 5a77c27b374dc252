"""Reading the files that users give, and writing ours without losing what was there."""

import contextlib
import os
from pathlib import Path

from .errors import InputError

# What editors and spreadsheets save on English and Chinese systems.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]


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
    data = read_bytes(path, limit)
    text = None
    if b"\0" not in data:
        # Valid UTF-8 is UTF-8. Left to guess, the library takes some accented text for Chinese.
        with contextlib.suppress(UnicodeDecodeError):
            text = data.decode()
    if text is None:
        from charset_normalizer import from_bytes

        if (match := from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()) is None:
            raise InputError(f"{path} is not a text file")
        text = str(match)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def write_bytes(path: Path, data: bytes) -> None:
    """Replace `path` in one move, so that a failure leaves the old file whole."""
    scratch = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            scratch.write_bytes(data)
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
