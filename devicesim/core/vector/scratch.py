"""What a library routine does to its scratch: the bytes that it overwrites, and whether it has enough."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ...dtypes import DataType, float32, uint8
from ...findings import Kind, Severity
from ...intervals import Span
from ...isa.library import Routine
from ...isa.pipes import V
from ..operands import Operand, Region, Tensor

if TYPE_CHECKING:
    from ..core import Core


class Need(NamedTuple):
    """In bytes. `asked` is the manual's least size, which the host's query gives."""

    asked: int
    needed: int  # with less, the implementation fails


@dataclass(frozen=True)
class Scratch:
    region: Region
    start: int
    size: int
    given: bool  # otherwise it is the UB that no buffer has

    @staticmethod
    def of(tensor: Tensor) -> "Scratch":
        return Scratch(tensor.region, tensor.address, max(0, tensor.stop - tensor.address), True)

    def leading(self, length: int) -> list[Span]:
        return [(self.start, self.start + length)] * (length > 0)


def _width(routine: Routine, dtype: DataType) -> int:
    return float32.size if routine.widens else dtype.size


def need_of_pieces(routine: Routine, dtype: DataType, count: int, reuse: bool) -> Need:
    needed = routine.temporaries.of(dtype.size, reuse) * _width(routine, dtype) * routine.grain
    return Need(routine.asks(count, dtype.size, reuse).least, needed + routine.reserve) if needed else Need(0, 0)


def pieces(routine: Routine, scratch: Scratch, dtype: DataType, count: int, reuse: bool) -> list[Span]:
    """What an element-wise routine writes: the start of each temporary, as far as a piece reaches."""
    number, width = routine.temporaries.of(dtype.size, reuse), _width(routine, dtype)
    if not number or (routine.only_measures and dtype is float32):
        return []
    piece = (scratch.size - routine.reserve) // (number * width) // routine.grain * routine.grain
    starts = (scratch.start + routine.reserve + at * piece * width for at in range(number))
    return [(start, start + min(count, piece) * width) for start in starts if piece > 0]


def check_size(core: "Core", routine: Routine, scratch: Scratch, need: Need, adapts: bool) -> int:
    """Returns the tag of the results. A routine that `adapts` to too little finds that its pieces are empty."""
    if scratch.size >= max(need):
        return 0
    name, fails = routine.cpp, scratch.size < need.needed
    has = f"is given {scratch.size}" if scratch.given else f"the buffers leave {scratch.size} of UB for it"
    message = f"{name} needs {max(need)} bytes of scratch, and {has}"
    fix = "size it by the routine's TmpSize function" if scratch.given else "leave that much free, or pass scratch"
    if not fails:
        why = f"a warning, since that is the manual's figure, and the implementation can do with {need.needed}"
        core.report(Kind.BUFFER_OVERFLOW, message, fix=fix, details=(why,), severity=Severity.WARNING, subject=name)
        return 0
    if adapts or scratch.start + need.needed > core.ub.size:
        core.report(Kind.BUFFER_OVERFLOW, message, fix=fix, subject=name)
        return 0
    doubt = core.doubt(Kind.BUFFER_OVERFLOW, f"{message}; it writes past their end", fix=fix, subject=name)
    doubt.holds(core.ub.whole, (scratch.start + scratch.size, scratch.start + need.needed))
    return doubt.tag


def overwrite(core: "Core", routine: Routine, scratch: Scratch, spans: list[Span]) -> None:
    leftovers = Region(f"what {routine.cpp} leaves in its scratch", 0, 0)
    for start, stop in spans:
        if (length := min(stop, scratch.start + scratch.size) - start) > 0:
            core.ub.litter(V, Operand(scratch.region, start, uint8), length, leftovers)
