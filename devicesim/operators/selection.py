"""The cases that a user has picked, one that is typed or those of a file, and tiling or running each of them."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..cases.native_file import Row, read_case_file
from ..chips import Chip
from ..errors import DevicesimError, InputError, InterruptError
from ..host.result import Result
from ..tiling import Tiling
from .definition import Operator
from .invocation import tile
from .registry import installed_operator, load_operator, same_operator
from .runs import RunOptions, attempt
from .saving import require_savable


@dataclass(frozen=True)
class Selection:
    """A bad case raises `InputError` if it was typed. In a file it gets a refusal, and the other rows go on."""

    operator: Operator
    rows: tuple[Row, ...]
    chip: Chip  # a row may change its figures
    from_file: bool = False
    notes: tuple[str, ...] = ()

    def tilings(self) -> list[Tiling]:
        return [self._tile(row) for row in self.rows]

    def results(self, options: RunOptions) -> Iterator[Result]:
        """Without their outputs, so that many cases take no more memory than one. After Ctrl-C the rest are skipped."""
        if self.from_file and (folder := options.get("save_outputs")):
            for number in range(1, len(self.rows) + 1):
                require_savable(Path(folder, str(number)), self.operator)
        interrupted = False
        for number, row in enumerate(self.rows, 1):
            result = Result(engine=options.get("engine", ""), refusal=InterruptError(), name=row.name)
            with contextlib.suppress(KeyboardInterrupt):
                result = result if interrupted else replace(self._run(number, row, options.copy()), outputs={})
            interrupted = isinstance(result.refusal, InterruptError)
            yield result

    def _tile(self, row: Row) -> Tiling:
        try:
            return tile(self.operator, *self.operator.resolve(row, self.chip))
        except InputError as error:
            if not self.from_file:
                raise
            return Tiling(failure=str(error))

    def _run(self, number: int, row: Row, options: RunOptions) -> Result:
        if self.from_file and (folder := options.get("save_outputs")):
            # A name from a file is no safe folder name, so cases are saved by number.
            options["save_outputs"] = Path(folder, str(number))
        try:
            case, options["soc"] = self.operator.resolve(row, self.chip)
            return attempt(self.operator, case, options)
        except DevicesimError as error:
            if not self.from_file:
                raise
            return Result(engine=options.get("engine", ""), refusal=error.with_traceback(None), name=row.name)


def select(
    op: str | None, typed: Row, cases: str | None, variant: str | None, chip: Chip, directory: Mapping[str, Any]
) -> Selection:
    """The case that was `typed`, or those of the file `cases`. `directory` has keywords for `load_operator`."""
    if cases is None:
        if op is None:
            raise InputError("name an operator (`devicesim ops` lists them), or give --cases FILE")
        return Selection(load_operator(op, variant, **directory), (typed,), chip)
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
