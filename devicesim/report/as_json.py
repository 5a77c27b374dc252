"""Reports as plain data. Scripts rely on these fields, so a field is only ever added."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ..chips import Chip
from ..explanations.explanation import Explanation
from ..findings import Finding
from ..host.result import LaunchRecord, Result, TestRecord
from ..scheduler.timeline import Timeline

if TYPE_CHECKING:  # these bring in the kernel language, which an audit has no use for
    from ..operators.definition import Operator, Tensor
    from ..operators.repros import ReproResult
    from ..tiling import Tiling, TilingStruct

FORMAT_VERSION = 1
CYCLES_NOTE = "cycle figures are uncalibrated estimates"

Document = dict[str, Any]


def render(document: Mapping[str, Any]) -> Iterator[str]:
    """The cases go one at a time."""

    def text(value: Any, depth: int) -> str:
        return json.dumps(_finite(value), indent=2).replace("\n", "\n" + "  " * depth)

    yield f'{{\n  "format_version": {FORMAT_VERSION}'
    for key, value in document.items():
        if key == "cases" and value:
            yield ',\n  "cases": ['
            yield from (f"{',' * bool(at)}\n    {text(each, 2)}" for at, each in enumerate(value))
            yield "\n  ]"
        elif key != "format_version" and not _is_timeline(key, value):
            yield f",\n  {json.dumps(key)}: {text([] if key == 'cases' else value, 1)}"
    yield "\n}\n"


def _finite(value: Any) -> Any:
    """JSON has no infinity or NaN, so they become text."""
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items() if not _is_timeline(key, item)}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _is_timeline(key: str, item: object) -> bool:
    return key == "timeline" and isinstance(item, Timeline | None)


def finding(found: Finding) -> Document:
    return {
        "kind": found.kind,
        "severity": found.severity,
        "message": found.message,
        "sites": [{"file": site.file, "line": site.line, "role": site.role} for site in found.sites],
        "details": found.details,
        "fix": found.fix,
        "again": found.again,
        "count": found.count,
        **({"operator": found.operator} if found.operator else {}),
        **({"map": asdict(found.map)} if found.map else {}),
    }


def launch(record: LaunchRecord) -> Document:
    return {
        "kernel": record.kernel,
        "stream": record.stream,
        "tiling_key": record.tiling_key,
        "block_dim": record.block_dim,
        "schedule_mode": record.schedule_mode,
        "workspace_bytes": record.workspace_bytes,
        "estimated_cycles": record.estimated_cycles,
        "busiest_block_cycles": record.busiest_block_cycles,
        "ended": record.ended,
    }


def result(outcome: Result) -> Document:
    site = outcome.refusal_site
    return {
        **({"name": outcome.name} if outcome.name else {}),
        "status": outcome.status,
        **({"message": str(outcome.refusal)} if outcome.refusal else {}),
        **({"sites": [{"file": site.file, "line": site.line}]} if site else {}),
        "findings": [finding(each) for each in outcome.findings],
        **(_explanation(outcome.explanation) if outcome.explanation else {}),
        "compared": outcome.compared,
        "rule": outcome.rule,
        "misses": outcome.misses,
        "unjudged": outcome.unjudged,
        "file": outcome.file,
        "ignored": [finding(each) for each in outcome.ignored],
        "launches": [launch(each) for each in outcome.launches],
        **({"tests": [_test(outcome, each) for each in outcome.tests]} if outcome.tests else {}),
        "soc": outcome.chip,
        "engine": {"name": outcome.engine, "actors": outcome.actors},
        "replay": outcome.replay and str(outcome.replay),
        "timeline": outcome.timeline,  # for the pictures; JSON leaves it out
        "notes": [*outcome.notes, *outcome.unsaved, CYCLES_NOTE],
    }


def _explanation(told: Explanation) -> Document:
    about = {"element": told.element, "value": told.value, "expected": told.expected, "notes": told.notes}
    return {"explanation": [asdict(step) for step in told.steps], "explained": about}


def _test(outcome: Result, test: TestRecord) -> Document:
    return {
        "name": test.name,
        "passed": test.passed,
        "launches": test.launches,
        "findings": [finding(each) for each in outcome.findings_of(test)],
        **({"message": str(test.refusal)} if test.refusal else {}),
    }


def repro(outcome: ReproResult) -> Document:
    told = {"fault": outcome.repro.summary, "fix": outcome.repro.fix}
    return {**told, "before": result(outcome.before), "after": result(outcome.after), "evidence": outcome.evidence}


def tiling(name: str, tiled: Tiling) -> Document:
    return {
        "name": name,
        "status": "failed" if tiled.failure else "success",
        **({"message": tiled.failure} if tiled.failure else {}),
        "tiling_key": None if tiled.failure else tiled.key,
        "block_dim": None if tiled.failure else tiled.block_dim,
        "schedule_mode": None if tiled.failure else tiled.schedule_mode,
        "workspace_bytes": None if tiled.failure else tiled.workspace_bytes,
        "tiling_struct": tiled.struct and tiled.struct.name,
        "tiling_data": tiled.fields,
        "tiling_data_hex": tiled.data.hex(),
        "templates": [
            {"name": each.template, "priority": each.priority, "declined": each.declined} for each in tiled.attempts
        ],
    }


def decoded(dump: Tiling) -> Document:
    described = tiling("", dump)
    return {
        key: described[key]
        for key in ("name", "status", "tiling_key", "tiling_struct", "tiling_data", "tiling_data_hex")
    }


def struct(layout: TilingStruct) -> Document:
    leaves = [{"name": f.name, "type": str(f.type), "length": f.length, "offset": f.offset} for f in layout.leaves()]
    return {"name": layout.name, "bytes": layout.size, "fields": leaves}


def chip(part: Chip) -> Document:
    return {
        name: getattr(part, name)
        for name in ("name", "architecture", "ai_cores", "vector_cores", "ub_bytes", "mhz", "l2_mib")
    }


def operator(described: Operator) -> Document:
    def tensor(each: Tensor) -> Document:
        # A C++ operator's outputs may have no types until its host code has seen a case.
        dtypes = described.dtypes.get(each.dtype, ()) if isinstance(each.dtype, str) else [each.dtype]
        return {
            "name": each.name,
            "shape": each.shape,
            "dtypes": [str(dtype) for dtype in dtypes],
            "formats": each.formats,
            "optional": each.optional,
        }

    return {
        "name": described.name,
        "summary": described.summary,
        "inputs": [tensor(each) for each in described.inputs],
        "outputs": [tensor(each) for each in described.outputs],
        "attributes": [{"name": a.name, "type": a.type.__name__, "default": a.default} for a in described.attributes],
        "tiling_keys": sorted(described.kernels),
        "variants": [{"name": each.name, "summary": each.summary} for each in described.variants],
    }
