"""What devicesim tells its user about a kernel."""

import itertools
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import PurePath

# A file and line as the instruction path carries them: a bare tuple, because one is made for every instruction.
Where = tuple[str, int]


class Kind(StrEnum):
    DEADLOCK = "deadlock"
    RUNAWAY = "runaway"
    SYNC_WITHOUT_BATCH = "sync-without-batch"
    IDLE_CORES = "idle-cores"
    RACE = "race"
    PIPE_HAZARD = "pipe-hazard"
    STALE_CACHE = "stale-cache"
    OUT_OF_BOUNDS = "out-of-bounds"
    MISALIGNED = "misaligned"
    BUFFER_OVERFLOW = "buffer-overflow"
    UNINITIALIZED_READ = "uninitialized-read"
    UNWRITTEN_OUTPUT = "unwritten-output"
    QUEUE_MISUSE = "queue-misuse"
    INVALID_INSTRUCTION = "invalid-instruction"
    INTEGER_OVERFLOW = "integer-overflow"
    LEAKED_STATE = "leaked-state"
    UNKNOWN_TILING_KEY = "unknown-tiling-key"
    UNREGISTERED_TILING_KEY = "unregistered-tiling-key"
    TILING_LAYOUT_MISMATCH = "tiling-layout-mismatch"
    MISMATCH = "mismatch"


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


@dataclass(frozen=True)
class Site:
    """A source line, and the part that it plays in a finding."""

    file: str
    line: int
    role: str = field(default="", compare=False)

    def __str__(self) -> str:
        return f"{PurePath(self.file).name}:{self.line}"


@dataclass(frozen=True)
class WrongMap:
    """Where the wrong elements of an output lie, with the output seen as a matrix."""

    rows: int
    columns: int
    wrapped: bool  # it is a vector, cut into rows
    cell_rows: int
    cell_columns: int
    cells: tuple[str, ...]  # a digit for each: 0 if none of its elements is wrong, and 9 if all are


@dataclass(frozen=True)
class Finding:
    kind: Kind
    message: str
    sites: tuple[Site, ...] = ()
    severity: Severity = Severity.ERROR
    details: tuple[str, ...] = ()
    fix: str = ""
    again: str = ""  # the command that shows it, where it depends on the schedule
    count: int = 1  # how many blocks met it
    subject: str = ""  # keeps apart findings that share their lines, such as two tensors of one copy helper
    operator: str = ""  # its directory, in a finding of an audit
    streams: int = 0  # how many that run its launch at once can deadlock, if it predicts that
    stopped: bool = False  # its launch could not go on
    doubtful: bool = False  # its severity depends on what becomes of some bytes
    follows: Hashable = None  # the key of the finding that it only follows from
    consequences: tuple["Finding", ...] = ()  # those that follow from it; they count only if it is silenced
    map: WrongMap | None = None  # of a mismatch

    @property
    def key(self) -> Hashable:
        """Equal for repeats of one fault."""
        return self.kind, frozenset(self.sites) or self.message, self.subject

    @property
    def rated_key(self) -> tuple[Hashable, Severity]:
        """The same lines may be a warning in one launch and an error in the next."""
        return self.key, self.severity


class FindingLog:
    """Findings in the order first seen. One that many blocks meet at the same lines is kept once, with a count."""

    def __init__(self) -> None:
        self._entries: dict[tuple[Hashable, Severity], tuple[Finding, set[Hashable]]] = {}

    def add(self, finding: Finding, *witnesses: Hashable) -> None:
        place = finding.rated_key
        kept, seen = self._entries.setdefault(place, (finding, set()))
        seen.update(witnesses or [None])
        if kept.doubtful and not finding.doubtful:  # the same lines also do what is harmful in itself
            self._entries[place] = finding, seen

    def add_all(self, other: "FindingLog") -> None:
        for finding, witnesses in other._entries.values():
            self.add(finding, *witnesses)

    def revise(self, key: Hashable, change: Callable[[Finding], Finding]) -> None:
        """Change an error. It keeps its place."""
        finding, witnesses = self._entries[key, Severity.ERROR]
        self._entries[key, Severity.ERROR] = change(finding), witnesses

    def witnesses(self, finding: Finding) -> set[Hashable]:
        return self._entries.get((finding.key, finding.severity), (finding, set()))[1]

    def __len__(self) -> int:
        return len(self._entries)

    def findings(self, start: int = 0) -> tuple[Finding, ...]:
        entries = itertools.islice(self._entries.values(), start, None)
        return tuple(replace(finding, count=len(witnesses)) for finding, witnesses in entries)


def one_for_each_cause(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """What follows from an error goes into that error, and a warning gives way to an error at the same lines."""
    findings = list(findings)
    errors = {each.key: each for each in findings if each.severity is Severity.ERROR}

    def whole(cause: Finding) -> Finding:
        effects = tuple(whole(each) for each in errors.values() if each.follows == cause.key)
        said = (f"it also leads to {each.kind}: {each.message}" for each in effects if each.kind is Kind.MISMATCH)
        drawn = next((each.map for each in (cause, *effects) if each.map), None)
        return replace(cause, details=(*cause.details, *said), consequences=effects, map=drawn) if effects else cause

    return tuple(whole(each) for each in findings if each.follows not in errors and errors.get(each.key, each) is each)


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}{'es' if noun.endswith('ch') else 's'}"


def ranges(numbers: Iterable[int]) -> str:
    """`0-2, 5` for 0, 1, 2 and 5."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)
