"""What it means that a twin has done something else than its block. runtime/twins.h says what the twins are."""

import operator
import struct
from collections.abc import Callable, Sequence
from typing import Any

from ...core.core import Core
from ...core.events import BRANCH, MASK, Mark, Scalar, Wrapped
from ...core.operands import Region
from ...core.state.junk import DOUBTFUL
from ...core.steps import Origin
from ...dtypes import DataType
from ...findings import Where
from ...isa.records import Instruction, Wire
from .exchange import Difference, Exchange, Parting
from .records import OPERAND, WORD, OperandKind, differ_only_in_mask, places

_JUNK_TWIN = -1  # as its `wrap`
_PURPOSES = {Parting.IN_ADDRESS: "an address", Parting.IN_LENGTH: "a length"}
_BOUND = "a bound that decides which instructions run"  # a loop's, or that of a test which guards an access
_VARIABLE = Region("a variable of the kernel's", 0, 0)
_OPERATIONS = (operator.add, operator.sub, operator.mul)


class Differences:
    def __init__(
        self, core: Core, exchange: Exchange, line_of: Callable[[int], Where | None], dismiss: Callable[[bool], None]
    ) -> None:
        self._core = core
        self._exchange = exchange
        self._line_of = line_of
        self._dismiss = dismiss
        self._dismissed: set[bool] = set()  # one cause gives one finding
        self.last_junk: Origin | None = None  # that the kernel has read

    def has_read(self, origin: Origin) -> None:
        """A twin cannot tell one junk from another, so doubtful junk is taken to be in all that follows."""
        if self.last_junk != DOUBTFUL:
            self.last_junk = origin

    def junk(self) -> Origin:
        """A kernel that has read none from memory can only have it from a variable that it never set."""
        return self.last_junk or Origin(self._core.site, _VARIABLE, 0, 0)

    def report(self, found: Sequence[Difference], row: Instruction | None, ours: bytes, arguments: list[Any]) -> None:
        """Those at one event of the block, whose fields are `ours`. Scalars that are junk get a mark in `arguments`."""
        # Junk comes first, since it may be what has wrapped. The first twin of wraps replaces them all.
        for difference in (each for each in found if each.wrap <= 0):
            of_wraps = difference.wrap != _JUNK_TWIN
            if of_wraps in self._dismissed:
                continue
            self._core.site = self._line_of(difference.site) or self._core.site
            purpose, value = self._use(difference, row, ours, arguments)
            if not purpose:
                continue
            mark: Mark = self._wrap(found) if of_wraps else self.junk()
            if isinstance(mark, Wrapped):
                value = mark.dtype.wrap(mark.exact) if value is None else value
            self._core.use(mark, value or 0, _BOUND if of_wraps and purpose == BRANCH else purpose)
            if not of_wraps and purpose in (BRANCH, MASK):
                self._core.doubts.evidence.choices.add(self._core.site)
            for dismissed in {of_wraps, True}:
                self._dismissed.add(dismissed)
                self._dismiss(dismissed)

    def _use(
        self, difference: Difference, row: Instruction | None, ours: bytes, arguments: list[Any]
    ) -> tuple[str, int | None]:
        """What the differing value is used as, and what it is. Nothing if it is only data."""
        if row is None or difference.parting != Parting.IN_FIELDS:
            return _PURPOSES.get(difference.parting, BRANCH), None
        count = len(ours) // WORD
        theirs = struct.pack(
            f"{count}q", *self._exchange.other_words.items[difference.other : difference.other + count]
        )
        for at, (field, start, stop) in enumerate(places(row)):
            one, other = ours[start:stop], theirs[start:stop]
            if one == other:
                continue
            if field.wire is Wire.FORM and differ_only_in_mask(one, other):
                return MASK, None
            if field.wire is not Wire.OPERAND:
                pairs = zip(struct.iter_unpack("q", one), struct.iter_unpack("q", other), strict=True)
                return field.purpose, next(a for a, b in pairs if a != b)[0]
            if field.most:
                return field.purpose, None
            (base, value, _, kind, _), (other_base, other_value, _, other_kind, _) = map(OPERAND.unpack, (one, other))
            if kind == other_kind == OperandKind.SCALAR:
                if difference.wrap == _JUNK_TWIN and arguments:
                    arguments[at] = Scalar(arguments[at].value, self.junk(), value ^ other_value)
            elif (base, value, kind) != (other_base, other_value, other_kind):
                return field.purpose, None
        return "", None

    def _wrap(self, found: Sequence[Difference]) -> Wrapped:
        """The latest that still makes the difference when those before it are left alone."""
        wraps = self._exchange.wraps
        wrap = wraps[max((each.wrap for each in found if each.wrap > 0 and wraps[each.wrap].fresh), default=0)]
        exact = _OPERATIONS[wrap.operation](wrap.left, wrap.right)
        return Wrapped(self._line_of(wrap.site) or self._core.site, exact, DataType(f"int{wrap.bits}"))
