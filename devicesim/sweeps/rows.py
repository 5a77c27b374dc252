"""From the rows of a case file to jobs. A row that need not be run gets its result here."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from ..cases.atk import read_atk
from ..cases.foreign import ForeignCase
from ..cases.native_file import FILE_LIMIT, case_file_of, parse_json
from ..cases.ttk import read_ttk
from ..chips import Chip
from ..errors import DevicesimError, InputError, UnsupportedError
from ..files import read_text
from ..host.result import Status
from ..operators.definition import Operator
from ..operators.translation import is_for_chip, translate
from .jobs import CASE_KEYS, Job, Planned, largest_input, too_large, without_run
from .settings import SweepSettings


class Rows:
    def __init__(self, settings: SweepSettings, chips: Mapping[str, Chip], named: Callable[[str], Operator]) -> None:
        self._settings = settings
        self.chips = chips
        self.operator_named = named

    def _variations(self, job: Job) -> Iterator[Job]:
        for soc, seed in itertools.product(self.chips, self._settings.seeds):
            yield job._replace(soc=soc, seed=seed, streams=self._settings.streams)

    def of_file(self, path: Path, shown: str) -> Iterator[Planned]:
        rows = 0
        try:
            for planned in self._read(path, shown):
                rows += 1
                yield planned
            if not rows:
                raise InputError(f"{shown} has no cases")
        except InputError as error:
            job = next(self._variations(Job(shown, shown, "", {}, "")))
            yield Planned(job, without_run(job, Status.INVALID, str(error).replace(str(path), shown)))

    def _read(self, path: Path, shown: str) -> Iterator[Planned]:
        text = read_text(path, FILE_LIMIT)
        if path.suffix.lower() != ".json" and not text.lstrip().startswith(("[", "{")):
            foreign = read_ttk(text, path)
        elif isinstance(document := parse_json(text, path), list) or (
            isinstance(document, dict) and "aclnn_name" in document
        ):
            foreign = read_atk(document if isinstance(document, list) else [document], path)
        else:
            file = case_file_of(document, Path(shown))
            for number, (row, entry) in enumerate(zip(file.rows, document["cases"], strict=True), 1):
                for job in self._variations(Job(row.name, f"{shown}, case {number}", file.operator, entry, "")):
                    yield self._native(job._replace(notes=file.notes), row.problem)
            return
        for case in foreign:
            for job in self._variations(Job(case.name, f"{shown}, {case.place}", case.operator or case.api, {}, "")):
                yield self._foreign(job._replace(notes=case.notes), case)

    def _native(self, job: Job, problem: InputError | None) -> Planned:
        if problem:
            return Planned(job._replace(case={}), without_run(job, Status.INVALID, str(problem)))
        job = job._replace(case={key: value for key, value in job.case.items() if key in CASE_KEYS})
        try:
            return checked(job._replace(operator=self.operator_named(job.operator).words[0]), self._settings)
        except DevicesimError as error:
            return Planned(job, without_run(job, Status.UNSUPPORTED, str(error)))

    def _foreign(self, job: Job, case: ForeignCase) -> Planned:
        if case.problem:
            return Planned(job, without_run(job, Status.INVALID, f"{job.source}, {case.problem}"))
        if not case.enabled:
            return Planned(job, without_run(job, Status.SKIPPED, "it is disabled"))
        try:
            if not is_for_chip(case, self.chips[job.soc]):
                return Planned(job, without_run(job, Status.SKIPPED, f"its soc_series leaves out {job.soc}"))
            operator, native, notes = translate(case, self.operator_named)
        except InputError as error:
            return Planned(job, without_run(job, Status.INVALID, f"{job.source}, {error}"))
        except UnsupportedError as error:
            return Planned(job, without_run(job, Status.UNSUPPORTED, str(error)))
        return checked(
            job._replace(operator=operator.words[0], case=native, notes=(*job.notes, *notes)), self._settings
        )


def checked(job: Job, settings: SweepSettings) -> Planned:
    case = job.case
    if settings.rule:
        case = case | {"precision": {**(case.get("precision") or {}), "rule": settings.rule}}
    job = job._replace(case=case, elements=largest_input(case))
    return Planned(
        job, too_large(job, job.elements, settings.max_elements) if job.elements > settings.max_elements else None
    )
