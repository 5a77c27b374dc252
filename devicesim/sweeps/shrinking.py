"""Cutting a failing case down to a small one with the same finding."""

import contextlib
import math
import time
from collections.abc import Hashable, Iterator, Sequence

from ..cases.case import Case
from ..cases.native_file import case_as_json
from ..errors import DevicesimError
from ..limits import time_limit
from ..operators.own_cases import own_cases
from ..report.as_json import Document
from .jobs import Job, JobRunner, largest_input
from .reasons import general
from .search.probing import with_length
from .search.seeded import SeededFamily

_MOST_RUNS = 120
_LEAST_SECONDS = 2.0
_TILING_SECONDS = 5  # for a smaller case, which is passed over if its host code takes longer


def causes(result: Document) -> list[Hashable]:
    """What each error finding has in common with its repeats: the operator, the kind and the lines."""
    crash: list[Hashable] = [(result["operator"], general(result["message"]))] if result.get("crashed") else []
    return [
        (result["operator"], finding["kind"], *sorted({f"{site['file']}:{site['line']}" for site in finding["sites"]}))
        for finding in result["findings"]
        if finding["severity"] == "error"
    ] or crash


def shrink(runner: JobRunner, job: Job, result: Document, seconds: float) -> tuple[Job, Document]:
    """The smallest case found in the time, and its result."""
    cause, deadline, tried = causes(result)[0], time.monotonic() + seconds, set[str]()
    # Its witnesses have spoken for this case, and say nothing of smaller ones.
    job = job._replace(streams=result["streams"], guesses=() if job.witnesses else job.guesses, witnesses=())
    if result.get("crashed"):
        return job, result  # smaller cases are made by the very code that crashes
    operator = runner.operator(job.operator)
    own = [each.case for each in own_cases(operator, runner.chip(job)) if not each.refusal]
    while True:
        for case, guesses in _smaller(runner, job, own):
            if len(tried) >= _MOST_RUNS or time.monotonic() > deadline:
                return job, result
            if repr(case) not in tried:
                tried.add(repr(case))
                candidate = job._replace(case=case, elements=largest_input(case), guesses=guesses, derived=True)
                outcome = None
                with time_limit(max(deadline - time.monotonic(), _LEAST_SECONDS)):  # a smaller case may be slower
                    outcome = runner.run(candidate)
                if outcome and cause in causes(outcome):
                    job, result = candidate._replace(streams=outcome["streams"]), outcome
                    break
        else:
            return job, result


def _shorter(length: int) -> list[int]:
    """The boldest first. Faults often need a multiple of a tile, or one more, so the low bits are kept in some."""
    lowest, power = length & -length, 1 << max(0, (length - 1).bit_length() - 1)
    lengths = {1, 2, length // 8, length // 2, length - power, power, power + 1, length - power // 2, length - lowest}
    return sorted(each for each in {*lengths, length * 3 // 4, length - length // 16, length - 1} if 0 < each < length)


def _smaller(runner: JobRunner, job: Job, own: Sequence[Document]) -> Iterator[tuple[Document, tuple[str, ...]]]:
    """Cases that the operator takes, each with one axis shorter, and why each may be invalid all the same."""
    if not (operator := runner.operator(job.operator)).front_end:
        yield from ((each, ()) for each in _by_definition(runner, job))
    elif case := _bound(runner, job, job.case["inputs"]):
        family = SeededFamily.around(operator, case, own).without_ranges_of_places()
        for axis in sorted(range(family.rank), key=lambda axis: -family.start[axis]):
            for length in _shorter(family.start[axis]):
                point, smaller = family.fitted(with_length(family.start, axis, length)), None
                with contextlib.suppress(DevicesimError), time_limit(min(runner.time_limit, _TILING_SECONDS)):
                    smaller = runner.bind(job._replace(case=job.case | family.row(point)))[1]
                if smaller and point != family.start:
                    guesses = tuple(dict.fromkeys([*job.guesses, *family.guesses(point)]))
                    yield job.case | case_as_json(smaller, with_outputs=True), guesses


def _by_definition(runner: JobRunner, job: Job) -> Iterator[Document]:
    case = job.case
    shapes = {each["name"]: each["shape"] for each in case["inputs"] if "value" not in each}
    axes = [(name, axis) for name, shape in shapes.items() for axis in range(len(shape))]
    for name, axis in sorted(axes, key=lambda each: (-math.prod(shapes[each[0]]), each[1])):
        old = shapes[name][axis]
        for new in _shorter(old):
            for inputs in _with_length(runner, job, name, axis, new):
                if _bound(runner, job, inputs):
                    yield case | {"inputs": inputs}
                    break


def _bound(runner: JobRunner, job: Job, inputs: list[Document]) -> Case | None:
    with contextlib.suppress(DevicesimError), time_limit(min(runner.time_limit, _TILING_SECONDS)):
        return runner.bind(job._replace(case=job.case | {"inputs": inputs}))[1]
    return None


def _with_length(runner: JobRunner, job: Job, name: str, axis: int, new: int) -> Iterator[list[Document]]:
    """Ways to make the other inputs follow: by what the definition infers, by equal lengths, or not at all."""
    inputs: list[Document] = job.case["inputs"]
    own = next(each for each in inputs if each["name"] == name)
    old, shape = own["shape"][axis], [new if at == axis else dim for at, dim in enumerate(own["shape"])]
    changed = own | {"shape": shape}
    if inferred := _bound(runner, job, [changed, *(each for each in inputs if "value" in each)]):
        shapes = {name: list(spec.shape) for name, spec in inferred.inputs.items()}
        if all(math.prod(shapes.get(each["name"], ())) <= math.prod(each["shape"]) for each in inputs):
            yield [each | {"shape": shapes.get(each["name"], each["shape"])} for each in inputs]

    def followed(each: Document, everywhere: bool) -> Document:
        if each["shape"] == own["shape"] and not everywhere:
            return each | {"shape": shape}
        return each if "value" in each else each | {"shape": [new if dim == old else dim for dim in each["shape"]]}

    yield [followed(each, everywhere=False) for each in inputs]
    yield [changed if each is own else each for each in inputs]
    yield [followed(each, everywhere=True) for each in inputs]
