"""Repros: a faulty variant and then the correct operator, both through the ordinary `run`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from typing import Any, Unpack

from ..chips import DEFAULT_CHIP, Chip, load_chip
from ..errors import InputError, unknown
from ..findings import Kind
from ..host.result import Result, Status
from .registry import installed_operator
from .runs import RunOptions, checked_options, run


@dataclass(frozen=True)
class Repro:
    """What an entry point of the group `devicesim.repros` names."""

    summary: str
    operator: str
    variant: str
    shows: Kind
    fix: str
    inputs: Mapping[str, Any] | Callable[[Chip], Mapping[str, Any]]  # as `Operator.case` takes them
    attributes: Mapping[str, Any] = field(default_factory=dict)
    streams: int = 1
    perf: bool = False
    # Lines that compare the two runs, or that the reader should know. It gets the results before and after.
    evidence: Callable[[Result, Result], Sequence[str]] = lambda before, after: ()


@dataclass(frozen=True)
class ReproResult:
    repro: Repro
    before: Result
    after: Result

    @property
    def shown(self) -> bool:
        return any(finding.kind is self.repro.shows for finding in self.before.findings)

    @property
    def evidence(self) -> Sequence[str]:
        return self.repro.evidence(self.before, self.after) if self.shown and self.cured else ()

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
    chosen, options = repros[name], checked_options(options)
    if "variant" in options:
        raise InputError("a repro chooses its own variant")
    options.setdefault("streams", chosen.streams)
    options.setdefault("perf", chosen.perf)
    inputs = chosen.inputs(load_chip(options.get("soc", DEFAULT_CHIP))) if callable(chosen.inputs) else chosen.inputs
    operators = [installed_operator(chosen.operator).with_variant(variant) for variant in (chosen.variant, None)]
    before, after = (run(each, each.case(inputs, chosen.attributes), **options) for each in operators)
    return ReproResult(chosen, before, after)
