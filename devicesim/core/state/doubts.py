"""Broken rules whose harm depends on what becomes of some bytes.

Whoever finds one calls `Core.doubt`, and tells the `Doubt` which bytes a device need not have as they are here. That
changes nothing in the run that counts. The launch is then run again, as a trial in which those bytes are junk.
"""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from ...intervals import Span
from ..operands import Region

if TYPE_CHECKING:
    from ..core import Core


class Doubt:
    """A finding that is a warning unless its bytes reach an output, an address or a branch. Spans are addresses."""

    def __init__(self, core: "Core", key: Hashable) -> None:
        self._core = core
        self.key = key
        self.tag = 0  # for those who pass tags themselves; 0, which is no junk, unless it is on trial

    def holds(self, region: Region, *spans: Span) -> None:
        """What these bytes of a core's memory hold now is doubtful, for every reader, until they are written again."""

    def reads(self, region: Region, *spans: Span) -> None:
        """What the instruction that has just started is about to load from these bytes is doubtful."""

    def writes(self, region: Region, *spans: Span) -> None:
        """What the instruction that has just started is about to store in these bytes is doubtful."""
