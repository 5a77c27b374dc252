"""Sorting, and the routines of the toolkit's library."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from ...findings import Kind
from ...isa.enums import PipeID
from ...isa.library import Routine
from ...isa.pipes import MTE3, V
from ..core import Core
from ..events import Scalar
from ..operands import BLOCK, Operand, align_up
from ..state.flags import Flag
from ..vector import routines, sorting
from ..vector.repeats import MAX_REPEATS
from ..vector.routines import Matrix
from .sync import pipe_barrier

_LISTS = 4  # that one merge takes
_VALID_LISTS = {0b11: 2, 0b111: 3, 0b1111: 4}
_LONGEST_LIST = 4095


def _run(core: Core, elements: int, routine: Callable[..., None], *operands: Any) -> None:
    """The library puts vector barriers between its instructions, and as a rule after the last."""
    if elements > core.ub.size:
        core.halt(Kind.OUT_OF_BOUNDS, f"a library call on {elements} elements is larger than UB")
    if elements > 0:
        core.issue(V, routine, *operands)
        pipe_barrier(core, PipeID.PIPE_V)


def _matrix(core: Core, src: Operand, rows: int, columns: int, pitch: int) -> Matrix:
    if pitch < columns or pitch * src.dtype.size % BLOCK:
        message = f"rows of {columns} x {src.dtype} are given a padded length of {pitch}"
        core.invalid(message, f"pad each row to a multiple of {BLOCK} bytes")
    return Matrix(rows, columns, pitch)


def fill_global(core: Core, dst: Operand, count: int, value: Scalar) -> None:
    """The vector unit fills spare UB, and MTE3 waits for that and copies it out. Nothing waits for the copies."""
    filled = Flag(V, MTE3, "of InitOutput")
    core.flags.set(filled)
    core.flags.wait(filled)
    if count:
        core.issue(MTE3, routines.fill, dst, count, value, core.modes.atomic)


def library_math(
    core: Core,
    routine: Routine,
    dst: Operand,
    src0: Operand | Scalar,
    src1: Operand | Scalar | None,
    scratch: Operand | None,
    count: int,
) -> None:
    _run(core, count, routines.elementwise, routine, dst, (src0,) if src1 is None else (src0, src1), count)


def broadcast(core: Core, dst: Operand, src: Operand, wide: Sequence[int], narrow: Sequence[int]) -> None:
    if any(dim not in (1, other) for dim, other in zip(narrow, wide, strict=True)):
        core.halt_invalid(f"the shape {list(narrow)} cannot be broadcast to {list(wide)}")
    _run(core, math.prod(wide), routines.broadcast, dst, src, wide, narrow)


def progression(core: Core, dst: Operand, first: Scalar, step: Scalar, count: int) -> None:
    _run(core, count, routines.progression, dst, first, step, count)


def reduce_axis(
    core: Core,
    routine: Routine,
    dst: Operand,
    src: Operand,
    scratch: Operand | None,
    rows: int,
    columns: int,
    padded: bool,
    axis: int,
) -> None:
    pitch = align_up(columns, BLOCK // src.dtype.size) if padded else columns
    _run(core, rows * columns, routines.reduce, routine, dst, src, Matrix(rows, columns, pitch), axis)


def reduce_rows(core: Core, routine: Routine, dst: Operand, src: Operand, rows: int, columns: int, pitch: int) -> None:
    _run(core, rows * columns, routines.reduce, routine, dst, src, _matrix(core, src, rows, columns, pitch), 1)


def cumulative_sum(
    core: Core, dst: Operand, last_row: Operand | None, src: Operand, rows: int, columns: int, axis: int
) -> None:
    matrix = _matrix(core, src, rows, columns, columns)
    _run(core, rows * columns, routines.cumulative_sum, dst, src, matrix, axis, last_row)


def softmax(
    core: Core,
    dst: Operand,
    sums: Operand | None,
    maxima: Operand | None,
    src: Operand,
    rows: int,
    columns: int,
    pitch: int,
) -> None:
    statistics = () if sums is None else (sums, maxima)
    _run(core, rows * columns, routines.softmax, dst, src, _matrix(core, src, rows, columns, pitch), statistics)


def softmax_grad(
    core: Core, dst: Operand, grad: Operand, src: Operand, rows: int, columns: int, pitch: int, only_sums: bool
) -> None:
    matrix = _matrix(core, src, rows, columns, pitch)
    _run(core, rows * columns, routines.softmax_grad, dst, grad, src, matrix, only_sums)


def select_by_bytes(
    core: Core,
    dst: Operand,
    src0: Operand | Scalar,
    src1: Operand | Scalar,
    mask: Operand,
    rows: int,
    columns: int,
    pitch: int,
) -> None:
    matrix = _matrix(core, mask, rows, columns, pitch)
    _run(core, rows * columns, routines.select_by_bytes, dst, (src0, src1), mask, matrix)


def sort32(core: Core, dst: Operand, scores: Operand, indices: Operand, repeats: int) -> None:
    if core.in_range("the repeat count", repeats, MAX_REPEATS) and repeats:
        core.issue(V, sorting.sort, dst, scores, indices, repeats * sorting.GROUP, sorting.GROUP)


def sort_all(core: Core, dst: Operand, scores: Operand, indices: Operand, scratch: Operand, repeats: int) -> None:
    core.in_range("the repeat count", repeats, MAX_REPEATS)
    count = repeats * sorting.GROUP
    _run(core, count, sorting.sort, dst, scores, indices, count, count)


def extract(core: Core, scores: Operand, indices: Operand, src: Operand, repeats: int) -> None:
    _run(core, repeats * sorting.GROUP, sorting.extract, scores, indices, src, repeats * sorting.GROUP)


def merge(
    core: Core,
    dst: Operand,
    lists: Sequence[Operand],
    lengths: Sequence[int],
    valid: int,
    until_empty: bool,
    repeats: int,
) -> None:
    if valid not in _VALID_LISTS:
        core.halt_invalid("validBit of MrgSort is not 3, 7 or 15")
    lengths = lengths[: _VALID_LISTS[valid]]
    core.modes.merged = taken = [0] * _LISTS
    core.in_range("the length of a list", max(lengths), _LONGEST_LIST)
    if core.in_range("the repeat count", repeats, MAX_REPEATS) and any(lengths):
        core.issue(V, sorting.merge, dst, list(zip(lists, lengths, strict=False)), until_empty, repeats, taken)


def merged(core: Core, which: int) -> int:
    core.flags.await_vector_register()
    return core.modes.merged[which] if core.modes.merged else 0
