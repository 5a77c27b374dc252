"""Repros: a faulty variant and then the correct operator, both through the ordinary `run`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from typing import Any, Unpack

from ..errors import unknown
from ..findings import Kind
from ..runtime.result import Result, Status
from .registry import load_operator
from .runs import RunOptions, run


@dataclass(frozen=True)
class Repro:
    """What an entry point of the group `devicesim.repros` names."""

    summary: str
    operator: str
    variant: str
    shows: Kind
    fix: str
    inputs: Mapping[str, str]
    attributes: Mapping[str, Any] = field(default_factory=dict)
    streams: int = 1


@dataclass(frozen=True)
class ReproResult:
    repro: Repro
    before: Result
    after: Result

    @property
    def shown(self) -> bool:
        return any(finding.kind is self.repro.shows for finding in self.before.findings)

    @property
    def cured(self) -> bool:
        return self.after.status is Status.CLEAN


def installed_repros() -> dict[str, Repro]:
    return {point.name: point.load() for point in entry_points(group="devicesim.repros")}


def repro(name: str, **options: Unpack[RunOptions]) -> ReproResult:
    """Show one fault and then its fix. The options are those of `run`."""
    repros = installed_repros()
    if name not in repros:
        raise unknown("repro", name, repros)
    chosen = repros[name]
    options.setdefault("streams", chosen.streams)
    operators = [load_operator(chosen.operator, variant) for variant in (chosen.variant, None)]
    before, after = (run(each, each.case(chosen.inputs, chosen.attributes), **options) for each in operators)
    return ReproResult(chosen, before, after)
