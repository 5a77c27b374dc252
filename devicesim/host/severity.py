"""Severity by consequence: which doubts of a run are errors.

The launches are run again from the same memory and under the same schedule, with the bytes of all doubts as junk. If
none of that junk reaches an output, an address or a branch, all are warnings. Otherwise each has a trial of its own.

Junk that decides a branch or a mask of compiled code cannot be followed, so its trials put other values in its place.
"""

import functools
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.operands import Region
from ..core.state.allocation import JUNK, UNWRITTEN, Buffer
from ..core.steps import BlockId
from ..core.trials import Evidence, Reach, StandIn, Suspect, Trial
from ..dtypes import Array
from ..findings import Finding, FindingLog, Kind, Severity, Site
from ..scheduler.launch import Role
from ..scheduler.scheduler import Outcome
from ..scheduler.state import Explained, RunContext

# A long run has fewer trials, so that weighing its findings does not take many times as long as it did.
_INSTRUCTIONS_FOR_TRIALS = 1_000_000
_FEWEST_TRIALS, _MOST_TRIALS = 4, 32

_HARMLESS = "a warning, since no output, address or branch depends on the doubtful bytes in this run"
_EXACT_READ = "an error, since the read is not rounded up but too long, and can fault if the tensor ends its allocation"
_ANY_VALUE = "a warning, since the outputs are the same with those bits flipped, all 0 and all 1"
_UNPROVEN = "an error, since it could not be shown harmless: "


class Run(NamedTuple):
    context: RunContext
    outcome: Outcome


def weigh(first: Run, repeat: Callable[[Trial], Run]) -> None:
    """Give each doubt in the run's log its severity, and mark what only follows from one."""
    if not first.outcome.failure:
        _weigh_by_trials(first, repeat)
    if buffers := first.context.evidence.buffers_left:
        _join_overruns(first.context.log, buffers)


def _weigh_by_trials(first: Run, repeat: Callable[[Trial], Run]) -> None:
    log, evidence = first.context.log, first.context.evidence
    for key in evidence.harmless.keys() - evidence.harmful:
        _note(log, key, f"a warning, since {evidence.harmless[key]}", Severity.WARNING)
    if doubts := [each.key for each in log.findings() if each.doubtful]:
        _DoubtTrials(first, repeat).weigh(doubts)
    if evidence.choices:
        _weigh_choices(first, repeat)


def _join_overruns(log: FindingLog, buffers: Mapping[Hashable, str]) -> None:
    """A buffer that is too small is one cause, for every line that passes it and so overlaps its neighbours."""
    errors = [each for each in log.findings() if each.severity is Severity.ERROR and not (each.follows or each.stopped)]
    at_line = {each.sites: buffers[each.key] for each in log.findings() if each.key in buffers}
    by_buffer: dict[str, list[Finding]] = defaultdict(list)
    for each in errors:
        if each.key in buffers:
            by_buffer[buffers[each.key]].append(each)
    for each in errors:
        if each.kind is Kind.INVALID_INSTRUCTION and at_line.get(each.sites) in by_buffer:
            by_buffer[at_line[each.sites]].append(each)
    for cause, *effects in by_buffer.values():
        for effect in effects:
            log.revise(effect.key, functools.partial(replace, follows=cause.key))
        if lines := dict.fromkeys(str(each.sites[0]) for each in effects if each.sites != cause.sites):
            _note(log, cause.key, f"the same buffer is passed at {', '.join(lines)}")


