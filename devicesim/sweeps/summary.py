"""What a results file comes to: counts, keys reached and failures by cause."""

import os
import shlex
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..host.result import Status
from ..operators.definition import Operator
from ..report.as_json import CYCLES_NOTE, Document
from ..report.formats import is_uncompared
from ..trees.operator_folder import OperatorFolder
from .jobs import Job, Step, without_run
from .reasons import Reasons
from .refusals import is_uncompiled
from .resuming import TREE
from .shrinking import causes
from .store import Store, job_from_json
from .tree import Member

VERDICTS = (Status.CLEAN, Status.FINDINGS)
_WORST_FIRST = (Status.FINDINGS, Status.INVALID, Status.UNSUPPORTED, Status.CLEAN, Status.SKIPPED)


@dataclass
class Cause:
    """The cases that fail alike, and the smallest of them."""

    number: int
    job: Job
    result: Document
    cases: int = 0


def results(store: Store, interrupted: bool = False) -> Iterator[Document]:
    return (result for _, result in jobs_and_results(store, interrupted) if is_listed(result))


def is_listed(result: Document) -> bool:
    """An audit is no case, unless it has found something."""
    return not result.get("audit") or bool(result["findings"] or result["ignored"])


def _members(store: Store) -> dict[str, Member]:
    return {row[0]: Member(*row) for row in (store.get(TREE) or {}).get("members", ())}


def _named(result: Document, member: Member | None) -> Document:
    """An operator of a tree may never have been loaded, so that its results have only its path."""
    if member is None:
        return result
    name = member.name if result["operator"] == member.reference else result["operator"]
    return result | {"operator": name, "directory": member.directory, "title": member.title}


def jobs_and_results(store: Store, interrupted: bool) -> Iterator[tuple[Job, Document]]:
    reason = f"{'the sweep was interrupted' if interrupted else 'the budget ran out'}; --resume runs it"
    members = _members(store)
    for _, text, result in store.rows():
        job = job_from_json(text)
        yield job, _named(result or without_run(job, Status.SKIPPED, reason), members.get(job.operator))


@dataclass
class _Tally:
    """Of one operator."""

    name: str
    directory: str | None = None
    member: Member | None = None
    counts: Counter[str] = field(default_factory=Counter)
    statuses: dict[str, str] = field(default_factory=dict)  # each with the message of its first case
    keys: set[int] = field(default_factory=set)
    socs: dict[str, None] = field(default_factory=dict)
    audit: str = ""
    excused: bool = False  # it is for another chip

    def add(self, result: Document) -> None:
        judged = result["status"] in VERDICTS and not result.get("audit")
        failed = bool(faults_of(result))
        self.counts.update(judged=judged, compared=judged and result["compared"], failed=failed)
        self.counts.update(cases=is_listed(result), known=failed and result.get("new") is False)
        uncompiled = is_uncompiled(result)
        self.counts.update(uncompiled=uncompiled)
        self.keys.update(each["tiling_key"] for each in result["launches"][:1])
        self.socs |= dict.fromkeys([result["soc"]] * judged)
        self.excused |= bool(result.get("passed_over"))
        if result.get("audit"):
            undecided = "; ".join(result.get("undecided_rules", ()))
            self.audit = result.get("message") or (f"undecided: {undecided}" if undecided else result["status"])
        if not result.get("audit") or result["findings"]:
            worst = min(result["findings"], key=lambda each: each["severity"] != "error", default=None)
            message = result.get("message") or (f"{worst['kind']}: {worst['message']}" if worst else "")
            if result["status"] not in self.statuses or uncompiled or (failed and self.counts["failed"] == 1):
                self.statuses[result["status"]] = message.removeprefix(f"{result['source']}: " * bool(self.directory))

    @property
    def status(self) -> str:
        """In a tree, an operator has the verdict of the cases that ran; its message tells of those that did not."""
        broken = self.counts["failed"] or self.counts["uncompiled"]
        order: Sequence[Status] = (*VERDICTS[::-1], *_WORST_FIRST) if self.member and not broken else _WORST_FIRST
        if not (self.counts["judged"] or self.counts["failed"]):  # an audit's warning alone is no verdict
            order = tuple(each for each in order if each not in VERDICTS)
        return next((each for each in order if each in self.statuses), Status.SKIPPED)

    def document(self) -> Document:
        message = self.statuses.get(self.status, "no case names it")
        if left := self.member and not message and self.counts["cases"] - self.counts["judged"]:
            reason = next(self.statuses[each] for each in _WORST_FIRST if self.statuses.get(each))
            message = f"{left} not judged, as: {reason}"
        counts = {name: int(self.counts[name]) for name in ("judged", "compared")}
        described = {
            "name": self.name,
            "directory": self.directory,
            "status": self.status,
            **counts,
            "message": message,
        }
        if not self.member:
            return described
        counts = {name: int(self.counts[name]) for name in ("cases", "failed", "known")}
        more = {"keys": sorted(self.keys), "socs": list(self.socs), "audit": self.audit}
        return described | counts | more | {"title": self.member.title, "touched_by": self.member.touched_by}


