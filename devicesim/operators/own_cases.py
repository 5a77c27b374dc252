"""The cases that an operator's own directory states: in tests/st, in its unit tests and in its examples."""

from typing import NamedTuple

from ..cases.native_file import Document
from ..chips import Chip
from ..errors import DevicesimError
from .definition import Operator
from .translation import is_for_chip, translate


class OwnCase(NamedTuple):
    name: str
    source: str  # its file, from the operator's directory, and its place there
    case: Document  # in the native format, with the outputs that it states; empty if it has a refusal
    notes: tuple[str, ...] = ()
    refusal: DevicesimError | None = None  # why it cannot be run
    guesses: tuple[str, ...] = ()  # why it may be invalid, though the operator accepts it


def own_cases(operator: Operator, chip: Chip) -> list[OwnCase]:
    """Those that are meant for the chip, each once, the most telling first. Nothing is compiled or run.

    So the operator's tiling may yet reject one, and its tensors may be of any size.
    """
    found: dict[str, OwnCase] = {}
    for case in operator.front_end.own_cases(chip) if operator.front_end else ():
        try:
            if is_for_chip(case, chip):
                _, document, notes = translate(case, lambda name: operator)
                found.setdefault(
                    repr(document),
                    OwnCase(
                        case.name, case.place, document | {"own": True}, (*case.notes, *notes), guesses=case.guesses
                    ),
                )
        except DevicesimError as error:
            found[case.place] = OwnCase(case.name, case.place, {}, refusal=error)
    return list(found.values())
