"""From OP and CASE on the command line to an operator and its cases."""

from dataclasses import dataclass
from pathlib import Path

from ..cases.case import Case
from ..cases.native_file import Row, read_case_file
from ..chips import Chip, load_chip
from ..errors import InputError
from ..operators.definition import Operator
from ..operators.registry import installed_operator, load_operator, same_operator
from .output import say


@dataclass(frozen=True)
class Selected:
    name: str
    operator: Operator
    row: Row
    base_chip: Chip

    def resolve(self) -> tuple[Case, Chip]:
        """Raises `InputError` if this one case is bad."""
        return self.operator.resolve(self.row, self.base_chip)


def _pairs(flag: str, items: tuple[str, ...]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for item in items:
        name, equals, value = item.partition("=")
        if not equals:
            raise InputError(f"{flag} {item}: expected NAME={'SHAPE' if flag == '--input' else 'VALUE'}")
        if pairs.setdefault(name.strip(), value) != value:
            raise InputError(f"{flag} {name} is given twice")
    return pairs


def select(
    op: str | None, inputs: tuple[str, ...], attrs: tuple[str, ...], cases: str | None, variant: str | None, soc: str
) -> list[Selected]:
    chip = load_chip(soc)
    if cases is None:
        if op is None:
            raise InputError("name an operator (`devicesim ops` lists them), or give --cases FILE")
        return [
            Selected("", load_operator(op, variant), Row("", _pairs("--input", inputs), _pairs("--attr", attrs)), chip)
        ]
    if inputs or attrs:
        raise InputError("--cases gives the inputs and attributes, so --input and --attr cannot go with it")
    file = read_case_file(Path(cases))
    # A data file names an installed operator. Code is loaded only from a path that the user typed.
    operator = load_operator(op, variant) if op else installed_operator(file.operator).with_variant(variant)
    if not same_operator(operator, file.operator):
        raise InputError(f"{cases} holds cases of {file.operator}, not of {operator.name}")
    if file.ignored_keys:
        say("note", f"{cases}: ignoring the keys {', '.join(file.ignored_keys):.400}")
    return [Selected(row.name, operator, row, chip) for row in file.rows]
