"""The unit of a sweep: one case on one chip, as plain data, and what a worker does with it."""

import contextlib
import functools
import io
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ..cases.case import Case
from ..cases.native_file import read_row
from ..chips import Chip
from ..errors import DevicesimError, InputError, InterruptError, MachineError, StoppedError, UnsupportedError
from ..findings import Kind
from ..host.device import MAX_STREAMS
from ..host.result import Result, Status
from ..host.source_lines import remember_source
from ..limits import time_limit
from ..operators.crashes import NotBuiltError, is_crash, is_rejection
from ..operators.definition import Operator
from ..operators.invocation import checked_tiling
from ..operators.registry import installed_operator, load_operator
from ..operators.runs import RunOptions, attempt
from ..operators.translation import outputs_amiss
from ..report import as_json
from ..report.as_json import Document
from .settings import SweepSettings
from .validity import Doubts, seems_valid
from .weighing import own_guesses, weighed

CASE_KEYS = ("inputs", "outputs", "attributes", "platform", "precision", "in_place")  # a translated row has more
# Inputs as float64 for the reference, its temporaries, and the outputs with their shadows; and a core's own memories.
_BYTES_AN_ELEMENT = 64
_BYTES_A_CASE = 128 << 20
_OPTION_ADVICE = re.compile(r", as in --(input|attr) [^\s;]+")  # which is of no use for a file's row
_DIRECTORIES_KEPT = 3  # each holds its builds
# A case that the sweep chose for a compiled operator gets a part of that operator's budget.
_PARTS, _LEAST_PART = 10, 4.0
_PARTS_IF_SMALL = 2.5  # then it is slow only if it loops for ever, and that takes a while to prove
SMALL = 4096  # elements


class Step(StrEnum):
    CASE = "case"
    AUDIT = "audit"  # of one operator's source
    SURVEY = "survey"  # it finds an operator's cases for one chip, and they take its place


class Job(NamedTuple):
    """Jobs go through the results file and to the workers as JSON."""

    name: str
    source: str  # the file and row, or why a boundary search chose it
    operator: str  # a name, or the path of a file
    case: Document  # in the native format
    soc: str
    seed: int = 0
    streams: int = 1
    elements: int = 0  # of its largest input
    derived: bool = False  # by a boundary search
    notes: tuple[str, ...] = ()
    rank: int = 0  # among derived jobs: the lower, the more telling
    step: str = Step.CASE
    guesses: tuple[str, ...] = ()  # why a case that was found or derived may be invalid
    build: str = ""  # equal for an operator's cases that one compiled kernel runs
    witnesses: tuple[Document, ...] = ()  # plainer cases that rest on the same guesses
    deterministic: bool = False  # the operator is asked for that mode

    @property
    def memory(self) -> int:
        return _BYTES_A_CASE + _BYTES_AN_ELEMENT * self.elements * self.streams * min(
            3, len(self.case.get("inputs", ()))
        )


class Planned(NamedTuple):
    job: Job
    result: Document | None = None


@dataclass(frozen=True)
class Context:
    """What all jobs of a sweep share. A worker gets it once, by value."""

    settings: SweepSettings
    chips: Mapping[str, Chip]
    options: RunOptions
    share: float  # seconds of budget for an operator
    own_operators: Mapping[str, Operator] = field(default_factory=dict)  # those from files, by path
    sources: Mapping[str, str] = field(default_factory=dict)  # the text of those files
    directories: tuple[str, ...] = ()  # of the operators in C++


def without_run(job: Job, status: Status, message: str, aborted: bool = False) -> Document:
    """The result of a job that was not run, or whose run did not end."""
    document = as_json.result(Result(chip=job.soc, engine="local")) | {"status": status, "message": message}
    return labelled(job, document | ({"aborted": True} if aborted else {}))


def labelled(job: Job, result: Document) -> Document:
    labels = {
        "name": job.name,
        "operator": job.operator,
        "source": job.source,
        "seed": job.seed,
        "streams": job.streams,
        **({"audit": True} if job.step == Step.AUDIT else {}),
    }
    result = {key: value for key, value in result.items() if key != "timeline"}
    return {**labels, **result, **labels, "notes": [*job.notes, *result["notes"]]}