def _weigh_choices(first: Run, repeat: Callable[[Trial], Run]) -> None:
    """Kernels compare whole repeats, and then test or mask by all the bits, with those of their padding."""
    log, places = first.context.log, {Site(*each) for each in first.context.evidence.choices}
    found = log.findings()
    choices = {each.key for each in _junk_findings(first).values() if not each.subject and each.sites[0] in places}
    # A compiled block follows no more junk after such a choice, so the trials of doubts may have missed some.
    if any(each.doubtful for each in found) or not _has_result(first):
        return
    known = {each.key for each in found} - choices
    for stand_in in StandIn:
        trial = repeat(Trial(frozenset(), {}, False, stand_in))
        if trial.outcome.failure or any(each.key not in known for each in trial.context.log.findings()):
            return
        if not all(_alike(first, trial, region) for region in _lasting(first)):
            return
    for key in choices:
        _note(log, key, _ANY_VALUE, Severity.WARNING)


def _lasting(run: Run) -> list[Region]:
    """The tensors that outlive their launches."""
    launches = run.context.launches.values()
    tensors = (each for launch in launches for each in zip(launch.kernel.tensors, launch.roles, strict=True))
    return [region for region, role in tensors if role is not Role.WORKSPACE]


def _has_result(run: Run) -> bool:
    """Without one, nothing can show that a choice does not matter."""
    now, originals = run.context.memory.buffers, run.outcome.originals
    return any(
        each.buffer in originals and _differ(now[each.buffer], originals[each.buffer], each).any()
        for each in _lasting(run)
    )


def _alike(first: Run, trial: Run, region: Region) -> bool:
    ours, theirs = (each.context.memory.buffers[region.buffer] for each in (first, trial))
    return not (_differ(ours, theirs, region) & ~_in_state(ours, JUNK, region)).any()


def _differ(one: Buffer, other: Buffer, region: Region) -> Array:
    within = slice(region.start, region.stop)
    written = _in_state(one, UNWRITTEN, region) != _in_state(other, UNWRITTEN, region)
    return np.asarray((one.data[within] != other.data[within]) | written)


def _in_state(buffer: Buffer, state: int, region: Region) -> Array:
    return np.asarray(buffer.state is not None and buffer.state[region.start : region.stop] == state)


def _note(log: FindingLog, key: Hashable, why: str, severity: Severity = Severity.ERROR) -> None:
    log.revise(key, lambda each: replace(each, severity=severity, details=(*each.details, why)))


