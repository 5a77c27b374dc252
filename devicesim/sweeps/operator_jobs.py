"""The jobs of one operator on one chip: the cases that it brings, and those that the boundary search derives."""

import itertools
from collections.abc import Iterator

from ..chips import Chip
from ..errors import InputError
from ..host.result import Status
from ..operators.definition import Operator
from ..operators.own_cases import own_cases
from .boundaries import BoundarySearch
from .jobs import Job, Planned, out_of_time, without_run
from .rows import checked
from .settings import SweepSettings

_LEAST_PATIENCE = 2.0  # whatever the limit for a case: a first call may import a library


def operator_jobs(operator: Operator, soc: str, chip: Chip, settings: SweepSettings, share: float) -> Iterator[Planned]:
    """`share` is the seconds of budget for these."""
    reference, own, runnable = operator.words[0], own_cases(operator, chip), False
    patience = max(min(settings.time_limit, share), _LEAST_PATIENCE)
    search = BoundarySearch(operator, chip, settings.max_elements, share, patience, [each for each in own if each.case])
    for case, seed in itertools.product(own, settings.seeds):
        job = Job(
            case.name,
            case.source,
            reference,
            case.case,
            soc,
            seed,
            settings.streams,
            notes=case.notes,
            guesses=case.guesses,
        )
        if case.refusal:
            yield Planned(job, without_run(job, Status.SKIPPED, str(case.refusal)))  # nobody has asked for this row
        else:
            build, rank = search.builds.place_own(case.case)
            yield (planned := checked(job._replace(rank=rank, build=build), settings))
            runnable |= planned.result is None
    try:
        found = search.cases(len(settings.seeds))
    except InputError as error:
        if not runnable:
            # A def file does not say which shapes are valid, so there the fault is the search's own.
            job = Job(operator.name, "boundary search", reference, {}, soc)
            yield Planned(
                job, without_run(job, Status.UNSUPPORTED if operator.front_end else Status.INVALID, str(error))
            )
        return
    for each, seed in itertools.product(found, settings.seeds):
        job = Job(each.name, each.reason, reference, each.case, soc, seed, max(settings.streams, each.streams))
        job = job._replace(derived=True, rank=each.rank, build=each.build, deterministic=each.deterministic)
        planned = checked(job._replace(guesses=each.guesses, witnesses=each.witnesses), settings)
        yield planned._replace(result=out_of_time(job, each.stopped_after)) if each.stopped_after else planned
