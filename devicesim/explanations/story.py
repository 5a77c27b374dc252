"""Folding all that was done for an element into one step for each line."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..core.operands import Region
from ..core.steps import BlockId
from ..dtypes import DataType
from ..findings import Site, Where
from ..intervals import Span
from .accesses import Sample, in_units, shifted
from .explanation import MOST_STEPS, ExplanationStep, Flaw, shown
from .past import Layouts

_INCIDENTAL = ("move", "copy", "shuffle")  # steps that many calls on registers take besides their own
# The weights of what computes nothing.
_COPIES = {
    **dict.fromkeys(("data_copy", "data_copy_pad", "load_data", "load", "store", "set_value", "brcb", "write"), 1),
    **dict.fromkeys(("get_value", "broadcast", *_INCIDENTAL), 0),
}

_Users = frozenset[Where]  # the lines that take what a line has read


class Line(NamedTuple):
    """What gets one step. A line that copies several tensors, as one in a helper does, gets a step for each."""

    file: str
    line: int
    tensor: str = ""

    def __str__(self) -> str:
        return str(Site(self.file, self.line))


class Moment(NamedTuple):
    """A greater one is further back."""

    visit: int  # to a block
    instruction: int
    within: int
    block: BlockId


def element_name(name: str, flat: int, shape: tuple[int, ...]) -> str:
    inside = flat < np.prod(shape)
    return f"{name}{[int(each) for each in np.unravel_index(flat, shape)] if shape and inside else [flat]}"


@dataclass
class _Runs:
    moment: Moment
    sample: Sample
    runs: Counter[str] = field(default_factory=Counter)  # by instruction
    blocks: set[BlockId] = field(default_factory=set)


class _Appearance(NamedTuple):
    moment: Moment
    site: Line
    sample: Sample


class Story:
    def __init__(self, layouts: Layouts, output: str) -> None:
        self._output = output
        self._layouts = layouts
        self._visits = itertools.count()
        self._lines: dict[Line, _Runs] = {}
        self._notes: dict[Line, dict[str, None]] = defaultdict(dict)
        self._terms: Counter[Line] = Counter()
        self._scalars: dict[Line, float] = {}
        self.unfollowed: set[BlockId] = set()
        self._missed: dict[Line, str] = {}
        self._passing: dict[Line, tuple[str, Moment, Line]] = {}
        self._unwritten: dict[Line, str] = {}
        self._inputs: dict[Line, dict[tuple[Region, DataType], dict[_Users, list[Span]]]] = defaultdict(dict)
        self._earliest: dict[tuple[Flaw, bool], _Appearance] = {}  # by whether it is a constant

    def next_visit(self) -> int:
        return next(self._visits)

    def has(self, site: Line) -> bool:
        return site in self._lines

    def name_at(self, site: Line) -> str:
        return next(iter(self._lines[site].runs)) if site in self._lines else ""

    def layout_of(self, region: Region, otherwise: DataType) -> tuple[tuple[int, ...], DataType]:
        known = self._layouts.get((region.name, region.stop - region.start))
        return (known[0], DataType.of(known[1])) if known else ((), otherwise)

    def see(self, site: Line, name: str, moment: Moment, sample: Sample, runs: int = 1, fills: bool = False) -> None:
        """`fills` says that the value may be a constant, as the infinity that a maximum starts from is."""
        line = self._lines.get(site) or self._lines.setdefault(site, _Runs(moment, sample))
        if line.sample.value is None and sample.value is not None:
            line.moment, line.sample = moment, sample
        line.runs[name] += runs
        line.blocks.add(moment.block)
        if sample.flaw:
            key = sample.flaw, fills and sample.flaw is Flaw.INFINITY
            if key not in self._earliest or self._earliest[key].moment <= moment:
                self._earliest[key] = _Appearance(moment, site, sample)

    def misses(self, site: Line, name: str, moment: Moment, reader: Line, held: str) -> None:
        """It writes some of the bytes that `reader` reads, but not those that matter."""
        self.see(site, name, moment, Sample(None), 0)
        self._missed[site] = f"it leaves out bytes that {reader} reads, so they {held}"

    def passes_over(self, site: Line, name: str, moment: Moment, reader: Line) -> None:
        """The same for an instruction that works in place. That is told only of a line that has no other part."""
        self._passing.setdefault(site, (name, moment, reader))

    def note(self, site: Line, text: str) -> None:
        self._notes[site][text] = None

    def combines(self, site: Line, terms: int) -> None:
        self._terms[site] = max(self._terms[site], terms)

    def takes(self, site: Line, scalar: float) -> None:
        self._scalars.setdefault(site, scalar)

    def reads_unwritten(self, site: Line, what: str) -> None:
        self._unwritten.setdefault(site, what)

    def reads_input(self, site: Line, region: Region, dtype: DataType, spans: Sequence[Span], users: _Users) -> None:
        """Reads that go to different lines stay apart, as those of a helper with several callers do."""
        groups = self._inputs[site].setdefault((region, dtype), {})
        shared = [each for each in groups if each & users or not each or not users]
        groups[users.union(*shared)] = [*spans, *(span for each in shared for span in groups.pop(each))]

    def fold(self, flaw: Flaw | None) -> tuple[ExplanationStep, ...]:
        """`flaw` is that of the element."""
        for site, (name, moment, reader) in self._passing.items():
            if not self.has(site):
                self.misses(site, name, moment, reader, "stay as they were")
        firsts = {each.site: (kind, each) for (kind, _), each in self._appearances(flaw)}
        sites = sorted(self._lines, key=lambda site: self._lines[site].moment)
        steps = [self._step(site, *firsts.get(site, (None, None))) for site in sites]
        return _fitted(steps, [self._weight(*each) for each in zip(sites, steps, strict=True)])

    def _appearances(self, flaw: Flaw | None) -> list[tuple[tuple[Flaw, bool], _Appearance]]:
        """Junk that does not reach the element is in a lane that was taken along, and a constant is meant."""
        computed = (Flaw.INFINITY, False) in self._earliest
        return [
            ((kind, constant), each)
            for (kind, constant), each in sorted(
                self._earliest.items(), key=lambda item: item[0][0] is not Flaw.INFINITY
            )
            if (kind is not Flaw.JUNK or flaw is kind) and (not constant or (flaw is kind and not computed))
        ]

    def _weight(self, site: Line, step: ExplanationStep) -> int:
        """How likely a fault is to show there."""
        if step.first or site in self._missed or site.tensor == self._output:
            return 5
        if site in self._inputs:
            return 4
        return max(_COPIES.get(name, 2 + bool(step.notes)) for name in self._lines[site].runs)

    def _step(self, site: Line, first: Flaw | None, appearance: _Appearance | None) -> ExplanationStep:
        line = self._lines[site]
        block, sample = (appearance.moment.block, appearance.sample) if appearance else (line.moment.block, line.sample)
        notes = [f"{first} first appears here"] if first else []
        for (region, dtype), groups in self._inputs.get(site, {}).items():
            for users, spans in groups.items():
                purpose = f" for {Site(*min(users))}" if len(groups) > 1 else ""
                notes.append(f"reads {self._elements(region, dtype, spans)}{purpose}")
        if site.tensor and site not in self._inputs and site.tensor != self._output:
            notes.append(f"through {site.tensor}")
        if site in self._unwritten:
            notes.append(f"reads {self._unwritten[site]}, which nothing has written")
        if self._terms[site]:
            notes.append(f"combines {self._terms[site]} elements")
        if site in self._scalars:
            notes.append(f"with the scalar {shown(self._scalars[site])}")
        if len(line.blocks) > 1:
            notes.append(f"in {len(line.blocks)} blocks")
        chief = [name for name in reversed(line.runs) if name not in _INCIDENTAL] or [next(iter(line.runs))]
        names, count, junk = ", ".join(chief), max(1, *line.runs.values()), sample.flaw is Flaw.JUNK
        notes += [*self._notes.get(site, ()), *filter(None, [self._missed.get(site)])]
        return ExplanationStep(
            names, *site[:2], block.number, sample.value, count, block.cube, junk, first, tuple(notes)
        )

    def _elements(self, region: Region, dtype: DataType, spans: list[Span]) -> str:
        shape, dtype = self.layout_of(region, dtype)
        runs = in_units(shifted(tuple(spans), -region.start), dtype.size)
        count = sum(stop - start for start, stop in runs)
        first, last = (element_name(region.name, each, shape) for each in (runs[0][0], runs[-1][1] - 1))
        return first if count == 1 else f"{first} and {last}" if count == 2 else f"{count} elements, {first} to {last}"


def _fitted(steps: Sequence[ExplanationStep], weights: Sequence[int]) -> tuple[ExplanationStep, ...]:
    """At most MOST_STEPS. The lightest, evenly spread, are folded into those that follow them; none is dropped."""
    kept = [0] if steps else []
    for weight in sorted(set(weights), reverse=True):
        alike = [at for at in range(1, len(steps)) if weights[at] == weight]
        room = min(MOST_STEPS - len(kept), len(alike))
        kept += [alike[at * len(alike) // room] for at in range(room)]
    bounds = itertools.pairwise([*sorted(kept), len(steps)])
    return tuple(replace(steps[start], folded=tuple(steps[start + 1 : stop])) for start, stop in bounds)