def failures_by_cause(store: Store) -> list[Cause]:
    found: dict[Hashable, Cause] = {}
    members = _members(store)
    for number, text, result in store.rows(failed_only=True):
        assert result is not None
        job = job_from_json(text)
        result = _named(result, members.get(job.operator))
        key = causes(result)[0], result.get("directory"), result.get("new") is False
        cause = found.setdefault(key, Cause(number, job, result))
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
    members = _members(store)
    tallies |= {each.reference: _Tally(each.name, each.directory, each) for each in members.values()}
    for job, result in jobs_and_results(store, interrupted):
        if job.operator:
            tallies.setdefault(job.operator, _Tally(result["operator"])).add(result)
        if not is_listed(result):
            continue
        totals["known"] += result.get("new") is False and bool(error_kinds(result))
        totals["known_crashes"] += result.get("new") is False and not error_kinds(result)
        totals["unjudged"] += result["unjudged"]
        statuses[result["status"]] += 1
        verdict = "failed" if error_kinds(result) else "crashed" if result.get("crashed") else "with_misses"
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
    judged = sum(each.counts["judged"] for each in tallies.values())
    silent = [_title(each, named[each]) for each in named if not tallies[each].counts["judged"]]
    silent += [members[k].title for k in members if not (tallies[k].counts["judged"] or tallies[k].excused)]
    tree = {key: value for key, value in (store.get(TREE) or {}).items() if key != "members"}
    untouched = bool(tree) and not tallies  # nothing was asked for
    return {
        **({"tree": tree, "known": totals["known"], "known_crashes": totals["known_crashes"]} if tree else {}),
        "cases": statuses.total(),
        "statuses": dict(statuses),
        "judged": judged,
        "compared": sum(each.counts["compared"] for each in tallies.values()),
        "passed_uncompared": totals["uncompared"],
        "unjudged_elements": totals["unjudged"],
        "operators": [each.document() for each in tallies.values()],
        "unchecked": ["no case ran, so this sweep says nothing of any kernel"] * (not judged and not untouched)
        + [f"no case ran for {each}" for each in silent],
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
    errors = [each for each in result["findings"] if each["severity"] == "error"]
    what = (
        {"finding": max(errors, key=lambda each: each.get("new", True))} if errors else {"message": result["message"]}
    )
    what |= {name: result[name] for name in ("directory", "title", "new") if name in result}
    if cause.job.step == Step.AUDIT:
        what["again"] = shlex.join(["devicesim", "audit", str(OperatorFolder.at(Path(cause.job.operator)).folder)])
    return {"operator": result["operator"], "cases": cause.cases, "example": cause.job.name, **what}


def _reason(result: Document) -> str:
    message: str = result["message"]
    if result["status"] == Status.SKIPPED:
        return "over --max-elements" if "--max-elements" in message else message
    return f"{result['source']}: {message} ({result['name']})" if result.get("aborted") else message


def _title(reference: str, operator: Operator) -> str:
    return operator.name + f" ({Path(reference).name})" * Path(reference).is_absolute()


def error_kinds(result: Document, field: str = "findings") -> set[str]:
    return {each["kind"] for each in result[field] if each["severity"] == "error"}


def faults_of(result: Document) -> set[str]:
    return error_kinds(result) | ({"crash"} if result.get("crashed") else set())
