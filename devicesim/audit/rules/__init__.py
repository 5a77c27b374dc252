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
