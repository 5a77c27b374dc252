"""An operator whose kernel cannot be built has one result, and not one for each of its cases."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..host.result import Status
from ..report.as_json import Document
from .jobs import Job, Step
from .store import Store, job_from_json

_BUILDS_TRIED = 3  # a fault in one template or type leaves the others to run


@dataclass
class _OnChip:
    refusals: set[str] = field(default_factory=set)  # with an empty one for any other result
    builds: set[str] = field(default_factory=set)  # that were refused
    refused: list[int] = field(default_factory=list)
    pending: list[int] = field(default_factory=list)


def is_uncompiled(result: Document) -> bool:
    return "does not compile" in result.get("message", "")


def _refusal(result: Document) -> str:
    plain = not (result["launches"] or result["findings"] or result.get("aborted") or result.get("crashed"))
    return result.get("message", "").removeprefix(result["source"]) if plain else ""


def _cases(store: Store, span: range) -> Iterator[tuple[int, Job, Document | None]]:
    rows = ((number, job_from_json(job), result) for number, job, result in store.rows(among=span))
    return (each for each in rows if each[1].step == Step.CASE)


def fold_refusals(store: Store, span: range) -> list[int]:
    """Where a chip's cases are all refused in the same words, one result stays. Returns the pending jobs that went.

    Those go once enough builds, or all that they need, have failed to compile.
    """
    chips: dict[str, _OnChip] = defaultdict(_OnChip)
    wanted: dict[str, set[str]] = defaultdict(set)
    for number, job, result in _cases(store, span):
        chip = chips[job.soc]
        if result is None:
            chip.pending.append(number)
            wanted[job.soc].add(job.build)
        elif result["status"] != Status.SKIPPED:
            chip.refusals.add(_refusal(result))
            chip.refused.append(number)
            chip.builds |= {job.build} if job.build and is_uncompiled(result) else set()
    gone = []
    for soc, chip in chips.items():
        hopeless = len(chip.builds) >= _BUILDS_TRIED or wanted[soc] <= chip.builds
        if len(chip.refusals) == 1 and all(chip.refusals) and hopeless:
            store.drop([*chip.refused[1:], *chip.pending])
            gone += chip.pending
    return gone
