"""CSV: one row per result."""

import csv
import io
import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from .formats import itemised, remarks, unchecked

_OF_RESULT = ("operator", "status", "soc", "rule", "source")
_OF_LAUNCH = ("tiling_key", "block_dim", "schedule_mode", "workspace_bytes", "estimated_cycles")


def _cell(value: object) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    text = "" if value is None else str(value).replace("\0", "\\0")
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text


def _line(cells: Iterable[object]) -> str:
    csv.writer(text := io.StringIO()).writerow(map(_cell, cells))
    return text.getvalue()


def render(document: Mapping[str, Any]) -> Iterator[str]:
    # Without the mark, Excel takes the file for the system's legacy encoding.
    yield "\ufeff" + _line(["name", *_OF_RESULT, *_OF_LAUNCH, "findings", "message", "compared"])
    for name, result in itertools.chain(itemised(document), unchecked(document)):
        findings, launch = result.get("findings", ()), next(iter(result.get("launches", ())), result)
        kinds = " ".join(dict.fromkeys(each["kind"] for each in findings))
        message = result.get("message") or "; ".join([*(each["message"] for each in findings[:1]), *remarks(result)])
        figures, compared = map(launch.get, _OF_LAUNCH), str(result.get("compared", "")).lower()
        yield _line([name, *map(result.get, _OF_RESULT), *figures, kinds, message, compared])
