"""The cases that a user has picked, one that is typed or those of a file, and tiling or running each of them."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..cases.case import Case
from ..cases.native_file import Row, read_case_file, read_row
from ..chips import Chip
from ..errors import DevicesimError, InputError, InterruptError
from ..host.result import Result
from ..tiling import Tiling
from .crashes import is_rejection
from .definition import Operator
from .invocation import checked_tiling, require_chip, tile
from .own_cases import OwnCase, own_cases
from .registry import installed_operator, load_operator, same_operator
from .runs import RunOptions, attempt
from .saving import require_savable

Run = Callable[[Operator, Case, RunOptions], Result]

_MOST_TRIED = 64


@dataclass(frozen=True)
class Selection:
    """A bad case raises `InputError` if it was typed. In a file it gets a refusal, and the other rows go on."""

    operator: Operator
    rows: tuple[Row, ...]
    chip: Chip  # a row may change its figures
    from_file: bool = False
    notes: tuple[str, ...] = ()
    own: OwnCase | None = None  # if the user gave no case

    def tilings(self) -> list[Tiling]:
        return [self._tile(row) for row in self.rows]

    def results(self, options: RunOptions, run: Run = attempt) -> Iterator[Result]:
        """Without their outputs, so that many cases take no more memory than one. After Ctrl-C the rest are skipped."""
        if self.from_file and (folder := options.get("save_outputs")):
            for number in range(1, len(self.rows) + 1):
                require_savable(Path(folder, str(number)), self.operator)
        interrupted = False
        for number, row in enumerate(self.rows, 1):
            result = Result(engine=options.get("engine", ""), refusal=InterruptError(), name=row.name)
            with contextlib.suppress(KeyboardInterrupt):
                result = result if interrupted else replace(self._run(number, row, options.copy(), run), outputs={})
            interrupted = isinstance(result.refusal, InterruptError)
            yield result

    def _tile(self, row: Row) -> Tiling:
        try:
            return tile(self.operator, *self.operator.resolve(row, self.chip))
        except InputError as error:
            if not self.from_file:
                raise
            return Tiling(failure=str(error))

    def _run(self, number: int, row: Row, options: RunOptions, run: Run) -> Result:
        if self.from_file and (folder := options.get("save_outputs")):
            # A name from a file is no safe folder name, so cases are saved by number.
            options["save_outputs"] = Path(folder, str(number))
        try:
            case, options["soc"] = self.operator.resolve(row, self.chip)
            return run(self.operator, case, options)
        except DevicesimError as error:
            if not self.from_file:
                raise
            return Result(engine=options.get("engine", ""), refusal=error.with_traceback(None), name=row.name)


def _first_own_case(operator: Operator, attributes: Mapping[str, Any], chip: Chip) -> Selection | None:
    """The first that the operator takes on this chip, with these attributes in place of its own."""
    if operator.front_end:
        require_chip(operator, chip)
    cases, rejections = [each for each in own_cases(operator, chip) if not each.refusal], []
    for each in cases[:_MOST_TRIED]:
        try:
            row = read_row(each.name, each.case, {})
            row = replace(row, attributes={**row.attributes, **attributes})
            checked_tiling(operator, *operator.resolve(row, chip))
        except InputError as error:
            if not is_rejection(error):
                raise
            rejections.append(f"{each.source}: {error}")
        else:
            more = f"; `devicesim sweep` runs all {len(cases)} of its cases" if cases[1:] else ""
            notes = (f"the case is that of {each.source}{more}", *each.notes)
            return Selection(operator, (row,), chip, notes=notes, own=each)
    if rejections:
        raise InputError(f"{operator.name} takes none of its own cases here, so give one with --input; {rejections[0]}")
    return None


def select(
    op: str | None, typed: Row, cases: str | None, variant: str | None, chip: Chip, directory: Mapping[str, Any]
) -> Selection:
    """The case that was `typed`, or those of the file `cases`. `directory` has keywords for `load_operator`."""
    if cases is None:
        if op is None:
            raise InputError("name an operator (`devicesim ops` lists them), or give --cases FILE")
        operator = load_operator(op, variant, **directory)
        own = None if typed.inputs else _first_own_case(operator, typed.attributes, chip)
        return own or Selection(operator, (typed,), chip)
    if typed.inputs or typed.attributes:
        raise InputError("--cases gives the inputs and attributes, so --input and --attr cannot go with it")
    if directory and not op:
        raise InputError("name the directory of the C++ operator that these options are for")
    file = read_case_file(Path(cases))
    # A data file names an installed operator. Code is loaded only from a path that the user typed.
    operator = (
        load_operator(op, variant, **directory) if op else installed_operator(file.operator).with_variant(variant)
    )
    if not same_operator(operator, file.operator):
        raise InputError(f"{cases} holds cases of {file.operator}, not of {operator.name}")
    return Selection(operator, file.rows, chip, from_file=True, notes=tuple(f"{cases}: {each}" for each in file.notes))
