"""How one element came to be."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Final

from ..findings import Site

MOST_STEPS: Final = 25


class Flaw(StrEnum):
    JUNK = "junk"
    NAN = "NaN"
    INFINITY = "infinity"


@dataclass(frozen=True)
class ExplanationStep:
    """All that one line has done for the element. The block and the value are those of its last run, or of `first`."""

    instruction: str
    file: str
    line: int
    block: int
    value: int | float | None  # None where the line gives the element no single value
    count: int = 1  # how often it ran for the element
    cube: bool = False  # the block is a cube core's
    junk: bool = False
    first: Flaw | None = None  # that appears here for the first time
    notes: tuple[str, ...] = ()
    folded: tuple["ExplanationStep", ...] = ()  # those just before it that have no room of their own, the last first

    @property
    def site(self) -> Site:
        return Site(self.file, self.line)


@dataclass(frozen=True)
class Explanation:
    element: str  # as in y[3, 5]
    value: int | float | None = None
    steps: tuple[ExplanationStep, ...] = ()  # the last first
    notes: tuple[str, ...] = ()
    expected: int | float | None = None

    def __str__(self) -> str:
        rows = [[shown(it.value, it.junk), *columns_of(it), "; ".join(remarks_on(it))] for it in self.steps]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = ("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        return "\n".join([self.heading, *table, *(f"  {each}" for each in self.notes)])

    @property
    def heading(self) -> str:
        value = "" if self.value is None else f" is {shown(self.value)}"
        expected = "" if self.expected is None else f", expected {shown(self.expected)}"
        return f"{self.element}{value}{expected}" + "; how it came to be, the last step first:" * bool(self.steps)


def shown(value: float | None, junk: bool = False) -> str:
    return "junk" if junk else "" if value is None else str(value) if isinstance(value, int) else f"{value:.7g}"


def columns_of(step: ExplanationStep) -> tuple[str, str, str]:
    """The instruction with its count, the line and the block."""
    times = f", {step.count} times" * (step.count > 1)
    return step.instruction + times, str(step.site), f"{'cube ' * step.cube}block {step.block}"


def remarks_on(step: ExplanationStep) -> list[str]:
    """Its notes, and the steps that are folded into it."""

    def briefly(each: ExplanationStep) -> str:
        place = f"line {each.line}" if each.file == step.file else each.site
        return f"{shown(each.value, each.junk)} {columns_of(each)[0]} ({place})".strip()

    return [*step.notes, f"before it: {', '.join(map(briefly, step.folded))}"] if step.folded else [*step.notes]