class JobRunner:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.time_limit = context.settings.time_limit
        self._operators: dict[str, Operator] = {}
        self._witnessed: dict[str, bool] = {}
        for file, text in context.sources.items():
            # Comments that silence findings are read from here, and this machine may not have the file.
            remember_source(file, text)

    def operator(self, reference: str) -> Operator:
        if reference not in self._operators:
            settings, correct = self._context.settings, self._context.own_operators.get(reference)
            if correct is None and Path(reference).is_absolute():
                loaded = [each for each in self._operators if each not in self._context.own_operators]
                for each in loaded[: 1 - _DIRECTORIES_KEPT]:
                    del self._operators[each]
                self._witnessed.clear()
                correct = load_operator(reference, **settings.directory)
            self._operators[reference] = (correct or installed_operator(reference)).with_variant(settings.variant)
        return self._operators[reference]

    def chip(self, job: Job) -> Chip:
        return self._context.chips[job.soc]

    def bind(self, job: Job) -> tuple[Operator, Case, Chip]:
        operator = self.operator(job.operator)
        if job.deterministic and operator.front_end:
            operator = operator.front_end.in_deterministic_mode(operator) or operator
        try:
            case, chip = operator.resolve(read_row(job.name, job.case, {}), self.chip(job))
        except InputError as error:
            # An API casts and broadcasts, so a dtype or a shape that its operator does not take is nobody's mistake.
            asked = "api" in job.case and "own" not in job.case
            raise UnsupportedError(str(error)) if asked and is_rejection(error) else error from None
        checked_tiling(operator, case, chip)
        return operator, case, chip

    def run(self, job: Job) -> Document:
        """Always a result. A launch that could deadlock on more streams is run on that many too."""
        part = max(_LEAST_PART, self._context.share / _PARTS) if job.build else math.inf
        part *= _PARTS_IF_SMALL if job.elements <= SMALL else 1
        try:
            # The kernel gets one part. The reference, and other runs that test a doubt, get as much again.
            with time_limit(min(self.time_limit, 2 * part)), contextlib.redirect_stdout(io.StringIO()):
                return self._run(job, part)
            return _cut_short(job) if 2 * part < self.time_limit else out_of_time(job, self.time_limit)
        except MemoryError:
            return without_run(job, Status.UNSUPPORTED, "the worker ran out of memory", aborted=True)
        except DevicesimError as error:
            return self.refused(job, error)

    def refused(self, job: Job, error: DevicesimError) -> Document:
        return self._document(job, Result(chip=job.soc, engine="local", refusal=error))

    def _document(self, job: Job, result: Result) -> Document:
        error = result.refusal
        if isinstance(error, InterruptError):
            raise KeyboardInterrupt
        # A finding's own command would lack the data ranges; the sweep writes a case file and a command for it.
        findings = tuple(replace(finding, again="") for finding in result.findings)
        document = labelled(job, as_json.result(replace(result, findings=findings)))
        if isinstance(error, MachineError):
            document |= {"aborted": True, "machine_fault": True}
        elif isinstance(error, InputError) and is_crash(error):
            document["crashed"] = True
        elif isinstance(error, InputError) and job.step == Step.CASE:
            document["message"] = f"{job.source}: {_OPTION_ADVICE.sub('', str(error))}"
        return document | ({"operator": known.name} if (known := self._operators.get(job.operator)) else {})

    def _run(self, job: Job, seconds: float) -> Document:
        try:
            operator, case, chip = self.bind(job)
        except InputError as error:
            if job.guesses and is_crash(error):
                return without_run(job, Status.SKIPPED, f"{error}, on a case that may be invalid: {job.guesses[0]}")
            if not (job.case.get("own") and is_rejection(error)):
                raise
            # Nobody asked for it, and a test may be for another chip.
            return without_run(job, Status.SKIPPED, _OPTION_ADVICE.sub("", str(error)))
        largest = max((tensor.size for tensor in (*case.inputs.values(), *case.outputs.values())), default=0)
        if largest > self._context.settings.max_elements:
            return too_large(job, largest, self._context.settings.max_elements)
        job = job._replace(notes=(*job.notes, *outputs_amiss(job.case, operator, case)))
        options: RunOptions = {**self._context.options, "soc": chip, "seed": job.seed, "engine": "local"}
        options["streams"] = job.streams
        try:
            result = attempt(operator, case, options, seconds)
        except InputError as error:
            if not job.guesses or isinstance(error, NotBuiltError):
                raise
            return without_run(job, Status.SKIPPED, f"{error}, on a case that may be invalid: {job.guesses[0]}")
        if isinstance(result.refusal, StoppedError):
            # Only a run that ends can show whether its other findings do harm.
            if not (sure := tuple(e for e in result.errors if e.kind is Kind.OUT_OF_BOUNDS and not e.doubtful)):
                return _cut_short(job)
            notes = (*result.notes, f"{result.refusal}, and had not ended")
            result = replace(result, findings=sure, refusal=None, notes=notes)
        if not result.errors and job.streams < (streams := _streams_to_hang(result)) <= MAX_STREAMS:
            options["streams"] = streams
            with contextlib.suppress(InputError, UnsupportedError):  # so many copies may not fit in memory
                crowded = attempt(operator, case, options)
                if crowded.errors or isinstance(crowded.refusal, InterruptError):
                    result, job = crowded, job._replace(streams=streams)
        if operator.front_end and (job.derived or job.case.get("own")):
            guesses = job.guesses if job.derived else own_guesses(operator, case, job.guesses)
            options["streams"] = job.streams
            doubts = Doubts(guesses, functools.partial(self._is_borne_out, job, options))
            result = weighed(operator, case, options, doubts, result)
        return self._document(job, result)

    def _is_borne_out(self, job: Job, options: RunOptions) -> bool:
        """Whether one of the job's witnesses shows its guesses to be right. Many jobs have the same ones."""
        for row in job.witnesses:
            if (label := repr((job.operator, job.soc, job.deterministic, row))) not in self._witnessed:
                self._witnessed[label] = False
                with contextlib.suppress(InputError, UnsupportedError):
                    operator, case, chip = self.bind(job._replace(case=row))
                    self._witnessed[label] = seems_valid(
                        attempt(operator, case, {**options, "soc": chip, "streams": 1})
                    )
            if self._witnessed[label]:
                return True
        return False


def _cut_short(job: Job) -> Document:
    message = "it took too much of the budget; --resume with a larger one runs it"
    return without_run(job, Status.SKIPPED, message) | {"cut_short": True}


def _streams_to_hang(result: Result) -> int:
    return max((each.streams for each in result.findings), default=0)


def largest_input(case: Document) -> int:
    return max((math.prod(each["shape"]) for each in case["inputs"]), default=0)


def too_large(job: Job, elements: int, limit: int) -> Document:
    return without_run(job, Status.SKIPPED, f"it has a tensor of {elements} elements, and --max-elements is {limit}")


def out_of_time(job: Job, limit: float) -> Document:
    return without_run(job, Status.UNSUPPORTED, f"it was stopped at the time limit of {limit:g} s", aborted=True)
