"""The element-wise routines."""

from collections.abc import Sequence

import numpy as np

from ....dtypes import float32
from ....isa.library import ROUTINES, Routine
from ...core import Core
from ...events import Scalar
from ...operands import Operand, Tensor
from ...vector import scratch as rules
from ...vector.functions import FUNCTIONS
from ...vector.routines import Call, meets
from ...vector.tracked import Tracked, chosen, mapped
from .running import run

_WHERE, _POWER = ROUTINES["Where"], ROUTINES["Power"]
_DIVIDE_BY_THEIR_RESULT = (ROUTINES["Silu"], ROUTINES["Swish"])

Source = Operand | Scalar


def library_math(
    core: Core,
    routine: Routine,
    dst: Operand,
    sources: Sequence[Source],
    scratch: Tensor | None,
    count: int,
    reuse: bool,
    refined: bool,
) -> None:
    """`refined` asks for the slower algorithm, which only the 950 has."""
    src = dst if isinstance(sources[0], Scalar) else sources[0]
    reuse = reuse and src.dtype is float32 and routine.temporaries.reusing > 0

    def compute(call: Call) -> None:
        given = [call.read(each, count) for each in sources]
        result = chosen(given[2], *given[:2]) if routine is _WHERE else mapped(FUNCTIONS[routine.cpp], *given)
        if np.isfinite(routine.limit) and not (refined and not core.architecture.library_uses_scratch):
            result = _within_limit(call, given[0], result)
        for number, source in enumerate(sources):
            if isinstance(source, Operand) and meets(dst, source, count):
                result = _overlapping(call, dst, source, number, given, result)
        if call.scratch:
            call.pieces = rules.pieces(routine, call.scratch, src.dtype, count, reuse)
        if reuse:
            call.destroy(src, count)
        call.write(dst, count, result)

    run(core, routine, compute, (dst, src), (count,), scratch, rules.need_of_pieces(routine, src.dtype, count, reuse))


def _within_limit(call: Call, source: Tracked, result: Tracked) -> Tracked:
    name, limit = call.routine.cpp, call.routine.limit
    beyond = np.isfinite(source.values) & (abs(source.values) > limit)
    if source.tags is not None:
        beyond &= source.tags == 0
    if not beyond.any():
        return result
    message = f"{name} is defined from -{limit} to {limit}, and is given {source.values[beyond][0]:g}"
    return result.spoilt(beyond, call.doubt(message, "reduce the angle first", "range"))


def _overlapping(
    call: Call, dst: Operand, source: Operand, number: int, given: Sequence[Tracked], result: Tracked
) -> Tracked:
    routine = call.routine
    if dst.address > source.address or dst.dtype.size > source.dtype.size:
        return result.spoilt(True, call.spoilt_by_overlap("and overwrites elements before it has read them"))
    rereads = source.dtype in routine.rereads and number != routine.spared
    if not (rereads and call.core.architecture.library_uses_scratch):
        return result
    wrong = np.ones(1, bool)
    if routine is _POWER and source.dtype is float32:
        # It goes back to the sources only for the sign.
        base, exponent = (each.values for each in given)
        wrong = (base < 0) & ((exponent % 2 != 0) | (number == 1))
    if routine in _DIVIDE_BY_THEIR_RESULT:
        result = Tracked(np.ones_like(result.values), result.tags)
    if not wrong.any():
        return result
    return result.spoilt(wrong, call.spoilt_by_overlap("which it reads again after it has written there"))
