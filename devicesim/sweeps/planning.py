"""From a sweep's targets to its jobs. A row that need not be run gets its result here."""

import contextlib
import glob
import itertools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, cast

from ..cases.atk import read_atk
from ..cases.foreign import ForeignCase
from ..cases.native_file import FILE_LIMIT, case_file_of, parse_json
from ..cases.ttk import read_ttk
from ..chips import chip_from_fields
from ..dependencies import Aspect, Dependencies, Fact
from ..errors import DevicesimError, InputError, UnsupportedError, plain_name
from ..files import decoded, read_bytes, read_text
from ..host.result import Status
from ..limits import time_limit
from ..operators.definition import Operator, option_flag
from ..operators.registry import installed_names, installed_operator, installed_operators, is_directory, load_operator
from ..operators.runs import RunOptions
from ..operators.translation import is_for_chip, translate
from ..report.as_json import Document
from ..report.formats import is_our_report
from .boundaries import boundary_cases
from .jobs import CASE_KEYS, Context, Job, largest_input, out_of_time, too_large, without_run
from .settings import DEFAULT_BUDGET, SweepSettings

_SLOWER_IN_CPP = 8  # there each tiling starts two processes
_CASE_SUFFIXES = (".csv", ".tsv", ".json")
_MAY_HOLD_CASES = (".txt", ".xlsx", ".xls", ".ods", ".yaml", ".yml", ".jsonl")
# Whatever the limit for a case: loading an operator may import torch, and a first call a smaller library.
_LOADING_SECONDS, _LEAST_PATIENCE = 15.0, 2.0


class Planned(NamedTuple):
    job: Job
    result: Document | None = None


def _names_operator(target: str, path: Path) -> bool:
    """A folder of that name comes first, since upstream keeps an operator's cases in one."""
    return target.isidentifier() and not path.exists()


