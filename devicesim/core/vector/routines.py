"""One call of a library routine. On a device it is many instructions; here it is one, computed in float64.

A routine reads and writes through its `Call`, which then holds what it has touched against the rules of its row.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...dtypes import Array, float32
from ...findings import Kind, Severity
from ...intervals import Span
from ...isa.library import Routine
from ...isa.pipes import V
from ..events import Scalar
from ..operands import BLOCK, Lanes, Operand, Region, lanes_at
from ..state.junk import spoil
from . import scratch as rules
from .elementwise import scalar_tags
from .scratch import Need, Scratch
from .tracked import Tracked

if TYPE_CHECKING:
    from ..core import Core

# The first so many elements, or the offset of each element of an array.
Elements = int | Array


def matrix(rows: int, columns: int, pitch: int) -> Array:
    """`pitch` counts the elements from the start of one row to that of the next."""
    return np.asarray(np.arange(rows)[:, None] * pitch + np.arange(columns))


class _Part(NamedTuple):
    operand: Operand
    lanes: Lanes

    @staticmethod
    def of(operand: Operand, where: Elements) -> "_Part":
        return _Part(operand, where if isinstance(where, int) else lanes_at(where.ravel(), operand.dtype.size))

    @property
    def span(self) -> Span:
        start, lanes = self.operand.address, self.lanes
        return start, start + (lanes * self.operand.dtype.size if isinstance(lanes, int) else lanes.extent)


def _meet(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


class Call:
    def __init__(self, core: "Core", routine: Routine, scratch: Scratch | None, need: Need) -> None:
        self.core = core
        self.routine = routine
        self.scratch = scratch
        self.need = need
        self.pieces: list[Span] | None = None  # the scratch that it writes, if that is not its start
        self._sources: list[_Part] = []
        self._results: list[tuple[_Part, Tracked, int]] = []
        self._destroyed: list[_Part] = []
        self._overlap_judged = routine.in_place

    def read(self, source: Operand | Scalar, where: Elements, exact: bool = False) -> Tracked:
        """Floats become float64, unless they are only to be moved. A scalar stands for all elements."""
        if isinstance(source, Scalar):
            return self.constant(source)
        self._sources.append(part := _Part.of(source, where))
        values, tags = self.core.ub.read(V, *part)
        read = Tracked(values.copy() if exact or source.dtype.integral else values.astype(np.float64), tags)
        return read if isinstance(where, int) else read.reshape(*where.shape)

    def constant(self, scalar: Scalar) -> Tracked:
        value = scalar.value if isinstance(scalar.value, int | np.integer) else float(scalar.value)
        return Tracked([value], scalar_tags(self.core, scalar))

    def write(self, dst: Operand | None, where: Elements, result: Tracked, alignment: int = BLOCK) -> None:
        """It is stored when the routine ends. With a count, `result` has that many elements in any shape."""
        if dst is not None:
            whole = result.moved(
                lambda array: array.ravel() if isinstance(where, int) else np.broadcast_to(array, where.shape).ravel()
            )
            self._results.append((_Part.of(dst, where), whole, alignment))

    def destroy(self, source: Operand, where: Elements) -> None:
        """The caller has let it use a source as scratch."""
        if self.core.architecture.library_uses_scratch:
            self._destroyed.append(_Part.of(source, where))

    def doubt(self, message: str, fix: str, subject: str) -> int:
        """Returns the tag for the elements that it makes doubtful."""
        return self.core.doubt(Kind.INVALID_INSTRUCTION, message, fix=fix, subject=subject).tag

    def spoilt_by_overlap(self, why: str) -> int:
        self._overlap_judged = True
        message = f"the result of {self.routine.cpp} overlaps a source, {why}"
        return self.doubt(message, "give the result a buffer of its own", "overlap")

    def finish(self) -> None:
        ub, tag = self.core.ub, self._use_scratch()
        results = [part.span for part, *_ in self._results]
        if not self._overlap_judged and any(_meet(part.span, span) for part in self._sources for span in results):
            self._warn(f"the result of {self.routine.cpp} overlaps a source", "overlap")
        for part in self._destroyed:
            start, stop = part.span
            ub.litter(V, part.operand, stop - start, Region(f"a source that {self.routine.cpp} has reused", 0, 0))
        for (dst, lanes), result, alignment in self._results:
            tags = spoil((result.spoilt(True, tag) if tag else result).tags)
            ub.write(V, dst, lanes, result.values.astype(dst.dtype.numpy), tags, alignment)

    def _use_scratch(self) -> int:
        routine, scratch = self.routine, self.scratch
        if scratch is None:
            return 0
        adapts = routine.adapts or self.pieces is not None
        overrun = rules.check_size(self.core, routine, scratch, self.need, adapts)
        length = min(self.need.needed, scratch.size) if adapts else self.need.needed
        spans = scratch.leading(length) if self.pieces is None else self.pieces
        rules.overwrite(self.core, routine, scratch, spans)
        sources, results = (
            [part for part in parts if any(_meet(part.span, span) for span in spans)]
            for parts in (self._sources, [part for part, *_ in self._results])
        )
        if not (sources or results):
            return 0
        if scratch.size < self.need.needed:
            return overrun
        message = f"the scratch of {routine.cpp} overlaps {'its result' if results else 'a source'}"
        if not results and routine.reads_once and sources[0].operand.dtype is float32 and sources[0].span in spans:
            self._warn(message, "scratch")
            return 0
        return self.doubt(message, "give the scratch a buffer of its own", "scratch")

    def _warn(self, message: str, subject: str) -> None:
        why = "a warning, since the manual forbids it, but the implementation is not known to go wrong"
        self.core.report(Kind.INVALID_INSTRUCTION, message, details=(why,), severity=Severity.WARNING, subject=subject)


def meets(dst: Operand, src: Operand, count: int) -> bool:
    """Whether the first `count` elements of two operands share a byte."""
    return _meet(_Part(dst, count).span, _Part(src, count).span)
