"""What passes between the cores and whoever weighs their doubts. state/doubts.py says what those are."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Final, NamedTuple

import numpy as np

from ..dtypes import Array
from ..findings import Site, Where

if TYPE_CHECKING:
    from .steps import BlockId

EVER: Final = 1 << 62  # as the number of an instruction


class Suspect(NamedTuple):
    """Reads that were found doubtful only afterwards: those of instructions `after` + 1 to `last` of a pipe."""

    key: Hashable  # of the finding
    block: "BlockId"
    buffer: int
    pipe: int
    after: int
    last: int
    runs: Array  # the doubtful bytes, as sorted rows of start and stop
    site: Where | None = None  # only the reads of this line


class StandIn(Enum):
    """What the scalar unit gets in place of the junk bits that it reads."""

    COMPLEMENT = auto()  # as the twin of a compiled block does
    ZEROS = auto()
    ONES = auto()

    def replace(self, element: Array, junk_bits: Array) -> Array:
        data = element.view(np.uint8)
        if self is StandIn.COMPLEMENT:
            return (data ^ junk_bits).view(element.dtype)
        return (data & ~junk_bits if self is StandIn.ZEROS else data | junk_bits).view(element.dtype)


@dataclass(frozen=True)
class Trial:
    """A repetition of some launches, in which the bytes of some doubts are junk."""

    keys: frozenset[Hashable]
    suspects: Mapping["BlockId", Sequence[Suspect]]
    every_scalar: bool  # compiled code brings each scalar access to the core, which is slow
    stand_in: StandIn | None = None


class Reach(NamedTuple):
    """What depends on doubtful bytes."""

    what: str
    site: Site | None


@dataclass
class Evidence:
    """What a step or a run has shown. Findings are named by their keys."""

    suspects: list[Suspect] = field(default_factory=list)
    harmless: dict[Hashable, str] = field(default_factory=dict)  # errors that a block needs no trial to clear, and why
    harmful: set[Hashable] = field(default_factory=set)  # those that stay errors, wherever their bytes go
    choices: set[Where] = field(default_factory=set)  # where a twin, with junk flipped, has another branch or mask
    buffers_left: dict[Hashable, str] = field(default_factory=dict)  # by each access past a buffer
    # Only a trial has the rest.
    met: set[Hashable] = field(default_factory=set)
    lost: set[Hashable] = field(default_factory=set)  # some of their bytes could not be followed
    reached: list[Reach] = field(default_factory=list)
    steered: set[int] = field(default_factory=set)  # the launches in which they decide an address or a branch
    overruns: set[Hashable] = field(default_factory=set)  # the writes that put doubtful bytes outside a tensor

    def add(self, other: "Evidence") -> None:
        self.suspects += other.suspects
        self.harmless |= other.harmless
        self.buffers_left = other.buffers_left | self.buffers_left
        self.choices |= other.choices
        self.harmful |= other.harmful
        self.overruns |= other.overruns
        self.met |= other.met
        self.lost |= other.lost
        self.reached += other.reached
        self.steered |= other.steered
