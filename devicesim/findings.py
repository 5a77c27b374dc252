"""What devicesim tells its user about a kernel."""

import itertools
from collections.abc import Hashable, Iterable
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

    @property
    def key(self) -> Hashable:
        """Equal for repeats of one fault."""
        return self.kind, frozenset(self.sites) or self.message, self.subject


class FindingLog:
    """Findings in the order first seen. One that many blocks meet at the same lines is kept once, with a count."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, tuple[Finding, set[Hashable]]] = {}

    def add(self, finding: Finding, witness: Hashable = None) -> None:
        self._entries.setdefault(finding.key, (finding, set()))[1].add(witness)

    def __len__(self) -> int:
        return len(self._entries)

    def findings(self, start: int = 0) -> tuple[Finding, ...]:
        entries = itertools.islice(self._entries.values(), start, None)
        return tuple(replace(finding, count=len(witnesses)) for finding, witnesses in entries)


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
