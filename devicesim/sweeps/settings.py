"""What a sweep is asked to do. A results file keeps this, so that the sweep can be resumed."""

from dataclasses import dataclass, field
from typing import Any, Final

DEFAULT_MAX_ELEMENTS: Final = 1 << 22
DEFAULT_BUDGET: Final = 60.0
DEFAULT_TIME_LIMIT: Final = 300.0


@dataclass(frozen=True)
class SweepSettings:
    targets: list[str]  # files, folders, globs and operators
    folder: str  # that they are relative to
    chips: dict[str, dict[str, Any]]  # the figures of each, by what --soc calls it
    seeds: list[int]
    variant: str | None = None
    streams: int = 1
    rule: str | None = None  # overrides each case's own
    max_elements: int = DEFAULT_MAX_ELEMENTS
    budget: float | None = None
    time_limit: float = DEFAULT_TIME_LIMIT
    options: dict[str, Any] = field(default_factory=dict)  # keywords of `run`
    directory: dict[str, Any] = field(default_factory=dict)  # keywords of `load_operator`, for operators in C++
    listed_chips: bool = False  # no chip was named, so an operator in C++ runs on those that its def file lists
    only: list[str] = field(default_factory=list)  # directories of a tree
    since: str | None = None  # a commit
