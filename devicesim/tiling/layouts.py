"""Two layouts of the same bytes, side by side."""

from dataclasses import dataclass
from itertools import zip_longest

from ..dtypes import DataType
from .structs import StructField, TilingStruct

_CONTEXT_ROWS = 2
_MOST_ROWS = 16


@dataclass(frozen=True)
class LayoutDifference:
    """`row` is the first field, counted through nested structs, that a reader with `other` gets wrong."""

    one: TilingStruct
    other: TilingStruct
    row: int

    @property
    def summary(self) -> str:
        written, read = ([*each.leaves(), None][self.row] for each in (self.one, self.other))
        if read is None or written is None:
            last = written or read
            assert last is not None
            return f"from byte {last.offset} on: {last.name} and the rest are never {'read' if written else 'written'}"
        return f"from byte {min(written.offset, read.offset)} on, where {_named(read)} gets {_named(written)}"

    def table(self, headings: tuple[str, str], whole: bool = False) -> list[str]:
        """The fields around the first shifted one, or with `whole` all of them."""
        pairs = list(zip_longest(self.one.leaves(), self.other.leaves()))
        first = 0 if whole else max(0, self.row - _CONTEXT_ROWS)
        shown = pairs if whole else pairs[first : first + _MOST_ROWS]
        rows = [(f"{headings[0]}: {self.one}", f"{headings[1]}: {self.other}")]
        rows += [(_cell(left), _cell(right)) for left, right in shown]
        width = max(len(left) for left, _ in rows)
        marks = [
            "  <- first shifted field" if index == self.row else "" for index in range(first - 1, first + len(shown))
        ]
        lines = [f"{left:{width}}  | {right}{mark}".rstrip() for (left, right), mark in zip(rows, marks, strict=True)]
        rest = len(pairs) - first - len(shown)
        return lines + [f"and {rest} more fields"] * (rest > 0)


def _is_float(field: StructField) -> bool:
    return isinstance(field.type, DataType) and not field.type.integral


def _type_of(field: StructField) -> str:
    return f"{field.type}" + ("" if field.length is None else f"[{field.length}]")


def _named(field: StructField) -> str:
    return f"{field.name} ({_type_of(field)})"


def _cell(field: StructField | None) -> str:
    return "" if field is None else f"{field.offset:>4} {_type_of(field)} {field.name}"


def layout_difference(one: TilingStruct, other: TilingStruct) -> LayoutDifference | None:
    """None if `other` reads what `one` wrote. A field that only has another name is no difference."""
    places = [{leaf.name: leaf.offset for leaf in each.leaves()} for each in (one, other)]
    for row, (written, read) in enumerate(zip_longest(one.leaves(), other.leaves())):
        if written is None or read is None:
            return LayoutDifference(one, other, row)
        moved = written.name != read.name and (written.name in places[1] or read.name in places[0])
        alike = (written.offset, written.size, written.type.size) == (read.offset, read.size, read.type.size)
        if moved or not alike or _is_float(written) != _is_float(read):
            return LayoutDifference(one, other, row)
    return None
