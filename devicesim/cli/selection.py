"""From OP and CASE on the command line to an operator and its cases."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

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
            raise InputError(f"{flag} {item}: expected NAME={'VALUE' if flag == '--attr' else 'SHAPE'}")
        if pairs.setdefault(name.strip(), value) != value:
            raise InputError(f"{flag} {name} is given twice")
    return pairs


def take_directory_options(settings: dict[str, Any]) -> dict[str, Any]:
    """Those of `options.directory` that were given, as keywords for `load_operator`. All leave `settings`."""
    taken = {name: settings.pop(name) for name in ("golden", "make_inputs", "auto_sync")}
    taken["outputs"] = _pairs("--output", settings.pop("outputs")) or None
    return {name: value for name, value in taken.items() if value is not None}


def select(
    op: str | None,
    inputs: tuple[str, ...],
    attrs: tuple[str, ...],
    cases: str | None,
    variant: str | None,
    soc: str,
    **options: Any,
) -> list[Selected]:
    chip = load_chip(soc)
    if cases is None:
        if op is None:
            raise InputError("name an operator (`devicesim ops` lists them), or give --cases FILE")
        return [
            Selected(
                "",
                load_operator(op, variant, **options),
                Row("", _pairs("--input", inputs), _pairs("--attr", attrs)),
                chip,
            )
        ]
    if inputs or attrs:
        raise InputError("--cases gives the inputs and attributes, so --input and --attr cannot go with it")
    if options and not op:
        raise InputError("name the directory of the C++ operator that these options are for")
    file = read_case_file(Path(cases))
    # A data file names an installed operator. Code is loaded only from a path that the user typed.
    operator = load_operator(op, variant, **options) if op else installed_operator(file.operator).with_variant(variant)
    if not same_operator(operator, file.operator):
        raise InputError(f"{cases} holds cases of {file.operator}, not of {operator.name}")
    if file.ignored_keys:
        say("note", f"{cases}: ignoring the keys {', '.join(file.ignored_keys):.400}")
    return [Selected(row.name, operator, row, chip) for row in file.rows]