class _DoubtTrials:
    """Repeats a run with the bytes of its doubts as junk, and rates each doubt by where that junk goes."""

    def __init__(self, first: Run, repeat: Callable[[Trial], Run]) -> None:
        self._first = first
        self._log = first.context.log
        self._repeat = repeat
        self._suspects = first.context.evidence.suspects
        self._harmful = first.context.evidence.harmful
        self._junk_findings = _junk_findings(first)
        self._every_scalar = False
        instructions = sum(state.instructions for state in first.outcome.states)
        self._trials = max(_FEWEST_TRIALS, min(_MOST_TRIALS, _INSTRUCTIONS_FOR_TRIALS // max(instructions, 1)))

    def weigh(self, keys: Sequence[Hashable]) -> None:
        together = self._try(keys)
        if len(keys) == 1 or not self._reach(together):
            for key in keys:
                whose_is_unknown = len(keys) > 1 and key in self._harmful and together.context.evidence.overruns
                self._decide(key, self._try([key]) if whose_is_unknown and self._trials > 0 else together)
            return
        for key in keys:
            if self._trials > 0:
                self._decide(key, self._try([key]))
            else:
                _note(self._log, key, _UNPROVEN + "it is one of too many findings whose bytes together reach a result")
                self._blame(key, together)

    def _try(self, keys: Sequence[Hashable]) -> Run:
        """A trial, and more where one shows how to do better."""
        while True:
            suspects: dict[BlockId, list[Suspect]] = defaultdict(list)
            for each in self._suspects:
                if each.key in keys:
                    suspects[each.block].append(each)
            self._trials -= 1
            run = self._repeat(Trial(frozenset(keys), dict(suspects), self._every_scalar))
            evidence, reached = run.context.evidence, self._reach(run)
            if evidence.lost and not reached and not self._every_scalar:
                self._every_scalar = True
            elif not (reached and self._drop_unchanged_reads(keys, run)):
                return run

    def _drop_unchanged_reads(self, keys: Sequence[Hashable], run: Run) -> bool:
        """A trial names a read again only if the write that it races with changes its bytes."""
        evidence = run.context.evidence
        followed = evidence.met.intersection(keys) - evidence.lost
        kept = [each for each in self._suspects if each.key not in followed]
        kept += [each for each in evidence.suspects if each.key in followed]
        fewer = not run.outcome.failure and len(kept) < len(self._suspects)
        if fewer:
            self._suspects = kept
        return fewer

    def _reach(self, trial: Run) -> Reach | None:
        if trial.context.evidence.reached:
            return trial.context.evidence.reached[0]
        # Some instructions pass junk on under an origin of their own.
        new = (each for place, each in _junk_findings(trial).items() if place not in self._junk_findings)
        if finding := next(new, None):
            return Reach(finding.subject or "an address or a branch", finding.sites[0])
        if trial.outcome.failure:
            return Reach("whether the launch ends", None)
        region = _with_more_junk(self._first, trial)
        return Reach(region.name, None) if region else None

    def _decide(self, key: Hashable, trial: Run) -> None:
        evidence: Evidence = trial.context.evidence
        if reach := self._reach(trial):
            _note(self._log, key, f"an error, since the doubtful bytes reach {reach.what}" + _at(reach))
            self._blame(key, trial)
        elif key in self._harmful and evidence.overruns:
            self._join(key, next(each.key for each in self._log.findings() if each.key in evidence.overruns))
        elif key in self._harmful:
            _note(self._log, key, _EXACT_READ)
        elif key in evidence.lost or key not in evidence.met:
            _note(self._log, key, _UNPROVEN + "the doubtful bytes cannot be followed")
        else:
            _note(self._log, key, _HARMLESS, Severity.WARNING)

    def _join(self, read: Hashable, write: Hashable) -> None:
        """One length is too great for both, so they are one finding."""
        (found,) = (each for each in self._log.findings() if each.rated_key == (read, Severity.ERROR))
        _note(self._log, read, "an error, since the doubtful bytes are written outside a tensor")
        _note(self._log, write, f"what it writes there is read past the end of {found.subject} ({found.sites[0]})")
        self._log.revise(read, lambda each: replace(each, follows=write))

    def _blame(self, key: Hashable, trial: Run) -> None:
        """Junk and wrong values that the trial traces to a doubt follow from it."""
        if trial.outcome.failure:
            return
        left = _junk_findings(trial)
        for place, finding in self._junk_findings.items():
            if place not in left:
                self._log.revise(finding.key, lambda each: replace(each, follows=each.follows or key))
        for state, tried in zip(self._first.outcome.states, trial.outcome.states, strict=True):
            state.explained[:0] = [each._replace(by=key) for each in tried.explained if each.by is None]
            if state.launch.number in trial.context.evidence.steered:
                state.explained += [Explained(region, None, key) for region in state.launch.kernel.tensors]


def _junk_findings(run: Run) -> dict[Hashable, Finding]:
    """By where the junk ends. Where it is said to come from may differ in a trial."""
    found = (each for each in run.context.log.findings() if each.kind is Kind.UNINITIALIZED_READ and not each.doubtful)
    return {each.subject or each.sites[:1]: each for each in found if each.severity is Severity.ERROR}


def _with_more_junk(first: Run, trial: Run) -> Region | None:
    """A tensor that outlives its launch. Junk there need not be a finding, as before it is copied back."""
    for region in _lasting(first):
        before, after = (_in_state(each.context.memory.buffers[region.buffer], JUNK, region) for each in (first, trial))
        if (after & ~before).any():
            return region
    return None


def _at(reach: Reach) -> str:
    return f" ({reach.site.role} at {reach.site})" if reach.site else ""
