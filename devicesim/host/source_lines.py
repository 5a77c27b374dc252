"""The lines that findings point at, also in files that are not UTF-8."""

import contextlib
import io
import linecache
from pathlib import Path

from ..errors import InputError
from ..files import decoded, read_bytes

_FILE_LIMIT = 16 << 20


def source_line(file: str, number: int) -> str:
    """With its line ending. Empty if there is no such line."""
    if file not in linecache.cache and Path(file).is_file():
        with contextlib.suppress(InputError):
            remember_source(file, decoded(read_bytes(Path(file), _FILE_LIMIT)))
    return linecache.getline(file, number)


def remember_source(file: str, text: str) -> None:
    # `splitlines` would also break at a form feed, which compilers do not count as a line.
    linecache.cache[file] = (len(text), None, io.StringIO(text, newline=None).readlines(), file)
