"""The family's template key: its declaration, and the combinations that have a kernel."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Final

from devicesim.tiling import KeyField, TemplateKey

REDUCE_KEY: Final = TemplateKey(
    *(KeyField(name, 8, range(101)) for name in ("PatternID", "LoopARCount", "LoopInnerARCount"))
)

# A pattern names the merged axes of the input in order: A is kept, and R is reduced.
PATTERN_IDS: Final = {"": 0, "A": 100, "AR": 11, "ARA": 20, "ARAR": 31, "ARARARAR": 71, "ARARARARA": 80}
_PATTERNS = {number: pattern for pattern, number in PATTERN_IDS.items()}


@dataclass(frozen=True)
class Loops:
    """What the three fields tell a kernel: how many axes of each kind it loops over, outside a tile."""

    pattern: str  # empty for an empty tensor
    kept: int = 0
    reduced: int = 0
    group: bool = False  # several blocks share the R tiles of one A tile

    @property
    def fields(self) -> dict[str, int]:
        return {
            "PatternID": PATTERN_IDS[self.pattern],
            "LoopARCount": 10 * self.kept + (self.kept + self.reduced if self.group else 0),
            "LoopInnerARCount": 0 if self.group else self.reduced,
        }

    @classmethod
    def of(cls, fields: Mapping[str, int]) -> "Loops":
        kept, shared = divmod(fields["LoopARCount"], 10)
        reduced = shared - kept if shared else fields["LoopInnerARCount"]
        return cls(_PATTERNS[fields["PatternID"]], kept, reduced, shared > 0)


def selection(patterns: Collection[str]) -> Iterator[Loops]:
    """The entries of the selection list for these patterns."""
    for pattern in patterns:
        if not pattern:
            yield Loops(pattern)
        for kept in range(1, pattern.count("A") + 1):
            yield from (Loops(pattern, kept, reduced) for reduced in range(pattern.count("R") + 1))
            yield from (Loops(pattern, kept, reduced, True) for reduced in range(1, pattern.count("R") + 1))
