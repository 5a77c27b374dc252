"""Broken rules whose harm depends on what becomes of some bytes.

Whoever finds one calls `Core.doubt`, and tells the `Doubt` which bytes a device need not have as they are here. That
changes nothing in the run that counts. The launch is then run again, as a trial in which those bytes are junk.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...dtypes import Array
from ...intervals import Span, merge_spans
from ..events import Use
from ..operands import Region, Shape, first_overlap, runs_of, within
from ..steps import AccessKind
from ..trials import Evidence, Reach, Suspect
from .junk import DOUBTFUL_TAG, Tags

if TYPE_CHECKING:
    from ..core import Core

READ, WRITE = AccessKind.READ, AccessKind.WRITE
_MOST_SUSPECTS = 50_000  # of a block; a trial holds each read against them all


@dataclass
class _Claim:
    """Bytes of the current instruction that its load or store is to make junk."""

    key: Hashable
    kind: AccessKind
    region: Region
    runs: Array
    if_changed: bool = False  # only where the store changes them
    instead: Callable[[], None] | None = None  # is called if it changes any, and they stay sound
    honoured: bool = False


class Doubt:
    """A finding that is a warning unless its bytes reach an output, an address or a branch. Spans are addresses."""

    def __init__(self, core: "Core", key: Hashable) -> None:
        self._core = core
        self.key = key
        trial = core.kernel.trial
        # For those who pass tags themselves. It is 0, which is no junk, unless this doubt is on trial.
        self.tag = DOUBTFUL_TAG if trial and key in trial.keys else 0
        if self.tag:
            core.doubts.evidence.met.add(key)

    def holds(self, region: Region, *spans: Span) -> None:
        """What these bytes of a core's memory hold now is doubtful, for every reader, until they are written again."""
        if self.tag:
            memory = self._core.memories[region.buffer]
            for start, stop in spans:
                addresses = np.arange(max(start, 0), min(stop, memory.size))
                memory.spoil(addresses, np.full(len(addresses), self.tag, np.uint32))

    def reads(self, region: Region, *spans: Span) -> None:
        """What the instruction that has just started is about to load from these bytes is doubtful."""
        self._claim(READ, region, spans)

    def writes(self, region: Region, *spans: Span) -> None:
        """What the instruction that has just started is about to store in these bytes is doubtful."""
        self._claim(WRITE, region, spans)

    def either_order(self, earlier: Use, later: Use, region: Region) -> None:
        """The access that has just started may come before an earlier one. Bytes that it leaves alike are sound."""
        core, doubts = self._core, self._core.doubts
        if earlier.kind is READ:
            # The pipe's reads before that one are as unordered, back to the last that is known to be done.
            done = core.clocks.known[later.pipe][earlier.pipe]
            runs = runs_of(later.start, later.stop, later.shape)
            suspect = Suspect(self.key, core.block, region.buffer, earlier.pipe, done, earlier.number, runs)
            if self.tag and later.kind is WRITE:
                read = runs_of(earlier.start, earlier.stop, earlier.shape)
                doubts.claim(_Claim(self.key, WRITE, region, read, True, lambda: doubts.suspect(suspect)))
            else:
                doubts.suspect(suspect)
        elif self.tag:
            runs, plain = runs_of(earlier.start, earlier.stop, earlier.shape), earlier.kind is later.kind
            doubts.claim(_Claim(self.key, READ if later.kind is READ else WRITE, region, runs, plain))

    def _claim(self, kind: AccessKind, region: Region, spans: Sequence[Span]) -> None:
        if self.tag and (merged := merge_spans(span for span in spans if span[0] < span[1])):
            self._core.doubts.claim(_Claim(self.key, kind, region, np.array(merged)))


class Doubts:
    """Those of one block. A claim that no load or store honours is lost, and its finding stays an error."""

    def __init__(self, core: "Core") -> None:
        self._core = core
        self._claims: list[_Claim] = []
        self._instruction = 0  # that the claims are of, counted over all pipes
        trial = core.kernel.trial
        grouped: dict[tuple[int, int], list[Suspect]] = defaultdict(list)
        self._suspects = {}  # by buffer and pipe, with their bounds as columns
        suspects = trial.suspects.get(core.block, ()) if trial else ()
        for each in suspects[:_MOST_SUSPECTS]:
            grouped[each.buffer, each.pipe].append(each)
        for place, alike in grouped.items():
            bounds = [(each.after, each.last, each.runs[0, 0], each.runs[-1, 1]) for each in alike]
            self._suspects[place] = alike, np.array(bounds).T
        for each in suspects[_MOST_SUSPECTS:]:
            self.evidence.lost.add(each.key)

    @property
    def evidence(self) -> Evidence:
        step = self._core.step
        step.evidence = step.evidence or Evidence()
        return step.evidence

    def suspect(self, suspect: Suspect) -> None:
        self.evidence.suspects.append(suspect)

    def used_as(self, purpose: str) -> None:
        """Doubtful bytes decide an address, a length or a branch."""
        if not self.evidence.reached:
            self.evidence.reached.append(Reach(purpose, self._core.here("used")))
            self.evidence.steered.add(self._core.block.launch)

    def claim(self, claim: _Claim) -> None:
        self.expire()
        self._instruction = sum(self._core.clocks.issued)
        self._claims.append(claim)

    def expire(self, block_ended: bool = False) -> None:
        if self._claims and (block_ended or self._instruction != sum(self._core.clocks.issued)):
            self.evidence.lost.update(each.key for each in self._claims if not each.honoured)
            self._claims.clear()

    def access(self, pipe: int, kind: AccessKind, region: Region, start: int, stop: int, shape: Shape) -> None:
        """In a trial, each access is announced here too."""
        if kind is not READ or (region.buffer, pipe) not in self._suspects:
            return
        suspects, (after, last, low, high) = self._suspects[region.buffer, pipe]
        number, seen = self._core.clocks.issued[pipe], set()
        for at in np.flatnonzero((after < number) & (number <= last) & (low < stop) & (start < high)):
            suspect = suspects[at]
            if suspect.site in (None, self._core.site) and (alike := (suspect.key, suspect.runs.tobytes())) not in seen:
                seen.add(alike)
                if first_overlap(runs_of(start, stop, shape), suspect.runs):
                    self.claim(_Claim(suspect.key, READ, region, suspect.runs))

    def claims(self, kind: AccessKind, region: Region) -> list[_Claim]:
        self.expire()
        return [each for each in self._claims if each.kind is kind and each.region == region]

    def loaded(self, region: Region, addresses: Array, tags: Tags) -> Tags:
        """The tags of what the current instruction loads. There is an address for each, or a row of them."""
        for claim in self.claims(READ, region):
            claim.honoured = True
            tags = _with_doubt(tags, within(addresses, claim.runs))
        return tags

    def stored(self, region: Region, addresses: Array, tags: Tags, changed: Array, junk: Array) -> Tags:
        """The same for a store. `changed` and `junk` say which bytes get another value, and which were junk."""
        for claim in self.claims(WRITE, region):
            claim.honoured, chosen = True, within(addresses, claim.runs)
            if claim.instead is None:
                unsure = changed | junk | (False if tags is None else tags[..., None] != 0)
                tags = _with_doubt(tags, chosen & unsure if claim.if_changed else chosen)
            elif (chosen & changed).any():
                claim.instead()
        return tags


def _with_doubt(tags: Tags, rows: Array) -> Tags:
    chosen = rows.any(axis=-1)
    return np.where(chosen, np.uint32(DOUBTFUL_TAG), np.uint32(0) if tags is None else tags) if chosen.any() else tags
