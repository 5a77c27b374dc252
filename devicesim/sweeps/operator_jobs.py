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
    search = BoundarySearch(operator, chip, settings.max_elements, share, patience, [e.case for e in own if e.case])
    for (place, case), seed in itertools.product(enumerate(own, 1), settings.seeds):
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
            yield (
                planned := checked(
                    job._replace(rank=(place.bit_length() + 1) // 2, build=search.build_of(case.case)), settings
                )
            )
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
        planned = checked(job._replace(derived=True, rank=each.rank, guesses=each.guesses, build=each.build), settings)
        yield planned._replace(result=out_of_time(job, each.stopped_after)) if each.stopped_after else planned