class Plan:
    """Making one checks the targets and loads the operators. Files are read one at a time, as the jobs are taken."""

    def __init__(self, settings: SweepSettings, with_files: bool = True) -> None:
        self._settings = settings
        self._folder = Path(settings.folder)
        self.chips = {name: chip_from_fields(fields, name) for name, fields in settings.chips.items()}
        self.files: dict[Path, str] = {}  # and how to show each
        self.operators: dict[str, Operator] = {}  # those whose boundaries are searched, by reference
        self.passed_over: list[str] = []  # the other files of swept folders
        self._has_files = False
        for target in settings.targets:
            path = self._folder / target
            if target == "all":
                self.operators |= {each.name: each for each in installed_operators() if self._runs_on_the_chips(each)}
            elif is_directory(path) or path.suffix == ".py" or _names_operator(target, path):
                operator = self._load(target, path)
                self.operators[operator.words[0]] = operator
            else:
                self._has_files = True
                with contextlib.nullcontext() if with_files else contextlib.suppress(InputError):
                    self._add_files(target)
        if settings.directory and not any(each.front_end for each in self.operators.values()):
            raise InputError(f"{option_flag(next(iter(settings.directory)))} needs a C++ operator's directory")
        for operator in self.operators.values():
            operator.with_variant(settings.variant)
        self.named = dict(self.operators)  # the sweep says nothing of one of these that no case runs
        self._by_name = {plain_name(each.name): each for each in self.operators.values()}
        self.own = {reference: each for reference, each in self.operators.items() if Path(reference).is_absolute()}
        if self._has_files:  # then an operator's file is there for their rows
            self.operators = {
                reference: each for reference, each in self.operators.items() if reference not in self.own
            }
        self._installed = {plain_name(name) for name in installed_names()}

    def _load(self, target: str, path: Path) -> Operator:
        with time_limit(max(self._settings.time_limit, _LOADING_SECONDS)):
            if is_directory(path):
                given = self._settings.directory  # a sweep may be resumed from another folder
                files = {name: str(self._folder / given[name]) for name in ("golden", "make_inputs") if name in given}
                return load_operator(path, **(dict(given) | files))
            return load_operator(path) if path.suffix == ".py" else installed_operator(target)
        raise UnsupportedError(f"loading {target} was stopped at the time limit")

    def case_files(self) -> Dependencies:
        """What the jobs rest on: these files, and those of the chips."""
        paths = [*self.files, *(self._folder / soc for soc in self.chips)]
        readable = (path for path in paths if path.is_file() and path.stat().st_size <= FILE_LIMIT)
        return Dependencies({(fact := Fact(Aspect.CONTENT, str(path.resolve()))): fact.now() for path in readable})

    @property
    def budget(self) -> float | None:
        return self._settings.budget or (DEFAULT_BUDGET if self.operators and not self._has_files else None)

    def context(self) -> Context:
        settings = self._settings
        own = self.own
        files = [file for each in own.values() if each.source for file in each.source.files]
        sources = {str(file): decoded(read_bytes(Path(file), FILE_LIMIT)) for file in files}
        return Context(
            self.chips,
            settings.variant,
            settings.max_elements,
            settings.time_limit,
            cast("RunOptions", settings.options),
            own,
            sources,
        )

    def jobs(self) -> Iterator[Planned]:
        for path, shown in self.files.items():
            yield from self._jobs_of_file(path, shown)
        settings = self._settings
        searches = list(itertools.product(self.operators.items(), self.chips.items()))
        share = (settings.budget or DEFAULT_BUDGET) / max(1, len(searches))
        patience = max(min(settings.time_limit, share), _LEAST_PATIENCE)
        for (reference, operator), (soc, chip) in searches:
            seconds = share / (_SLOWER_IN_CPP if operator.front_end else 1)
            try:
                swept = operator.with_variant(settings.variant)
                found = boundary_cases(swept, chip, settings.max_elements, seconds, len(settings.seeds), patience)
            except InputError as error:
                job = Job(operator.name, "boundary search", reference, {}, soc)
                yield Planned(job, without_run(job, Status.INVALID, str(error)))
                continue
            for each, seed in itertools.product(found, settings.seeds):
                streams = max(settings.streams, each.streams)
                job = Job(each.name, each.reason, reference, each.case, soc, seed, streams)
                planned = self._checked(job._replace(derived=True, rank=each.rank))
                yield planned._replace(result=out_of_time(job, each.stopped_after)) if each.stopped_after else planned

    def _runs_on_the_chips(self, operator: Operator) -> bool:
        return all(chip.architecture in operator.architectures for chip in self.chips.values())

    def _add_files(self, target: str) -> None:
        path = self._folder / target
        if path.is_dir():
            found = [each for each in sorted(path.rglob("*")) if each.is_file()]
            found = [each for each in found if not any(part.startswith(".") for part in each.relative_to(path).parts)]
        else:
            matches = [] if path.exists() else glob.glob(target, root_dir=self._folder, recursive=True)  # noqa: PTH207
            found = [each for match in sorted(matches) if (each := self._folder / match).is_file()]

        def shown(file: Path) -> str:
            return str(file) if Path(target).is_absolute() else os.path.relpath(file, self._folder)

        self.passed_over += [shown(each) for each in found if each.suffix.lower() in _MAY_HOLD_CASES]
        found = [each for each in found if each.suffix.lower() in _CASE_SUFFIXES and not is_our_report(each)]
        if not (found := [path] if path.exists() and not path.is_dir() else found):
            raise InputError(f"{target} holds no .csv or .json file" if path.is_dir() else f"there is no file {target}")
        for each in found:
            self.files.setdefault(each.resolve(), shown(each))

    def operator_named(self, name: str) -> Operator:
        key = plain_name(name.strip())
        if key not in self._by_name:
            if key not in self._installed:
                raise UnsupportedError(f"devicesim has no operator {name:.80}")
            self._by_name[key] = installed_operator(name)
        return self._by_name[key]

    def _variations(self, job: Job) -> Iterator[Job]:
        for soc, seed in itertools.product(self.chips, self._settings.seeds):
            yield job._replace(soc=soc, seed=seed, streams=self._settings.streams)

    def _jobs_of_file(self, path: Path, shown: str) -> Iterator[Planned]:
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
            return self._checked(job._replace(operator=self.operator_named(job.operator).words[0]))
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
        return self._checked(job._replace(operator=operator.words[0], case=native, notes=(*job.notes, *notes)))

    def _checked(self, job: Job) -> Planned:
        settings, case = self._settings, job.case
        if settings.rule:
            case = case | {"precision": {**(case.get("precision") or {}), "rule": settings.rule}}
        job = job._replace(case=case, elements=largest_input(case))
        return Planned(
            job, too_large(job, job.elements, settings.max_elements) if job.elements > settings.max_elements else None
        )
