"""What a results file comes to: counts, keys reached, failures by cause, and changes since a baseline."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass

from ..operators.definition import Operator
from ..report.as_json import CYCLES_NOTE, Document
from ..runtime.result import Status
from .jobs import Job, without_run
from .reasons import Reasons
from .shrinking import causes
from .store import Store, job_from_json

_VERDICTS = (Status.CLEAN, Status.FINDINGS)


@dataclass
class Cause:
    """The cases that fail alike, and the smallest of them."""

    number: int
    job: Job
    result: Document
    cases: int = 0


def results(store: Store) -> Iterator[Document]:
    for _, job, result in store.rows():
        yield result or without_run(job_from_json(job), Status.SKIPPED, "the budget ran out; --resume runs it")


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


def summarise(store: Store, searched: Mapping[str, Operator]) -> Document:
    """`searched` are the operators whose boundaries were searched, by name: only they should have reached every key."""
    statuses, totals, reasons, notes = Counter[str](), Counter[str](), Reasons(), Reasons()
    keys: dict[str, set[int]] = defaultdict(set, {name: set() for name in searched})
    for result in results(store):
        statuses[result["status"]] += 1
        verdict = "crashed" if result.get("crashed") else "failed" if causes(result) else "with_misses"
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
        "judged": sum(statuses[each] for each in _VERDICTS),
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


def _faults(result: Document) -> set[str]:
    kinds = {each["kind"] for each in result["findings"] if each["severity"] == "error"}
    return {"crash"} if result.get("crashed") else kinds


def changes_since(baseline: Store, store: Store) -> Document:
    changes: dict[str, list[Document]] = {
        "newly_failing": [],
        "fixed": [],
        "no_longer_judged": [],
        "tiling_changed": [],
    }
    matched = 0
    for number, _, now in store.rows():
        before = baseline.counterpart(store, number)
        matched += before is not None
        if now is None:
            continue
        named = {"name": now["name"], "soc": now["soc"], "seed": now["seed"]}
        kinds, old_kinds = _faults(now), _faults(before) if before else set()
        if kinds - old_kinds:
            changes["newly_failing"].append(
                named | {"kinds": sorted(kinds - old_kinds), "in_baseline": before is not None}
            )
        elif before and before["status"] in _VERDICTS and now["status"] not in _VERDICTS:
            changes["no_longer_judged"].append(named | {"message": now["message"]})
        elif old_kinds and not kinds and now["status"] in _VERDICTS:
            changes["fixed"].append(named | {"kinds": sorted(old_kinds)})
        if before and before["launches"] and now["launches"]:
            old, new = (
                {key: each["launches"][0][key] for key in ("tiling_key", "block_dim")} for each in (before, now)
            )
            if old != new:
                changes["tiling_changed"].append(named | {"before": old, "after": new})
    return {"file": str(baseline.path), "cases_in_both": matched, **changes}
