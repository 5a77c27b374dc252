"""What a worker does for an operator of a tree before its cases: auditing its source, and finding those cases."""

import contextlib
import functools
import io
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from ..errors import DevicesimError, OtherChipError, UnsupportedError
from ..host.result import Result, Status
from ..host.silencing import kinds_named
from ..operators.definition import Operator
from ..report import as_json
from ..report.as_json import Document
from ..trees.files import open_tree, top_of
from ..trees.operator_folder import OperatorFolder, socs_of, text_of
from .jobs import Context, Job, JobRunner, Planned, labelled, without_run
from .operator_jobs import operator_jobs

if TYPE_CHECKING:
    from ..audit.index import Index
    from ..native.operator.directory import Directory


def survey(runner: JobRunner, context: Context, job: Job) -> list[Planned]:
    """What takes the job's place: the jobs for one chip, or why there are none; then the survey of the next chip."""
    if (Path(job.operator) / "op_host").is_dir() and not (Path(job.operator) / "op_kernel").is_dir():
        return [_passed_over(job, f"{job.name} has no op_kernel, so its kernel is not in this tree")]
    try:
        operator = runner.operator(job.operator)
    except OtherChipError as error:
        return [_passed_over(job, str(error))]
    except DevicesimError as error:
        if not OperatorFolder.at(Path(job.operator)).definitions():
            error = UnsupportedError(str(error))  # it is built in some way that we do not know
        return [Planned(job, runner.refused(job, error))]
    if not (socs := list(_chips_of(operator, context))):
        listed = ", ".join(cast("Directory", operator.front_end).definition.socs)
        return [_passed_over(job, f"{operator.name} is defined for {listed}, and not {', '.join(context.chips)}")]
    job = job._replace(soc=job.soc or socs[0])
    following = [Planned(job._replace(soc=soc)) for soc in socs[socs.index(job.soc) + 1 :][:1]]
    chip = context.chips[job.soc]
    try:
        cast("Directory", operator.front_end).host_program(chip.architecture)
        with contextlib.redirect_stdout(io.StringIO()):
            return [*operator_jobs(operator, job.soc, chip, context.settings, context.share / len(socs)), *following]
    except DevicesimError as error:
        return [Planned(job, runner.refused(job, error)), *following]


def _passed_over(job: Job, message: str) -> Planned:
    return Planned(job, without_run(job, Status.SKIPPED, message) | {"passed_over": True})


def _chips_of(operator: Operator, context: Context) -> Iterator[str]:
    """Those of the sweep that it can run on. If the user named none, one of each architecture that it lists."""
    listed, taken = cast("Directory", operator.front_end).definition.socs, set[int]()
    for soc, chip in context.chips.items():
        if not context.settings.listed_chips:
            yield from [soc] * (chip.architecture in operator.architectures)
        elif chip.architecture not in taken and chip.architecture in operator.architectures:
            later = [each for each in context.chips.values() if each.architecture == chip.architecture]
            if socs_of(chip)[0] in listed or chip is later[-1]:
                taken.add(chip.architecture)
                yield soc


@functools.lru_cache(1)
def _index(root: Path) -> "Index":
    from ..audit.index import Index

    return Index(open_tree(root, None))


def forget_sources() -> None:
    """A later sweep in this process must see the files as they are then."""
    _index.cache_clear()


def audited(context: Context, job: Job) -> Document:
    from ..audit.run import audit_one

    folder = OperatorFolder.at(Path(job.operator)).folder
    top = top_of(folder)
    for file in OperatorFolder(folder).files:
        with contextlib.suppress(DevicesimError):
            text_of(file)  # so that the result rests on it
    index = _index(top if (top / ".git").exists() or (top / "build.sh").exists() else folder)
    ignored = kinds_named(context.options.get("ignore", ()))
    result, undecided = audit_one(index, folder.relative_to(top).as_posix(), ignored)

    def placed(result: Result, field: str) -> Document:
        findings = (
            replace(each, sites=tuple(replace(site, file=str(top / site.file)) for site in each.sites))
            for each in getattr(result, field)
        )
        return {field: [as_json.finding(each) for each in findings]}

    document = as_json.result(result) | placed(result, "findings") | placed(result, "ignored")
    open_questions = [f"{each.kind}: {each.reason}" for each in undecided]
    return labelled(job, document | {"notes": [], "soc": "", "undecided_rules": open_questions})
