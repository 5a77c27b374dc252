"""What a results file comes to: counts, keys reached, failures by cause, and changes since a baseline."""

import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..host.result import Status
from ..operators.definition import Operator
from ..report.as_json import CYCLES_NOTE, Document
from ..report.formats import is_uncompared
from .jobs import Job, without_run
from .reasons import Reasons
from .shrinking import causes
from .store import Store, job_from_json

_VERDICTS = (Status.CLEAN, Status.FINDINGS)
_WORST_FIRST = (Status.FINDINGS, Status.INVALID, Status.UNSUPPORTED, Status.CLEAN, Status.SKIPPED)


@dataclass
class Cause:
    """The cases that fail alike, and the smallest of them."""

    number: int
    job: Job
    result: Document
    cases: int = 0


def results(store: Store, interrupted: bool = False) -> Iterator[Document]:
    return (result for _, result in _jobs_and_results(store, interrupted))


def _jobs_and_results(store: Store, interrupted: bool) -> Iterator[tuple[Job, Document]]:
    reason = f"{'the sweep was interrupted' if interrupted else 'the budget ran out'}; --resume runs it"
    for _, text, result in store.rows():
        job = job_from_json(text)
        yield job, result or without_run(job, Status.SKIPPED, reason)


@dataclass
class _Tally:
    """Of one operator."""

    name: str
    directory: str | None = None
    judged: int = 0
    compared: int = 0
    statuses: dict[str, str] = field(default_factory=dict)  # each with the message of its first case

    def add(self, result: Document) -> None:
        self.judged += result["status"] in _VERDICTS
        self.compared += result["status"] in _VERDICTS and result["compared"]
        self.statuses.setdefault(result["status"], result.get("message", ""))

    def document(self) -> Document:
        status = next((each for each in _WORST_FIRST if each in self.statuses), Status.SKIPPED)
        message = self.statuses.get(status, "no case names it")
        counts = {"judged": self.judged, "compared": self.compared}
        return {"name": self.name, "directory": self.directory, "status": status, **counts, "message": message}


def failures_by_cause(store: Store) -> list[Cause]:
    found: dict[Hashable, Cause] = {}
    for number, text, result in store.rows(failed_only=True):
        assert result is not None
        job = job_from_json(text)
        cause = found.setdefault(causes(result)[0], Cause(number, job, result))
        cause.cases += 1
        if job.elements < cause.job.elements:
            cause.number, cause.job, cause.result = number, job, result
    return list(found.values())


def summarise(
    store: Store, searched: Mapping[str, Operator], named: Mapping[str, Operator], folder: Path, interrupted: bool
) -> Document:
    """`searched` are the operators whose boundaries were searched, by name: only they should have reached every key.

    `named` are those among the sweep's targets, by reference.
    """
    statuses, totals, reasons, notes = Counter[str](), Counter[str](), Reasons(), Reasons()
    keys: dict[str, set[int]] = defaultdict(set, {name: set() for name in searched})
    tallies = {
        reference: _Tally(each.name, os.path.relpath(reference, folder) if each.front_end else None)
        for reference, each in named.items()
    }
    for job, result in _jobs_and_results(store, interrupted):
        if job.operator:
            tallies.setdefault(job.operator, _Tally(result["operator"])).add(result)
        totals["unjudged"] += result["unjudged"]
        statuses[result["status"]] += 1
        verdict = "failed" if _kinds(result) else "crashed" if result.get("crashed") else "with_misses"
        totals["uncompared"] += is_uncompared(result)
        totals[verdict] += verdict != "with_misses" or result["misses"] > 0
        totals["ignored"] += len(result["ignored"])
        if result["launches"]:
            keys[result["operator"]].add(result["launches"][0]["tiling_key"])
        if "message" in result and verdict != "crashed":
            reasons.add(_reason(result), result["source"], status=result["status"])
        for note in result["notes"]:
            if note != CYCLES_NOTE:
                notes.add(note, result["source"])
    shrunk = store.get("shrunk") or {}
    described = [_described(cause) | shrunk.get(str(cause.number), {}) for cause in failures_by_cause(store)]
    return {
        "cases": statuses.total(),
        "statuses": dict(statuses),
        "judged": (judged := sum(statuses[each] for each in _VERDICTS)),
        "compared": sum(each.compared for each in tallies.values()),
        "passed_uncompared": totals["uncompared"],
        "unjudged_elements": totals["unjudged"],
        "operators": [each.document() for each in tallies.values()],
        "unchecked": ["no case ran, so this sweep says nothing of any kernel"] * (not judged)
        + [f"no case ran for {_title(each, named[each])}" for each in named if not tallies[each].judged],
        "interrupted": interrupted,
        "failed": totals["failed"],
        "crashed": totals["crashed"],
        "passed_with_misses": totals["with_misses"],
        "ignored_findings": totals["ignored"],
        "not_judged": reasons.most_common(),
        "notes": notes.most_common(),
        "keys": [
            {"operator": name, "reached": sorted(reached)}
            | ({"not_reached": sorted(searched[name].kernels.keys() - reached)} if name in searched else {})
            for name, reached in keys.items()
        ],
        "causes": [each for each in described if "finding" in each],
        "crashes": [each for each in described if "finding" not in each],
    }


