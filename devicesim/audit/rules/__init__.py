"""One rule a file. Each takes an operator, and yields findings and what it could not decide."""

from dataclasses import dataclass

from ...findings import Kind, Site


@dataclass(frozen=True)
class Undecided:
    """Neither a finding nor a pass."""

    kind: Kind
    operator: str
    reason: str
    site: Site | None = None


@dataclass(frozen=True)
class Assumption:
    """What a pass rests on, that the source does not prove."""

    kind: Kind
    operator: str
    reason: str
    site: Site | None = None
