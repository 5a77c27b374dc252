"""The cases that an operator's own directory states: in tests/st, in its unit tests and in its examples."""

import contextlib
from typing import NamedTuple

from ..cases.case import Case
from ..cases.native_file import Document
from ..chips import Chip
from ..errors import DevicesimError, InputError, UnsupportedError
from .definition import Operator
from .invocation import make_inputs
from .translation import is_for_chip, translate


class OwnCase(NamedTuple):
    name: str
    source: str  # its file, from the operator's directory, and its place there
    case: Document  # in the native format, with the outputs that it states; empty if it has a refusal
    notes: tuple[str, ...] = ()
    refusal: DevicesimError | None = None  # why it cannot be run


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
                    repr(document), OwnCase(case.name, case.place, document | {"own": True}, (*case.notes, *notes))
                )
        except DevicesimError as error:
            found[case.place] = OwnCase(case.name, case.place, {}, refusal=error)
    return list(found.values())


def objection(operator: Operator, case: Case, chip: Chip, seed: int) -> str:
    """Why the operator's own golden takes the case for invalid, if it does. A kernel need not survive such a case."""
    if operator.front_end:
        with contextlib.suppress(InputError, UnsupportedError):
            expected = operator.front_end.expected(case, make_inputs(operator, case, seed, chip), chip)
            return expected.why_not * expected.objects
    return ""