def _described(cause: Cause) -> Document:
    result = cause.result
    finding = next((each for each in result["findings"] if each["severity"] == "error"), None)
    what = {"finding": finding} if finding else {"message": result["message"]}
    return {"operator": result["operator"], "cases": cause.cases, "example": cause.job.name, **what}


def _reason(result: Document) -> str:
    message: str = result["message"]
    if result["status"] == Status.SKIPPED:
        return "over --max-elements" if "--max-elements" in message else message
    return f"{result['source']}: {message} ({result['name']})" if result.get("aborted") else message


def _title(reference: str, operator: Operator) -> str:
    return operator.name + f" ({Path(reference).name})" * Path(reference).is_absolute()


def _kinds(result: Document, field: str = "findings") -> set[str]:
    return {each["kind"] for each in result[field] if each["severity"] == "error"}


def _faults(result: Document) -> set[str]:
    return _kinds(result) | ({"crash"} if result.get("crashed") else set())


def _judged_less(before: Document, now: Document) -> str:
    """Why a case that has no new fault may yet be no better."""
    if now["status"] not in _VERDICTS:
        return str(now["message"]) if before["status"] in _VERDICTS else ""
    if hidden := _kinds(before) & _kinds(now, "ignored") - _kinds(now):
        return f"{', '.join(sorted(hidden))} is now ignored"
    had_values, has_values = (each["compared"] or "mismatch" in _kinds(each) for each in (before, now))
    return "its values were not compared" if had_values and not has_values else ""


def changes_since(baseline: Store, store: Store, interrupted: bool) -> Document:
    changes: dict[str, list[Document]] = {
        "newly_failing": [],
        "fixed": [],
        "no_longer_judged": [],
        "tiling_changed": [],
    }
    matched = 0
    for now, before in zip(results(store, interrupted), baseline.counterparts(store), strict=True):
        matched += before is not None
        named = {"name": now["name"], "soc": now["soc"], "seed": now["seed"]}
        kinds, old_kinds = _faults(now), _faults(before) if before else set()
        if kinds - old_kinds:
            changes["newly_failing"].append(
                named | {"kinds": sorted(kinds - old_kinds), "in_baseline": before is not None}
            )
        elif before and (reason := _judged_less(before, now)):
            changes["no_longer_judged"].append(named | {"message": reason})
        elif old_kinds and not kinds and now["status"] in _VERDICTS:
            changes["fixed"].append(named | {"kinds": sorted(old_kinds)})
        if before and before["launches"] and now["launches"]:
            old, new = (
                {key: each["launches"][0][key] for key in ("tiling_key", "block_dim")} for each in (before, now)
            )
            if old != new:
                changes["tiling_changed"].append(named | {"before": old, "after": new})
    return {"file": str(baseline.path), "cases_in_both": matched, **changes}
