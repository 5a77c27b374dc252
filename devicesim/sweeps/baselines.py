"""What has changed since an earlier sweep's results."""

from ..report.as_json import Document
from .store import Store
from .summary import VERDICTS, error_kinds, faults_of, is_listed, jobs_and_results


def _judged_less(before: Document, now: Document) -> str:
    """Why a case that has no new fault may yet be no better."""
    if now["status"] not in VERDICTS:
        return str(now["message"]) if before["status"] in VERDICTS else ""
    if hidden := error_kinds(before) & error_kinds(now, "ignored") - error_kinds(now):
        return f"{', '.join(sorted(hidden))} is now ignored"
    had_values, has_values = (each["compared"] or "mismatch" in error_kinds(each) for each in (before, now))
    return "its values were not compared" if had_values and not has_values else ""


def changes_since(baseline: Store, store: Store, interrupted: bool) -> Document:
    changes: dict[str, list[Document]] = {
        "newly_failing": [],
        "fixed": [],
        "no_longer_judged": [],
        "tiling_changed": [],
    }
    matched = 0
    for (_, now), before in zip(jobs_and_results(store, interrupted), baseline.counterparts(store), strict=True):
        matched += before is not None and is_listed(now)
        named = {"name": now["name"], "soc": now["soc"], "seed": now["seed"]}
        kinds, old_kinds = faults_of(now), faults_of(before) if before else set()
        if kinds - old_kinds:
            changes["newly_failing"].append(
                named | {"kinds": sorted(kinds - old_kinds), "in_baseline": before is not None}
            )
        elif before and (reason := _judged_less(before, now)):
            changes["no_longer_judged"].append(named | {"message": reason})
        elif old_kinds and not kinds and now["status"] in VERDICTS:
            changes["fixed"].append(named | {"kinds": sorted(old_kinds)})
        if before and before["launches"] and now["launches"]:
            old, new = (
                {key: each["launches"][0][key] for key in ("tiling_key", "block_dim")} for each in (before, now)
            )
            if old != new:
                changes["tiling_changed"].append(named | {"before": old, "after": new})
    return {"file": str(baseline.path), "cases_in_both": matched, **changes}
