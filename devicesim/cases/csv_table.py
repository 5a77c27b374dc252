"""Finding the table in a CSV file as spreadsheets and people save it."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ..errors import InputError

_DELIMITERS = ",;\t|"
_TITLE_LINES = 50


@dataclass(frozen=True)
class TableRow:
    number: int  # as a spreadsheet shows it
    header: list[str]
    cells: dict[str, str]
    decimal_comma: bool  # the file is from a locale that may write 1,5 for 1.5
    problem: str = ""


def _column(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip(" \t\xa0\ufeff\u200b#'").lower())


def _lines(text: str) -> Iterator[str]:
    return (match.group() for match in re.finditer(r"[^\n]*\n|[^\n]+", text))


def _records(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=delimiter != "\t")


def read_table(text: str, path: Path, required: tuple[str, ...], free_text: str) -> Iterator[TableRow]:
    """The rows below the first line that has one of the `required` columns. `free_text` may hold unquoted commas."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    for delimiter in _DELIMITERS:
        records = enumerate(_records(text, delimiter), 1)
        for _, record in islice(records, _TITLE_LINES):
            header = [_column(cell) for cell in record]
            if len(header) > 1 and not set(required).isdisjoint(header):
                if repeated := [name for name in header if name and header.count(name) > 1]:
                    raise InputError(f"{path} has the column {repeated[0]} twice, so it is unclear which counts")
                yield from _rows(records, header, delimiter, free_text)
                return
    raise InputError(f"{path} has no header with a column {' or '.join(required)} in its first {_TITLE_LINES} lines")


def _rows(
    records: Iterator[tuple[int, list[str]]], header: list[str], delimiter: str, free_text: str
) -> Iterator[TableRow]:
    for number, record in records:
        filled = [cell for cell in record if cell.strip()]
        if (
            not filled
            or record[0].lstrip().startswith("#")
            or (_column(record[0]) == header[0] and [*map(_column, record)] == header)
        ):
            continue
        at, surplus, problem = header.index(free_text) if free_text in header else None, len(record) - len(header), ""
        if surplus > 0 and at is not None and record[at + 1].strip() and all(map(_is_whole, record[:at])):
            record[at : at + surplus + 1] = [delimiter.join(record[at : at + surplus + 1])]
        elif any(cell.strip() for cell in record[len(header) :]) or (surplus > 0 and not all(map(_is_whole, record))):
            problem = f"it has {len(record)} cells and the header {len(header)}; quote those that hold a {delimiter!r}"
        cells = {name: cell.strip() for name, cell in zip(header, record, strict=False)}
        yield TableRow(number, header, cells, delimiter != ",", problem)


def _is_whole(cell: str) -> bool:
    """Not the first part of a value that an unquoted delimiter has cut."""
    return sum(map(cell.count, "([{")) == sum(map(cell.count, ")]}"))
