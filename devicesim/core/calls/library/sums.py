"""Reductions of a matrix along an axis, and running sums."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ....isa import scratch as sizes
from ....isa.library import Routine
from ...core import Core
from ...operands import BLOCK, REPEAT, Operand, Tensor, align_up
from ...vector.routines import Call, matrix
from ...vector.tracked import Tracked, mapped
from .running import check_pitch, need_of, run

_REDUCTIONS: dict[str, Callable[..., Any]] = {
    f"Reduce{name}": getattr(np, name.lower()) for name in ("Sum", "Mean", "Max", "Min", "Prod", "Any", "All")
}


def reduce_axis(
    core: Core,
    routine: Routine,
    dst: Operand,
    src: Operand,
    scratch: Tensor | None,
    rows: int,
    columns: int,
    padded: bool,
    axis: int,
    reuse: bool,
) -> None:
    """The 910B takes the rows as padded whatever it is told."""
    if axis not in (0, 1):
        core.unsupported(f"{routine.cpp} with a pattern other than AR and RA")
    size, formula = src.dtype.size, routine.formula
    assert formula
    pitch = align_up(columns, BLOCK // size) if padded or core.architecture.library_uses_scratch else columns

    def compute(call: Call) -> None:
        where = matrix(rows, columns, pitch)
        result = call.read(src, where).fold(_REDUCTIONS[routine.cpp], axis)
        if reuse and formula(rows, columns, size, axis == 1, False).least and (axis or rows > 1):
            call.destroy(src, where)
        # The results of rows are gathered by an instruction that needs no alignment.
        call.write(dst, result.values.size, result, size if axis else BLOCK)

    # A matrix of one row is only copied.
    need = need_of(formula(rows, columns, size, axis == 1, reuse), None if axis or rows > 1 else 0)
    run(core, routine, compute, (dst, src), (rows, columns), scratch, need)


def _by_rows(dst: Operand, src: Operand, shape: tuple[int, int, int], divisor: int) -> Callable[[Call], None]:
    return lambda call: call.write(dst, shape[0], call.read(src, matrix(*shape)).sum() / divisor, dst.dtype.size)


def sum_rows(
    core: Core, dst: Operand, src: Operand, scratch: Tensor | None, rows: int, columns: int, pitch: int
) -> None:
    check_pitch(core, src, columns, pitch)
    needed = None if columns * src.dtype.size > REPEAT else 0
    need = need_of(sizes.row_sum(columns, src.dtype.size), needed)
    run(core, "Sum", _by_rows(dst, src, (rows, columns, pitch), 1), (dst, src), (rows, columns), scratch, need)


def average_rows(
    core: Core, dst: Operand, src: Operand, scratch: Tensor | None, rows: int, columns: int, pitch: int, sum_size: int
) -> None:
    check_pitch(core, src, columns, pitch)
    needed = None if columns * src.dtype.size > REPEAT or sum_size > src.dtype.size else 0
    need = need_of(sizes.row_mean(columns, src.dtype.size, sum_size), needed)
    run(core, "Mean", _by_rows(dst, src, (rows, columns, pitch), columns), (dst, src), (rows, columns), scratch, need)


def xor_sum(
    core: Core, dst: Operand, src0: Operand, src1: Operand, scratch: Tensor | None, count: int, reuse: bool
) -> None:
    def compute(call: Call) -> None:
        total = (call.read(src0, count) ^ call.read(src1, count)).sum()
        if reuse:
            call.destroy(src0, count)
            call.destroy(src1, count)
        call.write(dst, 1, mapped(np.clip, total, -(1 << 15), (1 << 15) - 1))

    run(core, "ReduceXorSum", compute, (dst, src0), (count,), scratch, need_of(sizes.xor_sum(count, 2, reuse)))


def cumulative_sum(
    core: Core,
    dst: Operand,
    last_row: Operand | None,
    src: Operand,
    scratch: Tensor | None,
    rows: int,
    columns: int,
    axis: int,
) -> None:
    def compute(call: Call) -> None:
        given = call.read(src, where := matrix(rows, columns, columns))
        tags = None if given.tags is None else np.maximum.accumulate(given.tags, axis)
        call.write(dst, where, result := Tracked(given.values.cumsum(axis), tags))
        call.write(last_row, columns, result[-1])

    check_pitch(core, src, columns, columns)
    need = need_of(sizes.cumulative_sum(rows, columns, src.dtype.size, axis == 1))
    run(core, "CumSum", compute, (dst, src), (rows, columns), scratch, need)
