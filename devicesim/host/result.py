"""What a run comes to."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from ..dtypes import Array
from ..errors import DevicesimError, InputError, InterruptError, UnsupportedError
from ..explanations.explanation import Explanation
from ..findings import Finding, Severity, Site
from ..scheduler.launch import ScheduleMode
from ..scheduler.timeline import Timeline


class Status(StrEnum):
    CLEAN = "clean"  # no finding at all
    FINDINGS = "findings"
    UNSUPPORTED = "unsupported"  # also when the cluster failed: either way there is no verdict
    SKIPPED = "skipped"
    INVALID = "invalid"


@dataclass(frozen=True)
class LaunchRecord:
    kernel: str
    stream: int
    tiling_key: int
    block_dim: int
    schedule_mode: ScheduleMode
    workspace_bytes: int
    estimated_cycles: int  # uncalibrated; 0 for a launch that did not end
    ended: bool
    busiest_block_cycles: int  # without its waits for other blocks


@dataclass(frozen=True)
class TestRecord:
    """One test of a gtest program."""

    name: str
    passed: bool  # by its own checks
    launches: int
    keys: tuple[Hashable, ...]  # the rated keys of the findings that it met
    refusal: DevicesimError | None


@dataclass(frozen=True)
class Result:
    findings: tuple[Finding, ...] = ()
    launches: tuple[LaunchRecord, ...] = ()
    chip: str = ""
    engine: str = ""
    actors: int = 0
    replay: Path | None = None
    replay_command: tuple[str, ...] = ()
    refusal: DevicesimError | None = None  # why there is no verdict
    notes: tuple[str, ...] = ()
    name: str = ""
    rule: str = ""  # that judged the outputs, in words
    misses: int = 0  # elements outside its tolerance; some rules pass an output in spite of a few
    compared: bool = False  # every output was held against expected values
    unjudged: int = 0  # elements for which the reference's own formula leaves the range of the kernel's numbers
    file: str = ""  # the operator's main source, or the program's
    unsaved: tuple[str, ...] = ()  # why files that were asked for could not be written
    timeline: Timeline | None = field(default=None, repr=False, compare=False)
    ignored: tuple[Finding, ...] = ()
    outputs: Mapping[str, Array] = field(default_factory=dict, repr=False, compare=False)  # of an operator's run
    tests: tuple[TestRecord, ...] = ()
    explanation: Explanation | None = None  # of the element that was asked about, or else of a mismatch's worst

    def findings_of(self, test: TestRecord) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.rated_key in test.keys)

    @property
    def status(self) -> Status:
        if isinstance(self.refusal, InterruptError):
            return Status.SKIPPED
        if self.refusal is not None:
            return Status.INVALID if isinstance(self.refusal, InputError) else Status.UNSUPPORTED
        return Status.FINDINGS if self.findings else Status.CLEAN

    @property
    def errors(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity is Severity.ERROR)

    @property
    def refusal_site(self) -> Site | None:
        return self.refusal.site if isinstance(self.refusal, UnsupportedError) else None
